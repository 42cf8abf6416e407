//! Each walker keeps its law on a real crawl of a directed network with private nodes, in each view.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::hash::Hash;

use proptest::prelude::*;
use walkest_graph::simulate::SimulatedApi;
use walkest_graph::{Crawl, Digraph, Graph, NodeId, View};
use walkest_verify::{Kernel, check, strategies};
use walkest_walk::walkers::*;
use walkest_walk::{Position, Stationary};

use crate::{START, assert_shares};

/// A crawl that has fetched every list, and so cannot miss.
struct Fetched(Crawl<u32>);

impl Graph for Fetched {
    type Miss = Infallible;

    fn neighbors(&self, node: NodeId) -> Result<&[NodeId], Infallible> {
        Ok(self.0.neighbors(node).unwrap())
    }

    fn lists(&self, node: NodeId, other: NodeId) -> Result<bool, Infallible> {
        Ok(self.0.lists(node, other).unwrap())
    }
}

/// What a view of a network should be, worked out from its arcs alone.
struct Model {
    follows: Digraph,
    private: BTreeSet<u32>,
    view: View,
}

impl Model {
    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.follows.node_count() as u32).map(NodeId)
    }

    fn list(&self, u: NodeId) -> Vec<NodeId> {
        let follows = |u, v| self.follows.following(u).contains(&v);
        let is_listed = |&v: &NodeId| match self.view {
            _ if self.private.contains(&u.0) => false,
            View::Mutual => follows(u, v) && follows(v, u),
            View::Union => follows(u, v) || follows(v, u),
            _ => follows(u, v),
        };
        self.nodes().filter(is_listed).collect()
    }

    fn population(&self) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::from([START]);
        for _ in self.nodes() {
            for u in found.clone() {
                let list = self.list(u).into_iter();
                found.extend(list.filter(|&v| self.list(v).contains(&u)));
            }
        }
        found
    }

    /// Fetched in pages of two. Ids and node numbers agree.
    fn crawl(&self) -> Fetched {
        let api = SimulatedApi::new(&self.follows).page_size(2);
        let api = api.private(|id| self.private.contains(&id));
        let mut crawl = Crawl::with_view(self.view);
        let nodes = Vec::from_iter(self.nodes().map(|node| crawl.intern(node.0)));
        let fetched = crawl.run(|request| api.fetch(request), |crawl| crawl.require(&nodes));
        assert_eq!(fetched.unwrap().done(), Some(()));
        Fetched(crawl)
    }

    /// The walk visits the population and no other node, each as often as its weights claim.
    fn assert_law(&self, crawl: &Fetched, walker: impl Stationary<State: Eq + Hash>) {
        check(&walker, crawl, START).unwrap();
        let kernel = Kernel::new(&walker, crawl, START).unwrap();
        let reached = BTreeSet::from_iter(kernel.states().iter().map(Position::node));
        assert_eq!(reached, self.population());
    }
}

const VIEWS: [View; 3] = [View::Listed, View::Mutual, View::Union];

#[test]
fn the_three_views_of_one_network_have_three_laws() {
    // 0 and 1 follow each other, as do 1 and 2; 2 follows 0, and 3 follows 2. Node 4 is private,
    // and it and 0 follow each other.
    let arcs = [
        (0, 1),
        (1, 0),
        (1, 2),
        (2, 1),
        (2, 0),
        (3, 2),
        (0, 4),
        (4, 0),
    ];
    let degrees: [&[u32]; 3] = [&[2, 2, 2], &[2, 2, 1], &[3, 2, 3, 1]];
    for (view, degrees) in VIEWS.into_iter().zip(degrees) {
        let (follows, private) = (Digraph::from_arcs(5, &arcs).unwrap(), BTreeSet::from([4]));
        let crawl = Model {
            follows,
            private,
            view,
        }
        .crawl();
        let kernel = Kernel::new(&NonBacktracking, &crawl, START).unwrap();
        assert_shares(&kernel.stationary().unwrap(), degrees);
        let kernel = Kernel::new(&MetropolisHastings::uniform(), &crawl, START).unwrap();
        assert_shares(&kernel.stationary().unwrap(), &vec![1; degrees.len()]);
    }
}

proptest! {
    #![proptest_config(strategies::seeded(100))]

    #[test]
    fn every_walker_has_its_law_in_every_view(
        follows in strategies::with_one_way_lists(8),
        private in prop::collection::btree_set(1..8u32, 0..=3),
    ) {
        for view in VIEWS {
            let model = Model { follows: follows.clone(), private: private.clone(), view };
            let crawl = model.crawl();
            for node in model.nodes() {
                let Ok(list) = crawl.neighbors(node);
                let mut list = list.to_vec();
                list.sort();
                prop_assert_eq!(list, model.list(node));
            }
            model.assert_law(&crawl, Simple);
            model.assert_law(&crawl, NonBacktracking);
            model.assert_law(&crawl, Lazy(NonBacktracking));
            model.assert_law(&crawl, MetropolisHastings::uniform());
            model.assert_law(&crawl, DelayedAcceptance::uniform());
            model.assert_law(&crawl, MaximumDegree::new(3));
            model.assert_law(&crawl, RejectionControlled::new(0.4)?);
            model.assert_law(&crawl, CommonNeighborAware);
            model.assert_law(&crawl, Jump::new(1.5, Vec::from_iter(model.population()))?);
        }
    }
}
