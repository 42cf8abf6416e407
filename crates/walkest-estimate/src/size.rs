//! The number of nodes and of edges, and totals.

use walkest_graph::{Graph, Set};

use crate::checks::THRESHOLDS;
use crate::interval::Spread;
use crate::linear::Linear;
use crate::overlap;
use crate::terms::Terms;
use crate::{Doubt, Draw, Estimate, EstimateError, Level, Links, Overlap, Sample, Scale, Value};

/// Whether every entry of a list is a link that a walk could cross.
#[derive(Debug, Clone, Copy)]
pub enum Openness<'a> {
    /// Yes: no node is private, and no list is one-way.
    Open,
    /// No, and these links tell what share of the entries is open.
    Measured(&'a Links),
    /// No, and the share is not known. Only repeats can then give a size, and nothing gives edges.
    Unknown,
}

/// The size of the population that a sample was drawn from. It costs no query.
///
/// Where the weights are [absolute](Scale::Absolute), their sum is the number of nodes. Otherwise
/// it comes from how often draws [overlap](Overlap). Over the pairs `(i, j)` of draws that are far
/// apart in time, with `A_ij` 1 if they are linked,
///
/// ```text
/// nodes = sum w_i d_i w_j / sum w_i w_j A_ij
/// ```
///
/// For common neighbours, `A_ij` is their number and `d_i` is squared. For repeats, `A_ij` is 1 if
/// they are the same node and `d_i` is dropped. Induced edges and the margin in time are from Kurant,
/// Butts and Markopoulou, "Graph Size Estimation" (arXiv:1210.0460), and common neighbours from Katzir
/// and Hardiman, "Estimating Clustering Coefficients and Size of Social Networks via Random Walk"
/// (ACM Transactions on the Web 9, 2015).
///
/// ```
/// use walkest_estimate::{Openness, Sample, Size};
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Stationary, walkers::NonBacktracking};
///
/// let graph = generate::barabasi_albert(20_000, 8, 1)?;
/// let mut chain = NonBacktracking.visits(NodeId(0), Stream::new(1, 0)).burn_in(20);
/// let sample = Sample::of_chains([chain.iter(&graph).take(1000)]);
/// let size = Size::new(&sample, &graph, Openness::Open)?;
/// assert!((15_000.0..25_000.0).contains(&size.nodes()?.value));
/// assert!((120_000.0..200_000.0).contains(&size.edges()?.value));
/// assert!((7000.0..13_000.0).contains(&size.total(|draw| draw.node.0 % 2 == 0)?.value));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Size<'a> {
    sample: &'a Sample,
    /// Each draw's degree.
    degrees: Terms<f64>,
    /// The number of nodes for each unit of weight, were every entry open. `None` if it is 1.
    scale: Option<Linear>,
    /// The share of entries that are open, with its relative error.
    open: Option<(f64, Spread)>,
    /// The power of that share by which the size must be multiplied.
    open_power: i32,
    /// The nodes that are known to exist.
    known: f64,
    /// The least relative standard error that the number of nodes can have.
    least_error: f64,
    doubt: Option<Doubt>,
}

fn degree(graph: &impl Graph, draw: Draw) -> f64 {
    let (listed, stated) = (graph.degree(draw.node).ok(), graph.stated_degree(draw.node));
    let degree = if draw.stated {
        stated.or(listed)
    } else {
        listed.or(stated)
    };
    degree.unwrap_or(0) as f64
}

