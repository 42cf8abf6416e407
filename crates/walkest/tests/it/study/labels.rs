//! Costly labels, bought in a second phase.

use std::collections::HashMap;

use approx::assert_relative_eq;
use walkest::graph::simulate::SimulatedApi;
use walkest::{Method, Survey};

use super::{Id, assert_undefined, census, id, is_odd, large, one_survey, surveys};
use crate::support::{assert_cover, error};

/// Old nodes have high degrees, so labels that keep their first weights give a biased share.
#[test]
fn few_labels_give_a_sound_share_which_a_good_guess_narrows_and_a_bad_one_does_not_widen() {
    let graph = large();
    let api = SimulatedApi::new(&graph);
    let is_old = |node: Id<'_>| id(node) < 6000.0;
    for method in [Method::Auto, Method::NonBacktracking] {
        let mut estimates = [const { Vec::new() }; 3];
        for survey in surveys(&api, &method) {
            let phase = || survey.select(150).unwrap();
            let labels = HashMap::<_, _>::from_iter(phase().nodes().map(|n| (*n.id(), is_old(n))));
            assert_eq!(labels.len(), 150);
            let good = phase().guess(|node| is_old(node) != (node.id() % 10 == 0));
            let bad = phase()
                .guess(|node| 1e6 / f64::from(1 + node.id() % 997))
                .guess(|_| 1);
            for (all, phase) in estimates.iter_mut().zip([phase(), good, bad]) {
                all.push(phase.mean(|node| labels.get(node.id()).copied()).unwrap());
            }
        }
        estimates.iter().for_each(|all| assert_cover(all, 0.3));
        let [plain, good, bad] = estimates.map(|all| error(&all, 0.3));
        assert!(
            good < 0.9 * plain && bad < 1.1 * plain,
            "{plain} {good} {bad}"
        );
    }
}

#[test]
fn labels_for_part_of_a_census_have_the_error_of_their_selection() {
    let graph = large();
    let survey = census(&SimulatedApi::new(&graph));
    let evidence = survey.evidence();
    let label = |node: Id<'_>| node.id().count_ones().is_multiple_of(2);
    let share = evidence.select(400, 1).unwrap().mean(label).unwrap();
    // The variance of a simple random sample is estimated on 127 degrees of freedom.
    assert_relative_eq!(share.standard_error.unwrap(), 0.025, max_relative = 0.25);
    let labelled = evidence.select(400, 1).unwrap().evidence(|_| true).unwrap();
    assert_undefined(labelled.homophily(is_odd), "both ends");
}

#[test]
fn a_restored_survey_selects_the_same_nodes() {
    let graph = large();
    let survey = one_survey(&SimulatedApi::new(&graph), &Method::Auto);
    let restored = Survey::<u32>::restore(&survey.checkpoint().unwrap()).unwrap();
    let [before, after] = [&survey, &restored]
        .map(|s| Vec::from_iter(s.select(50).unwrap().nodes().map(|n| *n.id())));
    assert_eq!(before, after);
}
