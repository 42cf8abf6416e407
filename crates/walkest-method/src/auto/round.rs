//! One round: independent waves over the same ground, and what is kept of them.

use walkest_graph::{Graph, NodeId, Set, Stream};

use super::excursions::weight;
use super::flow::Flow;
use super::ground::Ground;
use super::outlook::{Outlook, Outskirts};
use super::wave::{Scene, Wave};
use walkest_estimate::{Draw, Round};

/// A finished wave. It estimates every total by itself.
#[derive(Debug, Clone)]
pub(super) struct Record {
    /// Its weight against the others, fixed before it drew.
    pub(super) share: f64,
    /// What the exact part gained since the one before.
    pub(super) settled: Vec<Draw>,
    drawn: Vec<Draw>,
    /// The new lists that it read.
    pub(super) cost: f64,
    /// What a walk's request was reckoned to be worth against one of its own, before it drew.
    pub(super) walk_worth: f64,
}

impl Record {
    pub(super) fn to_round(&self) -> Round {
        Round {
            share: self.share,
            settled: self.settled.clone(),
            drawn: self.drawn.clone(),
        }
    }
}

/// The number of nodes by the estimate of `records`, if they have one.
pub(super) fn nodes<'a>(records: impl IntoIterator<Item = &'a Record>) -> Option<f64> {
    let (mut exact, mut shares, mut sum) = (0.0, 0.0, 0.0);
    for record in records {
        exact += weight(&record.settled);
        shares += record.share;
        sum += record.share * (exact + weight(&record.drawn));
    }
    (sum > 0.0).then(|| sum / shares)
}

/// A round under way.
#[derive(Debug, Clone)]
pub(super) struct Sampling {
    flow: Flow,
    waves: Vec<Wave>,
    settled: Vec<Draw>,
    /// About how many nodes it drew from the frontier.
    draws: f64,
    /// The lists that they should cost in all.
    plan: f64,
}

impl Sampling {
    pub(super) fn begin(
        scene: &Scene<'_, impl Graph>,
        settled: Vec<Draw>,
        (draws, plan): (f64, f64),
        waves: usize,
        stream: &mut Stream,
    ) -> Self {
        Self {
            flow: scene.flow,
            waves: Wave::begin(scene, waves, draws / waves as f64, stream),
            settled,
            draws,
            plan,
        }
    }

    /// Moves every wave on by a generation, and returns the number of visits. `left` is about how
    /// many lists can still be fetched. A miss changes nothing.
    pub(super) fn step<G: Graph>(
        &mut self,
        graph: &G,
        ground: &Ground,
        left: f64,
        stream: &mut Stream,
    ) -> Result<usize, G::Miss> {
        let nodes: Vec<_> = self.waves.iter().flat_map(Wave::destinations).collect();
        graph.require(&nodes)?;
        let most = (4.0 * self.plan).min(0.6 * left) / self.waves.len() as f64;
        let scene = Scene {
            graph,
            ground,
            flow: self.flow,
        };
        for wave in &mut self.waves {
            wave.step(&scene, most.max(1.0), stream);
        }
        Ok(nodes.len())
    }

    pub(super) fn is_over(&self) -> bool {
        self.waves.iter().all(|wave| wave.destinations().len() == 0)
    }

    /// Whether it has gone on for so long that it may never end.
    pub(super) fn is_lost(&self, ground: &Ground) -> bool {
        let visits: usize = self.waves.iter().map(|wave| wave.trail.len()).sum();
        visits as f64 > 10.0 * (ground.core() as f64).max(self.plan) + 400.0
    }

    /// Whether it has cost as much as was planned.
    pub(super) fn is_overdue(&self) -> bool {
        self.cost() >= self.plan
    }

    /// Every node that it has gone to, after the node that it came from.
    pub(super) fn trail(&self) -> impl Iterator<Item = NodeId> {
        self.waves.iter().flat_map(|wave| &wave.trail).copied()
    }

    /// The new lists that it has read.
    fn cost(&self) -> f64 {
        self.trail().collect::<Set<_>>().len() as f64
    }

    pub(super) fn inform(&self, outlook: &mut Outlook) {
        let add = |sum: Outskirts, wave: &Wave| sum.and(1.0, wave.outskirts);
        let outskirts = self.waves.iter().fold(Outskirts::default(), add);
        outlook.learn(self.draws, self.cost(), outskirts);
    }

    /// What it would leave if it ended now.
    pub(super) fn records(&self, ground: &Ground) -> impl Iterator<Item = Record> {
        // By the scale alone, a visit would weigh the same in every round, as in a walk.
        // Later rounds know more, and get a little more.
        let seniority = (ground.core().max(1) as f64).sqrt().sqrt();
        let cost = self.cost() / self.waves.len() as f64;
        let mut settled = self.settled.clone();
        self.waves.iter().map(move |wave| Record {
            share: wave.scale * seniority,
            settled: std::mem::take(&mut settled),
            drawn: wave.drawn.clone(),
            cost,
            walk_worth: self.flow.walk_worth(),
        })
    }
}
