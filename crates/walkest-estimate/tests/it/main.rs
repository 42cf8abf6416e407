//! The estimators, used without a survey.

mod distances;
mod geweke;
mod intervals;
mod pooling;
mod sizes;
mod structure;
mod support;
mod values;
