//! The backward estimate on the paw: the right values, and those of the thesis's misprints.

use walkest_estimate::backward::{
    Backward, Estimation, ExactLaw, Guide, History, InitialCrawl, OrderedSet, StepRule,
};
use walkest_graph::{Digraph, Graph, NodeId, Stream, generate};
use walkest_verify::{distribution, expectation};

use crate::support::{assert_is, mean, on_paw, paw, three_steps};

const PATHS: [[u32; 4]; 2] = [[0, 2, 3, 2], [0, 1, 2, 0]];

fn history() -> Guide {
    let mut history = History::default();
    for path in PATHS {
        history.record(0, &path.map(NodeId));
    }
    Guide::history(history, 0.1).unwrap()
}

/// The thesis's weight of `entry` as the predecessor of `node`, at `step`.
fn printed_weight(node: NodeId, entry: NodeId, step: usize) -> f64 {
    let walks = PATHS.iter().filter(|path| path[step] == entry.0).count();
    0.1 / degree(node) + 0.9 * walks as f64 / 2.0
}

fn degree(node: NodeId) -> f64 {
    paw().list(node).len() as f64
}

/// The mean of an estimate in which `term(u, v, step)` is the predecessor that `u` recurs on when
/// it draws `v`, and the chance of that draw times its factor.
fn recursion(term: impl Fn(NodeId, NodeId, usize) -> (NodeId, f64)) -> [f64; 4] {
    (0..3).fold([1.0, 0.0, 0.0, 0.0], |earlier, step| {
        on_paw(|u| {
            let terms = paw().list(u).to_vec().into_iter().map(|v| term(u, v, step));
            terms
                .map(|(next, factor)| factor * earlier[next.index()])
                .sum()
        })
    })
}

#[test]
fn the_estimate_is_unbiased_with_or_without_history() {
    // The history holds a path to node 2, so a candidate's own path may be in it.
    for guide in [Guide::default(), history()] {
        let backward = three_steps(StepRule::Simple).guided(guide);
        assert_is(on_paw(|u| mean(&backward, &paw(), u, 1)), [4, 7, 11, 2], 24);
    }
}

#[test]
fn history_weights_add_up_to_one_and_the_printed_ones_do_not() {
    let (node, list) = (NodeId(2), [0, 1, 3].map(NodeId));
    let chances = history().chances(StepRule::Simple, node, &list, 2);
    assert_is(chances.try_into().unwrap(), [1, 1, 28, 0], 30);
    let printed = list.map(|entry| printed_weight(node, entry, 2));
    assert_is(printed, [2, 2, 29], 60);
    assert_is([printed.iter().sum()], [11], 20);

    let backward = three_steps(StepRule::Simple).guided(history());
    let first = distribution(|choose| {
        let Ok(step) = Estimation::new(node, 1).step(&backward, &paw(), choose);
        step.unwrap()[1]
    });
    assert_is(
        list.map(|entry| first.as_ref().unwrap()[&entry]),
        [1, 1, 28],
        30,
    );
}

#[test]
fn each_misprint_of_the_thesis_gives_a_wrong_mean() {
    assert_is(recursion(|_, v, _| (v, 1.0 / degree(v))), [4, 7, 11, 2], 24);

    let sum_in_place_of_a_draw = recursion(|u, v, _| (v, degree(u) / degree(v)));
    assert_is(sum_in_place_of_a_draw, [4, 6, 12, 1], 2);
    let wrong_degree = recursion(|u, v, _| (v, 1.0 / degree(u)));
    assert_is(wrong_degree, [12, 21, 22, 12], 72);
    let recurs_on_itself = recursion(|u, _, _| (u, 1.0 / degree(u)));
    assert_is(recurs_on_itself, [1, 0, 0, 0], 1);
    let weights_not_normalised = recursion(|u, v, step| {
        let graph = paw();
        let weights = graph.list(u).iter().map(|&w| printed_weight(u, w, step));
        (v, 1.0 / degree(v) / weights.sum::<f64>())
    });
    assert_is(weights_not_normalised, [400, 475, 875, 200], 726);
}

