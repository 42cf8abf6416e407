//! Failures, kills and Ctrl-C change nothing in the result.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use walkest::graph::{Choose, Stream};
use walkest_examples::{Api, Bluesky, Mastodon};

use crate::manners::spent;
use crate::program::{BLUESKY, Crawler, GITHUB, MASTODON};
use crate::server::{Hit, Response, Server, never_answer};

const BUDGET: usize = 800;
const SAVE_EVERY: usize = 25;
const CHAINS: usize = 4;

fn pages_of(hits: &[Hit], run: usize) -> Vec<&str> {
    let token = Some(run.to_string());
    let pages = hits.iter().filter(|hit| hit.paged && hit.token == token);
    pages.map(|hit| &*hit.target).collect()
}

fn survives_failures_and_ten_kills<A: Api>(program: &'static str) {
    let arguments = format!("user0 --budget {BUDGET} --save-every {SAVE_EVERY} --chains {CHAINS}");
    let (calm, undisturbed) = (Server::new(5000), Crawler::new(program));
    let expected = undisturbed.start(&calm, "token", &arguments).succeeds();

    // However late a kill comes, the run cannot get past this request and finish first.
    let ceiling = Arc::new(AtomicUsize::new(0));
    let limit = ceiling.clone();
    let server = Server::meddling(5000, move |hit, truth| {
        if hit.number >= limit.load(Ordering::SeqCst) {
            never_answer();
        }
        // Three of every ten fail, at places that vary.
        match (3 * hit.number + Stream::new(1, hit.number as u64 / 10).index(10)) % 10 {
            0 => Response::new(503, "Service unavailable"),
            1 => spent(
                program,
                Response::new(429, "{}"),
                hit.time - Duration::from_secs(1),
            ),
            2 => Response { cut: true, ..truth },
            _ => truth,
        }
    });
    // Each run has a token of its own, which tells its requests from the others'.
    let (crawler, mut chance, mut saved) = (Crawler::new(program), Stream::new(2, 0), vec![0]);
    for run in 0..10 {
        let end = server.hits().len() + 10 + chance.index(80);
        ceiling.store(end + 20, Ordering::SeqCst);
        let process = crawler.start(&server, &run.to_string(), &arguments);
        server.wait_for(|hits| hits.len() >= end);
        process.kill();
        saved.push(crawler.saved::<A::Profile>().requests() as usize);
    }
    ceiling.store(usize::MAX, Ordering::SeqCst);
    assert_eq!(
        crawler.start(&server, "10", &arguments).succeeds(),
        expected
    );
    saved.push(BUDGET);
    let (calm_survey, survey) = (undisturbed.saved(), crawler.saved());
    for (name, value) in A::FIGURES {
        assert_eq!(
            survey.mean(value).unwrap(),
            calm_survey.mean(value).unwrap(),
            "{name}"
        );
    }

    let (hits, mut repeats) = (server.hits(), 0);
    assert_eq!(
        BTreeSet::from_iter(server.pages()),
        BTreeSet::from_iter(calm.pages())
    );
    for run in 0..=10 {
        let later: BTreeSet<_> = (run + 1..=10)
            .flat_map(|run| pages_of(&hits, run))
            .collect();
        let pages = pages_of(&hits, run);
        let repeated = pages.iter().filter(|page| later.contains(*page)).count();
        let unsaved = pages.len() - (saved[run + 1] - saved[run]);
        assert_eq!(repeated, unsaved, "run {run}");
        assert!(unsaved <= SAVE_EVERY + CHAINS, "run {run} lost {unsaved}");
        repeats += repeated;
    }
    let failed = hits.len() - server.pages().len();
    println!(
        "{}: {failed} of {} requests failed, {repeats} were repeated",
        A::PRESET.name,
        hits.len()
    );
    assert!(repeats > 0 && failed * 100 > hits.len() * 29);
}

#[test]
fn mastodon_survives_failures_and_ten_kills() {
    survives_failures_and_ten_kills::<Mastodon>(MASTODON);
}

