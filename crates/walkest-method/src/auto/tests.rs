//! Each round is unbiased, whatever the lists hide or misstate.

use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use walkest_diagnostics::Moments;
use walkest_graph::{Choose, Graph, NodeId, Stream};
use walkest_walk::Chain;
use walkest_walk::traversals::BreadthFirst;

use super::excursions::{Allowance, Excursions, Progress};
use super::outlook::{Outlook, Outskirts};

const START: [NodeId; 2] = [NodeId(0), NodeId(1)];
const RUNS: u64 = 1500;

/// Lists in memory, some of them private or one-way, with degrees stated as given.
#[derive(Debug)]
struct Lists {
    lists: Vec<Vec<NodeId>>,
    stated: Vec<Option<usize>>,
}

impl Graph for Lists {
    type Miss = Infallible;

    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Infallible> {
        Ok(&self.lists[node.index()])
    }

    fn stated_degree(&self, node: NodeId) -> Option<usize> {
        self.stated[node.index()]
    }
}

#[derive(Debug, Clone, Copy)]
enum Stated {
    Nothing,
    Truth,
    Wrong,
}

/// A random tree with more edges. If `flawed`, a tenth of the nodes are private and a tenth of the
/// entries are dropped, but none at the start.
fn lists(nodes: usize, extra: usize, flawed: bool, stated: Stated, seed: u64) -> Lists {
    let mut random = Stream::new(seed, 0);
    let mut lists = vec![Vec::new(); nodes];
    for edge in 1..nodes + extra {
        let u = if edge < nodes {
            edge
        } else {
            1 + random.index(nodes - 1)
        };
        let v = random.index(u);
        if !lists[u].contains(&NodeId(v as u32)) {
            lists[u].push(NodeId(v as u32));
            lists[v].push(NodeId(u as u32));
        }
    }
    for list in lists.iter_mut().skip(2).filter(|_| flawed) {
        let is_private = random.index(10) == 0;
        list.retain(|_| !is_private && random.index(10) > 0);
    }
    let state = |list: &Vec<NodeId>| match stated {
        Stated::Nothing => None,
        Stated::Truth => Some(list.len()),
        Stated::Wrong => {
            (random.index(8) > 0).then(|| (list.len() + random.index(3)).saturating_sub(1))
        }
    };
    let stated = lists.iter().map(state).collect();
    Lists { lists, stated }
}

/// The weight that the last of `rounds` rounds gives each node: as it is, and as it is stated.
fn last_round(graph: &Lists, rounds: usize, seed: u64) -> Vec<[f64; 2]> {
    let mut excursions = Excursions::new(Stream::new(seed, 0));
    excursions.admit(graph, &START);
    // With few lists left the rounds are small, and their generations are thinned.
    let allowance = Allowance {
        lists: Some(6.0),
        width: 1,
    };
    for _ in 0..rounds {
        while excursions.advance(graph, allowance) == Ok(Progress::Midway) {}
    }
    let rounds: Vec<_> = excursions.records.iter().map(|r| r.to_round()).collect();
    let settled = rounds.iter().flat_map(|round| &round.settled);
    let mut weights = vec![[0.0; 2]; graph.lists.len()];
    for draw in settled.chain(&rounds.last().unwrap().drawn) {
        weights[draw.node.index()][usize::from(draw.stated)] += draw.weight;
    }
    weights
}

fn population(graph: &Lists) -> Vec<NodeId> {
    let mut search = Chain::new(BreadthFirst::new(START), Stream::new(0, 0));
    while let Ok(Some(_)) = search.draw(graph) {}
    search.sampler().reached().to_vec()
}

fn any_stated() -> impl Strategy<Value = Stated> {
    prop::sample::select(&[Stated::Nothing, Stated::Truth, Stated::Wrong][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    /// Three totals are held to 5 standard errors: the nodes, a random function of them, and what
    /// is left of the stated values. By the normal approximation the false-alarm rate is 1e-4 in all.
    #[test]
    fn a_round_expects_each_total(
        nodes in 8..40_usize,
        extra in 0..40_usize,
        flawed: bool,
        stated in any_stated(),
        rounds in 1..4_usize,
        seed: u64,
    ) {
        let graph = lists(nodes, extra, flawed, stated, seed);
        let members = population(&graph);
        let mut random = Stream::new(seed, 1);
        let values: Vec<_> = (0..nodes).map(|_| random.unit() - 0.5).collect();
        let truths = [members.len() as f64, members.iter().map(|v| values[v.index()]).sum(), 0.0];
        // What is stated truly cancels in each draw, so then the two kinds are summed as one.
        let is_true = !flawed && matches!(stated, Stated::Truth);
        let mut errors = [(); 3].map(|()| Moments::new());
        for run in 0..RUNS {
            let mut totals = [0.0; 3];
            for (&[own, stated], value) in last_round(&graph, rounds, run).iter().zip(&values) {
                let (own, stated) = if is_true { (own + stated, 0.0) } else { (own, stated) };
                totals = [totals[0] + own, totals[1] + own * value, totals[2] + stated];
            }
            for ((errors, total), truth) in errors.iter_mut().zip(totals).zip(truths) {
                errors.push(total - truth);
            }
        }
        for errors in errors {
            let (bias, variance) = (errors.mean().unwrap(), errors.variance().unwrap());
            prop_assert!(bias.abs() <= 5.0 * (variance / RUNS as f64).sqrt() + 1e-9, "{bias} {variance}");
        }
    }

    #[test]
    fn with_everything_fetched_a_round_is_exact(
        nodes in 8..40_usize,
        extra in 0..40_usize,
        flawed: bool,
        stated in any_stated(),
        seed: u64,
    ) {
        let graph = lists(nodes, extra, flawed, stated, seed);
        let members = population(&graph);
        for (node, weights) in (0..).map(NodeId).zip(last_round(&graph, 600, seed)) {
            prop_assert_eq!(weights, [f64::from(members.contains(&node)), 0.0]);
        }
    }
}

#[test]
fn a_link_stands_for_the_root_mean_square_share_of_a_node_times_the_length_of_an_excursion() {
    let (mut outlook, mut seen) = (Outlook::default(), Outskirts::default());
    assert_eq!(outlook.behind_a_link(), 1.0);
    seen.visit(3.0, 2.0);
    seen.visit(5.0, 1.0);
    outlook.learn(1.0, 2.0, seen);
    // The first guess, faded, counts as 2.8 visits to nodes of degree 2 with one way back.
    let (visits, squares, exits) = (4.8, 0.7 + 1.0 / 9.0 + 1.0 / 25.0, 1.4 + 2.0 / 3.0 + 0.2);
    let expected = f64::sqrt(squares / visits) / (exits / visits);
    approx::assert_relative_eq!(outlook.behind_a_link(), expected, epsilon = 1e-12);
}
