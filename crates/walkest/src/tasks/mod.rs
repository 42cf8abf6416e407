//! Statistics that take requests of their own, and how they share the budget with the method.
//!
//! The method and each task get equal parts. The method goes first; then each task draws nodes from
//! its sample, until it has spent as much. With no budget, or a precision to stop at, they take
//! turns, each twice as long as the last.

mod hubs;
pub(crate) mod pool;
pub(crate) mod work;

use walkest_estimate::{Design, Drawn, ListEntry, Needs, Sample, Scale, Series};
use walkest_graph::{Cache, Missing};
use walkest_method::Plan;

pub(crate) use work::Kind;
use work::Task;

/// What the method spends in its first turn, and the least that a task is given.
const FIRST_TURN: u64 = 200;

#[derive(Debug, Clone, Default)]
pub(crate) struct Tasks {
    pub(crate) tasks: Vec<Task>,
    /// What each task may have spent by now.
    pub(crate) quota: u64,
    /// The task whose lists are being fetched, and what the crawl had spent when it asked for them.
    pub(crate) holder: Option<(usize, u64)>,
    /// Whether a statistic of links is planned.
    pub(crate) links: bool,
}

/// What the tasks are lent for a turn.
pub(crate) struct Lent<'a> {
    pub(crate) cache: &'a Cache,
    pub(crate) budget: Option<u64>,
    pub(crate) plan: &'a Plan,
    /// The method's sample of nodes.
    pub(crate) sample: &'a dyn Fn() -> Sample,
}

impl Tasks {
    /// The same tasks, with nothing done.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            tasks: self.tasks.iter().map(|task| Task::new(task.kind)).collect(),
            links: self.links,
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, kind: Kind) {
        if self.tasks.iter().all(|task| task.kind != kind) {
            self.tasks.push(Task::new(kind));
            // The new task has no pool until a turn begins.
            self.quota = 0;
        }
    }

    pub(crate) fn plan_for(&mut self, needs: Needs) {
        match needs {
            Needs::Distances => self.add(Kind::Distances),
            Needs::Entries => self.links = true,
            _ => {}
        }
    }

    pub(crate) fn spent(&self) -> u64 {
        let spent = self.tasks.iter().map(|task| task.spent);
        spent.fold(0, u64::saturating_add)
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

    /// Adds what has been measured to what the method drew.
    pub(crate) fn add_to(&self, drawn: &mut Drawn) {
        let mut nets: Vec<_> = self.tasks.iter().flat_map(|task| &task.nets).collect();
        // In the order of the sample, so that their interval allows for its correlation too.
        nets.sort_by_key(|net| net.place);
        let mut series = Series::new(Design::Chain);
        for net in &nets {
            let entry = |&member| ListEntry::new(net.ego, member, net.weight);
            series.push(net.members.iter().map(entry));
        }
        if !nets.is_empty() {
            drawn.entries = Some(Sample::new(Scale::Relative, [series]));
        }
        (drawn.distances).extend(self.tasks.iter().flat_map(|task| &task.distances));
    }

    /// Gives a task the turn, if one is owed it. `Ok` leaves the turn to the method.
    pub(crate) fn advance(&mut self, lent: &Lent<'_>, has_goals: bool) -> Result<(), Missing> {
        if self.tasks.is_empty() {
            return Ok(());
        }
        let all = lent.cache.spent();
        if let Some((index, before)) = self.holder.take()
            && let Some(task) = self.tasks.get_mut(index)
        {
            task.spent = task.spent.saturating_add(all.saturating_sub(before));
        }
        let spent = all.saturating_sub(self.spent());
        let part = lent.budget.map(|budget| self.part(budget));
        let in_turns = has_goals && spent >= self.quota.saturating_mul(2).max(FIRST_TURN);
        if in_turns || part.is_some_and(|part| spent >= part && self.quota < part) {
            self.begin_turn(lent, spent);
        }

        // Among fetched nodes a measurement is free, so their number needs a limit too.
        let tasks = self.tasks.iter_mut().enumerate();
        let owed = tasks.filter(|(_, task)| task.spent.max(task.tries / 2) < self.quota);
        let Some((index, task)) = owed.min_by_key(|(_, task)| task.spent) else {
            return Ok(());
        };
        self.holder = Some((index, all));
        task.advance(lent.cache, lent.plan.seed, lent.plan.chain_count())?;
        Err(Missing::default())
    }

    /// Gives the tasks a last turn, once the method has ended. `Ok` means that they have had it.
    pub(crate) fn finish(&mut self, lent: &Lent<'_>, counts_draws: bool) -> Result<(), Missing> {
        let spent = lent.cache.spent().saturating_sub(self.spent());
        let budget = lent.budget.filter(|_| !counts_draws);
        let quota = spent.max(budget.map_or(FIRST_TURN, |budget| self.part(budget)));
        if self.tasks.is_empty() || self.quota >= quota {
            return Ok(());
        }
        self.begin_turn(lent, quota);
        Err(Missing::default())
    }

    fn begin_turn(&mut self, lent: &Lent<'_>, quota: u64) {
        let sample = (lent.sample)();
        (self.tasks.iter_mut()).for_each(|task| task.refill(&sample, lent.cache));
        self.quota = quota;
    }
}
