//! The default method: count exactly what has been fetched, and sample only what is left.

mod access;
mod audit;
mod flow;
mod hubs;
mod opening;
mod partition;
mod pilot;
mod rates;
mod round;
mod rounds;
mod sample;
mod systematic;
#[cfg(test)]
mod tests;
mod tuning;
mod walk;
mod worth;

use walkest_estimate::{Draw, Drawn};
use walkest_graph::{Cache, Miss, Missing, NodeId, Offers, Set, Status, Stream, View, Want};
use walkest_walk::Visits;
use walkest_walk::walkers::NonBacktracking;

use crate::walks::Walks;
use crate::{Plan, Reach, RunReport, Sampling, SetupError, Turn};
use access::{Access, Source};
use hubs::Hubs;
use opening::Opening;
use pilot::Pilot;
use round::Ids;
use rounds::{Allowance, Rounds};
pub use tuning::Tuning;
use walk::Walk;
use worth::Worth;

/// The least number of chains where entries are looked up. One seldom fills a lookup by itself.
const CHAINS_A_LOOKUP: usize = 3;
/// The least and the most share that draws ids beside the excursions.
const ID_SHARES: (f64, f64) = (0.07, 0.7);

/// A draw that is valued by what the source states of `node`.
fn stated(node: NodeId, weight: f64) -> Draw {
    Draw {
        node,
        weight,
        stated: true,
    }
}

/// The requests that `missing` comes to. Many lookups share one.
fn requests(cache: &Cache, missing: &Missing) -> usize {
    let summaries = missing.wants().filter(Want::is_summary).count();
    let lookup = cache.offers().lookup.unwrap_or(1) as usize;
    missing.wants().count() - summaries + summaries.div_ceil(lookup)
}

/// `missing`, less the summaries that would not fill a lookup, while pages can keep the slots busy.
fn with_full_lookups(cache: &Cache, missing: Missing, in_flight: usize) -> Missing {
    let (summaries, pages): (Vec<_>, Vec<_>) = missing.wants().partition(Want::is_summary);
    if summaries.is_empty() || pages.len() < in_flight.div_ceil(2) {
        return missing;
    }
    let mut seen = Set::default();
    let summaries = Vec::from_iter(summaries.into_iter().filter(|&want| seen.insert(want)));
    let lookup = cache.offers().lookup.unwrap_or(1) as usize;
    let full = summaries.len() / lookup * lookup;
    summaries.into_iter().take(full).chain(pages).collect()
}

/// `missing`, less the wants that would not fill a last batch of `size`. They lead the next turn's.
fn with_full_batches(missing: Missing, size: usize) -> Missing {
    let mut seen = Set::default();
    let wants = Vec::from_iter(missing.wants().filter(|&want| seen.insert(want)));
    match wants.len() / size * size {
        full if full > 0 && !wants.iter().any(Want::is_summary) => {
            wants.into_iter().take(full).collect()
        }
        _ => missing,
    }
}

/// Which part of the method has the lead.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    /// A round of ids alone shows how many are in use.
    Pilot,
    /// Ids are cheap, so they take the place of the walk and the excursions.
    Ids,
    /// The walk alone.
    Walk,
    Rounds,
}

/// The default method, which [`Method::Auto`](crate::Method::Auto) runs with its default [`Tuning`].
///
/// The fetched nodes are the *core*, their other neighbours the *frontier*, and the rest is
/// *outside*. Each round draws frontier nodes with known chances, and from them sends weight along
/// the links, so that each node beyond the core receives an expected weight of exactly 1:
///
/// ```text
/// T = sum over the core of f(v) + sum over visits of w f(v)        E[T | earlier rounds] = sum of f
/// ```
///
/// What a round fetches then joins the core, so each has less left to estimate. On a graph far
/// larger than the budget, it only walks. The manual has the whole of it.
#[derive(Clone)]
pub struct Auto {
    tuning: Tuning,
    source: Source,
    /// The rules of the latest turn.
    access: Option<Access>,
    phase: Phase,
    walk: Walk,
    opening: Opening,
    worth: Worth,
    rounds: Rounds,
    hubs: Hubs,
    /// The share of the id space that is in use, if there is one.
    ids_in_use: Option<f64>,
    /// The budget, and whether it is worth planning by: it is not when it rises in small steps.
    budget: (Option<u64>, bool),
    plan: Plan,
    /// The plain walk, which takes over when a number of draws is asked for.
    plain: Option<Walks<Visits<NonBacktracking>>>,
}

impl std::fmt::Debug for Auto {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Auto")
            .field("tuning", &self.tuning)
            .finish_non_exhaustive()
    }
}

