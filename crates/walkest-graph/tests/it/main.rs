//! The tests of the graph crate, a module for each topic.

#[cfg(feature = "petgraph")]
mod convert;
mod csr;
mod generate;
mod weights;
