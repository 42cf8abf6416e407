//! Connectivity: whether the graph is in separate parts, has no short cuts, or has closed entries.

use std::collections::VecDeque;

use walkest_graph::{Crawl, Graph, Map, NodeId, Set, Status, View};

use super::{THRESHOLDS, bottlenecks};
use crate::draw::Weighted;
use crate::{Design, Doubt, Drawn, Scale, Series};

/// The doubt that the fetched lists cast on every estimate. `is_exact` says that they are all there are.
pub(crate) fn doubt<K, P>(
    crawl: &Crawl<K, P>,
    drawn: &Drawn,
    starts: &[NodeId],
    is_exact: bool,
) -> Option<Doubt> {
    if drawn.connected && crawl.cache().view() == View::Out {
        // No walk along out-links has a known law, and the starts need not meet.
        (!is_exact).then_some(Doubt::OneWay)
    } else if drawn.connected && never_met(crawl, drawn, starts) {
        Some(Doubt::NeverMet)
    } else if is_exact || drawn.nodes.scale() == Scale::Uncorrected {
        None
    } else if crawl.fetched().len() < THRESHOLDS.least_lists {
        drawn.nodes.doubt().or(Some(Doubt::TooFewDraws))
    } else if !drawn.connected {
        None
    } else if expands_slowly(crawl) {
        Some(Doubt::Lingering)
    } else {
        let has_traps = || bottlenecks::has_traps(crawl.cache(), &drawn.nodes);
        drawn
            .nodes
            .doubt()
            .or_else(|| has_traps().then_some(Doubt::Bottleneck))
    }
}

/// Whether the crawl has met no node that hides its list, and no entry that is not a link.
pub(crate) fn is_open<K, P>(crawl: &Crawl<K, P>) -> bool {
    lists(crawl).all(|(from, list)| {
        !matches!(
            crawl.cache().status(from),
            Status::Private | Status::Hub | Status::Skipped
        ) && list.iter().all(|&to| crawl.linked(from, to) != Ok(false))
    })
}

/// Each fetched node with its list, in the order fetched.
fn lists<K, P>(crawl: &Crawl<K, P>) -> impl Iterator<Item = (NodeId, &[NodeId])> {
    let fetched = crawl.cache().fetched().iter();
    fetched.map(|&node| (node, crawl.neighbors(node).unwrap_or_default()))
}

/// Whether the frontier is thin and not shrinking, as that of a patch of a map is, or was always
/// very thin, as on a ring.
fn expands_slowly<K, P>(crawl: &Crawl<K, P>) -> bool {
    // Nodes are numbered as they are met, so the highest tells how many had been.
    let (mut met, mut listed, mut frontiers) = (0, 0, Vec::new());
    for (count, (_, list)) in (1..).zip(lists(crawl)) {
        met = list.iter().fold(met, |met, node| met.max(node.index() + 1));
        listed += usize::from(!list.is_empty());
        frontiers.push(met.saturating_sub(count));
    }
    let share = |frontier: &usize| *frontier as f64 / listed as f64;
    let (now, widest) = (frontiers.last(), frontiers.iter().max());
    let (thin, very_thin) = THRESHOLDS.thin_frontier;
    listed >= THRESHOLDS.least_lists
        && (now.map(share) < Some(thin) && now >= frontiers.get(frontiers.len() * 3 / 4)
            || widest.map(share) < Some(very_thin))
}

/// Whether no fetched links join the starts, although enough was fetched that some should.
fn never_met<K, P>(crawl: &Crawl<K, P>, drawn: &Drawn, starts: &[NodeId]) -> bool {
    let (parts, frontiers_join) = parts(crawl, starts);
    let samples = || [&drawn.nodes].into_iter().chain(&drawn.fetched);
    let series = || samples().flat_map(|sample| sample.series());
    let revisits = |chain: &Series| {
        let visits = chain.draws().iter().filter_map(Weighted::visited);
        chain.design() == Design::Chain && returns(&Vec::from_iter(visits))
    };
    // Rounds end only where most paths soon lead back to what was fetched.
    let has_rounds = || series().any(|series| series.design() == Design::Rounds);
    parts.len() > 1
        && (parts.contains(&Part::Whole)
            || series().any(revisits)
            || !frontiers_join && has_rounds())
}

/// The parts into which fetched links join `starts`. It searches from all of them at once, and
/// stops if they prove to be one. Also whether the unfetched nodes that they list would join them.
fn parts<K, P>(crawl: &Crawl<K, P>, starts: &[NodeId]) -> (Vec<Part>, bool) {
    let mut frontier = Vec::new();
    let mut found_by: Map<NodeId, usize> = starts.iter().copied().zip(0..).collect();
    let (mut parents, mut count) = (Vec::from_iter(0..starts.len()), found_by.len());
    let (mut queue, mut open) = (
        VecDeque::from_iter(found_by.keys().copied()),
        Set::default(),
    );
    while let Some(node) = queue.pop_front().filter(|_| count > 1) {
        let search = found_by[&node];
        let list = crawl.neighbors(node);
        if !list
            .as_ref()
            .is_ok_and(|list| list.iter().all(|&next| crawl.has(next)))
        {
            open.insert(search);
        }
        for &next in list.unwrap_or_default() {
            if !crawl.has(next) {
                frontier.push((next, search));
            } else if crawl.linked(node, next) == Ok(true) {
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
    for (node, search) in frontier {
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

/// Whether all that a part of the graph lists has been fetched.
#[derive(PartialEq)]
enum Part {
    Whole,
    Open,
}

/// Records that two searches have met, and says whether that is news.
pub(super) fn join(parents: &mut [usize], one: usize, other: usize) -> bool {
    let [ours, theirs] = [one, other].map(|search| root(parents, search));
    parents[theirs] = ours;
    ours != theirs
}

/// The search that stands for all those that have met `search`.
pub(super) fn root(parents: &mut [usize], mut search: usize) -> usize {
    while parents[search] != search {
        parents[search] = parents[parents[search]];
        search = parents[search];
    }
    search
}

/// Whether the last third of a walk revisits the nodes of its first.
fn returns(path: &[NodeId]) -> bool {
    let third = path.len() / 3;
    let [first, last] =
        [&path[..third], &path[path.len() - third..]].map(|part| part.iter().collect::<Set<_>>());
    third >= THRESHOLDS.returns
        && first.intersection(&last).count() >= THRESHOLDS.returns.min(first.len())
}
