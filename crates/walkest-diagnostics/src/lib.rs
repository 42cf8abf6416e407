//! MCMC convergence diagnostics and distances between distributions, on plain slices.
//!
//! A chain is a slice of any numeric type, and several chains are a slice of those. Map a
//! chain of `bool`s through `u8::from`.
//! [`diagnose`] runs every test and gives one [`Convergence`]:
//!
//! ```
//! use walkest_diagnostics::{Undefined, diagnose, rhat};
//!
//! // Two chains that stay in different places.
//! let low: Vec<u32> = (0..500).map(|i| i * i % 7).collect();
//! let high: Vec<u32> = low.iter().map(|x| x + 5).collect();
//! let report = diagnose(&[low, high]);
//! assert!(!report.verdict.is_converged());
//! println!("{}", report.verdict);
//!
//! // A figure with no meaning is an error that says why, never a NaN or a pass.
//! assert_eq!(rhat(&[[0.1; 500]]), Err(Undefined::Constant));
//! ```
//!
//! | question | functions |
//! |---|---|
//! | Do the chains agree? | [`rhat`], [`rhat_split`], [`rhat_basic`], [`gelman_rubin`] |
//! | Does one chain drift? | [`geweke`], [`spectrum_at_zero`] |
//! | How much do the draws say? | [`ess_bulk`], [`ess_tail`], [`ess_basic`], [`mcse_mean`], [`autocorrelation`], [`acceptance_rate`] |
//! | How far apart are two distributions? | [`kullback_leibler`], [`kolmogorov_smirnov`], [`total_variation`], [`l_infinity`] |
//! | Mean and variance of a stream? | [`Moments`] |
//!
//! The values agree with those of the R packages coda and posterior. The feature `serde` lets
//! [`Moments`] be saved.
//!
//! # Lengths
//!
//! A chain needs [`MIN_DRAWS`] draws. Chains of unequal length are cut to the shortest, and each
//! keeps its last draws.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

mod autocovariance;
mod diagnosis;
mod distance;
mod draws;
mod error;
mod ess;
mod geweke;
mod moments;
mod ranks;
mod rhat;
mod scores;

pub use autocovariance::{acceptance_rate, autocorrelation};
pub use diagnosis::{Convergence, Diagnosis, diagnose};
pub use distance::{
    kolmogorov_smirnov, kolmogorov_smirnov_samples, kullback_leibler, l_infinity, total_variation,
};
pub use draws::MIN_DRAWS;
pub use error::Undefined;
pub use ess::{ess_basic, ess_bulk, ess_tail, mcse_mean};
pub use geweke::{Spectrum, geweke, spectrum_at_zero};
pub use moments::Moments;
pub use ranks::Ranked;
pub use rhat::{gelman_rubin, rhat, rhat_basic, rhat_split};