impl Auto {
    /// The method with these numbers, for [`Method::custom`](crate::Method::custom).
    pub fn new(tuning: Tuning) -> Self {
        Self::planned(tuning, Plan::default())
    }

    fn planned(tuning: Tuning, plan: Plan) -> Self {
        Self {
            tuning,
            source: Source::default(),
            access: None,
            phase: Phase::Walk,
            walk: Walk::new(&plan.starts, plan.seed),
            opening: Opening::default(),
            worth: Worth::default(),
            // The chains have the streams from 0 up.
            rounds: Rounds::new(Stream::new(plan.seed, u32::MAX.into())),
            hubs: Hubs::default(),
            ids_in_use: None,
            budget: (None, true),
            plan,
            plain: None,
        }
    }

    /// One turn of the five steps.
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Missing {
        let (cache, mut missing) = (turn.cache, Missing::default());
        let (access, allowance) = self.survey_source(turn);
        let slots = turn.terms.in_flight.max(self.plan.chains.unwrap_or(1));
        let has_room = |missing: &Missing| requests(cache, missing) < slots;

        // 1. Walk.
        self.walk(turn, &access, slots, &mut missing);
        self.probe_hubs(cache, &access, &mut missing);
        if self.phase == Phase::Walk {
            return missing;
        }
        // 4 and 5. Branch, in the rounds under way, and settle those that end.
        if !self.rounds.branch(cache, allowance.left, &mut missing) {
            self.opening = Opening::after(self.walk.steps + access.spent as u64, self.walk.cost());
            self.phase = Phase::Walk;
            return missing;
        }
        self.notice_read(cache, &access);
        (self.worth).measure(cache, &self.walk, &self.rounds, &self.tuning);
        if self.phase == Phase::Pilot
            && let Some(pilot) = Pilot::of(cache, &access, &self.rounds, &self.tuning)
        {
            self.end_pilot(pilot, &access);
            return missing;
        }
        // 2. Grow, if the rounds under way leave slots free.
        if has_room(&missing) && (self.phase != Phase::Pilot || self.rounds.running.is_empty()) {
            self.rounds.plan(cache, &access, &self.tuning, allowance);
        }
        self.rounds
            .grow(cache, &access, allowance.ids, &mut missing);
        self.notice_read(cache, &access);
        // 3. Draw.
        if has_room(&missing) && self.rounds.is_planned() {
            return match self.rounds.draw(turn, (&access, &self.tuning), allowance) {
                Ok(()) => Missing::default(),
                Err(lacking) => missing.and(lacking),
            };
        }
        missing
    }

    /// The rules for reading nodes, and what may be spent, by all that is known of the source.
    fn survey_source(&mut self, turn: &Turn<'_>) -> (Access, Allowance) {
        let (cache, budget) = (turn.cache, turn.terms.budget);
        if self.access.is_none() {
            self.source.whole_lists = turn.terms.links;
            (self.plan.starts.iter()).for_each(|&start| self.source.notice(cache, start));
            if cache.offers().ids.is_some() {
                (self.phase, self.ids_in_use) = (Phase::Pilot, Some(1.0));
            }
        }
        let (spent, left) = (
            cache.spent() as f64,
            turn.remaining().map(|left| left as f64),
        );
        if budget != self.budget.0 {
            self.budget = (budget, left > Some(self.tuning.round_growth * spent));
        }
        // A budget far beyond what a run to a precision has spent says nothing of its length.
        let horizon = left
            .map_or(f64::INFINITY, |left| spent + left)
            .min(20.0 * spent + 2000.0);
        let access = *self
            .access
            .insert(self.source.access(cache, horizon, &self.tuning));
        let observed = self.rounds.observed;
        let by_ids = observed.weight_by_ids / observed.weight.max(1.0);
        let ids = match (self.ids_in_use, self.phase) {
            (None, _) => Ids::None,
            (Some(in_use), Phase::Pilot | Phase::Ids) => Ids::Alone(in_use),
            _ => Ids::Beside(by_ids.max(0.0).sqrt().clamp(ID_SHARES.0, ID_SHARES.1)),
        };
        let left = access.batch * left.filter(|_| self.budget.1).unwrap_or(f64::INFINITY);
        (access, Allowance { left, ids })
    }

    /// Follows the pilot's choice between ids and the walk.
    fn end_pilot(&mut self, pilot: Pilot, access: &Access) {
        (self.ids_in_use, self.phase) = (Some(pilot.in_use), Phase::Ids);
        if !pilot.are_cheap {
            self.rounds.give_up();
            self.rounds.observed = rates::Observed::PRIOR;
            (self.walk.jump, self.phase) = (pilot.in_use / access.price_of_trial(), Phase::Walk);
        }
    }

