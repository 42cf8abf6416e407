//! Effective sample size and the Monte Carlo error of a mean.

use num_traits::ToPrimitive;

use crate::autocovariance::Autocovariance;
use crate::draws::{Draws, MIN_DRAWS, mean, quantile, variance};
use crate::{Ranked, Undefined};

/// `N / tau`, with `tau` from Geyer's initial monotone sequence.
pub(crate) fn effective_size(draws: Draws) -> Result<f64, Undefined> {
    draws.varying()?;
    let (len, total) = (draws.len, draws.values.len() as f64);
    let means: Vec<f64> = draws.chains().map(mean).collect();
    let between = if means.len() > 1 {
        variance(&means)
    } else {
        0.0
    };
    let mut covariance = Autocovariance::new(draws);
    let pooled = covariance.at(0) + between;
    let within = covariance.at(0) * len as f64 / (len - 1) as f64;
    let mut rho = |lag| 1.0 - (within - covariance.at(lag)) / pooled;

    let (mut lag, mut even, mut odd) = (0, 1.0, rho(1));
    if len < MIN_DRAWS {
        // The sum below would be empty whatever the draws.
        return Ok(total / (1.0 + 2.0 * odd.max(0.0)));
    }
    let (mut sum, mut least) = (0.0, f64::INFINITY);
    while lag + 5 < len && even + odd > 0.0 {
        least = least.min(even + odd);
        sum += least;
        lag += 2;
        (even, odd) = (rho(lag), rho(lag + 1));
    }
    let last = if even + odd < 0.0 {
        even.max(0.0)
    } else {
        even
    };
    Ok(total / (2.0 * sum - 1.0 + last).max(total.log10().recip()))
}

/// The effective sample size for the mean, on chains split in halves.
///
/// `N / (1 + 2 sum rho_k)` for `N` draws in all, the sum ending by Geyer's initial monotone
/// sequence rule. Chains that disagree raise every `rho_k`, and so lower it. An alternating chain
/// can have more than `N`, up to `N log10 N`. Halves of under six draws use lag 1 alone.
/// See Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as in R's posterior.
///
/// ```
/// // Each value is held for ten steps, so most draws add nothing.
/// let sticky: Vec<u64> = (0..2000_u64).map(|i| (i / 10).pow(3) % 101).collect();
/// assert!(walkest_diagnostics::ess_basic(&[sticky])? < 400.0);
/// # Ok::<(), walkest_diagnostics::Undefined>(())
/// ```
///
/// # Errors
/// There is no chain, or the chains are too short, not finite, or all constant.
pub fn ess_basic<T: ToPrimitive>(chains: &[impl AsRef<[T]>]) -> Result<f64, Undefined> {
    effective_size(Draws::new(chains)?.standardised().0.split())
}

/// [`ess_basic`] of the normal scores of the ranks: the one to use on heavy tails, such as degrees.
///
/// [`Ranked`] gives this and [`rhat`](crate::rhat()) from one ranking.
///
/// ```
/// use walkest_diagnostics::ess_bulk;
/// let chain: Vec<u64> = (0..400_u64).map(|i| i.pow(3) % 101).collect();
/// let cubes: Vec<u64> = chain.iter().map(|x| x.pow(3)).collect();
/// assert_eq!(ess_bulk(&[chain])?, ess_bulk(&[cubes])?);
/// # Ok::<(), walkest_diagnostics::Undefined>(())
/// ```
///
/// # Errors
/// As for [`ess_basic`].
pub fn ess_bulk<T: ToPrimitive>(chains: &[impl AsRef<[T]>]) -> Result<f64, Undefined> {
    effective_size(Ranked::bulk_scores(Draws::new(chains)?))
}

/// The lesser [`ess_basic`] of the indicators `x <= q`, for `q` the 5% and the 95% quantile.
///
/// It says how well the draws fix the ends of the distribution.
///
/// ```
/// let ramp: Vec<u32> = (0..1000).collect();
/// assert!(walkest_diagnostics::ess_tail(&[ramp])? < 30.0);
/// # Ok::<(), walkest_diagnostics::Undefined>(())
/// ```
///
/// # Errors
/// As for [`ess_basic`]. An indicator is [constant](Undefined::Constant) when over 5% of the draws
/// are at the maximum, as for most yes-or-no values.
pub fn ess_tail<T: ToPrimitive>(chains: &[impl AsRef<[T]>]) -> Result<f64, Undefined> {
    let draws = Draws::new(chains)?;
    let below = |probability| {
        let quantile = quantile(&mut draws.values.clone(), probability);
        let values = draws.values.iter().map(|&x| f64::from(x <= quantile));
        effective_size(
            Draws {
                values: values.collect(),
                len: draws.len,
            }
            .split(),
        )
    };
    Ok(below(0.05)?.min(below(0.95)?))
}

/// The Monte Carlo standard error of the mean of all draws: `sd / sqrt(ess_basic)`.
///
/// ```
/// let chain: Vec<u64> = (0..4000_u64).map(|i| i.pow(3) % 1013).collect();
/// assert!(walkest_diagnostics::mcse_mean(&[chain])? < 10.0);
/// # Ok::<(), walkest_diagnostics::Undefined>(())
/// ```
///
/// # Errors
/// As for [`ess_basic`].
pub fn mcse_mean<T: ToPrimitive>(chains: &[impl AsRef<[T]>]) -> Result<f64, Undefined> {
    let (draws, unit) = Draws::new(chains)?.standardised();
    let variance = variance(&draws.values);
    let error = unit * (variance / effective_size(draws.split())?).sqrt();
    error
        .is_finite()
        .then_some(error)
        .ok_or(Undefined::NotFinite)
}
