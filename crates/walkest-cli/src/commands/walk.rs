//! `walkest walk`.

use std::io::Write;
use std::path::PathBuf;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use walkest::View;
use walkest::graph::{BuildError, InMemory, NodeId, Stream, WeightedGraph};
use walkest::walk::walkers::{ByWeight, Directed, Node2Vec};
use walkest::walk::{Bulk, Walker};

use crate::dataset::{Dataset, Loading};
use crate::read::{Names, quoted};
use crate::{Error, output, progress};

/// The nodes that are walked and printed at a time, unless one walk is longer.
const BUFFER: usize = 1 << 19;

/// The walks that one thread puts into words at a time.
const PARAGRAPH: usize = 256;

#[derive(Debug, clap::Args)]
#[command(mut_arg("attrs", |arg| arg.hide(true)), mut_arg("id", |arg| arg.hide(true)), after_help = "\
It prints a walk on each line, as ids between spaces. Each pass starts one walk at every node, in a
random order. A walk ends early at a node with no way out.

Examples:
  walkest walk friends.csv --length 80 --per-node 10 > walks.txt
  walkest walk calls.csv --directed out --weighted --p 2 --q 0.5")]
pub(crate) struct Args {
    #[arg(help = super::GRAPH_HELP, long_help = super::graph_help())]
    graph: PathBuf,
    /// The nodes in a walk, with its start
    #[arg(long, value_name = "L", default_value_t = 80, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    length: u32,
    /// The walks that start at each node
    #[arg(long, value_name = "R", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    per_node: u32,
    /// Step in proportion to the weights in the third column; those of a repeated edge add up
    #[arg(long)]
    weighted: bool,
    /// node2vec's return parameter: above 1, a walk seldom steps back
    #[arg(
        long,
        value_name = "P",
        default_value_t = 1.0,
        allow_negative_numbers = true
    )]
    p: f64,
    /// node2vec's in-out parameter: below 1, a walk heads outward
    #[arg(
        long,
        value_name = "Q",
        default_value_t = 1.0,
        allow_negative_numbers = true
    )]
    q: f64,
    /// The same seed gives the same walks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    loading: Loading,
}

pub(crate) fn run(mut args: Args, out: &mut dyn Write) -> Result<(), Error> {
    let node2vec = Node2Vec::new(args.p, args.q).map_err(Error::refused)?;
    args.loading.file.weighted = args.weighted;
    let Dataset {
        names,
        graph,
        arcs,
        mut weighted,
        view,
        ..
    } = args.loading.load(&args.graph)?;
    let job = Job {
        args: &args,
        node2vec: (args.p != 1.0 || args.q != 1.0).then_some(node2vec),
        words: Words::of(&names),
    };
    let (nodes, refuse) = (names.count(), |error| named(error, &names));
    match (arcs.filter(|_| view == View::Out), args.weighted) {
        (None, false) => job.on(&graph, out),
        (Some(arcs), false) => job.on(&arcs, out),
        (None, true) => {
            if view == View::Mutual {
                weighted.retain(|&(u, v, _)| graph.has_edge(NodeId(u), NodeId(v)));
            }
            drop(graph);
            let graph = WeightedGraph::from_edges(nodes, &weighted).map_err(refuse)?;
            drop(weighted);
            job.on(&graph, out)
        }
        (Some(arcs), true) => {
            drop((graph, arcs));
            let graph = WeightedGraph::from_arcs(nodes, &weighted).map_err(refuse)?;
            drop(weighted);
            job.on(&graph, out)
        }
    }
}

/// The error, with the file's ids in place of the nodes' numbers.
fn named(error: BuildError, names: &Names) -> Error {
    let BuildError::Weight { from, to, error } = error else {
        return Error::refused(error);
    };
    let [from, to] = [from, to].map(|node| quoted(&names.name(node)));
    Error::Refused(format!("the edge from {from} to {to}: {error}"))
}

struct Job<'a> {
    args: &'a Args,
    node2vec: Option<Node2Vec>,
    words: Words,
}

impl Job<'_> {
    fn on(&self, graph: &impl InMemory, out: &mut dyn Write) -> Result<(), Error> {
        // An edge is an arc each way, so `Directed` changes nothing on an undirected graph.
        match self.node2vec {
            Some(walker) => self.print(graph, Directed(walker), out),
            None => self.print(graph, Directed(ByWeight), out),
        }
    }

    fn print(
        &self,
        graph: &impl InMemory,
        walker: impl Walker + Sync,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (length, passes) = (self.args.length as usize, self.args.per_node);
        let mut starts = Vec::from_iter((0..graph.node_count() as u32).map(NodeId));
        let bar = progress::bar("walks", Some(starts.len() as u64 * u64::from(passes)));
        let mut bulk = Bulk::new(graph, walker).seed(self.args.seed);
        // The walks take their streams from 0 up.
        let (mut order, mut walks) = (Stream::new(self.args.seed, u64::MAX), Vec::new());
        for _ in 0..passes {
            starts.shuffle(&mut order);
            for starts in starts.chunks(BUFFER.div_ceil(length)) {
                walks.resize(starts.len() * length, NodeId(0));
                bulk.fill(starts, &mut walks).map_err(Error::refused)?;
                let paragraphs = walks.par_chunks(PARAGRAPH.saturating_mul(length));
                let text: Vec<_> = paragraphs
                    .map(|walks| self.words.lines(walks, length))
                    .collect();
                text.iter().try_for_each(|text| out.write_all(text))?;
                bar.inc(starts.len() as u64);
            }
        }
        Ok(())
    }
}

/// Each node's id as one word, with a space after it.
struct Words {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Words {
    /// If any id would not be one word, all are percent-encoded where they need it, so that no two
    /// come to look alike.
    fn of(names: &Names) -> Self {
        let ids = || (0..names.count() as u32).map(|node| names.name(node));
        let breaks = |c: char| c.is_whitespace() || c.is_control();
        let broken = ids().find(|id| id.contains(breaks));
        if let Some(id) = &broken {
            output::note(format!(
                "{} is not one word, so spaces and % in ids are printed as %20 and %25",
                quoted(id)
            ));
        }
        let (mut text, mut starts) = (Vec::new(), vec![0]);
        for id in ids() {
            for c in id.chars() {
                let bytes = &mut [0; 4];
                let bytes = c.encode_utf8(bytes).bytes();
                match broken.is_some() && (breaks(c) || c == '%') {
                    true => text.extend(bytes.flat_map(|byte| format!("%{byte:02X}").into_bytes())),
                    false => text.extend(bytes),
                }
            }
            text.push(b' ');
            starts.push(text.len());
        }
        Self { text, starts }
    }

    /// A line for each walk. The graph has no loops, so a node repeats only at a dead end.
    fn lines(&self, walks: &[NodeId], length: usize) -> Vec<u8> {
        // The places of all the words first, so that those reads of memory overlap.
        let span = |node: &NodeId| self.starts[node.index()]..self.starts[node.index() + 1];
        let spans = Vec::from_iter(walks.iter().map(span));
        let mut text = Vec::with_capacity(spans.iter().map(ExactSizeIterator::len).sum());
        for walk in spans.chunks(length) {
            let steps = walk
                .windows(2)
                .take_while(|step| step[0] != step[1])
                .count();
            for span in &walk[..=steps] {
                text.extend_from_slice(&self.text[span.clone()]);
            }
            text.pop();
            text.push(b'\n');
        }
        text
    }
}
