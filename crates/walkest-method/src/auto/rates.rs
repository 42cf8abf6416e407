//! Where a round spends its requests. Nothing here can bias an estimate: any positive rates give
//! the right expectation, and these were chosen for their variance.

use super::Tuning;
use super::access::{Access, LEAST_AUDIT};
use super::partition::Partition;
use super::tuning::interpolate;

/// The weight of what older rounds showed falls by this factor with each new one.
const DECAY: f64 = 0.7;

/// What is known of a node before it is fetched.
#[derive(Debug, Clone, Copy)]
pub(super) struct Prospect {
    /// The entries of the core that name it. With none, it is outside.
    pub(super) links: u32,
    /// The degree by which the round values it, which is positive.
    pub(super) stated: Option<usize>,
    /// Its conductance, if that is known already.
    pub(super) conductance: Option<f64>,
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
        self.stated.map_or(links, |d| d.saturating_sub(links))
    }

    /// Nodes of one stratum are alike in size, to within half an octave. It is below 64.
    #[inline]
    pub(super) fn stratum(self) -> usize {
        let size = self.promise() as u64 + u64::from(self.stated.is_some());
        size.clamp(1, u32::MAX.into()).pow(2).ilog2() as usize
    }
}

/// Sums over what rounds have met, from which the rates of the next are set.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Observed {
    /// The expected number of first draws, and what all that followed from them cost.
    pub(super) draws: f64,
    pub(super) cost: f64,
    /// Over the visits to outside nodes: 1, `1 / degree^2`, and the share of entries on the frontier.
    pub(super) visits: f64,
    pub(super) squares: f64,
    pub(super) exits: f64,
    /// The weight of the nodes counted, and the part of it that came from drawn ids.
    pub(super) weight: f64,
    pub(super) weight_by_ids: f64,
}

impl Observed {
    /// A weak first guess: a draw costs three requests, and an outside node has two neighbours.
    pub(super) const PRIOR: Self = Self {
        draws: 8.0,
        cost: 24.0,
        visits: 4.0,
        squares: 1.0,
        exits: 2.0,
        weight: 0.0,
        weight_by_ids: 0.0,
    };

    pub(super) fn add(&mut self, new: Self) {
        self.draws = DECAY * self.draws + new.draws;
        self.cost = DECAY * self.cost + new.cost.max(1.0);
        self.visits = DECAY * self.visits + new.visits;
        self.squares = DECAY * self.squares + new.squares;
        self.exits = DECAY * self.exits + new.exits;
        self.weight += new.weight;
        self.weight_by_ids += new.weight_by_ids;
    }

    /// About how many nodes a link to the outside stands for: the root mean square of `1 / degree`
    /// at its end, times the mean length of an excursion.
    fn nodes_a_link(self) -> f64 {
        match self.exits > 0.0 {
            true => (self.squares * self.visits).sqrt() / self.exits,
            false => 1.0,
        }
    }
}

/// The rates of one round, as multiples of its scale. They are fixed before it draws.
#[derive(Debug, Clone)]
pub(super) struct Rates {
    /// Whether weight passes along links at all. If not, drawn ids stand for the outside.
    pub(super) follows_links: bool,
    /// The rate at which each number of the id space is drawn.
    pub(super) uniform: f64,
    /// The rate at which stated degrees are checked, if they are used.
    pub(super) audit: Option<f64>,
    /// The rate of steps that can only find a node whose entries in the core are all one-way.
    search: f64,
    /// The least rate of a step from outside to the frontier. One that is turned back is a way in
    /// like any other, and would bring a huge weight if it were rare.
    rebound: f64,
    /// The least rate of any step.
    least: f64,
    outward: f64,
    homeward: f64,
    /// `k` to the power of the direct rate, for small `k`.
    powers: Vec<f64>,
    power: f64,
    pub(super) tuning: Tuning,
}

impl Rates {
    pub(super) fn new(
        tuning: &Tuning,
        (partition, access): (&Partition, &Access),
        observed: Observed,
        coverage: f64,
    ) -> Self {
        // Where nodes have many links and no leaves, a link stands for a small part of a node.
        let pace = (observed.nodes_a_link() / tuning.nodes_a_link).clamp(LEAST_AUDIT, 1.0);
        let rate = |low, high| pace * interpolate(low, high, pace * coverage);
        let power = match access.stated {
            Some(_) => tuning.stated_direct_power,
            None => interpolate(tuning.direct_power_low, tuning.direct_power_high, coverage),
        };
        let (strays, refusals) = partition.refusals();
        Self {
            follows_links: true,
            uniform: 0.0,
            audit: access.stated,
            search: LEAST_AUDIT + strays,
            rebound: tuning.audit_per_error * refusals.sqrt(),
            least: f64::from(access.links) * tuning.link_rate * pace,
            outward: rate(tuning.outward_low, tuning.outward_high),
            homeward: rate(tuning.homeward_low, tuning.homeward_high),
            powers: (0..256).map(|k| f64::from(k).powf(power)).collect(),
            power,
            tuning: *tuning,
        }
    }

