//! The rates of walkest and graphops on one graph, as `peer,task,rate` rows.
//!
//! `cargo bench --bench versus -- EDGE_LIST`, where each line is `u v` or `u v weight`, the ids run
//! from 0, and the graph is connected. Without weights, it draws them from 1 to 5. With `--walks`,
//! only the short walks are timed.
//!
//! A task's name ends in its unit. Each runs on one thread unless it says
//! otherwise, stores its output, and gives the best of several runs.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use graphops::random_walk::{
    generate_biased_walks_ref_streaming_from_nodes, generate_walks_ref_from_nodes,
    generate_walks_ref_streaming_from_nodes,
};
use graphops::{GraphRef, WalkConfig};
use rayon::ThreadPoolBuilder;
use walkest::diagnostics::{Ranked, ess_bulk, rhat};
use walkest::graph::{Choose, Csr, InMemory, NodeId, Set, Stream, WeightedGraph};
use walkest_walk::traversals::{BreadthFirst, ForestFire};
use walkest_walk::walkers::{ByWeight, MetropolisHastings, Node2Vec, NonBacktracking, Simple};
use walkest_walk::{Bulk, Chain, Sampler, Subgraph, Walker};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The steps of a short walk, and how many walks there are.
const SHORT: usize = 80;
const WALKS: usize = 250_000;
/// The steps of the long walk.
const LONG: usize = 1_000_000;
/// The parameters of node2vec.
const P: f64 = 2.0;
const Q: f64 = 0.5;
const START: NodeId = NodeId(0);

fn main() -> Result<()> {
    let Some(path) = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with("--"))
    else {
        eprintln!("skipped: give an edge list, as in `cargo bench --bench versus -- EDGE_LIST`");
        return Ok(());
    };
    // Cargo runs a benchmark in its package's folder, but paths are typed at the workspace's root.
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&path);
    println!("peer,task,rate");
    let (graph, weighted) = load(&file).map_err(|error| format!("{path}: {error}"))?;
    let mut stream = Stream::new(0, 0);
    let start = |_| NodeId(stream.index(graph.node_count()) as u32);
    let starts: Vec<_> = (0..WALKS).map(start).collect();

    short_walks(&graph, &weighted, &starts)?;
    with_graphops(&graph, &starts);
    if std::env::args().all(|word| word != "--walks") {
        long_walk(&graph);
        tenths(&graph)?;
        diagnostics();
    }
    Ok(())
}

/// The graph, and the same with weights. This prints the time that each takes to make.
fn load(file: &Path) -> Result<(Csr, WeightedGraph)> {
    let begun = Instant::now();
    let (mut edges, mut weights, mut last) = (Vec::new(), Vec::new(), 0);
    for (line, number) in std::fs::read_to_string(file)?.lines().zip(1..) {
        let mut fields = line.split_ascii_whitespace();
        let mut id = || fields.next().map(str::parse::<u32>);
        match (id(), id(), fields.next().map(str::parse::<f64>).transpose()) {
            (None, ..) => {}
            (Some(Ok(u)), Some(Ok(v)), Ok(weight)) => {
                edges.push((u, v));
                weights.extend(weight);
                last = last.max(u).max(v);
            }
            _ => return Err(format!("line {number} is not two ids and at most a weight").into()),
        }
    }
    let apart = "the graph must be connected, with ids from 0";
    if edges.is_empty() || last as usize > edges.len() {
        return Err(apart.into());
    }
    let (nodes, read) = (last as usize + 1, begun.elapsed());
    let graph = Csr::from_edges(nodes, &edges)?;
    let loaded = begun.elapsed();
    if graph.components().len() > 1 {
        return Err(apart.into());
    }
    if weights.is_empty() {
        let mut stream = Stream::new(0, 1);
        weights.resize_with(edges.len(), || 1.0 + stream.index(5) as f64);
    } else if weights.len() < edges.len() {
        return Err("some lines have a weight, and some have none".into());
    }
    let edges = Vec::from_iter(edges.into_iter().zip(weights).map(|((u, v), w)| (u, v, w)));
    let begun = Instant::now();
    let weighted = WeightedGraph::from_edges(nodes, &edges)?;
    let more = begun.elapsed().saturating_sub(loaded - read);
    for (task, time) in [
        ("load_edges_per_s", loaded),
        ("weights_set_up_edges_per_s", more),
    ] {
        row("walkest", task, edges.len() as f64 / time.as_secs_f64());
    }
    Ok((graph, weighted))
}

