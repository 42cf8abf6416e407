//! One seed, one path, however the survey is run.

use std::time::Duration;

use walkest::graph::simulate::{Clock, SimulatedApi};
use walkest::graph::{NodeId, Stream};
use walkest::walk::Walker;
use walkest::walk::walkers::{MetropolisHastings, NonBacktracking, Simple};
use walkest::{Method, Stop, Survey};

use crate::support::{draws, methods, network};

const STARTS: [u32; 3] = [4, 700, 2999];

/// Later requests of a round often answer first.
fn scattered(id: u32) -> Duration {
    Duration::from_millis(u64::from(id * 7919 % 101))
}

fn paths(survey: &Survey<u32>) -> Vec<Vec<u32>> {
    draws(survey)
        .iter()
        .map(|chain| chain.iter().map(|&(id, _)| id).collect())
        .collect()
}

/// Runs to the end, stopping at every answer to pass through a checkpoint.
fn with_restarts(
    mut survey: Survey<u32>,
    api: &SimulatedApi<'_, walkest::graph::Csr>,
    clock: &Clock,
) -> Survey<u32> {
    loop {
        let run = survey
            .runner()
            .stop_when(|_| true)
            .run_async(|request| api.fetch_async(request));
        if clock
            .block_on(run)
            .is_ok_and(|stop| stop != Stop::Interrupted)
        {
            return survey;
        }
        survey = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
    }
}

/// This also fails if a retried step draws afresh, or if lists are sorted by the crawl's numbers.
#[test]
fn each_chain_takes_the_path_that_it_takes_in_memory() {
    fn check(method: Method, walker: impl Walker + Clone) {
        let (graph, clock) = (network(), Clock::default());
        let in_memory = (0..).zip(STARTS).map(|(chain, start)| {
            let mut chain = walker.clone().walk(NodeId(start), Stream::new(11, chain));
            chain
                .iter(&graph)
                .take(60)
                .map(|node| node.0)
                .collect::<Vec<_>>()
        });
        let in_memory: Vec<_> = in_memory.collect();
        let api = SimulatedApi::new(&graph)
            .page_size(8)
            .latency(&clock, scattered);
        let survey = || {
            Survey::from_starts(STARTS)
                .method(method.clone())
                .seed(11)
                .burn_in(0)
                .draws(180)
        };

        let mut direct = survey();
        direct.run_on(&graph).unwrap();
        let mut blocking = survey();
        blocking.run(|request| api.fetch(request)).unwrap();
        let mut concurrent = survey();
        clock
            .block_on(concurrent.run_async(|request| api.fetch_async(request)))
            .unwrap();
        let restarted = with_restarts(survey().in_flight(1), &api, &clock);
        let restarted_concurrent = with_restarts(survey(), &api, &clock);
        for survey in [
            direct,
            blocking,
            concurrent,
            restarted,
            restarted_concurrent,
        ] {
            assert_eq!(paths(&survey), in_memory, "{method:?}");
        }
    }
    check(Method::NonBacktracking, NonBacktracking);
    check(Method::Reweighted, Simple);
    check(Method::MetropolisHastings, MetropolisHastings::uniform());
}

#[test]
fn a_reproducible_run_gives_the_blocking_result_through_failures_and_restarts() {
    let (graph, clock) = (network(), Clock::default());
    for method in methods().into_iter().chain([Method::BreadthFirst]) {
        for (profiles, page_size) in [(false, 30), (true, usize::MAX)] {
            let api = || {
                let api = SimulatedApi::new(&graph)
                    .page_size(page_size)
                    .private(|id| id % 50 == 17);
                if profiles { api.profiles() } else { api }
            };
            let survey = || {
                Survey::from_starts(STARTS)
                    .method(method.clone())
                    .seed(5)
                    .budget(300)
                    .reproducible()
            };
            let (mut calm, steady) = (survey(), api());
            calm.run(|request| steady.fetch(request)).unwrap();

            let rough = api().latency(&clock, scattered).failures(0.3, 2);
            let disturbed = with_restarts(survey(), &rough, &clock);
            assert_eq!(draws(&disturbed), draws(&calm), "{method:?}");
            assert_eq!(
                disturbed.mean(|node| node.degree()),
                calm.mean(|node| node.degree()),
                "{method:?}"
            );
        }
    }
}

#[test]
fn raising_a_walks_budget_gives_the_run_that_had_it_all_along() {
    let graph = network();
    let survey = |budget| {
        Survey::from_starts(STARTS)
            .method(Method::NonBacktracking)
            .budget(budget)
    };
    let (mut whole, mut raised) = (survey(300), survey(99));
    whole.run_on(&graph).unwrap();
    raised.run_on(&graph).unwrap();
    raised.set_budget(300);
    raised.run_on(&graph).unwrap();
    assert_eq!(draws(&raised), draws(&whole));
}

#[test]
fn seeds_and_chains_have_streams_of_their_own() {
    let graph = network();
    let mut all = Vec::new();
    for seed in 0..4 {
        let mut survey = Survey::new(0)
            .method(Method::Reweighted)
            .seed(seed)
            .chains(4)
            .draws(80);
        survey.run_on(&graph).unwrap();
        all.extend(paths(&survey));
    }
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 16);
}

/// The one pinned result. If it changes, so has what a seed gives: say so in the changelog.
#[test]
fn a_seed_gives_the_walk_that_it_gave_in_the_first_release() {
    let list = |id: u32| [1, 37, 1000, 99_000, 99_963, 99_999].map(|step| (id + step) % 100_000);
    let mut survey = Survey::new(0)
        .method(Method::NonBacktracking)
        .seed(7)
        .chains(2)
        .draws(1000);
    survey
        .run(|request| Ok::<_, ()>(walkest::Answer::list(list(request.id))))
        .unwrap();
    let bytes: Vec<_> = paths(&survey)
        .concat()
        .iter()
        .flat_map(|id| id.to_le_bytes())
        .collect();
    assert_eq!(crc32fast::hash(&bytes), 0x7ba2_71f3);
}
