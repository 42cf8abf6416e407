//! On random graphs, private nodes and one-way lists included: every kernel and every variant.

use proptest::prelude::*;
use walkest_estimate::backward::{
    Backward, ExactLaw, Guide, History, InitialCrawl, OrderedSet, StepRule,
};
use walkest_graph::{Digraph, Graph, Map, NodeId, Stream};
use walkest_verify::strategies::{any_lists, seeded};
use walkest_walk::walkers::{Lazy, MetropolisHastings, Simple};
use walkest_walk::{Walker, traversals::BreadthFirst};

use crate::support::{arrival, mean, weight};

const KERNELS: [StepRule; 4] = [
    StepRule::Simple,
    StepRule::Lazy,
    StepRule::MetropolisHastings,
    StepRule::LazyMetropolisHastings,
];

/// `p_t` from the walker that ships, by code that shares nothing with the estimate.
fn truth(graph: &Digraph, kernel: StepRule, start: NodeId, steps: u32) -> Map<NodeId, f64> {
    let uniform = MetropolisHastings::uniform();
    let exact = match kernel {
        StepRule::Simple => walkest_verify::Kernel::new(&Simple, graph, start),
        StepRule::Lazy => walkest_verify::Kernel::new(&Lazy(Simple), graph, start),
        StepRule::MetropolisHastings => walkest_verify::Kernel::new(&uniform, graph, start),
        StepRule::LazyMetropolisHastings => {
            walkest_verify::Kernel::new(&Lazy(uniform), graph, start)
        }
    };
    let exact = exact.unwrap();
    let states = exact.states().iter().copied();
    let law = exact.law_after(steps as usize);
    states.map(|node| (node, law[node.index()])).collect()
}

/// The population of the first node that shows a list, if any does; that node first.
fn population(graph: &Digraph) -> Vec<NodeId> {
    let mut nodes = (0..graph.node_count() as u32).map(NodeId);
    let start = nodes
        .find(|&v| graph.degree(v) != Ok(0))
        .or(Some(NodeId(0)));
    let search = BreadthFirst::new(start);
    let mut chain = walkest_walk::Chain::new(search, Stream::new(0, 0));
    chain.iter(graph).collect()
}

/// Every variant for one kernel, each with the true `p_t` of its start law.
fn variants(graph: &Digraph, kernel: StepRule, length: u32) -> Vec<(Backward, Map<NodeId, f64>)> {
    let nodes = population(graph);
    let (start, two) = (
        nodes[0],
        OrderedSet::from(nodes[..nodes.len().min(2)].to_vec()),
    );
    let mut crawl = InitialCrawl::new(ExactLaw::at(kernel, start), 1, 100);
    crawl.run(graph).unwrap();
    let spread = ExactLaw::stationary_on(graph, kernel, &two)
        .unwrap()
        .unwrap();
    let mut mixed = Map::default();
    for &node in two.nodes() {
        for (end, p) in truth(graph, kernel, node, length) {
            *mixed.entry(end).or_default() += spread.probability(node) * p;
        }
    }
    let single = truth(graph, kernel, start, length);
    let laws = [
        (ExactLaw::at(kernel, start), single.clone()),
        (crawl.law().clone(), single),
        (spread, mixed),
    ];
    let mut history = History::default();
    for seed in 0..3 {
        let path: Vec<_> = Simple
            .walk(start, Stream::new(seed, 0))
            .iter(graph)
            .take(5)
            .collect();
        history.record(0, &path);
    }
    let mut all = Vec::new();
    for (law, truth) in laws {
        let smoothed = Guide::smoothed(graph, &law, &two).unwrap();
        for guide in [
            Guide::default(),
            Guide::history(history.clone(), 0.1).unwrap(),
            smoothed,
        ] {
            let plain = Backward::new(law.clone(), length).guided(guide);
            for backward in [plain.clone().summed(graph).unwrap(), plain] {
                all.push((backward.clone().stratified(), truth.clone()));
                all.push((backward, truth.clone()));
            }
        }
    }
    all
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_mean_of_the_estimate_is_the_probability(graph in any_lists(6), length in 1..=3_u32) {
        for kernel in KERNELS {
            for (backward, truth) in variants(&graph, kernel, length) {
                // Two walks, where that is quick, to meet the second stratum.
                let walks = if length < 3 { 2 } else { 1 };
                for (&node, &p) in &truth {
                    let found = mean(&backward, &graph, node, walks);
                    prop_assert!((found - p).abs() < 1e-9, "{found} for {p} at {node}: {backward:?}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn an_own_path_weight_gives_each_node_its_chance_of_an_arrival(
        graph in any_lists(5),
        (length, walks) in prop_oneof![Just((3, 1)), Just((2, 2)), Just((1, 3))],
    ) {
        for kernel in KERNELS {
            for (backward, truth) in variants(&graph, kernel, length) {
                for &node in truth.keys() {
                    let found = weight(&backward, &graph, node, walks);
                    let wanted = arrival(&backward, &graph, node, walks);
                    prop_assert!((found - wanted).abs() < 1e-9, "{found} for {wanted} at {node}: {backward:?}");
                }
            }
        }
    }
}
