//! Numbers as spreadsheets write them. One cell may not tell `1,234` from `1.234`, so the
//! decimal mark is settled for many cells at once.

use super::{ReadError, quoted};

const UNCLEAR: &str = "may have a decimal mark or a thousands separator; save the numbers without \
                       grouping, with a decimal point and commas between cells";

/// A finite number as Rust, R and Python print one.
pub(crate) fn plain(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether a cell is how R, pandas, SQL or a spreadsheet writes a value that is not known.
pub(super) fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "NA" | "N/A" | "n/a" | "#N/A" | "<NA>")
        || matches!(cell, "NaN" | "nan" | "NULL" | "null")
}

/// The same among numbers, where `None` and `Nan` cannot be a category or a name.
pub(super) fn is_gap(cell: &str) -> bool {
    is_missing(cell) || ["none", "na", "nan", "-nan", "null"].contains(&&*cell.to_lowercase())
}

/// Whether a cell is what a spreadsheet shows for a formula that failed, such as `#DIV/0!`.
pub(super) fn is_failed(cell: &str) -> bool {
    let errors = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];
    cell.starts_with('#') && errors.contains(&&cell[1..])
}

/// Whether a cell is a number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    parse(cell, '.').or_else(|| parse(cell, ',')).is_some()
}

/// A cell's value, given the decimal mark. The other mark or a space may group thousands.
fn parse(cell: &str, mark: char) -> Option<f64> {
    if let Some(value) = plain(cell).filter(|_| mark == '.' || !cell.contains('.')) {
        return Some(value);
    }
    for (word, value) in [("true", 1.0), ("yes", 1.0), ("false", 0.0), ("no", 0.0)] {
        if cell.eq_ignore_ascii_case(word) {
            return Some(value);
        }
    }
    let size = cell.strip_prefix(['-', '\u{2212}']);
    let (sign, size) = size.map_or(("", cell), |size| ("-", size));
    let (whole, fraction) = size.split_once(mark).unwrap_or((size, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ']).collect();
    if let [first, _, ..] = groups[..] {
        let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
        if !is_grouped || !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
    }
    plain(&format!("{sign}{}.{fraction}", groups.concat()))
}

/// Reads cells under both decimal marks until one of them fails.
pub(super) struct Numbers {
    /// The values so far with a point, and with a comma; or the cell that ruled the mark out.
    readings: [Result<Vec<f64>, (u64, String)>; 2],
    /// The first cell that the two marks read differently.
    unclear: Option<(u64, String)>,
}

impl Numbers {
    pub(super) fn new() -> Self {
        Self {
            readings: [Ok(Vec::new()), Ok(Vec::new())],
            unclear: None,
        }
    }

    /// Adds a cell. A missing one becomes NaN.
    pub(super) fn push(&mut self, line: u64, cell: &str) {
        for (reading, mark) in self.readings.iter_mut().zip(['.', ',']) {
            let Ok(values) = reading else { continue };
            match parse(cell, mark).or_else(|| is_gap(cell).then_some(f64::NAN)) {
                Some(value) => values.push(value),
                None => *reading = Err((line, cell.to_owned())),
            }
        }
        if let ([Ok(point), Ok(comma)], None) = (&self.readings, &self.unclear)
            && point.last().map(|x| x.to_bits()) != comma.last().map(|x| x.to_bits())
        {
            self.unclear = Some((line, cell.to_owned()));
        }
    }

    /// The values, under the one mark that fits every cell. `place` says where they stand.
    pub(super) fn finish(self, place: &str, separator: u8) -> Result<Vec<f64>, ReadError> {
        let ((line, cell), cause) = match (self.readings, self.unclear) {
            // Spreadsheets turn to semicolons just where the comma is the decimal mark.
            ([Ok(point), Ok(comma)], Some(cell)) => match (separator, cell.1.contains(',')) {
                (b';', true) => return Ok(comma),
                (b';', false) | (_, true) => (cell, UNCLEAR),
                _ => return Ok(point),
            },
            ([Ok(values), _] | [_, Ok(values)], _) => return Ok(values),
            ([Err(point), Err(comma)], _) => match point.max(comma) {
                cell if is_number(&cell.1) => (cell, "has another decimal mark than those above"),
                cell => (cell, "is not a finite number"),
            },
        };
        let cell = quoted(&cell);
        Err(ReadError::at(line, format!("{cell}{place} {cause}")))
    }
}
