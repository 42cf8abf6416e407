//! Graphs seen one neighbour list at a time.
//!
//! Every algorithm in walkest is a function over a [`Graph`]. A [`Csr`] holds a whole graph in
//! memory. A [`Crawl`] holds the lists fetched so far, and answers [`Missing`] for the rest; the
//! drivers in [`drive`] fetch what was missed and try again.
//!
//! ```
//! use std::convert::Infallible;
//! use walkest_graph::{Answer, Crawl, Graph, Request};
//!
//! let fetch = |request: Request<&str>| {
//!     Ok::<_, Infallible>(match request.id {
//!         "ada" => Answer::list(["bob", "cy"]),
//!         "bob" => Answer::list(["ada"]),
//!         _ => Answer::private(),
//!     })
//! };
//! let mut crawl = Crawl::new();
//! let ada = crawl.intern("ada");
//!
//! // How many of Ada's friends show their list?
//! let outcome = crawl.run(fetch, |graph| {
//!     let friends = graph.neighbors(ada)?;
//!     graph.require(friends)?;
//!     Ok(friends.iter().filter(|&&v| graph.linked(ada, v) == Ok(true)).count())
//! })?;
//! assert_eq!((outcome.done(), crawl.requests()), (Some(1), 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A function over a [`Graph`] runs in memory too, where it cannot miss:
//!
//! ```
//! use walkest_graph::{Graph, NodeId, generate};
//!
//! fn friends_of_friends<G: Graph>(graph: &G, node: NodeId) -> Result<usize, G::Miss> {
//!     graph.neighbors(node)?.iter().map(|&friend| graph.degree(friend)).sum()
//! }
//! let Ok(count) = friends_of_friends(&generate::hypercube(4)?, NodeId(0));
//! assert_eq!(count, 16);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | hold a graph in memory | [`Csr`], or [`Digraph`] for one-way lists; [`WeightedGraph`] adds weights to either |
//! | make one | [`generate`], or with the feature `petgraph`, a conversion |
//! | fetch one | [`Crawl::run`]; with the feature `async`, `Crawl::run_async` |
//! | put one behind pages, private nodes, failures and latency | [`simulate`] |
//! | make random choices that can be repeated and verified | [`Stream`], [`Choose`] |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

#[cfg(feature = "petgraph")]
mod convert;
mod crawl;
mod csr;
mod digraph;
pub mod drive;
pub mod generate;
mod graph;
mod lists;
mod memory;
mod random;
pub mod simulate;
#[doc(hidden)]
pub mod storage;
mod weighted;
mod weights;

pub use crawl::{
    Adjacent, Answer, Cache, Counts, Crawl, Fact, Key, List, Missing, Neighbor, Node, Offers,
    OffersError, Pages, Prices, Request, Seek, Status, Stored, StoredError, Summary, Tally,
    Unknowns, View, Want,
};
pub use csr::Csr;
pub use digraph::Digraph;
pub use graph::{Graph, InMemory, Miss, NodeId};
pub use lists::BuildError;
pub use random::{Choose, Stream};
pub use weighted::WeightedGraph;
pub use weights::{WeightError, Weights};

/// A hash map whose seed is fixed, so that it takes no randomness from the system.
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// A hash set whose seed is fixed, so that it takes no randomness from the system.
pub type Set<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;
