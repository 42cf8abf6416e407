//! How large a graph may be.

use std::hint::black_box;

use walkest::graph::generate::{MAX_EDGES, MAX_NODES};

/// What it takes to load a graph and find its components, at the peak: the bytes for a node with
/// no edge, and those for an edge. From the resident memory of `walkest info`.
const BYTES_PER_NODE: usize = 72;
const BYTES_PER_EDGE: usize = 28;

/// The size past which a graph is refused. The default is that of the library's generators.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most nodes.
    pub nodes: usize,
    /// The most edges, repeats included.
    pub edges: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            nodes: MAX_NODES,
            edges: MAX_EDGES,
        }
    }
}

impl Limits {
    /// Refuses a graph that is past the limits, or that the system has no memory for.
    pub(crate) fn check(self, nodes: usize, edges: usize) -> Result<(), String> {
        for (count, most, what) in [(nodes, self.nodes, "nodes"), (edges, self.edges, "edges")] {
            if count > most {
                return Err(format!("the graph is over the limit of {most} {what}"));
            }
        }
        // A failed allocation aborts, so ask first. Memory that is not written to costs nothing.
        let bytes = (nodes.saturating_mul(BYTES_PER_NODE))
            .saturating_add(edges.saturating_mul(BYTES_PER_EDGE));
        let mut trial = Vec::<u8>::new();
        let reserved = trial.try_reserve_exact(bytes);
        black_box(trial);
        reserved.map_err(|_| {
            let mebibytes = bytes >> 20;
            format!("the graph needs {mebibytes} MiB of memory, which the system will not give")
        })
    }
}
