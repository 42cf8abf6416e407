//! Every statistic, from every method that can support it.

use std::convert::Infallible;
use std::time::Duration;

use approx::assert_relative_eq;
use walkest::graph::simulate::{Clock, SimulatedApi};
use walkest::graph::{Csr, Digraph, NodeId, generate};
use walkest::{Answer, Doubt, Estimate, EstimateError, Method, Request, Stat, Survey, View};

use crate::support::{letters, methods};

const NODES: u32 = 3000;

fn stats<'a>() -> Vec<(&'static str, Stat<'a, u32>)> {
    vec![
        ("mean", Stat::mean(|node| node.degree())),
        (
            "subgroup",
            Stat::mean(|node| (node.id() % 2 == 0).then(|| node.id() % 10)),
        ),
        (
            "ratio",
            Stat::ratio(|node| node.id() % 7, |node| node.degree()),
        ),
        ("median", Stat::median(|node| *node.id())),
        ("power law", Stat::power_law(3..=100)),
        ("total", Stat::total(|node| node.id() % 3 == 0)),
        ("nodes", Stat::nodes()),
        ("edges", Stat::edges()),
        ("clustering", Stat::clustering()),
        ("transitivity", Stat::transitivity()),
        ("assortativity", Stat::assortativity()),
        ("distance", Stat::distance()),
    ]
}

fn planned(survey: Survey<u32>) -> Survey<u32> {
    stats()
        .iter()
        .fold(survey, |survey, (_, stat)| survey.plan_for(stat))
}

fn answers(survey: &Survey<u32>) -> Vec<Result<Estimate, EstimateError>> {
    stats()
        .iter()
        .map(|(_, stat)| survey.estimate(stat))
        .collect()
}

fn with_uniform(nodes: u32) -> impl Iterator<Item = Method> {
    methods()
        .into_iter()
        .chain([Method::Uniform(0..=u64::from(nodes + nodes / 4))])
}

fn run<G: walkest::graph::simulate::Network>(survey: &mut Survey<u32>, api: &SimulatedApi<'_, G>) {
    let runner = survey.runner().ids(|number| number as u32);
    runner.run(|request| api.fetch(request)).unwrap();
}

fn hub(graph: &Csr) -> u32 {
    graph
        .nodes()
        .max_by_key(|&node| graph.list(node).len())
        .unwrap()
        .0
}

#[test]
fn a_fetched_population_gives_every_statistic_exactly() {
    let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)]).unwrap();
    let exact = [
        2.0,
        1.0,
        0.75,
        1.5,
        f64::NAN,
        2.0,
        4.0,
        4.0,
        7.0 / 12.0,
        0.6,
        -5.0 / 7.0,
        4.0 / 3.0,
    ];
    for method in with_uniform(4).chain([Method::BreadthFirst]) {
        let mut survey = Survey::new(0).method(method.clone()).budget(100);
        survey.run_on(&paw).unwrap();
        for (found, exact) in answers(&survey).into_iter().zip(exact) {
            assert_eq!(found.is_err(), exact.is_nan(), "{method:?}: {found:?}");
            let Ok(found) = found else { continue };
            assert_relative_eq!(found.value, exact, max_relative = 1e-12);
            assert_eq!((found.precision(), found.doubt), (Some(0.0), None));
        }
    }
}

