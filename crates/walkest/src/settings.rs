//! A survey's settings, apart from those that its crawl keeps.

use walkest_graph::{NodeId, View};
use walkest_method::{Method, Plan};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Settings<K> {
    pub(crate) starts: Vec<K>,
    pub(crate) method: Method,
    pub(crate) view: View,
    pub(crate) seed: u64,
    pub(crate) chains: Option<usize>,
    pub(crate) in_flight: Option<usize>,
    pub(crate) reproducible: bool,
    pub(crate) burn_in: Option<u64>,
    pub(crate) thin: u64,
    pub(crate) draws: Option<u64>,
    pub(crate) page_limit: Option<u64>,
}

impl<K> Settings<K> {
    pub(crate) fn new(starts: Vec<K>) -> Self {
        Self {
            starts,
            method: Method::default(),
            view: View::default(),
            seed: 0,
            chains: None,
            in_flight: None,
            reproducible: false,
            burn_in: None,
            thin: 1,
            draws: None,
            page_limit: None,
        }
    }

    /// As set, or else one for each chain.
    pub(crate) fn in_flight(&self) -> usize {
        let set = self.in_flight.map(|count| count.min(Plan::MAX_CHAINS));
        set.or(self.chains).unwrap_or(self.starts.len().max(1))
    }

    /// The plan for a method that begins now, where `number` gives the crawl's number for a start.
    pub(crate) fn plan(&self, number: impl FnMut(&K) -> NodeId) -> Plan {
        let mut plan = Plan::default();
        plan.starts = self.starts.iter().map(number).collect();
        (plan.seed, plan.chains, plan.in_flight) = (self.seed, self.chains, self.in_flight());
        (plan.burn_in, plan.thin) = (self.burn_in, self.thin);
        plan
    }
}
