//! The two kinds of work on a sub-sample: fetching ego nets, and searching for distances.

use std::cell::LazyCell;

use walkest_estimate::{EgoNet, PathSearch, Sample};
use walkest_graph::{Cache, Graph, Missing, NodeId, Set, Stream};

use super::pool::{Member, Pool};

/// The most neighbours fetched of one ego. More egos tell more than the rest of a long list would.
const NEIGHBORS: u32 = 16;

/// The two nodes of a pair are at least this share of the sample apart, either way round.
const APART: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    EgoNets,
    Distances,
    Hubs,
}

/// An ego net that has been fetched.
#[derive(Debug, Clone)]
pub(crate) struct Net {
    /// The place of the ego in the pool.
    pub(crate) place: usize,
    pub(crate) ego: NodeId,
    /// The neighbours that were kept, and the weight of each.
    pub(crate) members: Vec<NodeId>,
    pub(crate) weight: f64,
}

/// Measurements of one kind, made one after another on nodes drawn from the sample.
#[derive(Debug, Clone)]
pub(crate) struct Task {
    pub(crate) kind: Kind,
    pub(crate) spent: u64,
    /// The measurements that have ended.
    pub(crate) tries: u64,
    pub(crate) pool: Pool,
    /// The nodes drawn for the measurement under way, each with its place in the pool.
    pub(crate) picked: Vec<(Member, usize)>,
    /// How many nodes had been fetched when they were drawn.
    pub(crate) fetched_before: usize,
    /// How far that has got. It can be begun again from the cache.
    pub(crate) search: Option<Box<PathSearch>>,
    /// What has been measured. A task fills only one of the two.
    pub(crate) nets: Vec<Net>,
    pub(crate) distances: Vec<([usize; 2], u32)>,
}

impl Task {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            spent: 0,
            tries: 0,
            pool: Pool::default(),
            picked: Vec::new(),
            fetched_before: 0,
            search: None,
            nets: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// Draws from `sample` from now on.
    pub(super) fn refill(&mut self, sample: &Sample, cache: &Cache) {
        let degree = |node| cache.degree(node).ok().or(cache.stated_degree(node));
        self.pool = Pool::new(sample, |node| match self.kind {
            // Clustering wants the egos uniform, and transitivity wants the hubs.
            Kind::EgoNets => (degree(node).unwrap_or(1).max(1) as f64).sqrt(),
            Kind::Distances | Kind::Hubs => 1.0,
        });
    }

    /// Makes one measurement, or goes on with it. `width` is how many lists to want at once.
    pub(super) fn advance(
        &mut self,
        cache: &Cache,
        seed: u64,
        width: usize,
    ) -> Result<(), Missing> {
        if self.kind == Kind::Hubs {
            return self.search_hubs(cache, width);
        }
        // The chains have the low indices of the seed's streams.
        let mut stream = Stream::new(seed, (2 + self.kind as u64) << 61 | self.tries);
        let share = stream.unit();
        if self.picked.is_empty() {
            self.fetched_before = cache.fetched().len();
            self.picked.extend(self.pool.at(share));
            if self.kind == Kind::Distances {
                let further = APART + (1.0 - 2.0 * APART) * stream.unit();
                self.picked.extend(self.pool.at((share + further).fract()));
            }
        }
        match self.picked[..] {
            [(ego, place)] => {
                let net = EgoNet::new(ego.node, ego.tilt.recip()).at_most(NEIGHBORS, &mut stream);
                let (members, weight) = net.members(cache)?;
                cache.require(&members)?;
                self.nets.push(Net {
                    place,
                    ego: ego.node,
                    members,
                    weight,
                });
            }
            [(one, here), (other, there)] if here != there => {
                let begin = || Box::new(PathSearch::new(one.node, other.node));
                // By what was free when it began, so that it takes the same course if begun again.
                let since = cache
                    .fetched()
                    .get(self.fetched_before..)
                    .unwrap_or_default();
                let since = LazyCell::new(|| Set::from_iter(since));
                let is_free = |node| cache.has(node) && !since.contains(&node);
                let search = self.search.get_or_insert_with(begin);
                let distance = search.run_with(cache, width, is_free)?;
                (self.distances).extend(distance.map(|distance| ([here, there], distance)));
            }
            _ => {}
        }
        (self.picked, self.search) = Default::default();
        self.tries = self.tries.saturating_add(1);
        Ok(())
    }
}
