//! A survey in a file: one line of JSON that says which crawl it is, then the survey's own bytes.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, ErrorKind, Write};
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use walkest::Survey;

use crate::Label;

/// A file that only this crawl may read and write, for as long as it runs.
pub(crate) struct Checkpoint {
    pub(crate) path: PathBuf,
    label: Label,
    /// On a file of its own, since each save replaces the checkpoint. It ends with the process.
    _lock: File,
}

impl Checkpoint {
    pub(crate) fn lock(path: PathBuf, label: Label) -> Result<Self> {
        let lock = || {
            let file = File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(path.with_added_extension("lock"))?;
            match file.try_lock() {
                Ok(()) => Ok(file),
                Err(TryLockError::WouldBlock) => bail!("a crawl that is still running uses it"),
                Err(TryLockError::Error(error)) => Err(error.into()),
            }
        };
        let _lock = lock().with_context(|| format!("cannot save {}", path.display()))?;
        Ok(Self { path, label, _lock })
    }

    /// Writes a new file and renames it over the old one, so a crash leaves one of the two whole.
    pub(crate) fn save<P: Serialize + DeserializeOwned>(
        &self,
        survey: &Survey<String, P>,
    ) -> Result<()> {
        let write = || {
            let whole = path::absolute(&self.path)?;
            let mut file = NamedTempFile::new_in(whole.parent().context("it is not a file")?)?;
            writeln!(file, "{}", serde_json::to_string(&self.label)?)?;
            file.write_all(&survey.checkpoint()?)?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// The saved survey, or `None` if there is no file yet.
    pub(crate) fn load<P: DeserializeOwned>(&self) -> Result<Option<Survey<String, P>>> {
        let read = || {
            let bytes = match fs::read(&self.path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => bytes?,
            };
            let (mut rest, mut line) = (&bytes[..], Vec::new());
            rest.read_until(b'\n', &mut line)?;
            let saved = serde_json::from_slice(&line).ok();
            let saved = saved.context("it is not a checkpoint of this program")?;
            self.label.admit(&saved)?;
            anyhow::Ok(Some(Survey::restore(rest)?))
        };
        read().with_context(|| format!("cannot resume from {}", self.path.display()))
    }
}
