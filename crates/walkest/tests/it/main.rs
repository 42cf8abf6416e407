//! The survey, as a user sees it.

mod auto;
mod checkpoints;
mod concurrency;
mod doubts;
mod fixtures;
mod limits;
mod manual;
mod methods;
mod monitor;
mod offers;
mod pages;
mod populations;
mod replay;
mod reproducibility;
mod sources;
mod statistics;
mod stratified;
mod study;
mod support;
mod uniform;
mod walk_estimate;
