//! Lines as rows of cells: the separator, quotes, comments and blank rows.

use std::collections::VecDeque;
use std::ops::Range;

use csv_core::ReadFieldResult;
use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use super::lines::Lines;
use super::numbers::is_failed;
use super::{Input, MAX_ROW_BYTES, ReadError, fold, foreign, quoted};

/// How many rows a reader may look at to tell a file's layout.
pub(super) const SAMPLE_ROWS: usize = 200;
/// As a separator, a space stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// Trimmed cells, of which at least one has text.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) line: u64,
    /// It starts like `#word`, so it is either a comment or a name such as a hashtag.
    pub(super) marked: bool,
    /// Just above it is the comment with which Stan ends its warm-up.
    pub(super) ends_warm_up: bool,
    starts_quoted: bool,
    text: String,
    cells: Vec<Range<usize>>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl Row {
    /// A cell, which is empty past the end of the row.
    pub(super) fn cell(&self, index: usize) -> &str {
        let range = self.cells.get(index).cloned();
        &self.text[range.unwrap_or_default()]
    }

    pub(super) fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cells.iter().map(|range| &self.text[range.clone()])
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last one with text.
    pub(super) fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|range| !range.is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// Whether a header leaves this column without a name, as data frames do their index.
    pub(super) fn is_unnamed(&self, index: usize) -> bool {
        self.cell(index).is_empty() || self.cell(index).starts_with("Unnamed: ")
    }

    /// Whether a cell opens the attributes that networkx writes after an edge.
    pub(super) fn is_dictionary(&self, index: usize) -> bool {
        self.cell(index) == "{}" || self.cell(index).starts_with("{'")
    }

    /// The column of this name, in any letter case or spacing.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        let exact = self.cells().position(|cell| cell == name);
        exact.or_else(|| self.cells().position(|cell| fold(cell) == fold(name)))
    }

    /// The column that a user names, or counts from 1.
    pub(super) fn stated(&self, name: &str) -> Result<usize, ReadError> {
        let counted = || name.parse::<usize>().ok()?.checked_sub(1);
        let found = self.position(name).or_else(counted);
        found.ok_or_else(|| self.error(format!("there is no column {}", quoted(name))))
    }

    /// How a message names a column of this header.
    pub(super) fn title(&self, index: usize) -> String {
        match self.is_unnamed(index) {
            true => format!("column {}", index + 1),
            false => quoted(self.cell(index)),
        }
    }

    /// Whether the cells are `start`, `start + 1` and so on, as pandas names columns.
    pub(super) fn counts_from(&self, start: usize) -> bool {
        (self.filled().zip(start..)).all(|(cell, n)| cell == n.to_string())
    }

    /// Refuses a header that names two columns alike.
    pub(super) fn check_names(&self) -> Result<(), ReadError> {
        let mut seen = HashSet::default();
        match self.filled().find(|name| !seen.insert(*name)).map(quoted) {
            Some(twice) => Err(self.error(format!("two columns are named {twice}"))),
            None => Ok(()),
        }
    }

    pub(super) fn error(&self, cause: impl ToString) -> ReadError {
        ReadError::at(Some(self.line).filter(|&line| line > 0), cause)
    }

    /// The error of a row whose cells do not line up with those of `model`.
    pub(super) fn unlike(&self, model: &Self) -> ReadError {
        let (cells, line, wanted) = (self.width(), model.line, model.width());
        self.error(format!(
            "the row has {cells} cells where line {line} has {wanted} (a cell that holds the separator needs quotes)"
        ))
    }

    /// Makes one cell of those that were split at commas.
    pub(super) fn join(&mut self) {
        self.text = Vec::from_iter(self.filled()).join(",");
        self.cells.splice(.., Some(0..self.text.len()));
    }

    fn push(&mut self, cell: &[u8]) -> Result<(), ReadError> {
        let not_utf8 = |_| self.error("the text is not UTF-8; save the file as \"CSV UTF-8\"");
        let (cell, start) = (str::from_utf8(cell).map_err(not_utf8)?, self.text.len());
        if cell.is_ascii() {
            self.text.push_str(cell.trim_ascii());
        } else {
            // The same name must match however its accents and spaces were typed.
            let plain = |c: char| if c.is_whitespace() { ' ' } else { c };
            self.text.extend(cell.trim().nfc().map(plain));
        }
        self.cells.push(start..self.text.len());
        Ok(())
    }
}

