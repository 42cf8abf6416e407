//! `--events`: a run's events as JSON.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use indexmap::IndexSet;
use walkest::Event;

use crate::Error;
use crate::read::Names;

/// Writes `{"events": [...], "ids": [...]}` as a run goes. An event names a node by its place in `ids`,
/// where an id that UNI tried and no node has is `null`.
pub(crate) struct EventLog<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    separator: &'static str,
    ids: IndexSet<u32>,
    /// A listener cannot fail, so the first failure waits here.
    written: io::Result<()>,
}

impl<'a> EventLog<'a> {
    pub(crate) fn create(path: &'a Path) -> Result<Self, Error> {
        let mut file =
            BufWriter::new(File::create(path).map_err(|cause| Error::unwritable(path, &cause))?);
        let written = file.write_all(br#"{"events":["#);
        Ok(Self {
            path,
            file,
            separator: "\n",
            ids: IndexSet::new(),
            written,
        })
    }

    pub(crate) fn push(&mut self, event: Event<u32>) {
        if self.written.is_ok() {
            let event = event.map(|id| self.ids.insert_full(id).0);
            let separator = std::mem::replace(&mut self.separator, ",\n");
            self.written = self
                .file
                .write_all(separator.as_bytes())
                .and_then(|()| Ok(serde_json::to_writer(&mut self.file, &event)?));
        }
    }

    pub(crate) fn finish(mut self, names: &Names) -> Result<(), Error> {
        let ids: Vec<_> = self
            .ids
            .iter()
            .map(|&id| ((id as usize) < names.count()).then(|| names.name(id)))
            .collect();
        let written = self.written.and_then(|()| {
            self.file.write_all(b"\n],\"ids\":")?;
            serde_json::to_writer(&mut self.file, &ids)?;
            self.file.write_all(b"}\n")?;
            self.file.flush()
        });
        written.map_err(|cause| Error::unwritable(self.path, &cause))
    }
}
