//! Bottlenecks: parts of the fetched graph that a walk takes far too long to leave.
//!
//! Let `c` be the share of all fetched entries that lead out of the fetched nodes. By Kac's formula,
//! a walk in a graph that mixes fast leaves them within about `1 / c` steps, from anywhere. Short
//! walks over the cache, which cost nothing, find the *traps* where it takes far longer. Many small
//! ones average out. A few large ones mean, as in Good and Turing's argument, that others were missed.

use walkest_graph::{Cache, Choose, Graph, Map, NodeId, Stream};

use super::THRESHOLDS;
use super::connectivity::{join, root};
use crate::Sample;

/// The least and the most walks. There are fewer where each takes longer.
const PROBES: (f64, f64) = (128.0, 1024.0);
/// No walk is followed for longer.
const MOST_STEPS: usize = 4000;

/// Whether a few traps hold much of what was fetched, or much of the weight of `sample`.
pub(crate) fn has_traps(cache: &Cache, sample: &Sample) -> bool {
    let list = |node| cache.neighbors(node).unwrap_or_default();
    let entries = cache.fetched().iter().flat_map(|&node| list(node));
    let count = |(exits, all), &to| (exits + f64::from(list(to).is_empty()), all + 1.0);
    let (exits, all) = entries.fold((0.0, 0.0), count);
    let (conductance, (closed, open)) = (exits / all, THRESHOLDS.trapped_time);
    let by_count = closed + conductance * (open - closed);
    let by_weight = THRESHOLDS.weighted_trapped_time;
    let (mut places, mut nodes) = (Map::default(), Vec::<(NodeId, f64)>::new());
    for draw in sample.draws().filter(|draw| !draw.stated) {
        let place = *places.entry(draw.node).or_insert(nodes.len());
        nodes.resize(nodes.len().max(place + 1), (draw.node, 0.0));
        nodes[place].1 += draw.weight;
    }
    conductance * MOST_STEPS as f64 > THRESHOLDS.trap_steps
        && (trapped_time(cache, &nodes, conductance, |_| 1.0) > by_count
            || trapped_time(cache, &nodes, conductance, |weight| weight.max(0.0)) > by_weight)
}

/// `sqrt(sum t_g^2)` over the traps `g`, where `t_g` is the mean time that a walk spends in `g`, in
/// units of `1 / conductance`. It starts at one of `nodes`, by the `chance` of that node's weight.
fn trapped_time(
    cache: &Cache,
    nodes: &[(NodeId, f64)],
    conductance: f64,
    chance: fn(f64) -> f64,
) -> f64 {
    let probes = (8.0 * PROBES.1 * conductance).clamp(PROBES.0, PROBES.1);
    let spacing = nodes.iter().map(|node| chance(node.1)).sum::<f64>() / probes;
    let long = (THRESHOLDS.trap_steps / conductance) as usize;

    // Long walks that share a node are in one trap.
    let (mut finders, mut parents, mut times) = (Map::default(), Vec::new(), Vec::new());
    let (mut stream, mut due, mut path) = (Stream::new(0, 0), 0.5, Vec::new());
    for &(start, weight) in nodes.iter().filter(|_| spacing.is_normal()) {
        due += chance(weight) / spacing;
        while due >= 1.0 {
            due -= 1.0;
            walk(
                cache,
                start,
                MOST_STEPS.min(16 * long),
                &mut stream,
                &mut path,
            );
            if path.len() > long {
                let probe = parents.len();
                parents.push(probe);
                times.push(path.len() as f64 * conductance / probes);
                for &node in &path {
                    join(&mut parents, *finders.entry(node).or_insert(probe), probe);
                }
            }
        }
    }
    let mut by_trap = vec![0.0; times.len()];
    for (probe, time) in times.into_iter().enumerate() {
        by_trap[root(&mut parents, probe)] += time;
    }
    by_trap.iter().map(|time| time * time).sum::<f64>().sqrt()
}

/// A simple walk from `node`, until it leaves the fetched lists or has taken `most` steps.
fn walk(cache: &Cache, mut node: NodeId, most: usize, stream: &mut Stream, path: &mut Vec<NodeId>) {
    path.clear();
    while let Ok(list @ [_, ..]) = cache.neighbors(node)
        && path.len() < most
    {
        path.push(node);
        node = list[stream.index(list.len())];
    }
}
