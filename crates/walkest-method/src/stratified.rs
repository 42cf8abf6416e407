//! The stratified weighted walk (S-WRW) of Kurant, Gjoka, Butts and Markopoulou, "Walking on a Graph
//! with a Magnifying Glass" (SIGMETRICS 2011), for one group and the rest.
//!
//! 1. A short plain walk estimates the group's volume `v`: its share of all list entries.
//! 2. A member gets the weight `r = odds (1 - v) / v`, and any other node 1. An edge weighs as the
//!    heavier of its ends, which is the paper's `max` rule. Its hybrid rule, `√r` across the border,
//!    gave no less error here, and intervals that held less often.
//! 3. The [weighted walk](ByWeight) runs on those weights, and each visit counts by `1 / strength`.
//!
//! Beyond the paper, a member whose degree `d` is stated weighs in proportion to `1 / √d`. Members of
//! low degree are then met more often and count for less, which nearly halved the squared error.
//!
//! The weights are symmetric whatever the lists say, so a wrong label or degree costs precision and
//! adds no bias.

use std::fmt;

use walkest_estimate::Drawn;
use walkest_graph::storage::WeightTable;
use walkest_graph::{Cache, Graph, Map, Missing, NodeId, Weights};
use walkest_walk::Visits;
use walkest_walk::walkers::{ByWeight, NonBacktracking};

use crate::walks::Walks;
use crate::{Plan, RunReport, Sampling, SetupError, Turn};

/// The numbers that steer the walk. None can bias it.
struct Tuning {
    /// The steps of the pilot walk, in all its chains. It sees about a thousand entries.
    pilot_steps: u64,
    /// The weight of the group's entries, against that of the rest. It gives a group of 1% the most.
    odds: f64,
    /// The greatest `r`, which is the paper's `γ`. On groups of 1% in five social graphs,
    /// 300 gave a quarter less error than 30 and a tenth less than 100.
    most_weight: f64,
    /// The stated degree at which a member weighs just `r`: about the median of those graphs.
    usual_degree: f64,
}

const TUNING: Tuning = Tuning {
    pilot_steps: 40,
    odds: 3.0,
    most_weight: 300.0,
    usual_degree: 5.0,
};

#[derive(Clone)]
pub(crate) struct Stratified {
    plan: Plan,
    pilot: Walks<Visits<NonBacktracking>>,
    /// `r`, once the pilot has ended.
    boost: Option<f64>,
    walks: Walks<Visits<ByWeight>>,
    /// The weight of each member that a fetched list names. It never changes.
    members: Map<NodeId, f64>,
    /// For each fetched node whose edges do not all weigh 1.
    tables: Map<NodeId, WeightTable>,
    /// How many of the fetched nodes have been weighed.
    weighed: usize,
}

impl Default for Stratified {
    fn default() -> Self {
        Self {
            plan: Plan::default(),
            pilot: Walks::non_backtracking(),
            boost: None,
            walks: Walks::of("swrw", ByWeight, None),
            members: Map::default(),
            tables: Map::default(),
            weighed: 0,
        }
    }
}

impl Stratified {
    /// A start counts as outside the group, since no list need have shown it when it is weighed.
    fn is_member(&self, turn: &Turn<'_>, node: NodeId) -> bool {
        turn.is_in_group(node) && !self.plan.starts.contains(&node)
    }

    /// Gives `r`, and sets out the weighted chains from where the pilot ended.
    fn run_pilot(&mut self, turn: &mut Turn<'_>) -> Result<f64, Missing> {
        let mut terms = turn.terms;
        terms.draws = Some(TUNING.pilot_steps.max(self.plan.chain_count() as u64));
        self.pilot.advance(&mut Turn::new(turn.cache, terms))?;

        // A visit is as likely as its degree, so the mean share of members in its list is `v`.
        let (mut shares, mut visits) = (0.0, 0.0);
        for &node in self.pilot.trails().flatten() {
            let list = turn.cache.neighbors(node)?;
            let members = list.iter().filter(|&&v| self.is_member(turn, v)).count();
            shares += members as f64 / list.len().max(1) as f64;
            visits += 1.0;
        }
        let volume = shares / f64::max(visits, 1.0);
        let ends = self.pilot.trails().zip(self.plan.starts.iter().cycle());
        let starts = ends.map(|(trail, start)| *trail.last().unwrap_or(start));
        let mut plan = self.plan.clone();
        plan.starts = starts.collect();
        self.walks.set_out(&plan);
        Ok((TUNING.odds * (1.0 - volume) / volume).clamp(1.0, TUNING.most_weight))
    }

