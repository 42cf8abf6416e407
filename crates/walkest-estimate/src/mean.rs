//! Means, shares and ratios.

use crate::terms::checked;
use crate::{Draw, Estimate, EstimateError, Sample, Value};

/// # Means and ratios
impl Sample {
    /// The Hansen-Hurwitz mean `sum w f / sum w`, over the nodes that have a value. It costs no query.
    ///
    /// For a `bool` it is a share. Return `None` for a missing value, or for a node outside the
    /// subgroup that you want. Sums run over visits, repeats included, as in the re-weighted walk of
    /// Gjoka, Kurant, Butts and Markopoulou, "Walking in Facebook" (INFOCOM 2010).
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let sample = Sample::census((0..10).map(NodeId));
    /// assert_eq!(sample.mean(|draw| draw.node.0 < 3)?.value, 0.3);
    /// // The mean number of the odd nodes.
    /// assert_eq!(sample.mean(|draw| Some(draw.node.0).filter(|n| n % 2 == 1))?.value, 5.0);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// If there are no draws, none has a value, or a value is not finite.
    pub fn mean<V: Value>(&self, value: impl Fn(Draw) -> V) -> Result<Estimate, EstimateError> {
        self.numbers(value)?.mean()
    }

    /// The ratio of two totals, `sum w f / sum w g`, over the nodes that have both values.
    ///
    /// Choose it for a rate such as likes for each post. It needs no size, and costs no query.
    ///
    /// ```
    /// use walkest_estimate::Sample;
    /// use walkest_graph::NodeId;
    ///
    /// let (likes, posts) = ([9, 0, 3], [2, 1, 1]);
    /// let sample = Sample::census((0..3).map(NodeId));
    /// let rate = sample.ratio(|draw| likes[draw.node.index()], |draw| posts[draw.node.index()])?;
    /// assert_eq!(rate.value, 3.0);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if the total of the denominator is zero.
    pub fn ratio<A: Value, B: Value>(
        &self,
        numerator: impl Fn(Draw) -> A,
        denominator: impl Fn(Draw) -> B,
    ) -> Result<Estimate, EstimateError> {
        let terms =
            self.terms(|draw| Ok(checked(numerator(draw))?.zip(checked(denominator(draw))?)))?;
        let weight = terms.weight()?.value;
        let denominator = terms.sum(|pair| pair.1);
        if denominator.value == 0.0 {
            return Err(EstimateError::Undefined(
                "the total of the denominator is zero",
            ));
        }
        let ratio = &terms.sum(|pair| pair.0) / &denominator;
        let squares = terms.sum(|(a, b)| (a - ratio.value * b).powi(2)).value;
        let spread = terms.layout.spread(&ratio);
        let spread = spread.of_unit_variance(squares * weight / denominator.value.powi(2));
        let scale = denominator.value.recip();
        let residual = |(a, b): &(f64, f64)| (a - ratio.value * b) * scale.signum();
        let spread = terms
            .with_tails(spread, scale.abs(), residual)
            .doubting(terms.group_rarity());
        if terms
            .terms
            .iter()
            .all(|term| term.item.0 >= 0.0 && term.item.1 >= 0.0)
        {
            spread.proportional(ratio.value)
        } else {
            spread.symmetric(ratio.value)
        }
    }
}