impl<'a> Size<'a> {
    /// The size by the best means that the sample has: its weights if they are absolute, or else
    /// induced edges, or common neighbours where those are too few.
    ///
    /// # Errors
    /// [`EstimateError::NoOverlap`], with a lower bound, if no two draws overlap. Also if there are
    /// no draws, or `graph` lacks the list of one.
    pub fn new(
        sample: &'a Sample,
        graph: &impl Graph,
        openness: Openness<'_>,
    ) -> Result<Self, EstimateError> {
        if sample.scale() == Scale::Absolute {
            let mut size = Self::unscaled(sample, graph, openness)?;
            size.doubt = size.doubt_of(sample.weight());
            return Ok(size);
        }
        let by = |overlap| Self::by(overlap, sample, graph, openness);
        let roughness =
            |size: &Result<Self, _>| size.as_ref().map_or(f64::INFINITY, Self::roughness);
        match openness {
            Openness::Unknown => by(Overlap::Repeats),
            Openness::Measured(_) => by(Overlap::InducedEdges),
            Openness::Open => {
                let induced = by(Overlap::InducedEdges);
                if roughness(&induced) <= THRESHOLDS.rough_size {
                    return induced;
                }
                let common = by(Overlap::CommonNeighbors);
                if roughness(&common) < roughness(&induced) {
                    common
                } else {
                    induced
                }
            }
        }
    }

    /// The size from one kind of overlap.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if closed links rule out that kind.
    pub fn by(
        overlap: Overlap,
        sample: &'a Sample,
        graph: &impl Graph,
        openness: Openness<'_>,
    ) -> Result<Self, EstimateError> {
        let check = match (overlap, openness) {
            (Overlap::Repeats, _) | (_, Openness::Open) => false,
            (Overlap::InducedEdges, Openness::Measured(_)) => true,
            _ => return Err(EstimateError::ClosedLinks),
        };
        let mut size = Self::unscaled(sample, graph, openness)?;
        let at_least = size.known;
        let nodes = overlap::nodes(sample, graph, overlap, check)?;
        let (nodes, batches) = nodes.ok_or(EstimateError::NoOverlap { at_least })?;
        size.scale = Some(&nodes / &size.degrees.layout.observed(size.degrees.weight()?));
        size.open_power = i32::from(check);
        if overlap == Overlap::Repeats {
            size.least_error = size.error_of_repeats(nodes.value);
        }
        let is_guess =
            size.roughness() > THRESHOLDS.guessed_size || batches < THRESHOLDS.overlap_batches;
        size.doubt = size
            .doubt_of(nodes.value)
            .or(is_guess.then_some(Doubt::TooFewDraws));
        Ok(size)
    }

    /// The same size, for totals over `sample`: the draws that gave it, with their weights changed.
    pub(crate) fn for_adjusted(
        self,
        sample: &'a Sample,
        graph: &impl Graph,
        openness: Openness<'_>,
    ) -> Result<Self, EstimateError> {
        let own = Self::unscaled(sample, graph, openness)?;
        let batches = own.degrees.layout.batches();
        Ok(Self {
            scale: self.scale.map(|scale| scale.padded(batches)),
            open_power: self.open_power,
            doubt: self.doubt,
            ..own
        })
    }

    fn unscaled(
        sample: &'a Sample,
        graph: &impl Graph,
        openness: Openness<'_>,
    ) -> Result<Self, EstimateError> {
        let open = match openness {
            Openness::Open => Some((1.0, Spread::exact(sample.level))),
            Openness::Measured(links) => {
                let share = &links.terms.sum(|_| 1.0) / &links.listed;
                let spread = links.terms.layout.spread(&share);
                Some((
                    share.value,
                    if share.value > 0.0 {
                        spread.times(share.value.recip())
                    } else {
                        spread
                    },
                ))
            }
            Openness::Unknown => None,
        };
        let degrees = sample.numbers(|draw| degree(graph, draw))?;
        let visited = sample.draws().filter(|draw| !draw.stated);
        Ok(Self {
            sample,
            degrees,
            scale: None,
            open,
            open_power: 0,
            least_error: 0.0,
            known: visited.map(|draw| draw.node).collect::<Set<_>>().len() as f64,
            doubt: None,
        })
    }

    /// Doubts a size that is far below the number of nodes drawn, some of which may be private.
    fn doubt_of(&self, nodes: f64) -> Option<Doubt> {
        let drawn: Set<_> = self.sample.observed().map(|draw| draw.node).collect();
        (2.0 * nodes < drawn.len() as f64).then_some(Doubt::Growing)
    }

