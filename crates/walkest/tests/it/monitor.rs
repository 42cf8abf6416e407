//! The verdict, the burn-in, the forecast, and stopping at a precision.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use walkest::graph::{Csr, Stream, generate};
use walkest::{Answer, Doubt, Method, Node, Request, Stat, Stop, Survey, Verdict};

use crate::support::methods;

/// A non-backtracking walk down an endless tree, in which the ids at depth `t` are `3t` to `3t + 2`.
fn counting(draws: u64) -> Survey<u32> {
    let (mut survey, mut parent) = (
        Survey::new(0).method(Method::NonBacktracking).draws(draws),
        None,
    );
    let fetch = |request: Request<u32>| {
        let children = (3..6).map(|child| request.id / 3 * 3 + child);
        Ok::<_, Infallible>(Answer::list(children.chain(parent.replace(request.id))))
    };
    survey.run(fetch).unwrap();
    survey
}

/// The step at which [`counting`] drew `node`.
fn time(node: Node<'_, u32>) -> u32 {
    node.id() / 3
}

fn noise(id: u32, metric: u64) -> f64 {
    Stream::new(metric, id.into()).unit()
}

#[test]
fn a_head_unlike_the_rest_is_burnt_or_reported() {
    // The same tree, but bushier for its first 200 levels.
    let (mut survey, mut parent) = (
        Survey::new(0).method(Method::NonBacktracking).budget(1000),
        None,
    );
    let fetch = |request: Request<u32>| {
        let (id, depth) = (request.id, request.id / 100);
        let count = if depth < 200 { 60 } else { 20 } + (10.0 * noise(id, 0)) as u32;
        let children = (0..count).map(|child| 100 * (depth + 1) + child);
        Ok::<_, Infallible>(Answer::list(children.chain(parent.replace(id))))
    };
    survey.run(fetch).unwrap();
    let verdict = survey.verdict(&Stat::mean(|node| node.degree()));
    assert!(
        verdict.is_reliable() && verdict.burn_in == 0.25,
        "{verdict}"
    );
    assert!(
        verdict
            .to_string()
            .ends_with("after a burn-in of 25% of the walk")
    );
    // The exported weights give the same figure.
    let exported = crate::support::sample_mean(&survey, |node| node.degree() as f64);
    assert!((exported / verdict.estimate.unwrap().value - 1.0).abs() < 1e-12);

    let two_phases = Stat::mean(|node| time(node) % 2 * 2 + u32::from(time(node) >= 100));
    let mut unburnt = counting(1000).burn_in(0);
    unburnt.run(|_| Err("every list is fetched")).unwrap();
    let verdict = unburnt.verdict(&two_phases);
    assert_eq!(
        verdict.to_string(),
        "not reliable: the walk has not forgotten its start"
    );

    assert!(!counting(1000).verdict(&Stat::mean(time)).is_reliable());
}

#[test]
fn degenerate_draws_never_pass() {
    let constant = counting(500).verdict(&Stat::mean(|_| 0.1));
    assert_eq!(constant.estimate.unwrap().doubt, Some(Doubt::NoVariation));

    let alternating = counting(500).mean(|node| 1 + 3 * (time(node) % 2)).unwrap();
    assert!(
        alternating.contains(2.5) && alternating.precision().is_some(),
        "{alternating}"
    );

    let stat = Stat::mean(|node| noise(*node.id(), 0));
    assert!(
        counting(0)
            .verdict(&stat)
            .to_string()
            .starts_with("no estimate: no samples")
    );
    for draws in 1..=5 {
        let survey = counting(draws);
        assert_eq!(
            survey.verdict(&stat).to_string(),
            "not reliable: too few independent draws"
        );
        assert_eq!(
            (
                survey.estimate(&stat).unwrap().high,
                survey.forecast(&stat, 0.1)
            ),
            (None, None)
        );
    }
}

/// One verdict in a hundred fails by chance, so three failures in 20 have a chance of 1e-3.
#[test]
fn many_chains_and_metrics_get_one_verdict_that_usually_passes() {
    let graph = generate::barabasi_albert(100_000, 10, 1).unwrap();
    let stats = [0, 1, 2].map(|metric| Stat::mean(move |node| noise(*node.id(), metric)));
    let passes = |&seed: &u64| {
        let mut survey = Survey::new(0)
            .method(Method::NonBacktracking)
            .seed(seed)
            .chains(20)
            .draws(2000);
        survey.run_on(&graph).unwrap();
        Verdict::all(stats.iter().map(|stat| survey.verdict(stat)))
            .unwrap()
            .is_reliable()
    };
    assert!((0..20).filter(passes).count() >= 18);

    let survey = counting(500);
    let [good, bad] = [&stats[0], &Stat::mean(|_| 3)].map(|stat| survey.verdict(stat));
    assert_eq!(Verdict::all([good.clone(), bad.clone(), good]), Some(bad));
}

#[test]
fn two_cliques_and_a_bridge_give_a_wide_interval_or_a_doubt() {
    let barbell = generate::barbell(20, 0).unwrap();
    for method in methods() {
        let misleads = |&run: &u64| {
            let survey = Survey::from_starts([0, 39]).method(method.clone());
            let mut survey = survey.seed(run).budget(6 + run % 10 * 4);
            survey.run_on(&barbell).unwrap();
            let share = survey.mean(|node| *node.id() < 20);
            share.is_ok_and(|share| share.is_reliable() && !share.contains(0.5))
        };
        assert_eq!((0..100).filter(misleads).count(), 0, "{method:?}");
    }
}

