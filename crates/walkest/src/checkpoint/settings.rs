//! The stored form of the settings, in every format so far. Its names are permanent.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use walkest_estimate::backward::StepRule;
use walkest_graph::View;
use walkest_method::{Custom, Method};
use walkest_rejection::walk_estimate::{self, Correction, Length, Origin, Weighting};

use crate::settings::Settings;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSettings<K> {
    starts: Vec<K>,
    #[serde(with = "StoredMethod")]
    method: Method,
    view: View,
    seed: u64,
    chains: Option<usize>,
    in_flight: Option<usize>,
    reproducible: bool,
    burn_in: Option<u64>,
    thin: u64,
    draws: Option<u64>,
    page_limit: Option<u64>,
}

impl<K> StoredSettings<K> {
    pub(super) fn read(self) -> Settings<K> {
        Settings {
            starts: self.starts,
            method: self.method,
            view: self.view,
            seed: self.seed,
            chains: self.chains,
            in_flight: self.in_flight,
            reproducible: self.reproducible,
            burn_in: self.burn_in,
            thin: self.thin,
            draws: self.draws,
            page_limit: self.page_limit,
        }
    }
}

impl<'a, K> StoredSettings<&'a K> {
    pub(super) fn of(settings: &'a Settings<K>) -> Self {
        Self {
            starts: settings.starts.iter().collect(),
            method: settings.method.clone(),
            view: settings.view,
            seed: settings.seed,
            chains: settings.chains,
            in_flight: settings.in_flight,
            reproducible: settings.reproducible,
            burn_in: settings.burn_in,
            thin: settings.thin,
            draws: settings.draws,
            page_limit: settings.page_limit,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Method")]
#[non_exhaustive]
enum StoredMethod {
    Auto,
    NonBacktracking,
    Reweighted,
    MetropolisHastings,
    UncorrectedWalk,
    BreadthFirst,
    Uniform(RangeInclusive<u64>),
    WalkEstimate(#[serde(with = "StoredWalkEstimate")] walk_estimate::Settings),
    Jump(f64),
    Stratified,
    Custom(Custom),
}

/// The getters make serde build this type and convert it, as the original cannot be built here.
#[derive(Serialize, Deserialize)]
#[serde(remote = "walk_estimate::Settings")]
struct StoredWalkEstimate {
    #[serde(with = "StoredStepRule", getter = "kernel")]
    kernel: StepRule,
    #[serde(with = "StoredLength")]
    length: Length,
    #[serde(with = "StoredOrigin")]
    origin: Origin,
    crawl_lists: Option<usize>,
    #[serde(with = "StoredWeighting")]
    weighting: Weighting,
    stratified: bool,
    walks: Option<u32>,
    #[serde(with = "StoredCorrection")]
    correction: Correction,
}

fn kernel(settings: &walk_estimate::Settings) -> StepRule {
    settings.kernel
}

impl From<StoredWalkEstimate> for walk_estimate::Settings {
    fn from(stored: StoredWalkEstimate) -> Self {
        let mut settings = Self::default();
        (settings.kernel, settings.length) = (stored.kernel, stored.length);
        (settings.origin, settings.crawl_lists) = (stored.origin, stored.crawl_lists);
        (settings.weighting, settings.stratified) = (stored.weighting, stored.stratified);
        (settings.walks, settings.correction) = (stored.walks, stored.correction);
        settings
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "StepRule")]
enum StoredStepRule {
    Simple,
    Lazy,
    MetropolisHastings,
    LazyMetropolisHastings,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Length")]
enum StoredLength {
    Auto,
    Steps(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Origin")]
#[non_exhaustive]
enum StoredOrigin {
    Start,
    Hops(u32),
    Visited,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Weighting")]
#[non_exhaustive]
enum StoredWeighting {
    None,
    Smoothed,
    History { floor: f64 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Correction")]
#[non_exhaustive]
enum StoredCorrection {
    OwnPath,
    Exact,
    Unweighted,
    #[serde(rename = "Rejection")]
    Thesis {
        clip: f64,
        further: u32,
    },
}
