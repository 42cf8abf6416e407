//! What `walkest-walk` needs of a graph's layout in memory. This is not a public interface.

use std::hint::select_unpredictable;

use crate::NodeId;
pub use crate::lists::Lists;
pub use crate::memory::{prefetch, prefetch_once, zeroed_nodes};
pub use crate::weights::{Dart, WeightTable};

/// Writes the methods of `Graph` that a wrapper leaves to the graph inside: all but those that
/// read weights, and `linked`.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_lists {
    ($self:ident => $inner:expr) => {
        $crate::forward_lists! { @each $self => $inner;
            neighbors(node: $crate::NodeId) -> Result<&[$crate::NodeId], Self::Miss>;
            degree(node: $crate::NodeId) -> Result<usize, Self::Miss>;
            neighbor(node: $crate::NodeId, index: usize) -> Result<Option<$crate::NodeId>, Self::Miss>;
            lists(node: $crate::NodeId, other: $crate::NodeId) -> Result<bool, Self::Miss>;
            position(node: $crate::NodeId, other: $crate::NodeId) -> Result<Option<usize>, Self::Miss>;
            common_places(node: $crate::NodeId, other: $crate::NodeId) -> Result<Vec<usize>, Self::Miss>;
            require(nodes: &[$crate::NodeId]) -> Result<(), Self::Miss>;
            is_symmetric() -> bool;
            stated_degree(node: $crate::NodeId) -> Option<usize>;
            prefetch(node: $crate::NodeId) -> ();
        }
    };
    (@each $self:ident => $inner:expr; $($name:ident($($arg:ident: $type:ty),*) -> $output:ty;)*) => {$(
        #[inline(always)]
        fn $name(&$self, $($arg: $type),*) -> $output {
            $inner.$name($($arg),*)
        }
    )*};
}

/// A part of a list this short is searched to the end at once: it lies in two cache lines at most.
const SHORT: u32 = 16;

/// The part of a sorted list in which `wanted` may still be.
#[derive(Debug, Clone, Copy, Default)]
struct Search {
    start: u32,
    len: u32,
    wanted: NodeId,
    tag: u32,
}

impl Search {
    #[inline(always)]
    fn middle(&self) -> usize {
        (self.start + self.len / 2) as usize
    }

    #[inline(always)]
    fn halve(&mut self, entries: &[NodeId]) {
        let half = self.len / 2;
        let is_later = entries[self.middle()] <= self.wanted;
        self.start = select_unpredictable(is_later, self.start + half, self.start);
        self.len -= half;
    }
}

/// Up to `N` binary searches that take turns, so that their reads of memory overlap and no branch
/// depends on one.
#[derive(Debug)]
pub struct Searches<const N: usize> {
    searches: [Search; N],
    count: usize,
}

impl<const N: usize> Default for Searches<N> {
    fn default() -> Self {
        Self {
            searches: [Search::default(); N],
            count: 0,
        }
    }
}

impl<const N: usize> Searches<N> {
    /// Takes up to `N` of `(needed, node, wanted)`, and for each that is needed asks whether the
    /// list of `node`, which is then not empty, names `wanted`.
    #[inline(always)]
    pub fn ask(&mut self, lists: &Lists, questions: impl Iterator<Item = (bool, NodeId, NodeId)>) {
        let mut count = 0;
        for (tag, (needed, node, wanted)) in (0..).zip(questions) {
            // The node stands in for its list until it is known to be needed.
            let search = &mut self.searches[count % N];
            (search.start, search.wanted, search.tag) = (node.0, wanted, tag);
            count += usize::from(needed);
        }
        self.count = count;
        for search in &mut self.searches[..count] {
            let span = lists.span(NodeId(search.start));
            (search.start, search.len) = (span.start as u32, (span.end - span.start) as u32);
        }
    }

    /// Gives `tell` the place and the answer of each question that was needed, and forgets them.
    #[inline(always)]
    pub fn answer(&mut self, lists: &Lists, mut tell: impl FnMut(usize, bool)) {
        let searches = &mut self.searches[..std::mem::take(&mut self.count)];
        let entries = lists.entries();
        let (mut long, mut count) = ([0; N], 0);
        let note = |long: &mut [u32; N], count: &mut usize, place, search: &Search| {
            let is_long = search.len > SHORT;
            let last = (search.start + search.len - 1) as usize;
            prefetch(
                entries,
                select_unpredictable(is_long, search.middle(), last),
            );
            prefetch(entries, search.start as usize);
            long[*count % N] = place;
            *count += usize::from(is_long);
        };
        for (place, search) in (0..).zip(&*searches) {
            note(&mut long, &mut count, place, search);
        }
        while count > 0 {
            for turn in 0..std::mem::take(&mut count) {
                let place = long[turn % N];
                let search = &mut searches[place as usize];
                search.halve(entries);
                note(&mut long, &mut count, place, search);
            }
        }
        for &(mut search) in &*searches {
            (0..SHORT.ilog2()).for_each(|_| search.halve(entries));
            let found = entries[search.start as usize] == search.wanted;
            tell(search.tag as usize, found);
        }
    }
}
