//! How a sample's units fall into batches, and the variance of any figure of their sums.

use std::ops::Range;
use std::sync::Arc;

use walkest_graph::Set;

use crate::adjustment::Correction;
use crate::checks::THRESHOLDS;
use crate::draw::Weighted;
use crate::interval::Spread;
use crate::linear::Linear;
use crate::variance::{BATCHES, Chains, Rounds, Stratum};
use crate::{Design, Doubt, Level, Sample, Scale, Series};

/// One of the samples in a pool.
#[derive(Debug, Clone)]
struct Pooled {
    batches: Range<usize>,
    weight: f64,
    size_share: f64,
    is_minor: bool,
}

/// When the checks of a stratum count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Checked {
    Always,
    /// It has little of a pool's weight, but the size rests on it.
    InTotals,
    Never,
}

/// A sample cut into batches of consecutive units, so that any figure's error takes constant time.
///
/// Every variance is `sum_r (c_r . x)^2`, where `x` is the figure's influence by batch and the
/// contrasts `c_r` depend on the sample alone. [`deviations`](Self::deviations) is that linear map.
#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    pub(crate) doubt: Option<Doubt>,
    pub(crate) level: Level,
    /// See [`Spread::bias`].
    bias: f64,
    is_absolute: bool,
    /// Whether so many different nodes were drawn that a few of them are a rare group.
    pub(crate) has_many_sources: bool,
    /// Each series' batches, and its number of units.
    series: Vec<(Range<usize>, usize)>,
    /// The runs of batches that are independent of each other.
    strata: Vec<(Range<usize>, Stratum, Checked)>,
    /// The units in each batch, and their weight.
    units: Vec<f64>,
    weights: Vec<f64>,
    /// The batches that were not drawn at random, in order.
    exact: Vec<usize>,
    /// Those of them that were imputed.
    imputed: Vec<usize>,
    /// Empty unless several samples were pooled.
    parts: Vec<Pooled>,
    /// Empty unless the weights were changed after they were drawn.
    pub(crate) corrections: Vec<Arc<Correction>>,
}

impl Layout {
    /// For series of one design that have these numbers of units.
    pub(crate) fn of_units(design: Design, units: impl IntoIterator<Item = usize>) -> Self {
        let blank = |units| {
            let mut series: Series = Series::new(design);
            (0..units).for_each(|_| series.push([]));
            series
        };
        let mut layout = Self::default();
        layout.add(
            &Vec::from_iter(units.into_iter().map(blank)),
            Checked::Always,
        );
        layout
    }

    pub(crate) fn new<D: Weighted>(sample: &Sample<D>) -> Self {
        let mut sources = Set::default();
        let is_many =
            |draw: D| sources.insert(draw.source()) && sources.len() >= THRESHOLDS.least_lists;
        let mut layout = Self {
            has_many_sources: sample.draws().any(is_many),
            doubt: sample.doubt(),
            level: sample.level,
            bias: sample.bias,
            is_absolute: sample.scale() == Scale::Absolute,
            ..(sample.adjustment.as_ref()).map_or_else(Self::default, |past| past.layout.clone())
        };
        if sample.adjustment.is_some() {
            return layout;
        }
        for (series, part) in sample.part_ranges().zip(&sample.parts) {
            let (first, is_minor) = (layout.batches(), sample.is_minor(series.clone()));
            let checked = match (is_minor, sample.gives_size(part)) {
                (false, _) => Checked::Always,
                (true, true) => Checked::InTotals,
                (true, false) => Checked::Never,
            };
            layout.add(&sample.series()[series], checked);
            let weight = layout.weights[first..].iter().sum();
            if sample.parts.len() > 1 && weight != 0.0 {
                layout.parts.push(Pooled {
                    batches: first..layout.batches(),
                    weight,
                    size_share: part.size_share,
                    is_minor: is_minor && !layout.imputed.contains(&first),
                });
            }
        }
        layout
    }

