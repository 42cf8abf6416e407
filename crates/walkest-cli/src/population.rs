//! Which nodes of a dataset a survey describes.

use walkest::View;
use walkest::graph::{Csr, Digraph, NodeId};

use crate::Error;
use crate::dataset::Dataset;

/// How far a method reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// To the nodes that links lead to from its starts.
    Reached,
    /// To every component, by drawing ids.
    All,
}

/// The nodes in each [`Scope`].
#[derive(Debug)]
pub(crate) struct Population {
    /// Whether each node is [`Scope::Reached`].
    pub(crate) is_reached: Vec<bool>,
    /// Nodes from which all of those can be reached.
    pub(crate) roots: Vec<u32>,
    /// Where a run with no start of its own may start. All of them reach the same nodes.
    pub(crate) default_starts: Vec<NodeId>,
    /// Whether each node is private or past the page limit.
    pub(crate) is_hidden: Vec<bool>,
    reached: usize,
    all: usize,
}

impl Population {
    /// With no `starts`, the nodes reached are the largest component; or, along out-links, those
    /// that the node with the most of them reaches.
    pub(crate) fn new(
        dataset: &Dataset,
        starts: &[u32],
        is_hidden: Vec<bool>,
    ) -> Result<Self, Error> {
        let is_shown = |node: &NodeId| !is_hidden[node.index()];
        let mut is_reached = vec![false; is_hidden.len()];
        let (roots, default_starts) = match (&dataset.arcs, dataset.view) {
            (Some(arcs), View::Out) => {
                let links = |&node: &NodeId| arcs.following(node).len();
                let shown = dataset.graph.nodes().filter(is_shown);
                let busiest = shown.filter(|node| links(node) > 0).max_by_key(links);
                let roots = match starts {
                    [] => Vec::from_iter(busiest.map(|node| node.0)),
                    starts => starts.to_vec(),
                };
                follow(arcs, &roots, &is_hidden, &mut is_reached);
                (roots, Vec::from_iter(busiest))
            }
            _ => {
                let mut parts = components(&dataset.graph, &is_hidden)?;
                match starts {
                    [] => parts.truncate(1),
                    _ => parts.retain(|part| {
                        (starts.iter()).any(|&start| part.binary_search(&NodeId(start)).is_ok())
                    }),
                }
                for node in parts.iter().flatten() {
                    is_reached[node.index()] = true;
                }
                let roots = parts.iter().map(|part| part[0].0).collect();
                let largest = parts.into_iter().next().filter(|part| part.len() > 1);
                (roots, largest.unwrap_or_default())
            }
        };
        // Elsewhere, a method cannot tell an empty list from a hidden one.
        let counts = |&node: &NodeId| dataset.view == View::Out || dataset.degree(node) > 0;
        Ok(Self {
            all: dataset
                .graph
                .nodes()
                .filter(is_shown)
                .filter(counts)
                .count(),
            reached: is_reached.iter().filter(|&&is| is).count(),
            is_reached,
            roots,
            default_starts,
            is_hidden,
        })
    }

    /// The number of nodes in `scope`.
    pub(crate) fn size(&self, scope: Scope) -> usize {
        match scope {
            Scope::Reached => self.reached,
            Scope::All => self.all,
        }
    }
}

/// The components of the nodes that show their lists, the largest first.
fn components(graph: &Csr, is_hidden: &[bool]) -> Result<Vec<Vec<NodeId>>, Error> {
    if !is_hidden.contains(&true) {
        return Ok(graph.components());
    }
    let edges = graph.edges().map(|(u, v)| (u.0, v.0));
    let shown =
        Vec::from_iter(edges.filter(|&(u, v)| !is_hidden[u as usize] && !is_hidden[v as usize]));
    let graph = Csr::from_edges(is_hidden.len(), &shown).map_err(Error::refused)?;
    Ok(graph.components())
}

/// Marks the nodes that out-links lead to from `roots`, through nodes that show their lists.
fn follow(arcs: &Digraph, roots: &[u32], is_hidden: &[bool], is_reached: &mut [bool]) {
    let mut open = Vec::from_iter(roots.iter().copied().map(NodeId));
    while let Some(node) = open.pop() {
        if !is_hidden[node.index()] && !std::mem::replace(&mut is_reached[node.index()], true) {
            let list = arcs.following(node).iter();
            open.extend(list.filter(|next| !is_reached[next.index()]));
        }
    }
}
