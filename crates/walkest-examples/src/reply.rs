//! What a server said, and how long it wants to be left alone.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, LINK, LOCATION, RETRY_AFTER};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

/// What GitHub's documentation asks for after a secondary rate limit that names no time.
const SECONDARY_PAUSE: Duration = Duration::from_secs(60);

/// What the server said. It has no `Debug`, since a server may quote a secret back.
#[expect(missing_debug_implementations)]
pub struct Reply {
    /// The status.
    pub status: StatusCode,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
    /// The token or password that the request carried.
    pub(crate) secret: Option<String>,
}

/// The body of an error. Mastodon gives the first field, GitHub the second, and Bluesky both.
#[derive(Deserialize)]
struct Complaint {
    error: Option<String>,
    message: Option<String>,
}

impl Reply {
    /// The body of a success.
    ///
    /// # Errors
    /// If the server refused, or the body has another shape.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        if !self.status.is_success() {
            return Err(self.refusal());
        }
        serde_json::from_slice(&self.body).context("the reply is not what this API sends")
    }

    /// The text of an error in the API's own form.
    pub fn complaint(&self) -> Option<String> {
        let complaint: Complaint = serde_json::from_slice(&self.body).ok()?;
        complaint.message.or(complaint.error)
    }

    /// Whether it is an error that the API calls `name`.
    pub fn is_error(&self, name: &str) -> bool {
        let is_named = |complaint: Complaint| complaint.error.is_some_and(|error| error == name);
        !self.status.is_success() && serde_json::from_slice(&self.body).is_ok_and(is_named)
    }

    /// Whether the API says that there is no such thing. A 404 without its error is a proxy's.
    pub fn is_not_found(&self) -> bool {
        self.status == StatusCode::GONE
            || self.status == StatusCode::NOT_FOUND && self.complaint().is_some()
    }

    /// Where the `Link` header says that the next page is.
    ///
    /// # Errors
    /// If the header cannot be read.
    pub fn next_link(&self) -> Result<Option<Url>> {
        for header in self.headers.get_all(LINK) {
            let links = http_link::parse_link_header(header.to_str()?, &self.url)
                .context("the Link header cannot be read")?;
            if let Some(next) = links.into_iter().find(|link| link.rel == "next") {
                return Ok(Some(next.target));
            }
        }
        Ok(None)
    }

    /// The text of the header `name`, or else of `x-name`.
    fn header(&self, name: &str) -> Option<&str> {
        let prefixed = || self.headers.get(format!("x-{name}"));
        self.headers.get(name).or_else(prefixed)?.to_str().ok()
    }

    fn is_spent(&self) -> bool {
        self.header("ratelimit-remaining") == Some("0")
    }

    fn is_secondary_limit(&self) -> bool {
        !self.status.is_success()
            && (self.complaint()).is_some_and(|text| text.contains("secondary rate limit"))
    }

    /// GitHub says so with a 403 too.
    pub(crate) fn is_rate_limit(&self) -> bool {
        let says_so = || {
            self.is_spent() || self.headers.contains_key(RETRY_AFTER) || self.is_secondary_limit()
        };
        self.status == StatusCode::TOO_MANY_REQUESTS
            || self.status == StatusCode::FORBIDDEN && says_so()
    }

    /// How long the server wants to be left alone.
    pub(crate) fn pause(&self) -> Option<Duration> {
        let seconds = |text: &str| Some(Duration::from_secs(text.parse::<u32>().ok()?.into()));
        let date = |text| httpdate::parse_http_date(text).ok();
        // By the server's clock, since this machine's may be hours off.
        let now = (self.header("date").and_then(date)).unwrap_or_else(SystemTime::now);
        if let Some(after) = self.header("retry-after") {
            return seconds(after).or_else(|| date(after)?.duration_since(now).ok());
        }
        if !self.is_spent() && self.is_secondary_limit() {
            return Some(SECONDARY_PAUSE);
        }
        let is_due = self.is_spent() || self.status == StatusCode::TOO_MANY_REQUESTS;
        let reset = self.header("ratelimit-reset").filter(|_| is_due)?;
        let reset = match seconds(reset) {
            // Bluesky and GitHub write whole seconds since 1970, and Mastodon a date.
            Some(seconds) => SystemTime::UNIX_EPOCH + seconds + Duration::from_secs(1),
            None => humantime::parse_rfc3339(reset).ok()?,
        };
        reset.duration_since(now).ok()
    }

    pub(crate) fn refusal(&self) -> anyhow::Error {
        let status = self.status;
        let place = self.headers.get(LOCATION).and_then(|to| to.to_str().ok());
        let message = match (
            place.and_then(|to| self.url.join(to).ok()),
            self.complaint(),
        ) {
            (Some(to), _) => format!(
                "the server redirects to {}, which is not followed",
                shown(&to)
            ),
            (None, Some(text)) => format!("the server said {status}: {text:?}"),
            (None, None) => format!("the server said {status}"),
        };
        // Errors end up in logs.
        match &self.secret {
            Some(secret) => anyhow!(message.replace(secret, "[token]")),
            None => anyhow!(message),
        }
    }
}

/// An address without its query, where some APIs take their key.
pub(crate) fn shown(url: &Url) -> String {
    url.origin().ascii_serialization() + url.path()
}
