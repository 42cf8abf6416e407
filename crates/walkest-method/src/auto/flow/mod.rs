//! What one draw of a round counts, and which further draws it leads to. Nothing here is random.

mod visit;

use walkest_estimate::{Draw, ListEntry};
use walkest_graph::{Cache, Graph, List, Missing, NodeId};

use super::access::{Access, Entry, Slots, next_page, pages_read};
use super::partition::{Partition, Place};
use super::rates::{Observed, Prospect, Rates};
use super::stated;
use visit::Way;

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
    /// A buffer for one visit: each entry that leads beyond the core, its other end, and its rate inward.
    beyond: Vec<(Entry, Prospect, f64)>,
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
    #[inline(always)]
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
    #[inline(always)]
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
}
