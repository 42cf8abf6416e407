//! The nodes of largest degree.

use std::cmp::Reverse;
use std::fmt;

use walkest_graph::{Cache, Graph, List, Node, NodeId, Status, View};

use super::{Evidence, Purpose};
use crate::EstimateError;

/// The nodes of largest degree that a crawl has seen, from [`Evidence::top`].
#[non_exhaustive]
pub struct Top<'a, K, P = ()> {
    /// The nodes with their degrees, largest first. A degree is as stated unless the list was read
    /// whole; with no statement either, it is the least that the crawl proves.
    pub nodes: Vec<(Node<'a, K, P>, usize)>,
    /// How many of the true top nodes are expected to be missing from it.
    pub missing: f64,
    /// The chance that none is. It is 1 on a census.
    pub chance_complete: f64,
}

fn read(cache: &Cache, node: NodeId, list: List) -> impl Iterator<Item = NodeId> {
    let pages = cache.pages(node, list);
    let sought = pages.sought().flat_map(|(_, page)| page);
    pages.head().iter().chain(sought).copied()
}

/// The `roots` and all that the pages read so far lead to from them, in the order met, each with the
/// number of those lists that name it. The more do, the larger its degree is likely to be.
pub fn mentions(cache: &Cache, roots: impl IntoIterator<Item = NodeId>) -> Vec<(NodeId, usize)> {
    let (mut places, mut nodes) = (Vec::new(), Vec::new());
    let mut name = |nodes: &mut Vec<(NodeId, usize)>, node: NodeId, mentions| {
        places.resize(places.len().max(node.index() + 1), None);
        let place = *places[node.index()].get_or_insert(nodes.len());
        nodes.resize(nodes.len().max(place + 1), (node, 0));
        nodes[place].1 += mentions;
    };
    roots.into_iter().for_each(|root| name(&mut nodes, root, 0));
    let mut next = 0;
    while let Some(&(node, _)) = nodes.get(next) {
        read(cache, node, List::Following).for_each(|other| name(&mut nodes, other, 1));
        read(cache, node, List::Followers).for_each(|other| name(&mut nodes, other, 0));
        next += 1;
    }
    nodes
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
        let unlisted = if is_exact {
            vec![0.0; count]
        } else {
            unlisted(&seen, count)
        };
        // Those that outrank the node in one place push the later ones off the true list.
        let pushed =
            |(place, &above): (usize, &f64)| (above - (last - place) as f64).clamp(0.0, 1.0);
        Ok(Top {
            nodes,
            missing: unlisted.iter().enumerate().map(pushed).sum(),
            chance_complete: (-unlisted[last]).exp(),
        })
    }

    fn seen(&self) -> Vec<Seen> {
        let cache = self.crawl.cache();
        let seen = |(node, mentions): (NodeId, usize)| {
            let (degree, own) = match cache.view() {
                View::Listed if cache.status(node) == Status::Listed => {
                    (cache.degree(node).ok(), 0)
                }
                View::Listed => (
                    cache.stated_degree(node),
                    read(cache, node, List::Following).count(),
                ),
                _ => (
                    self.crawl.node(node).in_degree(),
                    read(cache, node, List::Followers).count(),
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
        let all = mentions(cache, (0..self.crawl.seen() as u32).map(NodeId));
        all.into_iter().filter_map(seen).collect()
    }
}

/// For each of the first `count` of `seen`, the expected number of nodes of unknown degree that
/// outrank it. Their number is taken to be Poisson.
fn unlisted(seen: &[Seen], count: usize) -> Vec<f64> {
    // For each doubling of the mentions: the nodes of known degree, and the later ones of unknown.
    let class = |one: &Seen| one.mentions.max(1).ilog2() as usize;
    let mut classes = [[0.0_f64; 2]; usize::BITS as usize];
    for (place, one) in seen.iter().enumerate() {
        classes[class(one)][usize::from(place >= count && one.degree.is_none())] += 1.0;
    }
    let unexamined = classes.iter().filter(|class| class[0] == 0.0);
    let (mut above, mut lowest) = (unexamined.map(|class| class[1]).sum::<f64>(), usize::MAX);
    // Counts of zero prove little. So one more node is taken to rank as high, in the lowest class so
    // far or, with half the chance each time, in the next below. It is missed if it is unknown.
    let halve = |below: f64, &[known, unknown]: &[f64; 2]| {
        (below + unknown / (known + unknown).max(1.0)) / 2.0
    };
    let up_to = |one: &Seen| {
        let [known, unknown] = classes[class(one)];
        above += unknown / known + f64::from(one.mentions <= 1);
        lowest = lowest.min(class(one));
        above + classes[..=lowest].iter().fold(1.0, halve)
    };
    seen[..count].iter().map(up_to).collect()
}

impl<K: fmt::Debug, P: fmt::Debug> fmt::Debug for Top<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Top")
            .field("nodes", &self.nodes)
            .field("missing", &self.missing)
            .field("chance_complete", &self.chance_complete)
            .finish()
    }
}
