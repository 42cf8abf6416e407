//! Agreement with R, and with values worked out by hand.

use approx::{assert_relative_eq, relative_eq};
use walkest_diagnostics::*;

fn fixture(name: &str) -> Vec<Vec<String>> {
    let path = format!("{}/tests/fixtures/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let cells = |line: &str| line.split(',').map(String::from).collect();
    text.lines().skip(1).map(cells).collect()
}

pub(crate) fn chains(case: &str) -> Vec<Vec<f64>> {
    let rows = fixture(case);
    let column = |j: usize| rows.iter().map(|row| row[j].parse().unwrap()).collect();
    (0..rows[0].len()).map(column).collect()
}

fn compute(statistic: &str, chains: &[Vec<f64>], chain: &str) -> Result<f64, Undefined> {
    let one = || &chains[chain.parse::<usize>().unwrap() - 1];
    match statistic {
        "geweke_z" => geweke(one()),
        "spectrum0_ar" => spectrum_at_zero(one()).map(|s| s.density),
        "spectrum0_ar_order" => spectrum_at_zero(one()).map(|s| s.order as f64),
        "gelman_psrf_centred" => gelman_rubin(chains),
        "rhat_basic_split" => rhat_split(chains),
        "rhat_basic_nosplit" => rhat_basic(chains),
        "rhat" => rhat(chains),
        "ess_basic" => ess_basic(chains),
        "ess_bulk" => ess_bulk(chains),
        "ess_tail" => ess_tail(chains),
        "mcse_mean" => mcse_mean(chains),
        other => panic!("unknown statistic {other}"),
    }
}

#[test]
fn every_value_matches_r() {
    let (expected, mut checked) = (fixture("expected"), 0);
    for rows in expected.chunk_by(|a, b| a[0] == b[0]) {
        let case = rows[0][0].as_str();
        let chains = chains(case);
        // At this offset it is R that loses digits.
        let tolerance = if case == "offset_1e9" { 1e-5 } else { 1e-9 };
        for row in rows {
            let statistic = row[1].as_str();
            // coda's uncentred factor cancels, and posterior gives N/2 for any halves this short.
            let split_ess = ["ess_basic", "ess_bulk", "ess_tail", "mcse_mean"].contains(&statistic);
            if statistic == "gelman_psrf" || (case == "very_short" && split_ess) {
                continue;
            }
            let theirs = row[3].parse::<f64>().ok().filter(|x| !x.is_nan());
            let ours = compute(statistic, &chains, &row[2]);
            let same = match (ours, theirs) {
                (Ok(a), Some(b)) => relative_eq!(a, b, max_relative = tolerance),
                _ => ours.is_err() && theirs.is_none(),
            };
            assert!(same, "{row:?}: {ours:?}");
            checked += 1;
        }
    }
    assert_eq!(checked, 258);
}

#[test]
fn geweke_divides_by_the_error_of_the_means() {
    let chain: Vec<u32> = (1..=200)
        .map(|i| 7 * i * i % 11 + 3 * u32::from(i <= 20))
        .collect();
    assert_relative_eq!(
        geweke(&chain).unwrap(),
        10.372119779939,
        max_relative = 1e-12
    );

    // With the plain variances below the root, the same chain would pass.
    let [a, b] = [&chain[..21], &chain[99..]].map(|w| w.iter().copied().collect::<Moments>());
    let spread = (a.variance().unwrap() + b.variance().unwrap()).sqrt();
    let effect_size = (a.mean().unwrap() - b.mean().unwrap()) / spread;
    assert_relative_eq!(effect_size, 0.714280878745, max_relative = 1e-11);
}

#[test]
fn distances_of_a_small_pair() {
    let (p, q) = ([2, 2, 3, 1], [0.25; 4]);
    let divergence = 0.375 * 1.5_f64.ln() + 0.125 * 0.5_f64.ln();
    assert_relative_eq!(
        kullback_leibler(&p, &q).unwrap(),
        divergence,
        epsilon = 1e-15
    );
    for distance in [total_variation, l_infinity, kolmogorov_smirnov] {
        assert_relative_eq!(distance(&p, &q).unwrap(), 0.125, epsilon = 1e-15);
    }
    assert_eq!(kullback_leibler(&[1, 1], &[1]), Ok(f64::INFINITY));
}
