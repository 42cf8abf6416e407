//! Weighted items in batches: what every estimator sums over.

use walkest_graph::{Map, NodeId};

use crate::checks::THRESHOLDS;
use crate::draw::Weighted;
use crate::layout::Layout;
use crate::linear::Linear;
use crate::{Doubt, Estimate, EstimateError, Sample, Value};

/// A share with fewer hits than this is rare.
const RARE: f64 = THRESHOLDS.least_hits as f64;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Term<T> {
    pub(crate) batch: usize,
    /// See [`Weighted::source`].
    pub(crate) source: NodeId,
    pub(crate) weight: f64,
    pub(crate) item: T,
}

#[derive(Debug, Clone)]
pub(crate) struct Terms<T> {
    pub(crate) layout: Layout,
    pub(crate) terms: Vec<Term<T>>,
}

/// The number in `value`, if it is not missing.
pub(crate) fn checked(value: impl Value) -> Result<Option<f64>, EstimateError> {
    match value.number() {
        Some(number) if !number.is_finite() => Err(EstimateError::NotFinite),
        number => Ok(number),
    }
}

impl<D: Weighted> Sample<D> {
    /// What `item` makes of each draw, leaving out those that it has nothing for.
    pub(crate) fn terms<T>(
        &self,
        mut item: impl FnMut(D) -> Result<Option<T>, EstimateError>,
    ) -> Result<Terms<T>, EstimateError> {
        self.draws().next().ok_or(EstimateError::NoSamples)?;
        let (layout, mut terms) = (Layout::new(self), Vec::new());
        self.batched(&layout).try_for_each(|(batch, draw)| {
            let weight = Some(draw.weight()).filter(|weight| weight.is_finite());
            let weight = weight.ok_or(EstimateError::NotFinite)?;
            terms.extend(item(draw)?.map(|item| Term {
                batch,
                source: draw.source(),
                weight,
                item,
            }));
            Ok(())
        })?;
        Ok(Terms { layout, terms })
    }

    pub(crate) fn numbers<V: Value>(
        &self,
        value: impl Fn(D) -> V,
    ) -> Result<Terms<f64>, EstimateError> {
        self.terms(|draw| checked(value(draw)))
    }
}

impl<T> Terms<T> {
    pub(crate) fn new(layout: Layout) -> Self {
        let terms = Vec::new();
        Self { layout, terms }
    }

    /// The weighted sum of `value` over `part` of the terms.
    pub(crate) fn sum_over(&self, part: &[Term<T>], value: impl Fn(&T) -> f64) -> Linear {
        let terms = part
            .iter()
            .map(|term| (term.batch, term.weight * value(&term.item)));
        let mut sum = Linear::sum(self.layout.batches(), terms);
        for correction in &self.layout.corrections {
            let terms = part.iter().map(|t| (t.source, t.weight * value(&t.item)));
            correction.apply(&mut sum.influence, terms);
        }
        sum
    }

    pub(crate) fn sum(&self, value: impl Fn(&T) -> f64) -> Linear {
        self.sum_over(&self.terms, value)
    }

    /// The sum of the weights, which must be positive.
    pub(crate) fn weight(&self) -> Result<Linear, EstimateError> {
        Some(self.sum(|_| 1.0))
            .filter(|sum| sum.value > 0.0)
            .ok_or(EstimateError::NoValues)
    }

    /// How many equal hits those of `part` are worth that were drawn at random and are `picked`:
    /// Kish's count, with all the draws of one source as one. Infinite if they are common.
    pub(crate) fn hits(&self, part: &[Term<T>], picked: impl Fn(&T) -> bool) -> f64 {
        let counts = |term: &&Term<T>| picked(&term.item) && self.layout.is_random(term.batch);
        let mut weights: Map<NodeId, f64> = Map::default();
        for term in part.iter().filter(counts) {
            *weights.entry(term.source).or_default() += term.weight;
            if weights.len() >= THRESHOLDS.common_hits {
                return f64::INFINITY;
            }
        }
        let mut weights: Vec<_> = weights.into_values().collect();
        weights.sort_by(f64::total_cmp);
        let sum = |power| weights.iter().map(|w| w.abs().powi(power)).sum::<f64>();
        (sum(1).powi(2) / sum(2)).max(0.0)
    }

