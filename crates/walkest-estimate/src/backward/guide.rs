//! Weighted sampling of backward steps.

use walkest_graph::{Choose, Graph, Map, NodeId};

use super::smoothed::Smoothed;
use super::{ExactLaw, OrderedSet, StepRule, draw_by_halves};

/// The longest list that a guide reads.
pub(super) const LONGEST_LIST: usize = 1 << 14;

/// How many earlier forward walks stood at each node at each step.
#[derive(Debug, Clone, Default)]
pub struct History(Vec<Map<NodeId, u32>>);

impl History {
    /// Counts a walk whose first node is where it stood after `first_step` steps.
    pub fn record(&mut self, first_step: u32, path: &[NodeId]) {
        let first = first_step as usize;
        if self.0.len() < first + path.len() {
            self.0.resize_with(first + path.len(), Map::default);
        }
        for (counts, &node) in self.0[first..].iter_mut().zip(path) {
            let count = counts.entry(node).or_default();
            *count = count.saturating_add(1);
        }
    }
}

/// The importance-sampling law of backward steps. By default they follow the walk itself.
///
/// A guide is a guess `g` at where the forward walk was one step earlier. In place of the walk's
/// own law `T(u, ·)`, a backward step draws from
///
/// `q(v) = ε T(u, v) + (1 - ε) T(u, v) g(v) / Σ T(u, w) g(w)`
///
/// and the estimate is multiplied by `T(u, v) / q(v)`. Any guess leaves it unbiased; a poor one
/// adds variance at every step. A guide costs no query, and time in proportion to the degree, so
/// a step from a list of more than 16,384 entries is left unguided.
///
/// ```
/// use walkest_estimate::backward::{Guide, History, StepRule};
/// use walkest_graph::NodeId;
///
/// let mut history = History::default();
/// history.record(0, &[0, 2, 3, 2].map(NodeId));
/// let guide = Guide::history(history, 0.1).expect("the floor is a probability");
/// let list = [0, 1, 3].map(NodeId);
/// assert!(guide.chances(StepRule::Simple, NodeId(2), &list, 2)[2] > 0.9);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Guide(Guess);

#[derive(Debug, Clone, Default)]
enum Guess {
    #[default]
    None,
    History(History, f64),
    Smoothed(Smoothed),
}

impl Guide {
    /// The thesis's guide: `g` counts earlier forward walks, and `ε` is `floor`. `None` unless
    /// `floor` is above 0 and at most 1.
    ///
    /// The thesis takes 0.1. Beyond the smallest graphs that is far worse than no guide, since a
    /// few hundred walks miss most of the nodes that matter.
    pub fn history(history: History, floor: f64) -> Option<Self> {
        (floor > 0.0 && floor <= 1.0).then_some(Self(Guess::History(history, floor)))
    }

    /// Forward probabilities smoothed over the lists of `fetched`: `g` carries `law` on across
    /// them, and what leaks out is spread evenly, which sets `ε`. It guides the 8 steps next to
    /// `law`, and takes 8 passes over those lists to build.
    ///
    /// # Errors
    /// Misses if a list of `fetched` has not been fetched.
    pub fn smoothed<G: Graph>(
        graph: &G,
        law: &ExactLaw,
        fetched: &OrderedSet,
    ) -> Result<Self, G::Miss> {
        Ok(Self(Guess::Smoothed(Smoothed::new(graph, law, fetched)?)))
    }

    /// The law `q` of a backward step from `node`, whose list is `list`, to step `step`: the chance
    /// of drawing each entry, and last the chance of a rest.
    pub fn chances(&self, kernel: StepRule, node: NodeId, list: &[NodeId], step: u32) -> Vec<f64> {
        let mut chances = vec![kernel.proposal(list.len()); list.len()];
        chances.push(kernel.rest().max(f64::from(list.is_empty())));
        if let Some(tilt) = self.tilt(kernel, node, list, step) {
            for (place, chance) in chances.iter_mut().enumerate() {
                *chance /= tilt.factor(place);
            }
        }
        chances
    }

