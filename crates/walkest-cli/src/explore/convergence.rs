//! The trace, Geweke and R-hat plots of one run.

use plotters::style::RGBColor;
use serde::Serialize;
use walkest::diagnostics::{Moments, geweke, rhat};
use walkest::estimate::{Design, Series};
use walkest::{Node, Survey};

use super::Study;
use super::chart::{Axis, Chart, Line, NARROW, Stroke, TRUTH, chart, color};
use crate::Error;
use crate::stat;

/// The most points in a trace.
const BLOCKS: usize = 150;
/// How many times along a run it is tested.
const LOOKS: usize = 20;
/// The fewest draws of a chain that are worth a test.
const LEAST_DRAWS: usize = 20;
/// More lines than this cannot be told apart. R-hat still takes in every chain.
const MOST_LINES: usize = 8;
const DRAWN: RGBColor = RGBColor(175, 183, 196);

#[derive(Serialize)]
pub(super) struct Convergence {
    /// The statistic that the plots follow.
    stat: String,
    /// Whether they follow only the walks that the method makes beside its other draws.
    partial: bool,
    /// The draws behind each point of the trace.
    block: usize,
    trace: Option<Chart>,
    geweke: Option<Chart>,
    rhat: Option<Chart>,
}

/// A chain's values, each with its weight.
type Chain = Vec<(f64, f64)>;
type Draw<'a> = (Node<'a, u32>, f64);
type Points = Vec<(f64, f64)>;

/// The run's walks, or else its other series of draws; and whether the sample has more to it.
fn draws(survey: &Survey<u32>) -> (Vec<Vec<Draw<'_>>>, bool) {
    let evidence = survey.evidence();
    let (sample, walks) = (evidence.sample(), evidence.fetched_sample());
    let series = walks.series().iter().map(|one| one.draws().iter());
    let pairs = series.map(|draws| draws.map(|draw| (draw.node, draw.weight)).collect());
    let is_walk = |one: &Series<_>| one.design() == Design::Chain;
    let has_more = walks.series().iter().all(is_walk) && !sample.series().iter().all(is_walk);
    (pairs.collect(), has_more)
}

/// The weighted mean of the draws so far, after each block of them.
fn running_mean(chain: &[(f64, f64)], block: usize) -> Points {
    let mut moments = Moments::new();
    let point = |(count, draws): (usize, &[(f64, f64)])| {
        for &(value, weight) in draws {
            moments.push_weighted(value, weight);
        }
        Some(((count * block) as f64, moments.mean().ok()?))
    };
    (1..)
        .zip(chain.chunks_exact(block))
        .filter_map(point)
        .collect()
}

/// The numbers of draws after which a chain of this length is tested.
fn looks(length: usize) -> impl Iterator<Item = usize> {
    let looks = (1..=LOOKS).map(move |look| length * look / LOOKS);
    looks.filter(|&draws| draws >= LEAST_DRAWS)
}

/// A line for each of the first chains. If there is just one, it has this label.
fn lines(curves: impl ExactSizeIterator<Item = Points>, label: &str) -> Vec<Line> {
    let is_single = curves.len() == 1;
    let line = |(index, points)| Line {
        label: if is_single {
            label.into()
        } else {
            format!("chain {}", index + 1)
        },
        color: color(index),
        stroke: Stroke::Solid,
        points,
    };
    curves.take(MOST_LINES).enumerate().map(line).collect()
}

/// Draws `lines`, with a dashed one at each of `levels`.
fn plot(
    axis: Axis,
    mut lines: Vec<Line>,
    label: &str,
    levels: &[f64],
) -> Result<Option<Chart>, Error> {
    let draws = lines
        .iter()
        .flat_map(|line| &line.points)
        .map(|point| point.0);
    let ends = draws.clone().reduce(f64::min).zip(draws.reduce(f64::max));
    let Some((left, right)) = ends.filter(|(left, right)| left < right) else {
        return Ok(None);
    };
    lines.extend(levels.iter().zip([label, ""]).map(|(&level, label)| Line {
        label: label.into(),
        color: TRUTH,
        stroke: Stroke::Dashed,
        points: vec![(left, level), (right, level)],
    }));
    chart(NARROW, Axis::linear("draws"), axis, lines)
}

