//! Clustering, transitivity and assortativity, as sums over links.

use std::ops::RangeBounds;

use crate::checks::THRESHOLDS;
use crate::linear::Linear;
use crate::links::Link;
use crate::terms::{Term, Terms};
use crate::variance::BATCHES;
use crate::{Doubt, Estimate, EstimateError, Links};

impl Link {
    /// The other neighbours of its first end.
    fn others(&self) -> f64 {
        f64::from(self.here.saturating_sub(1))
    }

    /// The share of the other neighbours of its first end that its second end lists too.
    fn closure(&self) -> f64 {
        f64::from(self.common) / self.others().max(1.0)
    }
}

/// # Statistics
///
/// Sums run over the links `(v, u)`, each with its weight. `T` is the number of nodes that both
/// list. Each figure is a ratio: consistent, though not unbiased. None costs a query.
impl Links {
    /// Average clustering: the mean over nodes of the share of their pairs of neighbours that are
    /// joined, a node of degree 1 counting as 0. It is `sum T / (d_v (d_v - 1)) / sum 1 / d_v`.
    ///
    /// ```
    /// # use walkest_estimate::{Design, EgoNet, Links};
    /// # let paw = walkest_graph::Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
    /// # let nets: Vec<_> = paw.nodes().map(|node| EgoNet::new(node, 1.0)).collect();
    /// # let links = Links::of_ego_nets(Design::Exact, &nets, &paw)?;
    /// // A triangle with a tail.
    /// assert!((links.clustering(..)?.value - 7.0 / 12.0).abs() < 1e-12);
    /// assert!((links.clustering(2..)?.value - 7.0 / 9.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// `degrees` picks the nodes: `..` is all, and `2..` is the convention that leaves out leaves.
    ///
    /// # Errors
    /// If no sampled node has such a degree.
    pub fn clustering(&self, degrees: impl RangeBounds<usize>) -> Result<Estimate, EstimateError> {
        let within = self
            .terms
            .terms
            .iter()
            .filter(|term| degrees.contains(&(term.item.here as usize)));
        let by_node = |term: &Term<Link>| Term {
            weight: term.weight / f64::from(term.item.here),
            ..*term
        };
        self.closed_share(within.map(by_node))
    }

    /// Transitivity: the share of all paths of two links that a third closes, `sum T / sum (d_v - 1)`.
    ///
    /// Hubs count for far more here than in [`clustering`](Self::clustering). See [`Links`] for an example.
    ///
    /// # Errors
    /// If no sampled node has two neighbours.
    pub fn transitivity(&self) -> Result<Estimate, EstimateError> {
        let by_path = |term: &Term<Link>| Term {
            weight: term.weight * term.item.others(),
            ..*term
        };
        Ok(self.led_by_hubs(self.closed_share(self.terms.terms.iter().map(by_path))?))
    }

    /// Doubts a figure that hubs decide, if a few batches hold most of their links: the sample has
    /// then probably missed larger hubs, as a uniform one usually does.
    pub(crate) fn led_by_hubs(&self, mut estimate: Estimate) -> Estimate {
        let layout = &self.terms.layout;
        let squares = |sum: &Linear| layout.random(sum).map(|x| x * x).sum::<f64>();
        let (paths, links) = (self.terms.sum(Link::others), self.terms.sum(|_| 1.0));
        // Rounds are few and uneven by design, so they are judged by how the links themselves fall.
        let batches = match layout.has_rounds() {
            true => layout.random(&links).sum::<f64>().powi(2) / squares(&links),
            false => BATCHES as f64,
        };
        if paths.value.powi(2) < THRESHOLDS.hub_batches * batches * squares(&paths) {
            estimate.doubt.get_or_insert(Doubt::TooFewDraws);
        }
        estimate
    }

    fn closed_share(
        &self,
        terms: impl Iterator<Item = Term<Link>>,
    ) -> Result<Estimate, EstimateError> {
        let terms = self.valued(terms, Link::closure);
        // The two directions of a link are one draw.
        terms.share(terms.effective_draws() / 2.0)
    }

