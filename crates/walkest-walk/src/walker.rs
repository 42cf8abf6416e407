//! Step rules, and the samplers that they make.

use walkest_graph::{Choose, Graph, InMemory, NodeId, Stream};

use crate::rows::Rows;
use crate::{Chain, Sampler};

/// Where a walk stands, with whatever it remembers. For a walk with no memory, a [`NodeId`].
pub trait Position: Clone + std::fmt::Debug {
    /// The position of a walk that starts at `node`.
    fn at(node: NodeId) -> Self;

    /// The node that the walk is on.
    fn node(&self) -> NodeId;
}

impl Position for NodeId {
    #[inline]
    fn at(node: NodeId) -> Self {
        node
    }

    #[inline]
    fn node(&self) -> NodeId {
        *self
    }
}

/// The rule for one step of a random walk.
///
/// On drawing a neighbour that is not [linked](Graph::linked), a walker stays where it is.
/// Drawing again would bias it, since degrees count those neighbours.
pub trait Walker: Sized {
    /// What the walk carries from step to step.
    type State: Position;

    /// One step from `from`.
    ///
    /// # Errors
    /// Misses if the step needs a list that has not been fetched.
    fn step<G: Graph>(
        &self,
        graph: &G,
        from: &Self::State,
        choose: &mut impl Choose,
    ) -> Result<Self::State, G::Miss>;

    /// A chain of the nodes that the walk passes, `start` first, with no weights.
    fn walk(self, start: NodeId, stream: Stream) -> Chain<Walk<Self>> {
        Chain::new(Walk::new(self, start), stream)
    }

    /// Does the work of [`Bulk`](crate::Bulk), for a walker whose steps overlap better another way.
    #[doc(hidden)]
    fn fill_rows<G: InMemory>(&self, graph: &G, rows: Rows<'_>) {
        rows.fill_in_lockstep(graph, self);
    }
}

/// A walker whose stationary law is known up to a constant. Only these can feed an estimator.
pub trait Stationary: Walker {
    /// The long-run share of visits to `node`, times any constant.
    ///
    /// # Errors
    /// Misses if that needs a list that has not been fetched.
    fn mass<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss>;

    /// A chain of the walk's visits, `start` first, each weighted by `1 / mass`.
    fn visits(self, start: NodeId, stream: Stream) -> Chain<Visits<Self>> {
        Chain::new(Visits::new(self, start), stream)
    }
}

/// A draw from a known law.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Visit {
    /// The node drawn.
    pub node: NodeId,
    /// Its weight in a mean over all nodes: the inverse of its chance, times a constant.
    pub weight: f64,
}

impl Visit {
    /// A visit to a node of this mass, unless it has none, which no weight can correct.
    #[inline]
    pub(crate) fn of(node: NodeId, mass: f64) -> Option<Self> {
        (mass > 0.0).then(|| Self {
            node,
            weight: 1.0 / mass,
        })
    }
}

/// A walker and its position, as a sampler of bare nodes. See [`Walker::walk`].
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Walk<W: Walker> {
    walker: W,
    state: W::State,
    started: bool,
}

impl<W: Walker> Walk<W> {
    fn new(walker: W, start: NodeId) -> Self {
        Self {
            walker,
            state: Position::at(start),
            started: false,
        }
    }

    /// Where the walk stands.
    pub fn state(&self) -> &W::State {
        &self.state
    }
}

impl<W: Walker> Sampler for Walk<W> {
    type Plan = W::State;
    type Output = NodeId;

    #[inline]
    fn plan<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<W::State>, G::Miss> {
        Ok(Some(if self.started {
            self.walker.step(graph, &self.state, choose)?
        } else {
            self.state.clone()
        }))
    }

    #[inline]
    fn commit<G: Graph>(&mut self, _: &G, state: W::State) -> NodeId {
        (self.state, self.started) = (state, true);
        self.state.node()
    }

    #[inline]
    fn standing_at(&self) -> Option<NodeId> {
        Some(self.state.node())
    }
}

/// A walker and its position, as a sampler of weighted visits. See [`Stationary::visits`].
///
/// It ends at a node of no mass, such as a start with no neighbour, which no weight can correct.
#[derive(Debug, Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Walk<W>: serde::Serialize",
        deserialize = "Walk<W>: serde::Deserialize<'de>"
    ))
)]
pub struct Visits<W: Walker>(Walk<W>);

impl<W: Walker> Visits<W> {
    /// The visits of `walker`, with `start` first.
    pub fn new(walker: W, start: NodeId) -> Self {
        Self(Walk::new(walker, start))
    }

    /// Where the walk stands.
    pub fn state(&self) -> &W::State {
        self.0.state()
    }
}

impl<W: Stationary> Sampler for Visits<W> {
    type Plan = (W::State, Visit);
    type Output = Visit;

    #[inline]
    fn plan<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<Self::Plan>, G::Miss> {
        let Some(state) = self.0.plan(graph, choose)? else {
            return Ok(None);
        };
        let mass = self.0.walker.mass(graph, state.node())?;
        Ok(Visit::of(state.node(), mass).map(|visit| (state, visit)))
    }

    #[inline]
    fn commit<G: Graph>(&mut self, graph: &G, (state, visit): Self::Plan) -> Visit {
        self.0.commit(graph, state);
        visit
    }

    #[inline]
    fn standing_at(&self) -> Option<NodeId> {
        self.0.standing_at()
    }
}
