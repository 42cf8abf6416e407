//! What a survey or a sampler does, as it does it.

use walkest_graph::{NodeId, Status};

/// One thing that a survey or a sampler did.
///
/// A survey names nodes by your ids, and a sampler by the numbers of the graph that it runs on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "event", rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Event<N = NodeId> {
    /// The fetch of a node ended.
    Fetched {
        /// The node.
        node: N,
        /// What came back.
        status: Status,
        /// The requests made so far.
        requests: u64,
    },
    /// A chain drew a node.
    Visited {
        /// The chain's number.
        chain: usize,
        /// The node.
        node: N,
    },
    /// Walk-Estimate's initial crawl has ended, and holds this node.
    Crawled {
        /// The node.
        node: N,
    },
    /// A forward walk of Walk-Estimate took a step.
    Forward {
        /// The number of the candidate that the walk ends in.
        candidate: u64,
        /// Where the walk was.
        from: N,
        /// Where it is: the same node, if it stayed.
        to: N,
    },
    /// A backward walk of Walk-Estimate took a step.
    Backward {
        /// The number of the candidate that it set out from.
        candidate: u64,
        /// Where the walk was.
        from: N,
        /// Where it is: the same node, if it stayed.
        to: N,
    },
    /// Walk-Estimate judged the end of a walk, or UNI an id.
    Candidate {
        /// Its number, from 0.
        candidate: u64,
        /// The node.
        node: N,
        /// Whether it joined the sample.
        accepted: bool,
    },
}

impl<N> Event<N> {
    /// The same event, with `name(node)` in the place of each node.
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Event<M> {
        match self {
            Self::Fetched {
                node,
                status,
                requests,
            } => Event::Fetched {
                node: name(node),
                status,
                requests,
            },
            Self::Visited { chain, node } => Event::Visited {
                chain,
                node: name(node),
            },
            Self::Crawled { node } => Event::Crawled { node: name(node) },
            Self::Forward {
                candidate,
                from,
                to,
            } => Event::Forward {
                candidate,
                from: name(from),
                to: name(to),
            },
            Self::Backward {
                candidate,
                from,
                to,
            } => Event::Backward {
                candidate,
                from: name(from),
                to: name(to),
            },
            Self::Candidate {
                candidate,
                node,
                accepted,
            } => Event::Candidate {
                candidate,
                node: name(node),
                accepted,
            },
        }
    }
}
