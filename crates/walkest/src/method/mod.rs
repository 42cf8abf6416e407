//! The ways in which a survey can draw its sample.

mod auto;
mod search;
mod uniform;
mod walk_estimate;
mod walks;

use std::ops::RangeInclusive;

use walkest_estimate::{Drawn, Path, Rule, Sample};
use walkest_graph::{Crawl, Key, Missing, NodeId};
use walkest_rejection::walk_estimate::Settings;
use walkest_walk::walkers::{MetropolisHastings, NonBacktracking, Simple};

use crate::SetupError;
use crate::event::Events;
use auto::Auto;
use search::Search;
pub(crate) use uniform::Ids;
use walks::Walks;

/// How a survey draws its sample.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Method {
    /// The method that needs the fewest requests. It walks until it has seen enough of the graph,
    /// and from then on counts what it has fetched exactly, and samples the rest by
    /// [excursions](walkest_estimate::auto::Excursions). Asked for a number of
    /// [draws](crate::Survey::draws), to [thin](crate::Survey::thin) them, or to
    /// [plan for](crate::Survey::plan_for) a statistic that reads a walk's steps, it only walks.
    #[default]
    Auto,
    /// The re-weighted [non-backtracking walk](NonBacktracking) (NBRW).
    NonBacktracking,
    /// The re-weighted [simple walk](Simple) (RWRW).
    Reweighted,
    /// The [Metropolis-Hastings walk](MetropolisHastings) (MHRW), whose draws are uniform.
    MetropolisHastings,
    /// The simple walk with its bias left in (RW). It is here to show that bias.
    UncorrectedWalk,
    /// Breadth-first search (BFS). It is biased, and is here to show it.
    BreadthFirst,
    /// [UNI](walkest_rejection::UniformIds): ids drawn from this range of numbers. It needs no
    /// start, but its run needs [`Runner::ids`](crate::Runner::ids).
    Uniform(RangeInclusive<u64>),
    /// [Walk-Estimate](walkest_rejection::WalkEstimate): independent draws from short walks. Pass
    /// `Default::default()` unless you mean to tune it.
    WalkEstimate(Settings),
}

/// What a method is told when it begins.
pub(crate) struct Plan<'a> {
    /// Fetched, and each with a neighbour.
    pub(crate) starts: &'a [NodeId],
    /// How many chains to run, and so how many lists to want at once.
    pub(crate) chains: usize,
    pub(crate) seed: u64,
    pub(crate) burn_in: Option<u64>,
    pub(crate) thin: u64,
}

/// What a method is lent for one turn.
pub(crate) struct Turn<'a, 'e, K, P> {
    pub(crate) crawl: &'a mut Crawl<K, P>,
    pub(crate) events: &'a mut Events<'e>,
    /// The number of draws at which to stop, if one was asked for.
    pub(crate) draws: Option<u64>,
    pub(crate) ids: Option<&'a mut Ids<'e, K>>,
    /// Whether a statistic that reads the steps of a walk has been planned for.
    pub(crate) reads_steps: bool,
}

/// The most steps that a chain takes in a turn, so that a cached graph cannot hold the thread.
const STEPS_A_TURN: usize = 1024;

/// A method under way. It is plain data, and nothing in it may depend on the order in which the
/// answers of one round arrive.
pub(crate) trait Sampling<K, P> {
    /// Takes one turn. `Ok` means that it has drawn all that it can, or all that was asked for.
    /// Otherwise it names the lists that it could use now, or none if it only needs another turn.
    fn advance(&mut self, turn: Turn<'_, '_, K, P>) -> Result<(), Missing>;

    /// The work done so far, in steps. A run that takes many and fetches nothing is stopped.
    fn steps(&self) -> u64;

    /// What it has drawn so far.
    fn sample(&self, crawl: &Crawl<K, P>) -> Sample;

    /// All that it hands over.
    fn drawn(&self, crawl: &Crawl<K, P>) -> Drawn {
        let (mut drawn, paths) = (Drawn::new(self.sample(crawl)), self.paths());
        drawn.entries = Sample::of_paths(&paths, crawl)
            .ok()
            .filter(|_| !paths.is_empty());
        drawn
    }

    /// The walks that it has made, after their burn-in.
    fn paths(&self) -> Vec<Path<'_>> {
        Vec::new()
    }

    /// Whether a state read from a checkpoint can run on `crawl` without a panic or a hang.
    #[cfg(feature = "serde")]
    fn is_sound(&self, crawl: &Crawl<K, P>) -> bool;
}

/// The state of whichever method is under way.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum State {
    Auto(Auto),
    NonBacktracking(Walks<NonBacktracking>),
    Simple(Walks<Simple>),
    MetropolisHastings(Walks<MetropolisHastings>),
    Search(Search),
    Uniform(uniform::Uniform),
    WalkEstimate(walk_estimate::Candidates),
}

/// Binds `$method` to the state inside, whichever it is.
macro_rules! inner {
    ($state:expr, $method:ident) => {
        match $state {
            State::Auto($method) => $method,
            State::NonBacktracking($method) => $method,
            State::Simple($method) => $method,
            State::MetropolisHastings($method) => $method,
            State::Search($method) => $method,
            State::Uniform($method) => $method,
            State::WalkEstimate($method) => $method,
        }
    };
}

impl State {
    pub(crate) fn get<K: Key, P>(&self) -> &dyn Sampling<K, P> {
        inner!(self, method)
    }

    pub(crate) fn get_mut<K: Key, P>(&mut self) -> &mut dyn Sampling<K, P> {
        inner!(self, method)
    }
}

impl Method {
    /// Whether it describes the part of the graph that is linked to the starts.
    pub(crate) fn uses_starts(&self) -> bool {
        !matches!(self, Self::Uniform(_))
    }

    /// Checks the method's own settings.
    pub(crate) fn check(&self) -> Result<(), SetupError> {
        match self {
            Self::Uniform(ids) => uniform::check(ids),
            Self::WalkEstimate(settings) => Ok(settings.check()?),
            _ => Ok(()),
        }
    }

    pub(crate) fn begin(&self, plan: &Plan<'_>) -> Result<State, SetupError> {
        Ok(match self {
            Self::Auto if plan.thin == 1 => State::Auto(Auto::new(plan)),
            Self::Auto | Self::NonBacktracking => {
                State::NonBacktracking(Walks::new(NonBacktracking, Rule::NonBacktracking, plan))
            }
            Self::Reweighted => State::Simple(Walks::new(Simple, Rule::Simple, plan)),
            Self::UncorrectedWalk => {
                State::Simple(Walks::new(Simple, Rule::Simple, plan).uncorrected())
            }
            Self::MetropolisHastings => State::MetropolisHastings(Walks::new(
                MetropolisHastings::uniform(),
                Rule::MetropolisHastings,
                plan,
            )),
            Self::BreadthFirst => State::Search(Search::new(plan)),
            Self::Uniform(ids) => State::Uniform(uniform::Uniform::new(ids, plan)?),
            Self::WalkEstimate(settings) => {
                State::WalkEstimate(walk_estimate::Candidates::new(*settings, plan)?)
            }
        })
    }
}
