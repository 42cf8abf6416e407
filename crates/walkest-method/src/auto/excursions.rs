//! The default method: count exactly what has been fetched, and sample only what is left.

use walkest_graph::{Graph, NodeId, Stream};

use super::flow::Flow;
use super::ground::Ground;
use super::outlook::Outlook;
use super::round::{self, Record, Sampling};
use super::wave;
use walkest_estimate::Draw;

/// A round's cost, as a share of the core. So there are few rounds, and the work is linear.
const GROWTH: f64 = 0.14;
/// The least cost of a round.
const LEAST_ROUND: f64 = 8.0;
/// With many fetches at once, a round costs this many times as many. Its last few excursions
/// cannot fill the slots, and should be a small part of it.
const ROUND_A_SLOT: f64 = 10.0;
/// A round goes over the whole frontier, so it costs at least a list for this many nodes there.
const FRONTIER_A_LIST: f64 = 1000.0;
/// The most waves in a round. They keep up the degrees of freedom when rounds are few and large.
const MOST_WAVES: f64 = 8.0;

/// A draw that is valued by what other nodes' lists say of `node`.
pub(super) fn stated(node: NodeId, weight: f64) -> Draw {
    Draw {
        node,
        weight,
        stated: true,
    }
}

pub(super) fn weight(draws: &[Draw]) -> f64 {
    draws.iter().map(|draw| draw.weight).sum()
}

/// What [`Excursions`] may spend. It affects only the variance.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Allowance {
    /// About how many more lists can be fetched, if there is a limit.
    pub(super) lists: Option<f64>,
    /// How many lists can be fetched at once.
    pub(super) width: usize,
}

/// What a call of [`Excursions::advance`] came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// The round goes on.
    Midway,
    /// The round is over, and all that it fetched has joined the core.
    Finished,
    /// An excursion has gone far without coming back, so the core is a poor guide to the graph.
    /// Every round so far was given up. A walk does better until much more has been fetched.
    Lost,
}

#[derive(Debug, Clone)]
pub(super) enum Phase {
    Idle,
    /// Fetching the most promising frontier nodes, with no randomness. `plan` lists are to follow.
    Growing {
        nodes: Vec<NodeId>,
        plan: f64,
    },
    Sampling(Sampling),
}

/// Rounds of excursions from all that has been fetched: the engine of the survey's default method.
///
/// The fetched nodes are the *core*, their other neighbours the *frontier*, and the rest is
/// *outside*. Each round draws frontier nodes with known chances, and from them sends weight along
/// the links, so that each node beyond the core receives an expected weight of exactly 1:
///
/// ```text
/// T = sum over the core of f(v) + sum over visits of w f(v)        E[T | earlier rounds] = sum of f
/// ```
///
/// What a round fetches then joins the core, so each round has less left to estimate. Where lists
/// state their entries' degrees, the frontier is counted as stated too, and the visits estimate
/// only what that leaves out or gets wrong.
///
/// A round costs about a seventh of the core, in lists. It pays once a walk often meets nodes that
/// have been listed before; on a graph far larger than the budget, just walk.
///
/// It builds on SampLayer (Ben-Eliezer, Eden, Oren and Fotakis 2022), on tours from a super-node
/// (Avrachenkov, Ribeiro and Sreedharan 2016), and on the ordered estimator of Des Raj (1956).
#[derive(Debug, Clone)]
pub(super) struct Excursions {
    pub(super) ground: Ground,
    stream: Stream,
    pub(super) phase: Phase,
    pub(super) records: Vec<Record>,
    pub(super) outlook: Outlook,
    steps: u64,
}

impl Excursions {
    /// A sampler that knows nothing yet. [Admit](Self::admit) a start before it advances.
    pub(super) fn new(stream: Stream) -> Self {
        Self {
            ground: Ground::default(),
            stream,
            phase: Phase::Idle,
            records: Vec::new(),
            outlook: Outlook::default(),
            steps: 0,
        }
    }

    /// Adds fetched members of the population, such as starts or a walk's nodes, to the core, and
    /// returns how many were new. In the middle of a round it adds none.
    pub(super) fn admit(&mut self, graph: &impl Graph, nodes: &[NodeId]) -> u64 {
        let before = self.core();
        if self.is_idle() {
            for &node in nodes {
                self.ground.settle(graph, node, true);
            }
        }
        self.core() - before
    }

