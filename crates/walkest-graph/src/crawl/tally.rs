//! Counts of what a crawl met, and the graph that it fetched.

use super::Crawl;
use super::cache::Stated;
use crate::{BuildError, Csr, Graph, Map, NodeId, Status, View};

/// What a crawl has met.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tally {
    /// Ids seen, fetched or not.
    pub seen: usize,
    /// Nodes that gave a whole list with someone on it.
    pub listed: usize,
    /// Nodes whose lists have been read in part.
    pub partly_read: usize,
    /// Nodes that hide their list, or gave an empty one although another node lists them.
    pub private: usize,
    /// Nodes that gave an empty list, and are not taken to be private.
    pub isolated: usize,
    /// Ids with no node behind them.
    pub gone: usize,
    /// Nodes left out because their lists ran past the page limit.
    pub hubs: usize,
    /// Nodes left out because they kept failing.
    pub skipped: usize,
    /// Ids that a lookup was asked about, and said nothing of.
    pub omitted: usize,
    /// Entries between two listed nodes that the other end does not return.
    pub one_way: usize,
    /// Listed nodes with a stated count that was not the length of their list.
    pub wrong_degrees: usize,
}

impl<K, P> Crawl<K, P> {
    /// Counts what the crawl has met, in one pass over its lists.
    pub fn tally(&self) -> Tally {
        let cache = &self.cache;
        let is_omitted =
            |&v: &NodeId| cache.looked_up(v) == Some(false) && cache.status(v) != Status::Gone;
        let mut tally = Tally {
            seen: self.seen(),
            partly_read: cache.partly_read(),
            omitted: (0..cache.looked_up.len() as u32)
                .map(NodeId)
                .filter(is_omitted)
                .count(),
            ..Tally::default()
        };
        let list = |node| cache.neighbors(node).unwrap_or_default();
        let (mut named, mut pairs) = (vec![false; self.seen()], Vec::new());
        for &node in &cache.fetched {
            for &other in list(node).iter().filter(|_| cache.view != View::Out) {
                named[other.index()] = true;
                if !list(other).is_empty() {
                    pairs.push((node.min(other), node.max(other)));
                }
            }
        }
        pairs.sort_unstable();
        let pairs = pairs.chunk_by(|a, b| a == b);
        tally.one_way = pairs.filter(|same| same.len() == 1).count();
        for &node in &cache.fetched {
            match cache.status(node) {
                Status::Gone => tally.gone += 1,
                Status::Hub => tally.hubs += 1,
                Status::Skipped => tally.skipped += 1,
                Status::Listed if !list(node).is_empty() => {
                    tally.listed += 1;
                    tally.wrong_degrees += usize::from(self.is_misstated(node));
                }
                Status::Listed if !named[node.index()] => tally.isolated += 1,
                _ => tally.private += 1,
            }
        }
        tally
    }

    fn is_misstated(&self, node: NodeId) -> bool {
        let (Stated(counts), none) = (self.cache.counts(node), Stated::NONE.0[0]);
        match self.cache.entry(node).and_then(|entry| entry.both.as_ref()) {
            Some(both) if counts[1] != none => counts != both.lengths,
            _ => counts[0] != none && self.degree(node) != Ok(counts[0] as usize),
        }
    }

    /// The links among the fetched nodes, as a graph whose node `i` is the `i`th of
    /// [`fetched`](Self::fetched).
    ///
    /// # Errors
    /// If the graph is too large for a [`Csr`].
    pub fn to_csr(&self) -> Result<Csr, BuildError> {
        let places: Map<NodeId, u32> = self.cache.fetched.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for (&node, here) in self.cache.fetched.iter().zip(0..) {
            for &other in self.neighbors(node).unwrap_or_default() {
                if let Some(&there) = places.get(&other)
                    && (there < here || self.cache.view == View::Out)
                    && self.linked(node, other) == Ok(true)
                {
                    edges.push((here, there));
                }
            }
        }
        Csr::from_edges(places.len(), &edges)
    }
}
