//! A graph in memory behind an API that pages, hides, misstates and fails.

use std::convert::Infallible;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Clock, Preset};
use crate::{
    Answer, Choose, Counts, Csr, Digraph, Graph, List, Map, NodeId, Offers, Prices, Request,
    Stream, Summary,
};

/// A whole graph in memory, with nodes numbered from 0.
pub trait Network: Graph<Miss = Infallible> {
    /// The number of nodes.
    fn node_count(&self) -> usize;

    /// Who lists `node`. In an undirected graph, its own list.
    fn followers(&self, node: NodeId) -> &[NodeId] {
        let Ok(list) = self.neighbors(node);
        list
    }

    /// Whether a node's followers may differ from its list.
    fn is_directed(&self) -> bool {
        false
    }
}

impl Network for Csr {
    fn node_count(&self) -> usize {
        self.node_count()
    }
}

impl Network for Digraph {
    fn node_count(&self) -> usize {
        self.node_count()
    }

    fn followers(&self, node: NodeId) -> &[NodeId] {
        self.followers(node)
    }

    fn is_directed(&self) -> bool {
        true
    }
}

/// Why a simulated request failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// One of the [failures asked for](SimulatedApi::failures). Trying again may work.
    #[error("the simulated API is rate limited")]
    RateLimited,
    /// The cursor is not one that this API gave.
    #[error("the simulated API gave no cursor {0:?}")]
    BadCursor(String),
    /// The request is for a lookup or a numbered page that this API does not offer.
    #[error("the simulated API does not offer this request")]
    NotOffered,
}

type ByNode<'a, T> = Box<dyn Fn(u32) -> T + Send + Sync + 'a>;

/// The lists that have been asked for, in the order that is served.
type Sorted = Mutex<Map<(u32, List), Arc<[NodeId]>>>;

