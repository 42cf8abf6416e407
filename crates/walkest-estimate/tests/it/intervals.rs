//! Intervals hold where they claim to, and say so where they cannot.

use walkest_estimate::{Design, Doubt, Draw, Estimate, Sample};
use walkest_graph::{Csr, Stream, generate};
use walkest_walk::walkers::{NonBacktracking, Simple};

use crate::support::{assert_covers, normal, numbered, walk};

fn mean(design: Design, chains: &[Vec<f64>]) -> Estimate {
    let lengths: Vec<_> = chains.iter().map(|chain| chain.len() as u32).collect();
    let values = chains.concat();
    numbered(design, &lengths)
        .mean(|draw| values[draw.node.index()])
        .unwrap()
}

/// A stationary chain of mean 0, in which each value keeps this part of the last.
fn sticky(memory: f64, length: usize, stream: &mut Stream) -> Vec<f64> {
    let mut x = normal(stream);
    let step = |_| {
        x = memory * x + (1.0 - memory * memory).sqrt() * normal(stream);
        x
    };
    (0..length).map(step).collect()
}

#[test]
fn intervals_allow_for_correlation_within_chains() {
    for (memory, chains) in [(0.0, 1), (0.9, 1), (-0.5, 1), (0.9, 3), (0.5, 20)] {
        assert_covers(0.0, |seed| {
            let chain = |index| sticky(memory, 3000 / chains, &mut Stream::new(seed, index as u64));
            mean(Design::Chain, &(0..chains).map(chain).collect::<Vec<_>>())
        });
    }
    assert_covers(0.0, |seed| {
        mean(
            Design::Independent,
            &[sticky(0.0, 40, &mut Stream::new(seed, 0))],
        )
    });
}

#[test]
fn every_estimator_of_a_walk_covers() {
    let network = generate::social(3000, 1).unwrap();
    let person = |draw: Draw| network.people[draw.node.index()];
    let degree = |draw: Draw| network.graph.list(draw.node).len();
    let fine_age = |draw: Draw| f64::from(person(draw).age) + f64::from(draw.node.0) / 3000.0;
    let estimators: [&dyn Fn(&Sample) -> Estimate; 8] = [
        &|sample| sample.mean(degree).unwrap(),
        &|sample| sample.mean(|draw| person(draw).bot).unwrap(),
        &|sample| {
            sample
                .mean(|draw| person(draw).bot.then(|| person(draw).age))
                .unwrap()
        },
        &|sample| sample.ratio(|draw| person(draw).age, degree).unwrap(),
        &|sample| sample.quantile(0.75, fine_age).unwrap(),
        &|sample| sample.histogram(&[2.0, 4.0], degree).unwrap()[0],
        &|sample| {
            sample
                .density(Some(3.0), fine_age)
                .unwrap()
                .at(35.0)
                .unwrap()
        },
        &|sample| sample.power_law(5..=usize::MAX, degree).unwrap(),
    ];
    let samples: Vec<_> = (0..200)
        .map(|seed| walk(NonBacktracking, &network.graph, 2000, seed))
        .collect();
    for estimator in estimators {
        let truth = estimator(&Sample::census(network.graph.nodes()));
        assert_eq!(
            (truth.low, truth.high),
            (Some(truth.value), Some(truth.value))
        );
        assert_covers(truth.value, |seed| estimator(&samples[seed as usize]));
    }
}

#[test]
fn a_different_start_is_drift() {
    let chain = [[0.0, 2.0].repeat(50), [1.0, 3.0].repeat(450)].concat();
    assert_eq!(mean(Design::Chain, &[chain]).doubt, Some(Doubt::Drifting));
}

