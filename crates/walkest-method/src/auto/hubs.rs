//! The nodes that hang on the unread pages of hubs.
//!
//! No excursion reaches a node whose every link is in the unread part of a hub's list. Such nodes
//! are imputed from their share among the entries that were read, or among the later half of those
//! if the halves differ. That is right only if the rest of the list is like them, so most of what
//! they move a figure by counts as error.

use walkest_estimate::{Doubt, Draw, Drawn, Scale};
use walkest_graph::{Cache, Graph, List, Map, Missing, NodeId, View, Want};

use super::access::{Access, Bill};
use super::stated;

/// A node with more neighbours than this is taken to have one that is no hub.
const MOST_NEIGHBORS: usize = 3;
/// If more than this share of the entries read hang, the lists are taken to be sorted by degree.
const MOST_HANGING: f64 = 0.8;

/// If the imputed nodes weigh more than this, against 1 for the sample, every figure is doubted.
const MOST_IMPUTED: f64 = 0.5;

/// The pages of hubs that are looked at, and as many more for each entry that proves to hang.
const LEAST_PAGES: usize = 12;
/// The entries of a page that are looked at, where each costs a request.
const PAID_PROBES: usize = 2;
/// The share of the budget that this may take: at first, and if most entries hang.
const SHARES: (f64, f64) = (0.08, 0.25);
/// The standard errors by which the two halves of what was read must differ.
const ORDER_Z: f64 = 1.3;

/// Where hanging nodes come first in the lists they may end at any point, and more likely soon. Their
/// share among the later entries read is then multiplied by this.
const SORTED: f64 = 1.0 / 3.0;

/// A hub that the method has met.
#[derive(Debug, Clone)]
struct Hub {
    node: NodeId,
    /// Its stated number of entries, or else what was read.
    size: f64,
    /// How far into its list the probes have gone.
    probed: usize,
}

/// An entry that was looked at.
#[derive(Debug, Clone, Copy)]
struct Probe {
    hub: usize,
    position: usize,
    /// Its node, with `1 / degree`, if all its neighbours are hubs.
    hanging: Option<Draw>,
}

/// The hubs, and a sample of their entries.
#[derive(Debug, Clone, Default)]
pub(super) struct Hubs {
    hubs: Vec<Hub>,
    places: Map<NodeId, usize>,
    probes: Vec<Probe>,
    /// The pages that the probes came from, and the probes that hang.
    pages: usize,
    hanging: usize,
    /// The hub whose next page is being looked at.
    current: Option<usize>,
    bill: Bill,
}

/// The share of `probes` that hang.
fn share(probes: &[Probe]) -> f64 {
    let hanging = probes.iter().filter(|probe| probe.hanging.is_some());
    hanging.count() as f64 / probes.len().max(1) as f64
}

/// The list of a hub that has most of its entries, of those that can hold a link.
pub(super) fn longest(cache: &Cache, node: NodeId) -> List {
    let length = |list| {
        cache
            .count(node, list)
            .unwrap_or(cache.pages(node, list).head().len())
    };
    match cache.view() == View::Union && length(List::Followers) > length(List::Following) {
        true => List::Followers,
        false => List::Following,
    }
}

fn is_hub(cache: &Cache, access: &Access, node: NodeId) -> Result<bool, Missing> {
    let degree = access.stated_degree(cache, node);
    if degree.is_some_and(|degree| access.conductance(degree) > 0.0) {
        return Ok(false);
    }
    Ok(access
        .slots(cache, node)?
        .is_some_and(|slots| slots.is_hub()))
}

impl Hubs {
    /// Notes `node`, which has been read, if it is a hub.
    pub(super) fn notice(&mut self, cache: &Cache, access: &Access, node: NodeId) {
        let is_long = !cache.has(node) && cache.is_paged() && !self.places.contains_key(&node);
        if let Some(Ok(Some(slots))) = is_long.then(|| access.slots(cache, node))
            && slots.is_hub()
        {
            self.places.insert(node, self.hubs.len());
            // Two lists that are combined have no slots until both are whole.
            let lists = cache.view().lists().iter();
            let read: usize = lists
                .map(|&list| cache.pages(node, list).head().len())
                .sum();
            let size = cache.stated_degree(node).unwrap_or(read.max(1)) as f64;
            self.hubs.push(Hub {
                node,
                size,
                probed: 0,
            });
        }
    }

