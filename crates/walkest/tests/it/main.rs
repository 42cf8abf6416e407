//! The survey, as a user sees it.

mod auto;
mod checkpoints;
mod concurrency;
mod fixtures;
mod limits;
mod monitor;
mod offers;
mod pages;
mod populations;
mod reproducibility;
mod statistics;
mod support;
mod uniform;
mod walk_estimate;
