//! Where a walk is after a few steps, exactly.

use walkest_graph::{Choose, Graph, NodeId};

use super::{OrderedSet, StepRule, draw_by_halves};

/// The exact law `p_k` of a walk after `k` steps.
///
/// [`step`](Self::step) is the forward recursion `p_{k+1}(v) = Σ p_k(u) T(u, v)`. It costs a query
/// for each node within `k + 1` hops of the start.
///
/// ```
/// use walkest_estimate::backward::{StepRule, ExactLaw};
/// use walkest_graph::{Csr, NodeId};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let mut law = ExactLaw::at(StepRule::Simple, NodeId(0));
/// let Ok(()) = law.step(&paw);
/// assert_eq!(law.probability(NodeId(2)), 0.5);
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone)]
pub struct ExactLaw {
    kernel: StepRule,
    steps: u32,
    reached: OrderedSet,
    probabilities: Vec<f64>,
    /// Running totals of `probabilities`, after a leading 0.
    totals: Vec<f64>,
}

impl ExactLaw {
    /// The law of a walk that stands at `start`.
    pub fn at(kernel: StepRule, start: NodeId) -> Self {
        Self::new(kernel, 0, vec![start].into(), vec![1.0])
    }

    /// The law of a walk that starts at one of `nodes`, drawn as the stationary law would. `None`
    /// if there are no nodes.
    ///
    /// Such a walk has less far to go than one from a single node, and a backward walk has more
    /// to hit. Every node must be in the population.
    ///
    /// # Errors
    /// Misses if a list of `nodes` has not been fetched.
    pub fn stationary_on<G: Graph>(
        graph: &G,
        kernel: StepRule,
        nodes: &OrderedSet,
    ) -> Result<Option<Self>, G::Miss> {
        graph.require(nodes.nodes())?;
        let mass = |&node| Ok(kernel.mass(graph.degree(node)?));
        let masses = nodes.nodes().iter().map(mass);
        let masses = masses.collect::<Result<Vec<_>, _>>()?;
        let total: f64 = masses.iter().sum();
        let probabilities = masses.iter().map(|mass| mass / total).collect();
        Ok((total > 0.0).then(|| Self::new(kernel, 0, nodes.clone(), probabilities)))
    }

    fn new(kernel: StepRule, steps: u32, reached: OrderedSet, probabilities: Vec<f64>) -> Self {
        let mut totals = vec![0.0];
        for (i, probability) in probabilities.iter().enumerate() {
            totals.push(totals[i] + probability);
        }
        Self {
            kernel,
            steps,
            reached,
            probabilities,
            totals,
        }
    }

    /// The walk.
    pub fn kernel(&self) -> StepRule {
        self.kernel
    }

    /// The steps taken, `k`.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Every node that the walk can have reached, in breadth-first order.
    pub fn reached(&self) -> &OrderedSet {
        &self.reached
    }

    /// `p_k(node)`.
    #[inline]
    pub fn probability(&self, node: NodeId) -> f64 {
        let place = self.reached.place(node);
        place.map_or(0.0, |place| self.probabilities[place])
    }

    /// Goes on to `p_{k+1}`.
    ///
    /// # Errors
    /// Misses, and changes nothing, if a node within `k + 1` hops has not been fetched.
    pub fn step<G: Graph>(&mut self, graph: &G) -> Result<(), G::Miss> {
        graph.require(&self.frontier(graph)?)?;
        let mut reached = self.reached.clone();
        let mut next = vec![0.0; self.probabilities.len()];
        for (from, &node) in self.reached.nodes().iter().enumerate() {
            let (list, here) = (graph.neighbors(node)?, self.probabilities[from]);
            let mut stays = self.kernel.rest().max(f64::from(list.is_empty()));
            let drawn = self.kernel.proposal(list.len());
            for &entry in list {
                if !graph.linked(node, entry)? {
                    stays += drawn;
                    continue;
                }
                let crosses = self.kernel.transition(list.len(), graph.degree(entry)?);
                let to = reached.insert(entry);
                next.resize(reached.nodes().len(), 0.0);
                next[to] += here * crosses;
                stays += drawn - crosses;
            }
            next[from] += here * stays;
        }
        *self = Self::new(self.kernel, self.steps.saturating_add(1), reached, next);
        Ok(())
    }

