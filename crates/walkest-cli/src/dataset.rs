//! A graph with its nodes' names and columns.

use std::path::{Path, PathBuf};

use walkest::View;
use walkest::graph::{Csr, Digraph, NodeId};

use crate::generators::{self, Generator, Links};
use crate::read::{self, Column, GraphOptions, Input, Limits, Names, fold, quoted};
use crate::{Error, output, progress};

/// Which pairs of a directed graph are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Direction {
    /// Those with an arc each way
    Mutual,
    /// Those with an arc either way
    Union,
    /// Those that a node has an arc to: the API shows no in-links
    Out,
}

/// The arguments that say how to load a graph.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Loading {
    /// A table of node columns
    #[arg(long, value_name = "FILE")]
    pub(crate) attrs: Option<PathBuf>,
    /// The column of that table which names the nodes [default: id, or else the first]
    #[arg(long, value_name = "COL", requires = "attrs")]
    pub(crate) id: Option<String>,
    /// Read lines as arcs, and walk this view of them
    #[arg(long, value_name = "VIEW")]
    pub(crate) directed: Option<Direction>,
    #[command(flatten)]
    pub(crate) file: GraphOptions,
}

impl Loading {
    /// Loads a file, standard input (`-`) or a generator spec, and prints its notes.
    ///
    /// # Errors
    /// If a file cannot be read, or a spec is wrong.
    pub(crate) fn load(&self, graph: &Path) -> Result<Dataset, Error> {
        let is_spec = |spec: &&str| {
            let has_form = spec.contains(':') && !spec.contains(['/', '\\']);
            (has_form || Generator::named(spec).is_some()) && !graph.exists()
        };
        let mut dataset = match graph.to_str().filter(is_spec) {
            Some(_) if self.file.weighted => {
                return Err(Error::refused("the generators give no weights"));
            }
            Some(spec) => Dataset::generate_as(spec, Limits::default(), self.directed)?,
            None => Dataset::read(progress::open(graph)?, &self.file, self.directed)?,
        };
        if let Some(attrs) = &self.attrs {
            dataset.read_columns(progress::open(attrs)?, self.id.as_deref())?;
        }
        dataset.notes.iter().for_each(output::note);
        Ok(dataset)
    }
}

/// A graph with its nodes' names and columns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The file's name, or the generator's spec.
    pub(crate) name: String,
    /// The nodes' names.
    pub(crate) names: Names,
    /// The simple graph; for arcs, their mutual pairs in that view, or else their union.
    pub(crate) graph: Csr,
    /// The arcs, if the file was read as directed.
    pub(crate) arcs: Option<Digraph>,
    /// Each row's source, target and weight, if those were read. Loops are left out and repeats
    /// are not. Read as directed, a symmetric file gives each row in both directions.
    pub weighted: Vec<(u32, u32, f64)>,
    /// How a crawl turns the API's lists into `graph`.
    pub(crate) view: View,
    /// The columns from a file or a generator.
    pub(crate) columns: Vec<Column>,
    /// What the user should know of how the files were read.
    pub(crate) notes: Vec<String>,
}

