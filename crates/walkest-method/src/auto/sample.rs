//! From the rounds, and the walk beside them, to the samples that are handed over.

use walkest_estimate::{Draw, ListEntry, Round, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, Map, NodeId};

use super::rounds::{Record, Rounds};

/// A round that counts, with its draws of nodes and of entries.
type Counted<'a> = (&'a Record, f64, &'a [Draw], &'a [ListEntry]);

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
        let mut places = Map::<NodeId, (usize, bool)>::default();
        for (place, &(node, joined)) in judged.iter().enumerate() {
            places.insert(node, (place, joined));
        }
        let list = |node| cache.neighbors(node).unwrap_or_default();
        // The entries between `node` and those that were judged before this many.
        let with_judged = |node: NodeId, before: usize, weight: f64, entries: &mut Vec<_>| {
            for &other in list(node) {
                if let Some(&(_, joined)) = places.get(&other).filter(|&&(place, _)| place < before)
                {
                    entries.push(ListEntry::new(node, other, weight));
                    let is_link = joined && cache.linked(node, other) == Ok(true);
                    entries.extend(is_link.then(|| ListEntry::new(other, node, weight)));
                }
            }
        };
        // An entry of the core that is no link is settled when the node that it names is judged.
        let mut refused = vec![Vec::new(); judged.len()];
        for (&node, &(place, _)) in judged
            .iter()
            .filter(|(_, joined)| *joined)
            .map(|(v, _)| (v, &places[v]))
        {
            for &other in list(node) {
                if let Some(&(later, _)) = places.get(&other).filter(|&&(later, _)| later > place)
                    && cache.linked(node, other) == Ok(false)
                {
                    refused[later].push(ListEntry::new(node, other, 1.0));
                }
            }
        }
        let mut settled_before = 0;
        let rounds = self.counted().map(|(record, share, draws, steps)| {
            let (mut settled, mut drawn) = (Vec::new(), steps.to_vec());
            for place in std::mem::replace(&mut settled_before, record.judged)..record.judged {
                settled.append(&mut refused[place]);
                if let (node, true) = judged[place] {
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
