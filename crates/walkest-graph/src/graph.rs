//! The neighbour query that every algorithm is written against.

use std::convert::Infallible;
use std::fmt;

use crate::Weights;
use crate::lists::Lists;

/// A node's number within one graph or one crawl.
///
/// A crawl numbers nodes as it meets them, which depends on the order in which answers arrive. A
/// method that is to be reproducible may index by the number, but must not order or choose by it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The number, for indexing a slice.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a lookup returns when its answer is not known yet.
pub trait Miss {
    /// One miss that stands for both, so that their fetches can overlap.
    #[must_use]
    fn and(self, other: Self) -> Self;
}

impl Miss for Infallible {
    fn and(self, _: Self) -> Self {
        self
    }
}

/// What is known of a graph so far. A lookup never does I/O: it answers, or it misses.
///
/// A list holds no repeats and not the node itself, and never changes. It may name a node that is
/// private, or that does not name it back: a method asks [`linked`](Self::linked) before it
/// crosses. The *population* of a run is every node that such links connect to its starts.
pub trait Graph {
    /// [`Infallible`] in memory; [`Missing`](crate::Missing) for a crawl.
    type Miss: Miss;

    /// The list of `node`, in the order that its source gave. Empty if the node hides it.
    ///
    /// # Errors
    /// Misses if the list has not been fetched.
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Self::Miss>;

    /// The length of the list of `node`, counting neighbours that are not linked.
    ///
    /// # Errors
    /// Misses if the list has not been fetched.
    #[inline]
    fn degree(&self, node: NodeId) -> Result<usize, Self::Miss> {
        Ok(self.neighbors(node)?.len())
    }

    /// The entry at `index` in the list of `node`. A graph may find one faster than it does a list.
    ///
    /// # Errors
    /// Misses if the list has not been fetched.
    #[inline]
    fn neighbor(&self, node: NodeId, index: usize) -> Result<Option<NodeId>, Self::Miss> {
        Ok(self.neighbors(node)?.get(index).copied())
    }

    /// Whether the list of `node` names `other`.
    ///
    /// # Errors
    /// Misses if the list of `node` has not been fetched.
    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Self::Miss> {
        Ok(self.neighbors(node)?.contains(&other))
    }

    /// Where `other` is in the list of `node`.
    ///
    /// # Errors
    /// Misses if the list of `node` has not been fetched.
    fn position(&self, node: NodeId, other: NodeId) -> Result<Option<usize>, Self::Miss> {
        Ok(self.neighbors(node)?.iter().position(|&v| v == other))
    }

    /// The weights of the entries in the list of `node`, or `None` if each has weight 1.
    ///
    /// # Errors
    /// May miss if the list has not been fetched.
    #[inline]
    fn weights(&self, _node: NodeId) -> Result<Option<Weights<'_>>, Self::Miss> {
        Ok(None)
    }

    /// The weight that the list of `node` gives to `other`, or 0 if it does not name it.
    ///
    /// # Errors
    /// Misses if the list of `node` has not been fetched.
    #[inline]
    fn weight(&self, node: NodeId, other: NodeId) -> Result<f64, Self::Miss> {
        Ok(match self.weights(node)? {
            Some(weights) => (self.position(node, other)?).map_or(0.0, |at| weights.get(at)),
            None => self.lists(node, other)?.into(),
        })
    }

    /// The sum of the weights in the list of `node`. Without weights, that is its degree.
    ///
    /// # Errors
    /// Misses if the list has not been fetched.
    #[inline]
    fn strength(&self, node: NodeId) -> Result<f64, Self::Miss> {
        Ok(match self.weights(node)? {
            Some(weights) => weights.total(),
            None => self.degree(node)? as f64,
        })
    }

    /// Whether every entry is known to be listed in return, with the same weight. This only spares
    /// lookups: it changes no result.
    #[inline]
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Whether `to`, which `from` lists, shows a list that names `from` in return.
    ///
    /// # Errors
    /// Misses if the list of `to` has not been fetched.
    #[inline]
    fn linked(&self, from: NodeId, to: NodeId) -> Result<bool, Self::Miss> {
        self.lists(to, from)
    }

    /// `w(to, from) / w(from, to)`, for an entry of positive weight. It is to weights what
    /// [`linked`](Self::linked) is to lists: 1 if both ends agree, and 0 if they are not linked.
    ///
    /// # Errors
    /// Misses if either list has not been fetched.
    #[inline]
    fn weight_ratio(&self, from: NodeId, to: NodeId) -> Result<f64, Self::Miss> {
        if self.is_symmetric() {
            return Ok(1.0);
        }
        Ok(self.weight(to, from)? / self.weight(from, to)?)
    }

    /// The places in the list of `node` whose entries `other` lists too, in rising order.
    ///
    /// # Errors
    /// Misses if either list has not been fetched.
    fn common_places(&self, node: NodeId, other: NodeId) -> Result<Vec<usize>, Self::Miss> {
        let (own, others) = (self.neighbors(node)?, self.neighbors(other)?);
        let mut places = Vec::new();
        if own.len() <= others.len() {
            for (place, &entry) in own.iter().enumerate() {
                places.extend(self.lists(other, entry)?.then_some(place));
            }
        } else {
            for &entry in others {
                places.extend(self.position(node, entry)?);
            }
            places.sort_unstable();
        }
        Ok(places)
    }

    /// Asks for many lists at once, which takes one round trip in place of one for each.
    ///
    /// # Errors
    /// One miss that names every list not fetched yet.
    fn require(&self, nodes: &[NodeId]) -> Result<(), Self::Miss> {
        let misses = nodes.iter().filter_map(|&node| self.neighbors(node).err());
        misses.reduce(Miss::and).map_or(Ok(()), Err)
    }

    /// The degree that a neighbour's list stated for `node`: a free hint, which may be wrong.
    fn stated_degree(&self, _node: NodeId) -> Option<usize> {
        None
    }

    /// A hint to the processor's cache that the list of `node` will be read soon. It fetches nothing.
    #[inline]
    fn prefetch(&self, _node: NodeId) {}
}

/// A graph whose lists are all in memory, so that many walks can share it: a [`Csr`](crate::Csr), a
/// [`Digraph`](crate::Digraph), or a [`WeightedGraph`](crate::WeightedGraph) of either.
pub trait InMemory: Graph<Miss = Infallible> + Sync {
    /// The number of nodes. They are numbered from 0.
    fn node_count(&self) -> usize {
        self.storage().len()
    }

    #[doc(hidden)]
    fn storage(&self) -> &Lists;
}
