//! The hard suite: inputs on which a survey is easily wrong, and how often it then claims to be right.

pub(crate) mod graphs;
mod kinds;

use std::convert::Infallible;
use std::error::Error;
use std::rc::Rc;

use walkest::{Answer, Estimate, Method, Stat, Survey};

pub use kinds::{KINDS, Kind};

use crate::Dataset;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A statistic, by name, with its true value. The profile of a node is one flag.
type Figure = (&'static str, Stat<'static, u32, bool>, f64);

/// One way of surveying one network.
pub struct Case {
    /// The network and the settings.
    pub name: String,
    data: Rc<Dataset>,
    fetch: Rc<dyn Fn(u32) -> Answer<u32, bool>>,
    method: Method,
    chains: usize,
    budget: u64,
    figures: Vec<Figure>,
}

/// How one figure fared over the runs of a [`Case`].
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// The figure's name.
    pub figure: &'static str,
    /// The runs made.
    pub runs: usize,
    /// Those that gave an estimate with no doubt.
    pub reliable: usize,
    /// Those of them whose interval missed the truth. Their share of all runs is the *false trust*.
    pub wrong: usize,
    /// The runs whose interval, reliable or not, ended under the truth.
    pub under: usize,
}

impl Outcome {
    fn add(&mut self, estimate: Option<Estimate>, truth: f64) {
        self.runs += 1;
        let Some(estimate) = estimate else {
            return;
        };
        // An exact figure may miss the truth by its last digit.
        let holds = estimate.contains(truth) || (estimate.value / truth - 1.0).abs() < 1e-9;
        self.reliable += usize::from(estimate.is_reliable());
        self.wrong += usize::from(estimate.is_reliable() && !holds);
        self.under += usize::from(!holds && estimate.high < Some(truth));
    }
}

impl Case {
    /// The survey of the run with this seed, which starts from a uniform node that is public.
    ///
    /// # Errors
    /// If no start will do.
    pub fn survey(&self, seed: u64) -> Result<Survey<u32, bool>> {
        let from = |attempt: u64| {
            let survey = Survey::new(self.data.start(seed ^ attempt << 40).0).seed(seed);
            let survey = survey.method(self.method.clone()).chains(self.chains);
            let mut survey = survey.budget(self.budget);
            let stop = survey.run(|request| Ok::<_, Infallible>((self.fetch)(request.id)));
            stop.ok().map(|_| survey)
        };
        Ok((0..100).find_map(from).ok_or("no start will do")?)
    }

    /// Makes a run for each seed, and gives an outcome for each figure.
    ///
    /// # Errors
    /// As for [`survey`](Self::survey).
    pub fn run(&self, seeds: std::ops::Range<u64>) -> Result<Vec<Outcome>> {
        let blank = |&(figure, ..): &Figure| Outcome {
            figure,
            ..Outcome::default()
        };
        let mut outcomes: Vec<_> = self.figures.iter().map(blank).collect();
        for seed in seeds {
            let survey = self.survey(seed)?;
            let evidence = survey.evidence();
            for (outcome, (_, stat, truth)) in outcomes.iter_mut().zip(&self.figures) {
                outcome.add(evidence.estimate(stat).ok(), *truth);
            }
        }
        Ok(outcomes)
    }

    /// The network.
    pub fn data(&self) -> &Dataset {
        &self.data
    }
}

impl std::fmt::Debug for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