    /// Adds the series of one part. Its chains share the first [`BATCHES`], laid end to end in
    /// groups, so chains that disagree widen the interval as one slow chain would.
    fn add<D: Weighted>(&mut self, all: &[Series<D>], checked: Checked) {
        let is_chain = |one: &&Series<D>| one.design() == Design::Chain && one.units().len() > 0;
        let (first, chains) = (self.batches(), all.iter().filter(is_chain).count());
        let chains = Chains::new(chains);
        if let Some(chains) = chains {
            let batches = self.reserve(BATCHES);
            self.strata
                .push((batches, Stratum::Chains(chains), checked));
        }
        let mut groups = chains.into_iter().flat_map(Chains::groups);
        for series in all {
            let units = series.units().len();
            let batches = match series.design() {
                _ if units == 0 => 0..0,
                Design::Chain => groups
                    .next()
                    .map_or(0..0, |group| first + group.start..first + group.end),
                Design::Independent => self.reserve(units.min(BATCHES)),
                Design::Rounds => self.reserve(units),
                Design::Exact | Design::Imputed => self.reserve(1),
            };
            self.series.push((batches.clone(), units));
            for (unit, draws) in series.units().enumerate() {
                let batch = self.batch(self.series.len() - 1, unit);
                self.units[batch] += 1.0;
                self.weights[batch] += draws.iter().map(D::weight).sum::<f64>();
            }
            let stratum = match series.design() {
                _ if units == 0 => continue,
                Design::Chain => continue,
                Design::Independent => Stratum::Independent,
                Design::Rounds => {
                    self.exact.extend(batches.clone().step_by(2));
                    let weights = &self.weights[batches.clone()];
                    Stratum::Rounds(Rounds::new(series.shares(), weights))
                }
                design @ (Design::Exact | Design::Imputed) => {
                    self.imputed
                        .extend((design == Design::Imputed).then_some(batches.start));
                    self.exact.push(batches.start);
                    continue;
                }
            };
            self.strata.push((batches, stratum, checked));
        }
    }

    /// Adds a series that is independent of the rest. Gives its batches, and their shares of its units.
    pub(crate) fn extend(&mut self, series: &Series) -> (Range<usize>, Vec<f64>) {
        let (first, all) = (self.batches(), series.units().len() as f64);
        self.add(std::slice::from_ref(series), Checked::Always);
        let shares = self.units[first..].iter().map(|units| units / all);
        (first..self.batches(), shares.collect())
    }

    /// Takes every batch to be random, as it is once its draws have been sub-sampled.
    pub(crate) fn make_random(&mut self) {
        self.exact.clear();
    }

    fn reserve(&mut self, count: usize) -> Range<usize> {
        let batches = self.batches()..self.batches() + count;
        self.units.resize(batches.end, 0.0);
        self.weights.resize(batches.end, 0.0);
        batches
    }

    pub(crate) fn batches(&self) -> usize {
        self.units.len()
    }

    pub(crate) fn batch(&self, series: usize, unit: usize) -> usize {
        let (batches, units) = &self.series[series];
        batches.start + (unit as u64 * batches.len() as u64 / *units as u64) as usize
    }

    pub(crate) fn is_random(&self, batch: usize) -> bool {
        self.exact.binary_search(&batch).is_err()
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.exact.len() == self.units.len() && self.imputed.is_empty()
    }

    /// The influence on `figure` of each batch that was drawn at random.
    pub(crate) fn random(&self, figure: &Linear) -> impl Iterator<Item = f64> {
        let batches = (0..self.batches()).filter(|&batch| self.is_random(batch));
        batches.map(|batch| figure.influence[batch])
    }

    pub(crate) fn has_rounds(&self) -> bool {
        let mut strata = self.strata.iter();
        strata.any(|(_, stratum, _)| matches!(stratum, Stratum::Rounds(_)))
    }

