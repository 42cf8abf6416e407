//! Backward walks from one node, and their mean.

use std::convert::Infallible;

use walkest_diagnostics::Moments;
use walkest_graph::{Choose, Graph, NodeId, Stream};

use super::{Backward, scaled};

/// An unbiased estimate of `p_t` at one node.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Probability {
    /// The estimate.
    pub value: f64,
    /// An estimate of its variance, which takes two walks. It ignores what stratifying gains, and
    /// is 0 when every walk missed, which says little.
    pub variance: Option<f64>,
    /// The backward walks behind it.
    pub walks: usize,
    /// How many of them returned 0.
    pub missed: usize,
}

/// A backward walk under way.
#[derive(Debug, Clone, Copy)]
struct Cursor {
    node: NodeId,
    step: u32,
    factor: f64,
}

/// The backward walks from one node, taken a step at a time so that a miss loses nothing.
///
/// ```
/// use walkest_estimate::backward::{Backward, Estimation, StepRule, ExactLaw};
/// use walkest_graph::{Csr, NodeId, Stream};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let backward = Backward::new(ExactLaw::at(StepRule::Simple, NodeId(0)), 3);
/// let mut stream = Stream::new(1, 0);
///
/// let mut estimation = Estimation::new(NodeId(2), 100);
/// let pilot = estimation.run(&backward, &paw, &mut stream);
/// estimation.refine(if pilot.missed > 50 { 1800 } else { 900 }, 900);
/// let refined = estimation.run(&backward, &paw, &mut stream);
/// assert!((refined.value - 11.0 / 24.0).abs() < 0.08);
/// # Ok::<(), walkest_graph::BuildError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Estimation {
    node: NodeId,
    /// The walks of this stage: how many, and the values of those done.
    planned: u32,
    values: Moments,
    /// Where the stage's first walk fell, on a circle of `planned` ticks for each slot.
    offset: Option<u64>,
    cursor: Option<Cursor>,
    /// What earlier stages add to the value and to its variance, and the weight left for this one.
    earlier: (f64, f64),
    share: f64,
    /// The walks that every node gets, whatever its variance.
    nominal: u32,
    walks: u32,
    missed: u32,
}

impl Estimation {
    /// An estimate at `node` from this many backward walks; 0 counts as 1.
    pub fn new(node: NodeId, walks: u32) -> Self {
        Self {
            node,
            planned: walks.max(1),
            values: Moments::new(),
            offset: None,
            cursor: None,
            earlier: (0.0, 0.0),
            share: 1.0,
            nominal: walks.max(1),
            walks: 0,
            missed: 0,
        }
    }

    /// As [`new`](Self::new), with the first walk already made: it had `value`, and fell at `offset`.
    pub(super) fn seeded(node: NodeId, walks: u32, value: f64, offset: Option<u64>) -> Self {
        let mut estimation = Self::new(node, walks);
        estimation.values.push(value);
        estimation.offset = offset;
        estimation
    }

    /// Adds `walks` further walks (0 counts as 1) to an estimate that is done.
    ///
    /// `walks` may depend on what was seen so far. Pooling all the walks
    /// would then be biased. So the new ones are given the weight of `nominal` walks, which must
    /// be fixed beforehand.
    pub fn refine(&mut self, walks: u32, nominal: u32) {
        let Probability {
            value, variance, ..
        } = self.probability();
        let total = self.nominal.saturating_add(nominal);
        let kept = f64::from(self.nominal) / f64::from(total);
        *self = Self {
            // One walk gives no variance, but its square bounds it.
            earlier: (
                kept * value,
                kept * kept * variance.unwrap_or(value * value),
            ),
            share: 1.0 - kept,
            nominal: total,
            walks: self.walks,
            missed: self.missed,
            ..Self::new(self.node, walks)
        };
    }

    /// Whether every walk has ended.
    pub fn is_done(&self) -> bool {
        self.values.count() >= self.planned as usize
    }

    /// The estimate. It is unbiased once [done](Self::is_done).
    pub fn probability(&self) -> Probability {
        let variance = self.values.variance().ok();
        let scale = self.share * self.share / self.values.count() as f64;
        Probability {
            value: self.earlier.0 + self.share * self.values.mean().unwrap_or(0.0),
            variance: variance.map(|variance| self.earlier.1 + scale * variance),
            walks: self.walks as usize,
            missed: self.missed as usize,
        }
    }

    /// Takes one step of one walk and returns its two ends, or ends that walk and returns `None`.
    ///
    /// # Errors
    /// Misses, and changes nothing, if the step needs a list that has not been fetched. Try again
    /// with the same random numbers, as [`Stream::attempt`] does.
    pub fn step<G: Graph>(
        &mut self,
        backward: &Backward,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<[NodeId; 2]>, G::Miss> {
        let kernel = backward.law.kernel();
        let Cursor { node, step, factor } = self.cursor.unwrap_or(Cursor {
            node: self.node,
            step: backward.length,
            factor: 1.0,
        });
        if step <= backward.last_step() {
            let mass = kernel.mass(graph.degree(self.node)?);
            let value = mass * factor * backward.density(graph, node, false, choose)?;
            self.values.push(value);
            self.walks = self.walks.saturating_add(1);
            self.missed = self.missed.saturating_add(u32::from(value == 0.0));
            self.cursor = None;
            return Ok(None);
        }
        let list = graph.neighbors(node)?;
        let mut offset = self.offset;
        let (entry, tilt) = if backward.stratifies(step) {
            let (slots, ticks) = (kernel.slots(list.len()), u64::from(self.planned));
            let first = *offset.get_or_insert_with(|| {
                choose.index(slots) as u64 * ticks + choose.index(ticks as usize) as u64
            });
            let turn = u128::from(first) + self.values.count() as u128 * slots as u128;
            let slot = (turn / u128::from(ticks) % slots as u128) as usize;
            (*list.get(slot).unwrap_or(&node), 1.0)
        } else {
            backward.guide.draw(kernel, node, list, step - 1, choose)
        };
        let to = kernel.attempt(graph, node, entry, choose)?;
        self.offset = offset;
        self.cursor = Some(Cursor {
            node: to,
            step: step - 1,
            factor: scaled(factor, tilt),
        });
        Ok(Some([node, to]))
    }

    /// Takes every step that is left, on a graph in memory.
    pub fn run<G: Graph<Miss = Infallible>>(
        &mut self,
        backward: &Backward,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Probability {
        while !self.is_done() {
            let Ok(_) = self.step(backward, graph, choose);
        }
        self.probability()
    }

    /// Takes every step that is left. This is the function to give to
    /// [`Crawl::run`](walkest_graph::Crawl::run).
    ///
    /// # Errors
    /// Misses if a step needs a list that has not been fetched, keeping the steps so far.
    pub fn resume<G: Graph>(
        &mut self,
        backward: &Backward,
        graph: &G,
        stream: &mut Stream,
    ) -> Result<Probability, G::Miss> {
        while !self.is_done() {
            stream.attempt(|stream| self.step(backward, graph, stream))?;
        }
        Ok(self.probability())
    }
}
