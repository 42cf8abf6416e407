//! Many node2vec walks at once, on a graph in memory.
//!
//! The walks take turns at trials and not at steps, so none waits for another's rejections. A round
//! takes every walk through each part of a trial in turn, and asks memory for what the next part
//! will read. The parts are those of the plain step, and so are the walks.

use std::hint::select_unpredictable;

use walkest_graph::storage::{Lists, Searches, prefetch};
use walkest_graph::{InMemory, NodeId, Stream};

use super::{Node2Vec, Trial, moved};
use crate::Position;
use crate::interleave::LANES;
use crate::rows::Rows;
use crate::walkers::Heading;

struct Lane {
    heading: Heading,
    stream: Stream,
    /// The part of the buffer that the walk has still to fill.
    next: usize,
    end: usize,
    failed: usize,
    trial: Trial,
    /// The trial's entry, as a place among all entries.
    entry: usize,
    candidate: NodeId,
    is_common: bool,
}

pub(super) fn fill<G: InMemory>(walker: &Node2Vec, graph: &G, rows: Rows<'_>) {
    let (lists, length) = (graph.storage(), rows.length());
    let mut waiting = rows.walks().enumerate().map(|(row, (start, stream))| Lane {
        heading: Heading::at(start),
        stream,
        next: row * length + 1,
        end: (row + 1) * length,
        failed: 0,
        trial: Trial::default(),
        entry: 0,
        candidate: start,
        is_common: false,
    });
    let mut lanes = Vec::from_iter(waiting.by_ref().take(LANES));
    let (mut searches, mut direct, mut ended) = (Searches::default(), Vec::new(), Vec::new());
    while !lanes.is_empty() {
        for lane in &lanes {
            if let Ok(Some(weights)) = graph.weights(lane.heading.node) {
                lists.prefetch(lane.heading.node);
                weights.prefetch_all();
            }
        }
        begin_trials(*walker, graph, &mut lanes, &mut direct);
        test_candidates(lists, &mut lanes, &mut searches);
        for place in direct.drain(..) {
            let lane = &mut lanes[place];
            let Ok(to) = walker.draw_directly(graph, lane.heading, &mut lane.stream);
            lane.candidate = to.unwrap_or(lane.heading.node);
            lists.prefetch_degree(lane.candidate);
        }
        end_trials(*walker, graph, &mut lanes, rows.nodes, &mut ended);
        while let Some(place) = ended.pop() {
            match waiting.next() {
                Some(lane) => lanes[place] = lane,
                None => drop(lanes.swap_remove(place)),
            }
        }
    }
}

// Each loop is a function of its own, so that it has the registers to itself.

/// Adds to `direct` the lanes that are to make no more trials.
#[inline(never)]
fn begin_trials(
    walker: Node2Vec,
    graph: &impl InMemory,
    lanes: &mut [Lane],
    direct: &mut Vec<usize>,
) {
    let lists = graph.storage();
    for (place, lane) in lanes.iter_mut().enumerate() {
        let mut stream = lane.stream.clone();
        let Ok(trial) = walker.trial(graph, lane.heading, lane.failed, &mut stream);
        lane.stream = stream;
        if let Some(trial) = trial {
            lane.entry = lists.span(trial.list).start + trial.place;
            lane.trial = trial;
            prefetch(lists.entries(), lane.entry);
        } else {
            // A trial that is sure to succeed, with the candidate that is drawn directly.
            lane.trial = Trial {
                may_return: true,
                list: lane.heading.node,
                ..Trial::default()
            };
            lists.prefetch(lane.heading.node);
            lists.prefetch(lane.heading.behind);
            direct.push(place);
        }
    }
}

#[inline(never)]
fn test_candidates(lists: &Lists, lanes: &mut [Lane], searches: &mut Searches<LANES>) {
    let questions = lanes.iter_mut().map(|lane| {
        let entry = lists.entries().get(lane.entry).copied();
        lane.candidate = lane.trial.candidate(lane.heading, entry);
        lists.prefetch_degree(lane.candidate);
        let other = lane.trial.other_list(lane.heading);
        (lane.trial.is_tested, other, lane.candidate)
    });
    searches.ask(lists, questions);
    searches.answer(lists, |place, found| lanes[place].is_common = found);
}

/// Adds to `ended` the lanes whose rows are full, in rising order.
#[inline(never)]
fn end_trials(
    walker: Node2Vec,
    graph: &impl InMemory,
    lanes: &mut [Lane],
    nodes: &mut [NodeId],
    ended: &mut Vec<usize>,
) {
    for (place, lane) in lanes.iter_mut().enumerate() {
        let accepted = walker.accepts(lane.trial, lane.heading, lane.candidate, lane.is_common);
        let Ok(heading) = moved(graph, lane.heading, lane.candidate);
        lane.heading = select_unpredictable(accepted, heading, lane.heading);
        // After a rejection, the next round writes over this.
        nodes[lane.next] = heading.node;
        lane.next += usize::from(accepted);
        lane.failed = select_unpredictable(accepted, 0, lane.failed + 1);
        if lane.next == lane.end {
            ended.push(place);
        }
    }
}
