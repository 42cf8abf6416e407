//! A folder of graphs, and the command line that names it.
//!
//! A graph is `NAME.edges.gz`, with `u v` on each line and ids from 0, and `NAME.attrs.csv.gz`,
//! with a header and the id first. A directed one has `NAME.arcs.gz` in place of the first.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use walkest::graph::{Choose, Csr, Digraph, NodeId, Stream};
use walkest::method::Tuning;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The graphs of the query-cost protocol. A folder that has none of them is used whole.
pub const QUERY_GRAPHS: [&str; 10] = [
    "lastfm-asia",
    "blogcatalog",
    "facebook-pages",
    "enron",
    "github",
    "brightkite",
    "epinions",
    "douban",
    "gowalla",
    "dblp",
];

/// The five more on which the default method's gain is measured with whole lists.
pub const FURTHER_GRAPHS: [&str; 5] = [
    "petster-cat",
    "web-notredame",
    "condmat",
    "deezer-ro",
    "citeulike",
];

/// The graphs on which the default method's numbers are fitted. It is judged on the others.
pub static FITTED_GRAPHS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let undirected = ["lastfm-asia", "facebook-pages", "brightkite"];
    [&undirected[..], &crate::FAMILIES, &["twitter-political"]].concat()
});

/// The default method's numbers, with the changes in `name:value,...`.
///
/// # Errors
/// If a name is not that of a field, or a value is not a number.
pub fn tuning(changes: &str) -> Result<Tuning> {
    let mut tuning = Tuning::default();
    for (name, value) in changes
        .split(',')
        .filter_map(|change| change.split_once(':'))
    {
        let field = tuning
            .fields()
            .into_iter()
            .find(|(field, _)| *field == name);
        *field.ok_or_else(|| format!("there is no field {name}"))?.1 = value.parse()?;
    }
    Ok(tuning)
}

/// The graphs of the protocol with pages. The last four are directed.
pub const PAGED_GRAPHS: [&str; 10] = [
    "github",
    "gowalla",
    "epinions",
    "enron",
    "blogcatalog",
    "petster-cat",
    "twitter-ego",
    "higgs-mention",
    "epinions-directed",
    "cit-hepph",
];

/// A benchmark's arguments: `FOLDER [NAME=VALUE]...`. `graphs=a,b` picks graphs.
#[derive(Debug)]
pub struct Options {
    /// The folder of graphs.
    pub folder: PathBuf,
    values: BTreeMap<String, String>,
}

impl Options {
    /// Reads the command line. With no folder it says how to give one, and returns `None`.
    pub fn from_args() -> Option<Self> {
        let (mut folder, mut values) = (None, BTreeMap::new());
        for argument in std::env::args()
            .skip(1)
            .filter(|argument| !argument.starts_with("--"))
        {
            match argument.split_once('=') {
                Some((name, value)) => drop(values.insert(name.to_owned(), value.to_owned())),
                None => folder = Some(workspace().join(argument)),
            }
        }
        if folder.is_none() {
            eprintln!(
                "skipped: give a folder of graphs, as in `cargo bench --bench NAME -- FOLDER [NAME=VALUE]...`"
            );
        }
        Some(Self {
            folder: folder?,
            values,
        })
    }

    /// The value given for `name`, or `default`.
    ///
    /// # Errors
    /// If the value does not parse.
    pub fn get<T: FromStr>(&self, name: &str, default: T) -> Result<T> {
        let parse = |value: &String| {
            value
                .parse()
                .map_err(|_| format!("{name} cannot be {value:?}").into())
        };
        self.values.get(name).map_or(Ok(default), parse)
    }

    /// The path given for `name`, or `default`, from the workspace's root.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    pub fn path(&self, name: &str, default: &str) -> Result<PathBuf> {
        Ok(workspace().join(self.get(name, default.to_owned())?))
    }

    /// Loads the graphs one at a time: those named by `graphs=`, or else those of `usual` that the
    /// folder has, or else all.
    ///
    /// # Errors
    /// If the folder or a graph cannot be read.
    pub fn datasets(&self, usual: &[&str]) -> Result<impl Iterator<Item = Result<Dataset>>> {
        let mut all = Vec::new();
        for entry in std::fs::read_dir(&self.folder)
            .map_err(|error| format!("{}: {error}", self.folder.display()))?
        {
            all.extend(
                entry?
                    .file_name()
                    .to_string_lossy()
                    .strip_suffix(".attrs.csv.gz")
                    .map(str::to_owned),
            );
        }
        all.sort();
        let mut names: Vec<_> = match self.values.get("graphs") {
            Some(names) => names.split(',').map(str::to_owned).collect(),
            None => usual
                .iter()
                .map(|&name| name.to_owned())
                .filter(|name| all.contains(name) || crate::FAMILIES.contains(&&**name))
                .collect(),
        };
        if names.is_empty() {
            names = all;
        }
        Ok(names
            .into_iter()
            .map(|name| Dataset::load(&self.folder, &name)))
    }
}

