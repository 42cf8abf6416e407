//! Every diagnostic at once, and one verdict.

use std::fmt;

use num_traits::ToPrimitive;

use crate::draws::{Draws, mean, variance};
use crate::geweke::{spectrum, windows};
use crate::scores::normal_quantile;
use crate::{Ranked, Undefined, ess_tail, gelman_rubin, geweke, mcse_mean};

const MAX_RHAT: f64 = 1.02;
const MIN_ESS: f64 = 100.0;
/// The chance that settled chains, however many, are said to drift.
const DRIFT_FALSE_ALARMS: f64 = 1e-3;

/// Whether chains can be taken for draws from one distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Convergence {
    /// No test found a fault. None can find a region that no chain has reached.
    Converged,
    /// The chains, or their halves, differ.
    Disagree {
        /// Their [`rhat`](crate::rhat()): 1.02 or more, and infinite for chains that are stuck.
        rhat: f64,
    },
    /// The start of a chain is unlike its end.
    Drifting {
        /// The chain's position, from 0.
        chain: usize,
    },
    /// The draws are worth fewer than 100 independent ones.
    TooFewDraws {
        /// The lesser of the bulk and tail effective sample sizes.
        ess: f64,
    },
    /// The chains cannot be judged.
    Undefined(Undefined),
}

impl Convergence {
    /// Whether this is [`Convergence::Converged`].
    pub fn is_converged(self) -> bool {
        self == Self::Converged
    }

    /// One verdict for several metrics of the same chains: the first fault, if there is one.
    pub fn all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let first_fault = |a: Self, b| if a.is_converged() { b } else { a };
        let verdict = verdicts.into_iter().reduce(first_fault);
        verdict.unwrap_or(Self::Undefined(Undefined::NoChains))
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Converged => f.write_str("converged: no test finds a fault"),
            Self::Disagree { rhat } => write!(
                f,
                "not converged: the chains or their halves disagree (R-hat {rhat:.3}, limit {MAX_RHAT})"
            ),
            Self::Drifting { chain } => write!(
                f,
                "not converged: chain {} starts unlike it ends; drop more of its start",
                chain + 1
            ),
            Self::TooFewDraws { ess } => write!(
                f,
                "not converged: the draws are worth {ess:.0} independent ones, and {MIN_ESS} are needed"
            ),
            Self::Undefined(cause) => write!(f, "undefined: {cause}"),
        }
    }
}

/// What [`diagnose`] found. It prints as the verdict, and the draws that it rests on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The draws of each chain that were compared: all are cut to the shortest.
    pub draws: usize,
    /// Each chain's [`geweke`](crate::geweke()) z.
    pub geweke_z: Vec<Result<f64, Undefined>>,
    /// See [`gelman_rubin`].
    pub gelman_rubin: Result<f64, Undefined>,
    /// See [`rhat`](crate::rhat()).
    pub rhat: Result<f64, Undefined>,
    /// See [`ess_bulk`](crate::ess_bulk).
    pub ess_bulk: Result<f64, Undefined>,
    /// See [`ess_tail`].
    pub ess_tail: Result<f64, Undefined>,
    /// See [`mcse_mean`].
    pub mcse_mean: Result<f64, Undefined>,
    /// What they add up to.
    pub verdict: Convergence,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (from the last {} draws of each chain)",
            self.verdict, self.draws
        )
    }
}

/// Runs every diagnostic on one metric of one or more chains.
///
/// The chains have converged if R-hat is below 1.02, no chain drifts, and the bulk effective sample
/// size is at least 100, as is that of the tails where it is defined. Drift is one test for all
/// chains, so adding chains does not make a pass rarer: Geweke's comparison on ranks, with both
/// windows judged by the spectrum of the later one, at a level of 0.1% in all.
///
/// ```
/// use walkest_diagnostics::{Convergence, diagnose};
/// let chain = [[0, 2].repeat(50), [1, 3].repeat(450)].concat();
/// assert!(!diagnose(&[chain]).verdict.is_converged());
/// assert!(matches!(diagnose(&[[0; 99], [1; 99]]).verdict, Convergence::Disagree { .. }));
/// ```
pub fn diagnose<T: ToPrimitive>(chains: &[impl AsRef<[T]>]) -> Diagnosis {
    let ranked = Ranked::new(chains);
    let ranked = ranked.as_ref().map_err(|&cause| cause);
    let mut report = Diagnosis {
        draws: chains
            .iter()
            .map(|chain| chain.as_ref().len())
            .min()
            .unwrap_or(0),
        geweke_z: chains.iter().map(|chain| geweke(chain.as_ref())).collect(),
        gelman_rubin: gelman_rubin(chains),
        rhat: ranked.and_then(Ranked::rhat),
        ess_bulk: ranked.and_then(Ranked::ess_bulk),
        ess_tail: ess_tail(chains),
        mcse_mean: mcse_mean(chains),
        verdict: Convergence::Converged,
    };
    report.verdict = match ranked.and_then(|ranked| judge(&report, &ranked.scores)) {
        Ok(verdict) => verdict,
        Err(Undefined::Stuck) => Convergence::Disagree {
            rhat: f64::INFINITY,
        },
        Err(cause) => Convergence::Undefined(cause),
    };
    report
}

fn judge(report: &Diagnosis, halves: &Draws) -> Result<Convergence, Undefined> {
    let rhat = report.rhat?;
    let ess = report
        .ess_bulk?
        .min(report.ess_tail.unwrap_or(f64::INFINITY));
    Ok(if rhat >= MAX_RHAT {
        Convergence::Disagree { rhat }
    } else if let Some(chain) = drifting(halves) {
        Convergence::Drifting { chain }
    } else if ess < MIN_ESS {
        Convergence::TooFewDraws { ess }
    } else {
        Convergence::Converged
    })
}

fn drifting(halves: &Draws) -> Option<usize> {
    let chains: Vec<_> = halves
        .values
        .chunks_exact(2 * halves.len)
        .map(windows)
        .collect();
    let densities: Vec<f64> = chains
        .iter()
        .map(|(_, last)| spectrum(last).density)
        .collect();
    // One window often understates the density, and a periodic chain has next to none.
    let floor = mean(&densities).max(variance(&halves.values));
    let limit = -normal_quantile(DRIFT_FALSE_ALARMS / (2 * chains.len()) as f64);
    chains
        .iter()
        .zip(densities)
        .position(|((first, last), density)| {
            let shares = 1.0 / first.len() as f64 + 1.0 / last.len() as f64;
            (mean(first) - mean(last)).abs() > limit * (density.max(floor) * shares).sqrt()
        })
}
