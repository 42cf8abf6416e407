//! The formats that are not read. Each is refused by name, as many would pass for an edge list.

use foldhash::HashSet;

use super::ReadError;
use super::numbers::{is_number, plain};
use super::rows::{Row, SAMPLE_ROWS};

/// Each format, its extension, and how a line of it starts.
const FORMATS: &[(&str, &str, &[&str])] = &[
    ("GraphML or GEXF", "xml", &["<?xml", "<graphml", "<gexf"]),
    ("HTML", "html", &["<!doctype", "<html"]),
    ("JSON", "json", &["{\"", "[{", "\"nodes\":"]),
    ("GML", "gml", &["graph [", "node [", "creator \""]),
    ("Graphviz", "dot", &["digraph ", "strict graph", "}"]),
    ("Pajek", "paj", &["*vertices"]),
    ("DIMACS", "col", &["p edge ", "p sp ", "p col ", "p max "]),
    ("UCINET's DL", "dl", &["dl n=", "dl n ="]),
    ("GDF", "gdf", &["nodedef>"]),
    ("TGF", "tgf", &[]),
    ("LGL", "lgl", &[]),
    ("METIS", "metis", &[]),
    ("SIF", "sif", &[]),
];

pub(super) fn refuse(format: Option<&str>) -> Result<(), ReadError> {
    let cause = |name| format!("this looks like {name}, which is not read; export it as CSV");
    format.map_or(Ok(()), |name| Err(ReadError::at(None, cause(name))))
}

pub(super) fn binary(start: &str) -> Option<&'static str> {
    match start.get(..4) {
        Some("pk\x03\x04") => Some("a zip archive or a workbook"),
        Some("par1") if start.contains('\0') => Some("Parquet"),
        _ => start.contains('\0').then_some("a binary file"),
    }
}

/// A format that a file's extension or first lines give away.
pub(super) fn by_text(extension: &str, head: &[String]) -> Option<&'static str> {
    let has = |start: &&str| head.iter().any(|line| line.starts_with(start));
    let mut formats = FORMATS.iter();
    let found = formats.find(|(_, own, starts)| *own == extension || starts.iter().any(has));
    // In LGL, what looks like a comment names a node, and its neighbours follow one to a line.
    let is_lgl = |line: &String| {
        let neighbor = line.split(' ').next().unwrap_or_default();
        line.split(' ').count() < 3 && head.contains(&format!("# {neighbor}"))
    };
    let is_lgl = head.first()?.starts_with("# ") && head.iter().any(is_lgl);
    found.map(|format| format.0).or(is_lgl.then_some("LGL"))
}

/// A format that only the shape of its rows tells from a list of edges or of neighbours.
pub(super) fn by_shape(rows: &[Row]) -> Option<&'static str> {
    let (first, rest) = rows.split_first()?;
    let is_open = |cell: &str| cell.starts_with(['(', '[']) && !cell.contains([')', ']']);
    let is_tuple = |row: &Row| is_open(row.cell(0));
    let is_nested = |row: &Row| row.is_dictionary(1);
    let is_spaced = |row: &Row| (2..row.width()).find(|&at| row.is_dictionary(at)) > Some(2);
    let is_header = first.counts_from(0) || !is_number(first.cell(0));
    let shapes = [
        ("Python's tuples or lists", rows.iter().all(is_tuple)),
        ("a multi-line adjacency list", rows.iter().any(is_nested)),
        ("a list of names with spaces", rows.iter().any(is_spaced)),
        ("an adjacency matrix", is_matrix(rows)),
        ("an adjacency matrix", is_header && is_matrix(rest)),
        ("METIS", is_metis(first, rest)),
        ("SIF", is_sif(rows)),
    ];
    shapes.iter().find(|shape| shape.1).map(|shape| shape.0)
}

/// Numbers, perhaps after a label: bits, or a square that is symmetric or has no diagonal.
fn is_matrix(rows: &[Row]) -> bool {
    let (size, width) = (rows.len(), rows.first().map_or(0, Row::width));
    let label = usize::from(width == size + 1 || rows.iter().any(|row| !is_number(row.cell(0))));
    let entry = |row: usize, column: usize| plain(rows[row].cell(label + column));
    let all = |columns, test: &dyn Fn(usize, usize, f64) -> bool| {
        (0..size).all(|i| (0..columns).all(|j| entry(i, j).is_some_and(|x| test(i, j, x))))
    };
    let is_square = width == size + label || (size + 1 >= SAMPLE_ROWS && width > size);
    (size > 2 && width > 2 + label)
        && (all(width - label, &|_, _, x| x == 0.0 || x == 1.0)
            || is_square && all(size, &|i, j, x| i != j || x == 0.0)
            || is_square && all(size, &|i, j, x| entry(j, i) == Some(x)))
}

/// The counts of nodes and edges, and then a line of neighbours for each node, numbered from 1.
fn is_metis(sizes: &Row, lists: &[Row]) -> bool {
    let names = Vec::from_iter(lists.iter().map(|row| (row.line - sizes.line).to_string()));
    let nodes = sizes.cell(0).parse().unwrap_or(0);
    let names = Vec::from_iter(names.iter().map(String::as_str));
    (3..=nodes).contains(&lists.len()) && is_symmetric(&names, lists, 0)
}

/// Whether the lists of `nodes`, which start at cell `skip`, name each other and are named back.
pub(super) fn is_symmetric(nodes: &[&str], lists: &[Row], skip: usize) -> bool {
    let mut arcs = HashSet::default();
    for (&node, row) in nodes.iter().zip(lists) {
        let known = row.filled().skip(skip).filter(|to| nodes.contains(to));
        arcs.extend(known.map(|to| (node, to)));
    }
    arcs.len() > 2 && arcs.iter().all(|&(u, v)| u != v && arcs.contains(&(v, u)))
}

/// A node, a kind of link and its targets: the kinds repeat, and are never nodes.
fn is_sif(rows: &[Row]) -> bool {
    let column = |at| HashSet::from_iter(rows.iter().map(|row| row.cell(at)));
    let [sources, kinds, targets] = [0, 1, 2].map(column);
    (kinds.len() < rows.len() && kinds.is_disjoint(&sources) && !targets.is_disjoint(&sources))
        && (rows.iter()).all(|row| row.width() != 2 && !is_number(row.cell(1)))
}
