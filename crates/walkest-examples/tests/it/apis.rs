//! Each API is read rightly. A crawl that fetches everything is exact, so any slip shows.

use serde_json::json;
use walkest::List;
use walkest::graph::{Crawl, Missing, Status, View, Want};
use walkest_examples::{Api, Bluesky, GitHub, Mastodon, bluesky, mastodon};

use crate::program::{BLUESKY, Crawler, GITHUB, MASTODON, figure, source};
use crate::routes::{github_id, not_found};
use crate::server::{Response, Server};
use crate::world::{HUB, Kind, World};

const EVERYTHING: &str = "@user0 --budget 50000";

#[track_caller]
fn assert_exact(output: &str, name: &str, truth: f64) {
    let off = figure(output, name).map(|number| (number - truth).abs());
    assert!(
        off.iter().all(|&off| off < 0.51e-4),
        "{name} is {truth}:\n{output}"
    );
}

fn mean(nodes: &[usize], value: impl Fn(usize) -> usize) -> f64 {
    nodes.iter().map(|&node| value(node)).sum::<usize>() as f64 / nodes.len() as f64
}

#[test]
fn mastodon_describes_the_servers_own_open_accounts() {
    // The hub has 25 pages of followers.
    let server = Server::new(2000);
    let output = Crawler::new(MASTODON)
        .start(&server, "", EVERYTHING)
        .succeeds();
    let world = &server.world;
    let nodes = world.population(|v| World::kind(v) == Kind::Open);
    assert_exact(&output, "share of bots", world.marked_share(&nodes));
    assert_exact(&output, "mean posts", mean(&nodes, |v| v));
    assert_exact(&output, "accounts", nodes.len() as f64);
    let counts = Vec::from_iter(nodes.iter().filter_map(|&v| World::stated_followers(v)));
    assert_exact(&output, "mean followers", mean(&counts, |count| count));
    for words in ["own accounts", "private: ", "gone: "] {
        assert!(output.contains(words), "{output}");
    }
    assert!(!output.contains("one-way"), "{output}");
    assert!(server.hits().iter().all(|hit| hit.token.is_none()));
}

#[test]
fn bluesky_leaves_out_the_shy_unless_signed_in() {
    let server = Server::new(700);
    let world = &server.world;
    for token in ["", "secret"] {
        let output = Crawler::new(BLUESKY)
            .start(&server, token, EVERYTHING)
            .succeeds();
        let nodes = world.population(|v| match World::kind(v) {
            Kind::Open | Kind::Remote => true,
            Kind::Hidden => !token.is_empty(),
            Kind::Gone => false,
        });
        assert_exact(&output, "share with a picture", world.marked_share(&nodes));
        let followers = mean(&nodes, |v| world.list(v, List::Followers).len());
        assert_exact(&output, "mean followers", followers);
        // The server hides them from whoever has signed in.
        assert_eq!(output.contains("are blocked by"), !token.is_empty());
    }
}

#[test]
fn a_page_limit_leaves_the_hub_out() {
    // The hub has 7 pages of followers, and one of follows.
    let (server, crawler) = (Server::new(700), Crawler::new(BLUESKY));
    let run = |limit| {
        crawler.start(
            &server,
            "secret",
            &format!("{EVERYTHING} --page-limit {limit}"),
        )
    };
    let output = run(7).succeeds();
    let nodes = (server.world).population(|v| v != HUB && World::kind(v) != Kind::Gone);
    assert_exact(&output, "accounts", nodes.len() as f64);
    assert!(output.contains("more than 7 pages"), "{output}");
    run(8).fails_with("page_limit cannot change");
}

