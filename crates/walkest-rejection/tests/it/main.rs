//! The backward estimate and the samplers built on it, mostly by exact enumeration.

mod backward;
mod corrections;
mod rejection;
mod samplers;
mod support;
mod unbiased;
mod uniform;
