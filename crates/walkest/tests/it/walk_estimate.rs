//! Walk-Estimate in a survey.

use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, Digraph, generate};
use walkest::rejection::walk_estimate::{Settings, Variant};
use walkest::{Doubt, Event, Method, Stop, Survey, View};

use crate::support::{draws, network};

fn survey(start: u32, settings: Settings) -> Survey<u32> {
    Survey::new(start).method(Method::WalkEstimate(settings))
}

/// Noise alone gives about 0.01, with a standard deviation under 0.002. The walk's own law is at
/// 0.23 on the tree, and one side of the cube at 0.5.
#[test]
fn fifty_thousand_draws_are_uniform_on_the_graphs_that_trap_a_walk() {
    let graphs = [
        generate::hypercube(4),
        generate::barbell(8, 0),
        generate::balanced_tree(2, 4),
    ];
    let graphs = graphs.map(Result::unwrap);
    let both = [Settings::default(), Settings::unweighted()];
    for (graph, settings) in graphs.iter().flat_map(|graph| both.map(|s| (graph, s))) {
        let mut survey = survey(0, settings).draws(50_000);
        assert_eq!(survey.run_on(graph), Ok(Stop::Draws));
        let mut masses = vec![0.0; graph.node_count()];
        for (id, weight) in draws(&survey).concat() {
            masses[id as usize] += weight;
        }
        let distance = walkest::diagnostics::total_variation(&masses, &vec![1.0; masses.len()]);
        assert!(distance.unwrap() < 0.03, "{distance:?}");
    }
}

/// Intervals that hold 93% of the time would fail this once in 300.
#[test]
fn on_a_budget_its_intervals_hold() {
    let graph = generate::barabasi_albert(20_000, 3, 1).unwrap();
    let truth = 2.0 * graph.edge_count() as f64 / 20_000.0;
    let holds = |&seed: &u32| {
        let mut survey = survey(seed, Settings::default())
            .seed(seed.into())
            .budget(2500);
        assert_eq!(survey.run_on(&graph), Ok(Stop::Budget));
        let mean = survey.mean(|node| node.degree()).unwrap();
        let widest = if mean.is_reliable() { 0.6 } else { 1.0 };
        assert!(mean.precision().unwrap() < widest, "{mean}");
        (mean.low.unwrap()..=mean.high.unwrap()).contains(&truth)
    };
    assert!((0..60).filter(holds).count() >= 50);
}

#[test]
fn an_estimate_carries_the_reports_doubt() {
    let mut survey = survey(0, Settings::variant(Variant::None)).draws(30);
    survey.run_on(&network()).unwrap();
    assert!(survey.walk_estimate_report().unwrap().mostly_missed());
    let doubt = survey.mean(|node| node.degree()).unwrap().doubt;
    assert_eq!(doubt, Some(Doubt::BackwardWalksMissed));
}

#[test]
fn a_larger_budget_buys_the_checks_that_a_small_one_goes_without() {
    let graph = generate::barabasi_albert(20_000, 3, 1).unwrap();
    let mut survey = survey(0, Settings::default());
    let doubts = [500, 10_000].map(|budget| {
        survey.set_budget(budget);
        survey.run_on(&graph).unwrap();
        survey.walk_estimate_report().unwrap().mostly_missed()
    });
    assert_eq!(doubts, [true, false]);
}

#[test]
fn the_settings_of_the_thesis_are_marked_approximate() {
    let graph = generate::barabasi_albert(20_000, 3, 1).unwrap();
    for variant in [Variant::Crawl, Variant::Full] {
        let mut survey = survey(0, Settings::thesis(variant, 4)).budget(3000);
        survey.run_on(&graph).unwrap();
        let doubt = survey.mean(|node| node.degree()).unwrap().doubt;
        assert_eq!(doubt, Some(Doubt::Approximate));
        assert!(
            survey
                .walk_estimate_report()
                .unwrap()
                .to_string()
                .contains("approximate")
        );
    }
}