#[test]
fn github_describes_every_account_also_one_that_is_renamed() {
    let server = Server::meddling(700, |hit, truth| match &*hit.target {
        "/user/7" => Response::new(200, truth.body.replace("user2", "renamed2")),
        target if target.starts_with("/users/user2/") => not_found(),
        _ => truth,
    });
    let output = Crawler::new(GITHUB)
        .start(&server, "", EVERYTHING)
        .succeeds();
    let world = &server.world;
    let nodes = world.population(|v| World::kind(v) != Kind::Gone);
    assert_exact(&output, "accounts", nodes.len() as f64);
    assert_exact(
        &output,
        "share of organisations",
        world.marked_share(&nodes),
    );
    let followers = mean(&nodes, |v| world.list(v, List::Followers).len());
    assert_exact(&output, "mean followers", followers);
    assert!(server.pages().iter().any(|page| page.contains("renamed2")));
}

#[tokio::test]
async fn github_finds_the_highest_id_in_a_few_requests() {
    for (size, start) in [(10, 0), (10, 9), (30_000, 0), (30_000, 29_998)] {
        let server = Server::new(size);
        let (github, start) = (source::<GitHub>(&server, 1e6), github_id(start).to_string());
        let last = github.features(&start).await.unwrap().last_id.unwrap() as usize;
        let highest = github_id(size - 1 - usize::from(size % 20 == 0));
        assert!(
            (highest..=highest + highest / 50 + 1).contains(&last),
            "{last}"
        );
        assert!(server.hits().len() <= 15);
    }
}

/// Looks up two open accounts and one that is gone, and returns the counts stated for the first.
async fn look_up<A: Api>(ids: [String; 3], requests: u64) -> ([Option<usize>; 2], Status) {
    let server = Server::new(300);
    let (source, mut crawl) = (source::<A>(&server, 1e6), Crawl::with_view(View::Union));
    let features = source.features(&ids[0]).await.unwrap();
    crawl.set_offers(features.into()).unwrap();
    let nodes = ids.map(|id| crawl.intern(id));
    let work = |crawl: &Crawl<_, _>| match crawl.cache().looked_up(nodes[2]) {
        Some(_) => Ok(()),
        None => Err(Missing::from_iter(nodes.map(Want::Summary))),
    };
    let fetch = |request| source.answer(request);
    crawl.run_async(1, fetch, work).await.unwrap();
    assert_eq!(crawl.requests(), requests);
    let [first, second, gone] = nodes.map(|node| crawl.node(node));
    assert!(first.profile().is_some() && second.profile().is_some() && gone.profile().is_none());
    ([first.out_degree(), first.in_degree()], gone.status())
}

#[tokio::test]
async fn a_lookup_gives_counts_and_profiles() {
    let (world, nodes) = (World::new(300), [HUB, 2, 19]);
    let [following, followers] =
        [List::Following, List::Followers].map(|list| Some(world.list(HUB, list).len()));
    assert_eq!(
        look_up::<Bluesky>(nodes.map(|v| format!("did:plc:{v}")), 1).await,
        ([following, followers], Status::Unfetched)
    );
    assert_eq!(
        look_up::<Mastodon>(nodes.map(|v| v.to_string()), 1).await,
        ([following, World::stated_followers(HUB)], Status::Unfetched)
    );
    assert_eq!(
        look_up::<GitHub>(nodes.map(|v| github_id(v).to_string()), 3).await,
        ([following, followers], Status::Gone)
    );
}

#[test]
fn mastodon_takes_counts_from_lists_and_lookups_only_from_a_server_that_has_them() {
    let old = Server::meddling(300, |hit, truth| match hit.target.contains("accounts?") {
        true => Response::new(404, json!({"error": "Not Found"})),
        false => truth,
    });
    for (server, lookup) in [(Server::new(300), Some(40)), (old, None)] {
        let crawler = Crawler::new(MASTODON);
        crawler.start(&server, "", "user2 --budget 9").succeeds();
        let survey = crawler.saved::<mastodon::Profile>();
        let (crawl, hub) = (survey.crawl(), HUB.to_string());
        assert_eq!(crawl.cache().offers().lookup, lookup);
        let stated = crawl
            .cache()
            .count(crawl.number(&hub).unwrap(), List::Followers);
        assert_eq!(stated, World::stated_followers(HUB));
    }
}

