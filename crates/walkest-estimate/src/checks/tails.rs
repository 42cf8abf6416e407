//! Heavy tails: whether values larger than any that were drawn could move a sum.
//!
//! The largest terms are taken to follow a Pareto law, whose shape `k` is estimated as by Hill. The
//! variance is infinite from `k = 0.5`, and the mean from `k = 1`. Pareto-smoothed importance
//! sampling judges its weights in the same way.

use walkest_graph::Map;

use super::THRESHOLDS;
use crate::Doubt;
use crate::interval::Spread;
use crate::terms::Terms;

/// A Pareto law, fitted to the largest values.
struct Tail {
    /// One standard error above Hill's estimate, which is too low in a sample that lacks its tail.
    shape: f64,
    /// Where it begins.
    threshold: f64,
    /// The largest value that it usually gives in a sample of this size.
    largest: f64,
}

/// The tail of the positive `values`, if there are enough.
fn hill(mut values: Vec<f64>) -> Option<Tail> {
    let count = THRESHOLDS.tail_size * (values.len() as f64).sqrt();
    values.retain(|&x| x > 0.0);
    let count = (count as usize).min(values.len() / 3);
    if count < THRESHOLDS.least_hits / 2 {
        return None;
    }
    let (tail, &mut threshold, _) = values.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
    // The order of a sum must not depend on that of a hash table.
    tail.sort_by(f64::total_cmp);
    let shape = tail.iter().map(|x| (x / threshold).ln()).sum::<f64>() / count as f64;
    Some(Tail {
        shape: shape * (1.0 + (count as f64).sqrt().recip()),
        threshold,
        largest: threshold * (count as f64).powf(shape),
    })
}

impl<T> Terms<T> {
    /// `spread`, with an allowance for the tails of `residual`, where the figure's error is
    /// `scale * sum w residual`.
    ///
    /// A tail counts as far as both the values and their weighted terms have it. Weights that fall
    /// as the values rise, as a walk's do with the degree, remove it.
    pub(crate) fn with_tails(
        &self,
        mut spread: Spread,
        scale: f64,
        residual: impl Fn(&T) -> f64,
    ) -> Spread {
        if !spread.variance.is_normal() {
            return spread;
        }
        let random = || (self.terms.iter()).filter(|term| self.layout.is_random(term.batch));
        let mut values: Vec<_> = random().map(|term| residual(&term.item)).collect();
        let Some(last) = values.len().checked_sub(1) else {
            return spread;
        };
        let [low, high] = [last / 4, last - last / 4]
            .map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        // Values are measured from one interquartile range beyond the far quartile. That is near a
        // Pareto law's own origin, and a shift does not move it.
        for (end, sign, origin) in [(0, -1.0, 2.0 * high - low), (1, 1.0, 2.0 * low - high)] {
            let excess = |value: f64| (sign * (value - origin)).max(0.0);
            let tail = hill(values.iter().copied().map(excess).collect());
            let Some(tail) = tail.filter(|tail| tail.shape > THRESHOLDS.pareto_shape.0) else {
                continue;
            };
            // A control variate cancels against the other terms of its node.
            let mut sums: Map<_, (f64, bool)> = Map::default();
            for term in random() {
                let (sum, value) = (
                    sums.entry(term.source).or_default(),
                    excess(residual(&term.item)),
                );
                *sum = (sum.0 + term.weight * value, sum.1 || value > tail.threshold);
            }
            let Some(terms) = hill(sums.values().map(|sum| sum.0).collect()) else {
                continue;
            };
            // Where the design favours large values, as links do hubs, few are left unseen.
            let mean_weight = |from: f64| {
                let above = random().filter(|term| excess(residual(&term.item)) >= from);
                let (sum, count) =
                    above.fold((0.0, 0.0), |(s, n), term| (s + term.weight.abs(), n + 1.0));
                sum / count
            };
            let top = || sums.values().filter(|sum| sum.0 > terms.threshold);
            let is_favoured = mean_weight(tail.threshold) < mean_weight(0.0) / 2.0
                || 4 * top().filter(|sum| sum.1).count() < top().count();
            let shape =
                tail.shape.min(terms.shape) - f64::from(is_favoured) * THRESHOLDS.favoured_shape;
            let (least, most) = THRESHOLDS.pareto_shape;
            // A typical sample ends at `largest`. Under the law, the sum lacks `k / (1 - k)` times that.
            let k = shape.min(most);
            let odds = |k: f64| k / (1.0 - k);
            spread.unseen[end] += (odds(k) - odds(least)).max(0.0) * terms.largest * scale;
            spread = spread.doubting((shape > most).then_some(Doubt::HeavyTail));
        }
        spread
    }
}
