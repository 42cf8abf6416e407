//! A shortest path between two nodes, by bidirectional breadth-first search.

use walkest_graph::{Graph, Map, Miss, NodeId};

/// The nodes within some distance of one end.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Ball {
    /// Those whose link to the ball has been seen from both sides, with their distance from its centre.
    inside: Map<NodeId, u32>,
    /// The distance of the layer that is being added, or was added last.
    depth: u32,
    /// The nodes that this layer lists, in order, and for each a node that lists it.
    frontier: Vec<NodeId>,
    listed_by: Map<NodeId, NodeId>,
}

impl Ball {
    /// The first node at `depth` that `node` is linked to. Their lists are fetched already.
    fn parent<G: Graph>(
        &self,
        graph: &G,
        node: NodeId,
        depth: u32,
    ) -> Result<Option<NodeId>, G::Miss> {
        let is_parent = |v: &NodeId| {
            self.inside.get(v) == Some(&depth) && graph.linked(node, *v).unwrap_or(false)
        };
        Ok(graph.neighbors(node)?.iter().copied().find(is_parent))
    }

    /// Whether `node`, which `lister` lists, is linked to a node at `depth`.
    fn reaches<G: Graph>(
        &self,
        graph: &G,
        node: NodeId,
        lister: NodeId,
        depth: u32,
    ) -> Result<bool, G::Miss> {
        Ok(graph.linked(lister, node)? || self.parent(graph, node, depth)?.is_some())
    }

    /// A path from `node`, which is at `depth`, to the centre.
    fn path<G: Graph>(&self, graph: &G, node: NodeId, depth: u32) -> Result<Vec<NodeId>, G::Miss> {
        let mut path = vec![node];
        for depth in (0..depth).rev() {
            path.extend(self.parent(graph, path[path.len() - 1], depth)?);
        }
        Ok(path)
    }

    /// Whether `node` is one link beyond the last layer.
    fn touches<G: Graph>(&self, graph: &G, node: NodeId) -> Result<bool, G::Miss> {
        self.listed_by.get(&node).map_or(Ok(false), |&lister| {
            self.reaches(graph, node, lister, self.depth)
        })
    }

    fn add(&mut self, node: NodeId, list: &[NodeId]) {
        self.inside.insert(node, self.depth);
        self.listed_by.reserve(list.len());
        for &next in list {
            self.listed_by.entry(next).or_insert_with(|| {
                self.frontier.push(next);
                node
            });
        }
    }
}

/// A search for the length of the shortest path between two nodes, from both ends at once.
///
/// It adds a layer to whichever side has the smaller frontier, reads the lists that are fetched
/// first, and ends at the first node that both sides list. Where a search from one end would fetch
/// most of a small-world graph, this fetches about the square root of that. Only links that both
/// ends list are followed. It is plain data, and goes on where it stopped.
///
/// ```
/// use walkest_graph::{NodeId, generate};
/// use walkest_walk::traversals::PathSearch;
///
/// let ring = generate::cycle(100)?;
/// assert_eq!(PathSearch::new(NodeId(3), NodeId(90)).run(&ring, 1), Ok(Some(13)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathSearch {
    ends: [NodeId; 2],
    /// The ball that is growing. Every path is longer than the two depths plus 1.
    active: Ball,
    other: Ball,
    /// The candidates for the growing layer, each with a node that lists it. The next is last.
    pending: Vec<(NodeId, NodeId)>,
}

impl PathSearch {
    /// A search that has fetched nothing yet.
    pub fn new(from: NodeId, to: NodeId) -> Self {
        Self {
            ends: [from, to],
            active: Ball::default(),
            other: Ball::default(),
            pending: Vec::new(),
        }
    }

    /// The distance, or `None` if no path joins the two.
    ///
    /// # Errors
    /// Misses up to about `width` lists. Call again after the fetch.
    pub fn run<G: Graph>(&mut self, graph: &G, width: usize) -> Result<Option<u32>, G::Miss> {
        self.run_with(graph, width, |node| graph.degree(node).is_ok())
    }

