//! The explorer's server, which listens on loopback only.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;

use serde::Serialize;
use tiny_http::{Method, Request};

use super::document::Document;
use super::form::{self, Order, Summary};
use super::http::{self, Refusal, Reply};
use super::limits::{MAX_FORM_BYTES, MAX_UPLOAD_BYTES};
use super::{Study, cost};
use crate::Error;
use crate::comparison::Comparison;
use crate::dataset::Dataset;
use crate::lab::Lab;
use crate::progress::Meter;
use crate::stat::Question;

pub(crate) struct Server {
    listener: tiny_http::Server,
    port: u16,
    page: Document,
    /// The graph that was named on the command line.
    given: Option<Loaded>,
    /// The graph that a page loaded last. Whoever holds it has the one turn to work, so memory and
    /// time do not grow with tabs.
    latest: Mutex<Option<Loaded>>,
    job: Mutex<Job>,
}

/// A graph, and the id of its [`Summary`].
type Loaded = (u32, Dataset);

/// The estimate that began last.
#[derive(Default)]
struct Job {
    name: u32,
    meter: Arc<Meter>,
    /// The most requests that it will make.
    requests: u64,
}

impl Server {
    /// Listens on `port`, or on a free one if that is 0.
    pub(crate) fn bind(port: u16, given: Option<Dataset>) -> Result<Self, Error> {
        let listener = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|cause| Error::Refused(format!("cannot listen on port {port}: {cause}")))?;
        let summary = given.as_ref().map(Summary::new);
        Ok(Self {
            port: listener
                .server_addr()
                .to_ip()
                .map_or(port, |address| address.port()),
            listener,
            page: Document::served(&form::choices(summary.as_ref()))?,
            given: summary.map(|summary| summary.id).zip(given),
            latest: Mutex::default(),
            job: Mutex::default(),
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process is stopped, or the socket fails.
    pub(crate) fn serve(&self) -> Result<(), Error> {
        thread::scope(|scope| {
            loop {
                let mut request = self.listener.recv().map_err(Error::refused)?;
                // A failed reply means only that the browser has gone.
                scope.spawn(move || {
                    let reply = self.answer(&mut request).unwrap_or_else(Reply::from);
                    request.respond(reply)
                });
            }
        })
    }

    fn answer(&self, request: &mut Request) -> Result<Reply, Refusal> {
        http::admit(request, self.port)?;
        match (request.method(), request.url()) {
            (Method::Get, "/") => Ok(http::reply(
                "text/html",
                &self.page.policy,
                &*self.page.html,
            )),
            (Method::Post, "/progress") => self.on_job(request, |job| {
                job.meter.requests() as f64 / job.requests as f64
            }),
            (Method::Post, "/cancel") => self.on_job(request, |job| job.meter.cancel()),
            (Method::Post, "/graph") => {
                self.load(&http::body(request, MAX_UPLOAD_BYTES + MAX_FORM_BYTES)?)
            }
            (Method::Post, "/estimate") => {
                self.estimate(Order::parse(&http::body(request, MAX_FORM_BYTES)?)?)
            }
            _ => Err(Refusal(404, "there is no such page".into())),
        }
    }

    fn job(&self) -> MutexGuard<'_, Job> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Acts on the job that a request names, and answers `null` if another has taken its place.
    fn on_job<T: Serialize>(
        &self,
        request: &mut Request,
        act: fn(&Job) -> T,
    ) -> Result<Reply, Refusal> {
        let name: u32 = form::parse(&http::body(request, MAX_FORM_BYTES)?)?;
        let job = self.job();
        http::json(&(job.name == name).then(|| act(&job)))
    }

    fn turn(&self) -> Result<MutexGuard<'_, Option<Loaded>>, Refusal> {
        match self.latest.try_lock() {
            Ok(latest) => Ok(latest),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Refusal(
                429,
                "an earlier job is still running; try again when it ends".into(),
            )),
        }
    }

    fn load(&self, body: &[u8]) -> Result<Reply, Refusal> {
        let mut latest = self.turn()?;
        let dataset = form::load(body)?;
        let summary = Summary::new(&dataset);
        *latest = Some((summary.id, dataset));
        http::json(&summary)
    }

    fn estimate(&self, order: Order) -> Result<Reply, Refusal> {
        let latest = self.turn()?;
        let mut loaded = self.given.iter().chain(&*latest);
        let (_, dataset) = (loaded.find(|(id, _)| *id == order.graph))
            .ok_or_else(|| Refusal(410, "that graph is no longer loaded".into()))?;
        let (runs, budget) = (order.goals.runs, order.setup.budget.map_or(0, u64::from));
        *self.job() = Job {
            name: order.job,
            meter: order.goals.meter.clone(),
            requests: cost::most_requests(order.methods.len() as u64 * runs, budget),
        };
        let questions = Question::all(dataset, &order.goals.stats, &[])?;
        let lab = Lab::new(dataset, order.setup, true)?;
        let comparison = Comparison::new(&lab, &order.methods, &questions, &order.goals)?;
        let study = Study {
            lab: &lab,
            questions: &questions,
            goals: &order.goals,
            comparison: &comparison,
        };
        http::json(&study.report()?)
    }
}
