//! The weights that a node's pages gave to their entries.

use super::Cache;
use crate::weights::{Weight, WeightTable};
use crate::{List, Map, NodeId, Weights};

/// What a crawl holds for a node whose pages gave weights.
#[derive(Debug, Clone, Default)]
pub(super) struct Weighed {
    /// By list, in the order given.
    given: [Vec<(NodeId, Weight)>; 2],
    /// For its neighbours, once its lists are whole.
    table: Option<WeightTable>,
}

impl Cache {
    /// Takes in the weights of a page that is about to be added, and returns where they are kept.
    pub(super) fn add_weights(
        &mut self,
        node: NodeId,
        list: List,
        weights: &[(NodeId, f64)],
    ) -> Option<(u32, u32)> {
        let checked = |&(entry, weight)| Some((entry, Weight::new(weight).ok()?));
        let weights: Vec<_> = weights.iter().map(checked).collect::<Option<_>>()?;
        if self.has(node) {
            return None;
        }
        let given = &mut self.weighed.entry(node).or_default().given[list as usize];
        given.extend(&weights);
        Some(((given.len() - weights.len()) as u32, given.len() as u32))
    }

    /// What [`add_weights`](Self::add_weights) was given.
    pub(super) fn given_weights(
        &self,
        node: NodeId,
        list: List,
        (start, end): (u32, u32),
    ) -> Vec<(NodeId, f64)> {
        let given = &self.weighed[&node].given[list as usize][start as usize..end as usize];
        given.iter().map(|&(v, weight)| (v, weight.get())).collect()
    }

    /// Builds the table of a node whose fetch has ended, if its pages gave weights. Within a list
    /// an entry's first weight stands, as its first place does. Two lists add up.
    pub(super) fn weigh(&mut self, node: NodeId) {
        let Some(weighed) = self.weighed.get(&node) else {
            return;
        };
        let mut sums = Map::<NodeId, f64>::default();
        for &list in self.view.lists() {
            let first: Map<_, _> = weighed.given[list as usize].iter().rev().copied().collect();
            for entry in self.pages(node, list).head() {
                *sums.entry(*entry).or_default() += first.get(entry).map_or(1.0, |w| w.get());
            }
        }
        let neighbors = self.entry(node).map_or(&[][..], |e| e.neighbors().head());
        let weight = |entry| Weight::rounded(sums.get(entry).copied().unwrap_or(1.0));
        let weights = neighbors.iter().map(weight).collect();
        let table = WeightTable::new(weights, std::iter::once(neighbors.len()));
        self.weighed.entry(node).or_default().table = table;
    }

    /// The weights of the `len` neighbours of a fetched node.
    #[inline]
    pub(super) fn neighbor_weights(&self, node: NodeId, len: usize) -> Option<Weights<'_>> {
        Some(self.weighed.get(&node)?.table.as_ref()?.get(0..len))
    }
}
