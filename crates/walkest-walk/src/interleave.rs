//! Walks that take turns on a graph in memory, so that their reads of it overlap.
//!
//! On a large graph nearly every read misses the processor's cache. So each step is first
//! rehearsed, on a copy of its choices, to ask memory for the list entry that it will draw. The
//! step itself is the plain one, and a wrong guess only costs time.

use walkest_graph::storage::prefetch_once;
use walkest_graph::{Choose, Graph, InMemory, Miss, NodeId, Stream, Weights};

/// The most walks that take turns. With fewer, a round ends before its first read has arrived.
pub(crate) const LANES: usize = 128;

/// Whether `graph` stays in the cache, where a rehearsal only adds work.
#[inline]
fn is_cached(graph: &impl InMemory) -> bool {
    graph.storage().entries().len() < 1 << 20
}

/// How many walks should take turns on `graph`. In the cache, more only push it out.
pub(crate) fn lane_count(graph: &impl InMemory) -> usize {
    if is_cached(graph) { 32 } else { LANES }
}

/// The lanes that are rehearsed to learn whether steps read the degree of the neighbour drawn.
const TRIALS: usize = 8;

/// One of the walks that take turns.
pub(crate) trait Lane {
    /// What a step gives.
    type Output;

    /// The node whose list the next step draws from, if that is known.
    fn node(&self) -> Option<NodeId>;

    /// The source of the next step's choices.
    fn stream(&self) -> &Stream;

    /// Goes through the next step without taking it.
    fn rehearse<G: Graph>(&self, graph: &G, choose: &mut impl Choose) -> Result<(), G::Miss>;

    /// Takes the next step.
    fn step(&mut self, graph: &impl InMemory) -> Self::Output;
}

/// Takes `steps` steps in each of at most [`LANES`] lanes. `keep` is given the lane's place, the
/// number of the step, and its output.
#[inline(always)]
pub(crate) fn take_turns<L: Lane>(
    graph: &impl InMemory,
    lanes: &mut [L],
    steps: usize,
    mut keep: impl FnMut(usize, usize, L::Output),
) {
    if is_cached(graph) {
        for step in 0..steps {
            for (place, lane) in (0..LANES).zip(&mut *lanes) {
                keep(place, step, lane.step(graph));
            }
        }
        return;
    }
    let (lists, mut drawn) = (graph.storage(), [&NodeId(0); LANES]);
    let mut trials = lanes.iter().take(TRIALS);
    let weighs_neighbor = trials.any(|lane| !rehearse::<true>(graph, lane, &mut drawn[0]));
    for step in 0..steps {
        for (lane, drawn) in lanes.iter().zip(&mut drawn) {
            rehearse::<false>(graph, lane, drawn);
        }
        if weighs_neighbor {
            for &&node in drawn.iter().take(lanes.len()) {
                lists.prefetch_degree(node);
            }
            for (place, lane) in (0..LANES).zip(&mut *lanes) {
                keep(place, step, lane.step(graph));
            }
        } else {
            for (place, lane) in (0..LANES).zip(&mut *lanes) {
                keep(place, step, lane.step(graph));
                lane.node().inspect(|&node| lists.prefetch_degree(node));
            }
        }
    }
}

/// Rehearses the lane's next step, and returns whether it got to the end.
#[inline(always)]
fn rehearse<'g, const CROSSES: bool>(
    graph: &'g impl InMemory,
    lane: &impl Lane,
    drawn: &mut &'g NodeId,
) -> bool {
    lane.node().is_none_or(|node| {
        let (Ok(list), Ok(weights)) = (graph.neighbors(node), graph.weights(node));
        let stream = lane.stream().clone();
        let mut scout = Scout {
            list,
            weights,
            stream,
            drawn,
        };
        let stage = Stage::<CROSSES> { node, list };
        lane.rehearse(&stage, &mut scout).is_ok()
    })
}

/// Where a rehearsal is cut short.
struct Cut;

impl Miss for Cut {
    fn and(self, _: Self) -> Self {
        self
    }
}

/// The graph of a rehearsal: one list, unweighted. Unless it `CROSSES`, a step is cut short at the neighbour
/// that it draws. Nothing then depends on that entry, so the compiler drops the read of it.
struct Stage<'g, const CROSSES: bool> {
    node: NodeId,
    list: &'g [NodeId],
}

impl<const CROSSES: bool> Graph for Stage<'_, CROSSES> {
    type Miss = Cut;

    #[inline(always)]
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Cut> {
        (node == self.node).then_some(self.list).ok_or(Cut)
    }

    #[inline(always)]
    fn lists(&self, _: NodeId, _: NodeId) -> Result<bool, Cut> {
        Err(Cut)
    }

    #[inline(always)]
    fn linked(&self, _: NodeId, _: NodeId) -> Result<bool, Cut> {
        CROSSES.then_some(true).ok_or(Cut)
    }
}

/// A copy of a step's choices, which asks memory for the entry of `list` that they draw, and
/// for its slot in an alias table.
struct Scout<'a, 'g> {
    list: &'g [NodeId],
    weights: Option<Weights<'g>>,
    stream: Stream,
    drawn: &'a mut &'g NodeId,
}

impl Choose for Scout<'_, '_> {
    #[inline(always)]
    fn index(&mut self, n: usize) -> usize {
        let index = self.stream.index(n);
        if let Some(entry) = self.list.get(index) {
            prefetch_once(self.list, index);
            self.weights.inspect(|weights| weights.prefetch(index));
            *self.drawn = entry;
        }
        // An entry that is left out of the draw may stand in for the one drawn.
        if n < self.list.len() {
            prefetch_once(self.list, n);
        }
        index
    }

    #[inline(always)]
    fn chance(&mut self, part: f64, whole: f64) -> bool {
        self.stream.chance(part, whole)
    }
}
