//! Users' ids, numbered in the order met.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::NodeId;
use crate::memory::prefetch;

/// Up to this many ids stay in the processor's cache.
const CACHED: usize = 1 << 20;

/// Holds each key once: the table has only its number. A crawl sees far more ids than it
/// fetches, so this sets its memory.
#[derive(Debug, Clone)]
pub(super) struct Interner<K> {
    keys: Vec<K>,
    table: HashTable<u32>,
}

fn hash(key: &impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

impl<K> Interner<K> {
    pub(super) fn new() -> Self {
        Self {
            keys: Vec::new(),
            table: HashTable::new(),
        }
    }

    pub(super) fn keys(&self) -> &[K] {
        &self.keys
    }
}

impl<K: Hash + Eq> Interner<K> {
    #[inline]
    fn find(&self, hash: u64, key: &K) -> Option<NodeId> {
        self.table
            .find(hash, |&i| self.keys[i as usize] == *key)
            .map(|&i| NodeId(i))
    }

    pub(super) fn get(&self, key: &K) -> Option<NodeId> {
        self.find(hash(key), key)
    }

    /// Starts to load what interning `keys` will read. No lookup here waits for a key, so their
    /// cache misses overlap.
    pub(super) fn look_ahead<'a>(&'a self, keys: impl Iterator<Item = &'a K>) {
        if self.keys.len() > CACHED {
            let likely = keys.filter_map(|key| self.table.find(hash(key), |_| true));
            likely.for_each(|&i| prefetch(&self.keys, i as usize));
        }
    }

    #[inline]
    pub(super) fn intern(&mut self, key: K) -> NodeId {
        let code = hash(&key);
        if let Some(node) = self.find(code, &key) {
            return node;
        }
        if self.table.len() == self.table.capacity() {
            self.grow();
        }
        let number = self.keys.len() as u32;
        self.keys.push(key);
        self.table
            .insert_unique(code, number, |&i| hash(&self.keys[i as usize]));
        NodeId(number)
    }

    /// Rebuilding from the keys reads them in order, and never holds two tables at once.
    #[cold]
    fn grow(&mut self) {
        self.table = HashTable::new();
        self.table = HashTable::with_capacity((2 * self.keys.len()).max(64));
        for (number, key) in (0..).zip(&self.keys) {
            self.table
                .insert_unique(hash(key), number, |&i| hash(&self.keys[i as usize]));
        }
    }
}
