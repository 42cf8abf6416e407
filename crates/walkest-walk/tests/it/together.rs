//! Walks that run together are the very walks that each would be alone.

use std::fmt::Debug;
use std::sync::LazyLock;

use proptest::prelude::*;
use rayon::ThreadPoolBuilder;
use walkest_graph::{Csr, InMemory, NodeId, Stream, WeightedGraph, generate};
use walkest_verify::strategies;
use walkest_walk::traversals::ForestFire;
use walkest_walk::walkers::*;
use walkest_walk::{Bulk, BulkError, Chain, Sampler, Stationary, Walker, interleaved};

use crate::support::{graph, paw};

/// Too large to count as cached, so its steps are rehearsed. Node 0 has no neighbour, and nodes 1
/// to 100 are leaves.
static LARGE: LazyLock<Csr> = LazyLock::new(|| {
    let core = generate::barabasi_albert(70_000, 8, 1).unwrap();
    let edges = core.edges().map(|(u, v)| (u.0 + 101, v.0 + 101));
    let edges: Vec<_> = edges.chain((1..=100).map(|leaf| (leaf, 101))).collect();
    graph(70_101, &edges)
});

fn starts(graph: &impl InMemory, count: usize) -> Vec<NodeId> {
    (0..graph.node_count() as u32)
        .map(NodeId)
        .cycle()
        .take(count)
        .collect()
}

fn plain<W: Walker + Clone>(
    graph: &impl InMemory,
    walker: &W,
    starts: &[NodeId],
    length: usize,
) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for (&start, index) in starts.iter().zip(0..) {
        let mut chain = walker.clone().walk(start, Stream::new(7, index));
        nodes.extend(chain.iter(graph).take(length));
    }
    nodes
}

fn bulk_is_plain<W: Walker + Clone + Sync>(
    graph: &impl InMemory,
    walker: W,
    count: usize,
    length: usize,
) {
    let (starts, mut walks) = (starts(graph, count), vec![NodeId(u32::MAX); count * length]);
    let expected = plain(graph, &walker, &starts, length);
    Bulk::new(graph, walker)
        .seed(7)
        .fill(&starts, &mut walks)
        .unwrap();
    assert!(walks == expected, "{count} walks of {length}");
}

fn every_walker(graph: &Csr, count: usize, length: usize) {
    macro_rules! each {
        ($($walker:expr,)*) => {$(bulk_is_plain(graph, $walker, count, length);)*};
    }
    each!(
        Simple,
        NonBacktracking,
        Lazy(NonBacktracking),
        MetropolisHastings::uniform(),
        DelayedAcceptance::uniform(),
        RejectionControlled::new(0.5).unwrap(),
        MaximumDegree::new(20),
        CommonNeighborAware,
        Restart::new(0.2).unwrap(),
        Jump::new(2.0, graph).unwrap(),
    );
    every_walker_by_weight(graph, count, length);
}

fn every_walker_by_weight(graph: &impl InMemory, count: usize, length: usize) {
    fn both_ways(graph: &impl InMemory, walker: impl Walker + Clone + Sync, size: (usize, usize)) {
        bulk_is_plain(graph, walker.clone(), size.0, size.1);
        bulk_is_plain(graph, Directed(walker), size.0, size.1);
    }
    let size = (count, length);
    both_ways(graph, ByWeight, size);
    both_ways(graph, Restart::of(ByWeight, 0.2).unwrap(), size);
    both_ways(
        graph,
        MetaPath::new([0, 1, 0], |node| node.0 % 2).unwrap(),
        size,
    );
    for (p, q) in [(2.0, 0.5), (0.1, 3.0), (100.0, 100.0)] {
        both_ways(graph, Node2Vec::new(p, q).unwrap(), size);
    }
}

proptest! {
    #![proptest_config(strategies::seeded(24))]

    #[test]
    fn bulk_walks_are_the_plain_ones(lists in strategies::any_lists(12), count in 0..70usize, length in 0..220usize) {
        every_walker(&lists.mutual(), count, length);
    }

    #[test]
    fn so_are_those_by_weights_and_arcs(
        arcs in strategies::weighted_arcs(strategies::directed(12)),
        count in 0..200usize,
        length in 0..120usize,
    ) {
        every_walker_by_weight(&arcs, count, length);
        every_walker_by_weight(arcs.unweighted(), count, length);
    }
}

#[test]
fn rehearsed_walks_are_the_plain_ones() {
    for (count, length) in [(1, 300), (2, 1), (5, 105), (129, 106), (300, 81)] {
        every_walker(&LARGE, count, length);
    }
}