/// Checks eight runs of each method against a census of the same network.
///
/// A statistic fails if a quarter of its intervals miss, which at 95% has a chance below 1e-4, and
/// the test if an eighth of all do. The estimates read only the crawl, so the requests that the API
/// counted are all that they can have used.
fn assert_all_hold<G: walkest::graph::simulate::Network>(
    api: &SimulatedApi<'_, G>,
    base: &Survey<u32>,
    methods: impl IntoIterator<Item = Method>,
    budget: u64,
) {
    let mut census = base.clone().method(Method::BreadthFirst).budget(u64::MAX);
    run(&mut census, api);
    let truths: Vec<_> = answers(&census)
        .into_iter()
        .map(|truth| truth.unwrap().value)
        .collect();

    let (mut misses, mut intervals) = (vec![0; truths.len()], vec![0; truths.len()]);
    for method in methods {
        for seed in 0..8 {
            let survey = planned(base.clone()).method(method.clone());
            let (mut survey, calls) = (survey.seed(seed).budget(budget), api.calls());
            run(&mut survey, api);
            assert!(survey.census().is_none());
            for (i, found) in answers(&survey).into_iter().enumerate() {
                let found =
                    found.unwrap_or_else(|error| panic!("{method:?}, {}: {error}", stats()[i].0));
                intervals[i] += u32::from(found.precision().is_some());
                misses[i] += u32::from(!found.contains(truths[i]));
            }
            assert!(api.calls() - calls == survey.requests() && survey.requests() <= budget);
        }
    }
    let runs = *intervals.iter().max().unwrap();
    for (((name, _), misses), intervals) in stats().iter().zip(&misses).zip(&intervals) {
        assert!(
            10 * intervals >= 9 * runs && 4 * misses <= runs,
            "{name}: {misses} of {intervals} miss"
        );
    }
    assert!(
        8 * misses.iter().sum::<u32>() <= intervals.iter().sum(),
        "{misses:?}"
    );
}

#[test]
fn every_method_gives_every_statistic() {
    let graph = generate::social(NODES as usize, 1).unwrap().graph;
    assert_all_hold(
        &SimulatedApi::new(&graph),
        &Survey::new(hub(&graph)),
        with_uniform(NODES),
        1500,
    );
}

#[test]
fn private_nodes_pages_and_profiles_bias_no_statistic() {
    let graph = generate::social(NODES as usize, 2).unwrap().graph;
    let start = hub(&graph);
    let api = SimulatedApi::new(&graph)
        .profiles()
        .page_size(25)
        .private(|id| id % 5 == 0 && id != start);
    assert_all_hold(&api, &Survey::new(start).page_limit(100), methods(), 1500);
}

#[test]
fn one_way_links_bias_no_statistic_in_any_view() {
    let graph = generate::social(NODES as usize, 3).unwrap().graph;
    let arcs = graph
        .edges()
        .flat_map(|(NodeId(u), NodeId(v))| [(u, v), (v, u)]);
    let arcs: Vec<_> = arcs.filter(|&(u, v)| (u * 31 + v * 17) % 11 != 0).collect();
    let directed = Digraph::from_arcs(NODES as usize, &arcs).unwrap();
    for (view, budget) in [
        (View::Listed, 1500),
        (View::Mutual, 3000),
        (View::Union, 3000),
    ] {
        let base = Survey::new(hub(&graph)).view(view);
        assert_all_hold(
            &SimulatedApi::new(&directed),
            &base,
            methods().into_iter().take(4),
            budget,
        );
    }
}

#[test]
fn async_runs_and_checkpoints_give_the_same_answers() {
    let graph = generate::social(NODES as usize, 1).unwrap().graph;
    let clock = Clock::default();
    let delay = |id| Duration::from_millis(u64::from(id % 7));
    let api = SimulatedApi::new(&graph)
        .page_size(30)
        .latency(&clock, delay);
    for method in with_uniform(NODES) {
        let base = Survey::new(hub(&graph))
            .method(method.clone())
            .chains(3)
            .reproducible();
        let base = planned(base.budget(600)).with_ego_nets();
        let (mut blocking, mut concurrent, mut resumed) = (base.clone(), base.clone(), base);
        run(&mut blocking, &api);

        let runner = concurrent.runner().ids(|number| number as u32);
        clock
            .block_on(runner.run_async(|request| api.fetch_async(request)))
            .unwrap();
        assert_eq!(answers(&concurrent), answers(&blocking), "{method:?}");

        for pause in (37..640).step_by(37) {
            let runner = resumed.runner().ids(|number| number as u32);
            let runner = runner.stop_when(|survey| survey.requests() >= pause);
            runner.run(|request| api.fetch(request)).unwrap();
            resumed = Survey::restore(&resumed.checkpoint().unwrap()).unwrap();
        }
        assert_eq!(answers(&resumed), answers(&blocking), "{method:?}");
    }
}

