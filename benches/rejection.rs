//! The speed of the backward estimate, rejection, resampling, UNI and Walk-Estimate.
//!
//! Each runs at a usual size and at ten times that. The throughput should differ only by what the
//! larger graph loses in the processor's cache.

use std::convert::Infallible;
use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group,
    criterion_main,
};
use walkest::estimate::backward::{Backward, Estimation, ExactLaw, Guide, InitialCrawl, StepRule};
use walkest::graph::simulate::Clock;
use walkest::graph::{Csr, NodeId, Stream, generate};
use walkest::rejection::walk_estimate::{Settings, Variant};
use walkest::rejection::{Rejection, WalkEstimate, metropolize, resample};
use walkest::walk::Visit;
use walkest::{Answer, Key, Method, Request, Survey};

const SCALES: [usize; 2] = [1, 10];
const IN_FLIGHT: usize = 32;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Times `work`, which deals with `count` things.
fn time<T>(group: &mut Group<'_>, name: &str, count: usize, mut work: impl FnMut() -> T) {
    group.throughput(Throughput::Elements(count as u64));
    group.bench_function(BenchmarkId::new(name, count), |bencher| {
        bencher.iter(&mut work)
    });
}

fn network(scale: usize) -> Csr {
    generate::barabasi_albert(50_000 * scale, 5, 1).expect("the sizes are in range")
}

/// For each backward walk of 32 lazy steps.
fn backward(criterion: &mut Criterion) {
    let mut group = group(criterion, "backward");
    for scale in SCALES {
        let (graph, walks) = (network(scale), 1000 * scale);
        let alone = ExactLaw::at(StepRule::Lazy, NodeId(1000));
        let mut crawl = InitialCrawl::new(alone.clone(), 2, 4096);
        let Ok(()) = crawl.run(&graph);
        let law = crawl.law();
        let Ok(summed) = Backward::new(law.clone(), 32).summed(&graph);
        let Ok(guide) = Guide::smoothed(&graph, law, law.reached());
        let variants = [
            ("plain", Backward::new(alone, 32)),
            ("crawl", summed.clone()),
            ("guided", summed.guided(guide)),
        ];
        for (name, backward) in variants {
            time(&mut group, name, walks, || {
                Estimation::new(NodeId(2000), walks as u32).run(
                    &backward,
                    &graph,
                    &mut Stream::new(1, 0),
                )
            });
        }
    }
}

/// For each weighted draw.
fn unweighting(criterion: &mut Criterion) {
    let mut group = group(criterion, "unweighting");
    for count in SCALES.map(|scale| 100_000 * scale) {
        let mut stream = Stream::new(1, 0);
        let visit = |node| Visit {
            node: NodeId(node),
            weight: stream.unit(),
        };
        let visits: Vec<_> = (0..count as u32).map(visit).collect();
        let rules = [
            ("known bound", Rejection::with_bound(1.0)),
            ("adaptive bound", Ok(Rejection::adaptive())),
        ];
        for (name, rejection) in rules {
            time(&mut group, name, count, || {
                let mut rejection = rejection.clone().expect("the setting is in range");
                let copies = |visit: &Visit| rejection.offer(visit.weight, &mut stream);
                visits.iter().map(copies).sum::<Result<u32, _>>()
            });
        }
        time(&mut group, "resample", count, || {
            resample(&visits, count, &mut stream)
        });
        time(&mut group, "metropolize", count, || {
            metropolize(&visits, &mut stream)
        });
    }
}

/// For each draw.
fn in_memory(criterion: &mut Criterion) {
    let mut group = group(criterion, "walk-estimate/memory");
    let star = generate::star(1_000_000).expect("the size is in range");
    for scale in SCALES {
        let (network, draws) = (network(scale), 200 * scale);
        let cases = [
            ("default", &network, Settings::default()),
            ("unweighted", &network, Settings::unweighted()),
            ("guided", &network, Settings::variant(Variant::Full)),
            ("star", &star, Settings::default()),
            ("star, guided", &star, Settings::variant(Variant::Full)),
        ];
        for (name, graph, settings) in cases {
            time(&mut group, name, draws, || {
                let sampler = WalkEstimate::new([NodeId(1000)], settings, 1);
                let mut sampler = sampler.expect("the settings are in range");
                sampler.iter(graph).take(draws).map(black_box).count()
            });
        }
    }
}

/// Times a survey through the blocking and the async crawl, with the ids that `id` and `number`
/// go between.
fn surveys<K: Key>(
    group: &mut Group<'_>,
    name: &str,
    (graph, method, budget): (&Csr, &Method, usize),
    id: fn(u64) -> K,
    number: fn(&K) -> u32,
) {
    let fetch = |request: Request<K>| {
        let node = NodeId(number(&request.id));
        Ok::<_, Infallible>(match node.index() < graph.node_count() {
            true => Answer::list(graph.list(node).iter().map(|other| id(other.0.into()))),
            false => Answer::gone(),
        })
    };
    let new = || {
        Survey::new(id(1000))
            .method(method.clone())
            .budget(budget as u64)
    };
    time(group, &format!("{name}/blocking"), budget, || {
        let mut survey = new();
        survey
            .runner()
            .ids(id)
            .run(fetch)
            .expect("the survey is sound");
        assert_eq!(survey.requests(), budget as u64);
    });
    time(group, &format!("{name}/async"), budget, || {
        let mut survey = new().in_flight(IN_FLIGHT);
        let run = survey
            .runner()
            .ids(id)
            .run_async(|request| std::future::ready(fetch(request)));
        Clock::default().block_on(run).expect("the survey is sound");
        assert_eq!(survey.requests(), budget as u64);
    });
}

/// For each request, the crawl's own work included. The non-backtracking walk is there to compare.
fn on_a_crawl(criterion: &mut Criterion) {
    let mut group = group(criterion, "crawl");
    let star = generate::star(1_000_000).expect("the size is in range");
    for scale in SCALES {
        let (network, budget) = (network(scale), 5000 * scale);
        for (shape, graph) in [("network", &network), ("star", &star)] {
            let methods = [
                ("nbrw", Method::NonBacktracking),
                ("uni", Method::Uniform(0..=4 * graph.node_count() as u64)),
                ("walk-estimate", Method::WalkEstimate(Settings::default())),
            ];
            for (name, method) in &methods {
                let (name, case) = (format!("{name}/{shape}"), (graph, method, budget));
                surveys(
                    &mut group,
                    &format!("{name}/u32"),
                    case,
                    |n| n as u32,
                    |&id| id,
                );
                // On the star, string ids would time only the reading of its one long list.
                if shape == "network" {
                    let parse = |id: &String| id.parse().expect("an id is a number");
                    surveys(
                        &mut group,
                        &format!("{name}/string"),
                        case,
                        |n| n.to_string(),
                        parse,
                    );
                }
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400));
    targets = backward, unweighting, in_memory, on_a_crawl
}
criterion_main!(benches);
