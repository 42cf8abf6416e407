//! Non-backtracking walks on slots. They open the crawl, and are all of it on a very large graph.
//!
//! A move from `u` to `v` is accepted with the chance `min(1, h(v) / h(u))`, for the conductance `h`,
//! and a refused move turns the walk round. A node's stationary mass is then `h slots`, and `jump`
//! more if ids are drawn.

use walkest_estimate::{Design, Draw, ListEntry, Sample, Scale, Series};
use walkest_graph::{Cache, Choose, Graph, List, Missing, NodeId, Set, Stream, Want};
use walkest_walk::Event;

use super::access::{Access, Bill, Entry, Slots, next_page, pages_read};
use super::hubs::longest;
use super::stated;
use super::worth::Sums;
use crate::{STEPS_A_TURN, Turn};

/// A chain that has stood on fewer nodes than this, and is finding hardly any more, is hemmed in
/// by hubs. It passes through one, and begins again.
const LEAST_NODES: usize = 200;

/// Where a chain came from.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Behind {
    Nothing,
    Entry(Entry),
    EmptySlot(usize),
}

/// One step: where it ends, and what it adds to the samples.
struct Step {
    position: Option<(NodeId, Slots)>,
    behind: Behind,
    draws: Vec<Draw>,
    entries: Vec<ListEntry>,
    /// The node that it read, if it is in the population.
    read: Option<NodeId>,
}

/// A member of the population that a step has read.
#[derive(Debug, Clone, Copy)]
pub(super) struct Read {
    pub(super) node: NodeId,
    /// Its slots, if the chain moved there.
    pub(super) entered: Option<usize>,
}

#[derive(Debug, Clone)]
struct Chain {
    stream: Stream,
    /// The rules of the step under way, which must not change while it waits for an answer.
    access: Option<Access>,
    /// The ids that it tries next, if it stands nowhere: a start, or those of a jump.
    trials: Vec<NodeId>,
    position: Option<(NodeId, Slots)>,
    behind: Behind,
    nodes: Series,
    entries: Series<ListEntry>,
    /// The first few different nodes that it stood on.
    early: Set<NodeId>,
    /// Its steps since it began, or last split.
    age: usize,
    bill: Bill,
}

/// The chains of the default method. They begin as one for each start, and split as they spread.
#[derive(Debug, Clone, Default)]
pub(super) struct Walk {
    chains: Vec<Chain>,
    seed: u64,
    /// The mass with which each node jumps to a drawn id.
    pub(super) jump: f64,
    /// The nodes that they have read since this was last emptied, in order.
    pub(super) read: Vec<Read>,
    pub(super) steps: u64,
}

impl Step {
    /// Counts `node` as it is or, if it has been read in part, as it is stated with a random check.
    fn count(
        &mut self,
        (cache, access): (&Cache, &Access),
        node: NodeId,
        weight: f64,
        unit: f64,
    ) -> Result<(), Missing> {
        let chance = access.audit_chance(cache, node, 1.0).min(1.0);
        // The check that fetched a node must still count once it has, so the test comes first.
        if unit < chance {
            let is_member = cache.degree(node).map_err(|_| next_page(cache, node))? > 0;
            self.draws.push(stated(node, weight - weight / chance));
            (self.draws).extend(is_member.then(|| Draw::new(node, weight / chance)));
        } else if cache.stated_degree(node).is_some() {
            self.draws.push(stated(node, weight));
        }
        Ok(())
    }

    fn count_slots(
        &mut self,
        source: (&Cache, &Access),
        (node, slots): (NodeId, Slots),
        weight: f64,
        unit: f64,
    ) -> Result<(), Missing> {
        if slots.known == [true; 2] {
            self.draws.push(Draw::new(node, weight));
            return Ok(());
        }
        self.count(source, node, weight, unit)
    }
}

fn locate(slots: Slots, index: usize) -> (List, usize) {
    match index.checked_sub(slots.counts[0]) {
        Some(index) => (List::Followers, index),
        None => (List::Following, index),
    }
}