/// Where a column's values come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Degree,
    InDegree(&'a Digraph),
    OutDegree(&'a Digraph),
    Table(&'a Column),
}

/// Results get passed on, so they name a file without its folders.
fn file_name(input: &Input<'_>) -> String {
    let path = Path::new(&input.name);
    path.file_name()
        .map_or(path, Path::new)
        .display()
        .to_string()
}

impl Dataset {
    fn new(name: &str, names: Names, graph: Csr) -> Self {
        Self {
            name: name.into(),
            names,
            graph,
            arcs: None,
            weighted: Vec::new(),
            view: View::Listed,
            columns: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Builds the graph of a spec such as `hypercube:10`. No file is looked for.
    ///
    /// # Errors
    /// If the spec is wrong, or the graph would pass `limits`.
    pub fn generate(spec: &str, limits: Limits) -> Result<Self, Error> {
        Self::generate_as(spec, limits, None)
    }

    /// A directed graph is seen in the union view, unless `directed` names another.
    fn generate_as(spec: &str, limits: Limits, directed: Option<Direction>) -> Result<Self, Error> {
        let (links, columns) = generators::build(spec, limits)?;
        let dataset = match (links, directed) {
            (Links::Edges(graph), None) => {
                Self::new(spec, Names::numbered(graph.node_count()), graph)
            }
            (Links::Edges(_), Some(_)) => {
                let cause =
                    "--directed needs a file, or the generator follows: the rest are undirected";
                return Err(Error::refused(cause));
            }
            (Links::Arcs(arcs), _) => {
                let names = Names::numbered(arcs.node_count());
                Self::of_arcs(spec, names, arcs, directed.unwrap_or(Direction::Union))?
            }
        };
        Ok(Self { columns, ..dataset })
    }

    fn of_arcs(name: &str, names: Names, arcs: Digraph, view: Direction) -> Result<Self, Error> {
        let union = || arcs.union().map_err(Error::refused);
        let (view, graph) = match view {
            Direction::Mutual => (View::Mutual, arcs.mutual()),
            Direction::Union => (View::Union, union()?),
            Direction::Out => (View::Out, union()?),
        };
        Ok(Self {
            arcs: Some(arcs),
            view,
            ..Self::new(name, names, graph)
        })
    }

    /// The length of a node's list, as a crawl finds it.
    pub(crate) fn degree(&self, node: NodeId) -> usize {
        match (&self.arcs, self.view) {
            (Some(arcs), View::Out) => arcs.following(node).len(),
            _ => self.graph.list(node).len(),
        }
    }

    /// Reads a graph.
    ///
    /// # Errors
    /// As for [`read::graph`].
    pub(crate) fn read(
        input: Input<'_>,
        options: &GraphOptions,
        directed: Option<Direction>,
    ) -> Result<Self, Error> {
        let name = file_name(&input);
        let mut file = read::graph(input, options)?;
        let nodes = file.names.count();
        if file.symmetric && directed.is_some() {
            let reversed = Vec::from_iter(file.pairs.iter().map(|&(u, v)| (v, u)));
            file.pairs.extend(reversed);
            file.weights.extend_from_within(..);
        }
        let mut dataset = match directed {
            None => Self::new(
                &name,
                file.names,
                Csr::from_edges(nodes, &file.pairs).map_err(Error::refused)?,
            ),
            Some(direction) => {
                let arcs = Digraph::from_arcs(nodes, &file.pairs).map_err(Error::refused)?;
                Self::of_arcs(&name, file.names, arcs, direction)?
            }
        };
        let rows = file.pairs.iter().zip(file.weights);
        dataset.weighted = rows
            .filter(|((u, v), _)| u != v)
            .map(|(&(u, v), weight)| (u, v, weight))
            .collect();
        dataset
            .notes
            .push(format!("{name}: read as {}", file.reading));
        if let Some(twin) = dataset.names.twin().map(quoted) {
            dataset.notes.push(format!(
                "{name}: {twin} and the same name in another letter case or punctuation are two nodes"
            ));
        }
        if let Some(stray) = dataset.names.stray().map(quoted) {
            dataset.notes.push(format!(
                "{name}: {stray} is read as a node, though most nodes are numbers"
            ));
        }
        Ok(dataset)
    }

    /// Adds the columns of a table.
    ///
    /// # Errors
    /// As for [`read::columns`].
    pub(crate) fn read_columns(&mut self, input: Input<'_>, id: Option<&str>) -> Result<(), Error> {
        let name = file_name(&input);
        let (columns, reading) = read::columns(input, &self.names, id)?;
        self.notes.push(format!("{name}: read as {reading}"));
        if columns.iter().any(|column| fold(&column.name) == "degree") {
            self.notes.push(format!(
                "{name}: the column degree is always the graph's, not this file's"
            ));
        }
        self.columns.splice(..0, columns);
        Ok(())
    }

    fn sources(&self) -> impl Iterator<Item = (&str, Source<'_>)> + Clone {
        let directed = self.arcs.iter();
        let directed = directed.flat_map(|arcs| {
            [
                ("in_degree", Source::InDegree(arcs)),
                ("out_degree", Source::OutDegree(arcs)),
            ]
        });
        let table = self
            .columns
            .iter()
            .map(|column| (column.name.as_str(), Source::Table(column)));
        [("degree", Source::Degree)]
            .into_iter()
            .chain(directed)
            .chain(table)
    }

    /// The name of every column, `degree` first.
    pub(crate) fn column_names(&self) -> Vec<&str> {
        self.sources().map(|(name, _)| name).collect()
    }

    /// The column of this name, or else of this name in another case or spacing.
    pub(crate) fn column(&self, name: &str) -> Result<Source<'_>, Error> {
        let exact = self.sources().find(|&(known, _)| known == name);
        let found = exact.or_else(|| self.sources().find(|(known, _)| fold(known) == fold(name)));
        found.map(|(_, source)| source).ok_or_else(|| {
            let hint = match &*fold(name) {
                "indegree" | "outdegree" => "; --directed adds in_degree and out_degree",
                _ if self.columns.is_empty() => "; --attrs adds more",
                _ => "",
            };
            let known = self.column_names().join(", ");
            Error::Refused(format!(
                "there is no column {}; the columns are {known}{hint}",
                quoted(name)
            ))
        })
    }

    /// Splits `text` at the first `mark` that follows a column's name, which may hold that mark too.
    pub(crate) fn split_after_column<'t>(
        &self,
        text: &'t str,
        mark: char,
    ) -> Option<(&'t str, &'t str)> {
        let split = |(at, _)| (&text[..at], &text[at + mark.len_utf8()..]);
        let mut splits = text.match_indices(mark).map(split);
        splits
            .find(|(name, _)| self.column(name).is_ok())
            .or(text.split_once(mark))
    }

    /// Each node's number in a column, or NaN where it is missing.
    ///
    /// # Errors
    /// If there is no such column, or it does not hold numbers.
    pub fn numbers(&self, column: &str) -> Result<Vec<f64>, Error> {
        let count = |list: &dyn Fn(NodeId) -> usize| {
            self.graph.nodes().map(|node| list(node) as f64).collect()
        };
        Ok(match self.column(column)? {
            Source::Degree => count(&|node| self.degree(node)),
            Source::InDegree(arcs) => count(&|node| arcs.followers(node).len()),
            Source::OutDegree(arcs) => count(&|node| arcs.following(node).len()),
            Source::Table(column) => column.numbers()?,
        })
    }
}
