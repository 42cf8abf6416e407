//! How often the 95% intervals hold the truth.
//!
//! `cargo bench --bench coverage -- FOLDER [graphs=a,b] [method=auto|nbrw|rwrw|mhrw|uni|walk-estimate]
//! [reveal=ids|profiles] [stats=degree,nodes,...] [runs=400] [percent=5] [chains=1] [seed=0] [precision=R] [ego-nets=true]`
//!
//! A statistic is a node column, for its mean, `median:COLUMN`, `total:COLUMN`, `nodes`, `edges`,
//! `clustering`, `transitivity`, `assortativity` or `distance`. With `precision`, each statistic has
//! runs of its own, which stop there and have no budget. Half of UNI's ids are in use. Every
//! statistic is planned for, so leave out those of links to measure `auto` as it runs without them.
//!
//! `cargo bench --bench coverage -- FOLDER suite=hard [kinds=chains,traps,...] [runs=100] [seed=0]`
//! runs the [hard suite](walkest_benches::hard) instead. `seed` also generates its graphs.
//!
//! `cargo bench --bench coverage -- FOLDER suite=forecast [stats=degree,nodes] [runs=9] [percent=1] [precision=0.05]`
//! compares the forecasts made at that budget with the requests after which `until` stops.
//!
//! The module [`study`] has more statistics and suites.

mod study;

use std::error::Error;

use walkest::estimate::{Design, EgoNet, Links, Sample, census_distance};
use walkest::graph::{Csr, simulate::SimulatedApi};
use walkest::{Estimate, Method, Node, Stat, Survey};
use walkest_benches::hard::KINDS;
use walkest_benches::trials::median;
use walkest_benches::{Dataset, FURTHER_GRAPHS, Options, QUERY_GRAPHS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USUAL: &str = "degree,region,low_degree,nodes,edges,clustering,transitivity,assortativity";
/// A cell's own coverage counts once it has this many reliable intervals.
const ENOUGH: usize = 100;

/// One statistic on one graph.
struct Cell<'a> {
    name: &'a str,
    stat: Stat<'a, u32>,
    truth: f64,
    /// One for each run; `None` where the run gave no estimate.
    estimates: Vec<Option<Estimate>>,
}

impl<'a> Cell<'a> {
    fn new(name: &'a str, data: &'a Dataset) -> Result<Self> {
        let graph = &data.graph;
        let links = || {
            let nets: Vec<_> = graph.nodes().map(|node| EgoNet::new(node, 1.0)).collect();
            Links::of_ego_nets(Design::Exact, &nets, graph)
        };
        let (stat, truth) = match name {
            "nodes" => (Stat::nodes(), graph.node_count() as f64),
            "edges" => (Stat::edges(), graph.edge_count() as f64),
            "clustering" => (Stat::clustering(), links()?.clustering(..)?.value),
            "transitivity" => (Stat::transitivity(), links()?.transitivity()?.value),
            "assortativity" => (Stat::assortativity(), links()?.assortativity()?.value),
            "distance" => (
                Stat::distance(),
                census_distance(&graph.nodes().collect::<Vec<_>>(), graph)?.value,
            ),
            _ => study::with_truth(name, data)?.map_or_else(|| Self::of_column(name, data), Ok)?,
        };
        Ok(Self {
            name,
            stat,
            truth,
            estimates: Vec::new(),
        })
    }

    fn of_column(name: &'a str, data: &'a Dataset) -> Result<(Stat<'a, u32>, f64)> {
        let (kind, column) = name.split_once(':').unwrap_or(("mean", name));
        let values = data
            .columns
            .get(column)
            .ok_or(format!("{} has no column {column}", data.name))?;
        let value = |node: Node<'_, u32>| values[*node.id() as usize];
        let census = Sample::census(data.graph.nodes());
        Ok(match kind {
            "mean" => (Stat::mean(value), data.mean(column)),
            "total" => (Stat::total(value), values.iter().sum()),
            "median" => (
                Stat::median(value),
                census
                    .quantile(0.5, |draw| values[draw.node.index()])?
                    .value,
            ),
            _ => return Err(format!("there is no statistic {kind}").into()),
        })
    }

    fn score(&self) -> Score {
        let found = || self.estimates.iter().flatten();
        let errors = || found().map(|estimate| (estimate.value - self.truth).abs());
        let rmse =
            (errors().map(|error| error * error).sum::<f64>() / found().count() as f64).sqrt();
        let reliable = || found().filter(|estimate| estimate.is_reliable());
        // An exact figure may miss the truth by its last digit.
        let holds =
            |e: &&Estimate| e.contains(self.truth) || (e.value / self.truth - 1.0).abs() < 1e-9;
        Score {
            runs: self.estimates.len(),
            reliable: reliable().count(),
            covered: reliable().filter(holds).count(),
            covered_at_all: found()
                .filter(|e| e.precision().is_some())
                .filter(holds)
                .count(),
            width: median(found().filter_map(|e| Some((e.high? - e.low?) / 2.0))) / (1.96 * rmse),
            error: median(errors()) / self.truth.abs(),
        }
    }
}

