//! Draws: a column for each chain, or for each parameter, as in CmdStan's files and long tables.

use indexmap::IndexMap;

use super::numbers::{Numbers, is_failed, is_gap, is_number};
use super::rows::{BLANKS, Row, Rows, SAMPLE_ROWS};
use super::{Input, MAX_CELLS, ReadError, STATE_HEADER, fold};

/// The draws of one or more files.
#[derive(Clone, Debug, Default)]
pub struct Chains {
    /// Whether a file starts with column names, if the user has said so.
    pub header: Option<bool>,
    /// Whether a column is a parameter, even in a file that does not show it.
    pub by_parameter: bool,
    /// The draws of each chain of each parameter, with NaN for one that is not finite. Where a
    /// column is a chain, the one parameter has no name.
    pub parameters: IndexMap<String, IndexMap<String, Vec<f64>>>,
}

impl Chains {
    /// Adds the chains of a file, and says how it was read.
    ///
    /// # Errors
    /// If the input cannot be read, has no draw, has a cell that is not a number or a gap within a
    /// chain, or is past [`MAX_CELLS`].
    pub fn read(&mut self, input: Input<'_>) -> Result<String, ReadError> {
        input.read(|rows| self.add(rows))
    }

    fn add(&mut self, mut rows: Rows<'_>) -> Result<String, ReadError> {
        let table = Table::find(&mut rows, self.header)?;
        let (header, first) = (&table.header, &table.draws[0]);
        let model = if header.line > 0 { header } else { first };
        let width = model.cells().len();
        let is_long = self.by_parameter || table.is_stan() || table.keys != [None; 2];
        let (columns, mut others) = (0..width).partition::<Vec<_>, _>(|&at| table.has_draws(at));
        // By chain and parameter, where rows name them, and then by column.
        let mut series: IndexMap<(String, Option<String>), Vec<Numbers>> = IndexMap::new();
        let (mut row, mut ended, mut part) = (Row::default(), vec![None; width], 1);
        while rows.read(&mut row)? {
            let is_short = (is_long || rows.separator == BLANKS) && row.cells().len() < width;
            if row.marked || row == *header {
                part += usize::from(is_long && !row.marked); // The next of several joined files.
                continue;
            } else if is_short || row.width() > width {
                return Err(row.unlike(model));
            } else if row.line * width as u64 > MAX_CELLS {
                return Err(row.error(format!("the table is over the limit of {MAX_CELLS} cells")));
            }
            let [chain, parameter] = table.keys.map(|at| at.map(|at| row.cell(at).to_owned()));
            let chain = chain.unwrap_or(part.to_string());
            let numbers = series.entry((chain, parameter)).or_default();
            numbers.truncate(if row.ends_warm_up { 0 } else { width });
            numbers.resize_with(columns.len(), Numbers::new);
            for (numbers, &at) in numbers.iter_mut().zip(&columns) {
                let cell = row.cell(at);
                let is_infinite = cell.parse().is_ok_and(f64::is_infinite);
                if cell.is_empty() && !is_long {
                    ended[at].get_or_insert(row.line);
                } else if let Some(line) = ended[at] {
                    let cause = format!("{} has no draw here, and goes on", header.title(at));
                    return Err(ReadError::at(line, cause));
                } else {
                    numbers.push(row.line, if is_infinite { "" } else { cell });
                }
            }
        }
        for ((chain, parameter), numbers) in series {
            for (numbers, &at) in numbers.into_iter().zip(&columns) {
                let name = match (header.cell(at), parameter.as_deref()) {
                    ("", _) if header.line == 0 => (at + 1).to_string(),
                    ("", _) => header.title(at),
                    (name, None | Some("")) | (_, Some(name)) => name.into(),
                };
                let [name, chain] = match is_long {
                    true => [name, format!("{}:{chain}", rows.file)],
                    false => [String::new(), name],
                };
                let chains = self.parameters.entry(name).or_default();
                chains.insert(chain, numbers.finish("", rows.separator)?);
            }
        }
        let each = if is_long { "parameter" } else { "chain" };
        let mut reading = format!("a column for each {each}, {}", rows.parted());
        others.retain(|&at| table.draws.iter().any(|row| !row.cell(at).is_empty()));
        for at in others {
            reading += &format!(", less {}", header.title(at));
        }
        Ok(reading)
    }
}