    fn node_weight(&mut self, turn: &Turn<'_>, node: NodeId, boost: f64) -> f64 {
        if !self.is_member(turn, node) {
            return 1.0;
        }
        let scale = |degree: usize| (TUNING.usual_degree / degree.max(1) as f64).sqrt();
        let weight = || 1.0 + (boost - 1.0) * turn.cache.listed_degree(node).map_or(1.0, scale);
        *self.members.entry(node).or_insert_with(weight)
    }

    /// Weighs the lists that have come since the last turn.
    fn weigh(&mut self, turn: &Turn<'_>, boost: f64) -> Result<(), Missing> {
        let fetched = turn.cache.fetched();
        for &node in &fetched[self.weighed..] {
            let (own, list) = (
                self.node_weight(turn, node, boost),
                turn.cache.neighbors(node)?,
            );
            let edge = |&other| own.max(self.node_weight(turn, other, boost));
            let weights = Vec::from_iter(list.iter().map(edge));
            if weights.iter().any(|&weight| weight > 1.0) {
                self.tables
                    .extend(WeightTable::of(&weights).map(|table| (node, table)));
            }
        }
        self.weighed = fetched.len();
        Ok(())
    }
}

impl Sampling for Stratified {
    fn name(&self) -> &str {
        self.walks.name()
    }

    fn needs_group(&self) -> bool {
        true
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        self.plan = plan.clone();
        self.pilot.set_out(&Plan {
            // Its streams are apart from those of the weighted chains.
            seed: !plan.seed,
            burn_in: Some(0),
            thin: 1,
            ..plan.clone()
        });
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let boost = match self.boost {
            Some(boost) => boost,
            None => self.run_pilot(turn)?,
        };
        self.boost = Some(boost);
        self.weigh(turn, boost)?;
        let (cache, tables) = (turn.cache, &self.tables);
        self.walks.advance_on(&Weighed { cache, tables }, turn)
    }

    fn steps(&self) -> u64 {
        self.pilot.steps() + self.walks.steps()
    }

    fn drawn(&self, cache: &Cache) -> Drawn {
        match self.boost {
            Some(_) => self.walks.drawn(cache),
            None => Drawn::new(self.pilot.sample()),
        }
    }

    fn report(&self) -> Option<Box<dyn RunReport>> {
        let (boost, members) = (self.boost?, self.members.len());
        Some(Box::new(Account { boost, members }))
    }
}

/// The crawl, with the method's weights in place of any of its own.
struct Weighed<'a> {
    cache: &'a Cache,
    tables: &'a Map<NodeId, WeightTable>,
}

impl Graph for Weighed<'_> {
    type Miss = Missing;

    walkest_graph::forward_lists!(self => self.cache);

    fn weights(&self, node: NodeId) -> Result<Option<Weights<'_>>, Missing> {
        let degree = self.degree(node)?;
        Ok(self.tables.get(&node).map(|table| table.get(0..degree)))
    }

    fn weight_ratio(&self, from: NodeId, to: NodeId) -> Result<f64, Missing> {
        Ok(self.cache.linked(from, to)?.into())
    }
}

struct Account {
    boost: f64,
    members: usize,
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { boost, members } = self;
        match members {
            _ if *boost == 1.0 => write!(f, "the group is not rare, so the walk is the plain one"),
            0 => write!(
                f,
                "no list has shown a member of the group, so the walk is the plain one"
            ),
            _ => write!(
                f,
                "lists have shown {members} members of the group, and an edge to one weighs about {boost:.0}"
            ),
        }
    }
}
