//! One round: a sample of the frontier, and the excursions that branch out from it.

use std::sync::Arc;

use rand::RngExt;
use walkest_graph::{Cache, Missing, Stream};

use super::access::{Access, Bill, pages_read};
use super::flow::{Candidate, Flow, Output, Unit};
use super::partition::Partition;
use super::rates::Rates;
use super::systematic::Systematic;
use crate::Turn;

/// The frontier has this many strata by size. The slots of the core that are unread have one more.
const STRATA: usize = 64;
/// The most generations in a turn, so that a cached graph cannot hold the thread.
const GENERATIONS_A_TURN: usize = 64;
/// The most ids that one round draws.
const MOST_IDS: f64 = 1e6;

/// A unit that has been drawn, with its weight, and whether it descends from a drawn id.
type Drawn = (Unit, f64, bool);

/// A round under way. It moves a generation at a time, so that the fetches of one overlap.
#[derive(Debug, Clone)]
pub(super) struct Round {
    pub(super) access: Access,
    partition: Arc<Partition>,
    rates: Rates,
    /// What turns its rates into chances.
    pub(super) scale: f64,
    /// What it should cost.
    pub(super) plan: f64,
    stream: Stream,
    /// The units of this generation that still wait for an answer.
    waiting: Vec<Drawn>,
    /// Whether each candidate for the next generation descends from a drawn id.
    by_id: Vec<bool>,
    /// Whether it tries every id, and whether the core then has nothing left to offer.
    pub(super) tries_all: bool,
    pub(super) is_last: bool,
    /// About how many of its units have needed a request.
    paid: f64,
    /// The units drawn so far. The ids that share a lookup count as one.
    pub(super) units: usize,
    pub(super) output: Output,
    pub(super) bill: Bill,
}

/// How much of a round goes to drawing ids.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ids {
    None,
    /// This share of its cost, beside the excursions.
    Beside(f64),
    /// They take the place of the excursions. This share of the numbers is in use.
    Alone(f64),
}

/// Each first draw that a round can make from the core, with its stratum. Its chance is its rate.
pub(super) fn sources(flow: &Flow<'_>) -> Vec<(Candidate, u8)> {
    let source = |unit, chance| Candidate {
        unit,
        weight: 1.0,
        chance,
    };
    let mut sources = Vec::with_capacity(flow.partition.frontier.len());
    for &(node, lister) in &flow.partition.frontier {
        sources.extend(flow.prospect(node).map(|prospect| {
            let rate = flow.rates.direct(prospect);
            (
                source(Unit::Direct(node, lister), rate),
                prospect.stratum() as u8,
            )
        }));
    }
    let block = flow.access.block;
    let page = |slot: usize| (slot / flow.access.page.unwrap_or(block)) as u32;
    for partial in &flow.partition.partials {
        let (node, slots) = (partial.node, partial.slots);
        let audit = flow.audit(node, 1.0, slots).filter(|_| partial.is_stated);
        sources.extend(audit.map(|audit| (audit, STRATA as u8)));
        let follows = flow.rates.follows_links && !slots.is_hub();
        for &list in flow.access.lists().iter().filter(|_| follows) {
            let (mut start, count) = (partial.head[list as usize], slots.counts[list as usize]);
            while start < count {
                let end = count.min((start / block + 1) * block);
                if ![start, end - 1]
                    .iter()
                    .all(|&slot| partial.pages.contains(&(list, page(slot))))
                {
                    let rate = flow.block_rate(end - start, slots.conductance);
                    sources.push((source(Unit::Block(node, list, start), rate), STRATA as u8));
                }
                start = end;
            }
        }
    }
    sources
}

