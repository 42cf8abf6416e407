//! What the fuzz targets share: turning the fuzzer's bytes into networks, surveys and numbers.

mod asker;
mod methods;
mod network;
mod questions;
mod setup;

use std::fmt::Debug;
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};

pub use methods::{any_method, methods};
pub use network::Network;
pub use questions::{ask_everything, check_estimate, check_shares, stats};
pub use setup::{run, settings};

/// Nodes have numbers for ids, and a number for a profile.
pub type Survey = walkest::Survey<u64, f64>;

/// Prints what an input was turned into, if `WALKEST_FUZZ_SHOW` is set.
pub fn show(what: &dyn Debug) {
    static WANTED: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("WALKEST_FUZZ_SHOW").is_some());
    if *WANTED {
        eprintln!("{what:?}");
    }
}

/// Any float, but most often a small one or one at the edge of the type.
pub fn float(input: &mut Unstructured<'_>) -> Result<f64> {
    const EDGES: [f64; 12] = [
        -0.0,
        5e-324,
        f64::MIN_POSITIVE,
        1e-160,
        0.1,
        1.0 + f64::EPSILON,
        1e16,
        1e160,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NAN,
    ];
    Ok(match input.arbitrary::<u8>()? {
        small @ 0..200 => f64::from(small % 40) - f64::from(small / 160) * 40.0,
        edge @ 200..248 => EDGES[usize::from(edge) % EDGES.len()],
        _ => input.arbitrary()?,
    })
}

/// Any count, but most often a small one or one at the edge of an integer type.
pub fn count(input: &mut Unstructured<'_>) -> Result<u64> {
    Ok(match input.arbitrary::<u8>()? {
        small @ 0..224 => small.into(),
        edge @ 224..248 => {
            (u64::MAX >> [0, 1, 32, 33][usize::from(edge % 4)]) - u64::from(edge % 3)
        }
        _ => input.arbitrary()?,
    })
}
