//! The errors of groups, regressions, changes and figures of links.

use approx::assert_relative_eq;
use walkest::graph::generate;
use walkest::graph::simulate::SimulatedApi;
use walkest::{Doubt, EstimateError, Method, Stat};

use super::{Id, assert_undefined, census, degree, id, large, one_survey, surveys};
use crate::support::assert_cover;

#[test]
fn each_figure_has_the_error_that_the_delta_method_gives_its_formula() {
    let graph = large();
    let api = SimulatedApi::new(&graph);
    let survey = one_survey(&api, &Method::Auto);
    let evidence = survey.evidence();
    let (x, y) = (
        |n: Id<'_>| f64::from(id(n) < 5000.0),
        |n: Id<'_>| f64::from(n.degree() > 5),
    );
    let group = |node: Id<'_>| Some(x(node) == 1.0);
    let values = |node: Id<'_>| [x(node), y(node), x(node) * y(node)];
    let logit = |p: f64| (p / (1.0 - p)).ln();
    type Formula<'a> = &'a dyn Fn([f64; 3]) -> f64;
    let figures: [(_, Formula<'_>); 6] = [
        (evidence.difference(y, group), &|[x, y, xy]| {
            xy / x - (y - xy) / (1.0 - x)
        }),
        (evidence.ratio_of_means(y, group), &|[x, y, xy]| {
            xy / x / ((y - xy) / (1.0 - x))
        }),
        (evidence.correlation(x, y), &|[x, y, xy]| {
            (xy - x * y) / ((x - x * x) * (y - y * y)).sqrt()
        }),
        (
            evidence.linear_regression(y, |n| [x(n)]).map(|b| b[0]),
            &|[x, y, xy]| (y - xy) / (1.0 - x),
        ),
        (
            evidence.logistic_regression(y, |n| [x(n)]).map(|b| b[1]),
            &|[x, y, xy]| logit(xy / x) - logit((y - xy) / (1.0 - x)),
        ),
        (
            evidence.function_of_totals(values, |[x, _, xy]| xy / x),
            &|[x, _, xy]| xy / x,
        ),
    ];
    for (figure, formula) in figures {
        let (figure, expected) = (
            figure.unwrap(),
            evidence.function_of_means(values, formula).unwrap(),
        );
        assert_relative_eq!(figure.value, expected.value, max_relative = 1e-7);
        let errors = [figure, expected].map(|estimate| estimate.standard_error.unwrap());
        assert_relative_eq!(errors[0], errors[1], max_relative = 1e-4);
    }
}

#[test]
fn two_surveys_give_a_change_with_both_errors() {
    let graph = large();
    let api = SimulatedApi::new(&graph);
    let mut means = surveys(&api, &Method::NonBacktracking).map(|s| s.mean(degree).unwrap());
    let (before, after) = (means.next().unwrap(), means.next().unwrap());
    let change = after.minus(before).unwrap();
    let [a, b] = [after, before].map(|mean| mean.standard_error.unwrap());
    assert_eq!(
        (change.value, change.doubt),
        (after.value - before.value, None)
    );
    assert_relative_eq!(change.standard_error.unwrap(), a.hypot(b));
    let up = (after.high.unwrap() - after.value).hypot(before.value - before.low.unwrap());
    assert_relative_eq!(change.high.unwrap(), change.value + up);
    let (growth, fall) = (after.over(before).unwrap(), before.over(after).unwrap());
    assert_relative_eq!(
        growth.low.unwrap() * fall.high.unwrap(),
        1.0,
        epsilon = 1e-12
    );
    let doubted = before.doubted(Some(Doubt::Drifting));
    assert_eq!(after.over(doubted).unwrap().doubt, Some(Doubt::Drifting));
    assert_undefined(after.over(before.minus(before).unwrap()), "positive");
}

#[test]
fn bounded_values_have_no_heavy_tail_in_a_small_group() {
    let graph = large();
    let survey = one_survey(&SimulatedApi::new(&graph), &Method::NonBacktracking);
    let (evidence, value) = (survey.evidence(), |node: Id<'_>| node.id() % 97);
    let group = |node: Id<'_>| Some(node.id().is_multiple_of(8));
    assert_eq!(evidence.difference(value, group).unwrap().doubt, None);
    let fit = evidence.logistic_regression(group, |node| [value(node)]);
    assert_eq!(fit.unwrap()[1].doubt, None);
}

#[test]
fn figures_of_links_hold_their_truth() {
    let network = generate::social(10_000, 1).unwrap();
    let api = SimulatedApi::new(&network.graph);
    let bot = |node: Id<'_>| Some(network.people[*node.id() as usize].bot);
    let stats = [
        Stat::homophily(bot),
        Stat::link_mean(|a, b| (id(a) - id(b)).abs()),
    ];
    let (all, runs) = (
        census(&api),
        Vec::from_iter(surveys(&api, &Method::NonBacktracking)),
    );
    for stat in &stats {
        let estimates = Vec::from_iter(runs.iter().map(|survey| survey.estimate(stat).unwrap()));
        assert_cover(&estimates, all.estimate(stat).unwrap().value);
    }
    let far = |_: Id<'_>, to: Id<'_>| to.neighbors().filter_map(|next| next.degree()).max();
    assert_eq!(
        runs[0].evidence().link_mean(far),
        Err(EstimateError::UnfetchedNeighbors)
    );
}
