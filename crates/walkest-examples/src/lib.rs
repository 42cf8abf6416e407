//! Crawlers to run and to copy. `docs/crawling.md` says how to run them.
//!
//! [`Mastodon`], [`Bluesky`] and [`GitHub`] each turn one API's replies into [`Answer`]s, and that
//! is all that a new network needs. The rest is shared: a polite [`Client`]; [`crawl()`], which runs
//! a survey with a progress bar and checkpoints; and the workers' [`Cache`].

pub mod bluesky;
mod cache;
mod checkpoint;
mod client;
mod crawl;
pub mod findings;
pub mod github;
pub mod mastodon;
mod reply;
mod source;
mod target;

use std::env::{self, VarError};

use anyhow::{Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkest::graph::simulate::Preset;
use walkest::{Answer, Node, Request};

pub use bluesky::Bluesky;
pub use cache::Cache;
pub use client::{Client, Stopped};
pub use crawl::{crawl, run};
pub use github::GitHub;
pub use mastodon::Mastodon;
pub use reply::Reply;
pub use source::{Features, Source};
pub use target::{Label, Target};

/// A figure's name, and the value of a node whose mean it is.
pub type Figure<P> = (&'static str, fn(Node<'_, String, P>) -> Option<f64>);

/// What differs from one network to the next.
pub trait Api: Default {
    /// What is kept of an account.
    type Profile: Serialize + DeserializeOwned + 'static;

    /// The network's name, and the rate limits that its servers have by default.
    const PRESET: Preset;
    /// The environment variable that may hold an access token.
    const TOKEN: &str;
    /// What to estimate.
    const FIGURES: &[Figure<Self::Profile>];

    /// The accounts that a crawl can meet at all.
    fn scope(has_token: bool) -> &'static str;

    /// Gives the client a token, if the environment has one.
    fn sign_in(&self, client: &Client) -> impl Future<Output = Result<()>> {
        async { use_token(client, Self::TOKEN) }
    }

    /// The id of the account that people know as `name`.
    fn find(&self, client: &Client, name: &str) -> impl Future<Output = Result<String>>;

    /// What this server offers. `start` is the id of an account.
    fn features(&self, client: &Client, start: &str) -> impl Future<Output = Result<Features>>;

    /// One page of one list.
    fn page(
        &self,
        client: &Client,
        request: Request<String>,
    ) -> impl Future<Output = Result<Answer<String, Self::Profile>>>;

    /// The counts and profiles of `ids`, which are no more than the features allow.
    fn lookup(
        &self,
        client: &Client,
        ids: &[String],
    ) -> impl Future<Output = Result<Answer<String, Self::Profile>>>;
}

/// The text of an environment variable, unless it is absent or blank.
fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Ok(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not text"),
    }
}

/// Gives the client the token in the variable `name`, if there is one.
fn use_token(client: &Client, name: &str) -> Result<()> {
    variable(name)?.map_or(Ok(()), |token| client.set_token(token))
}
