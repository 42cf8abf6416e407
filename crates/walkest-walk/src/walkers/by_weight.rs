use walkest_graph::{Choose, Graph, InMemory, NodeId};

use super::{Simple, pipeline};
use crate::rows::Rows;
use crate::{Stationary, Walker};

/// The weighted random walk: move to a neighbour drawn in proportion to its edge's weight.
///
/// `T(u, v) = w(u, v) / s(u)`, where the *strength* `s(u)` is the sum of the weights at `u`. The
/// stationary law is in proportion to `s`: Aldous and Fill, "Reversible Markov Chains and Random
/// Walks on Graphs" (2002), chapter 3. A step costs at most one query, and constant time. An edge
/// of weight 0 is never crossed. On a graph without weights it is the [`Simple`] walk.
///
/// Where the two ends of an edge give it different weights, as a source may, a move is taken with
/// probability `min(1, w(v, u) / w(u, v))`, so the law still holds exactly. To follow weighted arcs
/// instead, use [`Directed`](super::Directed).
///
/// ```
/// use walkest_graph::{NodeId, Stream, WeightedGraph};
/// use walkest_walk::{Walker, walkers::ByWeight};
///
/// let fork = WeightedGraph::from_edges(3, &[(0, 1, 9.0), (0, 2, 1.0)])?;
/// let mut chain = ByWeight.walk(NodeId(0), Stream::new(1, 0));
/// let light = chain.iter(&fork).take(10_000).filter(|&node| node == NodeId(2)).count();
/// assert!((400..600).contains(&light));
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ByWeight;

impl ByWeight {
    /// A place in the list of `node`, drawn by weight, unless no entry has any.
    #[inline(always)]
    pub(super) fn draw<G: Graph>(
        graph: &G,
        node: NodeId,
        choose: &mut impl Choose,
    ) -> Result<Option<usize>, G::Miss> {
        Ok(match graph.weights(node)? {
            Some(weights) => weights.draw(choose),
            None => Some(graph.degree(node)?)
                .filter(|&degree| degree > 0)
                .map(|degree| choose.index(degree)),
        })
    }

    /// Where a walk at `from` is once it has drawn `to`.
    #[inline(always)]
    fn cross<G: Graph>(
        graph: &G,
        from: NodeId,
        to: NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        let back = graph.weight_ratio(from, to)?;
        let taken = back >= 1.0 || (back > 0.0 && choose.chance(back, 1.0));
        Ok(if taken { to } else { from })
    }

    /// As [`draw`](Self::draw), among the places that are `allowed`.
    ///
    /// It draws again a few times, and then scans the list. Each try that succeeds has the law of
    /// the scan, so the whole has too, and it costs at most about two scans.
    #[inline]
    pub(super) fn draw_among<G: Graph>(
        graph: &G,
        node: NodeId,
        choose: &mut impl Choose,
        allowed: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, G::Miss> {
        let degree = graph.degree(node)?;
        for _ in 0..2 + degree / 8 {
            let drawn = Self::draw(graph, node, choose)?;
            if drawn.is_none_or(&allowed) {
                return Ok(drawn);
            }
        }
        let places = Vec::from_iter((0..degree).filter(|&place| allowed(place)));
        Self::draw_from(graph, node, choose, &places)
    }

    /// As [`draw`](Self::draw), among these places.
    #[inline]
    pub(super) fn draw_from<G: Graph>(
        graph: &G,
        node: NodeId,
        choose: &mut impl Choose,
        places: &[usize],
    ) -> Result<Option<usize>, G::Miss> {
        let Some(weights) = graph.weights(node)? else {
            return Ok(choose.pick(places));
        };
        let weights = Vec::from_iter(places.iter().map(|&place| weights.get(place)));
        Ok(choose.weighted(&weights).map(|drawn| places[drawn]))
    }
}

impl Walker for ByWeight {
    type State = NodeId;

    #[inline(always)]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        let Some(place) = Self::draw(graph, from, choose)? else {
            return Ok(from);
        };
        let Some(to) = graph.neighbor(from, place)? else {
            return Ok(from);
        };
        Self::cross(graph, from, to, choose)
    }

    fn fill_rows<G: InMemory>(&self, graph: &G, rows: Rows<'_>) {
        if matches!(graph.weights(rows.starts[0]), Ok(None)) {
            return Simple.fill_rows(graph, rows);
        }
        pipeline::fill::<true, G>(graph, rows, |graph, from, to, stream| {
            let Ok(node) = Self::cross(graph, from, to, stream);
            node
        });
    }
}

impl Stationary for ByWeight {
    #[inline]
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        graph.strength(node)
    }
}
