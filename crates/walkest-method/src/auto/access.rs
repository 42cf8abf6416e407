//! How the method reads a node: all of a short list, and of a long one only the entries that it draws.
//!
//! A node has a *slot* for each entry that its lists may have. Where a list is not read whole, the
//! number of slots is a bound from its stated count, and a slot past its end is *empty*.

use walkest_graph::{
    Cache, Graph, List, Miss, Missing, NodeId, Prices, Seek, Set, Status, View, Want,
};

use super::Tuning;
use super::audit::Audit;

/// The least rate, as a share of the usual one, at which anything taken on trust is checked.
pub(super) const LEAST_AUDIT: f64 = 0.01;
/// Stated counts with a larger root mean square relative error are ignored.
const MOST_ERROR: f64 = 0.75;
/// The entries of lists are looked up only if one unit of price looks up this many.
const LEAST_LOOKUP: f64 = 8.0;
/// The slots that are read together, until the size of a page is known.
const USUAL_PAGE: usize = 32;
/// Every list of up to this many pages may be read, however small the budget.
const LEAST_DEPTH: usize = 5;

/// One entry of one node's list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) list: List,
    pub(super) node: NodeId,
}

/// The slots of a node that shows its lists. It depends on the node alone, and not on how much
/// of it happens to be in the cache.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slots {
    /// For each list.
    pub(super) counts: [usize; 2],
    /// Whether each list has been read whole, so that its slots are just its entries.
    pub(super) known: [bool; 2],
    /// The share `h` of a node's usual flow that passes through it. It is 0 for a *hub*: a node
    /// whose lists cost too much to read.
    pub(super) conductance: f64,
}

impl Slots {
    #[inline]
    pub(super) fn total(self) -> usize {
        self.counts[0] + self.counts[1]
    }

    #[inline]
    pub(super) fn is_hub(self) -> bool {
        self.conductance == 0.0
    }

    #[inline]
    pub(super) fn is_known(self, list: List) -> bool {
        self.known[list as usize]
    }
}

/// The rules by which nodes are read. They are fixed for one round, or one step of a walk.
#[derive(Debug, Clone, Copy)]
pub(super) struct Access {
    /// Whether follows are taken as a multigraph, in which the two lists are read apart.
    pub(super) two_lists: bool,
    /// The factor from a count to a number of slots. With none, lists are read whole.
    padding: Option<f64>,
    /// The entries on a page, once a list has had a second one.
    pub(super) page: Option<usize>,
    /// The most pages that are read in order of one node.
    pub(super) depth: usize,
    /// The pages that one request has brought, on average, or 1. Costs are planned as if each were a request.
    pub(super) batch: f64,
    /// What has been spent, in those terms.
    pub(super) spent: f64,
    /// The slots that are read together.
    pub(super) block: usize,
    /// Whether a statistic of links has been planned for.
    pub(super) links: bool,
    seek: Option<Seek>,
    prices: Prices,
    /// The ids in a lookup.
    lookup: Option<usize>,
    /// The rate at which stated degrees are checked, if nodes are valued by them before they are fetched.
    pub(super) stated: Option<f64>,
    /// Whether those degrees come from lookups.
    pub(super) looks_up: bool,
    /// The rate at which a list that was read in part is read to its end.
    audit: f64,
    /// A larger stated degree is not believed: taken on trust, it could swamp all that is known.
    largest: usize,
    cheap_pages: f64,
    conductance_power: f64,
}

/// What is known of the source, from which each [`Access`] is made.
#[derive(Debug, Clone, Default)]
pub(super) struct Source {
    audit: Audit,
    page: Option<usize>,
    /// Whether a list has stated the degree of an entry.
    lists_state: bool,
    /// Whether any count has been stated.
    has_counts: bool,
    /// Whether a statistic needs whole lists. This cannot change once the method has begun.
    pub(super) whole_lists: bool,
}

impl Source {
    /// Learns the size of a page, and whether lists state degrees, from a node that has been read.
    pub(super) fn notice(&mut self, cache: &Cache, node: NodeId) {
        self.has_counts |= cache.stated_degree(node).is_some();
        for &list in cache.view().lists() {
            let pages = cache.pages(node, list);
            let full = pages.head_pages() as usize - usize::from(pages.is_whole());
            if let Some(size) = pages.head().len().checked_div(pages.head_pages() as usize)
                && full > 0
            {
                self.page = self.page.max(Some(size.max(1)));
            }
            let is_stated =
                |&v: &NodeId| cache.listed_degree(v).is_some() && cache.looked_up(v) != Some(true);
            self.lists_state |= pages.head().iter().take(4).any(is_stated);
        }
    }

