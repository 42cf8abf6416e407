//! Sorted adjacency lists in two flat arrays: the storage of [`Csr`](crate::Csr) and
//! [`Digraph`](crate::Digraph).

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;

use crate::memory::{for_random_reads, prefetch};
use crate::{NodeId, WeightError};

/// Why a graph could not be built from its edges.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An edge names a node that the graph does not have.
    #[error("an edge names node {node}, but the graph has {nodes} nodes")]
    NodeOutOfRange {
        /// The node named.
        node: u32,
        /// The number of nodes.
        nodes: usize,
    },
    /// An edge has a weight that is not allowed.
    #[error("the edge from node {from} to node {to}: {error}")]
    Weight {
        /// The edge's first end.
        from: u32,
        /// Its second end.
        to: u32,
        /// What is wrong with its weight.
        error: WeightError,
    },
    /// The nodes, or the list entries (two for each edge), do not fit in 32 bits; or a list with
    /// weights does not fit in 28.
    #[error(
        "a graph in memory holds fewer than 2^32 nodes and 2^31 edges, and 2^28 weighted edges at a node"
    )]
    TooLarge,
}

/// What an arc carries into its list.
pub(crate) trait Payload: Copy + Default {
    /// A target and its payload as one number, which sorts fast. It orders the repeats of an arc
    /// too, so that both ends of an edge merge them alike.
    type Packed: Copy + Default + Ord;

    fn pack(self, target: NodeId) -> Self::Packed;

    fn unpack(packed: Self::Packed) -> (NodeId, Self);

    fn merged(repeats: impl Iterator<Item = Self>) -> Self;
}

impl Payload for () {
    type Packed = u32;

    #[inline]
    fn pack(self, target: NodeId) -> u32 {
        target.0
    }

    #[inline]
    fn unpack(packed: u32) -> (NodeId, Self) {
        (NodeId(packed), ())
    }

    fn merged(_: impl Iterator<Item = Self>) {}
}

/// The nodes whose lists are built together. A place within a block fits in 16 bits.
const BLOCK: usize = 1 << 14;

fn counts_to_starts(counts: &mut [u32]) {
    let mut start = 0;
    for count in counts {
        start += std::mem::replace(count, start);
    }
}

/// The lists of the nodes `0..len`, each sorted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lists {
    pub(crate) offsets: Vec<u32>,
    pub(crate) targets: Vec<NodeId>,
}

impl Lists {
    /// Puts `to` in the list of `from` for each arc, and if `both_ways` the reverse too, leaving out
    /// loops and repeats.
    pub(crate) fn new(
        nodes: usize,
        arcs: impl Iterator<Item = (u32, u32)> + Clone,
        both_ways: bool,
    ) -> Result<Self, BuildError> {
        Ok(Self::carrying(nodes, arcs.map(|(from, to)| (from, to, ())), both_ways)?.0)
    }

