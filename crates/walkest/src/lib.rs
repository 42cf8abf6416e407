//! Estimate a graph that you can only see one neighbour list at a time, with error bars.
//!
//! You give a [`Survey`] a start, a budget and a function that fetches one list. It decides what to
//! fetch, and then answers any number of questions, each as an [`Estimate`]: a value, a 95% interval,
//! and a [`Doubt`] if that interval is not to be trusted. It does no I/O of its own.
//!
#![cfg_attr(
    feature = "manual",
    doc = "The [manual] explains the methods, and gives the measurements behind them."
)]
//! The tasks below run on a generated network, which stands in for your API.
//!
//! # Estimate a share
//!
//! An [`Answer`] carries a list, and may carry your own profile of the node. Ids are any type that
//! can be hashed.
//!
//! ```
//! use walkest::{Answer, Survey, graph::{NodeId, generate}};
//!
//! let network = generate::social(20_000, 1)?;
//! let mut survey = Survey::new(0).budget(1500);
//! survey.run(|request| {
//!     let friends = network.graph.list(NodeId(request.id)).iter().map(|friend| friend.0);
//!     let is_bot = network.people[request.id as usize].bot;
//!     Ok::<_, std::io::Error>(Answer::new(is_bot, friends))
//! })?;
//!
//! let bots = survey.mean(|node| node.profile().copied())?;
//! println!("{bots}, among {}", survey.population());
//! assert!(bots.low < Some(bots.value) && Some(bots.value) < bots.high);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Ask more of the same crawl
//!
//! A [`Stat`] is a question: a mean, total, ratio or quantile of any function of a node, or the size
//! or shape of the graph. For a graph in memory, [`run_on`](Survey::run_on) needs no function; its
//! ids are the nodes' numbers, as plain `u32`.
//!
//! ```
//! use walkest::{Stat, Survey, graph::generate};
//!
//! let network = generate::social(20_000, 1)?;
//! let person = |id: &u32| network.people[*id as usize];
//! let mut survey = Survey::new(0).budget(1500);
//! survey.run_on(&network.graph)?;
//!
//! println!("nodes:      {:.0}", survey.estimate(&Stat::nodes())?);
//! println!("all posts:  {:.0}", survey.estimate(&Stat::total(|node| person(node.id()).posts))?);
//! println!("median age: {:.0}", survey.estimate(&Stat::median(|node| person(node.id()).age))?);
//! // `None` leaves a node out, which gives a mean within a subgroup.
//! println!("a bot's degree: {}", survey.mean(|node| person(node.id()).bot.then(|| node.degree()))?);
//! for (region, share) in survey.distribution(|node| Some(person(node.id()).region))? {
//!     println!("{region}: {share}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Distances and figures of links, such as clustering, change what is best to fetch, so name them
//! first, with [`plan_for`](Survey::plan_for).
//!
//! # Compare groups, and fit a model
//!
//! A survey's [`Evidence`] also gives figures of links and of private nodes, and calibrates to
//! known totals. [`select`](Survey::select) chooses nodes for a costly label,
//! [`replicates`](Survey::replicates) exports the sample to R, and [`summary`](Survey::summary)
//! writes a methods section.
//!
//! ```
//! use walkest::{Node, Survey, graph::generate};
//!
//! let network = generate::social(20_000, 1)?;
//! let person = |node: Node<u32>| network.people[*node.id() as usize];
//! let mut survey = Survey::new(0).budget(1500);
//! survey.run_on(&network.graph)?;
//!
//! let evidence = survey.evidence();
//! let gap = evidence.difference(|node| node.degree(), |node| Some(person(node).bot))?;
//! let fit = evidence.linear_regression(|node| person(node).posts, |node| [person(node).age])?;
//! println!("{}", survey.summary().with("a bot's extra links", gap).with("posts by age", fit[1]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stop at a precision
//!
//! ```
//! use walkest::{Stat, Stop, Survey, graph::generate};
//!
//! let degree = Stat::mean(|node| node.degree());
//! let mut survey = Survey::new(0).budget(10_000);
//! let stop = survey.runner().until(&degree, 0.1).run_on(&generate::social(20_000, 1)?.graph)?;
//!
//! assert_eq!(stop, Stop::Precision);
//! println!("after {} requests: {}", survey.requests(), survey.verdict(&degree));
//! println!("2% would take about {:?}", survey.forecast(&degree, 0.02));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Use the profiles in a list
//!
//! If a list shows each neighbour's degree and profile, pass them on with [`Answer::neighbors`]. The
//! same error then takes several times fewer requests. A stated degree may be wrong.
//!
//! ```
//! use walkest::{Answer, Neighbor, Survey, graph::{NodeId, generate}};
//!
//! let network = generate::social(20_000, 1)?;
//! let friends = |id: u32| network.graph.list(NodeId(id));
//! let is_bot = |id: u32| network.people[id as usize].bot;
//! let neighbor = |&NodeId(id): &NodeId| {
//!     let degree = Some(friends(id).len() as i64);
//!     Neighbor { id, degree, profile: is_bot(id) }
//! };
//! let mut survey = Survey::new(0).budget(500);
//! survey.run(|request| {
//!     let list = friends(request.id).iter().map(neighbor);
//!     Ok::<_, std::io::Error>(Answer::neighbors(list).profile(is_bot(request.id)))
//! })?;
//! println!("{}", survey.mean(|node| node.profile().copied())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Declare what else the API offers
//!
//! [`Offers`] tells a survey of lookups, numbered pages, ids to draw and prices, and it plans over
//! them. If follows go one way, set a [`View`]. A [simulated API](graph::simulate::SimulatedApi)
//! shows what a real service would cost.
//!
//! ```
//! use walkest::graph::{generate, simulate::{Preset, SimulatedApi}};
//! use walkest::{Survey, View};
//!
//! let network = generate::follows(20_000, 1)?;
//! let api = SimulatedApi::new(&network.graph).preset(Preset::BLUESKY);
//! let mut survey = Survey::new(0).view(View::Union).offers(api.offers()).budget(2000);
//! survey.run(|request| api.fetch(request))?;
//! println!("followers: {}", survey.mean(|node| node.in_degree())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Crawl an async, paged API, and go on after a restart
//!
//! This needs the features `async` and `serde`. Retry inside your function; an error that it does
//! return ends the run and loses nothing. The whole block can go to `tokio::spawn`.
//!
//! ```
//! use walkest::{Answer, Request, Survey};
//! # use walkest::graph::{Csr, NodeId, generate};
//! # struct Page { accounts: Vec<String>, cursor: Option<String> }
//! # static GRAPH: std::sync::LazyLock<Csr> = std::sync::LazyLock::new(|| generate::barabasi_albert(5000, 5, 1).unwrap());
//! # async fn get_follows(id: &str, cursor: Option<&str>) -> std::io::Result<Option<Page>> {
//! #     let list = GRAPH.list(NodeId(id["did:".len()..].parse().unwrap()));
//! #     let at = cursor.map_or(0, |cursor| cursor.parse().unwrap());
//! #     let accounts = list.iter().skip(at).take(50).map(|id| format!("did:{id}")).collect();
//! #     Ok(Some(Page { accounts, cursor: (at + 50 < list.len()).then(|| (at + 50).to_string()) }))
//! # }
//!
//! async fn fetch(request: Request<String>) -> std::io::Result<Answer<String>> {
//!     Ok(match get_follows(&request.id, request.cursor.as_deref()).await? {
//!         Some(page) => Answer::list(page.accounts).next_page(page.cursor),
//!         None => Answer::private(),
//!     })
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut survey = Survey::new("did:4000".to_owned()).budget(500).in_flight(4);
//! let outcome = survey.run_async(fetch).await;
//! let bytes = survey.checkpoint()?; // whatever the outcome
//! outcome?;
//!
//! let mut survey = Survey::restore(&bytes)?.budget(1000);
//! survey.run_async(fetch).await?; // 500 more requests
//! println!("{}", survey.mean(|node| node.degree())?);
//! # Ok(()) }
//! ```
//!
//! # Sample a graph in memory
//!
//! The [walkers](walk::walkers), [traversals](walk::traversals) and [draws](walk::draws) work without
//! a survey. With the `petgraph` feature, `Csr::from_petgraph` copies any petgraph graph, and gives
//! its id for each number in a walk.
//!
//! ```
//! use walkest::graph::generate;
//! use walkest::walk::{Bulk, walkers::Node2Vec};
//!
//! let graph = generate::barabasi_albert(2000, 8, 1)?;
//! let starts: Vec<_> = graph.nodes().collect();
//! let walks = Bulk::new(&graph, Node2Vec::new(1.0, 0.5)?).seed(7).walks(&starts, 80)?;
//! for walk in walks.chunks(80) {
//!     assert!(walk.windows(2).all(|step| graph.has_edge(step[0], step[1])));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Use a walker of your own
//!
//! Any walker with a known law gets every statistic, doubt, driver and checkpoint. The
//! `walkest-verify` crate proves that law. A method that is no walk implements
//! [`Sampling`](method::Sampling), as ours do.
//!
//! ```
//! use walkest::graph::{Choose, Graph, NodeId, generate};
//! use walkest::walk::{Stationary, Walker, walkers::Simple};
//! use walkest::{Method, Stat, Stop, Survey};
//! #[derive(Clone)]
//! struct TwoSteps;
//! impl Walker for TwoSteps {
//!     type State = NodeId;
//!     fn step<G: Graph>(&self, g: &G, u: &NodeId, c: &mut impl Choose) -> Result<NodeId, G::Miss> {
//!         let v = Simple.step(g, u, c)?; // and then, half the time, another
//!         if c.chance(1.0, 2.0) { Simple.step(g, &v, c) } else { Ok(v) }
//!     }
//! }
//! impl Stationary for TwoSteps {
//!     fn mass<G: Graph>(&self, g: &G, u: NodeId) -> Result<f64, G::Miss> { Simple.mass(g, u) }
//! }
//! walkest_verify::check_on_random_graphs(&TwoSteps)?;
//!
//! let (graph, degree) = (generate::barabasi_albert(20_000, 8, 1)?, Stat::mean(|v| v.degree()));
//! let method = Method::walk("two steps", TwoSteps);
//! let mut survey = Survey::new(0).method(method.clone());
//! assert_eq!(survey.runner().until(&degree, 0.1).run_on(&graph)?, Stop::Precision);
//!
//! let mut survey = Survey::restore(&survey.checkpoint()?)?.method(method);
//! assert_eq!(survey.runner().until(&degree, 0.05).run_on(&graph)?, Stop::Precision);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `async` | `Survey::run_async`, for any runtime |
//! | `serde` | `Survey::checkpoint` and `Survey::restore` |
//! | `rayon` | [`walk::Bulk`] on all cores |
//! | `petgraph` | conversions from and to petgraph |
//! | `manual` | the manual, as pages of this reference |
//!
//! Each module here is also a crate that is useful alone: `walkest-graph`, `walkest-walk`,
//! `walkest-diagnostics`, `walkest-estimate`, `walkest-rejection` and `walkest-method`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(test),
    warn(
        clippy::disallowed_macros,
        clippy::disallowed_methods,
        clippy::disallowed_types
    )
)]

