//! Walk-Estimate as a method.

use walkest_estimate::Sample;
use walkest_graph::{Crawl, Key, Missing};
use walkest_rejection::WalkEstimate;
use walkest_rejection::walk_estimate::{self, Allowance, Report, Settings};
use walkest_walk::Visit;

use super::{Plan, STEPS_A_TURN, Sampling, State, Turn};
use crate::{Event, SetupError, Survey};

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Candidates {
    sampler: WalkEstimate,
    visits: Vec<Visit>,
    /// The requests that had been made when it first ran.
    began_at: Option<u64>,
}

impl Candidates {
    pub(super) fn new(settings: Settings, plan: &Plan<'_>) -> Result<Self, SetupError> {
        let sampler = WalkEstimate::new(plan.starts.iter().copied(), settings, plan.seed)?;
        Ok(Self {
            sampler: sampler.width(plan.chains),
            visits: Vec::new(),
            began_at: None,
        })
    }

    fn allowance<K, P>(&self, crawl: &Crawl<K, P>, lacking: u64) -> Allowance {
        let spent = crawl.requests().saturating_sub(self.began_at.unwrap_or(0));
        let left = crawl.remaining().unwrap_or(u64::MAX);
        // Whatever is under way when the budget ends is lost, so begin only what can be finished.
        let affordable = left / u64::from(self.sampler.report().length);
        Allowance {
            width: affordable.min(lacking).try_into().unwrap_or(usize::MAX),
            end_crawl: spent > left / 2,
        }
    }
}

impl<K, P> Sampling<K, P> for Candidates {
    fn advance(&mut self, turn: Turn<'_, '_, K, P>) -> Result<(), Missing> {
        let began_at = *self.began_at.get_or_insert(turn.crawl.requests());
        if let Some(budget) = turn.crawl.budget() {
            self.sampler.set_budget(budget.saturating_sub(began_at));
        }
        let until = self.sampler.steps().saturating_add(STEPS_A_TURN as u64);
        for _ in 0..STEPS_A_TURN {
            let draws = turn.draws.unwrap_or(u64::MAX);
            let lacking = draws.saturating_sub(self.visits.len() as u64);
            if lacking == 0 {
                return Ok(());
            }
            if self.sampler.steps() > until {
                break;
            }
            let allowance = self.allowance(turn.crawl, lacking);
            let mut listen = |event| turn.events.emit(|| announce(event));
            if let Some(candidate) = self.sampler.advance(&*turn.crawl, allowance, &mut listen)? {
                self.visits.extend(candidate.visit());
                turn.events.emit(|| Event::Candidate {
                    candidate: candidate.number,
                    node: candidate.node,
                    accepted: candidate.weight.is_some(),
                });
            }
        }
        Err(Missing::default())
    }

    fn steps(&self) -> u64 {
        self.sampler.steps()
    }

    fn sample(&self, _: &Crawl<K, P>) -> Sample {
        self.sampler.sample(&self.visits)
    }

    #[cfg(feature = "serde")]
    fn is_sound(&self, crawl: &Crawl<K, P>) -> bool {
        let sound =
            |visit: &Visit| crawl.has(visit.node) && visit.weight.is_finite() && visit.weight > 0.0;
        self.sampler.is_valid(crawl.seen()) && self.visits.iter().all(sound)
    }
}

fn announce(event: walk_estimate::Event) -> Event {
    use walk_estimate::Event::{Backward, Crawled, Forward};
    match event {
        Crawled(node) => Event::Crawled { node },
        Forward {
            candidate,
            from,
            to,
        } => Event::Forward {
            candidate,
            from,
            to,
        },
        Backward {
            candidate,
            from,
            to,
        } => Event::Backward {
            candidate,
            from,
            to,
        },
    }
}

impl<K: Key, P> Survey<K, P> {
    /// How [Walk-Estimate](crate::Method::WalkEstimate) has gone: whether its walks were long
    /// enough, and how many backward walks missed. `None` under any other method.
    pub fn walk_estimate_report(&self) -> Option<Report> {
        match &self.state {
            Some(State::WalkEstimate(candidates)) => Some(candidates.sampler.report()),
            _ => None,
        }
    }
}