    /// The draw of `node`, with its share for each link, if all its neighbours are hubs.
    fn hanging(cache: &Cache, access: &Access, node: NodeId) -> Result<Option<Draw>, Missing> {
        match access.stated_degree(cache, node) {
            Some(1) if !cache.has(node) => return Ok(Some(stated(node, 1.0))),
            Some(degree) if degree > MOST_NEIGHBORS => return Ok(None),
            _ => {}
        }
        let is_short = |list: &List| {
            let pages = cache.pages(node, *list);
            let count = cache.count(node, *list).unwrap_or(0);
            pages.head().len().max(count) <= MOST_NEIGHBORS
        };
        if !cache.view().lists().iter().all(is_short) {
            return Ok(None);
        }
        let neighbors = cache.neighbors(node)?;
        for &other in neighbors {
            if !is_hub(cache, access, other)? {
                return Ok(None);
            }
        }
        Ok((!neighbors.is_empty()).then(|| Draw::new(node, 1.0 / neighbors.len() as f64)))
    }

    /// Looks at the next page of the hub that has had the least for its size, if that is worth its
    /// cost. Returns the hub once it has.
    pub(super) fn probe(
        &mut self,
        cache: &Cache,
        access: &Access,
        missing: &mut Missing,
    ) -> Option<NodeId> {
        if self.current.is_none() {
            let most = if 2 * self.hanging > self.probes.len() {
                SHARES.1
            } else {
                SHARES.0
            };
            let allowed = most * access.spent;
            let wanted = (LEAST_PAGES * (1 + self.hanging)).min(allowed as usize);
            let due = |&place: &usize| {
                (self.hubs[place].probed + access.block) as f64 / self.hubs[place].size
            };
            let places = (0..self.hubs.len())
                .take_while(|_| self.bill.total < allowed && self.pages < wanted);
            let open = places.filter(|&place| {
                let Hub { node, probed, .. } = self.hubs[place];
                let pages = cache.pages(node, longest(cache, node));
                !cache.has(node) && (!pages.is_whole() || probed < pages.head().len())
            });
            self.current = open.min_by(|a, b| due(a).total_cmp(&due(b)));
        }
        let place = self.current?;
        match self.next_probes(cache, access, place) {
            Ok(probes) => {
                self.hubs[place].probed += access.block;
                self.hanging += probes
                    .iter()
                    .filter(|probe| probe.hanging.is_some())
                    .count();
                self.probes.extend(probes);
                (self.pages, self.current) = (self.pages + 1, None);
                self.bill.clear();
                Some(self.hubs[place].node)
            }
            Err(lacking) => {
                self.bill.add(access, lacking, missing);
                None
            }
        }
    }

    fn next_probes(
        &self,
        cache: &Cache,
        access: &Access,
        hub: usize,
    ) -> Result<Vec<Probe>, Missing> {
        let Hub { node, probed, .. } = self.hubs[hub];
        let (list, end) = (longest(cache, node), probed + access.block);
        let pages = cache.pages(node, list);
        let next = Want::Page(node, list, pages.head_pages());
        if pages.head().len() < end && cache.lacks(next) {
            return Err(next.into());
        }
        let count = access.stated.map_or(PAID_PROBES, |_| access.block);
        let entries = (0..end)
            .zip(pages.head())
            .skip(probed.max(end.saturating_sub(count)));
        access.look_up(cache, entries.clone().map(|(_, &entry)| entry))?;
        let probe = |(position, &entry)| {
            let hanging = Self::hanging(cache, access, entry)?;
            Ok(Probe {
                hub,
                position,
                hanging,
            })
        };
        entries.map(probe).collect()
    }