    /// The relative error of a count of repeats among this many `nodes`: `sqrt(2 nodes) / n`, with
    /// Kish's count `n` of the draws. Repeats of the heaviest draws are rare, so a sample seldom shows it.
    fn error_of_repeats(&self, nodes: f64) -> f64 {
        let mut terms: Vec<_> = self.degrees.terms.iter().enumerate().collect();
        terms.retain(|(_, term)| self.degrees.layout.is_random(term.batch));
        terms.sort_by_key(|(_, term)| (term.batch, term.source));
        // A control variate cancels against the other terms of its node.
        let groups = terms.chunk_by(|a, b| (a.1.batch, a.1.source) == (b.1.batch, b.1.source));
        let mut weights: Vec<(usize, f64)> = groups
            .map(|same| (same[0].0, same.iter().map(|t| t.1.weight).sum()))
            .collect();
        weights.sort_by_key(|&(first, _)| first);
        let sum = |power| weights.iter().map(|(_, w)| w.powi(power)).sum::<f64>();
        (2.0 * nodes).sqrt() * sum(2) / sum(1).powi(2)
    }

    fn scaled(&self, sum: Linear) -> Linear {
        self.scale
            .as_ref()
            .map_or_else(|| sum.clone(), |scale| &sum * scale)
    }

    /// The relative standard error of the number of nodes.
    fn roughness(&self) -> f64 {
        let nodes = self.scaled(self.degrees.sum(|_| 1.0));
        let spread = self.degrees.layout.spread(&nodes);
        (spread.variance.sqrt() / nodes.value).max(self.least_error)
    }

    /// What a weighted sum is multiplied by, with this power of the open share.
    fn expansion(&self, open_power: i32) -> f64 {
        let scale = self.scale.as_ref().map_or(1.0, |scale| scale.value);
        scale * self.open.map_or(1.0, |(open, _)| open.powi(open_power))
    }

    /// The total that a weighted `sum` stands for, times this power of the open share, and its error.
    fn expand(&self, sum: Linear, open_power: i32) -> Result<(f64, Spread), EstimateError> {
        let total = self.scaled(sum);
        let mut spread = self.degrees.layout.spread(&total).doubting(self.doubt);
        if self.scale.is_some() && spread.variance > 0.0 {
            // Linearisation counts the noise of each pair twice, which allows for its skewness.
            let least = self.least_error * total.value.abs() / spread.variance.sqrt();
            spread.widening = least.max(1.0);
        }
        if self.degrees.layout.has_rounds() && self.scale.is_none() {
            let error = self.roughness();
            let unseen = THRESHOLDS.size_skew * error.min(1.0).powi(2) * total.value.abs();
            spread.unseen[usize::from(total.value > 0.0)] += unseen;
            let is_guess = error > THRESHOLDS.guessed_total;
            spread = spread.doubting(is_guess.then_some(Doubt::TooFewDraws));
        }
        if open_power == 0 {
            return Ok((total.value, spread));
        }
        let (open, open_spread) = self.open.ok_or(EstimateError::ClosedLinks)?;
        let factor = open.powi(open_power);
        let value = total.value * factor;
        Ok((
            value,
            spread
                .times(factor)
                .and(open_spread.times(value * f64::from(open_power))),
        ))
    }

    /// The number of nodes.
    ///
    /// # Errors
    /// If the weights do not add up to a positive number.
    pub fn nodes(&self) -> Result<Estimate, EstimateError> {
        if let Some(known) = self.sample.adjustment.as_ref().and_then(|past| past.size) {
            let exact = Spread::exact(self.sample.level);
            return exact.doubting(self.sample.doubt()).symmetric(known);
        }
        if let Some(nodes) = self
            .sample
            .size_by_trials()
            .filter(|_| self.scale.is_none())
        {
            return Ok(nodes?.at_least(self.known));
        }
        let (nodes, spread) = self.expand(self.degrees.weight()?, self.open_power)?;
        Ok(spread.proportional(nodes)?.at_least(self.known))
    }

