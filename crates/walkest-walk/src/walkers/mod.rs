//! Random walks. Where a walk's law is known, its visits carry the weights that undo its bias.
//!
//! Most are a [`Walker`](crate::Walker), and those with weights are also
//! [`Stationary`](crate::Stationary). [`Circulated`], [`Frontier`] and [`SuppliedJump`] remember
//! too much to copy at each step, so they are samplers of weighted visits, for
//! [`Chain::new`](crate::Chain::new).

mod by_weight;
mod circulated;
mod common_neighbor_aware;
mod delayed_acceptance;
mod directed;
mod frontier;
mod jump;
mod lazy;
mod maximum_degree;
mod meta_path;
mod metropolis_hastings;
mod node2vec;
mod non_backtracking;
mod pipeline;
mod rejection_controlled;
mod restart;
mod simple;

pub use by_weight::ByWeight;
pub use circulated::Circulated;
pub use common_neighbor_aware::CommonNeighborAware;
pub use delayed_acceptance::DelayedAcceptance;
pub use directed::Directed;
pub use frontier::Frontier;
pub use jump::{Jump, SamplingFrame, SuppliedJump};
pub use lazy::Lazy;
pub use maximum_degree::MaximumDegree;
pub use meta_path::{MetaPath, MetaPathError, MetaPathState};
pub use metropolis_hastings::{MetropolisHastings, Target, Uniform};
pub use node2vec::Node2Vec;
pub use non_backtracking::{Heading, NonBacktracking};
pub use rejection_controlled::RejectionControlled;
pub use restart::{Restart, RestartState};
pub use simple::Simple;