/// The hub's alias table has so many cells left over that some walks draw them.
#[test]
fn weighted_walks_through_a_hub_are_the_plain_ones() {
    let weight = |leaf: u32| f64::from(leaf % 7) / 3.0;
    let spokes = (1..600_000).map(|leaf| (0, leaf, weight(leaf)));
    let rim = (1..50_000).map(|leaf| (leaf, leaf + 1, 1.0));
    let wheel = WeightedGraph::from_edges(600_000, &Vec::from_iter(spokes.chain(rim))).unwrap();
    bulk_is_plain(&wheel, ByWeight, 300, 81);
    every_walker_by_weight(&wheel, 20, 10);
}

#[test]
fn a_new_buffer_holds_the_same_walks_or_is_refused() {
    let (paw, starts) = (paw(), starts(&paw(), 20_000));
    let mut bulk = Bulk::new(&paw, Simple).seed(7);
    assert!(bulk.walks(&starts, 81).unwrap() == plain(&paw, &Simple, &starts, 81));
    assert_eq!(bulk.walks(&starts, 0), Ok(Vec::new()));
    for length in [usize::MAX, usize::MAX / 200_000] {
        let walks = starts.len();
        assert_eq!(
            bulk.walks(&starts, length),
            Err(BulkError::TooLarge { walks, length })
        );
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for threads in [1, 2, 3, 7] {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        for (count, length) in [(2001, 81), (3, 20_000), (40_000, 1)] {
            pool.install(|| bulk_is_plain(&paw(), Simple, count, length));
            pool.install(|| bulk_is_plain(&paw(), Node2Vec::new(2.0, 0.5).unwrap(), count, length));
            pool.install(|| bulk_is_plain(&*LARGE, NonBacktracking, count, length));
        }
    }
}

#[test]
fn small_buffers_add_up_to_a_large_one() {
    let (paw, mut walks) = (paw(), [NodeId(0); 500]);
    let (starts, mut bulk) = (starts(&paw, 50), Bulk::new(&paw, Simple).seed(7));
    for (starts, walks) in starts.chunks(7).zip(walks.chunks_mut(70)) {
        bulk.fill(starts, walks).unwrap();
    }
    assert_eq!(walks[..], plain(&paw, &Simple, &starts, 10));
}

#[test]
fn a_bad_buffer_or_start_is_refused_before_anything_is_written() {
    let (paw, mut walks) = (paw(), [NodeId(9); 10]);
    let mut fill = |starts: &[NodeId]| Bulk::new(&paw, Simple).fill(starts, &mut walks);
    let shape = |walks| Err(BulkError::Shape { buffer: 10, walks });
    assert_eq!(fill(&[]), shape(0));
    assert_eq!(fill(&[NodeId(0); 3]), shape(3));
    let (start, nodes) = (NodeId(4), 4);
    assert_eq!(
        fill(&[NodeId(0), start]),
        Err(BulkError::NoSuchStart { start, nodes })
    );
    assert_eq!(walks, [NodeId(9); 10]);
}

/// Asks twice, to see that each chain is also left where it would have been.
fn interleaved_is_plain<S: Sampler<Output: PartialEq + Debug>>(
    graph: &Csr,
    chain: impl Fn(NodeId, Stream) -> Chain<S>,
) {
    let chains = || {
        let chain = |(start, i)| chain(start, Stream::new(7, i)).burn_in(i * 3).thin(i % 4);
        Vec::from_iter(starts(graph, 150).into_iter().zip(0..).map(chain))
    };
    let (mut together, mut apart) = (chains(), chains());
    for count in [100, 0, 3] {
        let alone = |chain: &mut Chain<S>| Vec::from_iter(chain.iter(graph).take(count));
        let expected: Vec<_> = apart.iter_mut().map(alone).collect();
        assert_eq!(interleaved(graph, &mut together, count), expected);
    }
}

#[test]
fn interleaved_chains_are_the_plain_ones() {
    for graph in [&paw(), &*LARGE] {
        interleaved_is_plain(graph, |start, stream| Simple.walk(start, stream));
        interleaved_is_plain(graph, |start, stream| NonBacktracking.visits(start, stream));
        interleaved_is_plain(graph, |start, stream| {
            MetropolisHastings::uniform().visits(start, stream)
        });
        interleaved_is_plain(graph, |start, stream| {
            Chain::new(ForestFire::new([start], 0.7).unwrap(), stream)
        });
    }
}
