//! What the tests share.

use std::convert::Infallible;

use walkest_estimate::backward::{Backward, Estimation, ExactLaw, Forward, StepRule};
use walkest_graph::{Choose, Csr, Graph, NodeId};
use walkest_verify::expectation;

pub(crate) trait InMemory: Graph<Miss = Infallible> {}

impl<G: Graph<Miss = Infallible>> InMemory for G {}

/// A triangle with a tail, of degrees 2, 2, 3, 1. Walks start at 0.
pub(crate) fn paw() -> Csr {
    Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)]).unwrap()
}

/// The plain estimate of `p_3` on the paw.
pub(crate) fn three_steps(kernel: StepRule) -> Backward {
    Backward::new(ExactLaw::at(kernel, NodeId(0)), 3)
}

pub(crate) fn on_paw(value: impl Fn(NodeId) -> f64) -> [f64; 4] {
    [0, 1, 2, 3].map(NodeId).map(value)
}

#[track_caller]
pub(crate) fn assert_is<const N: usize>(found: [f64; N], tops: [u32; N], bottom: u32) {
    let wanted = tops.map(|top| f64::from(top) / f64::from(bottom));
    approx::assert_abs_diff_eq!(found[..], wanted[..], epsilon = 1e-12);
}

pub(crate) fn normalised<const N: usize>(masses: [f64; N]) -> [f64; N] {
    masses.map(|mass| mass / masses.iter().sum::<f64>())
}

/// The exact mean of the estimate at `node`.
pub(crate) fn mean(backward: &Backward, graph: &impl InMemory, node: NodeId, walks: u32) -> f64 {
    expectation(|choose| {
        Estimation::new(node, walks)
            .run(backward, graph, choose)
            .value
    })
    .unwrap()
}

/// The exact chance that one of `walks` backward walks from `node` returns more than 0.
pub(crate) fn arrival(backward: &Backward, graph: &impl InMemory, node: NodeId, walks: u32) -> f64 {
    let estimation = Estimation::new(node, walks);
    expectation(|choose| f64::from(estimation.clone().run(backward, graph, choose).value > 0.0))
        .unwrap()
}

pub(crate) fn forward(
    backward: &Backward,
    graph: &impl InMemory,
    choose: &mut impl Choose,
) -> Forward {
    let mut forward = Forward::new(backward, choose);
    while let Ok(Some(_)) = forward.step(backward, graph, choose) {}
    forward
}

/// The exact `p_t(u) E[W | u]` of own-path weights.
pub(crate) fn weight(backward: &Backward, graph: &impl InMemory, node: NodeId, walks: u32) -> f64 {
    let weight = expectation(|choose| {
        let forward = forward(backward, graph, choose);
        if forward.node() != node {
            return 0.0;
        }
        let Ok(mut estimation) = forward.estimation(backward, graph, walks, choose);
        1.0 / estimation.run(backward, graph, choose).value
    });
    weight.unwrap()
}

/// The total variation distance of these masses from the uniform law.
pub(crate) fn from_uniform(masses: &[f64]) -> f64 {
    walkest_diagnostics::total_variation(masses, &vec![1.0; masses.len()]).unwrap()
}
