//! Several methods beside the truth.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use walkest::diagnostics::{kolmogorov_smirnov, kullback_leibler};

use crate::Error;
use crate::finding::Finding;
use crate::lab::Lab;
use crate::methods::MethodName;
use crate::output::{Table, number};
use crate::population::Scope;
use crate::runs::{self, Goals, Run};
use crate::stat::Question;

/// The result of `compare`. It prints as its tables, and is its JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Comparison {
    /// The dataset's name.
    pub(crate) graph: String,
    /// Which part of the graph is described, unless that is all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) population: Option<String>,
    /// The runs of each method.
    pub(crate) runs: u64,
    /// The exact value of each statistic, by name.
    pub(crate) truth: IndexMap<String, Finding>,
    /// How each method did.
    pub(crate) methods: Vec<Contender>,
}

/// How one method did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Contender {
    /// Its first run.
    #[serde(flatten)]
    pub(crate) first: Run,
    /// The mean of its runs' requests.
    pub(crate) mean_requests: f64,
    /// The mean of the hours that they take at a service's rate limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mean_hours: Option<f64>,
    /// The mean of their times on the simulated clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mean_elapsed: Option<f64>,
    /// What it is scored against, if it reaches fewer nodes than another method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) truth: Option<IndexMap<String, Finding>>,
    /// How close all its runs came, for each statistic.
    pub(crate) scores: IndexMap<String, Score>,
}

/// How close some runs came to the truth. What does not apply is `None`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Score {
    /// The share of runs that gave a value. The mean and the errors are of those alone.
    pub(crate) valued: Option<f64>,
    /// The mean of the estimates.
    pub(crate) mean: Option<f64>,
    /// The root of the mean squared error, as a share of the truth.
    pub(crate) relative_rmse: Option<f64>,
    /// The share of runs whose interval is marked reliable.
    pub(crate) reliable: Option<f64>,
    /// The share of those intervals that hold the truth.
    pub(crate) coverage: Option<f64>,
    /// A distribution's mean Kullback-Leibler divergence from the truth.
    pub(crate) kl: Option<f64>,
    /// A distribution's mean Kolmogorov-Smirnov distance from the truth.
    pub(crate) ks: Option<f64>,
    /// The mean share of the true top list that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) recall: Option<f64>,
}

fn mean(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let (sum, count) = values
        .flatten()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    Some(sum / count).filter(|mean: &f64| mean.is_finite())
}

/// The shares of a distribution by bin. A method that corrects itself can give one below zero.
fn shares(finding: &Finding) -> Vec<f64> {
    let mut shares = vec![0.0; finding.bins.last().map_or(0, |bin| bin.index + 1)];
    for bin in &finding.bins {
        shares[bin.index] = bin.share.value.unwrap_or(0.0).max(0.0);
    }
    shares
}

impl Score {
    fn new(findings: &[&Finding], truth: &Finding) -> Self {
        let over = |figure: &dyn Fn(&Finding) -> Option<f64>| {
            mean(findings.iter().map(|found| figure(found)))
        };
        let holds = |found: &Finding| {
            // Two exact figures may have been summed in different orders.
            let (truth, slack) = (truth.value?, truth.value?.abs() * 1e-12);
            Some(f64::from(
                found.low? - slack <= truth && truth <= found.high? + slack,
            ))
        };
        let true_shares = shares(truth);
        Self {
            valued: over(&|found| Some(f64::from(found.value.is_some() || !found.bins.is_empty()))),
            mean: over(&|found| found.value),
            relative_rmse: over(&|found| Some((found.value? / truth.value? - 1.0).powi(2)))
                .map(f64::sqrt),
            reliable: over(&|found| Some(f64::from(found.reliable))),
            coverage: over(&|found| holds(found).filter(|_| found.reliable)),
            recall: over(&|found| found.top.as_ref()?.recall(truth.top.as_ref()?)),
            kl: over(&|found| kullback_leibler(&shares(found), &true_shares).ok()),
            ks: over(&|found| kolmogorov_smirnov(&shares(found), &true_shares).ok()),
        }
    }
}

impl Contender {
    /// Scores the runs of one method, unless there are none.
    pub(crate) fn new(made: Vec<Run>, truth: &IndexMap<String, Finding>) -> Option<Self> {
        let score = |(name, truth): (&String, _)| {
            let findings: Vec<_> = made.iter().map(|run| &run.estimates[name]).collect();
            (name.clone(), Score::new(&findings, truth))
        };
        Some(Self {
            mean_requests: mean(made.iter().map(|run| Some(run.requests as f64)))?,
            mean_hours: mean(made.iter().map(|run| run.time.hours)),
            mean_elapsed: mean(made.iter().map(|run| Some(run.time.elapsed? as f64))),
            truth: None,
            scores: truth.iter().map(score).collect(),
            first: made.into_iter().next()?,
        })
    }
}

