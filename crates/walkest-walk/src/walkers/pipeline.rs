//! Many simple or weighted walks at once, on a graph in memory.
//!
//! A step reads a degree, a slot of an alias table if it goes by weight, and a list entry, and each
//! read depends on the last. So every walk is taken through one read, which asks memory for the
//! next, before any goes on. The draws are those of the plain step.

use walkest_graph::storage::{Dart, prefetch};
use walkest_graph::{Choose, InMemory, NodeId, Stream};

use crate::interleave::LANES;
use crate::rows::{Rows, SPAN, Tile};

/// With fewer entries a graph stays in the near caches, and whole steps in turn are faster.
pub(super) const LEAST_ENTRIES: usize = 1 << 19;

/// In place of an entry, at a dead end.
const NONE: usize = usize::MAX;

struct Lane<'g> {
    stream: Stream,
    node: NodeId,
    /// The entry drawn, as a place among all entries. Before a dart lands, the start of the list.
    entry: usize,
    dart: Dart<'g>,
}

/// Fills `rows` with walks that draw an entry, by weight if `WEIGHTED`, and go where `cross` says.
pub(super) fn fill<const WEIGHTED: bool, G: InMemory>(
    graph: &G,
    rows: Rows<'_>,
    cross: impl Fn(&G, NodeId, NodeId, &mut Stream) -> NodeId,
) {
    let lane = |node, stream| Lane {
        stream,
        node,
        entry: NONE,
        dart: Dart::NONE,
    };
    rows.fill_by_tiles(LANES, lane, |lanes, tile, span| {
        for step in 0..span {
            if WEIGHTED {
                throw_darts(graph, lanes);
                land_darts(graph, lanes);
            } else {
                draw_uniformly(graph, lanes);
            }
            move_on(graph, lanes, tile, step, &cross);
        }
    });
}

// Each loop is a function of its own, so that it has the registers to itself.

#[inline(never)]
fn draw_uniformly(graph: &impl InMemory, lanes: &mut [Lane<'_>]) {
    let lists = graph.storage();
    for lane in lanes {
        let span = lists.span(lane.node);
        lane.entry = match span.end - span.start {
            0 => NONE,
            degree => span.start + lane.stream.index(degree),
        };
        prefetch(lists.entries(), lane.entry);
    }
}

#[inline(never)]
fn throw_darts<'g>(graph: &'g impl InMemory, lanes: &mut [Lane<'g>]) {
    for lane in lanes {
        let Ok(weights) = graph.weights(lane.node);
        let start = graph.storage().span(lane.node).start;
        lane.dart = weights.map_or(Dart::NONE, |weights| Dart::throw(weights, &mut lane.stream));
        lane.entry = start;
    }
}

#[inline(never)]
fn land_darts(graph: &impl InMemory, lanes: &mut [Lane<'_>]) {
    for lane in lanes {
        lane.entry = match lane.dart.land() {
            Some(place) => lane.entry + place,
            None => missed(graph, lane).map_or(NONE, |place| lane.entry + place),
        };
        prefetch(graph.storage().entries(), lane.entry);
    }
}

#[cold]
#[inline(never)]
fn missed(graph: &impl InMemory, lane: &mut Lane<'_>) -> Option<usize> {
    let Ok(weights) = graph.weights(lane.node);
    weights?.draw_remainder(&mut lane.stream)
}

#[inline(never)]
fn move_on<G: InMemory>(
    graph: &G,
    lanes: &mut [Lane<'_>],
    tile: &mut Tile,
    step: usize,
    cross: &impl Fn(&G, NodeId, NodeId, &mut Stream) -> NodeId,
) {
    let (lists, step) = (graph.storage(), step.min(SPAN - 1));
    for (lane, nodes) in lanes.iter_mut().zip(tile) {
        if let Some(&to) = lists.entries().get(lane.entry) {
            lane.node = cross(graph, lane.node, to, &mut lane.stream);
        }
        nodes[step] = lane.node;
        lists.prefetch_degree(lane.node);
    }
}
