//! `walkest diagnose`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use walkest::diagnostics::{Diagnosis, diagnose};

use crate::output::{self, Table, json_line, number};
use crate::read::{Chains, quoted};
use crate::{Error, progress};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
A row is a draw, and a column is a chain. In CmdStan's output, in a table with a column `chain`, and
when each chain has a file of its own, a column is a parameter, and each gets a verdict.

Examples:
  walkest diagnose chains.csv --json
  walkest diagnose output_1.csv output_2.csv")]
pub(crate) struct Args {
    /// Tables of draws, or - for standard input
    #[arg(required = true)]
    chains: Vec<PathBuf>,
    /// Each column is a parameter, of one chain
    #[arg(long)]
    parameters: bool,
    /// Whether a file starts with column names
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// What is found of one parameter.
#[derive(Serialize)]
struct Figures {
    geweke_z: Vec<Option<f64>>,
    gelman_rubin: Option<f64>,
    rhat: Option<f64>,
    ess_bulk: Option<f64>,
    ess_tail: Option<f64>,
    mcse_mean: Option<f64>,
    converged: bool,
    verdict: String,
}

impl From<&Diagnosis> for Figures {
    fn from(found: &Diagnosis) -> Self {
        Self {
            geweke_z: found.geweke_z.iter().map(|z| z.ok()).collect(),
            gelman_rubin: found.gelman_rubin.ok(),
            rhat: found.rhat.ok(),
            ess_bulk: found.ess_bulk.ok(),
            ess_tail: found.ess_tail.ok(),
            mcse_mean: found.mcse_mean.ok(),
            converged: found.verdict.is_converged(),
            verdict: found.verdict.to_string(),
        }
    }
}

/// What is found of several.
#[derive(Serialize)]
struct Model<'a> {
    chains: usize,
    parameters: IndexMap<&'a str, Figures>,
    converged: bool,
    verdict: String,
}

pub(crate) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Error> {
    if IndexSet::<_>::from_iter(&args.chains).len() < args.chains.len() {
        return Err(Error::refused("a file is given twice"));
    }
    let mut read = Chains {
        header: args.header,
        by_parameter: args.parameters || args.chains.len() > 1,
        ..Chains::default()
    };
    for path in &args.chains {
        let input = progress::open(path)?;
        let name = input.name.clone();
        output::note(format!("{name}: read as {}", read.read(input)?));
    }
    let labels: IndexSet<&String> = read.parameters.values().flat_map(IndexMap::keys).collect();
    let mut found = IndexMap::new();
    for (name, chains) in &read.parameters {
        if let Some(label) = labels.iter().find(|&&label| !chains.contains_key(label)) {
            let (name, label) = (quoted(name), quoted(label));
            return Err(Error::Refused(format!(
                "chain {label} has no parameter {name}"
            )));
        }
        found.insert(name.as_str(), diagnose(&Vec::from_iter(chains.values())));
    }
    let lengths = read
        .parameters
        .values()
        .flat_map(IndexMap::values)
        .map(Vec::len);
    match (lengths.clone().min(), lengths.max()) {
        (None, _) => return Err(Error::refused("no column holds draws")),
        (Some(least), Some(most)) if least < most => output::note(format!(
            "the chains have {least} to {most} draws, so the last {least} of each are compared"
        )),
        _ => {}
    }
    match (found.get(""), args.json) {
        (Some(only), true) => Ok(json_line(out, &Figures::from(only))?),
        (Some(only), false) => by_chain(&read.parameters[""], only, out),
        (None, true) => Ok(json_line(out, &Model::new(labels.len(), &found))?),
        (None, false) => by_parameter(&Model::new(labels.len(), &found), out),
    }
}

impl<'a> Model<'a> {
    fn new(chains: usize, found: &IndexMap<&'a str, Diagnosis>) -> Self {
        let passed = found.values().filter(|one| one.verdict.is_converged());
        let (passed, all) = (passed.count(), found.len());
        let word = if passed == all {
            "converged"
        } else {
            "not converged"
        };
        Self {
            chains,
            parameters: found
                .iter()
                .map(|(&name, one)| (name, one.into()))
                .collect(),
            converged: passed == all,
            verdict: format!("{word}: {passed} of {all} parameters pass every test"),
        }
    }
}

fn by_parameter(model: &Model<'_>, out: &mut dyn Write) -> Result<(), Error> {
    let mut table = Table::default();
    table.row([
        "parameter",
        "R-hat",
        "bulk ESS",
        "tail ESS",
        "MCSE",
        "verdict",
    ]);
    for (name, found) in &model.parameters {
        let figures = [found.rhat, found.ess_bulk, found.ess_tail, found.mcse_mean].map(number);
        let figures = figures.iter().map(String::as_str);
        table.row([*name].into_iter().chain(figures).chain([&*found.verdict]));
    }
    Ok(writeln!(
        out,
        "chains: {}\n\n{table}\n{}",
        model.chains, model.verdict
    )?)
}

fn by_chain(
    chains: &IndexMap<String, Vec<f64>>,
    found: &Diagnosis,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let mut each = Table::default();
    each.row(["chain", "draws", "Geweke z"]);
    for ((name, draws), z) in chains.iter().zip(&found.geweke_z) {
        each.row([name.clone(), draws.len().to_string(), number(z.ok())]);
    }
    let mut all = Table::default();
    for (name, value) in [
        ("Gelman-Rubin", found.gelman_rubin),
        ("R-hat", found.rhat),
        ("bulk ESS", found.ess_bulk),
        ("tail ESS", found.ess_tail),
        ("MCSE of the mean", found.mcse_mean),
    ] {
        let cause = value.err().map(|cause| cause.to_string());
        all.row([name.into(), number(value.ok()), cause.unwrap_or_default()]);
    }
    Ok(writeln!(out, "{each}\n{all}\n{}", found.verdict)?)
}
