//! The sequence of rounds: when one begins, how large it is, and what is kept of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use walkest_estimate::{Draw, ListEntry};
use walkest_graph::{Cache, Choose, Missing, NodeId, Stream, Want};

use super::access::{Access, Bill, next_page, pages_read};
use super::partition::{Changes, Partition, Place};
use super::rates::{Observed, Prospect, Rates};
use super::round::{Ids, Round};
use super::tuning::{Tuning, interpolate};
use super::worth::Sums;
use crate::Turn;

/// The least cost of a round.
const LEAST_ROUND: f64 = 8.0;
/// A round goes over the whole frontier, so it costs at least a request for this many nodes there.
const FRONTIER_A_REQUEST: f64 = 600.0;

/// An earlier round weighs at most this many times as much as a later one of the same cost.
const MOST_SHARE: f64 = 2.0;

/// What is kept of a round. It estimates every total by itself.
#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// Its weight against the others, fixed before it drew. It is 0 if the round was given up.
    pub(super) share: f64,
    /// What the exact part gained since the one before.
    pub(super) exact: Vec<Draw>,
    /// The sums over the whole exact part and, once it has finished, over its draws too.
    exact_sums: Sums,
    pub(super) sums: Sums,
    /// How many nodes had been judged when it began.
    pub(super) judged: usize,
    /// The share of all nodes that had then been listed.
    pub(super) coverage: f64,
    /// What it was to cost.
    plan: f64,
    /// What had then been spent.
    pub(super) spent: f64,
    /// `None` while it is under way.
    pub(super) cost: Option<f64>,
    pub(super) draws: Vec<Draw>,
    pub(super) entries: Vec<ListEntry>,
}

/// What the rounds may spend.
#[derive(Debug, Clone, Copy)]
pub(super) struct Allowance {
    /// What is left of the budget. It is infinite if there is none to plan by.
    pub(super) left: f64,
    pub(super) ids: Ids,
}

#[derive(Debug, Clone)]
pub(super) struct Rounds {
    pub(super) partition: Arc<Partition>,
    pub(super) changes: Changes,
    /// The nodes that have been read since the partition last changed, and whether each is a member.
    pub(super) read: Vec<(NodeId, bool)>,
    /// How many of them [`Self::unnoticed`] has given.
    noticed: usize,
    looked_up: Vec<NodeId>,
    pub(super) records: Vec<Record>,
    /// The rounds under way, each with the place of its record.
    pub(super) running: Vec<(usize, Round)>,
    /// The cost and the draws of each round that was given up. Far from the core, it is much like a walk.
    pub(super) astray: Vec<(f64, Vec<Draw>)>,
    /// The nodes that are being fetched outright, and the pages wanted of each.
    growing: Vec<(NodeId, usize)>,
    /// The cost of the round that is to follow them.
    plan: Option<f64>,
    pub(super) observed: Observed,
    stream: Stream,
    bill: Bill,
    pub(super) steps: u64,
    has_tried_all: bool,
    /// Whether every id has been tried, and every node is in the core.
    pub(super) is_complete: bool,
}

impl Rounds {
    pub(super) fn new(stream: Stream) -> Self {
        Self {
            partition: Arc::default(),
            changes: Changes::default(),
            read: Vec::new(),
            noticed: 0,
            looked_up: Vec::new(),
            records: Vec::new(),
            running: Vec::new(),
            astray: Vec::new(),
            growing: Vec::new(),
            plan: None,
            observed: Observed::PRIOR,
            stream,
            bill: Bill::default(),
            steps: 0,
            has_tried_all: false,
            is_complete: false,
        }
    }

    /// The number of nodes, by the rounds that have finished.
    pub(super) fn nodes(&self) -> Option<f64> {
        let finished = self.records.iter().filter(|record| record.cost.is_some());
        let add = |(shares, sum), r: &Record| (shares + r.share, sum + r.share * r.sums.0[0]);
        let (shares, sum): (f64, f64) = finished.fold((0.0, 0.0), add);
        (sum > 0.0).then(|| sum / shares)
    }

