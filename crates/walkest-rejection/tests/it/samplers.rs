//! The samplers, as a user runs them.

use std::convert::Infallible;

use approx::assert_abs_diff_eq;
use walkest_diagnostics::Moments;
use walkest_estimate::Doubt;
use walkest_estimate::backward::{ExactLaw, StepRule};
use walkest_graph::{Answer, Crawl, Csr, NodeId, Request, Stream, generate};
use walkest_rejection::walk_estimate::{
    Allowance, Correction, Length, Origin, Settings, Variant, Weighting,
};
use walkest_rejection::{Geweke, IdealWalk, Restarts, WalkEstimate, metropolize, resample};
use walkest_verify::distribution;
use walkest_walk::walkers::Simple;
use walkest_walk::{Chain, Visit};

use crate::support::{assert_is, from_uniform, on_paw, paw};

fn sampler(settings: Settings) -> WalkEstimate {
    WalkEstimate::new([NodeId(0)], settings, 1).unwrap()
}

fn masses(graph: &Csr, visits: impl Iterator<Item = Visit>) -> Vec<f64> {
    let mut masses = vec![0.0; graph.node_count()];
    visits.for_each(|visit| masses[visit.node.index()] += visit.weight);
    masses
}

fn with(variant: Variant, change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::variant(variant);
    change(&mut settings);
    settings
}

fn every_kind() -> [Settings; 8] {
    [
        Settings::variant(Variant::None),
        Settings::variant(Variant::Crawl),
        Settings::variant(Variant::Weighted),
        Settings::variant(Variant::Full),
        with(Variant::Full, |s| {
            (s.stratified, s.kernel) = (true, StepRule::LazyMetropolisHastings)
        }),
        with(Variant::Crawl, |s| {
            (s.origin, s.correction) = (Origin::Hops(1), Correction::Exact)
        }),
        Settings::unweighted(),
        Settings::thesis(Variant::Full, 4),
    ]
}

/// The distance of 8,000 draws from the truth is about 0.01, and passes 0.03 far less than once
/// in a thousand times. Leaving the weights out gives 0.125.
#[test]
fn every_variant_is_uniform_on_the_paw() {
    for settings in every_kind().into_iter().filter(|s| !s.is_approximate()) {
        let found = masses(&paw(), sampler(settings).iter(&paw()).take(8000));
        assert!(from_uniform(&found) < 0.03, "{settings:?}: {found:?}");
    }
}

/// As above. With one backward walk, own-path weights give 0.142 here.
#[test]
fn the_exact_correction_is_uniform_after_three_steps() {
    let settings = with(Variant::None, |s| {
        (s.kernel, s.length, s.correction) =
            (StepRule::Simple, Length::Steps(3), Correction::Exact);
    });
    assert!(from_uniform(&masses(&paw(), sampler(settings).iter(&paw()).take(40_000))) < 0.03);
}

#[test]
fn any_target_can_be_drawn_from() {
    let target = |node: NodeId, _| f64::from(node.0 + 1);
    // On the paw a crawl of two hops leaves nothing to estimate, so nothing need be clipped.
    let mut thesis = Settings::thesis(Variant::Crawl, 1);
    thesis.correction = Correction::Thesis {
        clip: 0.0,
        further: 0,
    };
    for settings in [Settings::default(), Settings::unweighted(), thesis] {
        let found = masses(
            &paw(),
            sampler(settings).target(target).iter(&paw()).take(10_000),
        );
        let distance = walkest_diagnostics::total_variation(&found, &[1.0, 2.0, 3.0, 4.0]);
        assert!(distance.unwrap() < 0.03, "{found:?}");
    }
}

/// Lists come in the graph's order, but the crawl numbers nodes as it meets them.
fn on_a_crawl(graph: &Csr, mut sampler: WalkEstimate, count: usize) -> (Vec<Visit>, u64) {
    let fetch = |request: Request<NodeId>| {
        Ok::<_, Infallible>(Answer::list(graph.list(request.id).iter().copied()))
    };
    let (mut crawl, mut visits) = (Crawl::new(), Vec::new());
    crawl.intern(NodeId(0));
    crawl
        .run(fetch, |crawl| sampler.fill(crawl, &mut visits, count))
        .unwrap();
    visits
        .iter_mut()
        .for_each(|visit| visit.node = *crawl.node(visit.node).id());
    (visits, crawl.requests())
}

