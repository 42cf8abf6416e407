//! Saving, restoring, and refusing what is damaged.

use std::convert::Infallible;

use serde_json::json;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Crawl, Stream, generate};
use walkest::{Answer, CheckpointError, Survey};

use crate::support::{draws, letters, methods};

const HEAD: usize = 16;

fn small(method: walkest::Method) -> Vec<u8> {
    let graph = generate::barabasi_albert(40, 2, 1).unwrap();
    let api = SimulatedApi::new(&graph).page_size(5).profiles();
    let mut survey = Survey::new(30).method(method).budget(12);
    survey.run(|request| api.fetch(request)).unwrap();
    survey.checkpoint().unwrap()
}

#[test]
fn every_cut_and_every_changed_byte_is_an_error() {
    let bytes = small(walkest::Method::Auto);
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
    for method in methods().into_iter().chain([walkest::Method::BreadthFirst]) {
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
        let survey = survey.method(walkest::Method::Auto).starts([30]);
        survey.seed(seed).chains(2).thin(1).budget(300)
    };
    let mut survey = set(Survey::new(30), 1);
    survey.run_on(&crate::support::network()).unwrap();
    let restored = || Survey::restore(&survey.checkpoint().unwrap()).unwrap();
    assert_eq!(draws(&set(restored(), 1)), draws(&survey));
    assert!(draws(&set(restored(), 2)).is_empty());
}

#[test]
fn a_bad_setting_does_not_lock_a_checkpoint() {
    let survey = Survey::<u32>::restore(&small(walkest::Method::Auto)).unwrap();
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
    let restored = Survey::<String>::restore(&small(walkest::Method::Auto));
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
