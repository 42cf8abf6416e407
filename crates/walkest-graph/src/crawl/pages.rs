//! One list of one node, as far as it has been read.

use std::collections::BTreeMap;

use crate::{NodeId, Seek, Set};

/// Up to this length a scan takes under a microsecond, and an index is not worth its memory.
const SCAN_LIMIT: usize = 4096;

/// One page, with no repeats and without its owner.
#[derive(Debug, Clone)]
pub(super) struct Page {
    pub(super) entries: Vec<NodeId>,
    /// The cursor of the page after it. `None` if it is the last.
    pub(super) next: Option<String>,
}

/// What only a list of several pages, or a very long one, needs.
#[derive(Debug, Clone, Default)]
struct Paging {
    cursor: Option<String>,
    /// The cursors given so far, while the list goes on.
    cursors: Set<String>,
    /// Every entry read, on any page. It is dropped if the list ends short enough to scan.
    members: Set<NodeId>,
    /// The pages that were read out of turn, by number.
    sought: BTreeMap<u32, Page>,
}

/// The entries of one list that have been read. An entry never moves, and none stands twice.
#[derive(Debug, Clone, Default)]
pub struct Pages {
    head: Vec<NodeId>,
    /// The pages in `head`.
    read: u32,
    whole: bool,
    paging: Option<Box<Paging>>,
}

impl Pages {
    pub(super) const NONE: Self = Self {
        head: Vec::new(),
        read: 0,
        whole: false,
        paging: None,
    };
    pub(super) const UNREAD: &Self = &Self::NONE;

    /// A list that is known whole.
    pub(super) fn of(entries: Vec<NodeId>) -> Self {
        let mut list = Self::default();
        list.add(0, entries, None);
        list
    }

    /// The entries from the first page up to the first that has not been read.
    #[inline]
    pub fn head(&self) -> &[NodeId] {
        &self.head
    }

    /// The number of pages in the [head](Self::head), which is also that of the next one.
    #[inline]
    pub fn head_pages(&self) -> u32 {
        self.read
    }

    /// Whether the head is the whole list.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    /// The pages beyond the head that were asked for by number, in order.
    pub fn sought(&self) -> impl Iterator<Item = (u32, &[NodeId])> {
        let pages = self.paging.iter().filter(|_| !self.whole);
        let beyond = pages.flat_map(|paging| paging.sought.range(self.read..));
        beyond.map(|(&number, page)| (number, &page.entries[..]))
    }