/// The best rate of `task`, which takes a seed and does `units` of work. Freeing is not timed.
fn best<T>(units: usize, mut task: impl FnMut(u64) -> T) -> f64 {
    let (begun, mut least) = (Instant::now(), Duration::MAX);
    for seed in (0..).take_while(|&seed| seed < 3 || begun.elapsed().as_secs_f64() < 0.5) {
        let start = Instant::now();
        let _output = black_box(task(seed));
        least = least.min(start.elapsed());
    }
    units as f64 / least.as_secs_f64()
}

fn row(peer: &str, task: &str, rate: f64) {
    println!("{peer},{task},{rate:.3e}");
}

fn short_walks(graph: &Csr, weighted: &WeightedGraph, starts: &[NodeId]) -> Result<()> {
    /// The rate of `walker` on this many threads, into a buffer that is used again.
    fn rate(
        graph: &impl InMemory,
        walker: impl Walker + Copy + Send + Sync,
        starts: &[NodeId],
        threads: usize,
    ) -> Result<f64> {
        let mut walks = vec![START; starts.len() * (SHORT + 1)];
        let fill = |seed| {
            let filled = Bulk::new(graph, walker)
                .seed(seed)
                .fill(starts, black_box(&mut walks));
            filled.expect("there is a row for each start");
        };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(pool.install(|| best(starts.len() * SHORT, fill)))
    }
    let print = |task: &str, rate| row("walkest", &format!("{task}short_walks_steps_per_s"), rate);
    print("", rate(graph, Simple, starts, 1)?);
    print(
        "mhrw_",
        rate(graph, MetropolisHastings::uniform(), starts, 1)?,
    );
    print("nbrw_", rate(graph, NonBacktracking, starts, 1)?);
    print("two_threads_", rate(graph, Simple, starts, 2)?);
    let anew = |seed| Bulk::new(graph, Simple).seed(seed).walks(starts, SHORT + 1);
    let pool = ThreadPoolBuilder::new().num_threads(1).build()?;
    print("new_buffer_", pool.install(|| best(WALKS * SHORT, anew)));
    print("weighted_", rate(weighted, ByWeight, starts, 1)?);

    let node2vec = Node2Vec::new(P, Q)?;
    print("node2vec_", rate(graph, node2vec, &starts[..WALKS / 4], 1)?);
    let few = &starts[..LONG / SHORT];
    print("weighted_node2vec_", rate(weighted, node2vec, few, 1)?);
    let extremes = [0.01, 1.0, 100.0];
    for (p, q) in extremes.into_iter().flat_map(|p| extremes.map(|q| (p, q))) {
        let task = format!("node2vec_p_{p}_q_{q}_");
        print(&task, rate(graph, Node2Vec::new(p, q)?, few, 1)?);
    }
    Ok(())
}

fn long_walk(graph: &Csr) {
    let mut nodes = vec![START; LONG];
    let ours = best(LONG, |seed| {
        let mut chain = Simple.walk(START, Stream::new(seed, 0));
        nodes.clear();
        nodes.extend(chain.iter(graph).take(LONG));
        black_box(&nodes);
    });
    row("walkest", "long_walk_steps_per_s", ours);
    // Nothing but the two dependent reads of each step, in the same memory.
    let bare = best(LONG, |seed| {
        let (mut node, mut stream) = (START, Stream::new(seed, 1));
        for place in &mut nodes {
            let list = graph.list(node);
            node = list[stream.index(list.len())];
            *place = node;
        }
        black_box(&nodes);
    });
    row("pointer_chase", "long_walk_steps_per_s", bare);
}

/// The same lists in two flat arrays, as graphops takes them.
struct Wide {
    offsets: Vec<usize>,
    targets: Vec<usize>,
}

impl GraphRef for Wide {
    fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    fn neighbors_ref(&self, node: usize) -> &[usize] {
        &self.targets[self.offsets[node]..self.offsets[node + 1]]
    }
}

