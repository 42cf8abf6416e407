//! The chance `p_t(u)` that a walk is at `u` after `t` steps, estimated by walking back from `u`.
//!
//! This is the *Estimate* half of Walk-Estimate: Nazi, Zhou, Thirumuruganathan, Zhang and Das,
//! "Walk, Not Wait" (PVLDB 8(6)), as built in Aduri, "Faster Sampling over Theoritical and Online
//! Social Networks" (thesis, UT Arlington, 2015). Start at [`Backward`].

mod estimation;
mod forward;
mod guide;
mod law;
mod ordered_set;
mod smoothed;
mod step_rule;

use std::collections::BTreeMap;

use walkest_graph::{Choose, Graph, NodeId};

pub use estimation::{Estimation, Probability};
pub use forward::Forward;
pub use guide::{Guide, History};
pub use law::{ExactLaw, InitialCrawl};
pub use ordered_set::OrderedSet;
pub use step_rule::StepRule;

/// A long walk under a poor guide could leave the range of an `f64`. Held within this, a value
/// and its square stay finite and positive; a path that reaches it has a chance of about 1e-100.
const RANGE: f64 = 1e100;

/// The last step into a node with a longer list than this is summed once, and not at every visit.
const LONG_LIST: usize = 1024;

fn scaled(value: f64, factor: f64) -> f64 {
    (value * factor).clamp(1.0 / RANGE, RANGE)
}

/// Draws a place below `count` by halving, which takes few random numbers and has one outcome for
/// each place. `masses(low, middle, high)` gives those of `low..middle` and of `low..high`.
fn draw_by_halves(
    count: usize,
    choose: &mut impl Choose,
    masses: impl Fn(usize, usize, usize) -> (f64, f64),
) -> usize {
    let (mut low, mut high) = (0, count);
    while high - low > 1 {
        let middle = low.midpoint(high);
        let (lower, whole) = masses(low, middle, high);
        if choose.chance(lower, whole) {
            high = middle;
        } else {
            low = middle;
        }
    }
    low
}

/// The unbiased backward estimate of `p_t`.
///
/// A walk steps back from `u`, drawing each predecessor `v` from a law `q`, until it reaches the
/// step `k` at which the [`ExactLaw`] is known:
///
/// `est(u, t) = T(v, u) / q(v) · est(v, t - 1)`, and `est(v, k) = p_k(v)`.
///
/// One backward walk costs at most `t - k` queries. It returns 0 if it ends where the known law
/// has no mass, which on a large graph is nearly always. So widen that law with an
/// [`InitialCrawl`] or [`ExactLaw::stationary_on`], then [sum the last step](Self::summed), then add a
/// [`Guide`]: that is the order in which they help. The [module](self) cites the sources.
///
/// ```
/// use walkest_estimate::backward::{Backward, Estimation, InitialCrawl, StepRule, ExactLaw};
/// use walkest_graph::{Csr, NodeId, Stream};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let mut crawl = InitialCrawl::new(ExactLaw::at(StepRule::Simple, NodeId(0)), 1, 100);
/// crawl.run(&paw)?;
/// let backward = Backward::new(crawl.law().clone(), 3).summed(&paw)?;
///
/// let p = Estimation::new(NodeId(2), 1000).run(&backward, &paw, &mut Stream::new(1, 0));
/// let error = p.variance.expect("there were several walks").sqrt();
/// assert!((p.value - 11.0 / 24.0).abs() < 4.0 * error);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Backward {
    law: ExactLaw,
    length: u32,
    guide: Guide,
    /// If the last step is summed: the [inflow](ExactLaw::inflow) at the law's nodes with long lists.
    summed: Option<BTreeMap<NodeId, f64>>,
    stratified: bool,
}

impl Backward {
    /// The estimate of `p_t` for `t = length`, or for the steps of `law` if those are more.
    pub fn new(law: ExactLaw, length: u32) -> Self {
        Self {
            length: length.max(law.steps()),
            law,
            guide: Guide::default(),
            summed: None,
            stratified: false,
        }
    }

    /// Sums the last backward step over every predecessor, in place of drawing one.
    ///
    /// The lists behind the known law are fetched already, so this is free. For the simple and
    /// lazy walks it makes a crawl of `h` hops exact to step `h + 1`. Only the chance that a step
    /// is refused is still drawn, from one entry.
    ///
    /// # Errors
    /// Misses if a list of the known law has not been fetched.
    pub fn summed<G: Graph>(mut self, graph: &G) -> Result<Self, G::Miss> {
        let (nodes, mut inflows) = (self.law.reached().nodes(), BTreeMap::new());
        graph.require(nodes)?;
        for &node in nodes {
            if graph.degree(node)? > LONG_LIST {
                inflows.insert(node, self.law.inflow(graph, node)?);
            }
        }
        self.summed = Some(inflows);
        Ok(self)
    }

    /// Draws backward steps with the help of `guide`.
    #[must_use]
    pub fn guided(mut self, guide: Guide) -> Self {
        self.guide = guide;
        self
    }

    /// Spreads the first steps of a node's backward walks evenly over its list, by systematic
    /// sampling. That step is then not guided.
    #[must_use]
    pub fn stratified(mut self) -> Self {
        self.stratified = true;
        self
    }

    /// The law that is known exactly.
    pub fn law(&self) -> &ExactLaw {
        &self.law
    }

    /// The length of the forward walk, `t`.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// What a backward walk would return had it ended at `node`, over the mass of its own start.
    /// Its mean over a walk that has forgotten its start is one over the graph's total mass.
    ///
    /// # Errors
    /// Misses if that needs a list that has not been fetched.
    pub fn end_density<G: Graph>(
        &self,
        graph: &G,
        node: NodeId,
        choose: &mut impl Choose,
    ) -> Result<f64, G::Miss> {
        self.density(graph, node, false, choose)
    }

    /// The step at which a backward walk ends.
    fn last_step(&self) -> u32 {
        let known = self
            .law
            .steps()
            .saturating_add(self.summed.is_some().into());
        known.min(self.length)
    }

    /// Whether the backward step from `step` is stratified.
    fn stratifies(&self, step: u32) -> bool {
        self.stratified && step == self.length && step > self.last_step()
    }

    /// An unbiased estimate of `p(node) / mass(node)` at the last step. `refused` is for a forward
    /// walk that got there by a refusal, which then stands in for the one that would be drawn.
    fn density<G: Graph>(
        &self,
        graph: &G,
        node: NodeId,
        refused: bool,
        choose: &mut impl Choose,
    ) -> Result<f64, G::Miss> {
        let (kernel, list) = (self.law.kernel(), graph.neighbors(node)?);
        let (here, mass) = (self.law.probability(node), kernel.mass(list.len()));
        if self.last_step() == self.law.steps() || list.is_empty() {
            return Ok(here / mass);
        }
        let mut probability = here * kernel.rest();
        if here > 0.0 {
            let stays = refused || {
                let entry = list[choose.index(list.len())];
                kernel.attempt(graph, node, entry, choose)? == node
            };
            probability += here * (1.0 - kernel.rest()) * f64::from(stays);
        }
        probability += match self.summed.as_ref().and_then(|inflows| inflows.get(&node)) {
            Some(&inflow) => inflow,
            None => self.law.inflow(graph, node)?,
        };
        Ok(probability / mass)
    }
}
