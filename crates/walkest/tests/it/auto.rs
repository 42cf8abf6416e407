//! The default method, through the survey.

use approx::assert_relative_eq;
use walkest::diagnostics::Moments;
use walkest::estimate::Scale;
use walkest::graph::generate::{self, Social};
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, NodeId};
use walkest::{Answer, Method, Node, Stat, Stop, Survey};

use crate::support::{draws, network, sample_mean};

const RUNS: u64 = 40;

fn bots(network: &Social) -> f64 {
    let bots = network.people.iter().filter(|person| person.bot);
    bots.count() as f64 / network.people.len() as f64
}

/// Asserts that the errors have mean 0, by a t test whose false-alarm rate is 0.0003.
#[track_caller]
fn assert_unbiased(errors: impl Iterator<Item = f64>) {
    let mut moments = Moments::new();
    errors.for_each(|error| moments.push(error));
    let t = moments.mean().unwrap() / (moments.variance().unwrap() / RUNS as f64).sqrt();
    assert!(t.abs() < 4.0, "t = {t}");
}

#[test]
fn on_a_graph_far_beyond_the_budget_it_only_walks_and_never_turns_back() {
    let friends = |id: u64| (0..40).map(move |bit| id ^ (1 << bit));
    let mut survey = Survey::new(0).budget(2000);
    let fetch = |request: walkest::Request<u64>| Ok::<_, ()>(Answer::list(friends(request.id)));
    survey.run(fetch).unwrap();
    let [path] = &draws(&survey)[..] else {
        panic!("one start gives one chain");
    };
    assert!(path.len() > 1900 && path.iter().all(|&(_, weight)| weight == 1.0 / 40.0));
    for [(a, _), (b, _), (c, _)] in path.array_windows() {
        assert!((a ^ b).is_power_of_two() && a != c);
    }
}

/// Were the intervals right, 9 or more of 40 would miss about once in 8,000 tries.
#[test]
fn the_rounds_give_the_statistics_of_links_planned_or_not() {
    let graph = network();
    let mut all = Survey::new(0).method(Method::BreadthFirst).budget(u64::MAX);
    all.run_on(&graph).unwrap();
    for stat in [Stat::clustering(), Stat::transitivity(), Stat::edges()] {
        let truth = all.estimate(&stat).unwrap().value;
        for is_planned in [false, true] {
            let misses = |&seed: &u64| {
                let survey = Survey::new(0).seed(seed).budget(600);
                let mut survey = if is_planned {
                    survey.plan_for(&stat)
                } else {
                    survey
                };
                survey.run_on(&graph).unwrap();
                assert_eq!(survey.sample().scale(), Scale::Absolute);
                !survey.estimate(&stat).unwrap().contains(truth)
            };
            assert!((0..RUNS).filter(misses).count() < 9);
        }
    }
}

/// A fifth of the nodes hang on a start whose list takes over a thousand pages. Were the intervals
/// right, 9 or more of 40 would miss about once in 8,000 tries.
#[test]
fn nodes_that_hang_on_unread_pages_are_in_the_interval_whatever_the_budget_was() {
    let base = generate::barabasi_albert(20_000, 4, 1).unwrap();
    let mut edges = Vec::from_iter(base.edges().map(|(u, v)| (u.0, v.0)));
    edges.extend((1..25_000).map(|node| (0, node)));
    let graph = Csr::from_edges(25_000, &edges).unwrap();
    let shuffled = |id: u32| f64::from(id.wrapping_mul(2_654_435_761));
    let api = SimulatedApi::new(&graph)
        .page_size(20)
        .counts()
        .list_order(shuffled);
    let (mut sum, mut wrong) = (0.0, 0);
    for seed in 0..RUNS {
        let mut survey = Survey::new(0).seed(seed).budget(300);
        survey.run(|request| api.fetch(request)).unwrap();
        survey.set_budget(3000);
        survey.run(|request| api.fetch(request)).unwrap();
        let leaves = survey.mean(|node| node.degree() == 1).unwrap();
        sum += leaves.value;
        wrong += u64::from(!leaves.contains(0.2));
    }
    let mean = sum / RUNS as f64;
    assert!(wrong < 9 && (mean - 0.2).abs() < 0.02, "{wrong}, {mean}");
}

