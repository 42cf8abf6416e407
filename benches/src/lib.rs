//! What the benchmarks share.

mod families;
mod folder;
pub mod hard;
pub mod trials;

pub use families::FAMILIES;
pub use folder::{
    Dataset, FITTED_GRAPHS, FURTHER_GRAPHS, Options, PAGED_GRAPHS, QUERY_GRAPHS, tuning,
};
