//! Checkpoints that a release wrote. They must open, whole, for good: never write them again.
//!
//! Each holds the crawl of [`fetch`] from `"n1"` to a budget of 200 by the method that it is named
//! for. That of `tasks` has also planned for distances and ego nets.

use std::collections::HashSet;
use std::convert::Infallible;

use walkest::graph::Status;
use walkest::{Answer, Neighbor, Request, Stop, Survey};

const NODES: u32 = 400;
const PAGE: usize = 6;

macro_rules! version_1 {
    ($($name:literal)*) => {
        [$(($name, &include_bytes!(concat!("../fixtures/v1/", $name, ".walkest"))[..])),*]
    };
}

fn number(id: &str) -> u32 {
    id[1..].parse().unwrap()
}

/// A fixed network, which no change to a generator can touch.
fn list(u: u32) -> Vec<u32> {
    let lists =
        |u: u32, v: u32| v == (u + 1) % NODES || v == u * u % NODES || v == (7 * u + 3) % NODES;
    (0..NODES)
        .filter(|&v| v != u && (lists(u, v) || lists(v, u)))
        .collect()
}

/// It has pages, private nodes, stated degrees and profiles.
fn fetch(request: Request<String>) -> Result<Answer<String, u32>, Infallible> {
    let node = number(&request.id);
    if node % 17 == 5 {
        return Ok(Answer::private());
    }
    let (all, at) = (
        list(node),
        request.cursor.map_or(0, |at| at.parse().unwrap()),
    );
    let page = all.iter().skip(at).take(PAGE).map(|&v| Neighbor {
        id: format!("n{v}"),
        degree: Some(list(v).len() as i64),
        profile: v % 10,
    });
    let next = (at + PAGE < all.len()).then(|| (at + PAGE).to_string());
    Ok(Answer::neighbors(page).profile(node % 10).next_page(next))
}

#[test]
fn version_1_opens_whole_and_goes_on_without_paying_again() {
    for (name, bytes) in version_1!("auto" "nbrw" "rwrw" "mhrw" "bfs" "uni" "walk-estimate" "tasks")
    {
        let mut survey = Survey::<String, u32>::restore(bytes).unwrap();
        assert_eq!(survey.requests(), 200, "{name}");
        assert!(
            survey.mean(|node| node.profile().copied()).is_ok(),
            "{name}"
        );

        let mut paid = HashSet::new();
        for node in survey.crawl().fetched() {
            paid.insert(node.id().clone());
            if node.status() == Status::Listed {
                let saved: Vec<_> = node.neighbors().map(|v| number(v.id())).collect();
                assert_eq!(saved, list(number(node.id())), "{name}");
                assert_eq!(node.profile(), Some(&(number(node.id()) % 10)), "{name}");
            }
        }
        assert!(paid.len() > 100, "{name}");

        survey.set_budget(240);
        let stop = survey.runner().ids(|n| format!("n{n}")).run(|request| {
            assert!(!paid.contains(&request.id), "{name}: {request:?}");
            fetch(request)
        });
        assert_eq!((stop, survey.requests()), (Ok(Stop::Budget), 240), "{name}");
    }
}
