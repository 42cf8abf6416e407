//! Edge lists, adjacency lists and Matrix Market files.

use std::borrow::Cow;

use clap::builder::BoolishValueParser;
use foldhash::HashSet;
use indexmap::IndexMap;

use super::layout::{self, STATE_ADJLIST, STATE_ENDS, named_ends};
use super::names::{Names, Pairs, is_rounded, leading_number};
use super::numbers::{Numbers, is_failed, is_gap, is_missing, plain};
use super::rows::{BLANKS, Row, Rows, is_marked};
use super::{Input, Limits, ReadError, STATE_HEADER, foreign, quoted};

const STATE_MISSING: &str = "--missing yes or --missing no";
const KEEP: &str = "--missing yes if the row is a node with no edge";

/// How a file lays out a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// An edge a row
    Edges,
    /// A node and then all its neighbours
    Adjlist,
    /// Matrix Market coordinates, under a row of sizes
    Mtx,
}

/// What the user knows of a file. What is left out is told from its name and content, or refused.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GraphOptions {
    /// The graph file's layout
    #[arg(long)]
    pub format: Option<Format>,
    /// Whether an edge list starts with column names
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub header: Option<bool>,
    /// The columns of an edge's source, target and perhaps weight, by name or counted from 1
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Whether #word or %word starts a comment, and is not a name
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub comments: Option<bool>,
    /// Whether NA, null or an empty cell stands for no node, and is not a name
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub missing: Option<bool>,
    /// Whether to read a weight for each edge.
    #[arg(skip)]
    pub weighted: bool,
    /// The largest graph to accept.
    #[arg(skip)]
    pub limits: Limits,
}

/// A graph as its file states it.
#[derive(Clone, Debug)]
pub struct GraphFile {
    /// Every node, with or without an edge.
    pub names: Names,
    /// Each source and target, repeats and loops included.
    pub pairs: Vec<(u32, u32)>,
    /// The weight of each pair, finite and not negative, if that was asked for.
    pub weights: Vec<f64>,
    /// The file says that each pair stands for an arc in both directions.
    pub symmetric: bool,
    /// How the file was read, in words.
    pub reading: String,
}

/// Reads a graph.
///
/// # Errors
/// If the input cannot be read, is in another format, can be understood in two ways, has no
/// node, lacks a weight that was asked for, or is past the [`Limits`].
pub fn graph(input: Input<'_>, options: &GraphOptions) -> Result<GraphFile, ReadError> {
    input.read(|rows| read(rows, options.clone()))
}

fn read(rows: Rows<'_>, mut options: GraphOptions) -> Result<GraphFile, ReadError> {
    let (name, sample) = (rows.file.to_lowercase().replace(".gz", ""), rows.sample());
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    // Matrix Market and KONECT say in their first line what follows.
    let banner = rows.head.first().cloned().unwrap_or_default();
    let banner = Vec::from_iter(banner.split_whitespace());
    let widths = HashSet::from_iter(sample.iter().map(Row::width));
    let declared = match banner[..] {
        [first, ..] if first.ends_with("%matrixmarket") => Some(Format::Mtx),
        ["%", "sym" | "asym" | "bip", ..] => Some(Format::Edges),
        _ if extension == "mtx" => Some(Format::Mtx),
        _ => matches!(extension, "adjlist" | "adj").then_some(Format::Adjlist),
    };
    let is_stated = options.format.is_some() || !options.columns.is_empty();
    if !is_stated && declared.is_none_or(|format| format == Format::Adjlist) {
        foreign::refuse(foreign::by_text(extension, &rows.head))?;
        let is_named = sample.iter().any(|row| named_ends(row).is_some());
        foreign::refuse(foreign::by_shape(&sample).filter(|_| !is_named))?;
    }
    let is_dense = declared == Some(Format::Mtx) && banner.contains(&"array");
    foreign::refuse(is_dense.then_some("a dense Matrix Market array"))?;
    let is_ragged = !is_stated && rows.separator == BLANKS && widths.len() > 3;
    let told = (is_ragged && may_be_adjacency(&sample)).then_some(Format::Adjlist);
    options.format = options.format.or(declared).or(told);
    let says_so = |x: &&str| x.ends_with("symmetric") || ["sym", "hermitian"].contains(x);
    let symmetric = declared.is_some() && banner.iter().any(says_so);
    let mut reader = Reader {
        rows,
        options,
        pairs: Pairs::default(),
        weights: Numbers::new(),
        two_sided: banner.starts_with(&["%", "bip"]),
        checked: 0,
    };
    let reading = match (reader.options.format, &banner[..]) {
        (Some(Format::Mtx), _) => reader.matrix()?,
        (Some(Format::Adjlist), _) => reader.adjacency(&sample)?,
        (_, ["%", _, "dynamic", ..]) => reader.dynamic(symmetric)?,
        _ => reader.edges()?,
    };
    let ((names, pairs), separator) = (reader.pairs.finish(), reader.rows.separator);
    let edges = pairs.iter().filter(|(from, to)| from != to).count();
    let within = match pairs.is_empty() {
        true => Err("the graph is empty: the file has no edge".into()),
        false => reader.options.limits.check(names.count(), edges),
    };
    within.map_err(|cause| ReadError::at(None, cause))?;
    Ok(GraphFile {
        names,
        pairs,
        weights: reader.weights.finish(" as a weight", separator)?,
        symmetric,
        reading,
    })
}