impl Round {
    /// Draws about `plan / price` units, evenly over the strata and the order of discovery, which
    /// keeps the nodes of one neighbourhood together. `None` if there is nothing to draw.
    pub(super) fn begin(
        turn: &mut Turn<'_>,
        (partition, access, mut rates): (Arc<Partition>, Access, Rates),
        (plan, price, is_idle): (f64, f64, bool),
        ids: Ids,
        mut stream: Stream,
    ) -> Option<Self> {
        let cache = turn.cache;
        let space = cache
            .offers()
            .ids
            .clone()
            .filter(|_| !matches!(ids, Ids::None));
        let numbers = space
            .as_ref()
            .map_or(0.0, |ids| (ids.end() - ids.start()) as f64 + 1.0);
        let (trials, scale) = (numbers * access.price_of_trial(), 1.0);
        if let Ids::Alone(in_use) = ids {
            // A rate of 1 is then that at which one request finds a node.
            (rates.follows_links, rates.uniform) =
                (false, (in_use / access.price_of_trial()).sqrt());
        }
        let flow = Flow {
            cache,
            access: &access,
            partition: &partition,
            rates: &rates,
            scale,
        };
        let (sources, mut sums) = (sources(&flow), [0.0; STRATA + 1]);
        for (source, stratum) in &sources {
            sums[usize::from(*stratum)] += source.chance;
        }
        let sum: f64 = sums.iter().sum();
        if let Ids::Beside(share) = ids {
            rates.uniform = (sum.max(1.0) * price * share / (1.0 - share)) / trials;
        }
        let demand = sum + rates.uniform * trials / price;
        if demand <= 0.0 {
            return None;
        }
        let scale = plan / price / demand;

        // One systematic sample runs through the strata in turn: each begins where the last ends.
        let mut offset = stream.unit();
        let mut samplers = sums.map(|sum| {
            offset += sum * scale;
            Systematic::new(offset - sum * scale)
        });
        let draw = |(source, stratum): (Candidate, u8)| {
            let chance = (source.chance * scale).min(1.0);
            let is_taken = samplers[usize::from(stratum)].takes(chance);
            is_taken.then_some((source.unit, 1.0 / chance, false))
        };
        let mut waiting: Vec<_> = sources.into_iter().filter_map(draw).collect();
        // Once rounds find little that is new and many ids have been tried, the rest are too.
        let is_ending = is_idle
            && trials <= 2.0 * access.spent
            && turn.remaining().is_none_or(|left| trials <= left as f64);
        let share = (scale * rates.uniform).max(f64::from(is_ending));
        let count = (share * numbers).clamp(1.0, MOST_IDS).round();
        let from_core = waiting.len();
        let tries_all = space.is_some() && count >= numbers;
        let is_last = tries_all && sum == 0.0 && partition.partials.is_empty();
        if let Some(space) = space {
            let weight = (numbers / count).max(1.0);
            for number in space.clone().take(count as usize) {
                let number = if tries_all {
                    number
                } else {
                    stream.random_range(space.clone())
                };
                waiting.extend(turn.node(number).map(|node| (Unit::Id(node), weight, true)));
            }
        }
        let per_id = access.price_of_trial().min(1.0);
        let mut output = Output::default();
        output.observed.draws = scale * demand;
        Some(Self {
            access,
            partition,
            rates,
            scale,
            plan,
            stream,
            tries_all,
            is_last,
            paid: waiting.len() as f64,
            units: from_core + ((waiting.len() - from_core) as f64 * per_id).ceil() as usize,
            waiting,
            by_id: Vec::new(),
            output,
            bill: Bill::default(),
        })
    }

    /// Goes as far as the cache allows, and adds what it lacks to `missing`. It may spend about
    /// `left`. Returns whether it is over.
    pub(super) fn advance(&mut self, cache: &Cache, left: f64, missing: &mut Missing) -> bool {
        for _ in 0..GENERATIONS_A_TURN {
            let (access, partition, rates) = (&self.access, &*self.partition, &self.rates);
            let flow = Flow {
                cache,
                access,
                partition,
                rates,
                scale: self.scale,
            };
            let out = &mut self.output;
            self.waiting.retain(|&(unit, weight, by_id)| {
                let before = out.draws.len();
                let lacking = flow.draw(unit, weight, out).err();
                let counted: f64 = out.draws[before..].iter().map(|draw| draw.weight).sum();
                out.observed.weight += counted;
                out.observed.weight_by_ids += counted * f64::from(by_id);
                self.by_id.resize(out.candidates.len(), by_id);
                lacking
                    .map(|lacking| self.bill.add(access, lacking, missing))
                    .is_some()
            });
            if !self.waiting.is_empty() {
                break;
            }
            self.bill.clear();
            self.next_generation(cache, left);
            if self.waiting.is_empty() {
                return true;
            }
        }
        false
    }

    /// Draws from the candidates. Fewer are taken if the round has grown, or the budget is ending.
    fn next_generation(&mut self, cache: &Cache, left: f64) {
        let candidates = &mut self.output.candidates;
        let (access, mut expected) = (&self.access, 0.0);
        // What is in the cache costs only time, and more draws of it even out the weights in a trap.
        let is_free = |unit| match unit {
            Unit::Step(_, entry) => cache.has(entry.node) || pages_read(cache, entry.node) > 0,
            Unit::Block(node, list, start) => access.slot(cache, node, list, start).is_ok(),
            _ => false,
        };
        for candidate in candidates.iter().filter(|one| !is_free(one.unit)) {
            expected += candidate.chance.min(1.0);
        }
        let price = (self.bill.total / self.paid.max(1.0)).clamp(0.3, 10.0);
        let most = (4.0 * self.plan).min(0.6 * left) / price;
        let thinning = (most.max(1.0) / expected).min(1.0);
        self.paid += expected * thinning;
        let mut sampler = Systematic::new(self.stream.unit());
        for (candidate, by_id) in candidates.drain(..).zip(self.by_id.drain(..)) {
            let chance = match is_free(candidate.unit) {
                true => (candidate.chance * self.rates.tuning.free_boost).min(1.0),
                false => candidate.chance.min(1.0) * thinning,
            };
            if sampler.takes(chance) {
                (self.waiting).push((candidate.unit, candidate.weight / chance, by_id));
            }
        }
        self.units += self.waiting.len();
    }

    /// What it has cost, or was planned to if that is more.
    pub(super) fn size(&self) -> f64 {
        self.plan.max(self.bill.total)
    }

    /// The units that wait for an answer.
    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Whether it has gone on for so long that it may never end.
    pub(super) fn is_lost(&self, spent_before: f64) -> bool {
        let limit = 3.0 * spent_before.max(self.plan) + 200.0;
        self.bill.total > limit || self.units as f64 > 200.0 * limit
    }
}
