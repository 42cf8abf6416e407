//! Distributions, histograms and quantiles.

use crate::interval::critical_value;
use crate::terms::{Term, Terms, checked};
use crate::{Draw, Estimate, EstimateError, Sample, Value};

impl<T> Terms<T> {
    /// The share of the weight that each of `parts` has.
    fn shares<'a>(
        &'a self,
        parts: impl Iterator<Item = &'a [Term<T>]>,
    ) -> Result<Vec<Estimate>, EstimateError> {
        let (weight, draws) = (self.weight()?, self.effective_draws());
        let share = |part| {
            let share = &self.sum_over(part, |_| 1.0) / &weight;
            self.share_estimate(&share, self.hits(part, |_| true), draws)
        };
        parts.map(share).collect()
    }
}

impl<T: Ord + Clone> Terms<T> {
    /// Each item, in order, with its share of the weight.
    pub(crate) fn distribution(mut self) -> Result<Vec<(T, Estimate)>, EstimateError> {
        self.terms.sort_by(|a, b| a.item.cmp(&b.item));
        let groups = self.terms.chunk_by(|a, b| a.item == b.item);
        let shares = self.shares(groups.clone())?;
        let items = groups.map(|group| group[0].item.clone());
        Ok(items.zip(shares).collect())
    }
}

/// # Distributions
impl Sample {
    /// Each category drawn, in order, with its share of the nodes that have a category.
    ///
    /// The share of `c` is `sum w [f = c] / sum w`, and each interval holds on its own. With the
    /// degree as the category, this is the degree distribution. It costs no query.
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let towns = [Some("Oslo"), Some("Lima"), None, Some("Oslo"), Some("Oslo")];
    /// let shares = Sample::census((0..5).map(NodeId)).distribution(|draw| towns[draw.node.index()])?;
    /// assert_eq!((shares[1].0, shares[1].1.value), ("Oslo", 0.75));
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// If there are no draws, or none has a category.
    pub fn distribution<T: Ord + Clone>(
        &self,
        category: impl Fn(Draw) -> Option<T>,
    ) -> Result<Vec<(T, Estimate)>, EstimateError> {
        self.terms(|draw| Ok(category(draw)))?.distribution()
    }

    /// The share of the nodes with a value in each bin `edges[i] <= x < edges[i + 1]`.
    ///
    /// Values outside every bin count in the denominator; an infinite edge catches them. An empty bin
    /// gets an upper bound. Choose bins that double in width for a heavy tail. It costs no query.
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let sample = Sample::census((0..10).map(NodeId));
    /// let bins = sample.histogram(&[0.0, 2.0, f64::INFINITY], |draw| draw.node.0)?;
    /// assert_eq!([bins[0].value, bins[1].value], [0.2, 0.8]);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if there are not two edges or more, in rising order.
    pub fn histogram<V: Value>(
        &self,
        edges: &[f64],
        value: impl Fn(Draw) -> V,
    ) -> Result<Vec<Estimate>, EstimateError> {
        if edges.len() < 2 || !edges.is_sorted_by(|a, b| a < b) {
            return Err(EstimateError::BadArgument(
                "a histogram needs two edges or more, in rising order",
            ));
        }
        let bin = |x: f64| edges.partition_point(|&edge| edge <= x);
        let mut terms = self.terms(|draw| Ok(checked(value(draw))?.map(bin)))?;
        terms.terms.sort_by_key(|term| term.item);

        let start = |bin| terms.terms.partition_point(|term| term.item < bin);
        terms.shares((1..edges.len()).map(|bin| &terms.terms[start(bin)..start(bin + 1)]))
    }

    /// The value below which lies this share of the nodes that have one: 0.5 gives the median.
    ///
    /// It is where the weighted distribution function `F` crosses `share`, or the middle of the
    /// stretch on which it equals it. The interval is Woodruff's (JASA 47, 1952):
    /// the quantiles at the two ends of
    /// the interval for `F`. On whole numbers both ends may be the same. It costs no query.
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let sample = Sample::census([1, 2, 3, 900].map(NodeId));
    /// assert_eq!(sample.quantile(0.5, |draw| draw.node.0)?.value, 2.5);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if `share` is not from 0 to 1.
    pub fn quantile<V: Value>(
        &self,
        share: f64,
        value: impl Fn(Draw) -> V,
    ) -> Result<Estimate, EstimateError> {
        if !(0.0..=1.0).contains(&share) {
            return Err(EstimateError::BadArgument(
                "a quantile's share must be from 0 to 1",
            ));
        }
        let mut terms = self.numbers(value)?;
        let weight = terms.weight()?;
        terms.terms.sort_by(|a, b| a.item.total_cmp(&b.item));
        let value = terms.quantile(share);

        // Where many nodes share the value, `F` jumps there, and either side may be the uncertain one.
        let [below, through] = [f64::lt, f64::le].map(|is_under| {
            let under = &terms.sum(|x| f64::from(is_under(x, &value))) / &weight;
            terms.layout.spread(&under)
        });
        let spread = if below.variance > through.variance {
            below
        } else {
            through
        };
        // An end past the sample's range is not known.
        let end = |share| {
            if (0.0..=1.0).contains(&share) {
                terms.quantile(share)
            } else {
                f64::NAN
            }
        };
        let spread = spread.of_unit_variance(share * (1.0 - share));
        let quantile = spread.estimate(value, |reach| (end(share - reach), end(share + reach)))?;
        let critical = critical_value(quantile.level, spread.freedom) * spread.widening;
        Ok(quantile.with_error_from_ends(critical))
    }
}

impl Terms<f64> {
    /// The terms must be sorted, and there must be some.
    pub(crate) fn quantile(&self, share: f64) -> f64 {
        let target = share * self.terms.iter().map(|term| term.weight).sum::<f64>();
        let mut groups = self.terms.chunk_by(|a, b| a.item == b.item);
        let mut sum = 0.0;
        while let Some(group) = groups.next() {
            sum += group.iter().map(|term| term.weight).sum::<f64>();
            if sum >= target {
                let next = groups.next().filter(|_| sum == target).unwrap_or(group);
                return group[0].item.midpoint(next[0].item);
            }
        }
        self.terms[self.terms.len() - 1].item
    }
}
