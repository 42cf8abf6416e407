//! Noticing that walks cannot get around a graph: it is in separate parts, or has no short cuts.

use std::collections::VecDeque;

use walkest_estimate::{Design, Scale, Series};
use walkest_graph::{Graph, Key, Map, NodeId, Set};

use crate::Survey;

/// A walk that meets its own distant past this often would have met the other walks many more
/// times, were they all in one well-knit graph.
const RETURNS: usize = 3;

/// Fewer lists than this say nothing of a graph's shape.
pub(crate) const LEAST_LISTS: usize = 50;
/// In a small world, the unfetched neighbours are dwindling by the time that they are this few for
/// each list fetched.
const THIN: f64 = 0.75;

impl<K: Key, P> Survey<K, P> {
    /// Whether the fetched nodes have a thin rim that is not closing, as a patch of a map has.
    pub(crate) fn is_patch(&self) -> bool {
        let (fetched, seen) = (self.crawl.fetched(), self.crawl.seen());
        let (rim, earlier) = (seen - fetched.len(), fetched.len() * 3 / 4);
        let lists = self
            .crawl
            .fetched()
            .filter(|node| node.degree() > 0)
            .count();
        // Nodes are numbered as they are met, so the highest tells how many had been.
        let rim_before = || {
            let met = fetched.take(earlier).flat_map(|node| {
                self.crawl
                    .neighbors(node.crawl_number())
                    .unwrap_or_default()
            });
            let highest = met.map(|node| node.index()).max();
            highest.map_or(0, |highest| (highest + 1).saturating_sub(earlier))
        };
        self.settings.method.uses_starts()
            && self.census().is_none()
            && lists >= LEAST_LISTS
            && (rim as f64) < THIN * lists as f64
            && rim >= rim_before()
    }

    /// Whether no fetched links join the starts, although enough was fetched that some should.
    pub(crate) fn never_met(&self) -> bool {
        let starts = self
            .settings
            .starts
            .iter()
            .filter_map(|start| self.crawl.number(start));
        let starts: Vec<_> = starts
            .filter(|_| self.settings.method.uses_starts())
            .collect();
        let (parts, rims_join) = self.parts(&starts);
        // Excursions begin only once a walk keeps meeting what it has listed.
        let has_rounds = || self.sample().scale() == Scale::Absolute;
        parts.len() > 1
            && (parts.contains(&Part::Whole)
                || self.any_walk_returns()
                || !rims_join && has_rounds())
    }

    fn any_walk_returns(&self) -> bool {
        let sample = self.sample();
        let chains = sample
            .series()
            .iter()
            .filter(|series| series.design() == Design::Chain);
        let visits = |chain: &Series| -> Vec<_> {
            let visits = chain.draws().iter().filter(|draw| !draw.stated);
            visits.map(|draw| draw.node).collect()
        };
        self.paths().iter().any(|path| returns(path.nodes))
            || chains.map(visits).any(|nodes| returns(&nodes))
    }

    /// The parts into which fetched links join `starts`. It searches from all of them at once, and
    /// stops if they prove to be one. Also whether the unfetched nodes that they list would join them.
    fn parts(&self, starts: &[NodeId]) -> (Vec<Part>, bool) {
        let mut rims = Vec::new();
        let mut found_by: Map<NodeId, usize> = starts.iter().copied().zip(0..).collect();
        let (mut parents, mut count) = (Vec::from_iter(0..starts.len()), found_by.len());
        let (mut queue, mut open) = (
            VecDeque::from_iter(found_by.keys().copied()),
            Set::default(),
        );
        while let Some(node) = queue.pop_front().filter(|_| count > 1) {
            let search = found_by[&node];
            let list = self.crawl.neighbors(node);
            if !list
                .as_ref()
                .is_ok_and(|list| list.iter().all(|&next| self.crawl.has(next)))
            {
                open.insert(search);
            }
            for &next in list.unwrap_or_default() {
                if !self.crawl.has(next) {
                    rims.push((next, search));
                } else if self.crawl.linked(node, next) == Ok(true) {
                    let other = *found_by.entry(next).or_insert_with(|| {
                        queue.push_back(next);
                        search
                    });
                    count -= usize::from(join(&mut parents, search, other));
                }
            }
        }
        let mut parts = Map::default();
        for search in starts.iter().map(|start| found_by[start]) {
            let part = parts
                .entry(root(&mut parents, search))
                .or_insert(Part::Whole);
            if open.contains(&search) {
                *part = Part::Open;
            }
        }
        let mut listers = Map::default();
        for (node, search) in rims {
            if count == 1 {
                break;
            }
            count -= usize::from(join(
                &mut parents,
                search,
                *listers.entry(node).or_insert(search),
            ));
        }
        (parts.into_values().collect(), count == 1)
    }
}

/// Whether all that a part of the graph lists has been fetched.
#[derive(PartialEq)]
enum Part {
    Whole,
    Open,
}

/// Records that two searches have met, and says whether that is news.
fn join(parents: &mut [usize], one: usize, other: usize) -> bool {
    let [ours, theirs] = [one, other].map(|search| root(parents, search));
    parents[theirs] = ours;
    ours != theirs
}

/// The search that stands for all those that have met `search`.
fn root(parents: &mut [usize], mut search: usize) -> usize {
    while parents[search] != search {
        parents[search] = parents[parents[search]];
        search = parents[search];
    }
    search
}

/// Whether the last third of a walk goes over the ground of its first.
fn returns(path: &[NodeId]) -> bool {
    let third = path.len() / 3;
    let [first, last] =
        [&path[..third], &path[path.len() - third..]].map(|part| part.iter().collect::<Set<_>>());
    third >= RETURNS && first.intersection(&last).count() >= RETURNS.min(first.len())
}