#[test]
fn a_crawl_gives_the_draws_that_memory_gives() {
    let graph = generate::barabasi_albert(400, 2, 1).unwrap();
    for settings in every_kind() {
        let sampler = sampler(settings).width(4).budget(300);
        let in_memory: Vec<_> = sampler.clone().iter(&graph).take(40).collect();
        assert_eq!(on_a_crawl(&graph, sampler, 40).0, in_memory, "{settings:?}");
    }
}

#[test]
fn a_wide_warm_up_asks_for_a_list_for_each_walk_but_for_no_more_than_it_has_room_for() {
    for (lists, wanted) in [(100, 6), (5, 4), (2, 1)] {
        let mut crawl = Crawl::new();
        let start = crawl.intern(0);
        let hub = |_: Request<u32>| Ok::<_, Infallible>(Answer::list(1..1000));
        let fetch = |crawl: &Crawl<u32>| walkest_graph::Graph::degree(crawl, start);
        crawl.run(hub, fetch).unwrap();
        let mut sampler = sampler(with(Variant::Crawl, |s| s.crawl_lists = Some(lists))).width(6);
        assert_eq!(sampler.draw(&crawl).unwrap_err().nodes().count(), wanted);
    }
}

#[test]
fn a_node_that_is_not_wanted_is_never_drawn() {
    for settings in [Settings::default(), Settings::unweighted()] {
        let mut sampler = sampler(settings).target(|node: NodeId, _| f64::from(node.0 % 2));
        assert!(
            sampler
                .iter(&paw())
                .take(30)
                .all(|visit| visit.node.0 % 2 == 1)
        );
    }
}

#[test]
fn an_initial_crawl_that_meets_a_hub_stops_short_of_it() {
    let spokes: Vec<_> = (0..5000).map(|leaf| (leaf, 5000)).collect();
    let star = Csr::from_edges(5001, &spokes).unwrap();
    let settings = with(Variant::Crawl, |s| s.origin = Origin::Hops(3));
    let (visits, requests) = on_a_crawl(&star, sampler(settings).budget(500), 5);
    assert!(visits.len() == 5 && requests < 100, "{requests}");
}

/// Each bound is over five standard errors: a false alarm is rarer than 1 in 100,000.
#[test]
fn the_figures_of_the_report_tend_to_their_exact_values() {
    let (paw, mut law) = (paw(), ExactLaw::at(StepRule::Lazy, NodeId(0)));
    let [after_2, after_4] = [(); 2].map(|()| {
        (0..2).for_each(|_| law.step(&paw).unwrap());
        law.probability(NodeId(0))
    });
    let thesis = Correction::Thesis {
        clip: 0.1,
        further: 0,
    };
    for correction in [Correction::OwnPath, Correction::Unweighted, thesis] {
        let mut sampler = sampler(with(Variant::None, |s| {
            (s.length, s.correction) = (Length::Steps(2), correction)
        }));
        while sampler.report().candidates < 40_000 {
            assert_eq!(sampler.iter(&paw).take(100).count(), 100);
        }
        let report = sampler.report();
        assert_abs_diff_eq!(report.missed.unwrap(), 1.0 - after_4, epsilon = 0.007);
        assert_abs_diff_eq!(
            report.mixing_error.unwrap(),
            after_2 / after_4 - 1.0,
            epsilon = 0.06
        );
    }
}

/// As above.
#[test]
fn the_thesis_judges_a_candidate_by_an_unbiased_estimate_after_its_further_walks() {
    let (paw, mut sampler) = (paw(), sampler(Settings::thesis(Variant::None, 1)));
    let mut estimates = [Moments::new(); 4];
    while estimates[3].count() < 3000 {
        if let Ok(Some(found)) = sampler.advance(&paw, Allowance::default(), &mut |_| {}) {
            estimates[found.node.index()].push(found.probability);
        }
    }
    let found = estimates.map(|estimates| 24.0 * estimates.mean().unwrap());
    assert_abs_diff_eq!(found[..], [4.0, 7.0, 11.0, 2.0][..], epsilon = 0.25);
}

