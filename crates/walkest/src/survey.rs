//! A survey: its settings, and what it holds.

use std::any::Any;

use walkest_estimate::{Drawn, Stat};
use walkest_graph::{Crawl, Key, Node, NodeId, Offers, OffersError, View};
use walkest_method::{Method, Reach, Sampling, SetupError};
use walkest_rejection::walk_estimate::Report;

use crate::census::Census;
use crate::history::History;
use crate::population::Population;
use crate::settings::Settings;
use crate::tasks::{Kind, Tasks};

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
    /// Why the last offers were refused. The next run reports it.
    pub(crate) refused: Option<OffersError>,
    /// `None` until the method begins.
    pub(crate) history: Option<History>,
    /// Only if the population is what the starts connect to.
    pub(crate) census: Option<Census>,
    pub(crate) tasks: Tasks,
    /// The [work](Self::work) at which a run next compares its intervals with their goals.
    pub(crate) next_look: u64,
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
        Self {
            settings: Settings::new(starts.into_iter().collect()),
            crawl: Crawl::new(),
            refused: None,
            history: None,
            census: None,
            tasks: Tasks::default(),
            next_look: 0,
        }
    }

    /// Stops at this many requests, all told. A failed request does not count, and one that the
    /// [offers](Self::offers) give a price counts that much.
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
    ///
    /// A checkpoint holds only the name of a method of your own, so give it again to a restored survey.
    #[must_use]
    pub fn method(mut self, method: Method) -> Self {
        // A name says nothing of a method's parameters. A replay will tell whether they are the same.
        if let Method::Custom(_) = method {
            self.suspend();
        }
        self.redraw(|settings| settings.method = method)
    }

    /// Says what your API can do beyond the next page of a list, and at what prices.
    ///
    /// With [ids](Offers::ids) on offer the default method needs no start, and describes every
    /// component. Since that is another population, a sample drawn without them is thrown away.
    #[must_use]
    pub fn offers(mut self, offers: Offers) -> Self {
        if offers != *self.crawl.cache().offers() {
            self.suspend();
        }
        self.refused = self.crawl.set_offers(offers).err();
        self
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
    pub fn chains(mut self, count: usize) -> Self {
        let begun = self.history.as_ref().map(|history| &history.plan);
        if begun.is_some_and(|plan| plan.chain_count() == count) {
            self.settings.chains = Some(count);
        }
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
    /// of each node, and [`View::Out`] follows links that need not be returned. It cannot change once lists have been fetched.
    #[must_use]
    pub fn view(mut self, view: View) -> Self {
        self.settings.view = view;
        self
    }

    /// Leaves out of the population any node whose list takes more than this many pages. In a
    /// [view](Self::view) with two lists, their pages are added up.
    ///
    /// By default there is no limit. It defines the population, so it cannot change once lists are
    /// fetched.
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

    /// Sets aside requests for `stat`, if it needs any: for [distances](Stat::distance), and for
    /// clustering, transitivity or assortativity when the method samples no links.
    ///
    /// Each such kind gets as many requests as the method does, within the one budget. It can be
    /// added to a survey that has run: raise its budget, and run it again.
    ///
    /// ```
    /// use walkest::{Stat, Survey, graph::generate};
    ///
    /// let distance = Stat::distance();
    /// let mut survey = Survey::new(0).budget(1000).plan_for(&distance);
    /// survey.run_on(&generate::barabasi_albert(20_000, 8, 1)?)?;
    /// assert!((3.0..4.0).contains(&survey.estimate(&distance)?.value));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn plan_for(mut self, stat: &Stat<'_, K, P>) -> Self {
        self.tasks.plan_for(stat.needs());
        self
    }

    /// Fetches the ego nets of a sub-sample, and takes clustering, transitivity and assortativity
    /// from them. A walk gives those at no cost, so this is for methods that make none.
    #[must_use]
    pub fn with_ego_nets(mut self) -> Self {
        self.tasks.add(Kind::EgoNets);
        self
    }

    fn redraw(mut self, change: impl FnOnce(&mut Settings<K>)) -> Self {
        let before = self.settings.clone();
        change(&mut self.settings);
        if self.settings != before {
            self.forget_sample();
        }
        self
    }

    pub(crate) fn forget_sample(&mut self) {
        self.crawl.cancel_requests();
        (self.history, self.census, self.next_look) = (None, None, 0);
        self.tasks = self.tasks.afresh();
    }

    fn suspend(&mut self) {
        if let Some(history) = &mut self.history {
            history.suspend(self.crawl.cache());
        }
    }
}

