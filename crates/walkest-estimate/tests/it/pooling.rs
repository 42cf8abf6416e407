//! Pools of samples, and the contrasts behind every standard error.

use approx::assert_relative_eq;
use walkest_estimate::{
    Design, Draw, Drawn, Evidence, Level, Openness, Round, Sample, Scale, Series, Size,
};
use walkest_graph::{Answer, Choose, Crawl, Graph, NodeId, Stream, generate};

const NODES: usize = 1000;

fn value(draw: Draw) -> f64 {
    f64::from(draw.node.0 % 7)
}

fn uniform(stream: &mut Stream, from: usize, weight: f64) -> Draw {
    Draw::new(NodeId((from + stream.index(NODES - from)) as u32), weight)
}

/// Two chains that stay where they are half of the time.
fn chains(stream: &mut Stream, steps: usize) -> Sample {
    let mut chain = |steps| {
        let mut here = uniform(stream, 0, 0.01);
        let step = |_| {
            here = [here, uniform(stream, 0, 0.01)][stream.index(2)];
            here
        };
        Series::of(Design::Chain, (0..steps).map(step))
    };
    Sample::new(Scale::Relative, [chain(steps), chain(steps + 9)])
}

/// Ids of which half are in use.
fn ids(stream: &mut Stream, tries: usize) -> Sample {
    let mut series = Series::new(Design::Independent);
    for _ in 0..tries {
        let draw = uniform(stream, 0, (2 * NODES) as f64 / tries as f64);
        series.push((stream.index(2) == 0).then_some(draw));
    }
    Sample::new(Scale::Absolute, [series])
}

/// Each round counts ten more nodes exactly, and draws each of the rest with the chance 1/50.
fn rounds(stream: &mut Stream) -> Sample {
    let draw = |node: usize, weight| Draw::new(NodeId(node as u32), weight);
    let round = |r: usize| Round {
        share: (10 + r) as f64,
        settled: (10 * r..10 * r + 10).map(|v| draw(v, 1.0)).collect(),
        drawn: (10 * r + 10..NODES)
            .filter(|_| stream.index(50) == 0)
            .map(|v| draw(v, 50.0))
            .collect(),
    };
    Sample::new(Scale::Absolute, [Series::rounds((0..20).map(round))])
}

fn pool(stream: &mut Stream) -> Sample {
    let earlier = Sample::pool([(1.0, chains(stream, 300)), (1.0, ids(stream, 400))]);
    let brief = chains(stream, 3);
    Sample::pool([(6.0, earlier), (4.0, rounds(stream)), (0.05, brief)])
}

#[test]
fn the_replicates_give_the_standard_error_of_every_design() {
    let (stream, mut crawl) = (&mut Stream::new(1, 0), Crawl::<u32>::new());
    assert!((0..NODES as u32).all(|id| crawl.intern(id) == NodeId(id)));
    for sample in [
        chains(stream, 500),
        ids(stream, 300),
        rounds(stream),
        pool(stream),
    ] {
        let mean = sample.mean(value).unwrap();
        let weight: f64 = sample.draws().map(|draw| draw.weight).sum();
        let mut drawn = Drawn::new(sample);
        drawn.fixed_burn_in = true;
        let replicates = Evidence::new(&crawl, drawn, &[], None)
            .replicates()
            .unwrap();
        let mut deviations = vec![0.0; replicates.count()];
        for row in replicates.rows() {
            let residual = value(Draw::new(NodeId(*row.node.id()), 1.0)) - mean.value;
            (deviations.iter_mut().zip(row.replicates)).for_each(|(sum, w)| *sum += w * residual);
        }
        let variance: f64 = deviations.iter().map(|x| x * x).sum();
        let error = mean.standard_error.unwrap();
        assert_relative_eq!(variance.sqrt() / weight, error, max_relative = 1e-9);
    }
}