#[test]
fn metropolis_hastings_must_count_its_stays() {
    for guide in [Guide::default(), history()] {
        let backward = three_steps(StepRule::MetropolisHastings).guided(guide);
        assert_is(
            on_paw(|u| mean(&backward, &paw(), u, 1)),
            [15, 17, 14, 8],
            54,
        );
    }
    let without_stays = recursion(|u, v, _| (v, 1.0 / degree(u).max(degree(v))));
    assert_is(without_stays, [8, 17, 14, 4], 72);
}

fn one_hop(kernel: StepRule) -> ExactLaw {
    let mut crawl = InitialCrawl::new(ExactLaw::at(kernel, NodeId(0)), 1, 10);
    let Ok(()) = crawl.run(&paw());
    crawl.law().clone()
}

#[test]
fn a_crawl_of_one_hop_is_exact_to_two_simple_steps_or_one_of_metropolis_hastings() {
    let backward = Backward::new(one_hop(StepRule::Simple), 2)
        .summed(&paw())
        .unwrap();
    for seed in 0..10 {
        let walk = |u| Estimation::new(u, 1).run(&backward, &paw(), &mut Stream::new(seed, 0));
        assert_is(on_paw(|u| walk(u).value), [5, 2, 3, 2], 12);
    }
    let law = one_hop(StepRule::MetropolisHastings);
    assert_is(on_paw(|u| law.probability(u)), [1, 3, 2, 0], 6);
}

#[test]
fn retrying_until_the_estimate_is_positive_divides_it_by_that_chance() {
    let backward = three_steps(StepRule::Simple);
    let retried = on_paw(|u| {
        let mut walks = (0..).map(|i| {
            Estimation::new(u, 1)
                .run(&backward, &paw(), &mut Stream::new(1, i))
                .value
        });
        walks.find(|&value| value > 0.0).unwrap()
    });
    assert_is(retried, [2, 2, 3, 1], 2);
}

#[test]
fn a_walk_that_is_not_lazy_reaches_one_side_of_a_bipartite_graph() {
    let cases = [
        (generate::hypercube(3), 3, [4, 4]),
        (generate::cycle(6), 3, [3, 3]),
        (generate::balanced_tree(2, 2), 4, [2, 7]),
    ];
    for (graph, diameter, [simple, metropolis]) in cases {
        let graph = graph.unwrap();
        let reached = |kernel| {
            let mut law = ExactLaw::at(kernel, NodeId(0));
            (0..=2 * diameter).for_each(|_| law.step(&graph).unwrap());
            graph.nodes().filter(|&v| law.probability(v) > 0.0).count()
        };
        assert_eq!(reached(StepRule::Simple), simple);
        assert_eq!(reached(StepRule::MetropolisHastings), metropolis);
        assert_eq!(reached(StepRule::Lazy), graph.node_count());
    }
}

#[test]
fn the_variance_is_itself_unbiased_and_stratifying_lowers_it() {
    let (node, truth) = (NodeId(2), 11.0 / 24.0);
    let moment = |backward: &Backward, of: &dyn Fn(f64, f64) -> f64| {
        let value = expectation(|choose| {
            let found = Estimation::new(node, 3).run(backward, &paw(), choose);
            of(found.value, found.variance.unwrap())
        });
        value.unwrap()
    };
    let plain = three_steps(StepRule::Simple);
    let error = |value: f64, _| (value - truth).powi(2);
    let variance = moment(&plain, &error);
    approx::assert_relative_eq!(moment(&plain, &|_, v| v), variance, epsilon = 1e-12);
    assert!(moment(&plain.stratified(), &error) < variance - 1e-3);
}