    /// The rules for a crawl that will spend about `horizon`.
    pub(super) fn access(&mut self, cache: &Cache, horizon: f64, tuning: &Tuning) -> Access {
        let (offers, audit) = (cache.offers(), &mut self.audit);
        let page = offers.seek.map(|seek| seek.page_size as usize);
        let page = page.filter(|_| cache.is_paged()).or(self.page);
        audit.update(cache, page.unwrap_or(usize::MAX));
        let view = cache.view();
        let batch = (cache.page_count() as f64 / cache.requests().max(1) as f64).max(1.0);
        let two_lists = view == View::Union && cache.has_all_pages() && !self.whole_lists;
        let in_part = (two_lists || view == View::Listed) && !self.whole_lists;
        let cheap_lookups = |ids| f64::from(ids) >= LEAST_LOOKUP * f64::from(offers.prices.lookup);
        let looks_up = !self.lists_state && offers.lookup.is_some_and(cheap_lookups);
        let rate = |error: f64| LEAST_AUDIT + tuning.audit_per_error * error;
        let error = match two_lists || view == View::Listed {
            true => audit.count_error(),
            false => audit.count_error().max(audit.degree_error()),
        };
        let stated = (error < MOST_ERROR && (looks_up || self.lists_state)).then(|| rate(error));
        let share = match self.has_counts || offers.lookup.is_some() {
            true => tuning.depth_share,
            false => tuning.blind_depth_share,
        };
        let depth = (share * horizon / f64::from(offers.prices.page)) as usize;
        let window = offers
            .lookup
            .filter(|_| looks_up)
            .map_or(USUAL_PAGE, |ids| ids as usize);
        Access {
            two_lists,
            padding: (audit.padding()).filter(|_| in_part && cache.page_limit().is_none()),
            page,
            depth: (cache.page_limit()).map_or(depth.max(LEAST_DEPTH), |_| usize::MAX),
            block: page
                .unwrap_or(usize::MAX)
                .min(window.max(page.filter(|_| !looks_up).unwrap_or(0))),
            links: self.whole_lists,
            batch,
            spent: batch * cache.spent() as f64,
            seek: offers.seek,
            prices: offers.prices,
            lookup: offers.lookup.map(|ids| ids as usize),
            stated,
            looks_up: looks_up && stated.is_some(),
            audit: LEAST_AUDIT + tuning.completion_per_error * error.max(audit.degree_error()),
            largest: (cache.requests() as usize).max(100).saturating_mul(10_000),
            cheap_pages: tuning.cheap_pages,
            conductance_power: tuning.conductance_power,
        }
    }
}

impl Access {
    /// The same rules, once counts have been found to be too low, if they `are_low`.
    #[cfg(test)]
    pub(super) fn padded(mut self, are_low: bool) -> Self {
        self.padding = self.padding.map(|_| if are_low { 1.1 } else { 1.0 });
        self
    }

