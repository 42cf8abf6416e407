//! A set of nodes that remembers their order.

use walkest_graph::{Map, NodeId};

/// Distinct nodes in the order that they were added, which does not depend on their numbers.
#[derive(Debug, Clone, Default)]
pub struct OrderedSet {
    nodes: Vec<NodeId>,
    places: Map<NodeId, u32>,
}

impl OrderedSet {
    /// The nodes, in order.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Where `node` stands in the order.
    #[inline]
    pub(super) fn place(&self, node: NodeId) -> Option<usize> {
        self.places.get(&node).map(|&place| place as usize)
    }

    /// Adds `node` if it is new, and returns its place.
    pub(super) fn insert(&mut self, node: NodeId) -> usize {
        *self.places.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        }) as usize
    }
}

impl Extend<NodeId> for OrderedSet {
    fn extend<I: IntoIterator<Item = NodeId>>(&mut self, nodes: I) {
        for node in nodes {
            self.insert(node);
        }
    }
}

impl From<Vec<NodeId>> for OrderedSet {
    fn from(nodes: Vec<NodeId>) -> Self {
        let mut set = Self::default();
        set.extend(nodes);
        set
    }
}
