//! Results as text: aligned tables, numbers, JSON lines and CSV cells.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;
use walkest::estimate::{Replicates, Sample, WeightedNode};

use crate::read::Names;

/// Rows whose columns line up: text to the left, numbers to the right.
#[derive(Debug, Default)]
pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.0.push(
            cells
                .into_iter()
                .map(|cell| printable(&cell.to_string()))
                .collect(),
        );
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let layout = |column: usize| {
            let cells = || self.0.iter().filter_map(move |row| row.get(column));
            let is_number =
                |cell: &String| cell == "null" || cell.trim_end_matches('%').parse::<f64>().is_ok();
            (
                cells().map(|cell| cell.width()).max().unwrap_or(0),
                column > 0 && cells().any(is_number),
            )
        };
        let layouts: Vec<(usize, bool)> = (0..count).map(layout).collect();
        for row in &self.0 {
            let mut line = String::new();
            for (cell, &(width, is_right)) in row.iter().zip(&layouts) {
                let gap = " ".repeat(width - cell.width());
                line.extend(if is_right {
                    [&gap, cell, "  "]
                } else {
                    [cell, &gap, "  "]
                });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Escapes the control characters in a user's text, which a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.into()
        }
    };
    text.chars().map(escape).collect()
}

/// A number to four significant digits, but whole in front of the point; `null` if undefined.
pub(crate) fn number(value: impl Into<Option<f64>>) -> String {
    number_to(value, 4)
}

pub(crate) fn number_to(value: impl Into<Option<f64>>, digits: i32) -> String {
    match value.into().filter(|value| value.is_finite()) {
        None => "null".into(),
        Some(value) if value != 0.0 && !(1e-5..1e15).contains(&value.abs()) => {
            format!("{value:.*e}", digits.max(1) as usize - 1)
        }
        Some(value) if value.fract() == 0.0 => format!("{}", value + 0.0),
        Some(value) => {
            let decimals = digits - 1 - value.abs().log10().floor() as i32;
            format!("{value:.*}", decimals.max(0) as usize)
        }
    }
}

/// As [`number_to`], with no zeros at the end of the fraction.
pub(crate) fn trimmed(value: f64, digits: i32) -> String {
    let text = number_to(value, digits);
    let (front, power) = text.split_at(text.find('e').unwrap_or(text.len()));
    match front.contains('.') {
        true => format!(
            "{}{power}",
            front.trim_end_matches('0').trim_end_matches('.')
        ),
        false => text,
    }
}

/// Writes one line of JSON. A number that is not finite becomes `null`.
pub(crate) fn json_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A name as a CSV cell that a spreadsheet will not run as a formula. Numbers are left as they are.
pub(crate) fn csv_text(name: &str) -> Cow<'_, str> {
    let is_negative = name.starts_with('-') && name.parse::<f64>().is_ok_and(f64::is_finite);
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_negative {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// Writes a sample as `node,weight`, a row for each draw.
///
/// # Errors
/// Those of `out`.
pub(crate) fn sample_csv(
    out: impl Write,
    names: &Names,
    sample: &Sample<WeightedNode<'_, u32>>,
) -> io::Result<()> {
    let rows = sample
        .draws()
        .map(|draw| (*draw.node.id(), draw.weight, Vec::new()));
    weights_csv(out, names, 0, rows)
}

/// Writes `node,weight,r1,r2,...`, a row for each node.
///
/// # Errors
/// Those of `out`.
pub(crate) fn replicates_csv(
    out: impl Write,
    names: &Names,
    replicates: &Replicates<'_, u32>,
) -> io::Result<()> {
    let rows = replicates
        .rows()
        .map(|row| (*row.node.id(), row.weight, row.replicates));
    weights_csv(out, names, replicates.count(), rows)
}

fn weights_csv(
    out: impl Write,
    names: &Names,
    replicates: usize,
    rows: impl Iterator<Item = (u32, f64, Vec<f64>)>,
) -> io::Result<()> {
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut csv = csv::Writer::from_writer(out);
    let replicates = Vec::from_iter((1..=replicates).map(|number| format!("r{number}")));
    csv.serialize(("node", "weight", replicates))
        .map_err(unwrap)?;
    for (node, weight, replicates) in rows {
        csv.serialize((csv_text(&names.name(node)), weight, replicates))
            .map_err(unwrap)?;
    }
    csv.flush()
}

/// Tells the user something on standard error, if that is open.
pub(crate) fn note(message: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "note: {}", printable(&message.to_string()));
}
