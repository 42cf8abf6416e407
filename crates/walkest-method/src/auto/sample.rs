//! From the rounds, and the walk beside them, to the samples that are handed over.

use walkest_estimate::{Design, Draw, Drawn, ListEntry, Round, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, NodeId};

use super::access::Access;
use super::partition::Place;
use super::rounds::{Record, Rounds};
use super::{Auto, Phase};

/// The most steps cut from the head of a chain that is one of several, or is pooled with rounds.
const HEAD: usize = 8;
/// What a request of a round that never ended is worth against one of the walk. Its excursions branch.
const ASTRAY_WORTH: f64 = 0.7;

/// A round that counts, with its draws of nodes and of entries.
type Counted<'a> = (&'a Record, f64, &'a [Draw], &'a [ListEntry]);

impl Auto {
    /// The weight of the walk in the pooled sample, against 1 for the rounds. `None` while the
    /// rounds have cost far less than it has.
    fn walk_share(&self) -> Option<f64> {
        let (walked, cost) = (self.walk.cost(), self.rounds.cost());
        let is_ready =
            self.rounds.nodes().is_some() && 4.0 * cost >= walked && !self.rounds.is_astray();
        is_ready.then(|| self.worth.ratio * walked / cost.max(1.0))
    }

    /// The walk, with the rounds that went too far from the core to end.
    fn walked(&self, burnt: &impl Fn(usize) -> usize, keep: fn(&Draw) -> bool) -> Sample {
        let running = self
            .rounds
            .running
            .iter()
            .filter(|_| self.rounds.is_astray());
        let running = running.map(|(_, round)| (round.bill.total, &round.output.draws));
        let given_up = self
            .rounds
            .astray
            .iter()
            .map(|(cost, draws)| (*cost, draws));
        let part = |(cost, draws): (f64, &Vec<Draw>)| {
            let chain = Series::of(Design::Chain, draws.iter().copied().filter(keep));
            (ASTRAY_WORTH * cost, Sample::new(Scale::Relative, [chain]))
        };
        let mut parts = Vec::from_iter(running.chain(given_up).map(part));
        let walk = self.walk.nodes(burnt, keep);
        if parts.is_empty() {
            return walk;
        }
        parts.push((self.walk.cost().max(1.0), walk));
        Sample::pool(parts)
    }

    /// Where the budget went, in words.
    pub(super) fn account(&self) -> String {
        let rounds = self.rounds.records.iter().filter(|r| r.share > 0.0).count();
        let percent = 100.0 * self.walk_share().map_or(1.0, |share| share / (1.0 + share));
        let (walked, cost) = (self.walk.cost(), self.rounds.cost().abs());
        format!(
            "{walked:.0} of the budget went to walks, which have {percent:.0}% of the weight, and {cost:.0} to {rounds} rounds"
        )
    }

    /// The samples of the walk and the rounds, pooled, and what is imputed beside them.
    pub(super) fn pooled(&self, cache: &Cache, access: &Access) -> Drawn {
        if self.rounds.is_complete {
            let is_member = |node: &NodeId| self.rounds.partition.cell(*node).place == Place::Core;
            return Drawn::new(Sample::census(
                cache.fetched().iter().copied().filter(is_member),
            ));
        }
        let share = self.walk_share();
        let head = if share.is_some() || self.walk.chains() > 1 {
            HEAD
        } else {
            0
        };
        let burnt = |steps: usize| match self.plan.burn_in {
            Some(burn_in) => burn_in.min(steps as u64) as usize,
            None => (steps / 50).max(head.min(steps / 2)),
        };
        let nodes = |keep| match (share, self.walked(&burnt, keep)) {
            (Some(share), walk) => Sample::pool([(share, walk), (1.0, self.rounds.sample(keep))]),
            (None, walk) => walk,
        };
        let mut drawn = Drawn::new(nodes(|_| true));
        drawn.counts_fetched = true;
        if drawn.nodes.draws().any(|draw| draw.stated) {
            // Where lists state degrees, the rounds seldom fetch a node that leads nowhere.
            drawn.fetched = Some(match access.stated.filter(|_| self.walk.steps > 0) {
                Some(_) => self.walk.nodes(&burnt, |draw| !draw.stated),
                None => nodes(|draw| !draw.stated),
            });
        }
        let is_whole = self.rounds.partition.partials.is_empty() && self.phase != Phase::Ids;
        let walked = self.walk.entries(&burnt);
        drawn.entries = (!access.two_lists && self.walk.steps > 0).then(|| match share {
            Some(share) if is_whole => {
                Sample::pool([(share, walked), (1.0, self.rounds.entries(cache))])
            }
            _ => walked,
        });
        if self.phase != Phase::Ids {
            self.hubs.impute(cache, access, &mut drawn);
        }
        drawn
    }
}

