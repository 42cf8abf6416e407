//! The default method: a walk until it sees that excursions would do better, and then both.

mod blend;
mod excursions;
mod flow;
mod ground;
mod outlook;
mod round;
mod systematic;
#[cfg(test)]
mod tests;
mod wave;

use walkest_estimate::{Drawn, Sample, Scale};
use walkest_graph::{Cache, Miss, Missing, Stream};
use walkest_walk::Visits;
use walkest_walk::walkers::NonBacktracking;

use crate::walks::Walks;
use crate::{Plan, Sampling, SetupError, Turn};
use excursions::{Allowance, Excursions, Progress};

/// The part of the core that the walk goes on fetching, for the statistics that read its steps.
const WALK_SHARE: f64 = 0.04;
/// The most generations in a turn, so that a cached graph cannot hold the thread.
const GENERATIONS_A_TURN: usize = 64;

#[derive(Clone)]
pub(crate) struct Auto {
    walks: Walks<Visits<NonBacktracking>>,
    excursions: Box<Excursions>,
    /// How much of each chain the core has taken in.
    admitted: Vec<usize>,
    /// How many nodes the chains have brought to the core.
    walked: u64,
    /// While it only walks, the number of steps at which it next asks whether to stop that.
    next_look: Option<u64>,
    /// The opening walk's steps that met known nodes, and all its steps, with the older ones fading.
    hits: (f64, f64),
    /// Whether a number of draws was asked for, which means something only for a walk.
    counts_draws: bool,
}

impl Default for Auto {
    fn default() -> Self {
        Self::new(&Plan::default())
    }
}

impl Auto {
    fn new(plan: &Plan) -> Self {
        let mut walks = Walks::non_backtracking();
        walks.set_out(plan);
        Self {
            walks,
            // The chains have the streams from 0 up.
            excursions: Box::new(Excursions::new(Stream::new(plan.seed, u32::MAX.into()))),
            admitted: vec![0; plan.chain_count()],
            walked: 0,
            next_look: Some(6 * plan.chain_count() as u64 + 4),
            hits: (0.0, 0.0),
            counts_draws: false,
        }
    }

    fn walk_steps(&self) -> u64 {
        self.walks.trails().map(|trail| trail.len() as u64).sum()
    }

    /// Puts the chains' new nodes in the core. In the middle of a round they wait.
    fn admit(&mut self, crawl: &Cache) {
        if !self.excursions.is_idle() {
            return;
        }
        for (trail, admitted) in self.walks.trails().zip(&mut self.admitted) {
            let new = self.excursions.admit(crawl, &trail[*admitted..]);
            self.walked = self.walked.saturating_add(new);
            *admitted = trail.len();
        }
    }

    /// Ends the opening walk if its latest steps often met nodes that its earlier ones had listed.
    /// An excursion ends in the same way, so excursions will then be short.
    fn look(&mut self, crawl: &Cache, budget: Option<u64>) {
        let steps = self.walk_steps();
        if self.next_look.is_none_or(|look| steps < look) {
            return;
        }
        let (mut hits, mut tries) = (0.7 * self.hits.0, 0.7 * self.hits.1);
        for (trail, &admitted) in self.walks.trails().zip(&self.admitted) {
            // The first few steps are among the neighbours of where it has just been.
            let gap = ((trail.len() - admitted) / 3).max(3);
            for &node in trail.iter().skip(admitted + gap) {
                hits += f64::from(self.excursions.has_seen(node));
                tries += 1.0;
            }
        }
        self.hits = (hits, tries);
        self.admit(crawl);
        let rate = hits / tries.max(1.0);
        // Enough steps must meet known nodes, for excursions to be short. And a small core is all in
        // one neighbourhood, unless the walk has met most of the graph.
        let (least_rate, dispersed) = if self.excursions.reads_profiles() {
            (0.12, 80.0)
        } else {
            (0.25, 500.0)
        };
        let least = budget.map_or(100, |budget| (budget / 25).min(200));
        let is_ready = steps >= least
            && steps as f64 >= dispersed * (1.0 - rate) * (1.0 - rate)
            && hits >= 3.0
            && rate >= least_rate;
        let pause = (steps / 3).max(10 * self.admitted.len() as u64);
        self.next_look = (!is_ready).then(|| steps.saturating_add(pause));
    }