    fn valued(
        &self,
        terms: impl Iterator<Item = Term<Link>>,
        value: fn(&Link) -> f64,
    ) -> Terms<f64> {
        let valued = |term: Term<Link>| Term {
            batch: term.batch,
            source: term.source,
            weight: term.weight,
            item: value(&term.item),
        };
        Terms {
            layout: self.terms.layout.clone(),
            terms: terms.map(valued).collect(),
        }
    }

    /// Assortativity: the correlation of the degrees at the two ends of a link, in both orders.
    ///
    /// ```
    /// # use walkest_estimate::{Design, EgoNet, Links};
    /// # let paw = walkest_graph::Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
    /// # let nets: Vec<_> = paw.nodes().map(|node| EgoNet::new(node, 1.0)).collect();
    /// # let links = Links::of_ego_nets(Design::Exact, &nets, &paw)?;
    /// // A triangle with a tail.
    /// assert!((links.assortativity()?.value + 5.0 / 7.0).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no link was crossed, or all their ends have one degree.
    pub fn assortativity(&self) -> Result<Estimate, EstimateError> {
        let weight = self.terms.weight()?;
        let origin = f64::from(self.terms.terms[0].item.here);
        let mean = |f: fn(f64, f64) -> f64| {
            &self.terms.sum(|link| {
                f(
                    f64::from(link.here) - origin,
                    f64::from(link.there) - origin,
                )
            }) / &weight
        };
        let centre = mean(|x, y| (x + y) / 2.0);
        let square = &centre * &centre;
        let variance = &mean(|x, y| (x * x + y * y) / 2.0) - &square;
        if variance.value <= 0.0 {
            return Err(EstimateError::Undefined("every node has the same degree"));
        }
        let correlation = &(&mean(|x, y| x * y) - &square) / &variance;
        let r = correlation.value.clamp(-1.0, 1.0);
        let ends = |reach: f64| ((r - reach).max(-1.0), (r + reach).min(1.0));
        Ok(self.led_by_hubs(self.terms.layout.spread(&correlation).estimate(r, ends)?))
    }

    /// Each degree met, in order, with the mean clustering of the nodes of that degree.
    ///
    /// A degree that few nodes have is seldom reliable: give [`clustering`](Self::clustering) a range.
    ///
    /// # Errors
    /// If no link was crossed.
    pub fn clustering_by_degree(&self) -> Result<Vec<(usize, Estimate)>, EstimateError> {
        self.by_degree(|links| self.closed_share(links.iter().copied()))
    }

    /// Each degree met, in order, with the mean degree of the neighbours of the nodes of that degree.
    ///
    /// ```
    /// # use walkest_estimate::{Design, EgoNet, Links};
    /// # let paw = walkest_graph::Csr::from_edges(4, &[(0, 1), (0, 2), (1, 2), (2, 3)])?;
    /// # let nets: Vec<_> = paw.nodes().map(|node| EgoNet::new(node, 1.0)).collect();
    /// # let links = Links::of_ego_nets(Design::Exact, &nets, &paw)?;
    /// // A triangle with a tail: each node of degree 2 has neighbours of degrees 2 and 3.
    /// let (degree, neighbors) = links.neighbor_degree_by_degree()?[1];
    /// assert_eq!((degree, neighbors.value), (2, 2.5));
    /// assert_eq!(links.clustering_by_degree()?[1].1.value, 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no link was crossed.
    pub fn neighbor_degree_by_degree(&self) -> Result<Vec<(usize, Estimate)>, EstimateError> {
        let far_end = |link: &Link| f64::from(link.there);
        self.by_degree(|links| self.valued(links.iter().copied(), far_end).measure())
    }

    fn by_degree(
        &self,
        estimate: impl Fn(&[Term<Link>]) -> Result<Estimate, EstimateError>,
    ) -> Result<Vec<(usize, Estimate)>, EstimateError> {
        self.terms.weight()?;
        let mut terms = self.terms.terms.clone();
        terms.sort_by_key(|term| term.item.here);
        let groups = terms.chunk_by(|a, b| a.item.here == b.item.here);
        groups
            .map(|links| Ok((links[0].item.here as usize, estimate(links)?)))
            .collect()
    }
}