    /// Whether `node` is among the entries read.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        if let Some(paging) = self.paging.as_ref().filter(|p| !p.members.is_empty()) {
            return paging.members.contains(&node);
        }
        // With no early exit inside a chunk, the comparisons run side by side.
        let holds = |chunk: &[NodeId]| chunk.iter().fold(false, |found, &v| found | (v == node));
        self.head.chunks(64).any(holds)
    }

    /// The entry at `index`, or `None` if there is none there.
    ///
    /// # Errors
    /// The number of a page to read first.
    #[inline]
    pub fn get(&self, index: usize, seek: Option<Seek>) -> Result<Option<NodeId>, u32> {
        if index < self.head.len() || self.whole {
            return Ok(self.head.get(index).copied());
        }
        let Some(Seek { page_size, depth }) = seek else {
            return Err(self.read);
        };
        let number = u32::try_from(index / page_size as usize).unwrap_or(u32::MAX);
        match self.page(number) {
            Some(page) => Ok(page.entries.get(index % page_size as usize).copied()),
            None if index >= self.length(page_size).1 => Ok(None),
            None if number >= depth => Err(self.read),
            None => Err(number.max(self.read)),
        }
    }

    /// The least and the most entries that the list can have, by what has been read of it.
    pub fn length(&self, page_size: u32) -> (usize, usize) {
        if self.whole {
            return (self.head.len(), self.head.len());
        }
        let (mut least, mut most) = (self.head.len(), usize::MAX);
        let pages = self.paging.iter().flat_map(|p| p.sought.range(self.read..));
        // A page that names a next one rules out any end before it.
        for (&number, page) in pages.rev() {
            let end = number as usize * page_size as usize + page.entries.len();
            if page.next.is_none() {
                most = end;
            }
            if page.next.is_some() || !page.entries.is_empty() {
                least = least.max(end);
                break;
            }
        }
        (least, most.max(least))
    }

    pub(super) fn page(&self, number: u32) -> Option<&Page> {
        self.paging.as_ref()?.sought.get(&number)
    }

    pub(super) fn has(&self, number: u32) -> bool {
        self.whole || number < self.read || self.page(number).is_some()
    }

    pub(super) fn cursor(&self) -> Option<&String> {
        self.paging.as_ref()?.cursor.as_ref()
    }

    pub(super) fn has_given(&self, cursor: &str) -> bool {
        self.paging.iter().any(|p| p.cursors.contains(cursor))
    }

    /// The number of pages that were paid for.
    pub(super) fn count(&self) -> u64 {
        u64::from(self.read) + self.sought().count() as u64
    }

    /// Adds a page that it does not [have](Self::has), whose entries have no repeats. Returns how
    /// many of them were not on other pages.
    pub(super) fn add(
        &mut self,
        number: u32,
        mut entries: Vec<NodeId>,
        next: Option<String>,
    ) -> usize {
        if number == 0 && next.is_none() && self.paging.is_none() && entries.len() <= SCAN_LIMIT {
            entries.shrink_to_fit();
            (self.head, self.read, self.whole) = (entries, 1, true);
            return self.head.len();
        }
        let paging = self.paging.get_or_insert_default();
        entries.retain(|&node| paging.members.insert(node));
        let (added, page) = (entries.len(), Page { entries, next });
        if number != self.read {
            paging.sought.insert(number, page);
            return added;
        }
        let mut next = Some(page);
        while let Some(page) = next.take() {
            self.head.extend(page.entries);
            self.read = self.read.saturating_add(1);
            self.whole = page.next.is_none();
            // An empty cursor stands for one that a checkpoint had no need to keep.
            let given = page.next.clone().filter(|cursor| !cursor.is_empty());
            paging.cursors.extend(given);
            paging.cursor = page.next;
            next = paging
                .sought
                .get(&self.read)
                .filter(|_| !self.whole)
                .cloned();
        }
        if self.whole {
            self.head.shrink_to_fit();
            (paging.cursors, paging.members) = Default::default();
            if self.head.len() > SCAN_LIMIT {
                paging.members.extend(&self.head);
            }
        }
        added
    }
}

/// One bit a node, all clear between calls: set operations on lists in linear time.
#[derive(Debug, Clone, Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    /// Sets or clears the mark of `node`, and returns what it was.
    #[inline]
    fn replace(&mut self, node: NodeId, mark: bool) -> bool {
        let (word, bit) = (node.index() / 64, node.index() % 64);
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        let was = self.0[word] >> bit & 1 == 1;
        self.0[word] = self.0[word] & !(1 << bit) | u64::from(mark) << bit;
        was
    }

    fn set_all(&mut self, nodes: &[NodeId], mark: bool) {
        for &node in nodes {
            self.replace(node, mark);
        }
    }

    /// Drops repeats and `owner` from `list`, keeping its order.
    pub(super) fn clean(&mut self, owner: NodeId, list: &mut Vec<NodeId>) {
        list.retain(|&node| node != owner && !self.replace(node, true));
        self.set_all(list, false);
    }

    /// Drops from `list`, which has no repeats, whatever is not in `other`.
    pub(super) fn intersect(&mut self, list: &mut Vec<NodeId>, other: &[NodeId]) {
        self.set_all(other, true);
        list.retain(|&node| self.replace(node, false));
        self.set_all(other, false);
    }
}
