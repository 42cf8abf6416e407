//! How often draws that are far apart in time touch each other.

use walkest_graph::{Graph, Map, NodeId};

use crate::checks::THRESHOLDS;
use crate::layout::Layout;
use crate::linear::Linear;
use crate::links::unfetched;
use crate::{Design, EstimateError, Sample};

/// Time is cut into this many slots, which span the longest series.
const SLOTS: usize = 32;
/// Series are told apart in this many classes. Two of one class count as one series, which only
/// leaves out more pairs.
const CLASSES: usize = 64;

/// What is counted to tell the size of a graph: the larger it is, the less two draws overlap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlap {
    /// Two draws are the same node. This needs the most draws, and no list.
    Repeats,
    /// Two draws are linked, which happens more often by about the mean degree.
    InducedEdges,
    /// Two draws list the same node. It works on the smallest samples, but hubs make it noisy, and
    /// it needs every listed node to be public.
    CommonNeighbors,
}

impl Overlap {
    /// The power of the degree whose total over nodes is the overlap of all pairs of nodes.
    fn power(self) -> i32 {
        match self {
            Self::Repeats => 0,
            Self::InducedEdges => 1,
            Self::CommonNeighbors => 2,
        }
    }
}

/// When a draw was made: the class of its series, and its slot.
type Time = (usize, usize);

#[derive(Debug, Clone, Copy)]
struct Timed {
    node: NodeId,
    time: Time,
    batch: usize,
    weight: f64,
    /// Raised to the power that the overlap calls for.
    degree: f64,
}

/// Weights by time, to be paired with a draw's.
struct Partners {
    margin: Margin,
    /// By class and slot; then by slot alone.
    cells: Vec<[f64; SLOTS]>,
    all: [f64; SLOTS],
    touched: Vec<Time>,
}

/// Which pairs of draws count as independent, in slots: the safety margin of Kurant et al.
#[derive(Debug, Clone, Copy)]
struct Margin {
    /// The least distance within one series.
    lag: usize,
    /// The head of each series that is left out. Chains that share a start, or were split from one
    /// another, are at least this far apart after it.
    head: usize,
}

impl Partners {
    fn new(margin: Margin) -> Self {
        Self {
            margin,
            cells: vec![[0.0; SLOTS]; CLASSES],
            all: [0.0; SLOTS],
            touched: Vec::new(),
        }
    }

    fn add(&mut self, (class, slot): Time, weight: f64) {
        self.cells[class][slot] += weight;
        self.all[slot] += weight;
        self.touched.push((class, slot));
    }

    fn clear(&mut self) {
        for (class, slot) in self.touched.drain(..) {
            (self.cells[class][slot], self.all[slot]) = (0.0, 0.0);
        }
    }

    /// The weight that is far enough from `time`.
    fn of(&self, (class, slot): Time) -> f64 {
        let far = |other: usize| match other.abs_diff(slot) < self.margin.lag {
            true => self.all[other] - self.cells[class][other],
            false => self.all[other],
        };
        (0..SLOTS).map(far).sum()
    }
}

/// The number of nodes, from the overlaps of the pairs of draws that are far apart in time, and
/// how many equal batches those overlaps are worth; `None` if there are none.
/// With `check`, an induced edge counts only if both ends list it.
pub(crate) fn nodes(
    sample: &Sample,
    graph: &impl Graph,
    overlap: Overlap,
    check: bool,
) -> Result<Option<(Linear, f64)>, EstimateError> {
    let layout = Layout::new(sample);
    let (mut draws, margin) = timed(sample, &layout, graph, overlap)?;
    let sum = |terms: Vec<(usize, f64)>| {
        let mut sum = Linear::sum(layout.batches(), terms);
        // A batch is in a pair as its first member, and as its second.
        sum.influence.iter_mut().for_each(|part| *part *= 2.0);
        sum
    };
    let expected = sum(expected(&draws, margin));
    draws.sort_by_key(|draw| (draw.node, draw.time));
    let observed = sum(observed(&draws, margin, graph, overlap, check)?);
    let squares: f64 = observed.influence.iter().map(|x| x * x).sum();
    let batches = (2.0 * observed.value).powi(2) / squares;
    Ok((observed.value > 0.0).then(|| (&expected / &observed, batches)))
}

