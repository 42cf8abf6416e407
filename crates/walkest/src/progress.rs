//! One run of a survey, turn by turn: beginning, drawing, and deciding to stop.

use std::ops::ControlFlow;

use walkest_graph::drive::Job;
use walkest_graph::{Cache, Crawl, Graph, Key, List, Missing, NodeId, Status, View, Want};
use walkest_method::{Plan, Reach, Sampling, SetupError, Terms, Turn};
use walkest_walk::Event;

use crate::census::{Census, pages_left};
use crate::history::History;
use crate::monitor::Goal;
use crate::stop::Stop;
use crate::survey::Survey;
use crate::tasks::{Kind, Lent};

/// A method is caught among fetched nodes once it has taken this many steps for each request, with
/// this many requests of grace.
const STEP_CAP: (u64, u64) = (200, 500);
/// By the same measure, it is slow enough that the last few nodes are better fetched outright.
const SLOW: (u64, u64) = (10, 100);

type Listener<'a, K> = Box<dyn FnMut(Event<K>) + Send + 'a>;
type Watcher<'a, K, P> = Box<dyn FnMut(&Survey<K, P>) -> bool + Send + 'a>;
type Membership<'a, P> = Box<dyn FnMut(&P) -> bool + Send + 'a>;

/// The functions that a run is given.
pub(crate) struct Hooks<'a, K, P> {
    pub(crate) goals: Vec<Goal<'a, K, P>>,
    /// Each says whether to stop.
    pub(crate) watchers: Vec<Watcher<'a, K, P>>,
    pub(crate) listener: Option<Listener<'a, K>>,
    pub(crate) ids: Option<Box<dyn FnMut(u64) -> K + Send + 'a>>,
    pub(crate) group: Option<Membership<'a, P>>,
}

impl<K: Key, P> Hooks<'_, K, P> {
    /// Tells the listener of `events`, with the user's ids for the crawl's numbers.
    fn announce(&mut self, events: impl IntoIterator<Item = Event>, ids: &[K]) {
        if let Some(listener) = &mut self.listener {
            for event in events {
                // A method of the user's may name a node that the crawl never met.
                let mut is_known = true;
                event.map(|node| is_known &= node.index() < ids.len());
                if is_known {
                    listener(event.map(|node| ids[node.index()].clone()));
                }
            }
        }
    }
}

/// A survey whose settings have been checked, as a job for a driver.
pub(crate) struct Running<'a, K, P> {
    survey: &'a mut Survey<K, P>,
    hooks: Hooks<'a, K, P>,
    /// What begins, if nothing has yet.
    fresh: (Box<dyn Sampling>, Reach, Plan),
    /// The starts that may yet prove unusable, each with its place among them all.
    unchecked: Vec<(usize, NodeId)>,
    /// How many of the fetched nodes have had their event.
    announced: usize,
    /// By node, who is in the user's group.
    group: Vec<bool>,
}

impl<'a, K: Key, P> Running<'a, K, P> {
    /// Checks the settings, and rebuilds a method that was suspended.
    pub(crate) fn new(
        survey: &'a mut Survey<K, P>,
        hooks: Hooks<'a, K, P>,
    ) -> Result<Self, SetupError> {
        settle_crawl(survey)?;
        let plan = (survey.settings).plan(|start| survey.crawl.intern(start.clone()));
        plan.check()?;
        let (method, reach) = survey.fresh_method()?;
        match reach {
            Reach::Connected if survey.settings.starts.is_empty() => Err(SetupError::NoStart)?,
            Reach::WithNeighbor | Reach::All if hooks.ids.is_none() => Err(SetupError::NoIds)?,
            _ => {}
        }
        if method.needs_group() && hooks.group.is_none() {
            return Err(SetupError::NoGroup);
        }
        if survey.crawl.budget().or(survey.settings.draws).is_none() && hooks.goals.is_empty() {
            return Err(SetupError::NoLimit);
        }
        let is_precision = |goal: &Goal<'_, K, P>| goal.1.is_finite() && goal.1 > 0.0;
        if !hooks.goals.iter().all(is_precision) {
            let (setting, allowed) = ("precision", "a positive number");
            return Err(SetupError::OutOfRange { setting, allowed });
        }
        let (mut begun, mut tasks) = (method.clone(), survey.tasks.clone());
        begun.begin(&plan)?;
        (hooks.goals.iter()).for_each(|(stat, _)| tasks.plan_for(stat.needs()));
        if tasks.links && !begun.samples_links() {
            tasks.add(Kind::EgoNets);
        }
        if survey.settings.view == View::Out
            && tasks.tasks.iter().any(|task| task.kind != Kind::Hubs)
        {
            return Err(SetupError::OneWay);
        }
        survey.tasks = tasks;
        if (survey.history.as_ref()).is_some_and(|history| history.reach != reach) {
            survey.forget_sample();
        }

        let starts = plan.starts.iter().copied().enumerate();
        let mut running = Self {
            unchecked: starts.filter(|_| reach == Reach::Connected).collect(),
            announced: survey.crawl.cache().fetched().len(),
            fresh: (method, reach, plan),
            group: Vec::new(),
            survey,
            hooks,
        };
        running.resume()?;
        Ok(running)
    }

