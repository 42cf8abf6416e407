//! The methods that are compared, and one run of each on a crawl.

use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Crawl, Missing, NodeId, Stream};
use walkest::rejection::walk_estimate::{Allowance, Settings, Variant};
use walkest::rejection::{Geweke, Restarts, WalkEstimate};
use walkest::walk::walkers::{MetropolisHastings, NonBacktracking, Simple};
use walkest::walk::{Chain, Stationary, Visit};

use crate::{Result, Subject};

/// A run that cannot spend its budget, as on a cycle, ends after this many steps for each query.
const STEPS_A_QUERY: u64 = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Contender {
    WalkEstimate(Settings),
    /// The thesis's baselines: a fresh walk for each draw, ended by its Geweke rule.
    SimpleRestarts,
    MetropolisRestarts,
    /// One re-weighted non-backtracking walk, every step of which is a draw.
    LongWalk,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Limit {
    Queries(u64),
    Draws(usize),
}

pub(crate) fn contenders(subject: &Subject) -> [(&'static str, Contender); 8] {
    let ours = |variant| Contender::WalkEstimate(Settings::variant(variant));
    let printed = Settings::thesis(Variant::Full, subject.diameter);
    [
        ("SRW, restarted", Contender::SimpleRestarts),
        ("MHRW, restarted", Contender::MetropolisRestarts),
        ("WE, thesis's settings", Contender::WalkEstimate(printed)),
        ("WE-None", ours(Variant::None)),
        ("WE-Weighted", ours(Variant::Weighted)),
        ("WE-Crawl", ours(Variant::Crawl)),
        ("WE", ours(Variant::Full)),
        ("one long walk", Contender::LongWalk),
    ]
}

/// Does a little work, and gives the steps taken so far and a draw if one is ready.
type Advance<'a> =
    Box<dyn FnMut(&Crawl<u32>) -> std::result::Result<(u64, Option<Visit>), Missing> + 'a>;

fn restarts<'a>(
    walker: impl Stationary + 'a,
    subject: &'a Subject,
    start: NodeId,
    stream: Stream,
) -> Advance<'a> {
    // A degree that never varies would never pass the test, so a regular graph watches a distance.
    let watch = |node: NodeId, degree| match subject.is_regular {
        true => f64::from(subject.hops[node.index()]),
        false => degree as f64,
    };
    let restarts = Restarts::new(walker, start, Geweke::Thesis).watching(watch);
    let (mut chain, mut steps) = (Chain::new(restarts, stream), 0);
    Box::new(move |crawl| {
        let end = chain.draw(crawl)?.flatten();
        steps += 1;
        Ok((steps, end.map(|end| end.visit)))
    })
}

impl Contender {
    pub(crate) fn is_baseline(self) -> bool {
        matches!(self, Self::SimpleRestarts | Self::MetropolisRestarts)
    }

    /// The draws of one run, and the distinct queries that it made.
    pub(crate) fn run(
        self,
        subject: &Subject,
        limit: Limit,
        seed: u64,
    ) -> Result<(Vec<Visit>, u64)> {
        let (budget, draws) = match limit {
            Limit::Queries(queries) => (Some(queries), usize::MAX),
            Limit::Draws(draws) => (None, draws),
        };
        let (mut crawl, stream) = (Crawl::new(), Stream::new(seed, 0));
        // Numbering the nodes as the subject does tells a method nothing.
        for node in subject.graph.nodes() {
            crawl.intern(node.0);
        }
        let start = subject.start(seed);
        crawl.set_budget(budget);
        let mut advance: Advance<'_> = match self {
            Self::SimpleRestarts => restarts(Simple, subject, start, stream),
            Self::MetropolisRestarts => {
                restarts(MetropolisHastings::uniform(), subject, start, stream)
            }
            Self::LongWalk => {
                let (mut chain, mut steps) = (NonBacktracking.visits(start, stream), 0);
                Box::new(move |crawl| {
                    let visit = chain.draw(crawl)?;
                    steps += 1;
                    Ok((steps, visit))
                })
            }
            Self::WalkEstimate(settings) => {
                let sampler = WalkEstimate::new([start], settings, seed)?;
                let mut sampler = budget.into_iter().fold(sampler, WalkEstimate::budget);
                Box::new(move |crawl| {
                    let candidate = sampler.advance(crawl, Allowance::default(), &mut |_| {})?;
                    Ok((sampler.steps(), candidate.and_then(|c| c.visit())))
                })
            }
        };
        let most_steps = budget.map_or(u64::MAX, |queries| STEPS_A_QUERY * queries);
        let (api, mut visits) = (SimulatedApi::new(&subject.graph), Vec::new());
        let work = |crawl: &Crawl<u32>| loop {
            let (steps, visit) = advance(crawl)?;
            visits.extend(visit);
            if steps >= most_steps || visits.len() >= draws {
                return Ok(());
            }
        };
        crawl.run(|request| api.fetch(request), work)?;
        Ok((visits, crawl.requests()))
    }
}
