//! Drawing nodes by refusing or re-weighting them: acceptance-rejection, UNI and Walk-Estimate.
//!
//! - [`Rejection`] turns draws from any proposal into draws from any target.
//! - [`UniformIds`] guesses ids, where they are numbers.
//! - [`WalkEstimate`] draws independent nodes by short walks. [`IdealWalk`] is what it would be
//!   with exact probabilities, and [`Restarts`] is the baseline that it sets out to beat.
//! - [`resample`] and [`metropolize`] take the weights off a weighted sample.
//!
//! ```
//! use walkest_graph::{NodeId, generate};
//! use walkest_rejection::{WalkEstimate, walk_estimate::Settings};
//!
//! let graph = generate::barabasi_albert(1000, 3, 1)?;
//! let mut sampler = WalkEstimate::new([NodeId(0)], Settings::default(), 7)?;
//!
//! let (mut degrees, mut weights) = (0.0, 0.0);
//! for visit in sampler.iter(&graph).take(2000) {
//!     degrees += visit.weight * graph.list(visit.node).len() as f64;
//!     weights += visit.weight;
//! }
//! assert!((degrees / weights - 6.0).abs() < 0.4);
//! assert_eq!(sampler.report().doubt(), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `serde` lets the [settings](walk_estimate::Settings) be saved.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

mod error;
mod ideal;
mod rejection;
mod resample;
mod restarts;
mod uniform;
pub mod walk_estimate;

pub use error::OutOfRange;
pub use ideal::{Cost, IdealWalk};
pub use rejection::{Acceptance, Rejection};
pub use resample::{metropolize, resample};
pub use restarts::{Geweke, Restarts, WalkEnd};
pub use uniform::{Trial, UniformIds};
#[doc(inline)]
pub use walk_estimate::WalkEstimate;
