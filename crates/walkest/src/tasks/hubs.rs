//! The search for the nodes of largest degree: learn the degrees of those that the most lists name.
//!
//! It goes in batches, so that each page that it reads adds to the mentions.

use std::cmp::Reverse;

use walkest_estimate::mentions;
use walkest_graph::{Cache, Graph, List, Missing, NodeId, Want};

use super::pool::Member;
use super::work::Task;

/// A batch is what the search has spent over this, so that the lists are counted only a few times.
const BATCH_DIVISOR: u64 = 4;
const LEAST_BATCH: u64 = 16;

/// The cheapest request that may tell the degree of `node`, unless that is known.
fn toward_degree(cache: &Cache, node: NodeId) -> Option<Want> {
    if cache.has(node) || cache.stated_degree(node).is_some() {
        None
    } else if cache.offers().lookup.is_some() && cache.looked_up(node).is_none() {
        Some(Want::Summary(node))
    } else if cache.pages(node, List::Following).head_pages() == 0 {
        Some(Want::Page(node, List::Following, 0))
    } else {
        Some(Want::Whole(node))
    }
}

impl Task {
    /// Goes on with a batch, which is kept in `picked` with the most named node last.
    pub(super) fn search_hubs(&mut self, cache: &Cache, width: usize) -> Result<(), Missing> {
        let per_request = cache.offers().lookup.map_or(1, |ids| ids as usize);
        let is_known = |node| toward_degree(cache, node).is_none();
        while self
            .picked
            .pop_if(|(last, _)| is_known(last.node))
            .is_some()
        {}
        if self.picked.is_empty() {
            let mut named = mentions(cache, self.pool.0.iter().map(|member| member.node));
            named.retain(|&(node, _)| !is_known(node));
            named.sort_by_key(|&(_, mentions)| Reverse(mentions));
            let batch = (self.spent / BATCH_DIVISOR).max(LEAST_BATCH) as usize;
            named.truncate(batch.max(width).saturating_mul(per_request));
            let member = |&(node, _): &(NodeId, usize)| {
                (
                    Member {
                        node,
                        tilt: 1.0,
                        total: 0.0,
                    },
                    0,
                )
            };
            self.picked.extend(named.iter().rev().map(member));
            // With nothing left to learn, the turn ends after a few more looks.
            self.tries = self
                .tries
                .saturating_mul(1 + u64::from(named.is_empty()))
                .saturating_add(1);
        }
        let wants = self
            .picked
            .iter()
            .rev()
            .filter_map(|(one, _)| toward_degree(cache, one.node));
        Err(wants.take(width.saturating_mul(per_request)).collect())
    }
}