    /// The nodes that have been read since this was last called.
    pub(super) fn unnoticed(&mut self) -> &[(NodeId, bool)] {
        &self.read[std::mem::replace(&mut self.noticed, self.read.len())..]
    }

    /// Adds to the core all that has been read. The rounds under way keep their own copy.
    pub(super) fn admit(&mut self, cache: &Cache, access: &Access) {
        if self.read.is_empty() && self.looked_up.is_empty() {
            return;
        }
        let partition = Arc::make_mut(&mut self.partition);
        self.noticed = 0;
        for (node, is_member) in self.read.drain(..) {
            partition.admit((cache, access), node, is_member, &mut self.changes);
        }
        self.looked_up
            .drain(..)
            .for_each(|node| partition.link(node, node));
    }

    /// Moves on the rounds under way. Returns false if one went so far that all were given up.
    pub(super) fn branch(&mut self, cache: &Cache, left: f64, missing: &mut Missing) -> bool {
        let (mut is_lost, left) = (false, left / self.running.len().max(1) as f64);
        for (place, mut round) in std::mem::take(&mut self.running) {
            let units = round.units;
            let is_over = round.advance(cache, left, missing);
            self.steps += (round.units - units) as u64;
            is_lost |= !is_over && round.is_lost(self.records[place].spent);
            match is_over {
                true => self.finish(cache, place, round),
                false => self.running.push((place, round)),
            }
        }
        if is_lost {
            for (place, round) in std::mem::take(&mut self.running) {
                self.astray
                    .push((round.bill.total, round.output.draws.clone()));
                self.finish(cache, place, round);
            }
            self.give_up();
        }
        !is_lost
    }

    /// Takes all weight from the rounds so far.
    pub(super) fn give_up(&mut self) {
        for record in &mut self.records {
            (record.share, record.draws, record.entries) = Default::default();
        }
    }

    fn finish(&mut self, cache: &Cache, place: usize, round: Round) {
        let (record, output) = (&mut self.records[place], round.output);
        record.sums = record.exact_sums.plus(1.0, Sums::of(cache, &output.draws));
        (record.draws, record.entries) = (output.draws, output.entries);
        record.cost = Some(round.bill.total);
        self.has_tried_all |= round.tries_all;
        self.is_complete |= round.is_last && output.read.is_empty() && output.looked_up.is_empty();
        self.read.extend(output.read);
        self.looked_up.extend(output.looked_up);
        self.observed.add(Observed {
            cost: round.bill.total,
            ..output.observed
        });
    }

    /// What the rounds under way are likely to cost yet.
    fn committed(&self) -> f64 {
        let price = self.observed.cost / self.observed.draws;
        let rest = |(_, round): &(_, Round)| price * round.waiting() as f64;
        self.running.iter().map(rest).sum::<f64>() + self.growing.len() as f64
    }

    fn coverage(&self) -> f64 {
        (self.nodes()).map_or(0.0, |nodes| (self.partition.seen() as f64 / nodes).min(1.0))
    }

