//! A whole survey as bytes: a name, a version, a CRC-32, then MessagePack with named fields.

mod error;
mod format1;
mod format2;
mod parts;
mod settings;
mod tasks;

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkest_graph::Key;

use crate::survey::Survey;
pub use error::CheckpointError;
use error::{VERSION, unwritable};

const NAME: &[u8] = b"walkest
";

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
