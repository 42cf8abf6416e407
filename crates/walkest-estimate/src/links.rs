//! A weighted sample of links, with the triangles on each.

use walkest_graph::{Graph, NodeId};

use crate::linear::Linear;
use crate::terms::{Term, Terms};
use crate::{Design, Doubt, EgoNet, EstimateError, ListEntry, Path, Sample};

/// One direction of an edge.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub(crate) ends: [NodeId; 2],
    /// The degrees of its two ends.
    pub(crate) here: u32,
    pub(crate) there: u32,
    /// The nodes that both ends list: the triangles that it lies on.
    pub(crate) common: u32,
}

/// A weighted sample of links, which gives clustering, transitivity and assortativity.
///
/// Once both ends of a link are fetched, the number `T` of nodes that both list is known exactly.
/// So a step of a walk tells of every triangle on that link, not just of one that the next
/// step may close, as in Katzir and Hardiman, "Estimating Clustering Coefficients and Size of Social
/// Networks via Random Walk" (ACM Transactions on the Web 9, 2015). The limits are the same.
///
/// ```
/// use walkest_estimate::{Links, Path, Rule};
/// use walkest_graph::{Csr, NodeId, Stream};
/// use walkest_walk::{Walker, walkers::NonBacktracking};
///
/// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
/// let mut chain = NonBacktracking.walk(NodeId(0), Stream::new(1, 0));
/// let nodes: Vec<_> = chain.iter(&paw).take(5000).collect();
/// let links = Links::of_paths(&[Path { rule: Rule::NonBacktracking, nodes: &nodes }], &paw)?;
/// assert!((links.transitivity()?.value - 0.6).abs() < 0.02);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Private nodes and one-way lists
///
/// Only links that both ends list are sampled, and a degree is still the length of a list. A
/// triangle counts if two linked nodes both list its third corner, which may be private. Pairs of
/// neighbours that cannot be checked that way are left out of both numerator and denominator.
#[derive(Debug, Clone)]
pub struct Links {
    pub(crate) terms: Terms<Link>,
    /// The weight of all list entries, linked or not.
    pub(crate) listed: Linear,
}

fn link(graph: &impl Graph, from: NodeId, to: NodeId) -> Result<Link, EstimateError> {
    let degree = |node| graph.degree(node).map(|d| d as u32).map_err(unfetched);
    Ok(Link {
        ends: [from, to],
        here: degree(from)?,
        there: degree(to)?,
        common: 0,
    })
}

pub(crate) fn unfetched<M>(_: M) -> EstimateError {
    EstimateError::NotFetched
}

impl Sample<ListEntry> {
    /// What `item` makes of each entry that is `linked`.
    pub(crate) fn link_terms<T>(
        &self,
        linked: impl Fn(NodeId, NodeId) -> Result<bool, EstimateError>,
        item: impl Fn(NodeId, NodeId) -> Result<Option<T>, EstimateError>,
    ) -> Result<Terms<T>, EstimateError> {
        // The two directions of a link often stand together, and one search of a list then does.
        let mut last = None;
        self.terms(|ListEntry { from, to, .. }| {
            if from == to || last != Some((to, from)) && !linked(from, to)? {
                return Ok(None);
            }
            last = Some((from, to));
            item(from, to)
        })
    }
}

impl Links {
    /// The links among a sample of list entries. This costs no query.
    ///
    /// # Errors
    /// If the sample is empty, or `graph` lacks the list at either end of an entry.
    pub(crate) fn new(
        entries: &Sample<ListEntry>,
        graph: &impl Graph,
    ) -> Result<Self, EstimateError> {
        let mut links = Self::without_triangles(entries, graph)?;
        count_common(&mut links.terms.terms, graph)?;
        Ok(links)
    }

    /// The same with every `common` left at 0, which is enough for the share of entries that are links.
    pub(crate) fn without_triangles(
        entries: &Sample<ListEntry>,
        graph: &impl Graph,
    ) -> Result<Self, EstimateError> {
        let terms = entries.link_terms(
            |from, to| graph.linked(from, to).map_err(unfetched),
            |from, to| link(graph, from, to).map(Some),
        )?;
        let listed = entries.batched(&terms.layout);
        let listed = listed.map(|(batch, entry)| (batch, entry.weight));
        Ok(Self {
            listed: Linear::sum(terms.layout.batches(), listed),
            terms,
        })
    }

    /// The links that these walks crossed: see [`Sample::of_paths`].
    ///
    /// # Errors
    /// If no walk took a step, or `graph` lacks the list of a node on a path.
    pub fn of_paths(paths: &[Path<'_>], graph: &impl Graph) -> Result<Self, EstimateError> {
        Self::new(&Sample::of_paths(paths, graph)?, graph)
    }

    /// Every link from the ego of each net, with the ego's weight.
    ///
    /// Choose it for a sample that is not a walk, as in Gjoka, Kurant, Butts and Markopoulou,
    /// "Walking in Facebook" (INFOCOM 2010). `design` says how the egos were drawn: whole nets of
    /// all nodes are [`Design::Exact`].
    ///
    /// ```
    /// use walkest_estimate::{Design, EgoNet, Links};
    /// use walkest_graph::Csr;
    ///
    /// let paw = Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
    /// let nets: Vec<_> = paw.nodes().map(|node| EgoNet::new(node, 1.0)).collect();
    /// assert_eq!(Links::of_ego_nets(Design::Exact, &nets, &paw)?.transitivity()?.value, 0.6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no ego has a neighbour, or `graph` lacks a list that [`EgoNet::require`] asks for.
    pub fn of_ego_nets(
        design: Design,
        nets: &[EgoNet],
        graph: &impl Graph,
    ) -> Result<Self, EstimateError> {
        Self::new(&Sample::of_ego_nets(design, nets, graph)?, graph)
    }

    /// The same links, with a doubt that every estimate from them inherits.
    #[must_use]
    pub fn doubted(mut self, doubt: Option<Doubt>) -> Self {
        self.terms.layout.doubt = doubt.or(self.terms.layout.doubt);
        self
    }
}

/// Marks each longer list once and scans the shorter ones, so a hub costs its degree only once.
fn count_common(terms: &mut [Term<Link>], graph: &impl Graph) -> Result<(), EstimateError> {
    let ends = |Link {
                    ends: [u, v],
                    here,
                    there,
                    ..
                }| {
        if (here, u) > (there, v) {
            (u, v)
        } else {
            (v, u)
        }
    };
    // The first of each run of terms that are of one link.
    let mut order = Vec::from_iter((0..).zip(&*terms).map(|(i, term)| (ends(term.item), i)));
    order.dedup_by_key(|&mut (link, _)| link);
    order.sort_unstable();
    let mut marked = Vec::new();
    for links in order.chunk_by(|a, b| a.0.0 == b.0.0) {
        let long = graph.neighbors(links[0].0.0).map_err(unfetched)?;
        marked.resize(
            long.iter()
                .fold(marked.len(), |len, node| len.max(node.index() + 1)),
            false,
        );
        long.iter().for_each(|node| marked[node.index()] = true);
        for repeats in links.chunk_by(|a, b| a.0 == b.0) {
            let short = graph.neighbors(repeats[0].0.1).map_err(unfetched)?;
            let common = short
                .iter()
                .filter(|node| marked.get(node.index()) == Some(&true))
                .count();
            for &(link, first) in repeats {
                let run = terms[first..].iter_mut();
                (run.take_while(|term| ends(term.item) == link))
                    .for_each(|term| term.item.common = common as u32);
            }
        }
        long.iter().for_each(|node| marked[node.index()] = false);
    }
    Ok(())
}
