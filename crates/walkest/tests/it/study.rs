//! Groups, regressions, links, private nodes, calibration, costly labels and export.

use std::collections::HashMap;

use approx::assert_relative_eq;
use walkest::estimate::Replicates;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, Digraph, NodeId, generate};
use walkest::{Doubt, Estimate, EstimateError, Known, Method, Node, Stat, Survey, View};

use crate::support::{letters, methods};

type Id<'a> = Node<'a, u32>;

/// A triangle 0-1-2 with the tail 2-3-4. The degrees are 2, 2, 3, 2 and 1.
fn lollipop() -> Survey<u32> {
    let graph = Csr::from_edges(5, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]).unwrap();
    let mut survey = Survey::new(0).budget(100);
    survey.run_on(&graph).unwrap();
    survey
}

fn id(node: Id<'_>) -> f64 {
    f64::from(*node.id())
}

fn degree(node: Id<'_>) -> f64 {
    node.degree() as f64
}

fn is_odd(node: Id<'_>) -> Option<bool> {
    Some(node.id() % 2 == 1)
}

#[track_caller]
fn assert_exact(estimate: Result<Estimate, EstimateError>, truth: f64) {
    let estimate = estimate.unwrap();
    assert_relative_eq!(estimate.value, truth, epsilon = 1e-9);
    assert_eq!(
        (estimate.low, estimate.high),
        (Some(estimate.value), Some(estimate.value))
    );
    assert_eq!(estimate.doubt, None);
}

