//! Where an edge list's edges start, and which columns hold their ends.

use std::borrow::Cow;

use foldhash::HashSet;

use super::columns::is_id;
use super::names::plain_id;
use super::numbers::{is_missing, is_number, plain};
use super::rows::Row;
use super::{GraphOptions, MAX_TITLE_ROWS, ReadError, STATE_HEADER, fold, foreign};

pub(super) const STATE_ENDS: &str = "--columns A,B to name the two that hold the nodes";
pub(super) const STATE_ADJLIST: &str = "--format adjlist if a row is a node and its neighbours";
/// How many columns are looked at.
const MAX_COLUMNS: usize = 16;
/// An overlap below this does not show that two columns hold the same things.
const FEW_SHARED: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Whole,
    Fraction,
    Text,
}

/// The distinct values in a column of the sample.
struct Values<'a> {
    at: usize,
    cells: HashSet<Cow<'a, str>>,
    kind: Kind,
}

impl<'a> Values<'a> {
    fn of(rows: impl IntoIterator<Item = &'a Row>, at: usize) -> Self {
        let cells = rows.into_iter().map(|row| row.cell(at));
        let cells = HashSet::from_iter(cells.filter(|x| !is_missing(x)).map(plain_id));
        let kind = |cell: &Cow<'_, str>| match plain(cell) {
            Some(number) if number.fract() == 0.0 => Kind::Whole,
            _ if is_number(cell) => Kind::Fraction,
            _ => Kind::Text,
        };
        let kind = cells.iter().map(kind).max().unwrap_or(Kind::Text);
        Self { at, cells, kind }
    }

    /// Jaccard's index.
    fn overlap(&self, other: &Self) -> f64 {
        let shared = self.cells.intersection(&other.cells).count();
        shared as f64 / self.cells.union(&other.cells).count().max(1) as f64
    }
}

/// The header, which is empty if there is none, and the index of the first edge.
pub(super) fn header(sample: &[Row], options: &GraphOptions) -> Result<(Row, usize), ReadError> {
    let top = &sample[..sample.len().min(MAX_TITLE_ROWS)];
    // A title has one cell. A lone number is more likely a fault, and is left to be reported.
    let is_title = |row: &Row| row.filled().count() == 1 && !row.filled().any(is_number);
    let start = top.iter().position(|row| !is_title(row)).unwrap_or(0);
    let others = |at: usize| sample.iter().filter(move |row| **row != sample[at]);
    let has = |at, test: &dyn Fn(&str) -> bool| others(at).flat_map(Row::filled).any(test);
    // The name of a column would not come again as that of a node.
    let recurs = |at: usize| has(at, &|cell| sample[at].filled().take(2).any(|x| x == cell));
    let kind = |at: usize, column| {
        let below = others(at).filter(|row| row.line > sample[at].line);
        Values::of(below, column).kind
    };
    let is_header = |at: usize| {
        let row = &sample[at];
        let [first, second] = [0, 1].map(|column| stem(row.cell(column)));
        let is_pair = first == second && !first.is_empty() && !has(at, &|x| stem(x) == first);
        let mut named = (0..row.width().min(MAX_COLUMNS)).filter(|&x| !row.is_unnamed(x));
        let heads_numbers = named.any(|column| kind(at, column) != Kind::Text);
        let has_index = row.is_unnamed(0) && others(at).any(|row| !row.cell(0).is_empty());
        let has_index = has_index && (is_words(row) || row.counts_from(0));
        let is_numbered = row.counts_from(0) && !has(at, &is_number) && sample.len() > 1;
        let is_apart = (start..=at).all(|at| is_words(&sample[at]) && !recurs(at));
        (at == start && (has_index || is_numbered || is_apart && (is_pair || is_id(row.cell(0)))))
            || (is_apart && heads_numbers)
    };
    let is_stated =
        |row: &Row| (options.columns.iter()).any(|x| !is_number(x) && row.position(x).is_some());
    let is_named = |row: &Row| named_ends(row).is_some() || is_stated(row);
    let at = match (options.header, top.iter().position(is_named)) {
        (Some(false), _) => None,
        (None, Some(at)) if recurs(at) => {
            let cause = "these may be column names or an edge, as one comes again";
            return Err(sample[at].error(cause).unless(STATE_HEADER));
        }
        (_, Some(at)) => Some(at),
        (stated, _) => {
            (start..top.len()).rfind(|&at| is_header(at) || at == start && stated.is_some())
        }
    };
    Ok(at.map_or((Row::default(), start), |at| (sample[at].clone(), at + 1)))
}

