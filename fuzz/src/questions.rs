//! Everything that a survey can be asked, and what must hold of any answer.

use std::hint::black_box;

use walkest::{Estimate, Node, Stat};

use crate::{Survey, show};

fn profile(node: Node<'_, u64, f64>) -> Option<f64> {
    node.profile().copied()
}

/// Every kind of statistic.
pub fn stats() -> Vec<Stat<'static, u64, f64>> {
    vec![
        Stat::mean(|node| node.degree()),
        Stat::mean(profile),
        Stat::mean(|node| node.id() % 2 == 0),
        Stat::ratio(profile, |node| node.in_degree().unwrap_or(1)),
        Stat::median(profile),
        Stat::quantile(0.9, |node| node.degree()),
        Stat::power_law(2..=50),
        Stat::total(profile),
        Stat::nodes(),
        Stat::edges(),
        Stat::clustering(),
        Stat::clustering_within(3..6),
        Stat::transitivity(),
        Stat::assortativity(),
        Stat::distance(),
    ]
}

/// An estimate is a finite number, inside its interval.
#[track_caller]
pub fn check_estimate(estimate: &Estimate) {
    let (low, high) = (estimate.low, estimate.high);
    let ends = [low, Some(estimate.value), high];
    let ends = ends.iter().flatten();
    assert!(ends.clone().all(|end| end.is_finite()), "{estimate:?}");
    assert!(ends.is_sorted(), "{estimate:?}");
    assert!(!estimate.precision().is_some_and(f64::is_nan));
    black_box(estimate.to_string());
}

/// Each is an estimate from 0 to 1.
#[track_caller]
pub fn check_shares<'a>(shares: impl IntoIterator<Item = &'a Estimate>) {
    for share in shares {
        check_estimate(share);
        assert!((0.0..=1.0).contains(&share.value), "{share:?}");
    }
}

/// Asks every question. Any may be refused with an error.
pub fn ask_everything(survey: &Survey) {
    let stats = stats();
    for (index, stat) in stats.iter().enumerate() {
        show(&("statistic", index));
        let verdict = survey.verdict(stat);
        verdict.estimate.iter().for_each(check_estimate);
        black_box(verdict.to_string());
    }
    black_box(survey.forecast(&stats[1], 0.01));
    let classes = survey.distribution(|node| Some(node.id() % 2));
    check_shares(classes.iter().flatten().map(|(_, share)| share));
    check_shares(
        survey
            .histogram(&[0.0, 5.0, 1e300], profile)
            .iter()
            .flatten(),
    );
    let density = survey
        .density(None, profile)
        .and_then(|density| density.at(3.0));
    density.iter().for_each(check_estimate);
    if let Ok(links) = survey.links() {
        let by_degree = [
            links.clustering_by_degree(),
            links.neighbor_degree_by_degree(),
        ];
        for (_, estimate) in by_degree.iter().flatten().flatten() {
            check_estimate(estimate);
        }
    }
    survey.mean(profile).iter().for_each(check_estimate);
    for draw in survey.sample().draws() {
        assert!(draw.weight.is_finite(), "{draw:?}");
        black_box(survey.node(draw).id());
    }
    black_box(survey.walk_estimate_report().map(|report| report.doubt()));
    black_box(survey.report());
    black_box(survey.population().to_string());
    black_box(survey.crawl().to_csr()).expect("the crawl is small");
}
