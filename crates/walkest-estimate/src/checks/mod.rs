//! The checks behind the doubts, and their thresholds.
//!
//! A check of the crawl or of a whole sample has a module here. One that reads a figure's influence
//! by batch stands beside the variance of its design.

pub(crate) mod auxiliary;
pub(crate) mod connectivity;
pub(crate) mod mixing;

/// Every number that decides a doubt, or widens an interval. Those that are not the literature's
/// were fitted with the coverage benchmark.
#[derive(Debug)]
pub(crate) struct Thresholds {
    /// With fewer degrees of freedom, a variance is little more than a guess.
    pub(crate) least_freedom: f64,
    /// A figure that rests on fewer draws, or batches, has no normal error: the textbook `np >= 10`.
    pub(crate) least_hits: usize,
    /// Fewer lists say nothing of a graph's shape.
    pub(crate) least_lists: usize,
    /// A part of a pool with less of the weight raises no doubt, and its whole effect counts as error.
    pub(crate) minor_share: f64,

    /// Chains with fewer steps than the first give no interval, and than the second no reliable one.
    pub(crate) least_steps: (f64, f64),
    /// The least and the most cosine terms in the variance of chains.
    pub(crate) cosines: (usize, usize),
    /// The steps that each cosine term takes.
    pub(crate) units_a_cosine: f64,
    /// Chains may share a start, whose bias does not shrink as more are added. So each needs this
    /// many steps for each chain, or the second number if that is less, times its autocorrelation time.
    pub(crate) chain_length: (f64, f64),
    /// The longest autocorrelation time, in batches. It leaves about 20 independent stretches.
    pub(crate) autocorrelation_time: f64,
    /// The standard errors by which the head of a walk may differ from the rest of it.
    pub(crate) geweke_z: f64,
    /// The shares of each chain's head that are dropped in turn, while it is unlike the rest. A
    /// longer stretch that differs is no transient, but a part of the graph.
    pub(crate) burn_ins: [f64; 2],

    /// The least and the most by which the standard error of rounds is multiplied.
    pub(crate) inflation: (f64, f64),
    /// The largest residual of the rounds over the median one, at which the inflation starts to rise
    /// and at which it stops. The first is what some thirty normal errors give.
    pub(crate) outlier: (f64, f64),

    /// Past this relative standard error, induced edges are few enough to try common neighbours.
    pub(crate) rough_size: f64,
    /// Past this one, a size rests on a handful of overlaps.
    pub(crate) guessed_size: f64,
    /// The equal batches, of 128, that the links of hubs must be worth in a figure that they decide.
    pub(crate) hub_batches: f64,

    /// In a small world the frontier is shrinking by the time that it has this few nodes for each
    /// list fetched.
    pub(crate) thin_frontier: f64,
    /// A walk that meets its own distant past this often would have met the other walks many more
    /// times, were they all in one well-connected graph.
    pub(crate) returns: usize,

    /// A stated value is wrong if it is off by more than this share. A count may move a little
    /// between two answers.
    pub(crate) stated_tolerance: f64,
    /// Stated values are not used if more than this share of them is wrong.
    pub(crate) wrongly_stated: f64,
}

pub(crate) const THRESHOLDS: Thresholds = Thresholds {
    least_freedom: 5.0,
    least_hits: 10,
    least_lists: 50,
    minor_share: 0.2,
    least_steps: (8.0, 100.0),
    cosines: (7, 12),
    units_a_cosine: 80.0,
    chain_length: (2.0, 200.0),
    autocorrelation_time: 6.0,
    geweke_z: 4.0,
    burn_ins: [0.125, 0.25],
    inflation: (1.1, 1.6),
    outlier: (3.5, 7.5),
    rough_size: 0.25,
    guessed_size: 0.5,
    hub_batches: 32.0,
    thin_frontier: 0.75,
    returns: 3,
    stated_tolerance: 0.25,
    wrongly_stated: 0.04,
};
