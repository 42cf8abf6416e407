//! What a crawl has learnt, one fact at a time. A [`Cache`] is the result of its facts.

use std::borrow::Cow;

use super::cache::{Both, Entry, Stated, cell};
use super::{Cache, Pages};
use crate::{List, NodeId, Status, View};

/// One thing that a crawl learnt, by its own numbers for the nodes. These are what a checkpoint
/// stores, so with the `serde` feature their names and order are permanent.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Fact<'a> {
    /// The node's list of whom it follows has just these entries, on one page.
    #[cfg_attr(feature = "serde", serde(rename = "l"))]
    List(NodeId, Cow<'a, [NodeId]>),
    /// The page of this list with this number has these entries, and this cursor unless it is the last.
    #[cfg_attr(feature = "serde", serde(rename = "p"))]
    Page(NodeId, List, u32, Cow<'a, [NodeId]>, Option<Cow<'a, str>>),
    /// The node has these neighbours and lists of these two lengths, but the lists were not kept.
    #[cfg_attr(feature = "serde", serde(rename = "n"))]
    Neighbors(NodeId, Cow<'a, [NodeId]>, [u32; 2]),
    /// The node has no list to be had, for this reason.
    #[cfg_attr(feature = "serde", serde(rename = "c"))]
    Closed(NodeId, Status),
    /// The node's own answer stated these counts. `u32::MAX` is none, and one less is no length.
    #[cfg_attr(feature = "serde", serde(rename = "o"))]
    OwnCounts(NodeId, [u32; 2]),
    /// A list or a lookup stated such counts for these nodes.
    #[cfg_attr(feature = "serde", serde(rename = "s"))]
    Stated(Vec<(NodeId, u32, u32)>),
    /// A lookup asked about these nodes, and gave a summary of those marked true.
    #[cfg_attr(feature = "serde", serde(rename = "u"))]
    LookedUp(Cow<'a, [(NodeId, bool)]>),
    /// This many requests were answered, at this price in all.
    #[cfg_attr(feature = "serde", serde(rename = "r"))]
    Requests(u64, u64),
    /// The page of this list that is learnt next gives these weights to these entries.
    #[cfg_attr(feature = "serde", serde(rename = "w"))]
    Weights(NodeId, List, Vec<(NodeId, f64)>),
}

/// A [`Fact`], without the entries and counts that the cache holds anyway.
#[derive(Debug, Clone)]
pub(super) enum Logged {
    /// The page's number, and where in the head its entries lie unless it was read out of turn.
    Page(NodeId, List, u32, (u32, u32)),
    Neighbors(NodeId),
    Closed(NodeId),
    OwnCounts(NodeId),
    Stated(Box<[NodeId]>),
    LookedUp(Box<[(NodeId, bool)]>),
    Requests(u64, u64),
    Weights(NodeId, List, (u32, u32)),
}

impl Fact<'_> {
    /// Whether every node that it names is below `seen`.
    pub(super) fn is_within(&self, seen: usize) -> bool {
        let known = |node: &NodeId| node.index() < seen;
        match self {
            Self::List(node, list) | Self::Page(node, _, _, list, _) => {
                known(node) && list.iter().all(known)
            }
            Self::Neighbors(node, list, _) => known(node) && list.iter().all(known),
            Self::Closed(node, _) | Self::OwnCounts(node, _) => known(node),
            Self::Stated(nodes) => nodes.iter().all(|(node, ..)| known(node)),
            Self::LookedUp(nodes) => nodes.iter().all(|(node, _)| known(node)),
            Self::Requests(..) => true,
            Self::Weights(node, _, given) => known(node) && given.iter().all(|(v, _)| known(v)),
        }
    }
}

impl Cache {
    /// The number of facts learnt so far.
    pub fn clock(&self) -> usize {
        self.log.len()
    }

    /// This cache as it was before its first fact.
    #[must_use]
    pub fn rewound(&self) -> Self {
        Self::new(self.view, self.offers.clone(), self.page_limit)
    }

    /// Brings a [rewound](Self::rewound) copy of `later` forward, to where its clock read `clock`.
    pub fn replay(&mut self, later: &Self, clock: usize) {
        for logged in later.log.iter().take(clock).skip(self.clock()) {
            self.learn(later.fact(logged));
        }
    }

    /// Every fact, in the order learnt.
    pub(super) fn facts(&self) -> impl ExactSizeIterator<Item = Fact<'_>> {
        self.log.iter().map(|logged| self.fact(logged))
    }

    fn fact<'a>(&'a self, logged: &'a Logged) -> Fact<'a> {
        let entry = |node| self.entry(node).unwrap_or(Entry::NONE);
        match *logged {
            Logged::Page(node, list, number, (start, end)) => {
                let pages = self.pages(node, list);
                if let Some(page) = pages.page(number) {
                    let next = page.next.as_deref().map(Cow::from);
                    return Fact::Page(node, list, number, Cow::from(&page.entries), next);
                }
                let entries = Cow::from(&pages.head()[start as usize..end as usize]);
                let next = match number.saturating_add(1) == pages.head_pages() {
                    true => pages.cursor().map(Cow::from),
                    false => Some(Cow::from("")),
                };
                match (list, number, &next) {
                    (List::Following, 0, None) => Fact::List(node, entries),
                    _ => Fact::Page(node, list, number, entries, next),
                }
            }
            Logged::Neighbors(node) => {
                let lengths = entry(node).both.as_ref().map_or([0; 2], |b| b.lengths);
                Fact::Neighbors(node, entry(node).neighbors().head().into(), lengths)
            }
            Logged::Closed(node) => Fact::Closed(node, entry(node).status),
            Logged::OwnCounts(node) => Fact::OwnCounts(node, entry(node).counts.0),
            Logged::Stated(ref nodes) => {
                let stated = |&node: &NodeId| {
                    let Stated([following, followers]) = self.listed_counts(node);
                    (node, following, followers)
                };
                Fact::Stated(nodes.iter().map(stated).collect())
            }
            Logged::LookedUp(ref nodes) => Fact::LookedUp(Cow::from(&nodes[..])),
            Logged::Requests(count, price) => Fact::Requests(count, price),
            Logged::Weights(node, list, span) => {
                Fact::Weights(node, list, self.given_weights(node, list, span))
            }
        }
    }

    /// Takes in a fact, unless it would change what is known. Says whether it did.
    pub(super) fn learn(&mut self, fact: Fact<'_>) -> bool {
        let logged = match fact {
            Fact::List(node, entries) => self.add_page(node, List::Following, 0, entries, None),
            Fact::Page(node, list, number, entries, next) => {
                self.add_page(node, list, number, entries, next.map(Cow::into_owned))
            }
            Fact::Neighbors(node, neighbors, lengths) => {
                (!self.has(node) && self.view.lists().len() == 2).then(|| {
                    self.merged = true;
                    self.combine(node, neighbors.into_owned(), lengths);
                    Logged::Neighbors(node)
                })
            }
            Fact::Closed(_, Status::Unfetched | Status::Listed) => None,
            Fact::Closed(node, status) => (!self.has(node)).then(|| {
                self.end(node, status);
                Logged::Closed(node)
            }),
            Fact::OwnCounts(node, counts) => {
                let own = &mut self.entry_mut(node).counts;
                (*own == Stated::NONE && Stated(counts) != Stated::NONE).then(|| {
                    *own = Stated(counts);
                    Logged::OwnCounts(node)
                })
            }
            Fact::Stated(mut nodes) => {
                nodes.retain(|&(node, following, followers)| {
                    self.state(node, Stated([following, followers]))
                });
                let nodes: Box<[_]> = nodes.iter().map(|&(node, ..)| node).collect();
                (!nodes.is_empty()).then_some(Logged::Stated(nodes))
            }
            Fact::LookedUp(nodes) => {
                for &(node, found) in &*nodes {
                    *cell(&mut self.looked_up, node, || None) = Some(found);
                }
                Some(Logged::LookedUp(nodes.into()))
            }
            Fact::Requests(count, price) => {
                self.requests = self.requests.saturating_add(count);
                self.spent = self.spent.saturating_add(price);
                Some(Logged::Requests(count, price))
            }
            Fact::Weights(node, list, weights) => {
                let span = self.add_weights(node, list, &weights);
                span.map(|span| Logged::Weights(node, list, span))
            }
        };
        logged.map(|logged| self.log.push(logged)).is_some()
    }

    fn add_page(
        &mut self,
        node: NodeId,
        list: List,
        number: u32,
        entries: Cow<'_, [NodeId]>,
        next: Option<String>,
    ) -> Option<Logged> {
        let lists = self.view.lists();
        if self.has(node) || !lists.contains(&list) || self.pages(node, list).has(number) {
            return None;
        }
        let mut entries = entries.into_owned();
        self.marks.clean(node, &mut entries);
        self.paged |= next.is_some();
        self.pages += 1;
        let entry = self.entry_mut(node);
        let pages = match list {
            List::Following => &mut entry.following,
            List::Followers => &mut entry.both.get_or_insert_default().followers,
        };
        let start = pages.head().len();
        let span = (
            start as u32,
            (start + pages.add(number, entries, next)) as u32,
        );

        let all = || lists.iter().map(|&list| self.pages(node, list));
        let limit = self.page_limit.map(|limit| limit.max(lists.len() as u64));
        if all().all(Pages::is_whole) {
            self.finish(node);
        } else if limit.is_some_and(|limit| all().map(Pages::count).sum::<u64>() >= limit) {
            self.end(node, Status::Hub);
        }
        Some(Logged::Page(node, list, number, span))
    }

    /// Makes the neighbours of a node whose lists are whole, in the order that the source gave them.
    fn finish(&mut self, node: NodeId) {
        if self.view.lists().len() == 1 {
            return self.end(node, Status::Listed);
        }
        let mut neighbors = self.pages(node, List::Following).head().to_vec();
        let followers = self.pages(node, List::Followers).head().to_vec();
        let lengths = [neighbors.len() as u32, followers.len() as u32];
        match self.view {
            View::Mutual => self.marks.intersect(&mut neighbors, &followers),
            _ => neighbors.extend(followers),
        }
        self.combine(node, neighbors, lengths);
    }

    fn combine(&mut self, node: NodeId, mut neighbors: Vec<NodeId>, lengths: [u32; 2]) {
        self.marks.clean(node, &mut neighbors);
        let both: &mut Both = self.entry_mut(node).both.get_or_insert_default();
        (both.neighbors, both.lengths) = (Pages::of(neighbors), lengths);
        self.end(node, Status::Listed);
    }

    fn end(&mut self, node: NodeId, status: Status) {
        self.entry_mut(node).status = status;
        self.fetched.push(node);
        self.weigh(node);
    }
}
