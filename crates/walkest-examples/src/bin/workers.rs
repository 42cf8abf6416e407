//! One crawl on many machines, as in Gjoka et al., "Walking in Facebook" (2010): each worker runs
//! a survey of its own, and one cache sees to it that no request is made twice.
//!
//! An answer counts toward a worker's budget whoever fetched it. So what a worker draws depends on
//! its number alone, the estimates of all workers are independent, and Redis is the checkpoint: a
//! worker that is started again retraces its steps from the cache.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use walkest::Stop;
use walkest_examples::findings::Findings;
use walkest_examples::{Api, Bluesky, Cache, GitHub, Mastodon, Target, run};

/// Crawls a network from many machines that share one Redis, and merges what they find.
#[derive(Parser)]
struct Arguments {
    /// The address of Redis 7.0 or later, such as redis://cache.example.org, or rediss:// for TLS
    #[arg(long, env = "WALKEST_REDIS", hide_env_values = true)]
    redis: String,
    /// A name that keeps this crawl apart from others in the same Redis
    #[arg(long, default_value = "crawl")]
    crawl: String,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Work on a Mastodon server; a token is read from MASTODON_TOKEN
    Mastodon(Work),
    /// Work on Bluesky; a token is read from BLUESKY_TOKEN
    Bluesky(Work),
    /// Work on GitHub; a token is read from GITHUB_TOKEN
    Github(Work),
    /// Print one estimate from all the workers that have finished
    Merge,
}

#[derive(clap::Args)]
struct Work {
    #[command(flatten)]
    target: Target,
    /// This worker's number, which is also its seed: give each its own
    #[arg(long)]
    worker: u64,
    /// How long the claim of a dead worker holds up a page
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    claim: Duration,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Arguments { redis, crawl, task } = Arguments::parse();
    let cache = Cache::connect(&redis, crawl)
        .await
        .context("cannot reach Redis")?;
    match task {
        Task::Mastodon(arguments) => work::<Mastodon>(&cache, arguments).await,
        Task::Bluesky(arguments) => work::<Bluesky>(&cache, arguments).await,
        Task::Github(arguments) => work::<GitHub>(&cache, arguments).await,
        Task::Merge => merge(&cache).await,
    }
}

async fn work<A: Api>(
    cache: &Cache,
    Work {
        target,
        worker,
        claim,
    }: Work,
) -> Result<()> {
    ensure!(
        claim >= Duration::from_millis(100),
        "a claim must last 100ms or more"
    );
    let (source, bar) = target.connect::<A>().await?;
    let (source, client) = (&source, &source.client);
    let page_limit = target.page_limit.map_or("none".into(), |n| n.to_string());
    let label = || target.label::<A>(client).with("--page-limit", &page_limit);
    // The first worker to find the start settles what this crawl is.
    let found = async { Ok((label(), source.find().await?)) };
    let (settled, start): (_, String) = cache.once("start", claim, client, found).await?;
    (label().admit(&settled)).context("this --crawl name is taken")?;
    let features = cache.once("features", claim, client, source.features(&start));

    let mut survey = target.survey(start.clone(), features.await?, worker);
    let stop_when = |survey: &walkest::Survey<_, _>| {
        bar.set_position(survey.requests());
        client.is_stopped()
    };
    let fetch = |request| cache.answer(source, claim, request);
    let ended = run(&mut survey, stop_when, fetch).await;
    bar.finish_and_clear();
    let stop = ended?;
    ensure!(
        stop != Stop::Interrupted,
        "interrupted: run it again to go on"
    );

    // Filed by number, so a worker that runs twice is counted once.
    let findings = serde_json::to_string(&Findings::of::<A>(&survey, source.scope()))?;
    cache
        .run::<()>("HSET", "findings", &[&worker.to_string(), &findings])
        .await?;
    println!(
        "worker {worker}: {} requests (stop: {stop})",
        survey.requests()
    );
    Ok(())
}

async fn merge(cache: &Cache) -> Result<()> {
    let filed: BTreeMap<u64, String> = cache.run("HGETALL", "findings", &[]).await?;
    let workers = filed
        .values()
        .map(|json| serde_json::from_str(json))
        .collect::<Result<Vec<Findings>, _>>()
        .context("a worker of another version has filed its findings: run it again")?;
    let merged = Findings::merge(&workers).context("no worker of this crawl has finished")?;
    print!("workers: {:?}\n{merged}", Vec::from_iter(filed.keys()));
    Ok(())
}
