//! The walkers that ship have the laws that they claim.

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use walkest_graph::{Csr, Graph, NodeId, Stream};
use walkest_verify::{Kernel, check, check_on_random_graphs, for_each_outcome, strategies};
use walkest_walk::walkers::{Heading, Jump, Lazy, MetropolisHastings, NonBacktracking, Simple};
use walkest_walk::{Position, Sampler, Stationary};

use crate::{START, assert_shares, paw};

#[test]
fn simple() {
    check_on_random_graphs(&Simple).unwrap();
    check_on_random_graphs(&Lazy(Simple)).unwrap();
}

#[test]
fn metropolis_hastings() {
    check_on_random_graphs(&MetropolisHastings::uniform()).unwrap();
    check_on_random_graphs(&Lazy(MetropolisHastings::uniform())).unwrap();
}

#[test]
fn non_backtracking() {
    check_on_random_graphs(&NonBacktracking).unwrap();
    check_on_random_graphs(&Lazy(NonBacktracking)).unwrap();
}

#[test]
fn the_metropolis_hastings_matrix_of_the_paw() {
    let (paw, walker) = (paw(), MetropolisHastings::uniform());
    let kernel = Kernel::new(&walker, &paw, START).unwrap();
    let rows = [[1, 3, 2, 0], [3, 1, 2, 0], [1, 1, 0, 1], [0, 0, 1, 2]];
    for (from, parts) in paw.nodes().zip(rows) {
        let row: Vec<_> = paw
            .nodes()
            .map(|to| kernel.probability(&from, &to))
            .collect();
        assert_shares(&row, &parts);
    }
    assert_shares(&kernel.stationary().unwrap(), &[1; 4]);
}

#[test]
fn an_estimate_sums_over_visits_and_not_over_distinct_nodes() {
    let paw = paw();
    let weight = |node| {
        let mut chain = Simple.visits(node, Stream::new(0, 0));
        chain.iter(&paw).next().unwrap().weight
    };
    let mean_degree = |counts: &[f64]| {
        let weights = paw
            .nodes()
            .zip(counts)
            .map(|(v, count)| (v, count * weight(v)));
        let total: f64 = weights
            .clone()
            .map(|(v, w)| w * paw.list(v).len() as f64)
            .sum();
        total / weights.map(|(_, w)| w).sum::<f64>()
    };
    let visits = Kernel::new(&Simple, &paw, START).unwrap().stationary();
    assert_abs_diff_eq!(mean_degree(&visits.unwrap()), 2.0, epsilon = 1e-14);
    assert_abs_diff_eq!(mean_degree(&[1.0; 4]), 12.0 / 7.0, epsilon = 1e-14);
}

proptest! {
    #![proptest_config(strategies::seeded(200))]

    #[test]
    fn metropolis_hastings_reaches_any_target(
        graph in strategies::any_lists(10),
        logs in prop::array::uniform10(-20.0..20.0f64),
        power in -2..=2,
    ) {
        let target = |node: NodeId, degree: usize| logs[node.index()].exp() * (degree as f64).powi(power);
        let walker = MetropolisHastings::new(target);
        check(&walker, &graph, START)?;
        check(&Lazy(walker), &graph, START)?;
        prop_assume!(!graph.following(START).is_empty());
        prop_assert_eq!(walker.mass(&graph, START), Ok(target(START, graph.following(START).len())));
    }

    /// A right law does not show this much: the simple walk has the same one.
    #[test]
    fn a_non_backtracking_walk_draws_evenly_from_the_other_neighbours(graph in strategies::any_lists(8)) {
        let kernel = Kernel::new(&NonBacktracking, &graph, START)?;
        for from @ &Heading { node, behind } in kernel.states() {
            let list = graph.following(node);
            let onward: Vec<_> = list.iter().filter(|&&v| v != behind || list.len() == 1).collect();
            for &&to in &onward {
                let next = match graph.linked(node, to) {
                    Ok(true) => Heading { node: to, behind: node },
                    Ok(false) => Heading { node, behind: to },
                };
                assert_abs_diff_eq!(kernel.probability(from, &next), 1.0 / onward.len() as f64);
            }
        }
    }

    #[test]
    fn a_lazy_walk_stays_half_the_time(graph in strategies::any_lists(8)) {
        let eager = Kernel::new(&NonBacktracking, &graph, START)?;
        let lazy = Kernel::new(&Lazy(NonBacktracking), &graph, START)?;
        for from in eager.states() {
            for to in eager.states() {
                let expected = (f64::from(from == to) + eager.probability(from, to)) / 2.0;
                assert_abs_diff_eq!(lazy.probability(from, to), expected);
            }
        }
    }

    /// This ties the sampler that users run to the step rule and the mass that `check` looks at.
    #[test]
    fn visits_follow_the_kernel_and_undo_its_mass(graph in strategies::connected(5)) {
        let kernel = Kernel::new(&NonBacktracking, &graph, START)?;
        let chain = NonBacktracking.visits(START, Stream::new(0, 0));
        let mut weighted = vec![0.0; graph.node_count()];
        for_each_outcome(
            |choose| {
                let mut sampler = chain.sampler().clone();
                let draws = (0..=3).map(|_| {
                    let Ok(plan) = sampler.plan(&graph, choose);
                    sampler.commit(&graph, plan.unwrap())
                });
                let last = Vec::from_iter(draws)[3];
                assert_eq!(sampler.state().node(), last.node);
                last
            },
            |visit, p| weighted[visit.node.index()] += p * visit.weight,
        )?;
        for (node, p) in graph.nodes().zip(kernel.law_after(3)) {
            assert_abs_diff_eq!(weighted[node.index()], p / graph.list(node).len() as f64, epsilon = 1e-14);
        }
    }
}

#[test]
fn a_walk_with_no_neighbor_and_no_jump_stays_without_a_choice() {
    let lone = Csr::from_edges(2, &[]).unwrap();
    let kernel = Kernel::new(&Jump::new(0.0, &lone).unwrap(), &lone, START).unwrap();
    assert_eq!(kernel.probability(&START, &START), 1.0);
}