    /// The number of links between nodes of the population: half the total of their degrees, times
    /// the share of list entries that are open.
    ///
    /// # Errors
    /// If that share is [unknown](Openness::Unknown).
    pub fn edges(&self) -> Result<Estimate, EstimateError> {
        self.links(&self.degrees, 0.5)
    }

    /// The number of links, from the `degrees` of its draws, where an open entry is this `share` of one.
    pub(crate) fn links(
        &self,
        degrees: &Terms<f64>,
        share: f64,
    ) -> Result<Estimate, EstimateError> {
        let (links, power) = (|degree: &f64| degree * share, self.open_power + 1);
        let (edges, spread) = self.expand(degrees.sum(links), power)?;
        // Links lead to hubs, so only a sample of ids can lack the tail of the degrees.
        let spread = match degrees.layout.is_from_frame() {
            true => degrees.with_tails(spread, self.expansion(power), links),
            false => spread,
        };
        // On a census, only rounding keeps the product from being whole.
        spread.proportional(if self.degrees.layout.is_exact() {
            edges.round()
        } else {
            edges
        })
    }

    /// The total of `value` over the nodes that have one: `nodes * sum w f / sum w`.
    ///
    /// # Errors
    /// If no draw has a value, or a value is not finite.
    pub fn total<V: Value>(&self, value: impl Fn(Draw) -> V) -> Result<Estimate, EstimateError> {
        let values = self.sample.numbers(value)?;
        values.weight()?;
        let (total, spread) = self.expand(values.sum(|&x| x), self.open_power)?;
        let spread = values.with_tails(spread, self.expansion(self.open_power), |&x| x);
        let spread = spread.doubting(values.rarity(values.hits(&values.terms, |&x| x != 0.0)));
        if values.terms.iter().all(|term| term.item >= 0.0) {
            spread.proportional(total)
        } else {
            spread.symmetric(total)
        }
    }
}

/// The number of nodes among `ids` possible ids, of which `tries` drawn uniformly gave `hits`.
///
/// It is `ids * hits / tries`, with Wilson's interval: the size that the UNI method of "Walking in
/// Facebook" gives at no further query. With no hit, the interval is an upper bound.
///
/// ```
/// let nodes = walkest_estimate::nodes_from_hits(1000, 22_000, 2_f64.powi(32))?;
/// assert_eq!((nodes.value / 1e6).round(), 195.0);
/// # Ok::<(), walkest_estimate::EstimateError>(())
/// ```
///
/// # Errors
/// If there was no try, there are more hits than tries, or `ids` is not positive.
pub fn nodes_from_hits(hits: u64, tries: u64, ids: f64) -> Result<Estimate, EstimateError> {
    binomial_size(Level::default(), hits, tries, ids)
}

impl Sample {
    /// The size by the hit rate, if this is a sample [of trials](Self::of_trials).
    pub(crate) fn size_by_trials(&self) -> Option<Result<Estimate, EstimateError>> {
        let (ids, trials) = (self.frame?, self.series().first()?);
        let (hits, tries) = (trials.draws().len() as u64, trials.units().len() as u64);
        let size = binomial_size(self.level, hits, tries, ids);
        Some(size.map(|size| size.doubted(self.doubt())))
    }
}

fn binomial_size(level: Level, hits: u64, tries: u64, ids: f64) -> Result<Estimate, EstimateError> {
    if hits > tries || !ids.is_normal() || ids < 0.0 {
        return Err(EstimateError::BadArgument(
            "there must be some ids, and no more hits than tries",
        ));
    }
    if tries == 0 {
        return Err(EstimateError::NoSamples);
    }
    let (rate, tries) = (hits as f64 / tries as f64, tries as f64);
    let binomial = Spread::new(rate * (1.0 - rate) / tries, tries - 1.0);
    let rate = Spread::exact(level).and(binomial).share(rate, tries)?;
    Ok(Estimate {
        effective_size: None,
        ..rate.times(ids)
    })
}