/// Over 1,000 runs a variance is known to 4.5%, so each lower bound is four standard errors from 1:
/// a false alarm in 10,000. The upper bounds leave room for the allowances for rounds and chains.
#[test]
fn a_pool_has_the_variance_that_it_states() {
    let graph = generate::cycle(NODES).unwrap();
    let total: f64 = graph.nodes().map(|v| value(Draw::new(v, 1.0))).sum();
    let truths = [total / NODES as f64, total, NODES as f64];
    let (mut stated, mut real, mut reliable) = ([0.0; 3], [0.0; 3], 0);
    for seed in 0..1000 {
        let sample = pool(&mut Stream::new(seed, 0));
        let size = Size::new(&sample, &graph, Openness::Open).unwrap();
        let found = [sample.mean(value), size.total(value), size.nodes()].map(Result::unwrap);
        for (i, estimate) in found.into_iter().enumerate() {
            stated[i] += estimate.standard_error.unwrap().powi(2);
            real[i] += (estimate.value - truths[i]).powi(2);
        }
        reliable += usize::from(found[0].is_reliable());
    }
    for (stated, real) in stated.into_iter().zip(real) {
        assert!((0.82..1.45).contains(&(stated / real)), "{stated} {real}");
    }
    // Chains of three steps would be doubted by themselves.
    assert!(reliable > 950, "{reliable}");
}

#[test]
#[cfg(feature = "serde")]
fn a_stored_pool_comes_back_unless_it_lacks_a_part_or_a_share() {
    let sample = pool(&mut Stream::new(2, 0));
    let stored = serde_json::to_value(Drawn::new(sample.clone())).unwrap();
    let read = serde_json::from_value::<Drawn>;
    assert_eq!(read(stored.clone()).unwrap().nodes, sample);

    let is_rounds = |series: &Series| series.design() == Design::Rounds;
    let rounds = sample.series().iter().position(is_rounds).unwrap();
    for (list, cause) in [
        ("/nodes/parts".to_owned(), "must hold all its series"),
        (format!("/nodes/series/{rounds}/1"), "for every two units"),
    ] {
        let mut damaged = stored.clone();
        let list = damaged.pointer_mut(&list).unwrap();
        list.as_array_mut().unwrap().pop();
        let message = read(damaged).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_level_changes_the_interval_alone() {
    let sample = ids(&mut Stream::new(3, 0), 4000);
    let at = |level| {
        let sample = sample.clone().at_level(Level::new(level).unwrap());
        sample.mean(|draw| value(draw) - 3.0).unwrap()
    };
    let (usual, wide) = (at(0.95), at(0.99));
    assert_eq!(usual.standard_error, wide.standard_error);
    // The normal quantiles are 2.576 and 1.960, and Student's differ a little.
    let ratio = (wide.high.unwrap() - wide.value) / (usual.high.unwrap() - usual.value);
    assert!((1.31..1.35).contains(&ratio), "{ratio}");
    assert!((1300.0..3000.0).contains(&wide.effective_size.unwrap()));
    assert!(wide.to_string().contains("(99%: "));
    assert!(Level::new(95.0).is_err());
}

#[test]
fn imputed_nodes_count_in_the_value_and_in_the_error() {
    let mut crawl = Crawl::new();
    let nodes = Vec::from_iter((0..NODES as u32).map(|id| crawl.intern(id)));
    let ring = |id: u32| [1, NODES as u32 - 1].map(|step| (id + step) % NODES as u32);
    let fetch = |request: walkest_graph::Request<u32>| {
        Ok::<_, std::io::Error>(Answer::list(ring(request.id)))
    };
    crawl.run(fetch, |graph| graph.require(&nodes)).unwrap();
    let hub = crawl.intern(5000);

    let mut drawn = Drawn::new(rounds(&mut Stream::new(4, 0)));
    drawn.connected = false;
    let plain = Evidence::new(&crawl, drawn.clone(), &[], None)
        .nodes()
        .unwrap();
    drawn.imputed.push(Draw {
        stated: true,
        ..Draw::new(hub, 0.25)
    });
    drawn.imputed_degrees.push((hub, [12, 0]));
    let evidence = Evidence::new(&crawl, drawn, &[], None);

    let nodes = evidence.nodes().unwrap();
    assert_relative_eq!(nodes.value, 1.25 * plain.value, max_relative = 1e-12);
    let error = (1.25 * plain.standard_error.unwrap()).hypot(0.6 * 0.25 * plain.value);
    assert_relative_eq!(nodes.standard_error.unwrap(), error, max_relative = 1e-9);
    assert_relative_eq!(
        evidence.mean(|node| node.degree()).unwrap().value,
        4.0,
        max_relative = 1e-12
    );
    let listed = evidence.mean(|node| node.neighbors().len()).unwrap();
    assert_eq!(
        (listed.value, listed.doubt),
        (2.0, Some(walkest_estimate::Doubt::UnreadPages))
    );
}
