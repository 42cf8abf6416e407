//! Random walks and graph samplers that run in memory or on a crawl.
//!
//! A [`Walker`] is a rule for one step. A [`Chain`] runs it from a start, with a random stream of
//! its own. If the walker's law is known, each [`Visit`] carries the weight that undoes its bias.
//!
//! ```
//! use walkest_graph::{Csr, NodeId, Stream};
//! use walkest_walk::{Stationary, walkers::NonBacktracking};
//!
//! let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
//! let mut chain = NonBacktracking.visits(NodeId(0), Stream::new(1, 0)).burn_in(100);
//!
//! let (mut degrees, mut weights) = (0.0, 0.0);
//! for visit in chain.iter(&paw).take(10_000) {
//!     degrees += visit.weight * paw.list(visit.node).len() as f64;
//!     weights += visit.weight;
//! }
//! assert!((degrees / weights - 2.0).abs() < 0.05);
//! # Ok::<(), walkest_graph::BuildError>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | walk, with weights where the law is known | [`walkers`] |
//! | draw each node once, as a search or a fire does | [`traversals`] |
//! | draw independent nodes or edges of a graph in memory | [`draws`] |
//! | run a sampler on a network that you fetch | [`Chain::fill`] in [`Crawl::run`](walkest_graph::Crawl::run) |
//! | run many chains in memory, or fill a buffer with walks | [`interleaved`], [`Bulk`] |
//! | rank the nodes near one node | [`PersonalizedPageRank`] |
//! | turn a sample into a graph | [`Subgraph`] |
//!
//! The feature `rayon` shares a [`Bulk`] call among threads, `serde` lets a chain be saved, and
//! `petgraph` converts a [`Subgraph`].

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

mod bulk;
mod chain;
pub mod draws;
mod ensemble;
mod event;
mod interleave;
mod node_set;
mod page_rank;
mod parameter;
mod rows;
mod subgraph;
mod sum_tree;
pub mod traversals;
mod urn;
mod walker;
pub mod walkers;

pub use bulk::{Bulk, BulkError};
pub use chain::{Chain, Sampler};
pub use ensemble::interleaved;
pub use event::Event;
pub use page_rank::{PersonalizedPageRank, Rank};
pub use parameter::ParameterError;
pub use subgraph::Subgraph;
pub use walker::{Position, Stationary, Visit, Visits, Walk, Walker};

/// The most lists asked for in one miss. Their fetches overlap, and each answer costs a new look at
/// them all.
const FAN_OUT: usize = 256;
