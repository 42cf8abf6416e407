//! Polite requests to one server: a rate limit, its reset headers, back-off, and signals to stop.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use backon::{BackoffBuilder, ExponentialBuilder};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use indicatif::{HumanDuration, ProgressBar};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{RequestBuilder, redirect};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;
use url::{Host, Url};

use crate::reply::{Reply, shown};

/// With waits that double up to a minute, these ride out an outage of several minutes.
const TRIES: usize = 13;
const TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);
/// A page of 100 accounts takes well under a megabyte.
const LARGEST_BODY: usize = 16 << 20;

/// The error of a request that was still waiting for its turn at Ctrl-C or SIGTERM.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped;

/// The context of a request that failed every time, the last time for no rate limit.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct KeepsFailing(String);

/// Talks to one server, and to no other: it follows no redirect.
#[derive(Clone)]
pub struct Client {
    server: Url,
    /// Whether a secret may be sent: over https, or to this machine.
    is_private: bool,
    http: reqwest::Client,
    limiter: Arc<DefaultDirectRateLimiter>,
    period: Duration,
    tries: usize,
    state: Arc<Mutex<State>>,
    stop: CancellationToken,
    bar: ProgressBar,
}

struct State {
    token: Option<String>,
    /// No request leaves before this time, which the server's headers set.
    paused_until: Instant,
    has_answered: bool,
}

