//! Replicate weights, with which other software reproduces the standard errors.

use std::fmt;

use walkest_graph::Node;

use super::{Evidence, Purpose};
use crate::terms::{Term, Terms};
use crate::{Doubt, Draw, EstimateError};

type Draws = Vec<Term<()>>;

/// A sample for export: a row for each node, with its weight and its replicate weights.
///
/// The variance of any smooth figure is the sum, over the replicates, of the squared difference
/// between its value under that replicate and under the weights. In R's `survey` package that is
/// `svrepdesign(type = "other", scale = 1, rscales = 1, mse = TRUE)`.
pub struct Replicates<'a, K, P = ()> {
    terms: Terms<()>,
    nodes: Vec<(Node<'a, K, P>, Draws)>,
    /// The deviation in each replicate for a unit of influence in each batch.
    contrasts: Vec<Vec<f64>>,
}

/// One row of [`Replicates`].
#[non_exhaustive]
pub struct ReplicateRow<'a, K, P = ()> {
    /// The node. One that was never fetched is as lists and lookups state it.
    pub node: Node<'a, K, P>,
    /// The sum of the weights of its draws. A control variate may make it negative.
    pub weight: f64,
    /// Its weight in each replicate.
    pub replicates: Vec<f64>,
}

/// # Export
impl<'a, K, P> Evidence<'a, K, P> {
    /// The sample that means and regressions are made from, with replicate weights. They allow for
    /// the method, the burn-in, any calibration and any second phase.
    ///
    /// # Errors
    /// If there are no samples yet.
    pub fn replicates(&self) -> Result<Replicates<'a, K, P>, EstimateError> {
        let terms = self.usual(Purpose::Means).terms(|_| Ok(Some(())))?;
        let contrast = |batch| {
            let mut influence = vec![0.0; terms.layout.batches()];
            influence[batch] = 1.0;
            terms.layout.deviations(&influence)
        };
        let row = |(node, terms)| (self.node(Draw::new(node, 1.0)), terms);
        Ok(Replicates {
            contrasts: (0..terms.layout.batches()).map(contrast).collect(),
            nodes: terms.by_source().into_iter().map(row).collect(),
            terms,
        })
    }
}

impl<'a, K, P> Replicates<'a, K, P> {
    /// The number of replicates. An exact sample has one, which is the weights themselves.
    pub fn count(&self) -> usize {
        self.contrasts.first().map_or(0, Vec::len).max(1)
    }

    /// The doubt that every figure from these weights inherits. The checks of each figure, and the
    /// widening of its interval for heavy tails, do not travel with them.
    pub fn doubt(&self) -> Option<Doubt> {
        self.terms.layout.doubt
    }

    /// The rows, in the order that their nodes were first drawn.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = ReplicateRow<'a, K, P>> {
        self.nodes.iter().map(|(node, terms)| {
            let own = self.terms.sum_over(terms, |()| 1.0);
            let mut replicates = vec![own.value; self.count()];
            for (&part, contrast) in own.influence.iter().zip(&self.contrasts) {
                if part != 0.0 {
                    (replicates.iter_mut().zip(contrast)).for_each(|(sum, c)| *sum += part * c);
                }
            }
            ReplicateRow {
                node: *node,
                weight: own.value,
                replicates,
            }
        })
    }
}

impl<K, P> fmt::Debug for Replicates<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replicates").finish_non_exhaustive()
    }
}

impl<K: fmt::Debug, P: fmt::Debug> fmt::Debug for ReplicateRow<'_, K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplicateRow")
            .field("node", &self.node)
            .field("weight", &self.weight)
            .field("replicates", &self.replicates)
            .finish()
    }
}
