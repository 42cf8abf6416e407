//! Why a survey could not be saved or restored.

use serde::de::DeserializeOwned;

/// The format that is written.
pub(super) const VERSION: u32 = 2;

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

pub(super) fn invalid(error: impl ToString) -> CheckpointError {
    CheckpointError::Invalid(error.to_string())
}

pub(super) fn misfit() -> CheckpointError {
    invalid("its sample does not fit its crawl")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, CheckpointError> {
    rmp_serde::from_slice(bytes).map_err(invalid)
}

pub(super) fn unwritable(error: impl ToString) -> CheckpointError {
    CheckpointError::Unwritable(error.to_string())
}
