//! Figures of the private nodes.

use approx::assert_relative_eq;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, generate};
use walkest::{Doubt, Estimate, Method, Stat, Survey};

use super::{assert_exact, assert_undefined, census, id, large, one_survey, surveys};
use crate::support::{assert_cover, letters};

#[test]
fn private_nodes_are_counted_with_what_they_show() {
    let mut survey = Survey::new('a').budget(10);
    survey.run(letters("a:bcx b:ax c:ay")).unwrap();
    assert_exact(survey.estimate(&Stat::private()), 0.4);

    // Young nodes, whose degrees are low, are private more often.
    let graph = large();
    let is_private = |id: u32| id % 10 == 9 || id > 10_000 && id % 10 == 8;
    let api = SimulatedApi::new(&graph).counts().private(is_private);
    let figures = |survey: Survey<u32>| {
        let everyone = survey.evidence().including_private().unwrap();
        [
            survey.estimate(&Stat::private()),
            everyone.mean(id),
            everyone.nodes(),
        ]
        .map(Result::unwrap)
    };
    let truths = figures(census(&api)).map(|figure| figure.value);
    assert_relative_eq!(truths[0], 0.15, max_relative = 0.01);
    for method in [Method::Auto, Method::NonBacktracking] {
        let runs = Vec::from_iter(surveys(&api, &method).map(figures));
        for (place, truth) in truths.into_iter().enumerate() {
            assert_cover(&Vec::from_iter(runs.iter().map(|run| run[place])), truth);
        }
    }

    let no_counts = SimulatedApi::new(&graph).private(is_private);
    let survey = one_survey(&no_counts, &Method::NonBacktracking);
    assert_undefined(survey.estimate(&Stat::private()), "stated counts");
}

/// The share is binomial only if the errors of the public nodes' weight and of their number are both
/// passed on. Each bound is over four standard errors of a mean of 25 runs.
#[test]
fn the_private_share_of_drawn_ids_has_the_binomial_error() {
    let graph = large();
    let api = SimulatedApi::new(&graph).private(|id| id % 4 != 0);
    let share = |seed| {
        let method = Method::Uniform(0..=39_999);
        let mut survey = Survey::new(0).method(method).seed(seed).budget(2000);
        let runner = survey.runner().ids(|id| id as u32);
        runner.run(|request| api.fetch(request)).unwrap();
        survey.estimate(&Stat::private()).unwrap()
    };
    let shares = Vec::from_iter((0..25).map(share));
    let mean = |of: fn(&Estimate) -> f64| shares.iter().map(of).sum::<f64>() / 25.0;
    let binomial = (0.75 * 0.25 / 1000_f64).sqrt();
    assert_relative_eq!(mean(|share| share.value), 0.75, epsilon = binomial);
    let stated = mean(|share| share.standard_error.unwrap());
    assert_relative_eq!(stated, binomial, max_relative = 0.08);
}

#[test]
fn private_nodes_that_cluster_are_doubted() {
    // Two copies of a graph, in which one link in five crosses over. Only one has private nodes.
    let half = generate::barabasi_albert(10_000, 5, 1).unwrap();
    let mut edges = Vec::new();
    for u in half.nodes() {
        for v in half.list(u).iter().filter(|&&v| u < v) {
            let far = 10_000 * u32::from((u.0 + v.0).is_multiple_of(5));
            edges.extend([(u.0, v.0 + far), (u.0 + 10_000, v.0 + 10_000 - far)]);
        }
    }
    let graph = Csr::from_edges(20_000, &edges).unwrap();
    let api = SimulatedApi::new(&graph)
        .counts()
        .private(|id| id >= 10_000 && !id.is_multiple_of(4));
    let mut survey = Survey::new(0).method(Method::NonBacktracking).budget(8000);
    survey.run(|request| api.fetch(request)).unwrap();
    let share = survey.estimate(&Stat::private()).unwrap();
    assert_eq!(share.doubt, Some(Doubt::PrivateClusters));
}
