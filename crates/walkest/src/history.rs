//! A method's run: its turns, what it has drawn, and how it goes on after a checkpoint.

use walkest_estimate::{Drawn, Series};
use walkest_graph::{Cache, Missing, NodeId, Stream};
use walkest_method::{Plan, Reach, RunReport, Sampling, SetupError, Terms, Turn};

/// Gives the node that a number of the id space stands for.
pub(crate) type Nodes<'a> = dyn FnMut(u64) -> Option<NodeId> + 'a;

/// A run retraces an earlier one if each series holds this many of the earlier one's last draws, in order.
const RETRACED_DRAWS: usize = 32;

/// All that a method was shown. It is deterministic, so this and the cache determine its state.
#[derive(Debug, Clone, Default)]
pub(crate) struct Journal {
    /// For each turn, how many facts the cache had learnt since the turn before.
    pub(crate) ticks: Vec<u32>,
    /// The number of each turn at which the terms changed, and what they became.
    pub(crate) terms: Vec<(usize, Terms)>,
    /// The cache's clock at the last turn.
    pub(crate) clock: usize,
}

impl Journal {
    fn record(&mut self, turn: &Turn<'_>) {
        if self.terms.last().is_none_or(|last| last.1 != turn.terms) {
            self.terms.push((self.ticks.len(), turn.terms));
        }
        let before = std::mem::replace(&mut self.clock, turn.cache.clock());
        self.ticks.push(self.clock.saturating_sub(before) as u32);
    }
}

/// What is known of a method that is not in memory.
#[derive(Debug, Clone)]
pub(crate) struct Suspended {
    /// Its name and version. `None` if its journal was not kept.
    pub(crate) method: Option<(String, u32)>,
    pub(crate) steps: u64,
    pub(crate) report: Option<String>,
    pub(crate) drawn: Drawn,
    /// The cache's clock when `drawn` was taken.
    pub(crate) clock: usize,
}

#[derive(Debug, Clone)]
pub(crate) enum State {
    Running(Box<dyn Sampling>),
    Suspended(Box<Suspended>),
}

/// A method that has begun, and the runs before it that could not go on.
#[derive(Debug, Clone)]
pub(crate) struct History {
    pub(crate) state: State,
    pub(crate) reach: Reach,
    pub(crate) plan: Plan,
    pub(crate) journal: Journal,
    /// What the crawl had spent when the method began.
    pub(crate) began_at: u64,
    /// What the earlier runs spent and drew.
    pub(crate) earlier: Option<(u64, Drawn)>,
}

impl History {
    pub(crate) fn begin(
        mut method: Box<dyn Sampling>,
        reach: Reach,
        plan: Plan,
        cache: &Cache,
    ) -> Result<Self, SetupError> {
        method.begin(&plan)?;
        Ok(Self {
            state: State::Running(method),
            reach,
            plan,
            journal: Journal::default(),
            began_at: cache.spent(),
            earlier: None,
        })
    }

