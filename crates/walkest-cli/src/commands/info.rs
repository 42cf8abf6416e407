//! `walkest info`.

use std::io::Write;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;

use crate::Error;
use crate::dataset::Loading;
use crate::finding::Finding;
use crate::lab::Lab;
use crate::output::{Table, json_line, number_to};
use crate::population::Scope;
use crate::setup::Setup;
use crate::stat::Question;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The counts are of the whole file as a simple graph: loops are dropped and repeats merged.

Examples:
  walkest info friends.csv --stat clustering
  zcat edges.txt.gz | walkest info - --json")]
pub(crate) struct Args {
    #[arg(help = super::GRAPH_HELP, long_help = super::graph_help())]
    graph: PathBuf,
    /// Also give this statistic of the largest component, as named for `estimate`; repeatable
    #[arg(long = "stat", value_name = "S")]
    stats: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Serialize)]
struct Info<'a> {
    #[serde(flatten)]
    counts: IndexMap<&'static str, usize>,
    mean_degree: f64,
    columns: Vec<&'a str>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    stats: IndexMap<String, Finding>,
}

pub(crate) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Error> {
    let dataset = args.loading.load(&args.graph)?;
    let questions = Question::all(&dataset, &args.stats, &[])?;
    let graph = &dataset.graph;
    let components = graph.components();
    let degrees = || graph.nodes().map(|node| graph.list(node).len());
    let mut counts = IndexMap::from([("nodes", graph.node_count()), ("edges", graph.edge_count())]);
    counts.extend(dataset.arcs.as_ref().map(|arcs| ("arcs", arcs.arc_count())));
    counts.extend([
        ("components", components.len()),
        ("largest_component", components.first().map_or(0, Vec::len)),
        (
            "isolated_nodes",
            degrees().filter(|&degree| degree == 0).count(),
        ),
        ("max_degree", degrees().max().unwrap_or(0)),
    ]);
    let info = Info {
        counts,
        mean_degree: 2.0 * graph.edge_count() as f64 / graph.node_count() as f64,
        columns: dataset.column_names(),
        stats: match questions.is_empty() {
            true => IndexMap::new(),
            false => {
                Lab::new(&dataset, Setup::default(), false)?.truth(Scope::Reached, &questions)?
            }
        },
    };
    if args.json {
        return Ok(json_line(out, &info)?);
    }
    let mut table = Table::default();
    for (name, count) in &info.counts {
        table.row([name.replace('_', " "), count.to_string()]);
    }
    table.row(["mean degree".into(), number_to(info.mean_degree, 6)]);
    writeln!(
        out,
        "{table}\ncolumns: {}",
        crate::output::printable(&info.columns.join(", "))
    )?;
    if !info.stats.is_empty() {
        let mut table = Table::default();
        for (name, finding) in info
            .stats
            .iter()
            .flat_map(|(name, finding)| finding.rows(name))
        {
            let [_, low, high, _] = finding.cells();
            let bounds = (finding.low != finding.high)
                .then(|| format!("from a sample; 95%: {low} to {high}"));
            let remark = finding.doubt.clone().or(bounds).unwrap_or_default();
            table.row([name, number_to(finding.value, 6), remark]);
        }
        write!(out, "\nIn the largest component:\n{table}")?;
    }
    Ok(())
}
