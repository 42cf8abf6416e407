//! Slow mixing: a walk that moves too slowly for its length, or rounds that have not settled.

use walkest_graph::{Map, NodeId};

use super::THRESHOLDS;
use crate::draw::Weighted;
use crate::variance::trend;
use crate::{Design, Doubt, Series};

/// Each chain is cut into this many stretches: a bit of a word each.
const STRETCHES: usize = u16::BITS as usize;
/// A shorter chain's stretches overlap for no worse reason than a triangle.
const LEAST_UNITS: usize = 8 * STRETCHES;

/// The doubt that the series of one part cast on every figure.
pub(crate) fn doubt<D: Weighted>(series: &[Series<D>]) -> Option<Doubt> {
    let is_rising = |one: &Series<D>| {
        let weights = || Vec::from_iter(one.units().map(|unit| unit.iter().map(D::weight).sum()));
        one.design() == Design::Rounds && trend(one.shares(), &weights()) > THRESHOLDS.trend_z
    };
    if series.iter().any(is_rising) {
        Some(Doubt::Growing)
    } else {
        mixes_slowly(series).then_some(Doubt::Lingering)
    }
}

/// Whether stretches of a chain share more nodes with those just after the next than with distant
/// ones. A walk that forgets where it was within a stretch shares as many with each.
///
/// It looks at no statistic, so it sees a road network or a chain of communities even where the
/// values along the walk look settled.
fn mixes_slowly<D: Weighted>(series: &[Series<D>]) -> bool {
    let mut shared = [0.0; STRETCHES];
    for chain in series
        .iter()
        .filter(|series| series.design() == Design::Chain)
    {
        let units = chain.units().len();
        if units < LEAST_UNITS {
            continue;
        }
        let mut stretches: Map<NodeId, u16> = Map::default();
        for (unit, draws) in chain.units().enumerate() {
            for node in draws.iter().filter_map(D::visited) {
                *stretches.entry(node).or_default() |= 1 << (unit * STRETCHES / units);
            }
        }
        for &within in stretches.values() {
            let lags = STRETCHES - (within.leading_zeros() + within.trailing_zeros()) as usize;
            for (lag, shared) in shared[..lags].iter_mut().enumerate() {
                *shared += f64::from((within & within >> lag).count_ones());
            }
        }
    }
    // The nodes that two stretches share, on average, when they are this far apart.
    let mean = |lags: std::ops::Range<usize>| {
        let pairs: usize = lags.clone().map(|lag| STRETCHES - lag).sum();
        shared[lags].iter().sum::<f64>() / pairs as f64
    };
    let (own, near, far) = (mean(0..1), mean(2..4), mean(6..STRETCHES));
    let (of_own, of_far, least) = THRESHOLDS.excess_overlap;
    near - far > (of_own * own).max(of_far * far).max(least)
}
