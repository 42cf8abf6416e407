//! Walk-Estimate with nothing to estimate.

use walkest_estimate::backward::{ExactLaw, StepRule};
use walkest_graph::{Choose, Csr, Map, NodeId, Stream};
use walkest_walk::Chain;
use walkest_walk::traversals::BreadthFirst;
use walkest_walk::walkers::{Target, Uniform};

use crate::OutOfRange;
use crate::error::ensure;

/// Ideal-Walk: walk `t` steps, and keep the end `u` with probability `(q(u) / p_t(u)) min(p_t / q)`,
/// with `p_t` known exactly.
///
/// The nodes kept follow the target `q` exactly, over the start's component. One costs
/// `t / min(p_t / q)` steps: infinite until every node can be reached, then falling fast, then
/// rising in proportion to `t`. From Aduri, "Faster Sampling over Theoritical and Online Social
/// Networks" (thesis, UT Arlington, 2015).
///
/// It needs the whole graph, so choose it only to study a graph: which length is best, and how
/// well any short walk could do. A step of `t` takes a pass over the edges.
///
/// ```
/// use walkest_estimate::backward::StepRule;
/// use walkest_graph::{NodeId, generate};
/// use walkest_rejection::IdealWalk;
///
/// let cube = generate::hypercube(4)?;
/// let costs = IdealWalk::new(&cube, StepRule::Lazy, NodeId(0))?.costs(40);
/// let best = costs.iter().min_by(|a, b| a.steps.total_cmp(&b.steps)).expect("40 lengths");
/// assert!(costs[2].steps.is_infinite() && (8..20).contains(&best.length));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct IdealWalk<'a> {
    law: ExactLaw,
    graph: &'a Csr,
    /// The start's component, with each node's probability under the target.
    wanted: Vec<(NodeId, f64)>,
}

/// What Ideal-Walk costs at one length.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The length of the walk.
    pub length: u32,
    /// The least `p_t` of any node.
    pub least: f64,
    /// The greatest.
    pub greatest: f64,
    /// The share of walks whose end is kept.
    pub acceptance: f64,
    /// The mean number of steps for each node kept. Infinite if some node cannot be reached.
    pub steps: f64,
}

impl<'a> IdealWalk<'a> {
    /// The walk of length 0 from `start`, with a uniform target.
    ///
    /// # Errors
    /// If `start` is not a node of `graph`.
    pub fn new(graph: &'a Csr, kernel: StepRule, start: NodeId) -> Result<Self, OutOfRange> {
        let exists = start.index() < graph.node_count();
        ensure(exists, "the start", "a node of the graph")?;
        let search = BreadthFirst::new([start]);
        let mut chain = Chain::new(search, Stream::new(0, 0));
        let wanted = chain.iter(graph).map(|node| (node, 0.0)).collect();
        let law = ExactLaw::at(kernel, start);
        Self { law, graph, wanted }.target(&Uniform)
    }

    /// Sets the target.
    ///
    /// # Errors
    /// If a mass in the start's component is negative or not finite, or none is positive.
    pub fn target(mut self, target: &impl Target) -> Result<Self, OutOfRange> {
        for (node, mass) in &mut self.wanted {
            *mass = target.mass(*node, self.graph.list(*node).len());
            ensure(
                *mass >= 0.0,
                "a target's mass",
                "a number, and not negative",
            )?;
        }
        let total: f64 = self.wanted.iter().map(|&(_, mass)| mass).sum();
        ensure(
            total.is_normal(),
            "a target's total mass",
            "positive and finite",
        )?;
        self.wanted.iter_mut().for_each(|(_, mass)| *mass /= total);
        Ok(self)
    }

    /// Makes the walk `steps` longer.
    pub fn lengthen(&mut self, steps: u32) {
        for _ in 0..steps {
            let Ok(()) = self.law.step(self.graph);
        }
    }

    /// The cost at the present length.
    pub fn cost(&self) -> Cost {
        let (mut least, mut greatest, mut acceptance) = (1.0_f64, 0.0_f64, 1.0_f64);
        for &(node, wanted) in &self.wanted {
            let p = self.law.probability(node);
            (least, greatest) = (least.min(p), greatest.max(p));
            acceptance = acceptance.min(p / wanted);
        }
        let length = self.law.steps();
        Cost {
            length,
            least,
            greatest,
            acceptance,
            steps: f64::from(length.max(1)) / acceptance,
        }
    }

    /// The cost at each of the next `lengths` lengths.
    pub fn costs(mut self, lengths: u32) -> Vec<Cost> {
        let next = |_| {
            self.lengthen(1);
            self.cost()
        };
        (0..lengths).map(next).collect()
    }

    /// A function that makes one walk of the present length, and returns its end if that is kept.
    /// It keeps nothing while the cost is infinite.
    pub fn trials<C: Choose>(&self) -> impl Fn(&mut C) -> Option<NodeId> {
        let acceptance = self.cost().acceptance;
        let wanted: Map<_, _> = self.wanted.iter().copied().collect();
        move |choose| {
            let end = self.law.draw(choose);
            let kept = choose.chance(acceptance * wanted[&end], self.law.probability(end));
            kept.then_some(end)
        }
    }
}
