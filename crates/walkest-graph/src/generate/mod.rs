//! Graphs made to order: fixed shapes, seeded random models, and two networks with columns, the
//! undirected [`social`] and the directed [`follows()`].
//!
//! Time and memory are linear in the size of the result. A request for more than [`MAX_NODES`] or
//! [`MAX_EDGES`] is refused before anything is allocated.
//!
//! ```
//! use walkest_graph::generate;
//!
//! assert_eq!(generate::hypercube(3)?.edge_count(), 12);
//! assert_eq!(generate::barabasi_albert(1000, 3, 7)?, generate::barabasi_albert(1000, 3, 7)?);
//! assert!(generate::hypercube(64).is_err());
//! # Ok::<(), generate::GenerateError>(())
//! ```

mod follows;
mod models;
mod shapes;
mod social;

pub use follows::{Account, Follows, follows};
pub use models::{barabasi_albert, erdos_renyi, watts_strogatz};
pub use shapes::{balanced_tree, barbell, complete, cycle, hypercube, star};
pub use social::{Person, Social, social};

use crate::{Csr, Stream};

/// The most nodes that a generator makes.
pub const MAX_NODES: usize = 100_000_000;

/// The most edges that a generator makes, or for a random model expects to. They take 16 bytes
/// each while the graph is built.
pub const MAX_EDGES: usize = 250_000_000;

/// Why a graph could not be generated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No such graph exists. The text is the rule that the parameters break.
    #[error("{0}")]
    Parameter(&'static str),
    /// The graph would pass [`MAX_NODES`] or [`MAX_EDGES`].
    #[error("a generated graph has at most {MAX_NODES} nodes and {MAX_EDGES} edges")]
    TooLarge,
}

fn require(holds: bool, rule: &'static str) -> Result<(), GenerateError> {
    holds.then_some(()).ok_or(GenerateError::Parameter(rule))
}

/// Kept apart from the low-numbered streams, so that a walk may share its graph's seed.
fn stream(seed: u64) -> Stream {
    Stream::new(seed, u64::MAX)
}

/// A graph under construction, whose size is within the limits.
struct Draft {
    nodes: u32,
    edges: Vec<(u32, u32)>,
}

impl Draft {
    /// The sizes are floats so that no caller's arithmetic can overflow. Below the limits they
    /// are exact.
    fn new(nodes: f64, edges: f64) -> Result<Self, GenerateError> {
        if nodes > MAX_NODES as f64 || edges > MAX_EDGES as f64 {
            return Err(GenerateError::TooLarge);
        }
        Ok(Self {
            nodes: nodes as u32,
            edges: Vec::with_capacity(edges as usize),
        })
    }

    fn finish(self) -> Result<Csr, GenerateError> {
        Csr::from_edges(self.nodes as usize, &self.edges).map_err(|_| GenerateError::TooLarge)
    }
}

fn pairs(nodes: usize) -> f64 {
    nodes as f64 * (nodes as f64 - 1.0) / 2.0
}
