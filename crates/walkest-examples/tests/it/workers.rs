//! Many workers around one Redis.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use walkest::graph::{Counts, Crawl, Missing, Want};
use walkest::{Answer, Estimate, List, Survey, View};
use walkest_examples::bluesky::Profile;
use walkest_examples::findings::Findings;
use walkest_examples::{Bluesky, Cache, GitHub, mastodon};

use crate::program::{Process, figure, source};
use crate::routes::github_id;
use crate::server::{Server, never_answer};
use crate::world::{HUB, World};

const BUDGET: usize = 400;

/// A crawl in the Redis at `WALKEST_REDIS`, under a name that no earlier run has used.
struct Team(String);

impl Team {
    fn new(name: &str) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
        Self(format!("test-{name}-{}", now.as_nanos()))
    }

    fn run(&self, token: &str, arguments: &str) -> Process {
        let mut command = Command::new(env!("CARGO_BIN_EXE_workers"));
        command
            .args(["--crawl", &self.0])
            .args(arguments.split(' '));
        Process::start(command, token)
    }

    /// The worker's number is its token too, which tells its requests from the others'.
    fn work(&self, server: &Server, worker: u32, more: &str) -> Process {
        self.work_on("bluesky", server, worker, more)
    }

    fn work_on(&self, network: &str, server: &Server, worker: u32, more: &str) -> Process {
        let address = &server.address;
        let work = format!("{network} {address} user0 --worker {worker} --budget {BUDGET}");
        self.run(&worker.to_string(), &format!("{work} --rate 20000 {more}"))
    }

    fn merge(&self) -> String {
        self.run("", "merge").succeeds()
    }
}

fn assert_no_page_twice(server: &Server) {
    let pages = server.pages();
    assert_eq!(BTreeSet::from_iter(&pages).len(), pages.len());
}

#[test]
#[ignore = "needs Redis at WALKEST_REDIS"]
fn three_workers_fetch_no_page_twice_and_merge() {
    // A slow first page has all three wanting the same pages at the same time.
    let server = Server::meddling(2000, |hit, truth| {
        sleep(Duration::from_millis(if hit.number == 1 { 300 } else { 1 }));
        truth
    });
    let team = Team::new("healthy");
    team.run("", "merge")
        .fails_with("no worker of this crawl has finished");
    for process in [1, 2, 3].map(|worker| team.work(&server, worker, "--claim 30s")) {
        assert!(process.succeeds().contains(&format!("{BUDGET} requests")));
    }
    assert_no_page_twice(&server);
    let hits = server.hits();
    println!("{} requests for {} pages read", hits.len(), 3 * BUDGET);
    assert!(hits.len() > BUDGET && hits.len() < 3 * BUDGET);
    assert_eq!(
        BTreeSet::from_iter(hits.iter().map(|hit| &hit.token)).len(),
        3
    );
    let merged = team.merge();
    assert!(merged.contains("[1, 2, 3]"), "{merged}");

    // A worker that runs again fetches nothing, and is not counted twice.
    team.work(&server, 2, "--claim 30s").succeeds();
    assert_eq!(
        (server.hits().len(), team.merge()),
        (hits.len(), merged.clone())
    );
    team.work(&server, 4, "--mutual")
        .fails_with("this --crawl name is taken");

    // Who fetched what leaves no trace in the result, and each worker narrows the interval.
    let (in_turn, mut widths) = (Team::new("in-turn"), Vec::new());
    for worker in [3, 2, 1] {
        in_turn.work(&server, worker, "--claim 30s").succeeds();
        let [_, low, high] = figure(&in_turn.merge(), "share with a picture");
        widths.push(high - low);
    }
    assert_eq!(in_turn.merge(), merged);
    assert!(widths[2] < widths[0], "{widths:?}");
}