/// Whether each row is for a node of its own, and its next cells may name nodes too.
fn may_be_adjacency(sample: &[Row]) -> bool {
    let nodes: HashSet<&str> = sample.iter().map(|row| row.cell(0)).collect();
    let has_nodes = |at| sample.iter().any(|row| nodes.contains(row.cell(at)));
    nodes.len() == sample.len() && has_nodes(1) && has_nodes(2)
}

struct Reader<'a> {
    rows: Rows<'a>,
    options: GraphOptions,
    pairs: Pairs,
    weights: Numbers,
    /// Sources and targets are different nodes, though both are numbered from 1.
    two_sided: bool,
    /// The number of pairs at which the limits were last checked.
    checked: usize,
}

impl Reader<'_> {
    /// Adds an edge, or with only one end just its node.
    fn add(&mut self, row: &Row, ends: [Option<&str>; 2], weight: &str) -> Result<(), ReadError> {
        for end in ends.into_iter().flatten() {
            let (cause, remedy) = match self.options.missing {
                _ if is_rounded(end) => ("has lost digits; export its column as text", None),
                Some(true) if is_missing(end) => {
                    return self.add(row, ends.map(|end| end.filter(|x| !is_missing(x))), "");
                }
                _ if is_failed(end) => ("is a spreadsheet's error, not a node", None),
                _ if end.is_empty() => {
                    let remedy = (row.cells().len() > 1 && ends != [Some(""); 2]).then_some(KEEP);
                    return Err(row.error("an edge needs two nodes").unless(remedy));
                }
                None if is_missing(end) => ("may be a name, or no node", Some(STATE_MISSING)),
                _ => continue,
            };
            return Err(row.error(format!("{} {cause}", quoted(end))).unless(remedy));
        }
        if self.options.weighted {
            let weight = if ends.contains(&None) { "0" } else { weight };
            if is_gap(weight) {
                return Err(row.error("the edge has no weight"));
            } else if weight.starts_with(['-', '\u{2212}']) && plain(weight) != Some(0.0) {
                return Err(row.error(format!("the weight {} is negative", quoted(weight))));
            }
            self.weights.push(row.line, weight);
        }
        let name = |side: usize| match self.two_sided {
            true => Some(Cow::from(["row", "col"][side].to_owned() + ends[side]?)),
            false => ends[side].map(Cow::from),
        };
        match [0, 1].map(name) {
            [Some(from), Some(to)] => self.pairs.add(&from, &to),
            [Some(node), _] | [_, Some(node)] => self.pairs.add(&node, &node),
            _ => return Err(row.error("the row names no node")),
        }
        // The limits are checked each time that the graph has grown by an eighth.
        let (limits, edges) = (self.options.limits, self.pairs.pairs.len());
        if edges > self.checked + self.checked / 8 {
            self.checked = edges;
            let within = limits.check(self.pairs.text.len(), edges);
            within.map_err(|cause| row.error(cause))?;
        }
        Ok(())
    }

    /// Whether a cell like `#word` starts a comment. Among numbers it does.
    fn is_comment(&self, row: &Row, cell: &str, is_numeric: bool) -> Result<bool, ReadError> {
        let cause = format!("{} may be a name or start a comment", quoted(cell));
        let known = self.options.comments.or(is_numeric.then_some(true));
        known.ok_or_else(|| row.error(cause).unless("--comments yes or --comments no"))
    }

    fn edges(&mut self) -> Result<String, ReadError> {
        let is_blank = self.rows.separator == BLANKS;
        // A mark in the second cell shows that names may start with one.
        let is_tagged = |row: &Row| is_marked(row.cell(1).as_bytes());
        let ahead = self.rows.ahead.make_contiguous();
        if ahead.iter().any(is_tagged) && plain(ahead[ahead.len() - 1].cell(0)).is_none() {
            self.options.comments.get_or_insert(false);
        }
        let has_tags = self.options.comments == Some(false);
        let sample = Vec::from_iter(ahead.iter().filter(|row| has_tags || !row.marked).cloned());
        let (mut header, start) = layout::header(&sample, &self.options)?;
        let edges @ [first, ..] = &sample[start..] else {
            return Ok(String::new());
        };
        let above = sample[..start].last().map_or(0, |row| row.line);
        self.rows.start_after(above);
        if is_blank && header.width() > first.width() && named_ends(&header).is_none() {
            header = Row::default(); // It is a title of several words.
        }
        let model = if header.line > 0 { &header } else { first };
        let fits = |row: &Row| match model.is_dictionary(2) {
            true => row.is_dictionary(2),
            false if is_blank => row.width() == model.width(),
            false if header.line > 0 => row.width() <= header.cells().len(),
            false => row.width() == model.width() || row.cells().len() == model.cells().len(),
        };
        let stated = self.options.columns.iter().map(|name| header.stated(name));
        let stated: Vec<usize> = stated.collect::<Result<_, _>>()?;
        let is_stated = self.options.format.is_some() || !stated.is_empty();
        let ends = match (&stated[..], named_ends(&header)) {
            (&[from, to] | &[from, to, _], _) if from != to => [from, to],
            ([_, ..], _) => return Err(model.error("name two columns, or three with a weight")),
            (_, Some(ends)) => ends,
            _ if header.line == 0 && (is_stated || self.options.weighted) => [0, 1],
            // A row that does not fit is refused below, with better advice.
            _ if header.line == 0 && edges.iter().any(|x| !x.marked && !fits(x)) => [0, 1],
            _ => layout::unnamed_ends(&header, edges)?,
        };
        let weight = stated.get(2).copied().or(header.position("weight"));
        let weight = weight.unwrap_or(ends[0].max(ends[1]) + 1);
        let is_numeric = edges.iter().all(|row| plain(row.cell(ends[0])).is_some());
        let is_bare = ends == [0, 1] && model.width() == 2 && !self.options.weighted;
        let mut row = Row::default();
        while self.rows.read(&mut row)? {
            let is_comment = || Ok(!fits(&row) || self.is_comment(&row, row.cell(0), is_numeric)?);
            // Files that were joined repeat their header.
            if row == header || row.marked && is_comment()? {
                continue;
            }
            let lacks_weight = self.options.weighted && row.cell(weight).is_empty();
            if !fits(&row) && !is_stated && !lacks_weight {
                let has_extra = is_numeric && model.width() == 2 && row.width() == 3;
                let remedy = may_be_adjacency(&sample).then_some(STATE_ADJLIST);
                let remedy = remedy.or(has_extra.then_some(STATE_ENDS));
                return Err(row.unlike(model).unless(remedy));
            }
            self.add(&row, ends.map(|at| Some(row.cell(at))), row.cell(weight))?;
            if is_bare && self.pairs.is_numeric() && self.rows.ahead.is_empty() {
                self.bare_numbers();
            }
        }
        if header.line == 0 && self.options.header.is_none() && !is_stated {
            self.check_first(first, layout::may_be_header(edges, ends))?;
        }
        let ([from, to], parted) = (ends.map(|at| header.title(at)), self.rows.parted());
        let mut reading = format!(
            "edges from {from} to {to}, {parted}, from line {}",
            first.line
        );
        if self.options.weighted {
            reading += &format!(", weighted by {}", header.title(weight));
        }
        Ok(reading)
    }

    /// Refuses a first row that, by the whole file, may be no edge.
    fn check_first(&self, row: &Row, is_unlike: bool) -> Result<(), ReadError> {
        let (&(n, m), rest) = self.pairs.pairs.split_first().unwrap_or((&(0, 0), &[]));
        let is_count = m > 2 && m as usize == rest.len();
        let what = match self.pairs.is_numeric() {
            true if is_count && rest.iter().all(|&(u, v)| u.max(v) <= n) => "the graph's size",
            false if is_unlike && rest.iter().all(|&(u, v)| u.min(v) > m) => "column names",
            _ => return Ok(()),
        };
        let cause = format!("the row may be an edge, or {what}");
        Err(row.error(cause).unless(STATE_HEADER))
    }

    /// Takes the lines ahead that are just two numbers, as nearly all are in a large file.
    fn bare_numbers(&mut self) {
        let separator = self.rows.separator;
        let pair = |line: &[u8]| {
            let (from, length) = leading_number(line)?;
            let (&between, rest) = line[length..].split_first()?;
            let (to, to_length) = leading_number(rest)?;
            let end = match rest[to_length..] {
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => return None,
            };
            let is_separated = between == separator || (separator, between) == (BLANKS, b'\t');
            is_separated.then_some(((from, to), length + 1 + to_length + end))
        };
        let (ahead, pairs) = (self.rows.lines.ahead(), &mut self.pairs.pairs);
        let (mut used, before) = (0, pairs.len());
        while let Some((ends, length)) = pair(&ahead[used..]) {
            pairs.push(ends);
            used += length;
        }
        self.rows.lines.skip(used, (pairs.len() - before) as u64);
    }

    /// KONECT's rows of source, target, 1 to add an edge or -1 to remove it, and time.
    fn dynamic(&mut self, symmetric: bool) -> Result<String, ReadError> {
        let (mut row, mut latest) = (Row::default(), IndexMap::new());
        while self.rows.read(&mut row)? {
            let mut ends = [0, 1].map(|at| row.cell(at).to_owned());
            ends[..if symmetric { 2 } else { 0 }].sort();
            let known = latest.entry(ends).or_insert_with(|| row.clone());
            if plain(known.cell(3)) <= plain(row.cell(3)) {
                known.clone_from(&row);
            }
        }
        for row in latest.values().filter(|row| !row.marked) {
            let [from, to] = [0, 1].map(|at| Some(row.cell(at)));
            let is_added = !row.cell(2).starts_with('-');
            self.add(row, [None, to], "")?;
            self.add(row, [from, to.filter(|_| is_added)], row.cell(2))?;
        }
        Ok("KONECT's changes to edges, of which the latest hold".into())
    }

    fn adjacency(&mut self, sample: &[Row]) -> Result<String, ReadError> {
        // networkx starts with `#` and the command that ran, and then the time.
        if matches!(&self.rows.head[..], [_, time, ..] if time.starts_with("# gmt")) {
            self.rows.start_after(1);
        }
        let is_numeric = sample.iter().all(|row| plain(row.cell(0)).is_some());
        let mut row = Row::default();
        while self.rows.read(&mut row)? {
            let node = row.cell(0).strip_suffix(':').unwrap_or(row.cell(0));
            for (at, cell) in [node].into_iter().chain(row.filled().skip(1)).enumerate() {
                if is_marked(cell.as_bytes()) && self.is_comment(&row, cell, is_numeric)? {
                    break;
                }
                self.add(&row, [Some(node), (at > 0).then_some(cell)], "")?;
            }
        }
        Ok(format!("an adjacency list, {}", self.rows.parted()))
    }

    fn matrix(&mut self) -> Result<String, ReadError> {
        let sizes = self.rows.sample().into_iter().next().unwrap_or_default();
        let numbers = |row: &Row| [0, 1, 2].map(|at| row.cell(at).parse::<usize>().ok());
        let [Some(height), Some(width), Some(entries)] = numbers(&sizes) else {
            return Err(sizes.error("expected the numbers of rows, columns and entries"));
        };
        self.two_sided = height != width;
        let columns = if self.two_sided { width } else { 0 };
        let nodes = height.saturating_add(columns);
        let within = self.options.limits.check(nodes, entries);
        within.map_err(|cause| sizes.error(cause))?;
        self.rows.start_after(sizes.line);
        let (mut row, mut found) = (Row::default(), 0);
        while self.rows.read(&mut row)? {
            let [i, j] = match numbers(&row) {
                _ if row.marked => continue,
                [Some(i @ 1..), Some(j @ 1..), _] if i <= height && j <= width => {
                    [i, j].map(|n| n.to_string())
                }
                _ => return Err(row.error(format!("expected a place in {height} by {width}"))),
            };
            // A stored zero is no edge.
            if row.width() == 2 || row.filled().skip(2).any(|x| plain(x) != Some(0.0)) {
                self.add(&row, [Some(&i), Some(&j)], row.cell(2))?;
            }
            found += 1;
        }
        if found != entries {
            let cause = format!("the file should have {entries} entries, and has {found}");
            return Err(sizes.error(cause));
        }
        self.checked = found + nodes; // Nodes with no edge are held as loops, which are not edges.
        (1..=height).try_for_each(|i| self.add(&sizes, [Some(&i.to_string()), None], ""))?;
        (1..=columns).try_for_each(|j| self.add(&sizes, [None, Some(&j.to_string())], ""))?;
        Ok(format!("a Matrix Market file of {height} by {width}"))
    }
}
