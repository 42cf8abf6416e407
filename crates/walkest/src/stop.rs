//! Why a run stopped.

use std::fmt;

/// Why a run stopped. It prints as a word or two, such as `budget`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The budget is spent.
    Budget,
    /// Every interval is as narrow as was asked.
    Precision,
    /// It has the number of draws that was asked for.
    Draws,
    /// Nothing is left to fetch.
    Exhausted,
    /// It took 200 steps for each request, and 100,000 more: it is caught among fetched nodes.
    StepCap,
    /// [`Runner::stop_when`](crate::Runner::stop_when) said so.
    Interrupted,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Budget => "budget",
            Self::Precision => "precision",
            Self::Draws => "draws",
            Self::Exhausted => "exhausted",
            Self::StepCap => "step-cap",
            Self::Interrupted => "interrupted",
        })
    }
}