#[test]
fn with_ids_it_covers_every_component_and_ends_exact() {
    let pairs = (0..100).map(|pair| (300 + 2 * pair, 301 + 2 * pair));
    let base = generate::barabasi_albert(300, 3, 1).unwrap();
    let edges = Vec::from_iter(base.edges().map(|(u, v)| (u.0, v.0)).chain(pairs));
    let graph = Csr::from_edges(510, &edges).unwrap();
    let api = || SimulatedApi::new(&graph).id_space(4000);
    for api in [api(), api().lookups(25).page_size(20), api().profiles()] {
        let mut survey = Survey::new(0).offers(api.offers()).budget(100_000);
        let stop = survey
            .runner()
            .ids(|n| n as u32)
            .run(|request| api.fetch(request));
        assert_eq!(stop, Ok(Stop::Exhausted));
        let nodes = survey.estimate(&Stat::nodes()).unwrap();
        assert_eq!((nodes.low, nodes.high), (Some(500.0), Some(500.0)));
    }
}

/// Over 80 squared errors on each side, equal methods would show a gain of 2 about once in 500.
#[test]
fn it_beats_the_walk_with_ids_and_more_so_with_profiles() {
    let graph = generate::social(10_000, 3).unwrap().graph;
    let truth = 2.0 * graph.edge_count() as f64 / 10_000.0;
    let squared_error = |method: Method, api: SimulatedApi<'_, Csr>| -> f64 {
        let run = |seed| {
            let mut survey = Survey::new(9000)
                .method(method.clone())
                .seed(seed)
                .budget(500);
            survey.run(|request| api.fetch(request)).unwrap();
            (survey.mean(|node| node.degree()).unwrap().value - truth).powi(2)
        };
        (0..80).map(run).sum()
    };
    let walk = squared_error(Method::NonBacktracking, SimulatedApi::new(&graph));
    let ids = squared_error(Method::Auto, SimulatedApi::new(&graph));
    let profiles = squared_error(Method::Auto, SimulatedApi::new(&graph).profiles());
    assert!(
        walk > 2.0 * ids && ids > 2.0 * profiles,
        "{walk} {ids} {profiles}"
    );
}

#[test]
fn degrees_misstated_with_the_statistic_do_not_bias_it() {
    let network = generate::social(8000, 1).unwrap();
    let is_bot = |id: u32| network.people[id as usize].bot;
    let api = SimulatedApi::new(&network.graph).stated_degrees(|id| {
        let degree = network.graph.list(NodeId(id)).len() as f64;
        Some((degree * if is_bot(id) { 1.3 } else { 0.7 }).round() as i64)
    });
    let surveys: Vec<_> = (0..RUNS)
        .map(|seed| {
            let mut survey = Survey::new(0).seed(seed).budget(500);
            survey.run(|request| api.fetch(request)).unwrap();
            assert_eq!(survey.sample().scale(), Scale::Absolute);
            survey
        })
        .collect();
    let degree = 2.0 * network.graph.edge_count() as f64 / 8000.0;
    let cases = [
        (Stat::mean(|node| node.degree()), degree),
        (Stat::mean(|node| is_bot(*node.id())), bots(&network)),
        (Stat::nodes(), 8000.0),
    ];
    for (stat, truth) in cases {
        let error = |survey: &Survey<u32>| survey.estimate(&stat).unwrap().value - truth;
        assert_unbiased(surveys.iter().map(error));
    }
}

