//! Generated graphs of the kinds that the real ones lack, with the columns that those have.

use std::collections::BTreeMap;
use std::error::Error;

use walkest::graph::{Choose, Csr, NodeId, Stream, generate};

use crate::Dataset;

/// Their names.
pub const FAMILIES: [&str; 7] = [
    "two-sided",
    "dense",
    "tight-communities",
    "social",
    "teams",
    "celebrities",
    "follows",
];

const NODES: usize = 20_000;

/// The graph of this family, or `None` if there is no such family.
///
/// # Errors
/// Never for these sizes.
pub(crate) fn family(name: &str) -> Result<Option<Dataset>, Box<dyn Error>> {
    let mut stream = Stream::new(1, 0);
    let mut arcs = None;
    let graph = match name {
        "social" => generate::social(3 * NODES, 1)?.graph,
        "teams" => crate::hard::graphs::teams(3 * NODES, 1)?.graph,
        "celebrities" => generate::follows(3 * NODES, 1)?.graph.union()?,
        "follows" => arcs
            .insert(generate::follows(3 * NODES, 2)?.graph)
            .union()?,
        "two-sided" => two_sided(&mut stream)?,
        "dense" => generate::barabasi_albert(NODES, 10, 1)?,
        "tight-communities" => communities(&mut stream)?,
        _ => return Ok(None),
    };
    let degrees = Vec::from_iter(graph.nodes().map(|node| graph.list(node).len() as f64));
    // Noise that is averaged over neighbours a few times clusters as a home town does.
    let mut field = Vec::from_iter(graph.nodes().map(|_| stream.unit() - 0.5));
    for _ in 0..4 {
        let mean = |list: &[NodeId]| {
            list.iter().map(|v| field[v.index()]).sum::<f64>() / list.len() as f64
        };
        field = graph
            .nodes()
            .map(|v| field[v.index()] + mean(graph.list(v)))
            .collect();
    }
    let lowest = |values: &[f64], share: f64| {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let bar = sorted[(share * sorted.len() as f64) as usize];
        Vec::from_iter(values.iter().map(|&value| f64::from(value <= bar)))
    };
    let columns = [
        ("region", lowest(&field, 0.3)),
        ("low_degree", lowest(&degrees, 0.5)),
        ("degree", degrees),
    ];
    let mut columns = BTreeMap::from(columns.map(|(name, values)| (name.to_owned(), values)));
    if let Some(arcs) = &arcs {
        let following = graph.nodes().map(|node| arcs.following(node).len() as f64);
        columns.insert("out_degree".to_owned(), following.collect());
    }
    Ok(Some(Dataset {
        name: name.to_owned(),
        graph,
        arcs,
        columns,
    }))
}

/// A quarter of the nodes are users, who each pick ten items or more, mostly of one topic.
fn two_sided(stream: &mut Stream) -> Result<Csr, Box<dyn Error>> {
    let (users, items, topics) = (NODES / 4, NODES - NODES / 4, 50);
    let mut edges = Vec::from_iter((0..items).map(|item| (item % users, item)));
    for user in 0..users {
        for _ in 0..(10.0 * (1.0 - stream.unit()).powf(-0.6)).min(400.0) as usize {
            let topic = if stream.chance(0.8, 1.0) {
                user % topics
            } else {
                stream.index(topics)
            };
            edges.push((
                user,
                (stream.unit().powi(2) * (items / topics) as f64) as usize * topics + topic,
            ));
        }
    }
    let edges = Vec::from_iter(
        edges
            .iter()
            .map(|&(user, item)| (user as u32, (users + item) as u32)),
    );
    Ok(Csr::from_edges(NODES, &edges)?)
}

/// Groups of 25 with ring lattices inside, and about one link in six between them.
fn communities(stream: &mut Stream) -> Result<Csr, Box<dyn Error>> {
    let (size, mut edges) = (25, Vec::new());
    for node in 0..NODES {
        let first = node / size * size;
        let reach = 1 + stream.index(1 + first / size % 7);
        edges.extend((1..=reach).map(|step| (node, first + (node + step) % size)));
        edges.extend(stream.chance(0.5, 1.0).then(|| (node, stream.index(NODES))));
    }
    let edges = Vec::from_iter(edges.iter().map(|&(u, v)| (u as u32, v as u32)));
    Ok(Csr::from_edges(NODES, &edges)?)
}
