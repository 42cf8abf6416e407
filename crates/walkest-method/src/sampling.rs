//! The trait that every method implements.

use std::any::Any;
use std::fmt;

use dyn_clone::DynClone;
use walkest_estimate::Drawn;
use walkest_graph::{Cache, Missing, Offers, View};

use crate::{Plan, SetupError, Turn};

/// A way of drawing a sample from a crawl. See the [crate's front page](crate) for an example.
///
/// It must be `Clone`, and deterministic: what it does may depend only on its [`Plan`] and on what
/// each [`Turn`] shows it. A checkpoint holds none of its state. A restored survey rebuilds it by
/// showing it the same turns again.
///
/// A crawl numbers nodes in the order that answers arrive. Index by the numbers, but do not order
/// or choose by them, or timing will change the result.
pub trait Sampling: DynClone + Send + Sync {
    /// The name under which a checkpoint knows it.
    fn name(&self) -> &str;

    /// Raise this when the same turns would give other draws. It saves a replay that would fail.
    fn version(&self) -> u32 {
        1
    }

    /// Which nodes it samples on such a source. By default, those connected to the starts.
    ///
    /// # Errors
    /// If it cannot run there. By default, if links need not be returned.
    fn reach(&self, view: View, _offers: &Offers) -> Result<Reach, SetupError> {
        match view {
            View::Out => Err(SetupError::OneWay),
            _ => Ok(Reach::Connected),
        }
    }

    /// Whether it asks who is [in the user's group](Turn::is_in_group).
    fn needs_group(&self) -> bool {
        false
    }

    /// Readies it for its first turn. It is called once.
    ///
    /// # Errors
    /// If it cannot follow this plan.
    fn begin(&mut self, plan: &Plan) -> Result<(), SetupError>;

    /// Takes one turn, of milliseconds at most. `Ok` means that it has drawn all that it can, or
    /// all that was asked for.
    ///
    /// # Errors
    /// What it could use now, most urgent first; or nothing, if it only needs another turn.
    fn advance(&mut self, turn: &mut Turn<'_>) -> Result<(), Missing>;

    /// The work done so far, in steps. A run that takes many and fetches nothing is stopped.
    fn steps(&self) -> u64;

    /// What it has drawn so far.
    fn drawn(&self, cache: &Cache) -> Drawn;

    /// Whether, having begun, it [draws list entries](Drawn::entries) when [links](crate::Terms::links) are
    /// wanted. If not, the survey fetches ego nets for them.
    fn samples_links(&self) -> bool {
        false
    }

    /// How it has gone, if it has more to say than its estimates do.
    fn report(&self) -> Option<Box<dyn RunReport>> {
        None
    }
}

dyn_clone::clone_trait_object!(Sampling);

impl fmt::Debug for dyn Sampling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sampling").field(&self.name()).finish()
    }
}

/// Which public nodes a method samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that links connect to the starts. It needs a start.
    Connected,
    /// Those of every component that have a neighbour. It needs [ids](Turn::node) to draw.
    WithNeighbor,
    /// All of them, with a neighbour or not. It needs [ids](Turn::node) to draw.
    All,
}

/// A method's account of its run: any type that prints as a sentence or two.
pub trait RunReport: Any + fmt::Display {}

impl<T: Any + fmt::Display> RunReport for T {}
