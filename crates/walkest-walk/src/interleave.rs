//! Walks that take turns on a graph in memory, so that their reads of it overlap.
//!
//! On a large graph nearly every read misses the processor's cache. So each step is first
//! rehearsed, on a copy of its choices, to ask memory for the list entry that it will draw. The
//! step itself is the plain one, and a wrong guess only costs time.

use std::cell::Cell;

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

/// The lanes that are rehearsed to learn what steps read.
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
    let reads = Reads::of(graph, lanes);
    for step in 0..steps {
        if reads.weights {
            lanes
                .iter()
                .for_each(|lane| scout::<true>(graph, lane, &mut drawn[0]));
            for lane in &*lanes {
                let _ = lane.rehearse(&Aliases(graph), &mut lane.stream().clone());
            }
        } else {
            for (lane, drawn) in lanes.iter().zip(&mut drawn) {
                scout::<false>(graph, lane, drawn);
            }
        }
        if reads.neighbor && !reads.weights {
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

/// What a step reads besides one entry of its node's list.
#[derive(Clone, Copy, Default)]
struct Reads {
    /// The node's alias table.
    weights: bool,
    /// The degree or the list of the neighbour drawn.
    neighbor: bool,
}

impl Reads {
    #[inline(always)]
    fn of(graph: &impl InMemory, lanes: &[impl Lane]) -> Self {
        let (asks_weights, mut reads) = (Cell::new(false), Self::default());
        for lane in lanes.iter().take(TRIALS) {
            let Some(node) = lane.node() else { continue };
            let Ok(list) = graph.neighbors(node);
            let stage = Stage {
                node,
                list,
                asks_weights: Some(&asks_weights),
            };
            reads.neighbor |= lane.rehearse(&stage, &mut lane.stream().clone()).is_err();
            reads.weights |= asks_weights.get() && matches!(graph.weights(node), Ok(Some(_)));
        }
        reads
    }
}

/// Asks memory for the entry that the lane's next step draws, or if `WEIGHTED`, for its slot in the
/// alias table.
#[inline(always)]
fn scout<'g, const WEIGHTED: bool>(
    graph: &'g impl InMemory,
    lane: &impl Lane,
    drawn: &mut &'g NodeId,
) {
    let Some(node) = lane.node() else { return };
    let Ok(list) = graph.neighbors(node);
    let Ok(weights) = if WEIGHTED {
        graph.weights(node)
    } else {
        Ok(None)
    };
    let mut scout = Scout {
        list,
        weights,
        stream: lane.stream().clone(),
        drawn,
    };
    let stage = Stage {
        node,
        list,
        asks_weights: None,
    };
    let _ = lane.rehearse(&stage, &mut scout);
}

/// Where a rehearsal is cut short.
struct Cut;

impl Miss for Cut {
    fn and(self, _: Self) -> Self {
        self
    }
}

/// The graph of a rehearsal: one list, with no weights.
struct Stage<'g> {
    node: NodeId,
    list: &'g [NodeId],
    /// Set if the rehearsal is to learn what a step reads. Otherwise it is cut short at the neighbour
    /// that it draws. Nothing then depends on that entry, so the compiler drops the read of it.
    asks_weights: Option<&'g Cell<bool>>,
}

impl Graph for Stage<'_> {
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
    fn weights(&self, _: NodeId) -> Result<Option<Weights<'_>>, Cut> {
        self.asks_weights.inspect(|asks| asks.set(true));
        Ok(None)
    }

    #[inline(always)]
    fn linked(&self, _: NodeId, _: NodeId) -> Result<bool, Cut> {
        self.asks_weights.map(|_| true).ok_or(Cut)
    }
}

/// The graph of a second rehearsal, once the alias tables have arrived. It asks memory for the
/// entry that they lead to, and cuts the step short there.
struct Aliases<'g, G>(&'g G);

impl<G: InMemory> Graph for Aliases<'_, G> {
    type Miss = Cut;

    #[inline(always)]
    fn neighbors(&self, _: NodeId) -> Result<&[NodeId], Cut> {
        Err(Cut)
    }

    #[inline(always)]
    fn weights(&self, node: NodeId) -> Result<Option<Weights<'_>>, Cut> {
        let Ok(weights) = self.0.weights(node);
        Ok(weights)
    }

    #[inline(always)]
    fn neighbor(&self, node: NodeId, index: usize) -> Result<Option<NodeId>, Cut> {
        let Ok(list) = self.0.neighbors(node);
        prefetch_once(list, index);
        Err(Cut)
    }
}

/// A copy of a step's choices, which asks memory for the entry of `list` that they draw.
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
        if let Some(weights) = self.weights {
            weights.prefetch(index);
            return index;
        }
        if let Some(entry) = self.list.get(index) {
            prefetch_once(self.list, index);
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
