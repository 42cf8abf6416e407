//! Estimators with confidence intervals for weighted samples of a graph.
//!
//! A [`Sample`] is weighted draws, with the structure that their error depends on. Each estimator
//! gives an [`Estimate`]: a value, a 95% interval, and any reason to [doubt](Doubt) it.
//!
//! ```
//! use walkest_estimate::Sample;
//! use walkest_graph::{NodeId, Stream, generate};
//! use walkest_walk::{Stationary, walkers::NonBacktracking};
//!
//! let graph = generate::barabasi_albert(10_000, 3, 1)?;
//! let mut chain = NonBacktracking.visits(NodeId(0), Stream::new(1, 0)).burn_in(100);
//! let sample = Sample::of_chains([chain.iter(&graph).take(5000)]);
//!
//! let degree = sample.mean(|draw| graph.list(draw.node).len())?;
//! println!("mean degree {degree}");
//! assert!((degree.value - 6.0).abs() < 0.3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A method that crawls hands over what it has [`Drawn`]. With the crawl, that is the [`Evidence`],
//! which chooses the burn-in, checks the crawl, and estimates any [`Stat`].
//!
//! | figure | from |
//! |---|---|
//! | means, shares, subgroups, ratios | [`Sample::mean`], [`Sample::ratio`]; [`RunningMean`] for a stream |
//! | distributions | [`Sample::quantile`], [`Sample::distribution`], [`Sample::histogram`], [`Sample::density`], [`Sample::power_law`] |
//! | nodes, edges, totals | [`Size`], [`nodes_from_hits`] |
//! | clustering, transitivity, assortativity | [`Links`] |
//! | functions of totals, groups, regressions, both ends of links, private nodes, the top nodes | [`Evidence`] |
//! | calibration, costly labels, export | [`Known`], [`SecondPhase`], [`Replicates`] |
//! | mean distance | [`PathSearch`] with [`mean_distance`]; [`census_distance`] |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

mod adjustment;
pub mod backward;
mod checks;
mod combine;
mod density;
mod distance;
mod distribution;
mod draw;
mod drawn;
mod ego;
mod entries;
mod estimate;
mod evidence;
mod gram;
mod interval;
mod layout;
mod linear;
mod links;
mod mean;
mod overlap;
mod power_law;
mod regression;
mod running;
mod sample;
mod series;
mod size;
mod smooth;
mod stat;
#[cfg(feature = "serde")]
mod stored;
mod structure;
mod terms;
mod variance;

pub use density::Density;
pub use distance::{census_distance, mean_distance};
pub use draw::{Draw, ListEntry, WeightedNode};
pub use drawn::Drawn;
pub use ego::EgoNet;
pub use entries::{Path, Rule};
pub use estimate::{Doubt, Estimate, EstimateError, Level, Value};
pub use evidence::{Evidence, Known, ReplicateRow, Replicates, SecondPhase, Top, mentions};
pub use links::Links;
pub use overlap::Overlap;
pub use running::RunningMean;
pub use sample::{Sample, Scale};
pub use series::{Design, Round, Series};
pub use size::{Openness, Size, nodes_from_hits};
pub use stat::{Needs, Stat};
#[doc(no_inline)]
pub use walkest_walk::traversals::PathSearch;
