//! What a worker hands in, and how those of all workers become one estimate.

use serde::{Deserialize, Serialize};
use walkest::estimate::{Design, Draw, Sample, Scale, Series, WeightedNode};
use walkest::graph::{Crawl, Map};
use walkest::{Estimate, EstimateError, Survey};

use crate::Api;

/// A worker's chains. Nodes stand by id, since each worker numbers them in its own way.
#[derive(Debug, Serialize, Deserialize)]
pub struct Findings {
    /// Which accounts they are about.
    pub population: String,
    /// The names of the figures.
    pub figures: Vec<String>,
    /// The id and the weight of each draw, in order, after the burn-in.
    pub chains: Vec<Vec<(String, f64)>>,
    /// Each drawn node's value for each figure.
    values: Map<String, Vec<Option<f64>>>,
}

impl Findings {
    /// What `survey` drew, which must be by a walk.
    pub fn of<A: Api>(survey: &Survey<String, A::Profile>) -> Self {
        let mut values = Map::default();
        let mut visit = |&draw: &WeightedNode<'_, String, A::Profile>| {
            let node = survey.node(draw);
            values
                .entry(node.id().clone())
                .or_insert_with(|| A::FIGURES.iter().map(|(_, value)| value(node)).collect());
            (node.id().clone(), draw.weight)
        };
        let sample = survey.sample();
        let chains = sample
            .series()
            .iter()
            .map(|chain| chain.draws().iter().map(&mut visit).collect())
            .collect();
        // What one worker met is no part of the population that all of them share.
        let mut population = survey.population();
        population.met = Default::default();
        population.page_limit = survey.crawl().cache().page_limit();
        Self {
            population: format!("among {}, {population}", A::SCOPE),
            figures: A::FIGURES.iter().map(|(name, _)| (*name).into()).collect(),
            chains,
            values,
        }
    }
}

/// Estimates a figure from the chains of all workers, as if one survey had run them.
///
/// Each chain stays a series of its own, so the interval allows for how its draws hang together,
/// and for how the chains differ. An average of the workers' estimates would do neither.
///
/// # Errors
/// If nothing was drawn, or no draw has a value.
pub fn merge(workers: &[Findings], figure: usize) -> Result<Estimate, EstimateError> {
    let mut numbers = Crawl::<&str>::new();
    let (mut values, mut series) = (Map::default(), Vec::new());
    for worker in workers {
        for (id, row) in &worker.values {
            values.insert(numbers.intern(id), row.get(figure).copied().flatten());
        }
        for chain in &worker.chains {
            let draws = chain
                .iter()
                .map(|(id, weight)| Draw::new(numbers.intern(id), *weight));
            series.push(Series::of(Design::Chain, draws));
        }
    }
    Sample::new(Scale::Relative, series).mean(|draw| *values.get(&draw.node)?)
}
