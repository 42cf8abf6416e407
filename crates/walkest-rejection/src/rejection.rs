//! Acceptance-rejection, for any proposal and target.

use walkest_diagnostics::Moments;
use walkest_graph::Choose;

use crate::OutOfRange;
use crate::error::ensure;

/// An adaptive bound keeps nothing until it has seen this many positive ratios.
const PILOT: usize = 16;
/// An adaptive bound is at most this many times `E[ratio²] / E[ratio]`. The repeats then inflate
/// a variance by at most `1 + 1 / HEADROOM`.
const HEADROOM: f64 = 2.0;
/// No draw is kept more often than this, so that one wild ratio cannot fill the memory.
const MOST_COPIES: f64 = 10_000.0;
/// A bound that is a quantile is fixed after this many ratios.
const QUANTILE_RATIOS: usize = 1024;

/// Acceptance-rejection: keep a draw with probability `ratio / bound`, where `ratio` is the
/// target's probability of it over the proposal's. Neither need add up to 1.
///
/// A draw whose ratio passes the bound is kept several times: `ratio / bound`, rounded up or down
/// at random. So the draws kept follow the target under any bound, and also when each ratio is
/// only an unbiased estimate. A bound that is too low costs repeats, and one that is too high
/// costs refusals. It makes no query of its own.
///
/// Choose it when the draws must carry no weights. For an estimate, keep every draw and use its
/// ratio as its weight.
///
/// ```
/// use walkest_graph::{Choose, Stream};
/// use walkest_rejection::Rejection;
///
/// // A fair die, made to show each face in proportion to its number.
/// let (mut rejection, mut stream) = (Rejection::adaptive(), Stream::new(1, 0));
/// let mut faces = [0; 6];
/// for _ in 0..36_000 {
///     let face = stream.index(6);
///     faces[face] += rejection.offer(face as f64 + 1.0, &mut stream)?;
/// }
/// assert!((f64::from(faces[5]) / f64::from(faces[1]) - 3.0).abs() < 0.3);
/// # Ok::<(), walkest_rejection::OutOfRange>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Rejection {
    bound: Bound,
    acceptance: Acceptance,
}

#[derive(Debug, Clone, PartialEq)]
enum Bound {
    Known(f64),
    /// The largest ratio so far, and the ratios weighted by themselves.
    Adaptive {
        largest: f64,
        size_biased: Moments,
    },
    /// The thesis's: a quantile of the ratios, above which a draw is kept only once.
    Quantile {
        clip: f64,
        sorted: Vec<f64>,
    },
}

/// What a [`Rejection`] has done so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Acceptance {
    /// The draws offered.
    pub offered: u64,
    /// Those kept.
    pub accepted: u64,
    /// The further copies of those whose ratio passed the bound.
    pub repeats: u64,
    /// Those kept less often than their ratio called for, which biases the sample. That takes a
    /// ratio of 10,000 times the bound, or the thesis's settings for Walk-Estimate.
    pub clipped: u64,
    ratios: f64,
    excess: f64,
}

impl Acceptance {
    /// The share of draws that were kept, once there is one.
    pub fn rate(&self) -> Option<f64> {
        (self.offered > 0).then(|| self.accepted as f64 / self.offered as f64)
    }

    /// An estimate of the share of the target that was clipped. With exact ratios, the
    /// draws kept are no further than this from the target, in total variation.
    pub fn clipped_mass(&self) -> Option<f64> {
        Some(self.excess / self.ratios).filter(|share| share.is_finite())
    }
}

impl Rejection {
    /// Rejection under this bound.
    ///
    /// # Errors
    /// If `bound` is not a positive number.
    pub fn with_bound(bound: f64) -> Result<Self, OutOfRange> {
        let positive = bound.is_finite() && bound > 0.0;
        ensure(positive, "the bound", "a positive number")?;
        Ok(Self::new(Bound::Known(bound)))
    }

    /// Rejection under a bound learnt from the earlier ratios: the largest, or twice
    /// `Σ ratio² / Σ ratio` if that is less. The first 16 positive ratios only set it.
    pub fn adaptive() -> Self {
        let (largest, size_biased) = (0.0, Moments::new());
        Self::new(Bound::Adaptive {
            largest,
            size_biased,
        })
    }

    /// The thesis's rule, which clips the share `clip` of the positive ratios.
    pub(crate) fn clipping(clip: f64) -> Self {
        let sorted = Vec::new();
        Self::new(Bound::Quantile { clip, sorted })
    }

    fn new(bound: Bound) -> Self {
        let acceptance = Acceptance::default();
        Self { bound, acceptance }
    }

    /// Learns from `ratio`, and returns the bound to judge it by with the most copies to keep.
    fn bound_for(&mut self, ratio: f64) -> Option<(f64, f64)> {
        match &mut self.bound {
            Bound::Known(bound) => Some((*bound, MOST_COPIES)),
            Bound::Adaptive {
                largest,
                size_biased,
            } => {
                // A bound that depended on this ratio would keep the large ones too seldom.
                let mean = size_biased.mean().unwrap_or(*largest);
                let bound = (size_biased.count() >= PILOT).then(|| largest.min(HEADROOM * mean));
                *largest = largest.max(ratio);
                size_biased.push_weighted(ratio, ratio);
                bound.map(|bound| (bound, MOST_COPIES))
            }
            Bound::Quantile { clip, sorted } => {
                if sorted.len() < QUANTILE_RATIOS {
                    sorted.insert(sorted.partition_point(|&seen| seen < ratio), ratio);
                }
                let above = (*clip * sorted.len() as f64) as usize;
                sorted.iter().nth_back(above).map(|&bound| (bound, 1.0))
            }
        }
    }

    /// How many times to keep a draw whose target probability over its proposal probability is
    /// `ratio`: 0 or 1, unless that passes the bound.
    ///
    /// # Errors
    /// If `ratio` is negative, infinite or NaN. The draw is then not counted.
    pub fn offer(&mut self, ratio: f64, choose: &mut impl Choose) -> Result<u32, OutOfRange> {
        let usable = ratio.is_finite() && ratio >= 0.0;
        ensure(usable, "a ratio", "finite and not negative")?;
        self.acceptance.offered += 1;
        let Some((bound, most)) = (ratio > 0.0).then(|| self.bound_for(ratio)).flatten() else {
            return Ok(0);
        };
        let whole = (ratio / bound).floor().min(most - 1.0);
        let copies = whole as u32 + u32::from(choose.chance(ratio - whole * bound, bound));
        let tally = &mut self.acceptance;
        tally.accepted += u64::from(copies > 0);
        tally.repeats += u64::from(copies.saturating_sub(1));
        tally.clipped += u64::from(ratio > most * bound);
        tally.ratios += ratio;
        tally.excess += (ratio - most * bound).max(0.0);
        Ok(copies)
    }

    /// What it has done so far.
    pub fn acceptance(&self) -> Acceptance {
        self.acceptance
    }
}
