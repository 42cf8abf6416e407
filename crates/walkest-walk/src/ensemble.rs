//! Many chains at once, on a graph in memory.

use walkest_graph::{Choose, Graph, InMemory, NodeId, Stream};

use crate::chain::Step;
use crate::interleave::{Lane, lane_count, take_turns};
use crate::{Chain, Sampler};

/// The most steps between two looks at which chains have finished.
const SPAN: usize = 256;

/// The next `count` draws of each chain, or as many as it has left.
///
/// They are exactly those of [`Chain::iter`], burn-in and thinning included. The chains take turns,
/// so that their reads of memory overlap: on a large graph that is several times as fast as running
/// one after another. For very many short walks, [`Bulk`](crate::Bulk) is faster still.
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Stationary, interleaved, walkers::NonBacktracking};
///
/// let graph = generate::barabasi_albert(1000, 3, 1)?;
/// let chain = |i| NonBacktracking.visits(NodeId(i), Stream::new(7, i.into())).burn_in(100);
/// let mut chains: Vec<_> = (0..28).map(chain).collect();
///
/// let visits = interleaved(&graph, &mut chains, 500);
/// assert!(chain(5).iter(&graph).take(500).eq(visits[5].iter().copied()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn interleaved<S: Sampler>(
    graph: &impl InMemory,
    chains: &mut [Chain<S>],
    count: usize,
) -> Vec<Vec<S::Output>> {
    let mut draws: Vec<_> = chains.iter().map(|_| Vec::new()).collect();
    let mut waiting = chains
        .iter_mut()
        .zip(&mut draws)
        .map(|(chain, draws)| Member {
            chain,
            draws,
            wanted: count,
        });
    let mut lanes = Vec::new();
    loop {
        lanes.retain(|lane: &Member<'_, S>| lane.wanted > 0);
        lanes.extend(waiting.by_ref().take(lane_count(graph) - lanes.len()));
        let steps =
            |lane: &Member<'_, S>| (lane.wanted as u64).saturating_add(lane.chain.pending());
        let Some(steps) = lanes.iter().map(steps).max() else {
            return draws;
        };
        take_turns(
            graph,
            &mut lanes,
            steps.min(SPAN as u64) as usize,
            |_, _, ()| {},
        );
    }
}

struct Member<'a, S: Sampler> {
    chain: &'a mut Chain<S>,
    draws: &'a mut Vec<S::Output>,
    wanted: usize,
}

impl<S: Sampler> Lane for Member<'_, S> {
    type Output = ();

    #[inline(always)]
    fn node(&self) -> Option<NodeId> {
        self.chain.sampler().standing_at()
    }

    #[inline(always)]
    fn stream(&self) -> &Stream {
        self.chain.stream()
    }

    #[inline(always)]
    fn rehearse<G: Graph>(&self, graph: &G, choose: &mut impl Choose) -> Result<(), G::Miss> {
        self.chain.sampler().plan(graph, choose).map(drop)
    }

    #[inline(always)]
    fn step(&mut self, graph: &impl InMemory) {
        if self.wanted == 0 {
            return;
        }
        let Ok(step) = self.chain.step(graph);
        match step {
            Step::Kept(draw) => {
                self.draws.push(draw);
                self.wanted -= 1;
            }
            Step::Dropped => {}
            Step::Ended => self.wanted = 0,
        }
    }
}
