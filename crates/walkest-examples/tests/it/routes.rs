//! The three APIs, as their documentation and source have them.

use serde_json::{Value, json};
use url::{Position, Url};
use walkest::List;

use crate::server::{Response, Server};
use crate::world::{AWKWARD, Kind, World};

const AWKWARD_ID: &str = "a/b?c#d e%2F";
const AWKWARD_DID: &str = "did:web:localhost%3A8080";

/// On GitHub, one id in three is in use.
pub(crate) fn github_id(node: usize) -> usize {
    3 * node + 1
}

impl Server {
    pub(crate) fn answer(&self, url: &Url, body: &str) -> Response {
        let segments: Vec<_> = url.path_segments().unwrap().collect();
        let list = |followers| {
            if followers {
                List::Followers
            } else {
                List::Following
            }
        };
        match segments[..] {
            ["api", "v1", "accounts", "lookup"] => match self.numbered(url, "acct", "user") {
                Some(node) => Response::new(200, self.account(node)),
                None => Response::new(404, json!({"error": "Record not found"})),
            },
            [
                "api",
                "v1",
                "accounts",
                id,
                name @ ("followers" | "following"),
            ] => self.mastodon_page(url, id, list(name == "followers")),
            ["xrpc", "app.bsky.actor.getProfile"] => match self.numbered(url, "actor", "user") {
                Some(node) => Response::new(200, self.actor(node)),
                None => invalid("Profile not found"),
            },
            [
                "xrpc",
                name @ ("app.bsky.graph.getFollows" | "app.bsky.graph.getFollowers"),
            ] => self.bluesky_page(url, list(name.ends_with("Followers"))),
            ["api", "v1", "accounts"] => {
                let number = |id: &str| id.parse().ok().or((id == AWKWARD_ID).then_some(AWKWARD));
                let nodes = self.batch(url, "id[]", 40, number);
                Response::new(200, Value::from_iter(nodes.map(|v| self.account(v))))
            }
            ["xrpc", "app.bsky.actor.getProfiles"] => {
                let plain = |did: &str| did.strip_prefix("did:plc:")?.parse().ok();
                let number = |did: &str| plain(did).or((did == AWKWARD_DID).then_some(AWKWARD));
                let profiles = self.batch(url, "actors", 25, number).map(|node| {
                    let mut actor = self.actor(node);
                    actor["followsCount"] = self.world.list(node, List::Following).len().into();
                    actor["followersCount"] = self.world.list(node, List::Followers).len().into();
                    actor
                });
                Response::new(200, json!({"profiles": Value::from_iter(profiles)}))
            }
            ["xrpc", "com.atproto.server.createSession"] => {
                let login: Value = serde_json::from_str(body).unwrap();
                match login == json!({"identifier": "me.invalid", "password": "secret"}) {
                    true => Response::new(200, json!({"accessJwt": self.hits().len().to_string()})),
                    false => Response::new(
                        401,
                        json!({"error": "AuthenticationRequired", "message": body}),
                    ),
                }
            }
            ["user", id] => {
                let id: usize = id.parse().unwrap();
                self.github_profile(Some(id / 3).filter(|&node| github_id(node) == id))
            }
            ["users", login] => self.github_profile(login_number(login)),
            ["users", login, name] => self.github_page(url, login, list(name == "followers")),
            ["users"] => {
                let since = number(url, "since").unwrap_or(0);
                let later =
                    (0..self.world.size()).filter(|&v| github_id(v) > since && self.exists(v));
                let users = later.take(per_page(url)).map(|v| self.user(v));
                Response::new(200, Value::from_iter(users))
            }
            _ => panic!("no route for {url}"),
        }
    }

    /// The account that a parameter names as `prefix` and a number.
    fn numbered(&self, url: &Url, name: &str, prefix: &str) -> Option<usize> {
        let node = parameter(url, name)?.strip_prefix(prefix)?.parse().ok();
        node.filter(|&node| self.exists(node))
    }

    fn exists(&self, node: usize) -> bool {
        node < self.world.size() && World::kind(node) != Kind::Gone
    }

    /// Those that exist of the accounts that a repeated parameter names, at most `limit` times.
    fn batch(
        &self,
        url: &Url,
        name: &str,
        limit: usize,
        number: impl Fn(&str) -> Option<usize>,
    ) -> impl Iterator<Item = usize> {
        let ids = Vec::from_iter(url.query_pairs().filter(|(key, _)| key == name));
        assert!(ids.len() <= limit);
        let nodes = ids.into_iter().filter_map(move |(_, id)| number(&id));
        nodes.filter(|&node| self.exists(node))
    }

    fn user(&self, node: usize) -> Value {
        let kind = ["User", "Organization"][usize::from(self.world.is_marked(node))];
        json!({"login": format!("user{node}"), "id": github_id(node), "type": kind})
    }

    fn github_profile(&self, node: Option<usize>) -> Response {
        let Some(node) = node.filter(|&node| self.exists(node)) else {
            return not_found();
        };
        let mut user = self.user(node);
        user["following"] = self.world.list(node, List::Following).len().into();
        user["followers"] = self.world.list(node, List::Followers).len().into();
        Response::new(200, user)
    }

