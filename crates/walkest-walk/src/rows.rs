//! One thread's share of a [`Bulk`](crate::Bulk) call, and the way that most walkers fill it.

use walkest_graph::{Choose, Graph, InMemory, NodeId, Stream};

use crate::interleave::{LANES, Lane, lane_count, take_turns};
use crate::{Position, Walker};

/// The steps that each walk takes before its nodes are copied out. Until then they stay in the
/// cache, where writes straight to a far-apart row for each walk would keep missing it.
pub(crate) const SPAN: usize = 104;

/// The nodes of those steps, for each lane.
pub(crate) type Tile = [[NodeId; SPAN]; LANES];

/// A row of two nodes or more for each start, to be filled from its second node on.
#[derive(Debug)]
pub struct Rows<'a> {
    pub(crate) seed: u64,
    /// The number of the first walk.
    pub(crate) first: u64,
    pub(crate) starts: &'a [NodeId],
    pub(crate) nodes: &'a mut [NodeId],
}

impl<'a> Rows<'a> {
    pub(crate) fn length(&self) -> usize {
        self.nodes.len() / self.starts.len()
    }

    /// The start and the random stream of each walk.
    pub(crate) fn walks(&self) -> impl Iterator<Item = (NodeId, Stream)> + use<'a> {
        let (seed, first) = (self.seed, self.first);
        let stream = move |row| Stream::new(seed, first.wrapping_add(row));
        self.starts.iter().copied().zip((0..).map(stream))
    }

    /// Fills the rows `count` at a time. `advance` takes that group's lanes through some steps, and
    /// writes each lane's nodes in its row of the tile.
    pub(crate) fn fill_by_tiles<L>(
        self,
        count: usize,
        lane: impl Fn(NodeId, Stream) -> L,
        mut advance: impl FnMut(&mut [L], &mut Tile, usize),
    ) {
        let length = self.length();
        let mut waiting = self.walks().map(|(start, stream)| lane(start, stream));
        let (mut lanes, mut tile) = (Vec::new(), [[NodeId(0); SPAN]; LANES]);
        for rows in self.nodes.chunks_mut(length.saturating_mul(count)) {
            lanes.clear();
            lanes.extend(waiting.by_ref().take(count));
            for done in (1..length).step_by(SPAN) {
                let span = SPAN.min(length - done);
                advance(&mut lanes, &mut tile, span);
                for (nodes, row) in tile.iter().zip(rows.chunks_exact_mut(length)) {
                    row[done..][..span].copy_from_slice(&nodes[..span]);
                }
            }
        }
    }

    /// Fills the rows with walks that take turns at each step.
    pub(crate) fn fill_in_lockstep<W: Walker>(self, graph: &impl InMemory, walker: &W) {
        let row = |start, stream| Row {
            walker,
            state: W::State::at(start),
            stream,
        };
        if let [start] = *self.starts {
            let lane = row(start, Stream::new(self.seed, self.first));
            return alone(graph, lane, &mut self.nodes[1..]);
        }
        self.fill_by_tiles(lane_count(graph), row, |lanes, tile, span| {
            in_turns(graph, lanes, tile, span);
        });
    }
}

// These two are apart from their caller so that each loop has the registers to itself, and knows
// that no write can change the graph.

#[inline(never)]
fn alone<W: Walker>(graph: &impl InMemory, mut lane: Row<'_, W>, nodes: &mut [NodeId]) {
    nodes.fill_with(|| lane.step(graph));
}

#[inline(never)]
fn in_turns<W: Walker>(
    graph: &impl InMemory,
    lanes: &mut [Row<'_, W>],
    tile: &mut Tile,
    span: usize,
) {
    take_turns(graph, lanes, span.min(SPAN), |place, step, node| {
        tile[place][step] = node
    });
}

/// The walk that fills one row.
struct Row<'a, W: Walker> {
    walker: &'a W,
    state: W::State,
    stream: Stream,
}

impl<W: Walker> Lane for Row<'_, W> {
    type Output = NodeId;

    #[inline(always)]
    fn node(&self) -> Option<NodeId> {
        Some(self.state.node())
    }

    #[inline(always)]
    fn stream(&self) -> &Stream {
        &self.stream
    }

    #[inline(always)]
    fn rehearse<G: Graph>(&self, graph: &G, choose: &mut impl Choose) -> Result<(), G::Miss> {
        self.walker.step(graph, &self.state, choose).map(drop)
    }

    #[inline(always)]
    fn step(&mut self, graph: &impl InMemory) -> NodeId {
        // A copy stays in registers through all of the step's draws.
        let mut stream = self.stream.clone();
        let Ok(state) = self.walker.step(graph, &self.state, &mut stream);
        (self.state, self.stream) = (state, stream);
        self.state.node()
    }
}
