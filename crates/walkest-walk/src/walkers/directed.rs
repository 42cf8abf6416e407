use walkest_graph::storage::Lists;
use walkest_graph::{Choose, Graph, InMemory, NodeId, Weights};

use crate::Walker;
use crate::rows::Rows;

/// Any walk, made to follow out-arcs: it crosses to a node whether or not that node lists it back.
///
/// **At a dead end**, a node with no arc of positive weight, the walk stays for ever, so its row in
/// a [`Bulk`](crate::Bulk) repeats that node. A [`Restart`](super::Restart) walk goes back to its
/// start instead. A step costs at most one query.
///
/// Choose it for embeddings and ranks on a directed graph. Its stationary law depends on the whole
/// graph, so it has no weights and cannot feed an estimator.
///
/// ```
/// use walkest_graph::{Digraph, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::{Directed, Simple}};
///
/// let line = Digraph::from_arcs(3, &[(0, 1), (1, 2)])?;
/// let mut chain = Directed(Simple).walk(NodeId(0), Stream::new(1, 0));
/// assert!(chain.iter(&line).take(5).eq([0, 1, 2, 2, 2].map(NodeId)));
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Directed<W>(pub W);

impl<W: Walker> Walker for Directed<W> {
    type State = W::State;

    #[inline(always)]
    fn step<G: Graph>(
        &self,
        graph: &G,
        from: &W::State,
        choose: &mut impl Choose,
    ) -> Result<W::State, G::Miss> {
        self.0.step(&Arcs(graph), from, choose)
    }

    fn fill_rows<G: InMemory>(&self, graph: &G, rows: Rows<'_>) {
        self.0.fill_rows(&Arcs(graph), rows);
    }
}

/// A graph in which every entry may be crossed.
struct Arcs<'a, G>(&'a G);

impl<G: Graph> Graph for Arcs<'_, G> {
    type Miss = G::Miss;

    walkest_graph::forward_lists!(self => self.0);

    #[inline(always)]
    fn weights(&self, node: NodeId) -> Result<Option<Weights<'_>>, G::Miss> {
        self.0.weights(node)
    }

    #[inline(always)]
    fn linked(&self, _: NodeId, _: NodeId) -> Result<bool, G::Miss> {
        Ok(true)
    }

    #[inline(always)]
    fn weight_ratio(&self, _: NodeId, _: NodeId) -> Result<f64, G::Miss> {
        Ok(1.0)
    }
}

impl<G: InMemory> InMemory for Arcs<'_, G> {
    #[inline(always)]
    fn storage(&self) -> &Lists {
        self.0.storage()
    }
}
