//! The first run of one method, in detail.

use clap::ValueEnum;
use serde::Serialize;
use walkest::Survey;
use walkest::graph::Status;

use super::Study;
use super::chart::{Axis, Chart, Line, Stroke, TRUTH, WIDE, chart, color, css};
use super::convergence::Convergence;
use super::replay::{Recording, Replay};
use crate::finding::is_bias;
use crate::methods::MethodName;
use crate::runs::{self, Watch};
use crate::{Error, output};

/// The degrees at which a distribution is drawn are this many, evenly spaced on a log axis.
const DEGREE_STEPS: i32 = 32;
const FETCHED: plotters::style::RGBColor = plotters::style::RGBColor(224, 43, 43);

/// What `--help` says of a method.
pub(super) fn about(method: MethodName) -> Option<String> {
    Some(method.to_possible_value()?.get_help()?.to_string())
}

#[derive(Serialize)]
pub(super) struct Portrait {
    pub(super) method: MethodName,
    /// Whether it leaves its bias in.
    pub(super) biased: bool,
    about: Option<String>,
    color: String,
    /// Its estimate of the mean degree.
    mean_degree: Option<f64>,
    degrees: Option<Chart>,
    convergence: Convergence,
    replay: Replay,
    /// What `walkest sample` prints.
    sample: String,
}

impl Portrait {
    /// Makes the run again with a listener. `degrees` are the population's, in rising order.
    pub(super) fn new(
        study: &Study<'_>,
        method: MethodName,
        degrees: &[usize],
    ) -> Result<Self, Error> {
        let dataset = study.lab.dataset();
        let mut recording = Recording::default();
        let watch = Watch::Events(&mut |event| recording.push(event));
        let (survey, _) = runs::make(study.lab, method, 0, study.questions, study.goals, watch)?;
        let mut sample = Vec::new();
        output::sample_csv(&mut sample, &dataset.names, &runs::evidence(&survey))?;
        Ok(Self {
            method,
            biased: is_bias(survey.sample().doubt()),
            about: about(method),
            color: css(color(method as usize)),
            mean_degree: survey
                .mean(|node| node.degree())
                .ok()
                .map(|mean| mean.value),
            degrees: degree_chart(&survey, method, degrees)?,
            convergence: Convergence::new(study, &survey)?,
            replay: recording.replay(dataset, &survey),
            sample: String::from_utf8(sample).map_err(Error::refused)?,
        })
    }
}

/// The share of nodes with at least each degree: in truth, among those fetched, and as estimated.
fn degree_chart(
    survey: &Survey<u32>,
    method: MethodName,
    truth: &[usize],
) -> Result<Option<Chart>, Error> {
    let top = truth.last().map_or(1.0, |&degree| degree as f64);
    let step = |step| top.powf(f64::from(step) / f64::from(DEGREE_STEPS)).round() as usize;
    let mut steps: Vec<usize> = (0..=DEGREE_STEPS).map(step).collect();
    steps.dedup();
    let listed = survey
        .crawl()
        .fetched()
        .filter(|node| node.status() == Status::Listed);
    let mut fetched: Vec<usize> = listed.map(|node| node.degree()).collect();
    fetched.sort_unstable();

    let tail = |sorted: &[usize], least: usize| {
        1.0 - sorted.partition_point(|&degree| degree < least) as f64 / sorted.len() as f64
    };
    let estimated = |least| {
        survey
            .mean(|node| node.degree() >= least)
            .map_or(0.0, |share| share.value)
    };
    let line = |label: &str, color, stroke, share: &dyn Fn(usize) -> f64| Line {
        label: label.into(),
        color,
        stroke,
        // Rounding can leave a speck where a share is 0, which would stretch the log axis.
        points: steps
            .iter()
            .map(|&least| (least as f64, share(least)))
            .filter(|point| point.1 > 1e-12)
            .collect(),
    };
    let lines = vec![
        line("the nodes fetched", FETCHED, Stroke::Solid, &|least| {
            tail(&fetched, least)
        }),
        line(
            &format!("{method}'s estimate"),
            color(method as usize),
            Stroke::Marked,
            &estimated,
        ),
        line("the truth", TRUTH, Stroke::Dashed, &|least| {
            tail(truth, least)
        }),
    ];
    chart(
        WIDE,
        Axis::log("degree"),
        Axis::log("nodes with this degree or more").percent(),
        lines,
    )
}
