//! Figures of several values of each node: functions of totals, groups and regressions.

use std::borrow::Cow;

use walkest_graph::Node;

use super::{Evidence, Purpose};
use crate::gram::dot;
use crate::interval::Spread;
use crate::regression::Model;
use crate::smooth::{differentiate, row};
use crate::terms::{Terms, checked};
use crate::{Estimate, EstimateError, Sample, Value};

type Result<T> = std::result::Result<T, EstimateError>;

/// # Several values of each node
///
/// A node that lacks one of the values is left out. Intervals are by linearisation, as in R's
/// `survey` package.
impl<K, P> Evidence<'_, K, P> {
    /// Any smooth `function` of the means of some `values`.
    ///
    /// ```
    /// # use walkest_estimate::Stat;
    /// // The coefficient of variation of the degree.
    /// let dispersion: Stat<u32> = Stat::new(walkest_estimate::Needs::Nodes, |evidence| {
    ///     evidence.function_of_means(
    ///         |node| [node.degree(), node.degree().pow(2)],
    ///         |[mean, square]| (square - mean * mean).sqrt() / mean,
    ///     )
    /// });
    /// ```
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if the function is not finite at those means.
    pub fn function_of_means<V: Value, const N: usize>(
        &self,
        values: impl Fn(Node<'_, K, P>) -> [V; N],
        function: impl Fn([f64; N]) -> f64,
    ) -> Result<Estimate> {
        self.rows(values)?.function_of_means(function)
    }

    /// Any smooth `function` of the totals of some `values`. It needs the size of the population, so
    /// prefer [`function_of_means`](Self::function_of_means) if the size cancels.
    ///
    /// # Errors
    /// As for [`total`](Self::total), or if the function is not finite at those totals.
    pub fn function_of_totals<V: Value, const N: usize>(
        &self,
        values: impl Fn(Node<'_, K, P>) -> [V; N],
        function: impl Fn([f64; N]) -> f64,
    ) -> Result<Estimate> {
        let sample = self.sample_for_columns(Purpose::Totals, &values)?;
        let values = |draw| row(values(self.node(draw)));
        let (rows, size) = (sample.terms(values)?, self.size_for_totals(&sample)?);
        let total = |of: &dyn Fn(&[f64]) -> f64| {
            size.total(|draw| values(draw).ok().flatten().map(|x| of(&x)))
        };
        let (count, [means, scales]) = (total(&|_| 1.0)?.value, rows.moments::<N>()?);
        let [totals, scales] = [means, scales].map(|each| each.map(|x| x * count));
        let (value, gradient) = differentiate(function, totals, scales)?;
        let tangent = total(&|x| dot(x, &gradient))?;
        let estimate = tangent.transformed(|x| value + (x - tangent.value), 1.0);
        Ok(estimate.doubted(estimate.doubt.or(rows.unless_all_varied())))
    }

    /// Each group met, in order, with the mean of `value` in it.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean).
    pub fn mean_by<T: Ord + Clone, V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
        group: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Result<Vec<(T, Estimate)>> {
        let audit = self.audit(&value).and(self.audit_category(&group));
        let Terms { layout, mut terms } = self
            .sample_for(Purpose::Means, audit)?
            .terms(|draw| Ok(group(self.node(draw)).zip(checked(value(self.node(draw)))?)))?;
        terms.sort_by(|a, b| a.item.0.cmp(&b.item.0));
        let (mut members, mut means) = (Terms::new(layout), Vec::new());
        for terms in terms.chunk_by(|a, b| a.item.0 == b.item.0) {
            members.terms = terms.to_vec();
            match members.filter_map(|item| Some(item.1)).mean() {
                // Control variates alone may cancel to no weight.
                Err(EstimateError::NoValues) => {}
                mean => {
                    let (mean, is_rare) = (mean?, members.unless_many(|_| true));
                    means.push((
                        terms[0].item.0.clone(),
                        mean.doubted(mean.doubt.or(is_rare)),
                    ));
                }
            }
        }
        Some(means)
            .filter(|means| !means.is_empty())
            .ok_or(EstimateError::NoValues)
    }

    /// The mean of `value` where `group` is true, less its mean where `group` is false.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if a group has no member in the sample.
    pub fn difference<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
        group: impl Fn(Node<'_, K, P>) -> Option<bool>,
    ) -> Result<Estimate> {
        let (groups, [outside, inside]) = self.groups(value, group)?;
        groups
            .contrast([outside, inside], [-1.0, 1.0])?
            .symmetric(inside - outside)
    }

    /// The mean of `value` where `group` is true, over its mean where `group` is false.
    ///
    /// # Errors
    /// As for [`difference`](Self::difference), or if the second mean is zero.
    pub fn ratio_of_means<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
        group: impl Fn(Node<'_, K, P>) -> Option<bool>,
    ) -> Result<Estimate> {
        let (groups, [outside, inside]) = self.groups(value, group)?;
        let ratio = Some(inside / outside).filter(|ratio| ratio.is_finite());
        let ratio = ratio.ok_or(EstimateError::Undefined(
            "the mean outside the group is zero",
        ))?;
        let spread = groups.contrast([outside, inside], [-ratio / outside, outside.recip()])?;
        match groups.terms.iter().all(|term| term.item.0 >= 0.0) {
            true => spread.proportional(ratio),
            false => spread.symmetric(ratio),
        }
    }

    /// Pearson's correlation of two values.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if either value is the same for all nodes.
    pub fn correlation<A: Value, B: Value>(
        &self,
        first: impl Fn(Node<'_, K, P>) -> A,
        second: impl Fn(Node<'_, K, P>) -> B,
    ) -> Result<Estimate> {
        let rows = self.rows(|node| [first(node).number(), second(node).number()])?;
        let [means, _] = rows.moments::<2>()?;
        let varies = |k: usize| {
            rows.terms
                .iter()
                .any(|t| t.item[k] != rows.terms[0].item[k])
        };
        let deviations = [0, 1].map(|k| rows.average(|x| (x[k] - means[k]).powi(2)).sqrt());
        if !(0..2).all(|k| varies(k) && deviations[k] > 0.0) {
            return Err(EstimateError::Undefined(
                "a correlation needs both values to vary",
            ));
        }
        let scores = rows.filter_map(|x| Some([0, 1].map(|k| (x[k] - means[k]) / deviations[k])));
        let r = scores.average(|[a, b]| a * b);
        let spread =
            scores.linearised(|[a, b]| a * b - r * (a * a + b * b) / 2.0, rows.has_tails())?;
        let estimate = spread.doubting(rows.unless_all_varied()).symmetric(r)?;
        Ok(estimate.transformed(|x| x.clamp(-1.0, 1.0), 1.0))
    }

    /// The least-squares fit of `outcome` over all nodes: the intercept, and then the slope of each
    /// of the `predictors`. The intervals do not assume that the model is true.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if the predictors are collinear, or vary in number.
    pub fn linear_regression<V: Value, X: IntoIterator<Item: Value>>(
        &self,
        outcome: impl Fn(Node<'_, K, P>) -> V,
        predictors: impl Fn(Node<'_, K, P>) -> X,
    ) -> Result<Vec<Estimate>> {
        self.regression(Model::Linear, outcome, predictors)
    }

    /// As [`linear_regression`](Self::linear_regression), for the log odds of an outcome from 0 to 1.
    ///
    /// # Errors
    /// As there, or if the predictors separate the outcomes.
    pub fn logistic_regression<V: Value, X: IntoIterator<Item: Value>>(
        &self,
        outcome: impl Fn(Node<'_, K, P>) -> V,
        predictors: impl Fn(Node<'_, K, P>) -> X,
    ) -> Result<Vec<Estimate>> {
        self.regression(Model::Logistic, outcome, predictors)
    }

    fn regression<V: Value, X: IntoIterator<Item: Value>>(
        &self,
        model: Model,
        outcome: impl Fn(Node<'_, K, P>) -> V,
        predictors: impl Fn(Node<'_, K, P>) -> X,
    ) -> Result<Vec<Estimate>> {
        let rows = self.rows(|node| {
            let predictors = predictors(node).into_iter().map(Value::number);
            [outcome(node).number()].into_iter().chain(predictors)
        });
        rows?.regression(model)
    }

    /// Each node's value and group, and the mean value outside the group and inside it.
    fn groups<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
        group: impl Fn(Node<'_, K, P>) -> Option<bool>,
    ) -> Result<(Groups, [f64; 2])> {
        let rows = self.rows(|node| [value(node).number(), group(node).number()])?;
        rows.weight()?;
        let groups = rows.filter_map(|x| Some((x[0], x[1] as usize)));
        let mean = |group| {
            let members = groups.filter_map(|&(value, own)| (own == group).then_some(value));
            let empty = EstimateError::Undefined("a group has no member in the sample");
            members.weight().map_err(|_| empty)?;
            Ok(members.average(|&value| value))
        };
        let means = [mean(0)?, mean(1)?];
        Ok((groups, means))
    }

    /// The sample that suits every one of `values`.
    fn sample_for_columns<X: IntoIterator<Item: Value>>(
        &self,
        purpose: Purpose,
        values: &impl Fn(Node<'_, K, P>) -> X,
    ) -> Result<Cow<'_, Sample>> {
        let first = self.usual(purpose).draws().find(|draw| !draw.stated);
        let width = first.map_or(0, |draw| values(self.node(draw)).into_iter().count());
        let audits = (0..width).map(|k| self.audit(|node| values(node).into_iter().nth(k)));
        self.sample_for(purpose, audits.reduce(|a, b| a.and(b)).unwrap_or_default())
    }

    fn rows<X: IntoIterator<Item: Value>>(
        &self,
        values: impl Fn(Node<'_, K, P>) -> X,
    ) -> Result<Terms<Vec<f64>>> {
        let sample = self.sample_for_columns(Purpose::Means, &values)?;
        sample.terms(|draw| row(values(self.node(draw))))
    }
}

/// Values, each with its group: 0 or 1.
type Groups = Terms<(f64, usize)>;

impl Groups {
    /// The error of a function of the two groups' `means`, which has this `gradient`.
    fn contrast(&self, means: [f64; 2], gradient: [f64; 2]) -> Result<Spread> {
        let shares = [0, 1].map(|group| self.average(|item| f64::from(item.1 == group)));
        let mut spread =
            self.linearised(|&(x, g)| gradient[g] * (x - means[g]) / shares[g], false)?;
        for (group, slope) in gradient.into_iter().enumerate() {
            let members = self.filter_map(|&(x, own)| (own == group).then_some(x));
            spread = members.with_tails_of_mean(spread, slope, |&x| x);
        }
        // A flag that is rare in one group hides that group's variance.
        let unlike = |group, usual| self.unless_many(|&(x, g)| g == group && x != usual);
        let mut rare = [0, 1]
            .into_iter()
            .flat_map(|g| [unlike(g, 0.0), unlike(g, 1.0)]);
        Ok(spread.doubting(rare.find_map(|doubt| doubt)))
    }
}
