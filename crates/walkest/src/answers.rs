//! Estimates from what a survey holds.

use walkest_estimate::{
    Density, Design, Doubt, Draw, EgoNet, Estimate, EstimateError, Links, Openness, Sample, Scale,
    Size, Value, census_distance, nodes_from_hits,
};
use walkest_graph::{Graph, Key, Node, NodeId, Status};

use crate::hearsay::Source;
use crate::meeting::LEAST_LISTS;
use crate::stat::Kind;
use crate::{Method, Stat, Survey};

/// The shares of each walk's head that are thrown away in turn, while it is unlike the rest. A
/// longer stretch that differs is no start-up, but a part of the graph that must not be forgotten.
const BURN_INS: [f64; 2] = [0.125, 0.25];

/// # Estimates
///
/// None of these makes a request. Once the whole population is fetched, they are exact.
impl<K: Key, P> Survey<K, P> {
    /// Estimates `stat` from what has been fetched.
    ///
    /// # Errors
    /// If there are no samples yet, or they cannot support this statistic.
    pub fn estimate(&self, stat: &Stat<'_, K, P>) -> Result<Estimate, EstimateError> {
        Ok(self.estimate_with_burn_in(stat)?.0)
    }

    /// Estimates the mean of `value` over the nodes that have one. For a `bool` it is a share.
    ///
    /// # Errors
    /// If there are no samples yet, none has a value, or a value is not finite.
    pub fn mean<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Estimate, EstimateError> {
        let source = self.source_for_number(Self::sample, &value);
        let mean = |burn_in| {
            self.evidence(source, burn_in)
                .mean(|draw| value(self.node(draw)))
        };
        Ok(self.settled(mean)?.0)
    }

