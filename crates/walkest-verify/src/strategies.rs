//! Random small graphs for [proptest](mod@proptest), which shrink toward fewer nodes and edges.
//!
//! Each strategy takes the most nodes that a graph may have. It treats a number below its smallest
//! graph as that size. Time and memory are quadratic in it.
//!
//! ```
//! use proptest::prelude::*;
//! use walkest_graph::NodeId;
//! use walkest_verify::{Kernel, strategies};
//! use walkest_walk::walkers::Simple;
//!
//! proptest!(strategies::seeded(50), |(graph in strategies::bipartite(10))| {
//!     let kernel = Kernel::new(&Simple, &graph, NodeId(0))?;
//!     prop_assert_eq!(kernel.law_after(7)[0], 0.0);
//! });
//! ```

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use walkest_graph::{Csr, Digraph, NodeId, WeightedGraph, generate};

const SMALL: &str = "a strategy's graphs are small and their edges in range";

/// Settings under which proptest tries the same `cases` on every run, and writes no file.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        // Each edge takes dozens of steps to shrink.
        max_shrink_iters: 100_000,
        ..ProptestConfig::default()
    }
}

fn pairs(most: usize) -> impl Strategy<Value = Vec<(Index, Index)>> {
    vec(any::<(Index, Index)>(), 0..=most)
}

/// A random tree, and those of some random extra edges that `keep` allows, given the depths of
/// their ends.
fn around_a_tree(max_nodes: usize, keep: fn(usize, usize) -> bool) -> impl Strategy<Value = Csr> {
    let max_nodes = max_nodes.max(2);
    let parents = vec(any::<Index>(), 1..max_nodes);
    // Half the graphs have few extra edges, since leaves and bridges are where walkers go wrong.
    let extra = prop_oneof![pairs(2), pairs(max_nodes * max_nodes / 3)];
    (parents, extra).prop_map(move |(parents, extra)| {
        let (mut depths, mut edges) = (vec![0], Vec::new());
        for parent in parents {
            let (parent, child) = (parent.index(depths.len()), depths.len());
            edges.push((parent as u32, child as u32));
            depths.push(depths[parent] + 1);
        }
        let nodes = depths.len();
        let extra = extra.iter().map(|(u, v)| (u.index(nodes), v.index(nodes)));
        let kept = extra.filter(|&(u, v)| keep(depths[u], depths[v]));
        edges.extend(kept.map(|(u, v)| (u as u32, v as u32)));
        Csr::from_edges(nodes, &edges).expect(SMALL)
    })
}

/// Connected graphs of 2 nodes or more, from trees to dense ones.
pub fn connected(max_nodes: usize) -> impl Strategy<Value = Csr> {
    around_a_tree(max_nodes, |_, _| true)
}

/// Connected bipartite graphs of 2 nodes or more, on which a walk that never stays is periodic.
pub fn bipartite(max_nodes: usize) -> impl Strategy<Value = Csr> {
    around_a_tree(max_nodes, |u, v| u % 2 != v % 2)
}

/// Connected graphs of 3 nodes or more that all have one degree, from cycles to complete graphs.
pub fn regular(max_nodes: usize) -> impl Strategy<Value = Csr> {
    let max_nodes = max_nodes.max(3);
    let gaps = vec(any::<bool>(), max_nodes / 2);
    (3..=max_nodes as u32, gaps, pairs(max_nodes))
        .prop_map(|(nodes, gaps, swaps)| shuffled_circulant(nodes, &gaps, &swaps))
}

/// A ring with chords across the chosen gaps. Swapping the ends of two chords keeps every degree,
/// and the ring keeps the graph connected.
fn shuffled_circulant(nodes: u32, gaps: &[bool], swaps: &[(Index, Index)]) -> Csr {
    let edge = |u: u32, v: u32| (u.min(v), u.max(v));
    let across = |gap| (0..nodes).map(move |u| edge(u, (u + gap) % nodes));
    let chosen = (2..=nodes / 2).zip(gaps).filter(|&(_, &chosen)| chosen);
    let chords: BTreeSet<_> = chosen.flat_map(|(gap, _)| across(gap)).collect();
    let (mut chords, ring) = (Vec::from_iter(chords), Vec::from_iter(across(1)));
    let count = chords.len();
    for (i, j) in swaps.iter().filter(|_| count > 0) {
        let (i, j) = (i.index(count), j.index(count));
        let swapped = [
            edge(chords[i].0, chords[j].1),
            edge(chords[j].0, chords[i].1),
        ];
        let is_new = |e: &(u32, u32)| e.0 != e.1 && !ring.contains(e) && !chords.contains(e);
        if swapped.iter().all(is_new) {
            [chords[i], chords[j]] = swapped;
        }
    }
    Csr::from_edges(nodes as usize, &[ring, chords].concat()).expect(SMALL)
}

/// Stars of 2 nodes or more, whose degrees are as unequal as can be. Node 0 is the hub.
pub fn star(max_nodes: usize) -> impl Strategy<Value = Csr> {
    (1..max_nodes.max(2)).prop_filter_map(SMALL, |leaves| generate::star(leaves).ok())
}

