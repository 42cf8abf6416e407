//! Which nodes a survey's figures are about.

use std::fmt;

use walkest_graph::{Key, Tally, View};

use crate::Survey;

/// Which nodes a survey's figures are about, and what it met on the way. It prints as a phrase.
///
/// A walk can only describe what it can reach: the public nodes that links connect to its start.
/// A link counts when each end lists the other. A node's degree is still the length of its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Population {
    /// How lists became neighbours.
    pub view: View,
    /// Whether it is only the part that is connected to a start.
    pub connected: bool,
    /// Nodes whose lists take more pages than this are left out.
    pub page_limit: Option<u64>,
    /// What the crawl met.
    pub met: Tally,
}

impl<K: Key, P> Survey<K, P> {
    /// Which nodes the estimates are about. This takes one pass over the fetched lists.
    pub fn population(&self) -> Population {
        let (view, met) = (self.crawl.cache().view(), self.crawl.tally());
        Population {
            view,
            connected: self.settings.method.uses_starts(),
            page_limit: self.crawl.cache().page_limit(),
            met,
        }
    }
}

impl fmt::Display for Population {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let links = match self.view {
            View::Listed => "links that both ends list",
            View::Mutual => "mutual follows",
            View::Union => "follows in either direction",
            _ => "links in their own direction",
        };
        if self.connected {
            write!(f, "the public nodes connected to a start by {links}")?;
        } else {
            write!(f, "the public nodes that have a neighbour")?;
        }
        if let Some(pages) = self.page_limit {
            let lists = match self.view {
                View::Mutual | View::Union => "two lists take",
                _ => "list takes",
            };
            write!(f, ", leaving out any whose {lists} more than {pages} pages")?;
        }
        let Tally {
            private,
            gone,
            hubs,
            one_way,
            wrong_degrees,
            ..
        } = self.met;
        let met = [
            (private, "private"),
            (gone, "gone"),
            (hubs, "past the page limit"),
            (one_way, "one-way links"),
            (wrong_degrees, "wrong stated degrees"),
        ];
        let met: Vec<_> = met
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, what)| format!("{what}: {n}"))
            .collect();
        if met.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", met.join(", "))
        }
    }
}
