//! The coverage benchmark's figures of a whole study, and the suites that need runs of their own.
//!
//! `suite=study` scores the statistics of [`NODES`], and `suite=links` those of [`LINKS`].
//! `suite=labels [labels=300]` buys the labels of `region` and `low_degree`. `suite=private` hides
//! the lists of 15% of the nodes. `suite=top [percent=2] [page=20]` looks for the top 20.
//! `suite=time [lists=100000]` times each figure on a generated network.

use std::hint::black_box;
use std::time::Instant;

use walkest::estimate::{Needs, Stat};
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Csr, NodeId, Stream, generate};
use walkest::{Evidence, Known, Method, Node, Survey};
use walkest_benches::{Dataset, Options, QUERY_GRAPHS};

use crate::{Cell, Result, Score, api, percent, summarise, survey};

pub(crate) const NODES: &str =
    "difference,ratio,by-group,correlation,slope,logistic,function,calibrated,known-size,labels";
pub(crate) const LINKS: &str = "homophily,mixing,neighbor-degree,triangles";

const LABEL_GRAPHS: [&str; 3] = ["github", "gowalla", "epinions"];

type Column<'a> = &'a [f64];

fn at(column: Column<'_>) -> impl Fn(Node<'_, u32>) -> f64 + Copy + Send + Sync {
    move |node| column[*node.id() as usize]
}

/// Whether each node is among a random `share` of them.
fn coins(data: &Dataset, share: f64) -> Vec<bool> {
    let mut stream = Stream::new(1, 0);
    data.graph.nodes().map(|_| stream.unit() < share).collect()
}

fn columns<'a>(data: &'a Dataset) -> Result<[Column<'a>; 2]> {
    let column = |name| {
        data.columns
            .get(name)
            .ok_or(format!("{} has no column {name}", data.name))
    };
    Ok([column("region")?, column("low_degree")?].map(Vec::as_slice))
}

/// The statistic of this name, if it is one of a study.
fn stat<'a>(name: &str, [region, low]: [Column<'a>; 2], nodes: f64) -> Option<Stat<'a, u32>> {
    let low_share = low.iter().sum::<f64>() / nodes;
    let (region, low) = (at(region), at(low));
    let degree = |node: Node<'_, u32>| node.degree() as f64;
    let log_degree = move |node: Node<'_, u32>| degree(node).ln();
    let inside = move |node: Node<'_, u32>| Some(region(node) == 1.0);
    let missed = walkest::EstimateError::NoValues;
    Some(match name {
        "difference" => Stat::difference(degree, inside),
        "ratio" => Stat::new(Needs::Nodes, move |e| e.ratio_of_means(degree, inside)),
        "by-group" => Stat::new(Needs::Nodes, move |e| {
            let last = e.mean_by(low, inside)?.pop().filter(|group| group.0);
            Ok(last.ok_or(missed.clone())?.1)
        }),
        "correlation" => Stat::correlation(log_degree, region),
        "correlation-degree" => Stat::correlation(degree, region),
        "slope" => Stat::slope(region, log_degree),
        "slope-degree" => Stat::slope(region, degree),
        "logistic" => Stat::new(Needs::Nodes, move |e| {
            Ok(e.logistic_regression(region, |node| [log_degree(node), low(node)])?[1])
        }),
        "function" => Stat::new(Needs::Nodes, move |e| {
            let values = |node: Node<'_, u32>| [degree(node), log_degree(node)];
            e.function_of_means(values, |[mean, log]| mean.ln() - log)
        }),
        "calibrated" => Stat::new(Needs::Nodes, move |e| {
            e.calibrated(&Known::new().mean(low, low_share))?
                .mean(log_degree)
        }),
        "known-size" => Stat::new(Needs::Nodes, move |e| {
            e.calibrated(&Known::new().size(nodes))?.total(region)
        }),
        "labels" => Stat::new(Needs::Nodes, move |e| e.select(300, 0)?.mean(region)),
        "homophily" => Stat::homophily(inside),
        "mixing" => Stat::new(Needs::Entries, move |e| {
            let last = e
                .mixing(inside)?
                .pop()
                .filter(|pair| pair.0 == (true, true));
            Ok(last.ok_or(missed.clone())?.1)
        }),
        "neighbor-degree" => {
            Stat::new(Needs::Entries, move |e| e.neighbor_mean(|_, to| degree(to)))
        }
        "triangles" => Stat::triangles(),
        _ => return None,
    })
}

/// A survey that has fetched all that `start` reaches.
fn census(api: &SimulatedApi<'_, Csr>, start: u32) -> Result<Survey<u32>> {
    let mut survey = Survey::new(start)
        .method(Method::BreadthFirst)
        .budget(u64::MAX);
    survey.run(|request| api.fetch(request))?;
    Ok(survey)
}