/// The first chain's values as they were drawn, behind each chain's estimate so far.
fn trace(chains: &[Chain], block: usize, truth: Option<f64>) -> Result<Option<Chart>, Error> {
    let plain = |draws: &[(f64, f64)]| draws.iter().map(|draw| draw.0).sum::<f64>() / block as f64;
    let blocks = (1..).zip(
        chains
            .iter()
            .take(1)
            .flat_map(|chain| chain.chunks_exact(block)),
    );
    let points: Points = blocks
        .map(|(count, draws)| ((count * block) as f64, plain(draws)))
        .collect();
    let values = || points.iter().map(|point| point.1).chain(truth);
    let is_skewed = values()
        .reduce(f64::min)
        .is_some_and(|least| least > 0.0 && values().any(|value| value > 20.0 * least));
    let axis = if is_skewed { Axis::log } else { Axis::linear };
    let mut all = vec![Line {
        label: "as drawn".into(),
        color: DRAWN,
        stroke: Stroke::Thin,
        points,
    }];
    all.extend(lines(
        chains.iter().map(|chain| running_mean(chain, block)),
        "weighted, so far",
    ));
    plot(axis("value"), all, "the truth", truth.as_slice())
}

impl Convergence {
    /// Follows the first statistic that is a mean or a share, or else the mean degree.
    pub(super) fn new(study: &Study<'_>, survey: &Survey<u32>) -> Result<Self, Error> {
        let dataset = study.lab.dataset();
        let followed = study.questions.iter().find_map(|question| {
            Some((question.name(), stat::averaged(dataset, question.name())?))
        });
        let degree: stat::Values = Box::new(|node: Node<'_, u32>| Some(node.degree() as f64));
        let (stat, value) = followed.unwrap_or(("mean:degree", degree));
        let valued = |(node, weight): Draw<'_>| Some((value(node)?, weight));
        let (chains, partial) = draws(survey);
        let chains: Vec<Chain> = chains
            .into_iter()
            .map(|chain| chain.into_iter().filter_map(valued).collect())
            .collect();
        let longest = chains.iter().map(Vec::len).max().unwrap_or(0);
        let block = longest.div_ceil(BLOCKS).max(1);

        // A weighted mean settles when these terms do, whatever the raw values do.
        let centre = survey.mean(&value).map_or(0.0, |mean| mean.value);
        let term = |&(value, weight): &(f64, f64)| weight * (value - centre);
        let terms: Vec<Vec<f64>> = chains
            .iter()
            .map(|chain| chain.iter().map(term).collect())
            .collect();
        let drift = terms.iter().map(|chain| {
            let point = |draws| Some((draws as f64, geweke(&chain[..draws]).ok()?));
            looks(chain.len()).filter_map(point).collect()
        });
        let spread = looks(terms.iter().map(Vec::len).min().unwrap_or(0)).filter_map(|draws| {
            let heads: Vec<&[f64]> = terms.iter().map(|chain| &chain[..draws]).collect();
            Some((draws as f64, rhat(&heads).ok()?))
        });
        let spread = lines([spread.collect()].into_iter(), "");
        let truth = study.comparison.truth.get(stat);
        Ok(Self {
            stat: stat.into(),
            partial,
            block,
            trace: trace(&chains, block, truth.and_then(|truth| truth.value))?,
            geweke: plot(
                Axis::linear("z"),
                lines(drift, ""),
                "settled between the lines",
                &[-1.96, 1.96],
            )?,
            rhat: plot(
                Axis::linear("R-hat"),
                spread,
                "settled below the line",
                &[1.02],
            )?,
        })
    }
}
