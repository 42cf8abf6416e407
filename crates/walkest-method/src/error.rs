//! Why a survey cannot run as it is set up.

use walkest_graph::OffersError;

/// What is wrong with a survey's settings. Starts are numbered from 0, in the order given.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The method needs a start, and has none.
    #[error("there is no node to start from")]
    NoStart,
    /// A start does not exist.
    #[error("start {0} (counting from 0) is not a node of the graph")]
    StartGone(usize),
    /// A start hides its list.
    #[error("start {0} (counting from 0) is private")]
    StartPrivate(usize),
    /// A start has an empty list.
    #[error("start {0} (counting from 0) has no neighbour")]
    StartIsolated(usize),
    /// A start's list runs past the page limit.
    #[error("start {0} (counting from 0) is a hub: its list runs past the page limit")]
    StartIsHub(usize),
    /// A start kept failing, and was skipped.
    #[error("start {0} (counting from 0) was skipped")]
    StartSkipped(usize),
    /// Nothing would end the run before it had fetched the whole network.
    #[error("nothing would stop the survey: give it a budget, a precision or a number of draws")]
    NoLimit,
    /// The method draws ids, and was run with no function from numbers to ids.
    #[error(
        "to draw ids, the run needs a function from numbers to ids: give it with `Runner::ids`"
    )]
    NoIds,
    /// The method favours a group, and was run with no function that tells its members.
    #[error("this method favours a group: say who is in it with `Runner::group`")]
    NoGroup,
    /// The method draws ids, and the source offers none.
    #[error("this method draws ids: say which there are with `Offers::ids`")]
    IdsNotOffered,
    /// A walk, or a statistic of links or distances, was asked for on one-way links.
    #[error(
        "walks, distances and statistics of links need links that both ends list: on out-links \
         alone, estimate statistics of nodes with the default method"
    )]
    OneWay,
    /// The survey was restored, and its method of this name has not been given again.
    #[error("a checkpoint cannot hold your method {0:?}: give it again with `Survey::method`")]
    MethodNotGiven(String),
    /// The method asked for a node that the crawl has never met.
    #[error(
        "the method asked for a node that is not the crawl's: a survey has its own numbers for \
         nodes. For a walk with jumps, use `Method::Jump`"
    )]
    UnknownNode,
    /// What the source was said to offer is refused.
    #[error(transparent)]
    Offers(#[from] OffersError),
    /// The run was to stop at the precision of a statistic that can have no estimate.
    #[error("a statistic to stop on cannot be estimated: {0}")]
    BadGoal(String),
    /// A setting has a value that it cannot take.
    #[error("{setting} must be {allowed}")]
    OutOfRange {
        /// The setting's name.
        setting: &'static str,
        /// The values that it can take.
        allowed: &'static str,
    },
    /// This setting defines the population, and was changed after lists were fetched.
    #[error("{0} cannot change once lists have been fetched")]
    Fixed(&'static str),
}

impl From<walkest_rejection::OutOfRange> for SetupError {
    fn from(error: walkest_rejection::OutOfRange) -> Self {
        let (setting, allowed) = (error.setting, error.allowed);
        Self::OutOfRange { setting, allowed }
    }
}
