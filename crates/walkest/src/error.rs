//! Why a survey could not run.

use walkest_graph::drive::{DriveError, SourceError};
use walkest_method::SetupError;

/// Why a run could not go on. The survey keeps all that it has fetched.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RunError<E> {
    /// Your own error, from your fetch function. Run again, and the survey asks for the same page.
    // Not `transparent`, which would refuse `anyhow::Error` and `Box<dyn Error>`.
    #[error("{0:#}")]
    Fetch(E),
    /// An answer that cannot be used.
    #[error(transparent)]
    Source(SourceError),
    /// The survey cannot run as it is set up.
    #[error(transparent)]
    Setup(SetupError),
}

impl<E> From<DriveError<E>> for RunError<E> {
    fn from(error: DriveError<E>) -> Self {
        match error {
            DriveError::Fetch(error) => Self::Fetch(error),
            DriveError::Source(error) => Self::Source(error),
        }
    }
}
