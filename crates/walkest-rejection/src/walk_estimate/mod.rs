//! Walk-Estimate: independent draws from short walks. Start at [`WalkEstimate`].

mod candidate;
mod epochs;
mod mixing;
mod plan;
mod report;
mod settings;
mod warm_up;

use std::convert::Infallible;

use walkest_estimate::backward::{ExactLaw, OrderedSet};
use walkest_estimate::{Design, Draw, Sample, Scale, Series};
use walkest_graph::{Graph, NodeId};
use walkest_walk::Visit;
use walkest_walk::walkers::{Target, Uniform};

use crate::OutOfRange;
use crate::error::ensure;
use epochs::Epochs;
use plan::Plan;
pub use report::Report;
pub use settings::{Correction, Length, Origin, Settings, Variant, Weighting};
#[doc(no_inline)]
pub use walkest_walk::Event;
use warm_up::WarmUp;

/// The most steps in one call of [`WalkEstimate::advance`].
const STEPS_A_TURN: u64 = 4096;

/// The most candidates under way at once.
const MAX_WIDTH: usize = 1024;

/// The end of one forward walk, judged.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its number, from 0.
    pub number: u64,
    /// The node.
    pub node: NodeId,
    /// The estimate of the chance that the walk ends there.
    pub probability: f64,
    /// Its weight as a draw from the target, or `None` if it was refused.
    pub weight: Option<f64>,
}

impl Candidate {
    /// The draw, unless it was refused.
    pub fn visit(&self) -> Option<Visit> {
        let node = self.node;
        self.weight.map(|weight| Visit { node, weight })
    }
}

/// Walk-Estimate: end a short walk at a candidate `u`, estimate the chance `p_t(u)` of that by
/// [walking back](walkest_estimate::backward), and weight `u` by `target(u) / p_t(u)`.
///
/// A candidate costs at most `t · K` steps, for walks of length `t` and `K` backward walks. Half
/// the steps of a lazy walk are rests, and a step costs a query only at a new node. From Nazi,
/// Zhou, Thirumuruganathan, Zhang and Das, "Walk, Not Wait" (PVLDB 8(6)), and Aduri, "Faster
/// Sampling over Theoritical and Online Social Networks" (thesis, UT Arlington, 2015).
///
/// Choose it when each draw is dear to study, so that the draws should be few and independent.
/// For an estimate from the fewest queries, one long re-weighted walk is better. The
/// [crate's front page](crate) has an example in memory; on a crawl:
///
/// ```
/// use std::convert::Infallible;
/// use walkest_graph::{Answer, Crawl, Request};
/// use walkest_rejection::{WalkEstimate, walk_estimate::Settings};
///
/// let ring = |request: Request<u32>| Ok::<_, Infallible>(Answer::list([1, 49].map(|d| (request.id + d) % 50)));
/// let mut crawl = Crawl::new();
/// let mut sampler = WalkEstimate::new([crawl.intern(0)], Settings::default(), 1)?;
///
/// let mut visits = Vec::new();
/// crawl.run(ring, |graph| sampler.fill(graph, &mut visits, 100))?;
/// assert_eq!((visits.len(), crawl.requests()), (100, 50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct WalkEstimate<T = Uniform> {
    target: T,
    plan: Plan,
    /// Every node that a finished part of the run has stood on, beginning with the starts.
    visited: OrderedSet,
    phase: Phase,
    steps: u64,
    /// The last candidate, and how many more times it is to be given.
    repeating: Option<(Candidate, u32)>,
}

#[derive(Debug, Clone)]
enum Phase {
    New,
    WarmUp(Box<WarmUp>),
    Epochs(Box<Epochs>),
}

impl WalkEstimate {
    /// A sampler of the nodes linked to `starts`, with a uniform target. Each start must show a
    /// list with a neighbour on it.
    ///
    /// # Errors
    /// If there is no start, or a setting is out of range.
    pub fn new(
        starts: impl IntoIterator<Item = NodeId>,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, OutOfRange> {
        settings.check()?;
        let visited = OrderedSet::from(Vec::from_iter(starts));
        let any = !visited.nodes().is_empty();
        ensure(any, "the number of starts", "at least 1")?;
        Ok(Self {
            target: Uniform,
            plan: Plan {
                settings,
                seed,
                width: 1,
                budget: None,
            },
            visited,
            phase: Phase::New,
            steps: 0,
            repeating: None,
        })
    }
}

impl<T: Target> WalkEstimate<T> {
    /// Draws from this law in place of the uniform one.
    pub fn target<U: Target>(self, target: U) -> WalkEstimate<U> {
        WalkEstimate {
            target,
            plan: self.plan,
            visited: self.visited,
            phase: self.phase,
            steps: self.steps,
            repeating: self.repeating,
        }
    }

    /// Works on up to this many candidates at once, from 1 to 1,024, so that one miss names up to
    /// that many lists. The default is 1.
    #[must_use]
    pub fn width(mut self, candidates: usize) -> Self {
        self.plan.width = candidates.clamp(1, MAX_WIDTH);
        self
    }

    /// Tells it how many queries there are to spend, which sets what the settings leave open. It is
    /// the [crawl](walkest_graph::Crawl::set_budget) that stops the run.
    #[must_use]
    pub fn budget(mut self, queries: u64) -> Self {
        self.set_budget(queries);
        self
    }