impl Rounds {
    /// Every round, with its share. One that has been cut off late counts: leaving it out would
    /// favour the rounds whose excursions are short.
    fn counted(&self) -> impl Iterator<Item = Counted<'_>> + Clone {
        self.records.iter().enumerate().map(|(place, record)| {
            match self.running.iter().find(|(running, _)| *running == place) {
                Some((_, round)) if round.bill.total >= round.plan => (
                    record,
                    record.share,
                    &round.output.draws[..],
                    &round.output.entries[..],
                ),
                Some(_) => (record, 0.0, &[][..], &[][..]),
                None => (record, record.share, &record.draws[..], &record.entries[..]),
            }
        })
    }

    /// The sum of `value` over the rounds that count, each weighted by its share.
    pub(super) fn sum(&self, value: impl Fn(&Record) -> f64) -> f64 {
        self.counted()
            .map(|(record, share, ..)| share * value(record))
            .sum()
    }

    /// What the rounds that count have cost.
    pub(super) fn cost(&self) -> f64 {
        let counted = self.records.iter().filter(|record| record.share > 0.0);
        counted.filter_map(|record| record.cost).sum()
    }

    /// Whether one round under way is overdue, and has cost more than all those that have ended.
    /// They are then the short ones, and no fair sample.
    fn is_astray(&self) -> bool {
        let least = self.cost();
        self.running
            .iter()
            .any(|(_, round)| round.bill.total > least.max(round.plan))
    }

    /// The nodes drawn, on an absolute scale.
    pub(super) fn sample(&self, keep: fn(&Draw) -> bool) -> Sample {
        let kept = |draws: &[Draw]| draws.iter().copied().filter(keep).collect();
        let rounds = self.counted().map(|(record, share, draws, _)| Round {
            share,
            settled: kept(&record.exact),
            drawn: kept(draws),
        });
        Sample::new(Scale::Absolute, [Series::rounds(rounds)])
    }

    /// The list entries drawn: all between judged nodes, those that join a counted node to the
    /// core, and the steps. It is right only if every list was read whole.
    pub(super) fn entries(&self, cache: &Cache) -> Sample<ListEntry> {
        let judged = &self.changes.judged;
        let list = |node| cache.neighbors(node).unwrap_or_default();
        let count = judged.iter().map(|(node, _)| node.index() + 1).max();
        let mut places = vec![u32::MAX; count.unwrap_or(0)];
        for (place, (node, _)) in (0..).zip(judged) {
            places[node.index()] = place;
        }
        let place_of = |node: NodeId| {
            let place = places.get(node.index()).filter(|&&place| place != u32::MAX);
            place.map(|&place| place as usize)
        };
        // For each judged node, the places of the earlier members that list it, in order.
        let mut listers = vec![Vec::new(); judged.len()];
        for (place, &(node, _)) in judged.iter().enumerate().filter(|(_, one)| one.1) {
            let listed = list(node).iter().filter_map(|&other| place_of(other));
            (listed.filter(|&later| later > place)).for_each(|later| listers[later].push(place));
        }
        // The entries between `node` and those that were judged before this many.
        let with_judged = |node: NodeId, before: usize, weight: f64, entries: &mut Vec<_>| {
            let own = place_of(node).filter(|&own| own >= before);
            for &other in list(node) {
                if let Some(place) = place_of(other).filter(|&place| place < before) {
                    let is_link = match own {
                        Some(own) => listers[own].binary_search(&place).is_ok(),
                        None => judged[place].1 && cache.linked(node, other) == Ok(true),
                    };
                    entries.extend(is_link.then(|| ListEntry::new(other, node, weight)));
                    entries.push(ListEntry::new(node, other, weight));
                }
            }
        };
        let mut settled_before = 0;
        let rounds = self.counted().map(|(record, share, draws, steps)| {
            let (mut settled, mut drawn) = (Vec::new(), steps.to_vec());
            for place in std::mem::replace(&mut settled_before, record.judged)..record.judged {
                // An entry of the core that is no link is settled with the node that it names.
                let (node, joined) = judged[place];
                let members = listers[place].iter().map(|&earlier| judged[earlier].0);
                let refused = members.filter(|&member| cache.linked(member, node) == Ok(false));
                settled.extend(refused.map(|member| ListEntry::new(member, node, 1.0)));
                if joined {
                    with_judged(node, place, 1.0, &mut settled);
                }
            }
            for draw in draws.iter().filter(|draw| !draw.stated) {
                with_judged(draw.node, record.judged, draw.weight, &mut drawn);
            }
            Round {
                share,
                settled,
                drawn,
            }
        });
        Sample::new(Scale::Absolute, [Series::rounds(rounds)])
    }
}
