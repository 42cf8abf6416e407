//! What each way of using the estimate does to the law of the draws, on the paw.

use approx::assert_abs_diff_eq;
use walkest_estimate::backward::{Estimation, ExactLaw, StepRule};
use walkest_graph::{Choose, NodeId};
use walkest_verify::{distribution, expectation};

use crate::support::*;

/// The chance of each node being proposed and kept by the thesis's rule, under the threshold `c`, with `estimate`
/// giving `p_3` at a node. An estimate of 0 is given the ratio `zero`.
fn kept(
    c: f64,
    zero: f64,
    estimate: impl Fn(NodeId, &mut walkest_verify::Branch) -> f64,
) -> [f64; 4] {
    let law = distribution(|choose| {
        let node = forward(&three_steps(StepRule::Simple), &paw(), choose).node();
        let p = estimate(node, choose);
        let ratio = if p > 0.0 { 1.0 / p } else { zero };
        choose.chance(ratio, 1.0 / c).then_some(node)
    });
    on_paw(|node| law.as_ref().unwrap()[&Some(node)])
}

fn exact(node: NodeId) -> f64 {
    let mut law = ExactLaw::at(StepRule::Simple, NodeId(0));
    (0..3).for_each(|_| law.step(&paw()).unwrap());
    law.probability(node)
}

fn arrivals() -> [f64; 4] {
    on_paw(|u| arrival(&three_steps(StepRule::Simple), &paw(), u, 1))
}

#[test]
fn rejecting_on_a_noisy_estimate_is_far_from_uniform() {
    let backward = three_steps(StepRule::Simple);
    let law = |zero| {
        normalised(kept(1.0 / 12.0, zero, |node, choose| {
            Estimation::new(node, 1)
                .run(&backward, &paw(), choose)
                .value
        }))
    };
    assert_is(law(0.0), [144, 441, 484, 144], 1213);
    assert_abs_diff_eq!(from_uniform(&law(0.0)), 0.263, epsilon = 5e-4);
    assert_is(law(1e9), [8784, 13293, 20284, 4464], 46825);
}

#[test]
fn sixty_four_backward_walks_do_not_cure_it() {
    // A walk returns 0 or `p / r`, so the number that arrive is binomial.
    let law = on_paw(|node| {
        let (p, r) = (exact(node), arrivals()[node.index()]);
        let mut chance = (1.0 - r).powi(64);
        let terms = (1..=64).map(f64::from).map(|hits| {
            chance *= (65.0 - hits) / hits * r / (1.0 - r);
            chance * (1.0 / 12.0 / (hits / 64.0 * p / r)).min(1.0)
        });
        p * terms.sum::<f64>()
    });
    assert_abs_diff_eq!(from_uniform(&law), 0.025, epsilon = 5e-4);
}

#[test]
fn a_threshold_above_the_least_probability_clips_the_law() {
    assert_is(kept(1.0 / 12.0, 0.0, |node, _| exact(node)), [1; 4], 12);
    let clipped = kept(1.0 / 6.0, 0.0, |node, _| exact(node));
    assert_is(normalised(clipped), [2, 2, 2, 1], 7);
    assert_is([clipped.iter().sum()], [7], 12);
}

#[test]
fn the_bias_of_own_path_weights_falls_geometrically() {
    let law = |walks| {
        normalised(on_paw(|u| {
            weight(&three_steps(StepRule::Simple), &paw(), u, walks)
        }))
    };
    assert_is(arrivals(), [12, 21, 22, 12], 72);
    assert_is(law(1), [12, 21, 22, 12], 67);
    assert_is(law(2), [1584, 2583, 2684, 1584], 8435);
    let at_64 = arrivals().map(|r| 1.0 - (1.0 - r).powi(64));
    assert_abs_diff_eq!(from_uniform(&at_64), 2.1e-6, epsilon = 5e-8);
}

#[test]
fn counting_walks_to_the_first_arrival_is_exactly_uniform() {
    // The count is geometric, with the mean `1 / r`, and independent of the forward path.
    let backward = three_steps(StepRule::Simple);
    let weights = on_paw(|node| {
        let inverse = expectation(|choose| {
            let forward = forward(&backward, &paw(), choose);
            f64::from(forward.node() == node) / forward.own(&backward, &paw()).unwrap()
        });
        inverse.unwrap() / arrivals()[node.index()]
    });
    assert_is(weights, [1; 4], 1);
    let counts = on_paw(|node| exact(node) / arrivals()[node.index()]);
    assert_is([counts.iter().sum()], [4], 1);
}