pub(super) struct Rows<'a> {
    pub(super) file: String,
    pub(super) lines: Lines<'a>,
    pub(super) separator: u8,
    /// The first lines that have any text, comments too, in lower case.
    pub(super) head: Vec<String>,
    /// Rows read ahead of the reader.
    pub(super) ahead: VecDeque<Row>,
    quotes: csv_core::Reader,
    record: Vec<u8>,
    field: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(input: Input<'a>) -> Result<Self, ReadError> {
        let mut lines = Lines::new(input.bytes, input.limit)?;
        let start = String::from_utf8_lossy(lines.ahead()).to_lowercase();
        foreign::refuse(foreign::binary(&start))?;
        let filled = start.split(['\n', '\r']);
        let filled = filled.filter(|line| !line.trim().is_empty());
        let separator = match start.as_bytes() {
            &[b's', b'e', b'p', b'=', stated, b'\n' | b'\r', ..] => lines.next().map(|_| stated)?,
            _ => find_separator(filled.clone()),
        };
        let mut rows = Self {
            file: input.name,
            lines,
            separator,
            head: Vec::from_iter(filled.take(SAMPLE_ROWS).map(|line| line.trim().into())),
            ahead: VecDeque::new(),
            quotes: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            record: Vec::new(),
            field: Vec::new(),
        };
        let (mut row, mut sure) = (Row::default(), 0);
        while sure < SAMPLE_ROWS && rows.parse(&mut row)? {
            sure += usize::from(!row.marked);
            rows.ahead.push_back(row.clone());
        }
        // R's `write.table` quotes its row names, and leaves no cell for them in the header.
        if let [header, below @ ..] = rows.ahead.make_contiguous()
            && (header.starts_quoted && !below.is_empty())
            && (header.cells.len() > 1 || separator == BLANKS)
            && (below.iter()).all(|row| row.starts_quoted && row.width() == header.cells.len() + 1)
        {
            header.cells.insert(0, 0..0);
        }
        Ok(rows)
    }

    /// The first rows that are surely not comments. [`Self::read`] still gives them.
    pub(super) fn sample(&self) -> Vec<Row> {
        Vec::from_iter(self.ahead.iter().filter(|row| !row.marked).cloned())
    }

    /// Drops the rows of the sample up to `line`.
    pub(super) fn start_after(&mut self, line: u64) {
        self.ahead.retain(|row| row.line > line);
    }

    /// Fills `row` with the next one, and says whether there was one.
    pub(super) fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        match self.ahead.pop_front() {
            Some(next) => *row = next,
            None => return self.parse(row),
        }
        Ok(true)
    }

    /// What parts the cells, in words.
    pub(super) fn parted(&self) -> String {
        format!("split at {:?}", char::from(self.separator))
    }

    fn parse(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        row.ends_warm_up = false;
        loop {
            row.text.clear();
            row.cells.clear();
            row.line = self.lines.number + 1;
            let Some(line) = self.lines.next()? else {
                return Ok(false);
            };
            row.starts_quoted = line.starts_with(b"\"");
            // A column of row numbers is often named `#`.
            row.marked = is_marked(line) && !matches!(line, [b'#', b',' | b';', ..]);
            if row.marked && is_comment(line) {
                row.ends_warm_up |= line.starts_with(b"# Adaptation terminated");
                continue;
            }
            if line.contains(&b'"') {
                line.clone_into(&mut self.record);
                self.split_quoted(row)?;
            } else if self.separator == BLANKS {
                let words = line.split(u8::is_ascii_whitespace);
                let mut words = words.filter(|word| !word.is_empty());
                words.try_for_each(|word| row.push(word))?;
            } else {
                let mut cells = line.split(|&byte| byte == self.separator);
                cells.try_for_each(|cell| row.push(cell))?;
            }
            if self.separator == BLANKS {
                let comment = row.cells().position(|cell| cell == "#");
                row.cells.truncate(comment.unwrap_or(usize::MAX));
            }
            row.marked &= !is_failed(row.cell(0));
            if row.width() > 0 {
                return Ok(true);
            }
        }
    }

    /// Splits the line in `self.record`, and those after it for as long as a quote is open.
    fn split_quoted(&mut self, row: &mut Row) -> Result<(), ReadError> {
        let (mut written, is_blank) = (0, self.separator == BLANKS);
        loop {
            let tabs = self.record.iter_mut().filter(|byte| **byte == b'\t');
            tabs.filter(|_| is_blank).for_each(|tab| *tab = BLANKS);
            self.record.push(b'\n');
            self.field.resize(written + self.record.len(), 0);
            let mut rest = &self.record[..];
            while !rest.is_empty() {
                if written == 0 && !is_blank && rest.starts_with(b" ") {
                    rest = &rest[1..]; // A space after the separator must not hide a quote.
                    continue;
                }
                let field = &mut self.field[written..];
                let (result, read, wrote) = self.quotes.read_field(rest, field);
                (rest, written) = (&rest[read..], written + wrote);
                if let ReadFieldResult::Field { record_end } = result {
                    if !is_blank || written > 0 {
                        row.push(&self.field[..std::mem::take(&mut written)])?;
                    }
                    if record_end {
                        return Ok(());
                    }
                }
            }
            let has_room = row.text.len() + written <= MAX_ROW_BYTES;
            match self.lines.next()?.filter(|_| has_room) {
                Some(line) => line.clone_into(&mut self.record),
                None => return Err(row.error("a quote opens here and never closes")),
            }
        }
    }
}

