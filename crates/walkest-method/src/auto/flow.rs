//! Where a round spends its requests. Nothing here can bias an estimate: any positive rates give
//! the right expectation, and these were chosen for their variance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use walkest_graph::{Graph, NodeId};

use super::ground::Ground;
use super::outlook::Outlook;

/// The least rate, as a share of the usual one, at which a round checks what it takes on trust.
const AUDIT: f64 = 0.01;
/// Stated degrees that are more wrong than this, in root mean square, are ignored.
const MOST_MISSTATEMENT: f64 = 0.75;

/// What is known, without fetching it, of a node that is not in the core.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prospect {
    /// The core nodes that list it. With none, it is outside.
    links: u32,
    /// Its stated degree, which is positive, if the round reads profiles.
    pub(super) stated: Option<usize>,
}

impl Prospect {
    #[inline]
    pub(super) fn is_outside(self) -> bool {
        self.links == 0
    }

    /// Whether it is said to lead nowhere.
    #[inline]
    pub(super) fn is_leaf(self) -> bool {
        self.stated == Some(1)
    }

    /// How much fetching it should add to the frontier: the links that it is said to have beyond
    /// the core, or else its links from the core, which hint at its degree.
    #[inline]
    pub(super) fn promise(self) -> usize {
        let links = self.links as usize;
        self.stated
            .map_or(links, |degree| degree.saturating_sub(links))
    }

    /// Nodes of one stratum are alike in size, to within half an octave. It is below 64.
    #[inline]
    pub(super) fn stratum(self) -> usize {
        let size = self.promise() as u64 + u64::from(self.stated.is_some());
        size.clamp(1, u32::MAX.into()).pow(2).ilog2() as usize
    }
}

/// `x` to the power of 3/4. Unlike `powf`, a square root is the same on every platform.
#[inline]
fn damped(x: f32) -> f32 {
    (x * x.sqrt()).sqrt()
}

/// From 0 while about half of the nodes are outside, to 1 when hardly any is.
#[inline]
fn saturation(coverage: f64) -> f64 {
    ((coverage - 0.45) * 2.5).clamp(0.0, 1.0)
}

/// The rates of one round, as multiples of its scale. They are fixed before it draws.
#[derive(Debug, Clone, Copy)]
pub(super) struct Flow {
    /// How far stated degrees are distrusted, if they are used at all.
    doubt: Option<f64>,
    /// The rate of steps that can only find a node whose links from the core are all one-way.
    search: f64,
    /// The least rate of a step from outside to the frontier. One that is turned back is a way in
    /// like any other, and would bring a huge weight if it were rare.
    rebound: f64,
    /// About what share of all nodes the core and the frontier hold.
    coverage: f64,
    /// With ids alone, the factor on every step's rate. It is below 1 where nodes have many links
    /// and no leaves: a link then stands for a small part of a node, and few need be followed.
    pace: f64,
    /// A larger stated degree is not believed: taken on trust, it could swamp all that is known.
    largest: u64,
}

impl Flow {
    pub(super) fn over(ground: &Ground, outlook: Outlook) -> Self {
        let error = ground.misstatement();
        let usual = 0.35 - 0.2 * saturation(outlook.coverage);
        Self {
            doubt: error
                .filter(|&error| error < MOST_MISSTATEMENT)
                .map(|error| AUDIT + 0.7 * error),
            search: AUDIT + ground.strays(),
            coverage: outlook.coverage,
            rebound: 0.7 * ground.closed().sqrt(),
            largest: ground.core().max(100).saturating_mul(100),
            pace: (outlook.behind_a_link() / usual).clamp(AUDIT, 1.0),
        }
    }

    pub(super) fn reads_profiles(self) -> bool {
        self.doubt.is_some()
    }

    /// `low` while little of the graph has been seen, and `high` once much has. At first excursions
    /// are long, and do best as walks. Later they are short, and do best by branching, as
    /// far as the pace allows.
    #[inline]
    fn by_coverage(self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.pace * ((self.coverage - 0.1) * (1.0 / 0.35)).clamp(0.0, 1.0)
    }

    /// What a request of a walk is worth against one of this round.
    pub(super) fn walk_worth(self) -> f64 {
        let unseen = 1.0 - self.coverage;
        unseen * unseen.sqrt()
    }

    /// The share of a round that goes to the most promising frontier nodes, when this share of the
    /// budget is `spent`. A larger frontier pays off in every later round, so it is bought early.
    pub(super) fn greed(self, spent: Option<f64>) -> f64 {
        match (self.reads_profiles(), spent) {
            (true, Some(..0.35)) => 0.8,
            (true, Some(_)) => 0.02,
            (true, None) => 0.4,
            (false, Some(..0.2)) => 0.08 + 0.32 * saturation(self.coverage),
            (false, Some(_)) => 0.01,
            (false, None) => 0.05,
        }
    }

