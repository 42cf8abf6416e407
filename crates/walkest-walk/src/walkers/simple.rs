use walkest_graph::{Choose, Graph, InMemory, NodeId};

use super::pipeline;
use crate::rows::Rows;
use crate::{Stationary, Walker};

/// The simple random walk: move to a neighbour drawn uniformly.
///
/// `T(u, v) = 1 / d(u)`, and the stationary law is in proportion to the degree. With its weights
/// it is the re-weighted walk (RWRW) of Gjoka, Kurant, Butts and Markopoulou, "Walking in
/// Facebook" (INFOCOM 2010). A step costs at most one query.
///
/// Choose it where the plain rule is wanted, as for embeddings. For estimates,
/// [`NonBacktracking`](super::NonBacktracking) has the same law and less variance.
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::Simple};
///
/// let edge = Csr::from_edges(2, &[(0, 1)])?;
/// let path: Vec<_> = Simple.walk(NodeId(0), Stream::new(1, 0)).iter(&edge).take(3).collect();
/// assert_eq!(path, [NodeId(0), NodeId(1), NodeId(0)]);
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Simple;

impl Simple {
    /// A neighbour drawn uniformly, if there is one and it is linked.
    #[inline]
    pub(super) fn propose<G: Graph>(
        graph: &G,
        from: NodeId,
        choose: &mut impl Choose,
    ) -> Result<Option<NodeId>, G::Miss> {
        let degree = graph.degree(from)?;
        if degree == 0 {
            return Ok(None);
        }
        Ok(match graph.neighbor(from, choose.index(degree))? {
            Some(to) if graph.linked(from, to)? => Some(to),
            _ => None,
        })
    }
}

impl Walker for Simple {
    type State = NodeId;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        Ok(Self::propose(graph, from, choose)?.unwrap_or(from))
    }

    fn fill_rows<G: InMemory>(&self, graph: &G, rows: Rows<'_>) {
        if rows.starts.len() == 1 || graph.storage().entries().len() < pipeline::LEAST_ENTRIES {
            return rows.fill_in_lockstep(graph, self);
        }
        pipeline::fill::<false, G>(graph, rows, |graph, from, to, _| {
            match graph.linked(from, to) {
                Ok(true) => to,
                Ok(false) => from,
            }
        });
    }
}

impl Stationary for Simple {
    #[inline]
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        Ok(graph.degree(node)? as f64)
    }
}
