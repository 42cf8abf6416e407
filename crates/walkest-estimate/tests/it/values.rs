//! Each estimator's value, against a sum worked by hand.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use walkest_estimate::{Design, Draw, EstimateError, Round, RunningMean, Sample, Scale, Series};
use walkest_graph::{NodeId, Stream};

use crate::support::{normal, numbered, paw};

fn weighted(weights: &[f64]) -> Sample {
    let draws = (0..)
        .zip(weights)
        .map(|(node, &weight)| Draw::new(NodeId(node), weight));
    Sample::new(Scale::Relative, [Series::of(Design::Independent, draws)])
}

#[test]
fn the_reweighted_mean_sums_over_visits() {
    let paw = paw();
    let degree = |draw: Draw| paw.list(draw.node).len();
    let mean = |nodes: Vec<NodeId>| {
        let draws = nodes
            .into_iter()
            .map(|v| Draw::new(v, 1.0 / paw.list(v).len() as f64));
        let sample = Sample::new(Scale::Relative, [Series::of(Design::Chain, draws)]);
        sample.mean(degree).unwrap().value
    };
    assert_relative_eq!(mean(paw.entries().to_vec()), 2.0);
    assert_relative_eq!(mean(paw.nodes().collect()), 12.0 / 7.0);
}

#[test]
fn missing_values_are_left_out_above_and_below_the_line() {
    let (sample, values) = (weighted(&[1.0, 5.0, 3.0]), [Some(2), None, Some(6)]);
    let value = |draw: Draw| values[draw.node.index()];
    assert_eq!(sample.mean(value).unwrap().value, 5.0);
    assert_eq!(sample.ratio(value, |_| 2).unwrap().value, 2.5);
    assert_eq!(sample.quantile(0.5, value).unwrap().value, 6.0);
    assert_eq!(sample.quantile(0.25, value).unwrap().value, 4.0);
    let shares = sample.distribution(value).unwrap();
    let shares: Vec<_> = shares.iter().map(|(x, share)| (*x, share.value)).collect();
    assert_eq!(shares, [(2, 0.25), (6, 0.75)]);
    let bins = sample.histogram(&[0.0, 2.0, 6.0], value).unwrap();
    assert_eq!([bins[0].value, bins[1].value], [0.0, 0.25]);
    // Nothing bounds a bin that the draws missed, unless they are ids.
    assert_eq!(bins[0].high, None);
}

#[test]
fn a_density_is_the_weighted_sum_of_kernels() {
    let density = weighted(&[1.0, 3.0])
        .density(Some(2.0), |draw| 2 * draw.node.0)
        .unwrap();
    let peak = 1.0 / (2.0 * std::f64::consts::TAU.sqrt());
    let expected = peak * (0.25 + 0.75 * (-0.5_f64).exp());
    assert_relative_eq!(
        density.at(0.0).unwrap().value,
        expected,
        max_relative = 1e-12
    );
    let area: f64 = (-200..200)
        .map(|x| density.at(f64::from(x) / 10.0).unwrap().value / 10.0)
        .sum();
    assert_abs_diff_eq!(area, 1.0, epsilon = 1e-9);
}

#[test]
fn a_power_law_is_found_in_each_of_two_ranges() {
    let law = |k: f64| {
        if k < 300.0 {
            k.powf(-1.32)
        } else {
            k.powf(-3.38)
        }
    };
    let weights: Vec<_> = (1..=5000).map(|k| law(f64::from(k))).collect();
    let fit = |range| {
        weighted(&weights)
            .power_law(range, |draw| draw.node.index() + 1)
            .unwrap()
            .value
    };
    assert_abs_diff_eq!(fit(1..=299), 1.32, epsilon = 1e-6);
    assert_abs_diff_eq!(fit(300..=5000), 3.38, epsilon = 1e-5);
}

#[test]
fn rounds_have_the_variance_of_their_totals() {
    // The rounds estimate the share of node 1 as 1/4, 2/4 and 3/4.
    let round = |hits: f64| Round {
        share: 1.0,
        settled: Vec::new(),
        drawn: vec![Draw::new(NodeId(0), 4.0 - hits), Draw::new(NodeId(1), hits)],
    };
    let sample = Sample::new(
        Scale::Absolute,
        [Series::rounds([1.0, 2.0, 3.0].map(round))],
    );
    let mean = sample.mean(|draw| f64::from(draw.node.0) - 1.0).unwrap();
    assert_relative_eq!(mean.value, -0.5);
    assert!(mean.high.unwrap() + 0.5 >= 4.302 * 0.25 / 3_f64.sqrt());
    assert!(!mean.is_reliable());
}