#[derive(Clone, Copy)]
struct Score {
    runs: usize,
    reliable: usize,
    /// Of those that are reliable.
    covered: usize,
    /// Of all runs, reliable or not. One with no interval is a miss.
    covered_at_all: usize,
    /// The median half-width over 1.96 RMSE.
    width: f64,
    /// The median relative error.
    error: f64,
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

fn survey(options: &Options, data: &Dataset, seed: u64) -> Result<Survey<u32>> {
    let method = match options.get("method", "auto".to_owned())?.as_str() {
        "auto" => Method::Auto,
        "nbrw" => Method::NonBacktracking,
        "rwrw" => Method::Reweighted,
        "mhrw" => Method::MetropolisHastings,
        "uni" => Method::Uniform(0..=2 * data.graph.node_count() as u64),
        "walk-estimate" => Method::WalkEstimate(Default::default()),
        other => return Err(format!("there is no method {other}").into()),
    };
    let survey = Survey::new(data.start(seed).0)
        .method(method)
        .seed(seed)
        .chains(options.get("chains", 1)?);
    Ok(if options.get("ego-nets", false)? {
        survey.with_ego_nets()
    } else {
        survey
    })
}

fn api<'a>(options: &Options, data: &'a Dataset) -> Result<SimulatedApi<'a, Csr>> {
    Ok(match options.get("reveal", "ids".to_owned())?.as_str() {
        "ids" => SimulatedApi::new(&data.graph),
        "profiles" => SimulatedApi::new(&data.graph).profiles(),
        other => return Err(format!("a list cannot reveal {other}").into()),
    })
}

