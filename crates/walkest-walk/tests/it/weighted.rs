//! The exact kernels of the weighted, directed and second-order walks, against their definitions.

use std::hash::Hash;

use proptest::prelude::*;
use walkest_graph::{Choose, Csr, Graph, InMemory, NodeId, Stream, WeightedGraph};
use walkest_verify::{Kernel, check, check_on_random_graphs, distribution, strategies};
use walkest_walk::walkers::*;
use walkest_walk::{Position, Walker};

use crate::support::{assert_same_law, in_proportion};

fn entries(graph: &impl InMemory, node: NodeId) -> impl Iterator<Item = (NodeId, f64)> {
    let Ok(list) = graph.neighbors(node);
    list.iter()
        .map(move |&to| (to, graph.weight(node, to).unwrap()))
}

/// Asserts that from each state that it can reach from any node, `walker` moves in proportion to
/// `masses`, and stays if they are all 0.
fn assert_moves<W: Walker<State: Ord + Hash>>(
    graph: &impl InMemory,
    walker: &W,
    masses: impl Fn(&W::State) -> Vec<(W::State, f64)>,
) {
    let starts = (0..graph.node_count() as u32).map(NodeId);
    let kernel = Kernel::from_starts(walker, graph, starts).unwrap();
    for from in kernel.states() {
        let mut moves = masses(from);
        moves.retain(|&(_, mass)| mass > 0.0);
        if moves.is_empty() {
            moves.push((from.clone(), 1.0));
        }
        let actual = kernel.successors(from).map(|(to, p)| (to.clone(), p));
        assert!(
            actual
                .into_iter()
                .all(|(to, _)| moves.iter().any(|(v, _)| *v == to))
        );
        let actual = kernel.successors(from).map(|(to, p)| (to.clone(), p));
        assert_same_law(&actual.collect(), in_proportion(moves));
    }
}

/// Equation 1 of Grover and Leskovec.
fn node2vec(graph: &impl InMemory, (p, q): (f64, f64), from: &Heading) -> Vec<(Heading, f64)> {
    let bias = |to| match () {
        () if from.behind == from.node => 1.0,
        () if to == from.behind => 1.0 / p,
        () if graph.lists(from.behind, to) == Ok(true) => 1.0,
        () => 1.0 / q,
    };
    let behind = from.node;
    let mass = |(node, weight)| (Heading { node, behind }, bias(node) * weight);
    entries(graph, from.node).map(mass).collect()
}

fn parameters() -> impl Strategy<Value = (f64, f64)> {
    let one = || {
        prop_oneof![
            4 => (-1.0..1.0).prop_map(|power| 10f64.powf(power)),
            3 => prop::sample::select(&[1e-100, 1e-9, 0.01, 1.0, 100.0, 1e9, 1e100]),
        ]
    };
    (one(), one())
}

#[test]
fn without_weights_the_weighted_walk_is_the_simple_one() {
    check_on_random_graphs(&ByWeight).unwrap();
}

proptest! {
    #![proptest_config(strategies::seeded(100))]

    #[test]
    fn the_weighted_walk_moves_by_weight(graph in strategies::weighted(strategies::any_graph(9))) {
        assert_moves(&graph, &ByWeight, |&from| entries(&graph, from).collect());
        check(&ByWeight, &graph, NodeId(0))?;
    }

    #[test]
    fn its_law_holds_where_lists_disagree(graph in strategies::weighted_arcs(strategies::any_lists(8))) {
        check(&ByWeight, &graph, NodeId(0))?;
    }

    /// Long enough to keep their total in the table, and to draw what is left over by rejection.
    #[test]
    fn long_lists_are_drawn_by_weight(graph in strategies::weighted(strategies::star(40))) {
        assert_moves(&graph, &ByWeight, |&from| entries(&graph, from).collect());
    }

    #[test]
    fn a_directed_walk_follows_arcs(graph in strategies::weighted_arcs(strategies::directed(8))) {
        assert_moves(&graph, &Directed(ByWeight), |&from| entries(&graph, from).collect());
        assert_moves(&graph, &Directed(Simple), |&from| entries(graph.unweighted(), from).collect());
    }

    #[test]
    fn node2vec_on_edges(graph in strategies::weighted(strategies::any_graph(6)), (p, q) in parameters()) {
        let (walker, plain) = (Node2Vec::new(p, q)?, graph.unweighted());
        assert_moves(&graph, &walker, |from| node2vec(&graph, (p, q), from));
        assert_moves(plain, &walker, |from| node2vec(plain, (p, q), from));
    }

    #[test]
    fn node2vec_on_arcs(graph in strategies::weighted_arcs(strategies::directed(6)), (p, q) in parameters()) {
        let (walker, plain) = (Directed(Node2Vec::new(p, q)?), graph.unweighted());
        assert_moves(&graph, &walker, |from| node2vec(&graph, (p, q), from));
        assert_moves(plain, &walker, |from| node2vec(plain, (p, q), from));
    }

    #[test]
    fn a_meta_path_is_followed(
        graph in strategies::weighted(strategies::any_graph(8)),
        kinds in prop::array::uniform8(0..3),
        cycle in prop::collection::vec(0..3, 1..5),
    ) {
        let kind = |node: NodeId| kinds[node.index()];
        let walker = MetaPath::new(cycle.iter().copied().chain([cycle[0]]), kind)?;
        assert_moves(&graph, &walker, |from| {
            let first = cycle.iter().position(|&wanted| wanted == kind(from.node));
            let place = from.place.or(first).map(|place| (place + 1) % cycle.len());
            let fit = entries(&graph, from.node).filter(|&(to, _)| place.map(|at| cycle[at]) == Some(kind(to)));
            fit.map(|(node, weight)| (MetaPathState { node, place }, weight)).collect()
        });
    }

    #[test]
    fn a_restart_walk_goes_home_from_a_dead_end(graph in strategies::weighted_arcs(strategies::directed(6))) {
        assert_moves(&graph, &Restart::of(Directed(ByWeight), 0.25)?, |&RestartState { node, home }| {
            let Ok(strength) = graph.strength(node);
            let onward = entries(&graph, node).map(|(node, w)| (RestartState { node, home }, 3.0 * w));
            let back = if strength > 0.0 { strength } else { 1.0 };
            onward.chain([(RestartState::at(home), back)]).collect()
        });
    }
}

