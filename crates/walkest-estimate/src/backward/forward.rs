//! A forward walk that scores its own path.

use walkest_graph::{Choose, Graph, NodeId};

use super::{Backward, Estimation, scaled};

/// A forward walk, scored as if its path had been drawn backwards from where it ends.
///
/// An unbiased estimate of `p_t` does not give an unbiased `1 / p_t`, which is what a weight
/// needs. Counting the walk's own path as one of `K` backward walks nearly does. With
/// `W = K / (own + est_2 + ... + est_K)`,
///
/// `p_t(u) E[W | u] = 1 - (1 - r_u)^K`,
///
/// where `r_u` is the chance that one backward walk from `u` returns more than 0. The guide must
/// not depend on this walk. A step costs at most one query.
///
/// ```
/// use walkest_estimate::backward::{Backward, Forward, StepRule, ExactLaw};
/// use walkest_graph::{Csr, NodeId, Stream};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let backward = Backward::new(ExactLaw::at(StepRule::Lazy, NodeId(0)), 6);
/// let mut stream = Stream::new(1, 0);
///
/// let mut forward = Forward::new(&backward, &mut stream);
/// while forward.step(&backward, &paw, &mut stream)?.is_some() {}
/// let mut walks = forward.estimation(&backward, &paw, 1000, &mut stream)?;
/// let weight = 1.0 / walks.run(&backward, &paw, &mut stream).value;
/// assert!((2.0..12.0).contains(&weight));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Forward {
    node: NodeId,
    step: u32,
    /// The entry that a backward walk would try at `node` to undo the last step.
    back: NodeId,
    /// Whether the last step tried an entry and stayed.
    refused: bool,
    /// The value of the path so far over the mass of `node`, once a backward walk would end on it.
    score: Option<f64>,
}

impl Forward {
    /// A walk that stands at a node drawn from the known law.
    pub fn new(backward: &Backward, choose: &mut impl Choose) -> Self {
        let node = backward.law.draw(choose);
        Self {
            node,
            step: backward.law.steps(),
            back: node,
            refused: false,
            score: None,
        }
    }

    /// Where the walk stands.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Takes a step and returns its two ends, or returns `None` if the walk has its full length.
    ///
    /// # Errors
    /// Misses, and changes nothing, if the step needs a list that has not been fetched. Try again
    /// with the same random numbers.
    pub fn step<G: Graph>(
        &mut self,
        backward: &Backward,
        graph: &G,
        choose: &mut impl Choose,
    ) -> Result<Option<[NodeId; 2]>, G::Miss> {
        let (kernel, from) = (backward.law.kernel(), self.node);
        let mut score = self.score;
        if score.is_none() && self.step >= backward.last_step() {
            let density = backward.density(graph, from, self.refused, choose)?;
            score = Some(scaled(density, 1.0));
        }
        if self.step >= backward.length {
            self.score = score;
            return Ok(None);
        }
        let entry = kernel.propose(from, graph.neighbors(from)?, choose);
        let to = kernel.attempt(graph, from, entry, choose)?;
        let back = if to == from { entry } else { from };
        if let Some(score) = &mut score
            && !backward.stratifies(self.step + 1)
        {
            let list = graph.neighbors(to)?;
            let tilt = backward.guide.factor(kernel, to, list, self.step, back);
            *score = scaled(*score, tilt);
        }
        *self = Self {
            node: to,
            step: self.step + 1,
            back,
            refused: to != entry,
            score,
        };
        Ok(Some([from, to]))
    }

    /// The value of the walk's own path, once [`step`](Self::step) has returned `None`.
    ///
    /// # Errors
    /// Misses if the list of the walk's node has not been fetched.
    pub fn own<G: Graph>(&self, backward: &Backward, graph: &G) -> Result<f64, G::Miss> {
        let mass = backward.law.kernel().mass(graph.degree(self.node)?);
        Ok(mass * self.score.unwrap_or(0.0))
    }

    /// `walks` backward walks from the end, of which the walk's own path is the first. The
    /// inverse of their mean is the weight `W`.
    ///
    /// # Errors
    /// Misses if the list of the walk's node has not been fetched.
    pub fn estimation<G: Graph>(
        &self,
        backward: &Backward,
        graph: &G,
        walks: u32,
        choose: &mut impl Choose,
    ) -> Result<Estimation, G::Miss> {
        let (list, ticks) = (graph.neighbors(self.node)?, walks.max(1));
        let offset = backward.stratifies(backward.length).then(|| {
            let rests = backward.law.kernel().slots(list.len()) - list.len();
            let slot = list.iter().position(|&entry| entry == self.back);
            let slot = slot.unwrap_or_else(|| list.len() + choose.index(rests.max(1)));
            slot as u64 * u64::from(ticks) + choose.index(ticks as usize) as u64
        });
        let own = self.own(backward, graph)?;
        Ok(Estimation::seeded(self.node, walks, own, offset))
    }
}
