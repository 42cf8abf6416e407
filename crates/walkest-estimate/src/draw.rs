//! What a sample holds: weighted nodes, or weighted list entries.

use std::fmt;

use walkest_graph::{Node, NodeId};
use walkest_walk::Visit;

/// A term of a weighted sum. It is public only to stand in bounds, and cannot be named outside.
pub trait Weighted: Copy {
    fn weight(&self) -> f64;

    /// The same term, with its weight multiplied by `factor`.
    fn times(self, factor: f64) -> Self;

    /// Terms with the same source are one observation, however often it was drawn.
    fn source(&self) -> NodeId;

    /// The node at which the method stood, for the checks of mixing.
    fn visited(&self) -> Option<NodeId> {
        None
    }
}

/// One term of a weighted sum over nodes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Draw {
    /// The node.
    pub node: NodeId,
    /// Its weight. A control variate may have a negative one.
    pub weight: f64,
    /// Whether the node is to be valued as its neighbours' lists state it, even if more is known.
    pub stated: bool,
}

impl Draw {
    /// A draw of `node`, valued by all that is known of it.
    pub fn new(node: NodeId, weight: f64) -> Self {
        Self {
            node,
            weight,
            stated: false,
        }
    }
}

impl From<Visit> for Draw {
    fn from(visit: Visit) -> Self {
        Self::new(visit.node, visit.weight)
    }
}

impl Weighted for Draw {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn times(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self
    }

    fn source(&self) -> NodeId {
        self.node
    }

    fn visited(&self) -> Option<NodeId> {
        (!self.stated).then_some(self.node)
    }
}

/// One term of a weighted sum over the entries of all lists in the population.
///
/// Both ends have been fetched. `to` may have proved private, or may not list `from` in return.
/// Where it is `from` itself, the term stands for such entries of that list, without naming one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ListEntry {
    /// The node whose list it is in.
    pub from: NodeId,
    /// The node that it names.
    pub to: NodeId,
    /// Its weight.
    pub weight: f64,
}

impl ListEntry {
    /// The entry `to` in the list of `from`.
    pub fn new(from: NodeId, to: NodeId, weight: f64) -> Self {
        Self { from, to, weight }
    }
}

impl Weighted for ListEntry {
    fn source(&self) -> NodeId {
        self.from
    }

    fn weight(&self) -> f64 {
        self.weight
    }

    fn times(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self
    }
}

/// A [`Draw`] as a survey hands it out: the node itself, with your id and profile.
#[non_exhaustive]
pub struct WeightedNode<'a, K, P = ()> {
    /// The node.
    pub node: Node<'a, K, P>,
    /// Its weight. A control variate may have a negative one.
    pub weight: f64,
    /// Whether `node` is as its neighbours' lists state it, with no list of its own.
    pub stated: bool,
    pub(crate) number: NodeId,
}

impl<K, P> Weighted for WeightedNode<'_, K, P> {
    fn source(&self) -> NodeId {
        self.number
    }

    fn weight(&self) -> f64 {
        self.weight
    }

    fn times(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self
    }
}

impl<K, P> Clone for WeightedNode<'_, K, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, P> Copy for WeightedNode<'_, K, P> {}

impl<K: fmt::Debug, P: fmt::Debug> fmt::Debug for WeightedNode<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeightedNode")
            .field("node", &self.node)
            .field("weight", &self.weight)
            .field("stated", &self.stated)
            .finish()
    }
}
