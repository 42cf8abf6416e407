use walkest_graph::{Choose, Graph, NodeId};

use super::Simple;
use crate::parameter::Fraction;
use crate::{ParameterError, Position, Walker};

/// The random walk with restart: at each step, go back to the start with probability `c`.
///
/// Its stationary law is the start's personalised PageRank, `π = c e + (1 - c) π T`. From Leskovec
/// and Faloutsos, "Sampling from Large Graphs" (KDD 2006). A step costs at most one query. It
/// also goes back from a dead end. [`PersonalizedPageRank`](crate::PersonalizedPageRank) turns its
/// visits into ranks with error bars.
///
/// Choose it to explore or rank what lies near one node. Its law at a node depends on the whole
/// graph, so it has no weights and cannot feed an estimator:
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Walker, walkers::Restart};
///
/// let cycle = generate::cycle(1000)?;
/// let mut chain = Restart::new(0.15)?.walk(NodeId(500), Stream::new(1, 0));
/// assert!(chain.iter(&cycle).take(10_000).all(|node| node.0.abs_diff(500) < 50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// ```compile_fail,E0599
/// # use walkest_graph::{NodeId, Stream};
/// # use walkest_walk::{Stationary, walkers::Restart};
/// Restart::new(0.15).unwrap().visits(NodeId(500), Stream::new(1, 0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Restart<W = Simple> {
    chance: Fraction,
    walker: W,
}

impl Restart {
    /// The walk that goes back with this probability.
    ///
    /// # Errors
    /// If `chance` is not from 0 to 1.
    pub fn new(chance: f64) -> Result<Self, ParameterError> {
        Self::of(Simple, chance)
    }
}

impl<W: Walker<State = NodeId>> Restart<W> {
    /// The walk that goes back with this probability, and otherwise steps as `walker` does:
    /// `Restart::of(Directed(ByWeight), 0.15)` follows weighted arcs.
    ///
    /// # Errors
    /// If `chance` is not from 0 to 1.
    pub fn of(walker: W, chance: f64) -> Result<Self, ParameterError> {
        Fraction::new("the chance of a restart", chance).map(|chance| Self { chance, walker })
    }

    pub(crate) fn chance(&self) -> f64 {
        self.chance.get()
    }
}

/// A node, and the start that the walk goes back to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RestartState {
    /// Where the walk is.
    pub node: NodeId,
    /// Where it started.
    pub home: NodeId,
}

impl Position for RestartState {
    #[inline]
    fn at(node: NodeId) -> Self {
        Self { node, home: node }
    }

    #[inline]
    fn node(&self) -> NodeId {
        self.node
    }
}

impl<W: Walker<State = NodeId>> Walker for Restart<W> {
    type State = RestartState;

    #[inline]
    fn step<G: Graph>(
        &self,
        graph: &G,
        &RestartState { node, home }: &RestartState,
        choose: &mut impl Choose,
    ) -> Result<RestartState, G::Miss> {
        if choose.chance(self.chance.get(), 1.0) {
            return Ok(RestartState::at(home));
        }
        let to = self.walker.step(graph, &node, choose)?;
        let is_dead_end = to == node && graph.strength(node)? == 0.0;
        let node = if is_dead_end { home } else { to };
        Ok(RestartState { node, home })
    }
}
