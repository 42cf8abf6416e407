//! What the benchmarks share.

mod families;
mod folder;
pub mod hard;
pub mod trials;

pub use families::FAMILIES;
pub use folder::{
    Dataset, FITTED_GRAPHS, FURTHER_GRAPHS, Options, PAGED_GRAPHS, QUERY_GRAPHS, tuning,
};

/// The bytes that Linux gives for this `field` of the process, such as `VmRSS`.
///
/// # Errors
/// If there is no such field.
pub fn memory(field: &str) -> Result<f64, Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string("/proc/self/status")?;
    let (_, rest) = text.split_once(field).ok_or("the memory is not known")?;
    Ok(1024.0
        * rest
            .split_whitespace()
            .nth(1)
            .unwrap_or("")
            .parse::<f64>()?)
}