#[test]
#[ignore = "needs Redis at WALKEST_REDIS"]
fn a_claim_lasts_while_its_worker_lives_and_no_longer() {
    // Worker 1 never gets its first page, which every worker needs.
    let server = Server::meddling(2000, |hit, truth| {
        if hit.number == 1 {
            never_answer();
        }
        truth
    });
    let (team, claim) = (Team::new("killed"), "--claim 4s");
    let doomed = team.work(&server, 1, claim);
    server.wait_for(|hits| hits.len() == 2);
    let others = [2, 3].map(|worker| team.work(&server, worker, claim));
    sleep(Duration::from_secs(6));
    assert_eq!(server.hits().len(), 2);

    doomed.kill();
    let killed = SystemTime::now();
    server.wait_for(|hits| hits.len() > 2);
    for process in others {
        process.succeeds();
    }
    let hits = server.hits();
    assert_eq!(hits[2].target, hits[1].target);
    println!(
        "the others went on after {:?}",
        hits[2].time.duration_since(killed)
    );
    assert!(team.merge().contains("[2, 3]"));
    team.work(&server, 1, claim).succeeds();
    assert!(team.merge().contains("[1, 2, 3]"));
    assert_no_page_twice(&server);
}

#[tokio::test]
#[ignore = "needs Redis at WALKEST_REDIS"]
async fn lookups_and_numbered_pages_are_fetched_once_for_all_workers() {
    let (server, address) = (Server::new(2000), std::env::var("WALKEST_REDIS").unwrap());
    let cache = Cache::connect(&address, Team::new("offers").0)
        .await
        .unwrap();
    let features = source::<GitHub>(&server, 1e6).features("1").await.unwrap();
    let worker = async || {
        let (source, mut crawl) = (
            source::<GitHub>(&server, 1e6),
            Crawl::with_view(View::Union),
        );
        crawl.set_offers(features.into()).unwrap();
        let [hub, unused] = [github_id(HUB), 2].map(|id| crawl.intern(id.to_string()));
        let pages = [4, 11].map(|number| Want::Page(hub, List::Followers, number));
        for wants in [[hub, unused].map(Want::Summary), pages] {
            let due = crawl.requests() + 2;
            let work = |crawl: &Crawl<_, _>| {
                (crawl.requests() == due)
                    .then_some(())
                    .ok_or(Missing::from_iter(wants))
            };
            let fetch = |request| cache.answer(&source, Duration::from_secs(30), request);
            crawl.run_async(2, fetch, work).await.unwrap();
        }
        let sought = crawl.cache().pages(hub, List::Followers).sought();
        let firsts = Vec::from_iter(sought.map(|(_, page)| crawl.node(page[0]).id().clone()));
        (crawl.node(hub).in_degree(), crawl.has(unused), firsts)
    };
    let followers = server.world.list(HUB, List::Followers);
    let firsts = [400, 1100].map(|index| github_id(followers[index]).to_string());
    for _ in 0..2 {
        assert_eq!(
            worker().await,
            (Some(followers.len()), true, firsts.to_vec())
        );
        assert_eq!(server.pages().len(), 4);
    }
}

#[test]
#[ignore = "needs Redis at WALKEST_REDIS"]
fn workers_on_github_share_their_pages_and_retrace_their_steps() {
    let (server, team) = (Server::new(2000), Team::new("github"));
    let work = |worker| team.work_on("github", &server, worker, "--claim 30s");
    for process in [1, 2].map(work) {
        process.succeeds();
    }
    let (hits, merged) = (server.hits().len(), team.merge());
    let pages = Vec::from_iter(
        server
            .pages()
            .into_iter()
            .filter(|page| page.contains("ollow")),
    );
    assert_eq!(BTreeSet::from_iter(&pages).len(), pages.len());
    work(2).succeeds();
    assert_eq!((server.hits().len(), team.merge()), (hits, merged));
}

