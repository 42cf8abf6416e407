//! What to crawl, as the command line says it.

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};
use url::Url;
use walkest::{Survey, View};

use crate::{Api, Client, Features, Source};

/// The arguments that every example takes.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Target {
    /// The server's address, such as <https://example.org>
    server: Url,
    /// The account to start from
    start: String,
    /// Stop at this many requests, all told
    #[arg(long, default_value_t = 3000)]
    pub budget: u64,
    /// Requests a second [default: what the API allows]
    #[arg(long)]
    rate: Option<f64>,
    /// Chains, and so requests in flight
    #[arg(long, default_value_t = 4)]
    chains: usize,
    /// Leave out accounts whose lists take more pages than this [default: no limit]
    #[arg(long)]
    pub page_limit: Option<u64>,
    /// Walk mutual follows only, not follows in either direction
    #[arg(long)]
    mutual: bool,
}

impl Target {
    /// Requests a second.
    pub fn rate<A: Api>(&self) -> f64 {
        self.rate.unwrap_or(A::PRESET.rate.per_second())
    }

    /// The network on the server, signed in as the environment says, and its progress bar.
    ///
    /// # Errors
    /// As for [`Client::new`], or if the token or the password is refused.
    pub async fn connect<A: Api>(&self) -> Result<(Source<A>, ProgressBar)> {
        let style = "{bar:30} {pos}/{len} requests, {eta} left {wide_msg}";
        let bar = ProgressBar::new(self.budget).with_style(ProgressStyle::with_template(style)?);
        let client = Client::new(&self.server, self.rate::<A>(), bar.clone())?;
        client.stop_on_signal()?;
        let source = Source::new(client, &self.start, self.rate::<A>());
        source.sign_in().await?;
        Ok((source, bar))
    }

    /// A new survey from the id `start`.
    pub fn survey<P>(&self, start: String, features: Features, seed: u64) -> Survey<String, P> {
        let view = if self.mutual {
            View::Mutual
        } else {
            View::Union
        };
        // The rate limit sets the pace, so moving the chains in step costs next to nothing.
        let survey = Survey::new(start)
            .view(view)
            .offers(features.into())
            .chains(self.chains)
            .seed(seed)
            .reproducible();
        self.limit(survey)
    }

    /// Gives a new or a restored survey its budget, and the page limit if there is one.
    pub fn limit<P>(&self, survey: Survey<String, P>) -> Survey<String, P> {
        let survey = survey.budget(self.budget);
        self.page_limit.into_iter().fold(survey, Survey::page_limit)
    }

    /// Everything that must be the same for pages fetched earlier to belong to this crawl.
    pub fn label<A: Api>(&self, client: &Client) -> Label {
        Label(Vec::new())
            .with("network", A::PRESET.name)
            .with("server", &self.server)
            .with("start", &self.start)
            .with("token set", client.has_token())
            .with("--chains", self.chains)
            .with("--mutual", self.mutual)
    }
}

/// Says which crawl some saved work belongs to. Ids mean nothing on another server.
#[derive(Debug, Serialize, Deserialize)]
pub struct Label(Vec<(String, String)>);

impl Label {
    /// Adds a setting.
    #[must_use]
    pub fn with(mut self, setting: &str, value: impl ToString) -> Self {
        self.0.push((setting.to_owned(), value.to_string()));
        self
    }

    /// Checks that work saved under `saved` belongs to this crawl.
    ///
    /// # Errors
    /// The first setting that differs.
    pub fn admit(&self, saved: &Self) -> Result<()> {
        for (setting, now) in &self.0 {
            let then = saved.0.iter().find(|(name, _)| name == setting);
            let then = then.map_or("", |(_, value)| value);
            ensure!(
                now == then,
                "it belongs to another crawl, with {setting} {then:?} and not {now:?}"
            );
        }
        Ok(())
    }
}
