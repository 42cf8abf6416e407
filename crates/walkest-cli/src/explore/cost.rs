//! Error against query cost, and the budget that a given error needs.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::Study;
use super::chart::{Axis, Chart, Line, Stroke, WIDE, chart, color};
use super::limits::MAX_REQUESTS;
use crate::Error;
use crate::comparison::{Contender, Score};
use crate::lab::Lab;
use crate::methods::MethodName;
use crate::runs::{self, Goals, Watch};
use crate::stat::Question;

/// Root mean squared errors, as shares of the truth, from the largest down.
pub(super) const TARGETS: &[f64] = &[0.2, 0.1, 0.05, 0.02, 0.01];
/// How many times the budget is halved, as long as it stays at [`LEAST_BUDGET`] or more.
const HALVINGS: u32 = 5;
const LEAST_BUDGET: u64 = 4;
/// How many times it is doubled, as long as the runs at one budget stay within [`MAX_REQUESTS`].
const DOUBLINGS: u32 = 2;
/// A forecast is the median of this many runs'.
const FORECASTS: u64 = 5;
/// The half-width of a 95% interval, in standard errors.
const Z: f64 = 1.96;
/// The share of runs that must give a value, for their error to say what a budget buys.
pub(super) const LEAST_VALUED: f64 = 0.9;
/// An error below this is rounding.
const EXACT: f64 = 1e-9;

/// The larger budgets at which `runs` runs may be made.
fn doubled(runs: u64, budget: u64) -> impl Iterator<Item = u64> {
    let budgets = (1..=DOUBLINGS).map(move |times| budget.saturating_mul(1 << times));
    budgets.filter(move |budget| budget.saturating_mul(runs) <= MAX_REQUESTS)
}

/// About how many requests a comparison of `runs` runs in all takes with its curves, at most.
pub(super) fn most_requests(runs: u64, budget: u64) -> u64 {
    runs * (2 * budget + doubled(runs, budget).sum::<u64>())
}

fn error(score: &Score) -> Option<f64> {
    let error = score.relative_rmse.or(score.ks);
    error.filter(|_| score.valued >= Some(LEAST_VALUED))
}

/// How one method's error falls with its budget.
pub(super) struct Curve {
    method: MethodName,
    is_biased: bool,
    /// The mean requests and the score on each statistic, at rising budgets.
    points: Vec<(f64, IndexMap<String, Score>)>,
    /// What the library foresees for each statistic and target, from the largest budget.
    forecasts: IndexMap<String, Vec<Option<u64>>>,
}

impl Curve {
    /// Each point has runs of its own: a method may plan by its budget, so a run that is cut short
    /// is not the run that a smaller budget would give.
    pub(super) fn measure(
        study: &Study<'_>,
        contender: &Contender,
        is_biased: bool,
    ) -> Result<Self, Error> {
        let (method, budget) = (contender.first.method, contender.mean_requests as u64);
        let truth = contender.truth.as_ref().unwrap_or(&study.comparison.truth);
        let goals = Goals {
            precision: None,
            ..study.goals.clone()
        };
        let measure = |budget| {
            let (lab, mut made) = (study.lab.with_budget(budget), Vec::new());
            runs::each(&lab, method, study.questions, &goals, |run| {
                made.push(run);
                Ok(())
            })?;
            let point = Contender::new(made, truth);
            Ok::<_, Error>(point.map(|point| (point.mean_requests, point.scores)))
        };
        let mut points = Vec::new();
        let halved = (1..=HALVINGS).rev().map(|times| budget >> times);
        for budget in halved.filter(|&budget| budget >= LEAST_BUDGET) {
            points.extend(measure(budget)?);
        }
        points.push((contender.mean_requests, contender.scores.clone()));

        let is_open = |points: &[(f64, IndexMap<String, Score>)]| {
            let is_met =
                |score| error(score).is_some_and(|error| TARGETS.iter().all(|&t| error <= t));
            !is_biased
                && points
                    .last()
                    .is_some_and(|(_, all)| !all.values().all(is_met))
        };
        let (all_runs, mut largest) = (study.comparison.methods.len() as u64 * goals.runs, budget);
        for budget in doubled(all_runs, budget) {
            if is_open(&points) {
                points.extend(measure(budget)?);
                largest = budget;
            }
        }
        let questions = if is_open(&points) {
            study.questions
        } else {
            &[]
        };
        Ok(Self {
            method,
            is_biased,
            forecasts: forecasts(
                &study.lab.with_budget(largest.max(1)),
                method,
                questions,
                &goals,
            )?,
            points,
        })
    }

    fn need(&self, stat: &str, target: usize) -> Option<Need> {
        let errors = self
            .points
            .iter()
            .map(|(requests, all)| (*requests, error(&all[stat])));
        let forecast = self.forecasts.get(stat).and_then(|all| all[target]);
        match Need::new(&Vec::from_iter(errors), TARGETS[target], forecast)? {
            Need::MoreThan(_) if self.is_biased => Some(Need::Biased),
            need => Some(need),
        }
    }

