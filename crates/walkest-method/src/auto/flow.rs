//! What one draw of a round counts, and which further draws it leads to.
//!
//! The *ways into* a node beyond the core are its direct draw, the draw of its id, and each of its
//! slots. Each brings an expected weight of 1, so any average of them does too: the node is counted
//! with one such average, and each of its slots sends out another. Nothing here is random.

use walkest_estimate::{Draw, ListEntry};
use walkest_graph::{Cache, Graph, List, Missing, NodeId};

use super::access::{Access, Entry, Slots, next_page, pages_read};
use super::partition::{Partition, Place};
use super::rates::{Observed, Prospect, Rates};
use super::stated;

/// Something that a round may draw. Over all its draws, the expected weight of each is 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unit {
    /// A frontier node, with a core node that lists it.
    Direct(NodeId, NodeId),
    /// The node of a drawn id.
    Id(NodeId),
    /// An entry of this node's list.
    Step(NodeId, Entry),
    /// The slots of this list that are read together, from this one on.
    Block(NodeId, List, usize),
    /// Reading to its end a node that was counted as it is stated. Its weight is that of the count.
    Audit(NodeId),
}

/// A unit that may be drawn next, with its weight if its chance were 1.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub(super) unit: Unit,
    pub(super) weight: f64,
    pub(super) chance: f64,
}

/// What the units of a round have led to.
#[derive(Debug, Clone, Default)]
pub(super) struct Output {
    pub(super) draws: Vec<Draw>,
    /// The entries that were followed.
    pub(super) entries: Vec<ListEntry>,
    /// The nodes that were read, and whether each proved to be in the population.
    pub(super) read: Vec<(NodeId, bool)>,
    /// The nodes that were counted from a lookup alone.
    pub(super) looked_up: Vec<NodeId>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) observed: Observed,
}

/// The way by which weight reaches a node.
#[derive(Clone, Copy)]
enum Way {
    Direct,
    Id,
    /// This entry of its list, or else slots that were not known to the node.
    Slot(Option<Entry>),
}

/// All that a round goes by.
pub(super) struct Flow<'a> {
    pub(super) cache: &'a Cache,
    pub(super) access: &'a Access,
    pub(super) partition: &'a Partition,
    pub(super) rates: &'a Rates,
    /// What turns the rates into chances.
    pub(super) scale: f64,
}

/// The stated degree by which an entry of `from` values `to` before it is fetched, if it does.
#[inline]
fn valued_ahead(from: Prospect, to: Prospect) -> Option<f64> {
    let sends = !from.is_leaf() && from.conductance != Some(0.0);
    Some(to.stated.filter(|_| to.is_outside() && sends)? as f64)
}

/// The share of a link's weight that comes from its other end, as in Metropolis-Hastings. The rest
/// is reflected: it is the weight that this end sent out.
#[inline]
fn transmitted(other: f64, this: f64) -> f64 {
    if other < this { other / this } else { 1.0 }
}

