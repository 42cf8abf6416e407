//! One turn of a survey: beginning, drawing, and deciding to stop.

use std::fmt;

use walkest_graph::{Crawl, Graph, Key, Missing, NodeId, Status};

use crate::census::Census;
use crate::event::Events;
use crate::method::{Ids, Plan, Turn};
use crate::monitor::Goal;
use crate::{SetupError, Survey};

/// Why a run stopped. It prints as a word or two, such as `budget`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The budget is spent.
    Budget,
    /// Every interval is as narrow as was asked.
    Precision,
    /// It has the number of draws that was asked for.
    Draws,
    /// Nothing is left to fetch.
    Exhausted,
    /// It took 200 steps for each request, and 100,000 more: it is caught among fetched nodes.
    StepCap,
    /// [`Runner::stop_when`](crate::Runner::stop_when) said so.
    Interrupted,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Budget => "budget",
            Self::Precision => "precision",
            Self::Draws => "draws",
            Self::Exhausted => "exhausted",
            Self::StepCap => "step-cap",
            Self::Interrupted => "interrupted",
        })
    }
}

impl<K: Key, P> Survey<K, P> {
    /// Checks the settings, and applies those that belong to the crawl.
    pub(crate) fn prepare(&mut self, goals: &[Goal<'_, K, P>]) -> Result<(), SetupError> {
        self.settings.check()?;
        goals.iter().for_each(|(stat, _)| self.add_task_for(stat));
        let budget = self.crawl.budget();
        if budget.is_none() && self.settings.draws.is_none() && goals.is_empty() {
            return Err(SetupError::NoLimit);
        }
        if !goals
            .iter()
            .all(|(_, precision)| precision.is_finite() && *precision > 0.0)
        {
            return Err(SetupError::OutOfRange {
                setting: "precision",
                allowed: "a positive number",
            });
        }
        let (view, page_limit) = (self.settings.view, self.settings.page_limit);
        if self.crawl.requests() == 0 && self.state.is_none() {
            self.crawl = Crawl::with_view(view);
            self.crawl.set_budget(budget);
            page_limit.inspect(|&pages| self.crawl.set_page_limit(pages));
        }
        if view != self.crawl.cache().view() {
            return Err(SetupError::Fixed("view"));
        }
        if page_limit.is_some_and(|pages| Some(pages) != self.crawl.cache().page_limit()) {
            return Err(SetupError::Fixed("page_limit"));
        }
        Ok(())
    }

    pub(crate) fn start_numbers(&mut self) -> Vec<NodeId> {
        let starts = self
            .settings
            .starts
            .iter()
            .filter(|_| self.settings.method.uses_starts());
        starts
            .map(|start| self.crawl.intern(start.clone()))
            .collect()
    }

    /// Begins the method from starts that have been fetched.
    fn begin(&mut self, starts: &[NodeId]) -> Result<(), SetupError> {
        for (index, start) in starts
            .iter()
            .map(|&start| self.crawl.node(start))
            .enumerate()
        {
            match start.status() {
                Status::Gone => return Err(SetupError::StartGone(index)),
                Status::Private => return Err(SetupError::StartPrivate(index)),
                Status::Hub => return Err(SetupError::StartIsHub(index)),
                _ if start.degree() == 0 => return Err(SetupError::StartIsolated(index)),
                _ => {}
            }
        }
        let settings = &self.settings;
        let plan = Plan {
            starts,
            chains: settings.chains(),
            seed: settings.seed,
            burn_in: settings.burn_in,
            thin: settings.thin,
        };
        self.state = Some(settings.method.begin(&plan)?);
        self.census = Census::of(starts, &self.crawl);
        Ok(())
    }

    /// Takes one turn: the run has ended, or needs these lists, or needs only another turn.
    pub(crate) fn advance<'e>(
        &mut self,
        goals: &[Goal<'_, K, P>],
        events: &mut Events<'e>,
        ids: Option<&mut Ids<'e, K>>,
    ) -> Result<Result<Stop, SetupError>, Missing> {
        if self.state.is_none() {
            let starts = self.start_numbers();
            self.crawl.require(&starts)?;
            if let Err(error) = self.begin(&starts) {
                return Ok(Err(error));
            }
        }
        let lacking = self
            .census
            .as_mut()
            .map(|census| census.update(&self.crawl));
        match self.is_precise(goals) {
            Ok(false) => {}
            ended => return Ok(ended.map(|_| Stop::Precision)),
        }
        let draws = self.settings.draws;
        if draws.is_none() {
            let (steps, requests) = (self.steps(), self.requests());
            match lacking {
                Some(Ok(())) => return Ok(Ok(Stop::Exhausted)),
                // A walk is slow to find the last few nodes. Fetching them makes every figure exact.
                Some(Err(missing))
                    if steps / 10 > requests.saturating_add(100) && self.can_afford_the_rest() =>
                {
                    return Err(missing);
                }
                _ if steps / 200 > requests.saturating_add(500) => return Ok(Ok(Stop::StepCap)),
                _ => {}
            }
        }
        self.advance_tasks(!goals.is_empty())?;
        if let Some(state) = &mut self.state {
            // A method plans by the budget, so it must not see the part that the tasks will need.
            let budget = self.crawl.budget();
            self.crawl
                .set_budget(budget.map(|budget| self.tasks.leave_of(budget)));
            let turn = state.get_mut().advance(Turn {
                crawl: &mut self.crawl,
                events,
                draws,
                ids,
                reads_steps: self.tasks.reads_steps,
            });
            self.crawl.set_budget(budget);
            turn?;
        }
        self.finish_tasks()?;
        let enough =
            draws.is_some_and(|draws| self.numbered_sample().draws().count() as u64 >= draws);
        Ok(Ok(if enough { Stop::Draws } else { Stop::Exhausted }))
    }

    fn can_afford_the_rest(&self) -> bool {
        let fetched = self.crawl.fetched().len();
        let unfetched = self.crawl.seen() - fetched;
        unfetched as u64 <= self.crawl.remaining().unwrap_or(fetched as u64)
    }
}
