//! The questions that a survey can answer.

use std::fmt;
use std::ops::{RangeBounds, RangeInclusive};

use walkest_graph::Node;

use crate::{Estimate, EstimateError, Evidence, Value};

type Estimator<'a, K, P> =
    Box<dyn Fn(&Evidence<'_, K, P>) -> Result<Estimate, EstimateError> + Send + Sync + 'a>;

/// What a method must draw for a [`Stat`] to have an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Needs {
    /// A sample of nodes, which every method gives.
    Nodes,
    /// A sample of [list entries](crate::Drawn::entries).
    Entries,
    /// Measured [distances](crate::Drawn::distances).
    Distances,
}

/// A figure to estimate, or for a survey to stop on: a function of the [`Evidence`].
///
/// A function of a node may return a number, a `bool`, or an `Option` of either. `None` leaves the
/// node out: use it for a missing value, or for a node outside the subgroup that you want. To read
/// your own profile, name the type of the closure's argument:
///
/// ```
/// use walkest_estimate::Stat;
/// use walkest_graph::Node;
///
/// struct Account {
///     bot: bool,
/// }
/// let bots = Stat::mean(|node: Node<String, Account>| node.profile().map(|account| account.bot));
/// ```
pub struct Stat<'a, K, P = ()> {
    estimator: Estimator<'a, K, P>,
    needs: Needs,
}

impl<'a, K, P> Stat<'a, K, P> {
    /// A statistic of your own. It has every doubt of the figures that it is made from.
    ///
    /// ```
    /// use walkest_estimate::{Needs, Stat};
    ///
    /// let hubs: Stat<u32> = Stat::new(Needs::Entries, |evidence| evidence.links()?.clustering(100..));
    /// ```
    pub fn new(
        needs: Needs,
        estimator: impl Fn(&Evidence<'_, K, P>) -> Result<Estimate, EstimateError> + Send + Sync + 'a,
    ) -> Self {
        let estimator = Box::new(estimator);
        Self { estimator, needs }
    }

    /// What a method must draw for it.
    pub fn needs(&self) -> Needs {
        self.needs
    }

    /// The [mean](crate::Sample::mean) of `value`. For a `bool` it is a share.
    pub fn mean<V: Value>(value: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a) -> Self {
        Self::new(Needs::Nodes, move |evidence| evidence.mean(&value))
    }

    /// The [ratio](crate::Sample::ratio) of the totals of two values.
    pub fn ratio<A: Value, B: Value>(
        numerator: impl Fn(Node<'_, K, P>) -> A + Send + Sync + 'a,
        denominator: impl Fn(Node<'_, K, P>) -> B + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Nodes, move |e| e.ratio(&numerator, &denominator))
    }

    /// The median of `value`.
    pub fn median<V: Value>(value: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a) -> Self {
        Self::quantile(0.5, value)
    }

    /// The [quantile](crate::Sample::quantile) of `value` that has this share of the nodes below it.
    pub fn quantile<V: Value>(
        share: f64,
        value: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Nodes, move |e| e.quantile(share, &value))
    }

    /// The exponent of a [power law](crate::Sample::power_law) fitted to these degrees.
    pub fn power_law(degrees: RangeInclusive<usize>) -> Self {
        Self::new(Needs::Nodes, move |e| e.power_law(degrees.clone()))
    }

    /// The [total](crate::Size::total) of `value`. For a `bool` it is a count.
    pub fn total<V: Value>(value: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a) -> Self {
        Self::new(Needs::Nodes, move |evidence| evidence.total(&value))
    }

    /// The [number of nodes](crate::Size) in the population.
    pub fn nodes() -> Self {
        Self::new(Needs::Nodes, |evidence| evidence.nodes())
    }

    /// The [number of links](crate::Size::edges) between nodes of the population.
    pub fn edges() -> Self {
        Self::new(Needs::Nodes, |evidence| evidence.edges())
    }

    /// [Average clustering](crate::Links::clustering), a node of degree 1 counting as 0.
    pub fn clustering() -> Self {
        Self::clustering_within(..)
    }

    /// The average clustering of the nodes of these degrees: `2..` leaves out those of degree 1.
    pub fn clustering_within(degrees: impl RangeBounds<usize>) -> Self {
        let degrees = (degrees.start_bound().cloned(), degrees.end_bound().cloned());
        Self::new(Needs::Entries, move |e| e.links()?.clustering(degrees))
    }

    /// [Transitivity](crate::Links::transitivity).
    pub fn transitivity() -> Self {
        Self::new(Needs::Entries, |e| e.links()?.transitivity())
    }

    /// [Assortativity](crate::Links::assortativity) by degree.
    pub fn assortativity() -> Self {
        Self::new(Needs::Entries, |e| e.links()?.assortativity())
    }

    /// The [difference](Evidence::difference) of the mean of `value` between a group and the rest.
    pub fn difference<V: Value>(
        value: impl Fn(Node<'_, K, P>) -> V + Send + Sync + 'a,
        group: impl Fn(Node<'_, K, P>) -> Option<bool> + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Nodes, move |e| e.difference(&value, &group))
    }

    /// Pearson's [correlation](Evidence::correlation) of two values.
    pub fn correlation<A: Value, B: Value>(
        first: impl Fn(Node<'_, K, P>) -> A + Send + Sync + 'a,
        second: impl Fn(Node<'_, K, P>) -> B + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Nodes, move |e| e.correlation(&first, &second))
    }

    /// The slope of a [linear regression](Evidence::linear_regression) on one predictor.
    pub fn slope<Y: Value, X: Value>(
        outcome: impl Fn(Node<'_, K, P>) -> Y + Send + Sync + 'a,
        predictor: impl Fn(Node<'_, K, P>) -> X + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Nodes, move |evidence| {
            Ok(evidence.linear_regression(&outcome, |node| [predictor(node)])?[1])
        })
    }

    /// The share of nodes that are [private](Evidence::private).
    pub fn private() -> Self {
        Self::new(Needs::Nodes, |evidence| evidence.private())
    }

    /// The [mean over links](Evidence::link_mean) of a function of both ends.
    pub fn link_mean<V: Value>(
        value: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> V + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Entries, move |evidence| evidence.link_mean(&value))
    }

    /// [Homophily](Evidence::homophily): the share of links whose ends have the same category.
    pub fn homophily<T: PartialEq>(
        category: impl Fn(Node<'_, K, P>) -> Option<T> + Send + Sync + 'a,
    ) -> Self {
        Self::new(Needs::Entries, move |e| e.homophily(&category))
    }

    /// [Reciprocity](Evidence::reciprocity): the share of arcs that are returned.
    pub fn reciprocity() -> Self {
        Self::new(Needs::Entries, |evidence| evidence.reciprocity())
    }

    /// The [number of triangles](Evidence::triangles).
    pub fn triangles() -> Self {
        Self::new(Needs::Entries, |evidence| evidence.triangles())
    }

    /// The [mean length of a shortest path](crate::mean_distance) between two different nodes. It
    /// takes requests of its own: plan the survey for it before the run.
    pub fn distance() -> Self {
        Self::new(Needs::Distances, |evidence| evidence.distance())
    }
}

impl<K, P> Evidence<'_, K, P> {
    /// Estimates `stat`.
    ///
    /// # Errors
    /// If there are no samples yet, or they cannot support this statistic.
    pub fn estimate(&self, stat: &Stat<'_, K, P>) -> Result<Estimate, EstimateError> {
        (stat.estimator)(self)
    }
}

impl<K, P> fmt::Debug for Stat<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stat").finish_non_exhaustive()
    }
}
