//! What the benchmarks share.

mod families;
mod folder;
pub mod hard;
pub mod trials;

pub use families::FAMILIES;
pub use folder::{FURTHER_GRAPHS, PAGED_GRAPHS, Dataset, Options, QUERY_GRAPHS};
