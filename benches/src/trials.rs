//! Many runs of one method on one graph, and how far their estimates fall from the truth.

use std::error::Error;
use std::time::{Duration, Instant};

use walkest::graph::simulate::{Clock, Network, SimulatedApi};
use walkest::graph::{Crawl, Graph, NodeId};
use walkest::{Estimate, Method, Node, Stat, Survey, View};

use crate::Dataset;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The budget of the protocol with pages, which `baseline.csv` files under 0 percent.
pub const PAGED_BUDGET: u64 = 2000;

/// So many seeds, from the first, are timed.
const TIMED: u64 = 21;

/// The statistics of links that are measured.
pub fn link_statistics() -> [Stat<'static, u32>; 3] {
    [
        Stat::clustering(),
        Stat::transitivity(),
        Stat::assortativity(),
    ]
}

/// What the simulated API offers, and how it is used.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// The most entries that one request gives.
    pub page: Option<usize>,
    /// Whether a page states the node's counts. The next three imply it.
    pub counts: bool,
    /// Whether a list shows its entries' counts and columns.
    pub profiles: bool,
    /// The ids in a lookup.
    pub lookup: Option<u32>,
    /// Whether any page can be asked for.
    pub seek: bool,
    /// The size of the id space, as a multiple of the nodes.
    pub ids: Option<u32>,
    /// Counts are too high by this share in the `region`, and too low by it elsewhere.
    pub misstated: f64,
    /// The column by which lists are sorted.
    pub order: Option<&'static str>,
    /// The requests in flight, if more than one.
    pub in_flight: Option<usize>,
    /// Whether the statistics of links are estimated, and whether they are planned for.
    pub links: Option<bool>,
}

impl Style {
    /// The style of these words: `ids`, `profiles`, `counts`, `lookup`, `seek`, `random`, `paged`,
    /// `misstated`, `by-degree`, `by-region`, `async`, `links` and `unplanned-links`, joined by `+`.
    ///
    /// # Errors
    /// If a word is none of them.
    pub fn parse(words: &str) -> std::result::Result<Self, String> {
        let mut style = Self::default();
        for word in words.split('+') {
            match word {
                "ids" => {}
                "profiles" => style.profiles = true,
                "counts" => style.counts = true,
                "lookup" => style.lookup = Some(25),
                "seek" => style.seek = true,
                "random" => style.ids = Some(10),
                "paged" => style.page = Some(20),
                "misstated" => style.misstated = 0.3,
                "by-degree" => style.order = Some("degree"),
                "by-region" => style.order = Some("region"),
                "async" => style.in_flight = Some(32),
                "links" | "unplanned-links" => style.links = Some(word == "links"),
                _ => return Err(format!("there is no style {word:?}")),
            }
        }
        Ok(style)
    }

    fn api<'a, G: Network>(self, data: &'a Dataset, graph: &'a G) -> SimulatedApi<'a, G> {
        let region = &data.columns["region"];
        let mut api = SimulatedApi::new(graph).misstate(move |id, length| {
            let factor = 1.0 + self.misstated * (2.0 * region[id as usize] - 1.0);
            Some((length as f64 * factor).round() as i64)
        });
        api = self.page.into_iter().fold(api, SimulatedApi::page_size);
        api = self.lookup.into_iter().fold(api, SimulatedApi::lookups);
        let ids = self.ids.map(|times| times * graph.node_count() as u32);
        api = ids.into_iter().fold(api, SimulatedApi::id_space);
        if let Some(column) = self.order.map(|name| &data.columns[name]) {
            api = api.list_order(|id| column[id as usize]);
        }
        if self.counts || self.profiles || self.lookup.is_some() || self.seek {
            api = api.counts();
        }
        api = if self.profiles { api.profiles() } else { api };
        if self.seek {
            api.seeking(u32::MAX)
        } else {
            api
        }
    }
}

/// A set of runs. Each has its own seed, and a start drawn uniformly.
#[derive(Debug, Clone, Copy)]
pub struct Trials {
    /// The first run's seed.
    pub seed: u64,
    /// The number of runs.
    pub runs: u64,
    /// How many runs go at once.
    pub threads: u64,
}

/// The estimates of one statistic over many runs.
#[derive(Debug, Clone)]
pub struct Cell {
    /// The exact value.
    pub truth: f64,
    /// One for each run.
    pub estimates: Vec<Estimate>,
}

impl Cell {
    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        let errors = self.estimates.iter().map(|e| e.value / self.truth - 1.0);
        errors.map(value).sum::<f64>() / self.estimates.len() as f64
    }

    /// The mean error, as a share of the truth.
    pub fn bias(&self) -> f64 {
        self.mean_of(|error| error)
    }

    /// The mean absolute error, as a share of the truth.
    pub fn absolute_error(&self) -> f64 {
        self.mean_of(f64::abs)
    }

    /// The root mean square error, as a share of the truth.
    pub fn rmse(&self) -> f64 {
        self.mean_of(|error| error * error).sqrt()
    }

    /// How many intervals are marked reliable, and how many of those hold the truth.
    pub fn coverage(&self) -> (usize, usize) {
        let reliable = self.estimates.iter().filter(|e| e.is_reliable());
        let holds = |e: &&Estimate| e.contains(self.truth);
        (reliable.clone().count(), reliable.filter(holds).count())
    }
}

/// What a set of runs gave.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The means of the degree (the out-degree, if there are arcs), `region` and `low_degree`; and
    /// then the [`link_statistics`], if the style has them.
    pub cells: Vec<Cell>,
    /// The median time of a run in microseconds a request, less that of fetching the same lists into a
    /// bare crawl. With pages or ids, only that of the simulated API is taken off.
    pub micros: f64,
    /// The requests of a run over its simulated time, in which each request takes 1.
    pub speed_up: f64,
}

