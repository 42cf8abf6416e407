//! The options that say how the simulated API behaves, and how it is crawled.

use std::num::NonZero;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use walkest::graph::simulate::Preset;

/// What a list shows of each neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Reveal {
    /// Its id
    #[default]
    Ids,
    /// Its degree and columns too
    Profiles,
}

/// How the API behaves, and how it is crawled.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Crawl")]
pub(crate) struct Setup {
    /// Stop at N requests [default: 5% of the nodes and at least 200, if nothing else stops the run]
    #[arg(long, value_name = "N")]
    pub(crate) budget: Option<NonZero<u64>>,
    /// Start here; repeatable [default: a node of the largest component, drawn from the seed]
    #[arg(long = "start", value_name = "ID", allow_hyphen_values = true)]
    pub(crate) starts: Vec<String>,
    /// Run N chains on one cache [default: one for each start]
    #[arg(long, value_name = "N")]
    pub(crate) chains: Option<usize>,
    /// Seed every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Throw away N steps at the head of each walk [default: chosen by the survey]
    #[arg(long, value_name = "N")]
    pub(crate) burn_in: Option<u64>,
    /// Keep one step of each walk in N
    #[arg(long, value_name = "N")]
    pub(crate) thin: Option<u64>,
    /// Keep N requests in flight, each lasting 1 on a simulated clock
    #[arg(long, value_name = "N")]
    pub(crate) in_flight: Option<usize>,
    /// Leave out nodes whose lists take more than N pages [default: no limit]
    #[arg(long, value_name = "N")]
    pub(crate) page_limit: Option<u64>,
    /// Offer what this service does, and give the cost in hours. The options below add to it
    #[arg(long, value_name = "NAME", help_heading = API, ignore_case = true, value_parser = presets())]
    pub(crate) api: Option<Preset>,
    /// What a list shows of each neighbour
    #[arg(long, value_name = "WHAT", help_heading = API, default_value = "ids")]
    pub(crate) reveal: Reveal,
    /// Give N neighbours for each request [default: all]
    #[arg(long, value_name = "N", help_heading = API)]
    pub(crate) page_size: Option<NonZero<usize>>,
    /// State with every page how long the node's lists are; --lookup, --seek and --reveal profiles imply it
    #[arg(long, help_heading = API)]
    pub(crate) counts: bool,
    /// Give the counts and columns of N ids for one request
    #[arg(long, value_name = "N", help_heading = API)]
    pub(crate) lookup: Option<NonZero<u32>>,
    /// Give any page of a list
    #[arg(long, help_heading = API)]
    pub(crate) seek: bool,
    /// Let auto and uni draw from N ids, of which only the nodes' are in use [default: uni draws from the nodes]
    #[arg(long, value_name = "N", help_heading = API)]
    pub(crate) id_space: Option<u32>,
    /// Sort every list by COL, lowest first
    #[arg(long, value_name = "COL", help_heading = API)]
    pub(crate) list_order: Option<String>,
    /// Nodes whose COL is 1 hide their list
    #[arg(long, value_name = "COL", help_heading = API)]
    pub(crate) private: Option<String>,
}

const API: &str = "Simulated API";

fn presets() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.iter().map(|preset| preset.name))
        .try_map(|name| Preset::named(&name).ok_or("there is no such preset"))
}

impl Setup {
    /// The entries on a page, unless lists come whole.
    pub(crate) fn page_size(&self) -> Option<NonZero<usize>> {
        let preset = || NonZero::new(self.api?.page_size? as usize);
        self.page_size.or_else(preset)
    }

    /// Whether any method may draw ids.
    pub(crate) fn offers_ids(&self) -> bool {
        self.id_space.is_some() || self.api.is_some_and(|api| api.ids_per_node.is_some())
    }
}
