//! On a crawl every sampler draws what it draws in memory, and pays for no more than it says.

use std::cell::Cell;
use std::convert::Infallible;

use proptest::prelude::*;
use walkest_graph::simulate::SimulatedApi;
use walkest_graph::{
    Answer, Crawl, Digraph, Graph, InMemory, Missing, NodeId, Request, Stream, generate,
};
use walkest_verify::strategies;
use walkest_walk::traversals::*;
use walkest_walk::walkers::*;
use walkest_walk::{Chain, Sampler, Stationary, Visit, Walker};

trait Drawn {
    fn visit(self) -> Visit;
}

impl Drawn for Visit {
    fn visit(self) -> Visit {
        self
    }
}

impl Drawn for NodeId {
    fn visit(self) -> Visit {
        Visit {
            node: self,
            weight: 1.0,
        }
    }
}

trait Saved: serde::Serialize + serde::de::DeserializeOwned {
    fn save_and_restore(&mut self) {
        *self = serde_json::from_str(&serde_json::to_string(self).unwrap()).unwrap();
    }
}

impl<T: serde::Serialize + serde::de::DeserializeOwned> Saved for T {}

/// Runs a chain in memory, and on a crawl that numbers the nodes backwards and is saved at every
/// miss. `make` gets each node's number. Returns the requests made.
fn same_draws<S>(graph: &impl InMemory, count: usize, make: impl Fn(&[NodeId]) -> Chain<S>) -> usize
where
    S: Sampler<Output: Drawn>,
    Chain<S>: Saved,
{
    let mut numbers: Vec<_> = (0..graph.node_count() as u32).map(NodeId).collect();
    let in_memory: Vec<_> = make(&numbers)
        .iter(graph)
        .take(count)
        .map(Drawn::visit)
        .collect();

    let (mut crawl, mut draws) = (Crawl::new(), Vec::new());
    for number in numbers.iter_mut().rev() {
        *number = crawl.intern(number.0);
    }
    let mut chain = make(&numbers);
    let work = |crawl: &Crawl<u32>| {
        chain.save_and_restore();
        chain.fill(crawl, &mut draws, count)
    };
    let fetch = |request: Request<u32>| {
        let (Ok(list), Ok(weights)) = (
            graph.neighbors(NodeId(request.id)),
            graph.weights(NodeId(request.id)),
        );
        let answer = Answer::list(list.iter().map(|node| node.0));
        Ok::<_, Infallible>(
            weights
                .into_iter()
                .fold(answer, |answer, w| answer.weights(w.iter())),
        )
    };
    crawl.run(fetch, work).unwrap();
    let crawled = draws.into_iter().map(Drawn::visit).map(|visit| Visit {
        node: NodeId(*crawl.node(visit.node).id()),
        ..visit
    });
    assert_eq!(
        Vec::from_iter(crawled),
        in_memory,
        "{}",
        std::any::type_name::<S>()
    );
    crawl.requests() as usize
}

/// Runs every sampler from the first nodes, and returns the most requests made by a walk, and by a
/// traversal that claims one for each draw.
fn run_all(graph: &Digraph, count: usize, seed: u64) -> (usize, usize) {
    let stream = || Stream::new(seed, 0);
    macro_rules! most {
        (|$all:ident| $($chain:expr),* $(,)?) => {
            [$(same_draws(graph, count, |$all| $chain)),*].into_iter().max().unwrap()
        };
    }
    let walks = most!(
        |all| MaximumDegree::new(4).visits(all[0], stream()),
        RejectionControlled::new(0.5)
            .unwrap()
            .visits(all[0], stream()),
        DelayedAcceptance::uniform().visits(all[0], stream()),
        CommonNeighborAware.visits(all[0], stream()),
        Restart::new(0.2).unwrap().walk(all[0], stream()),
        Jump::new(1.0, all.to_vec())
            .unwrap()
            .visits(all[0], stream()),
        Chain::new(Circulated::new(all[0]), stream()),
        Chain::new(Frontier::new([all[0], all[0]]), stream()),
        {
            let mut walk = SuppliedJump::new(1.0, all[0]).unwrap();
            walk.supply(all.iter().copied());
            Chain::new(walk, stream())
        },
    );
    let traversals = most!(
        |all| Chain::new(BreadthFirst::new([all[0], all[1]]), stream()),
        Chain::new(DepthFirst::new(all[0]), stream()),
        Chain::new(Snowball::new([all[0]], 3), stream()),
        Chain::new(ForestFire::new([all[0]], 0.7).unwrap(), stream()),
        Chain::new(
            SpikyBall::new([all[0]], 0.7)
                .unwrap()
                .exponents(-1.0, 2.0)
                .unwrap(),
            stream()
        ),
        Chain::new(Diffusion::new([all[0]]), stream()),
        Chain::new(Neighborhoods::new(all.iter().copied().step_by(3)), stream()),
    );
    most!(
        |all| Chain::new(CommunityExpansion::new([all[0]]), stream()),
        Chain::new(LoopErased::new(all[0], all.iter().copied().rev()), stream()),
        Chain::new(
            ShortestPaths::new(all.iter().copied().zip(all.iter().copied().rev())),
            stream()
        ),
    );
    (walks, traversals)
}

