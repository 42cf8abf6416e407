//! The examples keep to the server's limits, and keep the token to the server.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use httpdate::fmt_http_date;
use indicatif::ProgressBar;
use serde_json::json;
use walkest::Request;
use walkest_examples::{Client, Mastodon};

use crate::program::{BLUESKY, Crawler, GITHUB, MASTODON, Process, source};
use crate::server::{Hit, Response, Server};

/// Headers that say that nothing is left until `reset`.
pub(crate) fn spent(program: &str, response: Response, reset: SystemTime) -> Response {
    let seconds = reset.duration_since(UNIX_EPOCH).unwrap().as_secs();
    if program == MASTODON {
        let date = humantime::format_rfc3339_micros(reset);
        response
            .header("X-RateLimit-Remaining", 0)
            .header("X-RateLimit-Reset", date)
    } else if program == GITHUB {
        let status = if response.status == 429 {
            403
        } else {
            response.status
        };
        Response { status, ..response }
            .header("x-ratelimit-remaining", 0)
            .header("x-ratelimit-reset", seconds)
    } else {
        response
            .header("RateLimit-Remaining", 0)
            .header("RateLimit-Reset", seconds)
    }
}

#[test]
fn nothing_is_sent_before_the_time_that_the_headers_name() {
    let reset = |hit: &Hit| hit.time + Duration::from_millis(300);
    let (noon, second) = (
        UNIX_EPOCH + Duration::from_hours(12),
        Duration::from_secs(1),
    );
    for program in [MASTODON, BLUESKY, GITHUB] {
        let server = Server::meddling(300, move |hit, truth| match hit.number {
            2 => spent(program, truth, reset(hit)),
            4 => spent(program, Response::new(429, "{}"), reset(hit)),
            6 => Response::new(503, "").header("Retry-After", 1),
            // By this machine's clock, these times have long passed.
            8 => spent(program, truth, noon + second).header("Date", fmt_http_date(noon)),
            10 => Response::new(503, "")
                .header("Date", fmt_http_date(noon))
                .header("Retry-After", fmt_http_date(noon + second)),
            _ => truth,
        });
        Crawler::new(program)
            .start(&server, "", "user0 --budget 12 --chains 1")
            .succeeds();
        let hits = server.hits();
        for number in [2, 4, 6, 8, 10] {
            let slack = Duration::from_micros(1);
            assert!(
                hits[number + 1].time + slack >= reset(&hits[number]),
                "{hits:#?}"
            );
        }
    }
}

#[test]
fn chains_share_one_rate() {
    let server = Server::new(300);
    let begun = SystemTime::now();
    Crawler::new(BLUESKY)
        .start(&server, "", "user0 --budget 30 --rate 60")
        .succeeds();
    assert!(server.hits()[30].time >= begun + Duration::from_millis(499));
}

#[test]
fn a_server_that_stays_down_ends_the_run_with_its_pages_saved() {
    let server = Server::meddling(300, |hit, truth| match hit.number {
        ..=10 => truth,
        _ => Response::new(502, "Bad gateway"),
    });
    let run = Crawler::new(MASTODON);
    run.start(&server, "", "user0 --chains 1")
        .fails_with("9 answers saved");
    assert_eq!(server.hits().len(), 11 + 13 + 3);
    let saved = run.saved::<walkest_examples::mastodon::Profile>();
    assert_eq!(saved.population().met.skipped, 0);
}

#[tokio::test]
async fn mastodon_keeps_to_the_lower_limit_on_later_pages() {
    // At 600 times the default rate, the limit is 300 pages in 1.5 s, and 301 requests take 0.5 s.
    let server = Server::new(300);
    let (mastodon, begun) = (source::<Mastodon>(&server, 600.0), SystemTime::now());
    let mut request = Request::new("0".to_owned());
    request.cursor = Some("max_id=1".into());
    for _ in 0..301 {
        mastodon.answer(request.clone()).await.unwrap();
    }
    assert!(server.hits()[300].time >= begun + Duration::from_millis(1499));
}

