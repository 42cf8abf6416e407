//! A number, its interval, and whether to trust them.

use std::fmt;

/// A confidence level. The default is 95%.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "f64")
)]
pub struct Level(f64);

impl Level {
    pub(crate) const USUAL: Self = Self(0.95);

    /// The level at which this share of intervals should hold the truth: 0.99 is 99%.
    ///
    /// # Errors
    /// If `share` is not between 0 and 1.
    pub fn new(share: f64) -> Result<Self, EstimateError> {
        (0.0 < share && share < 1.0)
            .then_some(Self(share))
            .ok_or(EstimateError::BadArgument(
                "a confidence level must be between 0 and 1, such as 0.95",
            ))
    }

    /// The share of intervals that should hold the truth.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::USUAL
    }
}

impl TryFrom<f64> for Level {
    type Error = EstimateError;

    fn try_from(share: f64) -> Result<Self, EstimateError> {
        Self::new(share)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * 1e10).round() / 1e8)
    }
}

/// An estimate with its confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// The low end of the interval, if the sample gives one.
    pub low: Option<f64>,
    /// The high end of the interval, if the sample gives one.
    pub high: Option<f64>,
    /// Why the interval should not be trusted, if there is a reason.
    pub doubt: Option<Doubt>,
    /// The interval's confidence level.
    pub level: Level,
    /// The standard error, if the sample gives one. The interval also allows for skewness and heavy
    /// tails, so it may be wider than Student's.
    pub standard_error: Option<f64>,
    /// The degrees of freedom of the standard error. `None` if it is missing, or nothing was random.
    pub degrees_of_freedom: Option<f64>,
    /// How many independent uniform draws would give this standard error. It is known for means,
    /// shares, ratios and quantiles that are not exact.
    pub effective_size: Option<f64>,
}

impl Estimate {
    /// Whether the interval passed every check.
    pub fn is_reliable(&self) -> bool {
        self.doubt.is_none()
    }

    /// The farther end of the interval, as a share of the value.
    pub fn precision(&self) -> Option<f64> {
        let reach = (self.high? - self.value).max(self.value - self.low?);
        Some(if reach == 0.0 {
            0.0
        } else {
            reach / self.value.abs()
        })
        .filter(|share| share.is_finite())
    }

    /// Whether the interval holds `value`. A missing end holds everything on its side.
    pub fn contains(&self, value: f64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }

    /// The same estimate, with `doubt` in place of its own, if that is one. Chains that
    /// [never met](Doubt::NeverMet) describe no one population, so they leave no interval.
    #[must_use]
    pub fn doubted(self, doubt: Option<Doubt>) -> Self {
        let doubt = doubt.or(self.doubt);
        let end = |end: Option<f64>| end.filter(|_| doubt != Some(Doubt::NeverMet));
        Self {
            low: end(self.low),
            high: end(self.high),
            standard_error: end(self.standard_error),
            degrees_of_freedom: end(self.degrees_of_freedom),
            effective_size: end(self.effective_size),
            doubt,
            ..self
        }
    }

    /// The estimate of `factor` times as much. The factor must be positive.
    pub(crate) fn times(self, factor: f64) -> Self {
        let scale = |x: f64| x * factor;
        Self {
            value: scale(self.value),
            low: self.low.map(scale),
            high: self.high.map(scale),
            standard_error: self.standard_error.map(scale),
            ..self
        }
    }

    /// The same estimate, with a standard error that is read off its interval: for a figure whose
    /// interval is the image of another's, which has this `critical` value.
    pub(crate) fn with_error_from_ends(self, critical: f64) -> Self {
        let width = self.low.zip(self.high).map(|(low, high)| high - low);
        let error = width.map(|width| width / (2.0 * critical));
        Self {
            standard_error: error.filter(|error| error.is_finite()),
            ..self
        }
    }

    /// Raised to a bound that is known for certain.
    pub(crate) fn at_least(self, bound: f64) -> Self {
        let raise = |x: f64| x.max(bound);
        Self {
            value: raise(self.value),
            low: self.low.map(raise),
            high: self.high.map(raise),
            ..self
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$}", self.value)?;
        if let (Some(low), Some(high)) = (self.low, self.high) {
            write!(f, " ({}: {low:.digits$} to {high:.digits$})", self.level)?;
        }
        self.doubt
            .map_or(Ok(()), |doubt| write!(f, ", not reliable: {doubt}"))
    }
}