/// [Barbells](generate::barbell) of 4 nodes or more, which mix slowly.
pub fn barbell(max_nodes: usize) -> impl Strategy<Value = Csr> {
    let max_nodes = max_nodes.max(4);
    (2..=max_nodes / 2, any::<Index>()).prop_filter_map(SMALL, move |(bell, bar)| {
        generate::barbell(bell, bar.index(max_nodes - 2 * bell + 1)).ok()
    })
}

/// Connected graphs of all the kinds above.
pub fn any_graph(max_nodes: usize) -> impl Strategy<Value = Csr> {
    prop_oneof![
        4 => connected(max_nodes),
        2 => bipartite(max_nodes),
        2 => regular(max_nodes),
        1 => star(max_nodes),
        1 => barbell(max_nodes),
    ]
}

/// Any graph, less the lists of up to `private` nodes and up to `one_way` other list entries.
fn damaged(max_nodes: usize, private: usize, one_way: usize) -> impl Strategy<Value = Digraph> {
    let some = |most: usize| vec(any::<Index>(), most.min(1)..=most);
    let parts = (any_graph(max_nodes), some(private), some(one_way));
    parts.prop_map(|(graph, private, one_way)| {
        let nodes = graph.node_count();
        let edges = graph.edges();
        let mut arcs: Vec<_> = edges.flat_map(|(u, v)| [(u.0, v.0), (v.0, u.0)]).collect();
        for dropped in one_way {
            let (u, v) = *dropped.get(&arcs);
            if arcs.contains(&(v, u)) {
                arcs.retain(|&arc| arc != (u, v));
            }
        }
        for node in private {
            arcs.retain(|&(from, _)| from as usize != 1 + node.index(nodes - 1));
        }
        Digraph::from_arcs(nodes, &arcs).expect(SMALL)
    })
}

/// Graphs in which at least one node, never node 0, is private: others list it, but its own list
/// is empty. The rest may fall apart into several populations.
pub fn with_private_nodes(max_nodes: usize) -> impl Strategy<Value = Digraph> {
    damaged(max_nodes, (max_nodes / 3).max(1), 0)
}

/// Graphs in which at least one list names a node that does not name it back, as with follows or
/// with lists cut short. The mutual links may fall apart into several populations.
pub fn with_one_way_lists(max_nodes: usize) -> impl Strategy<Value = Digraph> {
    damaged(max_nodes, 0, (max_nodes / 2).max(1))
}

/// Graphs of every kind: whole, with private nodes, with one-way lists, and with both.
pub fn any_lists(max_nodes: usize) -> impl Strategy<Value = Digraph> {
    prop_oneof![
        3 => damaged(max_nodes, 0, 0),
        1 => with_private_nodes(max_nodes),
        1 => with_one_way_lists(max_nodes),
        1 => damaged(max_nodes, 1, 2),
    ]
}

/// Directed graphs of 2 nodes or more, with dead ends, arcs that are returned, and cycles.
pub fn directed(max_nodes: usize) -> impl Strategy<Value = Digraph> {
    let directions = any_graph(max_nodes).prop_flat_map(|graph| {
        let count = graph.edge_count();
        (Just(graph), vec(0..3usize, count))
    });
    directions.prop_filter_map(SMALL, |(graph, directions)| {
        let mut arcs = Vec::new();
        for ((u, v), direction) in graph.edges().zip(directions) {
            arcs.extend(&[(u.0, v.0), (v.0, u.0)][[0..2, 0..1, 1..2][direction].clone()]);
        }
        Digraph::from_arcs(graph.node_count(), &arcs).ok()
    })
}

/// These pairs of nodes with weights: small whole numbers, fractions from 10⁻³ to 10³, and zeros.
fn with_weights(pairs: Vec<(NodeId, NodeId)>) -> impl Strategy<Value = Vec<(u32, u32, f64)>> {
    let weight = prop_oneof![
        4 => (1..=5).prop_map(f64::from),
        4 => (-3.0..3.0).prop_map(|power| 10f64.powf(power)),
        1 => Just(0.0),
    ];
    vec(weight, pairs.len()).prop_map(move |weights| {
        let weighted = pairs.iter().zip(weights);
        weighted
            .map(|((u, v), weight)| (u.0, v.0, weight))
            .collect()
    })
}

/// The `graphs` with a weight on each edge, from 10⁻³ to 10³ or else 0.
pub fn weighted(graphs: impl Strategy<Value = Csr>) -> impl Strategy<Value = WeightedGraph> {
    graphs.prop_flat_map(|graph| {
        let nodes = graph.node_count();
        with_weights(graph.edges().collect()).prop_filter_map(SMALL, move |edges| {
            WeightedGraph::from_edges(nodes, &edges).ok()
        })
    })
}

/// The `graphs` with such a weight on each arc, so that the two ends of a link seldom agree.
pub fn weighted_arcs(
    graphs: impl Strategy<Value = Digraph>,
) -> impl Strategy<Value = WeightedGraph<Digraph>> {
    graphs.prop_flat_map(|graph| {
        let nodes = graph.node_count();
        let out_of = |u| graph.following(u).iter().map(move |&v| (u, v));
        let arcs = (0..nodes as u32).map(NodeId).flat_map(out_of).collect();
        with_weights(arcs).prop_filter_map(SMALL, move |arcs| {
            WeightedGraph::from_arcs(nodes, &arcs).ok()
        })
    })
}