/// Serves a graph as a real API would. Ids are the graph's node numbers; a larger id is gone.
///
/// ```
/// use walkest_graph::simulate::SimulatedApi;
/// use walkest_graph::{Crawl, Csr, Graph};
///
/// let star = Csr::from_edges(4, &[(0, 1), (0, 2), (0, 3)])?;
/// let api = SimulatedApi::new(&star).page_size(2).private(|id| id == 3);
///
/// let mut crawl = Crawl::new();
/// let hub = crawl.intern(0);
/// let degree = crawl.run(|request| api.fetch(request), |graph| graph.degree(hub))?;
/// assert_eq!((degree.done(), api.calls()), (Some(3), 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SimulatedApi<'a, G> {
    graph: &'a G,
    page_size: usize,
    private: Option<ByNode<'a, bool>>,
    gone: Option<ByNode<'a, bool>>,
    /// What is stated for a node's list of this length.
    stated: Box<dyn Fn(u32, usize) -> Option<i64> + Send + Sync + 'a>,
    states_counts: bool,
    shows_profiles: bool,
    offers: Offers,
    order: Option<(ByNode<'a, f64>, Sorted)>,
    failures: (f64, u64),
    latency: Option<(Clock, ByNode<'a, Duration>)>,
    calls: AtomicU64,
}

impl<'a, G: Network> SimulatedApi<'a, G> {
    /// An API that gives each list of ids whole, at once, and never fails.
    pub fn new(graph: &'a G) -> Self {
        Self {
            graph,
            page_size: usize::MAX,
            private: None,
            gone: None,
            stated: Box::new(|_, length| Some(length as i64)),
            states_counts: false,
            shows_profiles: false,
            offers: Offers::default(),
            order: None,
            failures: (0.0, 0),
            latency: None,
            calls: AtomicU64::new(0),
        }
    }

    /// Offers what a real service does. Later calls add to that, or change it.
    #[must_use]
    pub fn preset(mut self, preset: Preset) -> Self {
        self.page_size = preset.page_size.map_or(usize::MAX, |n| n.max(1) as usize);
        self.shows_profiles = preset.profiles;
        self.offers.lookup = preset.lookup;
        if preset.seeking {
            self = self.seeking(u32::MAX);
        }
        let nodes = self.graph.node_count() as u32;
        match preset.ids_per_node {
            Some(ids) => self.id_space(ids.saturating_mul(nodes)),
            None => self,
        }
    }

    /// Gives at most this many neighbours, and at least one, for each request.
    #[must_use]
    pub fn page_size(mut self, neighbors: usize) -> Self {
        self.page_size = neighbors.max(1);
        self
    }

    /// Hides the lists of these nodes. Their neighbours still list them.
    #[must_use]
    pub fn private(mut self, is_private: impl Fn(u32) -> bool + Send + Sync + 'a) -> Self {
        self.private = Some(Box::new(is_private));
        self
    }

    /// Says that these nodes do not exist. Their neighbours still list them.
    #[must_use]
    pub fn gone(mut self, is_gone: impl Fn(u32) -> bool + Send + Sync + 'a) -> Self {
        self.gone = Some(Box::new(is_gone));
        self
    }

    /// States with every page, and for a private node too, how long the node's lists are.
    #[must_use]
    pub fn counts(mut self) -> Self {
        self.states_counts = true;
        self
    }

    /// Shows each neighbour's profile, with its counts.
    #[must_use]
    pub fn profiles(mut self) -> Self {
        self.shows_profiles = true;
        self
    }

    /// Shows each neighbour's profile, with this degree, right or wrong.
    #[must_use]
    pub fn stated_degrees(self, degree: impl Fn(u32) -> Option<i64> + Send + Sync + 'a) -> Self {
        self.misstate(move |id, _| degree(id)).profiles()
    }

    /// Wherever it states a count, states what `count` makes of the id and the list's true length.
    #[must_use]
    pub fn misstate(
        mut self,
        count: impl Fn(u32, usize) -> Option<i64> + Send + Sync + 'a,
    ) -> Self {
        self.stated = Box::new(count);
        self
    }

    /// Gives the counts and profiles of up to this many ids for one request.
    #[must_use]
    pub fn lookups(mut self, ids: u32) -> Self {
        self.offers = self.offers.lookups(ids);
        self
    }

    /// Gives each of the first `depth` pages of a list by number.
    #[must_use]
    pub fn seeking(mut self, depth: u32) -> Self {
        self.offers = self.offers.seeking(1, depth);
        self
    }

    /// Lets ids be drawn from this many numbers, of which only the nodes' are in use.
    #[must_use]
    pub fn id_space(mut self, numbers: u32) -> Self {
        let numbers = (numbers as usize).max(self.graph.node_count()).max(1);
        self.offers = self.offers.ids(0..=numbers as u64 - 1);
        self
    }

    /// Asks these prices.
    #[must_use]
    pub fn prices(mut self, prices: Prices) -> Self {
        self.offers = self.offers.prices(prices);
        self
    }

    /// Sorts every list by `key`, lowest first. It keeps a copy of each list that it has served.
    #[must_use]
    pub fn list_order(mut self, key: impl Fn(u32) -> f64 + Send + Sync + 'a) -> Self {
        self.order = Some((Box::new(key), Sorted::default()));
        self
    }

    /// What it offers, to tell a crawl or a survey.
    pub fn offers(&self) -> Offers {
        let page_size = u32::try_from(self.page_size).unwrap_or(u32::MAX);
        let offers = self.offers.clone();
        match offers.seek {
            Some(seek) => offers.seeking(page_size, seek.depth),
            None => offers,
        }
    }

    /// Fails this share of the calls, chosen by `seed`.
    #[must_use]
    pub fn failures(mut self, share: f64, seed: u64) -> Self {
        self.failures = (share, seed);
        self
    }

    /// Makes [`fetch_async`](Self::fetch_async) take this long for each id, on `clock`.
    #[must_use]
    pub fn latency(
        mut self,
        clock: &Clock,
        delay: impl Fn(u32) -> Duration + Send + Sync + 'a,
    ) -> Self {
        self.latency = Some((clock.clone(), Box::new(delay)));
        self
    }

    /// The calls made so far, failed ones included.
    pub fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    /// Answers one request.
    ///
    /// # Errors
    /// One of the failures asked for, or a request that this API did not lead to or offer.
    pub fn fetch(&self, request: Request<u32>) -> Result<Answer<u32>, Failure> {
        let call = self.calls.fetch_add(1, Ordering::Relaxed);
        let (share, seed) = self.failures;
        if share > 0.0 && Stream::new(seed, call).chance(share, 1.0) {
            return Err(Failure::RateLimited);
        }
        let exists = |&id: &u32| {
            (id as usize) < self.graph.node_count() && !self.gone.iter().any(|gone| gone(id))
        };
        if !request.lookup.is_empty() {
            if request.lookup.len() > self.offers.lookup.unwrap_or(0) as usize {
                return Err(Failure::NotOffered);
            }
            let (found, unused): (Vec<_>, Vec<_>) = request.lookup.into_iter().partition(exists);
            let found = found.into_iter().map(|id| self.summary(id));
            return Ok(Answer::lookup(found, unused));
        }
        if !exists(&request.id) {
            return Ok(Answer::gone());
        }
        let counts = self.states_counts.then(|| self.summary(request.id).counts);
        let answer = match &self.private {
            Some(is_private) if is_private(request.id) => Answer::private(),
            _ => self.page(request)?,
        };
        Ok(answer.counts(counts.unwrap_or_default()))
    }

    fn list(&self, id: u32, list: List) -> &[NodeId] {
        let Ok(list) = match list {
            List::Following => self.graph.neighbors(NodeId(id)),
            List::Followers => Ok(self.graph.followers(NodeId(id))),
        };
        list
    }

    fn sorted(&self, id: u32, list: List) -> Option<Arc<[NodeId]>> {
        let (key, sorted) = self.order.as_ref()?;
        let sort = || {
            let mut keyed = Vec::from_iter(self.list(id, list).iter().map(|&v| (key(v.0), v)));
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            keyed.into_iter().map(|(_, node)| node).collect()
        };
        let mut sorted = sorted.lock().unwrap_or_else(PoisonError::into_inner);
        Some(sorted.entry((id, list)).or_insert_with(sort).clone())
    }

    fn summary(&self, id: u32) -> Summary<u32> {
        let count = |list| (self.stated)(id, self.list(id, list).len());
        let counts = Counts {
            following: count(List::Following),
            followers: self
                .graph
                .is_directed()
                .then(|| count(List::Followers))
                .flatten(),
        };
        let profile = ();
        Summary {
            id,
            counts,
            profile,
        }
    }

    fn page(&self, request: Request<u32>) -> Result<Answer<u32>, Failure> {
        let sorted = self.sorted(request.id, request.list);
        let list = (sorted.as_deref()).unwrap_or_else(|| self.list(request.id, request.list));
        let depth = self.offers.seek.map_or(0, |seek| seek.depth);
        let from = match (request.page, request.cursor) {
            (Some(page), _) if page >= depth => return Err(Failure::NotOffered),
            (Some(page), _) => list.len().min(self.page_size.saturating_mul(page as usize)),
            (None, None) => 0,
            (None, Some(cursor)) => {
                let from = cursor.parse().ok().filter(|&from| from < list.len());
                from.ok_or(Failure::BadCursor(cursor))?
            }
        };
        let to = list.len().min(from.saturating_add(self.page_size));
        let ids = list[from..to].iter().map(|node| node.0);
        let page = match self.shows_profiles {
            true => Answer::summaries(ids.map(|id| self.summary(id))),
            false => Answer::list(ids),
        };
        Ok(page.next_page((to < list.len()).then(|| to.to_string())))
    }

    /// Answers one request after its [latency](Self::latency).
    ///
    /// # Errors
    /// As for [`fetch`](Self::fetch).
    pub async fn fetch_async(&self, request: Request<u32>) -> Result<Answer<u32>, Failure> {
        if let Some((clock, delay)) = &self.latency {
            clock.sleep(delay(request.id)).await;
        }
        self.fetch(request)
    }
}

impl<G> fmt::Debug for SimulatedApi<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimulatedApi")
            .field("page_size", &self.page_size)
            .field("calls", &self.calls)
            .finish_non_exhaustive()
    }
}
