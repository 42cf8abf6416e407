//! Progress: bars on standard error, drawn only on a terminal, and a meter for the explorer.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Error;
use crate::read::{Input, ReadError};

/// Lets another thread follow a job's runs, and cancel those that have not started.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    requests: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Meter {
    /// Counts the budget of a run that is about to start.
    pub(crate) fn start(&self, budget: u64) -> Result<(), Error> {
        self.requests.fetch_add(budget, Relaxed);
        match self.is_cancelled.load(Relaxed) {
            true => Err(Error::refused("the job was cancelled")),
            false => Ok(()),
        }
    }

    /// The budgets of the runs that have started.
    pub(crate) fn requests(&self) -> u64 {
        self.requests.load(Relaxed)
    }

    pub(crate) fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

/// A bar that clears itself when dropped. Without a `total`, it only counts.
pub(crate) fn bar(message: impl ToString, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{msg} {wide_bar} {percent:>3}% {elapsed}",
        None => "{msg} {human_pos} {elapsed}",
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_message(crate::output::printable(&message.to_string()))
        .with_finish(ProgressFinish::AndClear)
}

/// Shows that work which cannot be counted is going on, until it is dropped.
pub(crate) fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner.with_finish(ProgressFinish::AndClear)
}

/// Opens a file, or standard input for `-`, behind a bar.
pub(crate) fn open(path: &Path) -> Result<Input<'static>, ReadError> {
    if path == Path::new("-") {
        let name = "standard input";
        return Ok(match io::stdin().is_terminal() {
            true => Input::new(name, io::stdin()),
            false => Input::new(name, bar("bytes read", None).wrap_read(io::stdin())),
        });
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| ReadError::at(None, error).of(&name))?;
    let size = file
        .metadata()
        .ok()
        .filter(|about| about.is_file())
        .map(|about| about.len());
    let reader = bar(format!("reading {name}"), size).wrap_read(file);
    Ok(Input::new(name, reader))
}