/// Noise alone gives about 0.02, with a standard deviation of 0.003. The bound is five of those
/// away: a false alarm less than once in 10,000.
#[test]
fn it_is_uniform_over_each_view_of_a_paged_network_with_private_nodes_and_one_way_lists() {
    let base = generate::barabasi_albert(50, 3, 1).unwrap();
    let arcs = base
        .nodes()
        .flat_map(|u| base.list(u).iter().map(move |v| (u.0, v.0)));
    let arcs: Vec<_> = arcs.filter(|(u, v)| (3 * u + v) % 7 != 0).collect();
    let graph = Digraph::from_arcs(50, &arcs).unwrap();
    let api = SimulatedApi::new(&graph)
        .page_size(4)
        .private(|id| id % 5 == 4);
    for view in [View::Listed, View::Mutual, View::Union] {
        let mut survey = survey(0, Settings::default())
            .view(view)
            .chains(4)
            .draws(20_000);
        assert_eq!(survey.run(|request| api.fetch(request)), Ok(Stop::Draws));
        let mut masses = std::collections::BTreeMap::new();
        for (id, weight) in draws(&survey).concat() {
            *masses.entry(id).or_insert(0.0) += weight;
        }
        let masses: Vec<f64> = masses.into_values().collect();
        assert!(masses.len() > 30 && masses.len() == survey.census().unwrap().len());
        let distance = walkest::diagnostics::total_variation(&masses, &vec![1.0; masses.len()]);
        assert!(distance.unwrap() < 0.035, "{view:?}: {distance:?}");
    }
}

#[test]
fn long_lists_near_the_start_leave_most_of_the_budget_for_candidates() {
    let spokes = (1..40).flat_map(|hub| (0..90).map(move |leaf| (hub, 100 * hub + leaf)));
    let edges: Vec<_> = (1..40).map(|hub| (0, hub)).chain(spokes).collect();
    let graph = Csr::from_edges(4000, &edges).unwrap();
    let api = SimulatedApi::new(&graph).page_size(10);
    let (mut requests, mut crawl_took) = (0, None);
    let listen = |event| match event {
        Event::Fetched { requests: now, .. } => requests = now,
        Event::Crawled { .. } => crawl_took = Some(requests),
        _ => {}
    };
    let mut survey = survey(0, Settings::thesis(Variant::Crawl, 4)).budget(300);
    survey
        .runner()
        .on_event(listen)
        .run(|request| api.fetch(request))
        .unwrap();
    assert!(crawl_took.unwrap() < 150);
}

#[test]
fn its_events_replay_the_run() {
    let (graph, mut events) = (network(), Vec::new());
    let mut survey = survey(0, Settings::thesis(Variant::Crawl, 3))
        .draws(10)
        .chains(3);
    survey
        .runner()
        .on_event(|event| events.push(event))
        .run_on(&graph)
        .unwrap();

    let id = walkest::graph::NodeId;
    let (mut ends, mut kept) = (std::collections::BTreeMap::new(), Vec::new());
    let [mut crawled, mut backward, mut refused] = [0; 3];
    for event in events {
        match event {
            Event::Crawled { .. } => crawled += 1,
            Event::Forward {
                candidate,
                from,
                to,
            } => {
                assert!(ends.insert(candidate, to).is_none_or(|last| last == from));
                assert!(graph.has_edge(id(from), id(to)));
            }
            Event::Backward { from, to, .. } => {
                backward += u32::from(graph.has_edge(id(from), id(to)))
            }
            Event::Candidate {
                candidate,
                node,
                accepted,
            } => {
                assert_eq!(ends[&candidate], node);
                refused += u32::from(!accepted);
                kept.extend(accepted.then_some((node, 1.0)));
            }
            _ => {}
        }
    }
    assert!(crawled > 1 && backward > 100 && refused > 0);
    assert_eq!(draws(&survey), [kept]);
}

#[test]
fn every_kind_of_state_survives_a_checkpoint_after_each_request() {
    let graph = generate::barabasi_albert(300, 2, 1).unwrap();
    for settings in [
        Settings::variant(Variant::Full),
        Settings::unweighted(),
        Settings::thesis(Variant::Full, 3),
    ] {
        let mut whole = survey(0, settings).budget(150).chains(3);
        let mut pieces = whole.clone();
        whole.run_on(&graph).unwrap();
        while pieces.runner().stop_when(|_| true).run_on(&graph) == Ok(Stop::Interrupted) {
            pieces = Survey::restore(&pieces.checkpoint().unwrap()).unwrap();
        }
        assert!(!draws(&whole)[0].is_empty());
        assert_eq!(draws(&pieces), draws(&whole));
    }
}
