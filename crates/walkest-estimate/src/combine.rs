//! Figures made from two estimates whose errors are independent.

use crate::interval::Spread;
use crate::{Estimate, EstimateError};

/// # Comparing two surveys
///
/// The two estimates must come from separate crawls, with different seeds. Within one survey, use
/// [`Evidence::function_of_means`](crate::Evidence::function_of_means). The interval is by the method
/// of variance estimates recovery (MOVER): the distances to the two intervals' ends add in squares,
/// so any skew is kept. A doubt about either estimate is a doubt about the result.
impl Estimate {
    /// This estimate less `other`: the change since an earlier survey.
    ///
    /// # Errors
    /// If their confidence levels differ.
    pub fn minus(self, other: Self) -> Result<Self, EstimateError> {
        self.plus(other.transformed(|x| -x, 1.0).reversed())
    }

    /// This estimate over `other`: the factor of growth since an earlier survey.
    ///
    /// # Errors
    /// If their confidence levels differ, or either value is not positive.
    pub fn over(self, other: Self) -> Result<Self, EstimateError> {
        let ratio = self.ln()?.minus(other.ln()?)?;
        Ok(ratio.exp(self.value / other.value))
    }

    /// The product of two positive estimates.
    pub(crate) fn product(self, other: Self) -> Result<Self, EstimateError> {
        let product = self.ln()?.plus(other.ln()?)?;
        Ok(product.exp(self.value * other.value))
    }

    fn plus(self, other: Self) -> Result<Self, EstimateError> {
        if self.level != other.level {
            return Err(EstimateError::BadArgument(
                "two estimates must have the same confidence level to be compared",
            ));
        }
        let value = self.value + other.value;
        let reach =
            |a: Option<f64>, b: Option<f64>| Some((a? - self.value).hypot(b? - other.value));
        let spread = |one: Self| {
            let freedom = one.degrees_of_freedom.unwrap_or(f64::INFINITY);
            Some(Spread::new(one.standard_error?.powi(2), freedom))
        };
        let spread = spread(self).zip(spread(other)).map(|(a, b)| a.and(b));
        let sum = Self {
            value,
            low: reach(self.low, other.low).map(|reach| value - reach),
            high: reach(self.high, other.high).map(|reach| value + reach),
            doubt: self.doubt.or(other.doubt),
            standard_error: spread.map(|spread| spread.variance.sqrt()),
            degrees_of_freedom: spread.map(|s| s.freedom).filter(|n| n.is_finite()),
            effective_size: None,
            ..self
        };
        Some(sum)
            .filter(|_| value.is_finite())
            .ok_or(EstimateError::NotFinite)
    }

    fn ln(self) -> Result<Self, EstimateError> {
        (self.value > 0.0)
            .then(|| self.transformed(f64::ln, self.value.recip()))
            .ok_or(EstimateError::Undefined(
                "a ratio needs two positive values",
            ))
    }

    /// The estimate of `value`, whose logarithm this is.
    fn exp(self, value: f64) -> Self {
        self.transformed(|x| value * (x - self.value).exp(), value)
    }

    /// The estimate of a monotone `function`, whose slope has this size.
    pub(crate) fn transformed(self, function: impl Fn(f64) -> f64, slope: f64) -> Self {
        let end = |end: Option<f64>| end.map(&function).filter(|x| x.is_finite());
        Self {
            value: function(self.value),
            low: end(self.low),
            high: end(self.high),
            standard_error: self.standard_error.map(|error| error * slope),
            ..self
        }
    }

    fn reversed(self) -> Self {
        Self {
            low: self.high,
            high: self.low,
            ..self
        }
    }
}
