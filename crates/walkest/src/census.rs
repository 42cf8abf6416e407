//! Noticing that the whole population has been fetched.

use walkest_graph::{Cache, Missing, NodeId, Stream};
use walkest_walk::Chain;
use walkest_walk::traversals::BreadthFirst;

/// A search that trails the crawl and pays for nothing. If it ever ends, nothing is left to fetch.
#[derive(Debug, Clone)]
pub(crate) struct Census {
    search: Chain<BreadthFirst>,
    complete: bool,
}

impl Census {
    /// The census of the nodes linked to `starts`, as far as `cache` goes.
    pub(crate) fn of(starts: &[NodeId], cache: &Cache) -> Self {
        let search = BreadthFirst::new(starts.iter().copied());
        let mut census = Self {
            search: Chain::new(search, Stream::new(0, 0)),
            complete: false,
        };
        census.complete = census.update(cache).is_ok();
        census
    }

    /// Goes on from where it stopped, and names the first list that it still lacks.
    pub(crate) fn update(&mut self, cache: &Cache) -> Result<(), Missing> {
        while !self.complete {
            self.complete = self.search.draw(cache)?.is_none();
        }
        Ok(())
    }

    /// The population, once all of it is fetched.
    pub(crate) fn nodes(&self) -> Option<&[NodeId]> {
        self.complete.then(|| self.search.sampler().reached())
    }
}

/// About how many more pages the lists of `node` take, and at least 1. A list of no stated length
/// is taken to be half read.
pub(crate) fn pages_left(cache: &Cache, node: NodeId) -> u64 {
    let left = |&list| {
        let pages = cache.pages(node, list);
        let (read, entries) = (u64::from(pages.head_pages()), pages.head().len() as u64);
        match cache.count(node, list).map(|count| count as u64) {
            _ if pages.is_whole() => 0,
            Some(count) if count > entries && entries > 0 => {
                ((count - entries).saturating_mul(read)).div_ceil(entries)
            }
            _ => read.max(1),
        }
    };
    cache.view().lists().iter().map(left).sum()
}