#[test]
fn the_report_says_when_walks_are_too_short_and_the_automatic_length_grows() {
    let ring = generate::watts_strogatz(20_000, 6, 0.05, 1).unwrap();
    let report = |length| {
        let mut sampler = sampler(with(Variant::Crawl, |s| {
            (s.origin, s.length) = (Origin::Hops(4), length)
        }));
        assert_eq!(sampler.iter(&ring).take(500).count(), 500);
        sampler.report()
    };
    assert_eq!(
        report(Length::Steps(20)).doubt(),
        Some(Doubt::WalksTooShort)
    );
    assert!(report(Length::Auto).length > 100);
}

#[test]
fn the_report_says_when_backward_walks_miss_or_the_settings_are_approximate() {
    let graph = generate::barabasi_albert(3000, 5, 1).unwrap();
    let doubt = |settings| {
        let mut sampler = sampler(settings);
        assert_eq!(sampler.iter(&graph).take(200).count(), 200);
        sampler.report().doubt()
    };
    assert_eq!(doubt(Settings::default()), None);
    assert_eq!(doubt(Settings::unweighted()), None);
    assert_eq!(
        doubt(Settings::variant(Variant::None)),
        Some(Doubt::BackwardWalksMissed)
    );
    let unchecked = with(Variant::Crawl, |s| s.walks = Some(1));
    assert_eq!(doubt(unchecked), Some(Doubt::BackwardWalksMissed));
    assert_eq!(
        doubt(Settings::thesis(Variant::Full, 4)),
        Some(Doubt::Approximate)
    );
}

/// Nearly every backward walk arrives on both, since the walks seldom leave what they have visited.
#[test]
fn a_sample_of_one_corner_of_a_cycle_or_a_tree_is_doubted() {
    for graph in [generate::cycle(5001), generate::balanced_tree(2, 14)] {
        let (graph, mut sampler) = (graph.unwrap(), sampler(Settings::default()));
        assert_eq!(sampler.iter(&graph).take(3000).count(), 3000);
        let report = sampler.report();
        assert!(
            report.missed < Some(0.25) && report.doubt().is_some(),
            "{report:?}"
        );
    }
}

#[test]
fn walks_do_not_grow_once_they_have_visited_the_whole_graph() {
    let (graph, mut sampler) = (
        generate::barbell(8, 0).unwrap(),
        sampler(Settings::default()),
    );
    assert_eq!(sampler.iter(&graph).take(5000).count(), 5000);
    assert_eq!(
        (sampler.report().length, sampler.report().doubt()),
        (32, None)
    );
}

#[test]
fn a_bad_setting_is_named() {
    let bad = [
        with(Variant::Full, |s| s.length = Length::Steps(0)),
        with(Variant::Full, |s| s.length = Length::for_diameter(u32::MAX)),
        with(Variant::Full, |s| s.walks = Some(0)),
        with(Variant::Full, |s| {
            s.weighting = Weighting::History { floor: f64::NAN }
        }),
        with(Variant::Full, |s| {
            s.correction = Correction::Thesis {
                clip: 1.0,
                further: 0,
            }
        }),
    ];
    let named = bad.map(|settings| {
        WalkEstimate::new([NodeId(0)], settings, 1)
            .unwrap_err()
            .setting
    });
    let length = "the walk length";
    assert_eq!(
        named,
        [
            length,
            length,
            "the backward walks",
            "the history floor",
            "clip"
        ]
    );
    assert!(WalkEstimate::new([], Settings::default(), 1).is_err());
}

