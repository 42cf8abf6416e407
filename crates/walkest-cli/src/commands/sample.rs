//! `walkest sample`.

use std::io::Write;
use std::path::PathBuf;

use crate::dataset::Loading;
use crate::events::EventLog;
use crate::lab::Lab;
use crate::methods::MethodName;
use crate::setup::Setup;
use crate::{Error, output, progress, runs};

const MAX_COUNT: u64 = 100_000_000;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
It prints node,weight and a row for each draw. The weighted mean of any column estimates its mean
over all nodes, except by rw and bfs. A node that is drawn twice counts twice. With --budget alone,
auto may give a row a negative weight, which corrects another.

With --replicates it prints node,weight,r1,r2,... and a row for each node. The variance of a mean, a
ratio or a regression is the sum, over the r columns, of the squared difference between its value
under that column and under weight.

Examples:
  walkest sample friends.csv --count 1000 > sample.csv
  walkest sample friends.csv --budget 2000 --replicates > sample.csv
  walkest sample hypercube:4 --count 50000 --method walk-estimate")]
pub(crate) struct Args {
    #[arg(help = super::GRAPH_HELP, long_help = super::graph_help())]
    graph: PathBuf,
    /// Stop at N draws
    #[arg(long, value_name = "N", required_unless_present = "budget", value_parser = clap::value_parser!(u64).range(1..=MAX_COUNT))]
    count: Option<u64>,
    /// How to sample
    #[arg(long, value_name = "M", default_value = "auto", ignore_case = true)]
    method: MethodName,
    /// Add replicate weights, from which R or pandas give standard errors
    #[arg(long)]
    replicates: bool,
    /// Save the run's events as JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    loading: Loading,
}

pub(crate) fn run(args: Args, out: &mut dyn Write) -> Result<(), Error> {
    let dataset = args.loading.load(&args.graph)?;
    let lab = Lab::new(&dataset, args.setup, false)?;
    let mut survey = args
        .count
        .into_iter()
        .fold(lab.survey(args.method, 0), walkest::Survey::draws);
    let bar = progress::bar("requests", lab.budget());
    let mut log = args.events.as_deref().map(EventLog::create).transpose()?;
    let mut runner = survey
        .runner()
        .on_progress(|survey| bar.set_position(survey.requests()));
    if let Some(log) = &mut log {
        runner = runner.on_event(|event| log.push(event));
    }
    let (stop, time) = lab.run(args.method, runner)?;
    log.map_or(Ok(()), |log| log.finish(&dataset.names))?;
    drop(bar);
    let sample = match args.count {
        Some(_) => survey.sample(),
        None => runs::evidence(&survey),
    };
    let draws = sample.draws().count();
    if draws == 0 {
        return Err(Error::Refused(format!(
            "nothing was drawn (stopped: {stop})"
        )));
    }
    if args.replicates {
        let replicates = survey.replicates().map_err(Error::refused)?;
        output::replicates_csv(out, &dataset.names, &replicates)?;
    } else {
        output::sample_csv(out, &dataset.names, &sample)?;
    }
    output::note(format!(
        "{draws} draws for {} requests{time} (stopped: {stop})",
        survey.requests()
    ));
    survey
        .walk_estimate_report()
        .into_iter()
        .for_each(output::note);
    if let Some(doubt) = sample.doubt() {
        output::note(format!("the sample is not reliable: {doubt}"));
    }
    if let Some(part) = lab.part(lab.scope(args.method, &survey)) {
        output::note(format!("the sample describes {part}"));
    }
    Ok(())
}