    #[inline]
    fn power(&self, k: usize) -> f64 {
        let small = self.powers.get(k).copied();
        small.unwrap_or_else(|| (k as f64).powf(self.power))
    }

    /// The rate at which a frontier node is drawn.
    #[inline]
    pub(super) fn direct(&self, node: Prospect) -> f64 {
        let (Some(degree), Some(audit)) = (node.stated, self.audit) else {
            let rate = self.power(2 * node.links as usize + 1) / self.power(3);
            // Beside drawn ids, the frontier is worth a request only for its hubs.
            return if self.follows_links {
                rate
            } else {
                (rate - 1.0).max(LEAST_AUDIT)
            };
        };
        if !self.follows_links {
            return audit * self.tuning.completion_per_error;
        }
        // Its own value is known, so it is drawn for what lies behind it, or to check it. The more
        // of its links go to the core, the fewer of the rest leave the frontier.
        let (degree, links) = (degree as f64, f64::from(node.links));
        let discount = degree / (degree + self.tuning.stated_discount * links);
        let behind = self.power(node.promise()) * discount * node.conductance.unwrap_or(1.0);
        behind + (audit + self.least) * degree.sqrt()
    }

    /// The rate of a step from one node to another. It is never 0.
    #[inline]
    pub(super) fn step(&self, from: Prospect, to: Prospect) -> f64 {
        let rate = match (self.audit, to.stated) {
            (Some(audit), Some(degree)) if to.is_outside() => {
                let degree = degree as f64;
                let behind =
                    self.tuning.stated_outward * (1.0 - 1.0 / degree) / degree.sqrt().sqrt();
                let conductance = to.conductance.filter(|_| !to.is_leaf()).unwrap_or(1.0);
                let ratio = conductance / from.conductance.unwrap_or(1.0).max(conductance);
                behind * ratio + 0.5 * audit
            }
            (Some(_), None) if to.is_outside() => 0.5,
            (Some(_), _) => 0.5 * self.search,
            (None, _) => self.by_links(from, to),
        };
        let is_homeward = from.is_outside() && !to.is_outside();
        rate.max(self.rebound * f64::from(is_homeward))
            .max(self.least)
    }

    /// That rate with ids alone, were every entry a link.
    #[inline]
    fn by_links(&self, from: Prospect, to: Prospect) -> f64 {
        match (from.links, to.links) {
            (_, 0) => self.outward,
            // A hub can have a single link from the core. Drawn by that alone, it would bring a
            // huge weight to all that is behind it; steps into it share that weight out.
            (0, to) => self.homeward / f64::from(to).sqrt(),
            (from, to) => {
                let links = f64::from(from) * f64::from(to);
                let rate = self.tuning.sideways * self.homeward / links.sqrt();
                rate + 0.5 * (self.search - LEAST_AUDIT)
            }
        }
    }

    /// The rate of the steps out of a slot that has not been read.
    pub(super) fn unread(&self) -> f64 {
        self.audit
            .map_or(self.outward, |_| 0.5 * self.tuning.stated_outward)
    }

    /// What the chances of the steps out of one node are divided by, if `expected` would be taken.
    /// Such steps lead to nodes that are alike, so each further one tells less.
    pub(super) fn damping(&self, expected: f64) -> f64 {
        expected.powf(self.tuning.sibling_power).max(0.5)
    }

    /// The part that steps from `from` have in the weight of `to`, against its direct rate. For
    /// a slot that has not been read, `from` is `None`.
    #[inline]
    pub(super) fn inward(&self, from: Option<Prospect>, to: Prospect, anchored: bool) -> f64 {
        let unknown = Prospect {
            links: 0,
            stated: None,
            conductance: None,
        };
        let from = from.unwrap_or(unknown);
        from.conductance.unwrap_or(1.0)
            * match self.audit {
                Some(_) => f64::from(!anchored),
                None => self.by_links(from, to).max(self.least),
            }
    }
}
