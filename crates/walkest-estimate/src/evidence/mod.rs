//! A crawl and what was drawn from it, checked and ready to estimate from.

mod audit;
mod calibration;
mod figures;
mod forecast;
mod pairs;
mod private;
mod relations;
mod replicates;
mod second_phase;
mod top;

pub use calibration::Known;
pub use replicates::{ReplicateRow, Replicates};
pub use second_phase::SecondPhase;
pub use top::{Top, mentions};

use std::fmt;
use std::sync::OnceLock;

use walkest_graph::{Crawl, Map, Node, NodeId};

use crate::checks::{THRESHOLDS, connectivity, reciprocity};
use crate::{Doubt, Draw, Drawn, Level, Sample, WeightedNode};

/// A crawl and what a method drew from it: the source of every estimate of a survey.
///
/// It chooses the burn-in and checks the crawl once, for all statistics. Every estimate that it
/// makes carries the resulting doubts, and is exact once the whole population has been fetched.
/// None makes a request.
pub struct Evidence<'a, K, P = ()> {
    pub(crate) crawl: &'a Crawl<K, P>,
    /// After the burn-in, and with the crawl's doubt on each sample.
    pub(crate) drawn: Drawn,
    census: Option<Sample>,
    burn_in: f64,
    lengths: Map<NodeId, [u32; 2]>,
    /// See [`contradicted`](crate::checks::auxiliary::contradicted).
    contradicted: OnceLock<f64>,
    /// Whether its nodes are only those that were selected for labels.
    is_second_phase: bool,
}

/// What a sample is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Ratios of sums: means, shares, quantiles.
    Means,
    /// Sizes and totals.
    Totals,
}

impl<'a, K, P> Evidence<'a, K, P> {
    /// The evidence of a method that set out from `starts`. `census` is the whole population, if
    /// all of it has been fetched. All nodes must be those of `crawl`.
    pub fn new(
        crawl: &'a Crawl<K, P>,
        drawn: Drawn,
        starts: &[NodeId],
        census: Option<&[NodeId]>,
    ) -> Self {
        let census = census.map(|nodes| Sample::census(nodes.iter().copied()));
        let is_exact = census.is_some() || drawn.nodes.is_exact();
        let doubt = reciprocity::doubt(crawl.cache())
            .or_else(|| connectivity::doubt(crawl, &drawn, starts, is_exact));
        let imputed = drawn.imputed.clone();
        let mut evidence = Self {
            lengths: drawn.imputed_degrees.iter().copied().collect(),
            contradicted: OnceLock::new(),
            crawl,
            drawn,
            census: census.map(|census| census.doubted(doubt)),
            burn_in: 0.0,
            is_second_phase: false,
        };
        let burn_in = evidence.least_burn_in();
        evidence.burn_in = burn_in;
        evidence.drawn = evidence.drawn.map(
            |sample| {
                sample
                    .burn_in(burn_in)
                    .with_imputed(&imputed)
                    .doubted(doubt)
            },
            |sample| sample.burn_in(burn_in).doubted(doubt),
        );
        evidence
    }

    /// The least burn-in after which the mean degree does not drift. It serves all statistics, so
    /// that one set of weights gives them all.
    fn least_burn_in(&self) -> f64 {
        let drifts = |sample: &Sample| {
            let degree = sample.mean(|draw| self.node(draw).degree());
            degree.is_ok_and(|degree| degree.doubt == Some(Doubt::Drifting))
        };
        let sample = &self.drawn.nodes;
        if self.drawn.fixed_burn_in || self.census.is_some() || !drifts(sample) {
            return 0.0;
        }
        let mut shares = THRESHOLDS.burn_ins.into_iter();
        shares
            .find(|&share| !drifts(&sample.clone().burn_in(share)))
            .unwrap_or(0.0)
    }

    /// The same evidence, whose intervals have this confidence level.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        let nodes = |sample: Sample| sample.at_level(level);
        Self {
            drawn: self.drawn.map(nodes, |sample| sample.at_level(level)),
            census: self.census.map(nodes),
            ..self
        }
    }

    /// The share of each chain that was dropped for being unlike the rest, beyond the method's own.
    pub fn burn_in(&self) -> f64 {
        self.burn_in
    }

    /// The method's draws after the burn-in, with their weights and doubt. They are for export:
    /// estimates come from the evidence itself.
    pub fn sample(&self) -> Sample<WeightedNode<'a, K, P>> {
        self.nodes_of(&self.drawn.nodes)
    }

    /// As [`sample`](Self::sample), but with no draw that is [stated](WeightedNode::stated). For
    /// the default method these are its walks.
    pub fn fetched_sample(&self) -> Sample<WeightedNode<'a, K, P>> {
        self.nodes_of(self.drawn.fetched.as_ref().unwrap_or(&self.drawn.nodes))
    }

    /// The whole population, each node with the weight 1, if all of it has been fetched.
    pub fn census(&self) -> Option<Sample<WeightedNode<'a, K, P>>> {
        self.census.as_ref().map(|census| self.nodes_of(census))
    }

    /// The same evidence, with `nodes` as its only sample of nodes.
    fn of_sample(&self, nodes: Sample) -> Self {
        let mut evidence = self.clone();
        (evidence.drawn.nodes, evidence.drawn.totals) = (nodes, None);
        (evidence.drawn.fetched, evidence.census) = (None, None);
        evidence
    }

    pub(crate) fn nodes_of(&self, sample: &Sample) -> Sample<WeightedNode<'a, K, P>> {
        sample.map(|&draw| WeightedNode {
            node: self.node(draw),
            weight: draw.weight,
            stated: draw.stated,
            number: draw.node,
        })
    }

    pub(crate) fn node(&self, draw: Draw) -> Node<'a, K, P> {
        let node = self.crawl.node(draw.node);
        let node = self
            .lengths
            .get(&draw.node)
            .map_or(node, |&l| node.with_lengths(l));
        if draw.stated { node.as_stated() } else { node }
    }

    /// The sample for figures that read nothing but a node's place in the graph.
    pub(crate) fn usual(&self, purpose: Purpose) -> &Sample {
        let totals = self.drawn.totals.as_ref();
        let special = totals.filter(|_| purpose == Purpose::Totals);
        (self.census.as_ref().or(special)).unwrap_or(&self.drawn.nodes)
    }
}

impl<K, P> Clone for Evidence<'_, K, P> {
    fn clone(&self) -> Self {
        Self {
            drawn: self.drawn.clone(),
            census: self.census.clone(),
            lengths: self.lengths.clone(),
            contradicted: self.contradicted.clone(),
            ..*self
        }
    }
}

impl<K, P> fmt::Debug for Evidence<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evidence").finish_non_exhaustive()
    }
}
