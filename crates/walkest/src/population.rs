//! Which nodes a survey's figures are about.

use std::fmt;

use walkest_graph::{Crawl, Tally, View};
use walkest_method::Reach;

/// Which nodes a survey's figures are about, and what it met on the way. It prints as a phrase.
///
/// A walk can only describe what it can reach: the public nodes that links connect to its start.
/// A link counts when each end lists the other. A node's degree is still the length of its list.
/// A method that draws ids describes every component.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Population {
    /// How lists became neighbours.
    pub view: View,
    /// Whether it is only the part that is connected to a start.
    pub connected: bool,
    /// Whether nodes with an empty list belong to it.
    pub isolated: bool,
    /// Nodes whose lists take more pages than this are left out.
    pub page_limit: Option<u64>,
    /// What the crawl met.
    pub met: Tally,
}

impl Population {
    pub(crate) fn of<K, P>(crawl: &Crawl<K, P>, reach: Reach) -> Self {
        let view = crawl.cache().view();
        Self {
            view,
            connected: reach == Reach::Connected,
            isolated: reach == Reach::All || view == View::Out,
            page_limit: crawl.cache().page_limit(),
            met: crawl.tally(),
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
        match (self.connected, self.isolated) {
            (true, _) => write!(f, "the public nodes connected to a start by {links}")?,
            (false, false) => write!(f, "the public nodes that have a neighbour")?,
            (false, true) => write!(f, "all public nodes")?,
        }
        if let Some(pages) = self.page_limit {
            let lists = match self.view {
                View::Mutual | View::Union => "two lists take",
                _ => "list takes",
            };
            write!(f, ", leaving out any whose {lists} more than {pages} pages")?;
        }
        let met = &self.met;
        if met.skipped > 0 {
            write!(f, ", leaving out {} that kept failing", met.skipped)?;
        }
        let met = [
            (met.private, "private"),
            (met.gone, "gone"),
            (met.hubs, "past the page limit"),
            (met.partly_read, "read in part"),
            (met.omitted, "omitted by a lookup"),
            (met.one_way, "one-way links"),
            (met.wrong_degrees, "wrong stated degrees"),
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