    /// Moves the chains: all of them at first, and later only as far as their share.
    fn walk(&mut self, turn: &mut Turn<'_>, access: &Access, slots: usize, missing: &mut Missing) {
        let (cache, cost) = (turn.cache, self.walk.cost());
        let budget = turn.terms.budget.map(|budget| access.batch * budget as f64);
        // Chains split no sooner than they have spread, or than lets the slots fill in good time.
        let spacing =
            (budget.unwrap_or(f64::INFINITY) / (6.0 * slots as f64)).clamp(4.0, 30.0) as usize;
        let share = self.worth.share_of_requests();
        let is_due = cost < share * access.spent && (self.walk.steps as f64) < 10.0 * cost + 100.0;
        let width = match self.phase {
            Phase::Walk if access.looks_up => slots.max(self.walk.chains()).max(CHAINS_A_LOOKUP),
            Phase::Walk => slots.max(self.walk.chains()),
            Phase::Rounds if is_due => (share * slots as f64).ceil() as usize,
            _ => return,
        };
        let before = self.walk.read.len();
        self.walk.advance(turn, access, (width, spacing), missing);
        for read in &self.walk.read[before..] {
            self.source.notice(cache, read.node);
            self.hubs.notice(cache, access, read.node);
        }
        if self.phase == Phase::Walk && self.walk.steps < self.opening.next_look {
            return;
        }
        let known = (&*self.rounds.partition, access);
        let is_opening = self.phase == Phase::Walk;
        if is_opening && self.opening.look(&self.walk, known, budget, &self.tuning) {
            self.phase = Phase::Rounds;
        }
        // The core lags a look behind, or a walk inside one community would seem to have covered much.
        if is_opening {
            self.rounds.admit(cache, access);
        }
        (self.rounds.read).extend(self.walk.read.drain(..).map(|read| (read.node, true)));
    }

    fn notice_read(&mut self, cache: &Cache, access: &Access) {
        for &(node, is_member) in self.rounds.unnoticed() {
            self.source.notice(cache, node);
            if is_member || cache.status(node) == Status::Unfetched {
                self.hubs.notice(cache, access, node);
            }
        }
    }

    fn probe_hubs(&mut self, cache: &Cache, access: &Access, missing: &mut Missing) {
        while !matches!(self.phase, Phase::Pilot | Phase::Ids)
            && let Some(hub) = self.hubs.probe(cache, access, missing)
        {
            self.rounds.read.push((hub, false));
        }
    }
}

impl Sampling for Auto {
    fn name(&self) -> &str {
        "auto"
    }

    fn version(&self) -> u32 {
        3
    }

    fn reach(&self, view: View, offers: &Offers) -> Result<Reach, SetupError> {
        match (view, &offers.ids) {
            (View::Out, _) => Err(SetupError::OneWay),
            (_, Some(_)) => Ok(Reach::WithNeighbor),
            _ => Ok(Reach::Connected),
        }
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        *self = Self::planned(self.tuning, plan.clone());
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        if turn.terms.draws.is_none() && self.plain.is_none() {
            if self.rounds.is_complete {
                return Ok(());
            }
            let (missing, slots) = (self.take_turn(turn), turn.terms.in_flight.max(1));
            let missing = with_full_lookups(turn.cache, missing, slots);
            return Err(match self.access.is_some_and(|access| access.batch > 1.0) {
                true => with_full_batches(missing, slots),
                false => missing,
            });
        }
        let plain = self.plain.get_or_insert_with(|| {
            let mut plain = Walks::non_backtracking();
            plain.set_out(&self.plan);
            plain
        });
        plain.advance(turn)
    }

    fn steps(&self) -> u64 {
        let plain = self.plain.as_ref().map_or(0, Walks::steps);
        self.walk.steps + self.rounds.steps + plain
    }

    fn drawn(&self, cache: &Cache) -> Drawn {
        match (&self.plain, &self.access) {
            (Some(plain), _) => plain.drawn(cache),
            (None, Some(access)) => self.pooled(cache, access),
            (None, None) => Drawn::default(),
        }
    }

    fn report(&self) -> Option<Box<dyn RunReport>> {
        let report = || -> Box<dyn RunReport> { Box::new(self.account()) };
        self.plain.is_none().then(report)
    }

    fn samples_links(&self) -> bool {
        self.ids_in_use.is_none()
    }
}
