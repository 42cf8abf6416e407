//! Format 2: permanent facts, and a journal from which the method's state can be rebuilt.
//! Every name here is permanent.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkest_estimate::Drawn;
use walkest_graph::{Cache, Crawl, Key, NodeId};
use walkest_method::{Plan, Reach, Terms};

use super::error::{CheckpointError, decode, misfit};
use super::parts::Parts;
use super::settings::StoredSettings;
use super::tasks::{StoredNet, StoredTasks};
use crate::history::{History, Journal, State, Suspended};
use crate::survey::Survey;

#[derive(Serialize, Deserialize)]
pub(super) struct Body<K, C> {
    settings: StoredSettings<K>,
    crawl: C,
    draws: Option<Draws>,
    tasks: StoredTasks<StoredNet>,
    next_look: u64,
}

/// What the method has drawn. This stands whatever becomes of the method.
#[derive(Serialize, Deserialize)]
struct Draws {
    #[serde(with = "StoredReach")]
    reach: Reach,
    seed: u64,
    chains: Option<usize>,
    in_flight: usize,
    began_at: u64,
    steps: u64,
    report: Option<String>,
    drawn: Drawn,
    earlier: Option<(u64, Drawn)>,
    replay: Replay,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reach")]
enum StoredReach {
    Connected,
    WithNeighbor,
    All,
}

/// What only the same version of the same method can use.
#[derive(Serialize, Deserialize)]
struct Replay {
    /// Its name and version.
    method: Option<(String, u32)>,
    /// The facts that the crawl held when the draws were taken.
    clock: usize,
    /// For each turn, the facts learnt since the turn before.
    ticks: Vec<u32>,
    terms: Vec<StoredTerms>,
}

#[derive(Serialize, Deserialize)]
struct StoredTerms {
    /// The first turn under these terms.
    turn: usize,
    budget: Option<u64>,
    in_flight: usize,
    draws: Option<u64>,
    links: bool,
}

pub(super) fn body<K: Key, P>(survey: &Survey<K, P>) -> Body<&K, &Crawl<K, P>> {
    let draws = |history| Draws::of(history, survey.crawl.cache());
    // A method of the user's may have drawn what cannot be read back. The crawl must outlive that.
    let is_readable = |draws: &Draws| draws.drawn.is_within(survey.crawl.seen());
    Body {
        settings: StoredSettings::of(&survey.settings),
        crawl: &survey.crawl,
        draws: survey.history.as_ref().map(draws).filter(is_readable),
        tasks: StoredTasks::of(&survey.tasks),
        next_look: survey.next_look,
    }
}

pub(super) fn read<K, P>(bytes: &[u8]) -> Result<Parts<K, P>, CheckpointError>
where
    K: Key + DeserializeOwned,
    P: DeserializeOwned,
{
    let body: Body<K, Crawl<K, P>> = decode(bytes)?;
    let settings = body.settings.read();
    let plan = settings.plan(|_| NodeId(0));
    Ok(Parts {
        history: body.draws.map(|draws| draws.read(plan)),
        tasks: (body.tasks.read(body.crawl.seen(), Some)).ok_or_else(misfit)?,
        settings,
        crawl: body.crawl,
        next_look: body.next_look,
    })
}

impl Draws {
    fn of(history: &History, cache: &Cache) -> Self {
        let terms = |&(turn, terms): &(usize, Terms)| StoredTerms {
            turn,
            budget: terms.budget,
            in_flight: terms.in_flight,
            draws: terms.draws,
            links: terms.links,
        };
        let run = history.suspended(cache);
        Self {
            reach: history.reach,
            seed: history.plan.seed,
            chains: history.plan.chains,
            in_flight: history.plan.in_flight,
            began_at: history.began_at,
            steps: run.steps,
            report: run.report,
            drawn: run.drawn,
            earlier: history.earlier.clone(),
            replay: Replay {
                method: run.method,
                clock: run.clock,
                ticks: history.journal.ticks.clone(),
                terms: history.journal.terms.iter().map(terms).collect(),
            },
        }
    }

    fn read(self, mut plan: Plan) -> History {
        (plan.seed, plan.chains, plan.in_flight) = (self.seed, self.chains, self.in_flight);
        let terms = |stored: StoredTerms| {
            let terms = Terms {
                budget: stored.budget,
                in_flight: stored.in_flight.clamp(1, Plan::MAX_CHAINS),
                draws: stored.draws,
                links: stored.links,
            };
            (stored.turn, terms)
        };
        History {
            state: State::Suspended(Box::new(Suspended {
                method: self.replay.method,
                steps: self.steps,
                report: self.report,
                drawn: self.drawn,
                clock: self.replay.clock,
            })),
            reach: self.reach,
            plan,
            journal: Journal {
                clock: self.replay.ticks.iter().map(|&tick| tick as usize).sum(),
                ticks: self.replay.ticks,
                terms: self.replay.terms.into_iter().map(terms).collect(),
            },
            began_at: self.began_at,
            earlier: self.earlier,
        }
    }
}
