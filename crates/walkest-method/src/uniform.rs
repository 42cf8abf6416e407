//! UNI as a method: ids drawn from a numeric space.

use std::ops::RangeInclusive;

use walkest_estimate::Drawn;
use walkest_graph::{Cache, Graph, Missing, Offers, Status, Stream, View};
use walkest_rejection::UniformIds;
use walkest_walk::Event;

use crate::{Plan, Reach, STEPS_A_TURN, Sampling, SetupError, Turn};

/// Ids are judged in the order drawn. So that a slow answer does not hold up the other requests,
/// up to this many may wait for each one wanted at once.
const LOOKAHEAD: u64 = 16;

#[derive(Clone)]
pub(crate) struct Uniform {
    ids: RangeInclusive<u64>,
    sampler: UniformIds,
    /// Whether a public node with no neighbour is a hit.
    counts_isolated: bool,
    /// How many ids to want at once, unless more requests may be in flight.
    width: usize,
    /// Whether it ended by trying every id, with no number of draws to make.
    exhausted: bool,
}

impl Uniform {
    pub(crate) fn new(
        ids: &RangeInclusive<u64>,
        counts_isolated: bool,
    ) -> Result<Self, SetupError> {
        Ok(Self {
            ids: ids.clone(),
            sampler: UniformIds::new(ids.clone(), Stream::new(0, 0))?,
            counts_isolated,
            width: 1,
            exhausted: false,
        })
    }
}

impl Sampling for Uniform {
    fn name(&self) -> &str {
        "uni"
    }

    fn reach(&self, _: View, _: &Offers) -> Result<Reach, SetupError> {
        Ok(match self.counts_isolated {
            true => Reach::All,
            false => Reach::WithNeighbor,
        })
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        self.sampler = UniformIds::new(self.ids.clone(), Stream::new(plan.seed, 0))?;
        self.width = plan.chain_count();
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let (cache, draws) = (turn.cache, turn.terms.draws);
        let width = self.width.max(turn.terms.in_flight);
        let is_hit = |node| {
            let is_listed = cache.status(node) == Status::Listed;
            Ok(cache.degree(node)? > 0 || self.counts_isolated && is_listed)
        };
        for _ in 0..STEPS_A_TURN {
            let hits = self.sampler.hits();
            self.exhausted = self.sampler.is_exhausted() && (draws.is_none() || hits == 0);
            let lacking = draws.map_or(u64::MAX, |draws| draws.saturating_sub(hits));
            if self.exhausted || lacking == 0 {
                return Ok(());
            }
            let most = lacking.min(LOOKAHEAD * width as u64) as usize;
            self.sampler.queue_with(width.min(most), |n| turn.node(n));
            match self.sampler.next_with(is_hit) {
                Ok(None) => return Ok(()),
                Ok(Some(trial)) => turn.emit(Event::Candidate {
                    candidate: self.sampler.trials() - 1,
                    node: trial.node,
                    accepted: trial.hit,
                }),
                Err(missing) => {
                    let idle = width.saturating_sub(missing.nodes().count());
                    let count = most.min(self.sampler.waiting() + idle);
                    if count <= self.sampler.waiting() {
                        return Err(missing);
                    }
                    self.sampler.queue_with(count, |n| turn.node(n));
                }
            }
        }
        Err(Missing::default())
    }

    fn steps(&self) -> u64 {
        self.sampler.trials()
    }

    fn drawn(&self, _: &Cache) -> Drawn {
        let census = self.exhausted.then(|| self.sampler.census()).flatten();
        Drawn::new(census.unwrap_or_else(|| self.sampler.sample()))
    }
}
