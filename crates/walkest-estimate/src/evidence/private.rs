//! Private nodes, as non-response: weighting classes by stated degree.
//!
//! A method asks for a list without knowing whether it is private. So among the nodes of one degree
//! that it asked for, the private ones are to the public ones as they are in the network.

use walkest_graph::{Cache, Graph, List, Map, NodeId, Status, View};

use super::{Evidence, Purpose};
use crate::adjustment::Correction;
use crate::checks::THRESHOLDS;
use crate::{Design, Doubt, Draw, Estimate, EstimateError, Sample, Series};

type Result<T> = std::result::Result<T, EstimateError>;

/// A class is the degrees within a factor of two, or more until it has this many nodes: the usual
/// least size of a weighting class.
const LEAST_CLASS: usize = 30;
/// Privacy is clustered if its correlation between two entries of a list is over the first number,
/// and over the second number of standard errors.
const CLUSTERED: (f64, f64) = (0.03, 4.0);

/// The nodes whose lists were asked for, in classes.
struct Classes {
    /// Each node in the order fetched, with its class and whether it is private.
    asked: Vec<(NodeId, usize, bool)>,
    /// The least degree of each class after the first.
    starts: Vec<usize>,
    /// The public and the private nodes in each.
    counts: Vec<[usize; 2]>,
}

impl Classes {
    /// Each node comes with its degree, and whether it is private.
    fn new(nodes: &[(NodeId, usize, bool)]) -> Self {
        let mut octaves = [0; usize::BITS as usize];
        (nodes.iter()).for_each(|node| octaves[node.1.max(1).ilog2() as usize] += 1);
        let (mut starts, mut held, mut left) = (Vec::new(), 0, nodes.len());
        for (octave, count) in octaves.into_iter().enumerate() {
            if held >= LEAST_CLASS && left >= LEAST_CLASS {
                starts.push(1 << octave);
                held = 0;
            }
            (held, left) = (held + count, left - count);
        }
        let mut classes = Self {
            asked: Vec::new(),
            counts: vec![[0; 2]; starts.len() + 1],
            starts,
        };
        for &(node, degree, is_private) in nodes {
            let class = classes.of(degree);
            classes.counts[class][usize::from(is_private)] += 1;
            classes.asked.push((node, class, is_private));
        }
        classes
    }

    fn of(&self, degree: usize) -> usize {
        self.starts.partition_point(|&start| start <= degree)
    }

    /// Whether private nodes share neighbours more than chance has it, by the join count of their
    /// residuals. They then link to each other too, and are met less often than their degrees say.
    fn are_clustered(&self, cache: &Cache) -> bool {
        let residual = |(order, &(node, class, is_private)): (usize, &(NodeId, usize, bool))| {
            let [public, private] = self.counts[class].map(|count| count as f64);
            (
                node,
                (order, f64::from(is_private) - private / (public + private)),
            )
        };
        let residuals: Map<_, _> = self.asked.iter().enumerate().map(residual).collect();
        let (mut products, mut squares, mut variance) = (0.0, 0.0, 0.0);
        for (order, &(node, ..)) in self.asked.iter().enumerate() {
            // The neighbour that led to a node is public, so only those asked for later count.
            let list = cache.neighbors(node).unwrap_or_default().iter();
            let later = list
                .filter_map(|v| residuals.get(v))
                .filter(|r| r.0 > order);
            let add = |sums: [f64; 4], &(_, r): &(usize, f64)| {
                [
                    sums[0] + 1.0,
                    sums[1] + r,
                    sums[2] + r * r,
                    sums[3] + r.powi(4),
                ]
            };
            let [count, sum, square, fourth] = later.fold([0.0; 4], add);
            if count > 1.0 {
                products += (sum * sum - square) / (count * (count - 1.0));
                squares += square / count;
                variance += 2.0 * (square * square - fourth) / (count * (count - 1.0)).powi(2);
            }
        }
        products > CLUSTERED.0 * squares && products > CLUSTERED.1 * variance.sqrt()
    }
}

