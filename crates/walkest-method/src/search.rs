//! Breadth-first search as a method, with its bias left in.

use walkest_estimate::{Design, Draw, Drawn, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, Miss, Missing, NodeId, Offers, Set, Stream, View};
use walkest_walk::traversals::BreadthFirst;
use walkest_walk::{Chain, Event};

use crate::{Plan, Reach, STEPS_A_TURN, Sampling, SetupError, Turn};

#[derive(Clone)]
pub(crate) struct Search {
    chain: Chain<BreadthFirst>,
    /// The nodes that have been asked for ahead of the search, and have not arrived.
    ahead: Vec<NodeId>,
    /// The next entry to ask for ahead: the place of a list in the search, and of the entry in it.
    cursor: (usize, usize),
}

impl Default for Search {
    fn default() -> Self {
        Self {
            chain: Chain::new(BreadthFirst::new([]), Stream::new(0, 0)),
            ahead: Vec::new(),
            cursor: (0, 0),
        }
    }
}

impl Search {
    fn nodes(&self) -> &[NodeId] {
        self.chain.sampler().tree().nodes()
    }

    /// The next `count` lists that the search will need, as far as they are known.
    fn look_ahead(&mut self, cache: &Cache, count: usize) -> Missing {
        self.ahead.retain(|&node| !cache.has(node));
        let mut asked: Set<_> = self.ahead.iter().copied().collect();
        while self.ahead.len() < count
            && let (place, entry) = self.cursor
            && let Some(&from) = self.chain.sampler().reached().get(place)
            && let Ok(next) = cache.neighbor(from, entry)
        {
            self.cursor = next.map_or((place + 1, 0), |_| (place, entry + 1));
            (self.ahead).extend(next.filter(|&node| !cache.has(node) && asked.insert(node)));
        }
        cache.require(&self.ahead).err().unwrap_or_default()
    }
}

impl Sampling for Search {
    fn name(&self) -> &str {
        "bfs"
    }

    fn reach(&self, _: View, _: &Offers) -> Result<Reach, SetupError> {
        Ok(Reach::Connected)
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        *self.chain.sampler_mut() = BreadthFirst::new(plan.starts.iter().copied());
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let wanted = turn.terms.draws.unwrap_or(u64::MAX);
        for _ in 0..STEPS_A_TURN {
            let lacking = wanted.saturating_sub(self.steps());
            if lacking == 0 {
                return Ok(());
            }
            let width = lacking.min(turn.terms.in_flight as u64) as usize;
            match self.chain.draw(turn.cache) {
                Ok(Some(node)) => turn.emit(Event::Visited { chain: 0, node }),
                Ok(None) => return Ok(()),
                Err(missing) if width == 1 => return Err(missing),
                Err(missing) => return Err(missing.and(self.look_ahead(turn.cache, width))),
            }
        }
        Err(Missing::default())
    }

    fn steps(&self) -> u64 {
        self.nodes().len() as u64
    }

    fn drawn(&self, _: &Cache) -> Drawn {
        let draws = self.nodes().iter().map(|&node| Draw::new(node, 1.0));
        let series = Series::of(Design::Chain, draws);
        Drawn::new(Sample::new(Scale::Uncorrected, [series]))
    }
}
