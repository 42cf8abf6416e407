use std::cmp::Reverse;
use std::collections::VecDeque;

use walkest_graph::{Choose, Graph, Map, NodeId};

use super::PathSearch;
use super::tree::{Tree, traversal};

/// Shortest paths: for each pair in turn, the new nodes of one shortest path between them.
///
/// From Rezvanian and Meybodi, "Sampling Social Networks Using Shortest Paths" (Physica A, 2015),
/// who draw the pairs uniformly and keep the [busiest edges](Self::busiest_edges). A pair that no
/// path joins is skipped. Each [`PathSearch`] costs a query for every node in two
/// balls that meet, which is far more than the path.
///
/// Choose it for a backbone that keeps distances.
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Chain, traversals::ShortestPaths};
///
/// let cycle = generate::cycle(10)?;
/// let mut chain = Chain::new(ShortestPaths::new([(NodeId(1), NodeId(8))]), Stream::new(1, 0));
/// assert!(chain.iter(&cycle).eq([1, 0, 9, 8].map(NodeId)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ShortestPaths {
    tree: Tree,
    pairs: VecDeque<(NodeId, NodeId)>,
    /// The search for the first pair, once it has begun.
    search: Option<PathSearch>,
    paths: Vec<Vec<NodeId>>,
}

impl ShortestPaths {
    /// The paths between these pairs.
    pub fn new(pairs: impl IntoIterator<Item = (NodeId, NodeId)>) -> Self {
        Self {
            tree: Tree::default(),
            pairs: pairs.into_iter().collect(),
            search: None,
            paths: Vec::new(),
        }
    }

    /// The paths found so far, whole, each from the first node of its pair to the second.
    pub fn paths(&self) -> &[Vec<NodeId>] {
        &self.paths
    }

    /// The edges of those paths, each with the number of paths that use it, the busiest first.
    pub fn busiest_edges(&self) -> Vec<((NodeId, NodeId), usize)> {
        let (mut edges, mut places) = (Vec::new(), Map::default());
        for &[u, v] in self.paths.iter().flat_map(|path| path.array_windows()) {
            let place = *places.entry((u.min(v), u.max(v))).or_insert_with(|| {
                edges.push(((u, v), 0));
                edges.len() - 1
            });
            edges[place].1 += 1;
        }
        edges.sort_by_key(|&(_, paths)| Reverse(paths));
        edges
    }

    fn grow<G: Graph>(&mut self, graph: &G, _: &mut impl Choose) -> Result<bool, G::Miss> {
        let Some(&(from, to)) = self.pairs.front() else {
            return Ok(false);
        };
        let search = self.search.get_or_insert_with(|| PathSearch::new(from, to));
        if let Some(path) = search.path(graph, 1, None)? {
            self.tree.add(from, from);
            for &[parent, node] in path.array_windows() {
                self.tree.add(parent, node);
            }
            self.paths.push(path);
        }
        self.search = None;
        self.pairs.pop_front();
        Ok(true)
    }
}

traversal!(ShortestPaths);