    /// Sizes the next round, and picks the nodes that are fetched outright before it.
    pub(super) fn plan(
        &mut self,
        cache: &Cache,
        access: &Access,
        tuning: &Tuning,
        allowance: Allowance,
    ) {
        let (spent, left) = (access.spent, allowance.left - self.committed());
        let usual = (tuning.round_growth * spent).max(LEAST_ROUND);
        // Rounds that overlap learn nothing from each other, but an idle place in a batch is paid for.
        let planned: f64 = self.running.iter().map(|(_, round)| round.size()).sum();
        if self.plan.is_some()
            || planned > tuning.overlap * access.batch.sqrt() * spent.max(1.0)
            || left < usual / 4.0 && self.committed() > 0.0
        {
            return;
        }
        self.admit(cache, access);
        let scanning = self.partition.seen() as f64 / FRONTIER_A_REQUEST;
        // The last rounds shrink, so that little is lost when the budget cuts one off.
        let size = usual
            .max(scanning)
            .min((0.7 * left).max(4.0).max(usual / 32.0));
        // A larger frontier pays off in every later round, so it is bought early.
        let early = match (allowance.ids, access.stated) {
            (Ids::Alone(_), stated) => stated.map_or(0.0, |_| tuning.uniform_greed),
            (_, Some(_)) => tuning.stated_greed,
            _ if access.links => tuning.link_greed,
            _ => interpolate(tuning.greed_low, tuning.greed_high, self.coverage()),
        };
        let greed = early.min(0.9)
            * match spent / (spent + left) {
                0.0 => 0.5,
                share => f64::from(share < tuning.greed_until).max(0.03),
            };
        let is_alone = matches!(allowance.ids, Ids::Alone(_));
        let pages = if is_alone {
            1
        } else {
            tuning.greedy_pages.round().max(1.0) as usize
        };
        let lookups = access.price_of_trial() * f64::from(access.looks_up);
        let (mut allowed, page) = (size * greed + self.stream.unit() - 1.0, access.page);
        for (node, promise) in self.most_promising(cache, access, is_alone, allowed.ceil() as usize)
        {
            if allowed > 0.0 {
                let entries = page.map_or(promise, |page| promise.min(page * pages));
                allowed -=
                    page.map_or(1, |page| entries.div_ceil(page)) as f64 + lookups * entries as f64;
                self.growing.push((node, pages));
            }
        }
        if self.has_tried_all && self.growing.is_empty() {
            // Every node is known to exist, so all that is left is to read them.
            let frontier = self.partition.frontier.iter().map(|&(node, _)| (node, 1));
            self.growing.extend(frontier.take(size as usize));
            self.read_on(cache, size as usize);
        }
        self.plan = Some(size * (1.0 - greed));
    }

    /// Reads an eighth further into at most `count` of the core's lists that were read in part.
    fn read_on(&mut self, cache: &Cache, count: usize) {
        let partials = self.partition.partials.iter().map(|partial| partial.node);
        let next = |node| (node, pages_read(cache, node) * 9 / 8 + 1);
        self.growing.extend(partials.take(count).map(next));
    }

    /// At most `count` frontier nodes, best first. Of equals, the one found first wins. A sample of
    /// the links is best had from lists that are `short`, as the first page of a long one is not random.
    fn most_promising(
        &self,
        cache: &Cache,
        access: &Access,
        short: bool,
        count: usize,
    ) -> Vec<(NodeId, usize)> {
        let longest = access
            .page
            .filter(|_| short)
            .map_or(usize::MAX, |page| 2 * page);
        // A node with one link, or with one more to show, promises no more than any other.
        let (mut best, mut bar) = (BinaryHeap::new(), 1);
        let frontier = self.partition.frontier.iter().take_while(|_| count > 0);
        for (place, &(node, _)) in frontier.enumerate() {
            let (cell, stated) = (self.partition.cell(node), access.stated_degree(cache, node));
            let promise = Prospect {
                links: cell.links.into(),
                stated,
                conductance: None,
            }
            .promise();
            let is_open = matches!(cell.place, Place::Frontier | Place::Credited);
            if promise > bar && promise <= longest && is_open {
                best.push((Reverse(promise), place, node));
                if best.len() > count {
                    bar = best.pop().map_or(bar, |(Reverse(worst), ..)| worst);
                }
            }
        }
        let best = best.into_sorted_vec().into_iter();
        best.map(|(Reverse(promise), _, node)| (node, promise))
            .collect()
    }

