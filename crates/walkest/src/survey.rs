//! A survey's settings, and what it holds.

use walkest_estimate::{Path, Sample, Scale};
use walkest_graph::{Crawl, Key, Node, NodeId, View};

use crate::census::Census;
use crate::method::State;
use crate::monitor::Monitor;
use crate::tasks::Tasks;
use crate::{Method, SetupError};

pub(crate) const MAX_CHAINS: usize = 100_000;
pub(crate) const MAX_THIN: u64 = 100_000;

/// A crawl, a method that draws from it, and the estimates that they give.
///
/// Set it up, [`run`](Self::run) it with a function that fetches one list, and then ask for as many
/// statistics as you like. It is plain data and holds no client, so it can be run again after an
/// error, given a larger budget, or saved. `K` is your id for a node and `P` your profile of one.
///
/// ```
/// use walkest::{Answer, Survey};
///
/// // A ring of a million nodes, in which each also knows those a thousand steps away.
/// let friends = |id: u32| [1, 1000, 999_000, 999_999].map(|step| (id + step) % 1_000_000);
///
/// let mut survey = Survey::new(0).budget(200);
/// survey.run(|request| Ok::<_, std::io::Error>(Answer::list(friends(request.id))))?;
/// assert_eq!(survey.requests(), 200);
/// println!("{}", survey.mean(|node| node.id() % 2 == 0)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Survey<K, P = ()> {
    pub(crate) settings: Settings<K>,
    pub(crate) crawl: Crawl<K, P>,
    /// Both are `None` until the starts are fetched.
    pub(crate) state: Option<State>,
    pub(crate) census: Option<Census>,
    pub(crate) monitor: Monitor,
    pub(crate) tasks: Tasks,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Settings<K> {
    pub(crate) starts: Vec<K>,
    pub(crate) method: Method,
    pub(crate) view: View,
    pub(crate) seed: u64,
    pub(crate) chains: Option<usize>,
    pub(crate) in_flight: Option<usize>,
    pub(crate) reproducible: bool,
    pub(crate) burn_in: Option<u64>,
    pub(crate) thin: u64,
    pub(crate) draws: Option<u64>,
    pub(crate) page_limit: Option<u64>,
}

impl<K> Settings<K> {
    pub(crate) fn chains(&self) -> usize {
        self.chains
            .unwrap_or(self.starts.len().max(self.in_flight.unwrap_or(1)))
    }

    pub(crate) fn check(&self) -> Result<(), SetupError> {
        let ranges = [
            (self.in_flight != Some(0), "in_flight", "at least 1"),
            (
                (1..=MAX_CHAINS).contains(&self.chains()),
                "chains",
                "from 1 to 100,000",
            ),
            (
                self.chains() >= self.starts.len(),
                "chains",
                "at least the number of starts",
            ),
            (
                (1..=MAX_THIN).contains(&self.thin),
                "thin",
                "from 1 to 100,000",
            ),
            (self.page_limit != Some(0), "page_limit", "at least 1"),
        ];
        if let Some(&(_, setting, allowed)) = ranges.iter().find(|(holds, ..)| !holds) {
            return Err(SetupError::OutOfRange { setting, allowed });
        }
        if self.starts.is_empty() && self.method.uses_starts() {
            return Err(SetupError::NoStart);
        }
        self.method.check()
    }
}

/// # Settings
///
/// Giving a setting the value that it has changes nothing, so one piece of code can set up both a
/// new survey and a restored one. Giving another method, starts, seed, chains, burn-in or thinning
/// to a survey that has run throws its sample away. The fetched lists are kept, and cost nothing if
/// they are met again, but the new sample needs a budget of its own.
impl<K: Key, P> Survey<K, P> {
    /// A survey of the network around `start`.
    pub fn new(start: K) -> Self {
        Self::from_starts([start])
    }

    /// A survey with a chain from each of `starts`. Starts far apart make the verdict sharper.
    pub fn from_starts(starts: impl IntoIterator<Item = K>) -> Self {
        let settings = Settings {
            starts: starts.into_iter().collect(),
            method: Method::default(),
            view: View::default(),
            seed: 0,
            chains: None,
            in_flight: None,
            reproducible: false,
            burn_in: None,
            thin: 1,
            draws: None,
            page_limit: None,
        };
        Self {
            settings,
            crawl: Crawl::new(),
            state: None,
            census: None,
            monitor: Monitor::default(),
            tasks: Tasks::default(),
        }
    }

    /// Stops at this many requests, all told. A failed request does not count.
    #[must_use]
    pub fn budget(mut self, requests: u64) -> Self {
        self.set_budget(requests);
        self
    }

    /// Changes the [budget](Self::budget). Run again, and the survey goes on from where it stopped.
    pub fn set_budget(&mut self, requests: u64) {
        self.crawl.set_budget(Some(requests));
    }