/// # What it holds
impl<K: Key, P> Survey<K, P> {
    /// The requests answered so far.
    pub fn requests(&self) -> u64 {
        self.crawl.requests()
    }

    /// How much of the budget they took: the sum of their [prices](Offers::prices).
    pub fn spent(&self) -> u64 {
        self.crawl.cache().spent()
    }

    /// Every list fetched so far. [`Crawl::fetched`] and [`Crawl::to_csr`] export it.
    pub fn crawl(&self) -> &Crawl<K, P> {
        &self.crawl
    }

    /// The whole population, if all of it has been fetched. Estimates are then exact.
    pub fn census(&self) -> Option<impl ExactSizeIterator<Item = Node<'_, K, P>>> {
        let nodes = self.census_numbers()?.iter();
        Some(nodes.map(|&node| self.crawl.node(node)))
    }

    /// Which nodes the estimates are about. This takes one pass over the fetched lists.
    pub fn population(&self) -> Population {
        let reach = (self.history.as_ref().map(|history| history.reach))
            .or_else(|| Some(self.fresh_method().ok()?.1));
        Population::of(&self.crawl, reach.unwrap_or(Reach::Connected))
    }

    /// Gives up on the requests that failed in the last run, and returns the ids of the nodes that
    /// are now left out. The [population](Self::population) says so. Run again to go on.
    ///
    /// To give up from inside your fetch function, return [`Answer::skip`](crate::Answer::skip).
    pub fn skip_failed(&mut self) -> Vec<K> {
        self.crawl.skip_failed()
    }

    /// How the method has gone, in words, if it has more to say than its estimates do.
    pub fn report(&self) -> Option<String> {
        self.history.as_ref()?.report()
    }

    /// The figures of the [report](Self::report) of [Walk-Estimate](Method::WalkEstimate): whether
    /// its walks were long enough, and how many backward walks missed.
    pub fn walk_estimate_report(&self) -> Option<Report> {
        let fresh = || Some(self.fresh_method().ok()?.0);
        let history = self.history.as_ref()?;
        let report: Box<dyn Any> = history.typed_report(self.crawl.cache(), fresh)?;
        report.downcast_ref().copied()
    }

    /// The method as it is before it begins, and what it reaches on this source.
    pub(crate) fn fresh_method(&self) -> Result<(Box<dyn Sampling>, Reach), SetupError> {
        let (settings, offers) = (&self.settings, self.crawl.cache().offers());
        let method = (settings.method).sampling(settings.thin, settings.view, offers)?;
        let reach = method.reach(settings.view, offers)?;
        Ok((method, reach))
    }

    /// What the method and the tasks have drawn.
    pub(crate) fn drawn(&self) -> Drawn {
        let Some(history) = &self.history else {
            return Drawn::default();
        };
        let mut drawn = history.drawn(self.crawl.cache());
        self.tasks.add_to(&mut drawn);
        drawn.connected = history.reach == Reach::Connected;
        drawn.fixed_burn_in |= self.settings.burn_in.or(self.settings.draws).is_some();
        drawn
    }

    pub(crate) fn census_numbers(&self) -> Option<&[NodeId]> {
        self.census.as_ref()?.nodes()
    }

    /// A measure of how long an estimate takes.
    pub(crate) fn work(&self) -> u64 {
        let steps = self.history.as_ref().map_or(0, History::steps);
        steps.saturating_add(self.tasks.spent())
    }
}
