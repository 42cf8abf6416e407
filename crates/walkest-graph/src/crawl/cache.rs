//! The lists, pages and counts that a crawl holds, without your ids and profiles.

use super::fact::Logged;
use super::weights::Weighed;
use super::{Marks, Pages};
use crate::{Counts, Graph, List, Map, Missing, NodeId, Offers, View, Want, Weights};

/// What a crawl knows of a node's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// Not asked for yet, or read only in part.
    Unfetched,
    /// Fetched whole.
    Listed,
    /// The node hides them.
    Private,
    /// There is no such node.
    Gone,
    /// They ran past the [page limit](crate::Crawl::set_page_limit), so the node is left out.
    Hub,
    /// It kept failing, and you [skipped](crate::Answer::skip) it.
    Skipped,
}

/// The stated lengths of a node's two lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stated(pub(super) [u32; 2]);

impl Stated {
    const UNSTATED: u32 = u32::MAX;
    /// The count given cannot be a length. No crawl sees this many ids.
    pub(super) const ABSURD: u32 = u32::MAX - 1;
    pub(super) const NONE: Self = Self([Self::UNSTATED; 2]);

    pub(super) fn of(counts: Counts) -> Self {
        let narrow = |count| u32::try_from(count).map_or(Self::ABSURD, |n| n.min(Self::ABSURD));
        Self([counts.following, counts.followers].map(|n| n.map_or(Self::UNSTATED, narrow)))
    }

    #[inline]
    fn get(self, list: List) -> Option<usize> {
        let count = self.0[list as usize];
        (count < Self::ABSURD).then_some(count as usize)
    }

    /// The degree that they stand for. One count alone was given as the degree.
    #[inline]
    fn degree(self, view: View) -> Option<usize> {
        let following = self.get(List::Following)?;
        Some(match (view, self.get(List::Followers)) {
            (View::Union, Some(followers)) => following + followers,
            (View::Mutual, Some(followers)) => following.min(followers),
            _ => following,
        })
    }
}

/// What a node has in a view with two lists, beside the first.
#[derive(Debug, Clone, Default)]
pub(super) struct Both {
    pub(super) followers: Pages,
    /// The two lists combined, and their lengths, once both are whole.
    pub(super) neighbors: Pages,
    pub(super) lengths: [u32; 2],
}

/// A node that has been asked about.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub(super) status: Status,
    /// From its own answer.
    pub(super) counts: Stated,
    pub(super) following: Pages,
    pub(super) both: Option<Box<Both>>,
}

impl Entry {
    pub(super) const NONE: &Self = &Self {
        status: Status::Unfetched,
        counts: Stated::NONE,
        following: Pages::NONE,
        both: None,
    };

    /// Empty unless the node is `Listed`.
    #[inline]
    pub(super) fn neighbors(&self) -> &Pages {
        match (self.status, &self.both) {
            (Status::Listed, Some(both)) => &both.neighbors,
            (Status::Listed, None) => &self.following,
            _ => Pages::UNREAD,
        }
    }
}

/// The cell of `node` in a column that grows on demand.
pub(super) fn cell<T>(column: &mut Vec<T>, node: NodeId, empty: impl FnMut() -> T) -> &mut T {
    if column.len() <= node.index() {
        column.resize_with(node.index() + 1, empty);
    }
    &mut column[node.index()]
}

/// All that a sampling method sees of a [`Crawl`](crate::Crawl): its lists, pages and counts.
///
/// As a [`Graph`] it serves whole lists. [`pages`](Self::pages) has those that are read in part.
#[derive(Debug, Clone)]
pub struct Cache {
    pub(super) view: View,
    pub(super) offers: Offers,
    pub(super) page_limit: Option<u64>,
    pub(super) requests: u64,
    pub(super) spent: u64,
    pub(super) pages: u64,
    pub(super) paged: bool,
    pub(super) merged: bool,
    pub(super) log: Vec<Logged>,
    /// The nodes whose fetch has ended, in the order that it did.
    pub(super) fetched: Vec<NodeId>,
    entries: Vec<Entry>,
    /// One more than the node's place in `entries`, or 0. This and the next two are by node, and
    /// each is only as long as it has had to be.
    places: Vec<u32>,
    /// What lists and lookups stated, for each list.
    stated: [Vec<u32>; 2],
    pub(super) looked_up: Vec<Option<bool>>,
    pub(super) weighed: Map<NodeId, Weighed>,
    pub(super) marks: Marks,
}

