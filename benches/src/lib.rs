//! What the benchmarks share.

mod folder;
pub mod hard;
pub mod trials;

pub use folder::{Dataset, Options, QUERY_GRAPHS};
