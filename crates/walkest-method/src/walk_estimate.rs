//! Walk-Estimate as a method.

use walkest_estimate::Drawn;
use walkest_graph::{Cache, Missing, NodeId};
use walkest_rejection::WalkEstimate;
use walkest_rejection::walk_estimate::{Allowance, Settings};
use walkest_walk::{Event, Visit};

use crate::{Plan, RunReport, STEPS_A_TURN, Sampling, SetupError, Turn};

#[derive(Clone)]
pub(crate) struct Candidates {
    settings: Settings,
    sampler: WalkEstimate,
    visits: Vec<Visit>,
    /// What had been spent at its first turn.
    began_at: Option<u64>,
}

impl Candidates {
    pub(crate) fn new(settings: Settings) -> Result<Self, SetupError> {
        Ok(Self {
            settings,
            sampler: WalkEstimate::new([NodeId(0)], settings, 0)?,
            visits: Vec::new(),
            began_at: None,
        })
    }
}

impl Sampling for Candidates {
    fn name(&self) -> &str {
        "walk-estimate"
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        let sampler = WalkEstimate::new(plan.starts.iter().copied(), self.settings, plan.seed)?;
        self.sampler = sampler.width(plan.chain_count());
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let cache = turn.cache;
        let began_at = *self.began_at.get_or_insert(cache.spent());
        // The sampler counts requests, and each is for the next page of a list.
        let pages = |spend: u64| spend / u64::from(cache.offers().prices.page);
        if let Some(budget) = turn.terms.budget {
            (self.sampler).set_budget(pages(budget.saturating_sub(began_at)));
        }
        let spent = pages(cache.spent().saturating_sub(began_at));
        let left = turn.remaining().map_or(u64::MAX, pages);
        let until = self.sampler.steps().saturating_add(STEPS_A_TURN as u64);
        for _ in 0..STEPS_A_TURN {
            let draws = turn.terms.draws.unwrap_or(u64::MAX);
            let lacking = draws.saturating_sub(self.visits.len() as u64);
            if lacking == 0 {
                return Ok(());
            }
            if self.sampler.steps() > until {
                break;
            }
            // Whatever is under way when the budget ends is lost, so begin only what can be finished.
            let affordable = left / u64::from(self.sampler.report().length);
            let allowance = Allowance {
                width: affordable.min(lacking).try_into().unwrap_or(usize::MAX),
                end_crawl: spent > left / 2,
            };
            let mut listen = |event| turn.emit(event);
            if let Some(candidate) = self.sampler.advance(cache, allowance, &mut listen)? {
                self.visits.extend(candidate.visit());
                turn.emit(Event::Candidate {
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

    fn drawn(&self, _: &Cache) -> Drawn {
        Drawn::new(self.sampler.sample(&self.visits))
    }

    fn report(&self) -> Option<Box<dyn RunReport>> {
        Some(Box::new(self.sampler.report()))
    }
}