fn with_graphops(graph: &Csr, starts: &[NodeId]) {
    let mut wide = Wide {
        offsets: vec![0],
        targets: graph.entries().iter().map(|node| node.index()).collect(),
    };
    for node in graph.nodes() {
        wide.offsets
            .push(wide.offsets[node.index()] + graph.list(node).len());
    }
    // Its walks run one after another, so more of them would only take longer.
    let few = starts[..LONG / SHORT].iter().map(|node| node.index());
    for (task, starts, steps) in [
        ("short_walks_steps_per_s", few.collect(), SHORT),
        ("long_walk_steps_per_s", vec![START.index()], LONG),
    ] {
        let config = |seed| WalkConfig {
            length: steps + 1,
            walks_per_node: 1,
            seed,
            ..WalkConfig::default()
        };
        let (units, mut nodes) = (starts.len() * steps, Vec::new());
        let returned = best(units, |seed| {
            generate_walks_ref_from_nodes(&wide, &starts, config(seed))
        });
        let streamed = best(units, |seed| {
            nodes.clear();
            let keep = |walk: &[usize]| nodes.extend_from_slice(walk);
            generate_walks_ref_streaming_from_nodes(&wide, &starts, config(seed), keep);
            black_box(&nodes);
        });
        row("graphops", task, returned.max(streamed));
    }
    // Its node2vec is slow at hubs, so it gets fewer walks still.
    let few = Vec::from_iter(starts[..LONG / SHORT / 4].iter().map(|node| node.index()));
    let mut nodes = Vec::new();
    let biased = best(few.len() * SHORT, |seed| {
        let config = WalkConfig {
            length: SHORT + 1,
            walks_per_node: 1,
            p: P as f32,
            q: Q as f32,
            seed,
        };
        nodes.clear();
        let keep = |walk: &[usize]| nodes.extend_from_slice(walk);
        generate_biased_walks_ref_streaming_from_nodes(&wide, &few, config, keep);
        black_box(&nodes);
    });
    row("graphops", "node2vec_short_walks_steps_per_s", biased);
}

/// Samples of a tenth of the nodes.
fn tenths(graph: &Csr) -> Result<()> {
    fn traverse(graph: &Csr, task: &str, sampler: impl Sampler + Clone) {
        let size = graph.node_count().div_ceil(10);
        let rate = best(size, |seed| {
            let mut chain = Chain::new(sampler.clone(), Stream::new(seed, 0));
            let nodes: Vec<_> = chain.iter(graph).take(size).collect();
            assert_eq!(nodes.len(), size);
            nodes
        });
        row("walkest", task, rate);
    }
    /// Walks until it has the nodes, and then builds their subgraph, as Little Ball of Fur does.
    fn walk(graph: &Csr, task: &str, walker: impl Walker + Copy) {
        let size = graph.node_count().div_ceil(10);
        let rate = best(size, |seed| {
            let (mut chain, mut seen) = (walker.walk(START, Stream::new(seed, 0)), Set::default());
            let distinct = chain.iter(graph).filter(|&node| seen.insert(node));
            Subgraph::induced(graph, distinct.take(size))
        });
        row("walkest", task, rate);
    }
    traverse(graph, "bfs_nodes_per_s", BreadthFirst::new([START]));
    traverse(
        graph,
        "forest_fire_nodes_per_s",
        ForestFire::new([START], 0.7)?,
    );
    walk(graph, "rw_nodes_per_s", Simple);
    walk(graph, "mhrw_nodes_per_s", MetropolisHastings::uniform());
    walk(graph, "nbrw_nodes_per_s", NonBacktracking);
    Ok(())
}

fn diagnostics() {
    const CHAINS: usize = 28;
    const DRAWS: usize = 81_000;
    // AR(1) chains with normal noise, by the Box-Muller transform.
    let mut stream = Stream::new(1, 0);
    let mut noise = || {
        (-2.0 * (1.0 - stream.unit()).ln()).sqrt() * (std::f64::consts::TAU * stream.unit()).cos()
    };
    let chain = |_| {
        Vec::from_iter(
            std::iter::successors(Some(noise()), |x| Some(0.9 * x + noise())).take(DRAWS),
        )
    };
    let chains: Vec<_> = (0..CHAINS).map(chain).collect();
    let time = |task, run: &dyn Fn() -> Result<f64>| {
        row(
            "walkest",
            task,
            best(CHAINS * DRAWS, |_| run().expect("the chains vary")),
        );
    };
    time("rhat_draws_per_s", &|| Ok(rhat(&chains)?));
    time("ess_bulk_draws_per_s", &|| Ok(ess_bulk(&chains)?));
    time("rhat_and_ess_bulk_draws_per_s", &|| {
        let ranked = Ranked::new(&chains)?;
        Ok(ranked.rhat()? + ranked.ess_bulk()?)
    });
}