    /// Stops at this many draws, after the burn-in. It goes on drawing even once every list is fetched.
    #[must_use]
    pub fn draws(mut self, count: u64) -> Self {
        self.settings.draws = Some(count);
        self
    }

    /// Draws the sample this way. The default is [`Method::Auto`].
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        self.redraw(|settings| settings.method = method)
    }

    /// Starts from these nodes instead.
    #[must_use]
    pub fn starts(self, starts: impl IntoIterator<Item = K>) -> Self {
        self.redraw(|settings| settings.starts = starts.into_iter().collect())
    }

    /// Seeds the random choices. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        self.redraw(|settings| settings.seed = seed)
    }

    /// Runs this many chains, dealt out among the starts. The default is one for each start, or
    /// for each request [in flight](Self::in_flight) if that is more.
    #[must_use]
    pub fn chains(self, count: usize) -> Self {
        self.redraw(|settings| settings.chains = Some(count))
    }

    /// Throws away this many steps at the head of each walk. By default the survey chooses.
    #[must_use]
    pub fn burn_in(self, steps: u64) -> Self {
        self.redraw(|settings| settings.burn_in = Some(steps))
    }

    /// Keeps one step of each walk in `every`. This saves memory, and never adds precision.
    #[must_use]
    pub fn thin(self, every: u64) -> Self {
        self.redraw(|settings| settings.thin = every)
    }

    /// Reads a directed network this way. [`View::Mutual`] and [`View::Union`] ask for both lists
    /// of each node. It cannot change once lists have been fetched.
    #[must_use]
    pub fn view(mut self, view: View) -> Self {
        self.settings.view = view;
        self
    }

    /// Leaves out of the population any node whose list takes more than this many pages. In a
    /// [view](Self::view) with two lists, their pages are added up.
    ///
    /// The default is a tenth of the budget of the first run, within 10 to 1,000, so that no hub
    /// can eat the budget. It defines the population, so it cannot change once lists are fetched:
    /// set it yourself if you begin with a small trial. A lower limit leaves more requests for the rest.
    #[must_use]
    pub fn page_limit(mut self, pages: u64) -> Self {
        self.settings.page_limit = Some(pages);
        self
    }

    /// Keeps up to this many requests in flight in an async run. The default is one for each chain.
    ///
    /// A chain waits for one list at a time, so before the first run this also sets the default
    /// number of [chains](Self::chains). Each must forget its start: give it a few hundred requests.
    #[must_use]
    pub fn in_flight(mut self, requests: usize) -> Self {
        self.settings.in_flight = Some(requests);
        self
    }

    /// Makes an async run give the very result of a blocking one, whatever the timing, the
    /// failures and the restarts. The chains then move in step, so one slow answer holds up all.
    ///
    /// Without it each chain still takes the same path, but how far each gets depends on timing.
    #[must_use]
    pub fn reproducible(mut self) -> Self {
        self.settings.reproducible = true;
        self
    }

    fn redraw(mut self, change: impl FnOnce(&mut Settings<K>)) -> Self {
        let before = self.settings.clone();
        change(&mut self.settings);
        if self.settings == before {
            return self;
        }
        self.crawl.cancel_requests();
        Self {
            state: None,
            census: None,
            monitor: Monitor::default(),
            tasks: self.tasks.afresh(),
            ..self
        }
    }
}

/// # What it holds
impl<K: Key, P> Survey<K, P> {
    /// The requests answered so far.
    pub fn requests(&self) -> u64 {
        self.crawl.requests()
    }

    /// Every list fetched so far. [`Crawl::fetched`] and [`Crawl::to_csr`] export it.
    pub fn crawl(&self) -> &Crawl<K, P> {
        &self.crawl
    }

    /// The method's sample of nodes, by the crawl's numbers.
    pub(crate) fn numbered_sample(&self) -> Sample {
        match &self.state {
            Some(state) => state.get().sample(&self.crawl),
            None => Sample::new(Scale::Relative, []),
        }
    }

    /// The walks made so far, after their burn-in. None if they were thinned.
    pub fn paths(&self) -> Vec<Path<'_>> {
        self.state
            .as_ref()
            .map(|state| state.get::<K, P>().paths())
            .unwrap_or_default()
    }

    /// The whole population, if all of it has been fetched. Estimates are then exact.
    pub fn census(&self) -> Option<impl ExactSizeIterator<Item = Node<'_, K, P>>> {
        Some(
            self.census_numbers()?
                .iter()
                .map(|&node| self.crawl.node(node)),
        )
    }

    pub(crate) fn census_numbers(&self) -> Option<&[NodeId]> {
        self.census.as_ref()?.nodes()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.state
            .as_ref()
            .map_or(0, |state| state.get::<K, P>().steps())
    }
}