    fn terms(&self) -> Terms {
        let survey = &*self.survey;
        Terms {
            // A method plans by the budget, so it must not see the part that the tasks will need.
            budget: (survey.crawl.budget()).map(|budget| survey.tasks.leave_of(budget)),
            in_flight: survey.settings.in_flight(),
            draws: survey.settings.draws,
            links: survey.tasks.links,
        }
    }

    /// Asks about each node once, when it has first been seen, so that no answer changes in a run.
    fn extend_group(&mut self) {
        let crawl = &self.survey.crawl;
        if let Some(is_member) = &mut self.hooks.group {
            let new = (self.group.len()..crawl.seen()).map(|number| NodeId(number as u32));
            let is_in = |node| {
                crawl
                    .node(node)
                    .as_stated()
                    .profile()
                    .is_some_and(&mut *is_member)
            };
            self.group.extend(new.map(is_in));
        }
    }

    fn resume(&mut self) -> Result<(), SetupError> {
        self.extend_group();
        let (terms, (method, _, plan)) = (self.terms(), self.fresh.clone());
        let (cache, mut intern) = self.survey.crawl.cache_and_interner();
        let mut nodes = |number| Some(intern(self.hooks.ids.as_mut()?(number)));
        let resume =
            |past: &mut History| past.resume(method, plan, (cache, terms, &self.group), &mut nodes);
        self.survey.history.as_mut().map_or(Ok(()), resume)
    }

    /// Begins the method, once each start has given a page. A start that is read further later on
    /// is checked then.
    fn begin(&mut self) -> Result<(), Halt> {
        let cache = self.survey.crawl.cache();
        for &(index, start) in &self.unchecked {
            check_start(cache, index, start)?;
        }
        self.unchecked.retain(|&(_, start)| !cache.has(start));
        if self.survey.history.is_some() {
            return Ok(());
        }
        let first_page = |&(_, start): &(_, NodeId)| {
            let is_unread = cache.pages(start, List::Following).head_pages() == 0;
            is_unread.then_some(Want::Page(start, List::Following, 0))
        };
        let unread: Missing = self.unchecked.iter().filter_map(first_page).collect();
        if unread.wants().next().is_some() {
            return Err(unread.into());
        }
        let (method, reach, plan) = self.fresh.clone();
        let census = (reach == Reach::Connected).then(|| Census::of(&plan.starts, cache));
        self.survey.history = Some(History::begin(method, reach, plan, cache)?);
        self.survey.census = census;
        Ok(())
    }

    /// Whether the run should end with its census, or for want of progress.
    fn is_stalled(&mut self) -> Result<Option<Stop>, Missing> {
        let survey = &mut *self.survey;
        let cache = survey.crawl.cache();
        let lacking = survey.census.as_mut().map(|census| census.update(cache));
        // Turns count too, so that a method that takes no steps cannot go on for ever.
        let steps = |past: &History| past.steps().max(past.journal.ticks.len() as u64);
        let steps = survey.history.as_ref().map_or(0, steps);
        let is_past = |(each, grace)| steps / each > cache.requests().saturating_add(grace);
        match lacking {
            _ if survey.settings.draws.is_some() => Ok(None),
            Some(Ok(())) => Ok(Some(Stop::Exhausted)),
            // A walk is slow to find the last few nodes. Fetching them makes every figure exact.
            Some(Err(missing)) if is_past(SLOW) && can_afford_the_rest(&survey.crawl, &missing) => {
                Err(missing)
            }
            _ => Ok(is_past(STEP_CAP).then_some(Stop::StepCap)),
        }
    }

    /// Gives the tasks any turn that they are owed, unless the census has made them needless.
    fn advance_tasks(&mut self, is_last: bool) -> Result<(), Missing> {
        let survey = &mut *self.survey;
        let (None, Some(history)) = (survey.census_numbers(), &survey.history) else {
            return Ok(());
        };
        let lent = Lent {
            cache: survey.crawl.cache(),
            budget: survey.crawl.budget(),
            plan: &self.fresh.2,
            sample: &|| history.drawn(survey.crawl.cache()).nodes,
        };
        match is_last {
            false => survey.tasks.advance(&lent, !self.hooks.goals.is_empty()),
            true => survey.tasks.finish(&lent, survey.settings.draws.is_some()),
        }
    }

