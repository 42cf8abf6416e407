//! The choice of method.

use std::ops::RangeInclusive;

use walkest_estimate::Rule;
use walkest_graph::{NodeId, Offers, View};
use walkest_rejection::walk_estimate::Settings;
use walkest_walk::walkers::{MetropolisHastings, Simple};
use walkest_walk::{Sampler, Stationary, Visit};

use crate::auto::{Auto, Tuning};
use crate::jumps::Jumps;
use crate::search::Search;
use crate::stratified::Stratified;
use crate::uniform::Uniform;
use crate::walk_estimate::Candidates;
use crate::walks::Walks;
use crate::{Sampling, SetupError};

/// How a survey draws its sample.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Method {
    /// The method that needs the fewest requests. It walks until it has seen enough of the graph,
    /// and from then on counts what it has fetched exactly, and samples the rest. Asked for a
    /// number of draws, or to thin them, it only walks.
    ///
    /// On [one-way links](View::Out) it draws ids if they are [offered](Offers::ids). Otherwise it
    /// searches breadth-first, which is exact if it ends and biased until then.
    #[default]
    Auto,
    /// The re-weighted [non-backtracking walk](walkest_walk::walkers::NonBacktracking) (NBRW).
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
    /// start, but its run needs a function from numbers to ids.
    Uniform(RangeInclusive<u64>),
    /// [Walk-Estimate](walkest_rejection::WalkEstimate): independent draws from short walks. Pass
    /// `Default::default()` unless you mean to tune it.
    WalkEstimate(Settings),
    /// The [walk with jumps](walkest_walk::walkers::Jump) of this weight, to the ids that are
    /// [offered](Offers::ids). It needs no start.
    Jump(f64),
    /// The stratified weighted walk (S-WRW), which favours a rare group that lists show, for
    /// figures within that group. Its run needs a function that tells the group's members.
    Stratified,
    /// One of your own. See [`walk`](Self::walk), [`sampler`](Self::sampler) and
    /// [`custom`](Self::custom).
    Custom(Custom),
}

/// A method of your own. Two with the same name are equal, and only the name is ever saved.
#[derive(Debug, Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Custom {
    pub(crate) name: String,
    #[cfg_attr(feature = "serde", serde(skip))]
    sampling: Option<Box<dyn Sampling>>,
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Method {
    /// Chains of any walker with a known law, re-weighted by it. A checkpoint knows it by `name`.
    ///
    /// ```
    /// use walkest_method::Method;
    /// use walkest_walk::walkers::CommonNeighborAware;
    ///
    /// let method = Method::walk("cnarw", CommonNeighborAware);
    /// ```
    pub fn walk<W>(name: &str, walker: W) -> Self
    where
        W: Stationary<State: Send + Sync> + Clone + Send + Sync + 'static,
    {
        Self::custom(Walks::of(name, walker, None))
    }

    /// As [`walk`](Self::walk), for a sampler of weighted visits that `from_start` makes for each chain.
    ///
    /// ```
    /// use walkest_method::Method;
    /// use walkest_walk::walkers::Circulated;
    ///
    /// let method = Method::sampler("circulated", Circulated::new);
    /// ```
    pub fn sampler<S>(name: &str, from_start: impl Fn(NodeId) -> S + Send + Sync + 'static) -> Self
    where
        S: Sampler<Output = Visit> + Clone + Send + Sync + 'static,
    {
        Self::custom(Walks::new(name, from_start))
    }

    /// Any method of your own, which has not begun.
    pub fn custom(sampling: impl Sampling + 'static) -> Self {
        Self::Custom(Custom {
            name: sampling.name().to_owned(),
            sampling: Some(Box::new(sampling)),
        })
    }

    /// What carries it out with this [thinning](crate::Plan::thin) on such a source, ready to
    /// [begin](Sampling::begin).
    ///
    /// # Errors
    /// If a setting of the method is out of range, or it is yours and was read from a checkpoint.
    pub fn sampling(
        &self,
        thin: u64,
        view: View,
        offers: &Offers,
    ) -> Result<Box<dyn Sampling>, SetupError> {
        let simple = |name| Walks::of(name, Simple, Some(Rule::Simple));
        Ok(match self {
            Self::Auto => match (view, &offers.ids) {
                (View::Out, Some(ids)) => Box::new(Uniform::new(ids, true)?),
                (View::Out, None) => Box::new(Search::default()),
                (_, Some(ids)) if thin > 1 => Box::new(Uniform::new(ids, false)?),
                _ if thin > 1 => Box::new(Walks::non_backtracking()),
                _ => Box::new(Auto::new(Tuning::default())),
            },
            Self::NonBacktracking => Box::new(Walks::non_backtracking()),
            Self::Reweighted => Box::new(simple("rwrw")),
            Self::UncorrectedWalk => Box::new(simple("rw").uncorrected()),
            Self::MetropolisHastings => {
                let rule = Some(Rule::MetropolisHastings);
                Box::new(Walks::of("mhrw", MetropolisHastings::uniform(), rule))
            }
            Self::BreadthFirst => Box::new(Search::default()),
            Self::Uniform(ids) => Box::new(Uniform::new(ids, view == View::Out)?),
            Self::WalkEstimate(settings) => Box::new(Candidates::new(*settings)?),
            Self::Jump(alpha) => Box::new(Jumps::new(*alpha, offers)?),
            Self::Stratified => Box::new(Stratified::default()),
            Self::Custom(Custom { name, sampling }) => {
                (sampling.clone()).ok_or_else(|| SetupError::MethodNotGiven(name.clone()))?
            }
        })
    }
}