    /// The lists that hold slots. Two lists that are combined count as one.
    #[inline]
    pub(super) fn lists(&self) -> &'static [List] {
        match self.two_lists {
            true => View::Union.lists(),
            false => View::Listed.lists(),
        }
    }

    /// The entry that returns this one of the node `from`.
    #[inline]
    pub(super) fn reverse(&self, from: NodeId, entry: Entry) -> Entry {
        let list = match (self.two_lists, entry.list) {
            (true, List::Following) => List::Followers,
            _ => List::Following,
        };
        Entry { list, node: from }
    }

    fn is_combined(&self, cache: &Cache) -> bool {
        !self.two_lists && cache.view().lists().len() == 2
    }

    /// The entries of one list that have been read in order.
    #[inline]
    pub(super) fn head<'c>(&self, cache: &'c Cache, node: NodeId, list: List) -> &'c [NodeId] {
        match self.is_combined(cache) {
            true => cache.neighbors(node).unwrap_or_default(),
            false => cache.pages(node, list).head(),
        }
    }

    /// Whether `entry` is among those that have been read of `node`.
    #[inline]
    pub(super) fn has(&self, cache: &Cache, node: NodeId, entry: Entry) -> bool {
        match self.is_combined(cache) {
            true => cache.lists(node, entry.node) == Ok(true),
            false => cache.pages(node, entry.list).contains(entry.node),
        }
    }

    /// Whether `node` returns a link by `entry`. A list that is not known is trusted to.
    #[inline]
    pub(super) fn returns(&self, cache: &Cache, node: NodeId, slots: Slots, entry: Entry) -> bool {
        match slots.is_known(entry.list) {
            true => self.has(cache, node, entry),
            false => slots.is_hub() || slots.counts[entry.list as usize] > 0,
        }
    }

    /// The entry in one slot, or `None` if that is empty.
    #[inline]
    pub(super) fn slot(
        &self,
        cache: &Cache,
        node: NodeId,
        list: List,
        index: usize,
    ) -> Result<Option<NodeId>, Missing> {
        if cache.has(node) || self.is_combined(cache) {
            return Ok(self.head(cache, node, list).get(index).copied());
        }
        let entry = cache.pages(node, list).get(index, self.seek);
        entry.map_err(|page| Want::Page(node, list, page).into())
    }

    /// The degree by which `node` is valued until it is fetched.
    #[inline]
    pub(super) fn stated_degree(&self, cache: &Cache, node: NodeId) -> Option<usize> {
        self.stated?;
        let is_credible = |degree: &usize| (1..=self.largest).contains(degree);
        cache.listed_degree(node).filter(is_credible)
    }

    /// Looks up whichever of `nodes` have no stated degree yet, if that is how degrees are learnt.
    pub(super) fn look_up(
        &self,
        cache: &Cache,
        nodes: impl Iterator<Item = NodeId>,
    ) -> Result<(), Missing> {
        let wants = nodes.map(Want::Summary).take_while(|_| self.looks_up);
        let missing: Missing = wants.filter(|&want| cache.lacks(want)).collect();
        if missing == Missing::default() {
            Ok(())
        } else {
            Err(missing)
        }
    }

    /// The conductance of a node with this many entries.
    #[inline]
    pub(super) fn conductance(&self, entries: usize) -> f64 {
        let Some(page) = self.page else {
            let lookups = self
                .lookup
                .filter(|_| self.looks_up)
                .map_or(0, |ids| entries / ids);
            return f64::from(lookups <= self.depth.saturating_mul(4));
        };
        let numbered = self.seek.filter(|_| self.padding.is_some());
        let in_order =
            entries.saturating_sub(numbered.map_or(0, |seek| seek.depth as usize * page));
        let pages = in_order as f64 / page as f64;
        if pages > self.depth as f64 {
            0.0
        } else if pages <= self.cheap_pages {
            1.0
        } else {
            (self.cheap_pages / pages).powf(self.conductance_power)
        }
    }

    /// Reads `node` as far as it takes to know its slots. `None` if it shows no list.
    pub(super) fn slots(&self, cache: &Cache, node: NodeId) -> Result<Option<Slots>, Missing> {
        if !matches!(cache.status(node), Status::Unfetched | Status::Listed) {
            return Ok(None);
        }
        let count = |list| cache.count(node, list);
        let is_longer = || count(List::Followers) > count(List::Following);
        let first = match self.two_lists && cache.listed_degree(node).is_some() && is_longer() {
            true => List::Followers,
            false => List::Following,
        };
        let pages = cache.pages(node, first);
        if pages.head_pages() == 0 && !cache.has(node) {
            return Err(Want::Page(node, first, 0).into());
        }
        let is_single = pages.is_whole() && pages.head_pages() == 1;
        if is_single && cache.view().lists().len() == 1 {
            return self.whole(cache, node, self.conductance(pages.head().len()));
        }
        // A lookup costs no less than the one page that would finish most short lists.
        if count(first).is_none() && !is_single && cache.lacks(Want::Summary(node)) {
            return Err(Want::Summary(node).into());
        }
        let page = self.page.unwrap_or(USUAL_PAGE);
        let is_refuted = |count: usize| match is_single {
            true => pages.head().is_empty() && count > 0,
            false => count <= page / 2 || count > self.largest,
        };
        let [Some(following), followers] = [List::Following, List::Followers].map(count) else {
            return self.whole(cache, node, 1.0);
        };
        let counts = [
            following,
            followers
                .filter(|_| cache.view().lists().len() == 2)
                .unwrap_or(0),
        ];
        let entries = counts[0] + counts[1];
        if is_refuted(counts[first as usize]) || entries == 0 {
            return self.whole(cache, node, 1.0);
        }
        let paged = Self {
            page: Some(page),
            ..*self
        };
        let mut slots = Slots {
            counts,
            known: [false, !self.two_lists],
            conductance: paged.conductance(entries),
        };
        if slots.is_hub() {
            return Ok(Some(slots));
        }
        let Some(padding) = self.padding else {
            return self.whole(cache, node, slots.conductance);
        };
        let slack = usize::from(padding > 1.0);
        slots.counts = counts.map(|count| (count as f64 * padding) as usize + slack);
        slots.counts[1] *= usize::from(self.two_lists);
        if is_single {
            (slots.counts[first as usize], slots.known[first as usize]) =
                (pages.head().len(), true);
        }
        Ok(Some(slots).filter(|slots| slots.total() > 0))
    }

    /// The slots of a node that is read whole, unless it proves to be a hub.
    fn whole(
        &self,
        cache: &Cache,
        node: NodeId,
        conductance: f64,
    ) -> Result<Option<Slots>, Missing> {
        let mut counts = [0; 2];
        for &list in self.lists() {
            counts[list as usize] = self.head(cache, node, list).len();
        }
        let known = [cache.has(node) && conductance > 0.0; 2];
        if cache.has(node) {
            let slots = Slots {
                counts,
                known,
                conductance,
            };
            return Ok(Some(slots).filter(|slots| slots.total() > 0));
        }
        if pages_read(cache, node) < self.depth {
            return Err(next_page(cache, node));
        }
        Ok(Some(Slots {
            counts,
            known,
            conductance: 0.0,
        }))
    }

    /// The chance of reading to its end a node that has been read in part, if a draw of it at the
    /// usual rate would have this `weight`. It falls as the root of the price.
    pub(super) fn audit_chance(&self, cache: &Cache, node: NodeId, weight: f64) -> f64 {
        let entries = cache.stated_degree(node).unwrap_or(usize::MAX);
        let pages = entries.div_ceil(self.page.unwrap_or(USUAL_PAGE));
        let is_affordable = pages <= self.depth;
        f64::from(is_affordable) * weight * self.audit / (pages.max(1) as f64).sqrt()
    }

    /// What one of the requests in `want` adds to the bill.
    fn price(&self, want: Want) -> f64 {
        match want {
            Want::Summary(_) => f64::from(self.prices.lookup) / self.lookup.unwrap_or(1) as f64,
            _ => f64::from(self.prices.page),
        }
    }

    /// What it costs to try one id.
    pub(super) fn price_of_trial(&self) -> f64 {
        let page = f64::from(self.prices.page);
        self.lookup
            .map_or(page, |_| self.price(Want::Summary(NodeId(0))).min(page))
    }

    /// Whether the id of `node` is in use, as far as the cheapest request tells.
    pub(super) fn is_in_use(&self, cache: &Cache, node: NodeId) -> Result<bool, Missing> {
        let by_lookup = self.price_of_trial() < f64::from(self.prices.page);
        if by_lookup && cache.lacks(Want::Summary(node)) {
            return Err(Want::Summary(node).into());
        }
        match cache.looked_up(node) {
            Some(true) if !cache.has(node) => Ok(true),
            _ => Ok(self.slots(cache, node)?.is_some()),
        }
    }
}

