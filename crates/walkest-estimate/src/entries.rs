//! Samples of list entries, from a walk's steps or from ego nets.

use walkest_graph::{Graph, NodeId};

use crate::links::unfetched;
use crate::{Design, EgoNet, EstimateError, ListEntry, Sample, Scale, Series};

/// The step rule of a [`Path`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rule {
    /// [`Simple`](walkest_walk::walkers::Simple).
    Simple,
    /// [`NonBacktracking`](walkest_walk::walkers::NonBacktracking).
    NonBacktracking,
    /// [`MetropolisHastings`](walkest_walk::walkers::MetropolisHastings), with a uniform target.
    MetropolisHastings,
}

/// The consecutive nodes of one walk, stays included, for the statistics that read its steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Path<'a> {
    /// How it stepped.
    pub rule: Rule,
    /// Where it went.
    pub nodes: &'a [NodeId],
}

/// # Samples of list entries
impl Sample<ListEntry> {
    /// The entries that these walks tried, a unit for each step. This costs no query.
    ///
    /// A simple or non-backtracking walk tries every entry equally often. Metropolis-Hastings
    /// crosses `(u, v)` at the rate `1 / max(d_u, d_v)`, which the weight undoes. A link that was
    /// crossed counts half in each direction.
    ///
    /// # Errors
    /// If `graph` lacks the degree of a node on a Metropolis-Hastings path.
    pub fn of_paths(paths: &[Path<'_>], graph: &impl Graph) -> Result<Self, EstimateError> {
        let degree = |node| graph.degree(node).map(|d| d as f64).map_err(unfetched);
        let chain = |path: &Path<'_>| {
            let mut series = Series::new(Design::Chain);
            for &[from, to] in path.nodes.array_windows() {
                let (listed, rate) = match path.rule {
                    Rule::Simple | Rule::NonBacktracking => (1.0, 1.0),
                    Rule::MetropolisHastings => (degree(from)?, degree(from)?.max(degree(to)?)),
                };
                let crossed = if from == to { 0.0 } else { rate };
                let entries = [
                    ListEntry::new(from, to, crossed / 2.0),
                    ListEntry::new(to, from, crossed / 2.0),
                    ListEntry::new(from, from, listed - crossed),
                ];
                series.push(entries.into_iter().filter(|entry| entry.weight != 0.0));
            }
            Ok(series)
        };
        let chains: Result<Vec<_>, _> = paths.iter().map(chain).collect();
        Ok(Self::new(Scale::Relative, chains?))
    }

    /// The entries in the list of each ego, with the ego's weight, a unit for each net.
    ///
    /// `design` says how the egos were drawn: whole nets of all nodes are [`Design::Exact`].
    ///
    /// # Errors
    /// If `graph` lacks the list of an ego.
    pub(crate) fn of_ego_nets(
        design: Design,
        nets: &[EgoNet],
        graph: &impl Graph,
    ) -> Result<Self, EstimateError> {
        let mut series = Series::new(design);
        for net in nets {
            let (members, weight) = net.members(graph).map_err(unfetched)?;
            let entry = |member| ListEntry::new(net.ego(), member, weight);
            series.push(members.into_iter().map(entry));
        }
        let scale = match design {
            Design::Exact => Scale::Absolute,
            _ => Scale::Relative,
        };
        Ok(Self::new(scale, [series]))
    }
}
