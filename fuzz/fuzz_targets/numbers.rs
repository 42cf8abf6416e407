//! The diagnostics and estimators give a finite number or an error, whatever the floats.

#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use walkest::diagnostics::{self, Moments, Undefined};
use walkest::estimate::{
    Design, Draw, EgoNet, Estimate, EstimateError, Links, Openness, Overlap, Path, Round, Rule,
    RunningMean, Sample, Scale, Series, Size, mean_distance, nodes_from_hits,
};
use walkest::graph::{Csr, NodeId, Stream, generate};
use walkest::rejection::{Rejection, metropolize, resample};
use walkest::walk::Visit;
use walkest_fuzz::{check_estimate, check_shares, count, float, show};

const NODES: u32 = 200;
static GRAPH: LazyLock<Csr> =
    LazyLock::new(|| generate::watts_strogatz(NODES as usize, 4, 0.3, 0).expect("a small graph"));

/// A few floats, repeated with a drift: short input, and chains long enough to be judged.
fn chain(input: &mut Unstructured<'_>) -> Result<Vec<f64>> {
    let (laps, drift) = (input.int_in_range(1..=12)?, input.arbitrary::<bool>()?);
    let (scale, shift) = match input.arbitrary()? {
        true => (float(input)?, float(input)?),
        false => (1.0, 0.0),
    };
    let values = (0..input.int_in_range(0..=60)?).map(|_| float(input));
    let values = values.collect::<Result<Vec<_>>>()?;
    let lap = |lap: u8| {
        values
            .iter()
            .map(move |x| (x + f64::from(lap * u8::from(drift))) * scale + shift)
    };
    Ok((0..laps).flat_map(lap).collect())
}

#[track_caller]
fn within(figure: Result<f64, Undefined>, low: f64, high: f64) {
    if let Ok(value) = figure {
        assert!((low..=high).contains(&value), "{value}");
    }
}

#[track_caller]
fn finite(figure: Result<f64, Undefined>) {
    within(figure, f64::MIN, f64::MAX);
}

#[track_caller]
fn positive(figure: Result<f64, Undefined>) {
    within(figure, f64::MIN_POSITIVE, f64::MAX);
}

fn diagnose(chains: &[Vec<f64>], lags: usize) {
    let report = diagnostics::diagnose(chains);
    black_box(report.verdict.to_string());
    report.geweke_z.into_iter().for_each(finite);
    positive(report.gelman_rubin);
    positive(report.rhat);
    positive(report.ess_bulk);
    positive(report.ess_tail);
    within(report.mcse_mean, 0.0, f64::MAX);
    positive(diagnostics::rhat_basic(chains));
    positive(diagnostics::rhat_split(chains));
    positive(diagnostics::ess_basic(chains));

    if let Ok(ranked) = diagnostics::Ranked::new(chains) {
        positive(ranked.rhat());
        positive(ranked.ess_bulk());
    }

    let [first, .., last] = chains else { return };
    for correlation in diagnostics::autocorrelation(first, lags).unwrap_or_default() {
        within(Ok(correlation), -1.0 - 1e-9, 1.0 + 1e-9);
    }
    let spectrum = diagnostics::spectrum_at_zero(first);
    within(spectrum.map(|spectrum| spectrum.density), 0.0, f64::MAX);
    within(diagnostics::acceptance_rate(first), 0.0, 1.0);
    within(
        diagnostics::kolmogorov_smirnov_samples(first, last),
        0.0,
        1.0,
    );
    // It is infinite by right where only the first law has mass.
    within(
        diagnostics::kullback_leibler(first, last),
        0.0,
        f64::INFINITY,
    );
    within(diagnostics::total_variation(first, last), 0.0, 1.0 + 1e-9);
    within(
        diagnostics::kolmogorov_smirnov(first, last),
        0.0,
        1.0 + 1e-9,
    );
    within(diagnostics::l_infinity(first, last), 0.0, 1.0 + 1e-9);

    let (mut plain, mut weighted) = (Moments::new(), Moments::new());
    for (&value, &weight) in first.iter().zip(last) {
        plain.push(value);
        weighted.push_weighted(value, weight);
    }
    plain.merge(&weighted);
    for moments in [plain, weighted] {
        finite(moments.mean());
        within(moments.variance(), 0.0, f64::MAX);
    }
}

