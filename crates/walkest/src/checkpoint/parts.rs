//! What a checkpoint of any format holds, and the checks that span its parts.

use walkest_graph::{Crawl, Key};
use walkest_method::Reach;

use super::error::{CheckpointError, invalid, misfit};
use crate::census::Census;
use crate::history::{History, State};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::tasks::Tasks;

/// The most steps that a byte of a checkpoint may make a method take again. A walk that keeps one
/// step in 100,000, the fewest allowed, takes half as many.
const STEPS_A_BYTE: u64 = 1 << 16;

/// What a checkpoint of any format holds. The plan's starts are still to be numbered.
pub(super) struct Parts<K, P> {
    pub(super) settings: Settings<K>,
    pub(super) crawl: Crawl<K, P>,
    pub(super) history: Option<History>,
    pub(super) tasks: Tasks,
    pub(super) next_look: u64,
}

impl<K: Key, P> Parts<K, P> {
    /// The survey, if the parts fit each other. They came from this many `bytes`.
    pub(super) fn assemble(mut self, bytes: usize) -> Result<Survey<K, P>, CheckpointError> {
        let (seen, mut census) = (self.crawl.seen(), None);
        if let Some(history) = &mut self.history {
            let starts = self.settings.starts.iter();
            history.plan.starts = starts.map(|id| self.crawl.intern(id.clone())).collect();
            history.plan.check().map_err(invalid)?;
            let mut fits = history.earlier.iter().all(|(_, old)| old.is_within(seen));
            if let State::Suspended(run) = &mut history.state {
                fits &= run.drawn.is_within(seen);
                run.steps = run.steps.min(STEPS_A_BYTE.saturating_mul(bytes as u64));
            }
            if history.reach == Reach::Connected {
                fits &= !history.plan.starts.is_empty();
                census = Some(Census::of(&history.plan.starts, self.crawl.cache()));
            }
            fits.then_some(()).ok_or_else(misfit)?;
        }
        Ok(Survey {
            settings: self.settings,
            crawl: self.crawl,
            refused: None,
            history: self.history,
            census,
            tasks: self.tasks,
            next_look: self.next_look,
        })
    }
}
