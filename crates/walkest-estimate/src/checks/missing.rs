//! Informative missingness: values that are missing because of how their nodes were sampled.
//!
//! Leaving out the nodes with no value is right for a subgroup, or for values that the network
//! lacks. It is wrong for labels that were bought for part of this very sample.

use statrs::distribution::{ChiSquared, ContinuousCDF};
use walkest_graph::{Cache, Map, NodeId};

use super::THRESHOLDS;

/// The nodes are cut into this many classes by weight, on each side of the mean weight.
const CLASSES: f64 = 4.0;

/// Each node's total weight, and whether it has a value.
pub(crate) type Responses = Map<NodeId, (f64, bool)>;

/// Whether the nodes that have a value were picked from the sample, by their weight or their age.
/// `is_closed` says that no node outside the sample has one.
pub(crate) fn follows_sampling(
    cache: &Cache,
    responses: &Responses,
    is_closed: impl FnOnce() -> bool,
) -> bool {
    let fetched = cache.fetched().iter().filter_map(|v| responses.get(v));
    let in_order: Vec<_> = fetched.copied().filter(|node| node.0 > 0.0).collect();
    let valued = in_order.iter().filter(|node| node.1).count();
    (THRESHOLDS.least_hits..in_order.len()).contains(&valued)
        && (stops_early(&in_order, valued) || is_resampled(in_order, valued) && is_closed())
}

/// Whether the nodes fetched last have no value, though those before them often did.
fn stops_early(nodes: &[(f64, bool)], valued: usize) -> bool {
    let Some(last) = nodes.iter().rposition(|node| node.1) else {
        return false;
    };
    // Successive nodes are alike, so count the changes from a value to none, not the values.
    let runs = nodes.windows(2).filter(|w| w[0].1 && !w[1].1).count();
    let log_chance = runs.min(valued) as f64 * ((last + 1) as f64 / nodes.len() as f64).ln();
    let is_prefix = valued == last + 1 && 10 * valued < 9 * nodes.len();
    is_prefix || log_chance < THRESHOLDS.missingness.0.ln()
}

/// Whether the chance of a value does not fit a constant, and does fit resampling by weight.
fn is_resampled(mut nodes: Vec<(f64, bool)>, valued: usize) -> bool {
    nodes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mean_weight = nodes.iter().map(|node| node.0).sum::<f64>() / nodes.len() as f64;
    // Each class has weights half as large as the one before.
    let class = |weight: f64| {
        (weight / mean_weight)
            .log2()
            .floor()
            .clamp(-CLASSES, CLASSES)
    };
    let p_value = |chance: &dyn Fn(f64) -> f64| {
        let classes = nodes.chunk_by(|a, b| class(a.0) == class(b.0));
        let pearson = |nodes: &[(f64, bool)]| {
            let chances = || nodes.iter().map(|node| chance(node.0 / mean_weight));
            let excess = nodes.iter().filter(|node| node.1).count() as f64 - chances().sum::<f64>();
            excess * excess / (1.0 + chances().map(|p| p * (1.0 - p)).sum::<f64>())
        };
        let law = ChiSquared::new(classes.clone().count() as f64 - 1.0);
        law.map_or(1.0, |law| law.sf(classes.map(pearson).sum()))
    };
    let fits = |law: fn(f64) -> f64| {
        let expected = |rate: f64| {
            nodes
                .iter()
                .map(|n| law(rate * n.0 / mean_weight))
                .sum::<f64>()
        };
        // The law is concave, so this rises to the rate that gives as many values as there are.
        let step = |rate: f64, _| rate * valued as f64 / expected(rate);
        let rate = (0..20).fold(valued as f64 / nodes.len() as f64, step);
        p_value(&|weight| law(rate * weight)) > THRESHOLDS.missingness.1
    };
    // Systematic resampling, and resampling with replacement.
    p_value(&|_| valued as f64 / nodes.len() as f64) < THRESHOLDS.missingness.0
        && (fits(|due| due.min(1.0)) || fits(|due| -(-due).exp_m1()))
}
