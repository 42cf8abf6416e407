//! An undirected graph in memory.

use std::convert::Infallible;

use crate::lists::Lists;
use crate::{BuildError, Graph, InMemory, NodeId};

/// A simple undirected graph in compressed sparse rows: 4 bytes a node and 8 an edge. A small
/// graph takes up to 2 MiB more, for faster walks.
///
/// Its nodes are numbered from 0. As with a slice, asking for a node past the end panics.
///
/// ```
/// use walkest_graph::{Csr, NodeId};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// assert_eq!(paw.list(NodeId(2)), [NodeId(0), NodeId(1), NodeId(3)]);
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Csr {
    lists: Lists,
    /// The entries again in 16 bits, if the graph is small; otherwise empty. A step is as slow as
    /// the cache that holds the graph, and twice as much of this copy fits in each.
    narrow: Vec<u16>,
}

/// The most entries that are kept twice. A graph with more outgrows the near caches either way.
const NARROW_ENTRIES: usize = (1 << 20) - 1;

impl Csr {
    /// The graph on `0..nodes` with these edges, in either direction. Loops and repeats are
    /// dropped, and each list is sorted.
    ///
    /// # Errors
    /// If an edge names a node past the last, or the graph is too large for 32-bit numbers.
    pub fn from_edges(nodes: usize, edges: &[(u32, u32)]) -> Result<Self, BuildError> {
        Lists::new(nodes, edges.iter().copied(), true).map(Self::of)
    }

    /// The graph of `lists`, which must be symmetric.
    pub(crate) fn of(lists: Lists) -> Self {
        let mut narrow = Vec::new();
        if lists.len() <= 1 << u16::BITS && lists.targets.len() <= NARROW_ENTRIES {
            narrow.extend(lists.targets.iter().map(|node| node.0 as u16));
        }
        Self { lists, narrow }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.lists.len()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.lists.targets.len() / 2
    }

    /// Every node, in order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<> {
        (0..self.node_count() as u32).map(NodeId)
    }

    /// Every edge once, with its smaller end first, in order.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, NodeId)> + Clone {
        self.lists
            .arcs()
            .filter(|(u, v)| u < v)
            .map(|(u, v)| (NodeId(u), NodeId(v)))
    }

    /// The sorted neighbours of `node`.
    #[inline]
    pub fn list(&self, node: NodeId) -> &[NodeId] {
        self.lists.get(node)
    }

    /// Every list, end to end. A node is in it as many times as its degree.
    #[inline]
    pub fn entries(&self) -> &[NodeId] {
        &self.lists.targets
    }

    /// Whether an edge joins `u` and `v`.
    pub fn has_edge(&self, u: NodeId, v: NodeId) -> bool {
        self.lists.contains(u, v)
    }

    /// The connected components, the largest first, each in rising order.
    pub fn components(&self) -> Vec<Vec<NodeId>> {
        // Union-find, in which a node's parent is never above it.
        let mut parents: Vec<u32> = (0..self.node_count() as u32).collect();
        let root = |parents: &mut [u32], NodeId(mut node)| {
            while parents[node as usize] != node {
                parents[node as usize] = parents[parents[node as usize] as usize];
                node = parents[node as usize];
            }
            node
        };
        let join = |parents: &mut [u32], node, others: &[NodeId]| {
            for &other in others {
                let (a, b) = (root(parents, node), root(parents, other));
                parents[a.max(b) as usize] = a.min(b);
            }
        };
        // Two edges of each node already join most of a giant component. The rest of its nodes'
        // lists can be skipped, as an edge that leaves it is also seen from its other end.
        for node in self.nodes() {
            join(
                &mut parents,
                node,
                &self.list(node)[..self.list(node).len().min(2)],
            );
        }
        if let Some(hub) = self.nodes().max_by_key(|&node| self.list(node).len()) {
            for node in self.nodes() {
                if root(&mut parents, node) != root(&mut parents, hub) {
                    join(&mut parents, node, self.list(node));
                }
            }
        }
        // Each parent in turn gives way to the index of the node's component.
        let mut components: Vec<Vec<NodeId>> = Vec::new();
        for node in self.nodes() {
            let parent = parents[node.index()];
            parents[node.index()] = if parent == node.0 {
                components.push(Vec::new());
                components.len() as u32 - 1
            } else {
                parents[parent as usize]
            };
            components[parents[node.index()] as usize].push(node);
        }
        components.sort_by_key(|component| std::cmp::Reverse(component.len()));
        components
    }
}

impl InMemory for Csr {
    #[inline(always)]
    fn storage(&self) -> &Lists {
        &self.lists
    }
}

impl Graph for Csr {
    type Miss = Infallible;

    #[inline]
    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Infallible> {
        Ok(self.list(node))
    }

    #[inline]
    fn degree(&self, node: NodeId) -> Result<usize, Infallible> {
        Ok(self.lists.degree(node))
    }

    #[inline(always)]
    fn neighbor(&self, node: NodeId, index: usize) -> Result<Option<NodeId>, Infallible> {
        let span = self.lists.span(node);
        Ok(match self.narrow.get(span) {
            Some(list) => list.get(index).map(|&number| NodeId(number.into())),
            None => self.list(node).get(index).copied(),
        })
    }

    #[inline]
    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Infallible> {
        Ok(self.has_edge(node, other))
    }

    #[inline]
    fn position(&self, node: NodeId, other: NodeId) -> Result<Option<usize>, Infallible> {
        Ok(self.lists.position(node, other))
    }

    fn common_places(&self, node: NodeId, other: NodeId) -> Result<Vec<usize>, Infallible> {
        Ok(self.lists.common_places(node, other))
    }

    #[inline]
    fn is_symmetric(&self) -> bool {
        true
    }

    #[inline]
    fn prefetch(&self, node: NodeId) {
        self.lists.prefetch(node);
    }

    #[inline]
    fn linked(&self, _: NodeId, _: NodeId) -> Result<bool, Infallible> {
        Ok(true)
    }

    #[inline]
    fn require(&self, _: &[NodeId]) -> Result<(), Infallible> {
        Ok(())
    }
}
