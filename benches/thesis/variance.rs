//! What the crawl and the weighting do to the variance of one backward walk.
//!
//! The variances are exact: sampling would miss the rare large values that make a poor guide poor.

use walkest::estimate::backward::{
    Backward, Estimation, ExactLaw, Guide, History, InitialCrawl, OrderedSet, StepRule,
};
use walkest::graph::{Csr, NodeId, Stream};
use walkest::walk::{Walker, walkers::Simple};
use walkest_benches::trials::{geometric_mean, median};

use crate::{Result, Subject};

const STARTS: u64 = 5;
/// The forward walks that a guide learns from: the fewest that the thesis uses.
const WALKS: u64 = 100;
const CRAWL_LISTS: usize = 512;
/// The backward walks from each start that check an exact variance.
const CHECK_WALKS: u32 = 2000;

/// `Var(est) / p_t^2` at each node, for the simple walk. It is NaN where `p_t` is 0.
fn relative_variances(graph: &Csr, backward: &Backward, guide: &Guide, summed: bool) -> Vec<f64> {
    let mut law = backward.law().clone();
    if summed {
        let Ok(()) = law.step(graph);
    }
    let degree = |node| graph.list(node).len() as f64;
    // The first two moments of a walk's value, over the degree of the node where it sets out.
    let known = graph.nodes().map(|v| law.probability(v) / degree(v));
    let mut moments: Vec<_> = known.map(|value| (value, value * value)).collect();
    for step in law.steps()..backward.length() {
        let next = |node| {
            let (list, plain) = (graph.list(node), 1.0 / degree(node));
            let chances = guide.chances(StepRule::Simple, node, list, step);
            let terms = list.iter().map(|v| moments[v.index()]).zip(chances);
            terms.fold((0.0, 0.0), |sum, ((first, second), chance)| {
                (
                    sum.0 + plain * first,
                    sum.1 + plain * plain / chance * second,
                )
            })
        };
        moments = graph.nodes().map(next).collect();
    }
    let relative = |(first, second): (f64, f64)| second / (first * first) - 1.0;
    moments.into_iter().map(relative).collect()
}

/// For each variant: its name, the median relative variance, and what sampling finds at a node
/// that has that variance.
fn from_start(subject: &Subject, seed: u64) -> Result<Vec<(&'static str, [f64; 2])>> {
    let (graph, start) = (&subject.graph, subject.start(seed));
    let (length, alone) = (
        2 * subject.diameter + 1,
        ExactLaw::at(StepRule::Simple, start),
    );
    let mut crawl = InitialCrawl::new(alone.clone(), 2, CRAWL_LISTS);
    crawl.run(graph)?;
    let (mut history, mut walked) = (History::default(), OrderedSet::default());
    for walk in 0..WALKS {
        let mut chain = Simple.walk(start, Stream::new(seed, walk));
        let path: Vec<_> = chain.iter(graph).take(length as usize + 1).collect();
        history.record(0, &path);
        walked.extend(path);
    }
    let printed = Guide::history(history, 0.1).ok_or("the floor is a probability")?;
    let visited =
        ExactLaw::stationary_on(graph, StepRule::Simple, &walked)?.ok_or("no walk was made")?;
    let smoothed = |law| Guide::smoothed(graph, law, &walked);
    let variants = [
        ("WE-None", &alone, false, Guide::default()),
        ("history", &alone, false, printed.clone()),
        ("smoothed", &alone, false, smoothed(&alone)?),
        ("2 hops", crawl.law(), true, Guide::default()),
        ("2 hops, history", crawl.law(), true, printed),
        (
            "2 hops, smoothed",
            crawl.law(),
            true,
            smoothed(crawl.law())?,
        ),
        ("visited", &visited, true, Guide::default()),
        ("visited, smoothed", &visited, true, smoothed(&visited)?),
    ];
    let mut found = Vec::new();
    for (name, law, summed, guide) in variants {
        let mut backward = Backward::new(law.clone(), length).guided(guide.clone());
        if summed {
            backward = backward.summed(graph)?;
        }
        let variances = relative_variances(graph, &backward, &guide, summed);
        let middle = median(variances.iter().copied().filter(|v| !v.is_nan()));
        let node = variances.iter().position(|&v| v == middle).unwrap_or(0);
        let mut estimation = Estimation::new(NodeId(node as u32), CHECK_WALKS);
        let p = estimation.run(&backward, graph, &mut Stream::new(seed, WALKS));
        let sampled = p.variance.unwrap_or(0.0) * p.walks as f64 / p.value.powi(2);
        found.push((name, [middle, sampled]));
    }
    Ok(found)
}

pub(crate) fn report(subject: &Subject, seed: u64) -> Result<()> {
    let starts = (seed..seed + STARTS).map(|seed| from_start(subject, seed));
    let starts = starts.collect::<Result<Vec<_>>>()?;
    let overall = |row: usize, i: usize| geometric_mean(starts.iter().map(|found| found[row].1[i]));
    println!(
        "\n{}: Var / p^2 of one backward walk of {} steps, at the median node, from {STARTS} starts",
        subject.name,
        2 * subject.diameter + 1,
    );
    println!("{:22}{:>10}{:>10}{:>10}", "", "exact", "sampled", "cut");
    for (row, (name, _)) in starts[0].iter().enumerate() {
        let (exact, cut) = (overall(row, 0), overall(0, 0) / overall(row, 0));
        // Sampling says nothing if no walk arrived.
        let sampled = Some(overall(row, 1)).filter(|variance| variance.is_finite());
        let sampled = sampled.map_or("-".to_owned(), |variance| format!("{variance:.2e}"));
        println!("{name:22}{exact:10.2e}{sampled:>10}{cut:10.1}");
    }
    Ok(())
}
