//! What the page's form offers and sends. Nothing that it sends is ever taken for a path.

use std::num::NonZero;

use clap::ValueEnum;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::limits::{
    self, MAX_BUDGET, MAX_CHAINS, MAX_REQUESTS, MAX_RUNS, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES,
};
use super::portrait::about;
use crate::Error;
use crate::dataset::Dataset;
use crate::generators::GENERATORS;
use crate::methods::MethodName;
use crate::read::{GraphOptions, Input, quoted};
use crate::runs::Goals;
use crate::setup::Setup;

/// What the form offers.
pub(super) fn choices(given: Option<&Summary>) -> serde_json::Value {
    let method = |method: &MethodName| serde_json::json!({"name": method, "about": about(*method)});
    serde_json::json!({
        "given": given,
        "families": Vec::from_iter(GENERATORS.iter().map(|family| {
            serde_json::json!({"name": family.name, "usage": family.usage(), "example": example(family.name)})
        })),
        "aggregates": crate::stat::FORMS,
        "methods": Vec::from_iter(MethodName::value_variants().iter().map(method)),
        "limits": {"upload": MAX_UPLOAD_BYTES, "budget": MAX_BUDGET, "runs": MAX_RUNS, "chains": MAX_CHAINS},
    })
}

/// Parameters that show a family well.
fn example(family: &str) -> &'static str {
    match family {
        "social" => "20000",
        "barabasi-albert" => "300,2",
        "erdos-renyi" => "300,0.015",
        "watts-strogatz" => "300,4,0.05",
        "hypercube" => "6",
        "barbell" => "20,5",
        "balanced-tree" => "3,4",
        _ => "50",
    }
}

/// A loaded graph, as the form knows it.
#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) id: u64,
    name: String,
    nodes: usize,
    edges: usize,
    columns: Vec<String>,
}

impl Summary {
    pub(super) fn new(id: u64, dataset: &Dataset) -> Self {
        Self {
            id,
            name: dataset.name.clone(),
            nodes: dataset.graph.node_count(),
            edges: dataset.graph.edge_count(),
            columns: dataset
                .column_names()
                .into_iter()
                .map(String::from)
                .collect(),
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Error> {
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
    },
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
        } => {
            let (edges, table) = files
                .split_at_checked(graph_bytes)
                .ok_or_else(|| Error::refused("the upload was cut short"))?;
            let input = |name, bytes| Input::new(name, bytes).limit(MAX_UNPACKED_BYTES);
            let options = GraphOptions {
                limits: limits::GRAPH,
                ..GraphOptions::default()
            };
            let directed = directed
                .map(|view| choice(&view, "a view of a directed graph"))
                .transpose()?;
            let mut dataset = Dataset::read(input(graph, edges), &options, directed)?;
            if let Some(name) = columns {
                dataset.read_columns(input(name, table), None)?;
            }
            Ok(dataset)
        }
    }
}

/// A press of Estimate, as it is sent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    graph: u64,
    stat: String,
    methods: Vec<String>,
    budget: u64,
    runs: u64,
    chains: u64,
    seed: u64,
    reveal: String,
}

/// A press of Estimate that is within the limits.
pub(super) struct Order {
    pub(super) graph: u64,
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
        Ok(Self {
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
                ..Setup::default()
            },
        })
    }
}