    /// As [`run`](Self::run), where `is_free` says which lists to try first, as costing nothing.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with<G: Graph>(
        &mut self,
        graph: &G,
        width: usize,
        is_free: impl Fn(NodeId) -> bool,
    ) -> Result<Option<u32>, G::Miss> {
        let path = self.path(graph, width, Some(&is_free))?;
        Ok(path.map(|path| path.len() as u32 - 1))
    }

    /// A shortest path. With `is_free`, which one it is depends on what was fetched before.
    pub(super) fn path<G: Graph>(
        &mut self,
        graph: &G,
        width: usize,
        is_free: Option<&dyn Fn(NodeId) -> bool>,
    ) -> Result<Option<Vec<NodeId>>, G::Miss> {
        let [from, to] = self.ends;
        if self.active.inside.is_empty() {
            graph.require(&self.ends)?;
            if self.other.inside.is_empty() {
                self.other.add(to, graph.neighbors(to)?);
            }
            if from == to || self.other.touches(graph, from)? {
                return Ok(Some(self.ends[usize::from(from == to)..].to_vec()));
            }
            if let Some(path) = self.expand(graph, from)? {
                return Ok(Some(path));
            }
        }
        loop {
            while let Some(&(node, lister)) = self.pending.last() {
                let depth = self.active.depth.saturating_sub(1);
                let reached = self.active.reaches(graph, node, lister, depth);
                if reached.map_err(|miss| self.with_next(graph, miss, width))?
                    && let Some(path) = self.expand(graph, node)?
                {
                    return Ok(Some(path));
                }
                self.pending.pop();
            }
            if !self.begin_layer() {
                return Ok(None);
            }
            if let Some(is_free) = is_free {
                // What is free comes first, then what is likeliest to reach the other side.
                self.pending
                    .sort_by_cached_key(|&(node, _)| (is_free(node), graph.stated_degree(node)));
            }
        }
    }

    /// Adds the next few candidates to a miss, so that their fetches overlap.
    fn with_next<G: Graph>(&self, graph: &G, miss: G::Miss, width: usize) -> G::Miss {
        let next = self.pending.iter().rev().take(width).skip(1);
        next.filter_map(|&(node, _)| graph.neighbors(node).err())
            .fold(miss, Miss::and)
    }

    /// Takes `node` into the growing ball, unless it finds the path.
    fn expand<G: Graph>(
        &mut self,
        graph: &G,
        node: NodeId,
    ) -> Result<Option<Vec<NodeId>>, G::Miss> {
        let list = graph.neighbors(node)?;
        for &next in list {
            if self.other.touches(graph, next)? && graph.linked(node, next)? {
                let mut path = self.active.path(graph, node, self.active.depth)?;
                path.reverse();
                path.extend(
                    self.other
                        .path(graph, next, self.other.depth.saturating_add(1))?,
                );
                if path[0] != self.ends[0] {
                    path.reverse();
                }
                return Ok(Some(path));
            }
        }
        self.active.add(node, list);
        Ok(None)
    }

    /// Makes the smaller frontier the candidates, and says whether there are any.
    fn begin_layer(&mut self) -> bool {
        let Ball {
            frontier, inside, ..
        } = &mut self.active;
        frontier.retain(|node| !inside.contains_key(node));
        if self.other.frontier.len() < self.active.frontier.len() {
            std::mem::swap(&mut self.active, &mut self.other);
        }
        let ball = &mut self.active;
        let listed_by = std::mem::take(&mut ball.listed_by);
        self.pending.extend(
            ball.frontier
                .drain(..)
                .filter_map(|node| Some((node, *listed_by.get(&node)?))),
        );
        ball.depth = ball.depth.saturating_add(1);
        !self.pending.is_empty()
    }
}