#[test]
fn ideal_walk_is_exact_and_its_cost_falls_and_then_rises() {
    let graph = paw();
    let mut ideal = IdealWalk::new(&graph, StepRule::Simple, NodeId(0)).unwrap();
    ideal.lengthen(3);
    let cost = ideal.cost();
    assert_is(
        [cost.least, cost.greatest, cost.acceptance, cost.steps],
        [2, 11, 8, 216],
        24,
    );
    let law = distribution(ideal.trials()).unwrap();
    assert_is(on_paw(|node| law[&Some(node)]), [1; 4], 12);
    assert!(IdealWalk::new(&graph, StepRule::Simple, NodeId(4)).is_err());
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(ideal.clone().target(&|_, _| bad).is_err());
    }
    let law = distribution(ideal.target(&|_, degree| degree as f64).unwrap().trials()).unwrap();
    assert_is(on_paw(|node| law[&Some(node)]), [2, 2, 3, 1], 12);

    let cycle = generate::cycle(11).unwrap();
    let costs = IdealWalk::new(&cycle, StepRule::Lazy, NodeId(0))
        .unwrap()
        .costs(100);
    let steps = [4, 5, 20, 100].map(|length| costs[length - 1].steps);
    assert!(steps[0].is_infinite() && steps[1] > steps[2] && steps[2] < steps[3]);
}

fn visits<const N: usize>(weights: [f64; N]) -> Vec<Visit> {
    let visit = |(node, weight)| Visit {
        node: NodeId(node),
        weight,
    };
    (0..).zip(weights).map(visit).collect()
}

#[test]
fn resampling_gives_each_visit_its_share_to_within_one() {
    let weighted = visits([0.0, 1e308, 0.5e308, 1.5e308]);
    for seed in 0..50 {
        let nodes = resample(&weighted, 10, &mut Stream::new(seed, 0)).unwrap();
        let counts = on_paw(|v| nodes.iter().filter(|&&node| node == v).count() as f64);
        let shares = [0.0, 10.0 / 3.0, 10.0 / 6.0, 5.0];
        assert!(
            nodes.len() == 10
                && counts
                    .iter()
                    .zip(shares)
                    .all(|(n, due)| (n - due).abs() < 1.0)
        );
    }
    for bad in [
        visits([]),
        visits([0.0]),
        visits([1.0, -1.0]),
        visits([f64::NAN]),
    ] {
        assert!(resample(&bad, 1, &mut Stream::new(1, 0)).is_err());
        assert!(metropolize(&bad, &mut Stream::new(1, 0)).is_err());
    }
}

#[test]
fn the_unweighted_chain_moves_by_the_ratio_of_the_weights() {
    let law =
        distribution(|choose| metropolize(&visits([4.0, 1.0, 2.0]), choose).unwrap()).unwrap();
    let paths = [[0, 0, 0], [0, 0, 2], [0, 1, 2]].map(|path| law[&path.map(NodeId)[..]]);
    assert_is(paths, [3, 3, 2], 8);
}

#[test]
fn a_restarted_walk_ends_when_the_test_passes_or_at_the_cap() {
    let ends = |graph: &Csr, rule| {
        let mut chain = Chain::new(Restarts::new(Simple, NodeId(0), rule), Stream::new(1, 0));
        chain.iter(graph).flatten().take(5).collect::<Vec<_>>()
    };
    let graph = generate::barabasi_albert(500, 3, 1).unwrap();
    for rule in [Geweke::Thesis, Geweke::Spectral] {
        for end in ends(&graph, rule) {
            assert!(end.converged && end.steps >= 100 && end.steps % 10 == 0);
            assert_eq!(
                end.visit.weight,
                1.0 / graph.list(end.visit.node).len() as f64
            );
        }
        // Every degree is the same, so there is nothing to test.
        let flat = ends(&generate::cycle(9).unwrap(), rule);
        assert!(flat.iter().all(|end| !end.converged && end.steps == 2000));
    }
}

#[test]
fn a_restarted_walk_goes_on_while_its_start_is_unlike_its_end() {
    for rule in [Geweke::Thesis, Geweke::Spectral] {
        let (step, paw) = (std::cell::Cell::new(0), paw());
        let drifting = |node: NodeId, _| f64::from(node.0 + step.replace(step.get() + 1).min(200));
        let walks = Restarts::new(Simple, NodeId(0), rule).watching(drifting);
        let end = Chain::new(walks, Stream::new(1, 0))
            .iter(&paw)
            .flatten()
            .next();
        assert!(end.unwrap().steps > 200, "{rule:?}");
    }
}
