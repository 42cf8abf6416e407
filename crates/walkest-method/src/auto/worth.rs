//! What a request of the walk is worth against one of the rounds, as measured during the run.
//!
//! Weights must serve every statistic, so both are judged by two that the method can see: the mean
//! degree and the mean of its inverse.

use walkest_estimate::Draw;
use walkest_graph::{Cache, Graph};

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
pub(super) fn variance(parts: &[Sums]) -> Option<f64> {
    let Sums(all) = parts
        .iter()
        .fold(Sums::default(), |all, &part| all.plus(1.0, part));
    let variance = |i: usize| {
        let residual = |Sums(part): &Sums| (part[i] / all[i] - part[0] / all[0]).powi(2);
        parts.iter().map(residual).sum::<f64>() / (1.0 - (parts.len() as f64).recip())
    };
    Some((variance(1) * variance(2)).sqrt()).filter(|variance| variance.is_normal())
}

/// The `prior` worth, moved toward the `measured` one as far as `parts` parts can be trusted,
/// where `half` of them would take it half-way.
pub(super) fn shrunk(prior: f64, measured: f64, parts: usize, half: f64) -> f64 {
    prior * (measured / prior).powf(parts as f64 / (parts as f64 + half))
}
