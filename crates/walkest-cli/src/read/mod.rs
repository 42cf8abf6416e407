//! Readers for graphs, node columns and chains, in the forms that people publish and that
//! spreadsheets save.
//!
//! Each reads what is unambiguous and says how. It refuses the rest, with a remedy if there is one.

mod chains;
mod columns;
mod foreign;
mod graph;
mod layout;
mod lines;
mod names;
mod numbers;
mod rows;

use std::borrow::Cow;
use std::io::Read;

use unicode_normalization::UnicodeNormalization;

use rows::Rows;

pub use crate::limits::Limits;
pub use chains::Chains;
pub use columns::{Column, columns};
pub use graph::{Format, GraphFile, GraphOptions, graph};
pub use names::Names;
pub(crate) use numbers::plain as plain_number;

/// The most cells in a table of node columns or of chains.
pub const MAX_CELLS: u64 = 500_000_000;
/// The most bytes in one row of a file.
pub const MAX_ROW_BYTES: usize = 64 << 20;
const STATE_HEADER: &str = "--header yes or --header no";
/// A header may have this many rows of titles above it.
const MAX_TITLE_ROWS: usize = 20;

/// Bytes to read, plain or gzipped, and the name that messages give them.
#[expect(missing_debug_implementations, reason = "a stream shows nothing")]
pub struct Input<'a> {
    pub(crate) name: String,
    bytes: Box<dyn Read + 'a>,
    limit: u64,
}

impl<'a> Input<'a> {
    /// Names a source of bytes. An extension such as `.mtx` or `.adjlist` tells the format.
    pub fn new(name: impl Into<String>, bytes: impl Read + 'a) -> Self {
        Self {
            name: name.into(),
            bytes: Box::new(bytes),
            limit: u64::MAX,
        }
    }

    /// Refuses the input once it has unpacked to more than `bytes`.
    #[must_use]
    pub fn limit(mut self, bytes: u64) -> Self {
        self.limit = bytes;
        self
    }

    /// Runs a reader on its rows, and names it in any error.
    fn read<T>(self, by: impl FnOnce(Rows<'a>) -> Result<T, ReadError>) -> Result<T, ReadError> {
        let (name, rows) = (self.name.clone(), Rows::new(self));
        rows.and_then(by).map_err(|error| error.of(&name))
    }
}

/// Why a file could not be read, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error(
    "{file}{}: {cause}{}",
    line.map(|line| format!(", line {line}")).unwrap_or_default(),
    remedy.map(|remedy| format!("; pass {remedy}")).unwrap_or_default(),
)]
pub struct ReadError {
    /// The name of the input.
    pub file: String,
    /// The line, counted from 1, unless the fault is in the file as a whole.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// The command's option that settles it, if one does, and what to give it.
    pub remedy: Option<&'static str>,
}

impl ReadError {
    pub(crate) fn at(line: impl Into<Option<u64>>, cause: impl ToString) -> Self {
        Self {
            line: line.into(),
            cause: cause.to_string(),
            ..Self::default()
        }
    }

    pub(crate) fn of(mut self, file: &str) -> Self {
        self.file = file.into();
        self
    }

    fn unless(mut self, remedy: impl Into<Option<&'static str>>) -> Self {
        self.remedy = remedy.into();
        self
    }
}

/// A user's text for a message: quoted, cut short, and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The form in which two names or labels are alike: letter case, the width of characters, curly
/// quotes, dashes and a closing full stop do not count.
pub(crate) fn loose(text: &str) -> Cow<'_, str> {
    let text = text.strip_suffix('.').unwrap_or(text);
    if !text.contains(|c: char| !c.is_ascii() || c.is_ascii_uppercase()) {
        return text.into();
    }
    let straight = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' | '–' | '—' => '-',
        c => c,
    };
    let plain = String::from_iter(text.nfkc().map(straight));
    plain.to_lowercase().into()
}

/// The form in which two column names are compared: `Page Type` is `page_type`.
pub(crate) fn fold(name: &str) -> String {
    name.replace([' ', '_', '-', '.'], "").to_lowercase()
}
