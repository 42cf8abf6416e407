//! What the tests share.

use std::convert::Infallible;

use walkest::graph::{Csr, generate};
use walkest::{Answer, Estimate, Key, Method, Request, Survey};

/// Every method that starts from a node and corrects its bias.
pub(crate) fn methods() -> Vec<Method> {
    vec![
        Method::Auto,
        Method::NonBacktracking,
        Method::Reweighted,
        Method::MetropolisHastings,
        Method::WalkEstimate(Default::default()),
    ]
}

/// A small graph with hubs, which mixes fast.
pub(crate) fn network() -> Csr {
    generate::barabasi_albert(3000, 3, 1).unwrap()
}

/// Serves lists written as `"a:bc b:a"`, a letter to a node. A node with no entry is private.
pub(crate) fn letters(
    lists: &str,
) -> impl FnMut(Request<char>) -> Result<Answer<char>, Infallible> {
    move |request| {
        let list = lists
            .split(' ')
            .find_map(|entry| entry.strip_prefix(request.id)?.strip_prefix(':'));
        Ok(list.map_or(Answer::private(), |list| Answer::list(list.chars())))
    }
}

/// The draws of each series, by the user's ids.
pub(crate) fn draws<K: Key, P>(survey: &Survey<K, P>) -> Vec<Vec<(K, f64)>> {
    let sample = survey.sample();
    let series = sample.series().iter().map(|series| series.draws().iter());
    series
        .map(|draws| {
            draws
                .map(|&draw| (survey.node(draw).id().clone(), draw.weight))
                .collect()
        })
        .collect()
}

/// The weighted mean of the method's own draws, even where a census would give the exact one.
pub(crate) fn sample_mean<K: Key, P>(
    survey: &Survey<K, P>,
    value: impl Fn(walkest::Node<'_, K, P>) -> f64,
) -> f64 {
    let sums = survey
        .sample()
        .draws()
        .fold((0.0, 0.0), |(top, bottom), draw| {
            (
                top + draw.weight * value(survey.node(draw)),
                bottom + draw.weight,
            )
        });
    sums.0 / sums.1
}

/// Checks that most of 100 intervals are reliable, that they hold `truth`, and that they are not
/// padded. If they hold 95% of the time, fewer than 85 do so with a chance below 1e-4. If their
/// standard error is right and the errors are normal, it misses its bounds with a chance below 1e-6.
#[track_caller]
pub(crate) fn assert_cover(estimates: &[Estimate], truth: f64) {
    let reliable = Vec::from_iter(estimates.iter().filter(|e| e.is_reliable()));
    let held = estimates
        .iter()
        .filter(|e| e.precision().is_some() && e.contains(truth))
        .count();
    assert!(
        reliable.len() > 50 && held >= 85,
        "{} are reliable, and {held} hold",
        reliable.len()
    );
    let stated = reliable
        .iter()
        .map(|e| e.standard_error.unwrap())
        .sum::<f64>();
    let ratio = stated / reliable.len() as f64 / error(estimates, truth);
    assert!(
        (0.7..1.7).contains(&ratio),
        "the standard error is {ratio} times the real one"
    );
}

/// The root of the mean squared error.
pub(crate) fn error(estimates: &[Estimate], truth: f64) -> f64 {
    let squares = estimates.iter().map(|e| (e.value - truth).powi(2));
    (squares.sum::<f64>() / estimates.len() as f64).sqrt()
}
