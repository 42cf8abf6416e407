//! How a node is counted, and passes on the weight that reaches it.
//!
//! The *ways into* a node beyond the core are its direct draw, the draw of its id, and each of its
//! slots. Each brings an expected weight of 1, so any average of them does too: the node is counted
//! with one such average, and each of its slots sends out another.

use walkest_estimate::Draw;
use walkest_graph::{Graph, List, NodeId};

use super::{Candidate, Flow, Output, Unit, valued_ahead};
use crate::auto::access::{Entry, Slots};
use crate::auto::partition::Place;
use crate::auto::rates::Prospect;
use crate::auto::stated;

/// The way by which weight reaches a node.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Direct,
    Id,
    /// This entry of its list, or else slots that were not known to the node.
    Slot(Option<Entry>),
}

impl Flow<'_> {
    /// Values the other end of an entry ahead, and offers a step to it.
    #[inline(always)]
    pub(super) fn send(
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

    pub(super) fn damp(&self, siblings: &mut [Candidate]) {
        let damping = self.rates.damping(siblings.iter().map(|c| c.chance).sum());
        siblings.iter_mut().for_each(|one| one.chance /= damping);
    }

    /// The rate at which a block of this many slots is read, of a node of this conductance.
    pub(in crate::auto) fn block_rate(&self, slots: usize, conductance: f64) -> f64 {
        let steps = slots as f64 * self.rates.unread();
        conductance * steps / self.rates.tuning.steps_a_page.min(steps.max(1.0))
    }

    /// Counts `node`, and passes weight on to each of its slots. Of `weights`, the first comes by
    /// `way`. The second stands for slots that value the node ahead, or that were found not to.
    pub(super) fn visit(
        &self,
        node: NodeId,
        slots: Slots,
        way: Way,
        weights: [f64; 2],
        out: &mut Output,
    ) {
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
        let mut beyond = std::mem::take(&mut out.beyond);
        beyond.clear();
        let (mut total, mut valuing, mut exits) = (direct + by_id, 0, 0);
        entries.clone().for_each(|entry| {
            if let Some(other) = self.beyond(node, entry) {
                let own = inward(Some(other));
                beyond.push((entry, other, own));
                total += own;
                valuing += usize::from(valued_ahead(other, here).is_some());
                exits += usize::from(!other.is_outside());
            }
        });
        let is_known = |&&list: &&List| slots.is_known(list);
        let known = self.access.lists().iter().filter(is_known);
        let known: usize = known.map(|&list| slots.counts[list as usize]).sum();
        // The entries of the core that the known slots do not return are among the others.
        let unknown = slots.total() - known;
        if unknown > 0 {
            let is_core = |entry: &Entry| self.partition.cell(entry.node).place != Place::Closed;
            let returned = entries.filter(is_core).count() - beyond.len();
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
        for &(entry, there, own) in &beyond {
            // A way out leaves out its own way in, unless the others are too rare to supply it.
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
        out.beyond = beyond;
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
    pub(in crate::auto) fn audit(
        &self,
        node: NodeId,
        weight: f64,
        slots: Slots,
    ) -> Option<Candidate> {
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