impl Cache {
    pub(super) fn new(view: View, offers: Offers, page_limit: Option<u64>) -> Self {
        Self {
            view,
            offers,
            page_limit,
            requests: 0,
            spent: 0,
            pages: 0,
            paged: false,
            merged: false,
            log: Vec::new(),
            fetched: Vec::new(),
            entries: Vec::new(),
            places: Vec::new(),
            stated: Default::default(),
            looked_up: Vec::new(),
            weighed: Map::default(),
            marks: Marks::default(),
        }
    }

    /// How lists become neighbours.
    pub fn view(&self) -> View {
        self.view
    }

    /// What the source offers.
    pub fn offers(&self) -> &Offers {
        &self.offers
    }

    /// The most pages fetched of one node, if there is a limit.
    pub fn page_limit(&self) -> Option<u64> {
        self.page_limit
    }

    /// The requests answered so far. A failed one does not count.
    pub fn requests(&self) -> u64 {
        self.requests
    }

    /// The sum of their [prices](crate::Prices).
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The pages read. They outnumber the requests where those are batches.
    pub fn page_count(&self) -> u64 {
        self.pages
    }

    /// Whether any list has had a second page.
    pub fn is_paged(&self) -> bool {
        self.paged
    }

    /// Whether [`pages`](Self::pages) has the lists of every fetched node. A checkpoint of format 1
    /// kept only the neighbours that two lists came to.
    pub fn has_all_pages(&self) -> bool {
        !self.merged
    }

    /// The nodes whose fetch has ended, in the order that it did.
    pub fn fetched(&self) -> &[NodeId] {
        &self.fetched
    }

    /// Whether the lists of `node` were fetched, and what came back.
    #[inline]
    pub fn status(&self, node: NodeId) -> Status {
        self.entry(node).map_or(Status::Unfetched, |e| e.status)
    }

    /// Whether the fetch of `node` has ended, so that asking for its neighbours will not miss.
    #[inline]
    pub fn has(&self, node: NodeId) -> bool {
        self.status(node) != Status::Unfetched
    }

    /// What has been read of one list of `node`.
    #[inline]
    pub fn pages(&self, node: NodeId, list: List) -> &Pages {
        let pages = self.entry(node).and_then(|entry| match list {
            List::Following => Some(&entry.following),
            List::Followers => Some(&entry.both.as_ref()?.followers),
        });
        pages.unwrap_or(Pages::UNREAD)
    }

    /// The length that was stated for one list of `node`: by another node's list or a lookup, or
    /// else by its own answer. The first statement stands.
    #[inline]
    pub fn count(&self, node: NodeId, list: List) -> Option<usize> {
        let counts = self.counts(node);
        let is_degree = self.view.lists().len() == 2 && counts.get(List::Followers).is_none();
        counts.get(list).filter(|_| !is_degree)
    }

    /// The degree that another node's list or a lookup stated for `node`. Unlike
    /// [`stated_degree`](Graph::stated_degree), it does not change when the node is fetched.
    #[inline]
    pub fn listed_degree(&self, node: NodeId) -> Option<usize> {
        self.listed_counts(node).degree(self.view)
    }

    /// `None` until `node` has been in a lookup, and then whether that gave its summary.
    #[inline]
    pub fn looked_up(&self, node: NodeId) -> Option<bool> {
        *self.looked_up.get(node.index())?
    }

    #[inline]
    pub(super) fn listed_counts(&self, node: NodeId) -> Stated {
        let count = |column: &Vec<u32>| column.get(node.index()).copied();
        Stated([0, 1].map(|list| count(&self.stated[list]).unwrap_or(Stated::UNSTATED)))
    }

