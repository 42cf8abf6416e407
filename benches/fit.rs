//! Fits the default method's numbers, by random two-level experiments.
//!
//! ```text
//! cargo bench --bench fit -- FOLDER [passes=3] [pairs=300] [graphs=a,b] [fields=a,b] [styles=a,b] [tuning=name:value,...]
//! ```
//!
//! In a *pair*, every field is raised or lowered at random, and the method runs both so and the other
//! way round, on one fresh seed. A *pass* makes `pairs` of them for each graph and style. Each error
//! is squared and set against its own running mean, so that all count alike. A field then moves only
//! as far as its effect stands out of the noise. The result is printed as `bench queries` takes it.

use std::collections::BTreeMap;
use std::error::Error;

use walkest::Method;
use walkest::graph::{Choose, Stream};
use walkest::method::{Auto, Tuning};
use walkest_benches::trials::{PAGED_BUDGET, Style, Trials};
use walkest_benches::{Dataset, FITTED_GRAPHS, Options, tuning};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// How far a logarithm is perturbed.
const PERTURBATION: f64 = 0.4;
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
    let (passes, pairs) = (options.get("passes", 3)?, options.get("pairs", 300)?);

    let (mut stream, mut usual) = (Stream::new(0, 0), BTreeMap::new());
    let mut logs = vec![0.0; fields.len()];
    for pass in 0..passes {
        let (mut effects, mut squares) = (vec![0.0; fields.len()], 0.0);
        for seed in pass * pairs..(pass + 1) * pairs {
            let cases = graphs
                .iter()
                .flat_map(|data| styles.iter().map(move |&style| (data, style)));
            for (case, (data, style)) in cases.enumerate() {
                let percent = if seed % 2 == 0 { 5.0 } else { 1.0 };
                let budget = style.page.map_or(data.budget(percent), |_| PAGED_BUDGET);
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
                        runs: 1,
                        threads: 1,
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
                let mut change = 0.0;
                for (stat, (up, down)) in up.into_iter().zip(down).enumerate() {
                    let (mean, count) = usual.entry((case, budget, stat)).or_insert((0.0, 0.0));
                    *count += 1.0;
                    *mean += (up.midpoint(down) - *mean) / *count;
                    let bounded = |error: f64| (error / *mean).min(LARGEST_ERROR);
                    change += bounded(up) - bounded(down);
                }
                effects
                    .iter_mut()
                    .zip(&signs)
                    .for_each(|(effect, sign)| *effect += change * sign);
                squares += change * change;
            }
        }
        print!("pass {pass}, standard errors by which raising a field raises the error:");
        for ((log, effect), name) in logs.iter_mut().zip(effects).zip(&fields) {
            let z: f64 = effect / f64::sqrt(squares);
            *log -= z.signum() * PERTURBATION * ((z.abs() - 1.0) / 2.0).clamp(0.0, 1.0);
            print!(" {name} {z:.1}");
        }
        println!();
    }
    let mut fitted = scaled(base, &fields, &logs);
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
