//! A table of node columns.

use foldhash::HashSet;

use super::names::{Labels, Names, intern};
use super::numbers::{Numbers, is_missing};
use super::rows::{BLANKS, Row, Rows};
use super::{Input, MAX_CELLS, MAX_TITLE_ROWS, ReadError, fold, loose, quoted};

const STATE_ID: &str = "--id COLUMN";

/// Every named column but the ids, and how the file was read.
type Table = (Vec<Column>, String);

/// A cell for each node. Whether they are numbers matters only once they are used as such.
#[derive(Clone, Debug)]
pub struct Column {
    /// The name in its header.
    pub name: String,
    /// The distinct cells, of which the first is the empty one.
    labels: Labels,
    /// The line on which each label first stands.
    lines: Vec<u64>,
    /// Each node's label.
    codes: Vec<u32>,
    file: String,
    separator: u8,
}

impl Column {
    fn empty(name: &str, nodes: usize, file: &str, separator: u8) -> Self {
        Self {
            name: name.to_owned(),
            labels: Labels::from_iter(["".into()]),
            lines: vec![0],
            codes: vec![0; nodes],
            file: file.to_owned(),
            separator,
        }
    }

    /// A column that no file gave, with a cell for each node in turn.
    pub fn from_cells(name: &str, cells: impl ExactSizeIterator<Item = impl ToString>) -> Self {
        let mut column = Self::empty(name, cells.len(), name, b',');
        for (node, cell) in (0..).zip(cells) {
            column.set(node, u64::from(node) + 1, &cell.to_string());
        }
        column
    }

    fn set(&mut self, node: u32, line: u64, cell: &str) {
        self.codes[node as usize] = intern(&mut self.labels, known(cell));
        self.lines.resize(self.labels.len(), line);
    }

    /// A node's cell, which is empty if it has no value.
    pub fn cell(&self, node: u32) -> &str {
        let code = self.codes.get(node as usize).copied();
        &self.labels[code.unwrap_or(0) as usize]
    }

    fn for_each_node(&self, by_label: &[f64]) -> Vec<f64> {
        Vec::from_iter(self.codes.iter().map(|&code| by_label[code as usize]))
    }

    /// Each node's number, or NaN where it is missing. `true` and `yes` are 1.
    ///
    /// # Errors
    /// If a cell is not a number, or if its decimal mark is in doubt.
    pub fn numbers(&self) -> Result<Vec<f64>, ReadError> {
        let mut numbers = Numbers::new();
        for (label, &line) in self.labels.iter().zip(&self.lines) {
            numbers.push(line, label);
        }
        let place = format!(" in column {}", quoted(&self.name));
        let values = numbers.finish(&place, self.separator);
        Ok(self.for_each_node(&values.map_err(|error| error.of(&self.file))?))
    }

    /// The distinct values in alphabetical order, whatever their letter case or curly quotes, and
    /// each node's index among them, or NaN where it has none.
    pub fn categories(&self) -> (Vec<String>, Vec<f64>) {
        let mut order = Vec::from_iter(self.labels.iter().map(|x| loose(x)).zip(0..).skip(1));
        order.sort_unstable();
        let (mut categories, mut indices) = (Vec::new(), vec![f64::NAN; self.labels.len()]);
        for spellings in order.chunk_by(|a, b| a.0 == b.0) {
            for &(_, code) in spellings {
                indices[code] = categories.len() as f64;
            }
            categories.push(self.labels[spellings[0].1].to_string());
        }
        (categories, self.for_each_node(&indices))
    }
}

fn known(cell: &str) -> &str {
    if is_missing(cell) { "" } else { cell }
}

/// Reads a header, and then a row for each node. The nodes are named in the column `id`, by default
/// one named `id` or else the first.
///
/// # Errors
/// If the input cannot be read, has no header, gives a node two different rows, matches no
/// node of `names`, or is past [`MAX_CELLS`].
pub fn columns(input: Input<'_>, names: &Names, id: Option<&str>) -> Result<Table, ReadError> {
    input.read(|rows| read(rows, names, id))
}