/// The columns that a row names as the tools for graphs do, in any order and among any others.
pub(super) fn named_ends(row: &Row) -> Option<[usize; 2]> {
    let pairs = [["source", "target"], ["from", "to"], ["src", "dst"]];
    let find = |pair: &[&str; 2], suffix| {
        let [from, to] = pair.map(|name| row.position(&format!("{name}{suffix}")));
        Some([from?, to?])
    };
    (["", "id", "node"].iter()).find_map(|suffix| pairs.iter().find_map(|pair| find(pair, suffix)))
}

/// The ends of `edges` under a header that does not name them, or none: the first two columns that
/// are not an index or a weight, if nothing speaks for two others.
pub(super) fn unnamed_ends(header: &Row, edges: &[Row]) -> Result<[usize; 2], ReadError> {
    let is_named = header.filled().count() > 1;
    let is_used = |&at: &usize| match is_named {
        true => !header.is_unnamed(at) && fold(header.cell(at)) != "weight",
        false => !edges[0].is_dictionary(2) && !edges[0].cell(at).is_empty(),
    };
    let used = (0..MAX_COLUMNS).filter(is_used);
    let columns = Vec::from_iter(used.map(|at| Values::of(edges, at)));
    let cause = "it is not clear which cells are an edge's ends (a name that holds the separator needs quotes)";
    let unclear = || edges[0].error(cause).unless(STATE_ENDS);
    let [a, b, rest @ ..] = &columns[..] else {
        return (!is_named).then_some([0, 1]).ok_or_else(unclear);
    };
    // Just two names, as `node1` and `node2`, with no room for the ends before them.
    for name in [a, b].map(|column| stem(header.cell(column.at))) {
        let is_twin = |x: &&Values<'_>| !name.is_empty() && stem(header.cell(x.at)) == name;
        if let [from, to] = Vec::from_iter(columns.iter().filter(is_twin))[..] {
            return Ok([from.at, to.at]);
        }
    }
    let (rows, shared) = (edges.len(), a.overlap(b));
    let nodes = Vec::from_iter(edges.iter().map(|row| row.cell(0)));
    if !rest.is_empty() && foreign::is_symmetric(&nodes, edges, 1) {
        let cause = "each row lists the rows that list it";
        return Err(edges[0].error(cause).unless(STATE_ADJLIST));
    }
    let is_keyed = is_id(header.cell(a.at)) && !fold(header.cell(b.at)).ends_with("id");
    let is_category = a.kind != b.kind || (2 * b.cells.len() <= rows && shared < FEW_SHARED);
    if is_named && a.cells.len() == rows && (is_keyed || is_category) {
        let remedy = "--attrs FILE to add it to a graph, or --columns A,B if it lists edges";
        let cause = "this may be a table of node columns";
        return Err(header.error(cause).unless(remedy));
    }
    let is_clear = match rest.first() {
        None => true,
        // By custom a third number is a weight or a time, unless the first counts or dates the rows.
        Some(c) if !is_named && [a.kind, b.kind, c.kind] == [Kind::Whole; 3] => {
            let numbers = |at| edges.iter().filter_map(move |row| plain(row.cell(at)));
            let top = numbers(b.at).chain(numbers(c.at)).fold(1.0, f64::max);
            let least = b.overlap(c).max(if rows < 20 { 0.0 } else { FEW_SHARED });
            let counts = numbers(a.at).is_sorted() && 2 * a.cells.len() > rows && shared < least;
            !counts && numbers(a.at).any(|x| x < 10.0 * top)
        }
        // The ends are of one kind, and share far more values than either does with a third.
        Some(_) => {
            let mut rivals = rest.iter().filter(|c| c.kind == a.kind);
            let least = |c: &Values<'_>| FEW_SHARED.max(2.0 * c.overlap(a).max(c.overlap(b)));
            a.kind == b.kind && rivals.all(|c| shared > least(c))
        }
    };
    is_clear.then_some([a.at, b.at]).ok_or_else(unclear)
}

/// Whether the first of `edges` is all words, and its ends are unlike the others.
pub(super) fn may_be_header(edges: &[Row], ends: [usize; 2]) -> bool {
    let stems = |row| ends.map(|column| stem(Row::cell(row, column)));
    let mut others = edges[1..].iter().flat_map(stems);
    edges.len() > 1 && is_words(&edges[0]) && !others.any(|x| stems(&edges[0]).contains(&x))
}

fn is_words(row: &Row) -> bool {
    !row.is_dictionary(2) && !row.filled().any(|cell| is_number(cell) || is_missing(cell))
}

/// What serial names such as `n1` and `n2`, or `a` and `b`, have in common.
fn stem(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if name.len() == 1 { "" } else { stem }
}
