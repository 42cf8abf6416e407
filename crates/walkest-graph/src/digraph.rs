//! A directed graph in memory.

use std::convert::Infallible;

use crate::lists::Lists;
use crate::{BuildError, Csr, Graph, InMemory, NodeId};

/// A simple directed graph, with both lists of each node.
///
/// As a [`Graph`], a node's list is whom it follows, and only mutual arcs are
/// [linked](Graph::linked). That also models private nodes, which follow no one, and lists that
/// were cut short. Asking for a node past the end panics.
///
/// ```
/// use walkest_graph::Digraph;
///
/// let graph = Digraph::from_arcs(3, &[(0, 1), (1, 0), (1, 2)])?;
/// assert_eq!((graph.mutual().edge_count(), graph.union()?.edge_count()), (1, 2));
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Digraph {
    following: Lists,
    followers: Lists,
}

impl Digraph {
    /// The graph on `0..nodes` with these `(from, to)` arcs. Loops and repeats are dropped.
    ///
    /// # Errors
    /// If an arc names a node past the last, or the graph is too large for 32-bit numbers.
    pub fn from_arcs(nodes: usize, arcs: &[(u32, u32)]) -> Result<Self, BuildError> {
        Self::of(Lists::new(nodes, arcs.iter().copied(), false)?)
    }

    pub(crate) fn of(following: Lists) -> Result<Self, BuildError> {
        let reversed = following.arcs().map(|(from, to)| (to, from));
        let followers = Lists::new(following.len(), reversed, false)?;
        Ok(Self {
            following,
            followers,
        })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.following.len()
    }

    /// The number of arcs.
    pub fn arc_count(&self) -> usize {
        self.following.targets.len()
    }

    /// The nodes that `node` has an arc to, sorted.
    pub fn following(&self, node: NodeId) -> &[NodeId] {
        self.following.get(node)
    }

    /// The nodes that have an arc to `node`, sorted.
    pub fn followers(&self, node: NodeId) -> &[NodeId] {
        self.followers.get(node)
    }

    /// The undirected graph of the pairs with an arc each way.
    pub fn mutual(&self) -> Csr {
        let mut lists = Lists {
            offsets: vec![0],
            targets: Vec::new(),
        };
        for u in (0..self.node_count() as u32).map(NodeId) {
            let returned = self
                .following(u)
                .iter()
                .filter(|&&v| self.followers.contains(u, v));
            lists.targets.extend(returned);
            lists.offsets.push(lists.targets.len() as u32);
        }
        Csr::of(lists)
    }

    /// The undirected graph of the pairs with an arc either way.
    ///
    /// # Errors
    /// If that graph is too large for 32-bit numbers.
    pub fn union(&self) -> Result<Csr, BuildError> {
        Lists::new(self.node_count(), self.following.arcs(), true).map(Csr::of)
    }
}

impl InMemory for Digraph {
    #[inline(always)]
    fn storage(&self) -> &Lists {
        &self.following
    }
}

impl Graph for Digraph {
    type Miss = Infallible;

    #[inline]
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Infallible> {
        Ok(self.following(node))
    }

    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Infallible> {
        Ok(self.following.contains(node, other))
    }

    #[inline]
    fn position(&self, node: NodeId, other: NodeId) -> Result<Option<usize>, Infallible> {
        Ok(self.following.position(node, other))
    }

    fn common_places(&self, node: NodeId, other: NodeId) -> Result<Vec<usize>, Infallible> {
        Ok(self.following.common_places(node, other))
    }
}
