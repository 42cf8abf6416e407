//! Bad starts, bad settings, and every reason to stop.

use std::convert::Infallible;

use walkest::graph::{Csr, NodeId, Stream, generate};
use walkest::walk::Walker;
use walkest::walk::walkers::{NonBacktracking, Simple};
use walkest::{Answer, EstimateError, Method, RunError, SetupError, Stop, Survey, View};

use crate::support::{draws, letters, methods, network, sample_mean};

const TRIANGLE: &str = "a:bc b:ac c:ab";

fn every_method() -> impl Iterator<Item = Method> {
    methods()
        .into_iter()
        .chain([Method::UncorrectedWalk, Method::BreadthFirst])
}

#[test]
fn a_bad_start_is_named() {
    for method in every_method() {
        let run = |starts: &str| {
            let mut survey = Survey::from_starts(starts.chars())
                .method(method.clone())
                .budget(10);
            survey.run(letters("a:b b:a x:"))
        };
        assert_eq!(run(""), Err(RunError::Setup(SetupError::NoStart)));
        assert_eq!(
            run("ax"),
            Err(RunError::Setup(SetupError::StartIsolated(1)))
        );
        assert_eq!(run("p"), Err(RunError::Setup(SetupError::StartPrivate(0))));

        let empty = Csr::from_edges(0, &[]).unwrap();
        let mut survey = Survey::new(0).method(method).budget(10);
        assert_eq!(
            survey.run_on(&empty),
            Err(RunError::Setup(SetupError::StartGone(0)))
        );
        assert_eq!(
            survey.mean(|node| node.degree()),
            Err(EstimateError::NoSamples)
        );
    }
}

#[test]
fn a_bad_start_can_be_replaced_without_paying_again() {
    let mut survey = Survey::from_starts(['a', 'p']).budget(10);
    assert!(survey.run(letters(TRIANGLE)).is_err());
    let mut survey = survey.starts(['a']);
    assert_eq!(
        (survey.run(letters(TRIANGLE)), survey.requests()),
        (Ok(Stop::Exhausted), 4)
    );
}

#[test]
fn a_bad_setting_is_named_before_any_request() {
    let refusal = |mut survey: Survey<u32>| match survey.run(|_| Err("no request is due")) {
        Err(RunError::Setup(SetupError::OutOfRange { setting, .. })) => setting,
        Err(RunError::Setup(SetupError::NoLimit)) => "limit",
        other => panic!("{other:?}"),
    };
    let survey = || Survey::new(0).budget(10);
    assert_eq!(refusal(Survey::new(0)), "limit");
    assert_eq!(refusal(survey().chains(0)), "chains");
    assert_eq!(refusal(survey().chains(usize::MAX)), "chains");
    assert_eq!(refusal(survey().starts([0, 1]).chains(1)), "chains");
    assert_eq!(refusal(survey().thin(0)), "thin");
    assert_eq!(refusal(survey().in_flight(0)), "in_flight");
    assert_eq!(refusal(survey().page_limit(0)), "page_limit");
}

#[test]
fn the_population_cannot_change_under_a_crawl() {
    let mut survey = Survey::new('a').budget(1);
    survey.run(letters(TRIANGLE)).unwrap();
    let fixed = |setting| Err(RunError::Setup(SetupError::Fixed(setting)));
    assert_eq!(
        survey.clone().view(View::Union).run(letters(TRIANGLE)),
        fixed("view")
    );
    assert_eq!(
        survey.page_limit(3).run(letters(TRIANGLE)),
        fixed("page_limit")
    );
}

#[test]
fn a_graph_smaller_than_the_budget_is_exhausted_and_exact() {
    for method in every_method() {
        let mut survey = Survey::new('a').method(method).budget(10);
        assert_eq!(
            survey.run(letters("a:bc b:ac c:abd d:c")),
            Ok(Stop::Exhausted)
        );
        assert_eq!(
            (survey.requests(), survey.census().map(|all| all.len())),
            (4, Some(4))
        );
        let degree = survey.mean(|node| node.degree()).unwrap();
        assert_eq!(
            (degree.low, degree.value, degree.high),
            (Some(2.0), 2.0, Some(2.0))
        );
        assert!(degree.is_reliable());
    }
    let mut search = Survey::new('a').method(Method::BreadthFirst).draws(4);
    assert_eq!(
        (
            search.run(letters(TRIANGLE)),
            search.sample().draws().count()
        ),
        (Ok(Stop::Exhausted), 3)
    );
}

#[test]
fn a_budget_as_large_as_the_graph_finds_its_last_nodes() {
    let graph = generate::barbell(60, 40).unwrap();
    for method in every_method() {
        let mut survey = Survey::new(0).method(method).budget(160);
        assert_eq!(survey.run_on(&graph), Ok(Stop::Exhausted));
        assert_eq!(survey.census().map(|all| all.len()), Some(160));
    }
}

#[test]
fn a_walk_caught_among_fetched_nodes_is_stopped() {
    // The start's one other neighbour is a hub, which a uniform walk almost never enters.
    let fetch = |request: walkest::Request<u32>| {
        Ok::<_, Infallible>(match request.id {
            0 => Answer::list([1, 2]),
            1 => Answer::list([0]),
            2 => Answer::list((3..1_000_000).chain([0])),
            _ => Answer::list([2]),
        })
    };
    let mut survey = Survey::new(0)
        .method(Method::MetropolisHastings)
        .budget(1000);
    assert_eq!(survey.run(fetch), Ok(Stop::StepCap));
}

