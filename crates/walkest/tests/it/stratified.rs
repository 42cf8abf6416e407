//! The stratified weighted walk.

use std::sync::LazyLock;

use walkest::graph::Csr;
use walkest::graph::generate::{self, Social};
use walkest::graph::simulate::SimulatedApi;
use walkest::{Method, RunError, SetupError, Survey};

use crate::support::{assert_cover, error};

static NETWORK: LazyLock<Social> = LazyLock::new(|| generate::social(20_000, 1).unwrap());

/// About 1% of the nodes, in a few communities.
fn is_member(id: u32) -> bool {
    NETWORK.people[id as usize].community % 12 == 11 && id.is_multiple_of(5)
}

type Group = fn(u32) -> bool;

/// Each node's profile is its id.
fn run(survey: &mut Survey<u32, u32>, graph: &Csr, group: Group) {
    let api = SimulatedApi::new(graph).profiles();
    let fetch = |request: walkest::Request<u32>| {
        let id = request.id;
        api.fetch(request)
            .map(|page| page.with_profiles(&id, |&id| id))
    };
    survey.runner().group(|&id| group(id)).run(fetch).unwrap();
}

#[test]
fn a_mean_in_a_rare_group_has_far_less_error_and_its_intervals_hold() {
    let age = |id: u32| is_member(id).then(|| f64::from(NETWORK.people[id as usize].age));
    let ages = Vec::from_iter((0..20_000).filter_map(age));
    let truth = ages.iter().sum::<f64>() / ages.len() as f64;
    let estimates = |method: Method| {
        Vec::from_iter((0..100).filter_map(|seed| {
            let mut survey = Survey::new(seed as u32)
                .method(method.clone())
                .seed(seed)
                .budget(1000);
            run(&mut survey, &NETWORK.graph, is_member);
            survey.mean(|node| age(*node.id())).ok()
        }))
    };
    let (plain, stratified) = (estimates(Method::Reweighted), estimates(Method::Stratified));
    let [before, after] = [&plain, &stratified].map(|all| error(all, truth).powi(2));
    assert!(before > 5.0 * after, "{before} and {after}");
    assert_cover(&stratified, truth);
}

/// Every node gets the same weight in all. A weight that ignored the bias would be off many times over.
#[test]
fn wrong_labels_and_degrees_add_no_bias() {
    let graph = generate::barabasi_albert(60, 2, 1).unwrap();
    let api = SimulatedApi::new(&graph).stated_degrees(|id| Some(i64::from(id % 9)));
    let mut survey = Survey::new(0).method(Method::Stratified).draws(300_000);
    let fetch = |request: walkest::Request<u32>| {
        let id = request.id;
        // Each list has its own opinion of who is a member.
        api.fetch(request)
            .map(|page| page.with_profiles(&id, |&v| (v + id).is_multiple_of(11)))
    };
    survey.runner().group(|&flag| flag).run(fetch).unwrap();
    assert!(survey.report().unwrap().contains("members of the group"));
    let mut weights = [0.0; 60];
    for draw in survey.sample().draws() {
        weights[*draw.node.id() as usize] += draw.weight;
    }
    let mean = weights.iter().sum::<f64>() / 60.0;
    assert!(
        weights
            .iter()
            .all(|weight| (weight / mean - 1.0).abs() < 0.4),
        "{weights:?}"
    );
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

    let groups: [(Group, _); 2] = [(|_| false, "no list has shown"), (|_| true, "not rare")];
    for (group, cause) in groups {
        let mut survey = Survey::new(0).method(Method::Stratified).budget(200);
        run(&mut survey, &NETWORK.graph, group);
        assert!(survey.report().unwrap().contains(cause));
    }
}
