//! The async driver, on simulated time.

use std::collections::HashSet;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Waker};
use std::time::Duration;

use walkest::graph::simulate::{Clock, SimulatedApi};
use walkest::graph::{Csr, NodeId, generate};
use walkest::{Answer, Method, Request, Stat, Stop, Survey};

use crate::support::{letters, methods, network};

const TICK: Duration = Duration::from_millis(50);

/// The simulated seconds that `survey` takes.
fn seconds(graph: &Csr, mut survey: Survey<u32>, delay: fn(u32) -> Duration) -> f64 {
    let clock = Clock::default();
    let api = SimulatedApi::new(graph).latency(&clock, delay);
    assert_eq!(
        clock.block_on(survey.run_async(|request| api.fetch_async(request))),
        Ok(Stop::Budget)
    );
    clock.elapsed().as_secs_f64()
}

#[test]
fn thirty_two_in_flight_finish_many_times_sooner() {
    let graph = generate::barabasi_albert(100_000, 4, 1).unwrap();
    // The default method leaves slots idle where filling them would cost precision.
    for (method, least) in [(Method::Auto, 12.0), (Method::NonBacktracking, 25.0)] {
        let survey = |in_flight| {
            Survey::new(0)
                .method(method.clone())
                .budget(5000)
                .in_flight(in_flight)
        };
        let speedup = seconds(&graph, survey(1), |_| TICK) / seconds(&graph, survey(32), |_| TICK);
        println!("{method:?}: {speedup:.1} times sooner");
        assert!(speedup >= least, "{method:?}: {speedup}");
    }
}

#[test]
fn a_slow_answer_holds_up_only_its_own_chain() {
    let graph = generate::barabasi_albert(100_000, 4, 1).unwrap();
    let delay = |id| if id % 50 == 1 { 20 * TICK } else { TICK };
    let survey = || {
        Survey::new(0)
            .method(Method::NonBacktracking)
            .budget(5000)
            .in_flight(32)
    };
    let (free, lockstep) = (
        seconds(&graph, survey(), delay),
        seconds(&graph, survey().reproducible(), delay),
    );
    assert!(lockstep > 4.0 * free, "{lockstep} s in step, {free} s free");
}

#[test]
fn stopping_at_a_shared_budget_does_not_favour_quick_nodes() {
    let graph = generate::barabasi_albert(30_000, 3, 2).unwrap();
    let is_slow = |id: u32| graph.list(NodeId(id)).len() == 3;
    let truth = (0..30_000).filter(|&id| is_slow(id)).count() as f64 / 30_000.0;
    for method in [Method::Auto, Method::NonBacktracking] {
        let mut errors = walkest::diagnostics::Moments::new();
        for seed in 0..40 {
            let clock = Clock::default();
            let api = SimulatedApi::new(&graph)
                .latency(&clock, |id| if is_slow(id) { 30 * TICK } else { TICK });
            let mut survey = Survey::new(9)
                .method(method.clone())
                .seed(seed)
                .budget(2400)
                .in_flight(8);
            clock
                .block_on(survey.run_async(|request| api.fetch_async(request)))
                .unwrap();
            errors.push(survey.mean(|node| is_slow(*node.id())).unwrap().value - truth);
        }
        // A t test, with a false-alarm rate of 0.0003.
        let t = errors.mean().unwrap() / (errors.variance().unwrap() / 40.0).sqrt();
        assert!(t.abs() < 4.0, "{method:?}: t = {t}");
    }
}

#[test]
fn it_keeps_the_set_number_in_flight_and_fetches_nothing_twice() {
    let (graph, clock) = (network(), Clock::default());
    let api = SimulatedApi::new(&graph)
        .page_size(25)
        .latency(&clock, |id| TICK * (id % 7 + 1));
    for method in methods() {
        let (now, most, mut asked) = (AtomicUsize::new(0), AtomicUsize::new(0), HashSet::new());
        let mut survey = Survey::from_starts(0..16)
            .method(method)
            .in_flight(5)
            .budget(900);
        let fetch = |request: Request<u32>| {
            assert!(asked.insert(request.clone()), "{request:?} twice");
            most.fetch_max(now.fetch_add(1, Relaxed) + 1, Relaxed);
            async {
                let answer = api.fetch_async(request).await;
                now.fetch_sub(1, Relaxed);
                answer
            }
        };
        clock.block_on(survey.run_async(fetch)).unwrap();
        assert_eq!(
            (most.into_inner(), asked.len(), survey.requests()),
            (5, 900, 900)
        );
    }
}

#[test]
fn a_graceful_stop_or_a_failure_keeps_every_answer_paid_for() {
    let (graph, clock) = (network(), Clock::default());
    let api = SimulatedApi::new(&graph).latency(&clock, |id| TICK * (id % 7 + 1));
    let (mut survey, mut sent) = (Survey::from_starts(0..16).budget(900), 0);
    let run = survey
        .runner()
        .stop_when(|survey| survey.requests() >= 5)
        .run_async(|request| {
            sent += 1;
            api.fetch_async(request)
        });
    assert_eq!(clock.block_on(run), Ok(Stop::Interrupted));
    assert_eq!((survey.requests(), sent), (16, 16));

    let (mut survey, api) = (Survey::from_starts(0..16).budget(900), &api);
    let run = survey.run_async(|request| async move {
        if request.id == 3 {
            Err("rate limit")
        } else {
            Ok(api.fetch_async(request).await.unwrap())
        }
    });
    assert_eq!(
        clock.block_on(run),
        Err(walkest::RunError::Fetch("rate limit"))
    );
    assert_eq!(survey.requests(), 15);
}

#[test]
fn a_dropped_run_can_be_taken_up_again() {
    let graph = network();
    let survey = || Survey::from_starts(0..4).budget(200).reproducible();
    let (mut dropped, mut whole) = (survey(), survey());
    {
        let stuck =
            pin!(dropped.run_async(|_| std::future::pending::<Result<Answer<u32>, Infallible>>()));
        assert!(
            stuck
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
    }
    dropped.run_on(&graph).unwrap();
    whole.run_on(&graph).unwrap();
    assert_eq!(
        dropped.mean(|node| node.degree()),
        whole.mean(|node| node.degree())
    );
}

#[test]
fn a_run_on_a_cached_graph_yields() {
    for method in methods() {
        let mut fetch = letters("a:bc b:ac c:ab");
        let mut survey = Survey::new('a').method(method).draws(50_000);
        let mut run = pin!(survey.run_async(|request| std::future::ready(fetch(request))));
        let pending = |_: &u32| {
            run.as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        };
        assert!((0..).take_while(pending).count() >= 10);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn it_runs_under_tokio_spawn_with_string_ids() {
    let graph = Arc::new(network());
    let task = tokio::spawn(async move {
        let mut survey = Survey::new("0".to_owned()).budget(2000).in_flight(4);
        let degree = Stat::mean(|node| node.degree());
        let fetch = |request: Request<String>| {
            let graph = graph.clone();
            async move {
                tokio::task::yield_now().await;
                let id = NodeId(request.id.parse()?);
                Ok::<_, std::num::ParseIntError>(Answer::list(
                    graph.list(id).iter().map(NodeId::to_string),
                ))
            }
        };
        survey
            .runner()
            .until(&degree, 0.2)
            .on_progress(|_| ())
            .run_async(fetch)
            .await
    });
    assert_eq!(task.await.unwrap(), Ok(Stop::Precision));
}
