//! `walkest explore`.

use std::io::Write;
use std::path::PathBuf;

use crate::dataset::Loading;
use crate::explore::Server;
use crate::{Error, output};

#[derive(Debug, clap::Args)]
#[command(
    group = clap::ArgGroup::new("loading").args(["attrs", "directed", "format", "header", "columns", "comments", "missing"]).multiple(true).requires("graph"),
    after_help = "\
It prints the page's address, and serves it to this machine alone until you press Ctrl-C. On the
page you can also upload a graph, or choose a built-in one.

Examples:
  walkest explore
  walkest explore friends.csv --attrs people.csv --port 8080"
)]
pub(crate) struct Args {
    #[arg(help = super::GRAPH_HELP, long_help = super::graph_help())]
    graph: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    loading: Loading,
}

pub(crate) fn run(args: &Args, out: &mut dyn Write) -> Result<(), Error> {
    let given = args.graph.as_ref().map(|graph| args.loading.load(graph));
    let server = Server::bind(args.port.unwrap_or(0), given.transpose()?)?;
    writeln!(out, "{}", server.url())?;
    out.flush()?;
    output::note("open that address in a browser; Ctrl-C stops the server");
    server.serve()
}
