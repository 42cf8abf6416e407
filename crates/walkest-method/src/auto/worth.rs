//! What a request of the walk is worth against one of the rounds, as measured during the run.
//!
//! Weights must serve every statistic, so both are judged by two that the method can see: the mean
//! degree and the mean of its inverse.

use walkest_estimate::Draw;
use walkest_graph::{Cache, Graph};

use super::Tuning;
use super::rounds::{Record, Rounds};
use super::walk::Walk;

/// The stretches of the walk whose sums give its variance.
const BATCHES: usize = 10;
/// The least and the most share of the requests that the walk makes beside the rounds.
const WALK_SHARES: (f64, f64) = (0.04, 0.8);
/// At this worth it gets half. Rounds also grow the core for later ones, so they win a tie.
const CLEAR_LEAD: f64 = 1.3;
const LEAST_WORTH: f64 = 1e-3;
/// A measurement is taken to differ from the guess by this factor at most: a walk that is trapped hardly varies.
const SURPRISE: f64 = 8.0;

/// The weighted sums of 1, the degree, and its inverse.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sums(pub(super) [f64; 3]);

impl Sums {
    pub(super) fn of<'a>(cache: &Cache, draws: impl IntoIterator<Item = &'a Draw>) -> Self {
        let mut sums = [0.0; 3];
        for draw in draws {
            let own = || cache.degree(draw.node).ok().filter(|_| !draw.stated);
            let degree = own().or(cache.stated_degree(draw.node)).unwrap_or(1).max(1) as f64;
            let [one, first, inverse] = sums;
            sums = [
                one + draw.weight,
                first + draw.weight * degree,
                inverse + draw.weight / degree,
            ];
        }
        Self(sums)
    }

    pub(super) fn plus(self, factor: f64, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] + factor * other.0[i]))
    }
}

/// The geometric mean of the relative variances of the two means, from `parts` that add up to a
/// sample and whose errors are uncorrelated. `None` if they do not give one.
fn variance(parts: &[Sums]) -> Option<f64> {
    let Sums(all) = parts
        .iter()
        .fold(Sums::default(), |all, &part| all.plus(1.0, part));
    let variance = |i: usize| {
        let residual = |Sums(part): &Sums| (part[i] / all[i] - part[0] / all[0]).powi(2);
        parts.iter().map(residual).sum::<f64>() / (1.0 - (parts.len() as f64).recip())
    };
    Some((variance(1) * variance(2)).sqrt()).filter(|variance| variance.is_normal())
}

/// What a request of the walk is worth against one of the rounds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Worth {
    pub(super) ratio: f64,
    /// The rounds that had finished when it was measured.
    rounds: usize,
}

impl Worth {
    /// Measures it again if another round has finished. It starts from a guess by the coverage,
    /// and moves toward the ratio of the variances as rounds accumulate.
    pub(super) fn measure(&mut self, cache: &Cache, walk: &Walk, rounds: &Rounds, tuning: &Tuning) {
        let count = rounds.records.len() - rounds.running.len();
        if count == std::mem::replace(&mut self.rounds, count) {
            return;
        }
        let counts = |record: &&Record| record.cost.is_some() && record.share > 0.0;
        let part = |record: &Record| Sums::default().plus(record.share, record.sums);
        let parts = Vec::from_iter(rounds.records.iter().filter(counts).map(part));
        let unseen = |record: &Record| (1.0 - record.coverage).powf(tuning.walk_worth);
        let guess = (rounds.sum(unseen) / rounds.sum(|_| 1.0)).max(LEAST_WORTH);
        let variances = variance(&parts).zip(variance(&walk.batches(cache, BATCHES)));
        self.ratio = variances.map_or(guess, |(of_rounds, of_walk)| {
            let measured = of_rounds * rounds.cost() / (of_walk * walk.cost().max(1.0));
            // A short walk sees less than its true variance, as it has not met the rare nodes.
            let measured =
                (tuning.walk_discount * measured).clamp(guess / SURPRISE, guess * SURPRISE);
            let freedom = parts.len() as f64 - 1.0;
            guess * (measured / guess).powf(freedom / (freedom + tuning.worth_rounds))
        });
    }

    /// The share of the requests that go to the walk. The better of the two gets nearly all, and
    /// each enough to be measured.
    pub(super) fn share_of_requests(self) -> f64 {
        let odds = (self.ratio / CLEAR_LEAD).powi(6);
        (odds / (1.0 + odds)).clamp(WALK_SHARES.0, WALK_SHARES.1)
    }
}
