use std::collections::VecDeque;

use walkest_graph::{Choose, Csr, Graph, NodeId};

use super::Simple;
use crate::draws::{Law, UniformNodes};
use crate::parameter::Bounded;
use crate::{ParameterError, Sampler, Stationary, Visit, Walker};

/// Every node of a network, for a walk to jump to: a [`&Csr`](Csr), or a list of them all.
pub trait SamplingFrame {
    /// Where a jump lands, with each node as likely, or `None` if it is refused.
    ///
    /// # Errors
    /// Misses if that needs a list that has not been fetched.
    fn land<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<NodeId>, G::Miss>;
}

/// Every node of the graph, even one with no neighbour.
impl SamplingFrame for &Csr {
    #[inline]
    fn land<G: Graph>(&self, _: &G, choose: &mut impl Choose) -> Result<Option<NodeId>, G::Miss> {
        Ok(UniformNodes::new(self).draw(choose))
    }
}

/// Every node that the walk can reach, each once. Those that show no list are left out, so the
/// list may also name private nodes and unused ids.
impl SamplingFrame for Vec<NodeId> {
    #[inline]
    fn land<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<NodeId>, G::Miss> {
        choose
            .pick(self)
            .map_or(Ok(None), |node| if_listed(graph, node))
    }
}

fn if_listed<G: Graph>(graph: &G, node: NodeId) -> Result<Option<NodeId>, G::Miss> {
    Ok((graph.degree(node)? > 0).then_some(node))
}

/// `α`: the number of list entries that a jump counts for.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Alpha(Bounded<0, 1_000_000_000>);

impl Alpha {
    fn new(alpha: f64) -> Result<Self, ParameterError> {
        Bounded::new("the weight of a jump", alpha).map(Self)
    }

    #[inline]
    fn mass<G: Graph>(self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        Ok(Simple.mass(graph, node)? + self.0.get())
    }

    #[inline]
    fn jumps<G: Graph>(
        self,
        graph: &G,
        from: NodeId,
        choose: &mut impl Choose,
    ) -> Result<bool, G::Miss> {
        let mass = self.mass(graph, from)?;
        Ok(mass > 0.0 && choose.chance(self.0.get(), mass))
    }
}

/// The random walk with jumps: with probability `α / (d + α)`, go to a node drawn uniformly.
///
/// The stationary law is in proportion to `d + α` over the whole network, connected or not:
/// Avrachenkov, Ribeiro and Towsley, "Improving Random Walk Estimation Accuracy with Uniform
/// Restarts" (2010). A step costs at most one query.
///
/// Choose it when every node is known and the graph mixes slowly, or is in pieces. With only a
/// supply of uniform draws, use [`SuppliedJump`].
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Stationary, walkers::Jump};
///
/// let apart = Csr::from_edges(4, &[(0, 1), (2, 3)])?;
/// let mut chain = Jump::new(1.0, &apart)?.visits(NodeId(0), Stream::new(1, 0));
/// assert!(chain.iter(&apart).take(100).any(|visit| visit.node == NodeId(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Jump<P> {
    alpha: Alpha,
    population: P,
}

impl<P: SamplingFrame> Jump<P> {
    /// The walk that jumps into `population` with the weight `alpha`.
    ///
    /// # Errors
    /// If `alpha` is not from 0 to 10⁹.
    pub fn new(alpha: f64, population: P) -> Result<Self, ParameterError> {
        Alpha::new(alpha).map(|alpha| Self { alpha, population })
    }
}

impl<P: SamplingFrame> Walker for Jump<P> {
    type State = NodeId;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &from: &NodeId,
        choose: &mut impl Choose,
    ) -> Result<NodeId, G::Miss> {
        if self.alpha.jumps(graph, from, choose)? {
            return Ok(self.population.land(graph, choose)?.unwrap_or(from));
        }
        Simple.step(graph, &from, choose)
    }
}

impl<P: SamplingFrame> Stationary for Jump<P> {
    #[inline]
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        self.alpha.mass(graph, node)
    }
}

/// The [`Jump`] walk, for a network whose nodes can be drawn uniformly but not all listed.
///
/// Each jump spends one of the draws supplied, since using one twice would favour it. A draw that
/// shows no list is refused, so ids drawn uniformly from a sparse id space will do. When a jump
/// finds none left the chain ends, until it is [given more](Self::supply). Draw 0 is the first
/// step, not the start.
///
/// ```
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Chain, walkers::SuppliedJump};
///
/// let apart = Csr::from_edges(4, &[(0, 1), (2, 3)])?;
/// let mut chain = Chain::new(SuppliedJump::new(1.0, NodeId(0))?, Stream::new(1, 0));
/// assert!(chain.iter(&apart).all(|visit| visit.node.0 < 2));
///
/// chain.sampler_mut().supply([NodeId(3)]);
/// assert_eq!(chain.iter(&apart).next().map(|visit| visit.node), Some(NodeId(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SuppliedJump {
    alpha: Alpha,
    node: NodeId,
    draws: VecDeque<NodeId>,
}

impl SuppliedJump {
    /// The walk from `start` that jumps with the weight `alpha`, with no draws to spend yet.
    ///
    /// # Errors
    /// If `alpha` is not from 0 to 10⁹.
    pub fn new(alpha: f64, start: NodeId) -> Result<Self, ParameterError> {
        Ok(Self {
            alpha: Alpha::new(alpha)?,
            node: start,
            draws: VecDeque::new(),
        })
    }

    /// Adds independent uniform draws for later jumps.
    pub fn supply(&mut self, draws: impl IntoIterator<Item = NodeId>) {
        self.draws.extend(draws);
    }
}

impl Sampler for SuppliedJump {
    type Plan = (Visit, bool);
    type Output = Visit;

    fn plan<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<Self::Plan>, G::Miss> {
        let jumps = self.alpha.jumps(graph, self.node, choose)?;
        let node = match (jumps, self.draws.front()) {
            (false, _) => Simple.step(graph, &self.node, choose)?,
            (true, Some(&draw)) => if_listed(graph, draw)?.unwrap_or(self.node),
            (true, None) => return Ok(None),
        };
        Ok(Visit::of(node, self.alpha.mass(graph, node)?).map(|visit| (visit, jumps)))
    }

    fn commit<G: Graph>(&mut self, _: &G, (visit, jumped): Self::Plan) -> Visit {
        if jumped {
            self.draws.pop_front();
        }
        self.node = visit.node;
        visit
    }
}
