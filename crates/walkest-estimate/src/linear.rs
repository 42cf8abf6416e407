//! Figures made of weighted sums, with each batch's part in them.

#![expect(
    clippy::suspicious_arithmetic_impl,
    reason = "the product and quotient rules"
)]

use std::ops::{Div, Mul, Sub};

/// A smooth function of sums over batches, linearised: `influence[b]` is the derivative of `value`
/// by the weight of batch `b`. Arithmetic applies the chain rule, so every estimator is written as
/// its formula, and gets its error from how the influences vary.
#[derive(Debug, Clone)]
pub(crate) struct Linear {
    pub(crate) value: f64,
    pub(crate) influence: Vec<f64>,
}

impl Linear {
    /// The sum of `terms`, each given with its batch.
    pub(crate) fn sum(batches: usize, terms: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut influence = vec![0.0; batches];
        for (batch, term) in terms {
            influence[batch] += term;
        }
        Self {
            value: influence.iter().sum(),
            influence,
        }
    }

    /// The same figure, of a sample that has since grown to this many batches.
    pub(crate) fn padded(mut self, batches: usize) -> Self {
        self.influence.resize(batches, 0.0);
        self
    }

    fn combine(&self, other: &Self, value: f64, slope: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = self.influence.iter().zip(&other.influence);
        Self {
            value,
            influence: pairs.map(|(&a, &b)| slope(a, b)).collect(),
        }
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: Self) -> Linear {
        self.combine(other, self.value - other.value, |a, b| a - b)
    }
}

impl Mul for &Linear {
    type Output = Linear;

    fn mul(self, other: Self) -> Linear {
        self.combine(other, self.value * other.value, |a, b| {
            a * other.value + b * self.value
        })
    }
}

impl Div for &Linear {
    type Output = Linear;

    fn div(self, other: Self) -> Linear {
        let ratio = self.value / other.value;
        self.combine(other, ratio, |a, b| (a - ratio * b) / other.value)
    }
}
