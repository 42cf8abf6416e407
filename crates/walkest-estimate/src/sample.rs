//! A weighted sample, with the structure that its error bars depend on.

use std::ops::Range;
use std::sync::OnceLock;

use walkest_graph::NodeId;
use walkest_walk::Visit;

use crate::adjustment::Adjustment;
use crate::checks::{THRESHOLDS, mixing};
use crate::draw::Weighted;
use crate::{Design, Doubt, Draw, Level, Series};

/// What the weights of a [`Sample`] add up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scale {
    /// The size of the population: a weighted sum estimates a total.
    Absolute,
    /// An unknown multiple of that size: only ratios of sums mean anything.
    Relative,
    /// Nothing: the weights do not undo the method's bias, and no estimate is reliable.
    Uncorrected,
}

/// One of the samples that were [pooled](Sample::pool) into a [`Sample`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Part {
    /// How many of the pool's series are its own. They follow those of the part before.
    pub(crate) series: usize,
    /// The share of the pool's total weight that rests on its estimate of the population's size.
    pub(crate) size_share: f64,
}

/// What a method drew: nodes, or [list entries](crate::ListEntry). Every estimate is a function of
/// weighted sums over all of its draws.
#[derive(Debug, Clone)]
pub struct Sample<D = Draw> {
    scale: Scale,
    series: Vec<Series<D>>,
    /// The samples that were pooled into it. There is one, if none were.
    pub(crate) parts: Vec<Part>,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) level: Level,
    /// The share by which a figure may be off without its variance showing it.
    pub(crate) bias: f64,
    /// The number of possible ids, if its one series is of trials among them.
    pub(crate) frame: Option<f64>,
    /// Present if its weights were changed after they were drawn.
    pub(crate) adjustment: Option<Box<Adjustment>>,
    /// Worked out when it is first asked for.
    mixing: OnceLock<Option<Doubt>>,
}

impl<D: PartialEq> PartialEq for Sample<D> {
    fn eq(&self, other: &Self) -> bool {
        (self.scale, self.doubt, self.level) == (other.scale, other.doubt, other.level)
            && (&self.series, &self.parts) == (&other.series, &other.parts)
    }
}

impl Sample {
    /// The visits of one or more chains of the same walker.
    pub fn of_chains(chains: impl IntoIterator<Item = impl IntoIterator<Item = Visit>>) -> Self {
        let chain = |visits| Series::of(Design::Chain, visits);
        Self::new(Scale::Relative, chains.into_iter().map(chain))
    }

    /// Uniform draws from this many possible `ids`: a unit for each trial, which is empty for a
    /// miss. A hit weighs `ids / trials`, so the weights add up to the number of nodes.
    pub fn of_trials(ids: f64, trials: impl ExactSizeIterator<Item = Option<NodeId>>) -> Self {
        let (weight, mut series) = (ids / trials.len() as f64, Series::new(Design::Independent));
        trials.for_each(|hit| series.push(hit.map(|node| Draw::new(node, weight))));
        Self {
            frame: Some(ids),
            ..Self::new(Scale::Absolute, [series])
        }
    }

    /// The same sample with `imputed` as its last part. Their weights are shares of its total.
    pub(crate) fn with_imputed(mut self, imputed: &[Draw]) -> Self {
        let weight = self.weight();
        if !imputed.is_empty() && weight > 0.0 {
            let draws = imputed.iter().map(|draw| draw.times(weight));
            self.series.push(Series::of(Design::Imputed, draws));
            self.parts.push(Part {
                series: 1,
                size_share: 0.0,
            });
            self.frame = None;
        }
        self
    }

    /// Undoes [`with_imputed`](Self::with_imputed).
    pub(crate) fn without_imputed(mut self) -> Self {
        if self
            .series
            .pop_if(|last| last.design() == Design::Imputed)
            .is_some()
        {
            self.parts.pop();
        }
        self
    }