    /// `sum` without its imputed terms.
    pub(crate) fn observed(&self, mut sum: Linear) -> Linear {
        for &batch in &self.imputed {
            sum.value -= std::mem::take(&mut sum.influence[batch]);
        }
        sum
    }

    /// Whether all that was random was drawn independently from a frame of known size.
    pub(crate) fn is_from_frame(&self) -> bool {
        let mut strata = self.strata.iter();
        self.is_absolute && strata.all(|(_, stratum, _)| matches!(stratum, Stratum::Independent))
    }

    /// The influence of each batch's weight as it was before pooling. Raising it by `d` raises its
    /// part's total by `d W_b / W_p`, which the normalisation takes back and the size passes on.
    fn unpooled(&self, influence: &[f64]) -> Vec<f64> {
        let (mut unpooled, all) = (influence.to_vec(), influence.iter().sum::<f64>());
        for part in &self.parts {
            let own: f64 = influence[part.batches.clone()].iter().sum();
            let slope = (part.size_share * all - own) / part.weight;
            for batch in part.batches.clone() {
                unpooled[batch] += slope * self.weights[batch];
            }
        }
        unpooled
    }

    /// How far each minor part moves the figure. That bounds what its unchecked bias can do. Then
    /// the error of each imputed batch.
    fn shifts(&self, influence: &[f64]) -> impl Iterator<Item = f64> {
        let weight: f64 = self.parts.iter().map(|part| part.weight).sum();
        let mean = influence.iter().sum::<f64>() / weight;
        let minor = self.parts.iter().filter(|part| part.is_minor);
        let shift =
            move |p: &Pooled| influence[p.batches.clone()].iter().sum::<f64>() - p.weight * mean;
        let imputed = |&batch: &usize| THRESHOLDS.imputation_error * influence[batch];
        minor.map(shift).chain(self.imputed.iter().map(imputed))
    }

    /// `c_r . influence` for each contrast `c_r`.
    pub(crate) fn deviations(&self, influence: &[f64]) -> Vec<f64> {
        let unpooled = self.unpooled(influence);
        let of = |(batches, stratum, _): &(Range<usize>, Stratum, Checked)| {
            stratum.deviations(&unpooled[batches.clone()], &self.units[batches.clone()])
        };
        let within = self.strata.iter().flat_map(of);
        within.chain(self.shifts(influence)).collect()
    }

    /// The sampling error of `figure`.
    pub(crate) fn spread(&self, figure: &Linear) -> Spread {
        let unpooled = self.unpooled(&figure.influence);
        // Scaling all weights alike leaves a ratio as it is.
        let sum = |of: fn(f64) -> f64| figure.influence.iter().copied().map(of).sum::<f64>();
        let is_total = sum(|x| x).abs() > 1e-6 * sum(f64::abs);
        let of = |(batches, stratum, checked): &(Range<usize>, Stratum, Checked)| {
            let (parts, units) = (&unpooled[batches.clone()], &self.units[batches.clone()]);
            let spread = stratum.spread(parts, units);
            if *checked == Checked::Always || *checked == Checked::InTotals && is_total {
                stratum.checked(spread, parts, units)
            } else {
                spread
            }
        };
        let none = Spread::exact(self.level).doubting(self.doubt);
        let mut spread = self.strata.iter().map(of).fold(none, Spread::and);
        spread.variance += self.shifts(&figure.influence).map(|x| x * x).sum::<f64>();
        spread.bias = self.bias;
        spread
    }
}

impl<D: Weighted> Sample<D> {
    /// Every draw, with its batch.
    pub(crate) fn batched(&self, layout: &Layout) -> impl Iterator<Item = (usize, D)> {
        self.series().iter().enumerate().flat_map(move |(i, one)| {
            one.units().enumerate().flat_map(move |(unit, draws)| {
                let batch = layout.batch(i, unit);
                draws.iter().map(move |&draw| (batch, draw))
            })
        })
    }
}
