use walkest_graph::{Choose, Graph, NodeId};

use super::ByWeight;
use crate::{Position, Walker};

/// A meta-path does not end with the kind that it begins with, or has no step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a meta-path needs two kinds or more, and must end with its first, as A, B, A does")]
#[non_exhaustive]
pub struct MetaPathError;

/// The meta-path walk: visit kinds of node in a repeating pattern, such as author, paper, author.
///
/// A step draws, by weight, among the neighbours of the next kind: Dong, Chawla and Swami,
/// "metapath2vec" (KDD 2017). It costs at most one query. Its time grows with the inverse of that
/// kind's share of the list, up to the list's length.
///
/// A walk begins at the first place in the pattern that has its start's kind. If there is none, or
/// no neighbour has the next kind, it is at a dead end and stays. It has no weights for an estimator.
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::MetaPath};
///
/// let kinds = ["author", "author", "paper", "venue"];
/// let graph = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let walker = MetaPath::new(["author", "paper", "author"], |node| kinds[node.index()])?;
///
/// let mut chain = walker.walk(NodeId(0), Stream::new(1, 0));
/// let path: Vec<_> = chain.iter(&graph).take(4).map(|node| kinds[node.index()]).collect();
/// assert_eq!(path, ["author", "paper", "author", "paper"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct MetaPath<K, F> {
    /// Without its last kind, which is its first again.
    cycle: Vec<K>,
    kind: F,
}

impl<K: PartialEq, F: Fn(NodeId) -> K> MetaPath<K, F> {
    /// The walk that follows `pattern`, where `kind` tells the kind of any node that a list names.
    ///
    /// # Errors
    /// If `pattern` has fewer than two kinds, or does not end with its first.
    pub fn new(pattern: impl IntoIterator<Item = K>, kind: F) -> Result<Self, MetaPathError> {
        let mut cycle = Vec::from_iter(pattern);
        match (cycle.pop(), cycle.first()) {
            (Some(last), Some(first)) if last == *first => Ok(Self { cycle, kind }),
            _ => Err(MetaPathError),
        }
    }
}

/// A node, and how far a [`MetaPath`] walk has come through its pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MetaPathState {
    /// Where the walk is.
    pub node: NodeId,
    /// The node's place in the pattern, once the walk has moved.
    pub place: Option<usize>,
}

impl Position for MetaPathState {
    #[inline]
    fn at(node: NodeId) -> Self {
        Self { node, place: None }
    }

    #[inline]
    fn node(&self) -> NodeId {
        self.node
    }
}

impl<K: PartialEq, F: Fn(NodeId) -> K> Walker for MetaPath<K, F> {
    type State = MetaPathState;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &MetaPathState,
        choose: &mut impl Choose,
    ) -> Result<MetaPathState, G::Miss> {
        let first_place = || (self.cycle.iter()).position(|kind| *kind == (self.kind)(from.node));
        let Some(place) = from.place.or_else(first_place) else {
            return Ok(from);
        };
        let next = place.wrapping_add(1) % self.cycle.len();
        let list = graph.neighbors(from.node)?;
        let fits = |at: usize| (self.kind)(list[at]) == self.cycle[next];
        let drawn = ByWeight::draw_among(graph, from.node, choose, fits)?;
        Ok(match drawn.map(|at| list[at]) {
            Some(node) if graph.linked(from.node, node)? => MetaPathState {
                node,
                place: Some(next),
            },
            _ => from,
        })
    }
}
