//! Doubts and errors name their cause, and sound figures are not withheld. The hard suite of the
//! benchmarks tests how often a reliable figure is wrong.

use std::convert::Infallible;

use walkest::graph::{Digraph, NodeId, generate};
use walkest::{Answer, Doubt, EstimateError, Method, Node, Stat, Stop, Survey, View};

/// If the size is known after a fifth of the graph in 99 runs of 100, this fails once in 1,000.
#[test]
fn many_requests_in_flight_stop_once_the_size_is_known() {
    let (graph, nodes) = (generate::social(20_000, 1).unwrap().graph, Stat::nodes());
    let is_late = |&seed: &u64| {
        let mut survey = Survey::new(seed as u32)
            .seed(seed)
            .in_flight(32)
            .budget(20_000);
        let stop = survey.runner().until(&nodes, 0.2).run_on(&graph);
        stop != Ok(Stop::Precision) || survey.requests() > 4000
    };
    assert!((0..5).filter(is_late).count() < 2);
}

#[test]
fn reading_unfetched_neighbors_is_an_error_until_all_are_fetched() {
    let graph = generate::barabasi_albert(2000, 3, 1).unwrap();
    let hubs = |node: Node<'_, u32>| node.neighbors().filter(|v| v.degree() > Some(20)).count();
    let mut survey = Survey::new(0).budget(300);
    survey.run_on(&graph).unwrap();
    assert_eq!(survey.mean(hubs), Err(EstimateError::UnfetchedNeighbors));
    assert!(
        survey
            .mean(|node| node.neighbors().filter(|v| v.id() % 2 == 0).count())
            .is_ok()
    );

    survey.set_budget(2000);
    survey.run_on(&graph).unwrap();
    let degrees = graph.nodes().map(|node| graph.list(node).len());
    let truth = degrees.filter(|&degree| degree > 20).sum::<usize>() as f64 / 2000.0;
    assert!((survey.mean(hubs).unwrap().value - truth).abs() < 1e-12);
}

#[test]
fn out_links_are_counted_if_declared_and_doubted_if_not() {
    let arcs = Vec::from_iter((1..200).map(|node| ((node - 1) / 2, node)));
    let tree = Digraph::from_arcs(200, &arcs).unwrap();
    let mut undeclared = Survey::new(0).budget(500);
    undeclared.run_on(&tree).unwrap();
    assert_eq!(
        undeclared.estimate(&Stat::nodes()).unwrap().doubt,
        Some(Doubt::OneWay)
    );

    let mut survey = Survey::new(0).view(View::Out).budget(500);
    survey.run_on(&tree).unwrap();
    for (stat, truth) in [(Stat::nodes(), 200.0), (Stat::edges(), 199.0)] {
        let found = survey.estimate(&stat).unwrap();
        assert_eq!(
            (found.low, found.high, found.doubt),
            (Some(truth), Some(truth), None)
        );
    }
    for stat in [Stat::clustering(), Stat::distance()] {
        assert!(matches!(
            survey.estimate(&stat),
            Err(EstimateError::Undefined(_))
        ));
    }
}

#[test]
fn lists_cut_at_one_length_are_named_as_such() {
    let graph = generate::barabasi_albert(10_000, 4, 1).unwrap();
    let mut survey = Survey::new(50).budget(1000);
    let first = |id| graph.list(NodeId(id)).iter().take(60).map(|node| node.0);
    survey
        .run(|request| Ok::<_, Infallible>(Answer::list(first(request.id))))
        .unwrap();
    assert_eq!(
        survey.mean(|node| node.degree()).unwrap().doubt,
        Some(Doubt::CutLists)
    );
}

#[test]
fn labels_for_the_first_part_of_a_sample_are_doubted_and_a_subgroup_is_not() {
    let network = generate::social(20_000, 1).unwrap();
    let person = |node: Node<'_, u32>| network.people[*node.id() as usize];
    let mut survey = Survey::new(0).method(Method::NonBacktracking).budget(1000);
    survey.run_on(&network.graph).unwrap();
    let labelled: Vec<_> = survey
        .sample()
        .draws()
        .step_by(3)
        .map(|draw| *draw.node.id())
        .collect();
    survey.set_budget(3000);
    survey.run_on(&network.graph).unwrap();
    let age = survey.mean(|node| labelled.contains(node.id()).then(|| person(node).age));
    assert_eq!(age.unwrap().doubt, Some(Doubt::Missingness));

    let groups = |node: Node<'_, u32>| {
        [
            person(node).bot,
            node.degree() < 4,
            person(node).region == "north",
        ]
    };
    for group in 0..3 {
        let age = survey.mean(|node| groups(node)[group].then(|| person(node).age));
        assert_ne!(age.unwrap().doubt, Some(Doubt::Missingness));
    }
}
