//! Estimates from what a survey holds.

use walkest_estimate::{Density, Estimate, EstimateError, Evidence, Links};
use walkest_estimate::{Sample, Stat, Value, WeightedNode};
use walkest_graph::{Key, Node};

use crate::survey::Survey;

/// # Estimates
///
/// None of these makes a request. Once the whole population is fetched, they are exact.
impl<K: Key, P> Survey<K, P> {
    /// All that the estimates are made from. Ask it for many figures, and the checks are made once;
    /// or for another [confidence level](Evidence::at_level).
    ///
    /// ```
    /// use walkest::{Level, Stat, Survey, graph::generate};
    ///
    /// let mut survey = Survey::new(0).budget(1000);
    /// survey.run_on(&generate::barabasi_albert(20_000, 8, 1)?)?;
    ///
    /// let evidence = survey.evidence().at_level(Level::new(0.99)?);
    /// let (nodes, median) = (evidence.nodes()?, evidence.quantile(0.5, |node| node.degree())?);
    /// println!("about {nodes:.0} nodes, of median degree {median:.0}");
    /// assert!(nodes.high > survey.estimate(&Stat::nodes())?.high);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evidence(&self) -> Evidence<'_, K, P> {
        let starts = self.settings.starts.iter();
        let starts: Vec<_> = starts.filter_map(|id| self.crawl.number(id)).collect();
        Evidence::new(&self.crawl, self.drawn(), &starts, self.census_numbers())
    }

    /// Estimates `stat` from what has been fetched.
    ///
    /// # Errors
    /// If there are no samples yet, or they cannot support this statistic.
    pub fn estimate(&self, stat: &Stat<'_, K, P>) -> Result<Estimate, EstimateError> {
        self.evidence().estimate(stat)
    }

    /// Estimates the mean of `value` over the nodes that have one. For a `bool` it is a share.
    ///
    /// # Errors
    /// If there are no samples yet, none has a value, or a value is not finite.
    pub fn mean<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>) -> V,
    ) -> Result<Estimate, EstimateError> {
        self.evidence().mean(value)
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
        self.evidence().distribution(category)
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
        self.evidence().histogram(edges, value)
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
        self.evidence().density(bandwidth, value)
    }

    /// The sampled links, for [clustering by degree](Links::clustering_by_degree) and
    /// [neighbours' degree by degree](Links::neighbor_degree_by_degree).
    ///
    /// They come from [ego nets](Self::with_ego_nets) if the survey has any, or else from its walks.
    ///
    /// # Errors
    /// If it has neither.
    pub fn links(&self) -> Result<Links, EstimateError> {
        self.evidence().links()
    }

    /// What the method has drawn so far, after the burn-in: nodes with weights, for export.
    ///
    /// It has no estimators, which could not make the survey's checks:
    ///
    /// ```compile_fail
    /// walkest::Survey::<u32>::new(0).sample().mean(|draw| draw.weight);
    /// ```
    ///
    /// And a draw is a [`Node`], which cannot be taken for an index into a graph of yours:
    ///
    /// ```compile_fail
    /// let graph = walkest::graph::generate::cycle(5).unwrap();
    /// walkest::Survey::<u32>::new(0).sample().draws().map(|draw| graph.list(draw.node));
    /// ```
    pub fn sample(&self) -> Sample<WeightedNode<'_, K, P>> {
        self.evidence().sample()
    }

    /// The node of a draw from this survey's [`sample`](Self::sample).
    pub fn node<'a>(&self, draw: WeightedNode<'a, K, P>) -> Node<'a, K, P> {
        draw.node
    }
}
