//! The variance of a weighted mean of rounds, whose errors are uncorrelated.

use super::{power_sum, sparse};
use crate::Doubt;
use crate::checks::THRESHOLDS;
use crate::interval::Spread;

/// Rounds in two batches each: what it settled and what it drew, as weighted in the mean of all.
#[derive(Debug, Clone)]
pub(crate) struct Rounds {
    shares: Vec<f64>,
    /// What the standard error is multiplied by.
    inflation: f64,
}

impl Rounds {
    /// A round now and then finds a remote corner and gives it a large weight, so most runs see
    /// less than the true variance. The largest residual in the `weights` tells how much less.
    pub(crate) fn new(shares: &[f64], weights: &[f64]) -> Self {
        let size = |(share, residual): (f64, f64)| share.sqrt() * residual.abs();
        let mut sizes: Vec<_> = residuals(weights, shares).into_iter().map(size).collect();
        sizes.sort_by(f64::total_cmp);
        let outlier = sizes.last().map_or(0.0, |top| top / sizes[sizes.len() / 2]);
        let ((least, most), (usual, far)) = (THRESHOLDS.inflation, THRESHOLDS.outlier);
        let excess = ((outlier - usual) / (far - usual)).max(0.0);
        Self {
            shares: shares.to_vec(),
            inflation: least + (most - least) * excess.min(1.0),
        }
    }

    pub(super) fn deviations(&self, parts: &[f64]) -> Vec<f64> {
        let deviation = |(share, residual): (f64, f64)| {
            self.inflation * share * residual / (1.0 - share).max(f64::EPSILON).sqrt()
        };
        let residuals = residuals(parts, &self.shares);
        residuals.into_iter().map(deviation).collect()
    }

    pub(super) fn freedom(&self) -> f64 {
        power_sum(&self.shares, 2).recip() - 1.0
    }

    pub(super) fn checked(&self, spread: Spread, parts: &[f64]) -> Spread {
        if self.shares.iter().filter(|&&share| share > 0.0).count() < 2 {
            return Spread::UNKNOWN;
        }
        let drawn = || parts.as_chunks().0.iter().map(|[_, drawn]| drawn);
        // What was settled is exact, and says nothing of how the rest varies.
        let is_constant = drawn().all(|&part| part == 0.0);
        spread.doubting(sparse(drawn()).or(is_constant.then_some(Doubt::NoVariation)))
    }
}

/// The slope of the rounds' totals against time, over its heteroskedasticity-robust standard error.
pub(crate) fn trend(shares: &[f64], parts: &[f64]) -> f64 {
    let (mut points, mut earlier) = (Vec::new(), 0.0);
    for (share, residual) in residuals(parts, shares) {
        points.push((share, earlier + share / 2.0 - 0.5, residual));
        earlier += share;
    }
    let sum = |term: &dyn Fn(f64, f64, f64) -> f64| -> f64 {
        points.iter().map(|&(a, t, r)| term(a, t, r)).sum()
    };
    let (covariance, variance) = (sum(&|a, t, r| a * t * r), sum(&|a, t, _| a * t * t));
    let slope = covariance / variance;
    // Each error is taken as if its own round had been left out, since rounds are few.
    let error = |a: f64, t: f64, r: f64| a * t * (r - slope * t) / (1.0 - a - a * t * t / variance);
    let is_enough = points.len() as f64 > THRESHOLDS.least_freedom + 2.0;
    f64::from(is_enough) * covariance / sum(&|a, t, r| error(a, t, r).powi(2)).sqrt()
}

/// Each round's share `a_r`, and its residual `T_r - T`.
fn residuals(parts: &[f64], shares: &[f64]) -> Vec<(f64, f64)> {
    let (mut settled, mut later, mut totals) = (0.0, 1.0, Vec::new());
    for (&[new, drawn], &share) in parts.as_chunks().0.iter().zip(shares) {
        settled += new / later;
        later -= share;
        totals.extend((share > 0.0).then(|| (share, settled + drawn / share)));
    }
    let mean: f64 = totals.iter().map(|(share, total)| share * total).sum();
    totals.iter_mut().for_each(|(_, total)| *total -= mean);
    totals
}
