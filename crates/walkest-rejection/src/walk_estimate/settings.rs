//! What can be chosen about Walk-Estimate.

use walkest_estimate::backward::StepRule;

use crate::OutOfRange;
use crate::error::ensure;

pub(super) const MAX_LENGTH: u32 = 100_000;
const MAX_HOPS: u32 = 100;
const MAX_WALKS: u32 = 100_000;

/// The settings of [`WalkEstimate`](super::WalkEstimate). The default needs no tuning.
///
/// ```
/// use walkest_rejection::walk_estimate::{Length, Settings, Variant};
///
/// let mut settings = Settings::variant(Variant::Crawl);
/// settings.length = Length::for_diameter(6);
/// settings.walks = Some(10);
/// assert!(settings.check().is_ok() && !settings.is_approximate());
/// assert!(Settings::thesis(Variant::Full, 6).is_approximate());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Settings {
    /// The forward walk.
    pub kernel: StepRule,
    /// Its length.
    pub length: Length,
    /// Where probabilities are known exactly.
    pub origin: Origin,
    /// The most lists that the initial crawl may fetch. By default a fifth of the budget and at
    /// most 4,096, or 512 if there is no budget.
    pub crawl_lists: Option<usize>,
    /// What guides the backward steps.
    pub weighting: Weighting,
    /// Whether a candidate's backward walks spread their first steps evenly over its list.
    pub stratified: bool,
    /// The backward walks for each candidate, `K`. Under own-path weights, the first is free.
    /// By default 4, or 2 on a budget under 5,000.
    pub walks: Option<u32>,
    /// How a candidate becomes a draw.
    pub correction: Correction,
}

/// The length of the forward walks, counting rests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Length {
    /// Grows while the walks have not mixed.
    Auto,
    /// This many steps, from 1 to 100,000.
    Steps(u32),
}

impl Length {
    /// The thesis's `2 · diameter + 1`. It lets a walk reach every node, but is too short for a
    /// graph with tight communities.
    pub fn for_diameter(diameter: u32) -> Self {
        Self::Steps(diameter.saturating_mul(2).saturating_add(1))
    }
}

/// Where probabilities are known exactly, and so where backward walks must arrive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Origin {
    /// Only at the starts: there is no initial crawl.
    Start,
    /// Within this many hops of the starts, or fewer if that would take too many lists.
    Hops(u32),
    /// At every node visited before the present epoch, beginning with those of one warm-up walk.
    /// Forward walks set out from all of them, so each query makes later candidates better.
    Visited,
}

/// What guides the backward steps. See [`Guide`](walkest_estimate::backward::Guide).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Weighting {
    /// Nothing.
    None,
    /// Forward probabilities, smoothed over the nodes visited.
    Smoothed,
    /// The counts of earlier forward walks, as in the thesis. It is far worse than nothing.
    History {
        /// The share of each step that is not guided: above 0, and at most 1.
        floor: f64,
    },
}

/// How a candidate becomes a draw.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Correction {
    /// Keep every candidate, with its [own-path weight](walkest_estimate::backward::Forward). The
    /// bias falls geometrically in the number of backward walks.
    OwnPath,
    /// Keep every candidate, with the weight `G / own`, where `G` counts backward walks up to the
    /// first that returns more than 0. This has no bias at all over the nodes that the walk can
    /// reach, but nothing limits what one candidate costs.
    Exact,
    /// [Acceptance-rejection](crate::Rejection::adaptive) on the own-path weights. The draws have
    /// no weights and no more bias than those, and a few are repeats.
    Unweighted,
    /// The thesis's rule: keep a candidate with probability `c / estimate`, and drop it if the
    /// estimate is 0. The draws have no weights, and are approximate.
    #[cfg_attr(feature = "serde", serde(rename = "Rejection"))]
    Thesis {
        /// The share of the positive estimates that are below `c`.
        clip: f64,
        /// Further backward walks for each candidate, on average, allotted by variance.
        further: u32,
    },
}

/// The four variants of the thesis: with or without the crawl, and with or without the weighting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// WE-None.
    None,
    /// WE-Crawl.
    Crawl,
    /// WE-Weighted.
    Weighted,
    /// WE: both.
    Full,
}

impl Variant {
    fn choose(self, origin: Origin, weighting: Weighting) -> (Origin, Weighting) {
        match self {
            Self::None => (Origin::Start, Weighting::None),
            Self::Crawl => (origin, Weighting::None),
            Self::Weighted => (Origin::Start, weighting),
            Self::Full => (origin, weighting),
        }
    }
}

impl Default for Settings {
    /// WE-Crawl. Once walks set out from every visited node, a guide adds much time and
    /// little accuracy.
    fn default() -> Self {
        Self::variant(Variant::Crawl)
    }
}

impl Settings {
    /// A variant with a lazy walk, an automatic length and own-path weights. Its crawl is
    /// [`Origin::Visited`], and its weighting [`Weighting::Smoothed`].
    pub fn variant(variant: Variant) -> Self {
        let (origin, weighting) = variant.choose(Origin::Visited, Weighting::Smoothed);
        Self {
            kernel: StepRule::Lazy,
            length: Length::Auto,
            origin,
            crawl_lists: None,
            weighting,
            stratified: false,
            walks: None,
            correction: Correction::OwnPath,
        }
    }

    /// The default, with [acceptance-rejection](Correction::Unweighted) in place of weights.
    pub fn unweighted() -> Self {
        Self {
            correction: Correction::Unweighted,
            ..Self::default()
        }
    }

    /// A variant as the thesis has it, with its formulas repaired. **It is approximate**, and on
    /// real graphs can overstate the mean degree several times over.
    ///
    /// It has a simple walk of `2 · diameter + 1` steps, a crawl of 2 hops, history weighting with
    /// a floor of 0.1, and rejection. The thesis leaves the rest open: here there are 5 backward
    /// walks and 5 further ones, and a tenth of the estimates are clipped.
    pub fn thesis(variant: Variant, diameter: u32) -> Self {
        let history = Weighting::History { floor: 0.1 };
        let (origin, weighting) = variant.choose(Origin::Hops(2), history);
        Self {
            kernel: StepRule::Simple,
            length: Length::for_diameter(diameter),
            origin,
            crawl_lists: None,
            weighting,
            stratified: false,
            walks: Some(5),
            correction: Correction::Thesis {
                clip: 0.1,
                further: 5,
            },
        }
    }

    /// Whether these settings have a bias that no check of the run can rule out: they reject on
    /// an estimate.
    pub fn is_approximate(&self) -> bool {
        matches!(self.correction, Correction::Thesis { .. })
    }

    /// Checks that every setting is in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<(), OutOfRange> {
        if let Length::Steps(steps) = self.length {
            let fits = (1..=MAX_LENGTH).contains(&steps);
            ensure(fits, "the walk length", "from 1 to 100,000")?;
        }
        if let Origin::Hops(hops) = self.origin {
            ensure(hops <= MAX_HOPS, "the hops of the crawl", "at most 100")?;
        }
        if let Weighting::History { floor } = self.weighting {
            let fits = floor > 0.0 && floor <= 1.0;
            ensure(fits, "the history floor", "above 0 and at most 1")?;
        }
        if let Correction::Thesis { clip, further } = self.correction {
            ensure((0.0..1.0).contains(&clip), "clip", "at least 0 and below 1")?;
            let fits = further <= MAX_WALKS;
            ensure(fits, "the further walks", "at most 100,000")?;
        }
        let fits = self.walks.is_none_or(|k| (1..=MAX_WALKS).contains(&k));
        ensure(fits, "the backward walks", "from 1 to 100,000")
    }
}
