//! Figures of the private nodes.

use approx::assert_relative_eq;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, generate};
use walkest::{Doubt, Method, Stat, Survey};

use super::{assert_cover, assert_exact, assert_undefined, census, id, large, surveys};
use crate::support::letters;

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
    let survey = surveys(&no_counts, &Method::NonBacktracking)
        .next()
        .unwrap();
    assert_undefined(survey.estimate(&Stat::private()), "stated counts");
    let mut survey = Survey::new(0)
        .method(Method::Uniform(0..=39_999))
        .budget(4000);
    survey
        .runner()
        .ids(|id| id as u32)
        .run(|request| no_counts.fetch(request))
        .unwrap();
    let share = survey.estimate(&Stat::private()).unwrap();
    assert_relative_eq!(
        share.standard_error.unwrap(),
        (0.15 * 0.85 / 2000_f64).sqrt(),
        max_relative = 0.25
    );
    assert!((share.value - 0.15).abs() < 4.0 * share.standard_error.unwrap());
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
