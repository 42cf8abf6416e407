//! Watching the estimates during a run: one verdict, a forecast, and stopping at a precision.

use std::fmt;

use walkest_estimate::{Estimate, EstimateError, Stat};
use walkest_graph::Key;
use walkest_method::SetupError;

use crate::survey::Survey;

/// A statistic, and how close its interval must come to its value, as a share of it.
pub(crate) type Goal<'a, K, P> = (&'a Stat<'a, K, P>, f64);

/// When to look at the estimates of a survey that is running.
///
/// An estimate takes time in proportion to the sample, so one after every answer would make a run
/// quadratic. These looks grow apart, and all of them together cost as much as nine at the end.
///
/// ```
/// use walkest::{Monitor, Stat, Survey, graph::generate};
///
/// let degree = Stat::mean(|node| node.degree());
/// let mut monitor = Monitor::default();
/// let mut survey = Survey::new(0).budget(1000);
/// let watch = |survey: &Survey<u32>| {
///     if monitor.is_due(survey) {
///         println!("{} requests: {}", survey.requests(), survey.verdict(&degree));
///     }
/// };
/// survey.runner().on_progress(watch).run_on(&generate::barabasi_albert(20_000, 8, 1)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Monitor {
    next_look: u64,
}

impl Monitor {
    /// Whether `survey` has grown by an eighth since this last said yes.
    pub fn is_due<K: Key, P>(&mut self, survey: &Survey<K, P>) -> bool {
        let work = survey.work();
        let due = work >= self.next_look;
        if due {
            self.next_look = work.saturating_add((work / 8).max(100));
        }
        due
    }
}

/// Whether to trust an estimate. It prints as one sentence.
///
/// The checks are made on the re-weighted statistic itself, and compare the stretches of a walk with
/// each other, so they work from a single start. None can see a part of the graph that no walk entered.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The estimate, or why there is none.
    pub estimate: Result<Estimate, EstimateError>,
    /// The share of each walk that was thrown away for being unlike the rest, beyond the usual 2%.
    pub burn_in: f64,
}

impl Verdict {
    /// One verdict for several statistics: the first that is not reliable, or else the least
    /// precise. `None` if there are none.
    pub fn all(verdicts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let width = |verdict: &Self| verdict.estimate.as_ref().ok()?.precision();
        verdicts.into_iter().reduce(|worst, next| {
            let is_worse = !next.is_reliable() || width(&next) > width(&worst);
            if worst.is_reliable() && is_worse {
                next
            } else {
                worst
            }
        })
    }

    /// Whether there is an estimate, and its interval passed every check.
    pub fn is_reliable(&self) -> bool {
        self.estimate.as_ref().is_ok_and(Estimate::is_reliable)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let estimate = match &self.estimate {
            Ok(estimate) => estimate,
            Err(error) => return write!(f, "no estimate: {error}"),
        };
        match (estimate.doubt, estimate.precision()) {
            (Some(doubt), _) => write!(f, "not reliable: {doubt}")?,
            (None, Some(1.0..)) => write!(f, "reliable, but rough: {estimate}")?,
            (None, Some(share)) if share > 0.0 => {
                write!(f, "reliable, to within {:.1}%", 100.0 * share)?
            }
            (None, _) => write!(f, "reliable")?,
        }
        if self.burn_in > 0.0 {
            write!(
                f,
                ", after a burn-in of {:.0}% of the walk",
                100.0 * self.burn_in
            )?;
        }
        Ok(())
    }
}

/// # Monitoring
impl<K: Key, P> Survey<K, P> {
    /// Whether the estimate of `stat` can be trusted, and the burn-in that was chosen for it.
    pub fn verdict(&self, stat: &Stat<'_, K, P>) -> Verdict {
        let evidence = self.evidence();
        Verdict {
            estimate: evidence.estimate(stat),
            burn_in: evidence.burn_in(),
        }
    }

    /// The requests, all told, after which the interval of `stat` should be within `precision` of its
    /// value. `None` if there is no interval to go by, or `precision` is not positive.
    ///
    /// It rests on the present standard error, so expect it to be right to a factor of two, and
    /// better as the run goes on. See [`Evidence::growth_for`](crate::Evidence::growth_for).
    ///
    /// ```
    /// use walkest::{Stat, Survey, graph::generate};
    ///
    /// let mut survey = Survey::new(0).budget(500);
    /// survey.run_on(&generate::barabasi_albert(20_000, 8, 1)?)?;
    /// assert!(survey.forecast(&Stat::mean(|node| node.degree()), 0.01) > Some(500));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn forecast(&self, stat: &Stat<'_, K, P>, precision: f64) -> Option<u64> {
        let growth = self.evidence().growth_for(stat, precision)?;
        Some((self.spent() as f64 * growth).ceil() as u64)
    }

    /// Whether it is time for a look, and every goal is met.
    pub(crate) fn is_precise(&mut self, goals: &[Goal<'_, K, P>]) -> Result<bool, SetupError> {
        let next_look = self.next_look;
        let mut monitor = Monitor { next_look };
        if goals.is_empty() || self.census().is_some() || !monitor.is_due(self) {
            return Ok(false);
        }
        let (mut met, evidence) = (true, self.evidence());
        for (stat, goal) in goals {
            met &= match evidence.estimate(stat) {
                Ok(e) => e.is_reliable() && e.precision().is_some_and(|p| p <= *goal),
                // No further request can mend these.
                Err(error @ (EstimateError::BadArgument(_) | EstimateError::NotFinite)) => {
                    return Err(SetupError::BadGoal(error.to_string()));
                }
                Err(_) => false,
            };
        }
        if !met {
            self.next_look = monitor.next_look;
        }
        Ok(met)
    }
}
