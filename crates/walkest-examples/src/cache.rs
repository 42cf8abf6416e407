//! One cache for all workers. Needs Redis 7.0 or later.
//!
//! A key is absent, or empty while a worker *claims* it, or holds the answer as JSON. A claim
//! expires unless its owner keeps renewing it, so a dead worker holds no one up for long.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result};
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, FromRedisValue, cmd};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};
use walkest::{Answer, Request};

use crate::{Api, Client, Source};

const TIMEOUT: Duration = Duration::from_secs(30);

/// The keys of one crawl in one Redis.
#[derive(Debug)]
pub struct Cache {
    connection: MultiplexedConnection,
    crawl: String,
}

impl Cache {
    /// Connects to the Redis at `address`, for the crawl of this name.
    ///
    /// # Errors
    /// If it cannot be reached.
    pub async fn connect(address: &str, crawl: String) -> Result<Self> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let connection = redis::Client::open(address)?
            .get_multiplexed_async_connection_with_config(&config)
            .await?;
        Ok(Self { connection, crawl })
    }

    /// Runs the command `verb` on this crawl's key `name`.
    ///
    /// # Errors
    /// Those of Redis.
    pub async fn run<T: FromRedisValue>(
        &self,
        verb: &str,
        name: &str,
        arguments: &[&str],
    ) -> Result<T> {
        // Quoted, the name of one crawl cannot run into the keys of another.
        let key = format!("walkest:{:?}:{name}", self.crawl);
        let mut connection = self.connection.clone();
        let reply = cmd(verb)
            .arg(key)
            .arg(arguments)
            .query_async(&mut connection)
            .await;
        reply.context("Redis failed")
    }

    /// The answer to `request`, which only one of all the workers asks `source` for.
    ///
    /// # Errors
    /// Those of Redis and of `source`.
    pub async fn answer<A: Api>(
        &self,
        source: &Source<A>,
        claim: Duration,
        request: Request<String>,
    ) -> Result<Answer<String, A::Profile>> {
        let (id, list) = (&request.id, request.list);
        // A numbered page is the same with a cursor or without.
        let name = match request.page {
            _ if !request.lookup.is_empty() => serde_json::to_string(&[&request.lookup]),
            Some(number) => serde_json::to_string(&(id, list, number)),
            None => serde_json::to_string(&(id, list, &request.cursor)),
        };
        (self.once(&name?, claim, &source.client, source.answer(request))).await
    }

    /// The value of `name`. Of all the workers that ask, one runs `fetch` and the rest wait.
    ///
    /// # Errors
    /// Those of Redis and of `fetch`.
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        claim: Duration,
        client: &Client,
        fetch: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let millis = claim.as_millis().to_string();
        let mut pause = Duration::from_millis(5);
        // One atomic step either claims the key or reads what is there.
        while let Some(json) = self
            .run::<Option<String>>("SET", name, &["", "NX", "PX", &millis, "GET"])
            .await?
        {
            if !json.is_empty() {
                return serde_json::from_str(&json).context("Redis holds something else here");
            }
            client.unless_stopped(sleep(pause)).await?;
            pause = (pause * 2).min(Duration::from_millis(250));
        }
        // A rate limit can make a fetch outlast any claim. `XX` renews only a key that expires,
        // so it never puts an end on an answer that another worker wrote meanwhile.
        let mut fetch = pin!(fetch);
        let value = loop {
            match timeout(claim / 4, &mut fetch).await {
                Ok(value) => break value?,
                Err(_) => self.run::<()>("PEXPIRE", name, &[&millis, "XX"]).await?,
            }
        };
        self.run::<()>("SET", name, &[&serde_json::to_string(&value)?])
            .await?;
        Ok(value)
    }
}
