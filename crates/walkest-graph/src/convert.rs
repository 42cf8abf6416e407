//! Conversions to and from petgraph.

use petgraph::graph::UnGraph;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::{BuildError, Csr, Digraph, NodeId, WeightedGraph};

/// The nodes of `graph` in its own order, and what `arc` makes of each edge and the places of its
/// ends in that order. With `both_ways`, it is given each edge in each direction.
fn renumber<G, T>(
    graph: G,
    both_ways: bool,
    mut arc: impl FnMut(u32, u32, G::EdgeRef) -> T,
) -> (Vec<G::NodeId>, Vec<T>)
where
    G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
{
    let ids: Vec<_> = graph.node_identifiers().collect();
    // A stable graph's indices have holes where nodes were removed.
    let mut numbers = vec![0; graph.node_bound()];
    for (number, &id) in ids.iter().enumerate() {
        numbers[graph.to_index(id)] = number as u32;
    }
    let number = |id| numbers[graph.to_index(id)];
    let mut arcs = Vec::new();
    for edge in graph.edge_references() {
        let (u, v) = (number(edge.source()), number(edge.target()));
        arcs.push(arc(u, v, edge));
        if both_ways {
            arcs.push(arc(v, u, edge));
        }
    }
    (ids, arcs)
}

impl Csr {
    /// A copy of any petgraph graph, and petgraph's id for each node: `ids[node.index()]`.
    ///
    /// Nodes are numbered in the order that `graph` lists them, so for a `petgraph::Graph` the
    /// numbers are its indices. Directions, weights, loops and repeated edges are dropped.
    ///
    /// ```
    /// use petgraph::graph::UnGraph;
    /// use walkest_graph::{Csr, NodeId};
    ///
    /// let mut friends = UnGraph::new_undirected();
    /// let [ada, bob] = ["ada", "bob"].map(|name| friends.add_node(name));
    /// friends.add_edge(ada, bob, ());
    ///
    /// let (graph, ids) = Csr::from_petgraph(&friends)?;
    /// let friend = graph.list(NodeId(0))[0];
    /// assert_eq!(friends[ids[friend.index()]], "bob");
    /// # Ok::<(), walkest_graph::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// If the graph is too large for 32-bit numbers.
    pub fn from_petgraph<G>(graph: G) -> Result<(Self, Vec<G::NodeId>), BuildError>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let (ids, edges) = renumber(graph, false, |u, v, _| (u, v));
        Ok((Self::from_edges(ids.len(), &edges)?, ids))
    }

    /// A copy as a petgraph graph, in which each node's index and weight are its number here.
    ///
    /// For a sample, `Subgraph::to_petgraph` in `walkest-walk` keeps the original numbers.
    pub fn to_petgraph(&self) -> UnGraph<NodeId, ()> {
        let mut graph = UnGraph::with_capacity(self.node_count(), self.edge_count());
        for node in self.nodes() {
            graph.add_node(node);
        }
        for (u, v) in self.edges() {
            graph.add_edge(u.0.into(), v.0.into(), ());
        }
        graph
    }
}

impl Digraph {
    /// As [`Csr::from_petgraph`], but keeping directions. An undirected edge is an arc each way.
    ///
    /// # Errors
    /// If the graph is too large for 32-bit numbers.
    pub fn from_petgraph<G>(graph: G) -> Result<(Self, Vec<G::NodeId>), BuildError>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let (ids, arcs) = renumber(graph, !graph.is_directed(), |u, v, _| (u, v));
        Ok((Self::from_arcs(ids.len(), &arcs)?, ids))
    }
}

impl WeightedGraph<Csr> {
    /// As [`Csr::from_petgraph`], with the weight that `weight` gives to each edge. The weights of
    /// parallel edges are added up.
    ///
    /// ```
    /// use petgraph::graph::UnGraph;
    /// use walkest_graph::{Graph, NodeId, WeightedGraph};
    ///
    /// let calls = UnGraph::<(), f64>::from_edges([(0, 1, 3.0), (1, 2, 0.5)]);
    /// let (graph, _ids) = WeightedGraph::from_petgraph(&calls, |edge| *edge.weight())?;
    /// assert_eq!(graph.strength(NodeId(1)), Ok(3.5));
    /// # Ok::<(), walkest_graph::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_edges`](Self::from_edges).
    pub fn from_petgraph<G>(
        graph: G,
        mut weight: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<(Self, Vec<G::NodeId>), BuildError>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let (ids, edges) = renumber(graph, false, |u, v, edge| (u, v, weight(edge)));
        Ok((Self::from_edges(ids.len(), &edges)?, ids))
    }
}

impl WeightedGraph<Digraph> {
    /// As [`WeightedGraph::from_petgraph`], but keeping directions. An undirected edge is an arc
    /// each way.
    ///
    /// # Errors
    /// As [`from_arcs`](Self::from_arcs).
    pub fn from_petgraph_arcs<G>(
        graph: G,
        mut weight: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<(Self, Vec<G::NodeId>), BuildError>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let arc = |u, v, edge| (u, v, weight(edge));
        let (ids, arcs) = renumber(graph, !graph.is_directed(), arc);
        Ok((Self::from_arcs(ids.len(), &arcs)?, ids))
    }
}
