//! Smooth functions of the means of several values, by linearisation.

use walkest_graph::{Map, NodeId};

use crate::checks::THRESHOLDS;
use crate::gram::dot;
use crate::interval::Spread;
use crate::terms::{Term, Terms, checked};
use crate::{Doubt, Estimate, EstimateError, Value};

/// The step of a numerical derivative, as a share of its argument's scale. It is about the cube root
/// of the precision of an `f64`, which suits a central difference.
const STEP: f64 = 5e-6;

/// The numbers in `values`, if none is missing.
pub(crate) fn row(
    values: impl IntoIterator<Item = impl Value>,
) -> Result<Option<Vec<f64>>, EstimateError> {
    values.into_iter().map(checked).collect()
}

/// `function` at `point`, and its gradient there. `scales` are typical changes of each argument.
pub(crate) fn differentiate<const N: usize>(
    function: impl Fn([f64; N]) -> f64,
    point: [f64; N],
    scales: [f64; N],
) -> Result<(f64, [f64; N]), EstimateError> {
    let slope = |k: usize| {
        let (mut below, mut above) = (point, point);
        let step = (STEP * scales[k]).max(STEP * STEP * point[k].abs());
        (below[k], above[k]) = (point[k] - step, point[k] + step);
        match step > 0.0 {
            true => (function(above) - function(below)) / (above[k] - below[k]),
            false => 0.0,
        }
    };
    let (value, gradient) = (function(point), std::array::from_fn(slope));
    let is_finite = value.is_finite() && gradient.iter().all(|x| x.is_finite());
    is_finite
        .then_some((value, gradient))
        .ok_or(EstimateError::Undefined(
            "the function is not finite at the estimate, or beside it",
        ))
}

impl<T> Terms<T> {
    /// The same terms with other items, leaving out those that `convert` has nothing for.
    pub(crate) fn filter_map<U>(&self, convert: impl Fn(&T) -> Option<U>) -> Terms<U> {
        let convert = |term: &Term<T>| {
            Some(Term {
                batch: term.batch,
                source: term.source,
                weight: term.weight,
                item: convert(&term.item)?,
            })
        };
        Terms {
            layout: self.layout.clone(),
            terms: self.terms.iter().filter_map(convert).collect(),
        }
    }

    /// The terms of each source, in the order that the sources were first drawn.
    pub(crate) fn by_source(&self) -> Vec<(NodeId, Vec<Term<T>>)>
    where
        T: Copy,
    {
        let (mut places, mut sources) = (Map::default(), Vec::new());
        for &term in &self.terms {
            let place = *places.entry(term.source).or_insert_with(|| {
                sources.push((term.source, Vec::with_capacity(1)));
                sources.len() - 1
            });
            sources[place].1.push(term);
        }
        sources
    }

    /// The weighted mean of `value`, with no error.
    pub(crate) fn average(&self, value: impl Fn(&T) -> f64) -> f64 {
        let add = |(sum, weight), term: &Term<T>| {
            (sum + term.weight * value(&term.item), weight + term.weight)
        };
        let (sum, weight) = self.terms.iter().fold((0.0, 0.0), add);
        sum / weight
    }

    /// The error of a figure that is, to first order, that of the mean of `influence`, which is 0.
    ///
    /// An influence that is a product may look heavy-tailed only because it mixes several scales. So
    /// its tails count only if `has_tails` says that a value in it has some.
    pub(crate) fn linearised(
        &self,
        influence: impl Fn(&T) -> f64,
        has_tails: bool,
    ) -> Result<Spread, EstimateError> {
        let (terms, weight) = (
            self.filter_map(|item| Some(influence(item))),
            self.weight()?,
        );
        let spread = self.layout.spread(&(&terms.sum(|&z| z) / &weight));
        let spread = spread.of_unit_variance(terms.average(|z| z * z));
        Ok(match has_tails {
            true => terms.with_tails(spread, weight.value.recip(), |&z| z),
            false => spread,
        })
    }

    /// `spread`, with the tails of `value`, in a figure that has this `slope` in its mean.
    pub(crate) fn with_tails_of_mean(
        &self,
        spread: Spread,
        slope: f64,
        value: impl Fn(&T) -> f64,
    ) -> Spread {
        let scale = slope.abs() / self.sum(|_| 1.0).value;
        self.with_tails(spread, scale, |item| slope.signum() * value(item))
    }

    /// Doubts a figure that needs the items that are `picked`, if few of them were drawn.
    pub(crate) fn unless_many(&self, picked: impl Fn(&T) -> bool) -> Option<Doubt> {
        let is_rare = self.hits(&self.terms, picked) < THRESHOLDS.least_hits as f64;
        (is_rare && !self.layout.is_exact()).then_some(Doubt::TooFewDraws)
    }

    /// Doubts a figure that needs `value` to vary, if it is a flag that nearly all draws share.
    pub(crate) fn unless_varied(&self, value: impl Fn(&T) -> f64) -> Option<Doubt> {
        let unlike = |usual| self.unless_many(|item| value(item) != usual);
        unlike(0.0).or(unlike(1.0))
    }
}

impl Terms<Vec<f64>> {
    /// The length of each row.
    pub(crate) fn width(&self) -> usize {
        self.terms.first().map_or(0, |term| term.item.len())
    }

    /// The mean of each column, and its mean absolute deviation.
    pub(crate) fn moments<const N: usize>(&self) -> Result<[[f64; N]; 2], EstimateError> {
        self.weight()?;
        let means: [f64; N] = std::array::from_fn(|k| self.average(|x| x[k]));
        let deviation = |k: usize| self.average(|x| (x[k] - means[k]).abs()).abs();
        Ok([means, std::array::from_fn(deviation)])
    }

    /// Whether any column has a heavy tail.
    pub(crate) fn has_tails(&self) -> bool {
        let probe = |k: usize| self.with_tails(Spread::new(1.0, 1.0), 1.0, |x| x[k]);
        (0..self.width()).any(|k| probe(k).unseen != [0.0; 2])
    }

    /// Doubts a function of the columns if one is a rare flag, or is 0 throughout.
    pub(crate) fn unless_all_varied(&self) -> Option<Doubt> {
        // A column of ones counts the nodes.
        let is_count = |k: usize| self.terms.iter().all(|term| term.item[k] == 1.0);
        let mut columns = (0..self.width()).filter(|&k| !is_count(k));
        columns.find_map(|k| self.unless_varied(|x| x[k]))
    }

    /// `function` of the means of the columns, with the delta method's interval.
    pub(crate) fn function_of_means<const N: usize>(
        &self,
        function: impl Fn([f64; N]) -> f64,
    ) -> Result<Estimate, EstimateError> {
        let [means, scales] = self.moments()?;
        let (value, gradient) = differentiate(function, means, scales)?;
        let centred = |x: &[f64]| -> [f64; N] { std::array::from_fn(|k| x[k] - means[k]) };
        let mut spread = self.linearised(|x| dot(&centred(x), &gradient), false)?;
        for (k, &slope) in gradient.iter().enumerate() {
            spread = self.with_tails_of_mean(spread, slope, |x| x[k]);
        }
        spread.doubting(self.unless_all_varied()).symmetric(value)
    }
}