    #[inline]
    pub(super) fn counts(&self, node: NodeId) -> Stated {
        match self.listed_counts(node) {
            Stated::NONE => self.entry(node).map_or(Stated::NONE, |entry| entry.counts),
            listed => listed,
        }
    }

    /// Records the first statement about `node`. Says whether this was it.
    pub(super) fn state(&mut self, node: NodeId, counts: Stated) -> bool {
        let is_first = counts != Stated::NONE && self.listed_counts(node) == Stated::NONE;
        for (column, count) in self.stated.iter_mut().zip(counts.0) {
            if is_first && count != Stated::UNSTATED {
                *cell(column, node, || Stated::UNSTATED) = count;
            }
        }
        is_first
    }

    #[inline]
    pub(super) fn entry(&self, node: NodeId) -> Option<&Entry> {
        let place = self.places.get(node.index())?.checked_sub(1)?;
        self.entries.get(place as usize)
    }

    pub(super) fn entry_mut(&mut self, node: NodeId) -> &mut Entry {
        let place = cell(&mut self.places, node, || 0);
        if *place == 0 {
            self.entries.push(Entry::NONE.clone());
            *place = self.entries.len() as u32;
        }
        &mut self.entries[*place as usize - 1]
    }

    /// The nodes that have given a page, and have more.
    pub(super) fn partly_read(&self) -> usize {
        self.entries.len() - self.fetched.len()
    }

    /// Whether `want` has not been served, and a request could serve it.
    #[inline]
    pub fn lacks(&self, want: Want) -> bool {
        self.next_toward(want).is_some()
    }

    /// The next request toward `want`, as a page or a summary. `None` once it is served.
    pub(crate) fn next_toward(&self, want: Want) -> Option<Want> {
        let node = Some(want.node()).filter(|&node| !self.has(node))?;
        let in_turn = |list| Want::Page(node, list, self.pages(node, list).head_pages());
        match want {
            Want::Page(_, list, number) => {
                let is_numbered = self.offers.seek.is_some_and(|seek| number < seek.depth);
                let is_due =
                    self.view.lists().contains(&list) && !self.pages(node, list).has(number);
                is_due.then(|| if is_numbered { want } else { in_turn(list) })
            }
            Want::Summary(_) => {
                (self.offers.lookup.is_some() && self.looked_up(node).is_none()).then_some(want)
            }
            Want::Whole(_) => {
                let mut lists = self.view.lists().iter().copied();
                lists
                    .find(|&list| !self.pages(node, list).is_whole())
                    .map(in_turn)
            }
        }
    }

    pub(crate) fn price(&self, want: Want) -> u64 {
        let prices = self.offers.prices;
        u64::from(match want {
            Want::Summary(_) => prices.lookup,
            Want::Page(node, list, n) if n > self.pages(node, list).head_pages() => prices.seek,
            _ => prices.page,
        })
    }

    #[inline]
    fn whole(&self, node: NodeId) -> Result<&Pages, Missing> {
        match self.entry(node) {
            Some(entry) if entry.status != Status::Unfetched => Ok(entry.neighbors()),
            _ => Err(node.into()),
        }
    }
}

impl Graph for Cache {
    type Miss = Missing;

    #[inline]
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Missing> {
        Ok(self.whole(node)?.head())
    }

    #[inline]
    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Missing> {
        Ok(self.whole(node)?.contains(other))
    }

    #[inline]
    fn linked(&self, from: NodeId, to: NodeId) -> Result<bool, Missing> {
        let list = self.whole(to)?;
        Ok(match self.view {
            View::Out => list.is_whole(),
            _ => list.contains(from),
        })
    }

    #[inline]
    fn weights(&self, node: NodeId) -> Result<Option<Weights<'_>>, Missing> {
        Ok(self.neighbor_weights(node, self.degree(node)?))
    }

    #[inline]
    fn weight_ratio(&self, from: NodeId, to: NodeId) -> Result<f64, Missing> {
        Ok(match self.view {
            View::Out => self.linked(from, to)?.into(),
            _ => self.weight(to, from)? / self.weight(from, to)?,
        })
    }

    #[inline]
    fn stated_degree(&self, node: NodeId) -> Option<usize> {
        self.counts(node).degree(self.view)
    }
}
