//! The command line, and a module for each subcommand.

mod compare;
mod diagnose;
mod estimate;
mod explore;
mod info;
mod sample;
mod walk;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::{Error, generators, output};

const GRAPH_HELP: &str = "A file, - for standard input, or a generator such as hypercube:10";

fn graph_help() -> String {
    format!(
        "An edge list, an adjacency list or a Matrix Market file, plain or gzipped; - for standard input; or a generator:\n  {}",
        generators::usages().join("\n  ")
    )
}

/// Try graph sampling methods, and plan a budget, on a graph behind a simulated API
#[derive(Debug, Parser)]
#[command(
    name = "walkest",
    version,
    after_help = "\
Examples:
  walkest                                  compare the methods on a built-in network
  walkest info friends.csv
  walkest estimate friends.csv --stat mean:degree --stat nodes --budget 2000
  walkest compare barabasi-albert:20000,8 --runs 100
  walkest sample friends.csv --count 1000 > sample.csv
  walkest walk friends.csv --length 80 --per-node 10 > walks.txt
  walkest diagnose chains.csv
  walkest explore friends.csv"
)]
enum Command {
    /// Exact figures
    Info(info::Args),
    /// Estimates with 95% intervals
    Estimate(estimate::Args),
    /// Several methods beside the truth
    Compare(compare::Args),
    /// The weighted sample, as CSV
    Sample(sample::Args),
    /// Walks for an embedding tool, one a line
    Walk(walk::Args),
    /// Convergence diagnostics for your own chains
    Diagnose(diagnose::Args),
    /// A web page that replays a crawl and compares methods
    Explore(explore::Args),
}

impl Command {
    fn run(self, out: &mut dyn Write) -> Result<(), Error> {
        match self {
            Self::Info(args) => info::run(&args, out),
            Self::Estimate(args) => estimate::run(args, out),
            Self::Compare(args) => compare::run(args, out),
            Self::Sample(args) => sample::run(args, out),
            Self::Walk(args) => walk::run(args, out),
            Self::Diagnose(args) => diagnose::run(&args, out),
            Self::Explore(args) => explore::run(&args, out),
        }
    }
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    // An option or a graph with no subcommand before it is for `compare`.
    let is_for_compare = |arg: &str| match arg.starts_with('-') {
        true => !["-h", "--help", "-V", "--version"].contains(&arg),
        false => arg.contains(['.', '/', '\\', ':']),
    };
    if args
        .get(1)
        .is_none_or(|first| first.to_str().is_some_and(is_for_compare))
    {
        args.insert(args.len().min(1), "compare".into());
    }
    let command = Command::parse_from(args);
    let mut out = BufWriter::new(io::stdout());
    match command.run(&mut out).and(out.flush().map_err(Error::Write)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "error: {}",
                output::printable(&error.to_string())
            );
            ExitCode::FAILURE
        }
    }
}
