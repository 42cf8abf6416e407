//! What a survey or a sampler does, as it does it.

use walkest_graph::{NodeId, Status};

/// One thing that a survey or a sampler did.
///
/// Nodes have the numbers of the graph that it ran on. For a survey that is its crawl, never your
/// own graph: `survey.crawl().node(number)` has the id.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "event", rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Event {
    /// The fetch of a node ended.
    Fetched {
        /// The node.
        node: NodeId,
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
        node: NodeId,
    },
    /// Walk-Estimate's initial crawl has ended, and holds this node.
    Crawled {
        /// The node.
        node: NodeId,
    },
    /// A forward walk of Walk-Estimate took a step.
    Forward {
        /// The number of the candidate that the walk ends in.
        candidate: u64,
        /// Where the walk was.
        from: NodeId,
        /// Where it is: the same node, if it stayed.
        to: NodeId,
    },
    /// A backward walk of Walk-Estimate took a step.
    Backward {
        /// The number of the candidate that it set out from.
        candidate: u64,
        /// Where the walk was.
        from: NodeId,
        /// Where it is: the same node, if it stayed.
        to: NodeId,
    },
    /// Walk-Estimate judged the end of a walk, or UNI an id.
    Candidate {
        /// Its number, from 0.
        candidate: u64,
        /// The node.
        node: NodeId,
        /// Whether it joined the sample.
        accepted: bool,
    },
}
