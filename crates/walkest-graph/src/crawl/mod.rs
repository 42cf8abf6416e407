//! The lists fetched so far, and what they cost.

mod answer;
mod cache;
mod fact;
mod interner;
mod missing;
mod node;
mod offers;
mod pages;
mod record;
mod request;
mod stored;
mod tally;
mod weights;

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

pub(crate) use answer::Body;
pub use answer::{Answer, Counts, Neighbor, Summary};
pub use cache::{Cache, Status};
pub use fact::Fact;
use interner::Interner;
pub use missing::{Missing, Want};
pub use node::{Adjacent, Node, Unknowns};
pub use offers::{Offers, OffersError, Prices, Seek};
use pages::Marks;
pub use pages::Pages;
pub use request::{List, Request, View};
pub use stored::{Stored, StoredError};
pub use tally::Tally;

use crate::{Graph, NodeId};

/// Your id for a node: any type that can be hashed, compared and cloned.
pub trait Key: Hash + Eq + Clone {}

impl<K: Hash + Eq + Clone> Key for K {}

/// The part of a network fetched so far: one cache for every chain, and one budget.
///
/// A crawl is plain data and holds no client. `K` is your id for a node and `P` your profile of
/// one. See the [crate's front page](crate) for an example.
#[derive(Debug, Clone)]
pub struct Crawl<K, P = ()> {
    pub(crate) cache: Cache,
    budget: Option<u64>,
    ids: Interner<K>,
    /// What lists showed of their entries, by node.
    profiles: Vec<Option<P>>,
    /// From each node's own answer, or a lookup. Those above may say less.
    own_profiles: BTreeMap<NodeId, P>,
    /// The fetches under way: those sent, then those to send. Keeping them here lets a run that
    /// was cut off finish them first, and so reach the same result.
    pub(crate) sent: Vec<Want>,
    pub(crate) queued: VecDeque<Want>,
}

impl<K, P> Default for Crawl<K, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, P> Crawl<K, P> {
    /// An empty crawl of a network with one list a node, and no budget.
    pub fn new() -> Self {
        Self::with_view(View::Listed)
    }

    /// An empty crawl of this view of a network, with no budget.
    pub fn with_view(view: View) -> Self {
        Self {
            cache: Cache::new(view, Offers::default(), None),
            budget: None,
            ids: Interner::new(),
            profiles: Vec::new(),
            own_profiles: BTreeMap::new(),
            sent: Vec::new(),
            queued: VecDeque::new(),
        }
    }

    /// Its lists, pages and counts, and its settings.
    #[inline]
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Says what the source can do beyond the next page of a list.
    ///
    /// # Errors
    /// If a price or a size is 0, or the numbers of the pages already read would change.
    pub fn set_offers(&mut self, offers: Offers) -> Result<(), OffersError> {
        offers.check()?;
        if self.cache.paged && offers.seek != self.cache.offers.seek {
            return Err(OffersError::SeekingChanged);
        }
        if offers != self.cache.offers {
            self.cancel_requests();
        }
        self.cache.offers = offers;
        Ok(())
    }

    /// The most that the crawl may spend, all told.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Sets the most that the crawl may spend, counting what it has. A request costs 1, unless
    /// the [offers](Self::set_offers) give it another price.
    pub fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
    }

    /// Forgets the requests that failed or were never sent, which the next run would make first.
    pub fn cancel_requests(&mut self) {
        self.sent.clear();
        self.queued.clear();
    }

    /// The requests answered so far. A failed one does not count.
    pub fn requests(&self) -> u64 {
        self.cache.requests
    }

    /// What is left of the budget, if there is one.
    pub fn remaining(&self) -> Option<u64> {
        Some(self.budget?.saturating_sub(self.cache.spent))
    }

    /// Makes a node with more pages than this a [`Status::Hub`], which is left out of the
    /// population like a private one. There is no limit by default. It defines the population, so
    /// it has no effect once anything has been fetched.
    pub fn set_page_limit(&mut self, pages: u64) {
        if self.cache.clock() == 0 {
            self.cache.page_limit = Some(pages);
        }
    }

    /// The number of ids seen, fetched or not. The crawl's nodes are numbered below it.
    pub fn seen(&self) -> usize {
        self.ids.keys().len()
    }

    /// Those ids, by the crawl's numbers.
    pub fn ids(&self) -> &[K] {
        self.ids.keys()
    }

    /// Every profile that it holds. A node may have two: from a list, and its own.
    pub fn profiles(&self) -> impl Iterator<Item = &P> {
        (self.profiles.iter().flatten()).chain(self.own_profiles.values())
    }

    /// Whether the fetch of `node` has ended, so that asking for its neighbours will not miss.
    #[inline]
    pub fn has(&self, node: NodeId) -> bool {
        self.cache.has(node)
    }
}

impl<K: Key, P> Crawl<K, P> {
    /// The crawl's number for `id`, which it gives now if the id is new. This fetches nothing.
    pub fn intern(&mut self, id: K) -> NodeId {
        self.ids.intern(id)
    }

    /// The [cache](Self::cache), and a function that [interns](Self::intern) ids while it is lent.
    pub fn cache_and_interner(&mut self) -> (&Cache, impl FnMut(K) -> NodeId) {
        (&self.cache, |id| self.ids.intern(id))
    }

    /// The crawl's number for `id`, if it has seen the id.
    pub fn number(&self, id: &K) -> Option<NodeId> {
        self.ids.get(id)
    }

    /// Gives up on the requests that failed in the last run, as [`Answer::skip`] would have, and
    /// returns the ids of the nodes that are now left out.
    pub fn skip_failed(&mut self) -> Vec<K> {
        let mut skipped = Vec::new();
        for want in std::mem::take(&mut self.sent) {
            if let Want::Summary(node) = want {
                self.cache.learn(Fact::LookedUp(vec![(node, false)].into()));
            } else if self.cache.learn(Fact::Closed(want.node(), Status::Skipped)) {
                skipped.push(self.node(want.node()).id().clone());
            }
        }
        skipped
    }
}

impl<K, P> Graph for Crawl<K, P> {
    type Miss = Missing;

    #[inline]
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Missing> {
        self.cache.neighbors(node)
    }

    #[inline]
    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Missing> {
        self.cache.lists(node, other)
    }

    #[inline]
    fn linked(&self, from: NodeId, to: NodeId) -> Result<bool, Missing> {
        self.cache.linked(from, to)
    }

    #[inline]
    fn weights(&self, node: NodeId) -> Result<Option<crate::Weights<'_>>, Missing> {
        self.cache.weights(node)
    }

    #[inline]
    fn weight_ratio(&self, from: NodeId, to: NodeId) -> Result<f64, Missing> {
        self.cache.weight_ratio(from, to)
    }

    #[inline]
    fn stated_degree(&self, node: NodeId) -> Option<usize> {
        self.cache.stated_degree(node)
    }
}