impl Chain {
    fn new(stream: Stream, trials: Vec<NodeId>) -> Self {
        Self {
            stream,
            access: None,
            trials,
            position: None,
            behind: Behind::Nothing,
            nodes: Series::new(Design::Chain),
            entries: Series::new(Design::Chain),
            early: Set::default(),
            age: 0,
            bill: Bill::default(),
        }
    }

    /// Moves to the first of its trials that is a node, or draws more.
    fn land(&mut self, turn: &mut Turn<'_>, access: &Access) -> Result<Option<NodeId>, Missing> {
        let cache = turn.cache;
        if let (true, Some(ids)) = (self.trials.is_empty(), &cache.offers().ids) {
            let count = (1.0 / access.price_of_trial()).max(1.0) as usize;
            let numbers =
                (0..count).map(|_| rand::RngExt::random_range(&mut self.stream, ids.clone()));
            self.trials = Vec::from_iter(numbers)
                .into_iter()
                .filter_map(|n| turn.node(n))
                .collect();
        }
        let uses = self
            .trials
            .iter()
            .map(|&node| access.is_in_use(cache, node).err());
        uses.flatten()
            .reduce(walkest_graph::Miss::and)
            .map_or(Ok(()), Err)?;
        while let Some(&node) = self.trials.last() {
            self.position = access.slots(cache, node)?.map(|slots| (node, slots));
            self.trials.pop();
            if self.position.is_some() {
                self.behind = Behind::Nothing;
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    /// A slot drawn uniformly from all but the one behind, and the first that was drawn.
    fn propose(
        &self,
        (cache, access): (&Cache, &Access),
        (node, slots): (NodeId, Slots),
        stream: &mut Stream,
    ) -> Result<(Behind, usize), Missing> {
        let first = stream.index(slots.total());
        let at = |index| {
            let (list, place) = locate(slots, index);
            let entry = access.slot(cache, node, list, place)?;
            Ok(entry.map_or(Behind::EmptySlot(index), |node| {
                Behind::Entry(Entry { list, node })
            }))
        };
        let drawn: Result<_, Missing> = at(first);
        if drawn.clone()? != self.behind || slots.total() == 1 {
            return Ok((drawn?, first));
        }
        let other = stream.index(slots.total() - 1);
        Ok((at(other + usize::from(other >= first))?, first))
    }

    fn plan(
        &self,
        source @ (cache, access): (&Cache, &Access),
        here @ (node, slots): (NodeId, Slots),
        jump: f64,
        stream: &mut Stream,
    ) -> Result<Step, Missing> {
        let mut step = Step {
            position: Some(here),
            behind: Behind::Nothing,
            draws: Vec::new(),
            entries: Vec::new(),
            read: None,
        };
        if slots.is_hub() {
            // It set out from here, and leaves by an entry, reading on if it keeps coming back.
            let list = longest(cache, node);
            if pages_read(cache, node) < access.depth.min(self.age / 100) {
                let page = cache.pages(node, list).head_pages();
                Some(Want::Page(node, list, page))
                    .filter(|&want| cache.lacks(want))
                    .map_or(Ok(()), Err)?;
            }
            let next = stream.pick(cache.pages(node, list).head());
            let slots = next.map_or(Ok(None), |next| access.slots(cache, next))?;
            step.position = next.zip(slots).or(step.position);
            step.read = step.position.map(|(node, _)| node);
            return Ok(step);
        }
        let (h, total) = (slots.conductance, slots.total() as f64);
        let (mass, audit) = (h * total + jump, stream.unit());
        if access.stated.is_none() {
            step.count_slots(source, here, 1.0 / mass, audit)?;
        }
        if stream.chance(jump, mass) {
            step.position = None;
            return Ok(step);
        }
        let (drawn, first) = self.propose(source, here, stream)?;
        step.behind = drawn;
        if access.stated.is_some() {
            self.value_ahead(source, here, first, &mut step)?;
        }
        // With stated degrees each link counts the node at its far end, and any other slot its owner.
        let count_owner = |step: &mut Step, weight: f64| match access.stated {
            Some(_) => step.count_slots(source, here, weight / total, audit),
            None => Ok(()),
        };
        let Behind::Entry(entry) = drawn else {
            count_owner(&mut step, 1.0 / h)?;
            return Ok(step);
        };
        access.look_up(cache, [entry.node].into_iter())?;
        let degree = access.stated_degree(cache, entry.node);
        // A stated degree lets a move be refused before its node is fetched.
        let expected = degree.map(|d| access.conductance(d)).filter(|&h| h > 0.0);
        let (unit, fetched) = (
            stream.unit(),
            expected.map_or(1.0, |there| (there / h).min(1.0)),
        );
        if unit >= fetched {
            return Ok(step);
        }
        let (weight, back) = (1.0 / (h * fetched), access.reverse(node, entry));
        let there = access.slots(cache, entry.node)?;
        (step.draws).extend(degree.map(|degree| stated(entry.node, -weight / degree as f64)));
        let Some(mut there) = there.filter(|&there| access.returns(cache, entry.node, there, back))
        else {
            step.entries.push(ListEntry::new(node, entry.node, weight));
            count_owner(&mut step, weight)?;
            return Ok(step);
        };
        let links = [(node, entry.node), (entry.node, node)];
        (step.entries).extend(links.map(|(from, to)| ListEntry::new(from, to, weight / 2.0)));
        step.read = Some(entry.node);
        if access.stated.is_some() || there.is_hub() {
            let weight = weight / there.total().max(1) as f64;
            step.count_slots(source, (entry.node, there), weight, stream.unit())?;
        }
        if there.is_hub() {
            count_owner(&mut step, weight)?;
        } else {
            there.conductance = expected.unwrap_or(there.conductance);
        }
        let is_hemmed_in = (1..LEAST_NODES).contains(&self.early.len())
            && self.nodes.units().len() >= 50 + 10 * self.early.len();
        let passes = there.is_hub() && is_hemmed_in;
        if unit * h < there.conductance || passes {
            (step.position, step.behind) = (Some((entry.node, there)), Behind::Entry(back));
        }
        Ok(step)
    }

    /// Counts each entry of the block around slot `index` as it is stated, with `1 / degree`.
    fn value_ahead(
        &self,
        (cache, access): (&Cache, &Access),
        (node, slots): (NodeId, Slots),
        index: usize,
        step: &mut Step,
    ) -> Result<(), Missing> {
        let ((list, place), block) = (locate(slots, index), access.block);
        let start = place / block * block;
        let places = start..slots.counts[list as usize].min(start + block);
        let nodes = places
            .clone()
            .rev()
            .map(|place| access.slot(cache, node, list, place));
        let nodes: Vec<_> = nodes.collect::<Result<_, _>>()?;
        access.look_up(cache, nodes.iter().flatten().copied())?;
        let weight = 1.0 / (slots.conductance * places.len() as f64);
        let draw = |&node: &NodeId| {
            Some(stated(
                node,
                weight / access.stated_degree(cache, node)? as f64,
            ))
        };
        step.draws.extend(nodes.iter().flatten().filter_map(draw));
        Ok(())
    }

    /// Takes one step, and returns the node that it read.
    fn step(
        &mut self,
        turn: &mut Turn<'_>,
        access: &Access,
        jump: f64,
    ) -> Result<Option<NodeId>, Missing> {
        let Some(here) = self.position else {
            return self.land(turn, access);
        };
        let mut stream = self.stream.clone();
        let step = self.plan((turn.cache, access), here, jump, &mut stream)?;
        (self.stream, self.position, self.behind) = (stream, step.position, step.behind);
        self.age += 1;
        if here.1.is_hub() {
            self.early.clear();
            return Ok(step.read);
        }
        if self.early.is_empty() {
            (self.nodes, self.entries) = (Series::new(Design::Chain), Series::new(Design::Chain));
        }
        if self.early.len() < LEAST_NODES {
            self.early.insert(here.0);
        }
        self.nodes.push(step.draws);
        self.entries.push(step.entries);
        Ok(step.read)
    }
}

impl Walk {
    /// A chain from each of `starts`, or from a drawn id if there are none.
    pub(super) fn new(starts: &[NodeId], seed: u64) -> Self {
        let trials = starts.iter().map(|&start| vec![start]);
        let trials = trials.chain(starts.is_empty().then(Vec::new));
        let chains = (0..)
            .zip(trials)
            .map(|(i, trials)| Chain::new(Stream::new(seed, i), trials));
        Self {
            chains: chains.collect(),
            seed,
            ..Self::default()
        }
    }

    pub(super) fn chains(&self) -> usize {
        self.chains.len()
    }

    pub(super) fn cost(&self) -> f64 {
        self.chains.iter().map(|chain| chain.bill.total).sum()
    }

    /// Moves the first `width` chains as far as the cache allows, and adds what they lack to
    /// `missing`. While there are fewer, each splits in two after `spacing` steps.
    pub(super) fn advance(
        &mut self,
        turn: &mut Turn<'_>,
        access: &Access,
        (width, spacing): (usize, usize),
        missing: &mut Missing,
    ) {
        for index in 0..width.min(self.chains.len()) {
            for _ in 0..STEPS_A_TURN / 16 {
                let (count, chain) = (self.chains.len(), &mut self.chains[index]);
                let access = *chain.access.get_or_insert(*access);
                match chain.step(turn, &access, self.jump) {
                    Ok(read) => self.read.extend(read.map(|node| {
                        let there = chain.position.filter(|&(at, _)| at == node);
                        Read {
                            node,
                            entered: there.map(|(_, slots)| slots.total()),
                        }
                    })),
                    Err(lacking) => {
                        chain.bill.add(&access, lacking, missing);
                        break;
                    }
                }
                chain.access = None;
                chain.bill.clear();
                self.steps += 1;
                if let Some((node, _)) = chain.position {
                    turn.emit(Event::Visited { chain: index, node });
                }
                if count < width && chain.age >= spacing {
                    chain.age = 0;
                    let child = Chain {
                        position: chain.position,
                        behind: chain.behind,
                        early: chain.early.clone(),
                        ..Chain::new(Stream::new(self.seed, count as u64), Vec::new())
                    };
                    self.chains.push(child);
                    break;
                }
            }
        }
    }

    /// The sums of about `count` stretches of the chains.
    pub(super) fn batches(&self, cache: &Cache, count: usize) -> Vec<Sums> {
        let units = Vec::from_iter(self.chains.iter().flat_map(|chain| chain.nodes.units()));
        let batches = units.chunks(units.len().div_ceil(count).max(1));
        batches
            .map(|batch| Sums::of(cache, batch.iter().copied().flatten()))
            .collect()
    }

    /// The nodes drawn, without the first `burnt(steps)` steps of each chain.
    pub(super) fn nodes(&self, burnt: &impl Fn(usize) -> usize, keep: fn(&Draw) -> bool) -> Sample {
        let chain = |chain: &Chain| {
            let (mut series, units) = (Series::new(Design::Chain), chain.nodes.units());
            let kept = units.skip(burnt(chain.nodes.units().len()));
            kept.for_each(|unit| series.push(unit.iter().copied().filter(keep)));
            // Until its first step ends, all that a chain has seen is its start.
            if let (0, Some((node, slots))) = (chain.nodes.units().len(), chain.position) {
                let start = Draw::new(node, 1.0 / slots.total().max(1) as f64);
                let is_counted = slots.known == [true; 2] && self.steps <= self.chains.len() as u64;
                series.push(Some(start).filter(|start| is_counted && keep(start)));
            }
            series
        };
        Sample::new(Scale::Relative, self.chains.iter().map(chain))
    }

    /// The same of the list entries.
    pub(super) fn entries(&self, burnt: &impl Fn(usize) -> usize) -> Sample<ListEntry> {
        let chain = |chain: &Chain| {
            let (mut series, units) = (Series::new(Design::Chain), chain.entries.units());
            let kept = units.skip(burnt(chain.entries.units().len()));
            kept.for_each(|unit| series.push(unit.iter().copied()));
            series
        };
        Sample::new(Scale::Relative, self.chains.iter().map(chain))
    }
}
