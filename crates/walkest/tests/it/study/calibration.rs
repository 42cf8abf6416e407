//! Weights that are calibrated to known figures.

use approx::assert_relative_eq;
use walkest::graph::simulate::SimulatedApi;
use walkest::{Doubt, Estimate, Known, Method};

use super::{Id, assert_undefined, census, degree, id, large, one_survey, surveys};
use crate::support::{assert_cover, error};

#[test]
fn known_figures_are_reproduced_and_narrow_the_rest() {
    let graph = large();
    let api = SimulatedApi::new(&graph);
    let value = |node: Id<'_>| id(node).sqrt();
    let truth = census(&api).evidence().total(value).unwrap().value;
    let known = Known::new().size(20_000.0).total(id, 19_999.0 * 10_000.0);
    let (mut plain, mut calibrated) = (Vec::new(), Vec::new());
    for survey in surveys(&api, &Method::NonBacktracking) {
        let evidence = survey.evidence();
        plain.push(evidence.total(value).unwrap());
        let evidence = evidence.calibrated(&known).unwrap();
        assert_eq!(evidence.nodes().unwrap().low, Some(20_000.0));
        assert_relative_eq!(
            evidence.mean(id).unwrap().value,
            9999.5,
            max_relative = 1e-9
        );
        calibrated.push(evidence.total(value).unwrap());
    }
    assert_cover(&calibrated, truth);
    assert!(error(&calibrated, truth) < error(&plain, truth) / 10.0);

    let survey = one_survey(&api, &Method::NonBacktracking);
    let with = |known| survey.evidence().calibrated(&known);
    let by_edges = with(Known::new().total(degree, 2.0 * graph.edge_count() as f64)).unwrap();
    let (nodes, mean) = (by_edges.nodes().unwrap(), survey.mean(degree).unwrap());
    assert_relative_eq!(
        nodes.value * mean.value,
        2.0 * graph.edge_count() as f64,
        max_relative = 1e-9
    );
    let relative = |estimate: Estimate| estimate.standard_error.unwrap() / estimate.value;
    assert_relative_eq!(relative(nodes), relative(mean), max_relative = 1e-6);
    let wrong = with(Known::new().size(200_000.0)).unwrap();
    assert_eq!(wrong.total(value).unwrap().doubt, Some(Doubt::Contradicted));
    assert_undefined(
        with(Known::new().mean(|node| id(node) < 0.0, 0.1)),
        "no member",
    );
}
