//! Uniform draws from an id space.

use std::convert::Infallible;

use walkest_graph::{Answer, Crawl, Request, Stream};
use walkest_rejection::UniformIds;

/// Ids from 10 to 15, of which 12 and 15 are in use, after this many trials.
fn uni(trials: u64) -> (UniformIds, Crawl<u64>) {
    let (mut ids, mut crawl) = (
        UniformIds::new(10..=15, Stream::new(1, 0)).unwrap(),
        Crawl::new(),
    );
    let fetch = |request: Request<u64>| {
        Ok::<_, Infallible>(Answer::list(request.id.is_multiple_of(3).then_some(0)))
    };
    for _ in 0..trials {
        ids.queue(&mut crawl, 3, |number| number);
        crawl.run(fetch, |crawl| ids.next(crawl)).unwrap();
    }
    (ids, crawl)
}

#[test]
fn each_hit_stands_for_its_share_of_the_ids_until_all_are_tried() {
    let (early, _) = uni(5);
    assert!(!early.is_exhausted() && early.census().is_none());

    let (ids, crawl) = uni(96);
    assert_eq!(
        (ids.trials(), ids.waiting(), ids.is_exhausted()),
        (96, 2, true)
    );
    let weights = Vec::from_iter(ids.sample().draws().map(|draw| draw.weight));
    assert_eq!(weights, vec![6.0 / 96.0; ids.hits() as usize]);
    let census = ids.census().unwrap();
    let mut found = Vec::from_iter(census.draws().map(|draw| *crawl.node(draw.node).id()));
    found.sort();
    assert_eq!(found, [12, 15]);
}
