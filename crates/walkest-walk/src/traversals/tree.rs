//! What every traversal keeps.

use walkest_graph::{Graph, NodeId};

use crate::Subgraph;
use crate::node_set::NodeSet;

/// The nodes that a traversal has drawn, and the link by which it reached each.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tree {
    found: NodeSet,
    /// For each node found, the one that it was reached from; for a root, itself.
    parents: Vec<NodeId>,
    /// How many have been drawn. A traversal runs ahead where that costs no query.
    drawn: usize,
    /// The offer whose fetch is awaited.
    pending: Option<Entry>,
}

/// An entry of a list: the place of the list's node in the tree, and the entry's in the list.
pub(super) type Entry = (u32, u32);

impl Tree {
    /// The nodes drawn so far, in order.
    pub fn nodes(&self) -> &[NodeId] {
        &self.found()[..self.drawn.min(self.len())]
    }

    /// For each of them but a start, the node that it was reached from, and the node itself.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, NodeId)> + Clone {
        let links = self
            .parents
            .iter()
            .copied()
            .zip(self.nodes().iter().copied());
        links.filter(|(parent, node)| parent != node)
    }

    /// The tree as a graph; a forest, if there were several starts. For every link between its
    /// nodes, use [`Subgraph::induced`].
    pub fn subgraph(&self) -> Subgraph {
        Subgraph::new(self.nodes().iter().copied(), self.edges())
    }

    pub(super) fn rooted(starts: impl IntoIterator<Item = NodeId>) -> Self {
        let mut tree = Self::default();
        for start in starts {
            tree.add(start, start);
        }
        tree
    }

    #[inline]
    pub(super) fn found(&self) -> &[NodeId] {
        self.found.as_slice()
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.found().len()
    }

    #[inline]
    pub(super) fn contains(&self, node: NodeId) -> bool {
        self.found.contains(node)
    }

    /// Adds `node`, unless it has been found already.
    #[inline]
    pub(super) fn add(&mut self, parent: NodeId, node: NodeId) {
        if self.found.insert(node) {
            self.parents.push(parent);
        }
    }

    /// The list of the node at `place`. There is none past the end.
    #[inline]
    pub(super) fn list<'g, G: Graph>(
        &self,
        graph: &'g G,
        place: u32,
    ) -> Result<Option<Branch<'g>>, G::Miss> {
        let Some(&node) = self.found().get(place as usize) else {
            return Ok(None);
        };
        let list = graph.neighbors(node)?;
        Ok(Some(Branch { place, node, list }))
    }

    /// Hints that the list of the node some way past `place` will be read soon.
    #[inline]
    pub(super) fn look_ahead<G: Graph>(&self, graph: &G, place: u32) {
        if let Some(&node) = self.found().get(place as usize + 8) {
            graph.prefetch(node);
        }
    }

    /// Adds the node in an entry of a list, if it is new and linked. An offer that misses is kept
    /// for [`settle`](Self::settle), so the caller must have counted it as made.
    #[inline]
    pub(super) fn offer<G: Graph>(
        &mut self,
        graph: &G,
        from: Branch<'_>,
        entry: usize,
    ) -> Result<(), G::Miss> {
        if let Some(&to) = from.list.get(entry)
            && !self.contains(to)
            && graph
                .linked(from.node, to)
                .inspect_err(|_| self.pending = Some((from.place, entry as u32)))?
        {
            self.add(from.node, to);
        }
        Ok(())
    }

    /// As [`offer`](Self::offer), for an entry whose list is not at hand.
    pub(super) fn offer_entry<G: Graph>(
        &mut self,
        graph: &G,
        (place, entry): Entry,
    ) -> Result<(), G::Miss> {
        match self.list(graph, place)? {
            Some(from) => self.offer(graph, from, entry as usize),
            None => Ok(()),
        }
    }

    /// Makes again the offer that missed, and returns whether there was one.
    #[inline]
    pub(super) fn settle<G: Graph>(&mut self, graph: &G) -> Result<bool, G::Miss> {
        match self.pending.take() {
            Some(entry) => self.offer_entry(graph, entry).map(|()| true),
            None => Ok(false),
        }
    }

    /// Whether a node has been found that is not drawn yet.
    #[inline]
    pub(super) fn is_ahead(&self) -> bool {
        self.drawn < self.len()
    }

    /// The next node to draw. Only a root can miss: the rest were found to be linked.
    #[inline]
    pub(super) fn next<G: Graph>(&self, graph: &G) -> Result<Option<NodeId>, G::Miss> {
        let next = self
            .found()
            .get(self.drawn..)
            .and_then(|rest| rest.get(..1));
        next.map(|node| graph.require(node).map(|()| node[0]))
            .transpose()
    }

    #[inline]
    pub(super) fn count_draw(&mut self) {
        self.drawn += 1;
    }
}

/// A node of the tree, with its list.
#[derive(Clone, Copy)]
pub(super) struct Branch<'g> {
    pub(super) place: u32,
    pub(super) node: NodeId,
    pub(super) list: &'g [NodeId],
}

/// Makes a sampler of a type with a field `tree` and a method `grow`. That does a little work
/// towards the next node, and returns false if there is none to do. It is called only when every
/// node found has been drawn, and so fetched.
macro_rules! traversal {
    ($name:ident) => {
        impl $name {
            /// The nodes drawn so far, and how each was reached.
            pub fn tree(&self) -> &Tree {
                &self.tree
            }
        }

        impl $crate::Sampler for $name {
            type Plan = NodeId;
            type Output = NodeId;

            #[inline]
            fn seek<G: Graph>(
                &mut self,
                graph: &G,
                choose: &mut impl Choose,
            ) -> Result<(), G::Miss> {
                while !self.tree.is_ahead() {
                    if self.tree.settle(graph)? {
                        continue;
                    }
                    match self.grow(graph, choose) {
                        Ok(true) => {}
                        // A fetch waits until its node is wanted, and by then may never be.
                        Err(miss) if !self.tree.is_ahead() => return Err(miss),
                        Ok(false) | Err(_) => break,
                    }
                }
                Ok(())
            }

            #[inline]
            fn plan<G: Graph>(
                &self,
                graph: &G,
                _: &mut impl Choose,
            ) -> Result<Option<NodeId>, G::Miss> {
                self.tree.next(graph)
            }

            #[inline]
            fn commit<G: Graph>(&mut self, _: &G, node: NodeId) -> NodeId {
                self.tree.count_draw();
                node
            }
        }
    };
}

pub(super) use traversal;