/// The pages of `node` that have been read in order.
pub(super) fn pages_read(cache: &Cache, node: NodeId) -> usize {
    let pages = |&list: &List| cache.pages(node, list).head_pages() as usize;
    cache.view().lists().iter().map(pages).sum()
}

/// The next page of each list of `node` that has more.
pub(super) fn next_page(cache: &Cache, node: NodeId) -> Missing {
    let lists = cache.view().lists().iter();
    let next = lists.map(|&list| Want::Page(node, list, cache.pages(node, list).head_pages()));
    next.filter(|&want| cache.lacks(want)).take(1).collect()
}

/// The price of what one part of the method has asked for.
#[derive(Debug, Clone, Default)]
pub(super) struct Bill {
    asked: Set<Want>,
    pub(super) total: f64,
}

impl Bill {
    /// Adds whatever is new in `missing` to the bill, and all of it to `all`.
    pub(super) fn add(&mut self, access: &Access, missing: Missing, all: &mut Missing) {
        let new = missing.wants().filter(|&want| self.asked.insert(want));
        self.total += new.map(|want| access.price(want)).sum::<f64>();
        *all = std::mem::take(all).and(missing);
    }

    /// Forgets what was asked for, once it has all come.
    pub(super) fn clear(&mut self) {
        self.asked.clear();
    }
}
