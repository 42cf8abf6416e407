//! Statistics that take requests of their own, and how they share the budget with the method.
//!
//! The method and each task get equal parts. The method goes first; then each task draws nodes from
//! its sample, until it has spent as much. With no budget, or a precision to stop at, they take
//! turns, each twice as long as the last.

mod pool;
mod work;

use walkest_estimate::{EgoNet, Needs};
use walkest_graph::{Key, Missing};

use crate::{Method, Stat, Survey};
use work::{Kind, Task};

/// The requests of the method's first turn, and the least that a task is given.
const FIRST_TURN: u64 = 200;

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tasks {
    tasks: Vec<Task>,
    /// The requests that each task may have made by now.
    quota: u64,
    /// The task whose lists are being fetched, and the crawl's requests when it asked for them.
    holder: Option<(usize, u64)>,
    /// Whether a statistic is planned that reads the steps of a walk.
    pub(crate) reads_steps: bool,
}

impl Tasks {
    /// The same tasks, with nothing done.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            tasks: self.tasks.iter().map(|task| Task::new(task.kind)).collect(),
            reads_steps: self.reads_steps,
            ..Self::default()
        }
    }

    fn add(&mut self, kind: Kind) {
        if self.tasks.iter().all(|task| task.kind != kind) {
            self.tasks.push(Task::new(kind));
            // The new task has no pool until a turn begins.
            self.quota = 0;
        }
    }

    pub(crate) fn requests(&self) -> u64 {
        self.tasks
            .iter()
            .fold(0, |sum, task| sum.saturating_add(task.requests))
    }

    /// Each party's part of `budget`.
    fn part(&self, budget: u64) -> u64 {
        budget.div_ceil(self.tasks.len() as u64 + 1)
    }

    /// `budget`, less what is set aside for the tasks.
    pub(crate) fn leave_of(&self, budget: u64) -> u64 {
        let owed = self.part(budget).saturating_sub(self.quota);
        budget.saturating_sub(owed.saturating_mul(self.tasks.len() as u64))
    }

    /// In the order of the sample, so that their interval allows for its correlation too.
    pub(crate) fn ego_nets(&self) -> Vec<EgoNet> {
        let mut nets: Vec<_> = self.tasks.iter().flat_map(|task| &task.nets).collect();
        nets.sort_by_key(|(place, _)| *place);
        nets.into_iter().map(|&(_, net)| net).collect()
    }

    pub(crate) fn distances(&self) -> Vec<([usize; 2], u32)> {
        let distances = self.tasks.iter().flat_map(|task| &task.distances);
        distances.copied().collect()
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_sound<K, P>(&self, crawl: &walkest_graph::Crawl<K, P>) -> bool {
        self.tasks.iter().all(|task| task.is_sound(crawl))
    }
}

/// # Statistics that take requests
///
/// Each of these gets as many requests as the method does, within the one budget. They can be added
/// to a survey that has run: raise its budget, and run it again.
impl<K: Key, P> Survey<K, P> {
    /// Sets aside requests for `stat`, if it needs any: for [distances](Stat::distance), and for
    /// clustering, transitivity or assortativity when the method makes no walk. For those three,
    /// [`Method::Auto`] only walks.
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
        self.add_task_for(stat);
        self
    }

    /// Fetches the ego nets of a sub-sample, and takes clustering, transitivity and assortativity
    /// from them. A walk gives those at no cost, so this is for methods that make none.
    #[must_use]
    pub fn with_ego_nets(mut self) -> Self {
        self.tasks.add(Kind::EgoNets);
        self
    }

    pub(crate) fn add_task_for(&mut self, stat: &Stat<'_, K, P>) {
        match stat.needs() {
            Needs::Distances => self.tasks.add(Kind::Distances),
            Needs::Entries => self.tasks.reads_steps = true,
            _ => {}
        }
    }

    /// Whether the method leaves every step of a walk whose law is known.
    fn keeps_steps(&self) -> bool {
        use Method::{Auto, MetropolisHastings, NonBacktracking, Reweighted};
        let method = &self.settings.method;
        matches!(
            method,
            Auto | NonBacktracking | Reweighted | MetropolisHastings
        ) && self.settings.thin == 1
    }

    /// Gives a task the turn, if one is owed it. `Ok` leaves the turn to the method.
    pub(crate) fn advance_tasks(&mut self, has_goals: bool) -> Result<(), Missing> {
        if self.tasks.reads_steps && !self.keeps_steps() {
            self.tasks.add(Kind::EgoNets);
        }
        if self.tasks.tasks.is_empty() || self.census().is_some() {
            return Ok(());
        }
        let requests = self.requests();
        if let Some((index, before)) = self.tasks.holder.take()
            && let Some(task) = self.tasks.tasks.get_mut(index)
        {
            task.requests = task
                .requests
                .saturating_add(requests.saturating_sub(before));
        }
        let (spent, quota) = (
            requests.saturating_sub(self.tasks.requests()),
            self.tasks.quota,
        );
        let part = self.crawl.budget().map(|budget| self.tasks.part(budget));
        let in_turns = has_goals && spent >= quota.saturating_mul(2).max(FIRST_TURN);
        if in_turns || part.is_some_and(|part| spent >= part && quota < part) {
            self.begin_turn(spent);
        }

        let Tasks {
            tasks,
            quota,
            holder,
            ..
        } = &mut self.tasks;
        // Among fetched nodes a measurement is free, so their number needs a limit too.
        let owed = tasks
            .iter_mut()
            .enumerate()
            .filter(|(_, task)| task.requests < *quota && task.tries / 2 < *quota);
        let Some((index, task)) = owed.min_by_key(|(_, task)| task.requests) else {
            return Ok(());
        };
        *holder = Some((index, requests));
        task.advance(&self.crawl, self.settings.seed, self.settings.chains())?;
        Err(Missing::default())
    }

    /// Gives the tasks a last turn, once the method has ended. `Ok` means that they have had it.
    pub(crate) fn finish_tasks(&mut self) -> Result<(), Missing> {
        let spent = self.requests().saturating_sub(self.tasks.requests());
        let budget = self
            .crawl
            .budget()
            .filter(|_| self.settings.draws.is_none());
        let quota = budget
            .map_or(FIRST_TURN, |budget| self.tasks.part(budget))
            .max(spent);
        if self.tasks.tasks.is_empty() || self.census().is_some() || self.tasks.quota >= quota {
            return Ok(());
        }
        self.begin_turn(quota);
        Err(Missing::default())
    }

    fn begin_turn(&mut self, quota: u64) {
        let sample = self.numbered_sample();
        self.tasks
            .tasks
            .iter_mut()
            .for_each(|task| task.refill(&sample, &self.crawl));
        self.tasks.quota = quota;
    }
}