#[test]
fn the_budget_is_spent_exactly_and_can_be_raised() {
    let graph = network();
    for method in every_method() {
        let mut survey = Survey::new(5).method(method).chains(3).budget(100);
        assert_eq!(
            (survey.run_on(&graph), survey.requests()),
            (Ok(Stop::Budget), 100)
        );
        survey.set_budget(250);
        assert_eq!(
            (survey.run_on(&graph), survey.crawl().fetched().len()),
            (Ok(Stop::Budget), 250)
        );
    }
}

#[test]
fn metropolis_hastings_counts_its_repeats() {
    let mut survey = Survey::new(0)
        .method(Method::MetropolisHastings)
        .draws(40_000);
    assert_eq!(survey.run_on(&generate::star(4).unwrap()), Ok(Stop::Draws));
    // The standard error is 0.005, so this fails by chance less than once in a million. Dropping
    // repeats gives 2.5.
    assert!((sample_mean(&survey, |node| node.degree() as f64) - 1.6).abs() < 0.03);
}

#[test]
fn a_survey_gives_the_draws_asked_for() {
    for method in methods() {
        for (count, chains) in [(0, 1), (1, 1), (10, 3), (5000, 2)] {
            let mut survey = Survey::new('a')
                .method(method.clone())
                .chains(chains)
                .draws(count);
            assert_eq!(survey.run(letters(TRIANGLE)), Ok(Stop::Draws));
            assert_eq!(survey.sample().draws().count() as u64, count, "{method:?}");
        }
    }
}

#[test]
fn no_samples_is_an_error() {
    let graph = network();
    for mut survey in [
        Survey::new(0).budget(0),
        Survey::new(0)
            .method(Method::Reweighted)
            .budget(20)
            .burn_in(1000),
    ] {
        assert_eq!(survey.run_on(&graph), Ok(Stop::Budget));
        assert_eq!(
            survey.mean(|node| node.degree()),
            Err(EstimateError::NoSamples)
        );
    }
}

#[test]
fn thinning_sees_both_ends_of_an_edge() {
    let edge = Csr::from_edges(2, &[(0, 1)]).unwrap();
    let mut chain = NonBacktracking.walk(NodeId(0), Stream::new(0, 0)).thin(2);
    let far = chain
        .iter(&edge)
        .take(10_000)
        .filter(|&node| node == NodeId(1))
        .count();
    // Six standard errors of a fair coin. A fixed stride gives 0.
    assert!((4700..5300).contains(&far), "{far}");
}

#[test]
fn burn_in_and_thinning_keep_one_draw_from_each_block_of_the_same_path() {
    let graph = network();
    let chain = || Simple.walk(NodeId(0), Stream::new(3, 0));
    let path: Vec<_> = chain().iter(&graph).take(507).collect();
    let kept: Vec<_> = chain().burn_in(7).thin(5).iter(&graph).take(100).collect();
    assert!(
        path[7..]
            .chunks(5)
            .zip(&kept)
            .all(|(block, node)| block.contains(node))
    );
    assert_eq!(kept[0], path[7]);
}

#[test]
fn loops_and_repeats_in_a_list_change_nothing() {
    for method in every_method() {
        let run = |lists| {
            let mut survey = Survey::new('a').method(method.clone()).draws(50);
            survey.run(letters(lists)).unwrap();
            (draws(&survey), survey.mean(|node| node.degree()))
        };
        assert_eq!(
            run("a:abcb b:aac c:cabdcd d:cd"),
            run("a:bc b:ac c:abd d:c")
        );
    }
}

#[test]
fn any_hashable_id_works() {
    fn census<K: walkest::Key>(ids: [K; 3]) -> Option<usize> {
        let mut survey = Survey::new(ids[0].clone()).budget(10);
        survey
            .run(|_| Ok::<_, Infallible>(Answer::list(ids.clone())))
            .unwrap();
        survey.census().map(|all| all.len())
    }
    assert_eq!(census(["did:x", "did:y", ""].map(String::from)), Some(3));
    assert_eq!(census([u64::MAX, 0, 1]), Some(3));
    assert_eq!(census([(0, 'a'), (0, 'b'), (1, 'a')]), Some(3));
}

/// A walk that is caught is stopped between turns, so the steps of one turn must not grow with the chains.
#[test]
fn a_great_many_chains_that_are_caught_take_few_steps() {
    let mut survey: Survey<u32> = Survey::new(0)
        .method(Method::MetropolisHastings)
        .in_flight(20_000)
        .budget(2);
    // The start lists one node, whose long list makes it refuse nearly every move.
    let list = |id| Vec::from_iter(if id == 0 { 1..2 } else { 0..1000 });
    let fetch =
        |request: walkest::Request<u32>| Ok::<_, Infallible>(Answer::new((), list(request.id)));
    survey.run(fetch).unwrap();
    assert!(survey.sample().draws().count() < 500_000);
}