/// Why an interval should not be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Doubt {
    /// The sample is worth too few independent draws.
    #[error("too few independent draws")]
    TooFewDraws,
    /// Every draw gave the same value, which says nothing of how the rest vary.
    #[error("the draws do not vary")]
    NoVariation,
    /// The head of the walk is unlike the rest of it, or there are many chains and all are short.
    #[error("the walk has not forgotten its start")]
    Drifting,
    /// Long stretches of the walk, or its chains, differ by more than the steps within them explain.
    #[error("parts of the walk disagree, so it may have missed others")]
    Unsettled,
    /// The walk keeps to one neighbourhood for much of its length, as it does on a road network.
    #[error("the walk moves too slowly through this graph")]
    Lingering,
    /// Walk-Estimate's forward walks were too short to reach every node.
    #[error("the walks were too short")]
    WalksTooShort,
    /// Too many of Walk-Estimate's backward walks did not find their way to where the forward ones set out.
    #[error("too many backward walks missed")]
    BackwardWalksMissed,
    /// The method was given settings under which it is only roughly right.
    #[error("these settings are approximate")]
    Approximate,
    /// The method's bias is not corrected.
    #[error("this method is biased")]
    Uncorrected,
    /// The starts seem to lie in separate parts of the graph.
    #[error("the chains never met")]
    NeverMet,
    /// A few parts of the graph hold a walk for long, so others like them have probably been missed.
    #[error(
        "parts of this graph hang on few links, and some may have been missed; raise the budget, or draw ids"
    )]
    Bottleneck,
    /// The totals of the rounds keep rising, or the size is far below what has been seen.
    #[error("the estimated size is still rising; raise the budget")]
    Growing,
    /// The largest values follow a Pareto law with a shape over about 0.6, so those not drawn decide the sum.
    #[error(
        "a few huge values decide this figure; use a quantile, or logarithms, or cap the values"
    )]
    HeavyTail,
    /// Many entries are not returned by the list at their other end.
    #[error(
        "links go one way; set a view that has both lists, or declare out-links and draw ids or count them all"
    )]
    OneWay,
    /// The longest lists all have one length, and lack entries that they should have.
    #[error(
        "the longest lists are cut off; fetch all their pages, or answer that they are private"
    )]
    CutLists,
    /// What lists state of this value is wrong or unchecked, and the method drew no sample without it.
    #[error("this value cannot be taken from what lists state; use a walk, or state no profiles")]
    Misstated,
    /// The statistic reads the lists of hubs, which were read only in part.
    #[error(
        "this figure needs the unread pages of hubs; raise the budget or, if it reads only degrees, pass on the counts that the API states"
    )]
    UnreadPages,
    /// Which nodes have a value depends on their weights, or on when they were fetched.
    #[error("only part of the sample was given a value; estimate from labels in two phases")]
    Missingness,
    /// A figure that the sample was [calibrated](crate::Evidence::calibrated) to is far from its estimate.
    #[error("the sample contradicts a known figure, which may be of another population")]
    Contradicted,
    /// Private nodes share neighbours, so they probably link to each other and are met too seldom.
    #[error("private nodes cluster, so links lead to too few of them; draw ids")]
    PrivateClusters,
}

/// Why there is no estimate.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EstimateError {
    /// Nothing was drawn, or the burn-in took it all.
    #[error("no samples: nothing was drawn, or the burn-in took it all")]
    NoSamples,
    /// No node drawn has a value.
    #[error("no node in the sample has a value")]
    NoValues,
    /// A value is NaN or infinite, or their sum is.
    #[error("a value is not a finite number; give `None` for a missing one")]
    NotFinite,
    /// The figure has no meaning on these draws.
    #[error("undefined: {0}")]
    Undefined(&'static str),
    /// An argument has a value that it cannot take.
    #[error("{0}")]
    BadArgument(&'static str),
    /// The estimator needs a list that the graph does not have yet.
    #[error("a list that the estimate needs has not been fetched")]
    NotFetched,
    /// A function asked a node's neighbours for what is known of fetched nodes only.
    #[error(
        "the statistic reads neighbours that have not been fetched: use a statistic of links, or pass on the profiles in each list"
    )]
    UnfetchedNeighbors,
    /// Some of the nodes that were [selected](crate::Evidence::select) have no label.
    #[error("{missing} of the {selected} selected nodes have no label")]
    MissingLabels {
        /// How many have none.
        missing: usize,
        /// How many were selected.
        selected: usize,
    },
    /// No two draws overlap, so the size has only a lower bound.
    #[error(
        "no two draws overlap, so all that is known of the size is a lower bound of {at_least}"
    )]
    NoOverlap {
        /// The bound: what has been seen for certain.
        at_least: f64,
    },
    /// Some list entries are private or one-way, and the sample does not say how many.
    #[error("some links are private or one-way, and it takes a walk or ego nets to tell how many")]
    ClosedLinks,
    /// The figure is about links, and the sample holds only nodes.
    #[error(
        "this needs a sample of links: pass the statistic to `Survey::plan_for`, and run the survey"
    )]
    NoLinks,
    /// No search for a distance has ended.
    #[error("no distance has been measured: plan the survey for it, and run it with more budget")]
    NoDistances,
}

/// What a function of a node may return: a number, a `bool`, or an `Option` of either.
pub trait Value {
    /// The number, or `None` if it is missing.
    fn number(self) -> Option<f64>;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Value for $number {
            fn number(self) -> Option<f64> {
                Some(self as f64)
            }
        }
    )*};
}

numbers!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Value for bool {
    fn number(self) -> Option<f64> {
        Some(f64::from(self))
    }
}

impl<T: Value> Value for Option<T> {
    fn number(self) -> Option<f64> {
        self?.number()
    }
}
