//! Error for each query.
//!
//! ```text
//! cargo bench --bench queries -- FOLDER [part=gains] [styles=ids,profiles] [percents=5,1] [runs=200] [seed=1000000] [threads=1] [graphs=a,b]
//! ```
//!
//! | `part=` | what it measures |
//! |---|---|
//! | `gains` | the default method against the non-backtracking walk, in each of the `styles`, with whole lists |
//! | `pages` | the same with pages of 20 and 2,000 requests, against the walk with whole lists |
//! | `walks` | the published methods against `baseline.csv`, and the bias of the uncorrected ones |
//! | `curve` | error against queries, as a chart in the file `svg=` |
//!
//! A style is words joined by `+`, as `Style::parse` lists them. `tuning=name:value,...` changes
//! the default method's numbers. The walk's error is read from the folder's `baseline.csv` where
//! that has it, and is otherwise measured.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;
use walkest::Method;
use walkest::method::Auto;
use walkest_benches::trials::{Cell, Outcome, PAGED_BUDGET, Style, Trials, geometric_mean};
use walkest_benches::{Dataset, FURTHER_GRAPHS, Options, PAGED_GRAPHS, QUERY_GRAPHS, tuning};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Bench {
    graphs: Vec<Dataset>,
    trials: Trials,
    baseline: String,
    auto: Method,
}

fn budget(data: &Dataset, percent: f64) -> u64 {
    if percent == 0.0 {
        PAGED_BUDGET
    } else {
        data.budget(percent)
    }
}

impl Bench {
    fn run(&self, data: &Dataset, method: &Method, style: Style, percent: f64) -> Result<Outcome> {
        let outcome = self.trials.run(data, method, style, budget(data, percent));
        outcome.map_err(|error| error as Box<dyn Error>)
    }

    /// The relative RMSE of each statistic in `baseline.csv`.
    fn published(&self, data: &Dataset, method: &str, percent: f64) -> Option<Vec<f64>> {
        let key = format!(
            "{},{percent},{},{method},",
            data.name,
            budget(data, percent)
        );
        let row = self
            .baseline
            .lines()
            .find_map(|row| row.strip_prefix(&key))?;
        Some(row.split(',').flat_map(str::parse).collect())
    }

    /// The errors of the non-backtracking walk with whole lists.
    fn walk(&self, data: &Dataset, links: Option<bool>, percent: f64) -> Result<Vec<f64>> {
        let mut errors = self.published(data, "nbrw", percent).unwrap_or_default();
        if errors.is_empty() || links.is_some() {
            let style = Style {
                links,
                ..Style::default()
            };
            let measured = rmse(&self.run(data, &Method::NonBacktracking, style, percent)?);
            errors.extend(&measured[errors.len()..]);
        }
        Ok(errors)
    }

    fn gains(&self, name: &str, style: Style, percent: f64) -> Result<()> {
        println!(
            "\n{name}, budget {}",
            if percent == 0.0 {
                "2,000".to_owned()
            } else {
                format!("{percent}%")
            }
        );
        let links = style.links.map_or("", |_| " cluster transit  assort");
        println!(
            "graph                gain  degree  region     low{links} bias/RMSE reliable covered own us sooner"
        );
        let (mut all, mut sums, mut speed_ups) = (Vec::new(), [0; 3], Vec::new());
        for data in &self.graphs {
            let outcome = self.run(data, &self.auto, style, percent)?;
            let (walk, errors) = (self.walk(data, style.links, percent)?, rmse(&outcome));
            let gains = Vec::from_iter(
                walk.iter()
                    .zip(errors)
                    .map(|(walk, own)| (walk / own).powi(2)),
            );
            let cells = outcome.cells.iter();
            let bias = cells.clone().map(|cell| cell.bias() / cell.rmse());
            let bias = bias.fold(0.0, |a: f64, b| if b.abs() > a.abs() { b } else { a });
            let count = |[runs, reliable, held]: [usize; 3], cell: &Cell| {
                [
                    runs + cell.estimates.len(),
                    reliable + cell.coverage().0,
                    held + cell.coverage().1,
                ]
            };
            print_row(
                &data.name,
                &gains,
                &format!("{bias:.2}"),
                cells.clone().fold([0; 3], count),
            );
            println!("{:7.1}{:7.1}", outcome.micros, outcome.speed_up);
            sums = cells.fold(sums, count);
            speed_ups.push(outcome.speed_up);
            all.push(gains);
        }
        // A two-sided graph has no triangles, so it has no relative error for them.
        let column = |i: usize| {
            geometric_mean(
                all.iter()
                    .map(|gains: &Vec<f64>| gains[i])
                    .filter(|x| x.is_finite()),
            )
        };
        let columns = Vec::from_iter((0..all.first().map_or(0, Vec::len)).map(column));
        print_row("all", &columns, "", sums);
        println!("{:14.1}", geometric_mean(speed_ups));
        Ok(())
    }

