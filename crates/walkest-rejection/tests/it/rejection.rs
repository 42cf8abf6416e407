//! Acceptance-rejection: exact under any bound, and honest about its repeats.

use approx::assert_relative_eq;
use walkest_estimate::backward::StepRule;
use walkest_graph::{Choose, NodeId, Stream, generate};
use walkest_rejection::walk_estimate::Settings;
use walkest_rejection::{Rejection, WalkEstimate};
use walkest_verify::expectation;

use crate::support::{assert_is, forward, normalised, on_paw, paw, three_steps};

/// An adaptive rejection that has seen these ratios.
fn after(ratios: impl IntoIterator<Item = f64>) -> Rejection {
    let (mut rejection, mut stream) = (Rejection::adaptive(), Stream::new(1, 0));
    for ratio in ratios {
        rejection.offer(ratio, &mut stream).unwrap();
    }
    rejection
}

#[test]
fn a_draw_is_kept_in_proportion_to_its_ratio_however_low_the_bound() {
    let known = [0.3, 2.0, 1000.0].map(|bound| Rejection::with_bound(bound).unwrap());
    let adaptive = [
        after([1.0; 20]),
        after((0..99).map(|i| 1.0 / f64::from(1 + i % 40))),
    ];
    for rejection in known.into_iter().chain(adaptive) {
        let copies = |ratio| {
            expectation(|choose| rejection.clone().offer(ratio, choose).unwrap().into()).unwrap()
        };
        assert!(copies(1.0) > 0.0);
        for ratio in [0.0, 0.01, 2.0, 7.7, 900.0] {
            assert_relative_eq!(copies(ratio), ratio * copies(1.0), max_relative = 1e-9);
        }
    }
}

#[test]
fn rejection_on_own_path_weights_has_their_law_under_any_bound() {
    let backward = three_steps(StepRule::Simple);
    for bound in [0.5, 2.5, 50.0] {
        let copies = |node| {
            let copies = expectation(|choose| {
                let forward = forward(&backward, &paw(), choose);
                let Ok(mut walks) = forward.estimation(&backward, &paw(), 2, choose);
                let weight = 1.0 / walks.run(&backward, &paw(), choose).value;
                let copies = Rejection::with_bound(bound).unwrap().offer(weight, choose);
                f64::from(copies.unwrap() * u32::from(forward.node() == node))
            });
            copies.unwrap()
        };
        assert_is(normalised(on_paw(copies)), [1584, 2583, 2684, 1584], 8435);
    }
}

#[test]
fn an_adaptive_bound_refuses_none_of_equal_ratios_and_repeats_few_of_skewed_ones() {
    let even = after([3.0; 1016]).acceptance();
    assert_eq!((even.accepted, even.repeats), (1000, 0));

    // Under a bound of twice E[r²] / E[r], at most an eighth of the target lies above it.
    let mut stream = Stream::new(1, 0);
    let skewed =
        after((0..50_000).map(|_| (1.0 + stream.index(1000) as f64).powf(-0.7))).acceptance();
    assert!(
        skewed.repeats > 0 && skewed.repeats < skewed.accepted / 7,
        "{skewed:?}"
    );
}

#[test]
fn it_counts_what_it_kept_repeated_and_clipped() {
    let (mut rejection, mut stream) = (Rejection::with_bound(2.0).unwrap(), Stream::new(1, 0));
    assert_eq!(rejection.acceptance().rate(), None);
    let kept = [0.0, 2.0, 6.0, 0.0].map(|ratio| rejection.offer(ratio, &mut stream).unwrap());
    assert_eq!(kept, [0, 1, 3, 0]);
    let found = rejection.acceptance();
    assert_eq!(
        (found.rate(), found.repeats, found.clipped),
        (Some(0.5), 2, 0)
    );

    assert_eq!(rejection.offer(1e300, &mut stream), Ok(10_000));
    let found = rejection.acceptance();
    assert_eq!((found.clipped, found.clipped_mass()), (1, Some(1.0)));
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(Rejection::with_bound(bad).is_err() && rejection.offer(bad, &mut stream).is_err());
    }
    assert!(Rejection::with_bound(0.0).is_err());
}

/// The mean has a standard error of 1.3% of the truth, so a false alarm is rarer than 1 in 5,000.
#[test]
fn unweighted_draws_have_the_mean_degree() {
    let graph = generate::barabasi_albert(3000, 2, 1).unwrap();
    let mut sampler = WalkEstimate::new([NodeId(0)], Settings::unweighted(), 1).unwrap();
    let visits = Vec::from_iter(sampler.iter(&graph).take(15_000));
    assert!(visits.iter().all(|visit| visit.weight == 1.0));

    let sample = sampler.sample(&visits);
    let mean = sample.mean(|draw| graph.list(draw.node).len()).unwrap();
    assert_relative_eq!(
        mean.value,
        2.0 * graph.edge_count() as f64 / 3000.0,
        max_relative = 0.05
    );
    assert_eq!(mean.doubt, None);
}

/// The share has a standard error of 4% of the truth: a false alarm is rarer than 1 in 10,000.
/// Keeping no draw more than once gives a third of the truth.
#[test]
fn a_weight_above_the_bound_is_repeated_and_its_repeats_form_one_unit() {
    let graph = generate::complete(200).unwrap();
    let target = |node: NodeId, _| if node.0 == 7 { 30.0 } else { 1.0 };
    let sampler = WalkEstimate::new([NodeId(0)], Settings::unweighted(), 1);
    let mut sampler = sampler.unwrap().budget(1000).target(target);
    let visits = Vec::from_iter(sampler.iter(&graph).take(15_000));

    let sample = sampler.sample(&visits);
    let share = sample.mean(|draw| draw.node.0 == 7).unwrap();
    assert_relative_eq!(share.value, 30.0 / 229.0, max_relative = 0.16);
    let acceptance = sampler.report().acceptance.unwrap();
    assert!(acceptance.repeats > 500 && acceptance.accepted < acceptance.offered);
    assert!(sample.series()[0].units().len() as u64 <= acceptance.accepted);
}

#[test]
fn a_clipped_candidate_is_a_doubt() {
    // The cycle's far side is out of reach of the first candidates, and wanted far more.
    let graph = generate::cycle(60).unwrap();
    let mut settings = Settings::unweighted();
    settings.crawl_lists = Some(0);
    let target = |node: NodeId, _| if node.0 == 30 { 1e9 } else { 1.0 };
    let mut sampler = WalkEstimate::new([NodeId(0)], settings, 1)
        .unwrap()
        .target(target);
    assert!(sampler.iter(&graph).any(|visit| visit.node.0 == 30));
    assert_eq!(
        sampler.report().doubt(),
        Some(walkest_estimate::Doubt::Approximate)
    );
}
