use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::process::Stdio;

use approx::assert_relative_eq;
use serde_json::json;
use walkest_cli::stat::FORMS;

use crate::support::{Folder, json_lines, succeeded, value};

/// A triangle with a tail, a separate pair, and a node with only a loop.
const FRIENDS: &str = "Source,Target\nada,bo\nada,cy\nbo,cy\ncy,di\nbo,ada\nx,y\nz,z\n";
const PEOPLE: &str =
    "id;Age;Home Town;shy\nada;20,5;Oslo;0\nbo;30;oslo;0\ncy;;Bern;0\ndi;39,5;;1\nx;90;Rome;0\n";

pub(crate) fn friends() -> Folder {
    Folder::with(&[
        ("friends.csv", FRIENDS),
        ("people.csv", PEOPLE),
        ("follows.txt", "1 2\n2 1\n2 3\n3 2\n3 4\n1 4\n"),
    ])
}

#[test]
fn info_counts_the_whole_file_as_a_simple_graph() {
    let info = &friends().json("info friends.csv")[0];
    let counts = [
        "nodes",
        "edges",
        "components",
        "largest_component",
        "isolated_nodes",
        "max_degree",
    ];
    assert_eq!(
        counts.map(|name| info[name].as_u64().unwrap()),
        [7, 5, 3, 4, 1, 3]
    );
}