// Survey's page shows its methods in the order of these modules.
mod survey;

mod run;

mod answers;
mod census;
#[cfg(feature = "serde")]
mod checkpoint;
mod error;
mod history;
mod monitor;
mod population;
mod progress;
mod settings;
mod stop;
mod study;
mod tasks;

#[cfg(feature = "serde")]
pub use checkpoint::CheckpointError;
pub use error::RunError;
pub use monitor::{Monitor, Verdict};
pub use population::Population;
pub use run::Runner;
pub use stop::Stop;
pub use study::MethodsSummary;
pub use survey::Survey;
pub use walkest_estimate::{Doubt, Estimate, EstimateError, Evidence, Known, Level, Stat};
pub use walkest_graph::{
    Answer, Counts, Key, List, Neighbor, Node, Offers, Prices, Request, Summary, View,
};
pub use walkest_method::{Method, SetupError};
pub use walkest_walk::Event;

pub use walkest_diagnostics as diagnostics;
pub use walkest_estimate as estimate;
pub use walkest_graph as graph;
pub use walkest_method as method;
pub use walkest_rejection as rejection;
pub use walkest_walk as walk;

/// The manual: one topic a page, with every measured figure.
///
/// Begin with [choosing a method](manual::choosing), [crawling a real API](manual::crawling) and
/// [reading a result](manual::intervals).
#[cfg(all(feature = "manual", any(doc, doctest)))]
pub mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod readme {}
