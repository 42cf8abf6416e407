//! Uniform draws from a numeric id space.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::RngExt;
use walkest_estimate::Sample;
use walkest_graph::{Crawl, Graph, Key, Miss, Missing, NodeId, Set, Stream};

use crate::OutOfRange;
use crate::error::ensure;

/// UNI: draw ids uniformly, and keep those that exist, are public and have a neighbour.
///
/// The nodes kept are independent and uniform however the ids were allotted, over the whole
/// network and not only one component. The hit rate times the size of the id space estimates the
/// number of nodes. Each draw costs one query unless its id was drawn before, so a node costs
/// `1 / hit rate`. From Gjoka, Kurant, Butts and Markopoulou, "Walking in Facebook" (INFOCOM 2010).
///
/// Choose it when more than about one id in four is in use, or to check a walk against.
///
/// ```
/// use std::convert::Infallible;
/// use walkest_graph::{Answer, Crawl, Request, Stream};
/// use walkest_rejection::UniformIds;
///
/// // Only the even ids are users.
/// let fetch = |request: Request<u64>| {
///     Ok::<_, Infallible>(if request.id % 2 == 0 { Answer::list([request.id ^ 2]) } else { Answer::gone() })
/// };
/// let (mut crawl, mut uni) = (Crawl::new(), UniformIds::new(0..=999_999, Stream::new(1, 0))?);
/// uni.queue(&mut crawl, 1000, |number| number);
/// crawl.run(fetch, |crawl| {
///     while uni.next(crawl)?.is_some() {}
///     Ok(())
/// })?;
/// let users: f64 = uni.sample().draws().map(|draw| draw.weight).sum();
/// assert!((users / 500_000.0 - 1.0).abs() < 0.15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct UniformIds {
    ids: RangeInclusive<u64>,
    stream: Stream,
    /// Drawn but not yet judged. They are judged in order, so stopping favours no kind of id.
    queued: VecDeque<(u64, NodeId)>,
    trials: Vec<Trial>,
    tried: Set<u64>,
    hits: u64,
}

/// One id that was drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trial {
    /// The crawl's number for it.
    pub node: NodeId,
    /// Whether it exists, is public and has a neighbour.
    pub hit: bool,
}

impl UniformIds {
    /// A sampler of the ids with these numbers.
    ///
    /// # Errors
    /// If the range is empty.
    pub fn new(ids: RangeInclusive<u64>, stream: Stream) -> Result<Self, OutOfRange> {
        ensure(!ids.is_empty(), "the id space", "at least one id")?;
        Ok(Self {
            ids,
            stream,
            queued: VecDeque::new(),
            trials: Vec::new(),
            tried: Set::default(),
            hits: 0,
        })
    }

    /// Draws ids until `count` are waiting. `id` turns a number into your id, and must give
    /// different nodes for different numbers.
    pub fn queue<K: Key, P>(
        &mut self,
        crawl: &mut Crawl<K, P>,
        count: usize,
        mut id: impl FnMut(u64) -> K,
    ) {
        self.queue_with(count, |number| Some(crawl.intern(id(number))));
    }

    /// As [`queue`](Self::queue), where `node` gives the crawl's number for each. `None` stops it.
    pub fn queue_with(&mut self, count: usize, mut node: impl FnMut(u64) -> Option<NodeId>) {
        while self.queued.len() < count
            && let number = self.stream.random_range(self.ids.clone())
            && let Some(node) = node(number)
        {
            self.queued.push_back((number, node));
        }
    }

    /// Judges the oldest id that is waiting, or returns `None` if none is.
    ///
    /// # Errors
    /// If that id has not been fetched, one miss that names all those waiting.
    pub fn next<K, P>(&mut self, crawl: &Crawl<K, P>) -> Result<Option<Trial>, Missing> {
        self.next_with(|node| Ok(crawl.degree(node)? > 0))
    }

    /// As [`next`](Self::next), where `is_hit` says which nodes belong to the population.
    ///
    /// # Errors
    /// If `is_hit` misses for that id, all that it misses for those waiting.
    pub fn next_with(
        &mut self,
        is_hit: impl Fn(NodeId) -> Result<bool, Missing>,
    ) -> Result<Option<Trial>, Missing> {
        let Some(&(number, node)) = self.queued.front() else {
            return Ok(None);
        };
        let Ok(hit) = is_hit(node) else {
            let waiting = self.queued.iter();
            let misses = waiting.filter_map(|&(_, node)| is_hit(node).err());
            return Err(misses.fold(Missing::default(), Miss::and));
        };
        self.queued.pop_front();
        self.tried.insert(number);
        self.trials.push(Trial { node, hit });
        self.hits += u64::from(hit);
        Ok(Some(Trial { node, hit }))
    }

    /// The ids that are drawn but not yet judged.
    pub fn waiting(&self) -> usize {
        self.queued.len()
    }

    /// The ids judged so far, repeats included.
    pub fn trials(&self) -> u64 {
        self.trials.len() as u64
    }

    /// How many of them were hits.
    pub fn hits(&self) -> u64 {
        self.hits
    }

    fn size(&self) -> f64 {
        (self.ids.end() - self.ids.start()) as f64 + 1.0
    }

    /// The sample: a unit for each trial, empty for a miss. Each hit weighs `size / trials`, so a
    /// weighted sum estimates a total, and the weights add up to the number of nodes.
    pub fn sample(&self) -> Sample {
        let hits = self
            .trials
            .iter()
            .map(|trial| trial.hit.then_some(trial.node));
        Sample::of_trials(self.size(), hits)
    }

    /// Whether every id has been tried.
    pub fn is_exhausted(&self) -> bool {
        self.tried.len() as f64 >= self.size()
    }

    /// Every node once, if every id has been tried.
    pub fn census(&self) -> Option<Sample> {
        let mut seen = Set::default();
        let hits = self.trials.iter().filter(|trial| trial.hit);
        let nodes = hits.map(|hit| hit.node).filter(|&node| seen.insert(node));
        self.is_exhausted().then(|| Sample::census(nodes))
    }
}
