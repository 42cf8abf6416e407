//! The mean length of a shortest path.

use walkest_graph::{Choose, Csr, Graph, Map, NodeId, Stream};

use crate::interval::Spread;
use crate::layout::Layout;
use crate::links::unfetched;
use crate::terms::{Term, Terms};
use crate::{Design, Estimate, EstimateError, Level};

/// The list entries that a census may read, which takes a few seconds.
const WORK: u64 = 1_000_000_000;
/// The sources of one sweep: a bit of a word each.
const SOURCES: usize = u64::BITS as usize;

/// The weighted mean of `units`, and its error.
fn weighted_mean(
    level: Level,
    design: Design,
    units: impl ExactSizeIterator<Item = (f64, f64)>,
) -> Result<(f64, Spread), EstimateError> {
    let mut terms = Terms::new(Layout::of_units(design, [units.len()]));
    terms.layout.level = level;
    for (unit, (item, weight)) in units.enumerate() {
        terms.terms.push(Term {
            batch: terms.layout.batch(0, unit),
            source: NodeId(unit as u32),
            weight,
            item,
        });
    }
    let mean = &terms.sum(|&x| x) / &terms.weight()?;
    Ok((mean.value, terms.layout.spread(&mean)))
}

/// The mean of the distances between pairs of different nodes, each drawn uniformly from a sample.
///
/// Each distance comes with the places of its two nodes in the sample, so that the interval allows
/// for the sample's own error as well. Pair only nodes that a walk met far apart in time, since the
/// others lie close. The cost is that of a [`PathSearch`](crate::PathSearch) for each pair. It is
/// one of the aggregates of Aduri's thesis (University of Texas at Arlington, 2015).
///
/// ```
/// let pairs = [([0, 40], 3), ([10, 70], 4), ([90, 20], 4), ([60, 30], 5)];
/// assert_eq!(walkest_estimate::mean_distance(&pairs)?.value, 4.0);
/// # Ok::<(), walkest_estimate::EstimateError>(())
/// ```
///
/// # Errors
/// If there is no distance.
pub fn mean_distance(pairs: &[([usize; 2], u32)]) -> Result<Estimate, EstimateError> {
    mean_distance_at(Level::default(), pairs)
}

pub(crate) fn mean_distance_at(
    level: Level,
    pairs: &[([usize; 2], u32)],
) -> Result<Estimate, EstimateError> {
    pairs.first().ok_or(EstimateError::NoSamples)?;
    let ends =
        |&(places, distance): &([usize; 2], u32)| places.map(|place| (place, f64::from(distance)));
    let mut ends: Vec<_> = pairs.iter().flat_map(ends).collect();
    ends.sort_by_key(|&(place, _)| place);
    let (mean, mut spread) =
        weighted_mean(level, Design::Chain, ends.iter().map(|&(_, x)| (x, 1.0)))?;

    // A stretch of the sample moves both ends' share of the mean. That counts each pair's own noise twice.
    let deviation = |&(_, distance): &(_, u32)| (f64::from(distance) - mean) / pairs.len() as f64;
    let noise: f64 = pairs.iter().map(|pair| deviation(pair).powi(2)).sum();
    spread.variance = (4.0 * spread.variance - noise).max(noise);
    Ok(spread.symmetric(mean)?.at_least(1.0))
}

/// The mean distance between those pairs of `nodes` that links among them connect. It costs no query.
///
/// It searches from 64 nodes at a time, in a random order. It is exact unless that takes more than
/// a billion steps, as it does past some 20,000 nodes; the searches made then give an interval.
///
/// ```
/// let ring = walkest_graph::generate::cycle(5)?;
/// let nodes: Vec<_> = ring.nodes().collect();
/// assert_eq!(walkest_estimate::census_distance(&nodes, &ring)?.value, 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If no two nodes are linked, or `graph` lacks the list of one.
pub fn census_distance(nodes: &[NodeId], graph: &impl Graph) -> Result<Estimate, EstimateError> {
    census_distance_at(Level::default(), nodes, graph)
}

pub(crate) fn census_distance_at(
    level: Level,
    nodes: &[NodeId],
    graph: &impl Graph,
) -> Result<Estimate, EstimateError> {
    let places: Map<NodeId, u32> = nodes.iter().copied().zip(0..).collect();
    let mut edges = Vec::new();
    for (&node, here) in nodes.iter().zip(0..) {
        for other in graph.neighbors(node).map_err(unfetched)? {
            if let Some(&there) = places.get(other).filter(|&&there| there < here)
                && graph.linked(node, *other).map_err(unfetched)?
            {
                edges.push((here, there));
            }
        }
    }
    let graph = Csr::from_edges(nodes.len(), &edges).map_err(|_| {
        EstimateError::BadArgument("a census of distances holds fewer than 2^31 edges")
    })?;

    let (mut sources, mut stream) = (graph.nodes().collect::<Vec<_>>(), Stream::new(0, 0));
    for end in (1..sources.len()).rev() {
        sources.swap(end, stream.index(end + 1));
    }
    let (mut sums, mut work) = (Vec::new(), 0);
    for sources in sources.chunks(SOURCES) {
        if work > WORK {
            break;
        }
        sums.extend(&sweep(&graph, sources, &mut work)[..sources.len()]);
    }
    let design = if sums.len() == nodes.len() {
        Design::Exact
    } else {
        Design::Independent
    };
    let mean = |(total, count): (u64, u64)| (total as f64 / count.max(1) as f64, count as f64);
    let (mean, spread) = weighted_mean(level, design, sums.into_iter().map(mean))?;
    spread.symmetric(mean)
}

/// For each source, the sum of its distances to the nodes that it reaches, and their number.
fn sweep(graph: &Csr, sources: &[NodeId], work: &mut u64) -> [(u64, u64); SOURCES] {
    let (mut seen, mut arriving) = (
        vec![0_u64; graph.node_count()],
        vec![0_u64; graph.node_count()],
    );
    let mut frontier: Vec<_> = sources
        .iter()
        .zip(0..)
        .map(|(&node, bit)| (node, 1_u64 << bit))
        .collect();
    frontier
        .iter()
        .for_each(|&(node, bit)| seen[node.index()] = bit);
    let (mut sums, mut reached, mut distance) = ([(0, 0); SOURCES], Vec::new(), 0);
    while !frontier.is_empty() {
        distance += 1;
        for (node, searches) in frontier.drain(..) {
            *work += graph.list(node).len() as u64;
            for &next in graph.list(node) {
                let new = searches & !seen[next.index()];
                if new != 0 && arriving[next.index()] == 0 {
                    reached.push(next);
                }
                arriving[next.index()] |= new;
            }
        }
        for node in reached.drain(..) {
            let mut searches = std::mem::take(&mut arriving[node.index()]);
            seen[node.index()] |= searches;
            frontier.push((node, searches));
            *work += u64::from(searches.count_ones()) / 2;
            while searches != 0 {
                let sum = &mut sums[searches.trailing_zeros() as usize];
                *sum = (sum.0 + distance, sum.1 + 1);
                searches &= searches - 1;
            }
        }
    }
    sums
}