/// Cargo runs a benchmark in its package's folder, but paths are typed at the workspace's root.
fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A connected graph, with its numeric node columns.
#[derive(Debug)]
pub struct Dataset {
    /// The file's name, without its endings.
    pub name: String,
    /// The graph.
    pub graph: Csr,
    /// Its arcs, if it is the union view of a directed graph.
    pub arcs: Option<Digraph>,
    /// Each column by name, indexed by node. `degree` is always one, and with arcs `out_degree`.
    pub columns: BTreeMap<String, Vec<f64>>,
}

fn unzip(path: &Path) -> Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| GzDecoder::new(file).read_to_string(&mut text));
    read.map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text)
}

impl Dataset {
    /// Reads the graph `name` from `folder`, or generates the family of that name. Columns that are not all numbers are left out.
    ///
    /// # Errors
    /// If a file is missing or malformed.
    pub fn load(folder: &Path, name: &str) -> Result<Self> {
        if let Some(generated) = crate::families::family(name)? {
            return Ok(generated);
        }
        let directed = Some(folder.join(format!("{name}.arcs.gz"))).filter(|path| path.exists());
        let is_directed = directed.is_some();
        let text = unzip(&directed.unwrap_or_else(|| folder.join(format!("{name}.edges.gz"))))?;
        let ids = text
            .split_ascii_whitespace()
            .map(str::parse)
            .collect::<std::result::Result<Vec<u32>, _>>()?;
        let edges: Vec<_> = ids.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
        let graph = Csr::from_edges(
            ids.iter().max().map_or(0, |&last| last as usize + 1),
            &edges,
        )?;

        let text = unzip(&folder.join(format!("{name}.attrs.csv.gz")))?;
        let mut rows = text.lines().map(|line| line.split(','));
        let header: Vec<_> = rows
            .next()
            .ok_or("the node columns have no header")?
            .skip(1)
            .collect();
        let mut values = vec![vec![f64::NAN; graph.node_count()]; header.len()];
        for mut row in rows {
            let node: usize = row.next().unwrap_or_default().parse()?;
            for (column, cell) in values.iter_mut().zip(row) {
                *column.get_mut(node).ok_or("a row's id is not a node")? =
                    cell.parse().unwrap_or(f64::NAN);
            }
        }
        let named = header.into_iter().map(str::to_owned).zip(values);
        let mut columns: BTreeMap<_, _> = named
            .filter(|(_, column)| column.iter().all(|x| x.is_finite()))
            .collect();
        columns.insert(
            "degree".to_owned(),
            graph
                .nodes()
                .map(|node| graph.list(node).len() as f64)
                .collect(),
        );
        let arcs = is_directed
            .then(|| Digraph::from_arcs(graph.node_count(), &edges))
            .transpose()?;
        if let Some(arcs) = &arcs {
            let following = graph.nodes().map(|node| arcs.following(node).len() as f64);
            columns.insert("out_degree".to_owned(), following.collect());
        }
        Ok(Self {
            name: name.to_owned(),
            graph,
            arcs,
            columns,
        })
    }

    /// The exact mean of a column.
    ///
    /// # Panics
    /// If there is no such column.
    pub fn mean(&self, column: &str) -> f64 {
        self.columns[column].iter().sum::<f64>() / self.graph.node_count() as f64
    }

    /// The protocol's budget: this percentage of the nodes, and at least 200.
    pub fn budget(&self, percent: f64) -> u64 {
        ((self.graph.node_count() as f64 * percent / 100.0) as u64).max(200)
    }

    /// The start of the run with this seed: a node drawn uniformly.
    pub fn start(&self, seed: u64) -> NodeId {
        NodeId(Stream::new(seed, u64::MAX).index(self.graph.node_count()) as u32)
    }
}
