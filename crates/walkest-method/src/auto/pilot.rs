//! Whether ids that can be drawn should take the place of the walk and the excursions.

use walkest_graph::Cache;

use super::Tuning;
use super::access::Access;
use super::rounds::Rounds;

/// The pilot ends at this cost, even if the choice is still close.
const MOST_COST: f64 = 60.0;

/// What the first rounds, of ids alone, have shown.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pilot {
    /// The share of the id space that is in use. It is positive.
    pub(super) in_use: f64,
    /// Whether ids find nodes more cheaply than links do.
    pub(super) are_cheap: bool,
}

impl Pilot {
    /// The result, once the hits are two standard errors from those that would make it a tie.
    pub(super) fn of(
        cache: &Cache,
        access: &Access,
        rounds: &Rounds,
        tuning: &Tuning,
    ) -> Option<Self> {
        let ids = cache.offers().ids.as_ref()?;
        if rounds.records.is_empty() || !rounds.running.is_empty() {
            return None;
        }
        let in_use = rounds.nodes().unwrap_or(0.0) / ((ids.end() - ids.start()) as f64 + 1.0);
        let factor = |applies: bool, factor: f64| if applies { factor } else { 1.0 };
        let tie = tuning.uniform_hits
            * factor(cache.is_paged(), tuning.paged_worth)
            * factor(
                access.stated.is_some() && !access.looks_up,
                tuning.stated_worth,
            )
            * access.price_of_trial();
        let trials = (rounds.cost() / access.price_of_trial()).max(1.0);
        let is_clear = (in_use - tie).abs() >= 2.0 * (tie / trials).sqrt();
        // In a small id space the trials soon cost nothing.
        let is_over = rounds.cost() >= MOST_COST || rounds.records.len() > 8;
        (is_clear || is_over).then_some(Self {
            in_use: in_use.max(0.5 / trials),
            are_cheap: in_use >= tie,
        })
    }
}
