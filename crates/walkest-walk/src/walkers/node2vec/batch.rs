//! Many node2vec walks at once, on a graph in memory.
//!
//! The walks take turns at trials and not at steps, so none waits for another's rejections. A round
//! takes every walk through each part of a trial in turn, and asks memory for what the next part
//! will read. The parts are those of the plain step, and so are the walks.

use std::hint::select_unpredictable;

use walkest_graph::storage::{Searches, prefetch};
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
    candidate: NodeId,
    is_common: bool,
    /// The step was drawn directly, and `heading` is already its result.
    has_moved: bool,
}

#[inline(never)]
pub(super) fn fill<G: InMemory>(walker: &Node2Vec, graph: &G, rows: Rows<'_>) {
    let (lists, length, walks) = (graph.storage(), rows.length(), rows.walks());
    let nodes = rows.nodes;
    let mut waiting = walks.enumerate().map(|(row, (start, stream))| Lane {
        heading: Heading::at(start),
        stream,
        next: row * length + 1,
        end: (row + 1) * length,
        failed: 0,
        trial: Trial::default(),
        candidate: start,
        is_common: false,
        has_moved: false,
    });
    let mut lanes = Vec::from_iter(waiting.by_ref().take(LANES));
    let mut searches = Searches::<LANES>::default();
    while !lanes.is_empty() {
        for lane in &mut lanes {
            let mut stream = lane.stream.clone();
            let Ok(trial) = walker.trial(graph, lane.heading, lane.failed, &mut stream);
            lane.stream = stream;
            lane.has_moved = trial.is_none();
            if let Some(trial) = trial {
                let Ok(list) = graph.neighbors(trial.list);
                prefetch(list, trial.place);
                lane.trial = trial;
            } else {
                graph.prefetch(lane.heading.node);
                graph.prefetch(lane.heading.behind);
            }
        }
        for (place, lane) in lanes.iter_mut().enumerate() {
            if lane.has_moved {
                let Ok(to) = walker.draw_directly(graph, lane.heading, &mut lane.stream);
                let Ok(heading) = moved(graph, lane.heading, to);
                (lane.heading, lane.candidate) = (heading, heading.node);
            } else {
                let Ok(candidate) = lane.trial.candidate(graph, lane.heading);
                let other = lane.trial.other_list(lane.heading);
                searches.ask(lane.trial.is_tested, lists, other, candidate, place);
                lane.candidate = candidate;
            }
            lists.prefetch_degree(lane.candidate);
        }
        searches.answer(lists, |place, found| lanes[place].is_common = found);
        let mut any_ended = false;
        for lane in &mut lanes {
            let mut accepted = true;
            if !lane.has_moved {
                accepted = walker.accepts(lane.trial, lane.heading, lane.candidate, lane.is_common);
                let Ok(heading) = moved(graph, lane.heading, Some(lane.candidate));
                lane.heading = select_unpredictable(accepted, heading, lane.heading);
            }
            // After a rejection, the next round writes over this.
            nodes[lane.next] = lane.heading.node;
            lane.next += usize::from(accepted);
            lane.failed = select_unpredictable(accepted, 0, lane.failed + 1);
            any_ended |= lane.next == lane.end;
        }
        if any_ended {
            lanes.retain_mut(|lane| {
                lane.next < lane.end || waiting.next().map(|next| *lane = next).is_some()
            });
        }
    }
}