    /// The draws that are not imputed.
    pub(crate) fn observed(&self) -> impl Iterator<Item = Draw> {
        let series = self
            .series
            .iter()
            .filter(|one| one.design() != Design::Imputed);
        series.flat_map(Series::draws).copied()
    }

    /// Every node of a population, once.
    pub fn census(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let draws = nodes.into_iter().map(|node| Draw::new(node, 1.0));
        Self::new(Scale::Absolute, [Series::of(Design::Exact, draws)])
    }
}

impl<D: Weighted> Sample<D> {
    /// A sample of these series, which are independent of each other and whose weights add.
    pub fn new(scale: Scale, series: impl IntoIterator<Item = Series<D>>) -> Self {
        let series: Vec<_> = series.into_iter().collect();
        let whole = Part {
            series: series.len(),
            size_share: 1.0,
        };
        Self {
            scale,
            series,
            parts: vec![whole],
            doubt: (scale == Scale::Uncorrected).then_some(Doubt::Uncorrected),
            level: Level::default(),
            bias: 0.0,
            frame: None,
            adjustment: None,
            mixing: OnceLock::new(),
        }
    }

    /// One sample from several of the same population, whose errors are uncorrelated.
    ///
    /// With the shares `a` scaled to sum to 1, a mean is `sum a_p m_p`, where `m_p` is the mean of
    /// part `p` alone. The size is the same kind of average over the parts whose scale is
    /// [absolute](Scale::Absolute), if any is. The variance allows for both. A part whose share or
    /// total weight is not positive is left out. The shares must not depend on what was drawn.
    ///
    /// A part with less than a fifth of the weight raises no doubt. Instead, all that it moves an
    /// estimate counts as error.
    ///
    /// ```
    /// use walkest_estimate::{Design, Draw, Sample, Scale, Series};
    /// use walkest_graph::NodeId;
    ///
    /// let walk = Series::of(Design::Chain, [Draw::new(NodeId(9), 0.01)]);
    /// let (walk, all) = (Sample::new(Scale::Relative, [walk]), Sample::census((0..3).map(NodeId)));
    /// let pool = Sample::pool([(1.0, walk), (7.0, all)]);
    /// assert!((pool.mean(|draw| draw.node.0)?.value - (9.0 + 7.0 * 1.0) / 8.0).abs() < 1e-12);
    /// assert_eq!(pool.scale(), Scale::Absolute);
    /// # Ok::<(), walkest_estimate::EstimateError>(())
    /// ```
    pub fn pool(samples: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let weighed = |(share, sample): (f64, Self)| (share, sample.weight(), sample);
        let mut samples: Vec<_> = samples.into_iter().map(weighed).collect();
        // A weight that is not a number stays, so that every estimate reports it.
        samples.retain(|&(share, weight, _)| share > 0.0 && (weight > 0.0 || weight.is_nan()));
        let has = |scale| samples.iter().any(|(.., sample)| sample.scale == scale);
        let scale = [Scale::Uncorrected, Scale::Absolute]
            .into_iter()
            .find(|&scale| has(scale))
            .unwrap_or(Scale::Relative);
        let gives_size = |sample: &Self| scale != Scale::Absolute || sample.scale == scale;
        let (mut shares, mut size_shares, mut sizes) = (0.0, 0.0, 0.0);
        for (share, weight, sample) in &samples {
            shares += share;
            if gives_size(sample) {
                (size_shares, sizes) = (size_shares + share, sizes + share * weight);
            }
        }

        let mut pool = Self::new(scale, []);
        pool.parts.truncate(usize::from(samples.is_empty()));
        for (share, weight, mut sample) in samples {
            let size_share = f64::from(gives_size(&sample)) * share * weight / sizes;
            pool.parts.extend(sample.parts.iter().map(|part| Part {
                size_share: part.size_share * size_share,
                ..*part
            }));
            let factor = (share / shares) * (sizes / size_shares / weight);
            sample.series.iter_mut().for_each(|one| one.rescale(factor));
            pool.series.append(&mut sample.series);
            if share / shares >= THRESHOLDS.minor_share {
                pool.doubt = pool.doubt.or(sample.doubt);
            }
        }
        pool
    }

