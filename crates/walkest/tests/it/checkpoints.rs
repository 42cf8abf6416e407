//! Saving, restoring, and refusing what is damaged.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use walkest::graph::simulate::{Clock, SimulatedApi};
use walkest::graph::{Crawl, Stream, generate};
use walkest::{Answer, CheckpointError, Method, Survey};

use crate::support::{draws, letters, methods, network};

const HEAD: usize = 16;

fn small(method: Method) -> Vec<u8> {
    let graph = generate::barabasi_albert(40, 2, 1).unwrap();
    let api = SimulatedApi::new(&graph).page_size(5).profiles();
    let mut survey = Survey::new(30).method(method).budget(12);
    survey.run(|request| api.fetch(request)).unwrap();
    survey.checkpoint().unwrap()
}

#[test]
fn every_cut_and_every_changed_byte_is_an_error() {
    let bytes = small(Method::Auto);
    for at in 0..bytes.len() {
        assert!(Survey::<u32>::restore(&bytes[..at]).is_err());
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        let error = Survey::<u32>::restore(&changed).unwrap_err();
        match at {
            0..8 => assert_eq!(error, CheckpointError::NotACheckpoint),
            8..12 => assert!(matches!(error, CheckpointError::UnknownVersion(_))),
            _ => assert_eq!(error, CheckpointError::Damaged),
        }
    }
}

#[test]
fn damage_behind_a_matching_checksum_is_refused_or_harmless() {
    let graph = generate::barabasi_albert(40, 2, 1).unwrap();
    for method in methods().into_iter().chain([Method::BreadthFirst]) {
        let (bytes, mut refused) = (small(method), 0);
        for (at, value) in (HEAD..bytes.len()).flat_map(|at| [(at, 0), (at, 127)]) {
            let mut changed = bytes.clone();
            changed[at] = value;
            let checksum = crc32fast::hash(&changed[HEAD..]);
            changed[HEAD - 4..HEAD].copy_from_slice(&checksum.to_le_bytes());
            let Ok(mut survey) = Survey::<u32>::restore(&changed) else {
                refused += 1;
                continue;
            };
            survey.set_budget(survey.requests() + 2);
            let mut turns = 0..20;
            drop(
                survey
                    .runner()
                    .stop_when(|_| turns.next().is_none())
                    .run_on(&graph),
            );
            assert!(
                survey
                    .mean(|node| node.degree())
                    .map_or(true, |estimate| estimate.value.is_finite())
            );
        }
        assert!(refused > bytes.len());
    }
}

#[test]
fn a_crawl_or_a_stream_that_could_not_have_been_is_refused() {
    let mut survey = Survey::new('a').budget(2);
    survey.run(letters("a:bc b:ac c:ab")).unwrap();
    let crawl = serde_json::to_value(survey.crawl()).unwrap();
    assert!(serde_json::from_value::<Crawl<char>>(crawl.clone()).is_ok());
    let damage = [
        ("/facts/0/l/1/0", json!(3)),
        ("/facts/0/l/0", json!(3)),
        ("/facts/2/l/0", json!(0)),
        ("/facts/0", json!({"c": [0, "Listed"]})),
        ("/ids/1", json!('a')),
        ("/prices/0", json!(0)),
        ("/pending", json!([[9, null]])),
        ("/profiles", json!([null, null, null, null])),
    ];
    for (path, value) in damage {
        let mut damaged = crawl.clone();
        *damaged.pointer_mut(path).unwrap() = value;
        assert!(
            serde_json::from_value::<Crawl<char>>(damaged).is_err(),
            "{path}"
        );
    }
    assert!(serde_json::from_value::<Stream>(json!({"s": [0, 0, 0, 1]})).is_ok());
    assert!(serde_json::from_value::<Stream>(json!({"s": [0, 0, 0, 0]})).is_err());
}

#[test]
fn the_same_settings_given_again_keep_the_sample() {
    let set = |survey: Survey<u32>, seed| {
        let survey = survey.method(Method::Auto).starts([30]);
        survey.seed(seed).chains(2).thin(1).budget(300)
    };
    let mut survey = set(Survey::new(30), 1);
    survey.run_on(&network()).unwrap();
    let restored = || Survey::restore(&survey.checkpoint().unwrap()).unwrap();
    assert_eq!(draws(&set(restored(), 1)), draws(&survey));
    assert!(draws(&set(restored(), 2)).is_empty());
}

#[test]
fn a_bad_setting_does_not_lock_a_checkpoint() {
    let survey = Survey::<u32>::restore(&small(Method::Auto)).unwrap();
    let restored = Survey::<u32>::restore(&survey.in_flight(0).checkpoint().unwrap());
    assert_eq!(restored.unwrap().requests(), 12);
}

#[test]
fn a_failed_request_is_forgotten_with_its_start() {
    let mut lists = letters("a:b b:a");
    let mut fetch = |request: walkest::Request<char>| match request.id {
        'z' => Err("no such account"),
        _ => Ok(lists(request).unwrap()),
    };
    let mut survey = Survey::from_starts(['a', 'z']).budget(5);
    assert!(survey.run(&mut fetch).is_err());
    assert!(survey.starts(['a']).run(&mut fetch).is_ok());
}

