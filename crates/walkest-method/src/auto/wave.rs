//! One wave: a sample of the frontier, and the excursions that branch out from it.

use walkest_graph::{Graph, NodeId, Stream};

use super::excursions::stated;
use super::flow::{Flow, Prospect};
use super::ground::Ground;
use super::outlook::Outskirts;
use super::systematic::Comb;
use walkest_estimate::Draw;

const STRATA: usize = 64;

/// Weight on its way to `node`. Whichever way it comes, its expectation is 1.
#[derive(Debug, Clone, Copy)]
struct Particle {
    node: NodeId,
    /// `None` if it was drawn from the frontier.
    from: Option<NodeId>,
    weight: f64,
}

/// A wave under way. Its particles move a generation at a time, so their fetches overlap.
#[derive(Debug, Clone)]
pub(super) struct Wave {
    /// What turns the rates of the flow into chances.
    pub(super) scale: f64,
    particles: Vec<Particle>,
    /// Its estimate of all that the exact part leaves out.
    pub(super) drawn: Vec<Draw>,
    /// Every node that a particle has gone to, after the node that it came from.
    pub(super) trail: Vec<NodeId>,
    pub(super) outskirts: Outskirts,
}

/// What a generation reads.
pub(super) struct Scene<'a, G> {
    pub(super) graph: &'a G,
    pub(super) ground: &'a Ground,
    pub(super) flow: Flow,
}

impl<G: Graph> Scene<'_, G> {
    #[inline]
    fn prospect(&self, node: NodeId) -> Option<Prospect> {
        let links = self.ground.links(node)?;
        Some(self.flow.prospect(self.graph, node, links))
    }
}

/// The stated degree by which a step from `from` values `to` before it is fetched, if it does.
#[inline]
fn foreseen(from: Prospect, to: Prospect) -> Option<f64> {
    let degree = to.stated.filter(|_| to.is_outside() && !from.is_leaf())?;
    Some(degree as f64)
}

impl Wave {
    /// `count` independent waves. Each draws about `size` nodes from the frontier, evenly over its
    /// strata and its order of discovery, which keeps the nodes of one neighbourhood together.
    pub(super) fn begin(
        scene: &Scene<'_, impl Graph>,
        count: usize,
        size: f64,
        stream: &mut Stream,
    ) -> Vec<Self> {
        let mut sums = [0.0; STRATA];
        let mut rates =
            Vec::with_capacity(scene.ground.seen() as usize - scene.ground.core() as usize);
        scene.ground.frontier().for_each(|(node, links)| {
            let prospect = scene.flow.prospect(scene.graph, node, links);
            let (stratum, rate) = (prospect.stratum(), scene.flow.direct(prospect));
            sums[stratum] += rate;
            rates.push((node, stratum as u32, rate));
        });
        let scale = size / sums.iter().sum::<f64>().max(1e-3);
        let wave = |_| {
            // One comb runs through the strata in turn: each begins where the last one ends.
            let mut offset = stream.unit();
            let mut combs = sums.map(|sum| {
                let comb = Comb::new(offset);
                offset += sum * scale;
                comb
            });
            let draw = |&(node, stratum, rate): &(NodeId, u32, f64)| {
                let chance = (rate * scale).min(1.0);
                combs[stratum as usize].takes(chance).then(|| Particle {
                    node,
                    from: None,
                    weight: 1.0 / chance,
                })
            };
            Self {
                scale,
                particles: rates.iter().filter_map(draw).collect(),
                drawn: Vec::new(),
                trail: Vec::new(),
                outskirts: Outskirts::default(),
            }
        };
        (0..count).map(wave).collect()
    }

    /// The nodes whose lists the next step reads.
    pub(super) fn destinations(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.particles.iter().map(|particle| particle.node)
    }

    /// Lands every particle, and draws the next generation: about `most` of them at most.
    pub(super) fn step(&mut self, scene: &Scene<'_, impl Graph>, most: f64, stream: &mut Stream) {
        let mut offspring = Vec::new();
        for particle in std::mem::take(&mut self.particles) {
            self.trail.push(particle.node);
            self.land(scene, particle, &mut offspring);
        }
        let expected: f64 = offspring.iter().map(|&(_, chance)| chance).sum();
        let (thinning, mut comb) = ((most / expected).min(1.0), Comb::new(stream.unit()));
        for (mut particle, chance) in offspring {
            if comb.takes(chance * thinning) {
                particle.weight /= chance * thinning;
                self.particles.push(particle);
            }
        }
    }

