//! Running a survey: in memory, blocking or async.

use std::convert::Infallible;
use std::fmt;

use walkest_estimate::Stat;
use walkest_graph::drive::{self, DriveError, Outcome, singly};
use walkest_graph::simulate::{Network, SimulatedApi};
use walkest_graph::{Answer, Key, Request};
use walkest_method::SetupError;
use walkest_walk::Event;

use crate::error::RunError;
use crate::progress::{Hooks, Running};
use crate::stop::Stop;
use crate::survey::Survey;

/// # Running
impl<K: Key, P> Survey<K, P> {
    /// Runs until the survey has a reason to [stop](Stop), calling `fetch` for each page.
    ///
    /// Wait and retry inside `fetch`, and return an error when you give up.
    ///
    /// # Errors
    /// The error of `fetch`, an answer that cannot be used, or a bad setting or start. Nothing
    /// is lost: run again to go on.
    pub fn run<E>(
        &mut self,
        fetch: impl FnMut(Request<K>) -> Result<Answer<K, P>, E>,
    ) -> Result<Stop, RunError<E>> {
        self.runner().run(fetch)
    }

    /// As [`run`](Self::run), with several requests [in flight](Self::in_flight), on any runtime.
    ///
    /// Dropping the future loses only the answers in flight; [`Runner::stop_when`] keeps those too.
    ///
    /// # Errors
    /// As for [`run`](Self::run), once the other requests in flight have ended.
    #[cfg(feature = "async")]
    pub async fn run_async<E, F: Future<Output = Result<Answer<K, P>, E>>>(
        &mut self,
        fetch: impl FnMut(Request<K>) -> F,
    ) -> Result<Stop, RunError<E>> {
        self.runner().run_async(fetch).await
    }

    /// A run with more to it: a precision to stop at, callbacks, or a batch endpoint.
    pub fn runner<'a>(&'a mut self) -> Runner<'a, K, P> {
        let hooks = Hooks {
            goals: Vec::new(),
            watchers: Vec::new(),
            listener: None,
            ids: None,
            group: None,
        };
        Runner {
            survey: self,
            hooks,
        }
    }
}

impl Survey<u32> {
    /// Runs on a graph in memory, whose node numbers are the ids. Each list read is a request.
    ///
    /// # Errors
    /// A bad setting or start.
    pub fn run_on(&mut self, graph: &impl Network) -> Result<Stop, RunError<Infallible>> {
        self.runner().run_on(graph)
    }
}

/// One run of a [`Survey`], with the functions that a checkpoint cannot hold.
///
/// ```
/// use walkest::graph::Csr;
/// use walkest::{Stop, Survey};
///
/// let ring: Vec<_> = (0..1000).map(|v| (v, (v + 1) % 1000)).collect();
/// let mut survey = Survey::new(0).budget(500);
/// let stop = survey
///     .runner()
///     .on_progress(|survey| println!("{} requests", survey.requests()))
///     .stop_when(|survey| survey.requests() == 20)
///     .run_on(&Csr::from_edges(1000, &ring)?)?;
/// assert_eq!((stop, survey.requests()), (Stop::Interrupted, 20));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a runner does nothing until it is run"]
pub struct Runner<'a, K, P = ()> {
    survey: &'a mut Survey<K, P>,
    hooks: Hooks<'a, K, P>,
}

impl<'a, K: Key, P> Runner<'a, K, P> {
    /// Stops once the interval of `stat` is reliable and within `precision` of its value: 0.05 is
    /// 5%. Given several, the run waits for all. A budget still holds.
    pub fn until(mut self, stat: &'a Stat<'a, K, P>, precision: f64) -> Self {
        self.hooks.goals.push((stat, precision));
        self
    }

    /// Calls `report` after every answer, and now and then while no request is needed. The
    /// survey may be saved at any such call.
    pub fn on_progress(self, mut report: impl FnMut(&Survey<K, P>) + Send + 'a) -> Self {
        self.stop_when(move |survey| {
            report(survey);
            false
        })
    }

    /// Stops gracefully once `stop` says so: nothing more is sent, and the answers in flight are
    /// kept. It is called as often as [`on_progress`](Self::on_progress).
    pub fn stop_when(mut self, stop: impl FnMut(&Survey<K, P>) -> bool + Send + 'a) -> Self {
        self.hooks.watchers.push(Box::new(stop));
        self
    }

    /// Gives `listener` each thing that the survey does, for a replay or a log. Nodes have your ids.
    pub fn on_event(mut self, listener: impl FnMut(Event<K>) + Send + 'a) -> Self {
        self.hooks.listener = Some(Box::new(listener));
        self
    }

