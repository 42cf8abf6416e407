use std::collections::BTreeSet;

use approx::assert_relative_eq;
use serde_json::Value;
use walkest_cli::dataset::Dataset;

use crate::command::friends;
use crate::support::{Folder, value};

fn sample(text: &str) -> Vec<(String, f64)> {
    assert!(text.starts_with("node,weight\n"));
    let mut rows = csv::Reader::from_reader(text.as_bytes());
    rows.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_weighted_mean_of_a_sample_is_the_estimate() {
    for method in [
        "auto",
        "auto --reveal profiles",
        "nbrw",
        "rwrw",
        "mhrw",
        "uni",
        "walk-estimate",
    ] {
        // The second graph is fetched whole.
        for graph in ["barabasi-albert:3000,3", "barabasi-albert:40,2"] {
            let options = format!("{graph} --method {method} --budget 600 --burn-in 10");
            let rows = sample(&friends().text(&format!("sample {options}")));
            let dataset = Dataset::generate(graph, Default::default()).unwrap();
            let degrees = dataset.numbers("degree").unwrap();
            let total = |of: &dyn Fn(usize) -> f64| {
                rows.iter()
                    .map(|(node, weight)| weight * of(node.parse().unwrap()))
                    .sum::<f64>()
            };
            let run = &friends().json(&format!("estimate {options}"))[0];
            assert_relative_eq!(
                total(&|node| degrees[node]) / total(&|_| 1.0),
                value(run, "mean:degree"),
                max_relative = 1e-9
            );
        }
        let text = friends().text(&format!("sample friends.csv --method {method} --count 77"));
        assert_eq!(sample(&text).len(), 77, "{method}");
    }
}

#[test]
fn a_sample_is_weighted_and_its_names_stay_text() {
    let folder = Folder::with(&[(
        "star.csv",
        "source,target\n=SUM(A1),-7\n=SUM(A1),\"b, \"\"c\"\"\"\n=SUM(A1),@d\n",
    )]);
    let text = folder.text("sample star.csv --count 1000 --method rwrw");
    let rows = sample(&text);
    let names: BTreeSet<&str> = rows.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        (rows.len(), names),
        (1000, BTreeSet::from(["'=SUM(A1)", "-7", "b, \"c\"", "'@d"]))
    );
    // The walk is at the centre every other step, and its weights bring that down to a quarter.
    let weight = |keep: &dyn Fn(&str) -> bool| {
        rows.iter()
            .filter(|row| keep(&row.0))
            .map(|row| row.1)
            .sum::<f64>()
    };
    assert_relative_eq!(
        weight(&|name| name.contains("SUM")) / weight(&|_| true),
        0.25,
        max_relative = 1e-9
    );
}

/// The bound is over four standard errors, so a false alarm is rarer than 1 in 10,000.
#[test]
fn walk_reject_gives_uniform_draws_with_no_weights() {
    let graph = "barabasi-albert:3000,2";
    let line = format!("sample {graph} --method walk-reject --count 15000");
    let rows = sample(&friends().text(&line));
    assert!(rows.len() == 15_000 && rows.iter().all(|row| row.1 == 1.0));
    let dataset = Dataset::generate(graph, Default::default()).unwrap();
    let degrees = dataset.numbers("degree").unwrap();
    let drawn = rows
        .iter()
        .map(|row| degrees[row.0.parse::<usize>().unwrap()]);
    let truth = degrees.iter().sum::<f64>() / 3000.0;
    assert_relative_eq!(drawn.sum::<f64>() / 15_000.0, truth, max_relative = 0.06);
}

#[test]
fn events_tell_the_whole_run() {
    let folder = friends();
    let line = "sample friends.csv --method walk-reject --count 40 --events events.json";
    let drawn = sample(&folder.text(line));
    let log: Value =
        serde_json::from_slice(&std::fs::read(folder.path("events.json")).unwrap()).unwrap();
    let events = log["events"].as_array().unwrap();
    let kinds: BTreeSet<_> = events
        .iter()
        .map(|event| event["event"].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds,
        BTreeSet::from(["backward", "candidate", "crawled", "fetched", "forward"])
    );
    let accepted = events.iter().filter(|event| event["accepted"] == true);
    let names = accepted.map(|event| {
        log["ids"][event["node"].as_u64().unwrap() as usize]
            .as_str()
            .unwrap()
    });
    assert_eq!(
        Vec::from_iter(names),
        Vec::from_iter(drawn.iter().map(|row| &row.0))
    );
}
