//! Private nodes, one-way lists, wrong degrees and directed views.

use std::convert::Infallible;

use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Digraph, NodeId};
use walkest::{Answer, Neighbor, Request, Stop, Survey, View};

use crate::support::{letters, methods, network, sample_mean};

/// The share of `a` in 30,000 draws. The tests allow 0.03, which is over five standard errors
/// for each method, so one fails by chance less than once in a million.
fn share_of_a<P>(
    method: walkest::Method,
    start: char,
    fetch: impl FnMut(Request<char>) -> Result<Answer<char, P>, Infallible>,
) -> (f64, Survey<char, P>) {
    let mut survey = Survey::new(start).method(method).draws(30_000);
    assert_eq!(survey.run(fetch), Ok(Stop::Draws));
    (
        sample_mean(&survey, |node| f64::from(*node.id() == 'a')),
        survey,
    )
}

#[test]
fn private_neighbours_do_not_thin_out_a_node() {
    for method in methods() {
        // `q` gives an empty list, as a hidden Mastodon account does. Drawing again gives 1/5.
        let (share, survey) = share_of_a(method, 'a', letters("a:bcpq b:ac c:ab q:"));
        assert!((share - 1.0 / 3.0).abs() < 0.03, "{share}");
        assert_eq!(
            survey.mean(|node| *node.id() == 'a').unwrap().value,
            1.0 / 3.0
        );
        assert_eq!(survey.population().met.private, 2);
    }
}

#[test]
fn one_way_entries_are_counted_and_never_crossed() {
    for method in methods() {
        let (share, survey) = share_of_a(method, 'b', letters("a:b b:c c:ab"));
        assert_eq!((share, survey.population().met.one_way), (0.0, 2));
        assert_eq!(survey.mean(|node| *node.id() == 'b').unwrap().value, 0.5);
        assert!((sample_mean(&survey, |node| f64::from(*node.id() == 'b')) - 0.5).abs() < 0.03);
    }
}

#[test]
fn a_stated_degree_is_never_a_weight() {
    for (stated, wrong) in [(Some(8), 1), (Some(-1), 1), (None, 0)] {
        for method in methods() {
            let fetch = |request: Request<char>| {
                let neighbor = |id| Neighbor {
                    id,
                    degree: if id == 'a' { stated } else { Some(2) },
                    profile: id == 'a',
                };
                Ok(Answer::neighbors(
                    "abc".chars().filter(|&id| id != request.id).map(neighbor),
                ))
            };
            let (share, survey) = share_of_a(method, 'a', fetch);
            assert!((share - 1.0 / 3.0).abs() < 0.03, "{share}");
            assert_eq!(
                survey.mean(|node| node.profile().copied()).unwrap().value,
                1.0 / 3.0
            );
            assert_eq!(survey.population().met.wrong_degrees, wrong);
        }
    }
}

#[test]
fn private_nodes_swallow_no_chain() {
    let graph = network();
    let api = SimulatedApi::new(&graph).private(|id| id % 100 == 7);
    for method in methods() {
        let mut survey = Survey::new(0).method(method).chains(20).draws(20_000);
        survey.run(|request| api.fetch(request)).unwrap();
        assert!(survey.population().met.private > 10);
        assert!(
            survey
                .sample()
                .draws()
                .all(|draw| survey.node(draw).id() % 100 != 7)
        );
    }
}

#[test]
fn each_view_of_a_directed_graph_is_the_graph_that_it_names() {
    // Each edge keeps one direction or both.
    let arcs = network()
        .edges()
        .flat_map(|(u, v)| [(u.0, v.0), (v.0, u.0)])
        .collect::<Vec<_>>();
    let arcs: Vec<_> = arcs
        .into_iter()
        .filter(|(u, v)| (u + 2 * v) % 5 != 0)
        .collect();
    let graph = Digraph::from_arcs(3000, &arcs).unwrap();
    let api = SimulatedApi::new(&graph).page_size(16);
    for (view, undirected) in [
        (View::Mutual, graph.mutual()),
        (View::Union, graph.union().unwrap()),
    ] {
        let mut part = undirected.components().swap_remove(0);
        let mut survey = Survey::new(part[0].0).view(view).budget(u64::MAX);
        assert_eq!(
            survey.run(|request| api.fetch(request)),
            Ok(Stop::Exhausted)
        );
        let nodes = survey.census().unwrap();
        let mut reached = Vec::new();
        for node in nodes {
            let id = NodeId(*node.id());
            assert_eq!(node.degree(), undirected.list(id).len());
            assert_eq!(node.out_degree(), Some(graph.following(id).len()));
            assert_eq!(node.in_degree(), Some(graph.followers(id).len()));
            reached.push(id);
        }
        reached.sort();
        part.sort();
        assert_eq!(reached, part);
    }
}

#[test]
fn the_fetched_graph_can_be_exported() {
    let mut survey = Survey::new('a').budget(10);
    survey.run(letters("a:bcp b:ad c:a d:bc")).unwrap();
    let ids: Vec<_> = survey.crawl().fetched().map(|node| *node.id()).collect();
    let links = survey.crawl().to_csr().unwrap();
    let ends = links.edges().map(|(u, v)| (ids[u.index()], ids[v.index()]));
    let mut ends: Vec<_> = ends.map(|(u, v)| (u.min(v), u.max(v))).collect();
    ends.sort_unstable();
    assert_eq!(ends, [('a', 'b'), ('a', 'c'), ('b', 'd')]);
}