    fn walks(&self) -> Result<()> {
        println!("relative RMSE over that of baseline.csv, geometric mean");
        for name in ["nbrw", "rwrw", "mhrw", "uni"] {
            let mut ratios = Vec::new();
            for (data, percent) in self
                .graphs
                .iter()
                .flat_map(|data| [(data, 1.0), (data, 5.0)])
            {
                let method = match name {
                    "nbrw" => Method::NonBacktracking,
                    "rwrw" => Method::Reweighted,
                    "mhrw" => Method::MetropolisHastings,
                    _ => Method::Uniform(0..=data.graph.node_count() as u64 - 1),
                };
                let published = self
                    .published(data, name, percent)
                    .ok_or_else(|| format!("baseline.csv has no {name} for {}", data.name))?;
                let errors = rmse(&self.run(data, &method, Style::default(), percent)?);
                ratios.extend([0, 1, 2].map(|i| errors[i] / published[i]));
            }
            println!("{name:16}{:8.3}", geometric_mean(ratios));
        }
        println!("\nestimated over true mean degree, 1% budget");
        println!("{:16}{:>8}{:>8}", "graph", "rw", "bfs");
        for data in &self.graphs {
            print!("{:16}", data.name);
            for method in [Method::UncorrectedWalk, Method::BreadthFirst] {
                let outcome = self.run(data, &method, Style::default(), 1.0)?;
                print!("{:8.2}", 1.0 + outcome.cells[0].bias());
            }
            println!();
        }
        Ok(())
    }

    fn curve(&self, file: &Path) -> Result<()> {
        let lines = [
            (
                "MHRW",
                Method::MetropolisHastings,
                Style::default(),
                0x999999,
            ),
            ("RWRW", Method::Reweighted, Style::default(), 0xe69f00),
            (
                "non-backtracking",
                Method::NonBacktracking,
                Style::default(),
                0xd55e00,
            ),
            ("auto, ids", Method::Auto, Style::default(), 0x56b4e9),
            (
                "auto, profiles",
                Method::Auto,
                Style::parse("profiles")?,
                0x0072b2,
            ),
        ];
        let percents = vec![1.0, 2.0, 5.0, 10.0];
        let canvas = SVGBackend::new(file, (720, 440)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let errors = vec![0.01, 0.02, 0.05, 0.1, 0.2];
        let mut chart = ChartBuilder::on(&canvas)
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d(
                (0.9..11.0).log_scale().with_key_points(percents.clone()),
                (0.008..0.4).log_scale().with_key_points(errors),
            )?;
        chart
            .configure_mesh()
            .label_style(("sans-serif", 16))
            .x_desc("queries, as a share of the nodes")
            .y_desc("relative RMSE")
            .x_label_formatter(&|x| format!("{x:.0}%"))
            .y_label_formatter(&|y| format!("{:.0}%", 100.0 * y))
            .draw()?;
        for (name, method, style, colour) in lines {
            let mut points = Vec::new();
            for &percent in &percents {
                let mut errors = Vec::new();
                for data in &self.graphs {
                    errors.extend(rmse(&self.run(data, &method, style, percent)?));
                }
                points.push((percent, geometric_mean(errors)));
            }
            println!("{name:18}{points:.4?}");
            let [_, red, green, blue] = u32::to_be_bytes(colour);
            let style = RGBColor(red, green, blue).filled().stroke_width(2);
            chart
                .draw_series(LineSeries::new(points, style).point_size(3))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerLeft)
            .label_font(("sans-serif", 16))
            .background_style(WHITE)
            .draw()?;
        Ok(canvas.present()?)
    }
}

fn print_row(name: &str, gains: &[f64], bias: &str, [runs, reliable, held]: [usize; 3]) {
    print!(
        "{name:17}{:8.2}",
        geometric_mean(gains.iter().copied().take(3))
    );
    gains.iter().for_each(|gain| print!("{gain:8.2}"));
    let percent = |part, whole| 100.0 * part as f64 / whole as f64;
    print!(
        "{bias:>10}{:8.1}%{:7.1}%",
        percent(reliable, runs),
        percent(held, reliable)
    );
}

fn rmse(outcome: &Outcome) -> Vec<f64> {
    outcome.cells.iter().map(Cell::rmse).collect()
}

fn main() -> Result<()> {
    let Some(options) = Options::from_args() else {
        return Ok(());
    };
    let text = |name, default: &str| options.get(name, default.to_owned());
    let part = text("part", "gains")?;
    let (graphs, styles, percents) = match &*part {
        "gains" => (
            [&QUERY_GRAPHS[..], &FURTHER_GRAPHS].concat(),
            "ids,profiles",
            "5,1",
        ),
        "pages" => (
            PAGED_GRAPHS.to_vec(),
            "ids,counts,lookup,profiles,seek,lookup+random",
            "0",
        ),
        _ => (QUERY_GRAPHS.to_vec(), "", ""),
    };
    let bench = Bench {
        graphs: options.datasets(&graphs)?.collect::<Result<_>>()?,
        trials: Trials {
            seed: options.get("seed", 1_000_000)?,
            runs: options.get("runs", 200)?,
            threads: options.get("threads", 1)?,
        },
        baseline: std::fs::read_to_string(options.folder.join("baseline.csv")).unwrap_or_default(),
        auto: Method::custom(Auto::new(tuning(&text("tuning", "")?)?)),
    };
    match &*part {
        "gains" | "pages" => {
            for percent in text("percents", percents)?.split(',') {
                for name in text("styles", styles)?.split(',') {
                    let words = if part == "pages" {
                        format!("{name}+paged")
                    } else {
                        name.to_owned()
                    };
                    bench.gains(&words, Style::parse(&words)?, percent.parse()?)?;
                }
            }
            Ok(())
        }
        "walks" => bench.walks(),
        "curve" => bench.curve(&options.path("svg", "curve.svg")?),
        part => Err(format!("there is no part {part:?}").into()),
    }
}
