//! Calibrating the weights to what is known of the population.

use std::fmt;

use walkest_graph::Node;

use super::{Evidence, Purpose};
use crate::adjustment::Correction;
use crate::linear::Linear;
use crate::terms::checked;
use crate::{Doubt, Draw, Estimate, EstimateError, Sample, Scale, Value};

type Result<T> = std::result::Result<T, EstimateError>;
type Function<'f, K, P> = Box<dyn Fn(Node<'_, K, P>) -> Option<f64> + 'f>;

/// A known figure is contradicted if it lies this many times as far from the estimate as the end of
/// its interval does. That is about four standard errors at 95%.
const CONTRADICTION: f64 = 2.0;
/// The share of a variable's mean size by which calibrated weights may miss its total.
const TOLERANCE: f64 = 1e-6;

/// Figures that are known of the population, to [calibrate](Evidence::calibrated) a sample to.
///
/// They must be of the survey's own population: a published size often counts private or isolated
/// accounts too.
///
/// ```
/// use walkest_estimate::Known;
///
/// let known: Known<u32> = Known::new().size(20_000.0).mean(|node| node.degree(), 16.0);
/// ```
pub struct Known<'f, K, P = ()> {
    size: Option<f64>,
    totals: Vec<(Function<'f, K, P>, f64)>,
    means: Vec<(Function<'f, K, P>, f64)>,
}

impl<'f, K, P> Known<'f, K, P> {
    /// Nothing yet.
    pub fn new() -> Self {
        Self {
            size: None,
            totals: Vec::new(),
            means: Vec::new(),
        }
    }

    /// The population has this many nodes.
    #[must_use]
    pub fn size(mut self, nodes: f64) -> Self {
        self.size = Some(nodes);
        self
    }

    /// `value` has this total. For a `bool` it is a count.
    #[must_use]
    pub fn total<V: Value>(mut self, value: impl Fn(Node<'_, K, P>) -> V + 'f, total: f64) -> Self {
        (self.totals).push((Box::new(move |node| value(node).number()), total));
        self
    }

    /// `value` has this mean over the nodes that have one. For a `bool` it is a share.
    #[must_use]
    pub fn mean<V: Value>(mut self, value: impl Fn(Node<'_, K, P>) -> V + 'f, mean: f64) -> Self {
        (self.means).push((Box::new(move |node| value(node).number()), mean));
        self
    }

    /// The variable that fixes the scale of the weights, at `node`, and its total: the size, or else
    /// the first total.
    fn anchor(&self, node: Node<'_, K, P>) -> Option<(f64, f64)> {
        let first =
            |(value, total): &(Function<'f, K, P>, f64)| (value(node).unwrap_or(0.0), *total);
        (self.size.map(|size| (1.0, size))).or_else(|| self.totals.first().map(first))
    }

    /// The constant 1, and then the variables whose totals are zero, whatever the scale.
    fn auxiliary(&self, node: Node<'_, K, P>) -> Result<Vec<f64>> {
        let per_total = self
            .anchor(node)
            .map_or(0.0, |(value, total)| value / total);
        let mut row = vec![1.0];
        for (value, total) in
            &self.totals[usize::from(self.size.is_none()).min(self.totals.len())..]
        {
            row.push(checked(value(node))?.unwrap_or(0.0) - total * per_total);
        }
        for (value, mean) in &self.means {
            row.push(checked(value(node))?.map_or(0.0, |value| value - mean));
        }
        Ok(row)
    }

    fn check(&self) -> Result<()> {
        let mut figures = self.totals.iter().chain(&self.means).map(|known| known.1);
        let anchor = self.size.or(self.totals.first().map(|known| known.1));
        (figures.all(f64::is_finite) && anchor.is_none_or(|x| x.is_finite() && x > 0.0))
            .then_some(())
            .ok_or(EstimateError::BadArgument(
                "known figures must be finite, and the size, or else the first total, positive",
            ))
    }
}

impl<K, P> Default for Known<'_, K, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, P> fmt::Debug for Known<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Known").finish_non_exhaustive()
    }
}

/// # Known totals
impl<K, P> Evidence<'_, K, P> {
    /// The same evidence, with the weights of its nodes changed so that they give the `known` figures.
    ///
    /// This is linear calibration, or the generalised regression estimator. A known size removes the
    /// size's error from every total. A known mean narrows the figures that are correlated with it.
    /// If the sample contradicts a known figure, every estimate is [doubted](Doubt::Contradicted).
    /// A census is left as it is.
    ///
    /// # Errors
    /// If a figure is out of range, or no weights give them all: for one, if the sample has no member
    /// of a group whose size is given.
    pub fn calibrated(&self, known: &Known<'_, K, P>) -> Result<Self> {
        known.check()?;
        if self.usual(Purpose::Means).is_exact() {
            return Ok(self.clone());
        }
        let audits = (known.totals.iter().chain(&known.means)).map(|known| self.audit(&known.0));
        let audit = audits.reduce(|a, b| a.and(b)).unwrap_or_default();
        let doubt = self.contradicts(known).then_some(Doubt::Contradicted);
        let calibrate = |sample: &Sample| Ok(self.calibrate(sample, known)?.doubted(doubt));
        let mut evidence = self.of_sample(calibrate(&*self.sample_for(Purpose::Means, audit)?)?);
        let fetched = self.drawn.fetched.as_ref();
        evidence.drawn.fetched = fetched.and_then(|sample| calibrate(sample).ok());
        Ok(evidence)
    }

    fn contradicts(&self, known: &Known<'_, K, P>) -> bool {
        let size = known.size.map(|size| (self.nodes(), size));
        let totals = known
            .totals
            .iter()
            .map(|(f, total)| (self.total(f), *total));
        let means = known.means.iter().map(|(f, mean)| (self.mean(f), *mean));
        let is_far = |estimate: Estimate, known: f64| {
            let stretch = |x| estimate.value + CONTRADICTION * (x - estimate.value);
            estimate.is_reliable() && !estimate.transformed(stretch, 1.0).contains(known)
        };
        let mut all = size.into_iter().chain(totals).chain(means);
        all.any(|(estimate, known)| estimate.is_ok_and(|estimate| is_far(estimate, known)))
    }

    fn calibrate(&self, sample: &Sample, known: &Known<'_, K, P>) -> Result<Sample> {
        const UNREACHABLE: EstimateError = EstimateError::Undefined(
            "no weights give the known figures: they conflict, or a group has no member in the sample",
        );
        let auxiliary = |draw| known.auxiliary(self.node(draw));
        let (mut targets, rows) = sample.auxiliary_totals(&auxiliary)?;
        targets[1..].fill(Linear::sum(0, []));
        let sample = sample.calibrated(&auxiliary, &targets)?;
        let (totals, _) = sample.auxiliary_totals(&auxiliary)?;
        let size = |k: usize| rows.sum(|x| x[k].abs()).value.abs();
        if (1..totals.len()).any(|k| totals[k].value.abs() > TOLERANCE * size(k)) {
            return Err(UNREACHABLE);
        }

        let anchors = sample.terms(|draw| Ok(known.anchor(self.node(draw))))?;
        let Some(target) = anchors.terms.first().map(|term| term.item.1) else {
            return Ok(sample);
        };
        // The ratio estimator: a sum's error is that of its residuals on the anchor.
        let total = anchors.sum(|anchor| anchor.0);
        let factor =
            Some(target / total.value).filter(|factor| factor.is_finite() && *factor > 0.0);
        let factor = factor.ok_or(UNREACHABLE)?;
        let mut correction = Correction::new(vec![total.influence]);
        for Draw { node, .. } in sample.draws() {
            correction.set(node, || [(0, -total.value.recip())]);
        }
        let mut sample = sample.adjusted(|_| Some(factor), None, anchors.layout, correction)?;
        sample.set_scale(Scale::Absolute);
        if let Some(adjustment) = &mut sample.adjustment {
            adjustment.size = known.size;
        }
        Ok(sample)
    }
}