/// The statistic of this name and its truth, if it is one of a study.
pub(crate) fn with_truth<'a>(
    name: &str,
    data: &'a Dataset,
) -> Result<Option<(Stat<'a, u32>, f64)>> {
    let nodes = data.graph.node_count() as f64;
    let Some(stat) = columns(data)
        .ok()
        .and_then(|columns| stat(name, columns, nodes))
    else {
        return Ok(None);
    };
    let truth = match name {
        "labels" => data.mean("region"),
        _ => {
            census(&SimulatedApi::new(&data.graph), 0)?
                .estimate(&stat)?
                .value
        }
    };
    Ok(Some((stat, truth)))
}

/// Gives `each` the evidence of every run, whose survey `prepare` changes by its seed.
fn runs(
    options: &Options,
    data: &Dataset,
    api: &SimulatedApi<'_, Csr>,
    prepare: impl Fn(Survey<u32>, u64) -> Survey<u32>,
    mut each: impl FnMut(&Evidence<'_, u32>) -> Result<()>,
) -> Result<()> {
    let first = options.get("seed", 0)?;
    for seed in first..first + options.get("runs", 400)? {
        let budget = data.budget(options.get("percent", 5.0)?);
        let mut survey = prepare(survey(options, data, seed)?.budget(budget), seed);
        survey
            .runner()
            .ids(|number| number as u32)
            .run(|request| api.fetch(request))?;
        each(&survey.evidence())?;
    }
    Ok(())
}

fn cell<'a>(name: &'a str, stat: Stat<'a, u32>, truth: f64) -> Cell<'a> {
    Cell {
        name,
        stat,
        truth,
        estimates: Vec::new(),
    }
}

fn describe(score: Score) -> String {
    let reliable = percent(score.reliable, score.runs);
    let covered = percent(score.covered, score.reliable);
    format!("{reliable:.1} | {covered:.1} | {:.2}", score.width)
}

pub(crate) fn labels(options: &Options) -> Result<()> {
    let (count, mut scores) = (options.get("labels", 300)?, Vec::new());
    println!("| graph | label | guess | MSE / uniform's | reliable % | covered % | width |");
    println!("|---|---|---|---|---|---|---|");
    for data in options.datasets(&LABEL_GRAPHS)? {
        let data = data?;
        let (is_wrong, mut cells) = (&coins(&data, 0.1), Vec::new());
        for (name, column) in ["region", "low_degree"].into_iter().zip(columns(&data)?) {
            for guess in ["none", "90% right", "random"] {
                let stat = Stat::new(Needs::Nodes, move |e| {
                    let phase = e.select(count, 0)?;
                    let flip = move |node: Node<'_, u32>| is_wrong[*node.id() as usize];
                    let phase = match guess {
                        "none" => phase,
                        "random" => phase.guess(flip),
                        _ => phase.guess(move |node| flip(node) != (at(column)(node) == 1.0)),
                    };
                    phase.mean(at(column))
                });
                cells.push((guess, cell(name, stat, data.mean(name))));
            }
        }
        runs(
            options,
            &data,
            &api(options, &data)?,
            |survey, _| survey,
            |evidence| {
                for (_, cell) in &mut cells {
                    cell.estimates.push(Some(evidence.estimate(&cell.stat)?));
                }
                Ok(())
            },
        )?;
        for (guess, cell) in &cells {
            let errors = cell
                .estimates
                .iter()
                .flatten()
                .map(|e| (e.value - cell.truth).powi(2));
            let uniform = cell.truth * (1.0 - cell.truth) / count as f64;
            let ratio = errors.sum::<f64>() / cell.estimates.len() as f64 / uniform;
            let score = describe(cell.score());
            println!(
                "| {} | {} | {guess} | {ratio:.2} | {score} |",
                data.name, cell.name
            );
            scores.push(cell.score());
        }
    }
    summarise("all", &scores);
    Ok(())
}

pub(crate) fn private(options: &Options) -> Result<()> {
    println!("| graph | who is private | truth | mean | reliable % | covered % | width |");
    println!("|---|---|---|---|---|---|---|");
    for data in options.datasets(&QUERY_GRAPHS)? {
        let data = data?;
        let ([region, low], few, more) = (columns(&data)?, coins(&data, 0.15), coins(&data, 0.3));
        let rules: [(&str, &(dyn Fn(usize) -> bool + Sync)); 3] = [
            ("any node", &|v| few[v]),
            ("low degrees", &|v| more[v] && low[v] == 1.0),
            ("one region", &|v| more[v] && region[v] == 1.0),
        ];
        for (name, is_private) in rules {
            let api = api(options, &data)?
                .counts()
                .private(|id| is_private(id as usize));
            let public = data.graph.nodes().filter(|node| !is_private(node.index()));
            let hub = public.max_by_key(|&node| data.graph.list(node).len());
            let all = census(&api, hub.ok_or("every node is private")?.0)?;
            let starts = Vec::from_iter(all.census().into_iter().flatten().map(|node| *node.id()));
            let start = |survey: Survey<u32>, seed| {
                survey.starts([starts[data.start(seed).index() % starts.len()]])
            };
            let mut cell = cell(name, Stat::private(), all.estimate(&Stat::private())?.value);
            runs(options, &data, &api, start, |evidence| {
                cell.estimates.push(evidence.estimate(&cell.stat).ok());
                Ok(())
            })?;
            let values = || {
                cell.estimates
                    .iter()
                    .flatten()
                    .map(|estimate| estimate.value)
            };
            let (mean, score) = (
                values().sum::<f64>() / values().count() as f64,
                describe(cell.score()),
            );
            println!(
                "| {} | {name} | {:.4} | {mean:.4} | {score} |",
                data.name, cell.truth
            );
        }
    }
    Ok(())
}

pub(crate) fn top(options: &Options) -> Result<()> {
    const COUNT: usize = 20;
    println!("| graph | found | said to be missing | complete % | said to be complete % |");
    println!("|---|---|---|---|---|");
    for data in options.datasets(&LABEL_GRAPHS)? {
        let data = data?;
        let degree = |id: u32| data.graph.list(NodeId(id)).len();
        let mut degrees = Vec::from_iter(data.graph.nodes().map(|node| degree(node.0)));
        degrees.sort_unstable_by(|a, b| b.cmp(a));
        let api = api(options, &data)?
            .counts()
            .page_size(options.get("page", 20)?);
        let budget = data.budget(options.get("percent", 2.0)?);
        let plan = |survey: Survey<u32>, _| survey.budget(budget).plan_for_top();
        let (mut sums, mut count) = ([0.0; 4], 0.0);
        runs(options, &data, &api, plan, |evidence| {
            let top = evidence.top(COUNT)?;
            let is_top = |node: &&(Node<'_, u32>, _)| degree(*node.0.id()) >= degrees[COUNT - 1];
            let found = top.nodes.iter().filter(is_top).count();
            let complete = [f64::from(found == COUNT), top.chance_complete].map(|x| 100.0 * x);
            let figures = [found as f64, top.missing, complete[0], complete[1]];
            sums.iter_mut().zip(figures).for_each(|(sum, x)| *sum += x);
            count += 1.0;
            Ok(())
        })?;
        let means = sums.map(|sum| format!("{:.1}", sum / count));
        println!("| {} | {} |", data.name, means.join(" | "));
    }
    Ok(())
}

pub(crate) fn time(options: &Options) -> Result<()> {
    let lists = options.get("lists", 100_000)?;
    let network = generate::social(10 * lists, 1)?;
    let column =
        |of: &dyn Fn(usize) -> bool| Vec::from_iter((0..10 * lists).map(|v| f64::from(of(v))));
    let region = column(&|v| network.people[v].region == "north");
    let low = column(&|v| network.people[v].bot);
    let data = Dataset {
        name: "social".into(),
        graph: network.graph,
        columns: Default::default(),
        arcs: None,
    };
    let api = api(options, &data)?.counts().private(|id| id % 20 == 19);
    let survey = survey(options, &data, 0)?.starts([0]).budget(lists as u64);
    let mut survey = survey.plan_for(&Stat::triangles());
    survey
        .runner()
        .ids(|number| number as u32)
        .run(|request| api.fetch(request))?;
    println!("| figure | seconds, with the checks of the crawl |\n|---|---|");
    let time = |name: &str, work: &dyn Fn() -> Result<()>| {
        let began = Instant::now();
        work().map(|()| println!("| {name} | {:.3} |", began.elapsed().as_secs_f64()))
    };
    time("mean", &|| Ok(survey.mean(at(&region)).map(drop)?))?;
    for name in NODES.split(',').chain(LINKS.split(',')) {
        let stat = stat(name, [&region, &low], 10.0 * lists as f64).ok_or("no such statistic")?;
        time(name, &|| Ok(survey.estimate(&stat).map(drop)?))?;
    }
    time("private", &|| {
        Ok(survey.estimate(&Stat::private()).map(drop)?)
    })?;
    time("top", &|| Ok(survey.top(20).map(drop)?))?;
    time("summary", &|| {
        black_box(survey.summary());
        Ok(())
    })?;
    time("replicates", &|| {
        black_box(survey.replicates()?.rows().map(black_box).count());
        Ok(())
    })
}
