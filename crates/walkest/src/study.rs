//! The steps of a study that follow the first estimates.

use std::fmt;

use walkest_estimate::{Estimate, EstimateError, Replicates, SecondPhase, Top};
use walkest_graph::Key;

use crate::population::Population;
use crate::survey::Survey;
use crate::tasks::Kind;

/// # A whole study
///
/// The [evidence](Self::evidence) has more: groups, regressions, links and calibration.
impl<K: Key, P> Survey<K, P> {
    /// Selects `count` nodes for a costly label. Until the survey runs again, or once it is
    /// restored, the same count gives the same nodes.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use walkest::{Survey, graph::generate};
    ///
    /// let network = generate::social(20_000, 1)?;
    /// let classify = |id: u32| network.people[id as usize].bot;
    /// let mut survey = Survey::new(0).budget(1000);
    /// survey.run_on(&network.graph)?;
    ///
    /// let phase = survey.select(300)?;
    /// let labels: HashMap<_, _> = phase.nodes().map(|n| (*n.id(), classify(*n.id()))).collect();
    /// println!("bots: {}", phase.mean(|node| labels.get(node.id()).copied())?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `count` is 0, or there are no samples yet.
    pub fn select(&self, count: usize) -> Result<SecondPhase<'_, K, P>, EstimateError> {
        self.evidence().select(count, self.settings.seed)
    }

    /// Sets aside requests for the [`top`](Self::top) list, as many as the method gets. They learn
    /// the degrees of the nodes that the most lists name.
    #[must_use]
    pub fn plan_for_top(mut self) -> Self {
        self.tasks.add(Kind::Hubs);
        self
    }

    /// The [`count` nodes of largest degree](crate::Evidence::top) that were seen. Any crawl meets
    /// many of them, and one that [plans for them](Self::plan_for_top) nearly all.
    ///
    /// # Errors
    /// If `count` is 0, or nothing has been fetched.
    pub fn top(&self, count: usize) -> Result<Top<'_, K, P>, EstimateError>
    where
        K: Ord,
    {
        self.evidence().top(count)
    }

    /// The sample with replicate weights, from which R or pandas give the standard errors to about 2%.
    ///
    /// # Errors
    /// If there are no samples yet.
    pub fn replicates(&self) -> Result<Replicates<'_, K, P>, EstimateError> {
        self.evidence().replicates()
    }

    /// How the survey was made, as text for a paper's methods section.
    pub fn summary(&self) -> MethodsSummary {
        let (evidence, (method, papers)) = (self.evidence(), self.settings.method.citation());
        let census = evidence.census();
        MethodsSummary {
            population: self.population(),
            method,
            papers,
            seed: self.settings.seed,
            starts: self.settings.starts.len(),
            requests: self.requests(),
            spent: self.spent(),
            burn_in: evidence.burn_in(),
            is_census: census.is_some(),
            doubt: census.unwrap_or_else(|| evidence.sample()).doubt(),
            estimates: Vec::new(),
        }
    }
}

/// How a survey was made: its population, method, seed, cost and doubts, the version of this library,
/// and the papers to cite. It prints as paragraphs. Get one from [`Survey::summary`].
#[derive(Debug, Clone)]
pub struct MethodsSummary {
    population: Population,
    method: String,
    papers: &'static [&'static str],
    seed: u64,
    starts: usize,
    requests: u64,
    spent: u64,
    burn_in: f64,
    is_census: bool,
    doubt: Option<crate::Doubt>,
    estimates: Vec<(String, Estimate)>,
}

impl MethodsSummary {
    /// Also reports this estimate, with its interval, its standard error and any doubt of its own.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, estimate: Estimate) -> Self {
        self.estimates.push((name.into(), estimate));
        self
    }
}

impl fmt::Display for MethodsSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (version, met) = (env!("CARGO_PKG_VERSION"), self.population.met);
        write!(f, "The population is {}. ", self.population)?;
        write!(
            f,
            "It was sampled with walkest {version} by {}",
            self.method
        )?;
        match self.starts {
            _ if !self.population.connected => {}
            1 => write!(f, ", from one start")?,
            starts => write!(f, ", from {starts} starts")?,
        }
        write!(
            f,
            ", with the seed {}. The crawl made {} requests",
            self.seed, self.requests
        )?;
        if self.spent != self.requests {
            write!(f, " at a total price of {}", self.spent)?;
        }
        write!(
            f,
            ", read {} lists whole, and saw {} ids. ",
            met.listed, met.seen
        )?;
        if self.burn_in > 0.0 {
            let percent = 100.0 * self.burn_in;
            write!(
                f,
                "A further {percent}% of each walk was dropped as burn-in. "
            )?;
        }
        f.write_str(match self.is_census {
            true => "The whole population was fetched, so the crawl adds no sampling error. ",
            false => "Standard errors are by linearisation, and allow for the sampling design. ",
        })?;
        match self.doubt {
            Some(doubt) => writeln!(f, "No estimate is reliable: {doubt}.")?,
            None => writeln!(f, "The checks of the sample as a whole raised no doubt.")?,
        }
        for (place, (name, estimate)) in self.estimates.iter().enumerate() {
            write!(f, "{}- {name}: ", if place == 0 { "\n" } else { "" })?;
            fmt::Display::fmt(estimate, f)?;
            if let Some((error, freedom)) = estimate.standard_error.zip(estimate.degrees_of_freedom)
            {
                let digits = f.precision().unwrap_or(3);
                write!(
                    f,
                    "; standard error {error:.digits$} on {freedom:.0} degrees of freedom"
                )?;
            }
            writeln!(f)?;
        }
        if !self.papers.is_empty() {
            writeln!(f, "\nThe method follows: {}.", self.papers.join("; "))?;
        }
        Ok(())
    }
}
