//! The catalogue, checked exactly wherever a sampler's choices can be enumerated.

mod crawling;
mod draws;
mod page_rank;
mod support;
mod together;
mod traversals;
mod walks;
mod weighted;