    /// At most `count` frontier nodes, best first. Of equals, the one found first wins.
    pub(super) fn most_promising(
        self,
        graph: &impl Graph,
        ground: &Ground,
        count: usize,
    ) -> Vec<NodeId> {
        if count == 0 {
            return Vec::new();
        }
        let mut best = BinaryHeap::new();
        // A node with one link, or with one more to show, promises no more than any other.
        let mut bar = 1;
        for (place, (node, links)) in ground.frontier().enumerate() {
            let promise = self.prospect(graph, node, links).promise();
            if promise > bar {
                best.push((Reverse(promise), place, node));
                if best.len() > count {
                    bar = best.pop().map_or(bar, |(Reverse(worst), ..)| worst);
                }
            }
        }
        let best = best.into_sorted_vec();
        best.into_iter().map(|(.., node)| node).collect()
    }

    /// The degree that the round takes `node` to have until it is fetched.
    #[inline]
    pub(super) fn stated(self, graph: &impl Graph, node: NodeId) -> Option<usize> {
        self.doubt?;
        let is_credible = |&degree: &usize| (1..=self.largest).contains(&(degree as u64));
        graph.stated_degree(node).filter(is_credible)
    }

    #[inline]
    pub(super) fn prospect(self, graph: &impl Graph, node: NodeId, links: u32) -> Prospect {
        let stated = self.stated(graph, node);
        Prospect { links, stated }
    }

    /// The rate at which a frontier node is drawn.
    #[inline]
    pub(super) fn direct(self, node: Prospect) -> f64 {
        // This runs over the whole frontier in each round, and single precision is twice as fast.
        let links = node.links as f32;
        f64::from(match (node.stated, self.doubt) {
            // Its own value is known, so it is drawn for what lies behind it, or to check it.
            (Some(degree), Some(doubt)) => {
                // The more of its links go to the core, the fewer of the rest leave the frontier.
                let degree = degree as u32 as f32;
                let discount = degree / (degree + 8.0 * links);
                damped((degree - links).max(0.0)) * discount + doubt as f32 * degree.sqrt()
            }
            // With little left outside, a node is drawn for its own value, and so more evenly.
            _ => {
                let (steep, flat) = (damped(links + 0.5), 0.86 * (links + 1.5).sqrt());
                steep + (flat - steep) * saturation(self.coverage) as f32
            }
        })
    }

    /// The rate at which an excursion steps from one node to another. It is never 0.
    #[inline]
    pub(super) fn forward(self, from: Prospect, to: Prospect) -> f64 {
        let rate = match (self.doubt, to.stated) {
            (Some(doubt), Some(degree)) if to.is_outside() => {
                let degree = degree as f64;
                1.2 * (1.0 - 1.0 / degree) / degree.sqrt().sqrt() + 0.5 * doubt
            }
            (Some(_), None) if to.is_outside() => 0.5,
            (Some(_), _) => 0.5 * self.search,
            (None, _) => self.by_links(from, to),
        };
        let is_homeward = from.is_outside() && !to.is_outside();
        rate.max(self.rebound * f64::from(is_homeward))
    }

    /// That rate with ids alone, were every entry a link.
    #[inline]
    fn by_links(self, from: Prospect, to: Prospect) -> f64 {
        let rate = |low, high| self.pace * self.by_coverage(low, high);
        match (from.links, to.links) {
            (0, 0) => rate(0.33, 0.9),
            (_, 0) => rate(0.33, 0.75),
            // A hub can have a single link from the core. Drawn by that alone, it would bring a
            // huge weight to all that is behind it; steps into it share that weight out.
            (0, to) => rate(0.3, 0.12) / f64::from(to).sqrt(),
            (from, to) => {
                let links = f64::from(from) * f64::from(to);
                rate(0.12, 0.03) / links.sqrt() + 0.5 * (self.search - AUDIT)
            }
        }
    }

    /// What the chances of the steps out of one node are divided by, if `expected` would be taken.
    /// Siblings are alike, so a large brood is worth less than its number, and a small one more.
    pub(super) fn damping(self, expected: f64) -> f64 {
        let (strong, weak) = (expected.sqrt().sqrt(), expected.sqrt().sqrt().sqrt());
        let damping = self
            .doubt
            .map_or(self.by_coverage(weak, strong), |_| (weak + strong) / 2.0);
        damping.max(0.5)
    }

    /// The part that steps from `from` have in the weight of `to`, against its direct rate.
    #[inline]
    pub(super) fn inward(self, from: Prospect, to: Prospect, anchored: bool) -> f64 {
        match self.doubt {
            Some(_) if anchored => 0.0,
            Some(doubt) if from.is_leaf() => doubt,
            Some(_) => 1.0,
            None => self.by_links(from, to),
        }
    }
}