    fn line(&self, stat: &str) -> Line {
        let point = |(requests, all): &(f64, IndexMap<String, Score>)| {
            Some((
                *requests,
                error(&all[stat]).filter(|&error| error >= EXACT)?,
            ))
        };
        Line {
            label: self.method.to_string(),
            color: color(self.method as usize),
            stroke: Stroke::Marked,
            points: self.points.iter().filter_map(point).collect(),
        }
    }
}

/// For each statistic and target, the median forecast of a few runs, if most of them are reliable.
fn forecasts(
    lab: &Lab<'_>,
    method: MethodName,
    questions: &[Question],
    goals: &Goals,
) -> Result<IndexMap<String, Vec<Option<u64>>>, Error> {
    let count = if questions.is_empty() {
        0
    } else {
        FORECASTS.min(goals.runs)
    };
    let run = |index| Ok(runs::make(lab, method, index, questions, goals, Watch::Nothing)?.0);
    let surveys = (0..count).into_par_iter().map(run);
    let surveys: Vec<_> = surveys.collect::<Result<_, Error>>()?;
    let medians = |question: &Question| {
        let reliable = surveys
            .iter()
            .filter(|one| question.answer(lab.dataset(), one, None).reliable);
        let reliable = Vec::from_iter(reliable);
        let median = |target: &f64| {
            let foreseen = reliable
                .iter()
                .filter_map(|one| question.forecast(one, Some(Z * target)));
            let mut requests = Vec::from_iter(foreseen.map(|forecast| forecast.requests));
            requests.sort_unstable();
            (2 * requests.len() > surveys.len()).then(|| requests[requests.len() / 2])
        };
        (question.name().into(), TARGETS.iter().map(median).collect())
    };
    Ok(questions.iter().map(medians).collect())
}

/// The requests that bring the error down to a target.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "requests", rename_all = "kebab-case")]
enum Need {
    /// This budget is enough, and no smaller one has an error to go by.
    AtMost(f64),
    /// Between two budgets that were tried.
    Measured(f64),
    /// Past the largest budget, by the library's forecast.
    Forecast(f64),
    /// Past the largest budget, and no forecast agrees with that.
    MoreThan(f64),
    /// Past the largest budget, and more requests would not mend the method's bias.
    Biased,
}

impl Need {
    /// From requests and errors, by rising requests. The error must stay within the target, and a
    /// budget at which too few runs give a value has missed it.
    fn new(points: &[(f64, Option<f64>)], target: f64, forecast: Option<u64>) -> Option<Self> {
        let is_miss = |(_, error): &(f64, Option<f64>)| error.is_none_or(|error| error > target);
        let Some(last_miss) = points.iter().rposition(is_miss) else {
            return points.first().map(|&(requests, _)| Self::AtMost(requests));
        };
        let (requests, error) = points[last_miss];
        Some(match (error, points.get(last_miss + 1), forecast) {
            // A straight line on log axes.
            (Some(error), Some(&(enough, Some(less))), _) if less >= EXACT => Self::Measured(
                requests * (enough / requests).powf((error / target).ln() / (error / less).ln()),
            ),
            (_, Some(&(enough, _)), _) => Self::AtMost(enough),
            (_, None, Some(more)) if more as f64 > requests => Self::Forecast(more as f64),
            (_, None, _) => Self::MoreThan(requests),
        })
    }
}

/// What it costs to estimate one statistic.
#[derive(Serialize)]
pub(super) struct Plan {
    chart: Option<Chart>,
    /// For each method, what each of the [`TARGETS`] needs.
    needs: Vec<Vec<Option<Need>>>,
}

impl Plan {
    pub(super) fn new(stat: &str, curves: &[Curve]) -> Result<Self, Error> {
        let needs = |curve: &Curve| (0..TARGETS.len()).map(|at| curve.need(stat, at)).collect();
        let lines = curves.iter().map(|curve| curve.line(stat)).collect();
        let axes = (Axis::log("requests"), Axis::log("typical error").percent());
        Ok(Self {
            chart: chart(WIDE, axes.0, axes.1, lines)?,
            needs: curves.iter().map(needs).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Need;

    #[test]
    fn a_budget_is_read_off_the_curve_or_is_the_librarys_forecast() {
        let points = [(100.0, Some(0.4)), (400.0, Some(0.2)), (1600.0, Some(0.1))];
        let need = |target, forecast| Need::new(&points, target, forecast).unwrap();
        assert_eq!(need(0.5, None), Need::AtMost(100.0));
        assert!(matches!(need(0.25, Some(9)), Need::Measured(n) if (n - 256.0).abs() < 1e-6));
        assert_eq!(need(0.05, Some(3000)), Need::Forecast(3000.0));
        assert_eq!(need(0.05, Some(1500)), Need::MoreThan(1600.0));
        assert_eq!(need(0.05, None), Need::MoreThan(1600.0));
        assert_eq!(Need::new(&[], 0.1, None), None);
    }

    #[test]
    fn a_lucky_dip_or_a_budget_that_gives_no_value_is_not_enough() {
        let need = |second| {
            let points = [(100.0, Some(0.01)), (200.0, second), (400.0, Some(0.1))];
            Need::new(&points, 0.1, None).unwrap()
        };
        assert_eq!(need(Some(0.2)), Need::Measured(400.0));
        assert_eq!(need(None), Need::AtMost(400.0));
    }
}
