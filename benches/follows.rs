//! A study of a very large network of follows, behind the preset of a real service.
//!
//! `cargo bench --bench follows -- . [accounts=10000000] [budget=30000] [runs=20] [api=bluesky] [in-flight=1]`
//!
//! It needs Linux, for its memory, and about 2.5 GiB at the full size.

use std::error::Error;
use std::time::{Duration, Instant};

use walkest::graph::generate;
use walkest::graph::simulate::{Preset, SimulatedApi};
use walkest::graph::{Choose, Stream};
use walkest::{Node, Stat, Survey, View};
use walkest_benches::trials::{Cell, median};
use walkest_benches::{Options, memory};

fn main() -> Result<(), Box<dyn Error>> {
    let Some(options) = Options::from_args() else {
        return Ok(());
    };
    let (accounts, budget) = (
        options.get("accounts", 10_000_000)?,
        options.get("budget", 30_000)?,
    );
    let preset = Preset::named(&options.get("api", "bluesky".to_owned())?)
        .ok_or("there is no such preset")?;
    let network = generate::follows(accounts, 1)?;
    let api = SimulatedApi::new(&network.graph).preset(preset);
    let bots = network
        .accounts
        .iter()
        .filter(|account| account.bot)
        .count();
    let figures = [
        (
            "share of bots",
            Stat::mean(|node: Node<'_, u32, bool>| node.profile().copied()),
            bots as f64 / accounts as f64,
        ),
        (
            "mean followers",
            Stat::mean(|node| node.in_degree()),
            network.graph.arc_count() as f64 / accounts as f64,
        ),
        ("accounts", Stat::nodes(), accounts as f64),
    ];
    let mut cells = Vec::from_iter(figures.iter().map(|&(.., truth)| Cell {
        truth,
        estimates: Vec::new(),
    }));
    let (mut micros, resident) = (Vec::new(), memory("VmRSS")?);
    for seed in 0..options.get("runs", 20)? {
        let start = Stream::new(seed, u64::MAX).index(accounts) as u32;
        let survey = Survey::new(start)
            .view(View::Union)
            .offers(api.offers())
            .seed(seed);
        let mut survey = survey
            .budget(budget)
            .in_flight(options.get("in-flight", 1)?);
        let (began, mut in_api) = (Instant::now(), Duration::ZERO);
        survey.runner().ids(|number| number as u32).run(|request| {
            let (began, id) = (Instant::now(), request.id);
            let is_bot = |&id: &u32| network.accounts[id as usize].bot;
            let answer = api
                .fetch(request)
                .map(|answer| answer.with_profiles(&id, is_bot));
            in_api += began.elapsed();
            answer
        })?;
        micros.push((began.elapsed() - in_api).as_secs_f64() * 1e6 / budget as f64);
        if seed == 0 {
            let (bytes, seen) = (memory("VmRSS")? - resident, survey.crawl().seen());
            println!(
                "{seen} ids seen, in {:.0} MB: {:.0} bytes each",
                bytes / 1e6,
                bytes / seen as f64
            );
            println!(
                "a checkpoint has {:.0} MB",
                survey.checkpoint()?.len() as f64 / 1e6
            );
        }
        let evidence = survey.evidence();
        for ((_, stat, _), cell) in figures.iter().zip(&mut cells) {
            cell.estimates.extend(evidence.estimate(stat));
        }
    }
    println!(
        "{:.1} us a request, beside the API's own time",
        median(micros.into_iter())
    );
    println!("| figure | truth | runs | reliable | held | RMSE % | median half-width % |");
    for ((name, ..), cell) in figures.iter().zip(cells) {
        let width = median(
            cell.estimates
                .iter()
                .filter_map(|estimate| estimate.precision()),
        );
        let ((reliable, held), runs) = (cell.coverage(), cell.estimates.len());
        let (truth, error) = (cell.truth, 100.0 * cell.rmse());
        println!(
            "| {name} | {truth:.4} | {runs} | {reliable} | {held} | {error:.1} | {:.1} |",
            100.0 * width
        );
    }
    Ok(())
}
