//! Linear and logistic regression, by weighted estimating equations.

use crate::gram::{InverseGram, dot};
use crate::terms::Terms;
use crate::{Estimate, EstimateError};

/// Newton's method needs about ten steps. On separated outcomes it never ends.
const MOST_STEPS: usize = 30;
/// It has converged once a step moves no linear predictor by more than this.
const TOLERANCE: f64 = 1e-7;

const COLLINEAR: EstimateError =
    EstimateError::Undefined("a predictor is constant, or a combination of the others");
const SEPARATED: EstimateError = EstimateError::Undefined(
    "the predictors separate the outcomes, or only one outcome occurs, so a coefficient is infinite",
);

/// How the mean outcome depends on the linear predictor `eta`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Model {
    Linear,
    Logistic,
}

impl Model {
    /// The residual `y - mu`, and the derivative of `mu` by `eta`.
    fn fit(self, y: f64, eta: f64) -> (f64, f64) {
        if self == Self::Linear {
            return (y - eta, 1.0);
        }
        // Both chances keep their digits, however small.
        let odds = (-eta.abs()).exp();
        let (likely, unlikely) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
        let (yes, no) = if eta > 0.0 {
            (likely, unlikely)
        } else {
            (unlikely, likely)
        };
        (y * no - (1.0 - y) * yes, yes * no)
    }
}

/// A row is the outcome `y`, and then `x`: the constant 1 and the predictors.
struct Equations {
    model: Model,
    rows: Terms<Vec<f64>>,
}

impl Equations {
    fn fit(&self, row: &[f64], beta: &[f64]) -> (f64, f64) {
        self.model.fit(row[0], dot(&row[1..], beta))
    }

    /// The score `sum w x (y - mu)` at `beta`, and the inverse of its negated derivative.
    fn at(&self, beta: &[f64]) -> (Vec<f64>, InverseGram) {
        let mut score = vec![0.0; beta.len()];
        let terms = self.rows.terms.iter().map(|term| {
            let ((residual, slope), x) = (self.fit(&term.item, beta), &term.item[1..]);
            (score.iter_mut().zip(x)).for_each(|(sum, x)| *sum += term.weight * residual * x);
            (term.weight * slope, x)
        });
        let inverse = InverseGram::new(beta.len(), terms);
        (score, inverse)
    }

    /// The root of the score, by Newton's method, with the inverse there.
    fn solve(&self) -> Result<(Vec<f64>, InverseGram), EstimateError> {
        let mut beta = vec![0.0; self.rows.width() - 1];
        let (mut score, mut inverse) = self.at(&beta);
        if !inverse.has_full_rank {
            return Err(COLLINEAR);
        }
        for _ in 0..MOST_STEPS {
            let step = inverse.times(&score);
            let moves = self
                .rows
                .terms
                .iter()
                .map(|t| dot(&t.item[1..], &step).abs());
            let is_last = self.model == Model::Linear || moves.fold(0.0, f64::max) < TOLERANCE;
            // A step that overshoots, so that the score along it grows, is halved.
            let (start, rise) = (beta, dot(&score, &step));
            let mut length = 1.0;
            loop {
                beta = Vec::from_iter(start.iter().zip(&step).map(|(b, s)| b + length * s));
                (score, inverse) = self.at(&beta);
                length /= 2.0;
                if is_last || length < 0.01 || dot(&score, &step) >= -rise / 2.0 {
                    break;
                }
            }
            if !inverse.has_full_rank {
                break;
            }
            if is_last {
                return Ok((beta, inverse));
            }
        }
        Err(SEPARATED)
    }
}

impl Terms<Vec<f64>> {
    /// The intercept and the slopes of the first column on the others, with sandwich errors.
    pub(crate) fn regression(mut self, model: Model) -> Result<Vec<Estimate>, EstimateError> {
        let (weight, width) = (self.weight()?.value, self.width());
        let rows = || self.terms.iter().map(|term| &term.item);
        if rows().any(|row| row.len() != width) {
            return Err(EstimateError::BadArgument(
                "every node must have the same number of predictors",
            ));
        }
        if model == Model::Logistic && rows().any(|row| !(0.0..=1.0).contains(&row[0])) {
            return Err(EstimateError::BadArgument(
                "the outcome of a logistic regression must be from 0 to 1",
            ));
        }
        let doubt = (0..width).find_map(|k| self.unless_varied(|row| row[k]));
        let has_tails = self.has_tails();

        // Measuring from one of the rows keeps large offsets out of the sums.
        let origin = self.terms[0].item.clone();
        for term in &mut self.terms {
            (term.item.iter_mut().zip(&origin).skip(1)).for_each(|(x, origin)| *x -= origin);
            term.item.insert(1, 1.0);
        }
        let equations = Equations { model, rows: self };
        let (beta, inverse) = equations.solve()?;
        let coefficient = |k: usize| {
            let part = |j: usize| match j == k {
                true => 1.0,
                false => -origin[j] * f64::from(k == 0),
            };
            let combination = Vec::from_iter((0..width).map(part));
            let lever = inverse.times(&combination);
            let influence =
                |row: &Vec<f64>| weight * dot(&lever, &row[1..]) * equations.fit(row, &beta).0;
            let spread = equations.rows.linearised(influence, has_tails)?;
            spread.doubting(doubt).symmetric(dot(&combination, &beta))
        };
        (0..width).map(coefficient).collect()
    }
}