/// # Private nodes
impl<K, P> Evidence<'_, K, P> {
    /// The share of nodes that hide their list, among the population and the private nodes that it
    /// lists; or among all ids in use, if the method only draws ids.
    ///
    /// # Errors
    /// As for [`including_private`](Self::including_private).
    pub fn private(&self) -> Result<Estimate> {
        let everyone = self.including_private()?;
        // What lists state says nothing of this, and stated draws cancel.
        let sample = everyone
            .drawn
            .fetched
            .as_ref()
            .filter(|_| everyone.census.is_none());
        let sample = sample.unwrap_or(everyone.usual(Purpose::Means));
        sample.mean(|draw| !draw.stated && self.is_private(draw.node))
    }

    /// The same evidence with the private nodes in its sample of nodes, for figures of what they do
    /// show: a public profile, or a count.
    ///
    /// Each private node weighs as much as the public nodes of about its stated degree do on average.
    /// That takes it to link to private nodes no more than they do. Where the crawl shows otherwise,
    /// every estimate is [doubted](Doubt::PrivateClusters). Drawn ids need no such assumption.
    ///
    /// # Errors
    /// If the method follows links and the network does not state the counts of private nodes, or if
    /// all the nodes of some degrees are private.
    pub fn including_private(&self) -> Result<Self> {
        let (cache, sample) = (self.crawl.cache(), self.usual(Purpose::Means));
        if self.is_second_phase {
            return Err(EstimateError::Undefined(
                "no private node has a label: include them before selecting",
            ));
        }
        let private = || {
            cache
                .fetched()
                .iter()
                .copied()
                .filter(|&v| self.is_private(v))
        };
        if sample.is_exact() {
            let nodes = sample.draws().map(|draw| draw.node).chain(private());
            let census = Sample::census(nodes).at_level(sample.level);
            return Ok(self.of_sample(census.doubted(sample.doubt())));
        }
        if private().next().is_none() {
            return Ok(self.clone());
        }
        let classes = self.classes()?;
        let doubt = if classes
            .counts
            .iter()
            .any(|&[public, _]| public < THRESHOLDS.least_hits)
        {
            Some(Doubt::TooFewDraws)
        } else {
            classes
                .are_clustered(cache)
                .then_some(Doubt::PrivateClusters)
        };
        let widen = |sample: &Sample| Ok(self.with_private(sample, &classes)?.doubted(doubt));
        let mut evidence = self.of_sample(widen(sample)?);
        let fetched = self.drawn.fetched.as_ref();
        evidence.drawn.fetched = fetched.and_then(|sample| widen(sample).ok());
        Ok(evidence)
    }

    /// Whether `node` hides its list, or gave an empty one although a link led to it.
    pub(super) fn is_private(&self, node: NodeId) -> bool {
        let cache = self.crawl.cache();
        let is_empty = || cache.neighbors(node).is_ok_and(<[_]>::is_empty);
        match cache.status(node) {
            Status::Listed => self.drawn.connected && cache.view() != View::Out && is_empty(),
            status => status == Status::Private,
        }
    }

    fn classes(&self) -> Result<Classes> {
        let cache = self.crawl.cache();
        let is_partly_read =
            |&v: &NodeId| !cache.has(v) && cache.pages(v, List::Following).head_pages() > 0;
        let partly_read = (0..self.crawl.seen() as u32)
            .map(NodeId)
            .filter(is_partly_read);
        let is_member = |&v: &NodeId| match cache.status(v) {
            Status::Listed => cache.view() == View::Out || cache.degree(v) != Ok(0),
            status => status == Status::Unfetched,
        };
        let asked = cache.fetched().iter().copied().chain(partly_read);
        let asked = asked.filter(|v| self.is_private(*v) || is_member(v));

        // If ids alone were drawn, every node had the same chance, whatever its degree.
        let drawn = &self.drawn;
        let is_uniform =
            drawn.nodes.frame.is_some() && drawn.entries.is_none() && drawn.distances.is_empty();
        let node = |v| match (is_uniform, self.is_private(v)) {
            (true, is_private) => Some((v, 1, is_private)),
            (false, true) => Some((v, cache.stated_degree(v)?, true)),
            (false, false) => Some((v, self.class_degree(v), false)),
        };
        let nodes = asked.map(node).collect::<Option<Vec<_>>>();
        Ok(Classes::new(&nodes.ok_or(EstimateError::Undefined(
            "private nodes can be counted only from their stated counts, or by drawing ids",
        ))?))
    }

    /// The degree of a public node, on the same footing as that of a private one.
    fn class_degree(&self, node: NodeId) -> usize {
        (self.crawl.stated_degree(node)).unwrap_or_else(|| self.crawl.node(node).degree())
    }

    /// `sample`, and a series with a unit for each node asked for, which is empty for a public one.
    ///
    /// In a class whose public nodes weigh `A` and of which `n` were asked for, a private node weighs
    /// `A / n`. The correction passes on the errors of `A` and of `n`.
    fn with_private(&self, sample: &Sample, classes: &Classes) -> Result<Sample> {
        let public = sample.terms(|draw| Ok(Some(classes.of(self.class_degree(draw.node)))))?;
        let weight = |class| public.sum(|&own| f64::from(own == class));
        let weights = Vec::from_iter((0..classes.counts.len()).map(weight));
        let each = |class: usize| weights[class].value / classes.counts[class][0] as f64;

        let mut series = Series::new(Design::Independent);
        for &(node, class, is_private) in &classes.asked {
            if is_private && !(each(class).is_finite() && each(class) > 0.0) {
                return Err(EstimateError::Undefined(
                    "no public node in the sample has about the degree of some private ones",
                ));
            }
            series.push(is_private.then(|| Draw::new(node, each(class))));
        }
        let mut layout = public.layout.clone();
        layout.extend(&series);
        let padded = weights
            .iter()
            .map(|a| a.clone().padded(layout.batches()).influence);
        let mut directions = Vec::from_iter(padded);
        for (unit, &(_, class, _)) in classes.asked.iter().enumerate().filter(|(_, v)| !v.2) {
            directions[class][layout.batch(sample.series().len(), unit)] -= each(class);
        }
        let mut correction = Correction::new(directions);
        for &(node, class, _) in classes.asked.iter().filter(|node| node.2) {
            correction.set(node, || [(class, weights[class].value.recip())]);
        }
        sample.adjusted(|_| Some(1.0), Some(series), layout, correction)
    }
}
