//! `walkest estimate`.

use std::io::Write;
use std::path::PathBuf;

use crate::Error;
use crate::api::Time;
use crate::dataset::Loading;
use crate::events::EventLog;
use crate::finding::Forecast;
use crate::lab::Lab;
use crate::methods::MethodName;
use crate::output::{self, Table, json_line};
use crate::runs::{self, Goals, Run, Watch};
use crate::setup::Setup;
use crate::stat::Question;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  walkest estimate friends.csv --stat mean:degree --stat nodes --budget 2000
  walkest estimate friends.csv --attrs people.csv --stat share:town=Oslo --precision 0.1
  walkest estimate follows.txt.gz --directed mutual --stat mean:in_degree --runs 100 --json
  walkest estimate follows:1000000 --api bluesky --stat mean:bot --precision 5%")]
pub(crate) struct Args {
    #[arg(help = super::GRAPH_HELP, long_help = super::graph_help())]
    graph: PathBuf,
    /// How to sample
    #[arg(long, value_name = "M", default_value = "auto", ignore_case = true)]
    method: MethodName,
    /// Print JSON, a line for each run
    #[arg(long)]
    json: bool,
    /// Save the first run's events as JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    loading: Loading,
}

pub(crate) fn run(mut args: Args, out: &mut dyn Write) -> Result<(), Error> {
    // A forecast takes about as long as an estimate, and many runs show the error for themselves.
    args.goals.forecasts = args.goals.runs == 1 || args.goals.precision.is_some();
    let dataset = args.loading.load(&args.graph)?;
    let questions = Question::all(&dataset, &args.goals.stats, &["mean:degree"])?;
    let lab = Lab::new(&dataset, args.setup, args.goals.precision.is_none())?;
    if let Some(path) = &args.events {
        let mut log = EventLog::create(path)?;
        let watch = Watch::Events(&mut |event| log.push(event));
        runs::make(&lab, args.method, 0, &questions, &args.goals, watch)?;
        log.finish(&dataset.names)?;
    }
    let (mut made, mut answered, mut last) = (0, vec![false; questions.len()], None);
    runs::each(&lab, args.method, &questions, &args.goals, |run| {
        for (answered, finding) in answered.iter_mut().zip(run.estimates.values()) {
            *answered |= !finding.is_void;
        }
        made += 1;
        match args.json {
            true => json_line(out, &run)?,
            false => write!(out, "{}{}", if made > 1 { "\n" } else { "" }, text(&run))?,
        }
        last = Some(run);
        Ok(out.flush()?)
    })?;
    let Some(last) = last else { return Ok(()) };
    if let Some(part) = last.population.filter(|_| args.json) {
        output::note(format!("the estimates describe {part}"));
    }
    // One unlucky run among many is a null; to have nothing to work from in any run is a failure.
    match answered
        .iter()
        .position(|answered| !answered)
        .and_then(|at| last.estimates.get_index(at))
    {
        Some((name, finding)) => Err(Error::Refused(format!(
            "{name}: {}",
            finding.doubt.as_deref().unwrap_or_default()
        ))),
        None => Ok(()),
    }
}

fn text(run: &Run) -> String {
    let mut table = Table::default();
    table.row(["statistic", "estimate", "95% low", "95% high", "verdict"]);
    for (name, finding) in run
        .estimates
        .iter()
        .flat_map(|(name, finding)| finding.rows(name))
    {
        table.row([name].into_iter().chain(finding.cells()));
    }
    let met = run.met.filter(|met| met.private + met.hubs > 0).map(|met| {
        format!(
            " Private nodes met: {}; past the page limit: {}.",
            met.private, met.hubs
        )
    });
    let mut text = format!(
        "{table}\n{}: {} requests{} (stopped: {}).{}\n",
        run.method,
        run.requests,
        run.time,
        run.stopped,
        met.unwrap_or_default()
    );
    text.extend(run.walks.as_ref().map(|walks| format!("{walks}\n")));
    text.extend(
        run.population
            .as_ref()
            .map(|part| format!("The estimates describe {part}.\n")),
    );
    for (name, finding) in &run.estimates {
        let caveat = if finding.reliable {
            ""
        } else {
            ", going by an interval that is not reliable"
        };
        text.extend(finding.forecast.map(
            |Forecast {
                 precision,
                 requests,
             }| {
                let share = requests as f64 / run.requests as f64;
                let time = Time {
                    elapsed: None,
                    hours: run.time.hours.map(|hours| share * hours),
                };
                format!(
                    "{} to within {}% should take about {requests} requests in all{time}{caveat}.\n",
                    output::printable(name),
                    output::trimmed(100.0 * precision, 4)
                )
            },
        ));
    }
    text
}