#[test]
fn standard_input_is_a_graph() {
    let folder = friends();
    let mut child = folder
        .command("info - --json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(FRIENDS.as_bytes())
        .unwrap();
    assert_eq!(
        json_lines(&succeeded(child.wait_with_output().unwrap())),
        folder.json("info friends.csv")
    );
}

#[test]
fn every_generator_has_a_spec() {
    let specs = [
        ("social:500", 500, None),
        ("follows:500", 500, None),
        ("barabasi-albert:100,3", 100, Some(291)),
        ("erdos-renyi:20,1,7", 20, Some(190)),
        ("watts-strogatz:50,4,0.2", 50, Some(100)),
        ("cycle:9", 9, Some(9)),
        ("hypercube:4", 16, Some(32)),
        ("barbell:8", 16, Some(57)),
        ("balanced-tree:2,4", 31, Some(30)),
        ("star:4", 5, Some(4)),
        ("complete:5", 5, Some(10)),
    ];
    assert_eq!(specs.len(), walkest_cli::generators::GENERATORS.len());
    for (spec, nodes, edges) in specs {
        let info = &friends().json(&format!("info {spec}"))[0];
        assert_eq!(info["nodes"], nodes, "{spec}");
        assert!(edges.is_none_or(|edges| info["edges"] == edges), "{spec}");
    }
}

#[test]
fn a_small_component_is_fetched_whole_and_named() {
    let expected = [
        ("mean:degree", 2.0),
        ("mean:age", 30.0),
        ("share:home_town=OSLO", 2.0 / 3.0),
        ("share:degree=2", 0.5),
        ("total:age", 90.0),
        ("median:age", 30.0),
        ("nodes", 4.0),
        ("edges", 4.0),
        ("clustering", 7.0 / 12.0),
        ("transitivity", 0.6),
        ("assortativity", -5.0 / 7.0),
        ("distance", 4.0 / 3.0),
    ];
    let stats: String = expected
        .iter()
        .map(|(stat, _)| format!(" --stat {stat}"))
        .collect();
    let run = &friends().json(&format!("estimate friends.csv --attrs people.csv {stats}"))[0];
    for (stat, exact) in expected {
        assert_relative_eq!(value(run, stat), exact, max_relative = 1e-12);
    }
    assert_eq!(
        (&run["requests"], &run["stopped"]),
        (&json!(4), &json!("exhausted"))
    );
    assert!(
        friends()
            .text("estimate friends.csv")
            .contains("the largest component, which is 4 of the 7 nodes")
    );
    assert!(
        friends()
            .text("friends.csv --start x")
            .contains("the start, which is 2 of the 7 nodes")
    );
}

#[test]
fn a_distribution_has_a_share_for_each_value() {
    let run = &friends().json("estimate friends.csv --attrs people.csv --stat distribution:degree --stat distribution:home_town")[0];
    let shares = |stat: &str| {
        let bins = run["estimates"][stat]["bins"].as_array().unwrap().iter();
        json!(Vec::from_iter(
            bins.map(|bin| [&bin["label"], &bin["value"]])
        ))
    };
    assert_eq!(
        shares("distribution:degree"),
        json!([["1", 0.25], ["2", 0.5], ["3", 0.25]])
    );
    assert_eq!(
        shares("distribution:home_town"),
        json!([["Bern", 1.0 / 3.0], ["Oslo", 2.0 / 3.0]])
    );
}

#[test]
fn every_method_gives_every_statistic() {
    let stats = Vec::from_iter(FORMS.iter().map(|form| match form.split_once(':') {
        None => (*form).into(),
        Some((name, "K")) => format!("{name}:3"),
        Some((name, "COL=VALUE")) => format!("{name}:degree=3"),
        Some((name, "COL")) => format!("{name}:degree"),
        Some((name, _)) => format!("{name}:degree,bot"),
    }));
    let line = format!(
        "compare social:3000 --counts --budget 1500 --method auto,nbrw,rwrw,mhrw,uni,walk-estimate,walk-reject,rw,bfs --stat {}",
        stats.join(" --stat ")
    );
    let comparison = &friends().json(&line)[0];
    for run in comparison["methods"].as_array().unwrap() {
        assert!(run["requests"].as_u64().unwrap() <= 1500);
        for stat in &stats {
            let found = &run["estimates"][stat];
            assert!(
                found["value"].is_number() || found["bins"].is_array() || found["ids"].is_array(),
                "{} {stat}: {found}",
                run["method"]
            );
        }
    }
}

#[test]
fn uni_pays_for_its_misses_and_describes_what_a_walk_does() {
    let run = &friends()
        .json("estimate friends.csv --method uni --id-space 50 --stat mean:degree --stat nodes")[0];
    assert_eq!((value(run, "mean:degree"), value(run, "nodes")), (2.0, 4.0));
    assert_eq!(run["requests"], 50);
}

#[test]
fn a_precision_that_the_budget_cut_short_has_a_forecast() {
    let line = "estimate social:20000 --stat mean:age --method nbrw --budget 500 --precision 0.5%";
    let run = &friends().json(line)[0];
    let forecast = &run["estimates"]["mean:age"]["forecast"];
    assert_eq!(
        (&run["stopped"], &forecast["precision"]),
        (&json!("budget"), &json!(0.005))
    );
    assert!(forecast["requests"].as_u64().unwrap() > 500);
    let sentence = format!(
        "mean:age to within 0.5% should take about {} requests",
        forecast["requests"]
    );
    assert!(friends().text(line).contains(&sentence));
}

#[test]
fn the_bare_command_shows_the_bias_and_its_cures() {
    let table = friends().text("");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let row = |name| rows.iter().find(|row| row.first() == Some(&name)).unwrap();
    assert_eq!(
        row("method")[1..],
        [
            "requests",
            "mean:degree",
            "median:degree",
            "KL:degree",
            "KS:degree"
        ]
    );
    let truth: f64 = row("truth")[1].parse().unwrap();
    // The noisiest sound method is typically off by a tenth, far short of twice the truth.
    for (method, is_biased) in [
        ("bfs", true),
        ("rw", true),
        ("rwrw", false),
        ("mhrw", false),
        ("uni", false),
        ("auto", false),
    ] {
        let [mean, ks] = [2, 5].map(|column| row(method)[column].parse::<f64>().unwrap());
        assert_eq!([mean > 2.0 * truth, ks > 0.22], [is_biased; 2], "{table}");
    }
}

#[test]
fn private_nodes_and_hubs_leave_the_population_but_not_the_degrees() {
    let run = &friends().json("estimate friends.csv --attrs people.csv --private shy")[0];
    assert_relative_eq!(value(run, "mean:degree"), 7.0 / 3.0, max_relative = 1e-12);
    // With cy a hub, di is cut off too, and no run may start there.
    for run in friends().json("estimate friends.csv --page-size 1 --page-limit 2 --runs 20") {
        assert_eq!(value(&run, "mean:degree"), 2.0);
    }
}

#[test]
fn arcs_have_two_views() {
    for (view, degree, out_degree) in [("mutual", 4.0 / 3.0, 2.0), ("union", 2.0, 1.5)] {
        let run = &friends().json(&format!(
            "estimate follows.txt --directed {view} --stat mean:degree --stat mean:out_degree"
        ))[0];
        assert_relative_eq!(value(run, "mean:degree"), degree, max_relative = 1e-12);
        assert_relative_eq!(
            value(run, "mean:out_degree"),
            out_degree,
            max_relative = 1e-12
        );
    }
}

#[test]
fn runs_differ_and_a_seed_repeats_them() {
    let runs = |options: &str| {
        friends().json(&format!(
            "estimate social:5000 --method nbrw --budget 150 {options}"
        ))
    };
    let (first, second) = (runs("--seed 1 --runs 70"), runs("--seed 2 --runs 70"));
    assert_eq!(runs("--seed 1 --runs 3"), first[..3]);
    let values: BTreeSet<u64> = first
        .iter()
        .chain(&second)
        .map(|run| value(run, "mean:degree").to_bits())
        .collect();
    assert_eq!(values.len(), 140);
    assert!(first.iter().all(|run| run["requests"] == 150
        && run["stopped"] == "budget"
        && run["method"] == "nbrw"));
}

#[test]
fn a_precision_stops_the_run() {
    let run = &friends().json("estimate social:20000 --stat mean:age --precision 0.05")[0];
    let estimate = &run["estimates"]["mean:age"];
    assert_eq!(
        (&run["stopped"], &estimate["reliable"]),
        (&json!("precision"), &json!(true))
    );
    assert!(estimate["high"].as_f64().unwrap() <= 1.05 * value(run, "mean:age"));
}

#[test]
fn compare_scores_the_runs_that_estimate_makes() {
    let options = "barabasi-albert:2000,3 --stat mean:degree --method rwrw --budget 300 --runs 5";
    let comparison = &friends().json(&format!("compare {options}"))[0];
    let truth = 2.0 * 3.0 * 1997.0 / 2000.0;
    assert_relative_eq!(
        comparison["truth"]["mean:degree"]["value"]
            .as_f64()
            .unwrap(),
        truth,
        max_relative = 1e-12
    );
    let runs = friends().json(&format!("estimate {options}"));
    let squares: f64 = runs
        .iter()
        .map(|run| (value(run, "mean:degree") / truth - 1.0).powi(2))
        .sum();
    let score = &comparison["methods"][0]["scores"]["mean:degree"];
    assert_relative_eq!(
        score["relative_rmse"].as_f64().unwrap(),
        (squares / 5.0).sqrt(),
        max_relative = 1e-9
    );
}

#[test]
fn diagnose_reports_what_the_library_finds_and_null_where_undefined() {
    let chains: [Vec<u32>; 2] = [3, 5].map(|step| (0..200).map(|i| step * i * i % 101).collect());
    let rows: String = (0..200)
        .map(|i| format!("{},{}\n", chains[0][i], chains[1][i]))
        .collect();
    let folder = Folder::with(&[
        ("chains.csv", &format!("a,b\n{rows}")),
        ("flat.csv", &"0.1\n".repeat(500)),
    ]);
    let (found, report) = (
        &folder.json("diagnose chains.csv")[0],
        walkest::diagnostics::diagnose(&chains),
    );
    assert_eq!(found["geweke_z"][1].as_f64(), report.geweke_z[1].ok());
    for (name, expected) in [
        ("gelman_rubin", report.gelman_rubin),
        ("rhat", report.rhat),
        ("ess_bulk", report.ess_bulk),
        ("ess_tail", report.ess_tail),
        ("mcse_mean", report.mcse_mean),
    ] {
        assert_eq!(found[name], expected.unwrap(), "{name}");
    }
    let flat = &folder.json("diagnose flat.csv")[0];
    assert_eq!(
        json!([flat["geweke_z"], flat["rhat"], flat["converged"]]),
        json!([[null], null, false])
    );
}

#[test]
fn names_that_look_alike_match_in_a_table_and_are_noted_in_a_graph() {
    let folder = Folder::with(&[
        ("clean.csv", "source,target\nO'Neil,Bo\n"),
        ("twins.csv", "source,target\nO'Neil,Bo\nBo,O’Neil\n"),
        ("stray.txt", "1 2\n2 3\n3 4\n4 ５\n"),
        ("towns.csv", "id,town\nO’NEIL,Ｏｓｌｏ\nBo,Oslo.\n"),
    ]);
    let run = &folder.json("estimate clean.csv --attrs towns.csv --stat share:town=oslo")[0];
    assert_eq!(value(run, "share:town=oslo"), 1.0);
    for (file, note) in [
        ("twins.csv", "are two nodes"),
        ("stray.txt", "\"５\" is read as a node"),
    ] {
        let notes = folder
            .command(&format!("info {file}"))
            .output()
            .unwrap()
            .stderr;
        assert!(String::from_utf8(notes).unwrap().contains(note), "{file}");
    }
}

#[test]
fn ids_that_a_spreadsheet_damaged_are_refused() {
    for (cell, cause) in [
        ("1.23457E+17", "lost digits"),
        ("NaN", "or no node"),
        ("#REF!", "a spreadsheet's error"),
    ] {
        let folder = Folder::with(&[("ids.csv", &format!("1,2\n2,3\n{cell},4\n"))]);
        let message = folder.error("info ids.csv");
        assert!(
            message.contains("ids.csv, line 3") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn an_undefined_figure_is_null_and_no_failure() {
    let found =
        &friends().json("estimate cycle:9 --stat assortativity")[0]["estimates"]["assortativity"];
    assert_eq!(
        json!([found["value"], found["reliable"]]),
        json!([null, false])
    );
    let size =
        &friends().json("estimate hypercube:10 --stat nodes --budget 1")[0]["estimates"]["nodes"];
    assert!(size["value"].is_null() && size["low"].is_number(), "{size}");
}

#[test]
fn bad_input_fails_with_its_cause() {
    for (line, cause) in [
        ("info absent.csv", "absent.csv"),
        ("info hypercube:40", "limit"),
        (
            "info barabasi-albert:100",
            "barabasi-albert:NODES,LINKS[,SEED]",
        ),
        ("info hyprcube:4", "hypercube:DIMENSION"),
        ("info social:20,000", "plain numbers"),
        (
            "estimate friends.csv --attrs people.csv --stat mean:agee",
            "degree, Age, Home Town, shy",
        ),
        (
            "estimate friends.csv --attrs people.csv --stat mean:home_town",
            "people.csv, line 2: \"Oslo\"",
        ),
        ("estimate friends.csv --stat mode:degree", "share:COL=VALUE"),
        (
            "estimate friends.csv --start nobody",
            "\"nobody\" is not a node",
        ),
        ("estimate friends.csv --start z", "\"z\" has no neighbour"),
        (
            "estimate friends.csv --attrs people.csv --private shy --start di",
            "\"di\" is private",
        ),
        ("estimate friends.csv --precision 0", "precision"),
        ("estimate friends.csv --precision 5", "0.05 or 5%"),
        (
            "estimate star:100 --page-size 2 --page-limit 20",
            "--page-limit of 20",
        ),
        ("estimate friends.csv --budget 0", "--budget"),
        ("estimate erdos-renyi:5,0", "nowhere to walk"),
        (
            "estimate cycle:99 --method nbrw --budget 5 --burn-in 1000",
            "no samples",
        ),
        ("sample friends.csv", "--count"),
        ("diagnose people.csv", "people.csv, line"),
    ] {
        let message = friends().error(line);
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = friends();
    for line in [
        "sample hypercube:5 --count 200000",
        "estimate cycle:5 --runs 100000 --json",
    ] {
        let mut child = folder
            .command(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{line}: {output:?}"
        );
    }
}
