//! A cache that is replayed passes through the very states that the original did.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use walkest::graph::simulate::SimulatedApi;
use walkest::graph::{Answer, Cache, Crawl, Digraph, Graph, List, NodeId, View, Want};

const NODES: u32 = 12;

/// All that a method can ask of a cache, but for cursors.
fn observe(cache: &Cache) -> String {
    let node = |node: NodeId| {
        let list = |list| {
            let pages = cache.pages(node, list);
            let read = (
                pages.head(),
                pages.head_pages(),
                Vec::from_iter(pages.sought()),
            );
            (
                read,
                pages.is_whole(),
                pages.length(2),
                cache.count(node, list),
            )
        };
        let stated = (
            cache.listed_degree(node),
            cache.stated_degree(node),
            cache.looked_up(node),
        );
        let lists = [List::Following, List::Followers].map(list);
        format!(
            "{:?}",
            (cache.status(node), cache.neighbors(node), lists, stated)
        )
    };
    let nodes: Vec<_> = (0..NODES + 2).map(NodeId).map(node).collect();
    let counts = (
        cache.clock(),
        cache.requests(),
        cache.spent(),
        cache.is_paged(),
    );
    format!("{:?}", (nodes, cache.fetched(), counts))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_replay_shows_at_every_clock_what_the_original_showed(
        arcs in prop::collection::vec((0..NODES, 0..NODES), 0..120),
        asks in prop::collection::vec((0..NODES + 2, 0..6u8, 0..7u32), 0..60),
        view in prop::sample::select(&[View::Listed, View::Mutual, View::Union, View::Out]),
        (profiles, page_limit, depth) in (any::<bool>(), 2..12u64, 1..8u32),
    ) {
        let graph = Digraph::from_arcs(NODES as usize, &arcs).unwrap();
        let api = SimulatedApi::new(&graph).page_size(2).seeking(depth).lookups(3).counts();
        let api = if profiles { api.profiles() } else { api }.private(|id| id == 5);
        let mut crawl = Crawl::with_view(view);
        crawl.set_offers(api.offers()).unwrap();
        crawl.set_page_limit(page_limit);

        let mut states = Vec::new();
        for (id, kind, page) in asks {
            let node = crawl.intern(id);
            let mut want = Some(match kind {
                0 => Want::Whole(node),
                1 => Want::Summary(node),
                2 | 3 => Want::Page(node, List::Following, page),
                _ => Want::Page(node, List::Followers, page),
            });
            let fetch = |request| match (id, page) {
                (7, 0) => Ok(Answer::skip()),
                _ => api.fetch(request),
            };
            crawl.run(fetch, |_| want.take().map_or(Ok(()), |want| Err(want.into()))).unwrap();
            states.push((crawl.cache().clock(), observe(crawl.cache())));
        }

        let restored: Crawl<u32> = serde_json::from_value(serde_json::json!(crawl)).unwrap();
        for later in [crawl.cache(), restored.cache()] {
            let mut past = later.rewound();
            for (clock, state) in &states {
                past.replay(later, *clock);
                prop_assert_eq!(&observe(&past), state);
            }
        }
    }
}
