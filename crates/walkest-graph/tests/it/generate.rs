use walkest_graph::generate::{self, GenerateError};
use walkest_graph::{Csr, NodeId};

fn edges(graph: Result<Csr, GenerateError>) -> Vec<(u32, u32)> {
    graph.unwrap().edges().map(|(u, v)| (u.0, v.0)).collect()
}

fn degree(graph: &Csr, node: NodeId) -> usize {
    graph.list(node).len()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

#[test]
fn shapes_have_the_documented_edges() {
    assert_eq!(edges(generate::cycle(4)), [(0, 1), (0, 3), (1, 2), (2, 3)]);
    assert_eq!(
        edges(generate::hypercube(2)),
        [(0, 1), (0, 2), (1, 3), (2, 3)]
    );
    assert_eq!(edges(generate::star(3)), [(0, 1), (0, 2), (0, 3)]);
    assert_eq!(edges(generate::complete(3)), [(0, 1), (0, 2), (1, 2)]);
    assert_eq!(edges(generate::balanced_tree(1, 2)), [(0, 1), (1, 2)]);
    assert_eq!(
        edges(generate::balanced_tree(2, 2)),
        [(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6)]
    );
    assert_eq!(edges(generate::barbell(2, 0)), [(0, 1), (1, 2), (2, 3)]);
    assert_eq!(
        edges(generate::barbell(3, 1)),
        [
            (0, 1),
            (0, 2),
            (1, 2),
            (2, 3),
            (3, 4),
            (4, 5),
            (4, 6),
            (5, 6)
        ]
    );
}

#[test]
fn huge_graphs_are_refused() {
    let huge = [
        generate::cycle(usize::MAX),
        generate::hypercube(25),
        generate::hypercube(usize::MAX),
        generate::barbell(usize::MAX, usize::MAX),
        generate::balanced_tree(1, usize::MAX),
        generate::balanced_tree(usize::MAX, usize::MAX),
        generate::star(generate::MAX_NODES),
        generate::complete(100_000),
        generate::barabasi_albert(usize::MAX, 2, 0),
        generate::erdos_renyi(1_000_000, 0.5, 0),
        generate::erdos_renyi(usize::MAX, 0.0, 0),
        generate::watts_strogatz(1_000_000, 1000, 0.5, 0),
        generate::social(usize::MAX, 0).map(|network| network.graph),
    ];
    for result in huge {
        assert_eq!(result, Err(GenerateError::TooLarge));
    }
}

#[test]
fn impossible_graphs_are_refused() {
    let impossible = [
        generate::cycle(2),
        generate::hypercube(0),
        generate::barbell(1, 3),
        generate::balanced_tree(0, 2),
        generate::balanced_tree(2, 0),
        generate::star(0),
        generate::complete(1),
        generate::barabasi_albert(3, 3, 0),
        generate::barabasi_albert(3, 0, 0),
        generate::erdos_renyi(0, 0.5, 0),
        generate::erdos_renyi(5, f64::NAN, 0),
        generate::watts_strogatz(10, 3, 0.5, 0),
        generate::watts_strogatz(10, 10, 0.5, 0),
        generate::watts_strogatz(10, 4, 1.5, 0),
        generate::social(1, 0).map(|network| network.graph),
    ];
    for result in impossible {
        assert!(matches!(result, Err(GenerateError::Parameter(_))));
    }
}

#[test]
fn a_seed_fixes_a_random_graph() {
    let models: [fn(u64) -> Result<Csr, GenerateError>; 4] = [
        |seed| generate::barabasi_albert(100, 2, seed),
        |seed| generate::erdos_renyi(100, 0.1, seed),
        |seed| generate::watts_strogatz(100, 4, 0.3, seed),
        |seed| generate::social(100, seed).map(|network| network.graph),
    ];
    for model in models {
        assert_eq!(model(1), model(1));
        assert_ne!(model(1), model(2));
    }
}

#[test]
fn barabasi_albert_degrees_follow_their_law() {
    let graph = generate::barabasi_albert(20_000, 3, 1).unwrap();
    assert_eq!(
        (graph.edge_count(), graph.components().len()),
        (3 * 19_997, 1)
    );
    // The share of the least degree tends to 2 / (m + 2); uniform attachment gives 1 / (m + 1).
    // The band is over 5 binomial standard errors: a false alarm is rarer than 1e-6.
    let least = mean(graph.nodes().map(|v| f64::from(degree(&graph, v) == 3)));
    assert!((least - 0.4).abs() < 0.02, "{least}");
}

#[test]
fn erdos_renyi_joins_every_pair_equally_often() {
    let mut counts = [[0.0f64; 6]; 6];
    for seed in 0..4000 {
        for (u, v) in edges(generate::erdos_renyi(6, 0.3, seed)) {
            counts[u as usize][v as usize] += 1.0;
        }
    }
    // 5 standard errors on each of 15 pairs: a false alarm is rarer than 1e-5.
    for (u, v) in edges(generate::complete(6)) {
        assert!((counts[u as usize][v as usize] - 1200.0).abs() < 145.0);
    }
    assert_eq!(generate::erdos_renyi(9, 1.0, 0), generate::complete(9));
    assert_eq!(edges(generate::erdos_renyi(9, 0.0, 0)), []);
    assert_eq!(edges(generate::erdos_renyi(9, 1e-320, 0)), []);
}

#[test]
fn watts_strogatz_moves_edges_and_loses_none() {
    assert_eq!(generate::watts_strogatz(9, 2, 0.0, 0), generate::cycle(9));
    assert_eq!(
        generate::watts_strogatz(9, 8, 1.0, 0),
        generate::complete(9)
    );
    for seed in 0..100 {
        assert_eq!(edges(generate::watts_strogatz(12, 6, 0.7, seed)).len(), 36);
    }
    // 5 standard errors: a false alarm is rarer than 1e-6.
    let all = edges(generate::watts_strogatz(10_000, 4, 0.2, 1));
    let moved = mean(
        all.iter()
            .map(|(u, v)| f64::from((3..9998).contains(&(v - u)))),
    );
    assert!((moved - 0.2).abs() < 0.015, "{moved}");
}

#[test]
fn a_social_network_of_any_size_is_connected() {
    for nodes in 2..200 {
        let network = generate::social(nodes, nodes as u64).unwrap();
        assert_eq!(network.graph.components().len(), 1);
        assert_eq!(network.people.len(), nodes);
    }
}

#[test]
fn a_social_network_misleads_a_walk_that_is_not_reweighted() {
    let generate::Social { graph, people } = generate::social(20_000, 1).unwrap();
    let ends = || graph.edges().flat_map(|(u, v)| [u, v]);
    let bias =
        |column: &dyn Fn(NodeId) -> f64| mean(ends().map(column)) / mean(graph.nodes().map(column));
    assert!(bias(&|v| degree(&graph, v) as f64) > 3.0);
    assert!(bias(&|v| people[v.index()].posts.into()) > 2.0);
    assert!(bias(&|v| people[v.index()].bot.into()) < 0.6);
    assert!(bias(&|v| people[v.index()].age.into()) < 0.9);

    let community = |v: NodeId| people[v.index()].community;
    let inside = mean(
        graph
            .edges()
            .map(|(u, v)| f64::from(community(u) == community(v))),
    );
    assert!(inside > 0.5, "{inside}");
    let mean_degree = mean(graph.nodes().map(|v| degree(&graph, v) as f64));
    assert_eq!(mean_degree.round(), 10.0);
}

#[test]
fn a_network_of_follows_of_any_size_is_connected() {
    for nodes in 2..200 {
        let network = generate::follows(nodes, nodes as u64).unwrap();
        assert_eq!(network.graph.union().unwrap().components().len(), 1);
        assert_eq!(network.accounts.len(), nodes);
    }
    assert!(generate::follows(1, 0).is_err());
    let too_many = generate::follows(generate::MAX_NODES, 0);
    assert_eq!(too_many, Err(GenerateError::TooLarge));
}

#[test]
fn a_network_of_follows_has_celebrities_communities_and_bots() {
    let generate::Follows { graph, accounts } = generate::follows(20_000, 1).unwrap();
    let nodes = || (0..20_000).map(NodeId);
    let is_celebrity = |&v: &NodeId| graph.followers(v).len() > 2000;
    assert!(nodes().filter(is_celebrity).count() >= 3);
    let hangs =
        |&v: &NodeId| graph.followers(v).is_empty() && graph.following(v).iter().all(is_celebrity);
    assert!(nodes().filter(hangs).count() > 20);

    let of_bots = |bot: bool, list: &dyn Fn(NodeId) -> usize| {
        let kind = nodes().filter(|v| accounts[v.index()].bot == bot);
        mean(kind.map(|v| list(v) as f64))
    };
    let following = |v| graph.following(v).len();
    let followers = |v| graph.followers(v).len();
    assert!(of_bots(true, &following) > 1.2 * of_bots(false, &following));
    assert!(of_bots(true, &followers) < 0.7 * of_bots(false, &followers));
    let bots = mean(accounts.iter().map(|account| account.bot.into()));
    assert!((0.07..0.13).contains(&bots), "{bots}");

    let community = |v: NodeId| accounts[v.index()].community;
    let arcs = nodes().flat_map(|u| graph.following(u).iter().map(move |&v| (u, v)));
    assert!(mean(arcs.map(|(u, v)| f64::from(community(u) == community(v)))) > 0.5);
}
