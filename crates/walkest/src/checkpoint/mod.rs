//! A whole survey as bytes: a name, a version, a CRC-32, then MessagePack with named fields.

mod format1;
mod format2;
mod settings;
mod tasks;

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkest_graph::{Crawl, Key};
use walkest_method::Reach;

use crate::census::Census;
use crate::history::{History, State};
use crate::settings::Settings;
use crate::survey::Survey;
use crate::tasks::Tasks;

const NAME: &[u8] = b"walkest
";
const VERSION: u32 = 2;
/// The most steps that a byte of a checkpoint may make a method take again. A walk that keeps one
/// step in 100,000, the fewest allowed, takes half as many.
const STEPS_A_BYTE: u64 = 1 << 16;

/// Why a survey could not be saved or restored.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The bytes do not begin as a checkpoint does.
    #[error("this is not a walkest checkpoint")]
    NotACheckpoint,
    /// It was written by a later release.
    #[error("the checkpoint has format {0}, and this release reads up to {VERSION}")]
    UnknownVersion(u32),
    /// It was cut short or changed.
    #[error("the checkpoint is damaged or cut short: its checksum does not match")]
    Damaged,
    /// It is whole, but does not hold a survey with these types of id and profile.
    #[error("the checkpoint does not hold a survey with these types of id and profile: {0}")]
    Invalid(String),
    /// An id or a profile refused to be written, or could not be read back.
    #[error("an id or a profile could not be saved: {0}")]
    Unwritable(String),
}

fn invalid(error: impl ToString) -> CheckpointError {
    CheckpointError::Invalid(error.to_string())
}

fn misfit() -> CheckpointError {
    invalid("its sample does not fit its crawl")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, CheckpointError> {
    rmp_serde::from_slice(bytes).map_err(invalid)
}

/// Writes `value` to `buffer`, and reads it back.
fn read_back<T>(value: &T, buffer: &mut Vec<u8>) -> Result<T, CheckpointError>
where
    T: Serialize + DeserializeOwned,
{
    buffer.clear();
    rmp_serde::encode::write_named(buffer, value).map_err(unwritable)?;
    let name = std::any::type_name::<T>();
    let unreadable = |error| unwritable(format!("a {name} cannot be read back: {error}"));
    rmp_serde::from_slice(buffer).map_err(unreadable)
}

fn unwritable(error: impl ToString) -> CheckpointError {
    CheckpointError::Unwritable(error.to_string())
}

/// What a checkpoint of any format holds. The plan's starts are still to be numbered.
struct Parts<K, P> {
    settings: Settings<K>,
    crawl: Crawl<K, P>,
    history: Option<History>,
    tasks: Tasks,
    next_look: u64,
}

impl<K: Key, P> Parts<K, P> {
    /// The survey, if the parts fit each other. They came from this many `bytes`.
    fn assemble(mut self, bytes: usize) -> Result<Survey<K, P>, CheckpointError> {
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

/// # Checkpoints
impl<K: Key, P> Survey<K, P> {
    /// The whole survey as bytes, which every later release can [restore](Self::restore).
    ///
    /// Write them to a new file and rename it, so that a crash leaves the last checkpoint whole.
    ///
    /// ```
    /// use walkest::{Survey, graph::Csr};
    ///
    /// let ring: Vec<_> = (0..100).map(|v| (v, (v + 1) % 100)).collect();
    /// let ring = Csr::from_edges(100, &ring)?;
    /// let mut survey = Survey::new(0).budget(10);
    /// survey.run_on(&ring)?;
    /// let bytes = survey.checkpoint()?;
    ///
    /// let mut survey = Survey::restore(&bytes)?.budget(30);
    /// survey.run_on(&ring)?; // 20 more requests
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an id or a profile refuses to be serialised, or would not restore.
    pub fn checkpoint(&self) -> Result<Vec<u8>, CheckpointError>
    where
        K: Serialize + DeserializeOwned,
        P: Serialize + DeserializeOwned,
    {
        let mut buffer = Vec::new();
        for id in self.crawl.ids().iter().chain(&self.settings.starts) {
            if read_back(id, &mut buffer)? != *id {
                return Err(unwritable("an id is another once it is read back"));
            }
        }
        for profile in self.crawl.profiles() {
            read_back(profile, &mut buffer)?;
        }
        let body = format2::body(self);
        let mut bytes = [NAME, &VERSION.to_le_bytes(), &[0; 4]].concat();
        let head = bytes.len();
        rmp_serde::encode::write_named(&mut bytes, &body).map_err(unwritable)?;
        let checksum = crc32fast::hash(&bytes[head..]);
        bytes[head - 4..head].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }

    /// The survey that [`checkpoint`](Self::checkpoint) saved.
    ///
    /// It answers questions at once. Its next run first rebuilds the method, by taking its steps
    /// again on the saved lists, and then goes on exactly as it would have. If the method has changed
    /// since, the estimates stand, and it adds to them with a new run that fetches nothing twice.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short, from a later release, or of other types.
    pub fn restore(bytes: &[u8]) -> Result<Self, CheckpointError>
    where
        K: DeserializeOwned,
        P: DeserializeOwned,
    {
        let bytes = bytes
            .strip_prefix(NAME)
            .ok_or(CheckpointError::NotACheckpoint)?;
        let (&version, bytes) = bytes.split_first_chunk().ok_or(CheckpointError::Damaged)?;
        let (&checksum, bytes) = bytes.split_first_chunk().ok_or(CheckpointError::Damaged)?;
        let read = match u32::from_le_bytes(version) {
            1 => format1::read,
            2 => format2::read,
            version => return Err(CheckpointError::UnknownVersion(version)),
        };
        if u32::from_le_bytes(checksum) != crc32fast::hash(bytes) {
            return Err(CheckpointError::Damaged);
        }
        read(bytes)?.assemble(bytes.len())
    }
}