    /// Whether it is between rounds.
    pub(super) fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle)
    }

    /// The number of nodes in the core.
    pub(super) fn core(&self) -> u64 {
        self.ground.core()
    }

    /// Whether `node` is in the core, or was listed by it.
    pub(super) fn has_seen(&self, node: NodeId) -> bool {
        self.ground.links(node) != Some(0)
    }

    /// Whether lists state their entries' degrees, well enough to be of use.
    pub(super) fn reads_profiles(&self) -> bool {
        self.flow().reads_profiles()
    }

    /// The work done so far: a step for each call that advanced, and for each node visited.
    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn flow(&self) -> Flow {
        Flow::over(&self.ground, self.outlook)
    }

    /// Takes the round one generation further, or begins one.
    ///
    /// # Errors
    /// One miss that names every list of the generation. Nothing has then changed.
    pub(super) fn advance<G: Graph>(
        &mut self,
        graph: &G,
        allowance: Allowance,
    ) -> Result<Progress, G::Miss> {
        let left = allowance.lists.unwrap_or(f64::INFINITY);
        let mut progress = Progress::Midway;
        match &mut self.phase {
            Phase::Idle => self.phase = self.plan(graph, allowance),
            Phase::Growing { nodes, plan } => {
                graph.require(nodes)?;
                for &node in &*nodes {
                    self.ground.settle(graph, node, false);
                }
                let plan = *plan;
                self.phase = Phase::Sampling(self.begin(graph, plan));
            }
            Phase::Sampling(round) => {
                let landed = round.step(graph, &self.ground, left, &mut self.stream)?;
                self.steps = self.steps.saturating_add(landed as u64);
                if round.is_over() || round.is_lost(&self.ground) {
                    progress = self.finish(graph);
                }
            }
        }
        self.steps = self.steps.saturating_add(1);
        Ok(progress)
    }

    fn usual_size(&self) -> f64 {
        (GROWTH * self.core() as f64).max(LEAST_ROUND)
    }

    /// Sizes the next round, and picks the nodes that it fetches outright.
    fn plan(&mut self, graph: &impl Graph, allowance: Allowance) -> Phase {
        let (core, flow) = (self.core() as f64, self.flow());
        let left = allowance.lists.unwrap_or(f64::INFINITY);
        let filling = ROUND_A_SLOT * allowance.width.saturating_sub(1) as f64;
        let scanning = self.ground.seen() as f64 / FRONTIER_A_LIST;
        // The last rounds shrink, so that little is lost when the budget cuts one off.
        let size = (self.usual_size().max(filling).max(scanning)).min((0.7 * left).max(4.0));
        let greed = flow.greed(allowance.lists.map(|left| core / (core + left).max(1.0)));
        let count = (size * greed + self.stream.unit()) as usize;
        Phase::Growing {
            nodes: flow.most_promising(graph, &self.ground, count),
            plan: size * (1.0 - greed),
        }
    }

    fn begin(&mut self, graph: &impl Graph, plan: f64) -> Sampling {
        let flow = self.flow();
        let settled = self.ground.sweep(|node| flow.stated(graph, node).is_some());
        let nodes = round::nodes(&self.records).unwrap_or(f64::INFINITY);
        self.outlook.coverage = (self.ground.seen() as f64 / nodes).min(1.0);
        let draws = self.outlook.draws_for(plan);
        let waves = (plan / self.usual_size()).clamp(1.0, MOST_WAVES) as usize;
        let scene = wave::Scene {
            graph,
            ground: &self.ground,
            flow: self.flow(),
        };
        Sampling::begin(&scene, settled, (draws, plan), waves, &mut self.stream)
    }

    fn finish(&mut self, graph: &impl Graph) -> Progress {
        let Phase::Sampling(round) = std::mem::replace(&mut self.phase, Phase::Idle) else {
            return Progress::Finished;
        };
        self.records.extend(round.records(&self.ground));
        for node in round.trail() {
            self.ground.settle(graph, node, false);
        }
        round.inform(&mut self.outlook);
        if round.is_over() {
            return Progress::Finished;
        }
        let settled = self.records.drain(..).flat_map(|record| record.settled);
        self.ground.unsweep(settled.collect());
        Progress::Lost
    }
}