    /// Changes the [budget](Self::budget), counting the queries already spent. The candidates of
    /// the present epoch go on as they began.
    pub fn set_budget(&mut self, queries: u64) {
        self.plan.budget = Some(queries);
    }

    /// The steps taken so far, forward and backward.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How the run has gone so far.
    pub fn report(&self) -> Report {
        match &self.phase {
            Phase::Epochs(epochs) => epochs.report(&self.plan),
            Phase::New | Phase::WarmUp(_) => Report {
                candidates: 0,
                length: self.plan.first_length(),
                origin: self.visited.nodes().len(),
                missed: None,
                uncorrected: None,
                mixing_error: None,
                too_short: false,
                approximate: false,
                acceptance: None,
            },
        }
    }

    /// This sampler's draws as a sample to estimate from, with the [report](Self::report)'s doubt.
    /// The repeats of a candidate form one unit, so they do not narrow an interval.
    pub fn sample(&self, visits: &[Visit]) -> Sample {
        let repeats = self.plan.settings.correction == Correction::Unweighted;
        let mut series = Series::new(Design::Independent);
        for unit in visits.chunk_by(|a, b| repeats && a.node == b.node) {
            series.push(unit.iter().copied().map(Draw::from));
        }
        Sample::new(Scale::Relative, [series]).doubted(self.report().doubt())
    }

    /// Works toward the next candidate, and returns it, or `None` after a few thousand steps.
    ///
    /// Candidates come in the order in which they were begun, so stopping at any moment favours
    /// neither cheap ones nor dear ones. One that rejection keeps several times comes that often.
    ///
    /// # Errors
    /// Misses if the next candidate needs a list that has not been fetched. The miss also names
    /// what those after it need, up to `allowance.width` in all.
    pub fn advance<G: Graph>(
        &mut self,
        graph: &G,
        allowance: Allowance,
        listen: &mut impl FnMut(Event),
    ) -> Result<Option<Candidate>, G::Miss> {
        let Self {
            target,
            plan,
            visited,
            phase,
            steps,
            repeating,
        } = self;
        if let Some((candidate, left @ 1..)) = repeating {
            *left -= 1;
            return Ok(Some(*candidate));
        }
        match phase {
            Phase::New => {
                if let Some(law) = ExactLaw::stationary_on(graph, plan.settings.kernel, visited)? {
                    *phase = Phase::WarmUp(Box::new(WarmUp::new(law, plan)));
                }
            }
            Phase::WarmUp(warm_up) => {
                for _ in 0..STEPS_A_TURN {
                    if allowance.end_crawl || warm_up.step(graph, visited)? {
                        let epochs = Epochs::new(graph, plan, warm_up.law(), visited)?;
                        visited
                            .nodes()
                            .iter()
                            .for_each(|&v| listen(Event::Crawled { node: v }));
                        *phase = Phase::Epochs(Box::new(epochs));
                        break;
                    }
                    *steps = steps.saturating_add(1);
                }
            }
            Phase::Epochs(epochs) => {
                epochs.prepare(graph, plan, visited)?;
                let width = allowance.width.clamp(1, plan.width);
                if let Some(outcome) = epochs.work(graph, plan, width, steps, listen)? {
                    let wanted = target.mass(outcome.node, graph.degree(outcome.node)?);
                    *repeating = epochs.judge(plan, &outcome, wanted, visited);
                    return Ok(repeating.map(|(candidate, _)| candidate));
                }
            }
        }
        Ok(None)
    }

    /// The next draw. With a target that is positive nowhere, it never returns.
    ///
    /// # Errors
    /// Misses as [`advance`](Self::advance) does. Call again after the fetch: the draws are the
    /// ones that it would have made in memory.
    pub fn draw<G: Graph>(&mut self, graph: &G) -> Result<Visit, G::Miss> {
        loop {
            let candidate = self.advance(graph, Allowance::default(), &mut |_| {})?;
            if let Some(visit) = candidate.and_then(|candidate| candidate.visit()) {
                return Ok(visit);
            }
        }
    }

    /// Adds to `visits` until it holds `count`. This is the function to give to
    /// [`Crawl::run`](walkest_graph::Crawl::run).
    ///
    /// # Errors
    /// Misses as [`draw`](Self::draw) does, keeping the draws so far.
    pub fn fill<G: Graph>(
        &mut self,
        graph: &G,
        visits: &mut Vec<Visit>,
        count: usize,
    ) -> Result<(), G::Miss> {
        while visits.len() < count {
            visits.push(self.draw(graph)?);
        }
        Ok(())
    }

    /// The draws on a graph in memory. They never end, so [`take`](Iterator::take) some.
    pub fn iter<G: Graph<Miss = Infallible>>(&mut self, graph: &G) -> impl Iterator<Item = Visit> {
        std::iter::from_fn(move || self.draw(graph).ok())
    }
}

/// How freely one call of [`WalkEstimate::advance`] may ask for lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Allowance {
    /// The most candidates to work on at once, if fewer than the sampler's
    /// [width](WalkEstimate::width). It never changes the draws. Those left unfinished are wasted,
    /// so narrow it as the budget runs out.
    pub width: usize,
    /// Ends the initial crawl with what it has, as when its lists took many pages.
    pub end_crawl: bool,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            width: usize::MAX,
            end_crawl: false,
        }
    }
}