#[test]
fn a_statistic_that_was_not_planned_says_what_it_needs() {
    let graph = generate::social(NODES as usize, 1).unwrap().graph;
    assert!(answers(&Survey::new(0)).iter().all(Result::is_err));
    let thinned = Survey::new(0).thin(2);
    for survey in [thinned, Survey::new(0).method(Method::Uniform(0..=2999))] {
        let mut survey = survey.budget(300);
        survey.run_on(&graph).unwrap();
        assert_eq!(
            survey.estimate(&Stat::clustering()),
            Err(EstimateError::NoLinks)
        );
        assert_eq!(
            survey.estimate(&Stat::distance()),
            Err(EstimateError::NoDistances)
        );

        let mut survey = planned(survey).budget(900);
        survey.run_on(&graph).unwrap();
        assert!(
            answers(&survey).iter().all(Result::is_ok),
            "{:?}",
            answers(&survey)
        );
    }
}

#[test]
fn nothing_from_a_biased_method_is_reliable() {
    let graph = generate::social(NODES as usize, 1).unwrap().graph;
    for method in [Method::UncorrectedWalk, Method::BreadthFirst] {
        let mut survey = planned(Survey::new(0).method(method).budget(1500));
        survey.run_on(&graph).unwrap();
        let by_degree = survey.links().unwrap().clustering_by_degree().unwrap();
        let all = answers(&survey).into_iter().map(Result::unwrap);
        for found in all.chain(by_degree.into_iter().map(|(_, found)| found)) {
            assert_eq!(found.doubt, Some(Doubt::Uncorrected));
        }
    }
}

#[test]
fn chains_in_separate_parts_never_meet() {
    let lists = "a:bc b:ac c:ab v:wxyz w:vxyz x:vwyz y:vwxz z:vwxy";
    for method in methods() {
        let base = Survey::from_starts(['a', 'v']).method(method.clone());
        for mut survey in [base.clone().budget(100), base.draws(500)] {
            survey.run(letters(lists)).unwrap();
            for stat in [
                Stat::mean(|node| node.degree()),
                Stat::nodes(),
                Stat::clustering(),
            ] {
                let found = survey.estimate(&stat).unwrap();
                assert_eq!(
                    (found.low, found.high, found.doubt),
                    (None, None, Some(Doubt::NeverMet))
                );
                assert_eq!(
                    survey.verdict(&stat).to_string(),
                    "not reliable: the chains never met"
                );
            }
        }
    }
}

#[test]
fn a_small_part_beside_a_large_one_is_noticed_with_any_id() {
    let graph = generate::barabasi_albert(NODES as usize, 3, 1).unwrap();
    let fetch = |request: Request<u64>| {
        let list: Vec<_> = match u32::try_from(request.id) {
            Ok(id) => graph
                .list(NodeId(id))
                .iter()
                .map(|node| u64::from(node.0))
                .collect(),
            Err(_) => (u64::MAX - 2..=u64::MAX).collect(),
        };
        Ok::<_, Infallible>(Answer::list(list))
    };
    for method in methods() {
        let mut survey = Survey::from_starts([u64::MAX, 0])
            .method(method.clone())
            .budget(500);
        survey.run(fetch).unwrap();
        assert_eq!(
            survey.mean(|node| node.degree()).unwrap().doubt,
            Some(Doubt::NeverMet),
            "{method:?}"
        );

        let mut joined = Survey::from_starts([2000, 0]).method(method).budget(500);
        joined.run(fetch).unwrap();
        assert_ne!(
            joined.mean(|node| node.degree()).unwrap().doubt,
            Some(Doubt::NeverMet)
        );
    }
}

