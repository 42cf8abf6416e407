use walkest_graph::{Choose, Graph, NodeId};

use super::Simple;
use crate::{Stationary, Walker};

/// A law to draw nodes from, up to a constant: [`Uniform`], or any `Fn(node, degree) -> f64`.
pub trait Target {
    /// How much `node` is wanted. It must be positive and finite.
    fn mass(&self, node: NodeId, degree: usize) -> f64;

    /// Whether every node has the same mass, which lets a step do without fractions.
    const IS_FLAT: bool = false;
}

/// Every node is wanted as much as any other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Uniform;

impl Target for Uniform {
    const IS_FLAT: bool = true;

    #[inline]
    fn mass(&self, _: NodeId, _: usize) -> f64 {
        1.0
    }
}

impl<F: Fn(NodeId, usize) -> f64> Target for F {
    #[inline]
    fn mass(&self, node: NodeId, degree: usize) -> f64 {
        self(node, degree)
    }
}

/// The Metropolis-Hastings walk (MHRW): propose a neighbour, and sometimes refuse it.
///
/// For a target law `π`, a move from `u` to `v` is taken with probability
/// `min(1, π(v) d(u) / (π(u) d(v)))`. Otherwise `u` is visited again, and that repeat counts. A
/// step costs at most one query, taken or not. From Gjoka, Kurant, Butts and Markopoulou,
/// "Walking in Facebook" (INFOCOM 2010).
///
/// Choose it when the draws themselves must follow the target. For an estimate, a re-weighted
/// [`NonBacktracking`](super::NonBacktracking) walk needs about a third of the queries.
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::MetropolisHastings};
///
/// let star = Csr::from_edges(5, &[(0, 1), (0, 2), (0, 3), (0, 4)])?;
/// let mut chain = MetropolisHastings::uniform().walk(NodeId(0), Stream::new(1, 0));
/// let at_hub = chain.iter(&star).take(10_000).filter(|&node| node == NodeId(0)).count();
/// assert!((1800..2200).contains(&at_hub));
///
/// let by_root_degree = MetropolisHastings::new(|_: NodeId, degree: usize| (degree as f64).sqrt());
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MetropolisHastings<T = Uniform> {
    target: T,
}

impl MetropolisHastings {
    /// The walk that visits every node equally often.
    pub fn uniform() -> Self {
        Self::new(Uniform)
    }
}

impl<T: Target> MetropolisHastings<T> {
    /// The walk that visits nodes in proportion to `target`.
    pub fn new(target: T) -> Self {
        Self { target }
    }

    /// The Hastings ratio `π(v) d(u) / (π(u) d(v))` of a move from `u` to `v`, each given with its
    /// degree, as a numerator and a denominator.
    #[inline]
    pub fn hastings_ratio(&self, u: (NodeId, usize), v: (NodeId, usize)) -> (f64, f64) {
        let mass = |(node, degree)| self.target.mass(node, degree);
        (mass(v) * u.1 as f64, mass(u) * v.1 as f64)
    }

    /// The chance that a move is taken is the first of these over the second, or 1.
    #[inline]
    pub(super) fn odds<G: Graph>(
        &self,
        graph: &G,
        from: NodeId,
        to: NodeId,
    ) -> Result<(f64, f64), G::Miss> {
        Ok(self.hastings_ratio((from, graph.degree(from)?), (to, graph.degree(to)?)))
    }
}

impl<T: Target> Walker for MetropolisHastings<T> {
    type State = NodeId;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        let Some(to) = Simple::propose(graph, from, choose)? else {
            return Ok(from);
        };
        let taken = if T::IS_FLAT {
            choose.ratio(graph.degree(from)?, graph.degree(to)?)
        } else {
            let (back, forth) = self.odds(graph, from, to)?;
            choose.chance(back, forth)
        };
        Ok(std::hint::select_unpredictable(taken, to, from))
    }
}

impl<T: Target> Stationary for MetropolisHastings<T> {
    #[inline]
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        Ok(self.target.mass(node, graph.degree(node)?))
    }
}
