//! Each figure is exact on a census, or says why it has no value.

use walkest::graph::Digraph;
use walkest::graph::simulate::SimulatedApi;
use walkest::{Known, Stat, Survey, View};

use super::{Id, assert_exact, assert_undefined, degree, id, is_odd, lollipop};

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
