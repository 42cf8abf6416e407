//! Estimates as the command reports them.

use serde::Serialize;
use walkest::estimate::Top;
use walkest::{Doubt, Estimate, EstimateError, Node, Verdict};

use crate::output;
use crate::read::Names;

/// A top list is reliable if it has this chance of being complete, as an interval has of holding.
const LIKELY_COMPLETE: f64 = 0.95;

/// An estimate as it is reported. What is undefined is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Finding {
    /// The estimate.
    pub(crate) value: Option<f64>,
    /// The low end of the 95% interval.
    pub(crate) low: Option<f64>,
    /// The high end of the 95% interval.
    pub(crate) high: Option<f64>,
    /// The standard error.
    pub(crate) se: Option<f64>,
    /// Whether the interval passed every check.
    pub(crate) reliable: bool,
    /// Why it is not reliable, or why there is no estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) doubt: Option<String>,
    /// The share of each walk that was thrown away for being unlike the rest, if any was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) burn_in: Option<f64>,
    /// The labels that were bought for it, if it reads a costly column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) labels: Option<usize>,
    /// What a narrower interval would cost, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) forecast: Option<Forecast>,
    /// The library's verdict, as a sentence.
    #[serde(skip)]
    verdict: String,
    /// Whether there was nothing to work from, which is worse than a figure that is undefined.
    #[serde(skip)]
    pub(crate) is_void: bool,
    /// For a distribution, which has no value of its own, the share of each bin that was met.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bins: Vec<Bin>,
    /// For a top list, which has no value either, its nodes.
    #[serde(flatten)]
    pub(crate) top: Option<Ranking>,
}

/// The nodes of largest degree, largest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Ranking {
    pub(crate) ids: Vec<String>,
    degrees: Vec<usize>,
    /// The chance that no node is missing.
    complete: f64,
}

impl Ranking {
    /// The share of the `truth` that it holds. Nodes that tie for the last place are all as good.
    pub(crate) fn recall(&self, truth: &Self) -> Option<f64> {
        let least = truth.degrees.last()?;
        let found = self.degrees.iter().filter(|&degree| degree >= least);
        Some(found.count() as f64 / truth.ids.len() as f64)
    }
}

/// What a narrower interval would cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Forecast {
    /// How close the interval would come to its value, as a share of it.
    pub(crate) precision: f64,
    /// The requests that would take, all told.
    pub(crate) requests: u64,
}

/// One share of a distribution.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Bin {
    /// Its place among all the bins of the column.
    #[serde(skip)]
    pub(crate) index: usize,
    /// Its value, or its range of values.
    pub(crate) label: String,
    /// The share of nodes in it.
    #[serde(flatten)]
    pub(crate) share: Finding,
}

/// Whether a doubt is one that no number of requests would lift.
pub(crate) fn is_bias(doubt: Option<Doubt>) -> bool {
    matches!(doubt, Some(Doubt::Uncorrected | Doubt::Approximate))
}

impl From<Estimate> for Finding {
    fn from(estimate: Estimate) -> Self {
        Self {
            value: Some(estimate.value),
            low: estimate.low,
            high: estimate.high,
            se: estimate.standard_error,
            reliable: estimate.is_reliable(),
            doubt: estimate.doubt.map(|doubt| doubt.to_string()),
            verdict: estimate
                .doubt
                .map_or("reliable".into(), |doubt| format!("not reliable: {doubt}")),
            ..Self::default()
        }
    }
}

impl From<EstimateError> for Finding {
    fn from(error: EstimateError) -> Self {
        Self {
            low: match error {
                EstimateError::NoOverlap { at_least } => Some(at_least),
                _ => None,
            },
            doubt: Some(error.to_string()),
            verdict: error.to_string(),
            is_void: matches!(
                error,
                EstimateError::NoSamples | EstimateError::NoValues | EstimateError::NotFinite
            ),
            ..Self::default()
        }
    }
}

impl From<Verdict> for Finding {
    fn from(verdict: Verdict) -> Self {
        Self {
            burn_in: Some(verdict.burn_in).filter(|&share| share > 0.0),
            verdict: verdict.to_string(),
            ..verdict.estimate.map_or_else(Self::from, Self::from)
        }
    }
}

impl Finding {
    /// A distribution, which is as reliable as its most common bin.
    pub(crate) fn of_bins(bins: Vec<Bin>) -> Self {
        let share = |bin: &&Bin| bin.share.value.unwrap_or(0.0);
        let commonest = bins.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
        Self {
            reliable: commonest.is_some_and(|bin| bin.share.reliable),
            doubt: commonest.and_then(|bin| bin.share.doubt.clone()),
            bins,
            ..Self::default()
        }
    }

    pub(crate) fn of_top(top: &Top<'_, u32>, names: &Names) -> Self {
        let name = |node: Node<'_, u32>| names.name(*node.id()).to_string();
        let (ids, degrees) = top
            .nodes
            .iter()
            .map(|&(node, degree)| (name(node), degree))
            .unzip();
        let complete = top.chance_complete;
        let verdict = format!("complete with a chance of {:.0}%", 100.0 * complete);
        Self {
            reliable: complete >= LIKELY_COMPLETE,
            doubt: (complete < LIKELY_COMPLETE).then(|| verdict.clone()),
            verdict,
            top: Some(Ranking {
                ids,
                degrees,
                complete,
            }),
            ..Self::default()
        }
    }

    pub(crate) fn with_labels(self, count: usize) -> Self {
        Self {
            labels: Some(count),
            ..self
        }
    }

    /// Calls it exact if it has no width. Use it on a census, as a sample's median may have none.
    pub(crate) fn mark_exact(&mut self) {
        if self.reliable && self.low == self.high {
            self.verdict = "exact".into();
        }
        self.bins.iter_mut().for_each(|bin| bin.share.mark_exact());
    }

    /// Itself, or else its bins or its nodes, each with a name for its row of a table.
    pub(crate) fn rows(&self, name: &str) -> Vec<(String, Self)> {
        let row = |label: &String, finding| (format!("{name}={label}"), finding);
        match &self.top {
            Some(top) => {
                let node = |(place, (id, &degree)): (usize, (_, &usize))| {
                    let degree = Self {
                        value: Some(degree as f64),
                        verdict: if place == 0 { &self.verdict } else { "" }.into(),
                        ..Self::default()
                    };
                    row(id, degree)
                };
                top.ids
                    .iter()
                    .zip(&top.degrees)
                    .enumerate()
                    .map(node)
                    .collect()
            }
            None if self.bins.is_empty() => vec![(name.into(), self.clone())],
            None => (self
                .bins
                .iter()
                .map(|bin| row(&bin.label, bin.share.clone())))
            .collect(),
        }
    }

    /// The estimate, the ends of its interval and the verdict, as cells of a table.
    pub(crate) fn cells(&self) -> [String; 4] {
        // An interval that is narrow for its size needs more digits to show.
        let width = self
            .low
            .zip(self.high)
            .map(|(low, high)| (high - low) / high.abs());
        let digits = width
            .filter(|&width| width > 0.0)
            .map_or(4, |width| (2.0 - width.log10()).clamp(4.0, 12.0) as i32);
        let [value, low, high] =
            [self.value, self.low, self.high].map(|value| output::number_to(value, digits));
        [value, low, high, self.verdict.clone()]
    }
}