/// The top of a table of draws.
struct Table {
    /// It is empty if there is none.
    header: Row,
    draws: Vec<Row>,
    /// The columns that name a row's chain, and the parameter of its `value`.
    keys: [Option<usize>; 2],
}

impl Table {
    fn find(rows: &mut Rows<'_>, has_header: Option<bool>) -> Result<Self, ReadError> {
        let mut above = rows.sample();
        let mut draws = above.split_off(first_draw(&above, has_header)?);
        let mut header = above.pop().unwrap_or_default();
        rows.start_after(header.line);
        let is_pair = |row: &Row| row.width() < 3 && !row.cell(0).contains('.');
        let is_padded = |row: &Row| matches!(row.cell(1).as_bytes(), [b'0', b'0'..=b'9', ..]);
        let is_single = header.cells().len() == 1;
        let is_alone = is_single || header.line == 0 && draws.iter().any(is_padded);
        // One column needs no separator, so a spreadsheet leaves its decimal commas unquoted.
        if rows.separator == b',' && is_alone && draws.iter().all(is_pair) {
            rows.separator = b';';
            rows.ahead.iter_mut().chain(&mut draws).for_each(Row::join);
        }
        if (is_single || rows.separator == BLANKS) && header.width() != draws[0].width() {
            header = Row::default(); // It is a title.
        }
        header.check_names()?;
        let find = |name| header.position(name).filter(|_| !is_single);
        let parameter = find("parameter").or(find("variable"));
        let keys = [find("chain"), find("value").and(parameter)];
        Ok(Self {
            header,
            draws,
            keys,
        })
    }

    fn is_stan(&self) -> bool {
        self.header.cells().any(|name| name == "lp__")
    }

    fn has_draws(&self, at: usize) -> bool {
        let name = self.header.cell(at);
        let cells = || self.draws.iter().map(|row| row.cell(at));
        let is_other = ["draw", "iteration", "iter", "index", "step"].contains(&&*fold(name))
            || (self.keys[0] == Some(at) || self.keys[1].is_some() && fold(name) != "value")
            || (at == 0 && self.header.line > 0 && self.header.is_unnamed(0))
            || (self.is_stan() && name.ends_with("__") && name != "lp__");
        let is_lost = !name.is_empty() && cells().all(str::is_empty);
        !(is_other && self.header.width() > 1) && (is_lost || cells().any(is_draw))
    }
}

/// Whether a cell is a draw. Damaged ones count, so that they are reported and not passed over.
fn is_draw(cell: &str) -> bool {
    let is_like_number = cell.parse::<f64>().is_ok() || !cell.contains(char::is_alphabetic);
    !cell.is_empty() && (is_number(cell) || is_like_number || is_gap(cell) || is_failed(cell))
}

/// The index of the first row of draws.
fn first_draw(sample: &[Row], header: Option<bool>) -> Result<usize, ReadError> {
    // The top row may mix words and numbers, as `Run 4` does.
    let first = (0..sample.len()).find(|&at| match at {
        0 => header != Some(true) && sample[0].filled().all(is_draw),
        _ => sample[at].filled().any(is_draw),
    });
    let first = first.ok_or(ReadError::at(None, "the file has no numbers"))?;
    let (top, mut below) = (&sample[0], sample[1..].iter().flat_map(Row::filled));
    let is_fractional = || sample[1].filled().any(|cell| cell.contains(['.', ',']));
    // pandas numbers the columns that have no name.
    let counts = sample.len() > 1 && (top.counts_from(0) || top.counts_from(1));
    let cause = "these may be draws, or the columns' numbers";
    match first == 0 && header.is_none() && counts {
        true if is_fractional() || top.cell(0).is_empty() => Ok(1),
        true if top.cell(0) == "1" => Ok(0),
        true if sample.len() == SAMPLE_ROWS && !below.any(|cell| cell == "0") => Ok(1),
        true => Err(top.error(cause).unless(STATE_HEADER)),
        false => Ok(first),
    }
}
