//! A crawl as plain facts, for saving it and checking one that is read back.

use super::{Cache, Crawl, Fact};
use crate::{Key, List, NodeId, Offers, OffersError, Prices, Seek, Set, View, Want};

/// All that a [`Crawl`] holds. With the `serde` feature this is its serialised form, whose names
/// are permanent.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stored<'a, K, P> {
    /// How lists become neighbours.
    pub view: View,
    /// The most that may be spent.
    pub budget: Option<u64>,
    /// The most pages fetched of one node.
    pub page_limit: Option<u64>,
    /// [`Offers::lookup`].
    pub lookup: Option<u32>,
    /// The page size and depth of [`Offers::seek`].
    pub seek: Option<[u32; 2]>,
    /// The first and last of [`Offers::ids`].
    pub id_range: Option<[u64; 2]>,
    /// The prices of a page, a page out of turn, and a lookup.
    pub prices: [u32; 3],
    /// Your ids, by the crawl's numbers.
    pub ids: Vec<K>,
    /// What lists showed of each node, by number. The tuple keeps `Some(())` apart from `None`,
    /// which most formats write alike.
    pub profiles: Vec<Option<(P,)>>,
    /// What each node's own answer, or a lookup, showed.
    pub own_profiles: Vec<(NodeId, P)>,
    /// Every answer, in order.
    pub facts: Vec<Fact<'a>>,
    /// The requests still to make: a node, and its list and page unless it is to be looked up.
    pub pending: Vec<(NodeId, Option<(List, u32)>)>,
}

/// Why what was [stored](Stored) is no crawl.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoredError {
    /// Two nodes have one id.
    #[error("an id stands twice")]
    RepeatedId,
    /// A number is not that of an id.
    #[error("it names a node that has no id")]
    UnknownNode,
    /// A fact repeats or contradicts an earlier one.
    #[error("an answer is not one that a fetch could have given")]
    Contradiction,
    /// The offers are refused.
    #[error(transparent)]
    Offers(#[from] OffersError),
}

impl<K, P> Crawl<K, P> {
    /// All that it holds, borrowed.
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "only serde writes it")
    )]
    fn stored(&self) -> Stored<'_, &K, &P> {
        let offers = &self.cache.offers;
        let pending = |&want: &Want| match want {
            Want::Page(node, list, number) => (node, Some((list, number))),
            _ => (want.node(), None),
        };
        Stored {
            view: self.cache.view,
            budget: self.budget,
            page_limit: self.cache.page_limit,
            lookup: offers.lookup,
            seek: offers.seek.map(|seek| [seek.page_size, seek.depth]),
            id_range: offers.ids.as_ref().map(|ids| [*ids.start(), *ids.end()]),
            prices: [offers.prices.page, offers.prices.seek, offers.prices.lookup],
            ids: self.ids.keys().iter().collect(),
            profiles: Vec::from_iter(self.profiles.iter().map(|p| Some((p.as_ref()?,)))),
            own_profiles: self.own_profiles.iter().map(|(&v, p)| (v, p)).collect(),
            facts: self.cache.facts().collect(),
            pending: self.sent.iter().chain(&self.queued).map(pending).collect(),
        }
    }
}

impl<K: Key, P> TryFrom<Stored<'_, K, P>> for Crawl<K, P> {
    type Error = StoredError;

    fn try_from(stored: Stored<'_, K, P>) -> Result<Self, StoredError> {
        let [page, seek, lookup] = stored.prices;
        let offers = Offers {
            lookup: stored.lookup,
            seek: stored
                .seek
                .map(|[page_size, depth]| Seek { page_size, depth }),
            ids: stored.id_range.map(|[first, last]| first..=last),
            prices: Prices { page, seek, lookup },
        };
        offers.check()?;
        let mut crawl = Self::new();
        crawl.cache = Cache::new(stored.view, offers, stored.page_limit);
        crawl.budget = stored.budget;
        for (number, id) in stored.ids.into_iter().enumerate() {
            if crawl.intern(id).index() != number {
                return Err(StoredError::RepeatedId);
            }
        }
        let seen = crawl.seen();
        let owners = stored.own_profiles.iter().map(|(node, _)| node);
        let mut named = owners.chain(stored.pending.iter().map(|(node, _)| node));
        if stored.profiles.len() > seen
            || named.any(|node| node.index() >= seen)
            || !stored.facts.iter().all(|fact| fact.is_within(seen))
        {
            return Err(StoredError::UnknownNode);
        }
        if !stored.facts.into_iter().all(|fact| crawl.cache.learn(fact)) {
            return Err(StoredError::Contradiction);
        }
        crawl.profiles = Vec::from_iter(stored.profiles.into_iter().map(|p| Some(p?.0)));
        crawl.own_profiles = stored.own_profiles.into_iter().collect();
        let mut asked = Set::default();
        for (node, page) in stored.pending {
            let want = page.map_or(Want::Summary(node), |(list, n)| Want::Page(node, list, n));
            let next = crawl.cache.next_toward(want);
            crawl.queued.extend(next.filter(|&next| asked.insert(next)));
        }
        Ok(crawl)
    }
}

#[cfg(feature = "serde")]
impl<K: serde::Serialize, P: serde::Serialize> serde::Serialize for Crawl<K, P> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, K, P> serde::Deserialize<'de> for Crawl<K, P>
where
    K: serde::Deserialize<'de> + Key,
    P: serde::Deserialize<'de>,
{
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(Stored::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