    /// The chance that the next step moves to `node` from another node.
    pub(super) fn inflow<G: Graph>(&self, graph: &G, node: NodeId) -> Result<f64, G::Miss> {
        let (list, reached) = (graph.neighbors(node)?, self.reached.nodes());
        // Searching a list costs more than looking a node up in the law, so it must save many.
        let searches = reached.len() < list.len() / 32;
        let mut inflow = 0.0;
        for &entry in if searches { reached } else { list } {
            let there = self.probability(entry);
            if there > 0.0
                && (!searches || graph.lists(node, entry)?)
                && graph.linked(node, entry)?
            {
                inflow += there * self.kernel.transition(graph.degree(entry)?, list.len());
            }
        }
        Ok(inflow)
    }

    /// The nodes that the next step would look at for the first time.
    fn frontier<G: Graph>(&self, graph: &G) -> Result<Vec<NodeId>, G::Miss> {
        graph.require(self.reached.nodes())?;
        let mut frontier = OrderedSet::default();
        for &node in self.reached.nodes() {
            let entries = graph.neighbors(node)?.iter().copied();
            frontier.extend(entries.filter(|&entry| self.reached.place(entry).is_none()));
        }
        Ok(frontier.nodes().to_vec())
    }

    /// A node drawn from the law.
    pub fn draw(&self, choose: &mut impl Choose) -> NodeId {
        let place = draw_by_halves(self.probabilities.len(), choose, |low, middle, high| {
            let below = |end: usize| self.totals[end] - self.totals[low];
            (below(middle), below(high))
        });
        self.reached.nodes()[place]
    }
}

/// The initial crawl: fetches everything within a few hops, for the exact [`ExactLaw`] there.
///
/// A hop that would pass the allowance of lists is not begun, so a hub next to the start makes
/// the crawl shallower and never dearer.
///
/// ```
/// use walkest_estimate::backward::{InitialCrawl, StepRule, ExactLaw};
/// use walkest_graph::{Csr, NodeId};
///
/// let spokes: Vec<_> = (1..=100).map(|leaf| (0, leaf)).collect();
/// let star = Csr::from_edges(101, &spokes)?;
/// let mut crawl = InitialCrawl::new(ExactLaw::at(StepRule::Lazy, NodeId(1)), 2, 50);
/// let Ok(()) = crawl.run(&star);
/// assert_eq!(crawl.law().steps(), 1);
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone)]
pub struct InitialCrawl {
    law: ExactLaw,
    hops: u32,
    allowance: usize,
    /// The lists of the hop under way, kept so that a miss does not repeat the search for them.
    wanted: Option<Vec<NodeId>>,
}

impl InitialCrawl {
    /// A crawl that takes `law` on to `hops` steps, with at most `lists` queries beyond its nodes.
    pub fn new(law: ExactLaw, hops: u32, lists: usize) -> Self {
        Self {
            law,
            hops,
            allowance: lists,
            wanted: None,
        }
    }

    /// Crawls as far as it may.
    ///
    /// # Errors
    /// One miss for each hop, naming all its lists. Call again after the fetch.
    pub fn run<G: Graph>(&mut self, graph: &G) -> Result<(), G::Miss> {
        while self.law.steps < self.hops {
            let wanted = match &self.wanted {
                Some(wanted) => wanted,
                None => self.wanted.insert(self.law.frontier(graph)?),
            };
            let Some(left) = self.allowance.checked_sub(wanted.len()) else {
                break;
            };
            graph.require(wanted)?;
            self.law.step(graph)?;
            (self.allowance, self.wanted) = (left, None);
        }
        Ok(())
    }

    /// The law after the hops finished so far.
    pub fn law(&self) -> &ExactLaw {
        &self.law
    }
}
