//! The walk with jumps, to ids drawn from those that a source offers.

use std::ops::RangeInclusive;

use rand::RngExt;
use walkest_estimate::Drawn;
use walkest_graph::{Cache, Missing, NodeId, Offers, Stream, View};
use walkest_walk::walkers::SuppliedJump;

use crate::walks::Walks;
use crate::{Plan, Reach, Sampling, SetupError, Turn};

/// The ids given to a chain when it runs out. Only those that it jumps to are fetched.
const SUPPLY: usize = 64;
/// After this many jumps for each id, any one id has been missed with probability `e^-40`.
const JUMPS_TO_TRY_ALL: u64 = 40;

#[derive(Clone)]
pub(crate) struct Jumps {
    walks: Walks<SuppliedJump>,
    ids: RangeInclusive<u64>,
    plan: Plan,
    /// A stream of ids for each chain, so that its path does not depend on the others' pace.
    streams: Vec<Stream>,
}

impl Jumps {
    pub(crate) fn new(alpha: f64, offers: &Offers) -> Result<Self, SetupError> {
        let (setting, allowed) = ("the weight of a jump", "above 0, and at most 10^9");
        let walk = SuppliedJump::new(alpha, NodeId(0)).ok();
        let walk =
            (walk.filter(|_| alpha > 0.0)).ok_or(SetupError::OutOfRange { setting, allowed })?;
        let from_start = move |start| SuppliedJump::new(alpha, start).unwrap_or(walk.clone());
        Ok(Self {
            walks: Walks::new("jump", from_start),
            ids: offers.ids.clone().ok_or(SetupError::IdsNotOffered)?,
            plan: Plan::default(),
            streams: Vec::new(),
        })
    }

    /// Whether every id has all but surely been tried, and none has a neighbour.
    fn is_barren(&self) -> bool {
        let ids = (self.ids.end() - self.ids.start()).saturating_add(1);
        let jumps = self.walks.steps() / self.plan.thin;
        jumps / JUMPS_TO_TRY_ALL > ids && self.walks.trails().all(<[_]>::is_empty)
    }
}

impl Sampling for Jumps {
    fn name(&self) -> &str {
        self.walks.name()
    }

    fn reach(&self, view: View, offers: &Offers) -> Result<Reach, SetupError> {
        self.walks.reach(view, offers).and(Ok(Reach::WithNeighbor))
    }

    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError> {
        let stream = |chain| Stream::new(plan.seed, 1 << 32 | chain as u64);
        self.streams = (0..plan.chain_count()).map(stream).collect();
        self.plan = plan.clone();
        Ok(())
    }

    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing> {
        let mut draw = |stream: &mut Stream| turn.node(stream.random_range(self.ids.clone()));
        if self.walks.trails().len() == 0 {
            self.plan.starts = self.streams.iter_mut().filter_map(&mut draw).collect();
            self.walks.set_out(&self.plan);
        }
        for (chain, walk) in self.walks.ended() {
            walk.supply((0..SUPPLY).filter_map(|_| draw(&mut self.streams[chain])));
        }
        if self.is_barren() {
            return Ok(());
        }
        self.walks.advance(turn)?;
        (self.walks.ended().next()).map_or(Ok(()), |_| Err(Missing::default()))
    }

    fn steps(&self) -> u64 {
        self.walks.steps()
    }

    fn drawn(&self, _: &Cache) -> Drawn {
        Drawn::new(self.walks.sample())
    }
}