    /// Says which id each number stands for: of the [ids on offer](crate::Offers::ids), or of the
    /// range of [UNI](crate::Method::Uniform). Different numbers must give different nodes. A
    /// checkpoint cannot hold the function, so give the same one to every run.
    ///
    /// ```
    /// use std::convert::Infallible;
    /// use walkest::{Answer, Method, Request, Survey};
    ///
    /// // One id in three is in use.
    /// let fetch = |request: Request<u64>| {
    ///     Ok::<_, Infallible>(if request.id % 3 == 0 { Answer::list([1, 2]) } else { Answer::gone() })
    /// };
    /// let mut survey = Survey::from_starts([]).method(Method::Uniform(1..=3_000_000)).budget(2000);
    /// survey.runner().ids(|number| number).run(fetch)?;
    /// let users: f64 = survey.sample().draws().map(|draw| draw.weight).sum();
    /// assert!((users / 1e6 - 1.0).abs() < 0.15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ids(mut self, id: impl FnMut(u64) -> K + Send + 'a) -> Self {
        self.hooks.ids = Some(Box::new(id));
        self
    }

    /// Says who is in the group that [`Method::Stratified`](crate::Method::Stratified) favours, by
    /// the profile that a list shows. A checkpoint cannot hold the function, so give it to every run.
    ///
    /// ```
    /// use walkest::graph::{generate, simulate::SimulatedApi};
    /// use walkest::{Method, Survey};
    ///
    /// let network = generate::social(20_000, 1)?;
    /// let api = SimulatedApi::new(&network.graph).profiles();
    /// let is_senior = |person: &generate::Person| person.age >= 65;
    ///
    /// let mut survey = Survey::new(0).method(Method::Stratified).budget(1000);
    /// survey.runner().group(is_senior).run(|request| {
    ///     let id = request.id;
    ///     api.fetch(request).map(|page| page.with_profiles(&id, |&v| network.people[v as usize]))
    /// })?;
    /// println!("{}", survey.mean(|node| node.profile().filter(|p| is_senior(p)).map(|p| p.posts))?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn group(mut self, is_member: impl FnMut(&P) -> bool + Send + 'a) -> Self {
        self.hooks.group = Some(Box::new(is_member));
        self
    }

    /// As [`Survey::run`].
    ///
    /// # Errors
    /// As for [`Survey::run`].
    pub fn run<E>(
        self,
        mut fetch: impl FnMut(Request<K>) -> Result<Answer<K, P>, E>,
    ) -> Result<Stop, RunError<E>> {
        self.run_batched(1, singly(|request| fetch(request).map(Some)))
    }

    /// Runs on an endpoint that takes up to `batch` nodes in one request, and answers them in
    /// order. A chain wants one node at a time, so run as many [chains](Survey::chains).
    ///
    /// # Errors
    /// As for [`Survey::run`].
    pub fn run_batched<E, A: IntoIterator<Item = Answer<K, P>>>(
        self,
        batch: usize,
        fetch: impl FnMut(Vec<Request<K>>) -> Result<A, E>,
    ) -> Result<Stop, RunError<E>> {
        let mut job = Running::new(self.survey, self.hooks).map_err(RunError::Setup)?;
        ended(drive::blocking(&mut job, batch, fetch))
    }

    /// As [`Survey::run_async`].
    ///
    /// # Errors
    /// As for [`Survey::run_async`].
    #[cfg(feature = "async")]
    pub async fn run_async<E, F: Future<Output = Result<Answer<K, P>, E>>>(
        self,
        mut fetch: impl FnMut(Request<K>) -> F,
    ) -> Result<Stop, RunError<E>> {
        use futures_util::TryFutureExt;
        self.run_batched_async(1, singly(|request| fetch(request).map_ok(Some)))
            .await
    }

    /// As [`run_batched`](Self::run_batched), with several batches in flight.
    ///
    /// # Errors
    /// As for [`Survey::run_async`].
    #[cfg(feature = "async")]
    pub async fn run_batched_async<E, A, F>(
        self,
        batch: usize,
        fetch: impl FnMut(Vec<Request<K>>) -> F,
    ) -> Result<Stop, RunError<E>>
    where
        A: IntoIterator<Item = Answer<K, P>>,
        F: Future<Output = Result<A, E>>,
    {
        let settings = &self.survey.settings;
        let pace = drive::Pace {
            batch,
            in_flight: settings.in_flight(),
            lockstep: settings.reproducible,
        };
        let mut job = Running::new(self.survey, self.hooks).map_err(RunError::Setup)?;
        ended(drive::concurrent(&mut job, pace, fetch).await)
    }
}

impl Runner<'_, u32> {
    /// As [`Survey::run_on`].
    ///
    /// # Errors
    /// A bad setting or start.
    pub fn run_on(mut self, graph: &impl Network) -> Result<Stop, RunError<Infallible>> {
        // No graph has a node as high as `u32::MAX`, so a larger number is a miss, as it should be.
        let identity = |number| u32::try_from(number).unwrap_or(u32::MAX);
        self.hooks.ids.get_or_insert_with(|| Box::new(identity));
        let (offers, mut api) = (self.survey.crawl.cache().offers(), SimulatedApi::new(graph));
        if let Some(ids) = offers.lookup {
            api = api.lookups(ids);
        }
        if let Some(seek) = offers.seek {
            api = api.page_size(seek.page_size as usize).seeking(seek.depth);
        }
        // It offers what the survey was told, and has no failures, so it always answers.
        self.run(|request| Ok(api.fetch(request).unwrap_or(Answer::gone())))
    }
}

fn ended<E>(
    result: Result<Outcome<Result<Stop, SetupError>>, DriveError<E>>,
) -> Result<Stop, RunError<E>> {
    match result? {
        Outcome::Done(stop) => stop.map_err(RunError::Setup),
        Outcome::OutOfBudget => Ok(Stop::Budget),
        Outcome::Interrupted => Ok(Stop::Interrupted),
    }
}

impl<K, P> fmt::Debug for Runner<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").finish_non_exhaustive()
    }
}
