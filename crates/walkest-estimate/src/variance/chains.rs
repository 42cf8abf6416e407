//! The variance of a sum along Markov chains, by the equal-weighted cosine estimator.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use super::{BATCHES, centred, power_sum, skewness_allowance, sparse};
use crate::Doubt;
use crate::checks::THRESHOLDS;
use crate::interval::Spread;

/// Chains are dealt into at most this many groups, which leaves each group eight batches.
const GROUPS: usize = 16;

/// `COSINES[j][b]`: the term `j + 1` of the discrete cosine transform, with a mean square of 1.
static COSINES: LazyLock<Vec<[f64; BATCHES]>> = LazyLock::new(|| {
    let wave = |j: usize, b: usize| (PI * j as f64 * (b as f64 + 0.5) / BATCHES as f64).cos();
    (1..=THRESHOLDS.cosines.1)
        .map(|j| std::array::from_fn(|b| 2_f64.sqrt() * wave(j, b)))
        .collect()
});

/// How many low-frequency cosine terms stand for the spectral density at zero.
pub(super) fn cosines(units: &[f64]) -> usize {
    let (least, most) = THRESHOLDS.cosines;
    ((power_sum(units, 1) / THRESHOLDS.units_a_cosine) as usize).clamp(least, most)
}

/// The first `count` cosine terms of `errors`. Their squares add up to the long-run variance.
fn cosine_terms(errors: &[f64], count: usize) -> impl Iterator<Item = f64> {
    let term = move |cosine: &[f64; BATCHES]| {
        cosine.iter().zip(errors).map(|(c, e)| c * e).sum::<f64>() / (count as f64).sqrt()
    };
    COSINES[..count].iter().map(term)
}

/// The long-run variance, and no less than that of independent batches.
fn long_run(errors: &[f64], count: usize) -> f64 {
    let variance: f64 = cosine_terms(errors, count).map(|x| x * x).sum();
    variance.max(power_sum(errors, 2))
}

/// Chains in [`BATCHES`] batches, laid end to end in groups.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chains {
    count: usize,
    /// The batches of each group.
    slices: usize,
}

impl Chains {
    /// `None` if there are no chains.
    pub(crate) fn new(count: usize) -> Option<Self> {
        let slices = BATCHES >> count.min(GROUPS).checked_ilog2()?;
        Some(Self { count, slices })
    }

    /// The batches of each chain in turn.
    pub(crate) fn groups(self) -> impl Iterator<Item = Range<usize>> {
        let firsts = (0..BATCHES).step_by(self.slices).cycle();
        firsts.map(move |first| first..first + self.slices)
    }

    /// The cosine terms, and two for errors that they cannot see.
    pub(super) fn deviations(self, parts: &[f64], units: &[f64]) -> Vec<f64> {
        let errors = centred(parts, units);
        let mut deviations: Vec<_> = cosine_terms(&errors, cosines(units)).collect();
        if self.count > 1 {
            // The cosines hold the bias from one chain's start, but not one that all chains share.
            let shared = (1.0 - 1.0 / self.count as f64).sqrt() * self.after_head(&errors, 2);
            deviations.extend([shared, self.imbalance(&errors, units)]);
        }
        deviations
    }

    /// How far the figure would move, were all groups equally long. A chain among fetched nodes
    /// runs ahead of the others, so its length may depend on where it is.
    fn imbalance(self, errors: &[f64], units: &[f64]) -> f64 {
        let mean = |(errors, units): (&[f64], &[f64])| power_sum(errors, 1) / power_sum(units, 1);
        let groups = errors.chunks(self.slices).zip(units.chunks(self.slices));
        groups.map(mean).sum::<f64>() * power_sum(units, 1) * self.slices as f64 / BATCHES as f64
    }

    /// Whether `batch` lies after the first `1 / fraction` of its chains.
    fn is_after_head(self, batch: usize, fraction: usize) -> bool {
        batch % self.slices >= self.slices / fraction
    }

    fn after_head(self, errors: &[f64], fraction: usize) -> f64 {
        let rest = (0..BATCHES).filter(|&batch| self.is_after_head(batch, fraction));
        rest.map(|batch| errors[batch]).sum()
    }

    /// Geweke's test, with both parts judged by the rest, whose variance no drift has raised.
    fn drifts(self, errors: &[f64], units: &[f64], fraction: usize) -> bool {
        let rest = |batch| units[batch] * f64::from(self.is_after_head(batch, fraction));
        let rest: Vec<_> = (0..BATCHES).map(rest).collect();
        let variance = long_run(&centred(errors, &rest), cosines(units));
        self.after_head(errors, fraction).powi(2) * fraction as f64
            > THRESHOLDS.geweke_z.powi(2) * variance
    }

    pub(super) fn checked(self, mut spread: Spread, parts: &[f64], units: &[f64]) -> Spread {
        let (errors, total) = (centred(parts, units), power_sum(units, 1));
        if total < THRESHOLDS.least_steps.0 {
            return Spread::UNKNOWN;
        }
        // A few cosine terms may be small by chance. Batches are seldom better than independent.
        let independent = power_sum(&errors, 2);
        spread.widening =
            (independent / spread.variance).sqrt().max(1.0) * skewness_allowance(&errors);
        let variance = long_run(&errors, cosines(units));
        let autocorrelation_time = (variance / independent).max(1.0);
        let count = self.count as f64;
        let (for_each_chain, enough) = THRESHOLDS.chain_length;
        let is_short = total / count < autocorrelation_time * enough.min(for_each_chain * count);
        let most = THRESHOLDS.autocorrelation_time;
        let doubt = if total < THRESHOLDS.least_steps.1 {
            Some(Doubt::TooFewDraws)
        } else if is_short || [8, 4].iter().any(|&n| self.drifts(&errors, units, n)) {
            Some(Doubt::Drifting)
        } else {
            let is_unbalanced = self.imbalance(&errors, units).powi(2) > most * variance;
            (autocorrelation_time > most || is_unbalanced).then_some(Doubt::Unsettled)
        };
        spread.doubting(sparse(parts.iter()).or(doubt))
    }
}
