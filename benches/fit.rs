//! Fits the default method's numbers, by simultaneous perturbation (Spall 1992).
//!
//! ```text
//! cargo bench --bench fit -- FOLDER [steps=400] [runs=2] [threads=1] [graphs=a,b] [fields=a,b] [styles=a,b]
//! ```
//!
//! Each step moves the logarithm of every field up or down at random, runs both that and its mirror
//! image on the same fresh seeds, and moves toward the one with less error. The error is a sum over
//! graphs, styles and statistics, each against its own running mean, so all count alike. The result
//! is the mean of the later steps, printed as `bench queries` takes it.

use std::collections::BTreeMap;
use std::error::Error;

use walkest::Method;
use walkest::graph::{Choose, Stream};
use walkest::method::{Auto, Tuning};
use walkest_benches::trials::{Style, Trials};
use walkest_benches::{Dataset, FITTED_GRAPHS, Options, tuning};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// How far a logarithm is perturbed.
const PERTURBATION: f64 = 0.35;
/// No error counts for more than this many times the usual one, so that one run cannot steer the fit.
const LARGEST_ERROR: f64 = 12.0;

/// `base`, with each of `fields` multiplied by the exponential of its `logs`.
fn scaled(mut base: Tuning, fields: &[&str], logs: &[f64]) -> Tuning {
    for (name, value) in base.fields() {
        if let Some(place) = fields.iter().position(|&field| field == name) {
            *value *= logs[place].exp();
        }
    }
    base
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let Some(options) = Options::from_args() else {
        return Ok(());
    };
    let graphs: Vec<Dataset> = options
        .datasets(&FITTED_GRAPHS)?
        .collect::<std::result::Result<_, _>>()?;
    let mut base = tuning(&options.get("tuning", String::new())?)?;
    let all = Vec::from_iter(base.fields().into_iter().map(|(name, _)| name)).join(",");
    let (fields, styles) = (
        options.get("fields", all)?,
        options.get("styles", "ids,profiles".to_owned())?,
    );
    let fields = Vec::from_iter(fields.split(','));
    let styles = styles
        .split(',')
        .map(Style::parse)
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let (steps, runs, rate) = (
        options.get("steps", 400_u64)?,
        options.get("runs", 2)?,
        options.get("rate", 0.1)?,
    );
    let threads = options.get("threads", 1)?;

    let (mut stream, mut usual) = (Stream::new(0, 0), BTreeMap::new());
    let (mut logs, mut sums) = (vec![0.0; fields.len()], vec![0.0; fields.len()]);
    for step in 0..steps {
        let (mut slope, seed) = (vec![0.0; fields.len()], step * runs);
        for (graph, data) in graphs.iter().enumerate() {
            for (place, &style) in styles.iter().enumerate() {
                let large = step % 2 == 0;
                let budget = style
                    .page
                    .map_or(data.budget(if large { 5.0 } else { 1.0 }), |_| 2000);
                let signs =
                    Vec::from_iter(fields.iter().map(|_| 2.0 * stream.index(2) as f64 - 1.0));
                let errors = |side: f64| -> Result<Vec<f64>> {
                    let moved = logs
                        .iter()
                        .zip(&signs)
                        .map(|(log, sign)| log + side * sign * PERTURBATION);
                    let method =
                        Method::custom(Auto::new(scaled(base, &fields, &Vec::from_iter(moved))));
                    let outcome = Trials {
                        seed,
                        runs,
                        threads,
                    }
                    .run(data, &method, style, budget)?;
                    Ok(outcome
                        .cells
                        .iter()
                        .map(|cell| cell.rmse().powi(2))
                        .collect())
                };
                let (Ok(up), Ok(down)) = (errors(1.0), errors(-1.0)) else {
                    continue;
                };
                for (stat, (up, down)) in up.into_iter().zip(down).enumerate() {
                    let (mean, count) = usual
                        .entry((graph, place, budget, stat))
                        .or_insert((0.0, 0.0));
                    let bounded = |error: f64| (error / *mean).min(LARGEST_ERROR);
                    let change = if *count >= 4.0 {
                        bounded(up) - bounded(down)
                    } else {
                        0.0
                    };
                    slope
                        .iter_mut()
                        .zip(&signs)
                        .for_each(|(slope, sign)| *slope += change * sign);
                    *count = f64::min(*count + 1.0, 30.0);
                    *mean += (up.midpoint(down) - *mean) / *count;
                }
            }
        }
        let cells = (3 * graphs.len() * styles.len()) as f64;
        for ((log, sum), slope) in logs.iter_mut().zip(&mut sums).zip(slope) {
            *log -= rate * slope / cells;
            *sum += *log * f64::from(step >= steps / 2);
        }
    }
    let means = Vec::from_iter(sums.iter().map(|sum| sum / steps.div_ceil(2) as f64));
    let mut fitted = scaled(base, &fields, &means);
    let changed = fitted
        .fields()
        .into_iter()
        .filter(|(name, _)| fields.contains(name));
    println!(
        "tuning={}",
        Vec::from_iter(changed.map(|(name, value)| format!("{name}:{value:.3}"))).join(",")
    );
    Ok(())
}
