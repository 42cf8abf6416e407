//! What a survey found, and how the findings of independent workers become one estimate.

use std::fmt;

use serde::{Deserialize, Serialize};
use walkest::estimate::Doubt;
use walkest::{Estimate, Stat, Survey};

use crate::Api;

/// A merged figure is doubted once workers with this share of the requests doubt their own.
const DOUBTING_SHARE: f64 = 0.2;

/// An estimate, or why there is none.
pub type Finding = Result<Estimate, String>;

/// What a survey found. It prints as a line for the population, and one for each figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Which accounts they are about.
    pub population: String,
    /// The same without what this one survey met, and so the same for every worker.
    shared_population: String,
    /// The accounts that it skipped.
    skipped: usize,
    requests: u64,
    /// The figures, by name.
    pub figures: Vec<(String, Finding)>,
}

impl Findings {
    /// What `survey` found among the accounts that `scope` names.
    pub fn of<A: Api>(survey: &Survey<String, A::Profile>, scope: &str) -> Self {
        let (evidence, population) = (survey.evidence(), survey.population());
        let means = A::FIGURES
            .iter()
            .map(|&(name, value)| (name, evidence.mean(value)));
        let figures = [("accounts", evidence.estimate(&Stat::nodes()))]
            .into_iter()
            .chain(means);
        let mut shared = population;
        shared.met = Default::default();
        Self {
            population: format!("among {scope}, {population}"),
            shared_population: format!("among {scope}, {shared}"),
            skipped: population.met.skipped,
            requests: survey.requests(),
            figures: figures
                .map(|(name, found)| (name.into(), found.map_err(|error| error.to_string())))
                .collect(),
        }
    }

    /// The findings of surveys of one network that had seeds of their own, as one.
    pub fn merge(workers: &[Self]) -> Option<Self> {
        let mut merged = workers.first()?.clone();
        for (figure, (_, finding)) in merged.figures.iter_mut().enumerate() {
            let part = |worker: &Self| {
                let (_, finding) = worker.figures.get(figure).ok_or("a worker lacks it")?;
                Ok((worker.requests as f64, finding.clone()?))
            };
            let parts: Result<Vec<_>, String> = workers.iter().map(part).collect();
            *finding = parts.map(|parts| weighted_mean(&parts));
        }
        merged.requests = workers.iter().map(|worker| worker.requests).sum();
        merged.skipped = workers.iter().map(|worker| worker.skipped).max()?;
        merged.population = match merged.skipped {
            0 => merged.shared_population.clone(),
            count => format!(
                "{}, leaving out {count} or more that kept failing",
                merged.shared_population
            ),
        };
        Some(merged)
    }
}

/// The mean of independent estimates `m`, with weights `a` that sum to 1 and were fixed in advance.
///
/// Each end of the interval is `sqrt(sum (a (end - m))^2)` away: the method of variance estimates
/// recovery, which keeps a skewed interval skewed. Where the estimates scatter more than their
/// standard errors allow, it is widened by the Birge ratio, `sqrt(chi^2 / (k - 1))`.
fn weighted_mean(parts: &[(f64, Estimate)]) -> Estimate {
    let mut merged = parts[0].1;
    let is_exact =
        |(_, part): &&(f64, Estimate)| part.is_reliable() && part.precision() == Some(0.0);
    if parts.len() == 1 || parts.iter().any(|part| is_exact(&part)) {
        return parts.iter().find(is_exact).map_or(merged, |part| part.1);
    }
    let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
    let sum = |term: &dyn Fn(f64, &Estimate) -> Option<f64>| -> Option<f64> {
        parts
            .iter()
            .map(|(weight, part)| term(weight / total, part))
            .sum()
    };
    let value = sum(&|a, part| Some(a * part.value)).unwrap_or(f64::NAN);
    let chi_squared = sum(&|_, part| {
        let error = part.standard_error.filter(|&error| error > 0.0);
        Some(error.map_or(0.0, |error| ((part.value - value) / error).powi(2)))
    });
    let birge = (chi_squared.unwrap_or(0.0) / (parts.len() - 1) as f64)
        .max(1.0)
        .sqrt();
    let reach = |reach: &dyn Fn(&Estimate) -> Option<f64>| {
        Some(birge * sum(&|a, part| Some((a * reach(part)?).powi(2)))?.sqrt())
    };
    // Widening must not take an end past those of all the parts, as it would a share below 0.
    let ends = |end: fn(&Estimate) -> Option<f64>| parts.iter().filter_map(move |(_, p)| end(p));
    let least = ends(|part| part.low).fold(value, f64::min);
    let most = ends(|part| part.high).fold(value, f64::max);
    let doubting = sum(&|a, part| Some(a * f64::from(!part.is_reliable())));
    let doubt: Option<Doubt> = parts.iter().find_map(|(_, part)| part.doubt);

    merged.value = value;
    merged.low = reach(&|part| Some(part.value - part.low?)).map(|r| least.max(value - r));
    merged.high = reach(&|part| Some(part.high? - part.value)).map(|r| most.min(value + r));
    merged.standard_error = reach(&|part| part.standard_error);
    (merged.degrees_of_freedom, merged.effective_size) = (None, None);
    merged.doubt =
        doubt.filter(|_| doubting >= Some(DOUBTING_SHARE) || merged.precision().is_none());
    merged
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "population: {}", self.population)?;
        self.figures
            .iter()
            .try_for_each(|(name, found)| match found {
                Ok(estimate) => writeln!(f, "{name}: {estimate:.4}"),
                Err(error) => writeln!(f, "{name}: {error}"),
            })
    }
}
