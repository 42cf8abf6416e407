//! A simulated network API, for testing a crawler before it spends real requests.

mod api;
mod clock;
mod preset;

pub use api::{Failure, Network, SimulatedApi};
pub use clock::Clock;
pub use preset::{Preset, RateLimit};
