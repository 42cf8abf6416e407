//! A method that makes every kind of request, whether or not it makes sense.

use walkest::estimate::{Design, Draw, Drawn, Sample, Scale, Series};
use walkest::graph::{Cache, Choose, List, Missing, NodeId, Offers, Stream, View, Want};
use walkest::method::{Plan, Reach, Sampling, SetupError, Turn};

/// Asks for pages, lookups and whole lists of any nodes that it has met, and draws them all.
#[derive(Debug, Clone, Default)]
pub struct Asker {
    seed: u64,
    turns: u64,
    met: Vec<NodeId>,
}

impl Sampling for Asker {
    fn name(&self) -> &str {
        "asker"
    }

    fn reach(&self, _: View, _: &Offers) -> Result<Reach, SetupError> {
        Ok(Reach::Connected)
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        (self.seed, self.met) = (plan.seed, plan.starts.clone());
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let (cache, mut stream) = (turn.cache, Stream::new(self.seed, self.turns));
        self.turns += 1;
        self.met.extend(turn.node(stream.index(300) as u64));
        let want = |_| {
            let node = stream.pick(&self.met)?;
            let list = [List::Following, List::Followers][stream.index(2)];
            let pages = cache.pages(node, list);
            let entry = pages.get(stream.index(40), cache.offers().seek);
            self.met.extend(entry.ok().flatten());
            std::hint::black_box(pages.length(2));
            Some(match stream.index(8) {
                0 => Want::Whole(node),
                1 | 2 => Want::Summary(node),
                3 => Want::Page(node, list, u32::MAX - stream.index(2) as u32),
                _ => Want::Page(node, list, entry.err().unwrap_or(0)),
            })
        };
        Err((0..3).filter_map(want).collect())
    }

    fn steps(&self) -> u64 {
        self.turns
    }

    fn drawn(&self, _: &Cache) -> Drawn {
        let draws = self.met.iter().map(|&node| Draw::new(node, 1.0));
        Drawn::new(Sample::new(
            Scale::Relative,
            [Series::of(Design::Chain, draws)],
        ))
    }
}
