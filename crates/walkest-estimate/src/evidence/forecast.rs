//! How much more a precision will cost.

use super::{Evidence, Purpose};
use crate::interval::critical_value;
use crate::{Estimate, Needs, Scale, Stat};

/// The power of the requests by which a variance falls, for a method that counts what it has fetched:
/// of a mean, and of the number of nodes. These and the rest were fitted with the coverage benchmark.
const COUNTING: (f64, f64) = (1.17, 1.38);
/// The same of a size from overlaps, which grow as the square of the draws at first, and later in proportion.
const OVERLAPPING: f64 = 1.55;
/// The part of the finite population correction that the powers of [`COUNTING`] leave to apply.
const CORRECTION: f64 = 0.5;
/// The degrees of freedom of a long run.
const FREEDOM: f64 = 12.0;
/// How much wider than Student's an interval usually is.
const WIDENING: f64 = 1.07;

impl<K, P> Evidence<'_, K, P> {
    /// By what factor the requests must grow for the interval of `stat` to be within `precision` of
    /// its value. `None` if there is no interval to go by, or `precision` is not positive.
    ///
    /// The variance is taken to fall as a power of the requests: the first for plain sampling, and
    /// more for a size from overlaps or a method that [counts](crate::Drawn::counts_fetched) what
    /// it has fetched. The factor is never more than fetching every node is likely to take.
    pub fn growth_for(&self, stat: &Stat<'_, K, P>, precision: f64) -> Option<f64> {
        let estimate = self.estimate(stat).ok().filter(|_| precision > 0.0)?;
        if estimate
            .precision()
            .is_some_and(|reached| reached <= precision)
        {
            return Some(1.0);
        }
        let (error, nodes) = (relative_error(&estimate)?, self.nodes().ok());
        let is_counted = self.drawn.counts_fetched && stat.needs() != Needs::Distances;
        let (of_mean, of_size) = if is_counted { COUNTING } else { (1.0, 1.0) };
        let of_size = match self.usual(Purpose::Totals).scale() {
            Scale::Absolute => of_size,
            _ => OVERLAPPING,
        };
        // A total has no effective size, and owes this share of its variance to the size.
        let is_total = estimate.effective_size.is_none() && stat.needs() == Needs::Nodes;
        let size_error = nodes.as_ref().and_then(relative_error).filter(|_| is_total);
        let share = size_error.map_or(0.0, |size| (size / error).powi(2).min(1.0));
        let power = of_mean + share * (of_size - of_mean);

        let freedom = estimate.degrees_of_freedom.unwrap_or(FREEDOM).max(FREEDOM);
        let reach = WIDENING * critical_value(estimate.level, freedom) * error;
        let growth = (reach / precision.ln_1p()).powf(2.0 / power).max(1.0);
        let fetched = self.crawl.fetched().len() as f64;
        let sampled = nodes
            .filter(|_| is_counted)
            .map_or(0.0, |nodes| fetched / nodes.value);
        let growth = growth / (1.0 + CORRECTION * sampled.min(1.0) * (growth - 1.0));
        // Ids that are drawn may be unused, so fetching every node takes more fetches than nodes.
        let everything = nodes.filter(|nodes| nodes.is_reliable() && self.drawn.connected);
        let most = everything
            .and_then(|nodes| nodes.high)
            .map(|high| high / fetched);
        // The interval is too wide now, so a run goes on to its next look at least.
        Some(
            growth
                .max(1.125)
                .min(most.unwrap_or(f64::INFINITY))
                .max(1.0),
        )
    }
}

fn relative_error(estimate: &Estimate) -> Option<f64> {
    Some(estimate.standard_error? / estimate.value.abs()).filter(|error| error.is_finite())
}
