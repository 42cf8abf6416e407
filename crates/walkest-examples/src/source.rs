//! An API and a client as a survey's fetch function, which skips an account that keeps failing.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::time::Instant;
use walkest::graph::Offers;
use walkest::{Answer, Request};

use crate::client::KeepsFailing;
use crate::{Api, Client};

/// The tries of each request that tells a failing account from a failing server.
const PROBES: usize = 3;

/// What one server turns out to offer beyond pages by cursor.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Features {
    /// The most ids in a lookup.
    pub lookup: Option<u32>,
    /// The size of a page, if pages have numbers.
    pub numbered_pages: Option<u32>,
    /// If ids are the numbers from 1 up, a number that none is above.
    pub last_id: Option<u64>,
}

impl From<Features> for Offers {
    fn from(features: Features) -> Self {
        let offers = features
            .lookup
            .into_iter()
            .fold(Self::default(), Self::lookups);
        let offers =
            (features.numbered_pages.iter()).fold(offers, |o, &size| o.seeking(size, u32::MAX));
        features
            .last_id
            .iter()
            .fold(offers, |o, &last| o.ids(1..=last))
    }
}

/// One network on one server.
#[derive(Debug)]
pub struct Source<A> {
    api: A,
    /// What it sends its requests with.
    pub client: Client,
    /// The name of the account to start from.
    start: String,
    /// How many pages by cursor may be asked for in what time, if they have a limit of their own.
    cursor_limit: Option<(usize, Duration)>,
    /// When the latest of them were asked for.
    by_cursor: Mutex<VecDeque<Instant>>,
}

impl<A: Api> Source<A> {
    /// `start` is the name of an account. `rate` is the client's, and scales the API's other limit.
    pub fn new(client: Client, start: &str, rate: f64) -> Self {
        let scale = A::PRESET.rate.per_second() / rate;
        let limit = A::PRESET.cursor_rate;
        Self {
            api: A::default(),
            client,
            start: start.trim_start_matches('@').to_owned(),
            cursor_limit: limit.map(|limit| (limit.requests as usize, limit.period.mul_f64(scale))),
            by_cursor: Mutex::default(),
        }
    }

    pub(crate) async fn sign_in(&self) -> Result<()> {
        self.api.sign_in(&self.client).await
    }

    /// The id of the account to start from.
    ///
    /// # Errors
    /// If the server has no such account, or cannot be asked.
    pub async fn find(&self) -> Result<String> {
        let found = self.api.find(&self.client, &self.start);
        (found.await).with_context(|| format!("cannot start from {:?}", self.start))
    }

    /// What the server offers. `start` is the id of an account.
    ///
    /// # Errors
    /// If the server cannot be asked.
    pub async fn features(&self, start: &str) -> Result<Features> {
        self.api.features(&self.client, start).await
    }

    /// The accounts that a crawl can meet at all.
    pub fn scope(&self) -> &'static str {
        A::scope(self.client.has_token())
    }

    /// Answers `request`, or skips it if it keeps failing while the same request about the start
    /// succeeds. In an outage both fail, and nothing is skipped.
    ///
    /// # Errors
    /// A refusal, an outage, or [`Stopped`](crate::Stopped).
    pub async fn answer(&self, request: Request<String>) -> Result<Answer<String, A::Profile>> {
        let failure = match self.ask(&self.client, request.clone()).await {
            Err(failure) if failure.is::<KeepsFailing>() => failure,
            answer => return answer,
        };
        let client = self.client.with_tries(PROBES);
        let probe = async {
            let mut probe = Request::new(self.api.find(&client, &self.start).await?);
            probe.list = request.list;
            probe.lookup = Vec::from_iter(request.lookup.first().map(|_| probe.id.clone()));
            self.ask(&client, probe).await
        };
        match probe.await {
            Err(again) if again.is::<KeepsFailing>() => return Err(failure),
            answer => answer?,
        };
        // An outage may have ended just before the probe.
        match self.ask(&client, request).await {
            Err(failure) if failure.is::<KeepsFailing>() => Ok(Answer::skip()),
            answer => answer,
        }
    }

    async fn ask(
        &self,
        client: &Client,
        request: Request<String>,
    ) -> Result<Answer<String, A::Profile>> {
        if !request.lookup.is_empty() {
            return self.api.lookup(client, &request.lookup).await;
        }
        if let Some((most, period)) = self.cursor_limit.filter(|_| request.cursor.is_some()) {
            let mut times = self.by_cursor.lock().await;
            if times.len() == most {
                client
                    .unless_stopped(client.sit_out(times[0] + period))
                    .await?;
                times.pop_front();
            }
            times.push_back(Instant::now());
        }
        self.api.page(client, request).await
    }
}
