//! A node with the lists of its neighbours.

use walkest_graph::{Graph, NodeId, Stream};

/// A sampled node whose neighbours' lists are to be fetched too, for [`Links`](crate::Links).
///
/// It costs a query for each neighbour. See [`Links::of_ego_nets`](crate::Links::of_ego_nets).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EgoNet {
    ego: NodeId,
    weight: f64,
    limit: u32,
    /// Where in the list the evenly spaced neighbours begin, as a share of their spacing.
    offset: f64,
}

impl EgoNet {
    /// The whole net of `ego`, which has this weight in a mean over all nodes.
    pub fn new(ego: NodeId, weight: f64) -> Self {
        Self {
            ego,
            weight,
            limit: u32::MAX,
            offset: 0.0,
        }
    }

    /// Keeps at most this many neighbours, and at least one, so that a hub cannot eat the budget.
    /// They are evenly spaced from a random start and weighted up, which adds no bias.
    #[must_use]
    pub fn at_most(self, neighbors: u32, stream: &mut Stream) -> Self {
        Self {
            limit: neighbors,
            offset: stream.unit(),
            ..self
        }
    }

    /// The node in the middle.
    pub fn ego(&self) -> NodeId {
        self.ego
    }

    /// Asks for every list that the net needs.
    ///
    /// # Errors
    /// Misses the ego's list, or else all the neighbours' lists that have not been fetched.
    pub fn require<G: Graph>(&self, graph: &G) -> Result<(), G::Miss> {
        graph.require(&self.members(graph)?.0)
    }

    /// The neighbours kept, and the weight of each.
    ///
    /// # Errors
    /// Misses if the list of the ego has not been fetched.
    pub fn members<G: Graph>(&self, graph: &G) -> Result<(Vec<NodeId>, f64), G::Miss> {
        let list = graph.neighbors(self.ego)?;
        let kept = list.len().min(self.limit.max(1) as usize);
        let spacing = list.len() as f64 / kept.max(1) as f64;
        let member = |i| list[(((i as f64 + self.offset) * spacing) as usize).min(list.len() - 1)];
        Ok(((0..kept).map(member).collect(), self.weight * spacing))
    }
}