impl Comparison {
    /// Runs each method, from the same starts and seeds, and takes a census for the truth.
    ///
    /// # Errors
    /// As for [`runs::each`].
    pub(crate) fn new(
        lab: &Lab<'_>,
        methods: &[MethodName],
        questions: &[Question],
        goals: &Goals,
    ) -> Result<Self, Error> {
        let mut all = Vec::new();
        for &method in methods {
            let mut made = Vec::new();
            runs::each(lab, method, questions, goals, |run| {
                made.push(run);
                Ok(())
            })?;
            all.push(made);
        }
        let scope_of = |made: &[Run]| made.first().map_or(Scope::Reached, |run| run.scope);
        let occurs = |scope| all.iter().any(|made| scope_of(made) == scope);
        let scope = if occurs(Scope::All) {
            Scope::All
        } else {
            Scope::Reached
        };
        let truth = lab.truth(scope, questions)?;
        let narrower = (scope == Scope::All && occurs(Scope::Reached))
            .then(|| lab.truth(Scope::Reached, questions))
            .transpose()?;
        let contender = |made: Vec<Run>| {
            let own = narrower.as_ref().filter(|_| scope_of(&made) != scope);
            Some(Contender {
                truth: own.cloned(),
                ..Contender::new(made, own.unwrap_or(&truth))?
            })
        };
        let methods = all.into_iter().filter_map(contender).collect();
        Ok(Self {
            graph: lab.dataset().name.clone(),
            population: lab.part(scope),
            runs: goals.runs,
            truth,
            methods,
        })
    }

    /// A row for each method, and a column for each statistic.
    fn overview(&self) -> Table {
        let mut columns = vec![
            ["method".into(), "truth".into()]
                .into_iter()
                .chain(self.methods.iter().map(|m| m.first.method.to_string()))
                .collect(),
            self.column("requests".into(), String::new(), |method| {
                Some(method.mean_requests.round())
            }),
        ];
        let mut add_time = |head: &str, time: fn(&Contender) -> Option<f64>| {
            if self.methods.iter().any(|method| time(method).is_some()) {
                columns.push(self.column(head.into(), String::new(), time));
            }
        };
        add_time("hours", |method| method.mean_hours);
        add_time("elapsed", |method| method.mean_elapsed);
        for (name, truth) in &self.truth {
            match name.split_once(':').filter(|_| !truth.bins.is_empty()) {
                Some((_, column)) => columns.extend([
                    self.column(format!("KL:{column}"), number(0.0), |method| {
                        method.scores[name].kl
                    }),
                    self.column(format!("KS:{column}"), number(0.0), |method| {
                        method.scores[name].ks
                    }),
                ]),
                None if truth.top.is_some() => {
                    let recall = |method: &Contender| method.scores[name].recall;
                    columns.push(self.column(format!("recall:{name}"), number(1.0), recall));
                }
                None => columns.push(self.column(name.clone(), number(truth.value), |method| {
                    method.scores[name].mean
                })),
            }
        }
        let mut table = Table::default();
        (0..columns[0].len()).for_each(|row| table.row(columns.iter().map(|column| &column[row])));
        table
    }

    fn column(
        &self,
        head: String,
        truth: String,
        figure: impl Fn(&Contender) -> Option<f64>,
    ) -> Vec<String> {
        [head, truth]
            .into_iter()
            .chain(self.methods.iter().map(|method| number(figure(method))))
            .collect()
    }

    /// One run's intervals, or the errors and coverage of many.
    fn detail(&self, name: &str) -> Table {
        let percent = |share: Option<f64>| {
            share.map_or(number(None), |share| format!("{:.1}%", 100.0 * share))
        };
        let mut table = Table::default();
        match self.runs {
            1 => table.row([name, "error", "estimate", "95% low", "95% high", "verdict"]),
            _ => table.row([name, "RMSE", "mean", "reliable", "of those, hold the truth"]),
        }
        for method in &self.methods {
            let score = &method.scores[name];
            let rest = match self.runs {
                1 => method.first.estimates[name].cells().to_vec(),
                _ => vec![
                    number(score.mean),
                    percent(score.reliable),
                    percent(score.coverage),
                ],
            };
            table.row(
                [
                    method.first.method.to_string(),
                    percent(score.relative_rmse),
                ]
                .into_iter()
                .chain(rest),
            );
        }
        table
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = match self.runs {
            1 => "one run".into(),
            runs => format!("the mean of {runs} runs"),
        };
        writeln!(
            f,
            "{}: {runs} of each method",
            crate::output::printable(&self.graph)
        )?;
        if let Some(part) = &self.population {
            writeln!(
                f,
                "The figures describe {}.",
                crate::output::printable(part)
            )?;
        }
        let narrower = Vec::from_iter(self.methods.iter().filter(|method| method.truth.is_some()));
        if let Some(part) = narrower.first().and_then(|m| m.first.population.as_ref()) {
            let names = Vec::from_iter(narrower.iter().map(|m| m.first.method.to_string()));
            let (names, part) = (names.join(", "), crate::output::printable(part));
            writeln!(
                f,
                "Those of {names} describe {part}, and are scored against that."
            )?;
        }
        write!(f, "\n{}", self.overview())?;
        for (name, truth) in self
            .truth
            .iter()
            .filter(|(_, truth)| truth.low != truth.high)
        {
            let [_, low, high, _] = truth.cells();
            writeln!(
                f,
                "The true {} is known only to lie from {low} to {high}.",
                crate::output::printable(name)
            )?;
        }
        let mut figures = self
            .truth
            .iter()
            .filter(|(_, truth)| truth.bins.is_empty() && truth.top.is_none());
        figures.try_for_each(|(name, _)| write!(f, "\n{}", self.detail(name)))
    }
}
