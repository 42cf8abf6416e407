//! Bluesky, through the queries `getFollows`, `getFollowers` and `getProfiles` of `app.bsky`.

use anyhow::{Context, Result, bail};
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Mutex;
use url::Url;
use walkest::graph::simulate::Preset;
use walkest::graph::{Counts, Summary};
use walkest::{Answer, List, Request};

use crate::{Api, Client, Features, Figure, Reply, use_token, variable};

/// The variables that hold a handle and an app password, with which tokens are made.
const LOGIN: [&str; 2] = ["BLUESKY_HANDLE", "BLUESKY_PASSWORD"];

/// Bluesky's XRPC API.
#[derive(Debug, Default)]
pub struct Bluesky {
    /// How often the token has been replaced, so that requests that expire together do it once.
    renewals: Mutex<u64>,
}

/// What is kept of an account.
#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    /// Whether it has a picture.
    pub avatar: bool,
    /// Whether its handle is under `bsky.social`.
    pub default_domain: bool,
}

/// Only a lookup states the counts.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Actor {
    did: String,
    handle: String,
    avatar: Option<String>,
    #[serde(default)]
    labels: Vec<Label>,
    follows_count: Option<i64>,
    followers_count: Option<i64>,
}

#[derive(Deserialize)]
struct Label {
    val: String,
}

#[derive(Deserialize)]
struct Page {
    subject: Actor,
    #[serde(alias = "followers")]
    follows: Vec<Actor>,
    cursor: Option<String>,
}

#[derive(Deserialize)]
struct Lookup {
    profiles: Vec<Actor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session {
    access_jwt: String,
}

impl Actor {
    /// `None` if its owner asks not to be shown to visitors, which the server leaves to its clients.
    fn summary(self, client: &Client) -> Option<Summary<String, Profile>> {
        let is_shy = self.labels.iter().any(|l| l.val == "!no-unauthenticated");
        (client.has_token() || !is_shy).then(|| Summary {
            counts: Counts {
                following: self.follows_count,
                followers: self.followers_count,
            },
            profile: Profile {
                avatar: self.avatar.is_some(),
                default_domain: self.handle.ends_with(".bsky.social"),
            },
            id: self.did,
        })
    }
}

/// Gets a new token, if the environment has a handle and a password. Says whether it has.
async fn create_session(client: &Client) -> Result<bool> {
    let (handle, password) = match (variable(LOGIN[0])?, variable(LOGIN[1])?) {
        (Some(handle), Some(password)) => (handle, password),
        (None, None) => return Ok(false),
        _ => bail!("set both {}, or neither", LOGIN.join(" and ")),
    };
    let url = client.url(&["xrpc", "com.atproto.server.createSession"])?;
    let body = json!({"identifier": handle.trim_start_matches('@'), "password": password});
    let reply = client.sign_in(&url, &body.to_string(), &password).await?;
    let session: Session = reply.json().context("cannot sign in")?;
    client.set_token(session.access_jwt).map(|()| true)
}

impl Bluesky {
    /// As [`Client::get`], with a new token if the old one has expired.
    async fn get(&self, client: &Client, url: &Url) -> Result<Reply> {
        let before = *self.renewals.lock().await;
        let reply = client.get(url).await?;
        if !reply.is_error("ExpiredToken") {
            return Ok(reply);
        }
        let mut renewals = self.renewals.lock().await;
        if *renewals == before && !create_session(client).await? {
            let login = LOGIN.join(" and ");
            let advice = format!("a token lasts two hours: give a new one, or set {login}");
            return Err(reply.refusal().context(advice));
        }
        *renewals = (before + 1).max(*renewals);
        drop(renewals);
        client.get(url).await
    }
}

impl Api for Bluesky {
    type Profile = Profile;

    const PRESET: Preset = Preset::BLUESKY;
    const TOKEN: &str = "BLUESKY_TOKEN";
    const FIGURES: &[Figure<Profile>] = &[
        ("share with a picture", |node| {
            Some(node.profile()?.avatar.into())
        }),
        ("share under bsky.social", |node| {
            Some(node.profile()?.default_domain.into())
        }),
        ("mean followers", |node| Some(node.in_degree()? as f64)),
    ];

    fn scope(has_token: bool) -> &'static str {
        match has_token {
            true => "active accounts that neither block nor are blocked by the one signed in",
            false => "active accounts",
        }
    }

    async fn sign_in(&self, client: &Client) -> Result<()> {
        match create_session(client).await? {
            true => Ok(()),
            false => use_token(client, Self::TOKEN),
        }
    }

    /// Lists name accounts by DID, so a handle must not enter the crawl as a second id.
    async fn find(&self, client: &Client, name: &str) -> Result<String> {
        let mut url = client.url(&["xrpc", "app.bsky.actor.getProfile"])?;
        url.query_pairs_mut().append_pair("actor", name);
        Ok(self.get(client, &url).await?.json::<Actor>()?.did)
    }

    async fn features(&self, _: &Client, _: &str) -> Result<Features> {
        Ok(Features {
            lookup: Self::PRESET.lookup,
            ..Features::default()
        })
    }

    async fn page(
        &self,
        client: &Client,
        request: Request<String>,
    ) -> Result<Answer<String, Profile>> {
        let method = match request.list {
            List::Following => "app.bsky.graph.getFollows",
            List::Followers => "app.bsky.graph.getFollowers",
        };
        let mut url = client.url(&["xrpc", method])?;
        url.query_pairs_mut()
            .extend_pairs([("actor", &*request.id), ("limit", "100")])
            .extend_pairs(request.cursor.map(|cursor| ("cursor", cursor)));
        let reply = self.get(client, &url).await?;
        // A bad token is a 400 too, and must not be remembered as a missing account.
        if reply.status == StatusCode::BAD_REQUEST
            && reply
                .complaint()
                .is_some_and(|text| text.starts_with("Actor not found"))
        {
            return Ok(Answer::gone());
        }
        let Page {
            subject,
            follows,
            cursor,
        } = reply.json()?;
        let Some(Summary { profile, .. }) = subject.summary(client) else {
            return Ok(Answer::private());
        };
        // Blocked and closed accounts are cut from a page, so even an empty one may have a cursor.
        Ok(Answer::new(profile, follows.into_iter().map(|actor| actor.did)).next_page(cursor))
    }

    async fn lookup(&self, client: &Client, ids: &[String]) -> Result<Answer<String, Profile>> {
        let mut url = client.url(&["xrpc", "app.bsky.actor.getProfiles"])?;
        url.query_pairs_mut()
            .extend_pairs(ids.iter().map(|did| ("actors", did)));
        let Lookup { profiles } = self.get(client, &url).await?.json()?;
        // The reply gives no reason for an account that it leaves out, so a page must settle that.
        let found = profiles
            .into_iter()
            .filter_map(|actor| actor.summary(client));
        Ok(Answer::lookup(found, []))
    }
}
