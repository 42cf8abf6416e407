//! Reading format 1, which was the serde form of release 0.1.0's own structs. The types here name
//! only the fields that hold facts, and are never written.

mod auto;
mod crawl;
mod walk_estimate;
mod walks;

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkest_estimate::{Design, Draw, Drawn, Rule, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, Key, NodeId, Set};
use walkest_method::Reach;

use super::error::{CheckpointError, decode, invalid, misfit};
use super::parts::Parts;
use super::settings::StoredSettings;
use super::tasks::{StoredNet, StoredTasks};
use crate::history::{History, Journal, State, Suspended};
use walks::{Run, Walks};

#[derive(Deserialize)]
struct Body<K, P> {
    settings: StoredSettings<K>,
    crawl: crawl::Crawl<K, P>,
    state: Option<Method>,
    monitor: Monitor,
    tasks: StoredTasks<(usize, EgoNet)>,
}

#[derive(Deserialize)]
struct Monitor {
    next_look: u64,
}

#[derive(Deserialize)]
enum Method {
    Auto(Box<auto::Auto>),
    NonBacktracking(Walks),
    Simple(Walks),
    MetropolisHastings(Walks),
    Search { chain: Search, drawn: usize },
    Uniform(Uniform),
    WalkEstimate(Box<walk_estimate::Candidates>),
}

pub(super) fn read<K, P>(bytes: &[u8]) -> Result<Parts<K, P>, CheckpointError>
where
    K: Key + DeserializeOwned,
    P: DeserializeOwned,
{
    let body: Body<K, P> = decode(bytes)?;
    let settings = body.settings.read();
    let crawl = body
        .crawl
        .read(settings.page_limit.is_some())
        .map_err(invalid)?;
    let cache = crawl.cache();
    let history = |method: Method| {
        let reach = match method {
            Method::Uniform(_) => Reach::WithNeighbor,
            _ => Reach::Connected,
        };
        let (run, mut plan) = (method.read(cache)?, settings.plan(|_| NodeId(0)));
        plan.in_flight = run.width;
        Some(History {
            state: State::Suspended(Box::new(Suspended {
                method: None,
                steps: run.steps,
                report: None,
                drawn: run.drawn,
                clock: cache.clock(),
            })),
            reach,
            plan,
            journal: Journal::default(),
            began_at: 0,
            earlier: None,
        })
    };
    let net = |(place, net): (usize, EgoNet)| net.read(place, cache);
    Ok(Parts {
        history: (body.state.map(|method| history(method).ok_or_else(misfit))).transpose()?,
        tasks: body.tasks.read(crawl.seen(), net).ok_or_else(misfit)?,
        settings,
        crawl,
        next_look: body.monitor.next_look,
    })
}

impl Method {
    fn read(self, cache: &Cache) -> Option<Run> {
        match self {
            Self::Auto(auto) => auto.read(cache),
            Self::NonBacktracking(walks) => walks.read(Rule::NonBacktracking, cache),
            Self::Simple(walks) => walks.read(Rule::Simple, cache),
            Self::MetropolisHastings(walks) => walks.read(Rule::MetropolisHastings, cache),
            Self::Search { chain, drawn } => {
                let nodes = chain.sampler.tree.found.get(..drawn)?;
                let series = Series::of(Design::Chain, nodes.iter().map(|&v| Draw::new(v, 1.0)));
                Some(Run {
                    drawn: Drawn::new(Sample::new(Scale::Uncorrected, [series])),
                    steps: drawn as u64,
                    width: 1,
                })
            }
            Self::Uniform(uniform) => uniform.read(),
            Self::WalkEstimate(candidates) => Some(candidates.read()),
        }
    }
}

#[derive(Deserialize)]
struct Search {
    sampler: BreadthFirst,
}

#[derive(Deserialize)]
struct BreadthFirst {
    tree: Tree,
}

#[derive(Deserialize)]
struct Tree {
    found: Vec<NodeId>,
}

#[derive(Deserialize)]
struct Uniform {
    sampler: UniformIds,
    width: usize,
    exhausted: bool,
}

#[derive(Deserialize)]
struct UniformIds {
    ids: RangeInclusive<u64>,
    trials: Vec<Trial>,
}

#[derive(Deserialize)]
struct Trial {
    node: NodeId,
    hit: bool,
}

impl Uniform {
    fn read(self) -> Option<Run> {
        let UniformIds { ids, trials } = self.sampler;
        let hits = trials.iter().map(|trial| trial.hit.then_some(trial.node));
        let mut seen = Set::default();
        let sample = match self.exhausted {
            true => Sample::census(hits.flatten().filter(|&node| seen.insert(node))),
            false => Sample::of_trials(ids.end().checked_sub(*ids.start())? as f64 + 1.0, hits),
        };
        Some(Run {
            drawn: Drawn::new(sample),
            steps: trials.len() as u64,
            width: self.width,
        })
    }
}

#[derive(Deserialize)]
struct EgoNet {
    ego: NodeId,
    weight: f64,
    limit: usize,
    offset: f64,
}

impl EgoNet {
    /// Its neighbours were at most `limit`, evenly spaced from `offset`.
    fn read(self, place: usize, cache: &Cache) -> Option<StoredNet> {
        let list = cache.neighbors(self.ego).ok()?;
        let kept = list.len().min(self.limit.max(1));
        let spacing = list.len() as f64 / kept.max(1) as f64;
        let place_of = |i| (((i as f64 + self.offset) * spacing) as usize).min(list.len() - 1);
        let members = (0..kept).map(|i| list[place_of(i)]).collect();
        Some((place, self.ego, members, self.weight * spacing))
    }
}
