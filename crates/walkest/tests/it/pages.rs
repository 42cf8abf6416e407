//! Paged lists, hubs, batches and failures.

use std::convert::Infallible;

use walkest::graph::drive::{DriveError, SourceError};
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Crawl, Graph, Status, generate};
use walkest::{Answer, Method, Request, RunError, Stop, Survey};

use crate::support::{draws, methods, network};

fn page(ids: &str, next: Option<&str>) -> Result<Answer<char>, Infallible> {
    Ok(Answer::list(ids.chars()).next_page(next.map(str::to_owned)))
}

#[test]
fn empty_and_overlapping_pages_make_one_list() {
    let mut crawl = Crawl::new();
    let a = crawl.intern('a');
    let fetch = |request: Request<char>| match request.cursor.as_deref() {
        None => page("", Some("k1")),
        Some("k1") => page("bc", Some("k2")),
        _ => page("cd", None),
    };
    crawl.run(fetch, |graph| graph.degree(a)).unwrap();
    let list: String = crawl.node(a).neighbors().map(|node| node.id()).collect();
    assert_eq!((list.as_str(), crawl.requests()), ("bcd", 3));
}

#[test]
fn a_cursor_that_repeats_is_an_error() {
    for cursors in [&["k1"][..], &["k1", "k2", "k3"]] {
        let mut crawl = Crawl::new();
        let node = crawl.intern('a');
        let mut next = cursors.iter().cycle();
        let result = crawl.run(
            |_| page("b", next.next().copied()),
            |graph| graph.degree(node),
        );
        assert_eq!(
            result,
            Err(DriveError::Source(SourceError::CursorRepeats {
                node,
                cursor: "k1".to_owned()
            }))
        );
        assert_eq!(crawl.node(node).status(), Status::Unfetched);
    }
}

#[test]
fn part_of_a_list_is_never_taken_for_the_whole() {
    let star = generate::star(25).unwrap();
    let api = SimulatedApi::new(&star).page_size(10);
    let mut survey = Survey::new(0).budget(2);
    assert_eq!(survey.run(|request| api.fetch(request)), Ok(Stop::Budget));
    assert_eq!(survey.crawl().fetched().len(), 0);

    let mut survey = Survey::<u32>::restore(&survey.checkpoint().unwrap())
        .unwrap()
        .budget(3);
    survey.run(|request| api.fetch(request)).unwrap();
    assert_eq!(
        (
            survey.crawl().fetched().map(|node| node.degree()).max(),
            api.calls()
        ),
        (Some(25), 3)
    );
}

#[test]
fn a_hub_of_a_million_is_left_out_and_named() {
    // A ring of 50, all of which know the hub.
    const HUB: u32 = 50;
    let fetch = |request: Request<u32>| {
        let from: u32 = request.cursor.map_or(0, |cursor| cursor.parse().unwrap());
        Ok::<_, Infallible>(match request.id {
            HUB => Answer::list(from..from + 100)
                .next_page((from < 999_900).then(|| (from + 100).to_string())),
            id => Answer::list([(id + 1) % HUB, (id + 49) % HUB, HUB]),
        })
    };
    for method in methods() {
        let mut survey = Survey::new(0).method(method).budget(1000).page_limit(100);
        assert_eq!(
            (survey.run(fetch), survey.requests()),
            (Ok(Stop::Exhausted), 150)
        );
        assert_eq!(survey.mean(|node| node.degree()).unwrap().value, 3.0);
        let population = survey.population();
        assert_eq!((population.met.hubs, population.page_limit), (1, Some(100)));
        assert!(
            population.to_string().contains("more than 100 pages"),
            "{population}"
        );
    }
}

#[test]
fn a_failed_fetch_changes_nothing() {
    let graph = network();
    for method in methods() {
        let run = |failures| {
            let api = SimulatedApi::new(&graph)
                .page_size(20)
                .failures(failures, 1);
            let mut survey = Survey::new(9).method(method.clone()).chains(2).budget(400);
            let mut failed = 0;
            while let Err(error) = survey.run(|request| api.fetch(request)) {
                assert!(matches!(error, RunError::Fetch(_)));
                failed += 1;
            }
            assert_eq!((api.calls() - failed, failed > 0), (400, failures > 0.0));
            (draws(&survey), survey.population())
        };
        assert_eq!(run(0.3), run(0.0));
    }
}

#[test]
fn a_batch_costs_one_request() {
    let graph = network();
    let api = SimulatedApi::new(&graph);
    let mut survey = Survey::from_starts(100..125)
        .method(Method::NonBacktracking)
        .budget(10);
    let fetch = |batch: Vec<Request<u32>>| {
        batch
            .into_iter()
            .map(|r| api.fetch(r))
            .collect::<Result<Vec<_>, _>>()
    };
    assert_eq!(
        (survey.runner().run_batched(25, fetch), survey.requests()),
        (Ok(Stop::Budget), 10)
    );
    assert!((200..=250).contains(&api.calls()), "{}", api.calls());
    assert_eq!(survey.crawl().fetched().len() as u64, api.calls());

    let mut survey = survey.budget(11);
    let short = survey
        .runner()
        .run_batched(25, |_| Ok::<_, Infallible>([Answer::gone()]));
    assert!(matches!(
        short,
        Err(RunError::Source(SourceError::BatchLength {
            answered: 1,
            ..
        }))
    ));
    assert_eq!((survey.requests(), survey.population().met.gone), (10, 0));
}

#[test]
fn a_fan_out_is_asked_for_at_once() {
    let star = generate::star(571).unwrap();
    let api = SimulatedApi::new(&star);
    let mut crawl = Crawl::new();
    let (hub, mut tries) = (crawl.intern(0), 0);
    let ego_net = |graph: &Crawl<u32>| {
        tries += 1;
        graph.require(graph.neighbors(hub)?)
    };
    crawl.run(|request| api.fetch(request), ego_net).unwrap();
    assert_eq!((tries, api.calls()), (3, 572));
}

#[test]
fn a_hub_with_no_count_has_a_finite_weight_among_mutual_follows() {
    let graph = generate::follows(20_000, 1).unwrap().graph;
    let api = SimulatedApi::new(&graph).page_size(10);
    for seed in 0..10 {
        let survey = Survey::new(0).view(walkest::View::Mutual).seed(seed);
        let mut survey = survey.budget(400);
        survey.run(|request| api.fetch(request)).unwrap();
        assert!(survey.sample().draws().all(|draw| draw.weight.is_finite()));
        survey.mean(|node| node.degree()).unwrap();
    }
}