/// At rates of 95% and 1%, this fails by chance once in 300.
#[test]
fn a_patch_of_a_lattice_is_not_taken_for_the_whole() {
    let doubted = |graph: &Csr, method: &Method, budget| {
        let is_doubted = |&seed: &u64| {
            let mut survey = Survey::new(0)
                .method(method.clone())
                .seed(seed)
                .budget(budget);
            survey.run_on(graph).unwrap();
            survey.mean(|node| noise(*node.id(), 0)).unwrap().doubt == Some(Doubt::Lingering)
        };
        (0..20).filter(is_doubted).count()
    };
    let right_and_down = |v: u32| [(v, v / 200 * 200 + (v + 1) % 200), (v, (v + 200) % 40_000)];
    let edges: Vec<_> = (0..40_000).flat_map(right_and_down).collect();
    let lattice = Csr::from_edges(40_000, &edges).unwrap();
    let small_world = generate::barabasi_albert(2000, 2, 1).unwrap();
    for method in [Method::Auto, Method::NonBacktracking] {
        assert!(doubted(&lattice, &method, 2000) > 15, "{method:?}");
        for budget in [500, 1000, 1500] {
            assert!(
                doubted(&small_world, &method, budget) < 3,
                "{method:?}, {budget}"
            );
        }
    }
}

/// Intervals that hold 93% of the time miss more than 19 times in 100 with a chance of 2e-5.
#[test]
fn runs_stopped_at_a_precision_have_it_and_cover() {
    let network = generate::social(20_000, 1).unwrap();
    let is_young = |id: u32| network.people[id as usize].age < 35;
    let truth = (0..20_000).filter(|&id| is_young(id)).count() as f64 / 20_000.0;
    let young = Stat::mean(|node| is_young(*node.id()));
    for method in [Method::Auto, Method::NonBacktracking] {
        let holds = |&seed: &u64| {
            let mut survey = Survey::new(seed as u32).method(method.clone()).seed(seed);
            assert_eq!(
                survey.runner().until(&young, 0.2).run_on(&network.graph),
                Ok(Stop::Precision)
            );
            let found = survey.estimate(&young).unwrap();
            assert!(found.is_reliable() && found.precision().unwrap() <= 0.2);
            found.contains(truth)
        };
        assert!((0..100).filter(holds).count() > 80, "{method:?}");
    }
}

#[test]
fn every_kind_of_statistic_can_stop_a_run() {
    let graph = generate::social(20_000, 1).unwrap().graph;
    let stats = [
        Stat::nodes(),
        Stat::clustering(),
        Stat::distance(),
        Stat::median(|node| *node.id()),
    ];
    for method in [
        Method::Auto,
        Method::NonBacktracking,
        Method::Uniform(0..=29_999),
    ] {
        let mut survey = Survey::new(0).method(method.clone());
        let runner = stats
            .iter()
            .fold(survey.runner(), |runner, stat| runner.until(stat, 0.25));
        assert_eq!(runner.run_on(&graph), Ok(Stop::Precision), "{method:?}");
        assert!(
            stats
                .iter()
                .all(|stat| survey.estimate(stat).unwrap().precision() <= Some(0.25))
        );
    }
}

#[test]
fn the_forecast_is_right_to_a_factor_of_two() {
    let graph = generate::social(100_000, 1).unwrap().graph;
    let degree = Stat::mean(|node| node.degree());
    for method in [Method::Auto, Method::NonBacktracking] {
        let ratio = |seed| {
            let mut survey = Survey::new(0)
                .method(method.clone())
                .seed(seed)
                .budget(1000);
            survey.run_on(&graph).unwrap();
            let forecast = survey.forecast(&degree, 0.05).unwrap();
            survey.set_budget(u64::MAX);
            survey.runner().until(&degree, 0.05).run_on(&graph).unwrap();
            (forecast as f64 / survey.requests() as f64).ln()
        };
        // The mean has a standard error of 0.13.
        let ratio = ((0..16).map(ratio).sum::<f64>() / 16.0).exp();
        assert!((0.5..2.0).contains(&ratio), "{method:?}: {ratio}");
    }
}

#[test]
fn monitoring_costs_a_constant_for_each_draw() {
    let graph = generate::barabasi_albert(100_000, 3, 1).unwrap();
    for budget in [2000, 32_000] {
        let calls = AtomicU64::new(0);
        let counted = Stat::mean(|node| {
            calls.fetch_add(1, Relaxed);
            node.degree()
        });
        let mut survey = Survey::new(0)
            .method(Method::NonBacktracking)
            .budget(budget);
        assert_eq!(
            survey.runner().until(&counted, 1e-9).run_on(&graph),
            Ok(Stop::Budget)
        );
        // A look calls it twice: for the audit, and for the sum.
        let each = calls.load(Relaxed) / survey.sample().draws().count() as u64;
        assert!((1..=24).contains(&each), "{each} calls for each draw");
    }
}

#[test]
fn a_goal_that_can_have_no_estimate_ends_the_run() {
    let graph = generate::barabasi_albert(10_000, 3, 1).unwrap();
    for stat in [
        Stat::mean(|_| f64::NAN),
        Stat::quantile(50.0, |node| node.degree()),
    ] {
        let mut survey = Survey::new(0);
        let error = survey
            .runner()
            .until(&stat, 0.1)
            .run_on(&graph)
            .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("a statistic to stop on cannot be estimated")
        );
        assert!(survey.requests() < 300);
    }
}

#[test]
fn a_verdict_gives_no_percentage_of_a_value_near_zero() {
    let (survey, plain) = (counting(500), Stat::mean(|node| noise(*node.id(), 0)));
    let centre = survey.estimate(&plain).unwrap().value - 1e-4;
    let verdict = survey.verdict(&Stat::mean(|node| noise(*node.id(), 0) - centre));
    assert!(
        verdict
            .to_string()
            .starts_with("reliable, but rough: 0.000 (95%: -0.0"),
        "{verdict}"
    );
}