/// Were the intervals right, 9 or more of 40 would miss about once in 8,000 tries.
#[test]
fn a_figure_that_only_a_nodes_own_answer_gives_has_an_interval_that_holds() {
    let network = generate::social(8000, 1).unwrap();
    let api = SimulatedApi::new(&network.graph).profiles();
    let misses = |&seed: &u64| {
        let mut survey = Survey::new(0).seed(seed).budget(1000);
        let fetch = |request: walkest::Request<u32>| {
            let id = request.id;
            let is_bot = |&of: &u32| of == id && network.people[id as usize].bot;
            api.fetch(request)
                .map(|answer| answer.with_profiles(&id, is_bot))
        };
        survey.run(fetch).unwrap();
        let share = survey
            .mean(|node: Node<'_, u32, bool>| node.profile().copied())
            .unwrap();
        let truth = Some(bots(&network));
        share.is_reliable() && (truth < share.low || share.high < truth)
    };
    assert!((0..RUNS).filter(misses).count() < 9);
}

#[test]
fn only_a_figure_that_lists_do_not_state_is_made_from_the_walk_alone() {
    let graph = generate::social(8000, 1).unwrap().graph;
    let api = SimulatedApi::new(&graph).profiles();
    let mut survey = Survey::new(0).budget(1000);
    survey.run(|request| api.fetch(request)).unwrap();

    let degree = survey.mean(|node| node.degree()).unwrap().value;
    assert_relative_eq!(
        degree,
        sample_mean(&survey, |node| node.degree() as f64),
        epsilon = 1e-9
    );
    let walk = survey.evidence().fetched_sample();
    let inverse_degrees = walk.draws().map(|draw| 1.0 / draw.node.degree() as f64);
    let harmonic = walk.draws().count() as f64 / inverse_degrees.sum::<f64>();
    let entries = survey.mean(|node| node.neighbors().len()).unwrap().value;
    assert_relative_eq!(entries, harmonic, epsilon = 1e-9);
    let kinds = survey
        .distribution(|node| Some(node.neighbors().len()))
        .unwrap();
    assert!(kinds.iter().all(|(entries, _)| *entries > 0));
}

/// Were steps towards the frontier rare, one that is turned back would stand for hundreds of nodes.
#[test]
fn a_step_that_a_private_node_turns_back_brings_no_huge_weight() {
    let graph = generate::barabasi_albert(6000, 2, 2).unwrap();
    let api = SimulatedApi::new(&graph)
        .profiles()
        .private(|id| id % 4 == 1);
    for seed in 0..RUNS {
        let mut survey = Survey::new(0).seed(seed).budget(1000);
        survey.run(|request| api.fetch(request)).unwrap();
        assert!(survey.sample().draws().all(|draw| draw.weight < 100.0));
    }
}

#[test]
fn an_absurd_stated_degree_is_not_taken_on_trust() {
    let graph = generate::social(8000, 1).unwrap().graph;
    let api = SimulatedApi::new(&graph).stated_degrees(|id| {
        Some(if id % 20 == 3 {
            i32::MAX.into()
        } else {
            graph.list(NodeId(id)).len() as i64
        })
    });
    let mut survey = Survey::new(0).budget(500);
    survey.run(|request| api.fetch(request)).unwrap();
    assert!(survey.sample().draws().any(|draw| draw.stated));
    assert!(
        survey
            .sample()
            .draws()
            .all(|draw| survey.node(draw).degree() < 8000)
    );
}

/// Four times the requests should at least halve a width. One run's width varies by about a third, so
/// the mean of 16 falls by less than a quarter with a chance of about 1e-3.
#[test]
fn a_budget_raised_later_narrows_the_interval() {
    let graph = generate::barabasi_albert(20_000, 6, 1).unwrap();
    let mut widths = [0.0; 3];
    for seed in 0..16 {
        let mut survey = Survey::new(0).seed(seed);
        for (width, budget) in widths.iter_mut().zip([400, 1600, 6400]) {
            survey.set_budget(budget);
            survey.run_on(&graph).unwrap();
            assert_eq!(survey.requests(), budget);
            let degree = survey.mean(|node| node.degree()).unwrap();
            *width += degree.precision().unwrap();
        }
    }
    assert!(widths.windows(2).all(|w| w[1] < 0.75 * w[0]), "{widths:?}");
}
