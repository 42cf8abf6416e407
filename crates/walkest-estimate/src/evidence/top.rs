//! The nodes of largest degree.

use std::cmp::Reverse;
use std::fmt;

use walkest_graph::{Graph, List, Node, NodeId, Status, View};

use super::{Evidence, Purpose};
use crate::EstimateError;

/// The nodes of largest degree that a crawl has seen, from [`Evidence::top`].
#[non_exhaustive]
pub struct Top<'a, K, P = ()> {
    /// The nodes with their degrees, largest first. A degree is as stated unless the list was read
    /// whole; with no statement either, it is the least that the crawl proves.
    pub nodes: Vec<(Node<'a, K, P>, usize)>,
    /// How many nodes that belong on the list are expected to be missing from it.
    pub missing: f64,
}

impl<K, P> Top<'_, K, P> {
    /// The chance that no node is missing, were their number Poisson. It is 1 on a census.
    pub fn chance_complete(&self) -> f64 {
        (-self.missing).exp()
    }
}

/// What is known of one node's degree.
#[derive(Debug, Clone, Copy)]
struct Seen {
    node: NodeId,
    /// The lists that name it.
    mentions: usize,
    degree: Option<usize>,
    at_least: usize,
}

/// # The largest nodes
impl<'a, K: Ord, P> Evidence<'a, K, P> {
    /// The `count` nodes of largest degree among all that were seen, fetched or only stated, private
    /// ones included. Where links have a direction, it is the number of followers. Ties go by id.
    ///
    /// A node of unknown degree is taken to belong on the list as often as do the nodes of known degree
    /// that about as many lists name. Those that no list names are estimated as by Good and Turing.
    ///
    /// # Errors
    /// If `count` is 0, or nothing has been fetched.
    pub fn top(&self, count: usize) -> Result<Top<'a, K, P>, EstimateError> {
        if count == 0 {
            return Err(EstimateError::BadArgument(
                "a top list needs at least one node",
            ));
        }
        let mut seen = self.seen();
        let count = count.min(seen.len());
        let last = count.checked_sub(1).ok_or(EstimateError::NoSamples)?;
        let rank = |one: &Seen| {
            let degree = one.degree.unwrap_or(one.at_least);
            (Reverse(degree), self.crawl.node(one.node).id())
        };
        seen.select_nth_unstable_by_key(last, rank);
        seen[..count].sort_unstable_by_key(rank);
        let entry = |one: &Seen| (self.crawl.node(one.node), rank(one).0.0);
        let nodes = seen[..count].iter().map(entry).collect();
        let is_exact = self.usual(Purpose::Means).is_exact();
        let missing = if is_exact { 0.0 } else { missing(&seen, count) };
        Ok(Top { nodes, missing })
    }

    fn seen(&self) -> Vec<Seen> {
        let cache = self.crawl.cache();
        let numbers = || (0..self.crawl.seen() as u32).map(NodeId);
        let read = |node, list| {
            let pages = cache.pages(node, list);
            (pages.head().iter()).chain(pages.sought().flat_map(|(_, page)| page))
        };
        let mut mentions = vec![0; self.crawl.seen()];
        for node in numbers() {
            read(node, List::Following).for_each(|other| mentions[other.index()] += 1);
        }
        let seen = |(node, mentions): (NodeId, usize)| {
            let (degree, own) = match cache.view() {
                View::Listed if cache.status(node) == Status::Listed => {
                    (cache.degree(node).ok(), 0)
                }
                View::Listed => (
                    cache.stated_degree(node),
                    read(node, List::Following).count(),
                ),
                _ => (
                    self.crawl.node(node).in_degree(),
                    read(node, List::Followers).count(),
                ),
            };
            let at_least = mentions.max(own);
            let is_node = cache.status(node) != Status::Gone && (degree.is_some() || at_least > 0);
            is_node.then_some(Seen {
                node,
                mentions,
                degree: degree.map(|degree| degree.max(own)),
                at_least,
            })
        };
        numbers().zip(mentions).filter_map(seen).collect()
    }
}

/// The expected number of nodes that belong among the first `count` of `seen`, and are not there.
fn missing(seen: &[Seen], count: usize) -> f64 {
    // For each doubling of the mentions: the nodes of known degree on the list and off it, and those
    // off it whose degree is unknown.
    let class = |one: &Seen| one.mentions.max(1).ilog2() as usize;
    let mut classes = [[0.0; 3]; usize::BITS as usize];
    for (place, one) in seen.iter().enumerate() {
        let class = &mut classes[class(one)];
        match (place < count, one.degree) {
            (true, Some(_)) => class[0] += 1.0,
            (true, None) => {}
            (false, Some(_)) => class[1] += 1.0,
            (false, None) => class[2] += 1.0,
        }
    }
    let unknown = |&[on, off, unknown]: &[f64; 3]| match on + off {
        0.0 => unknown,
        known => unknown * on / known,
    };
    let unnamed = seen[..count].iter().filter(|one| one.mentions <= 1).count() as f64;
    // Counts of zero prove little. So one more node is taken to belong on the list, in the lowest class
    // that is there or, with half the chance each time, in the next below. It is missing if unknown.
    let lowest = seen[..count].iter().map(class).min().unwrap_or(0);
    let halve = |below: f64, &[on, off, unknown]: &[f64; 3]| {
        (below + unknown / (on + off + unknown).max(1.0)) / 2.0
    };
    let beyond = classes[..=lowest].iter().fold(1.0, halve);
    (classes.iter().map(unknown).sum::<f64>() + unnamed + beyond).min(count as f64)
}

impl<K: fmt::Debug, P: fmt::Debug> fmt::Debug for Top<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Top")
            .field("nodes", &self.nodes)
            .field("missing", &self.missing)
            .finish()
    }
}