    /// The probes that stand for the unread entries, and the factor on their share.
    fn likest(&self) -> (Vec<Probe>, f64) {
        let is_later = |probe: &&Probe| 2 * probe.position >= self.hubs[probe.hub].probed;
        let (later, earlier): (Vec<Probe>, Vec<_>) = self.probes.iter().partition(is_later);
        let all = share(&self.probes);
        let variance = all * (1.0 - all) * (1.0 / later.len() as f64 + 1.0 / earlier.len() as f64);
        match (share(&later) - share(&earlier)).powi(2) > ORDER_Z * ORDER_Z * variance {
            true if share(&later) < share(&earlier) => (later, SORTED),
            true if share(&later) <= MOST_HANGING => (later, 1.0),
            true => (later, SORTED),
            false => (
                self.probes.clone(),
                if all > MOST_HANGING { SORTED } else { 1.0 },
            ),
        }
    }

    /// Adds to `drawn` the nodes that hang on unread pages, and the hubs that state no counts.
    pub(super) fn impute(&self, cache: &Cache, access: &Access, drawn: &mut Drawn) {
        let is_open =
            |hub: &&Hub| !cache.has(hub.node) && is_hub(cache, access, hub.node) == Ok(true);
        let hubs: Vec<_> = self.hubs.iter().filter(is_open).collect();
        if hubs.is_empty() {
            return;
        }
        // For each hub: its own weight in the sample, and that of the entries which name it.
        let (mut weights, mut total) = (vec![(0.0, 0.0); self.hubs.len()], 0.0);
        let is_uncounted = |hub: &&Hub| cache.stated_degree(hub.node).is_none();
        let any_uncounted = hubs.iter().any(is_uncounted);
        for draw in drawn.nodes.draws() {
            total += draw.weight;
            self.places
                .get(&draw.node)
                .inspect(|&&place| weights[place].0 += draw.weight);
            let list = cache
                .neighbors(draw.node)
                .ok()
                .filter(|_| any_uncounted && !draw.stated);
            for place in list
                .unwrap_or_default()
                .iter()
                .filter_map(|v| self.places.get(v))
            {
                weights[*place].1 += draw.weight;
            }
        }
        if total <= 0.0 {
            return;
        }
        let (likest, factor) = self.likest();
        let reached = 1.0 - factor * share(&likest);
        let is_absolute = drawn.nodes.scale() == Scale::Absolute;
        let (mut unread, mut uncounted) = (0.0, 0.0);
        for hub in hubs {
            let ((own, named), list) = (weights[self.places[&hub.node]], longest(cache, hub.node));
            let lengths =
                [List::Following, List::Followers].map(|l| cache.pages(hub.node, l).head().len());
            let read = f64::from(is_absolute) * (lengths[0] + lengths[1]) as f64;
            if !is_uncounted(&hub) {
                // A walk counts neither the entries that were read, nor a hub for its hanging links.
                let (weight, probed) = (own / reached, (hub.probed as f64).min(hub.size));
                unread += if is_absolute {
                    (hub.size - read).max(0.0)
                } else {
                    weight * (hub.size - probed)
                };
                uncounted += f64::from(!is_absolute) * weight * probed;
                continue;
            }
            let entries = (named - read).max(0.0) / reached;
            unread += entries;
            // On a relative scale only the product of the weight and the degree is known.
            let extra = if is_absolute { entries } else { hub.size };
            let weight = if is_absolute {
                1.0
            } else {
                entries / (2.0 * hub.size)
            };
            let mut lengths = lengths.map(|length| length as u32);
            lengths[list as usize] = lengths[list as usize].saturating_add(extra as u32);
            drawn.imputed.push(stated(hub.node, weight / total));
            drawn.imputed_degrees.push((hub.node, lengths));
        }
        let before = drawn.imputed.len();
        for (entries, probes) in [(factor * unread, &likest), (uncounted, &self.probes)] {
            let scale = entries / total / probes.len() as f64;
            let hanging = probes
                .iter()
                .filter_map(|probe| probe.hanging)
                .filter(|_| scale > 0.0);
            (drawn.imputed).extend(hanging.map(|draw| Draw {
                weight: draw.weight * scale,
                ..draw
            }));
        }
        if drawn.imputed[before..]
            .iter()
            .map(|draw| draw.weight)
            .sum::<f64>()
            > MOST_IMPUTED
        {
            drawn.nodes = drawn.nodes.clone().doubted(Some(Doubt::UnreadPages));
        }
    }
}
