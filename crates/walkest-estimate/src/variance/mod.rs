//! What the batches of each design say about the error of their sum.
//!
//! Throughout, `parts` is a figure's influence by batch, and `units` the units in each batch.

mod chains;
mod rounds;

pub(crate) use chains::Chains;
pub(crate) use rounds::{Rounds, trend};

use crate::Doubt;
use crate::checks::THRESHOLDS;
use crate::interval::Spread;

/// The batches of one independent series, or of all chains together.
pub(crate) const BATCHES: usize = 128;

/// A run of batches whose error is independent of the others'.
#[derive(Debug, Clone)]
pub(crate) enum Stratum {
    Independent,
    Chains(Chains),
    Rounds(Rounds),
}

impl Stratum {
    /// Linear functions of `parts`, whose squares add up to the variance of their sum.
    pub(crate) fn deviations(&self, parts: &[f64], units: &[f64]) -> Vec<f64> {
        match self {
            Self::Independent => {
                let count = parts.len() as f64;
                let factor = (count / (count - 1.0).max(1.0)).sqrt();
                centred(parts, units).iter().map(|x| x * factor).collect()
            }
            Self::Chains(chains) => chains.deviations(parts, units),
            Self::Rounds(rounds) => rounds.deviations(parts),
        }
    }

    /// The variance of the sum of `parts`, with the degrees of freedom that the design gives it.
    pub(crate) fn spread(&self, parts: &[f64], units: &[f64]) -> Spread {
        let freedom = match self {
            Self::Independent => parts.len() as f64 - 1.0,
            Self::Chains(_) => chains::cosines(units) as f64,
            Self::Rounds(rounds) => rounds.freedom(),
        };
        let variance = power_sum(&self.deviations(parts, units), 2);
        Spread::new(variance, freedom.max(1.0))
    }

    /// `spread`, with what the shape of `parts` adds to it: a wider interval, or a doubt.
    pub(crate) fn checked(&self, spread: Spread, parts: &[f64], units: &[f64]) -> Spread {
        match self {
            Self::Independent => independent(spread, parts, units),
            Self::Chains(chains) => chains.checked(spread, parts, units),
            Self::Rounds(rounds) => rounds.checked(spread, parts),
        }
    }
}

fn independent(mut spread: Spread, parts: &[f64], units: &[f64]) -> Spread {
    if parts.len() < 2 {
        return Spread::UNKNOWN;
    }
    let errors = centred(parts, units);
    let squares = power_sum(&errors, 2);
    if squares > 0.0 {
        // Satterthwaite's degrees of freedom, from the kurtosis. To doubt a low figure would leave
        // as reliable just the samples that missed the tail.
        let freedom = 2.0 * squares * squares / power_sum(&errors, 4);
        spread.freedom = spread.freedom.min(freedom.max(THRESHOLDS.least_freedom));
        spread.widening = skewness_allowance(&errors);
    }
    let is_short = (parts.len() as f64) <= THRESHOLDS.least_freedom;
    spread.doubting(
        is_short
            .then_some(Doubt::TooFewDraws)
            .or(sparse(parts.iter())),
    )
}

/// How many times further the first term of Edgeworth's series moves an end of the interval.
fn skewness_allowance(errors: &[f64]) -> f64 {
    let skewness = power_sum(errors, 3) / power_sum(errors, 2).powf(1.5);
    1.0 + 0.75 * skewness.abs().min(1.0)
}

/// Each batch's part in a figure, less its due by the units that it holds. Those with none get 0.
fn centred(parts: &[f64], units: &[f64]) -> Vec<f64> {
    let held = || parts.iter().zip(units);
    let total: f64 = held().filter(|(_, n)| **n > 0.0).map(|(x, _)| x).sum();
    let mean = total / units.iter().sum::<f64>();
    let error = |(part, &n): (&f64, &f64)| if n > 0.0 { part - mean * n } else { 0.0 };
    held().map(error).collect()
}

/// Doubts a rare count, or the mean of a rare group. With no part at all, nothing varies.
fn sparse<'a>(parts: impl ExactSizeIterator<Item = &'a f64>) -> Option<Doubt> {
    let least = THRESHOLDS.least_hits.min(parts.len());
    (1..least)
        .contains(&parts.filter(|&&part| part != 0.0).count())
        .then_some(Doubt::TooFewDraws)
}

fn power_sum(errors: &[f64], power: i32) -> f64 {
    errors.iter().map(|error| error.powi(power)).sum()
}
