//! Two-phase sampling, for labels that are too costly to get for every node.

use std::fmt;

use walkest_graph::{Map, Node, NodeId, Set, Stream};

use super::{Evidence, Purpose};
use crate::adjustment::Correction;
use crate::linear::Linear;
use crate::terms::{Term, checked};
use crate::{Design, Draw, Estimate, EstimateError, Sample, Series, Value};

type Result<T> = std::result::Result<T, EstimateError>;
type Guess<'a, K, P> = Box<dyn Fn(Node<'_, K, P>) -> Option<f64> + Send + Sync + 'a>;

/// The stream of a seed that the selection uses. A survey's chains and tasks have lower ones.
const STREAM: u64 = u64::MAX - 1;

/// The nodes to label, chosen from a survey's sample by [`Evidence::select`].
///
/// Label its [`nodes`](Self::nodes), and then estimate with [`mean`](Self::mean) or
/// [`evidence`](Self::evidence). Their intervals allow for the crawl and for the selection.
pub struct SecondPhase<'a, K, P = ()> {
    first: Evidence<'a, K, P>,
    /// Each with its chance of being selected.
    selected: Vec<(NodeId, f64)>,
    guesses: Vec<Guess<'a, K, P>>,
}

/// # Costly labels
impl<'a, K, P> Evidence<'a, K, P> {
    /// Selects `count` different nodes to label, or all of the sample's if it has fewer. Where lists
    /// or lookups show profiles, some may be known by those alone.
    ///
    /// A node's chance is in proportion to its weight, so the selection is close to a uniform sample of
    /// the population. It is systematic, in the order drawn. The same sample, count and `seed` give
    /// the same nodes, so a restored survey can take the labels back.
    ///
    /// # Errors
    /// If `count` is 0, or there are no samples yet.
    pub fn select(&self, count: usize, seed: u64) -> Result<SecondPhase<'a, K, P>> {
        if count == 0 {
            return Err(EstimateError::BadArgument(
                "at least one node must be labelled",
            ));
        }
        // A stated node is weighted by its stated degree.
        let sample = self.sample_for(Purpose::Means, self.audit(|node| node.degree()))?;
        let nodes = sample.terms(|_| Ok(Some(())))?.by_source().into_iter();
        let mut sizes = Vec::from_iter(nodes.map(|(node, own)| (node, size(&own))));
        sizes.retain(|&(_, size)| size > 0.0);
        sizes.first().ok_or(EstimateError::NoSamples)?;

        let scale = chance_per_size(sizes.iter().map(|node| node.1).collect(), count);
        let mut position = Stream::new(seed, STREAM).unit();
        let mut selected = Vec::new();
        for (node, size) in sizes {
            let chance = (scale * size).min(1.0);
            position += chance;
            if position >= 1.0 && selected.len() < count {
                position -= 1.0;
                selected.push((node, chance));
            }
        }
        Ok(SecondPhase {
            first: self.of_sample(sample.into_owned()),
            selected,
            guesses: Vec::new(),
        })
    }
}

/// A node's weight, without the control variates that cancel within a batch.
fn size(terms: &[Term<()>]) -> f64 {
    let net = |batch: &[Term<()>]| batch.iter().map(|term| term.weight).sum::<f64>().abs();
    terms.chunk_by(|a, b| a.batch == b.batch).map(net).sum()
}

/// The `c` for which the chances `min(1, c size)` add up to `count`.
fn chance_per_size(mut sizes: Vec<f64>, count: usize) -> f64 {
    if count >= sizes.len() {
        return f64::INFINITY;
    }
    sizes.sort_unstable_by(f64::total_cmp);
    let (mut left, mut scale) = (0.0, 0.0);
    for (below, &size) in sizes.iter().enumerate() {
        left += size;
        // All larger nodes are certain, and the others share the labels that remain.
        let labels = (count + below + 1).saturating_sub(sizes.len()) as f64;
        if labels * size <= left {
            scale = labels / left;
        }
    }
    scale
}

