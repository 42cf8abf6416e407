//! Many walks at once, on a graph in memory.

use walkest_graph::storage::zeroed_nodes;
use walkest_graph::{Csr, InMemory, NodeId};

use crate::rows::Rows;
use crate::walkers::Restart;
use crate::{PersonalizedPageRank, Walker};

/// Why a buffer could not be filled. Nothing has been written to it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BulkError {
    /// The buffer does not divide into one row for each start.
    #[error("a buffer of {buffer} nodes does not divide into {walks} walks of one length")]
    Shape {
        /// The length of the buffer.
        buffer: usize,
        /// The number of starts.
        walks: usize,
    },
    /// A start is not a node of the graph.
    #[error("a walk starts at node {start}, but the graph has {nodes} nodes")]
    NoSuchStart {
        /// The start.
        start: NodeId,
        /// The number of nodes.
        nodes: usize,
    },
    /// A new buffer would not fit in memory.
    #[error("{walks} walks of {length} nodes do not fit in memory")]
    TooLarge {
        /// The number of walks.
        walks: usize,
        /// The nodes in each.
        length: usize,
    },
}

/// Fills a buffer with many walks, as for training embeddings.
///
/// Walk `i` is exactly that of `walker.walk(starts[i], Stream::new(seed, i))`, many times faster:
/// the walks take turns, so that their reads of memory overlap. With the `rayon` feature they are
/// shared among the threads of the current pool, and the output is the same for any number.
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Bulk, Walker, walkers::Simple};
///
/// let graph = generate::barabasi_albert(1000, 3, 1)?;
/// let starts: Vec<_> = graph.nodes().collect();
/// let mut walks = vec![NodeId(0); starts.len() * 81]; // the start, and 80 steps
/// Bulk::new(&graph, Simple).seed(7).fill(&starts, &mut walks)?;
///
/// let mut plain = Simple.walk(starts[5], Stream::new(7, 5));
/// assert!(plain.iter(&graph).take(81).eq(walks[5 * 81..6 * 81].iter().copied()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Bulk<'a, W, G = Csr> {
    graph: &'a G,
    walker: W,
    seed: u64,
    next: u64,
}

impl<W: Clone, G> Clone for Bulk<'_, W, G> {
    fn clone(&self) -> Self {
        let walker = self.walker.clone();
        Self { walker, ..*self }
    }
}

impl<W: Copy, G> Copy for Bulk<'_, W, G> {}

impl<'a, W: Walker + Sync, G: InMemory> Bulk<'a, W, G> {
    /// Walks of `walker` on `graph`, with the seed 0.
    pub fn new(graph: &'a G, walker: W) -> Self {
        Self {
            graph,
            walker,
            seed: 0,
            next: 0,
        }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Divides `walks` into one row for each start, and fills it with a walk, the start first.
    ///
    /// Walks are numbered on from one call to the next, so a second call gives new ones, and
    /// filling a small buffer many times gives the same as filling a large one.
    ///
    /// # Errors
    /// If the buffer does not divide evenly, or a start is not a node of the graph.
    pub fn fill(&mut self, starts: &[NodeId], walks: &mut [NodeId]) -> Result<(), BulkError> {
        let (buffer, nodes) = (walks.len(), self.graph.node_count());
        if !buffer.is_multiple_of(starts.len()) {
            let walks = starts.len();
            return Err(BulkError::Shape { buffer, walks });
        }
        if let Some(&start) = starts.iter().find(|start| start.index() >= nodes) {
            return Err(BulkError::NoSuchStart { start, nodes });
        }
        if buffer > 0 {
            self.share(self.next, starts, walks);
        }
        self.next = self.next.wrapping_add(starts.len() as u64);
        Ok(())
    }

    /// As [`fill`](Self::fill), into a new buffer with `length` nodes for each start. That is
    /// faster than filling a new vector of your own, whose pages must first be touched one by one.
    ///
    /// # Errors
    /// If a start is not a node of the graph, or the walks do not fit in memory.
    pub fn walks(&mut self, starts: &[NodeId], length: usize) -> Result<Vec<NodeId>, BulkError> {
        let walks = starts.len();
        let buffer = walks.checked_mul(length).and_then(zeroed_nodes);
        let mut buffer = buffer.ok_or(BulkError::TooLarge { walks, length })?;
        self.fill(starts, &mut buffer)?;
        Ok(buffer)
    }

    #[cfg(not(feature = "rayon"))]
    fn share(&self, first: u64, starts: &[NodeId], walks: &mut [NodeId]) {
        self.run(first, starts, walks);
    }

    #[cfg(feature = "rayon")]
    fn share(&self, first: u64, starts: &[NodeId], walks: &mut [NodeId]) {
        use rayon::prelude::*;

        /// The least work that is worth handing to a thread, in steps.
        const TASK: usize = 1 << 15;
        if walks.len() <= TASK || starts.len() == 1 || rayon::current_num_threads() == 1 {
            return self.run(first, starts, walks);
        }
        let length = walks.len() / starts.len();
        let even_share = starts.len().div_ceil(rayon::current_num_threads());
        let rows = TASK
            .div_ceil(length)
            .next_multiple_of(crate::interleave::LANES)
            .min(even_share);
        let tasks = starts
            .par_chunks(rows)
            .zip(walks.par_chunks_mut(rows * length));
        tasks.enumerate().for_each(|(task, (starts, walks))| {
            self.run(first.wrapping_add((task * rows) as u64), starts, walks);
        });
    }

    fn run(&self, first: u64, starts: &[NodeId], nodes: &mut [NodeId]) {
        let (seed, length) = (self.seed, nodes.len() / starts.len());
        if length > 1 {
            let rows = Rows {
                seed,
                first,
                starts,
                nodes,
            };
            self.walker.fill_rows(self.graph, rows);
        }
        for (&start, row) in starts.iter().zip(nodes.chunks_exact_mut(length)) {
            row[0] = start;
        }
    }
}

impl<W: Walker<State = NodeId> + Sync, G: InMemory> Bulk<'_, Restart<W>, G> {
    /// The personalised PageRank of `source`, from walks of at least `steps` steps in all.
    ///
    /// ```
    /// use walkest_graph::{NodeId, generate};
    /// use walkest_walk::{Bulk, walkers::Restart};
    ///
    /// let graph = generate::barabasi_albert(1000, 3, 1)?;
    /// let ranks = Bulk::new(&graph, Restart::new(0.15)?).page_rank(NodeId(7), 100_000)?;
    /// let first = ranks.ranks()[0];
    /// assert!(first.node == NodeId(7) && first.low > 0.15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `source` is not a node of the graph, or restarts are so rare that a walk long enough to
    /// be sure of one does not fit in memory.
    pub fn page_rank(
        &mut self,
        source: NodeId,
        steps: usize,
    ) -> Result<PersonalizedPageRank, BulkError> {
        /// The nodes in a buffer, unless one walk is longer.
        const BUFFER: usize = 1 << 20;
        // Tours begin in the open part of a walk. One in 10¹² outlasts the tail that follows it.
        let tail = (1e-12f64.ln() / (-self.walker.chance()).ln_1p()).abs() as usize;
        let open = tail.saturating_mul(7).max(256).min(steps.max(1));
        let length = open.saturating_add(tail);
        let (mut ranks, mut left) = (PersonalizedPageRank::default(), steps.div_ceil(open));
        while left > 0 {
            let walks = left.min(BUFFER.div_ceil(length));
            for walk in self.walks(&vec![source; walks], length)?.chunks(length) {
                ranks.add_tours(walk, open);
            }
            left -= walks;
        }
        Ok(ranks)
    }
}