#[test]
fn other_types_of_id_are_an_error() {
    let restored = Survey::<String>::restore(&small(Method::Auto));
    assert!(matches!(restored, Err(CheckpointError::Invalid(_))));
}

#[test]
fn any_serde_profile_survives_and_answers_a_new_question() {
    let mut survey = Survey::new(0_u8).budget(3);
    let profile = |id| {
        if id == 1 {
            json!(null)
        } else {
            json!({"posts": id})
        }
    };
    survey
        .run(|request| Ok::<_, Infallible>(Answer::new(profile(request.id), 0..3)))
        .unwrap();
    let restored = Survey::<u8, serde_json::Value>::restore(&survey.checkpoint().unwrap()).unwrap();
    assert_eq!(draws(&restored), draws(&survey));
    assert!(
        restored
            .crawl()
            .fetched()
            .all(|node| node.profile() == Some(&profile(*node.id())))
    );
    assert_eq!(
        restored
            .mean(|node| node.profile()?["posts"].as_f64())
            .unwrap()
            .value,
        1.0
    );
}

#[test]
fn a_setting_given_the_value_that_it_had_by_default_keeps_the_sample() {
    for (in_flight, method) in [1, 4].into_iter().cycle().zip(methods()) {
        let mut survey = Survey::new(0)
            .method(method)
            .in_flight(in_flight)
            .budget(200);
        survey.run_on(&network()).unwrap();
        let same = survey.clone().chains(in_flight).seed(0).thin(1);
        let mut same = Survey::restore(&same.checkpoint().unwrap())
            .unwrap()
            .budget(300);
        assert!(draws(&survey.clone().chains(in_flight + 1)).is_empty());
        survey.set_budget(300);
        same.run_on(&network()).unwrap();
        survey.run_on(&network()).unwrap();
        assert_eq!(draws(&same), draws(&survey));
    }
}

#[test]
fn a_run_that_timing_shaped_goes_on_exactly_and_repeats_no_event() {
    let (graph, clock) = (network(), Clock::default());
    let delay = |id| Duration::from_millis(u64::from(id * 7919 % 101));
    let api = SimulatedApi::new(&graph)
        .profiles()
        .page_size(20)
        .latency(&clock, delay);
    for method in methods()
        .into_iter()
        .chain([Method::BreadthFirst, Method::Uniform(0..=3999)])
    {
        let mut survey = Survey::new(0).method(method.clone()).in_flight(6);
        for budget in [300, 700] {
            survey.set_budget(budget);
            let run = survey.runner().ids(|number| number as u32);
            clock
                .block_on(run.run_async(|request| api.fetch_async(request)))
                .unwrap();
        }
        let restored = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
        assert_eq!(restored.report(), survey.report());
        assert_eq!(
            restored.walk_estimate_report(),
            survey.walk_estimate_report()
        );
        let [ours, theirs] = [restored, survey].map(|survey| {
            let (mut survey, mut events) = (survey.budget(900), Vec::new());
            let run = survey.runner().ids(|number| number as u32);
            let run = run.on_event(|event| events.push(event));
            run.run(|request| api.fetch(request)).unwrap();
            (draws(&survey), events)
        });
        assert!(ours == theirs, "{method:?}");
    }
}

#[test]
fn a_profile_that_would_not_restore_is_refused_when_it_is_saved() {
    #[derive(Clone, Copy, Serialize, Deserialize)]
    enum Profile {
        Plain(u128, Ipv4Addr),
        Flattened {
            #[serde(flatten)]
            inner: Inner,
        },
        Untagged(Untagged),
        Parsed(#[serde(deserialize_with = "from_text")] u32),
    }
    #[derive(Clone, Copy, Serialize, Deserialize)]
    struct Inner {
        value: u128,
    }
    #[derive(Clone, Copy, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Address(Ipv4Addr),
    }
    fn from_text<'de, D: serde::Deserializer<'de>>(text: D) -> Result<u32, D::Error> {
        String::deserialize(text)?
            .parse()
            .map_err(serde::de::Error::custom)
    }

    let save = |profile: Profile| {
        let mut survey = Survey::new(0_u8).budget(2);
        survey
            .run(|_| Ok::<_, Infallible>(Answer::new(profile, 0..3)))
            .unwrap();
        survey.checkpoint()
    };
    assert!(save(Profile::Plain(u128::MAX, Ipv4Addr::LOCALHOST)).is_ok());
    let inner = Inner { value: u128::MAX };
    let address = Untagged::Address(Ipv4Addr::LOCALHOST);
    for profile in [
        Profile::Flattened { inner },
        Profile::Untagged(address),
        Profile::Parsed(7),
    ] {
        let error = save(profile).unwrap_err().to_string();
        assert!(error.contains("Profile cannot be read back"), "{error}");
    }
}