    /// Takes back what was counted for the particle's node on trust, and visits it if it can.
    fn land<G: Graph>(
        &mut self,
        scene: &Scene<'_, G>,
        particle: Particle,
        offspring: &mut Vec<(Particle, f64)>,
    ) {
        let Particle { node, weight, .. } = particle;
        let Some(from) = particle.from else {
            if scene.ground.is_credited(node) {
                self.drawn.push(stated(node, -weight));
            }
            self.visit(scene, particle, offspring);
            return;
        };
        if let Some((from, to)) = scene.prospect(from).zip(scene.prospect(node))
            && let Some(degree) = foreseen(from, to)
        {
            self.drawn.push(stated(node, -weight / degree));
        }
        // An entry that is no link turns the weight back, as if it had come from there.
        let (node, from) = match scene.graph.linked(from, node) {
            Ok(true) => (node, Some(from)),
            _ => (from, Some(node)),
        };
        self.visit(scene, Particle { node, from, weight }, offspring);
    }

    /// Counts the particle's node, and passes its weight on to every entry of the node's list.
    ///
    /// The ways into a node are its direct draw and its entries. Each brings an expected weight
    /// of 1, so any average of them does too: the node gets one such average, and each way out
    /// gets another, which leaves out the way back.
    fn visit<G: Graph>(
        &mut self,
        scene: &Scene<'_, G>,
        Particle { node, from, weight }: Particle,
        offspring: &mut Vec<(Particle, f64)>,
    ) -> Option<()> {
        let (flow, here) = (scene.flow, scene.prospect(node)?);
        let list = scene.graph.neighbors(node).ok()?;
        let anchored = !here.is_outside() && scene.ground.anchors(scene.graph, node, list);
        let direct = if anchored {
            flow.direct(here).min(1.0 / self.scale)
        } else {
            0.0
        };
        let inward = |other| flow.inward(other, here, anchored);
        let from = match from {
            Some(from) => Some((from, scene.prospect(from)?)),
            None => None,
        };
        let arrived = weight * from.map_or(direct, |(_, from)| inward(from));
        if arrived <= 0.0 {
            return None;
        }

        let entries = list.iter().filter_map(|&v| Some((v, scene.prospect(v)?)));
        let is_way_in = |other: Prospect| inward(other) > 0.0 && !other.is_leaf();
        let (mut total, mut ways, mut foreseeing) = (direct, usize::from(anchored), 0.0);
        let mut exits = 0.0;
        for (_, other) in entries.clone() {
            exits += f64::from(!other.is_outside());
            total += inward(other);
            ways += usize::from(is_way_in(other));
            foreseeing += f64::from(foreseen(other, here).is_some());
        }

        let degree = list.len() as f64;
        if here.is_outside() {
            self.outskirts.visit(degree, exits);
        }

        // An entry that foresees the node brings it `1 / degree`. The average brings the rest.
        let was_foreseen = from.is_some_and(|(_, from)| foreseen(from, here).is_some());
        let own = f64::from(was_foreseen) * weight + (degree - foreseeing) * arrived / total;
        self.drawn.push(Draw::new(node, own / degree));

        let first = offspring.len();
        for (next, there) in entries {
            let weight = if ways == usize::from(is_way_in(there)) {
                // Nothing else leads here, so the weight may turn round.
                arrived / total
            } else if from.is_some_and(|(from, _)| from == next) {
                continue;
            } else {
                arrived / (total - inward(there))
            };
            if let Some(degree) = foreseen(here, there) {
                self.drawn.push(stated(next, weight / degree));
            }
            let chance = weight * self.scale * flow.forward(here, there);
            let (node, from) = (next, Some(node));
            offspring.push((Particle { node, from, weight }, chance));
        }
        let brood = &mut offspring[first..];
        let expected: f64 = brood.iter().map(|&(_, chance)| chance).sum();
        let damping = flow.damping(expected);
        for (_, chance) in brood {
            *chance = (*chance / damping).min(1.0);
        }
        Some(())
    }
}
