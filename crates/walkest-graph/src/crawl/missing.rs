//! A crawl's answer to a question that it cannot serve yet.

use crate::{List, Miss, NodeId};

/// One thing that must be fetched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Want {
    /// All that is left of the node's lists.
    Whole(NodeId),
    /// The page of this list with this number, and the pages before it if the source cannot seek.
    Page(NodeId, List, u32),
    /// The node's counts and profile, by a lookup.
    Summary(NodeId),
}

impl Want {
    /// The node that it is about.
    pub(crate) fn node(self) -> NodeId {
        let (Self::Whole(node) | Self::Page(node, ..) | Self::Summary(node)) = self;
        node
    }

    /// Whether it can share a lookup with others.
    pub fn is_summary(&self) -> bool {
        matches!(self, Self::Summary(_))
    }
}

/// What must be fetched before a question can be answered.
///
/// The default names nothing. A job returns it to give its driver a turn without asking for anything.
#[derive(Debug, Clone, Default, PartialEq, Eq, thiserror::Error)]
#[error("{} lists have not been fetched yet", self.nodes().count())]
pub struct Missing {
    // Most misses name one thing, and must cost no allocation.
    first: Option<Want>,
    rest: Vec<Want>,
}

impl Missing {
    /// What to fetch, in the order asked for. A thing may be named twice.
    pub fn wants(&self) -> impl Iterator<Item = Want> {
        self.first.iter().chain(&self.rest).copied()
    }

    /// The node of each of the [wants](Self::wants).
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.wants().map(Want::node)
    }
}

impl From<Want> for Missing {
    #[inline]
    fn from(want: Want) -> Self {
        Self {
            first: Some(want),
            rest: Vec::new(),
        }
    }
}

impl From<NodeId> for Missing {
    #[inline]
    fn from(node: NodeId) -> Self {
        Want::Whole(node).into()
    }
}

impl FromIterator<Want> for Missing {
    fn from_iter<I: IntoIterator<Item = Want>>(wants: I) -> Self {
        let mut wants = wants.into_iter().fuse();
        Self {
            first: wants.next(),
            rest: wants.collect(),
        }
    }
}

impl Miss for Missing {
    fn and(mut self, other: Self) -> Self {
        if self.first.is_none() {
            return other;
        }
        self.rest.extend(other.wants());
        self
    }
}
