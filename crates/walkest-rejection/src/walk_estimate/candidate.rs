//! One candidate, from its first forward step to its last backward one.

use walkest_estimate::backward::{Backward, Estimation, Forward, Probability};
use walkest_graph::{Graph, NodeId, Stream};

use super::{Correction, Event, Plan};

/// A candidate under way. It has a random stream of its own and sees only what its epoch fixed,
/// so its result does not depend on which others are under way.
#[derive(Debug, Clone)]
pub(super) struct Pending {
    pub(super) number: u64,
    pub(super) stream: Stream,
    forward: Forward,
    back: Option<BackwardWalks>,
    /// The forward walk, stays included.
    pub(super) path: Vec<NodeId>,
    /// Where the backward walks moved to, outside the known law.
    pub(super) met: Vec<NodeId>,
}

#[derive(Debug, Clone)]
struct BackwardWalks {
    estimation: Estimation,
    own: f64,
    density: f64,
    /// Walks that missed before the one in `estimation`, under the exact correction.
    retries: u32,
    /// The relative variance that the first walks showed, once further ones are allotted.
    relative_variance: Option<f64>,
}

/// What a candidate's walks found.
pub(super) struct Outcome {
    pub(super) node: NodeId,
    /// What stands for `p_t` in the weight or in the rejection.
    pub(super) probability: f64,
    /// The backward walks that were made, without the candidate's own path.
    pub(super) walks: Probability,
    /// What a backward walk would have returned from the candidate itself, and the mean of what
    /// those made did return, both over the candidate's mass.
    pub(super) densities: (f64, f64),
    pub(super) relative_variance: Option<f64>,
}

/// What an epoch fixes for all its candidates.
pub(super) struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) backward: &'a Backward,
    pub(super) walks: u32,
    /// The mean relative variance of earlier candidates' estimates.
    pub(super) relative_variance: f64,
}

/// How many further walks an estimate gets when they go in proportion to variance, `each` a
/// candidate on average. Every estimate gets at least 2 and at most `8 * each`.
fn allot(variance: f64, mean_variance: f64, each: u32) -> u32 {
    let ratio = variance / mean_variance;
    let ratio = if ratio.is_nan() { 1.0 } else { ratio.min(8.0) };
    ((f64::from(each) * ratio).round() as u32).max(2)
}

impl Pending {
    pub(super) fn new(number: u64, seed: u64, backward: &Backward) -> Self {
        let mut stream = Stream::new(seed, number);
        let forward = Forward::new(backward, &mut stream);
        Self {
            number,
            stream,
            path: vec![forward.node()],
            forward,
            back: None,
            met: Vec::new(),
        }
    }

    /// Takes one step, or returns what was found if there is none left.
    pub(super) fn step<G: Graph>(
        &mut self,
        context: &Context<'_>,
        graph: &G,
        listen: &mut impl FnMut(Event),
    ) -> Result<Option<Outcome>, G::Miss> {
        let (backward, candidate) = (context.backward, self.number);
        let Some(back) = &mut self.back else {
            let forward = &mut self.forward;
            match self.stream.attempt(|s| forward.step(backward, graph, s))? {
                Some([from, to]) => {
                    self.path.push(to);
                    listen(Event::Forward {
                        candidate,
                        from,
                        to,
                    });
                }
                None => self.back = Some(self.begin_backward(context, graph)?),
            }
            return Ok(None);
        };
        let (node, estimation) = (self.forward.node(), &mut back.estimation);
        if !estimation.is_done() {
            let moved = self
                .stream
                .attempt(|s| estimation.step(backward, graph, s))?;
            if let Some([from, to]) = moved {
                if from != to && backward.law().probability(to) == 0.0 {
                    self.met.push(to);
                }
                listen(Event::Backward {
                    candidate,
                    from,
                    to,
                });
            }
            return Ok(None);
        }
        let mass = backward.law().kernel().mass(graph.degree(node)?);
        let mut walks = estimation.probability();
        let (probability, made) = match context.plan.settings.correction {
            Correction::OwnPath | Correction::Unweighted => {
                let others = walks.value * (walks.walks + 1) as f64 - back.own;
                (walks.value, others.max(0.0) / walks.walks.max(1) as f64)
            }
            Correction::Exact if walks.value == 0.0 => {
                back.retries = back.retries.saturating_add(1);
                *estimation = Estimation::new(node, 1);
                return Ok(None);
            }
            Correction::Exact => {
                let (retries, tries) = (back.retries as usize, f64::from(back.retries) + 1.0);
                (walks.walks, walks.missed) = (retries + 1, retries);
                // Only the first walk was made whatever the others gave.
                (
                    back.own / tries,
                    if retries == 0 { walks.value } else { 0.0 },
                )
            }
            Correction::Thesis { further, .. }
                if further > 0 && back.relative_variance.is_none() =>
            {
                let found = walks.variance.unwrap_or(0.0) / walks.value.powi(2);
                // When every walk missed, the estimate is as poor as one in which a single walk hit.
                let found = if found.is_finite() { found } else { 1.0 };
                back.relative_variance = Some(found);
                estimation.refine(allot(found, context.relative_variance, further), further);
                return Ok(None);
            }
            Correction::Thesis { .. } => (walks.value, walks.value),
        };
        Ok(Some(Outcome {
            node,
            probability,
            walks,
            densities: (back.density, made / mass),
            relative_variance: back.relative_variance,
        }))
    }

    /// Ends the forward walk, and sets up the backward ones.
    fn begin_backward<G: Graph>(
        &mut self,
        context: &Context<'_>,
        graph: &G,
    ) -> Result<BackwardWalks, G::Miss> {
        let (backward, walks) = (context.backward, context.walks);
        let (forward, node) = (&self.forward, self.forward.node());
        self.stream.attempt(|stream| {
            let estimation = match context.plan.settings.correction {
                Correction::OwnPath | Correction::Unweighted => {
                    forward.estimation(backward, graph, walks, stream)?
                }
                Correction::Exact => Estimation::new(node, 1),
                Correction::Thesis { .. } => Estimation::new(node, walks),
            };
            Ok(BackwardWalks {
                estimation,
                own: forward.own(backward, graph)?,
                density: backward.end_density(graph, node, stream)?,
                retries: 0,
                relative_variance: None,
            })
        })
    }
}
