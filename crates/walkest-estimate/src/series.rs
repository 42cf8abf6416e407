//! Draws in units, and how the units were drawn.

use crate::draw::Weighted;
use crate::{Draw, EstimateError};

/// How the units of a [`Series`] vary.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Design {
    /// They were not drawn at random, and add no error.
    Exact,
    /// They are independent draws from one law. Each such series is a stratum of its own.
    Independent,
    /// They follow a Markov chain. All the chains of a sample have the same stationary law, unless
    /// they were [pooled](crate::Sample::pool).
    Chain,
    /// They are the parts of [`Round`]s. See [`Series::rounds`].
    Rounds,
    /// They stand, by a model, for nodes that could not be drawn. Most of what they move a figure
    /// counts as error.
    Imputed,
}

/// One of several estimates of the same totals, each unbiased given all that came before it.
#[derive(Debug, Clone, PartialEq)]
pub struct Round<D = Draw> {
    /// Its weight among the rounds, fixed before it was drawn.
    pub share: f64,
    /// Draws that count in this round and in every later one.
    pub settled: Vec<D>,
    /// Draws that count in this round alone.
    pub drawn: Vec<D>,
}

impl<D> Default for Round<D> {
    fn default() -> Self {
        Self {
            share: 0.0,
            settled: Vec::new(),
            drawn: Vec::new(),
        }
    }
}

/// A run of *units*. A unit is the draws that one random choice gave: for a walk, one visit.
#[derive(Debug, Clone, PartialEq)]
pub struct Series<D = Draw> {
    design: Design,
    draws: Vec<D>,
    /// Where each unit starts in `draws`, and where the last one ends.
    bounds: Vec<usize>,
    shares: Vec<f64>,
}

impl Series {
    /// A series with one draw in each unit.
    pub fn of(design: Design, draws: impl IntoIterator<Item = impl Into<Draw>>) -> Self {
        let draws: Vec<_> = draws.into_iter().map(Into::into).collect();
        Self {
            design,
            bounds: (0..=draws.len()).collect(),
            shares: Vec::new(),
            draws,
        }
    }
}

impl<D: Weighted> Series<D> {
    /// A series with no units.
    pub fn new(design: Design) -> Self {
        Self {
            design,
            draws: Vec::new(),
            bounds: vec![0],
            shares: Vec::new(),
        }
    }

    /// The mean of `rounds`, weighted by their shares.
    ///
    /// With the shares `a` scaled to sum to 1, a total is `T = sum a_r T_r`. The errors of the rounds
    /// are uncorrelated, so its variance is estimated by `sum a_r^2 (T_r - T)^2 / (1 - a_r)`, with an
    /// allowance for heavy tails. Each round becomes two units: what it settled, and what it drew.
    pub fn rounds(rounds: impl IntoIterator<Item = Round<D>>) -> Self {
        let rounds: Vec<_> = rounds.into_iter().collect();
        let total: f64 = rounds.iter().map(|round| round.share).sum();
        let (mut series, mut earlier) = (Self::new(Design::Rounds), 0.0);
        for round in rounds {
            if earlier >= total {
                break;
            }
            for (draws, part) in [(round.settled, total - earlier), (round.drawn, round.share)] {
                series.push(draws.into_iter().map(|draw| draw.times(part / total)));
            }
            series.shares.push(round.share / total);
            earlier += round.share;
        }
        series
    }

    /// The series that has this [`design`](Self::design), these [`units`](Self::units) and these
    /// [`shares`](Self::shares).
    ///
    /// # Errors
    /// If a weight is not finite, or the shares do not fit the design and the units.
    pub(crate) fn from_units(
        design: Design,
        units: impl IntoIterator<Item = impl IntoIterator<Item = D>>,
        shares: Vec<f64>,
    ) -> Result<Self, EstimateError> {
        let mut series = Self::new(design);
        units.into_iter().for_each(|unit| series.push(unit));
        if !series.draws.iter().all(|draw| draw.weight().is_finite()) {
            return Err(EstimateError::BadArgument("a weight must be finite"));
        }
        let sum_to_one = || (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6;
        let fit = match design {
            Design::Rounds => series.units().len() == 2 * shares.len(),
            _ => shares.is_empty(),
        };
        if !(fit && shares.iter().all(|&a| a >= 0.0) && (shares.is_empty() || sum_to_one())) {
            return Err(EstimateError::BadArgument(
                "only rounds have shares: one for every two units, and with a sum of 1",
            ));
        }
        Ok(Self { shares, ..series })
    }

    /// Adds a unit. One with no draws still counts, as a trial that found nothing.
    pub fn push(&mut self, unit: impl IntoIterator<Item = D>) {
        self.draws.extend(unit);
        self.bounds.push(self.draws.len());
    }

    /// How its units vary.
    pub fn design(&self) -> Design {
        self.design
    }

    /// Its draws, in order.
    pub fn draws(&self) -> &[D] {
        &self.draws
    }

    /// Its units, in order.
    pub fn units(&self) -> impl ExactSizeIterator<Item = &[D]> {
        self.bounds
            .windows(2)
            .map(|unit| &self.draws[unit[0]..unit[1]])
    }

    /// The share of each round, which the weights already include. Empty for any other design.
    pub(crate) fn shares(&self) -> &[f64] {
        &self.shares
    }

    pub(crate) fn weight(&self) -> f64 {
        self.draws.iter().map(D::weight).sum()
    }

    pub(crate) fn rescale(&mut self, factor: f64) {
        for draw in &mut self.draws {
            *draw = draw.times(factor);
        }
    }

    /// Drops this share of its first units, if it is a chain.
    pub(crate) fn burn_in(&mut self, share: f64) {
        if self.design == Design::Chain {
            let units = self.units().len();
            self.bounds
                .drain(..((units as f64 * share) as usize).min(units));
            let start = self.bounds[0];
            self.draws.drain(..start);
            self.bounds.iter_mut().for_each(|bound| *bound -= start);
        }
    }

    pub(crate) fn map<E>(&self, convert: impl FnMut(&D) -> E) -> Series<E> {
        Series {
            design: self.design,
            draws: self.draws.iter().map(convert).collect(),
            bounds: self.bounds.clone(),
            shares: self.shares.clone(),
        }
    }
}