    fn allowance(&self, turn: &Turn<'_>) -> Allowance {
        let crawl = turn.cache;
        // A list may take many requests, or a request bring many lists.
        let lists_a_request = crawl.fetched().len() as f64 / crawl.spent().max(1) as f64;
        Allowance {
            lists: turn.remaining().map(|left| left as f64 * lists_a_request),
            width: self.admitted.len(),
        }
    }

    fn sample(&self, crawl: &Cache) -> Sample {
        if self.counts_draws {
            return self.walks.sample();
        }
        let walks: Vec<_> = self.walks.kept().collect();
        // The steps that the core has not taken in, at the rate at which the others found new nodes.
        let admitted = self.admitted.iter().sum::<usize>().max(1);
        let walked = self.walked as f64 * self.walk_steps() as f64 / admitted as f64;
        self.excursions.sample(crawl, &walks, walked as u64)
    }

    /// The lists that the chains want next.
    fn walk(&mut self, turn: &mut Turn<'_>) -> Missing {
        self.walks.advance(turn).err().unwrap_or_default()
    }

    /// Tops up the lists that a generation waits for, with the chains', so that no slot is idle.
    fn fill(&mut self, missing: Missing, turn: &mut Turn<'_>) -> Missing {
        let idle = self.admitted.len().saturating_sub(missing.nodes().count());
        if idle == 0 {
            return missing;
        }
        let spare = self.walk(turn);
        let spare = spare.nodes().take(idle).map(Missing::from);
        spare.fold(missing, Miss::and)
    }
}

impl Sampling for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        *self = Self::new(plan);
        Ok(())
    }

    fn samples_links(&self) -> bool {
        true
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        self.counts_draws = turn.terms.draws.is_some();
        if self.counts_draws {
            return self.walks.advance(turn);
        }
        if turn.terms.links {
            let missing = self.walk(turn);
            self.admit(turn.cache);
            return Err(missing);
        }
        if self.next_look.is_some() {
            let missing = self.walk(turn);
            self.look(turn.cache, turn.terms.budget);
            return Err(missing);
        }
        for _ in 0..GENERATIONS_A_TURN {
            if self.excursions.is_idle() {
                let is_due =
                    |auto: &Self| (auto.walked as f64) < WALK_SHARE * auto.excursions.core() as f64;
                let missing = is_due(self).then(|| self.walk(turn));
                self.admit(turn.cache);
                if let Some(missing) = missing
                    && is_due(self)
                    && missing.nodes().next().is_some()
                {
                    return Err(missing);
                }
            }
            let allowance = self.allowance(turn);
            match self.excursions.advance(turn.cache, allowance) {
                Ok(Progress::Lost) => {
                    let more = self.excursions.core().saturating_mul(2);
                    self.hits = (0.0, 0.0);
                    self.next_look = Some(self.walk_steps().saturating_add(more));
                    break;
                }
                Ok(_) => {}
                Err(missing) => return Err(self.fill(missing, turn)),
            }
        }
        Err(Missing::default())
    }

    fn steps(&self) -> u64 {
        self.walk_steps().saturating_add(self.excursions.steps())
    }

    fn drawn(&self, crawl: &Cache) -> Drawn {
        let mut drawn = self.walks.drawn(crawl);
        let walk = std::mem::replace(&mut drawn.nodes, self.sample(crawl));
        let is_walk = drawn.nodes.scale() == Scale::Relative;
        let totals = self.excursions.totals().filter(|_| !is_walk);
        drawn.totals = totals.or_else(|| Some(walk.clone()));
        drawn.fetched = Some(walk);
        drawn
    }
}