fn read(mut rows: Rows<'_>, names: &Names, id: Option<&str>) -> Result<Table, ReadError> {
    let sample = rows.sample();
    let cause = "expected a header, with the nodes' ids and at least one column";
    let at = find_header(&sample, names).ok_or(ReadError::at(None, cause))?;
    let (header, below) = (&sample[at], &sample[at + 1..]);
    let id = id.map_or_else(|| find_id(header, below, names), |id| header.stated(id))?;
    let id_name = header.title(id);
    if !is_id(header.cell(id)) && names.find(header.cell(id)).is_some() {
        return Err(header.error(format!("{id_name} is a node, and not a header")));
    }
    header.check_names()?;
    let mut named = Vec::from_iter(0..header.width());
    named.retain(|&at| at != id && !header.is_unnamed(at));
    if named.len() as u64 * names.count() as u64 > MAX_CELLS {
        return Err(header.error(format!("the table is over the limit of {MAX_CELLS} cells")));
    }
    let new = |&at| Column::empty(header.cell(at), names.count(), &rows.file, rows.separator);
    let mut columns: Vec<Column> = named.iter().map(new).collect();

    rows.start_after(header.line);
    let mut lines = vec![None; names.count()];
    let (mut row, mut strangers) = (Row::default(), 0);
    while rows.read(&mut row)? {
        let Some(node) = names.find(row.cell(id)) else {
            strangers += usize::from(!row.marked);
            continue;
        };
        let is_short = rows.separator == BLANKS && (2..header.width()).contains(&row.width());
        if is_short || row.width() > header.cells().len() {
            return Err(row.unlike(header));
        }
        let earlier = lines[node as usize].replace(row.line);
        for (column, &at) in columns.iter_mut().zip(&named) {
            if let Some(earlier) = earlier.filter(|_| column.cell(node) != known(row.cell(at))) {
                let node = quoted(row.cell(id));
                return Err(row.error(format!("node {node} has another row on line {earlier}")));
            }
            column.set(node, row.line, row.cell(at));
        }
    }
    let (found, nodes) = (lines.iter().flatten().count(), names.count());
    if found == 0 {
        let cause = format!("no cell of {id_name} names a node of the graph");
        return Err(header.error(cause).unless(STATE_ID));
    }
    let mut reading = format!("a table {}, whose {id_name} ", rows.parted());
    reading += &format!("names {found} of the {nodes} nodes");
    if strangers > 0 {
        reading += &format!("; rows that name no node: {strangers}");
    }
    Ok((columns, reading))
}

pub(super) fn is_id(name: &str) -> bool {
    ["id", "node", "nodeid"].contains(&fold(name).as_str())
}

/// The index of the header. Titles stop at the first row for a node.
fn find_header(sample: &[Row], names: &Names) -> Option<usize> {
    let mut widths: Vec<usize> = sample.iter().map(Row::width).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    let is_node = |row: &Row| row.filled().take(1).any(|id| names.find(id).is_some());
    let above = sample.iter().position(is_node).unwrap_or(sample.len() - 1);
    let top = || (0..=above.min(MAX_TITLE_ROWS)).filter(|&at| sample[at].width() > 1);
    let named = top().find(|&at| sample[at].cells().any(is_id));
    named.or_else(|| top().find(|&at| sample[at].width() >= usual))
}

/// The column that names the nodes.
fn find_id(header: &Row, rows: &[Row], names: &Names) -> Result<usize, ReadError> {
    let nodes = |at| HashSet::from_iter(rows.iter().filter_map(|row| names.find(row.cell(at))));
    let is_filled = |&at: &usize| rows.iter().any(|row| !row.cell(at).is_empty());
    let first = (0..header.width()).find(is_filled).unwrap_or(0);
    // A data frame's index may hold the ids, or only number the rows. igraph's ids are `name`.
    let is_index = header.is_unnamed(first) || ["X", "...1", "index"].contains(&header.cell(first));
    let name = header.position("name").filter(|_| is_index);
    let least = if is_index { 1 } else { nodes(first).len() };
    let mut named = header.cells().position(is_id).into_iter().chain(name);
    let is_key = |&at: &usize| is_index && nodes(at).len() == rows.len();
    let rival = (first + 1..header.width()).find(is_key);
    match (named.find(|&at| 2 * nodes(at).len() >= least), rival) {
        (Some(at), _) => Ok(at),
        (None, None) => Ok(first),
        (None, Some(at)) if nodes(first).is_empty() => Ok(at),
        (None, Some(at)) => {
            let cause = format!("the index or {} may name the nodes", header.title(at));
            Err(header.error(cause).unless(STATE_ID))
        }
    }
}