#[test]
fn bluesky_replaces_a_token_that_has_expired() {
    // A token is the number of the request that made it, and lasts for 60 more.
    let server = Server::meddling(2000, |hit, truth| {
        match hit.token.as_deref().map(str::parse::<usize>) {
            Some(Ok(made)) if hit.number > made + 60 => Response::new(
                400,
                json!({"error": "ExpiredToken", "message": "Token has expired"}),
            ),
            _ => truth,
        }
    });
    let run = |password| {
        let crawler = Crawler::new(BLUESKY).variable("BLUESKY_HANDLE", "@me.invalid");
        let crawler = crawler.variable("BLUESKY_PASSWORD", password);
        (crawler.start(&server, "", "user0 --budget 200"), crawler)
    };
    let (process, _folder) = run("secret");
    assert!(process.succeeds().contains("are blocked by"));
    let (sessions, rest): (Vec<_>, Vec<_>) =
        (server.hits().into_iter()).partition(|hit| hit.target.contains("createSession"));
    assert_eq!((sessions.len(), server.pages().len()), (4, 200));
    assert!(rest.iter().all(|hit| hit.token.is_some()));
    run("old secret").0.fails_with("cannot sign in");
    run("").0.fails_with("set both");
}

#[test]
fn a_refusal_is_not_remembered_as_a_missing_account() {
    let expired = json!({"error": "ExpiredToken", "message": "Token has expired"}).to_string();
    let invalid = json!({"error": "The access token is invalid"}).to_string();
    for (program, status, body, words) in [
        (BLUESKY, 400, expired, "a token lasts two hours"),
        (MASTODON, 401, invalid, "token is invalid"),
        (MASTODON, 404, "<h1>No such page</h1>".into(), "404"),
        (
            MASTODON,
            200,
            "<h1>Back soon</h1>".into(),
            "not what this API sends",
        ),
    ] {
        let server = Server::meddling(300, move |hit, truth| match hit.number {
            30 => Response::new(status, &body),
            _ => truth,
        });
        let run = |crawler: &Crawler| crawler.start(&server, "", "user0 --budget 100");
        let crawler = Crawler::new(program);
        run(&crawler).fails_with(words);
        let resumed = run(&crawler).succeeds();
        assert_eq!(server.pages().len(), 100);
        assert_eq!(resumed, run(&Crawler::new(program)).succeeds());
    }
}

#[test]
fn a_start_that_cannot_be_used_is_named() {
    let server = Server::new(300);
    for (program, start, words) in [
        (MASTODON, "nobody&acct=user0", "Record not found"),
        (MASTODON, "user5", "an account of this server"),
        (MASTODON, "user7", "shows its follows"),
        (BLUESKY, "nobody", "Profile not found"),
        (GITHUB, "nobody", "Not Found"),
        (BLUESKY, "user7", "is private"),
    ] {
        Crawler::new(program)
            .start(&server, "", start)
            .fails_with(words);
    }
}

fn degree_of_start<P>(survey: &walkest::Survey<String, P>, id: &str) -> usize {
    let mut fetched = survey.crawl().fetched();
    fetched.find(|node| node.id() == id).unwrap().degree()
}

#[test]
fn the_mutual_view_keeps_only_those_on_both_lists() {
    let server = Server::new(300);
    let (masto, sky) = (Crawler::new(MASTODON), Crawler::new(BLUESKY));
    for crawler in [&masto, &sky] {
        crawler
            .start(&server, "", "user0 --budget 5000 --mutual")
            .succeeds();
    }
    let followers = server.world.list(0, List::Followers);
    let mutual = server
        .world
        .list(0, List::Following)
        .iter()
        .filter(|v| followers.contains(v));
    let (masto, sky) = (
        masto.saved::<mastodon::Profile>(),
        sky.saved::<bluesky::Profile>(),
    );
    assert_eq!(degree_of_start(&sky, "did:plc:0"), mutual.clone().count());
    // An account that says that it hides its lists is left out before it costs a request.
    let local = mutual.filter(|&&v| World::kind(v) != Kind::Remote && v % 20 != 7);
    assert_eq!(degree_of_start(&masto, "0"), local.count());
}
