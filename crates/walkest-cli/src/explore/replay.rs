//! A run's events, and the part of the graph on which the page plays them.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use walkest::graph::{Map, NodeId, Set};
use walkest::{Event, Node, Survey};

use crate::dataset::Dataset;
use crate::runs::evidence;

/// A graph this small is drawn whole, so that what a crawl missed can be seen.
const WHOLE_NODES: usize = 1000;
const WHOLE_EDGES: usize = 5000;
/// A replay ends at either of these. The layout's time grows as the square of the nodes.
const MOST_NODES: usize = 1500;
const MOST_EVENTS: usize = 30_000;
/// About how many nodes of the frontier are drawn. Each list gives the same share of its new nodes.
const FRONTIER_NODES: usize = 4000;
/// The columns that hovering shows, and the characters of each cell.
const MOST_COLUMNS: usize = 12;
const MOST_CHARACTERS: usize = 80;

/// The events at the head of a run.
#[derive(Default)]
pub(super) struct Recording {
    events: Vec<Event<u32>>,
    nodes: Set<u32>,
    is_cut: bool,
}

#[derive(Serialize)]
pub(super) struct Replay {
    /// Whether this is the whole graph, or only the part that was explored.
    whole: bool,
    /// Whether the run went on past the last event.
    cut: bool,
    events: Vec<Event<u32>>,
    columns: Vec<String>,
    nodes: Vec<Dot>,
    /// The edges join this many nodes, which come first. The rest are of the frontier.
    placed: usize,
    edges: Vec<(usize, usize)>,
}

/// A node in the drawing.
#[derive(Serialize)]
struct Dot {
    name: String,
    /// What events call it.
    number: u32,
    degree: usize,
    cells: Vec<String>,
    /// Its share of the weight of the whole sample.
    weight: Option<f64>,
    /// The dot whose list first named it, if that came before its own fetch.
    listed_by: Option<usize>,
    /// How many nodes its list named for the first time.
    revealed: usize,
}

fn clipped(text: &str) -> String {
    text.chars().take(MOST_CHARACTERS).collect()
}

/// The node that an event is about, or that its step leads to.
fn subject(event: Event<u32>) -> Option<u32> {
    match event {
        Event::Fetched { node, .. }
        | Event::Visited { node, .. }
        | Event::Crawled { node }
        | Event::Candidate { node, .. }
        | Event::Forward { to: node, .. }
        | Event::Backward { to: node, .. } => Some(node),
        _ => None,
    }
}

/// Who first named whom. Nodes are the dataset's numbers.
#[derive(Default)]
struct Discovery {
    /// The nodes that events name.
    explored: IndexSet<u32>,
    listed_by: IndexMap<u32, Option<u32>>,
    revealed: Map<u32, usize>,
    /// The moves from one node to another.
    moves: Vec<(u32, u32)>,
}

impl Discovery {
    fn of(events: &[Event<u32>], survey: &Survey<u32>, nodes: usize) -> Self {
        let (mut found, mut heads) = (Self::default(), Map::default());
        let crawl = survey.crawl();
        for &event in events {
            // UNI may try an id that no node has.
            let Some(to) = subject(event).filter(|&node| (node as usize) < nodes) else {
                continue;
            };
            let from = match event {
                Event::Fetched { .. } => {
                    crawl
                        .number(&to)
                        .inspect(|&number| found.reveal(crawl.node(number)));
                    to
                }
                Event::Visited { chain, .. } => heads.insert(chain, to).unwrap_or(to),
                Event::Forward { from, .. } | Event::Backward { from, .. } => from,
                _ => to,
            };
            found.explored.extend([from, to]);
            found.moves.extend((from != to).then_some((from, to)));
        }
        found
    }

    fn reveal(&mut self, fetched: Node<'_, u32>) {
        let id = *fetched.id();
        self.listed_by.entry(id).or_insert(None);
        let known = self.listed_by.len();
        for neighbor in fetched.neighbors() {
            self.listed_by.entry(*neighbor.id()).or_insert(Some(id));
        }
        self.revealed.insert(id, self.listed_by.len() - known);
    }

    fn lister(&self, node: u32) -> Option<u32> {
        *self.listed_by.get(&node)?
    }
}

impl Recording {
    pub(super) fn push(&mut self, event: Event<u32>) {
        self.is_cut = self.nodes.len() == MOST_NODES || self.events.len() == MOST_EVENTS;
        if !self.is_cut {
            self.nodes.extend(subject(event));
            self.events.push(event);
        }
    }

    pub(super) fn replay(self, dataset: &Dataset, survey: &Survey<u32>) -> Replay {
        let graph = &dataset.graph;
        let found = Discovery::of(&self.events, survey, graph.node_count());
        let whole = graph.node_count() <= WHOLE_NODES && graph.edge_count() <= WHOLE_EDGES;
        let (mut shown, edges): (IndexSet<u32>, IndexSet<(u32, u32)>) = if whole {
            (
                graph.nodes().map(|node| node.0).collect(),
                graph.edges().map(|(u, v)| (u.0, v.0)).collect(),
            )
        } else {
            // All the edges among a crawl's hubs would make a blot. These show how it spread.
            let first = found
                .explored
                .iter()
                .filter_map(|&node| Some((found.lister(node)?, node)));
            let taken = first
                .chain(found.moves.iter().copied())
                .filter(|&(u, v)| graph.has_edge(NodeId(u), NodeId(v)));
            (
                found.explored.clone(),
                taken.map(|(u, v)| (u.min(v), u.max(v))).collect(),
            )
        };
        let placed = shown.len();
        let listed = found.listed_by.keys().copied();
        shown.extend(listed.step_by(found.listed_by.len().div_ceil(FRONTIER_NODES).max(1)));

        let (mut weights, mut total) = (Map::<u32, f64>::default(), 0.0);
        for draw in evidence(survey).draws() {
            *weights.entry(*draw.node.id()).or_default() += draw.weight;
            total += draw.weight;
        }
        let columns = &dataset.columns[..dataset.columns.len().min(MOST_COLUMNS)];
        let dot = |&node: &u32| Dot {
            name: clipped(&dataset.names.name(node)),
            number: node,
            degree: graph.list(NodeId(node)).len(),
            cells: columns
                .iter()
                .map(|column| clipped(column.cell(node)))
                .collect(),
            weight: weights.get(&node).map(|weight| weight / total),
            listed_by: found
                .lister(node)
                .and_then(|lister| shown.get_index_of(&lister)),
            revealed: found.revealed.get(&node).copied().unwrap_or(0),
        };
        Replay {
            whole,
            cut: self.is_cut,
            events: self.events,
            columns: columns.iter().map(|column| clipped(&column.name)).collect(),
            nodes: shown.iter().map(dot).collect(),
            placed,
            edges: edges
                .into_iter()
                .filter_map(|(u, v)| shown.get_index_of(&u).zip(shown.get_index_of(&v)))
                .collect(),
        }
    }
}