    fn advance_method(&mut self) -> Result<(), Missing> {
        self.extend_group();
        let terms = self.terms();
        let (cache, mut intern) = self.survey.crawl.cache_and_interner();
        let mut nodes = |number| Some(intern(self.hooks.ids.as_mut()?(number)));
        let mut turn = Turn::new(cache, terms)
            .with_group(&self.group)
            .with_ids(&mut nodes);
        // The turn borrows the table of ids, so its events wait for its end.
        let mut events = Vec::new();
        let mut keep = |event| events.push(event);
        if self.hooks.listener.is_some() {
            turn = turn.with_listener(&mut keep);
        }
        let outcome =
            (self.survey.history.as_mut()).map_or(Ok(()), |history| history.advance(&mut turn));
        drop(intern);
        self.hooks.announce(events, self.survey.crawl.ids());
        outcome
    }

    fn take_turn(&mut self) -> Result<Stop, Halt> {
        self.begin()?;
        let stalled = self.is_stalled();
        if self.survey.is_precise(&self.hooks.goals)? {
            return Ok(Stop::Precision);
        }
        if let Some(stop) = stalled? {
            return Ok(stop);
        }
        self.advance_tasks(false)?;
        self.advance_method()?;
        self.advance_tasks(true)?;
        let has = |draws| self.survey.drawn().nodes.draws().count() as u64 >= draws;
        Ok(match self.survey.settings.draws.is_some_and(has) {
            true => Stop::Draws,
            false => Stop::Exhausted,
        })
    }
}

/// Why a turn did not end the run with a [`Stop`].
#[derive(Debug, thiserror::Error)]
enum Halt {
    #[error(transparent)]
    Wants(#[from] Missing),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl<K: Key, P> Job for Running<'_, K, P> {
    type Key = K;
    type Profile = P;
    type Output = Result<Stop, SetupError>;

    fn crawl(&mut self) -> &mut Crawl<K, P> {
        &mut self.survey.crawl
    }

    fn advance(&mut self) -> Result<Self::Output, Missing> {
        let (turn, seen) = (self.take_turn(), self.survey.crawl.seen());
        match turn {
            Ok(stop) => Ok(Ok(stop)),
            Err(Halt::Setup(error)) => Ok(Err(error)),
            Err(Halt::Wants(missing)) if missing.nodes().all(|v| v.index() < seen) => Err(missing),
            Err(Halt::Wants(_)) => Ok(Err(SetupError::UnknownNode)),
        }
    }

    fn observe(&mut self) -> ControlFlow<()> {
        let cache = self.survey.crawl.cache();
        let new = &cache.fetched()[std::mem::replace(&mut self.announced, cache.fetched().len())..];
        let events = new.iter().map(|&node| Event::Fetched {
            node,
            status: cache.status(node),
            requests: cache.requests(),
        });
        self.hooks.announce(events, self.survey.crawl.ids());
        let watchers = self.hooks.watchers.iter_mut();
        match watchers.fold(false, |stop, watcher| watcher(self.survey) | stop) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// Applies the settings that belong to the crawl.
fn settle_crawl<K: Key, P>(survey: &mut Survey<K, P>) -> Result<(), SetupError> {
    let (view, page_limit) = (survey.settings.view, survey.settings.page_limit);
    survey.refused.map_or(Ok(()), Err)?;
    if page_limit == Some(0) {
        let (setting, allowed) = ("page_limit", "at least 1");
        return Err(SetupError::OutOfRange { setting, allowed });
    }
    let fixed = |cache: &Cache| match page_limit {
        _ if view != cache.view() => Err(SetupError::Fixed("view")),
        Some(_) if page_limit != cache.page_limit() => Err(SetupError::Fixed("page_limit")),
        _ => Ok(()),
    };
    if survey.requests() == 0 && fixed(survey.crawl.cache()).is_err() {
        let old = std::mem::replace(&mut survey.crawl, Crawl::with_view(view));
        survey.forget_sample();
        survey.crawl.set_budget(old.budget());
        survey.crawl.set_offers(old.cache().offers().clone())?;
        page_limit.inspect(|&pages| survey.crawl.set_page_limit(pages));
    }
    fixed(survey.crawl.cache())
}

fn check_start(cache: &Cache, index: usize, start: NodeId) -> Result<(), SetupError> {
    Err(match cache.status(start) {
        Status::Gone => SetupError::StartGone(index),
        Status::Private => SetupError::StartPrivate(index),
        Status::Hub => SetupError::StartIsHub(index),
        Status::Skipped => SetupError::StartSkipped(index),
        _ if cache.degree(start) == Ok(0) && cache.view() != View::Out => {
            SetupError::StartIsolated(index)
        }
        _ => return Ok(()),
    })
}

/// Whether the budget should pay for all that has been seen, of which `next` comes first.
fn can_afford_the_rest<K, P>(crawl: &Crawl<K, P>, next: &Missing) -> bool {
    let (cache, fetched) = (crawl.cache(), crawl.fetched().len());
    let further = next.nodes().map(|v| pages_left(cache, v).saturating_sub(1));
    let pages = further.fold((crawl.seen() - fetched) as u64, u64::saturating_add);
    let price = pages.saturating_mul(cache.offers().prices.page.into());
    price <= crawl.remaining().unwrap_or(cache.spent())
}
