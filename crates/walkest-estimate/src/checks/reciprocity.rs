//! Reciprocity: whether the lists return their links, as those of an undirected graph do.

use walkest_graph::{Cache, Graph, NodeId, Status, View};

use super::THRESHOLDS;
use crate::Doubt;

/// The most entries that are looked up in the list at their other end, and the most lists that they come from.
const AUDITED: (usize, usize) = (4096, 16_384);

/// Entries that were audited, and how many of them failed.
#[derive(Debug, Clone, Copy, Default)]
struct Count {
    all: usize,
    failed: usize,
}

impl Count {
    fn add(&mut self, has_failed: bool) {
        self.all += 1;
        self.failed += usize::from(has_failed);
    }

    fn rate(self) -> f64 {
        self.failed as f64 / self.all.max(1) as f64
    }

    /// Whether it fails far more often than `others`.
    fn stands_out(self, others: Self) -> bool {
        self.failed >= THRESHOLDS.least_failures
            && self.rate() > THRESHOLDS.one_way + 3.0 * others.rate()
    }
}

/// Doubts lists that are cut off at one length, or that hold links which go one way.
pub(crate) fn doubt(cache: &Cache) -> Option<Doubt> {
    let list = |node| cache.neighbors(node).unwrap_or_default();
    let is_listed = |node: &NodeId| cache.status(*node) == Status::Listed;
    let listed = || cache.fetched().iter().copied().filter(is_listed);
    let longest = listed().map(|node| list(node).len()).max()?;
    let is_longest = |node| usize::from(list(node).len() == longest);

    // Each pair is for the shorter lists, and for the longest.
    let (mut shortfalls, mut returns) = ([Count::default(); 2], [Count::default(); 2]);
    for node in listed() {
        if let Some(stated) = cache.stated_degree(node) {
            let most = (1.0 + THRESHOLDS.stated_tolerance) * list(node).len() as f64;
            shortfalls[is_longest(node)].add(stated as f64 > most);
        }
    }
    let stride = cache.fetched().len() / AUDITED.1 + 1;
    let entries = || {
        let named = move |from| list(from).iter().filter(move |to| is_listed(to));
        let listers = listed().step_by(stride);
        let listers = listers.filter(|_| cache.view() != View::Out);
        listers.flat_map(move |from| named(from).map(move |&to| (from, to)))
    };
    let count = entries().count();
    // An empty list may be how a private account is shown.
    for (from, to) in entries().step_by(count / AUDITED.0 + 1) {
        if !list(to).is_empty() {
            returns[is_longest(to)].add(cache.lists(to, from) == Ok(false));
        }
    }

    let all = Count {
        all: returns[0].all + returns[1].all,
        failed: returns[0].failed + returns[1].failed,
    };
    let is_cut = |[shorter, longest]: [Count; 2]| shorter.all > 0 && longest.stands_out(shorter);
    if is_cut(shortfalls) || is_cut(returns) {
        Some(Doubt::CutLists)
    } else {
        let none_returns = count > 0 && all.failed == all.all;
        (none_returns || all.rate() > THRESHOLDS.one_way).then_some(Doubt::OneWay)
    }
}
