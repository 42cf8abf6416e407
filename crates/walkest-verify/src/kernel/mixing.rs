//! How fast a walk forgets its start.

use walkest_walk::Position;

use super::Kernel;
use crate::{Error, Limit};

/// The least and the greatest of `p_t` over the nodes that a walk can reach.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extremes {
    /// The least. Times the number of nodes, it is the share of walks of this length that
    /// rejection to the uniform law can accept.
    pub smallest: f64,
    /// The greatest.
    pub largest: f64,
}

impl<S: Position> Kernel<S> {
    /// The extremes of `p_0`, `p_1`, ..., without end.
    pub fn extremes(&self) -> impl Iterator<Item = Extremes> {
        self.laws().map(|law| {
            let shares = self.states.iter().map(|state| law[state.node().index()]);
            Extremes {
                smallest: shares.clone().fold(f64::INFINITY, f64::min),
                largest: shares.fold(0.0, f64::max),
            }
        })
    }

    /// The relative point-wise distance after `steps` steps: the greatest
    /// `|p_t(v) - π(v)| / π(v)` over the starts and the nodes `v`.
    ///
    /// For the worst case on a graph, build the kernel [from every node](Self::from_starts).
    ///
    /// # Errors
    /// As [`stationary`](Self::stationary).
    pub fn relative_distance(&self, steps: usize) -> Result<f64, Error> {
        let target = self.stationary()?;
        let laws = (0..self.starts).filter_map(|start| self.laws_from(start).nth(steps));
        let distances = laws.map(|law| distance(&self.over_nodes(&law), &target));
        Ok(distances.fold(0.0, f64::max))
    }

    /// The fewest steps from which the [relative distance](Self::relative_distance) stays at or
    /// below `threshold` for ever.
    ///
    /// # Errors
    /// If the threshold is not positive, the walk is periodic, or it has not settled within
    /// [`Limit::BurnInWork`] from some start; and as [`stationary`](Self::stationary).
    pub fn burn_in(&self, threshold: f64) -> Result<usize, Error> {
        if threshold.is_nan() || threshold <= 0.0 {
            return Err(Error::InvalidThreshold(threshold));
        }
        let classes = self.matrix.closed_classes().into_iter();
        let mut periods = classes.map(|class| self.matrix.within(&class).period());
        if let Some(period) = periods.find(|&period| period > 1) {
            return Err(Error::Periodic(period));
        }
        let states = self.stationary_states()?;
        let nodes = self.over_nodes(&states);
        let mut burn_in = 0;
        for start in 0..self.starts {
            for (t, law) in self.laws_from(start).enumerate() {
                // A step has a cost of its own, which keeps the limit quick on a tiny kernel.
                Limit::BurnInWork.admit(t.saturating_mul(self.matrix.transitions() + 200))?;
                if distance(&self.over_nodes(&law), &nodes) > threshold {
                    burn_in = burn_in.max(t + 1);
                } else if ceiling(&law, &states) <= threshold {
                    break;
                }
            }
        }
        Ok(burn_in)
    }

    fn laws_from(&self, start: usize) -> impl Iterator<Item = Vec<f64>> {
        let mut law = vec![0.0; self.states.len()];
        law[start] = 1.0;
        self.matrix.laws(law)
    }
}

fn distance(law: &[f64], target: &[f64]) -> f64 {
    // Where both are 0 the ratio is NaN, which `max` passes over.
    let ratios = law.iter().zip(target).map(|(p, pi)| (p / pi - 1.0).abs());
    ratios.fold(0.0, f64::max)
}

/// A bound on the distance at every later step. Over nodes the distance of a walk with memory can
/// rise again; over states it cannot, but for the mass still to leave the transient ones.
fn ceiling(law: &[f64], target: &[f64]) -> f64 {
    let (mut worst, mut transient, mut least) = (0.0f64, 0.0, 1.0f64);
    for (p, &pi) in law.iter().zip(target) {
        if pi > 0.0 {
            (worst, least) = (worst.max((p / pi - 1.0).abs()), least.min(pi));
        } else {
            transient += p;
        }
    }
    worst + transient / least
}