    /// Doubts a figure that rests on a few of the many sources that were drawn.
    pub(crate) fn rarity(&self, hits: f64) -> Option<Doubt> {
        let is_rare = 0.0 < hits && hits < RARE && self.layout.has_many_sources;
        is_rare.then_some(Doubt::TooFewDraws)
    }

    /// Doubts a figure of a subgroup that few of the random draws are in.
    pub(crate) fn group_rarity(&self) -> Option<Doubt> {
        let members = self.hits(&self.terms, |_| true).max(1.0);
        self.rarity(members).filter(|_| !self.layout.is_exact())
    }

    /// The estimate of a `share` that had this many `hits`, or misses, in `draws`. A few hits say
    /// little of the variance, which is then at least that of independent draws.
    pub(crate) fn share_estimate(
        &self,
        share: &Linear,
        hits: f64,
        draws: f64,
    ) -> Result<Estimate, EstimateError> {
        let mut spread = self.layout.spread(share);
        if hits < RARE && spread.variance > 0.0 {
            let binomial = share.value * (1.0 - share.value) / draws;
            spread.widening = spread.widening.max((binomial / spread.variance).sqrt());
        }
        let mut estimate = spread
            .doubting(self.rarity(hits))
            .share(share.value, draws)?;
        // A group that hangs on few links can be large and still be missed by all that follow links.
        if hits == 0.0 && !self.layout.is_exact() {
            let is_bounded = self.layout.is_from_frame();
            estimate.low = estimate.low.filter(|_| is_bounded || share.value < 0.5);
            estimate.high = estimate.high.filter(|_| is_bounded || share.value > 0.5);
        }
        Ok(estimate)
    }

    /// Kish's count: as many equally weighted draws would say as much, were all independent.
    pub(crate) fn effective_draws(&self) -> f64 {
        let total: f64 = self.terms.iter().map(|term| term.weight).sum();
        let random = self
            .terms
            .iter()
            .filter(|term| self.layout.is_random(term.batch));
        random
            .map(|term| (term.weight / total).powi(2))
            .sum::<f64>()
            .recip()
    }
}

impl Terms<f64> {
    pub(crate) fn mean(&self) -> Result<Estimate, EstimateError> {
        let is_flag = |term: &Term<f64>| term.item == 0.0 || term.item == 1.0;
        if self.terms.iter().all(is_flag) {
            self.share(self.effective_draws())
        } else {
            self.measure()
        }
    }

    /// The mean of values from 0 to 1, which stand for this many equally weighted `draws`.
    pub(crate) fn share(&self, draws: f64) -> Result<Estimate, EstimateError> {
        let share = &self.sum(|&x| x) / &self.weight()?;
        let hits = [0.0, 1.0].map(|end| self.hits(&self.terms, |&x| x != end));
        self.share_estimate(&share, hits[0].min(hits[1]), draws)
    }

    /// The mean of any values.
    pub(crate) fn measure(&self) -> Result<Estimate, EstimateError> {
        let weight = self.weight()?;
        // Measuring from one of the values keeps a large offset out of the sums.
        let origin = self.terms[0].item;
        let mean = &self.sum(|x| x - origin) / &weight;
        let squares = self.sum(|x| (x - origin - mean.value).powi(2));
        let spread = self.layout.spread(&mean);
        let spread = spread.of_unit_variance(squares.value / weight.value);
        let spread = self
            .with_tails(spread, weight.value.recip(), |&x| x)
            .doubting(self.group_rarity());
        if self.terms.iter().all(|term| term.item >= 0.0) {
            spread.proportional(origin + mean.value)
        } else {
            spread.symmetric(origin + mean.value)
        }
    }
}
