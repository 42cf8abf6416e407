//! A crawl on one machine that may last for days.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use walkest::graph::drive::SourceError;
use walkest::{Answer, Request, RunError, Stop, Survey};

use crate::checkpoint::Checkpoint;
use crate::findings::Findings;
use crate::{Api, Stopped, Target};

/// Estimates a network's accounts from a few of them. Run it again to go on from its checkpoint.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Where the crawl is saved [default: NETWORK.walkest]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save after this many requests [default: a minute's worth]
    #[arg(long, value_name = "REQUESTS")]
    save_every: Option<u64>,
    /// Seeds the random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Reads the command line, crawls, and prints the estimates. After Ctrl-C or SIGTERM the exit code
/// is 130.
///
/// # Errors
/// A bad argument or checkpoint, or a failure that did not pass. What was fetched is saved first.
pub async fn crawl<A: Api>() -> Result<ExitCode> {
    let help = format!(
        "An access token, if the server needs one, is read from {}.",
        A::TOKEN
    );
    let Arguments {
        target,
        checkpoint: path,
        save_every,
        seed,
    } = Arguments::from_arg_matches(&Arguments::command().after_help(help).get_matches())?;
    let path = path.unwrap_or(format!("{}.walkest", A::PRESET.name).into());
    let save_every = save_every.unwrap_or((60.0 * target.rate::<A>()).ceil() as u64);
    let (source, bar) = target.connect::<A>().await?;
    let label = target.label::<A>(&source.client).with("--seed", seed);
    let checkpoint = Checkpoint::lock(path, label)?;

    let mut survey = match checkpoint.load()? {
        Some(survey) => target.limit(survey),
        None => {
            let start = source.find().await?;
            target.survey(start.clone(), source.features(&start).await?, seed)
        }
    };
    // A file that cannot be written shows now, before it has cost any work.
    checkpoint.save(&survey)?;
    let (mut saved_at, mut saved) = (survey.requests(), Ok(()));
    bar.set_position(saved_at);
    bar.reset_eta();

    let stop_when = |survey: &Survey<_, _>| {
        bar.set_position(survey.requests());
        if survey.requests() - saved_at >= save_every.max(1) {
            saved_at = survey.requests();
            saved = checkpoint.save(survey);
        }
        saved.is_err() || source.client.is_stopped()
    };
    let ended = run(&mut survey, stop_when, |request| source.answer(request)).await;
    bar.finish_and_clear();
    checkpoint.save(&survey)?;
    saved?;

    let stop = ended.map_err(|error| {
        let (answers, path) = (survey.requests(), checkpoint.path.display());
        error.context(format!("stopped, with {answers} answers saved in {path}"))
    })?;
    println!("requests: {} (stop: {stop})", survey.requests());
    print!("{}", Findings::of::<A>(&survey, source.scope()));
    Ok(ExitCode::from(if stop == Stop::Interrupted {
        130
    } else {
        0
    }))
}

/// Runs `survey` to its end, skipping an account whose pages go round in a circle. A request that
/// a signal called off counts as an interruption.
///
/// # Errors
/// Any other error of the run.
pub async fn run<P, F: Future<Output = Result<Answer<String, P>>>>(
    survey: &mut Survey<String, P>,
    mut stop_when: impl FnMut(&Survey<String, P>) -> bool + Send,
    fetch: impl Fn(Request<String>) -> F,
) -> Result<Stop> {
    loop {
        let has_failed = Cell::new(false);
        let runner = survey.runner().ids(|number| number.to_string());
        let ended = runner.stop_when(&mut stop_when).run_async(|request| async {
            fetch(request).await.inspect_err(|_| has_failed.set(true))
        });
        match ended.await {
            Ok(stop) => return Ok(stop),
            // A request that failed for another cause would be skipped with it.
            Err(RunError::Source(SourceError::CursorRepeats { .. })) if !has_failed.get() => {
                survey.skip_failed();
            }
            Err(RunError::Fetch(error)) if error.is::<Stopped>() => return Ok(Stop::Interrupted),
            Err(RunError::Fetch(error)) => return Err(error),
            Err(error) => anyhow::bail!("{error}"),
        }
    }
}
