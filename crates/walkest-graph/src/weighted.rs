//! A graph in memory with a weight on each edge.

use std::convert::Infallible;

use crate::lists::{Lists, Payload};
use crate::weights::{Weight, WeightTable};
use crate::{BuildError, Csr, Digraph, Graph, InMemory, NodeId, Weights};

/// A [`Csr`] or a [`Digraph`] with a weight on each edge, in 8 more bytes a list entry.
///
/// An edge of weight 0 stays in the lists, but a walk by weight never crosses it. Weights are kept
/// to 22 significant bits.
///
/// ```
/// use walkest_graph::{Graph, NodeId, WeightedGraph};
///
/// let graph = WeightedGraph::from_edges(3, &[(0, 1, 2.0), (1, 2, 0.5), (1, 0, 1.0)])?;
/// assert_eq!(graph.weight(NodeId(0), NodeId(1)), Ok(3.0));
/// assert_eq!(graph.strength(NodeId(1)), Ok(3.5));
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WeightedGraph<G = Csr> {
    graph: G,
    table: WeightTable,
}

impl Payload for Weight {
    type Packed = u64;

    #[inline]
    fn pack(self, target: NodeId) -> u64 {
        u64::from(target.0) << 32 | u64::from(self.0)
    }

    #[inline]
    fn unpack(packed: u64) -> (NodeId, Self) {
        (NodeId((packed >> 32) as u32), Self(packed as u32))
    }

    fn merged(repeats: impl Iterator<Item = Self>) -> Self {
        Self::rounded(repeats.map(Self::get).sum())
    }
}

/// The arcs, once every weight is seen to be allowed.
fn checked(
    arcs: &[(u32, u32, f64)],
) -> Result<impl Iterator<Item = (u32, u32, Weight)> + Clone, BuildError> {
    for &(from, to, weight) in arcs {
        Weight::new(weight).map_err(|error| BuildError::Weight { from, to, error })?;
    }
    Ok(arcs.iter().map(|&(u, v, w)| (u, v, Weight::rounded(w))))
}

impl WeightedGraph<Csr> {
    /// The undirected graph on `0..nodes` with these `(u, v, weight)` edges. Loops are dropped, and
    /// the weights of an edge that is repeated, in either direction, are added up.
    ///
    /// # Errors
    /// If a weight is negative, infinite or NaN; otherwise as [`Csr::from_edges`].
    pub fn from_edges(nodes: usize, edges: &[(u32, u32, f64)]) -> Result<Self, BuildError> {
        let (lists, weights) = Lists::carrying(nodes, checked(edges)?, true)?;
        Self::of(Csr::of(lists), weights)
    }
}

impl WeightedGraph<Digraph> {
    /// The directed graph on `0..nodes` with these `(from, to, weight)` arcs. Loops are dropped,
    /// and the weights of an arc that is repeated are added up.
    ///
    /// # Errors
    /// If a weight is negative, infinite or NaN; otherwise as [`Digraph::from_arcs`].
    pub fn from_arcs(nodes: usize, arcs: &[(u32, u32, f64)]) -> Result<Self, BuildError> {
        let (lists, weights) = Lists::carrying(nodes, checked(arcs)?, false)?;
        Self::of(Digraph::of(lists)?, weights)
    }
}

impl<G: InMemory> WeightedGraph<G> {
    fn of(graph: G, weights: Vec<Weight>) -> Result<Self, BuildError> {
        let lists = graph.storage();
        let lens = (0..lists.len() as u32).map(|node| lists.degree(NodeId(node)));
        let table = WeightTable::new(weights, lens).ok_or(BuildError::TooLarge)?;
        Ok(Self { graph, table })
    }

    /// The same graph without its weights.
    pub fn unweighted(&self) -> &G {
        &self.graph
    }
}

impl<G: InMemory> InMemory for WeightedGraph<G> {
    #[inline(always)]
    fn storage(&self) -> &Lists {
        self.graph.storage()
    }
}

impl<G: InMemory> Graph for WeightedGraph<G> {
    type Miss = Infallible;

    crate::forward_lists!(self => self.graph);

    #[inline(always)]
    fn weights(&self, node: NodeId) -> Result<Option<Weights<'_>>, Infallible> {
        Ok(Some(self.table.get(self.storage().span(node))))
    }

    #[inline(always)]
    fn linked(&self, from: NodeId, to: NodeId) -> Result<bool, Infallible> {
        self.graph.linked(from, to)
    }
}