    /// Pages count from 1, and one past the end is empty.
    fn github_page(&self, url: &Url, login: &str, list: List) -> Response {
        let Some(node) = login_number(login).filter(|&node| self.exists(node)) else {
            return not_found();
        };
        let (page, size) = (number(url, "page").unwrap_or(1), per_page(url));
        let mut pages = self.world.list(node, list).chunks(size);
        let (last, users) = (pages.len(), pages.nth(page - 1).unwrap_or_default());
        let response = Response::new(200, Value::from_iter(users.iter().map(|&v| self.user(v))));
        let base = format!("{}?per_page={size}&page=", &url[..Position::AfterPath]);
        let links = [
            (page > 1, page - 1, "prev"),
            (page < last, page + 1, "next"),
            (page < last, last, "last"),
        ];
        let links = links.into_iter().filter(|(is_there, ..)| *is_there);
        match Vec::from_iter(links.map(|(_, to, rel)| format!("<{base}{to}>; rel=\"{rel}\""))) {
            links if links.is_empty() => response,
            links => response.header("Link", links.join(", ")),
        }
    }

    fn account(&self, node: usize) -> Value {
        let kind = World::kind(node);
        let domain = if kind == Kind::Remote {
            "@far.invalid"
        } else {
            ""
        };
        json!({
            "id": if node == AWKWARD { AWKWARD_ID.to_owned() } else { node.to_string() },
            "acct": format!("user{node}{domain}"),
            "bot": self.world.is_marked(node),
            // The field may be null although the lists are hidden.
            "hide_collections": (node % 2 == 1).then_some(kind == Kind::Hidden),
            "statuses_count": node,
            "followers_count": World::stated_followers(node).map_or(-1, |count| count as i64),
            "following_count": self.world.list(node, List::Following).len(),
        })
    }

    /// Newest follow first. A full page has a `next` link, even if nothing comes after it.
    fn mastodon_page(&self, url: &Url, id: &str, list: List) -> Response {
        let node = match id {
            "a%2Fb%3Fc%23d%20e%252F" => AWKWARD,
            id => id.parse().unwrap(),
        };
        let all = match World::kind(node) {
            Kind::Gone => return Response::new(404, json!({"error": "Record not found"})),
            Kind::Hidden => &[],
            Kind::Open | Kind::Remote => self.world.list(node, list),
        };
        let limit = number(url, "limit").unwrap_or(40).min(80);
        let end = number(url, "max_id").unwrap_or(all.len());
        let first = end.saturating_sub(limit);
        let page: Value = all[first..end]
            .iter()
            .rev()
            .map(|&v| self.account(v))
            .collect();
        let base = format!("{}?limit={limit}", &url[..Position::AfterPath]);
        let prev = format!("<{base}&since_id={end}>; rel=\"prev\"");
        let response = Response::new(200, page);
        match end - first {
            0 => response,
            count if count < limit => response.header("Link", prev),
            _ => response.header(
                "Link",
                format!("<{base}&max_id={first}>; rel=\"next\", {prev}"),
            ),
        }
    }

    fn actor(&self, node: usize) -> Value {
        let did = if node == AWKWARD {
            AWKWARD_DID.to_owned()
        } else {
            format!("did:plc:{node}")
        };
        let mut actor = json!({"did": did, "handle": format!("user{node}.bsky.social")});
        if self.world.is_marked(node) {
            actor["avatar"] = json!("https://pictures.invalid/face");
        }
        if World::kind(node) == Kind::Hidden {
            let cts = "2024-01-01T00:00:00Z";
            actor["labels"] =
                json!([{"src": did, "uri": did, "val": "!no-unauthenticated", "cts": cts}]);
        }
        actor
    }

    /// The awkward account's lists begin with a page that blocks have emptied.
    fn bluesky_page(&self, url: &Url, list: List) -> Response {
        let actor = parameter(url, "actor").unwrap();
        let awkward = (actor == AWKWARD_DID).then_some(AWKWARD);
        let Some(node) = awkward.or(self.numbered(url, "actor", "did:plc:")) else {
            return invalid(&format!("Actor not found: {actor}"));
        };
        let limit = parameter(url, "limit").map_or(50, |limit| limit.parse().unwrap());
        assert!((1..=100).contains(&limit));
        let all = self.world.list(node, list);
        let (first, limit) = match parameter(url, "cursor") {
            Some(cursor) => (
                cursor.strip_prefix("a&b=c +#").unwrap().parse().unwrap(),
                limit,
            ),
            None => (0, if node == AWKWARD { 0 } else { limit }),
        };
        let end = all.len().min(first + limit);
        let mut page = json!({"subject": self.actor(node)});
        let name = if list == List::Followers {
            "followers"
        } else {
            "follows"
        };
        page[name] = all[first..end].iter().map(|&v| self.actor(v)).collect();
        if end < all.len() {
            page["cursor"] = json!(format!("a&b=c +#{end}"));
        }
        Response::new(200, page)
    }
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
    Some(value.into_owned())
}

fn number(url: &Url, name: &str) -> Option<usize> {
    parameter(url, name).map(|text| text.parse().unwrap())
}

fn per_page(url: &Url) -> usize {
    number(url, "per_page").unwrap_or(30).min(100)
}

/// An account also answers to `renamed` and its number, for the test that renames one.
fn login_number(login: &str) -> Option<usize> {
    let number = login.strip_prefix("user").or(login.strip_prefix("renamed"));
    number?.parse().ok()
}

pub(crate) fn not_found() -> Response {
    Response::new(404, json!({"message": "Not Found"}))
}

fn invalid(message: &str) -> Response {
    Response::new(400, json!({"error": "InvalidRequest", "message": message}))
}
