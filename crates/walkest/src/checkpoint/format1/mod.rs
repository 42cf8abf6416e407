//! Reading format 1, which was the serde form of release 0.1.0's own structs. The types here name
//! only the fields that hold facts, and are never written.

mod auto;
mod crawl;
mod walk_estimate;

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use walkest_estimate::{Design, Draw, Drawn, Path, Rule, Sample, Scale, Series};
use walkest_graph::{Cache, Graph, Key, NodeId, Set};
use walkest_method::Reach;

use super::settings::StoredSettings;
use super::tasks::{StoredNet, StoredTasks};
use super::{CheckpointError, Parts, invalid, misfit};
use crate::history::{History, Journal, State, Suspended};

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

/// What a method came to.
struct Run {
    drawn: Drawn,
    steps: u64,
    /// Its chains, or the lists that it wanted at once.
    width: usize,
}

pub(super) fn read<K, P>(bytes: &[u8]) -> Result<Parts<K, P>, CheckpointError>
where
    K: Key + DeserializeOwned,
    P: DeserializeOwned,
{
    let body: Body<K, P> = super::decode(bytes)?;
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
struct Walks {
    corrected: bool,
    /// Each chain, and every node that it drew.
    chains: Vec<(IgnoredAny, Vec<NodeId>)>,
    burn_in: Option<usize>,
    thin: u64,
}

impl Walks {
    fn draws(&self) -> usize {
        self.chains.iter().map(|(_, path)| path.len()).sum()
    }

    fn kept(&self) -> impl Iterator<Item = &[NodeId]> {
        let burnt = |draws: usize| self.burn_in.unwrap_or(draws / 50).min(draws);
        self.chains
            .iter()
            .map(move |(_, path)| &path[burnt(path.len())..])
    }

    fn read(&self, rule: Rule, cache: &Cache) -> Option<Run> {
        let is_weighted = self.corrected && rule != Rule::MetropolisHastings;
        let draw = |&node: &NodeId| {
            let degree = cache.degree(node).ok().filter(|&degree| degree > 0)?;
            let mass = if is_weighted { degree as f64 } else { 1.0 };
            Some(Draw::new(node, 1.0 / mass))
        };
        let chain = |path: &[NodeId]| {
            let draws: Option<Vec<_>> = path.iter().map(draw).collect();
            Some(Series::of(Design::Chain, draws?))
        };
        let scale = match self.corrected {
            true => Scale::Relative,
            false => Scale::Uncorrected,
        };
        let chains: Option<Vec<_>> = self.kept().map(chain).collect();
        let mut drawn = Drawn::new(Sample::new(scale, chains?));
        if self.corrected && self.thin == 1 {
            let paths: Vec<_> = self.kept().map(|nodes| Path { rule, nodes }).collect();
            drawn.entries = Sample::of_paths(&paths, cache).ok();
        }
        Some(Run {
            drawn,
            steps: self.thin.saturating_mul(self.draws() as u64),
            width: self.chains.len(),
        })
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
