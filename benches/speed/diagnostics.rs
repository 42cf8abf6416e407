//! Every diagnostic, on the degrees that walks meet. [`surveys`](crate::surveys) has them on a crawl.

use std::hint::black_box;

use criterion::Criterion;
use walkest::diagnostics::*;
use walkest::graph::Stream;
use walkest_walk::Walker;
use walkest_walk::walkers::Simple;

use crate::inputs::{INPUTS, Input};

/// The chains, each as long as the input's size.
const CHAINS: usize = 28;

fn degrees(input: &Input) -> Vec<Vec<usize>> {
    let chain = |(start, index)| {
        let mut chain = Simple.walk(start, Stream::new(1, index));
        let nodes = chain.iter(&*input.graph).take(input.size);
        nodes.map(|node| input.graph.list(node).len()).collect()
    };
    input
        .nodes(CHAINS)
        .into_iter()
        .zip(0..)
        .map(chain)
        .collect()
}

fn time<T>(criterion: &mut Criterion, part: &str, job: fn(&[Vec<usize>]) -> T) {
    let job: &dyn Fn(&Vec<Vec<usize>>) = &|chains| drop(black_box(job(chains)));
    for input in &INPUTS {
        input.time(
            criterion,
            ["diagnostics", part, "memory"],
            || degrees(input),
            job,
        );
    }
}

pub(crate) fn all(c: &mut Criterion) {
    time(c, "diagnose", diagnose);
    time(c, "rhat", rhat);
    time(c, "rhat_split", rhat_split);
    time(c, "rhat_basic", rhat_basic);
    time(c, "gelman_rubin", gelman_rubin);
    time(c, "ess_bulk", ess_bulk);
    time(c, "ess_tail", ess_tail);
    time(c, "ess_basic", ess_basic);
    time(c, "mcse_mean", mcse_mean);

    time(c, "geweke", |x| geweke(&x[0]));
    time(c, "spectrum_at_zero", |x| spectrum_at_zero(&x[0]));
    time(c, "autocorrelation", |x| {
        autocorrelation(&x[0], x[0].len() / 2)
    });
    time(c, "acceptance_rate", |x| acceptance_rate(&x[0]));
    time(c, "moments", |x| {
        let mut moments = Moments::new();
        x[0].iter().for_each(|&degree| moments.push(degree));
        moments.variance()
    });

    time(c, "kullback_leibler", |x| kullback_leibler(&x[0], &x[1]));
    time(c, "total_variation", |x| total_variation(&x[0], &x[1]));
    time(c, "l_infinity", |x| l_infinity(&x[0], &x[1]));
    time(c, "kolmogorov_smirnov", |x| {
        kolmogorov_smirnov(&x[0], &x[1])
    });
    time(c, "kolmogorov_smirnov_samples", |x| {
        kolmogorov_smirnov_samples(&x[0], &x[1])
    });
}
