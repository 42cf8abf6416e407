//! Whether the walks were long enough, and whether the backward ones arrived.

use std::fmt;

use walkest_estimate::Doubt;

use crate::Acceptance;

/// How a run of Walk-Estimate has gone. It prints as a sentence or two.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// The candidates judged so far.
    pub candidates: u64,
    /// The length of the forward walks now.
    pub length: u32,
    /// The nodes at which probabilities are known exactly now.
    pub origin: usize,
    /// The share of the backward walks that returned 0, once there is one.
    pub missed: Option<f64>,
    /// The share of the sample's weight on draws none of whose backward walks arrived, once there
    /// is a draw. Such draws are the nearest of the nodes that the walks reach too seldom.
    pub uncorrected: Option<f64>,
    /// `(a_t - a_2t) / min(a_2t, 1 - a_2t)`, where `a_t` is the chance of being in the origin after
    /// `t` steps, over the latest three quarters of the candidates. It is 0 once the walk has mixed.
    pub mixing_error: Option<f64>,
    /// Whether the walks were too short: their mixing error is above a tenth by more than its
    /// standard error.
    pub too_short: bool,
    /// Whether the draws have a bias that longer walks would not remove, as the thesis's do.
    pub(crate) approximate: bool,
    /// What the rejection did, if there is one.
    pub acceptance: Option<Acceptance>,
}

impl Report {
    /// Whether so many backward walks returned 0 that they correct little: more than half of them,
    /// or all those behind more than a tenth of the sample's weight. Only the length of the forward
    /// walks then stands between the sample and a bias.
    pub fn mostly_missed(&self) -> bool {
        self.missed.is_some_and(|share| share > 0.5)
            || self.uncorrected.is_some_and(|share| share > 0.1)
    }

    /// Why estimates from this run should not be trusted: the first reason, if there are several.
    pub fn doubt(&self) -> Option<Doubt> {
        let doubts = [
            (self.approximate, Doubt::Approximate),
            (self.too_short, Doubt::WalksTooShort),
            (self.mostly_missed(), Doubt::BackwardWalksMissed),
        ];
        doubts.iter().find(|doubt| doubt.0).map(|doubt| doubt.1)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (candidates, length) = (self.candidates, self.length);
        write!(f, "{candidates} candidates from walks of {length} steps")?;
        if self.too_short {
            write!(f, ", which were too short")?;
        }
        if let Some(missed) = self.missed {
            write!(f, "; {:.0}% of the backward walks missed", 100.0 * missed)?;
        }
        if let Some(uncorrected) = self.uncorrected.filter(|_| self.mostly_missed()) {
            write!(
                f,
                "; no backward walk arrived for {:.0}% of the sample",
                100.0 * uncorrected
            )?;
        }
        if let Some(acceptance) = &self.acceptance {
            let percent = |share: Option<f64>| 100.0 * share.unwrap_or(0.0);
            let (rate, repeats) = (percent(acceptance.rate()), acceptance.repeats);
            write!(f, "; {rate:.0}% accepted, with {repeats} repeats")?;
            if self.approximate {
                let clipped = percent(acceptance.clipped_mass());
                write!(f, "; approximate: {clipped:.0}% of the target clipped")?;
            }
        }
        Ok(())
    }
}
