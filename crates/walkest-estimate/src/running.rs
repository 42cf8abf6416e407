//! A mean with an interval, in bounded memory.

use walkest_diagnostics::Moments;
use walkest_graph::NodeId;

use crate::layout::Layout;
use crate::terms::{Term, Terms, checked};
use crate::{Design, Estimate, EstimateError, Value};

/// A chain that has filled this many blocks joins them in pairs.
const BLOCKS: usize = 2048;

/// One chain's draws, in blocks of equal length.
#[derive(Debug, Clone, Default)]
struct Blocks {
    full: Vec<Moments>,
    /// The block being filled, and how many draws it has had.
    last: (Moments, u64),
    /// A full block has had 2 to this power.
    doublings: u32,
}

impl Blocks {
    fn end_draw(&mut self) {
        self.last.1 += 1;
        if self.last.1 >> self.doublings > 0 {
            self.full.push(std::mem::take(&mut self.last).0);
        }
        if self.full.len() == BLOCKS {
            let join = |&[mut first, second]: &[Moments; 2]| {
                first.merge(&second);
                first
            };
            self.full = self.full.as_chunks().0.iter().map(join).collect();
            self.doublings += 1;
        }
    }

    fn all(&self) -> Vec<Moments> {
        let last = (self.last.1 > 0).then_some(self.last.0);
        self.full.iter().copied().chain(last).collect()
    }
}

/// The weighted mean `sum w f / sum w` of a stream of draws, with its interval.
///
/// Choose it over [`Sample::mean`](crate::Sample::mean) for a walk that is too long to keep. It has
/// the same interval, and every check that needs no nodes, in at most 128 KiB for each chain. Values are measured from the
/// first, so an offset of 1e9 costs no accuracy. It costs no query.
///
/// ```
/// use walkest_estimate::RunningMean;
/// use walkest_graph::{NodeId, Stream, generate};
/// use walkest_walk::{Stationary, walkers::NonBacktracking};
///
/// let graph = generate::barabasi_albert(10_000, 3, 1)?;
/// let mut all = RunningMean::new();
/// for chain in 0..4 {
///     let mut degree = RunningMean::new();
///     let mut visits = NonBacktracking.visits(NodeId(0), Stream::new(1, chain)).burn_in(100);
///     for visit in visits.iter(&graph).take(20_000) {
///         degree.push(graph.list(visit.node).len(), visit.weight)?;
///     }
///     all.merge(degree);
/// }
/// assert!((all.estimate()?.value - 6.0).abs() < 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct RunningMean {
    own: Blocks,
    merged: Vec<Blocks>,
    /// Whether any value was other than 0 and 1.
    is_measure: bool,
}

impl RunningMean {
    /// An accumulator of one chain, which has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the chain's next draw. A missing value is left out of the mean.
    ///
    /// # Errors
    /// If the value or the weight is not finite, or the weight is negative. Nothing is then added.
    pub fn push(&mut self, value: impl Value, weight: f64) -> Result<(), EstimateError> {
        if !(0.0..f64::INFINITY).contains(&weight) {
            return Err(EstimateError::BadArgument(
                "a weight must be finite, and not negative",
            ));
        }
        if let Some(value) = checked(value)? {
            self.own.last.0.push_weighted(value, weight);
            self.is_measure |= value != 0.0 && value != 1.0;
        }
        self.own.end_draw();
        Ok(())
    }

    /// Adds the chains of `other`, whose weights must be on the same scale. Later draws still go
    /// to this accumulator's own chain.
    pub fn merge(&mut self, other: Self) {
        self.merged.push(other.own);
        self.merged.extend(other.merged);
        self.is_measure |= other.is_measure;
    }

    /// The mean so far. For values that are all 0 or 1 it is a share.
    ///
    /// # Errors
    /// If there was no draw, none had a value, or the sums overflow.
    pub fn estimate(&self) -> Result<Estimate, EstimateError> {
        let chains = std::iter::once(&self.own).chain(&self.merged);
        let chains: Vec<_> = chains.map(Blocks::all).collect();
        if chains.iter().all(Vec::is_empty) {
            return Err(EstimateError::NoSamples);
        }
        let mut terms = Terms::new(Layout::of_units(Design::Chain, chains.iter().map(Vec::len)));
        let mut whole = Moments::new();
        for (series, blocks) in chains.iter().enumerate() {
            for (unit, block) in blocks.iter().enumerate().filter(|(_, b)| b.count() > 0) {
                whole.merge(block);
                terms.terms.push(Term {
                    batch: terms.layout.batch(series, unit),
                    source: NodeId(terms.terms.len() as u32),
                    weight: block.weight(),
                    item: block.mean().map_err(|_| EstimateError::NotFinite)?,
                });
            }
        }
        if self.is_measure {
            // The blocks' means vary less than the values do.
            let mean = terms.measure()?;
            let sizes = whole.variance().ok().zip(mean.standard_error);
            let size = sizes.map(|(variance, error)| variance / (error * error));
            Ok(Estimate {
                effective_size: size.filter(|size| size.is_normal()),
                ..mean
            })
        } else {
            terms.share(whole.effective_count())
        }
    }
}
