//! What the page's form offers and sends. Nothing that it sends is ever taken for a path.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;

use clap::ValueEnum;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use walkest::graph::simulate::Preset;

use super::limits::{
    self, MAX_BUDGET, MAX_CHAINS, MAX_REQUESTS, MAX_RUNS, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES,
};
use super::portrait::about;
use super::subject;
use crate::Error;
use crate::dataset::Dataset;
use crate::generators::{self, GENERATORS, Generator};
use crate::methods::MethodName;
use crate::read::{GraphOptions, Input, quoted};
use crate::runs::Goals;
use crate::setup::Setup;
use crate::stat::FORMS;

/// What the form offers.
pub(super) fn choices(given: Option<&Summary>) -> serde_json::Value {
    let method = |method: &MethodName| serde_json::json!({"name": method, "about": about(*method)});
    serde_json::json!({
        "given": given,
        "families": Vec::from_iter(GENERATORS.iter().map(family)),
        // A list of nodes has no error to plan a budget by.
        "aggregates": Vec::from_iter(FORMS.iter().filter(|form| !form.starts_with("top:"))),
        "presets": Vec::from_iter(Preset::ALL.iter().map(|preset| preset.name)),
        "methods": Vec::from_iter(MethodName::value_variants().iter().map(method)),
        "limits": {"upload": MAX_UPLOAD_BYTES, "budget": MAX_BUDGET, "runs": MAX_RUNS, "chains": MAX_CHAINS},
    })
}

/// A family, with values of its parameters that show it well.
fn family(family: &Generator) -> serde_json::Value {
    let examples: &[f64] = match family.name {
        "social" | "follows" => &[20_000.0],
        "barabasi-albert" => &[300.0, 2.0],
        "erdos-renyi" => &[300.0, 0.015],
        "watts-strogatz" => &[300.0, 4.0, 0.05],
        "hypercube" => &[6.0],
        "barbell" => &[20.0, 5.0],
        "balanced-tree" => &[3.0, 4.0],
        _ => &[50.0],
    };
    let parameters = family.parameters.iter().enumerate().map(|(at, name)| {
        let example = examples.get(at).copied().or(generators::default(name));
        (name.to_lowercase(), example)
    });
    serde_json::json!({"name": family.name, "parameters": Vec::from_iter(parameters)})
}

/// A loaded graph, as the form knows it.
#[derive(Serialize)]
pub(super) struct Summary {
    /// Drawn at random, so that a page that outlives the server never names another's graph.
    pub(super) id: u32,
    name: String,
    nodes: usize,
    edges: usize,
    /// Each column's name, and its first values.
    columns: Vec<(String, Vec<String>)>,
}

impl Summary {
    pub(super) fn new(dataset: &Dataset) -> Self {
        let column = |name: &str| (name.into(), subject::first_values(dataset, name));
        Self {
            id: RandomState::new().hash_one(()) as u32,
            name: dataset.name.clone(),
            nodes: dataset.graph.node_count(),
            edges: dataset.graph.edge_count(),
            columns: dataset.column_names().into_iter().map(column).collect(),
        }
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|error| Error::Refused(format!("bad request: {error}")))
}

fn choice<T: ValueEnum>(name: &str, kind: &str) -> Result<T, Error> {
    T::from_str(name, false).map_err(|_| Error::Refused(format!("{} is not {kind}", quoted(name))))
}

/// The first line of a request to load a graph. The graph's bytes follow, and then the columns'.
#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a generator, or the names of uploaded files"
)]
enum Source {
    Generated {
        generator: String,
    },
    Uploaded {
        graph: String,
        graph_bytes: usize,
        columns: Option<String>,
        directed: Option<String>,
        #[serde(default)]
        reading: Box<Reading>,
    },
}

/// What the user says under "How to read the files", as by the command's options.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reading {
    format: Option<String>,
    header: Option<bool>,
    ends: Option<String>,
    comments: Option<bool>,
    missing: Option<bool>,
    id: Option<String>,
}

/// The page's words for each option of the command that a reader may ask for.
const REMEDIES: &[(&str, &str)] = &[
    (
        "--format",
        "set Layout, if a row is a node and its neighbours",
    ),
    ("--header", "set First row"),
    ("--columns", "name the two columns in Ends"),
    ("--comments", "set #word"),
    ("--missing", "set NA as an end"),
    ("--id", "name the Id column"),
];

