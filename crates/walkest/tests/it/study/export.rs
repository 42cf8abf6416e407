//! What a study hands on: replicate weights, and a summary of its methods.

use approx::assert_relative_eq;
use walkest::estimate::Replicates;
use walkest::graph::simulate::SimulatedApi;
use walkest::{Known, Method, Survey};

use super::{Id, degree, id, large, lollipop, one_survey};
use crate::support::methods;

/// The mean of `value` by the weights, and its standard error by the replicates.
fn replicated(replicates: &Replicates<'_, u32>, value: impl Fn(Id<'_>) -> f64) -> [f64; 2] {
    let mut sums = vec![[0.0; 2]; replicates.count() + 1];
    for row in replicates.rows() {
        let weights = [row.weight].into_iter().chain(row.replicates);
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum = [sum[0] + weight * value(row.node), sum[1] + weight];
        }
    }
    let means = Vec::from_iter(sums.iter().map(|sum| sum[0] / sum[1]));
    [
        means[0],
        means
            .iter()
            .map(|mean| (mean - means[0]).powi(2))
            .sum::<f64>()
            .sqrt(),
    ]
}

#[test]
fn replicates_give_the_error_of_every_method_and_adjustment() {
    let graph = large();
    let api = SimulatedApi::new(&graph)
        .counts()
        .private(|id| id % 10 == 9);
    let value = |node: Id<'_>| id(node).sqrt();
    for method in methods() {
        let survey = one_survey(&api, &method);
        let evidence = survey.evidence();
        let known = Known::new().size(18_000.0).mean(id, 10_000.0);
        let phase = survey.select(200).unwrap().guess(id);
        let adjusted = [
            evidence.calibrated(&known),
            evidence.including_private(),
            phase.evidence(|_| true),
        ];
        for evidence in adjusted.into_iter().map(Result::unwrap).chain([evidence]) {
            let mean = evidence.mean(value).unwrap();
            let [value, error] = replicated(&evidence.replicates().unwrap(), value);
            assert_relative_eq!(value, mean.value, max_relative = 1e-9);
            assert_relative_eq!(error, mean.standard_error.unwrap(), max_relative = 0.1);
        }
    }
}

#[test]
fn the_summary_says_how_the_figures_were_made() {
    let graph = large();
    let mut survey = Survey::new(0)
        .method(Method::UncorrectedWalk)
        .seed(77)
        .budget(321);
    survey.run_on(&graph).unwrap();
    let text = survey
        .summary()
        .with("mean degree", survey.mean(degree).unwrap())
        .to_string();
    let version = concat!("walkest ", env!("CARGO_PKG_VERSION"));
    let parts = [
        "connected to a start",
        version,
        "seed 77",
        "321 requests",
        "- mean degree: ",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    assert!(
        text.contains("No estimate is reliable: this method is biased"),
        "{text}"
    );
    let text = lollipop().summary().to_string();
    assert!(
        text.contains("whole population") && text.contains("SIGMETRICS 2012"),
        "{text}"
    );
}