    /// As [`new`](Self::new), with what each entry carries.
    pub(crate) fn carrying<P: Payload>(
        nodes: usize,
        arcs: impl Iterator<Item = (u32, u32, P)> + Clone,
        both_ways: bool,
    ) -> Result<(Self, Vec<P>), BuildError> {
        if nodes >= u32::MAX as usize {
            return Err(BuildError::TooLarge);
        }
        // Arcs are dealt into blocks of nodes, and then each block into its lists. Both passes
        // stay in cache, where dealing straight into the lists would miss it twice for each arc.
        let mut ends = vec![0u32; nodes.div_ceil(BLOCK)];
        let mut entries = 0u32;
        arcs.clone().try_for_each(|(from, to, _)| {
            let node = from.max(to);
            if node as usize >= nodes {
                return Err(BuildError::NodeOutOfRange { node, nodes });
            }
            entries = entries
                .checked_add(1 + u32::from(both_ways))
                .ok_or(BuildError::TooLarge)?;
            ends[from as usize / BLOCK] += 1;
            ends[to as usize / BLOCK] += u32::from(both_ways);
            Ok(())
        })?;
        counts_to_starts(&mut ends);
        let mut targets = for_random_reads(entries as usize);
        targets.resize(entries as usize, NodeId(0));
        let mut payloads = for_random_reads(entries as usize);
        payloads.resize(entries as usize, P::default());
        let mut places = vec![0u16; entries as usize];
        let mut deal = |from: u32, to, payload| {
            let end = &mut ends[from as usize / BLOCK];
            targets[*end as usize] = NodeId(to);
            payloads[*end as usize] = payload;
            places[*end as usize] = (from as usize % BLOCK) as u16;
            *end += 1;
        };
        for (from, to, payload) in arcs {
            deal(from, to, payload);
            if both_ways {
                deal(to, from, payload);
            }
        }

        let mut offsets = for_random_reads(nodes + 1);
        let (mut start, mut kept, mut dealt) = (0, 0, Vec::new());
        for end in ends {
            let block = std::mem::replace(&mut start, end as usize)..end as usize;
            let mut list_ends = vec![0u32; BLOCK.min(nodes - offsets.len())];
            for &place in &places[block.clone()] {
                list_ends[usize::from(place)] += 1;
            }
            counts_to_starts(&mut list_ends);
            dealt.resize(block.len(), P::Packed::default());
            let arcs = targets[block.clone()].iter().zip(&payloads[block.clone()]);
            for (&place, (&target, &payload)) in places[block].iter().zip(arcs) {
                let end = &mut list_ends[usize::from(place)];
                dealt[*end as usize] = payload.pack(target);
                *end += 1;
            }
            let mut list_start = 0;
            for end in list_ends {
                let list =
                    &mut dealt[std::mem::replace(&mut list_start, end as usize)..end as usize];
                list.sort_unstable();
                let node = NodeId(offsets.len() as u32);
                offsets.push(kept as u32);
                for repeats in list.chunk_by(|&a, &b| P::unpack(a).0 == P::unpack(b).0) {
                    (targets[kept], payloads[kept]) = P::unpack(repeats[0]);
                    if repeats.len() > 1 {
                        payloads[kept] = P::merged(repeats.iter().map(|&arc| P::unpack(arc).1));
                    }
                    kept += usize::from(targets[kept] != node);
                }
            }
        }
        offsets.push(kept as u32);
        targets.truncate(kept);
        targets.shrink_to_fit();
        payloads.truncate(kept);
        payloads.shrink_to_fit();
        Ok((Self { offsets, targets }, payloads))
    }

    /// Every list, end to end.
    #[inline]
    pub fn entries(&self) -> &[NodeId] {
        &self.targets
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where the list of `node` lies among the targets.
    #[inline]
    pub fn span(&self, node: NodeId) -> Range<usize> {
        let ends = &self.offsets[node.index()..node.index() + 2];
        ends[0] as usize..ends[1] as usize
    }

    #[inline]
    pub(crate) fn get(&self, node: NodeId) -> &[NodeId] {
        &self.targets[self.span(node)]
    }

    #[inline]
    pub(crate) fn degree(&self, node: NodeId) -> usize {
        let span = self.span(node);
        span.end - span.start
    }

    /// Starts to load the first cache lines of a list.
    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        let list = self.get(node);
        for entry in [0, 16, 32, 48] {
            prefetch(list, entry.min(list.len().saturating_sub(1)));
        }
    }

    /// Hints that the degree of `node` will be read soon, as it is by any read of its list.
    #[inline]
    pub fn prefetch_degree(&self, node: NodeId) {
        // One time in sixteen, the list's end is in the next cache line.
        prefetch(&self.offsets, node.index());
        prefetch(&self.offsets, node.index() + 1);
    }

    #[inline]
    pub(crate) fn position(&self, from: NodeId, to: NodeId) -> Option<usize> {
        self.get(from).binary_search(&to).ok()
    }

    #[inline]
    pub(crate) fn contains(&self, from: NodeId, to: NodeId) -> bool {
        self.position(from, to).is_some()
    }

    /// The places in the list of `node` whose entries `other` lists too, in rising order.
    pub(crate) fn common_places(&self, node: NodeId, other: NodeId) -> Vec<usize> {
        /// The entries that are looked for side by side, in one loop with no other branch.
        const GROUP: usize = 8;
        let (own, others) = (self.get(node), self.get(other));
        let own_is_shorter = own.len() <= others.len();
        let (short, long) = select_unpredictable(own_is_shorter, (own, others), (others, own));
        let mut places = Vec::new();
        for first in (0..short.len()).step_by(GROUP) {
            let wanted: [_; GROUP] = from_fn(|i| short[(first + i).min(short.len() - 1)]);
            let (mut found, mut len) = ([0; GROUP], long.len());
            while len > 1 {
                let half = len / 2;
                for (at, wanted) in found.iter_mut().zip(wanted) {
                    *at = select_unpredictable(long[*at + half] <= wanted, *at + half, *at);
                }
                len -= half;
            }
            for (i, (at, wanted)) in found.into_iter().zip(wanted).enumerate() {
                if long[at] == wanted && first + i < short.len() {
                    places.push(if own_is_shorter { first + i } else { at });
                }
            }
        }
        places
    }

    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len() as u32).flat_map(|u| self.get(NodeId(u)).iter().map(move |v| (u, v.0)))
    }
}
