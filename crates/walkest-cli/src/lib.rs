//! The `walkest` command: it puts a graph from a file behind a simulated API, so that you can try
//! methods and plan a budget before a real crawl. Every statistic comes from the `walkest` library.
//!
//! ```sh
//! walkest                     # compare the methods on a built-in network
//! walkest estimate friends.csv --stat mean:degree --stat nodes --budget 2000
//! walkest explore friends.csv # the same in a browser
//! walkest --help
//! ```
//!
//! This library target holds only what the command's tests and fuzz targets need. It makes no
//! promise of stability: depend on `walkest` instead.

mod api;
mod bins;
mod commands;
mod comparison;
pub mod dataset;
mod error;
mod events;
mod explore;
mod finding;
pub mod generators;
mod lab;
mod labels;
mod limits;
mod methods;
mod output;
mod population;
mod progress;
pub mod read;
mod runs;
mod setup;
pub mod stat;

pub use commands::main;
pub use error::Error;
