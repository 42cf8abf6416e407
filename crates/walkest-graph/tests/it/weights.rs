//! Edge weights, in memory and in a crawl's answers.

use std::convert::Infallible;

use walkest_graph::{
    Answer, BuildError, Choose, Crawl, Graph, List, Map, NodeId, Request, Stream, View,
    WeightedGraph,
};

const BAD: [f64; 6] = [-1.0, f64::NAN, f64::INFINITY, -f64::INFINITY, 1e300, 1e-300];

#[test]
fn each_entry_has_the_sum_of_its_repeats() {
    const NODES: usize = 40_000;
    let mut stream = Stream::new(1, 0);
    let edge = |_| {
        let u = stream.index(NODES);
        let v = [stream.index(3), (u + stream.index(4)) % NODES][stream.index(2)];
        (u as u32, v as u32, stream.index(9) as f64 / 4.0)
    };
    let edges = Vec::from_iter((0..100_000).map(edge));
    let (mut sums, mut strengths) = (Map::default(), vec![0.0; NODES]);
    for &(u, v, weight) in edges.iter().filter(|(u, v, _)| u != v) {
        for (from, to) in [(u, v), (v, u)] {
            *sums.entry((NodeId(from), NodeId(to))).or_insert(0.0) += weight;
            strengths[from as usize] += weight;
        }
    }
    let graph = WeightedGraph::from_edges(NODES, &edges).unwrap();
    assert_eq!(graph.unweighted().entries().len(), sums.len());
    assert!(
        sums.iter()
            .all(|(&(u, v), &sum)| graph.weight(u, v) == Ok(sum))
    );
    let nodes = graph.unweighted().nodes();
    assert!(
        nodes
            .map(|node| graph.strength(node).unwrap())
            .eq(strengths)
    );
}

#[test]
fn a_weight_of_any_size_keeps_six_digits() {
    for weight in [1e-290, 1e-60, 0.1, 1.0 / 3.0, 1e60, 1e290] {
        let graph = WeightedGraph::from_edges(2, &[(0, 1, weight)]).unwrap();
        let Ok(kept) = graph.weight(NodeId(1), NodeId(0));
        assert!((kept / weight - 1.0).abs() < 2.4e-7, "{kept} for {weight}");
    }
}

#[test]
fn a_bad_weight_is_refused_by_name() {
    for weight in BAD {
        let error = WeightedGraph::from_arcs(3, &[(0, 1, 1.0), (2, 1, weight)]).unwrap_err();
        assert!(matches!(error, BuildError::Weight { from: 2, to: 1, .. }));
        assert!(error.to_string().ends_with(&format!("but is {weight:?}")));
    }
}

/// Node 0 follows 1, 2 and 3, on two pages that overlap, and 3 and 4 follow it.
fn fetch(request: Request<u32>) -> Result<Answer<u32>, Infallible> {
    Ok(match (request.list, request.cursor) {
        (List::Following, None) => Answer::list([1, 0, 2])
            .weights([0.1, 9.0, 1e-290])
            .next_page(Some("more".to_owned())),
        (List::Following, Some(_)) => Answer::list([2, 3]).weights([7.0, 0.5]),
        (List::Followers, _) => Answer::list([4, 3]),
    })
}

#[test]
fn weights_follow_their_entries_through_pages_views_and_a_checkpoint() {
    let views: [(View, &[f64]); 3] = [
        (View::Listed, &[0.1, 1e-290, 0.5]),
        (View::Union, &[0.1, 1e-290, 1.5, 1.0]),
        (View::Mutual, &[1.5]),
    ];
    for (view, expected) in views {
        let mut crawl = Crawl::with_view(view);
        let node = crawl.intern(0);
        for budget in 1..=3 {
            crawl.set_budget(Some(budget));
            crawl.run(fetch, |graph| graph.degree(node)).unwrap();
            #[cfg(feature = "serde")]
            {
                crawl = serde_json::from_str(&serde_json::to_string(&crawl).unwrap()).unwrap();
            }
        }
        let weights = crawl.weights(node).unwrap().unwrap().iter();
        assert_eq!(weights.len(), expected.len());
        assert!(
            weights
                .zip(expected)
                .all(|(a, b)| (a / b - 1.0).abs() < 1e-6)
        );
    }
}

#[test]
fn a_page_with_bad_weights_ends_the_run_and_is_not_kept() {
    let cases = BAD.map(|weight| (vec![1.0, weight], "a weight must be"));
    for (weights, message) in cases.into_iter().chain([(vec![1.0], "but 1 weights")]) {
        let mut crawl = Crawl::new();
        let node = crawl.intern(0);
        let fetch = |_| Ok::<_, Infallible>(Answer::list([1, 2]).weights(weights.clone()));
        let error = crawl.run(fetch, |graph| graph.degree(node)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert!(crawl.weights(node).is_err());
    }
}
