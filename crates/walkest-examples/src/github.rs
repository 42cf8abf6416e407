//! GitHub's accounts, through its REST API: <https://docs.github.com/rest/users>.

use std::cell::RefCell;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use walkest::graph::simulate::Preset;
use walkest::graph::{Counts, Map, Summary};
use walkest::{Answer, List, Request};

use crate::{Api, Client, Features, Figure};

const PAGE_SIZE: u32 = 100;

/// GitHub's REST API.
///
/// Ids are the accounts' numbers, which never change and can be drawn. A list is asked for by
/// login, so the logins that replies show are remembered. One that is not known costs a request.
#[derive(Debug, Default)]
pub struct GitHub(RefCell<Map<u64, (String, Profile)>>);

/// What is kept of an account. A list shows no more.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Profile {
    /// Whether it is an organisation.
    pub organization: bool,
}

/// An entry of a list, or with its counts a whole profile.
#[derive(Deserialize)]
struct User {
    id: u64,
    login: String,
    r#type: String,
    following: Option<i64>,
    followers: Option<i64>,
}

impl GitHub {
    fn meet(&self, user: User) -> Summary<String, Profile> {
        let organization = user.r#type == "Organization";
        let profile = Profile { organization };
        self.0.borrow_mut().insert(user.id, (user.login, profile));
        let counts = Counts {
            following: user.following,
            followers: user.followers,
        };
        let id = user.id.to_string();
        Summary {
            id,
            counts,
            profile,
        }
    }

    /// `None` if the id is not in use.
    async fn user(&self, client: &Client, id: &str) -> Result<Option<Summary<String, Profile>>> {
        let reply = client.get(&client.url(&["user", id])?).await?;
        let user = (!reply.is_not_found()).then(|| reply.json()).transpose()?;
        Ok(user.map(|user| self.meet(user)))
    }

    /// `None` if no login is known for the id, or the one that is known is no longer in use.
    async fn page_by_login(
        &self,
        client: &Client,
        request: &Request<String>,
    ) -> Result<Option<Answer<String, Profile>>> {
        let Some((login, profile)) = self.0.borrow().get(&request.id.parse()?).cloned() else {
            return Ok(None);
        };
        let list = match request.list {
            List::Following => "following",
            List::Followers => "followers",
        };
        // GitHub counts pages from 1.
        let page = u64::from(request.page.unwrap_or(0)) + 1;
        let mut url = client.url(&["users", &login, list])?;
        url.set_query(Some(&format!("per_page={PAGE_SIZE}&page={page}")));
        let reply = client.get(&url).await?;
        if reply.is_not_found() {
            return Ok(None);
        }
        let ids = reply
            .json::<Vec<User>>()?
            .into_iter()
            .map(|user| self.meet(user).id);
        let next = reply.next_link()?.map(|_| (page + 1).to_string());
        Ok(Some(Answer::new(profile, ids).next_page(next)))
    }
}

/// A number that no id is above, and at most 2% above the highest. `low` is an id.
async fn last_id(client: &Client, mut low: u64) -> Result<u64> {
    let mut high = u64::MAX;
    while high.saturating_sub(low) > (low / 50).max(1) {
        let since = low.midpoint(high).min(low.saturating_mul(4));
        let mut url = client.url(&["users"])?;
        url.set_query(Some(&format!("per_page={PAGE_SIZE}&since={since}")));
        let users: Vec<User> = client.get(&url).await?.json()?;
        match users.last() {
            Some(user) => {
                ensure!(user.id > since, "the list of users does not follow `since`");
                low = user.id;
            }
            None => high = since,
        }
    }
    Ok(high.max(low))
}

impl Api for GitHub {
    type Profile = Profile;

    const PRESET: Preset = Preset::GITHUB;
    const TOKEN: &str = "GITHUB_TOKEN";
    const FIGURES: &[Figure<Profile>] = &[
        ("share of organisations", |node| {
            Some(node.profile()?.organization.into())
        }),
        ("mean followers", |node| Some(node.in_degree()? as f64)),
    ];

    fn scope(_: bool) -> &'static str {
        "users and organisations"
    }

    async fn find(&self, client: &Client, name: &str) -> Result<String> {
        let user = client.get(&client.url(&["users", name])?).await?.json()?;
        Ok(self.meet(user).id)
    }

    async fn features(&self, client: &Client, start: &str) -> Result<Features> {
        let last_id = last_id(client, start.parse()?).await;
        Ok(Features {
            lookup: Self::PRESET.lookup,
            numbered_pages: Some(PAGE_SIZE),
            last_id: Some(last_id.context("cannot find the highest id")?),
        })
    }

    async fn page(
        &self,
        client: &Client,
        request: Request<String>,
    ) -> Result<Answer<String, Profile>> {
        let mut answer = self.page_by_login(client, &request).await?;
        if answer.is_none() && self.user(client, &request.id).await?.is_some() {
            answer = self.page_by_login(client, &request).await?;
        }
        Ok(answer.unwrap_or(Answer::gone()))
    }

    async fn lookup(&self, client: &Client, ids: &[String]) -> Result<Answer<String, Profile>> {
        let (mut found, mut unused) = (Vec::new(), Vec::new());
        for id in ids {
            match self.user(client, id).await? {
                Some(user) => found.push(user),
                None => unused.push(id.clone()),
            }
        }
        Ok(Answer::lookup(found, unused))
    }
}