    /// Gives the method a turn. The earlier runs' draws count toward those asked for.
    pub(crate) fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let State::Running(method) = &mut self.state else {
            return Ok(());
        };
        if let (Some(draws), Some((_, earlier))) = (&mut turn.terms.draws, &self.earlier) {
            *draws = draws.saturating_sub(count(earlier));
        }
        self.journal.record(turn);
        method.advance(turn)
    }

    pub(crate) fn steps(&self) -> u64 {
        match &self.state {
            State::Running(method) => method.steps(),
            State::Suspended(suspended) => suspended.steps,
        }
    }

    /// What this run has drawn, pooled with the earlier ones.
    pub(crate) fn drawn(&self, cache: &Cache) -> Drawn {
        let own = match &self.state {
            State::Running(method) => method.drawn(cache),
            State::Suspended(suspended) => suspended.drawn.clone(),
        };
        let Some((spent, earlier)) = self.earlier.clone() else {
            return own;
        };
        // A run that was asked for a number of draws may have made them all from the cache.
        let shares = match self.journal.terms.last().and_then(|last| last.1.draws) {
            Some(_) => [count(&earlier), count(&own)],
            None => [spent.max(1), cache.spent().saturating_sub(self.began_at)],
        };
        Drawn::pool([(shares[0] as f64, earlier), (shares[1] as f64, own)])
    }

    /// The method's report in words.
    pub(crate) fn report(&self) -> Option<String> {
        match &self.state {
            State::Running(method) => method.report().map(|report| report.to_string()),
            State::Suspended(suspended) => suspended.report.clone(),
        }
    }

    /// The report itself. A suspended run is replayed for it, on the method that `fresh` gives.
    pub(crate) fn typed_report(
        &self,
        cache: &Cache,
        fresh: impl FnOnce() -> Option<Box<dyn Sampling>>,
    ) -> Option<Box<dyn RunReport>> {
        match &self.state {
            State::Running(method) => method.report(),
            State::Suspended(suspended) => {
                suspended.report.as_ref()?;
                (self.replay(fresh()?, suspended, (cache, &[]), &mut |_| None)?).report()
            }
        }
    }

    /// All that outlives the method's state.
    pub(crate) fn suspended(&self, cache: &Cache) -> Suspended {
        match &self.state {
            State::Suspended(suspended) => Suspended::clone(suspended),
            State::Running(method) => Suspended {
                method: Some((method.name().to_owned(), method.version())),
                steps: method.steps(),
                report: self.report(),
                drawn: method.drawn(cache),
                clock: cache.clock(),
            },
        }
    }

    /// Drops the method's state, as when it may no longer fit. The next run rebuilds what it can.
    pub(crate) fn suspend(&mut self, cache: &Cache) {
        self.state = State::Suspended(Box::new(self.suspended(cache)));
    }

    /// Puts `fresh` in the place of a suspended method: where that one stood if it can be brought
    /// there, and otherwise at the beginning of `plan`. It fetches nothing and emits no event.
    pub(crate) fn resume(
        &mut self,
        fresh: Box<dyn Sampling>,
        mut plan: Plan,
        (cache, terms, group): (&Cache, Terms, &[bool]),
        nodes: &mut Nodes<'_>,
    ) -> Result<(), SetupError> {
        let State::Suspended(old) = &self.state else {
            return Ok(());
        };
        if let Some(method) = self.replay(fresh.clone(), old, (cache, group), nodes) {
            self.state = State::Running(method);
            return Ok(());
        }

        // With the same seed it may draw the same again, for nothing. Then it is the old run.
        let mut again = Self::begin(fresh.clone(), self.reach, self.plan.clone(), cache)?;
        (again.began_at, again.earlier) = (self.began_at, self.earlier.clone());
        let mut before = None;
        while again.steps() < old.steps && before.replace(again.steps()) != Some(again.steps()) {
            let _ = again.advance(&mut Turn::new(cache, terms).with_group(group).with_ids(nodes));
        }
        if retraces(&again.suspended(cache).drawn, &old.drawn) {
            *self = again;
            return Ok(());
        }

        // Otherwise it needs another seed, so that its errors are its own and the two can be pooled.
        plan.seed = Stream::new(self.plan.seed, u64::MAX).unit().to_bits();
        let before = self.earlier.as_ref().map_or(0, |earlier| earlier.0);
        let spent = before.saturating_add(cache.spent().saturating_sub(self.began_at));
        *self = Self {
            earlier: Some((spent, self.drawn(cache))),
            ..Self::begin(fresh, self.reach, plan, cache)?
        };
        Ok(())
    }

    /// Shows `method` the turns of the journal again. `None` unless it then is as `old` was.
    fn replay(
        &self,
        mut method: Box<dyn Sampling>,
        old: &Suspended,
        (cache, group): (&Cache, &[bool]),
        nodes: &mut Nodes<'_>,
    ) -> Option<Box<dyn Sampling>> {
        let (name, version) = old.method.as_ref()?;
        (name == method.name() && *version == method.version()).then_some(())?;
        method.begin(&self.plan).ok()?;
        let (mut past, mut terms) = (cache.rewound(), Terms::default());
        let mut changes = self.journal.terms.iter().peekable();
        for (turn, &tick) in self.journal.ticks.iter().enumerate() {
            past.replay(cache, past.clock() + tick as usize);
            let change = changes.next_if(|change| change.0 == turn);
            terms = change.map_or(terms, |change| change.1);
            let _ = method.advance(&mut Turn::new(&past, terms).with_group(group).with_ids(nodes));
            (method.steps() <= old.steps).then_some(())?;
        }
        past.replay(cache, old.clock);
        (method.steps() == old.steps && method.drawn(&past) == old.drawn).then_some(method)
    }
}

fn count(drawn: &Drawn) -> u64 {
    let series = drawn.nodes.series().iter();
    series.map(|series| series.draws().len() as u64).sum()
}

/// Whether `new` has drawn all that `old` did, apart from a longer burn-in.
fn retraces(new: &Drawn, old: &Drawn) -> bool {
    let holds = |(new, old): (&Series, &Series)| {
        let [new, old] = [new, old].map(|s| Vec::from_iter(s.draws().iter().map(|draw| draw.node)));
        let last = &old[old.len().saturating_sub(RETRACED_DRAWS)..];
        old.is_empty() || new.len() >= old.len() && new.windows(last.len()).any(|run| run == last)
    };
    let (new, old) = (new.nodes.series(), old.nodes.series());
    new.len() == old.len() && new.iter().zip(old).all(holds)
}
