//! The thesis's baseline: a fresh walk for each draw.

use walkest_diagnostics::{Moments, geweke};
use walkest_graph::{Choose, Graph, NodeId};
use walkest_walk::{Position, Sampler, Stationary, Visit};

/// The first test comes after this many steps, and the next ones this far apart.
const FIRST_TEST: usize = 100;
const TEST_EVERY: usize = 10;
/// A walk is ended here. One whose values are all alike would otherwise never pass.
const MOST_STEPS: usize = 2000;

/// When a walk is taken to have converged: its first tenth is compared with its last half.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Geweke {
    /// The thesis's rule: the means differ by at most 0.1 of `sqrt(var_A + var_B)`. That is an
    /// effect size, and not a test.
    #[default]
    Thesis,
    /// Geweke's [test](geweke), at `|z| <= 1.96`.
    Spectral,
}

impl Geweke {
    fn passes(self, values: &[f64]) -> bool {
        if self == Self::Spectral {
            return geweke(values).is_ok_and(|z| z.abs() <= 1.96);
        }
        let steps = values.len() - 1;
        let [first, last] = [&values[..=steps.div_ceil(10)], &values[steps / 2..]].map(|window| {
            let moments: Moments = window.iter().copied().collect();
            moments.mean().ok().zip(moments.variance().ok())
        });
        let pair = first.zip(last);
        pair.is_some_and(|(a, b)| ((a.0 - b.0) / (a.1 + b.1).sqrt()).abs() <= 0.1)
    }
}

/// The end of one walk.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WalkEnd {
    /// The node, weighted by the walker's stationary law.
    pub visit: Visit,
    /// The length of the walk.
    pub steps: usize,
    /// Whether it passed the test. If not, it was ended after 2,000 steps.
    pub converged: bool,
}

/// A fresh walk from the start for each draw, ended when [`Geweke`] first passes.
///
/// The test is on the degree, or on a [value of yours](Self::watching), every 10 steps from step
/// 100. A draw therefore costs 100 queries or more, less those cached. The draws are independent,
/// and approximate: passing the test does not make a walk stationary, and on a bipartite graph a
/// walk that is not lazy always ends on the start's side.
///
/// It is the baseline of Aduri, "Faster Sampling over Theoritical and Online Social Networks"
/// (thesis, UT Arlington, 2015). Choose it only to compare against.
///
/// As a [`Sampler`] it gives `None` for each step but the last of a walk.
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_rejection::{Geweke, Restarts};
/// use walkest_walk::{Chain, walkers::Simple};
///
/// let graph = generate::barabasi_albert(1000, 3, 1)?;
/// let mut chain = Chain::new(Restarts::new(Simple, NodeId(0), Geweke::Thesis), Stream::new(1, 0));
/// let first = chain.iter(&graph).flatten().next().expect("the walks never run out");
/// assert!(first.converged && first.steps >= 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Restarts<W: Stationary, F = fn(NodeId, usize) -> f64> {
    walker: W,
    start: NodeId,
    rule: Geweke,
    watch: F,
    state: W::State,
    values: Vec<f64>,
}

impl<W: Stationary> Restarts<W> {
    /// Walks of `walker` from `start`.
    pub fn new(walker: W, start: NodeId, rule: Geweke) -> Self {
        Self {
            walker,
            start,
            rule,
            watch: |_, degree| degree as f64,
            state: Position::at(start),
            values: Vec::new(),
        }
    }

    /// Tests this function of a node and its degree, in place of the degree.
    pub fn watching<F: Fn(NodeId, usize) -> f64>(self, watch: F) -> Restarts<W, F> {
        Restarts {
            walker: self.walker,
            start: self.start,
            rule: self.rule,
            watch,
            state: Position::at(self.start),
            values: Vec::new(),
        }
    }
}

impl<W: Stationary, F: Fn(NodeId, usize) -> f64> Sampler for Restarts<W, F> {
    /// Where the walk goes, the value watched there, and the stationary mass.
    type Plan = (W::State, f64, f64);
    type Output = Option<WalkEnd>;

    fn plan<G: Graph>(
        &self,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<Self::Plan>, G::Miss> {
        let state = match self.values.is_empty() {
            true => Position::at(self.start),
            false => self.walker.step(graph, &self.state, choose)?,
        };
        let node = state.node();
        let value = (self.watch)(node, graph.degree(node)?);
        let mass = self.walker.mass(graph, node)?;
        Ok((mass > 0.0).then_some((state, value, mass)))
    }

    fn commit<G: Graph>(&mut self, _: &G, (state, value, mass): Self::Plan) -> Option<WalkEnd> {
        let (node, steps) = (state.node(), self.values.len());
        self.state = state;
        self.values.push(value);
        let due = steps >= FIRST_TEST && steps.is_multiple_of(TEST_EVERY);
        let converged = due && self.rule.passes(&self.values);
        (converged || steps >= MOST_STEPS).then(|| {
            self.values.clear();
            let weight = 1.0 / mass;
            WalkEnd {
                visit: Visit { node, weight },
                steps,
                converged,
            }
        })
    }
}
