//! Comparing a walker's exact law with the one that it claims.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt;
use std::hash::Hash;

use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};
use walkest_graph::{Digraph, Graph, NodeId};
use walkest_walk::{Position, Stationary};

use crate::{Error, Kernel, strategies};

/// The relative error in a share that is put down to rounding.
const TOLERANCE: f64 = 1e-9;

/// Checks that a long run of `walker` from `start` visits each node of its population in
/// proportion to its [mass](Stationary::mass), so that the weights of its visits are right.
///
/// The population is every node that links of positive weight connect to the start, or to a node
/// that the walk reaches. Each set of states that the walk can settle into is checked alone, since one run sees
/// only one of them. Shares must agree to 9 digits.
///
/// ```
/// use walkest_graph::{NodeId, generate};
/// use walkest_walk::walkers::NonBacktracking;
///
/// walkest_verify::check(&NonBacktracking, &generate::barbell(5, 2)?, NodeId(0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::WrongLaw`] or [`Error::InvalidMass`] if the claim is false; otherwise as
/// [`Kernel::new`] and [`Kernel::stationary`].
pub fn check<W, G>(walker: &W, graph: &G, start: NodeId) -> Result<(), Error>
where
    W: Stationary<State: Eq + Hash>,
    G: Graph<Miss = Infallible>,
{
    let kernel = Kernel::new(walker, graph, start)?;
    let population = connected_to(graph, kernel.states().iter().map(Position::node));
    if population.len() == 1 {
        // A lone node has all the visits whatever its mass, which may well be 0.
        return Ok(());
    }
    let mut masses = Vec::new();
    for node in population {
        let Ok(mass) = walker.mass(graph, node);
        if !(mass > 0.0 && mass.is_finite()) {
            return Err(Error::InvalidMass { node, mass });
        }
        masses.push((node, mass));
    }
    let total: f64 = masses.iter().map(|(_, mass)| mass).sum();
    for law in kernel.fates() {
        let law = law?;
        let shares = masses.iter().map(|&(node, mass)| {
            let (actual, claimed) = (law.get(node.index()).map_or(0.0, |&p| p), mass / total);
            ((actual / claimed - 1.0).abs(), node, actual, claimed)
        });
        if let Some((error, node, actual, claimed)) = shares.max_by(|a, b| a.0.total_cmp(&b.0))
            && (error > TOLERANCE || error.is_nan())
        {
            return Err(Error::WrongLaw {
                node,
                actual,
                claimed,
            });
        }
    }
    Ok(())
}

fn connected_to<G: Graph<Miss = Infallible>>(
    graph: &G,
    nodes: impl Iterator<Item = NodeId>,
) -> BTreeSet<NodeId> {
    let mut found: BTreeSet<_> = nodes.collect();
    let mut unread: Vec<_> = found.iter().copied().collect();
    while let Some(u) = unread.pop() {
        let Ok(list) = graph.neighbors(u);
        let linked = list.iter().filter(|&&v| {
            let (Ok(there), Ok(back)) = (graph.weight(u, v), graph.weight(v, u));
            graph.linked(u, v) == Ok(true) && there.min(back) > 0.0
        });
        unread.extend(linked.filter(|&&v| found.insert(v)));
    }
    found
}

/// A small graph on which a walker fails.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{reason}, in a walk from node {start} on the lists {:?}{}", lists(.graph), hint(.graph))]
#[non_exhaustive]
pub struct Counterexample {
    /// The graph, as small as proptest could shrink it.
    pub graph: Digraph,
    /// Where the walk started.
    pub start: NodeId,
    /// The [`Error`] of [`check`], or the message of the walker's panic.
    pub reason: String,
}

/// The message, which is what a test that unwraps the result should show.
impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The commonest fault, if the shrunk graph still has what brings it out.
fn hint(graph: &Digraph) -> &'static str {
    if graph.arc_count() == 2 * graph.mutual().edge_count() {
        return "";
    }
    "; some entry is not listed in return: does the step ask `Graph::linked` before it crosses?"
}

fn lists(graph: &Digraph) -> Vec<Vec<u32>> {
    let list = |u| graph.following(NodeId(u)).iter().map(|v| v.0).collect();
    (0..graph.node_count() as u32).map(list).collect()
}

/// Runs [`check`] on 256 [graphs of every kind](strategies::any_lists) with up to 8 nodes, private
/// nodes and one-way lists among them. The graphs are the same on every run.
///
/// ```
/// use walkest_graph::NodeId;
/// use walkest_walk::walkers::MetropolisHastings;
///
/// let walker = MetropolisHastings::new(|_: NodeId, degree: usize| (degree as f64).sqrt());
/// walkest_verify::check_on_random_graphs(&walker)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first failure, shrunk.
///
/// # Panics
/// If proptest gives up, which it does only on strategies that reject values. These reject none.
pub fn check_on_random_graphs<W>(walker: &W) -> Result<(), Box<Counterexample>>
where
    W: Stationary<State: Eq + Hash>,
{
    let cases = (strategies::any_lists(8), any::<prop::sample::Index>());
    let cases = cases.prop_map(|(graph, start)| {
        let start = NodeId(start.index(graph.node_count()) as u32);
        (graph, start)
    });
    let mut runner = TestRunner::new(strategies::seeded(256));
    let result = runner.run(&cases, |(graph, start)| Ok(check(walker, &graph, start)?));
    result.map_err(|failure| match failure {
        TestError::Fail(reason, (graph, start)) => Box::new(Counterexample {
            graph,
            start,
            reason: reason.to_string(),
        }),
        TestError::Abort(reason) => panic!("proptest gave up: {reason}"),
    })
}
