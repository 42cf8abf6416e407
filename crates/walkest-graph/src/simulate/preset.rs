//! What real services offer, and how fast they may be asked.

use std::time::Duration;

/// So many requests in so much time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RateLimit {
    /// The most requests.
    pub requests: u32,
    /// The time.
    pub period: Duration,
}

impl RateLimit {
    const fn new(requests: u32, minutes: u64) -> Self {
        let period = Duration::from_secs(60 * minutes);
        Self { requests, period }
    }

    /// The requests a second that can be kept up.
    pub const fn per_second(self) -> f64 {
        self.requests as f64 / self.period.as_secs_f64()
    }
}

/// What a real service offers, for a [`SimulatedApi`](super::SimulatedApi::preset) to imitate.
///
/// ```
/// use walkest_graph::simulate::Preset;
///
/// let bluesky = Preset::named("bluesky").ok_or("no such preset")?;
/// assert_eq!(bluesky.time(30_000, 0).as_secs(), 50 * 60);
/// # Ok::<(), &str>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    /// Its name, in lower case.
    pub name: &'static str,
    /// The entries on a page, unless a list comes whole.
    pub page_size: Option<u32>,
    /// Whether a list shows the profile and the counts of each entry.
    pub profiles: bool,
    /// The most ids in a lookup, if there are lookups.
    pub lookup: Option<u32>,
    /// Whether any page can be asked for by number.
    pub seeking: bool,
    /// If ids can be drawn, how many numbers there are for each node. No service says how many of
    /// its ids are in use and have a link, so this is an assumption.
    pub ids_per_node: Option<u32>,
    /// The limit on all requests, for one token.
    pub rate: RateLimit,
    /// A further limit on pages that are asked for by cursor.
    pub cursor_rate: Option<RateLimit>,
}

impl Preset {
    /// `getFollows`, `getFollowers` and `getProfiles`. Only the last states counts. The limit is
    /// that of an account's host.
    pub const BLUESKY: Self = Self {
        name: "bluesky",
        page_size: Some(100),
        profiles: false,
        lookup: Some(25),
        seeking: false,
        ids_per_node: None,
        rate: RateLimit::new(3000, 5),
        cursor_rate: None,
    };

    /// One server of version 4.3 or later, with the limits that it comes with.
    pub const MASTODON: Self = Self {
        name: "mastodon",
        page_size: Some(80),
        profiles: true,
        lookup: Some(40),
        seeking: false,
        ids_per_node: None,
        rate: RateLimit::new(300, 5),
        cursor_rate: Some(RateLimit::new(300, 15)),
    };

    /// The REST API, with a personal token. A user's counts take a request of their own.
    pub const GITHUB: Self = Self {
        name: "github",
        page_size: Some(100),
        profiles: false,
        lookup: Some(1),
        seeking: true,
        ids_per_node: Some(10),
        rate: RateLimit::new(5000, 60),
        cursor_rate: None,
    };

    /// `GetFriendList` of the Web API, which gives a whole list.
    pub const STEAM: Self = Self {
        name: "steam",
        page_size: None,
        profiles: false,
        lookup: None,
        seeking: false,
        ids_per_node: Some(10),
        rate: RateLimit::new(100_000, 24 * 60),
        cursor_rate: None,
    };

    /// Every preset.
    pub const ALL: &[Self] = &[Self::BLUESKY, Self::MASTODON, Self::GITHUB, Self::STEAM];

    /// The preset of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// How long `requests` take at an even pace within the limits, if `by_cursor` of them are for
    /// pages by cursor.
    pub fn time(&self, requests: u64, by_cursor: u64) -> Duration {
        let seconds = |count: u64, rate: RateLimit| count as f64 / rate.per_second();
        let paging = self.cursor_rate.map_or(0.0, |r| seconds(by_cursor, r));
        Duration::try_from_secs_f64(seconds(requests, self.rate).max(paging))
            .unwrap_or(Duration::MAX)
    }
}
