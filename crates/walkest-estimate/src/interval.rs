//! From a variance to a confidence interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::checks::THRESHOLDS;
use crate::{Doubt, Estimate, EstimateError, Level};

/// An upper end further than this many times the value is no bound at all.
const MOST_FACTOR: f64 = 1000.0;

/// A sampling variance, and how well it is known.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spread {
    /// Infinite if the sample cannot tell.
    pub(crate) variance: f64,
    /// Its degrees of freedom; infinite if nothing was random.
    pub(crate) freedom: f64,
    /// How many times wider than Student's the interval must be, for the shape of this figure's terms.
    pub(crate) widening: f64,
    /// The variance of the figure from one uniform draw, if it has one.
    pub(crate) unit_variance: Option<f64>,
    /// How much lower, and how much higher, values beyond the sample's range could make the figure.
    pub(crate) unseen: [f64; 2],
    /// The share of its value by which the figure may be off without the variance showing it.
    pub(crate) bias: f64,
    pub(crate) doubt: Option<Doubt>,
    level: Level,
}

impl Spread {
    pub(crate) const UNKNOWN: Self = Self {
        doubt: Some(Doubt::TooFewDraws),
        ..Self::new(f64::INFINITY, 1.0)
    };

    pub(crate) const fn new(variance: f64, freedom: f64) -> Self {
        Self {
            variance,
            freedom,
            widening: 1.0,
            unit_variance: None,
            unseen: [0.0; 2],
            bias: 0.0,
            doubt: None,
            level: Level::USUAL,
        }
    }

    /// That of an exact figure.
    pub(crate) fn exact(level: Level) -> Self {
        Self {
            level,
            ..Self::new(0.0, f64::INFINITY)
        }
    }

    /// That of the sum of two independent errors, with Satterthwaite's degrees of freedom.
    pub(crate) fn and(self, other: Self) -> Self {
        let variance = self.variance + other.variance;
        let sum = |of: fn(f64, Self) -> f64| {
            of(self.variance / variance, self) + of(other.variance / variance, other)
        };
        let (freedom, widening) = if variance.is_normal() {
            let freedom = sum(|share, one| share * share / one.freedom).recip();
            (
                freedom,
                sum(|share, one| share * one.widening.powi(2)).sqrt(),
            )
        } else {
            (self.freedom.min(other.freedom), 1.0)
        };
        Self {
            variance,
            freedom,
            widening,
            doubt: self.doubt.or(other.doubt),
            ..self
        }
    }

    /// The same, for a figure to which one uniform draw would give this variance.
    pub(crate) fn of_unit_variance(self, variance: f64) -> Self {
        Self {
            unit_variance: Some(variance),
            ..self
        }
    }

    /// That of the error times `factor`.
    pub(crate) fn times(self, factor: f64) -> Self {
        Self {
            variance: self.variance * factor * factor,
            unseen: self.unseen.map(|unseen| unseen * factor.abs()),
            ..self
        }
    }

    pub(crate) fn doubting(self, doubt: Option<Doubt>) -> Self {
        Self {
            doubt: self.doubt.or(doubt),
            ..self
        }
    }

    /// The half-width of the interval.
    fn reach(self) -> f64 {
        critical_value(self.level, self.freedom) * self.widening * self.variance.sqrt()
    }

    /// How far down and up the interval of `value` goes, where sampling error alone gives `reach`.
    fn reaches(self, value: f64, reach: f64) -> [f64; 2] {
        self.unseen
            .map(|unseen| reach + unseen + self.bias * value.abs())
    }

    /// `value`, with the interval that `ends` makes of the half-width.
    pub(crate) fn estimate(
        self,
        value: f64,
        ends: impl FnOnce(f64) -> (f64, f64),
    ) -> Result<Estimate, EstimateError> {
        if !value.is_finite() {
            return Err(EstimateError::NotFinite);
        }
        let (ends, doubt) = if self.variance == 0.0 && self.freedom.is_infinite() {
            (Some((value, value)), None)
        } else if self.variance == 0.0 {
            (None, Some(Doubt::NoVariation))
        } else {
            let reach = Some(self.reach()).filter(|r| r.is_finite());
            let few = reach.is_none() || self.freedom < THRESHOLDS.doubted_freedom;
            (reach.map(ends), few.then_some(Doubt::TooFewDraws))
        };
        let (low, high) = ends.unzip();
        let [low, high] = [low, high].map(|end| end.filter(|x| x.is_finite()));
        let open_ended = low.and(high).is_none().then_some(Doubt::TooFewDraws);
        let estimate = Estimate {
            value,
            low,
            high,
            doubt: doubt.or(open_ended),
            level: self.level,
            standard_error: ends.map(|_| self.variance.sqrt()),
            degrees_of_freedom: ends.map(|_| self.freedom).filter(|n| n.is_finite()),
            effective_size: (self.unit_variance.map(|unit| unit / self.variance))
                .filter(|&size| size > 0.0 && size.is_finite()),
        };
        Ok(estimate.doubted(self.doubt))
    }

    pub(crate) fn symmetric(self, value: f64) -> Result<Estimate, EstimateError> {
        self.estimate(value, |reach| {
            let [down, up] = self.reaches(value, reach);
            (value - down, value + up)
        })
    }

    /// Symmetric in the logarithm, for a figure whose error grows with its size.
    pub(crate) fn proportional(self, value: f64) -> Result<Estimate, EstimateError> {
        if value <= 0.0 {
            return self.symmetric(value);
        }
        self.estimate(value, |reach| {
            let [down, factor] = self.reaches(value, reach).map(|r| (r / value).exp());
            let high = if factor > MOST_FACTOR {
                f64::INFINITY
            } else {
                value * factor
            };
            (value / down, high)
        })
    }

    /// Wilson's interval for a share, at the number of independent draws that would give this
    /// variance. At 0 or 1 the variance says nothing, and `draws` stands in.
    pub(crate) fn share(self, share: f64, draws: f64) -> Result<Estimate, EstimateError> {
        let share = share.clamp(0.0, 1.0);
        let binomial = share * (1.0 - share);
        if binomial > 0.0 || self.freedom.is_infinite() || self.variance.is_infinite() {
            let unit_variance = self.unit_variance.unwrap_or(binomial);
            return self
                .of_unit_variance(unit_variance)
                .estimate(share, |reach| {
                    wilson(share, self.reaches(share, reach)[0].powi(2) / binomial)
                });
        }
        let spread = Self {
            variance: draws.recip(),
            ..self
        }
        .doubting(Some(Doubt::NoVariation));
        let bound = spread.estimate(share, |reach| wilson(share, reach * reach))?;
        Ok(Estimate {
            standard_error: None,
            degrees_of_freedom: None,
            ..bound
        })
    }
}

/// The quantile of Student's t that an interval at `level` ends at.
pub(crate) fn critical_value(level: Level, freedom: f64) -> f64 {
    // Past this the quantile changes in its third digit only, and is slow to find.
    let t = StudentsT::new(0.0, 1.0, freedom.clamp(1.0, 500.0));
    t.map_or(f64::INFINITY, |t| t.inverse_cdf(0.5 + level.get() / 2.0))
}

/// The shares `p` with `(share - p)^2 <= slack * p * (1 - p)`.
fn wilson(share: f64, slack: f64) -> (f64, f64) {
    let centre = share + slack / 2.0;
    let reach = (slack * (share * (1.0 - share) + slack / 4.0)).sqrt();
    let end = |x: f64| x / (1.0 + slack);
    (
        end(centre - reach).clamp(0.0, share),
        end(centre + reach).clamp(share, 1.0),
    )
}