    /// `T / q` for `entry`.
    pub(super) fn factor(
        &self,
        kernel: StepRule,
        node: NodeId,
        list: &[NodeId],
        step: u32,
        entry: NodeId,
    ) -> f64 {
        self.tilt(kernel, node, list, step)
            .map_or(1.0, |tilt| tilt.factor(tilt.place(entry)))
    }

    /// An entry drawn from `q`, with its `T / q`.
    #[inline]
    pub(super) fn draw(
        &self,
        kernel: StepRule,
        node: NodeId,
        list: &[NodeId],
        step: u32,
        choose: &mut impl Choose,
    ) -> (NodeId, f64) {
        let Some(tilt) = self.tilt(kernel, node, list, step) else {
            return (kernel.propose(node, list, choose), 1.0);
        };
        let place = tilt.draw(choose);
        (*list.get(place).unwrap_or(&node), tilt.factor(place))
    }

    #[inline]
    fn tilt<'a>(
        &self,
        kernel: StepRule,
        node: NodeId,
        list: &'a [NodeId],
        step: u32,
    ) -> Option<Tilt<'a>> {
        let choices = list.iter().chain([&node]);
        let tilt = match &self.0 {
            Guess::None => return None,
            _ if list.len() > LONGEST_LIST => return None,
            Guess::History(history, floor) => {
                let counts = history.0.get(step as usize)?;
                let count = |entry| counts.get(entry).map_or(0.0, |&n| f64::from(n));
                Tilt::new(kernel, list, choices.map(count).collect(), |_| *floor)
            }
            Guess::Smoothed(smoothed) => {
                let layer = smoothed.layer(step)?;
                let guess = layer.guesses(kernel, node, list.len());
                let guesses = choices.map(|&entry| guess(entry)).collect();
                Tilt::new(kernel, list, guesses, |mean| layer.floor(mean))
            }
        };
        (!list.is_empty() && tilt.mean.is_normal()).then_some(tilt)
    }
}

/// The law of one guided step, over the places of a list and then the rest.
struct Tilt<'a> {
    list: &'a [NodeId],
    rest: f64,
    guesses: Vec<f64>,
    /// The mean guess under the plain walk.
    mean: f64,
    floor: f64,
}

impl<'a> Tilt<'a> {
    fn new(
        kernel: StepRule,
        list: &'a [NodeId],
        guesses: Vec<f64>,
        floor: impl FnOnce(f64) -> f64,
    ) -> Self {
        let (rest, listed) = (kernel.rest(), guesses[..list.len()].iter().sum::<f64>());
        let mean = rest * guesses[list.len()] + kernel.proposal(list.len()) * listed;
        Self {
            list,
            rest,
            guesses,
            mean,
            floor: floor(mean),
        }
    }

    fn place(&self, entry: NodeId) -> usize {
        let place = self.list.iter().position(|&listed| listed == entry);
        place.unwrap_or(self.list.len())
    }

    fn factor(&self, place: usize) -> f64 {
        1.0 / (self.floor + (1.0 - self.floor) * self.guesses[place] / self.mean)
    }

    fn draw(&self, choose: &mut impl Choose) -> usize {
        let degree = self.list.len();
        let rests = self.rest / self.factor(degree);
        if rests > 0.0 && choose.chance(rests, 1.0) {
            return degree;
        }
        let total = |places: std::ops::Range<usize>| {
            let guessed = self.guesses[places.clone()].iter().sum::<f64>() / self.mean;
            self.floor * places.len() as f64 + (1.0 - self.floor) * guessed
        };
        draw_by_halves(degree, choose, |low, middle, high| {
            let lower = total(low..middle);
            (lower, lower + total(middle..high))
        })
    }
}