impl Client {
    /// A client that sends `rate` requests a second, and says on `bar` why it waits.
    ///
    /// # Errors
    /// If the address or the rate makes no sense.
    pub fn new(server: &Url, rate: f64, bar: ProgressBar) -> Result<Self> {
        let plain = server.username().is_empty() && server.password().is_none();
        ensure!(
            matches!(server.scheme(), "https" | "http") && plain && server.query().is_none(),
            "the server's address must look like https://example.org"
        );
        ensure!(
            (0.001..=1e6).contains(&rate),
            "the rate must be from 0.001 to 1,000,000 requests a second"
        );
        let period = Duration::from_secs_f64(1.0 / rate);
        let loopback = match server.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let mut http = reqwest::Client::builder()
            .user_agent(concat!("walkest-examples/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .timeout(TIMEOUT);
        if loopback {
            http = http.no_proxy();
        }
        let quota = Quota::with_period(period).context("no rate")?;
        Ok(Self {
            server: server.clone(),
            is_private: server.scheme() == "https" || loopback,
            http: http.build()?,
            limiter: Arc::new(RateLimiter::direct(quota)),
            period,
            tries: TRIES,
            state: Arc::new(Mutex::new(State {
                token: None,
                paused_until: Instant::now(),
                has_answered: false,
            })),
            stop: CancellationToken::new(),
            bar,
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same client, which gives up on a request after this many tries.
    pub(crate) fn with_tries(&self, tries: usize) -> Self {
        Self {
            tries,
            ..self.clone()
        }
    }

    /// Sends `token` with every request from now on.
    ///
    /// # Errors
    /// If it would travel unencrypted, or is not a token.
    pub fn set_token(&self, token: String) -> Result<()> {
        ensure!(self.is_private, "a token is only sent over https");
        ensure!(!token.is_empty(), "the token is empty");
        HeaderValue::try_from(&token).context("the token cannot stand in a header")?;
        self.state().token = Some(token);
        Ok(())
    }

    /// Whether requests carry a token.
    pub fn has_token(&self) -> bool {
        self.state().token.is_some()
    }

    /// Takes over Ctrl-C, and the SIGTERM of a service manager or a scheduler.
    pub(crate) fn stop_on_signal(&self) -> io::Result<()> {
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [SignalKind::interrupt(), SignalKind::terminate()].map(signal)
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()];
        for signal in signals {
            let (mut signal, stop) = (signal?, self.stop.clone());
            tokio::spawn(async move { signal.recv().await.inspect(|()| stop.cancel()) });
        }
        Ok(())
    }

    /// Whether Ctrl-C or SIGTERM has come.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// The address of a path on the server. A segment stays one segment, whatever it holds.
    ///
    /// # Errors
    /// If a segment is one that URLs cannot hold as text.
    pub fn url(&self, segments: &[&str]) -> Result<Url> {
        if let Some(segment) = segments.iter().find(|s| matches!(**s, "" | "." | "..")) {
            bail!("the id {segment:?} cannot stand in a URL");
        }
        let mut url = self.server.clone();
        url.path_segments_mut()
            .map_err(|()| anyhow!("the server's address has no path"))?
            .pop_if_empty()
            .extend(segments);
        Ok(url)
    }

    /// Gets `url`, trying again after a rate limit, a 5xx or a broken connection.
    ///
    /// # Errors
    /// The last failure, once the tries are spent; or [`Stopped`]. A server that has never
    /// answered and cannot be connected to fails at once, as its address is probably wrong.
    pub async fn get(&self, url: &Url) -> Result<Reply> {
        self.persist(url, || {
            let (request, token) = (self.http.get(url.clone()), self.state().token.clone());
            (
                token.iter().fold(request, RequestBuilder::bearer_auth),
                token,
            )
        })
        .await
    }

    /// Posts `json`, which holds `password`, as [`get`](Self::get) would but with no token.
    ///
    /// # Errors
    /// As for [`get`](Self::get), or if the password would travel unencrypted.
    pub async fn sign_in(&self, url: &Url, json: &str, password: &str) -> Result<Reply> {
        ensure!(self.is_private, "a password is only sent over https");
        self.persist(url, || {
            let request = self.http.post(url.clone()).body(json.to_owned());
            let request = request.header(CONTENT_TYPE, "application/json");
            (request, Some(password.to_owned()))
        })
        .await
    }

    /// Sends what `request` makes, a request and the secret in it, until a reply will not change.
    async fn persist(
        &self,
        url: &Url,
        request: impl Fn() -> (RequestBuilder, Option<String>),
    ) -> Result<Reply> {
        let address = shown(url);
        ensure!(
            url.origin() == self.server.origin(),
            "{address} is not on the server"
        );
        let mut delays = ExponentialBuilder::new()
            .with_min_delay(self.period)
            .with_max_delay(Duration::from_secs(60))
            .with_max_times(self.tries - 1)
            .with_jitter()
            .build();
        loop {
            self.unless_stopped(self.turn()).await?;
            let (request, secret) = request();
            let (failure, is_rate_limit) = match self.send(request, secret).await {
                Ok(reply) if reply.is_rate_limit() => (reply.refusal(), true),
                Ok(reply) if reply.status.is_server_error() => (reply.refusal(), false),
                Ok(reply) => return Ok(reply),
                Err(error) => (error, false),
            };
            let is_unreachable = failure
                .downcast_ref()
                .is_some_and(reqwest::Error::is_connect);
            if is_unreachable && !self.state().has_answered {
                return Err(failure.context(format!("cannot connect to {}", self.server)));
            }
            let Some(delay) = delays.next() else {
                let gave_up = format!("gave up on {address} after {} tries", self.tries);
                return Err(match is_rate_limit {
                    true => failure.context(gave_up),
                    false => failure.context(KeepsFailing(gave_up)),
                });
            };
            self.bar.set_message(format!("trying again: {failure}"));
            self.unless_stopped(sleep(delay)).await?;
        }
    }

    /// Waits for `wait`, but not past a signal to stop.
    ///
    /// # Errors
    /// At such a signal.
    pub async fn unless_stopped(&self, wait: impl Future<Output = ()>) -> Result<(), Stopped> {
        self.stop.run_until_cancelled(wait).await.ok_or(Stopped)
    }

    /// Waits until `time`, and says on the bar that a rate limit is why.
    pub(crate) async fn sit_out(&self, time: Instant) {
        let left = HumanDuration(time - Instant::now());
        self.bar.set_message(format!("rate limit: {left} to wait"));
        sleep_until(time).await;
    }

    async fn turn(&self) {
        loop {
            self.limiter.until_ready().await;
            let until = self.state().paused_until;
            if until <= Instant::now() {
                return self.bar.set_message("");
            }
            self.sit_out(until).await;
        }
    }

    async fn send(&self, request: RequestBuilder, secret: Option<String>) -> Result<Reply> {
        let hide = reqwest::Error::without_url;
        let mut response = request.send().await.map_err(hide)?;
        let mut reply = Reply {
            status: response.status(),
            url: response.url().clone(),
            headers: response.headers().clone(),
            body: Vec::new(),
            secret,
        };
        let read = async {
            while let Some(chunk) = response.chunk().await.map_err(hide)? {
                reply.body.extend_from_slice(&chunk);
                ensure!(reply.body.len() <= LARGEST_BODY, "the reply is over 16 MiB");
            }
            Ok(())
        };
        // The headers of a reply that breaks off count too.
        let read = read.await;
        let until = Instant::now() + reply.pause().unwrap_or_default().min(LONGEST_PAUSE);
        let mut state = self.state();
        (state.has_answered, state.paused_until) = (true, until.max(state.paused_until));
        read.map(|()| reply)
    }
}

/// Leaves out the token.
impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Client");
        fields.field("server", &self.server).finish_non_exhaustive()
    }
}
