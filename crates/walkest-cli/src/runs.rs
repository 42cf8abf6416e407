//! Independent runs of a method, and what each found.

use std::sync::Arc;

use indexmap::IndexMap;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use walkest::estimate::{Sample, WeightedNode};
use walkest::graph::Tally;
use walkest::{Event, Stop, Survey};

use crate::api::Time;
use crate::finding::Finding;
use crate::lab::Lab;
use crate::labels::Costly;
use crate::methods::MethodName;
use crate::population::Scope;
use crate::stat::Question;
use crate::{Error, progress};

/// Runs are made this many at a time, on all cores, and reported in order.
const BATCH: u64 = 64;
const MAX_RUNS: u64 = 1_000_000;

/// What to estimate, how closely and how many times.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Estimates")]
pub(crate) struct Goals {
    /// The statistics, by name.
    #[arg(long = "stat", value_name = "S", help = format!("What to estimate; repeatable. One of {}", crate::stat::FORMS.join(", ")))]
    pub(crate) stats: Vec<String>,
    /// Stop once every 95% interval is within R of its value; 0.05 is 5%
    #[arg(long, value_name = "R", value_parser = share, allow_negative_numbers = true)]
    pub(crate) precision: Option<f64>,
    /// Make R independent runs on one load of the graph
    #[arg(long, value_name = "R", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    pub(crate) runs: u64,
    #[command(flatten)]
    pub(crate) costly: Costly,
    /// Whether each finding says what a narrower interval would cost.
    #[arg(skip)]
    pub(crate) forecasts: bool,
    /// Follows the runs from another thread.
    #[arg(skip)]
    pub(crate) meter: Arc<progress::Meter>,
}

/// Reads `0.05` or `5%`.
fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse().map(|number: f64| number / whole).ok();
    share
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("give a share above 0 and at most 1, such as 0.05 or 5%")
}

impl Default for Goals {
    fn default() -> Self {
        Self {
            stats: Vec::new(),
            precision: None,
            runs: 1,
            costly: Costly::default(),
            forecasts: false,
            meter: Arc::default(),
        }
    }
}

/// What one run found. It is one line of `estimate --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Run {
    /// The method.
    pub(crate) method: MethodName,
    /// The requests that it made.
    pub(crate) requests: u64,
    /// How long they take.
    #[serde(flatten)]
    pub(crate) time: Time,
    /// Why it stopped.
    pub(crate) stopped: String,
    /// A finding for each statistic, by name.
    pub(crate) estimates: IndexMap<String, Finding>,
    /// How far it reached.
    #[serde(skip)]
    pub(crate) scope: Scope,
    /// Which part of the graph the findings describe, unless that is all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) population: Option<String>,
    /// What it met, where nodes may be private or lists come in pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) met: Option<Tally>,
    /// How Walk-Estimate's walks went, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) walks: Option<String>,
}

/// Who follows a run as it goes.
pub(crate) enum Watch<'a> {
    Nothing,
    Bar(&'a ProgressBar),
    Events(&'a mut (dyn FnMut(Event<u32>) + Send)),
}

/// Makes one run. It is the same run, whoever watches.
pub(crate) fn make(
    lab: &Lab<'_>,
    method: MethodName,
    index: u64,
    questions: &[Question],
    goals: &Goals,
    watch: Watch<'_>,
) -> Result<(Survey<u32>, (Stop, Time)), Error> {
    goals.meter.start(lab.budget().unwrap_or(0))?;
    let stats = questions.iter().filter_map(Question::stat);
    let mut survey = (questions.iter()).fold(lab.survey(method, index), |survey, q| q.plan(survey));
    let mut runner = survey.runner();
    if let Some(precision) = goals.precision {
        runner = stats.fold(runner, |runner, stat| runner.until(stat, precision));
    }
    let runner = match watch {
        Watch::Nothing => runner,
        Watch::Bar(bar) => runner.on_progress(|survey| bar.set_position(survey.requests())),
        Watch::Events(listener) => runner.on_event(listener),
    };
    let ending = lab.run(method, runner)?;
    Ok((survey, ending))
}

/// What a survey's estimates come from: every node once if it has them all, or else its draws.
pub(crate) fn evidence(survey: &Survey<u32>) -> Sample<WeightedNode<'_, u32>> {
    let evidence = survey.evidence();
    evidence.census().unwrap_or_else(|| evidence.sample())
}

/// Makes each run of `method`, and gives `report` what it found, in order.
///
/// # Errors
/// As for [`Lab::run`], and the first error of `report`.
pub(crate) fn each(
    lab: &Lab<'_>,
    method: MethodName,
    questions: &[Question],
    goals: &Goals,
    mut report: impl FnMut(Run) -> Result<(), Error>,
) -> Result<(), Error> {
    if goals.precision.is_some() && questions.iter().all(|question| question.stat().is_none()) {
        return Err(Error::refused(
            "--precision needs a statistic that is one number, not a distribution or a list",
        ));
    }
    let labels = (goals.costly).labels(lab.dataset(), questions, goals.precision.is_some())?;
    let is_single = goals.runs == 1;
    let bar = progress::bar(
        method,
        if is_single {
            lab.budget()
        } else {
            Some(goals.runs)
        },
    );
    let parts = IndexMap::from([Scope::Reached, Scope::All].map(|scope| (scope, lab.part(scope))));
    let one = |index: u64| {
        let watch = if is_single && !bar.is_hidden() {
            Watch::Bar(&bar)
        } else {
            Watch::Nothing
        };
        let (survey, (stop, time)) = make(lab, method, index, questions, goals, watch)?;
        let (stopped, scope) = (stop.to_string(), lab.scope(method, &survey));
        let mut estimates = Question::answers(questions, lab.dataset(), &survey, labels.as_ref());
        if goals.forecasts {
            for (question, finding) in questions.iter().zip(estimates.values_mut()) {
                if finding.labels.is_none() {
                    finding.forecast = question.forecast(&survey, goals.precision);
                }
            }
        }
        let run = Run {
            method,
            requests: survey.requests(),
            time,
            stopped,
            estimates,
            scope,
            population: parts[&scope].clone(),
            walks: survey
                .walk_estimate_report()
                .map(|report| report.to_string()),
            met: lab.hides().then(|| survey.population().met),
        };
        bar.inc(1);
        Ok(run)
    };
    for first in (0..goals.runs).step_by(BATCH as usize) {
        let batch: Vec<Result<Run, Error>> = (first..goals.runs.min(first + BATCH))
            .into_par_iter()
            .map(one)
            .collect();
        bar.suspend(|| batch.into_iter().try_for_each(|made| report(made?)))?;
    }
    Ok(())
}
