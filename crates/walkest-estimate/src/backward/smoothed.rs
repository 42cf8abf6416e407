//! Forward probabilities, smoothed over the fetched part of a graph.

use walkest_graph::{Graph, NodeId};

use super::guide::LONGEST_LIST;
use super::{ExactLaw, OrderedSet, StepRule};

/// Further from the known law than this, the probabilities are too even to be worth following.
const DEPTH: usize = 8;
/// The least share of a step left unguided. It keeps every entry possible, as it must be where a
/// list is one-way, and bounds the harm of a wrong guess.
const LEAST_FLOOR: f64 = 0.3;

/// Guesses at `p_k(v) / mass(v)` for the fetched nodes and their neighbours.
#[derive(Debug, Clone)]
pub(super) struct Smoothed {
    first_step: u32,
    nodes: OrderedSet,
    /// True for fetched nodes, guessed for their neighbours.
    degrees: Vec<usize>,
    /// For each step, the guess at each node, and what is added to all for the walks that left.
    layers: Vec<(Vec<f32>, f64)>,
}

/// The guesses for one step.
pub(super) struct Layer<'a> {
    smoothed: &'a Smoothed,
    guesses: &'a [f32],
    background: f64,
}

impl Smoothed {
    pub(super) fn new<G: Graph>(
        graph: &G,
        law: &ExactLaw,
        fetched: &OrderedSet,
    ) -> Result<Self, G::Miss> {
        let kernel = law.kernel();
        let known = [law.reached().nodes(), fetched.nodes()].concat();
        graph.require(&known)?;
        // A list that is too long to read is seen only from the other ends of its links.
        let (mut nodes, mut hubs) = (OrderedSet::default(), OrderedSet::default());
        for node in known {
            let short = graph.degree(node)? <= LONGEST_LIST;
            if short { &mut nodes } else { &mut hubs }.insert(node);
        }
        let inside = nodes.nodes().len();
        nodes.extend(hubs.nodes().iter().copied());
        let degrees = nodes.nodes().iter().map(|&node| graph.degree(node));
        let mut degrees = degrees.collect::<Result<Vec<_>, _>>()?;
        let mut arcs = Vec::new();
        for from in 0..inside {
            let list = graph.neighbors(nodes.nodes()[from])?;
            arcs.extend(list.iter().map(|&entry| (from, nodes.insert(entry))));
        }
        let mut seen = vec![0; nodes.nodes().len()];
        arcs.iter().for_each(|&(_, to)| seen[to] += 1);
        // Walks meet nodes in proportion to degree, so the harmonic mean is that of a typical
        // node. An unfetched one is taken to have that many links besides those seen.
        let inverses = degrees.iter().map(|&d| 1.0 / d.max(1) as f64);
        let typical = (degrees.len() as f64 / inverses.sum::<f64>()).ceil() as usize;
        degrees.extend(seen[degrees.len()..].iter().map(|seen| seen + typical));

        let masses: Vec<f64> = degrees.iter().map(|&d| kernel.mass(d)).collect();
        let volume: f64 = masses.iter().sum();
        let mut now: Vec<f64> = nodes.nodes().iter().map(|&v| law.probability(v)).collect();
        // An arc between fetched nodes is listed from both ends; one that leaves them, only once.
        let rates = |&(from, to): &(usize, usize)| {
            let back = kernel.transition(degrees[to], degrees[from]);
            let forth = kernel.transition(degrees[from], degrees[to]);
            (forth, if to < inside { 0.0 } else { back })
        };
        let rates: Vec<_> = arcs.iter().map(rates).collect();
        let mut layers = Vec::new();
        for _ in 0..DEPTH {
            let guesses = now.iter().zip(&masses).map(|(p, mass)| (p / mass) as f32);
            let lost = (1.0 - now.iter().sum::<f64>()).max(0.0);
            layers.push((guesses.collect(), lost / volume));
            let mut next = now.clone();
            for (&(from, to), (forth, back)) in arcs.iter().zip(&rates) {
                let flow = now[from] * forth - now[to] * back;
                next[from] -= flow;
                next[to] += flow;
            }
            for outer in inside..next.len() {
                let unseen = degrees[outer].saturating_sub(seen[outer]) as f64;
                next[outer] -= now[outer] * unseen * kernel.transition(degrees[outer], typical);
            }
            now = next.into_iter().map(|p| p.max(0.0)).collect();
        }
        Ok(Self {
            first_step: law.steps(),
            nodes,
            degrees,
            layers,
        })
    }

    pub(super) fn layer(&self, step: u32) -> Option<Layer<'_>> {
        let depth = step.checked_sub(self.first_step)?;
        let (guesses, background) = self.layers.get(depth as usize)?;
        Some(Layer {
            smoothed: self,
            guesses,
            background: *background,
        })
    }
}

impl Layer<'_> {
    /// The guess at where a backward step from `node` ends up, for each entry that it may try.
    pub(super) fn guesses(
        &self,
        kernel: StepRule,
        node: NodeId,
        degree: usize,
    ) -> impl Fn(NodeId) -> f64 {
        let Smoothed { nodes, degrees, .. } = self.smoothed;
        let here = nodes.place(node).map_or(0.0, |i| self.guesses[i].into());
        move |entry| match nodes.place(entry) {
            None => 0.0,
            Some(place) if !kernel.is_uniform() => self.guesses[place].into(),
            Some(place) => {
                let moves = kernel.acceptance(degree, degrees[place]);
                moves * f64::from(self.guesses[place]) + (1.0 - moves) * here
            }
        }
    }

    /// The unguided share of a step whose mean guess is `mean`: the background's part of the whole.
    pub(super) fn floor(&self, mean: f64) -> f64 {
        (self.background / (self.background + mean)).max(LEAST_FLOOR)
    }
}
