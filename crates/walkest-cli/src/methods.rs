//! The sampling methods, by the names that the command gives them.

use std::fmt;

use clap::ValueEnum;
use walkest::Method;
use walkest::rejection::walk_estimate::Settings;

/// A value of `--method`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
#[non_exhaustive]
pub(crate) enum MethodName {
    /// Needs the fewest requests
    #[default]
    Auto,
    /// Non-backtracking walk
    Nbrw,
    /// Weighted simple walk
    Rwrw,
    /// Metropolis-Hastings walk
    Mhrw,
    /// Ids drawn at random
    Uni,
    /// Short walks, weighted
    WalkEstimate,
    /// Short walks, unweighted
    WalkReject,
    /// Simple walk: biased
    Rw,
    /// Breadth-first: biased
    Bfs,
}

impl MethodName {
    /// What `compare` shows unless told otherwise.
    pub(crate) const COMPARED: &[Self] = &[
        Self::Bfs,
        Self::Rw,
        Self::Rwrw,
        Self::Mhrw,
        Self::Uni,
        Self::Nbrw,
        Self::Auto,
    ];

    /// The library's method, where the ids are the first `ids` numbers.
    pub(crate) fn method(self, ids: u64) -> Method {
        match self {
            Self::Auto => Method::Auto,
            Self::Nbrw => Method::NonBacktracking,
            Self::Rwrw => Method::Reweighted,
            Self::Mhrw => Method::MetropolisHastings,
            Self::Uni => Method::Uniform(0..=ids.saturating_sub(1)),
            Self::WalkEstimate => Method::WalkEstimate(Default::default()),
            Self::WalkReject => Method::WalkEstimate(Settings::unweighted()),
            Self::Rw => Method::UncorrectedWalk,
            Self::Bfs => Method::BreadthFirst,
        }
    }
}

impl fmt::Display for MethodName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value()
            .map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}

impl serde::Serialize for MethodName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
