//! An account that keeps failing is left out, and the population says so.

use serde_json::Value;

use crate::program::{BLUESKY, Crawler, GITHUB, MASTODON, figure};
use crate::server::{Response, Server};
use crate::world::{Kind, World};

const EVERYTHING: &str = "user0 --budget 50000";

#[test]
fn an_account_whose_list_always_fails_is_skipped() {
    for (program, list) in [
        (MASTODON, "/accounts/20/followers"),
        (BLUESKY, "getFollowers?actor=did%3Aplc%3A20&"),
        (GITHUB, "/users/user20/followers"),
    ] {
        let server = Server::meddling(300, move |hit, truth| match hit.target.contains(list) {
            true => Response::new(500, "Internal server error"),
            false => truth,
        });
        let output = Crawler::new(program)
            .start(&server, "token", EVERYTHING)
            .succeeds();
        let nodes = server.world.population(|v| match World::kind(v) {
            Kind::Open => v != 20,
            kind => kind != Kind::Gone && program != MASTODON,
        });
        assert_eq!(figure(&output, "accounts"), [nodes.len() as f64; 3]);
        assert!(output.contains("1 that kept failing"), "{output}");
    }
}

#[test]
fn an_endpoint_that_fails_for_everyone_skips_no_one() {
    let server = Server::meddling(300, |hit, truth| {
        match hit.target.contains("getFollowers") {
            true if hit.number > 30 => Response::new(500, ""),
            _ => truth,
        }
    });
    let crawler = Crawler::new(BLUESKY);
    crawler
        .start(&server, "", EVERYTHING)
        .fails_with("gave up on");
    let saved = crawler.saved::<walkest_examples::bluesky::Profile>();
    assert_eq!(saved.population().met.skipped, 0);
}

#[test]
fn an_account_whose_cursor_loops_is_skipped() {
    let server = Server::meddling(300, |hit, truth| {
        if !hit.target.contains("getFollowers?actor=did%3Aplc%3A20&") {
            return truth;
        }
        let mut page: Value = serde_json::from_str(&truth.body).unwrap();
        page["cursor"] = "a&b=c +#0".into();
        Response::new(200, page)
    });
    let output = Crawler::new(BLUESKY)
        .start(&server, "token", EVERYTHING)
        .succeeds();
    let nodes = (server.world).population(|v| v != 20 && World::kind(v) != Kind::Gone);
    assert_eq!(figure(&output, "accounts"), [nodes.len() as f64; 3]);
    assert!(output.contains("1 that kept failing"), "{output}");
}
