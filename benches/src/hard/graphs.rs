//! Generated graphs that are hard to survey.

use std::collections::BTreeMap;

use walkest::graph::{Choose, Csr, Digraph, NodeId, Stream, generate};

use super::Result;
use crate::Dataset;

type Edges = Vec<(u32, u32)>;

fn edges(graph: &Csr, offset: u32) -> Edges {
    let later = |u: NodeId| {
        graph
            .list(u)
            .iter()
            .filter(move |&&v| u < v)
            .map(move |v| (u.0 + offset, v.0 + offset))
    };
    graph.nodes().flat_map(later).collect()
}

fn node_count(edges: &Edges) -> u32 {
    edges.iter().map(|&(u, v)| u.max(v) + 1).max().unwrap_or(0)
}

fn clique(members: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    let earlier = move |i: usize| members[..i].iter().map(move |&v| (members[i], v));
    (0..members.len()).flat_map(earlier)
}

/// A draw from the Pareto law with this tail index, and a least value of 1.
pub(super) fn pareto(stream: &mut Stream, index: f64) -> f64 {
    (1.0 - stream.unit()).powf(-index.recip())
}

fn dataset(name: &str, edges: &Edges, region: impl Fn(u32) -> bool) -> Result<Dataset> {
    let graph = Csr::from_edges(node_count(edges) as usize, edges)?;
    let column = |value: &dyn Fn(NodeId) -> f64| graph.nodes().map(value).collect();
    let columns = BTreeMap::from([
        ("degree".to_owned(), column(&|v| graph.list(v).len() as f64)),
        ("region".to_owned(), column(&|v| f64::from(region(v.0)))),
    ]);
    let name = name.to_owned();
    Ok(Dataset {
        arcs: None,
        name,
        graph,
        columns,
    })
}

pub(super) fn social(nodes: usize, seed: u64) -> Result<Dataset> {
    let network = generate::social(nodes, seed)?;
    let is_north = |id: u32| network.people[id as usize].region == "north";
    dataset("social", &edges(&network.graph, 0), is_north)
}

pub(super) fn preferential(nodes: usize, seed: u64) -> Result<Dataset> {
    let graph = generate::barabasi_albert(nodes, 4, seed)?;
    dataset("barabasi-albert", &edges(&graph, 0), |id| id % 3 == 0)
}

/// Overlapping small cliques, as of co-authors. Most teams form within one of many fields.
pub(crate) fn teams(nodes: usize, seed: u64) -> Result<Dataset> {
    let (stream, fields) = (&mut Stream::new(seed, 0), nodes / 100);
    // Each field's members, once for each team that they were in.
    let (mut members, mut edges) = (vec![Vec::new(); fields], Edges::new());
    let (mut everyone, mut field_of) = (vec![0], vec![0]);
    while field_of.len() < nodes {
        let field = stream.index(fields);
        let mut team = Vec::new();
        for place in 0..2 + stream.index(4) {
            if place == 1 || place > 1 && stream.index(3) == 0 {
                team.push(field_of.len() as u32);
                field_of.push(field);
                continue;
            }
            let is_local = !members[field].is_empty() && stream.index(12) > 0;
            let pool = if is_local { &members[field] } else { &everyone };
            team.push(pool[stream.index(pool.len())]);
        }
        edges.extend(clique(&team).filter(|(u, v)| u != v));
        members[field].extend(team.iter().filter(|&&v| field_of[v as usize] == field));
        everyone.extend(team);
    }
    dataset("teams", &edges, |id| field_of[id as usize] % 3 == 0)
}

/// A ring of 1,000 cliques of 20.
pub(super) fn ring_of_cliques() -> Result<Dataset> {
    let mut edges = Edges::new();
    for first in (0..20_000).step_by(20) {
        edges.extend(clique(&Vec::from_iter(first..first + 20)));
        edges.push((first + 19, (first + 20) % 20_000));
    }
    dataset("ring of cliques", &edges, |id| id < 6000)
}