pub(super) fn is_marked(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..])
}

/// Whether a marked line could not be a row of data.
fn is_comment(line: &[u8]) -> bool {
    let word = str::from_utf8(&line.trim_ascii_start()[1..]);
    let starts_name = |c: char| c == '_' || !(c.is_whitespace() || c.is_ascii_punctuation());
    !word.is_ok_and(|word| word.starts_with(starts_name) && word.matches('"').count() % 2 == 0)
}

/// The separator that splits the most lines. Names hold spaces and numbers hold commas, so
/// those two come last.
fn find_separator<'a>(lines: impl Iterator<Item = &'a str>) -> u8 {
    // Quoted text, comments and the attribute dictionaries of networkx may hold any character.
    let bare = |line: &str| -> String {
        let end = line.find(" {").or(line.find(" # ")).unwrap_or(line.len());
        Vec::from_iter(line[..end].split('"').step_by(2)).join("_")
    };
    let lines = lines.filter(|line| !is_marked(line.as_bytes()));
    let lines: Vec<String> = lines.take(SAMPLE_ROWS).map(bare).collect();
    let count = |test: &dyn Fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
    let splits = |separator: u8| count(&|line| line.contains(char::from(separator)));
    let best = b",|;\t".iter().copied().max_by_key(|&by| splits(by));
    let (best, split) = best.map_or((BLANKS, 0), |best| (best, splits(best)));
    let spaced = count(&|line| line.trim().contains(' '));
    let spaced_integers = count(&|line| {
        let (first, rest) = line.trim().split_once(' ').unwrap_or_default();
        let ends = [first, rest.split_whitespace().next().unwrap_or_default()];
        ends.iter().all(|end| end.parse::<i64>().is_ok())
    });
    let mixes_blanks = best == b'\t' && spaced_integers > 0;
    let is_rare = split == 0 || (2 * split < lines.len() && split < spaced);
    match is_rare || mixes_blanks || 2 * spaced_integers > lines.len() {
        true => BLANKS,
        false => best,
    }
}