/// A reader's error, with advice that can be followed on the page.
fn for_page(error: Error) -> Error {
    let Error::Read(mut error) = error else {
        return error;
    };
    let remedy = error.remedy.take().unwrap_or_default();
    let setting = REMEDIES.iter().find(|(flag, _)| remedy.contains(flag));
    let setting = setting.map(|(_, words)| format!(" Under “How to read the files”, {words}."));
    let table = match remedy.contains("--attrs") {
        true => {
            " If it is one, choose it as Node columns, and the graph's own file as Edges. Is it not?"
        }
        false => "",
    };
    Error::Refused(format!("{error}.{table}{}", setting.unwrap_or_default()))
}

pub(super) fn load(body: &[u8]) -> Result<Dataset, Error> {
    let mut parts = body.splitn(2, |&byte| byte == b'\n');
    let (head, files) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    match parse(&head[..head.len().min(limits::MAX_FORM_BYTES)])? {
        Source::Generated { generator } => Dataset::generate(&generator, limits::GRAPH),
        Source::Uploaded {
            graph,
            graph_bytes,
            columns,
            directed,
            reading,
        } => {
            let (edges, table) = files
                .split_at_checked(graph_bytes)
                .ok_or_else(|| Error::refused("the upload was cut short"))?;
            let input = |name, bytes| Input::new(name, bytes).limit(MAX_UNPACKED_BYTES);
            let options = GraphOptions {
                format: reading
                    .format
                    .map(|name| choice(&name, "a layout"))
                    .transpose()?,
                header: reading.header,
                columns: Vec::from_iter(
                    reading
                        .ends
                        .iter()
                        .flat_map(|ends| ends.split(','))
                        .map(String::from),
                ),
                comments: reading.comments,
                missing: reading.missing,
                limits: limits::GRAPH,
                ..GraphOptions::default()
            };
            let directed = directed
                .map(|view| choice(&view, "a view of a directed graph"))
                .transpose()?;
            let mut dataset =
                Dataset::read(input(graph, edges), &options, directed).map_err(for_page)?;
            if let Some(name) = columns {
                let read = dataset.read_columns(input(name, table), reading.id.as_deref());
                read.map_err(for_page)?;
            }
            Ok(dataset)
        }
    }
}

/// A press of Estimate, as it is sent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    /// The page's name for this job, by which it follows and cancels it.
    job: u32,
    graph: u32,
    stat: String,
    methods: Vec<String>,
    budget: u64,
    runs: u64,
    chains: u64,
    seed: u64,
    reveal: String,
    api: Option<String>,
}

/// A press of Estimate that is within the limits.
pub(super) struct Order {
    pub(super) job: u32,
    pub(super) graph: u32,
    pub(super) methods: Vec<MethodName>,
    pub(super) goals: Goals,
    pub(super) setup: Setup,
}

impl Order {
    pub(super) fn parse(body: &[u8]) -> Result<Self, Error> {
        let fields: Fields = parse(body)?;
        let methods = fields.methods.iter().map(|name| choice(name, "a method"));
        let methods = Vec::from_iter(methods.collect::<Result<IndexSet<MethodName>, _>>()?);
        if methods.is_empty() {
            return Err(Error::refused("choose at least one method"));
        }
        let requests = fields
            .budget
            .saturating_mul(fields.runs)
            .saturating_mul(methods.len() as u64);
        for (what, value, most) in [
            ("the budget", fields.budget, MAX_BUDGET),
            ("the runs", fields.runs, MAX_RUNS),
            ("the chains", fields.chains, MAX_CHAINS),
            ("methods × runs × budget", requests, MAX_REQUESTS),
        ] {
            if !(1..=most).contains(&value) {
                return Err(Error::Refused(format!(
                    "{what} must be from 1 to {most} on this page, not {value}; `walkest compare --html` takes more"
                )));
            }
        }
        let preset = |name: String| {
            Preset::named(&name)
                .ok_or_else(|| Error::Refused(format!("{} is not a preset", quoted(&name))))
        };
        Ok(Self {
            job: fields.job,
            graph: fields.graph,
            methods,
            goals: Goals {
                stats: vec![fields.stat],
                runs: fields.runs,
                ..Goals::default()
            },
            setup: Setup {
                budget: NonZero::new(fields.budget),
                chains: Some(fields.chains as usize),
                seed: fields.seed,
                reveal: choice(&fields.reveal, "something that a list can show")?,
                api: fields.api.map(preset).transpose()?,
                ..Setup::default()
            },
        })
    }
}
