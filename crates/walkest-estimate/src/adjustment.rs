//! Changing a sample's weights after it was drawn, so that every figure's error allows for it.
//!
//! Calibration, a second phase and weighting for private nodes all make weights that depend on the
//! sample. Each leaves the batches as they were, and adds a [`Correction`] to their influences.

use std::ops::Range;
use std::sync::Arc;

use walkest_graph::{Map, NodeId};

use crate::gram::{InverseGram, dot};
use crate::layout::Layout;
use crate::linear::Linear;
use crate::terms::Terms;
use crate::{Draw, EstimateError, Sample, Series};

/// Adds `sum_k B_k d_k` to the influence of a sum `sum_i w_i z_i`, where `B_k = sum_i a_ik w_i z_i`.
#[derive(Debug)]
pub(crate) struct Correction {
    /// Each `d_k`, by batch.
    directions: Vec<Vec<f64>>,
    /// Where each node's `(k, a_ik)` stand in `coefficients`.
    nodes: Map<NodeId, Range<usize>>,
    coefficients: Vec<(usize, f64)>,
}

impl Correction {
    pub(crate) fn new(directions: Vec<Vec<f64>>) -> Self {
        Self {
            directions,
            nodes: Map::default(),
            coefficients: Vec::new(),
        }
    }

    /// Gives `node` its `(k, a_ik)`, unless it has some.
    pub(crate) fn set<I>(&mut self, node: NodeId, coefficients: impl FnOnce() -> I)
    where
        I: IntoIterator<Item = (usize, f64)>,
    {
        self.nodes.entry(node).or_insert_with(|| {
            let start = self.coefficients.len();
            self.coefficients.extend(coefficients());
            start..self.coefficients.len()
        });
    }

    /// Corrects the `influence` of the sum of `terms`, each given with its node.
    pub(crate) fn apply(&self, influence: &mut [f64], terms: impl Iterator<Item = (NodeId, f64)>) {
        let mut slopes = vec![0.0; self.directions.len()];
        for (node, term) in terms.filter(|&(_, term)| term != 0.0) {
            let own = self.nodes.get(&node).cloned().unwrap_or_default();
            (self.coefficients[own].iter()).for_each(|&(k, a)| slopes[k] += a * term);
        }
        for (&slope, direction) in slopes.iter().zip(&self.directions) {
            if slope != 0.0 {
                (influence.iter_mut().zip(direction)).for_each(|(x, d)| *x += slope * d);
            }
        }
    }
}

/// What a sample whose weights were changed keeps of its past.
#[derive(Debug, Clone)]
pub(crate) struct Adjustment {
    /// The sample as it was drawn. Its weights are in the same unit, unless they were made absolute.
    pub(crate) drawn: Arc<Sample>,
    /// Its batches, those of any series added since, and the corrections.
    pub(crate) layout: Layout,
    /// The number of nodes, if it was given.
    pub(crate) size: Option<f64>,
}

/// The values of the auxiliary variables at each draw. The first is the constant 1.
pub(crate) type Auxiliary<'a> = dyn Fn(Draw) -> Result<Vec<f64>, EstimateError> + 'a;

impl Sample {
    /// The same sample with each weight multiplied by `factor`, which drops a draw by giving `None`.
    /// `layout` must be its own, [extended](Layout::extend) by the `added` series.
    pub(crate) fn adjusted(
        &self,
        mut factor: impl FnMut(Draw) -> Option<f64>,
        added: Option<Series>,
        mut layout: Layout,
        correction: Correction,
    ) -> Result<Self, EstimateError> {
        let mut reweigh = |&draw: &Draw| {
            let weight = draw.weight * factor(draw)?;
            Some(Draw { weight, ..draw })
        };
        let one = |series: &Series| {
            let units =
                (series.units()).map(|unit| Vec::from_iter(unit.iter().filter_map(&mut reweigh)));
            Series::from_units(series.design(), units, series.shares().to_vec())
                .map_err(|_| EstimateError::NotFinite)
        };
        let series = self.series().iter().map(one).chain(added.map(Ok));
        let mut sample = self.with_series(series.collect::<Result<_, _>>()?);
        let earlier = self.adjustment.as_ref().map(|past| past.drawn.clone());
        layout.corrections.push(Arc::new(correction));
        sample.adjustment = Some(Box::new(Adjustment {
            drawn: earlier.unwrap_or_else(|| Arc::new(self.clone())),
            layout,
            size: None,
        }));
        Ok(sample)
    }

    /// The totals of the auxiliary variables, and their terms.
    pub(crate) fn auxiliary_totals(
        &self,
        auxiliary: &Auxiliary<'_>,
    ) -> Result<(Vec<Linear>, Terms<Vec<f64>>), EstimateError> {
        let terms = self.terms(|draw| auxiliary(draw).map(Some))?;
        let totals = (0..terms.width()).map(|k| terms.sum(|x| x[k])).collect();
        Ok((totals, terms))
    }

    /// Linear calibration: the weights `w (1 + x' lambda)` under which the `auxiliary` variables
    /// have these totals, which may have errors of their own. A figure's error is then that of its
    /// residuals on `x`, and what those totals pass on. A collinear variable is ignored.
    pub(crate) fn calibrated(
        &self,
        auxiliary: &Auxiliary<'_>,
        targets: &[Linear],
    ) -> Result<Self, EstimateError> {
        let (totals, terms) = self.auxiliary_totals(auxiliary)?;
        let rows = || (terms.terms.iter()).map(|term| (term.weight, &term.item[..]));
        let gaps = targets.iter().zip(&totals).map(|(a, b)| a.value - b.value);
        let lambda = InverseGram::new(targets.len(), rows()).times(&Vec::from_iter(gaps));
        let factor = |x: &[f64]| 1.0 + dot(x, &lambda);

        let direction = |(k, target): (usize, &Linear)| {
            let reached = terms.sum(|x| x[k] * factor(x));
            let target = target.clone().padded(terms.layout.batches());
            (&target - &reached).influence
        };
        let mut correction = Correction::new(targets.iter().enumerate().map(direction).collect());
        let inverse = InverseGram::new(targets.len(), rows().map(|(w, x)| (w * factor(x), x)));
        for term in &terms.terms {
            correction.set(term.source, || {
                inverse.times(&term.item).into_iter().enumerate()
            });
        }
        let mut factors = terms.terms.iter().map(|term| factor(&term.item));
        self.adjusted(|_| factors.next(), None, terms.layout.clone(), correction)
    }
}