/// A Barabasi-Albert graph, with a fifth of all nodes on paths of 100 that hang from it.
pub(super) fn whiskers(nodes: usize, seed: u64) -> Result<Dataset> {
    let (core, stream) = (nodes as u32 / 5 * 4, &mut Stream::new(seed, 0));
    let mut edges = edges(&generate::barabasi_albert(core as usize, 4, seed)?, 0);
    for node in core..nodes as u32 {
        let is_first = (node - core) % 100 == 0;
        edges.push((
            node,
            if is_first {
                stream.index(core as usize) as u32
            } else {
                node - 1
            },
        ));
    }
    dataset("whiskers", &edges, |id| id % 3 == 0)
}

/// Ten dense communities of uneven sizes, each joined to those before it by a few links.
pub(super) fn communities(seed: u64) -> Result<Dataset> {
    let (mut all, stream, mut third) = (Edges::new(), &mut Stream::new(seed, 0), 0);
    for community in 0..10 {
        let (first, size) = (node_count(&all), 100 + stream.index(700));
        let links = 5 + stream.index(25);
        all.extend(edges(
            &generate::barabasi_albert(size, links, seed + community)?,
            first,
        ));
        for _ in 0..u32::from(first > 0) * (3 + stream.index(60) as u32) {
            all.push((
                stream.index(first as usize) as u32,
                first + stream.index(size) as u32,
            ));
        }
        third = if community == 3 { first } else { third };
    }
    dataset("communities", &all, |id| id < third)
}

/// Sites of heavy-tailed sizes, each hanging from a core by a link or two, as on the web.
pub(super) fn sites(nodes: usize, seed: u64) -> Result<Dataset> {
    let (core, stream) = (nodes / 3, &mut Stream::new(seed, 0));
    let mut all = edges(&generate::barabasi_albert(core, 3, seed)?, 0);
    let mut first = core as u32;
    while (first as usize) < nodes {
        let size = ((20.0 * pareto(stream, 1.0)) as usize).min(nodes / 20);
        let site = generate::barabasi_albert(size, 1 + stream.index(4), seed + u64::from(first))?;
        all.extend(edges(&site, first));
        for _ in 0..1 + stream.index(2) {
            all.push((first, stream.index(core) as u32));
        }
        first += size as u32;
    }
    dataset("sites", &all, |id| id % 3000 < 1000)
}

/// `host`, with a farm of 1% more nodes that hangs on 40 links. The farm is its `region`.
pub(super) fn with_farm(host: &Dataset, seed: u64) -> Result<Dataset> {
    let (first, stream) = (host.graph.node_count(), &mut Stream::new(seed, 0));
    let mut all = edges(&host.graph, 0);
    all.extend(edges(
        &generate::barabasi_albert(first / 100, 5, seed)?,
        first as u32,
    ));
    let link = |_| {
        (
            stream.index(first) as u32,
            (first + stream.index(first / 100)) as u32,
        )
    };
    all.extend((0..40).map(link));
    dataset(&host.name, &all, |id| id as usize >= first)
}

/// Node `i` lists `2i + 1` and `2i + 2`.
pub(super) fn out_tree(nodes: u32) -> Result<Digraph> {
    let arcs: Edges = (1..nodes).map(|node| ((node - 1) / 2, node)).collect();
    Ok(Digraph::from_arcs(nodes as usize, &arcs)?)
}

/// Each node lists the earlier ones among its neighbours in `graph`, and this share of the later.
pub(super) fn citations(graph: &Csr, returned: f64, seed: u64) -> Result<Digraph> {
    let (mut arcs, stream) = (Edges::new(), &mut Stream::new(seed, 0));
    for (early, late) in edges(graph, 0) {
        arcs.push((late, early));
        arcs.extend((stream.unit() < returned).then_some((early, late)));
    }
    Ok(Digraph::from_arcs(graph.node_count(), &arcs)?)
}
