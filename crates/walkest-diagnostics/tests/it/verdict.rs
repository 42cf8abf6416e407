//! How often the verdict passes good chains and bad ones.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::{Distribution, StandardNormal};
use walkest_diagnostics::{Convergence, diagnose, geweke};

use crate::reference::chains;

/// Chains of 1,000 standard normal draws, with `shift(t)` added at time `t`.
fn normal(rng: &mut Xoshiro256PlusPlus, chains: usize, shift: fn(f64) -> f64) -> Vec<Vec<f64>> {
    let mut draw = |t: i32| -> f64 {
        let noise: f64 = StandardNormal.sample(rng);
        noise + shift(f64::from(t))
    };
    (0..chains)
        .map(|_| (0..1000).map(&mut draw).collect())
        .collect()
}

#[test]
fn a_different_start_is_not_converged() {
    let chain = [[0, 2].repeat(50), [1, 3].repeat(450)].concat();
    assert!(geweke(&chain).unwrap().abs() > 10.0);
    assert!(!diagnose(&[chain]).verdict.is_converged());
}

/// Three metrics fail 0.3% of the time by design, so three failures in 20 have a chance of 3e-5.
#[test]
fn many_chains_and_metrics_usually_pass() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut verdict =
        || Convergence::all((0..3).map(|_| diagnose(&normal(rng, 20, |_| 0.0)).verdict));
    assert!((0..20).filter(|_| verdict().is_converged()).count() >= 18);
}

/// The share has a standard error of 0.007 about 0.94, so the false-alarm rate is below 1e-4.
#[test]
fn geweke_holds_its_level_and_sees_a_shift() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let mut passing = |count, shift| {
        let chains = normal(rng, count, shift);
        chains
            .iter()
            .filter(|chain| geweke(chain).unwrap().abs() <= 1.96)
            .count()
    };
    assert!((910..=972).contains(&passing(1000, |_| 0.0)));
    assert_eq!(passing(100, |t| f64::from(t < 100.0)), 0);
    assert_eq!(passing(100, |t| 1.5 * t / 1000.0), 0);
}

/// R-hat alone passes these chains. Their z is near 9 against a limit of 3.7.
#[test]
fn a_shifted_tenth_is_drift() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let report = diagnose(&normal(rng, 4, |t| f64::from(t < 100.0)));
    assert_eq!(report.verdict, Convergence::Drifting { chain: 0 });
}

#[test]
fn the_fixtures_get_the_verdicts_that_they_were_made_for() {
    for case in ["iid_normal", "ar1_neg", "offset_1e9"] {
        assert_eq!(
            diagnose(&chains(case)).verdict,
            Convergence::Converged,
            "{case}"
        );
    }
    for case in [
        "one_shifted",
        "one_constant",
        "scales",
        "trend",
        "very_short",
        "constant",
    ] {
        assert!(!diagnose(&chains(case)).verdict.is_converged(), "{case}");
    }
}
