//! What a source offers beyond the next page of a list, and at what price.

use std::ops::RangeInclusive;

/// What your API can do, and what each kind of request costs. The default is pages by cursor, at
/// a price of 1.
///
/// Counts need no declaration: give them with an [`Answer`](crate::Answer) whenever you have them.
///
/// ```
/// use walkest_graph::Offers;
///
/// let bluesky = Offers::default().lookups(25);
/// let github = Offers::default().seeking(100, u32::MAX).lookups(1).ids(1..=200_000_000);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offers {
    /// The most ids in one [lookup](crate::Request::lookup), if there are lookups.
    pub lookup: Option<u32>,
    /// Which pages can be asked for [by number](crate::Request::page).
    pub seek: Option<Seek>,
    /// The numbers from which ids can be drawn, of which some are in use.
    pub ids: Option<RangeInclusive<u64>>,
    /// What the budget counts for each kind of request.
    pub prices: Prices,
}

/// Which pages of a list can be asked for by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seek {
    /// The entries of every page but the last.
    pub page_size: u32,
    /// How many pages have a number. Later ones are reached by cursor.
    pub depth: u32,
}

/// What the budget counts for each kind of request. Each is at least 1.
///
/// Trying a drawn id costs a lookup, or a page where there are no lookups.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prices {
    /// The next page of a list.
    pub page: u32,
    /// A page further on, asked for by number.
    pub seek: u32,
    /// One lookup, however many ids it holds.
    pub lookup: u32,
}

impl Default for Prices {
    fn default() -> Self {
        Self {
            page: 1,
            seek: 1,
            lookup: 1,
        }
    }
}

/// Why [`Offers`] were refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OffersError {
    /// This must be at least 1.
    #[error("{0} must be at least 1")]
    Zero(&'static str),
    /// The pages already read may not be those that the numbers stand for.
    #[error("seeking cannot change once a list has had a second page")]
    SeekingChanged,
}

impl Offers {
    /// One request gives the counts and profiles of up to `ids` nodes.
    #[must_use]
    pub fn lookups(mut self, ids: u32) -> Self {
        self.lookup = Some(ids);
        self
    }

    /// Each of the first `depth` pages of a list can be asked for by number. Every page but the
    /// last holds `page_size` entries.
    #[must_use]
    pub fn seeking(mut self, page_size: u32, depth: u32) -> Self {
        self.seek = Some(Seek { page_size, depth });
        self
    }

    /// Every node's id stands for one of these numbers.
    #[must_use]
    pub fn ids(mut self, numbers: RangeInclusive<u64>) -> Self {
        self.ids = Some(numbers);
        self
    }

    /// Requests cost this much of the budget.
    #[must_use]
    pub fn prices(mut self, prices: Prices) -> Self {
        self.prices = prices;
        self
    }

    pub(super) fn check(&self) -> Result<(), OffersError> {
        let Prices { page, seek, lookup } = self.prices;
        let ids = self.ids.as_ref().map(|ids| u32::from(!ids.is_empty()));
        let counts = [
            (Some(page.min(seek).min(lookup)), "a price"),
            (self.lookup, "the ids in a lookup"),
            (self.seek.map(|seek| seek.page_size), "the size of a page"),
            (self.seek.map(|seek| seek.depth), "the depth of seeking"),
            (ids, "the number of ids to draw from"),
        ];
        match counts.into_iter().find(|&(count, _)| count == Some(0)) {
            Some((_, name)) => Err(OffersError::Zero(name)),
            None => Ok(()),
        }
    }
}
