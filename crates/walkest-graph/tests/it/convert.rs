use petgraph::graph::{DiGraph, UnGraph};
use petgraph::visit::NodeFiltered;
use walkest_graph::{Csr, Digraph, WeightedGraph, generate};

#[test]
fn a_round_trip_changes_nothing() {
    let graph = generate::erdos_renyi(50, 0.03, 1).unwrap();
    let theirs = graph.to_petgraph();
    let (back, ids) = Csr::from_petgraph(&theirs).unwrap();
    assert_eq!(back, graph);
    assert!(ids.iter().map(|&id| theirs[id]).eq(graph.nodes()));
}

#[test]
fn holes_in_the_indices_are_closed() {
    let theirs = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 2), (3, 3)]);
    let without_one = NodeFiltered::from_fn(&theirs, |id| id.index() != 1);
    let (graph, ids) = Csr::from_petgraph(&without_one).unwrap();
    assert_eq!(Ok(graph), Csr::from_edges(3, &[(1, 2)]));
    assert_eq!(ids, [0.into(), 2.into(), 3.into()]);
}

#[test]
fn directions_are_kept() {
    let one_way = Digraph::from_petgraph(&DiGraph::<(), ()>::from_edges([(1, 0)]));
    assert_eq!(Ok(one_way.unwrap().0), Digraph::from_arcs(2, &[(1, 0)]));
    let both = Digraph::from_petgraph(&UnGraph::<(), ()>::from_edges([(1, 0)]));
    assert_eq!(
        Ok(both.unwrap().0),
        Digraph::from_arcs(2, &[(0, 1), (1, 0)])
    );
}

#[test]
fn weights_are_kept() {
    let edges = [(1, 0, 2.0), (0, 1, 0.5), (1, 2, 4.0)];
    let arcs = DiGraph::<(), f64>::from_edges(edges);
    let (ours, _) = WeightedGraph::from_petgraph(&arcs, |arc| *arc.weight()).unwrap();
    assert_eq!(
        Ok(ours),
        WeightedGraph::from_edges(3, &[(0, 1, 2.5), (1, 2, 4.0)])
    );
    let (ours, _) = WeightedGraph::from_petgraph_arcs(&arcs, |arc| *arc.weight()).unwrap();
    assert_eq!(Ok(ours), WeightedGraph::from_arcs(3, &edges));
}
