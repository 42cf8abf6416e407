//! What the simulated API offers, what that costs, and which nodes the result is about.

use approx::assert_relative_eq;
use serde_json::{Value, json};

use crate::command::friends;
use crate::support::{Folder, value};

const STYLES: &[&str] = &[
    "",
    "--counts",
    "--lookup 3",
    "--seek",
    "--reveal profiles",
    "--lookup 3 --seek --id-space 4000 --list-order degree --in-flight 4",
    "--api bluesky",
    "--api mastodon",
    "--api GitHub",
    "--api steam",
];

fn truth(comparison: &Value, stat: &str) -> f64 {
    comparison["truth"][stat]["value"].as_f64().unwrap()
}

#[test]
fn every_style_is_exact_with_enough_requests() {
    let stats = ["mean:in_degree", "mean:degree", "mean:bot", "nodes"];
    let graph = format!("follows:200 --stat {}", stats.join(" --stat "));
    let exact = &friends().json(&format!("info {graph}"))[0];
    assert_eq!(exact["stats"]["nodes"]["value"], 200.0);
    for style in STYLES {
        let line = format!("estimate {graph} --page-size 5 --budget 100000 {style}");
        let run = &friends().json(&line)[0];
        for stat in stats {
            let exact = exact["stats"][stat]["value"].as_f64().unwrap();
            assert_relative_eq!(value(run, stat), exact, max_relative = 1e-9);
        }
    }
}

#[test]
fn every_command_takes_every_style_and_keeps_to_its_budget() {
    for style in STYLES {
        let options = format!("follows:3000 --page-size 20 --budget 400 {style}");
        let comparison = &friends().json(&format!("compare {options} --stat nodes"))[0];
        assert_eq!(truth(comparison, "nodes"), 3000.0, "{style}");
        for run in comparison["methods"].as_array().unwrap() {
            assert!(run["requests"].as_u64().unwrap() <= 400, "{style}: {run}");
        }
        let sample = friends().text(&format!("sample {options} --method uni"));
        assert!(sample.lines().count() > 5, "{style}");
    }
}

#[test]
fn a_hub_and_its_leaves_belong_to_the_population() {
    let comparison =
        &friends().json("compare star:100 --page-size 2 --method auto --stat nodes")[0];
    assert_eq!(truth(comparison, "nodes"), 101.0);
    assert!(comparison["population"].is_null());
}

#[test]
fn requests_in_flight_shorten_the_simulated_time() {
    let elapsed = |options: &str| {
        let line = format!("estimate social:5000 --method nbrw --budget 400 {options}");
        friends().json(&line)[0]["elapsed"].as_u64()
    };
    assert_eq!((elapsed(""), elapsed("--in-flight 1")), (None, Some(400)));
    assert!((50..100).contains(&elapsed("--in-flight 8").unwrap()));
}

#[test]
fn a_preset_gives_the_cost_in_hours() {
    let hours = |options: &str| {
        let run = &friends().json(&format!("estimate {options} --method bfs"))[0];
        run["hours"].as_f64().unwrap()
    };
    assert_relative_eq!(hours("cycle:9999 --budget 3000 --api bluesky"), 5.0 / 60.0);
    assert_relative_eq!(hours("cycle:9999 --budget 5000 --api github"), 1.0);
    assert_relative_eq!(hours("cycle:9999 --budget 300 --api mastodon"), 5.0 / 60.0);
    // The hub's list is 301 pages, and those by cursor are limited to 300 in 15 minutes.
    let hub = "star:24080 --start 0 --budget 400 --api mastodon";
    assert_relative_eq!(hours(hub), 15.0 / 60.0);
    let text = friends().text("estimate social:9000 --budget 2500 --api github");
    assert!(text.contains("2500 requests, 0.5 hours"), "{text}");
    let text = friends().text("compare social:900 --api bluesky");
    assert!(
        text.contains("requests  ") && text.contains("hours"),
        "{text}"
    );
}

#[test]
fn lists_come_in_the_order_of_a_column() {
    let folder = Folder::with(&[
        ("star.csv", "from,to\nhub,a\nhub,b\nhub,c\n"),
        ("table.csv", "id,age,town\nhub,1,x\na,30,m\nb,4,z\nc,20,d\n"),
    ]);
    for (column, order) in [("age", "hub b c a"), ("town", "hub c a b")] {
        let options = "--attrs table.csv --start hub --method bfs --count 4";
        let sample = folder.text(&format!("sample star.csv {options} --list-order {column}"));
        let nodes = sample
            .lines()
            .skip(1)
            .filter_map(|row| row.split(',').next());
        assert_eq!(Vec::from_iter(nodes).join(" "), order);
    }
}

#[test]
fn out_links_describe_what_they_reach_or_with_ids_every_node() {
    let folder = Folder::with(&[("cites.txt", "1 2\n1 3\n2 3\n4 3\n5 6\n")]);
    let found = |options: &str| {
        let stats = "--stat nodes --stat mean:degree --stat mean:in_degree";
        let line = format!("compare cites.txt --directed out --counts {stats} {options}");
        let comparison = &folder.json(&line)[0];
        ["nodes", "mean:degree", "mean:in_degree"].map(|stat| {
            let exact = truth(comparison, stat);
            assert_relative_eq!(value(&comparison["methods"][0], stat), exact);
            exact
        })
    };
    assert_eq!(found("--method auto"), [3.0, 1.0, 4.0 / 3.0]);
    assert_eq!(found("--method bfs --start 4"), [2.0, 0.5, 1.5]);
    for method in ["auto", "uni"] {
        let all = found(&format!("--method {method} --id-space 20"));
        assert_relative_eq!(all[..], [6.0, 5.0 / 6.0, 5.0 / 6.0]);
    }
}

#[test]
fn a_count_that_the_api_does_not_show_is_not_known() {
    let line = "estimate follows.txt --directed out --stat mean:in_degree";
    assert!(friends().error(line).contains("mean:in_degree"));
}

#[test]
fn each_method_is_scored_against_the_nodes_that_it_describes() {
    let line = "compare friends.csv --id-space 30 --lookup 5 --method auto,nbrw,uni --stat nodes";
    let comparison = &friends().json(line)[0];
    // The pair x and y is out of a walk's reach, and z has no neighbour.
    assert_eq!(truth(comparison, "nodes"), 6.0);
    for (run, nodes) in comparison["methods"]
        .as_array()
        .unwrap()
        .iter()
        .zip([6.0, 4.0, 4.0])
    {
        assert_eq!(value(run, "nodes"), nodes, "{run}");
        assert_eq!(run["scores"]["nodes"]["relative_rmse"], json!(0.0), "{run}");
    }
    assert!(
        friends()
            .text(line)
            .contains("Those of nbrw, uni describe the largest")
    );
}

#[test]
fn bad_offers_fail_with_their_cause() {
    for (options, cause) in [
        ("--lookup 0", "--lookup"),
        ("--in-flight 0", "in_flight must be"),
        ("--api myspace", "bluesky, mastodon, github"),
        ("--list-order height", "no column \"height\""),
        ("--id-space 3", "at least the number of nodes, 7"),
    ] {
        let message = friends().error(&format!("estimate friends.csv {options}"));
        assert!(message.contains(cause), "{options}: {message}");
    }
}