    /// The same sample, with a doubt that every estimate from it inherits.
    #[must_use]
    pub fn doubted(self, doubt: Option<Doubt>) -> Self {
        Self {
            doubt: doubt.or(self.doubt),
            ..self
        }
    }

    /// The same sample, whose intervals have this confidence level.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The doubt that every estimate from it inherits: one that it was given, or else one that
    /// comes of how its chains mix.
    pub fn doubt(&self) -> Option<Doubt> {
        let check = || self.major_parts().find_map(mixing::doubt);
        self.doubt.or_else(|| *self.mixing.get_or_init(check))
    }

    /// The same sample without this share of the head of each chain. The parts of a pool keep
    /// their shares.
    #[must_use]
    pub fn burn_in(mut self, share: f64) -> Self {
        for part in Vec::from_iter(self.part_ranges()) {
            let series = &mut self.series[part];
            let before = weight(series);
            series.iter_mut().for_each(|one| one.burn_in(share));
            let factor = before / weight(series);
            if factor.is_normal() && (self.parts.len() > 1 || self.scale == Scale::Absolute) {
                series.iter_mut().for_each(|one| one.rescale(factor));
            }
        }
        self.mixing.take();
        self
    }

    /// What its weights add up to.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// Its series.
    pub fn series(&self) -> &[Series<D>] {
        &self.series
    }

    /// Every draw, series by series.
    pub fn draws(&self) -> impl Iterator<Item = D> {
        self.series.iter().flat_map(Series::draws).copied()
    }

    pub(crate) fn weight(&self) -> f64 {
        weight(&self.series)
    }

    pub(crate) fn is_exact(&self) -> bool {
        let is_exact = |series: &Series<D>| series.design() == Design::Exact;
        !self.series.is_empty() && self.series.iter().all(is_exact)
    }

    /// The series of each part, as a range of them all.
    pub(crate) fn part_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().scan(0, |end, part| {
            *end += part.series;
            Some(*end - part.series..*end)
        })
    }

    /// Whether the part that has these series weighs too little for its checks to count.
    pub(crate) fn is_minor(&self, series: Range<usize>) -> bool {
        let parts = || self.part_ranges().map(|part| weight(&self.series[part]));
        self.parts.len() > 1 && {
            let own = weight(&self.series[series]);
            own < THRESHOLDS.minor_share * self.weight() && parts().any(|other| other > own)
        }
    }

    /// Whether the size of the population rests on `part`.
    pub(crate) fn gives_size(&self, part: &Part) -> bool {
        self.scale == Scale::Absolute && part.size_share >= THRESHOLDS.minor_share
    }

    /// The series of each part whose checks count.
    pub(crate) fn major_parts(&self) -> impl Iterator<Item = &[Series<D>]> {
        let major = self.part_ranges().filter(|p| !self.is_minor(p.clone()));
        major.map(|part| &self.series[part])
    }

    pub(crate) fn set_scale(&mut self, scale: Scale) {
        self.scale = scale;
    }

    /// A sample of other series, with the doubt that this one has.
    pub(crate) fn with_series(&self, series: Vec<Series<D>>) -> Self {
        Self {
            doubt: self.doubt(),
            level: self.level,
            bias: self.bias,
            mixing: OnceLock::from(None),
            ..Self::new(self.scale, series)
        }
    }

    /// The same sample of other items, with the doubt that this one has.
    pub(crate) fn map<E>(&self, mut convert: impl FnMut(&D) -> E) -> Sample<E> {
        Sample {
            scale: self.scale,
            series: self.series.iter().map(|s| s.map(&mut convert)).collect(),
            parts: self.parts.clone(),
            doubt: self.doubt(),
            level: self.level,
            bias: self.bias,
            frame: self.frame,
            adjustment: None,
            mixing: OnceLock::from(None),
        }
    }
}

fn weight<D: Weighted>(series: &[Series<D>]) -> f64 {
    series.iter().map(Series::weight).sum()
}