#[test]
fn no_hit_gives_an_upper_bound_if_ids_were_drawn() {
    let graph = generate::barabasi_albert(100_000, 3, 1).unwrap();
    for method in with_uniform(100_000) {
        let mut survey = Survey::new(0).method(method.clone()).draws(200);
        survey.run_on(&graph).unwrap();
        let share = survey.mean(|_| false).unwrap();
        // What follows links can miss a large group that hangs on a few.
        let least = matches!(method, Method::Uniform(_)).then_some(0.018);
        assert_eq!(
            (share.value, share.high.map(|high| high.min(0.018))),
            (0.0, least),
            "{method:?}"
        );
        let count = survey.estimate(&Stat::total(|_| false));
        assert!(!count.is_ok_and(|count| count.high == Some(0.0)));
    }
    let mut sparse = Survey::new(0)
        .method(Method::Uniform(200_000..=1_199_999))
        .budget(200);
    sparse.run_on(&graph).unwrap();
    let nodes = sparse.estimate(&Stat::nodes()).unwrap();
    assert!(
        nodes.value == 0.0 && (18_000.0..20_000.0).contains(&nodes.high.unwrap()),
        "{nodes}"
    );
}

#[test]
fn a_size_with_no_overlap_is_only_a_lower_bound() {
    let ring = generate::cycle(100_000).unwrap();
    for method in [Method::Auto, Method::NonBacktracking] {
        let mut survey = Survey::new(0).method(method).budget(200);
        survey.run_on(&ring).unwrap();
        let found = survey.estimate(&Stat::nodes());
        let is_bound = matches!(
            found,
            Err(EstimateError::NoOverlap {
                at_least: 150.0..=202.0
            })
        );
        assert!(is_bound, "{found:?}");
    }
}

/// At 95%, more than 14 misses in 100 have a chance of 1e-4.
#[test]
fn a_rare_group_gets_a_wide_interval_or_a_doubt() {
    let graph = generate::social(9000, 1).unwrap().graph;
    let is_rare = |id: &u32| id.is_multiple_of(300);
    let stats = [
        (Stat::total(|node| is_rare(node.id())), 30.0),
        (Stat::mean(|node| is_rare(node.id())), 1.0 / 300.0),
        (
            Stat::mean(|node| is_rare(node.id()).then(|| *node.id())),
            4350.0,
        ),
    ];
    for method in [Method::Auto, Method::NonBacktracking] {
        let mut misled = [0; 3];
        for seed in 0..100 {
            let mut survey = Survey::new(1).method(method.clone()).seed(seed).budget(500);
            survey.run_on(&graph).unwrap();
            for ((stat, truth), misled) in stats.iter().zip(&mut misled) {
                let found = survey.estimate(stat);
                *misled += u32::from(found.is_ok_and(|e| e.is_reliable() && !e.contains(*truth)));
            }
        }
        assert!(
            misled.iter().all(|&runs| runs <= 14),
            "{method:?}: {misled:?}"
        );
    }
}

#[test]
fn two_large_parts_never_meet_under_the_default_method() {
    let half = generate::social(NODES as usize, 1).unwrap().graph;
    let twice = half
        .edges()
        .flat_map(|(NodeId(u), NodeId(v))| [(u, v), (u + NODES, v + NODES)]);
    let graph = Csr::from_edges(2 * NODES as usize, &twice.collect::<Vec<_>>()).unwrap();
    for (seed, other) in (0..10).flat_map(|seed| [(seed, 1), (seed, NODES)]) {
        let mut survey = Survey::from_starts([0, other]).seed(seed).budget(1000);
        survey.run_on(&graph).unwrap();
        let doubt = survey.mean(|node| node.degree()).unwrap().doubt;
        assert_eq!(doubt == Some(Doubt::NeverMet), other == NODES, "{seed}");
    }
}
