//! Fitting a power law to a range of degrees.

use std::ops::RangeInclusive;

use crate::interval::critical_value;
use crate::{Doubt, Draw, Estimate, EstimateError, Sample};

/// The exponents that are searched.
const EXPONENTS: (f64, f64) = (-10.0, 50.0);
/// The terms that are summed one by one. An integral gives the rest to within 1e-7.
const TERMS: usize = 1000;

/// The mean of `ln(k / low)` when `P(k)` is in proportion to `k^-exponent` on `low..=high`.
fn mean_log(low: usize, high: usize, exponent: f64) -> f64 {
    let (last, log) = (high.min(low.saturating_add(TERMS)), |k: f64| {
        (k / low as f64).ln()
    });
    let (mut mass, mut moment) = (0.0, 0.0);
    for log in (low..=last).map(|k| log(k as f64)) {
        let term = (-exponent * log).exp();
        (mass, moment) = (mass + term, moment + term * log);
    }
    let start = log(last as f64 + 0.5);
    let (length, rate) = (log(high as f64 + 0.5) - start, 1.0 - exponent);
    let growth = rate * length;
    let (stretch, centre) = if growth.abs() < 1e-6 {
        (1.0, 0.5)
    } else {
        (
            growth.exp_m1() / growth,
            -(-growth).exp_m1().recip() - growth.recip(),
        )
    };
    let rest = low as f64 * (rate * start).exp() * length * stretch;
    (moment + rest * (start + length * centre)) / (mass + rest)
}

/// The exponent that gives this mean, by bisection: the mean falls as the exponent rises.
fn exponent(low: usize, high: usize, mean: f64) -> Option<f64> {
    let (mut least, mut most) = EXPONENTS;
    for _ in 0..40 {
        let middle = least.midpoint(most);
        if mean_log(low, high, middle) > mean {
            least = middle;
        } else {
            most = middle;
        }
    }
    (least > EXPONENTS.0 && most < EXPONENTS.1).then_some(least.midpoint(most))
}

impl Sample {
    /// The exponent `a` of the law `P(k) ~ k^-a` that best fits the degrees within `range`.
    ///
    /// It maximises the weighted likelihood, which makes the law's mean of `ln k` equal the
    /// sample's. Fit each range that looks straight on log axes, as "Walking in Facebook" does for
    /// two; end it at `usize::MAX` for a whole tail. It does not test that the law holds, and costs
    /// no query.
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let degrees = [1, 1, 1, 1, 2, 70];
    /// let sample = Sample::census((0..6).map(NodeId));
    /// let exponent = sample.power_law(1..=2, |draw| degrees[draw.node.index()])?;
    /// assert!((exponent.value - 2.0).abs() < 1e-9);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// If the range starts at 0 or holds one degree only, no draw is in it, or all are at one end.
    pub fn power_law(
        &self,
        range: RangeInclusive<usize>,
        degree: impl Fn(Draw) -> usize,
    ) -> Result<Estimate, EstimateError> {
        let (low, high) = (*range.start(), *range.end());
        if low == 0 || low >= high {
            return Err(EstimateError::BadArgument(
                "a power law needs a range of two degrees or more, from 1 up",
            ));
        }
        let within = |draw| Some(degree(draw)).filter(|k| range.contains(k));
        let logs = self.mean(|draw| within(draw).map(|k| (k as f64 / low as f64).ln()))?;
        let fit = |mean| exponent(low, high, mean);
        let (low, high) = (logs.high.and_then(fit), logs.low.and_then(fit));
        let open_ended = low.and(high).is_none().then_some(Doubt::TooFewDraws);
        let freedom = logs.degrees_of_freedom.unwrap_or(f64::INFINITY);
        let estimate = Estimate {
            value: fit(logs.value).ok_or(EstimateError::Undefined(
                "the degrees crowd at one end of the range",
            ))?,
            low,
            high,
            doubt: logs.doubt.or(open_ended),
            ..logs
        };
        Ok(estimate.with_error_from_ends(critical_value(logs.level, freedom)))
    }
}