#[test]
fn bluesky_survives_failures_and_ten_kills() {
    survives_failures_and_ten_kills::<Bluesky>(BLUESKY);
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_sigterm_keeps_the_answer_in_flight_and_does_not_sit_out_a_rate_limit() {
    let pressed = Arc::new(OnceLock::new());
    let signal = pressed.clone();
    let server = Server::meddling(2000, move |hit, truth| match hit.number {
        40 => {
            signal.wait();
            truth
        }
        90 => spent(
            MASTODON,
            Response::new(429, "{}"),
            hit.time + Duration::from_secs(100),
        ),
        _ => truth,
    });
    let (crawler, arguments) = (Crawler::new(MASTODON), "user0 --budget 600");
    for (number, signal) in [(40, "TERM"), (90, "INT")] {
        let process = crawler.start(&server, "", arguments);
        server.wait_for(|hits| hits.len() > number);
        process.signal(signal);
        pressed.get_or_init(|| ());
        assert_eq!(process.end().status.code(), Some(130));
    }
    let resumed = crawler.start(&server, "", arguments).succeeds();
    assert_eq!(server.pages().len(), 600);
    let hits = server.hits();
    assert!(hits[hits.len() - 1].time < hits[90].time + Duration::from_secs(100));
    assert_eq!(
        resumed,
        Crawler::new(MASTODON)
            .start(&server, "", arguments)
            .succeeds()
    );
}

#[test]
fn github_goes_on_without_the_logins_that_it_had_met() {
    let failing = Server::meddling(2000, |hit, truth| match hit.number {
        100 => Response::new(401, r#"{"message": "Bad credentials"}"#),
        _ => truth,
    });
    let run = |crawler: &Crawler| crawler.start(&failing, "", "user0 --budget 300");
    let crawler = Crawler::new(GITHUB);
    run(&crawler).fails_with("Bad credentials");
    assert_eq!(
        run(&crawler).succeeds(),
        run(&Crawler::new(GITHUB)).succeeds()
    );
}

/// The files are of `user0 --budget 60` on this world, by the crawlers that wrote format 1.
#[test]
fn a_checkpoint_of_format_1_goes_on() {
    let files: [(_, &[u8]); 2] = [
        (MASTODON, include_bytes!("../fixtures/mastodon.walkest")),
        (BLUESKY, include_bytes!("../fixtures/bluesky.walkest")),
    ];
    for (program, file) in files {
        let (server, crawler) = (Server::new(300), Crawler::new(program));
        let (label, survey) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap());
        let label = String::from_utf8_lossy(label).replace("SERVER", server.address.as_str());
        std::fs::write(crawler.checkpoint(), [label.as_bytes(), survey].concat()).unwrap();
        let run = |crawler: &Crawler, more| crawler.start(&server, "", more).succeeds();
        run(&crawler, "user0 --budget 70 --page-limit 20");
        assert_eq!(server.hits().len(), 10);

        // It keeps its page limit, and in the end has fetched what a new crawl does.
        let figures = |output: String| Vec::from_iter(output.lines().skip(2).map(String::from));
        let resumed = run(&crawler, "user0 --budget 5000");
        assert!(resumed.contains("more than 20 pages"), "{resumed}");
        let pages = server.pages();
        assert_eq!(BTreeSet::from_iter(&pages).len(), pages.len());
        let new = run(&Crawler::new(program), "user0 --budget 5000");
        assert_eq!(figures(resumed), figures(new));
    }
}

#[test]
fn a_finished_crawl_pays_only_for_a_larger_budget() {
    let (server, crawler) = (Server::new(2000), Crawler::new(BLUESKY));
    for budget in [50, 50, 120] {
        crawler
            .start(&server, "", &format!("user0 --budget {budget}"))
            .succeeds();
        assert_eq!(server.hits().len(), 1 + budget);
    }
}

#[test]
fn the_checkpoint_of_another_crawl_is_refused_and_kept() {
    let (server, other) = (Server::new(300), Server::new(300));
    let crawler = Crawler::new(MASTODON);
    crawler
        .start(&server, "secret", "user0 --budget 20")
        .succeeds();
    let bytes = std::fs::read(crawler.checkpoint()).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
    for (server, token, arguments, words) in [
        (&other, "secret", "user0", "with server"),
        (
            &server,
            "secret",
            "user2",
            "with start \"user0\" and not \"user2\"",
        ),
        (&server, "secret", "user0 --seed 1", "with --seed"),
        (&server, "", "user0", "with token set"),
    ] {
        crawler.start(server, token, arguments).fails_with(words);
        assert_eq!(std::fs::read(crawler.checkpoint()).unwrap(), bytes);
    }
    for (bytes, words) in [
        (&bytes[..bytes.len() - 1], "damaged"),
        (b"notes\n", "not a checkpoint"),
    ] {
        std::fs::write(crawler.checkpoint(), bytes).unwrap();
        crawler.start(&server, "secret", "user0").fails_with(words);
        assert_eq!(std::fs::read(crawler.checkpoint()).unwrap(), bytes);
    }
    assert_eq!((server.hits().len(), other.hits().len()), (22, 0));
}

#[test]
fn a_running_crawl_keeps_its_checkpoint_to_itself() {
    // The first crawl has written nothing yet, so only its lock can stop the second.
    let server = Server::meddling(300, |hit, truth| match hit.number {
        0 => never_answer(),
        _ => truth,
    });
    let crawler = Crawler::new(MASTODON);
    let first = crawler.start(&server, "", "user0");
    server.wait_for(|hits| hits.len() == 1);
    let second = || crawler.start(&server, "", "user2 --budget 20");
    second().fails_with("still running");
    first.kill();
    second().succeeds();
}