#[test]
fn bad_input_names_its_cause() {
    use EstimateError::{BadArgument, NoSamples, NoValues, NotFinite, Undefined};
    let sample = weighted(&[1.0, 1.0]);
    assert_eq!(weighted(&[]).mean(|_| 1), Err(NoSamples));
    assert_eq!(
        numbered(Design::Chain, &[9]).burn_in(1.0).mean(|_| 1),
        Err(NoSamples)
    );
    assert_eq!(sample.mean(|_| None::<f64>), Err(NoValues));
    assert_eq!(sample.mean(|_| f64::NAN), Err(NotFinite));
    assert_eq!(weighted(&[f64::INFINITY]).mean(|_| 1), Err(NotFinite));
    assert!(matches!(sample.ratio(|_| 1, |_| 0), Err(Undefined(_))));
    assert!(matches!(sample.density(None, |_| 1), Err(Undefined(_))));
    assert!(matches!(sample.power_law(1..=9, |_| 1), Err(Undefined(_))));
    assert!(matches!(
        sample.power_law(0..=9, |_| 1),
        Err(BadArgument(_))
    ));
    assert!(matches!(
        sample.quantile(f64::NAN, |_| 1),
        Err(BadArgument(_))
    ));
    assert!(matches!(
        sample.histogram(&[1.0, f64::NAN], |_| 1),
        Err(BadArgument(_))
    ));
    assert!(matches!(
        sample.density(Some(0.0), |_| 1),
        Err(BadArgument(_))
    ));

    let mut running = RunningMean::new();
    assert_eq!(running.push(f64::NAN, 1.0), Err(NotFinite));
    assert!(matches!(running.push(1, -1.0), Err(BadArgument(_))));
    assert_eq!(running.estimate(), Err(NoSamples));
    running.push(None::<f64>, 1.0).unwrap();
    assert_eq!(running.estimate(), Err(NoValues));
}

#[test]
fn a_stream_gives_what_the_whole_sample_does_at_any_offset() {
    // The blocks of chains of these lengths end where the sample's batches do.
    for (length, offset) in [(256, 0.0), (256, 1e9), (65_536, 0.0), (65_536, 1e9)] {
        let stream = &mut Stream::new(1, 0);
        // Multiples of 2^-20 lose nothing when the offset is added.
        let noise = |_| (normal(stream) * 1048576.0).round() / 1048576.0;
        let values: Vec<_> = (0..2 * length).map(noise).collect();
        let whole = numbered(Design::Chain, &[length; 2])
            .mean(|draw| values[draw.node.index()])
            .unwrap();

        let mut all = RunningMean::new();
        for chain in values.chunks(length as usize) {
            let mut running = RunningMean::new();
            chain
                .iter()
                .for_each(|x| running.push(offset + x, 0.5).unwrap());
            all.merge(running);
        }
        let kept =
            numbered(Design::Chain, &[length; 2]).mean(|draw| offset + values[draw.node.index()]);
        for found in [all.estimate().unwrap(), kept.unwrap()] {
            // The last digit of 1e9 is 1.2e-7.
            assert_abs_diff_eq!(found.value - offset, whole.value, epsilon = 3e-7);
            assert_abs_diff_eq!(
                found.high.unwrap() - offset,
                whole.high.unwrap(),
                epsilon = 1e-6
            );
            assert_eq!(found.doubt, whole.doubt);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn an_estimate_is_finite_and_inside_its_interval(
        draws in vec((-3..4_i32, 0.0..2.0_f64), 0..150),
        power in -300..300,
        design in prop::sample::select(vec![Design::Chain, Design::Independent, Design::Exact]),
        series in 1..40_usize,
    ) {
        let all: Vec<_> = (0..).zip(&draws).map(|(node, draw)| Draw::new(NodeId(node), draw.1)).collect();
        let sample = Sample::new(Scale::Relative, all.chunks(series).map(|part| Series::of(design, part.to_vec())));
        let value = |draw: Draw| f64::from(draws[draw.node.index()].0) * 10_f64.powi(power);
        let found = [
            sample.mean(value),
            sample.mean(|draw| value(draw).abs()),
            sample.mean(|draw| value(draw) > 0.0),
            sample.ratio(value, |draw| value(draw).abs()),
            sample.quantile(0.3, value),
        ];
        for estimate in found.into_iter().flatten() {
            prop_assert!([Some(estimate.value), estimate.low, estimate.high].into_iter().flatten().all(f64::is_finite));
            prop_assert!(estimate.contains(estimate.value), "{estimate:?}");
            prop_assert!(!estimate.is_reliable() || estimate.low.and(estimate.high).is_some(), "{estimate:?}");
        }
    }
}