#[test]
fn allotting_by_variance_is_unbiased_where_pooling_the_walks_is_not() {
    let (backward, node) = (
        Backward::new(ExactLaw::at(StepRule::Simple, NodeId(0)), 2),
        NodeId(0),
    );
    let mean = |pooled: bool| {
        let value = expectation(|choose| {
            let mut estimation = Estimation::new(node, 3);
            let pilot = estimation.run(&backward, &paw(), choose);
            let further = if pilot.variance > Some(0.05) { 4 } else { 2 };
            estimation.refine(further, if pooled { further } else { 3 });
            estimation.run(&backward, &paw(), choose).value
        });
        value.unwrap()
    };
    assert_is([mean(false)], [5], 12);
    assert!((mean(true) - 5.0 / 12.0).abs() > 1e-4);
}

/// Node 0 lists 20,000 others. Each lists it back, except that every third lists only node 1.
fn hub() -> Digraph {
    let arcs = (1..=20_000).flat_map(|leaf| [(0, leaf), (leaf, u32::from(leaf % 3 == 0))]);
    Digraph::from_arcs(20_002, &arcs.chain([(20_001, 0)]).collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_summed_step_into_a_hub_is_exact_whether_or_not_the_law_holds_it() {
    let graph = hub();
    // Of the other nodes, only 2 and 4 are linked to the hub: 3 does not list it, nor it 20,001.
    for (nodes, wanted) in [
        (vec![2, 3, 4, 20_001], 0.5),
        (vec![0, 2, 3, 4, 20_001], 2.0 / 20_004.0),
    ] {
        let nodes = OrderedSet::from(Vec::from_iter(nodes.into_iter().map(NodeId)));
        let law = ExactLaw::stationary_on(&graph, StepRule::Simple, &nodes)
            .unwrap()
            .unwrap();
        let stays = law.probability(NodeId(0));
        let backward = Backward::new(law, 1).summed(&graph).unwrap();
        // A step from the hub is refused at one entry in three, and that is still drawn.
        let found = mean(&backward, &graph, NodeId(0), 1) - stays * 6666.0 / 20_000.0;
        approx::assert_abs_diff_eq!(found, wanted, epsilon = 1e-9);
    }
}

#[test]
fn the_smoothed_guide_leans_toward_the_start_and_leaves_a_hub_unguided() {
    let (graph, kernel) = (generate::balanced_tree(3, 3).unwrap(), StepRule::Simple);
    let law = ExactLaw::at(kernel, NodeId(0));
    let guide = Guide::smoothed(&graph, &law, &OrderedSet::from(vec![NodeId(1)])).unwrap();
    let list = graph.list(NodeId(4));
    assert_eq!((list[0], list.len()), (NodeId(1), 4));
    assert!(guide.chances(kernel, NodeId(4), list, 1)[0] > 0.75);

    let (graph, law) = (hub(), ExactLaw::at(kernel, NodeId(2)));
    let guide = Guide::smoothed(&graph, &law, &OrderedSet::from(vec![NodeId(0)])).unwrap();
    let Ok(list) = graph.neighbors(NodeId(0));
    let plain = Guide::default().chances(kernel, NodeId(0), list, 0);
    assert_eq!(guide.chances(kernel, NodeId(0), list, 0), plain);
}

#[test]
fn a_crawl_stops_at_its_hops_or_before_the_hop_that_it_cannot_afford() {
    // The hops cost 3, 9 and 27 lists.
    let tree = generate::balanced_tree(3, 4).unwrap();
    for (hops, lists, steps) in [(2, 99, 2), (3, 39, 3), (3, 38, 2), (3, 11, 1), (3, 2, 0)] {
        let mut crawl = InitialCrawl::new(ExactLaw::at(StepRule::Lazy, NodeId(0)), hops, lists);
        let Ok(()) = crawl.run(&tree);
        assert_eq!(crawl.law().steps(), steps);
        assert_eq!(Backward::new(crawl.law().clone(), 1).length(), steps.max(1));
    }
    assert!(
        ExactLaw::stationary_on(&tree, StepRule::Lazy, &OrderedSet::default())
            .is_ok_and(|law| law.is_none())
    );
}