#[test]
fn a_weight_too_small_for_the_table_is_still_crossed() {
    let graph = WeightedGraph::from_edges(4, &[(0, 1, 1.0), (0, 2, 2.0), (0, 3, 1e-11)]).unwrap();
    let law = distribution(|choose| ByWeight.step(&graph, &NodeId(0), choose).unwrap()).unwrap();
    assert!((law[&NodeId(3)] * 3e11 - 1.0).abs() < 1e-4, "{law:?}");
}

/// Lists too long to enumerate, where a step makes more trials. Each of the 72 shares is held to
/// five standard errors, for a false alarm once in 20,000 seeds.
#[test]
fn node2vec_between_hubs() {
    const DRAWS: usize = 20_000;
    // Hub 0 lists 2..150, and hub 1 lists 140..240.
    let spokes = (1..150).map(|v| (0, v)).chain((140..240).map(|v| (1, v)));
    let edges = Vec::from_iter(spokes.map(|(u, v)| (u, v, f64::from(1 + v % 4))));
    let graph = WeightedGraph::from_edges(240, &edges).unwrap();
    fn assert_shares(graph: &impl InMemory, (p, q): (f64, f64), from: Heading) {
        let class =
            |to: Heading| usize::from(to.node.0 > 1) + usize::from((140..150).contains(&to.node.0));
        let (walker, mut stream) = (Node2Vec::new(p, q).unwrap(), Stream::new(1, 0));
        let (mut expected, mut counts) = ([0.0; 3], [0.0; 3]);
        for (to, share) in in_proportion(node2vec(graph, (p, q), &from)) {
            expected[class(to)] += share * DRAWS as f64;
        }
        for _ in 0..DRAWS {
            counts[class(walker.step(graph, &from, &mut stream).unwrap())] += 1.0;
        }
        for (count, mean) in counts.into_iter().zip(expected) {
            assert!(
                (count - mean).abs() < 5.0 * mean.sqrt() + 3.0,
                "{counts:?} for {expected:?}"
            );
        }
    }
    for parameters in [
        (2.0, 0.5),
        (0.01, 0.01),
        (0.5, 2.0),
        (100.0, 100.0),
        (1.0, 20.0),
        (0.02, 1.0),
    ] {
        for [node, behind] in [[0, 1], [1, 0]].map(|pair| pair.map(NodeId)) {
            assert_shares(&graph, parameters, Heading { node, behind });
            assert_shares(graph.unweighted(), parameters, Heading { node, behind });
        }
    }
}

/// The choices that a stream makes by one number have the law that the verifier gives them. Each of
/// the six shares is held to five standard errors.
#[test]
fn a_stream_makes_joint_choices_by_their_law() {
    let (mut stream, mut kept, mut regions) = (Stream::new(1, 0), [0.0; 3], [0.0; 3]);
    for _ in 0..120_000 {
        let (index, keeps) = stream.index_and_chance(3, |index| (index as u32 + 1) << 30);
        kept[index] += f64::from(keeps);
        let (inner, outer) = stream.nested_chances(1.0, 3.0, 12.0);
        regions[usize::from(!inner) + usize::from(!outer)] += 1.0;
    }
    let expected = [1e4, 2e4, 3e4, 1e4, 2e4, 9e4f64];
    for (count, mean) in kept.into_iter().chain(regions).zip(expected) {
        assert!(
            (count - mean).abs() < 5.0 * mean.sqrt(),
            "{count} for {mean}"
        );
    }
}

#[test]
fn bad_parameters_are_refused() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Node2Vec::new(bad, 1.0).is_err() && Node2Vec::new(1.0, bad).is_err());
    }
    for pattern in [&[][..], &[0], &[0, 1]] {
        assert!(MetaPath::new(pattern.iter().copied(), |node| node.0).is_err());
    }
}

#[test]
fn node2vec_stays_on_a_node_with_no_neighbor() {
    let lone = Csr::from_edges(1, &[]).unwrap();
    assert_moves(&lone, &Node2Vec::new(2.0, 0.5).unwrap(), |_| Vec::new());
}