impl<'a, K, P> SecondPhase<'a, K, P> {
    /// The nodes to label.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'a, K, P>> {
        (self.selected.iter()).map(|&(node, _)| self.first.node(Draw::new(node, 1.0)))
    }

    /// Adds a cheap guess at the label, which is known for all fetched nodes.
    ///
    /// The labelled nodes are calibrated to its mean in the whole sample. That is the regression
    /// estimator, or prediction-powered inference with a tuned weight: a good guess narrows the
    /// intervals, and a bad one gets no weight. It must not have been trained on these labels.
    #[must_use]
    pub fn guess<V: Value>(
        mut self,
        guess: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a,
    ) -> Self {
        self.guesses
            .push(Box::new(move |node| guess(node).number()));
        self
    }

    /// The mean of `label`. For a `bool` it is a share.
    ///
    /// # Errors
    /// As for [`evidence`](Self::evidence), where `None` is a missing label.
    pub fn mean<V: Value>(&self, label: impl Fn(Node<'_, K, P>) -> V) -> Result<Estimate> {
        self.evidence(|node| label(node).number().is_some())?
            .mean(label)
    }

    /// The evidence of the selected nodes alone, for any figure of nodes that reads their labels.
    ///
    /// # Errors
    /// If a selected node [lacks its label](EstimateError::MissingLabels), or a guess is not finite.
    pub fn evidence(
        &self,
        has_label: impl Fn(Node<'_, K, P>) -> bool,
    ) -> Result<Evidence<'a, K, P>> {
        let missing = self.nodes().filter(|&node| !has_label(node)).count();
        if missing > 0 {
            let selected = self.selected.len();
            return Err(EstimateError::MissingLabels { missing, selected });
        }
        let first = &self.first.drawn.nodes;
        if first.is_exact() && self.selected.iter().all(|&(_, chance)| chance == 1.0) {
            return Ok(self.first.clone());
        }
        let mut ranges = Vec::new();
        for guess in &self.guesses {
            self.first
                .sample_for(Purpose::Means, self.first.audit(guess))?;
            let values = || self.nodes().filter_map(guess);
            ranges.push(values().reduce(f64::min).zip(values().reduce(f64::max)));
        }
        let auxiliary = |draw| {
            let mut row = vec![1.0];
            for (guess, range) in self.guesses.iter().zip(&ranges) {
                // Beyond the labelled nodes' range, a wild guess would be taken at its word.
                let value = checked(guess(self.first.node(draw)))?.zip(*range);
                let value = value.map(|(value, (low, high))| value.min(high).max(low) - low);
                row.extend([value.unwrap_or(0.0), f64::from(value.is_none())]);
            }
            Ok(row)
        };
        let (targets, _) = first.auxiliary_totals(&auxiliary)?;
        let second = subsample(first, &self.selected)?.calibrated(&auxiliary, &targets)?;
        let selected = Set::from_iter(self.selected.iter().map(|node| node.0));
        let mut evidence = self.first.of_sample(second);
        (evidence.drawn.imputed).retain(|draw| selected.contains(&draw.node));
        evidence.is_second_phase = true;
        Ok(evidence)
    }
}

/// The draws of the `selected` nodes, each weight divided by the node's chance `p`.
///
/// The selection adds the variance `sum (1 - p) (W z / p)^2`, where `W` is a node's whole weight. The
/// first phase's contrasts already see the part of it that `sum_r c_r^2` stands for in place of `W^2`.
/// The rest goes into a series of its own.
fn subsample(first: &Sample, selected: &[(NodeId, f64)]) -> Result<Sample> {
    let chances: Map<_, _> = selected.iter().copied().collect();
    let terms = first.terms(|draw| Ok(chances.contains_key(&draw.node).then_some(())))?;
    let mut series = Series::new(Design::Independent);
    selected.iter().for_each(|_| series.push([]));
    let mut layout = terms.layout.clone();
    let (batches, shares) = layout.extend(&series);
    layout.make_random();

    let direction = |batch| {
        let less_mean = batches.clone().zip(&shares).map(|(b, share)| (b, -share));
        Linear::sum(layout.batches(), less_mean.chain([(batch, 1.0)])).influence
    };
    let mut correction = Correction::new(batches.clone().map(direction).collect());
    let nodes = terms.by_source().into_iter();
    for (place, (node, own)) in nodes.filter(|(node, _)| chances[node] < 1.0).enumerate() {
        let (chance, own) = (chances[&node], terms.sum_over(&own, |()| 1.0));
        let deviations = terms.layout.deviations(&own.influence);
        let seen = deviations
            .iter()
            .map(|x| (x / own.value).powi(2))
            .sum::<f64>();
        let unseen = ((1.0 - chance) * (1.0 - seen).max(0.0)).sqrt();
        // Neighbours in the order drawn are alike, so they go to different batches.
        correction.set(node, || [(place % batches.len(), unseen)]);
    }
    let factor = |draw: Draw| chances.get(&draw.node).map(|chance| chance.recip());
    first.adjusted(factor, Some(series), layout, correction)
}

impl<K, P> fmt::Debug for SecondPhase<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecondPhase").finish_non_exhaustive()
    }
}