fn series(weights: &[f64], input: &mut Unstructured<'_>) -> Result<Series> {
    let (nodes, unit) = (input.int_in_range(1..=NODES)?, input.int_in_range(1..=4)?);
    let draw = |(&weight, i): (&f64, u32)| Draw::new(NodeId(i * i / 3 % nodes), weight);
    let draws: Vec<_> = weights.iter().zip(0..).map(draw).collect();
    let designs = [
        Design::Chain,
        Design::Independent,
        Design::Exact,
        Design::Rounds,
    ];
    let design = *input.choose(&designs)?;
    if design == Design::Rounds && unit > 1 {
        return Ok(Series::rounds(draws.chunks(unit).map(|draws| Round {
            share: draws[0].weight,
            settled: draws[..draws.len() / 2].to_vec(),
            drawn: draws[draws.len() / 2..].to_vec(),
        })));
    }
    let mut series = Series::new(design);
    for draws in draws.chunks(unit) {
        series.push(draws.iter().copied());
    }
    Ok(series)
}

/// The links of the first draws, read as ego nets or as a walk that need not follow any edge.
fn links(sample: &Sample, input: &mut Unstructured<'_>) -> Result<Result<Links, EstimateError>> {
    let rules = [
        Rule::Simple,
        Rule::NonBacktracking,
        Rule::MetropolisHastings,
    ];
    Ok(match rules.get(input.choose_index(6)?) {
        Some(&rule) => {
            let nodes = &Vec::from_iter(sample.draws().map(|draw| draw.node));
            Links::of_paths(&[Path { rule, nodes }], &*GRAPH)
        }
        None => {
            let ego = |draw: Draw| EgoNet::new(draw.node, draw.weight);
            let egos = Vec::from_iter(sample.draws().take(20).map(ego));
            Links::of_ego_nets(Design::Independent, &egos, &*GRAPH)
        }
    })
}

fn running_mean(
    sample: &Sample,
    value: impl Fn(Draw) -> Option<f64>,
) -> Result<Estimate, EstimateError> {
    let mut all = RunningMean::new();
    for series in sample.series() {
        let mut chain = RunningMean::new();
        for &draw in series.draws() {
            chain.push(value(draw), draw.weight)?;
        }
        all.merge(chain);
    }
    all.estimate()
}

