//! The simulated API that a setup asks for, and what a run costs on it.

use std::cell::Cell;
use std::fmt;
use std::time::Duration;

use serde::Serialize;
use walkest::graph::Offers;
use walkest::graph::simulate::{Clock, Failure, Network, SimulatedApi};
use walkest::{Answer, Request, RunError, Runner, Stop};

use crate::Error;
use crate::dataset::{Dataset, Source};
use crate::output::trimmed;
use crate::setup::{Reveal, Setup};

/// How long a request lasts under `--in-flight`.
const TICK: Duration = Duration::from_secs(1);

/// The columns that the API's behaviour depends on.
#[derive(Debug)]
pub(crate) struct Traits {
    pub(crate) is_private: Vec<bool>,
    /// The key that sorts lists, by node.
    order: Option<Vec<f64>>,
}

impl Traits {
    /// # Errors
    /// If a column is unknown, or the private one does not hold numbers.
    pub(crate) fn new(dataset: &Dataset, setup: &Setup) -> Result<Self, Error> {
        let is_private = match &setup.private {
            Some(column) => Vec::from_iter(dataset.numbers(column)?.iter().map(|&x| x == 1.0)),
            None => vec![false; dataset.graph.node_count()],
        };
        let keys = |column: &String| match (dataset.column(column)?, dataset.numbers(column)) {
            (Source::Table(text), Err(_)) => Ok(text.categories().1),
            (_, numbers) => numbers,
        };
        let order = setup.list_order.as_ref().map(keys).transpose()?;
        Ok(Self { is_private, order })
    }
}

/// How long a run would take.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Time {
    /// On the simulated clock, where each request lasts 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) elapsed: Option<u64>,
    /// At the rate limits of the service that is imitated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hours: Option<f64>,
}

/// Prints as clauses that follow a number of requests, if there is anything to say.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(elapsed) = self.elapsed {
            write!(f, ", {elapsed} on the simulated clock")?;
        }
        self.hours.map_or(Ok(()), |hours| {
            write!(f, ", {} hours at the rate limit", trimmed(hours, 2))
        })
    }
}

type Fetch<'a> = Box<dyn Fn(Request<u32>) -> Result<Answer<u32>, Failure> + 'a>;

/// A dataset as one run sees it. Ids are the dataset's node numbers.
pub(crate) struct Api<'a> {
    setup: &'a Setup,
    offers: Offers,
    fetch: Fetch<'a>,
}

impl<'a> Api<'a> {
    /// To it, the nodes for which `is_gone` holds are ids that are not in use.
    pub(crate) fn new(
        dataset: &'a Dataset,
        setup: &'a Setup,
        traits: &'a Traits,
        is_gone: impl Fn(u32) -> bool + Send + Sync + 'a,
    ) -> Self {
        match &dataset.arcs {
            Some(arcs) => Self::of(SimulatedApi::new(arcs).gone(is_gone), setup, traits),
            None => Self::of(
                SimulatedApi::new(&dataset.graph).gone(is_gone),
                setup,
                traits,
            ),
        }
    }

    fn of(mut api: SimulatedApi<'a, impl Network>, setup: &'a Setup, traits: &'a Traits) -> Self {
        if let Some(preset) = setup.api {
            api = api.preset(preset);
        }
        if let Some(size) = setup.page_size {
            api = api.page_size(size.get());
        }
        let shows_profiles = setup.reveal == Reveal::Profiles;
        if setup.counts || setup.lookup.is_some() || setup.seek || shows_profiles {
            api = api.counts();
        }
        if shows_profiles {
            api = api.profiles();
        }
        if let Some(ids) = setup.lookup {
            api = api.lookups(ids.get());
        }
        if setup.seek {
            api = api.seeking(u32::MAX);
        }
        if let Some(numbers) = setup.id_space {
            api = api.id_space(numbers);
        }
        if let Some(keys) = &traits.order {
            api = api.list_order(|node| keys[node as usize]);
        }
        let api = api.private(|node| traits.is_private[node as usize]);
        Self {
            setup,
            offers: api.offers(),
            // A profile stands for the node's row of the table: a statistic reads no row without it.
            fetch: Box::new(move |request| {
                let id = request.id;
                Ok(api.fetch(request)?.with_profiles(&id, |_| ()))
            }),
        }
    }

    pub(crate) fn offers(&self) -> &Offers {
        &self.offers
    }

    /// # Errors
    /// Never, for a request that the library made.
    pub(crate) fn fetch(&self, request: Request<u32>) -> Result<Answer<u32>, Failure> {
        (self.fetch)(request)
    }

    /// # Errors
    /// If a setting is out of range, or a start cannot be walked from.
    pub(crate) fn run(&self, runner: Runner<'_, u32>) -> Result<(Stop, Time), RunError<Failure>> {
        let (all, by_cursor, clock) = (Cell::new(0), Cell::new(0), Clock::default());
        let fetch = |request: Request<u32>| {
            all.update(|count| count + 1);
            by_cursor.update(|count| count + u64::from(request.cursor.is_some()));
            self.fetch(request)
        };
        let runner = runner.ids(|number| number as u32);
        let stop = match self.setup.in_flight {
            None => runner.run(fetch),
            Some(_) => clock.block_on(runner.run_async(|request| async {
                clock.sleep(TICK).await;
                fetch(request)
            })),
        };
        let limited = (self.setup.api).map(|preset| preset.time(all.get(), by_cursor.get()));
        let time = Time {
            elapsed: self.setup.in_flight.map(|_| clock.elapsed().as_secs()),
            hours: limited.map(|time| time.as_secs_f64() / 3600.0),
        };
        Ok((stop?, time))
    }
}
