//! Personalised PageRank by walks, against the exact law of the walk.

use walkest_graph::{Digraph, InMemory, NodeId, Stream, generate};
use walkest_verify::Kernel;
use walkest_walk::walkers::{Directed, Restart, Simple};
use walkest_walk::{Bulk, BulkError, PersonalizedPageRank, Walker};

const SOURCE: NodeId = NodeId(3);

/// Over 400 runs, each node's interval holds at least 90% of the time, which one that holds 95%
/// misses once in 100,000; its mean is within five standard errors of the truth; and the source's
/// stated error is within a fifth of its real one, which is over five standard errors too.
fn assert_calibrated<W: Walker<State = NodeId> + Copy + Sync>(graph: &impl InMemory, walker: W) {
    const RUNS: usize = 400;
    let walker = Restart::of(walker, 0.15).unwrap();
    let truth = Kernel::new(&walker, graph, SOURCE)
        .unwrap()
        .stationary()
        .unwrap();
    let mut bulk = Bulk::new(graph, walker);
    let runs = Vec::from_iter((0..RUNS).map(|_| bulk.page_rank(SOURCE, 3000).unwrap()));
    for (node, truth) in (0..).map(NodeId).zip(truth) {
        let ranks = || runs.iter().map(|run| run.get(node));
        let held = ranks()
            .filter(|r| (r.low..=r.high).contains(&truth))
            .count();
        assert!(held >= RUNS * 9 / 10, "node {node}: {held}");
        let mean = |value: &dyn Fn(_) -> f64| ranks().map(value).sum::<f64>() / RUNS as f64;
        let real = mean(&|r| (r.value - truth).powi(2)).sqrt();
        let bias = mean(&|r| r.value - truth);
        assert!(
            bias.abs() <= 5.0 * real / (RUNS as f64).sqrt() + 1e-5,
            "node {node}: {bias}"
        );
        if node == SOURCE {
            let stated = mean(&|r| r.standard_error);
            assert!((stated / real - 1.0).abs() < 0.2, "{stated} for {real}");
            assert!(mean(&|r| r.high - r.low) < 6.0 * real);
        }
    }
}

#[test]
fn intervals_hold_for_near_and_far_nodes() {
    assert_calibrated(&generate::barbell(6, 8).unwrap(), Simple);
    let tree = generate::barabasi_albert(60, 2, 1).unwrap();
    let arcs = Vec::from_iter(tree.edges().map(|(u, v)| (u.0, v.0)));
    assert_calibrated(&Digraph::from_arcs(60, &arcs).unwrap(), Directed(Simple));
}

#[test]
fn only_tours_that_have_ended_count() {
    let ranks = PersonalizedPageRank::of_walk([0, 1, 1, 0, 0, 2].map(NodeId));
    let values = ranks
        .ranks()
        .into_iter()
        .map(|rank| (rank.node.0, rank.value));
    assert!(values.eq([(0, 0.5), (1, 0.5)]));
    // Its residuals are 2 - 3 / 2 and 0 - 1 / 2.
    let rank = ranks.get(NodeId(1));
    assert_eq!(
        (rank.standard_error, rank.low, rank.high),
        (0.5f64.sqrt() / 4.0, 0.0, 1.0)
    );
}

#[test]
fn corners_give_numbers_or_errors() {
    let cycle = generate::cycle(9).unwrap();
    let page_rank =
        |chance, steps| Bulk::new(&cycle, Restart::new(chance).unwrap()).page_rank(SOURCE, steps);
    assert!(matches!(
        page_rank(0.0, 10),
        Err(BulkError::TooLarge { .. })
    ));
    assert_eq!(page_rank(1.0, 100).unwrap().get(SOURCE).value, 1.0);
    assert_eq!(page_rank(0.5, 0).unwrap().get(SOURCE).high, 1.0);

    let mut chain = Restart::new(0.5).unwrap().walk(SOURCE, Stream::new(1, 0));
    let unseen = PersonalizedPageRank::of_walk(chain.iter(&cycle).take(1000)).get(NodeId(99));
    assert!(
        unseen.low == 0.0 && unseen.high > 0.0 && unseen.high < 0.05,
        "{unseen:?}"
    );
}
