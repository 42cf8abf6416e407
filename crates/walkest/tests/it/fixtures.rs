//! Checkpoints that a release wrote. They must open, whole, for good: never write them again.
//!
//! Each holds a crawl of [`fetch`] from `"n1"`, by the method or in the view that it is named for.
//! That of `tasks` has also planned for distances and ego nets. Beside each format's folder is a
//! table of what the release that wrote them gave. A cell of `-` is not compared: it is a doubt that
//! no method raised, or a figure for which release 0.1.0 chose a burn-in of its own.

use std::collections::HashSet;
use std::convert::Infallible;
use std::fs;

use walkest::graph::Status;
use walkest::{Answer, Counts, List, Method, Request, Stat, Stop, Summary, Survey, View};

use crate::support::draws;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const NODES: u32 = 400;
const PAGE: usize = 6;

type Saved = Survey<String, u32>;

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

/// Whether `u` follows its neighbour `v`. In a view with two lists, one in seven does not.
fn follows(view: View, u: u32, v: u32) -> bool {
    view == View::Listed || !(u + 2 * v).is_multiple_of(7)
}

/// Where in its list the page of `request` begins.
fn offset(request: &Request<String>) -> usize {
    let by_cursor = request.cursor.as_ref().map(|at| at.parse().unwrap());
    by_cursor.unwrap_or(request.page.unwrap_or(0) as usize * PAGE)
}

/// It has pages, private nodes, stated degrees and profiles.
fn fetch(view: View, request: Request<String>) -> Result<Answer<String, u32>, Infallible> {
    let summary = |id: String| {
        let (counts, profile) = (
            Counts::degree(list(number(&id)).len() as i64),
            number(&id) % 10,
        );
        Summary {
            id,
            counts,
            profile,
        }
    };
    if !request.lookup.is_empty() {
        return Ok(Answer::lookup(request.lookup.into_iter().map(summary), []));
    }
    let node = number(&request.id);
    if node % 17 == 5 {
        return Ok(Answer::private());
    }
    let mut all = list(node);
    all.retain(|&v| match request.list {
        List::Following => follows(view, node, v),
        List::Followers => follows(view, v, node),
    });
    let at = offset(&request);
    let page = all
        .iter()
        .skip(at)
        .take(PAGE)
        .map(|v| summary(format!("n{v}")));
    let next = (at + PAGE < all.len()).then(|| (at + PAGE).to_string());
    Ok(Answer::summaries(page).profile(node % 10).next_page(next))
}

fn open(name: &str) -> Saved {
    Survey::restore(&fs::read(format!("{FOLDER}/{name}.walkest")).unwrap()).unwrap()
}

/// The name of each fixture, and the rest of its row.
fn fixtures() -> Vec<(String, Vec<String>)> {
    let mut all = Vec::new();
    for format in ["v1", "v2"] {
        let table = fs::read_to_string(format!("{FOLDER}/{format}.csv")).unwrap();
        for row in table.lines().skip(1) {
            let mut cells: Vec<_> = row.split(',').map(str::to_owned).collect();
            all.push((format!("{format}/{}", cells.remove(0)), cells));
        }
    }
    all
}

/// The numbers in a row of a table. A figure that cannot be estimated is NaN.
fn figures(survey: &Saved) -> [f64; 10] {
    let met = survey.population().met;
    let value = |stat| survey.estimate(&stat).map_or(f64::NAN, |found| found.value);
    [
        survey.requests() as f64,
        met.seen as f64,
        met.listed as f64,
        met.private as f64,
        met.hubs as f64,
        value(Stat::mean(|node| node.degree())),
        value(Stat::mean(|node| node.profile().copied())),
        value(Stat::clustering()),
        value(Stat::distance()),
        survey.sample().draws().count() as f64,
    ]
}

