//! The nodes that hang on the unread pages of hubs.
//!
//! No excursion reaches a node whose every link is in the unread part of a hub's list. Such nodes
//! are imputed from the share of them among the entries that were read. That is right only if the
//! order of a list is unrelated to them, so all that they move a figure counts as error.

use walkest_estimate::{Doubt, Draw, Drawn, Scale};
use walkest_graph::{Cache, Graph, List, Map, Missing, NodeId, View};

use super::access::{Access, Bill, pages_read};
use super::stated;

/// A node with more neighbours than this is taken to have one that is no hub.
const MOST_NEIGHBORS: usize = 3;
/// At most this share of a hub's entries is imputed from the links that reach it.
const MOST_HANGING: f64 = 0.8;

/// If the imputed nodes weigh more than this, against 1 for the sample, every figure is doubted.
const MOST_IMPUTED: f64 = 0.7;

/// The entries of hubs that are looked at, and as many more for each that proves to hang.
const LEAST_PROBES: usize = 25;

/// A hub that the method has met.
#[derive(Debug, Clone)]
struct Hub {
    node: NodeId,
    /// Its stated number of entries, or else what was read.
    size: f64,
    probes: usize,
}

/// The hubs, and a sample of their entries.
#[derive(Debug, Clone, Default)]
pub(super) struct Hubs {
    hubs: Vec<Hub>,
    places: Map<NodeId, usize>,
    /// The entries that were looked at, and those of them whose neighbours are all hubs.
    probes: usize,
    hanging: Vec<Draw>,
    pub(super) bill: Bill,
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
            let size = cache.stated_degree(node).unwrap_or(slots.total()) as f64;
            self.hubs.push(Hub {
                node,
                size,
                probes: 0,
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

    /// Looks at the next entry of the hub that has had the fewest for its size. Returns whether
    /// there was one.
    pub(super) fn probe(&mut self, cache: &Cache, access: &Access, missing: &mut Missing) -> bool {
        let is_open = |hub: &&mut Hub| {
            !cache.has(hub.node) && pages_read(cache, hub.node) <= 2 * access.depth
        };
        let due = |hub: &Hub| (hub.probes as f64 + 0.5) / hub.size;
        let hubs = self.hubs.iter_mut().filter(is_open);
        let Some(hub) = hubs.min_by(|a, b| due(a).total_cmp(&due(b))) else {
            return false;
        };
        let list = longest(cache, hub.node);
        let entry = cache.pages(hub.node, list).get(hub.probes, None);
        let entry = entry.map_err(|page| walkest_graph::Want::Page(hub.node, list, page).into());
        let probe = entry.and_then(|entry| {
            let hanging = |node| {
                let page = cache.pages(hub.node, list).head().iter().skip(hub.probes);
                access.look_up(cache, page.take(access.block).copied())?;
                Self::hanging(cache, access, node)
            };
            entry.map(hanging).transpose()
        });
        match probe {
            Ok(probe) => {
                hub.probes += 1;
                self.probes += usize::from(probe.is_some());
                self.hanging.extend(probe.flatten());
                self.bill.clear();
                probe.is_some()
            }
            Err(lacking) => {
                self.bill.add(access, lacking, missing);
                false
            }
        }
    }

    /// Whether more entries are worth a look, for a cost of `allowed`. Few are if none hangs.
    pub(super) fn is_uncertain(&self, allowed: f64) -> bool {
        let wanted = LEAST_PROBES * (1 + self.hanging.len());
        self.probes < wanted.min(10 * allowed as usize)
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
        let hanging = || self.hanging.iter().copied();
        let share = hanging().count() as f64 / self.probes.max(1) as f64;
        let reached = 1.0 - share.min(MOST_HANGING);
        let is_absolute = drawn.nodes.scale() == Scale::Absolute;
        let mut unread = 0.0;
        for hub in hubs {
            let ((own, named), list) = (weights[self.places[&hub.node]], longest(cache, hub.node));
            let lengths =
                [List::Following, List::Followers].map(|l| cache.pages(hub.node, l).head().len());
            let read = f64::from(is_absolute) * (lengths[0] + lengths[1]) as f64;
            if !is_uncounted(&hub) {
                let entries = if is_absolute {
                    hub.size - read
                } else {
                    own * hub.size / reached
                };
                unread += entries.max(0.0);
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
        let scale = unread / total / self.probes.max(1) as f64;
        if scale * hanging().map(|draw| draw.weight).sum::<f64>() > MOST_IMPUTED {
            drawn.nodes = drawn.nodes.clone().doubted(Some(Doubt::UnreadPages));
        }
        let scaled = |draw: Draw| Draw {
            weight: draw.weight * scale,
            ..draw
        };
        drawn.imputed.extend(hanging().map(scaled));
    }
}