#[test]
fn an_answer_that_a_worker_cached_in_format_1_is_read() {
    let profile = r#"{"bot":true,"statuses_count":3,"followers_count":4}"#;
    let entry = format!(r#"{{"id":"7","degree":null,"profile":{profile}}}"#);
    let json = format!(r#"{{"body":{{"Profiles":[{entry}]}},"profile":null,"next":"max_id=7"}}"#);
    let answer: Answer<String, mastodon::Profile> = serde_json::from_str(&json).unwrap();
    let (id, counts, profile) = ("7".to_owned(), Counts::default(), true);
    let expected = Answer::summaries([walkest::graph::Summary {
        id,
        counts,
        profile,
    }]);
    let expected = expected.next_page(Some("max_id=7".into()));
    assert_eq!(answer.map(|id| id, |profile| profile.bot), expected);
}

fn merged_share(workers: &[Survey<String, Profile>]) -> Estimate {
    let findings = Vec::from_iter(
        workers
            .iter()
            .map(|one| Findings::of::<Bluesky>(one, "all")),
    );
    Findings::merge(&findings).unwrap().figures[1]
        .1
        .clone()
        .unwrap()
}

fn worker(world: &World, seed: u64, budget: u64) -> Survey<String, Profile> {
    let mut survey = Survey::new("0".to_owned())
        .view(View::Union)
        .seed(seed)
        .budget(budget);
    let fetch = |request: walkest::Request<String>| {
        let node = request.id.parse().unwrap();
        let profile = Profile {
            avatar: world.is_marked(node),
            default_domain: true,
        };
        let list = world.list(node, request.list).iter().filter(|&&v| v != HUB);
        Ok::<_, Infallible>(Answer::new(profile, list.map(usize::to_string)))
    };
    survey.run(fetch).unwrap();
    survey
}

#[test]
fn merging_one_worker_gives_its_own_estimate() {
    let survey = worker(&World::new(5000), 0, 600);
    let own = survey.mean(|node| Some(node.profile()?.avatar));
    assert_eq!(Ok(merged_share(&[survey])), own);
}

#[test]
fn a_worker_counts_by_its_requests() {
    let world = World::new(5000);
    let workers = [worker(&world, 0, 300), worker(&world, 1, 900)];
    let [a, b] = [0, 1].map(|i| merged_share(&workers[i..=i]).value);
    assert!((merged_share(&workers).value - (a + 3.0 * b) / 4.0).abs() < 1e-12);
}

#[test]
fn workers_that_disagree_widen_the_interval_and_one_that_doubts_is_heard() {
    let one = Findings::of::<Bluesky>(&worker(&World::new(5000), 0, 600), "all");
    let merge_with = |change: fn(&mut Estimate)| {
        let mut both = [one.clone(), one.clone()];
        both.iter_mut()
            .for_each(|one| one.figures[1].1.as_mut().unwrap().doubt = None);
        change(both[1].figures[1].1.as_mut().unwrap());
        Findings::merge(&both).unwrap().figures[1]
            .1
            .clone()
            .unwrap()
    };
    let width = |estimate: Estimate| estimate.high.unwrap() - estimate.low.unwrap();
    let own = one.figures[1].1.clone().unwrap();
    let twice = merge_with(|_| {});
    assert!((width(twice) * 2f64.sqrt() - width(own)).abs() < 1e-12);
    let [merged, alone] = [twice, own].map(|estimate| estimate.standard_error.unwrap());
    assert!((merged * 2f64.sqrt() - alone).abs() < 1e-12);
    let apart = merge_with(|other| {
        for number in other
            .low
            .iter_mut()
            .chain(&mut other.high)
            .chain([&mut other.value])
        {
            *number += 1.0;
        }
    });
    assert!(apart.contains(own.value) && apart.contains(own.value + 1.0));
    let doubt = Some(walkest::estimate::Doubt::TooFewDraws);
    assert_eq!(
        merge_with(|other| other.doubt = Some(walkest::estimate::Doubt::TooFewDraws)).doubt,
        doubt
    );
}

/// An interval that holds 95% of the time fails this once in 5,000 seeds. The Birge ratio of three
/// workers adds 14% to the standard error on average, and 200 trials measure the real one to 5%.
#[test]
fn the_merged_interval_holds_and_is_not_padded() {
    let world = World::new(5000);
    let truth = world.marked_share(&world.population(|v| v != HUB));
    let trial = |trial: u64| merged_share(&[0, 1, 2].map(|i| worker(&world, 3 * trial + i, 600)));
    let estimates = Vec::from_iter((0..200).map(trial));
    let holds = |e: &&Estimate| (e.low.unwrap()..=e.high.unwrap()).contains(&truth);
    let held = estimates.iter().filter(holds).count();
    assert!(held >= 178, "{held} of 200");
    let mean = |of: &dyn Fn(&Estimate) -> f64| estimates.iter().map(of).sum::<f64>() / 200.0;
    let real = mean(&|e| (e.value - truth).powi(2)).sqrt();
    let ratio = mean(&|e| e.standard_error.unwrap()) / real;
    assert!((0.93..1.6).contains(&ratio), "{ratio}");
}