#[test]
fn each_gives_what_it_gave_when_it_was_written_and_again_once_saved_anew() {
    for (name, row) in fixtures() {
        let survey = open(&name);
        let saved_anew = Survey::restore(&survey.checkpoint().unwrap()).unwrap();
        for survey in [survey, saved_anew] {
            let cells = figures(&survey).into_iter().zip(&row);
            for (found, cell) in cells.filter(|(_, cell)| *cell != "-") {
                let then: f64 = cell.parse().unwrap();
                let agree = (found - then).abs() < 1e-9 || found.is_nan() && then.is_nan();
                assert!(agree, "{name}: {found} was {then}");
            }
            let doubt = survey.sample().doubt().map(|doubt| format!("{doubt:?}"));
            assert!(
                row[10] == "-" || doubt.as_ref() == Some(&row[10]),
                "{name}: {doubt:?}"
            );
        }
    }
}

#[test]
fn each_has_every_list_and_profile() {
    for (name, _) in fixtures() {
        let survey = open(&name);
        let view = survey.population().view;
        for node in survey.crawl().fetched() {
            if node.status() == Status::Listed {
                let u = number(node.id());
                let links = |&v: &u32| match view {
                    View::Mutual => follows(view, u, v) && follows(view, v, u),
                    _ => follows(view, u, v) || follows(view, v, u),
                };
                let mut neighbors: Vec<_> = list(u).into_iter().filter(links).collect();
                neighbors.sort_by_key(|&v| !follows(view, u, v));
                let saved: Vec<_> = node.neighbors().map(|v| number(v.id())).collect();
                assert_eq!(
                    (saved, node.profile()),
                    (neighbors, Some(&(u % 10))),
                    "{name}"
                );
                let shown = |v: walkest::graph::Adjacent<'_, String, u32>| {
                    v.profile().copied() == Some(number(v.id()) % 10)
                };
                assert!(node.neighbors().all(shown), "{name}");
            }
        }
    }
}

/// The request for each page that has been paid for.
fn paid(survey: &Saved) -> HashSet<(String, List, usize)> {
    let (crawl, mut paid) = (survey.crawl(), HashSet::new());
    for id in crawl.ids() {
        let node = crawl.number(id).unwrap();
        for list in [List::Following, List::Followers] {
            let read = crawl.cache().pages(node, list).head().len().div_ceil(PAGE);
            let pages = if crawl.has(node) { 10 } else { read };
            paid.extend((0..pages).map(|page| (id.clone(), list, page * PAGE)));
        }
    }
    paid
}

#[test]
fn each_goes_on_without_paying_again() {
    for (name, _) in fixtures() {
        let mut survey = open(&name).budget(240);
        let (view, mut paid) = (survey.population().view, paid(&survey));
        let before = survey.mean(|node| node.degree()).unwrap().value;
        let stop = survey.runner().ids(|n| format!("n{n}")).run(|request| {
            let page = (request.id.clone(), request.list, offset(&request));
            assert!(
                !request.lookup.is_empty() || paid.insert(page),
                "{name}: {request:?}"
            );
            fetch(view, request)
        });
        assert_eq!((stop, survey.requests()), (Ok(Stop::Budget), 240), "{name}");
        let after = survey.mean(|node| node.degree()).unwrap().value;
        assert!(
            (after / before - 1.0).abs() < 0.25,
            "{name}: {before} became {after}"
        );
    }
}

#[test]
fn a_walk_of_format_1_goes_on_as_if_it_had_never_stopped() {
    let walks = [
        (
            "v1/rw",
            Survey::new("n1".to_owned()).method(Method::UncorrectedWalk),
        ),
        (
            "v1/thinned",
            Survey::new("n1".to_owned()).thin(3).burn_in(10).chains(2),
        ),
    ];
    for (name, fresh) in walks {
        let [resumed, fresh] = [open(name), fresh].map(|survey| {
            let mut survey = survey.budget(300).draws(1000);
            survey.run(|request| fetch(View::Listed, request)).unwrap();
            draws(&survey)
        });
        assert_eq!(resumed.len(), fresh.len(), "{name}");
        for (resumed, fresh) in resumed.iter().zip(&fresh) {
            assert!(
                resumed.len() > 30 && resumed.iter().zip(fresh).all(|(a, b)| a == b),
                "{name}"
            );
        }
    }
}

#[test]
fn a_page_limit_of_format_1_stays() {
    let limit = |name| open(name).population().page_limit;
    assert_eq!([limit("v1/nbrw"), limit("v1/union")], [Some(20), Some(5)]);
}
