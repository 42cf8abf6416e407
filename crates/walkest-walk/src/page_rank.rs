//! Personalised PageRank, estimated from the tours of a walk with restart.

use walkest_graph::{Map, NodeId};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// Each node's personalised PageRank, as estimated from a [`Restart`](crate::walkers::Restart) walk.
///
/// The walk begins afresh at each visit to its source, so the *tours* between those visits are
/// independent. If tour `i` has `Lᵢ` visits, `Yᵢ` of them to a node, the node's rank is estimated by
/// `r = Σ Yᵢ / Σ Lᵢ`, with the variance `Σ (Yᵢ - r Lᵢ)² / (Σ Lᵢ)²`: the regenerative method of Crane
/// and Iglehart (1974). No burn-in is needed, and memory grows only with the nodes visited.
///
/// In memory, [`Bulk::page_rank`](crate::Bulk::page_rank) makes the walks many times faster.
///
/// ```
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{PersonalizedPageRank, Walker, walkers::Restart};
///
/// let star = generate::star(3)?;
/// let mut chain = Restart::new(0.5)?.walk(NodeId(0), Stream::new(1, 0));
/// let ranks = PersonalizedPageRank::of_walk(chain.iter(&star).take(10_000));
///
/// let leaf = ranks.get(NodeId(1));
/// assert!((leaf.low..leaf.high).contains(&(1.0 / 9.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct PersonalizedPageRank {
    nodes: Map<NodeId, Sums>,
    tours: u64,
    /// `Σ Lᵢ` and `Σ Lᵢ²`.
    length: f64,
    length_squared: f64,
    /// The most visits of one tour to one node.
    most_visits: f64,
}

/// `Σ Yᵢ`, `Σ Yᵢ²` and `Σ Yᵢ Lᵢ`.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    visits: f64,
    squared: f64,
    by_length: f64,
    /// The last tour that came here, and its visits so far.
    tour: u64,
    in_tour: f64,
}

/// An estimate of one node's personalised PageRank.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rank {
    /// The node.
    pub node: NodeId,
    /// Its estimated rank. The ranks of all nodes add up to 1.
    pub value: f64,
    /// The standard error of `value`.
    pub standard_error: f64,
    /// The lower end of a 95% interval.
    pub low: f64,
    /// Its upper end, which is positive even for a node that was never visited.
    pub high: f64,
}

impl PersonalizedPageRank {
    /// The estimate from the nodes of one long walk, neither thinned nor burnt in, whose first node
    /// is the source. Its last tour, which has not ended, is left out.
    pub fn of_walk(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let (mut ranks, mut tour) = (Self::default(), Vec::new());
        for node in nodes {
            if tour.first() == Some(&node) {
                ranks.add_tour(&tour);
                tour.clear();
            }
            tour.push(node);
        }
        ranks
    }

    /// Adds the tours of `walk` that begin in its first `open` nodes. Whether a tour counts then
    /// does not depend on its length, so that many short walks have no more bias than a long one.
    pub(crate) fn add_tours(&mut self, walk: &[NodeId], open: usize) {
        let mut begun = 0;
        for tour in walk.chunk_by(|_, &next| next != walk[0]) {
            if begun < open {
                self.add_tour(tour);
            }
            begun += tour.len();
        }
    }

    fn add_tour(&mut self, tour: &[NodeId]) {
        let length = tour.len() as f64;
        self.tours += 1;
        self.length += length;
        self.length_squared += length * length;
        for &node in tour {
            let sums = self.nodes.entry(node).or_default();
            let before = if sums.tour == self.tours {
                sums.in_tour
            } else {
                0.0
            };
            (sums.tour, sums.in_tour) = (self.tours, before + 1.0);
            sums.visits += 1.0;
            sums.squared += 2.0 * before + 1.0;
            sums.by_length += length;
            self.most_visits = self.most_visits.max(sums.in_tour);
        }
    }

    /// The rank of `node`.
    ///
    /// The interval is the gamma interval of Fay and Feuer (1997), which holds for a node that few
    /// tours reach. Under 30 tours say too little of their own spread, and it is then 0 to 1.
    pub fn get(&self, node: NodeId) -> Rank {
        let sums = self.nodes.get(&node).copied().unwrap_or_default();
        let length = self.length.max(1.0);
        let value = sums.visits / length;
        let spread =
            sums.squared - 2.0 * value * sums.by_length + value * value * self.length_squared;
        let variance = spread.max(0.0) / (length * length);
        // What one more tour could add.
        let more = self.most_visits / length;
        let (low, high) = match self.tours {
            ..30 => (0.0, 1.0),
            _ => (
                gamma_quantile(value, variance + more * more, -Z),
                gamma_quantile(value + more, variance + more * more, Z).min(1.0),
            ),
        };
        Rank {
            node,
            value,
            standard_error: variance.sqrt(),
            low,
            high,
        }
    }

    /// The ranks of the nodes that were visited, the highest first.
    pub fn ranks(&self) -> Vec<Rank> {
        let mut ranks = Vec::from_iter(self.nodes.keys().map(|&node| self.get(node)));
        ranks.sort_by(|a, b| b.value.total_cmp(&a.value).then(a.node.cmp(&b.node)));
        ranks
    }
}

/// The quantile at the normal score `z` of the gamma law with this mean and variance, by the cube
/// root of Wilson and Hilferty.
fn gamma_quantile(mean: f64, variance: f64, z: f64) -> f64 {
    let spread = variance.sqrt() / (3.0 * mean);
    mean * (1.0 - spread * spread + z * spread).max(0.0).powi(3)
}