/// Runs the walks that go by weights or arcs, none of which may make more requests than draws.
fn by_weight(graph: &impl InMemory, seed: u64) {
    const COUNT: usize = 8;
    let stream = || Stream::new(seed, 0);
    let mut requests = vec![
        same_draws(graph, COUNT, |all| ByWeight.visits(all[0], stream())),
        same_draws(graph, COUNT, |all| {
            Directed(ByWeight).walk(all[0], stream())
        }),
    ];
    for (p, q) in [(2.0, 0.5), (0.1, 3.0), (100.0, 100.0)] {
        let walker = Node2Vec::new(p, q).unwrap();
        requests.push(same_draws(graph, COUNT, |all| {
            walker.walk(all[0], stream())
        }));
        same_draws(graph, 60, |all| Directed(walker).walk(all[0], stream()));
    }
    assert!(requests.iter().all(|&made| made <= COUNT), "{requests:?}");
}

proptest! {
    #![proptest_config(strategies::seeded(64))]

    #[test]
    fn a_crawl_draws_what_memory_does(graph in strategies::any_lists(12), seed: u64) {
        run_all(&graph, 40, seed);
    }

    #[test]
    fn a_crawl_draws_by_weight_what_memory_does(
        edges in strategies::weighted(strategies::any_graph(12)),
        arcs in strategies::weighted_arcs(strategies::directed(12)),
        seed: u64,
    ) {
        by_weight(&edges, seed);
        by_weight(edges.unweighted(), seed);
        by_weight(&arcs, seed);
        by_weight(arcs.unweighted(), seed);
    }
}

#[test]
fn a_draw_costs_one_query() {
    let edges = generate::barabasi_albert(200, 3, 1).unwrap();
    let arcs: Vec<_> = edges
        .edges()
        .flat_map(|(u, v)| [(u.0, v.0), (v.0, u.0)])
        .collect();
    let (walks, traversals) = run_all(&Digraph::from_arcs(200, &arcs).unwrap(), 20, 1);
    assert!(walks <= 21 && traversals == 20, "{walks} and {traversals}");
}

/// Counts the lookups of a crawl.
struct Metered<'a>(&'a Crawl<u32>, &'a Cell<usize>);

impl Graph for Metered<'_> {
    type Miss = Missing;

    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Missing> {
        self.1.update(|lookups| lookups + 1);
        self.0.neighbors(node)
    }
}

#[test]
fn a_hub_of_private_nodes_is_not_read_again_at_every_fetch() {
    const LEAVES: usize = 5000;
    fn lookups(sampler: impl Sampler) -> usize {
        let (mut crawl, lookups) = (Crawl::new(), Cell::new(0));
        crawl.intern(0);
        let fetch = |request: Request<u32>| {
            Ok::<_, Infallible>(match request.id {
                0 => Answer::list(1..=LEAVES as u32),
                _ => Answer::private(),
            })
        };
        let (mut chain, mut draws) = (Chain::new(sampler, Stream::new(1, 0)), Vec::new());
        crawl
            .run(fetch, |crawl| {
                chain.fill(&Metered(crawl, &lookups), &mut draws, 2)
            })
            .unwrap();
        assert_eq!(draws.len(), 1);
        lookups.get()
    }
    let hub = NodeId(0);
    let most = [
        lookups(BreadthFirst::new([hub])),
        lookups(DepthFirst::new(hub)),
        lookups(Snowball::new([hub], usize::MAX)),
        lookups(ForestFire::new([hub], 0.7).unwrap()),
        lookups(SpikyBall::new([hub], 1.0).unwrap()),
        lookups(Diffusion::new([hub])),
        lookups(CommunityExpansion::new([hub])),
        lookups(Neighborhoods::new([hub])),
    ];
    assert!(
        most.iter()
            .all(|count| (LEAVES..10 * LEAVES).contains(count)),
        "{most:?}"
    );
}

#[test]
fn a_saved_parameter_is_checked_again() {
    assert!(serde_json::from_str::<Restart>(r#"{"chance":0.5,"walker":null}"#).is_ok());
    assert!(serde_json::from_str::<Restart>(r#"{"chance":1.5,"walker":null}"#).is_err());
    assert!(serde_json::from_str::<Node2Vec>("[2.0,0.5]").is_ok());
    assert!(serde_json::from_str::<Node2Vec>("[2.0,0.0]").is_err());
}

#[test]
fn a_path_through_a_hub_does_not_pay_for_its_other_neighbors() {
    let star = generate::star(1000).unwrap();
    let api = SimulatedApi::new(&star);
    let (mut crawl, mut path) = (Crawl::new(), Vec::new());
    let ends = (crawl.intern(1), crawl.intern(1000));
    let mut chain = Chain::new(ShortestPaths::new([ends]), Stream::new(1, 0));
    let work = |graph: &Crawl<u32>| chain.fill(graph, &mut path, usize::MAX);
    crawl.run(|request| api.fetch(request), work).unwrap();
    assert_eq!((path.len(), crawl.requests()), (3, 3));
}