#[cfg(unix)]
#[test]
fn a_403_is_waited_out_only_if_it_is_a_rate_limit() {
    let refusing = |message: &'static str| {
        Server::meddling(300, move |_, _| {
            Response::new(403, json!({"message": message}))
        })
    };
    let (server, crawler) = (refusing("Resource not accessible"), Crawler::new(GITHUB));
    (crawler.start(&server, "", "user0")).fails_with("not accessible");
    assert_eq!(server.hits().len(), 1);

    let server = refusing("You have exceeded a secondary rate limit.");
    let process = crawler.start(&server, "", "user0");
    server.wait_for(|hits| hits.len() == 1);
    std::thread::sleep(Duration::from_millis(500));
    process.signal("INT");
    process.fails_with("interrupted");
    assert_eq!(server.hits().len(), 1);
}

#[tokio::test]
async fn an_error_never_shows_a_query() {
    for spoil in [
        |truth| Response { cut: true, ..truth },
        |_| Response::new(0, "no HTTP status"),
        |_| Response::new(302, "").header("Location", "/moved?api_key=secret"),
    ] {
        let server = Server::meddling(300, move |_, truth| spoil(truth));
        let client = Client::new(&server.address, 1e6, ProgressBar::hidden()).unwrap();
        let url = server.address.join("users?api_key=secret").unwrap();
        let reply = client.get(&url).await.and_then(|reply| reply.json::<()>());
        let error = format!("{:?}", reply.unwrap_err());
        assert!(
            error.contains(server.address.as_str()) && !error.contains("secret"),
            "{error}"
        );
    }
}

#[test]
fn neither_a_link_nor_a_redirect_takes_the_token_elsewhere() {
    let elsewhere = Server::new(300);
    let (address, paged) = (elsewhere.address.clone(), AtomicBool::new(false));
    let server = Server::meddling(300, move |hit, mut truth| {
        if hit.target.contains("max_id") && paged.swap(true, Ordering::Relaxed) {
            return Response::new(307, "").header("Location", address.join(&hit.target).unwrap());
        }
        for (_, link) in &mut truth.headers {
            let (_, query) = link.split_once('?').unwrap();
            *link = format!("<{address}api/v1/accounts/0/followers?{query}");
        }
        truth
    });
    Crawler::new(MASTODON)
        .start(&server, "secret", "user8")
        .fails_with("redirects to");
    assert!(server.pages().iter().any(|page| page.contains("max_id")));
    assert!(
        server
            .hits()
            .iter()
            .all(|hit| hit.token.as_deref() == Some("secret"))
    );
    assert_eq!(elsewhere.hits().len(), 0);
}

#[test]
fn a_token_that_the_server_quotes_is_neither_printed_nor_saved() {
    let server = Server::meddling(300, |hit, mut truth| {
        for (_, link) in &mut truth.headers {
            *link = link.replace('?', "?access_token=secret&");
        }
        match hit.target.contains("max_id") {
            // A list is half read, so its cursor is in the checkpoint.
            true => Response::new(401, json!({"error": "Bearer secret has expired"})),
            false => truth,
        }
    });
    let crawler = Crawler::new(MASTODON);
    // As `$(cat file)` gives it, from a file that was saved on Windows.
    crawler
        .start(&server, "secret\r", "user8")
        .fails_with("[token] has expired");
    let saved = std::fs::read(crawler.checkpoint()).unwrap();
    let saved = String::from_utf8_lossy(&saved);
    assert!(saved.contains("max_id") && !saved.contains("secret"));
}

#[test]
fn a_token_needs_https() {
    let server = "http://server.invalid".parse().unwrap();
    let client = Client::new(&server, 1.0, ProgressBar::hidden()).unwrap();
    let error = client.set_token("secret".into()).unwrap_err();
    assert_eq!(error.to_string(), "a token is only sent over https");
}

#[test]
fn there_is_no_default_server() {
    for program in [MASTODON, BLUESKY, GITHUB] {
        let output = Process::start(Command::new(program), "").end();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && error.contains("provided:\n  <SERVER>"),
            "{error}"
        );
    }
}

#[test]
fn bad_arguments_are_refused_before_any_request() {
    let server = Server::new(300);
    let crawler = Crawler::new(BLUESKY);
    let with_password = server.address.as_str().replace("//", "//me:secret@");
    crawler
        .start_at(&with_password, "", "user0")
        .fails_with("must look like");
    crawler
        .start(&server, "", "user0 --rate 0")
        .fails_with("the rate must be");
    crawler
        .start(&server, "a\nb", "user0")
        .fails_with("cannot stand in a header");
    let nowhere = "user0 --checkpoint no/folder";
    crawler
        .start(&server, "", nowhere)
        .fails_with("cannot save no/folder");
    assert_eq!(server.hits().len(), 0);
}