    /// Each category met, in order, with its share of the nodes that have one.
    ///
    /// ```
    /// use walkest::{Survey, graph::generate};
    ///
    /// let mut survey = Survey::new(0).budget(10);
    /// survey.run_on(&generate::star(4)?)?;
    /// let degrees = survey.distribution(|node| Some(node.degree()))?;
    /// assert_eq!((degrees[0].0, degrees[0].1.value), (1, 0.8));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Sample::distribution`].
    pub fn distribution<T: Ord + Clone>(
        &self,
        category: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Result<Vec<(T, Estimate)>, EstimateError> {
        self.settled_evidence(self.source_for_category(Self::sample, &category))
            .distribution(|draw| category(self.node(draw)))
    }

    /// The share of the nodes with a value in each bin `edges[i] <= x < edges[i + 1]`.
    ///
    /// # Errors
    /// As for [`Sample::histogram`].
    pub fn histogram<V: Value>(
        &self,
        edges: &[f64],
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Vec<Estimate>, EstimateError> {
        self.settled_evidence(self.source_for_number(Self::sample, &value))
            .histogram(edges, |draw| value(self.node(draw)))
    }

    /// The kernel density of `value`, with a bandwidth chosen from the sample unless one is given.
    ///
    /// # Errors
    /// As for [`Sample::density`].
    pub fn density<V: Value>(
        &self,
        bandwidth: Option<f64>,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Density, EstimateError> {
        self.settled_evidence(self.source_for_number(Self::sample, &value))
            .density(bandwidth, |draw| value(self.node(draw)))
    }

    /// The sampled links, for [clustering by degree](Links::clustering_by_degree) and
    /// [neighbours' degree by degree](Links::neighbor_degree_by_degree).
    ///
    /// They come from [ego nets](Self::with_ego_nets) if the survey has any, or else from its walks.
    ///
    /// # Errors
    /// If it has neither.
    pub fn links(&self) -> Result<Links, EstimateError> {
        self.links_after(&self.evidence(Self::sample, 0.0), 0.0)
    }

    /// The node of a draw from this survey's [`sample`](Self::sample).
    pub fn node(&self, draw: Draw) -> Node<'_, K, P> {
        let node = self.crawl.node(draw.node);
        if draw.stated { node.as_stated() } else { node }
    }

    pub(crate) fn estimate_with_burn_in(
        &self,
        stat: &Stat<'_, K, P>,
    ) -> Result<(Estimate, f64), EstimateError> {
        self.settled(|burn_in| self.estimate_after(stat, burn_in))
    }

    /// The estimate after the least further burn-in that leaves no drift, and that burn-in.
    fn settled(
        &self,
        estimate: impl Fn(f64) -> Result<Estimate, EstimateError>,
    ) -> Result<(Estimate, f64), EstimateError> {
        let whole = estimate(0.0)?;
        let drifts = |estimate: &Estimate| estimate.doubt == Some(Doubt::Drifting);
        if !drifts(&whole) || self.settings.burn_in.is_some() {
            return Ok((whole, 0.0));
        }
        let mut shortened = BURN_INS
            .into_iter()
            .filter_map(|share| Some((estimate(share).ok()?, share)));
        Ok(shortened
            .find(|(estimate, _)| !drifts(estimate))
            .unwrap_or((whole, 0.0)))
    }

    /// The evidence for many figures at once, with the burn-in that suits the mean degree.
    fn settled_evidence(&self, source: Source<K, P>) -> Sample {
        let degree = |burn_in| {
            self.evidence(source, burn_in)
                .mean(|draw| self.node(draw).degree())
        };
        self.evidence(
            source,
            self.settled(degree).map_or(0.0, |(_, burn_in)| burn_in),
        )
    }

    fn estimate_after(
        &self,
        stat: &Stat<'_, K, P>,
        burn_in: f64,
    ) -> Result<Estimate, EstimateError> {
        let source = match &stat.0 {
            Kind::Mean(value) | Kind::Quantile(_, value) => {
                self.source_for_number(Self::sample, value)
            }
            Kind::Ratio(above, below) => {
                self.source_for_number(self.source_for_number(Self::sample, above), below)
            }
            Kind::Total(value) => self.source_for_number(Self::sample_for_totals, value),
            Kind::Nodes | Kind::Edges => Self::sample_for_totals,
            _ => Self::sample,
        };
        let sample = self.evidence(source, burn_in);
        let node = |draw| self.node(draw);
        let links = || self.links_after(&sample, burn_in);
        let size = || self.size(&sample, burn_in);
        match &stat.0 {
            Kind::Mean(value) => sample.mean(|draw| value(node(draw))),
            Kind::Ratio(above, below) => {
                sample.ratio(|draw| above(node(draw)), |draw| below(node(draw)))
            }
            Kind::Quantile(share, value) => sample.quantile(*share, |draw| value(node(draw))),
            Kind::PowerLaw(degrees) => {
                sample.power_law(degrees.clone(), |draw| node(draw).degree())
            }
            Kind::Total(value) => size()
                .map_err(|error| match error {
                    // A bound on the nodes is no bound on a total.
                    EstimateError::NoOverlap { .. } => EstimateError::Undefined(
                        "a total needs the number of nodes, and no two draws overlap",
                    ),
                    error => error,
                })?
                .total(|draw| value(node(draw))),
            Kind::Nodes => match (&self.settings.method, sample.series()) {
                (Method::Uniform(ids), [trials]) if trials.design() != Design::Exact => {
                    let (hits, tries) = (trials.draws().len(), trials.units().len());
                    let ids = (ids.end() - ids.start()) as f64 + 1.0;
                    nodes_from_hits(hits as u64, tries as u64, ids)
                }
                _ => size()?.nodes(),
            },
            Kind::Edges => size()
                .map_err(|error| match error {
                    EstimateError::NoOverlap { at_least } => EstimateError::NoOverlap {
                        at_least: (at_least / 2.0).ceil(),
                    },
                    error => error,
                })?
                .edges(),
            Kind::Clustering(degrees) => links()?.clustering(*degrees),
            Kind::Transitivity => links()?.transitivity(),
            Kind::Assortativity => links()?.assortativity(),
            Kind::Distance => self
                .everyone(&sample)
                .map_or_else(
                    || self.tasks.distance(),
                    |nodes| census_distance(&nodes, &self.crawl),
                )
                .map(|distance| distance.doubted(sample.doubt())),
        }
    }

    /// What estimates are made from: the census if there is one, or else the sample of `source`.
    fn evidence(&self, source: Source<K, P>, burn_in: f64) -> Sample {
        let sample = match self.census() {
            Some(nodes) => Sample::census(nodes.iter().copied()),
            None => source(self).burn_in(burn_in),
        };
        let doubt = if self.never_met() {
            Some(Doubt::NeverMet)
        } else if !is_census(&sample) && self.crawl.fetched().len() < LEAST_LISTS {
            sample.doubt().or(Some(Doubt::TooFewDraws))
        } else {
            let is_slow = sample.scale() != Scale::Uncorrected && self.is_patch();
            is_slow.then_some(Doubt::Lingering)
        };
        sample.doubted(doubt)
    }

    /// The nodes of `evidence`, if it is a census and all that they list is fetched too.
    fn everyone(&self, evidence: &Sample) -> Option<Vec<NodeId>> {
        let nodes = is_census(evidence).then(|| evidence.draws().map(|draw| draw.node))?;
        let whole = |node| {
            EgoNet::new(node, 1.0)
                .require(&self.crawl)
                .ok()
                .map(|()| node)
        };
        nodes.map(whole).collect()
    }

    fn links_after(&self, evidence: &Sample, burn_in: f64) -> Result<Links, EstimateError> {
        let (nets, mut paths) = (self.tasks.ego_nets(), self.paths());
        let links = if let Some(nodes) = self.everyone(evidence) {
            let nets: Vec<_> = nodes.iter().map(|&node| EgoNet::new(node, 1.0)).collect();
            Links::of_ego_nets(Design::Exact, &nets, &self.crawl)
        } else if !nets.is_empty() {
            Links::of_ego_nets(Design::Chain, &nets, &self.crawl)
        } else {
            evidence.draws().next().ok_or(EstimateError::NoSamples)?;
            paths.first().ok_or(EstimateError::NoLinks)?;
            paths
                .iter_mut()
                .for_each(|path| *path = path.burn_in(burn_in));
            Links::of_paths(&paths, &self.crawl)
        };
        Ok(links?.doubted(evidence.doubt()))
    }

    fn size<'a>(&self, sample: &'a Sample, burn_in: f64) -> Result<Size<'a>, EstimateError> {
        if self.is_open() {
            return Size::new(sample, &self.crawl, Openness::Open);
        }
        let links = self.links_after(sample, burn_in);
        Size::new(
            sample,
            &self.crawl,
            links.as_ref().map_or(Openness::Unknown, Openness::Measured),
        )
    }

    /// Whether the crawl has met no node that hides its list, and no entry that is not a link.
    fn is_open(&self) -> bool {
        self.crawl.fetched().all(|node| {
            let closed =
                |&other: &NodeId| self.crawl.linked(node.crawl_number(), other) == Ok(false);
            let list = self
                .crawl
                .neighbors(node.crawl_number())
                .unwrap_or_default();
            !matches!(node.status(), Status::Private | Status::Hub) && !list.iter().any(closed)
        })
    }
}

fn is_census(sample: &Sample) -> bool {
    matches!(sample.series(), [all] if all.design() == Design::Exact)
}