fn measure(options: &Options, data: &Dataset, cells: &mut [Cell<'_>]) -> Result<()> {
    let api = api(options, data)?;
    let (first, precision) = (options.get("seed", 0)?, options.get("precision", 0.0)?);
    let id = |number| number as u32;
    for seed in first..first + options.get("runs", 400)? {
        let mut shared = survey(options, data, seed)?;
        if precision == 0.0 {
            shared.set_budget(data.budget(options.get("percent", 5.0)?));
            shared = cells
                .iter()
                .fold(shared, |survey, cell| survey.plan_for(&cell.stat));
            shared.runner().ids(id).run(|request| api.fetch(request))?;
        }
        let evidence = shared.evidence();
        for cell in &mut *cells {
            let estimate = if precision == 0.0 {
                evidence.estimate(&cell.stat)
            } else {
                let mut own = shared.clone();
                own.runner()
                    .ids(id)
                    .until(&cell.stat, precision)
                    .run(|request| api.fetch(request))?;
                own.estimate(&cell.stat)
            };
            cell.estimates.push(estimate.ok());
        }
    }
    Ok(())
}

fn summarise(name: &str, scores: &[Score]) {
    let sum = |part: fn(&Score) -> usize| scores.iter().map(part).sum();
    let full = scores.iter().filter(|score| score.reliable >= ENOUGH);
    println!(
        "| {name} | {:.1} | {:.1} | {:.1} | {:.1} | {:.2} | {:.2} |",
        percent(sum(|score| score.reliable), sum(|score| score.runs)),
        percent(sum(|score| score.covered), sum(|score| score.reliable)),
        percent(sum(|score| score.covered_at_all), sum(|score| score.runs)),
        full.map(|score| percent(score.covered, score.reliable))
            .fold(f64::NAN, f64::min),
        median(scores.iter().map(|score| score.width)),
        scores
            .iter()
            .map(|score| score.width)
            .fold(f64::NAN, f64::max),
    );
}

/// The false trust in each cell of the hard suite, and in each kind.
fn hard_suite(options: &Options) -> Result<()> {
    let (seed, runs) = (options.get("seed", 0)?, options.get("runs", 100)?);
    let (names, mut summary) = (options.get("kinds", String::new())?, String::new());
    let is_wanted = |name| names.is_empty() || names.split(',').any(|one| one == name);
    println!("| kind | case | reliable %, and false trust %, of each figure |\n|---|---|---|");
    for kind in KINDS.iter().filter(|kind| is_wanted(kind.name)) {
        let mut cells = Vec::new();
        for case in kind.cases(seed, Some(&options.folder))? {
            print!("| {} | {} |", kind.name, case.name);
            for cell in case.run(seed..seed + runs)? {
                let shares = [cell.reliable, cell.wrong].map(|part| percent(part, cell.runs));
                print!(" {}: {:.0}, {:.0};", cell.figure, shares[0], shares[1]);
                cells.push(shares);
            }
            println!(" |");
        }
        let mean = |i: usize| cells.iter().map(|cell| cell[i]).sum::<f64>() / cells.len() as f64;
        let worst = cells.iter().map(|cell| cell[1]).fold(0.0, f64::max);
        let (name, count, reliable, wrong) = (kind.name, cells.len(), mean(0), mean(1));
        summary += &format!("| {name} | {count} | {reliable:.0} | {wrong:.1} | {worst:.0} |\n");
    }
    println!(
        "\n| kind | cells | reliable % | false trust % | worst cell % |\n|---|---|---|---|---|"
    );
    print!("{summary}");
    Ok(())
}

/// Each forecast against the median of the requests that the precision took.
fn forecasts(options: &Options) -> Result<()> {
    let (first, precision) = (options.get("seed", 0)?, options.get("precision", 0.05)?);
    let names = options.get("stats", "degree,nodes".to_owned())?;
    let (mut of_cells, mut of_runs) = (Vec::new(), Vec::new());
    println!("| graph | statistic | median forecast | median requests |\n|---|---|---|---|");
    for data in options.datasets(&[&QUERY_GRAPHS[..], &FURTHER_GRAPHS].concat())? {
        let data = data?;
        for name in names.split(',') {
            let stat = Cell::new(name, &data)?.stat;
            let (mut foreseen, mut spent) = (Vec::new(), Vec::new());
            for seed in first..first + options.get("runs", 9)? {
                let budget = data.budget(options.get("percent", 1.0)?);
                let mut survey = survey(options, &data, seed)?.budget(budget);
                survey.run_on(&data.graph)?;
                foreseen.extend(survey.forecast(&stat, precision).map(|n| n as f64));
                survey.set_budget(u64::MAX);
                survey
                    .runner()
                    .until(&stat, precision)
                    .run_on(&data.graph)?;
                spent.push(survey.requests() as f64);
            }
            let [forecast, spent] = [&foreseen, &spent].map(|all| median(all.iter().copied()));
            println!("| {} | {name} | {forecast:.0} | {spent:.0} |", data.name);
            of_cells.push(forecast / spent);
            of_runs.extend(foreseen.iter().map(|forecast| forecast / spent));
        }
    }
    println!("\n| forecasts | within a factor of 1.5 % | of 2 % |\n|---|---|---|");
    for (name, ratios) in [("medians", of_cells), ("single runs", of_runs)] {
        let within = |factor: f64| {
            ratios
                .iter()
                .filter(|r| r.ln().abs() <= factor.ln())
                .count()
        };
        let [near, far] = [1.5, 2.0].map(|factor| percent(within(factor), ratios.len()));
        println!("| {name} | {near:.0} | {far:.0} |");
    }
    Ok(())
}

fn main() -> Result<()> {
    let Some(options) = Options::from_args() else {
        return Ok(());
    };
    let usual = match options.get("suite", "usual".to_owned())?.as_str() {
        "usual" => USUAL,
        "study" => study::NODES,
        "links" => study::LINKS,
        "labels" => return study::labels(&options),
        "private" => return study::private(&options),
        "top" => return study::top(&options),
        "time" => return study::time(&options),
        "forecast" => return forecasts(&options),
        "hard" => return hard_suite(&options),
        other => return Err(format!("there is no suite {other}").into()),
    };
    let names = options.get("stats", usual.to_owned())?;
    let names: Vec<_> = names.split(',').collect();
    let mut scores = vec![Vec::new(); names.len()];
    println!(
        "| graph | statistic | reliable % | covered % | half-width / 1.96 RMSE | median error % |"
    );
    println!("|---|---|---|---|---|---|");
    for data in options.datasets(&QUERY_GRAPHS)? {
        let data = data?;
        let mut cells = names
            .iter()
            .map(|name| Cell::new(name, &data))
            .collect::<Result<Vec<_>>>()?;
        measure(&options, &data, &mut cells)?;
        for (cell, scores) in cells.iter().zip(&mut scores) {
            let score = cell.score();
            let (reliable, covered) = (
                percent(score.reliable, score.runs),
                percent(score.covered, score.reliable),
            );
            let (width, error) = (score.width, 100.0 * score.error);
            println!(
                "| {} | {} | {reliable:.1} | {covered:.1} | {width:.2} | {error:.1} |",
                data.name, cell.name
            );
            scores.push(score);
        }
    }
    println!(
        "\n| statistic | reliable % | covered % | of all runs % | worst cell % | median width | widest cell |"
    );
    println!("|---|---|---|---|---|---|---|");
    names
        .iter()
        .zip(&scores)
        .for_each(|(name, scores)| summarise(name, scores));
    summarise("all", &scores.concat());
    Ok(())
}