impl Flow<'_> {
    /// What is known of a node that weight can come from or go to.
    #[inline]
    pub(super) fn prospect(&self, node: NodeId) -> Option<Prospect> {
        let cell = self.partition.cell(node);
        let stated = match cell.place {
            Place::Core | Place::Closed => return None,
            Place::Partial => {
                let conductance = Some(self.partition.partial(node)?.slots.conductance);
                return Some(Prospect {
                    links: 0,
                    stated: None,
                    conductance,
                });
            }
            Place::Frontier => None,
            Place::Outside | Place::Credited => self.access.stated_degree(self.cache, node),
        };
        // Only its own first page shows that a node is a hub, as a count may be absurd.
        let conductance = stated.and_then(|degree| match degree {
            1 => self.rates.audit,
            _ => Some(self.access.conductance(degree)).filter(|&h| h > 0.0),
        });
        let links = cell.links.into();
        Some(Prospect {
            links,
            stated,
            conductance,
        })
    }

    /// Reads the neighbours of a node that was met by its id, shortest first, until one names it. It
    /// must be valued in the same way, whichever way weight reaches it first.
    fn await_statement(&self, node: NodeId) -> Result<(), Missing> {
        let (cache, access) = (self.cache, self.access);
        let is_named = || cache.listed_degree(node).is_some() || cache.looked_up(node).is_some();
        if access.stated.is_none() || access.looks_up || !self.rates.follows_links || is_named() {
            return Ok(());
        }
        let lists = access.lists().iter();
        let entries = lists.flat_map(|&list| access.head(cache, node, list));
        let unread = entries.filter(|&&other| !cache.has(other));
        let shortest = unread.filter_map(|&other| Some((cache.listed_degree(other)?, other)));
        match shortest.min_by_key(|&(degree, _)| degree) {
            Some((degree, other))
                if access.conductance(degree) > 0.0 && pages_read(cache, other) < access.depth =>
            {
                Err(next_page(cache, other))
            }
            _ => Ok(()),
        }
    }

    /// The other end of an entry of `node`, unless its link is counted with the core.
    #[inline]
    fn beyond(&self, node: NodeId, entry: Entry) -> Option<Prospect> {
        let is_taken = self.is_partial(entry.node)
            && (self.partition).is_taken(entry.node, self.access.reverse(node, entry));
        self.prospect(entry.node).filter(|_| !is_taken)
    }

    #[inline]
    fn is_partial(&self, node: NodeId) -> bool {
        self.partition.cell(node).place == Place::Partial
    }

    /// The slots of `node`, with all that it takes to visit it.
    fn slots(&self, node: NodeId) -> Result<Option<Slots>, Missing> {
        let slots = self.access.slots(self.cache, node)?;
        if let Some(slots) = slots.filter(|_| self.access.looks_up && self.rates.follows_links) {
            let entries = self.known_entries(node, slots).map(|entry| entry.node);
            self.look_up(entries)?;
        }
        Ok(slots)
    }

    fn look_up(&self, nodes: impl Iterator<Item = NodeId>) -> Result<(), Missing> {
        let is_outside = |&node: &NodeId| self.partition.cell(node).place == Place::Outside;
        self.access.look_up(self.cache, nodes.filter(is_outside))
    }

    fn known_entries(&self, node: NodeId, slots: Slots) -> impl Iterator<Item = Entry> + Clone {
        let lists = self.access.lists().iter();
        lists
            .filter(move |&&list| slots.is_known(list))
            .flat_map(move |&list| {
                let nodes = self.access.head(self.cache, node, list).iter();
                nodes.map(move |&node| Entry { list, node })
            })
    }

    /// Adds to `out` all that `unit` leads to.
    ///
    /// # Errors
    /// What must be fetched first. `out` is then unchanged.
    pub(super) fn draw(&self, unit: Unit, weight: f64, out: &mut Output) -> Result<(), Missing> {
        match unit {
            Unit::Direct(node, lister) => self.direct(node, lister, weight, out),
            Unit::Id(node) => self.by_id(node, weight, out),
            Unit::Step(from, entry) => self.step(from, entry, weight, out),
            Unit::Block(node, list, start) => self.block(node, list, start, weight, out),
            Unit::Audit(node) => {
                let degree = self.cache.degree(node);
                let is_member = degree.map_err(|_| next_page(self.cache, node))? > 0;
                out.draws.push(stated(node, -weight));
                out.draws.extend(is_member.then(|| Draw::new(node, weight)));
                out.read.push((node, is_member));
                Ok(())
            }
        }
    }

    fn direct(
        &self,
        node: NodeId,
        lister: NodeId,
        weight: f64,
        out: &mut Output,
    ) -> Result<(), Missing> {
        let (slots, cell) = (self.slots(node)?, self.partition.cell(node));
        if cell.place == Place::Credited {
            out.draws.push(stated(node, -weight));
        }
        match slots.filter(|&slots| self.is_anchored(node, slots)) {
            Some(slots) => self.visit(node, slots, Way::Direct, [weight, 0.0], out),
            None => {
                let weight = weight * f64::from(cell.links);
                out.entries.push(ListEntry::new(lister, node, weight));
                out.read.push((node, false));
            }
        }
        Ok(())
    }

    fn is_anchored(&self, node: NodeId, slots: Slots) -> bool {
        match self.rates.follows_links {
            true => self.partition.anchors(self.cache, self.access, node, slots),
            false => self.partition.cell(node).links > 0,
        }
    }

    fn by_id(&self, node: NodeId, weight: f64, out: &mut Output) -> Result<(), Missing> {
        let place = self.partition.cell(node).place;
        let is_open = matches!(place, Place::Outside | Place::Frontier)
            || place == Place::Credited && self.rates.follows_links;
        if !is_open || !self.access.is_in_use(self.cache, node)? {
            return Ok(());
        }
        let degree = self.access.stated_degree(self.cache, node);
        if !self.rates.follows_links && place == Place::Outside && degree.is_some() {
            let usual = weight * self.scale * self.rates.uniform;
            let chance = self.access.audit_chance(self.cache, node, usual);
            let audit = Candidate {
                unit: Unit::Audit(node),
                weight,
                chance,
            };
            out.candidates.extend((chance > 0.0).then_some(audit));
            out.draws.push(stated(node, weight));
            out.looked_up.push(node);
        } else if let Some(slots) = self.slots(node)? {
            self.await_statement(node)?;
            self.visit(node, slots, Way::Id, [weight, 0.0], out);
        }
        Ok(())
    }

    fn step(
        &self,
        from: NodeId,
        entry: Entry,
        weight: f64,
        out: &mut Output,
    ) -> Result<(), Missing> {
        let (node, back) = (entry.node, self.access.reverse(from, entry));
        let slots = self.slots(node)?;
        let home = match self.is_partial(from) {
            true => None,
            false => self.access.slots(self.cache, from)?,
        };
        let (Some(sender), Some(receiver)) = (self.prospect(from), self.prospect(node)) else {
            return Ok(());
        };
        let ahead = valued_ahead(sender, receiver);
        (out.draws).extend(ahead.map(|degree| stated(node, -weight / degree)));
        // What comes by `entry` of `node`, whose other end has this conductance: for the averages,
        // and for the count that a valuing ahead stood in for.
        let arriving = |slots: Slots, entry: Entry, other: Prospect, conductance: f64| {
            let is_in_rate = slots.is_known(entry.list) && other.conductance.is_some();
            let share = transmitted(other.conductance.unwrap_or(conductance), slots.conductance);
            weight * if is_in_rate { 1.0 } else { share }
        };
        let returned = valued_ahead(receiver, sender).map_or(0.0, |_| weight);
        let Some(slots) = slots.filter(|&slots| self.access.returns(self.cache, node, slots, back))
        else {
            // An entry that is no link turns the weight back, as if it had come from there.
            out.entries.push(ListEntry::new(from, node, weight));
            out.read.push((node, false));
            if let Some(home) = home {
                let weights = [arriving(home, entry, receiver, 1.0), returned];
                self.visit(from, home, Way::Slot(Some(entry)), weights, out);
            }
            return Ok(());
        };
        // A link is stepped along from both ends, and each counts by its rate (the balance heuristic).
        let (forth, back_rate) = (
            self.rates.step(sender, receiver),
            self.rates.step(receiver, sender),
        );
        let (links, share) = ([(from, node), (node, from)], forth / (forth + back_rate));
        (out.entries).extend(links.map(|(from, to)| ListEntry::new(from, to, weight * share)));
        let sent = arriving(
            slots,
            back,
            sender,
            home.map_or(1.0, |home| home.conductance),
        );
        let weights = [sent, ahead.map_or(0.0, |_| weight)];
        self.visit(node, slots, Way::Slot(Some(back)), weights, out);
        // A hub sends nothing, whatever was stated of it.
        if let Some(home) = home.filter(|_| receiver.conductance.is_none() || slots.is_hub()) {
            let expected = arriving(home, entry, receiver, 1.0);
            let reflected = expected * (1.0 - transmitted(slots.conductance, home.conductance));
            let weights = [reflected, returned * f64::from(slots.is_hub())];
            self.visit(from, home, Way::Slot(Some(entry)), weights, out);
        }
        Ok(())
    }

    /// Sends `weight` out of each of some slots that the node's visit did not read.
    fn block(
        &self,
        node: NodeId,
        list: List,
        start: usize,
        weight: f64,
        out: &mut Output,
    ) -> Result<(), Missing> {
        let partial = self.partition.partial(node);
        let slots = match partial {
            Some(partial) => Some(partial.slots),
            None => self.access.slots(self.cache, node)?,
        };
        let (Some(slots), Some(here)) = (slots, self.prospect(node)) else {
            return Ok(());
        };
        let end =
            slots.counts[list as usize].min((start / self.access.block + 1) * self.access.block);
        let nodes = (start..end)
            .rev()
            .map(|index| self.access.slot(self.cache, node, list, index));
        let nodes: Vec<_> = nodes.collect::<Result<_, _>>()?;
        let entries = nodes
            .iter()
            .rev()
            .flatten()
            .map(|&node| Entry { list, node });
        self.look_up(entries.clone().map(|entry| entry.node))?;

        out.read.push((node, true));
        let first = out.candidates.len();
        // An empty slot reflects all of its weight, and values nothing ahead.
        let mut reflected = (nodes.len() - entries.clone().count()) as f64;
        let mut silent = reflected;
        for entry in entries.filter(|&e| partial.is_none() || !self.partition.is_taken(node, e)) {
            let Some(there) = self.beyond(node, entry) else {
                let back = self.access.reverse(node, entry);
                let is_link = self.partition.cell(entry.node).place != Place::Closed
                    && self.access.has(self.cache, entry.node, back);
                reflected += f64::from(!is_link);
                silent += 1.0;
                continue;
            };
            reflected += there
                .conductance
                .map_or(0.0, |h| 1.0 - transmitted(h, slots.conductance));
            silent += f64::from(valued_ahead(there, here).is_none());
            self.send(node, (here, slots), (entry, there), weight, out);
        }
        self.damp(&mut out.candidates[first..]);
        if partial.is_none() {
            let silent = silent * f64::from(here.is_outside() && here.stated.is_some());
            let weights = [weight * reflected, weight * silent];
            self.visit(node, slots, Way::Slot(None), weights, out);
        }
        Ok(())
    }

    /// Values the other end of an entry ahead, and offers a step to it.
    #[inline]
    fn send(
        &self,
        node: NodeId,
        (here, slots): (Prospect, Slots),
        (entry, there): (Entry, Prospect),
        weight: f64,
        out: &mut Output,
    ) {
        if self.is_partial(entry.node) {
            return;
        }
        if let Some(degree) = valued_ahead(here, there) {
            out.draws.push(stated(entry.node, weight / degree));
        }
        out.candidates.push(Candidate {
            unit: Unit::Step(node, entry),
            weight,
            chance: weight * self.scale * slots.conductance * self.rates.step(here, there),
        });
    }

    fn damp(&self, siblings: &mut [Candidate]) {
        let damping = self.rates.damping(siblings.iter().map(|c| c.chance).sum());
        siblings.iter_mut().for_each(|one| one.chance /= damping);
    }

    /// The rate at which a block of this many slots is read, of a node of this conductance.
    pub(super) fn block_rate(&self, slots: usize, conductance: f64) -> f64 {
        let steps = slots as f64 * self.rates.unread();
        conductance * steps / self.rates.tuning.steps_a_page.min(steps.max(1.0))
    }

    /// Counts `node`, and passes weight on to each of its slots. Of `weights`, the first comes by
    /// `way`. The second stands for slots that value the node ahead, or that were found not to.
    fn visit(&self, node: NodeId, slots: Slots, way: Way, weights: [f64; 2], out: &mut Output) {
        let ([weight, ahead], Some(here)) = (weights, self.prospect(node)) else {
            return;
        };
        if weight <= 0.0 && ahead <= 0.0 {
            return;
        }
        out.read.push((node, true));
        let (rates, anchored) = (
            self.rates,
            !here.is_outside() && self.is_anchored(node, slots),
        );
        let follows = f64::from(rates.follows_links);
        let inward = |other| follows * rates.inward(other, here, anchored);
        let direct = f64::from(anchored) * rates.direct(here).min(1.0 / self.scale);
        let by_id = rates.uniform * f64::from(here.stated.is_none() || !anchored);

        let entries = self
            .known_entries(node, slots)
            .take_while(|_| rates.follows_links);
        let beyond = entries
            .clone()
            .filter_map(|entry| Some((entry, self.beyond(node, entry)?)));
        let (mut total, mut open, mut valuing, mut exits) = (direct + by_id, 0, 0, 0);
        for (_, other) in beyond.clone() {
            total += inward(Some(other));
            open += 1;
            valuing += usize::from(valued_ahead(other, here).is_some());
            exits += usize::from(!other.is_outside());
        }
        let is_known = |&&list: &&List| slots.is_known(list);
        let known = self.access.lists().iter().filter(is_known);
        let known: usize = known.map(|&list| slots.counts[list as usize]).sum();
        // The entries of the core that the known slots do not return are among the others.
        let unknown = slots.total() - known;
        if unknown > 0 {
            let is_core = |entry: &Entry| self.partition.cell(entry.node).place != Place::Closed;
            let returned = entries.filter(is_core).count() - open;
            let taken = (here.links as usize).saturating_sub(returned);
            total += inward(None) * unknown.saturating_sub(taken) as f64;
        }
        let (behind, rate) = match way {
            Way::Direct => (None, direct),
            Way::Id => (None, by_id),
            Way::Slot(Some(entry)) if slots.is_known(entry.list) => {
                let other = self.beyond(node, entry);
                (Some(entry), other.map_or(0.0, |other| inward(Some(other))))
            }
            Way::Slot(_) => (None, inward(None)),
        };
        let (arrived, degree) = (weight * rate, slots.total().max(1) as f64);
        let average = if arrived > 0.0 { arrived / total } else { 0.0 };
        if here.is_outside() && unknown == 0 {
            out.observed.visits += 1.0;
            out.observed.squares += 1.0 / (degree * degree);
            out.observed.exits += exits as f64 / degree;
        }
        // A slot that values the node ahead brings it `1 / degree`. The average brings the rest.
        let count = match here
            .stated
            .filter(|_| here.is_outside() && rates.follows_links)
        {
            Some(_) => (ahead + (known - valuing) as f64 * average) / degree,
            None => average,
        };
        self.count(node, count, slots, out);
        if arrived <= 0.0 || slots.is_hub() || !rates.follows_links {
            return;
        }

        let first = out.candidates.len();
        for (entry, there) in beyond {
            // A way out leaves out its own way in, unless the others are too rare to supply it.
            let own = inward(Some(there));
            let kept = (rates.tuning.backtracking * own - (total - own)).max(0.0);
            let share = if behind == Some(entry) {
                kept / own
            } else {
                1.0
            };
            if share > 0.0 {
                let weight = arrived * share / (total - own + kept);
                self.send(node, (here, slots), (entry, there), weight, out);
            }
        }
        for &list in self.access.lists().iter().filter(|list| !is_known(list)) {
            let (count, block) = (slots.counts[list as usize], self.access.block);
            out.candidates
                .extend((0..count).step_by(block).map(|start| Candidate {
                    unit: Unit::Block(node, list, start),
                    weight: average,
                    chance: average
                        * self.scale
                        * self.block_rate(block.min(count - start), slots.conductance),
                }));
        }
        self.damp(&mut out.candidates[first..]);
    }

    /// Counts `node` as it is or, if it has been read in part, as it is stated.
    fn count(&self, node: NodeId, weight: f64, slots: Slots, out: &mut Output) {
        if weight == 0.0 {
        } else if self.cache.has(node) {
            out.draws.push(Draw::new(node, weight));
        } else if self.cache.stated_degree(node).is_some() {
            out.draws.push(stated(node, weight));
            out.candidates.extend(self.audit(node, weight, slots));
        }
    }

    /// The check of a node that is counted with `weight` as it is stated, if that can be afforded.
    pub(super) fn audit(&self, node: NodeId, weight: f64, slots: Slots) -> Option<Candidate> {
        let usual = self.rates.uniform + slots.total() as f64 * self.rates.unread();
        let chance = (self.access).audit_chance(self.cache, node, weight * self.scale * usual);
        let unit = Unit::Audit(node);
        (chance > 0.0).then_some(Candidate {
            unit,
            weight,
            chance,
        })
    }
}