#[test]
fn a_constant_has_no_interval_and_chains_stuck_apart_disagree() {
    let constant = mean(Design::Chain, &[vec![0.1; 500]]);
    assert_eq!(
        (constant.value, constant.low, constant.doubt),
        (0.1, None, Some(Doubt::NoVariation))
    );

    let apart = mean(Design::Chain, &[vec![0.0; 500], vec![1.0; 500]]);
    assert_eq!(apart.doubt, Some(Doubt::Unsettled));
    let lopsided = mean(Design::Chain, &[vec![0.0; 20], vec![1.0; 2000]]);
    assert!(
        !lopsided.is_reliable() && lopsided.contains(0.5),
        "{lopsided}"
    );
    assert!(apart.low < Some(0.25) && apart.high > Some(0.75), "{apart}");
}

#[test]
fn an_alternating_chain_has_a_finite_error() {
    for pairs in [50, 128, 333] {
        let found = mean(Design::Chain, &[[4.0, 1.0].repeat(pairs)]);
        assert_eq!(found.value, 2.5);
        assert!(
            found.contains(2.5) && found.precision().is_none_or(|share| share < 0.2),
            "{found}"
        );
    }
}

#[test]
fn short_chains_are_too_short() {
    let stream = &mut Stream::new(1, 0);
    for length in 1..=5 {
        let found = mean(Design::Chain, &[sticky(0.0, length, stream)]);
        assert_eq!(
            (found.low, found.high, found.doubt),
            (None, None, Some(Doubt::TooFewDraws))
        );
    }
    let uneven = mean(
        Design::Chain,
        &[sticky(0.0, 3, stream), sticky(0.0, 100, stream)],
    );
    assert!(uneven.precision().is_some());
    // Many chains of a few steps each are all start, however well they agree.
    let brief: Vec<_> = (0..200).map(|_| sticky(0.0, 4, stream)).collect();
    assert_eq!(mean(Design::Chain, &brief).doubt, Some(Doubt::Drifting));
}

#[test]
fn no_hit_has_an_upper_bound_only_among_ids_and_one_unit_no_interval() {
    let ids = walkest_estimate::Sample::of_trials(
        1e6,
        (0..200).map(|id| Some(walkest_graph::NodeId(id))),
    );
    let none = ids.mean(|_| false).unwrap();
    assert!((0.018..0.04).contains(&none.high.unwrap()), "{none}");
    for design in [Design::Independent, Design::Chain] {
        let none = numbered(design, &[200]).mean(|_| false).unwrap();
        assert_eq!((none.value, none.low), (0.0, Some(0.0)));
        assert_eq!(none.high, None);

        let one = numbered(design, &[1]).mean(|_| 7).unwrap();
        assert_eq!(
            (one.low, one.high, one.doubt),
            (None, None, Some(Doubt::TooFewDraws))
        );
    }
}

/// At rates of 70% and 2%, this fails by chance once in 400.
#[test]
fn a_walk_on_a_lattice_lingers_and_one_on_an_expander_does_not() {
    let right_and_down = |v: u32| [(v, v / 100 * 100 + (v + 1) % 100), (v, (v + 100) % 10_000)];
    let edges: Vec<_> = (0..10_000).flat_map(right_and_down).collect();
    let lingering = |graph: Csr| {
        let lingers =
            |&seed: &u64| walk(Simple, &graph, 1000, seed).doubt() == Some(Doubt::Lingering);
        (0..100).filter(lingers).count()
    };
    assert!(lingering(Csr::from_edges(10_000, &edges).unwrap()) > 50);
    for nodes in [30, 1000, 10_000] {
        assert!(
            lingering(generate::barabasi_albert(nodes, 3, 1).unwrap()) < 8,
            "{nodes}"
        );
    }
}

#[test]
fn independent_draws_from_a_heavy_tail_cover() {
    // Pareto's law of index 2.2, much like the degrees of a social network.
    assert_covers(2.2 / 1.2, |seed| {
        let stream = &mut Stream::new(seed, 0);
        let draw = |_| (1.0 - stream.unit()).powf(-1.0 / 2.2);
        mean(Design::Independent, &[(0..500).map(draw).collect()])
    });
}
