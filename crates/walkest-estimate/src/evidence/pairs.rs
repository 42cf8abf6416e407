//! Figures of any function of both ends of a link.

use walkest_graph::{Graph, List, Node, Unknowns, View};

use super::Evidence;
use crate::smooth::row;
use crate::terms::{Terms, checked};
use crate::{Doubt, Estimate, EstimateError, ListEntry, Scale, Value};

type Result<T> = std::result::Result<T, EstimateError>;

/// # Both ends of each link
///
/// These need [list entries](crate::Needs::Entries). A function is given both ends, fetched, and is
/// called in both orders unless links have a direction. `None` leaves the link out, as are links to
/// private nodes.
impl<K, P> Evidence<'_, K, P> {
    /// The mean of `value` over the links.
    ///
    /// # Errors
    /// As for [`mean`](Self::mean), or if the method drew no list entries.
    pub fn link_mean<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> V,
    ) -> Result<Estimate> {
        self.pairs(|from, to| checked(value(from, to)))?.mean()
    }

    /// Any smooth `function` of the means of some `values` over the links.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean), or if the function is not finite at those means.
    pub fn function_of_link_means<V: Value, const N: usize>(
        &self,
        values: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> [V; N],
        function: impl Fn([f64; N]) -> f64,
    ) -> Result<Estimate> {
        let rows = self.pairs(|from, to| row(values(from, to)))?;
        rows.function_of_means(function)
    }

    /// The total of `value` over the links. One with no direction counts once, with the mean of its
    /// values in the two orders.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean) and [`edges`](Self::edges).
    pub fn link_total<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> V,
    ) -> Result<Estimate> {
        let value = |from: Node<'_, K, P>, to: Node<'_, K, P>| checked(value(from, to));
        self.over_all_links(&self.pairs(|from, to| Ok(value(from, to)?.or(Some(0.0))))?)
    }

    /// The mean, over nodes, of the mean of `value` over each one's neighbours. The node comes first.
    ///
    /// With the second's degree, it is the mean degree of a node's neighbours. A node counts by the
    /// share of its neighbours that are public and have a value. Where lists show profiles, the
    /// default method fetches few short lists unless links were planned for.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean).
    pub fn neighbor_mean<V: Value>(
        &self,
        value: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> V,
    ) -> Result<Estimate> {
        let mut terms = self.pairs(|from, to| checked(value(from, to)))?;
        let degree = |node| self.crawl.node(node).degree().max(1) as f64;
        for term in &mut terms.terms {
            term.weight /= degree(term.source);
        }
        // Each list counts once, so the short ones decide. If the entries give another mean degree
        // than the nodes do, too few of those were drawn.
        let entries = self
            .list_entries()?
            .numbers(|entry| degree(entry.from).recip())?;
        let by_nodes = self.ratio(|node| node.degree() > 0, |node| node.degree())?;
        let gap = entries.measure()?.minus(by_nodes)?;
        let is_short = !entries.layout.is_exact() && !gap.contains(0.0);
        let mean = terms.mean()?;
        Ok(mean.doubted(mean.doubt.or(is_short.then_some(Doubt::TooFewDraws))))
    }

    /// The share of links whose ends have the same category, among those whose ends both have one.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean).
    pub fn homophily<T: PartialEq>(
        &self,
        category: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Result<Estimate> {
        self.link_mean(|from, to| Some(category(from)? == category(to)?))
    }

    /// The mixing matrix: each ordered pair of categories met, with its share of the links.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean).
    pub fn mixing<T: Ord + Clone>(
        &self,
        category: impl Fn(Node<'_, K, P>) -> Option<T>,
    ) -> Result<Vec<((T, T), Estimate)>> {
        let pairs = self.pairs(|from, to| Ok(category(from).zip(category(to))))?;
        pairs.distribution()
    }

    /// The share of the population's arcs that are returned. A view with both lists of each node
    /// needs no list entries for it. With one list, arcs to private nodes are left out.
    ///
    /// # Errors
    /// As for [`link_mean`](Self::link_mean).
    pub fn reciprocity(&self) -> Result<Estimate> {
        let cache = self.crawl.cache();
        if cache.view().lists().contains(&List::Followers) {
            let returned = |node: Node<'_, K, P>| match (cache.view(), node.neighbors().len()) {
                (View::Mutual, both) => Some(both),
                (_, either) => (node.out_degree()? + node.in_degree()?).checked_sub(either),
            };
            let share = self.ratio(returned, |node| node.out_degree())?;
            return Ok(share.transformed(|x| x.clamp(0.0, 1.0), 1.0));
        }
        let is_returned = |ListEntry { from, to, .. }| {
            let list = cache.pages(to, List::Following);
            Ok((from != to && list.is_whole()).then(|| f64::from(list.contains(from))))
        };
        self.list_entries()?.terms(is_returned)?.mean()
    }

    /// The number of triangles. One with a private corner counts a third, as only one of its links
    /// can be seen from both ends.
    ///
    /// # Errors
    /// As for [`links`](Self::links) and [`edges`](Self::edges).
    pub fn triangles(&self) -> Result<Estimate> {
        let links = self.links()?;
        let common = links.terms.filter_map(|link| Some(f64::from(link.common)));
        let corners = links.led_by_hubs(self.over_all_links(&common)?);
        Ok(corners.transformed(|x| x / 3.0, 1.0 / 3.0))
    }

    /// What `item` makes of each sampled link.
    fn pairs<T>(
        &self,
        item: impl Fn(Node<'_, K, P>, Node<'_, K, P>) -> Result<Option<T>>,
    ) -> Result<Terms<T>> {
        if self.is_second_phase {
            return Err(EstimateError::Undefined(
                "labels were bought for nodes, and not for both ends of links",
            ));
        }
        let unknowns = Unknowns::default();
        let node = |number| self.crawl.node(number).watched(&unknowns);
        let terms = self.list_entries()?.link_terms(
            // A list that is read in part cannot show that an entry is not returned.
            |from, to| Ok(self.crawl.linked(from, to) != Ok(false)),
            |from, to| item(node(from), node(to)),
        )?;
        match unknowns.take() {
            true => Err(EstimateError::UnfetchedNeighbors),
            false => Ok(terms),
        }
    }

    /// The total of `values`, which has a term for every sampled link.
    fn over_all_links(&self, values: &Terms<f64>) -> Result<Estimate> {
        let is_absolute = |scale| scale == Scale::Absolute;
        if self.everyone().is_some() || is_absolute(self.list_entries()?.scale()) {
            let share = if self.is_directed() { 1.0 } else { 0.5 };
            let total = values.sum(|&x| x * share);
            let spread = values.with_tails(values.layout.spread(&total), share, |&x| x);
            let spread = spread.doubting(values.unless_many(|&x| x != 0.0));
            return match values.terms.iter().all(|term| term.item >= 0.0) {
                true => spread.proportional(total.value),
                false => spread.symmetric(total.value),
            };
        }
        // The two factors come from different samples, and their errors are taken to be independent.
        values.mean()?.product(self.edges()?)
    }
}
