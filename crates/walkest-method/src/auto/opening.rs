//! When the opening walk gives way to rounds.

use super::Tuning;
use super::access::Access;
use super::partition::{Partition, Place};
use super::walk::{Read, Walk};

/// The weight of what earlier steps showed falls by this factor with each look.
const DECAY: f64 = 0.7;
/// Rounds do not begin once the walk has cost this share of the budget.
const LATEST: f64 = 0.65;

/// How often the walk's steps meet the core or the frontier. An excursion ends in the same way, so
/// this tells how long excursions would be.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Opening {
    /// The number of excursions that its steps would have ended, and what those steps cost.
    ended: f64,
    cost: f64,
    /// What the walk had cost at the last look.
    cost_before: f64,
    /// The number of steps at which it next looks.
    pub(super) next_look: u64,
}

impl Opening {
    /// One that does not look before `steps`, when the walk has cost this much.
    pub(super) fn after(steps: u64, cost: f64) -> Self {
        Self {
            cost_before: cost,
            next_look: steps,
            ..Self::default()
        }
    }

    /// Whether rounds should begin, by the steps that `partition` has not taken in yet.
    pub(super) fn look(
        &mut self,
        walk: &Walk,
        (partition, access): (&Partition, &Access),
        budget: Option<f64>,
        tuning: &Tuning,
    ) -> bool {
        let ending = |read: &Read| {
            let cell = partition.cell(read.node);
            let (links, slots) = (f64::from(cell.links), read.entered? as f64);
            Some(match cell.place {
                Place::Outside | Place::Closed => 0.0,
                Place::Frontier | Place::Credited
                    if access.stated.is_none() && access.page.is_some() =>
                {
                    links / (links + tuning.outward_low * (slots - links).max(0.0))
                }
                _ => 1.0,
            })
        };
        // The first few steps of a chain are among the neighbours of where it has just been.
        let (steps, count) = (walk.steps, walk.read.len());
        let gap = (count / 3).max(3 * walk.chains()).min(count);
        let cost = walk.cost() - std::mem::replace(&mut self.cost_before, walk.cost());
        let cost = (cost / count.max(1) as f64).max(0.7) * (count - gap) as f64;
        self.ended = DECAY * self.ended + walk.read[gap..].iter().filter_map(ending).sum::<f64>();
        self.cost = DECAY * self.cost + cost;
        self.next_look = steps + (steps / 3).max(10).max(5 * walk.chains() as u64);

        let (rate, work) = (
            self.ended / self.cost.max(1.0),
            walk.cost().max(steps as f64),
        );
        let (least_rate, spread) = match access.stated {
            Some(_) => (tuning.stated_opening_rate, tuning.stated_opening_steps),
            None => (tuning.opening_rate, tuning.opening_steps),
        };
        let least_rate = least_rate * access.page.map_or(1.0, |_| tuning.paged_opening);
        // A walk that seldom fetches is hemmed in, and only the frontier leads out.
        let is_hemmed_in = steps as f64 > 5.0 * walk.cost() + 200.0 && self.ended >= 3.0;
        // A few small rounds at the very end would be worth less than the walk.
        let is_late = budget.is_some_and(|budget| walk.cost() > LATEST * budget);
        is_hemmed_in
            || work >= budget.map_or(100.0, |budget| (budget / 25.0).min(200.0))
                && work >= spread * (1.0 - rate).max(0.0).powi(2)
                && !is_late
                && self.ended >= 3.0
                && rate >= least_rate
    }
}
