//! The tests of the verifier, and of the basic walkers by means of it.

mod enumerate;
mod kernel;
mod laws;
mod planted;
mod strategies;
mod views;

use walkest_graph::{Csr, NodeId};

const START: NodeId = NodeId(0);

/// A triangle with a tail: degrees 2, 2, 3 and 1.
fn paw() -> Csr {
    Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)]).unwrap()
}

/// Asserts that `law` is `parts` divided by their sum.
#[track_caller]
fn assert_shares(law: &[f64], parts: &[u32]) {
    let whole = f64::from(parts.iter().sum::<u32>());
    let shares: Vec<_> = parts.iter().map(|&part| f64::from(part) / whole).collect();
    approx::assert_abs_diff_eq!(law, &shares[..], epsilon = 1e-13);
}