struct Run {
    estimates: Vec<Estimate>,
    micros: Option<f64>,
    speed_up: f64,
}

/// The middle value, or NaN if there is none.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The geometric mean.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = (values.into_iter()).fold((0.0, 0.0), |(s, n), x| (s + x.ln(), n + 1.0));
    f64::exp(sum / count)
}

impl Trials {
    /// Runs `method` on `data`, within `budget` requests each time.
    ///
    /// # Errors
    /// If a run fails or gives no estimate.
    ///
    /// # Panics
    /// If `data` lacks a column.
    pub fn run(
        &self,
        data: &Dataset,
        method: &Method,
        style: Style,
        budget: u64,
    ) -> Result<Outcome> {
        let threads = self.threads.max(1);
        let share = |thread| {
            let seeds = (self.seed + thread..self.seed + self.runs).step_by(threads as usize);
            match &data.arcs {
                Some(arcs) => runs(data, arcs, (method, style, budget), seeds),
                None => runs(data, &data.graph, (method, style, budget), seeds),
            }
        };
        let mut runs = Vec::new();
        std::thread::scope(|scope| -> Result<()> {
            let spawn = |thread| scope.spawn(move || share(thread));
            for handle in Vec::from_iter((0..threads).map(spawn)) {
                runs.extend(handle.join().map_err(|_| "a run panicked")??);
            }
            Ok(())
        })?;
        let degree = data.arcs.as_ref().map_or("degree", |_| "out_degree");
        let mut truths = [degree, "region", "low_degree"]
            .map(|name| data.mean(name))
            .to_vec();
        if style.links.is_some() {
            let mut census = Survey::new(0).method(Method::BreadthFirst).budget(u64::MAX);
            census.run_on(&data.graph)?;
            for stat in link_statistics() {
                truths.push(census.estimate(&stat)?.value);
            }
        }
        let cell = |(i, truth)| Cell {
            truth,
            estimates: runs.iter().map(|run: &Run| run.estimates[i]).collect(),
        };
        Ok(Outcome {
            cells: truths.into_iter().enumerate().map(cell).collect(),
            micros: median(runs.iter().filter_map(|run| run.micros)),
            speed_up: geometric_mean(runs.iter().map(|run| run.speed_up)),
        })
    }
}

fn runs<G: Network + Sync>(
    data: &Dataset,
    graph: &G,
    (method, style, budget): (&Method, Style, u64),
    seeds: impl Iterator<Item = u64>,
) -> Result<Vec<Run>> {
    let clock = Clock::default();
    let api = style
        .api(data, graph)
        .latency(&clock, |_| Duration::from_secs(1));
    // A column is known only where the API has shown the node.
    let column = |name| {
        let values = &data.columns[name];
        Stat::mean(move |node: Node<'_, u32>| node.profile().map(|()| values[*node.id() as usize]))
    };
    let degree = Stat::mean(|node: Node<'_, u32>| match graph.is_directed() {
        true => node.out_degree(),
        false => Some(node.degree()),
    });
    let mut stats = vec![degree, column("region"), column("low_degree")];
    stats.extend(style.links.iter().flat_map(|_| link_statistics()));
    let fetch = |request: walkest::Request<u32>| {
        let id = request.id;
        api.fetch(request).map(|a| a.with_profiles(&id, |_| ()))
    };
    let mut seeds = seeds.peekable();
    let first = seeds.peek().copied().unwrap_or(0);
    let run = |seed| {
        let NodeId(start) = data.start(seed);
        let view = if graph.is_directed() {
            View::Union
        } else {
            View::Listed
        };
        let survey = Survey::new(start)
            .method(method.clone())
            .seed(seed)
            .budget(budget);
        let mut survey = survey.view(view).offers(api.offers());
        if style.links == Some(true) {
            survey = stats.iter().fold(survey, Survey::plan_for);
        }
        let (began, before, mut in_api) = (Instant::now(), clock.elapsed(), Duration::ZERO);
        let id = |number| number as u32;
        if let Some(requests) = style.in_flight {
            survey = survey.in_flight(requests);
            let fetch = |request: walkest::Request<u32>| {
                let (api, id) = (&api, request.id);
                async move {
                    api.fetch_async(request)
                        .await
                        .map(|a| a.with_profiles(&id, |_| ()))
                }
            };
            clock.block_on(survey.runner().ids(id).run_async(fetch))?;
        } else {
            survey.runner().ids(id).run(|request| {
                let began = Instant::now();
                let answer = fetch(request);
                in_api += began.elapsed();
                answer
            })?;
        }
        let requests = survey.requests() as f64;
        let took = began.elapsed();
        if style.page.is_none() && style.ids.is_none() && seed < first + TIMED {
            let (began, mut bare) = (Instant::now(), Crawl::with_view(view));
            for node in survey.crawl().fetched() {
                let node = bare.intern(*node.id());
                bare.run(fetch, |bare| bare.degree(node))?;
            }
            in_api = began.elapsed();
        }
        let micros = took.saturating_sub(in_api).as_secs_f64() * 1e6 / requests;
        let micros = (seed < first + TIMED).then_some(micros);
        let speed_up = style
            .in_flight
            .map_or(1.0, |_| requests / (clock.elapsed() - before).as_secs_f64());
        let evidence = survey.evidence();
        let estimates = stats.iter().map(|stat| evidence.estimate(stat));
        let estimates = estimates.collect::<std::result::Result<_, _>>();
        let estimates =
            estimates.map_err(|error| format!("{}, seed {seed}: {error}", data.name))?;
        Ok(Run {
            estimates,
            micros,
            speed_up,
        })
    };
    seeds.map(run).collect()
}
