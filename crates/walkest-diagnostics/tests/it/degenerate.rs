//! Chains that make careless diagnostics pass, panic or give NaN.

use walkest_diagnostics::*;

type Diagnostic = fn(&[Vec<f64>]) -> Result<f64, Undefined>;

pub(crate) const DIAGNOSTICS: [Diagnostic; 10] = [
    |c| rhat(c),
    |c| rhat_split(c),
    |c| rhat_basic(c),
    |c| gelman_rubin(c),
    |c| ess_basic(c),
    |c| ess_bulk(c),
    |c| ess_tail(c),
    |c| mcse_mean(c),
    |c| geweke(&c[0]),
    |c| autocorrelation(&c[0], 1).map(|rho| rho[1]),
];

fn scattered(len: usize) -> Vec<f64> {
    (1..=len).map(|i| (i.pow(3) % 101) as f64).collect()
}

#[test]
fn a_constant_is_undefined() {
    let chains = vec![vec![0.1; 500]; 2];
    for diagnostic in DIAGNOSTICS {
        assert_eq!(diagnostic(&chains), Err(Undefined::Constant));
    }
    assert_eq!(
        diagnose(&chains[..1]).verdict,
        Convergence::Undefined(Undefined::Constant)
    );
}

#[test]
fn chains_stuck_apart_disagree() {
    let report = diagnose(&[[0; 500], [1; 500]]);
    assert!(report.verdict.to_string().contains("disagree"));
    assert_eq!(
        [report.rhat, report.gelman_rubin, report.ess_bulk],
        [Err(Undefined::Stuck); 3]
    );
}

#[test]
fn an_alternating_chain_has_a_finite_positive_ess() {
    for pairs in [3, 5, 6, 50, 500] {
        let chains = [[4, 1].repeat(pairs)];
        for figure in [ess_basic(&chains), ess_bulk(&chains), mcse_mean(&chains)] {
            assert!(
                figure.is_ok_and(|x| x.is_finite() && x > 0.0),
                "{pairs}: {figure:?}"
            );
        }
    }
}

#[test]
fn short_chains_say_so() {
    for draws in 0..MIN_DRAWS {
        let cause = Undefined::TooShort {
            draws,
            needed: MIN_DRAWS,
        };
        let chains = [scattered(draws), scattered(100)];
        for diagnostic in DIAGNOSTICS {
            assert_eq!(diagnostic(&chains), Err(cause));
        }
        assert_eq!(spectrum_at_zero(&chains[0]), Err(cause));
        assert_eq!(diagnose(&chains).verdict, Convergence::Undefined(cause));
        assert_eq!(acceptance_rate(&chains[0]).is_ok(), draws > 1);
    }
    assert_eq!(rhat(&[[0.0; 9]; 0]), Err(Undefined::NoChains));
}

#[test]
fn longer_chains_lose_their_start() {
    let long = scattered(100);
    assert_eq!(
        rhat(&[&long[..40], &long]),
        rhat(&[&long[..40], &long[60..]])
    );
}

#[test]
fn bad_numbers_are_refused() {
    for bad in [f64::NAN, f64::INFINITY] {
        let mut chains = vec![scattered(50); 2];
        chains[0][7] = bad;
        for diagnostic in DIAGNOSTICS {
            assert_eq!(diagnostic(&chains), Err(Undefined::NotFinite));
        }
        assert_eq!(
            Moments::from_iter([1.0, bad]).mean(),
            Err(Undefined::NotFinite)
        );
        assert_eq!(total_variation(&[bad], &[1]), Err(Undefined::NotFinite));
    }
    for masses in [&[][..], &[0, 0], &[2, -1]] {
        assert_eq!(l_infinity(masses, &[1]), Err(Undefined::NotADistribution));
    }
}

#[test]
fn a_figure_that_overflows_is_undefined() {
    let apart = [[0.0, 1.0].repeat(10), vec![1e160; 20]];
    for found in [gelman_rubin(&apart), rhat_basic(&apart), rhat_split(&apart)] {
        assert_eq!(found, Err(Undefined::Stuck));
    }
    let extremes = [f64::MAX, f64::MIN, 0.0].repeat(10);
    assert_eq!(mcse_mean(&[extremes]), Err(Undefined::NotFinite));
}

#[test]
fn a_report_says_that_chains_were_cut() {
    let report = diagnose(&[scattered(12), scattered(2000)]).to_string();
    assert!(
        report.ends_with("(from the last 12 draws of each chain)"),
        "{report}"
    );
}

#[test]
fn one_weight_that_swamps_the_rest_gives_no_variance_rather_than_a_negative_one() {
    let mut moments = Moments::new();
    moments.push_weighted(1122.0, 8.206763843590595e45);
    for value in [1122.0, 330.0, 1320.0] {
        moments.push_weighted(value, 33.0);
    }
    assert_eq!(moments.mean(), Ok(1122.0));
    assert_eq!(moments.variance(), Moments::from_iter([1.0]).variance());
}
