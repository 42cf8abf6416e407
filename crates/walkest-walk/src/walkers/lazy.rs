use walkest_graph::{Choose, Graph, NodeId};

use crate::{Stationary, Walker};

/// Any walk, made to stay put half the time.
///
/// `T' = (I + T) / 2` has the stationary law of `T` and no period, so after enough steps the walk
/// may be on either side of a bipartite graph: Levin and Peres, "Markov Chains and Mixing Times"
/// (2017). It needs twice the steps, and no more queries.
///
/// Choose it when the position after a fixed number of steps matters, as in Walk-Estimate.
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::{Lazy, Simple}};
///
/// let edge = Csr::from_edges(2, &[(0, 1)])?;
/// let mut chain = Lazy(Simple).walk(NodeId(0), Stream::new(1, 0));
/// assert!(chain.iter(&edge).step_by(2).take(50).any(|node| node == NodeId(1)));
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lazy<W>(pub W);

impl<W> Lazy<W> {
    /// The chance that a step stays put before it asks the inner walker.
    pub const REST: f64 = 0.5;
}

impl<W: Walker> Walker for Lazy<W> {
    type State = W::State;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        from: &W::State,
        choose: &mut impl Choose,
    ) -> Result<W::State, G::Miss> {
        if choose.chance(Self::REST, 1.0) {
            Ok(from.clone())
        } else {
            self.0.step(graph, from, choose)
        }
    }
}

impl<W: Stationary> Stationary for Lazy<W> {
    #[inline]
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        self.0.mass(graph, node)
    }
}
