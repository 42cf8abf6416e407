//! All that a method hands over.

use walkest_graph::NodeId;

use crate::draw::Weighted;
use crate::{Draw, ListEntry, Sample, Scale};

/// All that a sampling method hands over for estimation, as plain data.
///
/// Start from [`new`](Self::new), and set the fields that the method has more for. Its nodes are
/// numbered by the crawl that it drew from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The sample of nodes.
    pub nodes: Sample,
    /// The sample for sizes and totals, where another suits them better.
    pub totals: Option<Sample>,
    /// A sample with no [stated](crate::Draw::stated) draw, if `nodes` has any. It serves the
    /// figures that lists do not show, or get wrong.
    pub fetched: Option<Sample>,
    /// The sample of list entries, for figures about links.
    pub entries: Option<Sample<ListEntry>>,
    /// The distances measured, as [`mean_distance`](crate::mean_distance) takes them.
    pub distances: Vec<([usize; 2], u32)>,
    /// Nodes that no draw could reach, such as those that hang on unread pages. Each weight is a
    /// share of a sample's total weight. They join every sample of nodes as [imputed](crate::Design::Imputed).
    pub imputed: Vec<Draw>,
    /// The lengths of the two lists of each imputed node that is read in part and states no counts.
    pub imputed_degrees: Vec<(NodeId, [u32; 2])>,
    /// Whether the population is only the part of the graph that is connected to the starts.
    pub connected: bool,
    /// Whether the user chose the burn-in or the number of draws, so that no more may be dropped.
    pub fixed_burn_in: bool,
    /// Whether the method counts what it has fetched exactly, now or once it has enough, so that its
    /// error falls faster than as a square root. Only forecasts depend on it.
    pub counts_fetched: bool,
}

impl Drawn {
    /// This sample of the nodes that are connected to the starts, and nothing else.
    pub fn new(nodes: Sample) -> Self {
        Self {
            nodes,
            totals: None,
            fetched: None,
            entries: None,
            distances: Vec::new(),
            imputed: Vec::new(),
            imputed_degrees: Vec::new(),
            connected: true,
            fixed_burn_in: false,
            counts_fetched: false,
        }
    }

    /// What two runs on one population drew, [pooled](Sample::pool) by these shares. Their errors
    /// must be uncorrelated. One that is exact stands alone, as does one beside a run with nothing.
    pub fn pool([(a, one), (b, other)]: [(f64, Self); 2]) -> Self {
        if other.nodes.is_exact() || one.nodes.draws().next().is_none() {
            return other;
        }
        if one.nodes.is_exact() || b <= 0.0 || other.nodes.draws().next().is_none() {
            return one;
        }
        let special = |ours: Option<Sample>, theirs: Option<Sample>| {
            ours.as_ref().or(theirs.as_ref())?;
            let ours = ours.unwrap_or_else(|| one.nodes.clone());
            let theirs = theirs.unwrap_or_else(|| other.nodes.clone());
            Some(Sample::pool([(a, ours), (b, theirs)]))
        };
        // What each part could not reach counts by that part's share.
        let imputed = [(a, &one.imputed), (b, &other.imputed)].into_iter();
        let imputed =
            imputed.flat_map(|(share, draws)| draws.iter().map(move |d| d.times(share / (a + b))));
        Self {
            imputed: imputed.collect(),
            imputed_degrees: [one.imputed_degrees, other.imputed_degrees].concat(),
            totals: special(one.totals, other.totals),
            fetched: special(one.fetched, other.fetched),
            nodes: Sample::pool([(a, one.nodes), (b, other.nodes)]),
            entries: match (one.entries, other.entries) {
                (Some(ours), Some(theirs)) => Some(Sample::pool([(a, ours), (b, theirs)])),
                (ours, theirs) => ours.or(theirs),
            },
            ..other
        }
    }

    /// Whether every weight is finite, and every node is numbered below `seen`.
    pub fn is_within(&self, seen: usize) -> bool {
        let fits = |node: NodeId, weight: f64| node.index() < seen && weight.is_finite();
        let samples = [&self.nodes]
            .into_iter()
            .chain(&self.totals)
            .chain(&self.fetched);
        let mut entries = self.entries.iter().flat_map(Sample::draws);
        (samples
            .flat_map(Sample::draws)
            .chain(self.imputed.iter().copied()))
        .all(|draw| fits(draw.node, draw.weight))
            && entries.all(|entry| fits(entry.from.max(entry.to), entry.weight))
    }

    /// Changes each of its samples: those of nodes with `nodes`, and that of entries with `entries`.
    pub(crate) fn map(
        self,
        nodes: impl Fn(Sample) -> Sample,
        entries: impl Fn(Sample<ListEntry>) -> Sample<ListEntry>,
    ) -> Self {
        Self {
            nodes: nodes(self.nodes),
            totals: self.totals.map(&nodes),
            fetched: self.fetched.map(&nodes),
            entries: self.entries.map(entries),
            ..self
        }
    }
}

impl Default for Drawn {
    /// Nothing drawn yet.
    fn default() -> Self {
        Self::new(Sample::new(Scale::Relative, []))
    }
}
