//! The checks behind the doubts, and their thresholds.
//!
//! A check of the crawl or of a whole sample has a module here. One that reads a figure's influence
//! by batch stands beside the variance of its design.

pub(crate) mod auxiliary;
mod bottlenecks;
pub(crate) mod connectivity;
pub(crate) mod missing;
pub(crate) mod mixing;
pub(crate) mod reciprocity;
mod tails;

/// Every number that decides a doubt, or widens an interval. Those that are not the literature's
/// were fitted with the coverage benchmark.
#[derive(Debug)]
pub(crate) struct Thresholds {
    /// With fewer degrees of freedom, a variance is little more than a guess.
    pub(crate) doubted_freedom: f64,
    /// The least that independent draws must have, and that their kurtosis can leave them.
    pub(crate) least_freedom: f64,
    /// A figure that rests on fewer draws, or batches, has no normal error: the textbook `np >= 10`.
    pub(crate) least_hits: usize,
    /// A group with more members in the sample is not rare, however uneven their weights.
    pub(crate) common_hits: usize,
    /// Fewer lists say nothing of a graph's shape.
    pub(crate) least_lists: usize,
    /// A part of a pool with less of the weight raises no doubt, and its whole effect counts as error.
    pub(crate) minor_share: f64,
    /// The standard error of an imputation, as a share of all that it moves a figure.
    pub(crate) imputation_error: f64,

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
    /// Stretches of a walk that are near in time may share more nodes than distant ones do: by this
    /// share of their own nodes, this share of what distant ones share, or this many nodes.
    pub(crate) excess_overlap: (f64, f64, f64),
    /// The shares of each chain's head that are dropped in turn, while it is unlike the rest. A
    /// longer stretch that differs is no transient, but a part of the graph.
    pub(crate) burn_ins: [f64; 2],

    /// The least and the most by which the standard error of rounds is multiplied.
    pub(crate) inflation: (f64, f64),
    /// The largest residual of the rounds over the median one, at which the inflation starts to rise
    /// and at which it stops. The first is what some thirty normal errors give.
    pub(crate) outlier: (f64, f64),
    /// The standard errors by which the rounds' estimates of the size may rise with time.
    pub(crate) trend_z: f64,

    /// Draws of a walk that are fewer steps apart are not compared for a size, unless it is short.
    pub(crate) safety_margin: usize,
    /// Past this relative standard error, induced edges are few enough to try common neighbours.
    pub(crate) rough_size: f64,
    /// Past this one, a size rests on a handful of overlaps.
    pub(crate) guessed_size: f64,
    /// So it does if the overlaps are worth fewer equal batches than this. A pair is in two.
    pub(crate) overlap_batches: f64,
    /// Past this relative standard error, a size from rounds rests on a few heavy weights.
    pub(crate) guessed_total: f64,
    /// A total from rounds is usually low, by more the rougher it is. With the relative standard error
    /// `e` of the size, its interval reaches up by a further share `size_skew * e^2`.
    pub(crate) size_skew: f64,
    /// The share of the batches that the links of hubs must be worth in a figure that they decide.
    pub(crate) hub_batches: f64,

    /// In a small world the frontier is shrinking by the time that it has this few nodes for each
    /// list fetched, and at its widest it has more than the second number.
    pub(crate) thin_frontier: (f64, f64),
    /// A walk is trapped if it stays among the fetched nodes this many times as long as Kac's formula says.
    pub(crate) trap_steps: f64,
    /// The most time in a few traps from any draw, in the same unit: if no entry leads out, and if
    /// all do. The more has been fetched, the less room is left for traps that were missed.
    pub(crate) trapped_time: (f64, f64),
    /// The same from a draw that is picked by its weight.
    pub(crate) weighted_trapped_time: f64,
    /// A walk that meets its own distant past this often would have met the other walks many more
    /// times, were they all in one well-connected graph.
    pub(crate) returns: usize,

    /// A stated value is wrong if it is off by more than this share. A count may move a little
    /// between two answers.
    pub(crate) stated_tolerance: f64,
    /// Stated values are not used if more than this share of them is wrong.
    pub(crate) wrongly_stated: f64,
    /// Nor are they if fewer could be checked, leaving aside a value that most nodes have.
    pub(crate) least_audited: usize,
    /// If at least this share of them is wrong, every round meets errors, and the variance shows them.
    pub(crate) dense_errors: f64,
    /// Rarer errors are taken to be this many times as common as they were found to be.
    pub(crate) unaudited_errors: f64,

    /// The share of entries that may go unreturned, as when links change during a crawl.
    pub(crate) one_way: f64,
    /// Fewer faulty entries or lists than this are no pattern.
    pub(crate) least_failures: usize,

    /// The tail is the largest `tail_size * sqrt(n)` of `n` terms.
    pub(crate) tail_size: f64,
    /// The Pareto shape at which an interval starts to widen, and that at which it is doubted.
    /// Pareto-smoothed importance sampling has its limit at 0.7.
    pub(crate) pareto_shape: (f64, f64),
    /// What is taken off the shape if the largest values are at least twice as likely to be drawn,
    /// or give less than a quarter of the largest terms.
    pub(crate) favoured_shape: f64,

    /// The p-value under which values are not missing at random, and that over which their pattern
    /// fits resampling.
    pub(crate) missingness: (f64, f64),
}

pub(crate) const THRESHOLDS: Thresholds = Thresholds {
    doubted_freedom: 3.0,
    least_freedom: 5.0,
    least_hits: 10,
    common_hits: 100,
    least_lists: 50,
    minor_share: 0.2,
    imputation_error: 0.6,
    least_steps: (8.0, 100.0),
    cosines: (7, 12),
    units_a_cosine: 80.0,
    chain_length: (2.0, 200.0),
    autocorrelation_time: 6.0,
    geweke_z: 4.0,
    excess_overlap: (0.025, 0.3, 0.5),
    burn_ins: [0.125, 0.25],
    inflation: (1.1, 1.6),
    outlier: (3.5, 7.5),
    trend_z: 3.5,
    safety_margin: 64,
    rough_size: 0.25,
    guessed_size: 0.5,
    overlap_batches: 7.0,
    guessed_total: 0.25,
    size_skew: 13.0,
    hub_batches: 0.25,
    thin_frontier: (0.75, 0.15),
    trap_steps: 4.0,
    trapped_time: (0.48, 0.22),
    weighted_trapped_time: 1.3,
    returns: 3,
    stated_tolerance: 0.25,
    wrongly_stated: 0.04,
    least_audited: 5,
    dense_errors: 0.15,
    unaudited_errors: 4.0,
    one_way: 0.1,
    least_failures: 3,
    tail_size: 2.0,
    pareto_shape: (0.2, 0.65),
    favoured_shape: 0.35,
    missingness: (1e-4, 0.01),
};