    /// Fetches the nodes that were picked, and adds what it lacks to `missing`.
    pub(super) fn grow(&mut self, cache: &Cache, access: &Access, ids: Ids, missing: &mut Missing) {
        let is_member = !matches!(ids, Ids::None);
        self.growing.retain(|&(node, pages)| {
            let lacking = access.slots(cache, node).err().or_else(|| {
                (!cache.has(node) && pages_read(cache, node) < pages)
                    .then(|| next_page(cache, node))
            });
            self.read
                .extend(lacking.is_none().then_some((node, is_member)));
            lacking
                .map(|lacking| self.bill.add(access, lacking, missing))
                .is_some()
        });
        if self.growing.is_empty() {
            self.bill.clear();
        }
    }

    pub(super) fn is_planned(&self) -> bool {
        self.plan.is_some()
    }

    /// Bounds the shares so far, for each unit of planned cost, by a multiple of the new round's.
    /// Its scale falls only if the frontier has opened out, which the earlier rounds did not see.
    fn discount(&mut self, share: f64) {
        for record in &mut self.records {
            record.share = record.share.min(MOST_SHARE * share * record.plan);
        }
    }

    /// Begins the round that was planned, unless the frontier must be looked up first.
    pub(super) fn draw(
        &mut self,
        turn: &mut Turn<'_>,
        (access, tuning): (&Access, &Tuning),
        allowance: Allowance,
    ) -> Result<(), Missing> {
        let (Some(plan), cache) = (self.plan, turn.cache) else {
            return Ok(());
        };
        self.admit(cache, access);
        if access.looks_up && self.running.is_empty() {
            // Only the newest nodes can lack a lookup, and a hub must not eat the budget.
            let most = (plan / access.price_of_trial()).max(200.0) as usize;
            let newest = self.partition.frontier.iter().rev().take(4 * most);
            let unknown = newest
                .map(|&(node, _)| node)
                .filter(|&v| cache.lacks(Want::Summary(v)));
            access.look_up(cache, unknown)?;
        }
        Arc::make_mut(&mut self.partition).refresh(cache, access, &mut self.changes);
        let (partition, coverage) = (self.partition.clone(), self.coverage());
        let rates = Rates::new(tuning, (&partition, access), self.observed, coverage);
        let price = match allowance.ids {
            Ids::Alone(_) => (self.observed.cost / self.observed.draws).min(1.0),
            // On a graph that is in the cache already, rounds would otherwise grow without bound.
            _ => (self.observed.cost / self.observed.draws).max(0.3),
        };
        let stream = Stream::new(self.stream.index(1 << 31) as u64, self.records.len() as u64);
        let is_idle = |last: &Record| last.cost.is_some_and(|cost| cost < last.plan / 4.0);
        let last = self.records.iter().rfind(|record| record.cost.is_some());
        let begun = Round::begin(
            turn,
            (partition, *access, rates),
            (plan, price, last.is_some_and(is_idle)),
            allowance.ids,
            stream,
        );
        (self.plan, self.steps) = (None, self.steps + 1);
        let Some(round) = begun else {
            // Only lists that were read in part are left.
            self.read_on(cache, plan.ceil() as usize);
            return Ok(());
        };
        let (exact, spent) = (std::mem::take(&mut self.changes.exact), access.spent);
        let before = self.records.last().map(|record| record.exact_sums);
        let exact_sums = Sums::of(cache, &exact).plus(1.0, before.unwrap_or_default());
        // By the scale alone, a visit would weigh the same in every round, as in a walk. Later
        // rounds know more, and get a little more.
        let share = round.scale * spent.max(1.0).powf(tuning.seniority);
        self.discount(share / plan);
        let judged = self.changes.judged.len();
        self.steps += round.units as u64;
        self.running.push((self.records.len(), round));
        (self.records).push(Record {
            share,
            exact,
            exact_sums,
            plan,
            judged,
            coverage,
            spent,
            ..Record::default()
        });
        Ok(())
    }
}
