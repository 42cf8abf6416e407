//! The accounts of one Mastodon server: <https://docs.joinmastodon.org/methods/accounts/>.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use url::Url;
use walkest::graph::simulate::Preset;
use walkest::graph::{Counts, Summary};
use walkest::{Answer, List, Request};

use crate::{Api, Client, Features, Figure, Reply};

/// Mastodon's REST API.
#[derive(Debug, Default)]
pub struct Mastodon;

/// What is kept of an account. The counts are the server's own, and take in other servers.
#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    /// Whether it says that it is automated.
    pub bot: bool,
    /// Its posts.
    pub statuses_count: i64,
    /// Its followers. Some servers write -1 for a count that is hidden.
    pub followers_count: i64,
}

#[derive(Deserialize)]
struct Account {
    id: String,
    acct: String,
    hide_collections: Option<bool>,
    suspended: Option<bool>,
    following_count: i64,
    #[serde(flatten)]
    profile: Profile,
}

impl Account {
    /// A server holds only a part of the lists of a remote account, which is `user@domain`. A
    /// hidden list would come back as `[]`, so leaving its owner out here only saves requests.
    fn shows_whole_lists(&self) -> bool {
        !self.acct.contains('@')
            && self.hide_collections != Some(true)
            && self.suspended != Some(true)
    }
}

impl Api for Mastodon {
    type Profile = Profile;

    const PRESET: Preset = Preset::MASTODON;
    const TOKEN: &str = "MASTODON_TOKEN";
    const FIGURES: &[Figure<Profile>] = &[
        ("share of bots", |node| Some(node.profile()?.bot.into())),
        ("mean posts", |node| {
            Some(node.profile()?.statuses_count as f64)
        }),
        ("mean followers, as stated", |node| {
            Some(u64::try_from(node.profile()?.followers_count).ok()? as f64)
        }),
    ];

    fn scope(_: bool) -> &'static str {
        "this server's own accounts"
    }

    async fn find(&self, client: &Client, name: &str) -> Result<String> {
        let mut url = client.url(&["api", "v1", "accounts", "lookup"])?;
        url.query_pairs_mut().append_pair("acct", name);
        let account: Account = client.get(&url).await?.json()?;
        ensure!(
            account.shows_whole_lists(),
            "start from an account of this server that shows its follows"
        );
        Ok(account.id)
    }

    /// Servers before version 4.3 have no lookups.
    async fn features(&self, client: &Client, _: &str) -> Result<Features> {
        let reply = client.get(&lookup_url(client, &[])?).await?;
        let has_lookups = reply.json::<Vec<Account>>().is_ok();
        Ok(Features {
            lookup: Self::PRESET.lookup.filter(|_| has_lookups),
            ..Features::default()
        })
    }

    async fn page(
        &self,
        client: &Client,
        request: Request<String>,
    ) -> Result<Answer<String, Profile>> {
        let list = match request.list {
            List::Following => "following",
            List::Followers => "followers",
        };
        let mut url = client.url(&["api", "v1", "accounts", &request.id, list])?;
        url.set_query(Some(request.cursor.as_deref().unwrap_or("limit=80")));
        let reply = client.get(&url).await?;
        if reply.is_not_found() {
            return Ok(Answer::gone());
        }
        let next = reply.next_link()?.map(cursor).transpose()?;
        Ok(Answer::summaries(summaries(&reply)?).next_page(next))
    }

    async fn lookup(&self, client: &Client, ids: &[String]) -> Result<Answer<String, Profile>> {
        let reply = client.get(&lookup_url(client, ids)?).await?;
        Ok(Answer::lookup(summaries(&reply)?, []))
    }
}

fn lookup_url(client: &Client, ids: &[String]) -> Result<Url> {
    let mut url = client.url(&["api", "v1", "accounts"])?;
    url.query_pairs_mut()
        .extend_pairs(ids.iter().map(|id| ("id[]", id)));
    Ok(url)
}

/// The accounts of a reply that belong to the population. Their counts take in remote accounts, so
/// they are too high as degrees, but they say rightly how many pages a list will cost.
fn summaries(reply: &Reply) -> Result<Vec<Summary<String, Profile>>> {
    let accounts = reply.json::<Vec<Account>>()?.into_iter();
    let summary = |account: Account| Summary {
        id: account.id,
        counts: Counts::directed(account.following_count, account.profile.followers_count),
        profile: account.profile,
    };
    Ok(accounts
        .filter(Account::shows_whole_lists)
        .map(summary)
        .collect())
}

/// The cursor is the query of the `next` link. Its host and path are never used, so a link
/// cannot send the token anywhere else. Cursors are saved, so a token in the link is dropped.
fn cursor(link: Url) -> Result<String> {
    let pairs = link
        .query()
        .context("the next link has no query")?
        .split('&');
    Ok(Vec::from_iter(pairs.filter(|pair| !pair.starts_with("access_token="))).join("&"))
}
