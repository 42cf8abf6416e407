//! Each kind of figure: audit its functions, take the sample that suits them, and estimate.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use walkest_graph::{Graph, Node, NodeId, View};

use super::{Evidence, Purpose};
use crate::checks::connectivity;
use crate::distance::{census_distance_at, mean_distance_at};
use crate::{Density, Design, EgoNet, Estimate, EstimateError, Links, Openness};
use crate::{ListEntry, Overlap, Sample, Scale, Size, Value};

type Result<T> = std::result::Result<T, EstimateError>;

/// # Figures
///
/// A function of a node may return a number, a `bool`, or an `Option` of either. `None` leaves the
/// node out.
impl<K, P> Evidence<'_, K, P> {
    /// The mean of `value`. For a `bool` it is a share.
    ///
    /// # Errors
    /// As for [`Sample::mean`].
    pub fn mean<V: Value>(&self, value: impl Fn(Node<'_, K, P>) -> V) -> Result<Estimate> {
        let sample = self.sample_for(Purpose::Means, self.audit(&value))?;
        sample.mean(|draw| value(self.node(draw)))
    }

    /// The ratio of the totals of two values.
    ///
    /// # Errors
    /// As for [`Sample::ratio`].
    pub fn ratio<A: Value, B: Value>(
        &self,
        numerator: impl Fn(Node<'_, K, P>) -> A,
        denominator: impl Fn(Node<'_, K, P>) -> B,
    ) -> Result<Estimate> {
        let audit = self.audit(&numerator).and(self.audit(&denominator));
        self.sample_for(Purpose::Means, audit)?.ratio(
            |draw| numerator(self.node(draw)),
            |draw| denominator(self.node(draw)),
        )
    }

    /// The value that has this share of the nodes below it.
    ///
    /// # Errors
    /// As for [`Sample::quantile`].
    pub fn quantile<V: Value>(
        &self,
        share: f64,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Estimate> {
        let sample = self.sample_for(Purpose::Means, self.audit(&value))?;
        sample.quantile(share, |draw| value(self.node(draw)))
    }

    /// Each category met, in order, with its share of the nodes that have one.
    ///
    /// # Errors
    /// As for [`Sample::distribution`].
    pub fn distribution<T: Ord + Clone>(
        &self,
        category: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Result<Vec<(T, Estimate)>> {
        let sample = self.sample_for(Purpose::Means, self.audit_category(&category))?;
        sample.distribution(|draw| category(self.node(draw)))
    }

    /// The share of the nodes with a value in each bin `edges[i] <= x < edges[i + 1]`.
    ///
    /// # Errors
    /// As for [`Sample::histogram`].
    pub fn histogram<V: Value>(
        &self,
        edges: &[f64],
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Vec<Estimate>> {
        let sample = self.sample_for(Purpose::Means, self.audit(&value))?;
        sample.histogram(edges, |draw| value(self.node(draw)))
    }

    /// The kernel density of `value`, with a bandwidth chosen from the sample unless one is given.
    ///
    /// # Errors
    /// As for [`Sample::density`].
    pub fn density<V: Value>(
        &self,
        bandwidth: Option<f64>,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Density> {
        let sample = self.sample_for(Purpose::Means, self.audit(&value))?;
        sample.density(bandwidth, |draw| value(self.node(draw)))
    }

    /// The exponent of a power law fitted to these degrees.
    ///
    /// # Errors
    /// As for [`Sample::power_law`].
    pub fn power_law(&self, degrees: RangeInclusive<usize>) -> Result<Estimate> {
        let sample = self.sample_for(Purpose::Means, self.audit(|node| node.degree()))?;
        sample.power_law(degrees, |draw| self.node(draw).degree())
    }

    /// The total of `value`. For a `bool` it is a count.
    ///
    /// # Errors
    /// As for [`Size::new`] and [`Size::total`].
    pub fn total<V: Value>(&self, value: impl Fn(Node<'_, K, P>) -> V) -> Result<Estimate> {
        let sample = self.sample_for(Purpose::Totals, self.audit(&value))?;
        let size = self.size_for_totals(&sample);
        size?.total(|draw| value(self.node(draw)))
    }

    pub(super) fn size_for_totals<'s>(&self, sample: &'s Sample) -> Result<Size<'s>> {
        self.size(sample).map_err(|error| match error {
            // A bound on the nodes is no bound on a total.
            EstimateError::NoOverlap { .. } => EstimateError::Undefined(
                "a total needs the number of nodes, and no two draws overlap",
            ),
            error => error,
        })
    }

    /// The number of nodes in the population.
    ///
    /// # Errors
    /// As for [`Size::new`].
    pub fn nodes(&self) -> Result<Estimate> {
        // A stated node is weighted by its stated degree.
        let sample = self.sample_for(Purpose::Totals, self.audit(|node| node.degree()))?;
        // With no hit there is no draw, but there is still a bound.
        let bound = sample.size_by_trials().filter(|_| sample.weight() == 0.0);
        bound.unwrap_or_else(|| self.size(&sample)?.nodes())
    }

    /// The number of links between nodes of the population.
    ///
    /// # Errors
    /// As for [`Size::new`] and [`Size::edges`].
    pub fn edges(&self) -> Result<Estimate> {
        let sample = self.sample_for(Purpose::Totals, self.audit(|node| node.degree()))?;
        let size = self.size_with_links(&sample).map_err(|error| match error {
            EstimateError::NoOverlap { at_least } => EstimateError::NoOverlap {
                at_least: (at_least / 2.0).ceil(),
            },
            error => error,
        });
        let degrees = sample.numbers(|draw| self.node(draw).degree())?;
        size?.links(&degrees, if self.is_directed() { 1.0 } else { 0.5 })
    }

    /// The sampled links, which give clustering, transitivity and assortativity.
    ///
    /// # Errors
    /// If the method drew no list entries.
    pub fn links(&self) -> Result<Links> {
        self.require_undirected()?;
        Links::new(&*self.list_entries()?, self.crawl)
    }

    pub(super) fn is_directed(&self) -> bool {
        self.crawl.cache().view() == View::Out
    }

    fn require_undirected(&self) -> Result<()> {
        let error = EstimateError::Undefined(
            "this figure needs both lists of a node, not only its out-links",
        );
        if self.is_directed() {
            Err(error)
        } else {
            Ok(())
        }
    }

    /// The sample of list entries, with the doubt of the nodes'.
    pub(super) fn list_entries(&self) -> Result<Cow<'_, Sample<ListEntry>>> {
        let nodes = self.usual(Purpose::Means);
        let entries = if let Some(everyone) = self.everyone() {
            let nets: Vec<_> = everyone.iter().map(|&v| EgoNet::new(v, 1.0)).collect();
            Cow::Owned(Sample::of_ego_nets(Design::Exact, &nets, self.crawl)?.at_level(nodes.level))
        } else {
            nodes.draws().next().ok_or(EstimateError::NoSamples)?;
            Cow::Borrowed(self.drawn.entries.as_ref().ok_or(EstimateError::NoLinks)?)
        };
        Ok(match nodes.doubt() {
            None => entries,
            doubt => Cow::Owned(entries.into_owned().doubted(doubt)),
        })
    }

    /// The mean length of a shortest path between two different nodes.
    ///
    /// # Errors
    /// If no distance has been measured.
    pub fn distance(&self) -> Result<Estimate> {
        self.require_undirected()?;
        let nodes = self.usual(Purpose::Means);
        let distance = match (self.everyone(), &self.drawn.distances[..]) {
            (Some(everyone), _) => census_distance_at(nodes.level, &everyone, self.crawl),
            (None, []) => Err(EstimateError::NoDistances),
            (None, pairs) => mean_distance_at(nodes.level, pairs),
        };
        Ok(distance?.doubted(nodes.doubt()))
    }

    /// The population, if all of it has been fetched, and all that it lists too.
    pub(super) fn everyone(&self) -> Option<Vec<NodeId>> {
        let all = Some(self.usual(Purpose::Means)).filter(|sample| sample.is_exact())?;
        let whole = |node| {
            let list = self.crawl.neighbors(node).ok()?;
            self.crawl.require(list).ok().map(|()| node)
        };
        let public = all.draws().filter(|draw| !self.is_private(draw.node));
        public.map(|draw| whole(draw.node)).collect()
    }

    /// The size, for any figure but the number of links.
    fn size<'s>(&self, sample: &'s Sample) -> Result<Size<'s>> {
        match sample.scale() {
            Scale::Absolute => Size::new(sample, self.crawl, Openness::Unknown),
            _ => self.size_with_links(sample),
        }
    }

    fn size_with_links<'s>(&self, sample: &'s Sample) -> Result<Size<'s>> {
        let is_open = connectivity::is_open(self.crawl);
        let links = || Links::without_triangles(&*self.list_entries()?, self.crawl);
        let links = (!is_open).then(links).and_then(Result::ok);
        let closed = links.as_ref().map_or(Openness::Unknown, Openness::Measured);
        let openness = if is_open { Openness::Open } else { closed };
        // Overlaps are those of the draws as they were made.
        if let Some(past) = &sample.adjustment
            && sample.scale() != Scale::Absolute
        {
            return self
                .size_with_links(&past.drawn)?
                .for_adjusted(sample, self.crawl, openness);
        }
        // Where lists are read in part, only the stated and the other draws together are a sample.
        let is_partial = self.crawl.cache().is_paged() && sample.observed().any(|draw| draw.stated);
        if is_partial && sample.scale() != Scale::Absolute {
            Size::by(Overlap::Repeats, sample, self.crawl, openness)
        } else {
            Size::new(sample, self.crawl, openness)
        }
    }
}
