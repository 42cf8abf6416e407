//! One walk against a loop written by hand, and many walks at once.

use std::hint::black_box;

use criterion::Criterion;
use walkest::graph::{Choose, Csr, NodeId, Stream, WeightedGraph};
use walkest_walk::walkers::{
    ByWeight, Directed, MetaPath, MetropolisHastings, Node2Vec, NonBacktracking, Restart, Simple,
};
use walkest_walk::{Bulk, Stationary, Walker, interleaved};

use crate::inputs::{INPUTS, Input, START, stream};

/// How many times an input's size each job here is, so that it outlasts the branch predictor.
const SCALE: usize = 100;

pub(crate) fn all(criterion: &mut Criterion) {
    for input in &INPUTS {
        let (graph, steps) = (&input.graph, input.size * SCALE);
        let by_hand = |offsets: &Vec<u32>| {
            let (mut node, mut stream, targets) = (START, stream(), graph.entries());
            let step = |_| {
                let [first, end] = [node.index(), node.index() + 1].map(|at| offsets[at] as usize);
                std::mem::replace(&mut node, targets[first + stream.index(end - first)])
            };
            Vec::from_iter((0..steps).map(step))
        };
        input.time(
            criterion,
            ["one_walk", "by_hand", "memory"],
            || offsets(graph),
            by_hand,
        );
        input.time(
            criterion,
            ["one_walk", "chain", "memory"],
            || &**graph,
            |&graph| Vec::from_iter(Simple.walk(START, stream()).iter(graph).take(steps)),
        );
        many(criterion, input, "simple", Simple);
        many(criterion, input, "non_backtracking", NonBacktracking);
        many(
            criterion,
            input,
            "metropolis_hastings",
            MetropolisHastings::uniform(),
        );
        by_weight(criterion, input, "by_weight", ByWeight);
        by_weight(criterion, input, "directed", Directed(ByWeight));
        by_weight(
            criterion,
            input,
            "node2vec",
            Node2Vec::new(2.0, 0.5).unwrap(),
        );
        let alternate = MetaPath::new([0, 1, 0], |node| node.0 % 2).unwrap();
        by_weight(criterion, input, "meta_path", alternate);
        input.time(
            criterion,
            ["many_walks", "page_rank", "bulk"],
            || Restart::new(0.15).unwrap(),
            |&walker| Bulk::new(&**graph, walker).page_rank(START, steps).unwrap(),
        );
    }
}

/// Times `walker` on the input's graph with weights from 1 to 5.
fn by_weight(
    criterion: &mut Criterion,
    input: &Input,
    part: &str,
    walker: impl Walker + Clone + Sync,
) {
    let setup = || {
        let (graph, mut stream) = (&input.graph, stream());
        let edges = graph
            .edges()
            .map(|(u, v)| (u.0, v.0, 1.0 + stream.index(5) as f64));
        let weighted = WeightedGraph::from_edges(graph.node_count(), &Vec::from_iter(edges));
        (weighted.unwrap(), input.nodes(input.size))
    };
    input.time(
        criterion,
        ["many_walks", part, "bulk"],
        setup,
        |(graph, starts)| {
            Bulk::new(graph, walker.clone())
                .walks(starts, SCALE)
                .unwrap()
        },
    );
}

fn offsets(graph: &Csr) -> Vec<u32> {
    let mut end = 0;
    let ends = graph.nodes().map(|node| {
        end += graph.list(node).len() as u32;
        end
    });
    std::iter::once(0).chain(ends).collect()
}

fn many(
    criterion: &mut Criterion,
    input: &Input,
    part: &str,
    walker: impl Stationary + Copy + Sync,
) {
    let starts = || input.nodes(input.size);
    input.time(criterion, ["many_walks", part, "bulk"], starts, |starts| {
        let mut walks = vec![NodeId(0); starts.len() * SCALE];
        Bulk::new(&*input.graph, walker)
            .fill(starts, &mut walks)
            .unwrap();
        black_box(walks)
    });
    let starts = || input.nodes(SCALE);
    input.time(
        criterion,
        ["many_walks", part, "interleaved"],
        starts,
        |starts| {
            let chain = |(&start, index)| walker.visits(start, Stream::new(1, index));
            let mut chains: Vec<_> = starts.iter().zip(0..).map(chain).collect();
            interleaved(&*input.graph, &mut chains, input.size)
        },
    );
}