/// The draws that may be paired. Stated ones have no list, so they count only as repeats.
fn timed(
    sample: &Sample,
    layout: &Layout,
    graph: &impl Graph,
    overlap: Overlap,
) -> Result<(Vec<Timed>, Margin), EstimateError> {
    let all = sample.series();
    let all = &all[..all.partition_point(|one| one.design() != Design::Imputed)];
    let longest = all.iter().map(|one| one.units().len()).fold(1, usize::max);
    let slots = |steps: usize| (steps * SLOTS).div_ceil(longest);
    let chains = all.iter().filter(|one| one.design() == Design::Chain);
    let steps = THRESHOLDS.safety_margin;
    let margin = match chains.count() {
        0 => Margin { lag: 1, head: 0 },
        1 => Margin {
            lag: 1 + slots(steps).min(SLOTS / 4),
            head: 0,
        },
        _ => Margin {
            lag: 1 + slots(steps),
            head: slots(steps / 2).min(SLOTS / 4),
        },
    };
    let mut draws = Vec::new();
    for (index, series) in all.iter().enumerate() {
        for (unit, members) in series.units().enumerate() {
            let time = (index % CLASSES, unit * SLOTS / longest);
            for draw in members.iter().filter(|draw| {
                (!draw.stated || overlap == Overlap::Repeats) && time.1 >= margin.head
            }) {
                let degree = match overlap {
                    Overlap::Repeats => 1,
                    _ => graph.degree(draw.node).map_err(unfetched)?,
                };
                draws.push(Timed {
                    node: draw.node,
                    time,
                    batch: layout.batch(index, unit),
                    weight: draw.weight,
                    degree: (degree as f64).powi(overlap.power()),
                });
            }
        }
    }
    Ok((draws, margin))
}

/// By batch, the weighted overlap that the pairs would have in a graph of one node.
fn expected(draws: &[Timed], margin: Margin) -> Vec<(usize, f64)> {
    let (mut weights, mut degrees) = (Partners::new(margin), Partners::new(margin));
    for draw in draws {
        weights.add(draw.time, draw.weight);
        degrees.add(draw.time, draw.weight * draw.degree);
    }
    let mut terms = Vec::with_capacity(draws.len());
    for draws in draws.chunk_by(|a, b| a.time == b.time) {
        let (weight, degree) = (weights.of(draws[0].time), degrees.of(draws[0].time));
        let term = |draw: &Timed| {
            (
                draw.batch,
                draw.weight * (degree + draw.degree * weight) / 2.0,
            )
        };
        terms.extend(draws.iter().map(term));
    }
    terms
}

/// By batch, the weighted overlap that the pairs have. `draws` are sorted by node and time.
fn observed(
    draws: &[Timed],
    margin: Margin,
    graph: &impl Graph,
    overlap: Overlap,
    check: bool,
) -> Result<Vec<(usize, f64)>, EstimateError> {
    let by_time = |visits: &[Timed]| -> Vec<(Time, f64)> {
        let times = visits.chunk_by(|a, b| a.time == b.time);
        let sum = |same: &[Timed]| (same[0].time, same.iter().map(|draw| draw.weight).sum());
        times.map(sum).collect()
    };
    let nodes = || draws.chunk_by(|a, b| a.node == b.node);
    // What a draw is paired with on naming each node: its visits, or those of all that list it.
    let mut targets: Map<NodeId, Vec<(Time, f64)>> = Map::default();
    for visits in nodes() {
        let (node, weights) = (visits[0].node, by_time(visits));
        let keys = match overlap {
            Overlap::CommonNeighbors => graph.neighbors(node).map_err(unfetched)?,
            _ => &[node],
        };
        for &key in keys {
            targets.entry(key).or_default().extend(&weights);
        }
    }
    for weights in targets.values_mut().filter(|weights| weights.len() > SLOTS) {
        weights.sort_by_key(|&(time, _)| time);
        weights.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
    }

    let (mut partners, mut terms) = (Partners::new(margin), Vec::with_capacity(draws.len()));
    for visits in nodes() {
        let node = visits[0].node;
        let named = match overlap {
            Overlap::Repeats => &[node],
            _ => graph.neighbors(node).map_err(unfetched)?,
        };
        for (&other, weights) in named.iter().filter_map(|v| targets.get_key_value(v)) {
            if !check || graph.linked(node, other).map_err(unfetched)? {
                weights.iter().for_each(|&(time, w)| partners.add(time, w));
            }
        }
        for same in visits.chunk_by(|a, b| a.time == b.time) {
            let found = partners.of(same[0].time);
            terms.extend(same.iter().map(|draw| (draw.batch, draw.weight * found)));
        }
        partners.clear();
    }
    Ok(terms)
}
