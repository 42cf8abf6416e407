//! The methods that a survey can run, and the trait for writing your own.
//!
//! A [`Method`] names one of ours, or wraps yours. Any walker with a known law becomes one with
//! [`Method::walk`]. Anything else implements [`Sampling`]: it takes [turns](Turn) on the lists
//! fetched so far, names what it lacks, and hands over weighted draws.
//!
//! ```
//! use walkest_estimate::{Drawn, Sample};
//! use walkest_graph::{Cache, Graph, Missing, NodeId};
//! use walkest_method::{Method, Plan, Sampling, SetupError, Turn};
//!
//! /// Takes the starts to be the whole population.
//! #[derive(Clone, Default)]
//! struct Starts(Vec<NodeId>);
//!
//! impl Sampling for Starts {
//!     fn name(&self) -> &str { "starts" }
//!     fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
//!         self.0 = plan.starts.clone();
//!         Ok(())
//!     }
//!     fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> { turn.cache.require(&self.0) }
//!     fn steps(&self) -> u64 { 0 }
//!     fn drawn(&self, _: &Cache) -> Drawn { Drawn::new(Sample::census(self.0.clone())) }
//! }
//! let method = Method::custom(Starts::default());
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

mod auto;
mod citation;
mod error;
mod jumps;
mod method;
mod plan;
mod sampling;
mod search;
mod stratified;
mod turn;
mod uniform;
mod walk_estimate;
mod walks;

pub use auto::{Auto, Tuning};
pub use error::SetupError;
pub use method::{Custom, Method};
pub use plan::Plan;
pub use sampling::{Reach, RunReport, Sampling};
pub use turn::{Terms, Turn};

/// The most steps that a chain takes in a turn, so that a cached graph cannot hold the thread.
const STEPS_A_TURN: usize = 1024;
