//! The stratified weighted walk.

use std::sync::LazyLock;

use walkest::graph::generate::{self, Social};
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, NodeId};
use walkest::{Method, RunError, SetupError, Survey};

static NETWORK: LazyLock<Social> = LazyLock::new(|| generate::social(20_000, 1).unwrap());

/// About 1% of the nodes, in a few communities.
fn is_member(id: u32) -> bool {
    NETWORK.people[id as usize].community % 12 == 11 && id.is_multiple_of(5)
}

/// Each node's profile is its id.
fn run(survey: &mut Survey<u32, u32>, graph: &Csr, group: fn(u32) -> bool) {
    let api = SimulatedApi::new(graph).profiles();
    let fetch = |request: walkest::Request<u32>| {
        let id = request.id;
        api.fetch(request)
            .map(|page| page.with_profiles(&id, |&id| id))
    };
    survey.runner().group(|&id| group(id)).run(fetch).unwrap();
}

/// At a true coverage of 93%, fewer than 80% of 50 intervals hold once in 2,000 seeds.
#[test]
fn a_mean_in_a_rare_group_has_far_less_error_and_its_intervals_hold() {
    let age = |id: u32| is_member(id).then(|| f64::from(NETWORK.people[id as usize].age));
    let ages = Vec::from_iter((0..20_000).filter_map(age));
    let truth = ages.iter().sum::<f64>() / ages.len() as f64;
    let estimates = |method: Method| {
        Vec::from_iter(
            (0..80)
                .map(|seed| {
                    let mut survey = Survey::new(seed as u32)
                        .method(method.clone())
                        .seed(seed)
                        .budget(1000);
                    run(&mut survey, &NETWORK.graph, is_member);
                    survey.mean(|node| age(*node.id())).ok()
                })
                .flatten(),
        )
    };
    let (plain, stratified) = (estimates(Method::Reweighted), estimates(Method::Stratified));
    let [before, after] = [&plain, &stratified]
        .map(|all| all.iter().map(|e| (e.value - truth).powi(2)).sum::<f64>() / all.len() as f64);
    assert!(
        before > 5.0 * after,
        "{before} and {after}, of {}",
        ages.len()
    );
    let reliable = Vec::from_iter(stratified.iter().filter(|e| e.is_reliable()));
    let held = reliable
        .iter()
        .filter(|e| e.low <= Some(truth) && Some(truth) <= e.high)
        .count();
    assert!(
        reliable.len() >= 50 && held * 5 >= reliable.len() * 4,
        "{held} of {}",
        reliable.len()
    );
}

#[test]
fn a_visit_counts_by_the_inverse_of_its_strength() {
    let mut survey = Survey::new(0)
        .method(Method::Stratified)
        .chains(3)
        .budget(400);
    run(&mut survey, &NETWORK.graph, is_member);
    let sample = survey.sample();
    // With the weight `r` on its `k` edges that touch the group, a node has the strength `d + (r - 1) k`.
    let boosts = sample.draws().filter_map(|draw| {
        let (id, list) = (*draw.node.id(), NETWORK.graph.list(NodeId(*draw.node.id())));
        let touching = list
            .iter()
            .filter(|v| is_member(id) || is_member(v.0))
            .count() as f64;
        let excess = 1.0 / draw.weight - list.len() as f64;
        assert!(touching > 0.0 || excess.abs() < 1e-6);
        (touching > 0.0).then_some(1.0 + excess / touching)
    });
    let boosts = Vec::from_iter(boosts);
    assert!(boosts[0] > 10.0 && boosts.iter().all(|r| (r / boosts[0] - 1.0).abs() < 1e-6));
}

#[test]
fn a_checkpoint_changes_nothing() {
    let draws = |budgets: &[u64]| {
        let mut survey = Survey::new(0).method(Method::Stratified).chains(2);
        for &budget in budgets {
            survey = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
            survey.set_budget(budget);
            run(&mut survey, &NETWORK.graph, is_member);
        }
        Vec::from_iter(
            survey
                .sample()
                .draws()
                .map(|draw| (*draw.node.id(), draw.weight)),
        )
    };
    assert!(draws(&[10, 200, 500]) == draws(&[500]));
}

#[test]
fn a_group_that_is_missing_empty_or_everyone_is_named() {
    let survey = || Survey::new(0).method(Method::Stratified).budget(200);
    let refused = survey().run_on(&NETWORK.graph);
    assert!(matches!(refused, Err(RunError::Setup(SetupError::NoGroup))));

    let groups: [(fn(u32) -> bool, _); 2] =
        [(|_| false, "no list has shown"), (|_| true, "not rare")];
    for (group, cause) in groups {
        let mut survey = Survey::new(0).method(Method::Stratified).budget(200);
        run(&mut survey, &NETWORK.graph, group);
        assert!(survey.report().unwrap().contains(cause));
    }
}
