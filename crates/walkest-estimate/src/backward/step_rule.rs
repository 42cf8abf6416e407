//! The walks whose probabilities can be estimated backwards.

use walkest_graph::{Choose, Graph, NodeId};
use walkest_walk::walkers::{Lazy, MetropolisHastings, Simple};

/// A reversible walk: `mass(u) T(u, v) = mass(v) T(v, u)`.
///
/// Each is the [`MetropolisHastings`] walker, plain or [`Lazy`]: with the degree as its target it
/// takes every move, and is the [`Simple`] walk. A step is split into proposal and acceptance, so
/// that a [`Guide`](super::Guide) can tilt the proposal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum StepRule {
    /// The simple random walk. On a bipartite graph it reaches one side only at each length.
    Simple,
    /// The simple random walk, resting half the time.
    #[default]
    Lazy,
    /// The Metropolis-Hastings walk to the uniform law. It lingers at low degrees, and on a
    /// regular graph it is the simple walk.
    MetropolisHastings,
    /// The Metropolis-Hastings walk, resting half the time.
    LazyMetropolisHastings,
}

impl StepRule {
    /// Whether the walk rests half the time.
    pub fn is_lazy(self) -> bool {
        matches!(self, Self::Lazy | Self::LazyMetropolisHastings)
    }

    /// Whether the stationary law is uniform.
    pub(super) fn is_uniform(self) -> bool {
        !matches!(self, Self::Simple | Self::Lazy)
    }

    /// The stationary probability of a node of this degree, times a constant.
    pub fn mass(self, degree: usize) -> f64 {
        if self.is_uniform() {
            1.0
        } else {
            degree.max(1) as f64
        }
    }

    /// The chance that a step proposes nothing.
    pub(super) fn rest(self) -> f64 {
        Lazy::<Simple>::REST * f64::from(self.is_lazy())
    }

    /// The chance of moving to a linked entry once it is proposed, from the degrees of the ends.
    pub(super) fn acceptance(self, here: usize, there: usize) -> f64 {
        let (walker, any) = (
            MetropolisHastings::new(|_, degree| self.mass(degree)),
            NodeId(0),
        );
        let (back, forth) = walker.hastings_ratio((any, here), (any, there));
        if back < forth { back / forth } else { 1.0 }
    }

    /// The chance that a step proposes one given entry of a list.
    pub(super) fn proposal(self, degree: usize) -> f64 {
        (1.0 - self.rest()) / degree.max(1) as f64
    }

    /// `T(u, v)` across a link, from the degrees of its ends.
    pub(super) fn transition(self, here: usize, there: usize) -> f64 {
        (1.0 - self.rest()) * self.acceptance(here, there) / here.max(1) as f64
    }

    /// How many equally likely slots a step draws from: the entries of the list, then the rests.
    pub(super) fn slots(self, degree: usize) -> usize {
        (degree << u8::from(self.is_lazy())).max(1)
    }

    /// The entry that the unguided walk proposes at `node`, or `node` itself for a rest.
    pub(super) fn propose(self, node: NodeId, list: &[NodeId], choose: &mut impl Choose) -> NodeId {
        if self.is_lazy() && choose.chance(self.rest(), 1.0) {
            return node;
        }
        choose.pick(list).unwrap_or(node)
    }

    /// Where the walk is after proposing `entry` from `node`.
    pub(super) fn attempt<G: Graph>(
        self,
        graph: &G,
        node: NodeId,
        entry: NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        if entry == node || !graph.linked(node, entry)? {
            return Ok(node);
        }
        let acceptance = self.acceptance(graph.degree(node)?, graph.degree(entry)?);
        let moves = acceptance >= 1.0 || choose.chance(acceptance, 1.0);
        Ok(if moves { entry } else { node })
    }
}