/// The last chains give the weights of a series each, and the first gives the nodes' values.
fn estimate(chains: &[Vec<f64>], input: &mut Unstructured<'_>) -> Result<()> {
    let values = chains.first().map_or(&[][..], Vec::as_slice);
    let weights = chains.iter().rev().take(input.int_in_range(1..=4)?);
    let all = weights.map(|weights| series(weights, input));
    let all = all.collect::<Result<Vec<_>>>()?;
    let scale = *input.choose(&[Scale::Relative, Scale::Absolute, Scale::Uncorrected])?;
    let (x, n, m) = (float(input)?, count(input)?, count(input)?);
    let mut sample = Sample::new(scale, all);
    if input.arbitrary()? {
        sample = sample.burn_in(x / 10.0);
    }
    show(&(x, n, m, &sample));

    let value = |draw: Draw| values.get(draw.node.index()).copied();
    let density = |bandwidth| sample.density(bandwidth, value)?.at(x);
    let links = links(&sample, input)?;
    let links = || links.as_ref().map_err(Clone::clone);
    let openness = match input.choose_index(3)? {
        0 => Openness::Open,
        1 => links().map_or(Openness::Open, Openness::Measured),
        _ => Openness::Unknown,
    };
    let size = match input.choose_index(4)? {
        0 => Size::new(&sample, &*GRAPH, openness),
        1 => Size::by(Overlap::Repeats, &sample, &*GRAPH, openness),
        2 => Size::by(Overlap::InducedEdges, &sample, &*GRAPH, openness),
        _ => Size::by(Overlap::CommonNeighbors, &sample, &*GRAPH, openness),
    };
    let size = || size.as_ref().map_err(Clone::clone);
    let pairs = (0..).zip(values).map(|(i, &x)| ([i, x as usize], x as u32));
    let estimates = [
        sample.mean(value),
        sample.ratio(value, |draw| values.get(draw.node.index() / 2).copied()),
        sample.quantile(x / 39.0, value),
        sample.power_law(n as usize..=m as usize, |draw| {
            value(draw).unwrap_or(0.0) as usize
        }),
        density(None),
        density(Some(x)),
        size().and_then(Size::nodes),
        size().and_then(Size::edges),
        size().and_then(|size| size.total(value)),
        links().and_then(|links| links.clustering(..)),
        links().and_then(Links::transitivity),
        links().and_then(Links::assortativity),
        nodes_from_hits(n, m, x),
        mean_distance(&Vec::from_iter(pairs)),
        running_mean(&sample, value),
    ];
    for (index, estimate) in estimates.iter().enumerate() {
        show(&("estimator", index));
        estimate.iter().for_each(check_estimate);
    }
    let above = |draw| value(draw).map(|value| value > x);
    check_shares(&sample.mean(above));
    check_shares(
        sample
            .distribution(above)
            .iter()
            .flatten()
            .map(|(_, share)| share),
    );
    check_shares(
        sample
            .histogram(&values[..values.len().min(3)], value)
            .iter()
            .flatten(),
    );
    Ok(())
}

/// Takes the weights off `weights`, in each of the three ways.
fn unweight(weights: &[f64], input: &mut Unstructured<'_>) -> Result<()> {
    let (x, wanted, mut stream) = (
        float(input)?,
        input.int_in_range(0..=99)?,
        Stream::new(0, 0),
    );
    let visit = |(&weight, i)| Visit {
        node: NodeId(i),
        weight,
    };
    let visits = Vec::from_iter(weights.iter().zip(0..).map(visit));
    let has_weight = |node: &NodeId| weights[node.index()] > 0.0;
    if let Ok(nodes) = resample(&visits, wanted, &mut stream) {
        assert!(nodes.len() == wanted && nodes.iter().all(has_weight));
    }
    if let Ok(nodes) = metropolize(&visits, &mut stream) {
        assert!(nodes.iter().all(has_weight));
    }
    for mut rejection in [Rejection::with_bound(x), Ok(Rejection::adaptive())]
        .into_iter()
        .flatten()
    {
        for &ratio in weights {
            assert!(rejection.offer(ratio, &mut stream).unwrap_or(0) == 0 || ratio > 0.0);
        }
        let acceptance = rejection.acceptance();
        for share in [acceptance.rate(), acceptance.clipped_mass()]
            .into_iter()
            .flatten()
        {
            within(Ok(share), 0.0, 1.0);
        }
    }
    Ok(())
}

fn numbers(mut input: Unstructured<'_>) -> Result<()> {
    let (estimating, settings): (bool, [u8; 24]) = input.arbitrary()?;
    let mut settings = Unstructured::new(&settings);
    let chains = (0..input.int_in_range(0..=4)?).map(|_| chain(&mut input));
    let chains = chains.collect::<Result<Vec<_>>>()?;
    show(&chains);
    if estimating {
        return estimate(&chains, &mut settings);
    }
    diagnose(&chains, count(&mut settings)? as usize);
    unweight(chains.first().map_or(&[], Vec::as_slice), &mut settings)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = numbers(Unstructured::new(bytes));
});