#[track_caller]
fn assert_undefined<T: std::fmt::Debug>(result: Result<T, EstimateError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Checks that most of 100 intervals are reliable, that they hold `truth`, and that they are not
/// padded. If they hold 95% of the time, fewer than 85 do so with a chance below 1e-4.
#[track_caller]
fn assert_cover(estimates: &[Estimate], truth: f64) {
    let reliable = Vec::from_iter(estimates.iter().filter(|e| e.is_reliable()));
    let held = estimates
        .iter()
        .filter(|e| e.precision().is_some() && e.contains(truth))
        .count();
    assert!(
        reliable.len() > 50 && held >= 85,
        "{} are reliable, and {held} hold",
        reliable.len()
    );
    let stated = reliable
        .iter()
        .map(|e| e.standard_error.unwrap())
        .sum::<f64>();
    let ratio = stated / reliable.len() as f64 / error(estimates, truth);
    assert!(
        (0.7..1.7).contains(&ratio),
        "the standard error is {ratio} times the real one"
    );
}

fn error(estimates: &[Estimate], truth: f64) -> f64 {
    let squares = estimates.iter().map(|e| (e.value - truth).powi(2));
    (squares.sum::<f64>() / estimates.len() as f64).sqrt()
}

fn surveys(api: &SimulatedApi<'_, Csr>, method: &Method) -> impl Iterator<Item = Survey<u32>> {
    (0..100).map(move |seed| {
        let mut survey = Survey::new(0)
            .method(method.clone())
            .seed(seed)
            .budget(1000);
        survey.run(|request| api.fetch(request)).unwrap();
        survey
    })
}

fn census(api: &SimulatedApi<'_, Csr>) -> Survey<u32> {
    let mut survey = Survey::new(0).method(Method::BreadthFirst).budget(u64::MAX);
    survey.run(|request| api.fetch(request)).unwrap();
    survey
}

fn large() -> Csr {
    generate::barabasi_albert(20_000, 4, 1).unwrap()
}

#[test]
fn figures_of_nodes_are_exact_on_a_census() {
    let survey = lollipop();
    let evidence = survey.evidence();
    assert_exact(
        evidence.difference(id, |n| Some(n.degree() == 2)),
        4.0 / 3.0 - 3.0,
    );
    assert_exact(
        evidence.ratio_of_means(id, |n| Some(n.degree() == 2)),
        4.0 / 9.0,
    );
    assert_exact(evidence.correlation(id, degree), -2.0 / 20_f64.sqrt());
    let values = |node: Id<'_>| [id(node), degree(node) + 1.0];
    assert_exact(evidence.function_of_means(values, |[a, b]| a * b), 6.0);
    assert_exact(evidence.function_of_totals(values, |[a, b]| a * b), 150.0);
    let groups = evidence.mean_by(id, |node| Some(node.degree())).unwrap();
    let groups = Vec::from_iter(
        groups
            .iter()
            .map(|(degree, mean)| (*degree, (3.0 * mean.value).round())),
    );
    assert_eq!(groups, [(1, 12.0), (2, 4.0), (3, 6.0)]);

    let line = evidence
        .linear_regression(degree, |node| [id(node)])
        .unwrap();
    assert_exact(Ok(line[0]), 2.4);
    assert_exact(Ok(line[1]), -0.2);
    assert_exact(
        survey.estimate(&Stat::slope(degree, |node| 1e9 + id(node))),
        -0.2,
    );
    // The odds of an id under 2 are 1/2 among even ids, and 1 among odd ones.
    let odds = evidence
        .logistic_regression(|n| id(n) < 2.0, |n| [is_odd(n)])
        .unwrap();
    assert_exact(Ok(odds[0]), 0.5_f64.ln());
    assert_exact(Ok(odds[1]), 2_f64.ln());

    assert_exact(survey.select(5).unwrap().mean(id), 2.0);
    assert_exact(
        evidence
            .calibrated(&Known::new().size(6.0))
            .unwrap()
            .nodes(),
        5.0,
    );
    let top = survey.top(3).unwrap();
    let nodes = Vec::from_iter(top.nodes.iter().map(|(node, degree)| (*node.id(), *degree)));
    assert_eq!(
        (nodes, top.chance_complete),
        (vec![(2, 3), (0, 2), (1, 2)], 1.0)
    );
}

#[test]
fn figures_of_links_are_exact_on_a_census() {
    let survey = lollipop();
    let evidence = survey.evidence();
    assert_exact(evidence.homophily(is_odd), 0.2);
    assert_exact(evidence.triangles(), 1.0);
    assert_exact(evidence.reciprocity(), 1.0);
    assert_exact(evidence.link_total(|a, b| id(a) * id(b)), 20.0);
    assert_exact(evidence.neighbor_mean(|_, to| degree(to)), 11.0 / 5.0);
    let ends = |a: Id<'_>, b: Id<'_>| [degree(a), degree(a) * degree(b), degree(a).powi(2)];
    let pearson = |[x, xy, xx]: [f64; 3]| (xy - x * x) / (xx - x * x);
    let assortativity = survey.estimate(&Stat::assortativity()).unwrap().value;
    assert_exact(
        evidence.function_of_link_means(ends, pearson),
        assortativity,
    );
    let mixing = evidence.mixing(is_odd).unwrap();
    let mixing = Vec::from_iter(mixing.iter().map(|(pair, share)| (*pair, share.value)));
    assert_eq!(
        mixing,
        [
            ((false, false), 0.2),
            ((false, true), 0.4),
            ((true, false), 0.4)
        ]
    );
}

#[test]
fn reciprocity_and_followers_are_read_in_every_view() {
    let arcs = [(0, 1), (1, 0), (1, 2), (2, 1), (2, 0), (2, 3), (3, 1)];
    let graph = Digraph::from_arcs(4, &arcs).unwrap();
    // Node 3 has no mutual follow, so that view leaves out its arc.
    for (view, truth) in [
        (View::Union, 4.0 / 7.0),
        (View::Out, 4.0 / 7.0),
        (View::Mutual, 4.0 / 6.0),
    ] {
        let mut survey = Survey::new(0).view(view).budget(100);
        let api = SimulatedApi::new(&graph);
        survey.run(|request| api.fetch(request)).unwrap();
        assert_exact(survey.estimate(&Stat::reciprocity()), truth);
        let (first, followers) = survey.top(1).unwrap().nodes[0];
        assert_eq!((*first.id(), followers), (1, 3));
    }
}

#[test]
fn what_has_no_value_names_its_cause() {
    let survey = lollipop();
    let evidence = survey.evidence();
    assert_undefined(evidence.difference(id, |_| Some(true)), "no member");
    assert_undefined(evidence.ratio_of_means(is_odd, is_odd), "is zero");
    assert_undefined(evidence.correlation(id, |_| 0.1), "both values to vary");
    assert_undefined(
        evidence.linear_regression(degree, |n| [id(n), 0.3 * id(n) + 7.0]),
        "combination",
    );
    assert_undefined(evidence.linear_regression(degree, |_| [0.1]), "constant");
    assert_undefined(
        evidence.linear_regression(degree, |n| vec![id(n); n.degree()]),
        "same number",
    );
    assert_undefined(
        evidence.logistic_regression(|n| id(n) < 2.0, |n| [id(n)]),
        "separate",
    );
    assert_undefined(
        evidence.logistic_regression(|n| id(n) == 1.0, |n| [is_odd(n)]),
        "separate",
    );
    assert_undefined(
        evidence.logistic_regression(|_| true, |n| [id(n)]),
        "only one outcome",
    );
    assert_undefined(
        evidence.logistic_regression(id, |n| [degree(n)]),
        "from 0 to 1",
    );
    assert_undefined(
        evidence.function_of_means(|n| [id(n)], |[x]| (2.0 - x).ln()),
        "not finite",
    );
    assert_undefined(
        evidence.correlation(id, |_| f64::NAN),
        "not a finite number",
    );
    assert_undefined(evidence.mean_by(id, |_| None::<u8>), "no node");
    assert_undefined(evidence.calibrated(&Known::new().size(0.0)), "positive");
    assert_undefined(survey.select(0), "at least one");
    assert_undefined(survey.top(0), "at least one");
    let label = |node: Id<'_>| (id(node) > 1.0).then_some(true);
    assert_undefined(survey.select(5).unwrap().mean(label), "2 of the 5 selected");

    let fresh = Survey::<u32>::new(0);
    assert_undefined(fresh.select(1), "no samples");
    assert_undefined(fresh.top(1), "no samples");
    assert_undefined(fresh.replicates(), "no samples");
    assert_undefined(fresh.estimate(&Stat::slope(id, id)), "no samples");
    assert_undefined(fresh.estimate(&Stat::private()), "no samples");
}

#[test]
fn each_figure_has_the_error_that_the_delta_method_gives_its_formula() {
    let graph = large();
    let api = SimulatedApi::new(&graph);
    let survey = surveys(&api, &Method::Auto).next().unwrap();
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
        let survey = surveys(&api, &method).next().unwrap();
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

    let survey = surveys(&api, &Method::NonBacktracking).next().unwrap();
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
    let survey = surveys(&SimulatedApi::new(&graph), &Method::Auto)
        .next()
        .unwrap();
    let restored = Survey::<u32>::restore(&survey.checkpoint().unwrap()).unwrap();
    let [before, after] = [&survey, &restored]
        .map(|s| Vec::from_iter(s.select(50).unwrap().nodes().map(|n| *n.id())));
    assert_eq!(before, after);
}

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

#[test]
fn bounded_values_have_no_heavy_tail_in_a_small_group() {
    let graph = large();
    let survey = surveys(&SimulatedApi::new(&graph), &Method::NonBacktracking)
        .next()
        .unwrap();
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

#[test]
fn the_top_list_has_nodes_that_were_only_stated_and_knows_when_it_is_short() {
    let graph = large();
    let mut truth = Vec::from_iter(0..20_000);
    truth.sort_by_key(|&id| std::cmp::Reverse(graph.list(NodeId(id)).len()));
    let top = |api: SimulatedApi<'_, Csr>, budget| {
        let mut survey = Survey::new(19_999)
            .method(Method::NonBacktracking)
            .budget(budget);
        survey.run(|request| api.fetch(request)).unwrap();
        let top = survey.top(10).unwrap();
        let ids = Vec::from_iter(top.nodes.iter().map(|node| *node.0.id()));
        (ids == truth[..10], top.chance_complete)
    };
    let (is_right, chance) = top(SimulatedApi::new(&graph).profiles(), 300);
    assert!(is_right && chance > 0.8, "{chance}");
    let (is_right, chance) = top(SimulatedApi::new(&graph), 30);
    assert!(!is_right && chance < 0.1, "{chance}");
}

#[test]
fn the_search_for_hubs_finds_more_of_them_and_goes_on_after_a_restore() {
    let graph = large();
    let degree = |id: u32| graph.list(NodeId(id)).len();
    let mut degrees = Vec::from_iter((0..20_000).map(degree));
    degrees.sort_by(|a, b| b.cmp(a));
    let pages = || SimulatedApi::new(&graph).counts().page_size(10);
    for api in [pages(), pages().lookups(5)] {
        let survey = || {
            Survey::new(19_999)
                .method(Method::MetropolisHastings)
                .offers(api.offers())
                .budget(400)
        };
        let found = |mut survey: Survey<u32>| {
            survey.run(|request| api.fetch(request)).unwrap();
            let top = survey
                .top(20)
                .unwrap()
                .nodes
                .into_iter()
                .map(|node| *node.0.id());
            Vec::from_iter(top.filter(|&id| degree(id) >= degrees[19]))
        };
        let (plain, planned) = (found(survey()), found(survey().plan_for_top()));
        assert!(planned.len() > plain.len(), "{plain:?} {planned:?}");

        let (mut broken, mut left) = (survey().plan_for_top(), 0..300);
        let cut = broken.run(|request| {
            left.next()
                .and_then(|_| api.fetch(request).ok())
                .ok_or("cut")
        });
        assert!(cut.is_err());
        assert_eq!(
            found(Survey::restore(&broken.checkpoint().unwrap()).unwrap()),
            planned
        );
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
