//! `walkest walk`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Folder, succeeded};

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
}

#[test]
fn each_node_starts_its_walks_and_a_dead_end_ends_one() {
    let folder = Folder::with(&[("g.csv", "from,to,weight\na,b,1\nb,c,2\nc,d,0\n")]);
    let walks = |options| folder.text(&format!("walk g.csv --length 3 --per-node 2 {options}"));
    for bias in ["", "--p 2 --q 0.5"] {
        let mut expected = ["a b c", "b c d", "c d", "d"].map(|walk| [walk; 2]);
        let plain = walks(format!("--directed out {bias}"));
        assert_eq!(sorted_lines(&plain), expected.as_flattened());
        (expected[1], expected[2]) = (["b c"; 2], ["c"; 2]);
        let weighted = walks(format!("--directed out --weighted {bias}"));
        assert_eq!(sorted_lines(&weighted), expected.as_flattened());
    }
    let unreturned = walks("--directed mutual --weighted".into());
    assert!(unreturned.lines().all(|walk| walk.len() == 1));
}

/// Each count is held to five standard errors, for a false alarm once in 500,000 seeds.
#[test]
fn weights_and_biases_set_the_shares() {
    let folder = Folder::with(&[("g.txt", "1 2 1\n2 3 1\n1 3 1\n2 4 3\n4 2 1\n")]);
    // From 1 to 2, and then back, to their common neighbour 3, or out to 4.
    for (options, share) in [
        ("", 1.0 / 3.0),
        ("--weighted", 4.0 / 6.0),
        ("--p 0.5 --q 4", 0.25 / 3.25),
        ("--weighted --p 2 --q 0.5", 8.0 / 9.5f64),
    ] {
        let walks = folder.text(&format!("walk g.txt --length 3 --per-node 4000 {options}"));
        let count = walks.lines().filter(|&walk| walk == "1 2 4").count() as f64;
        let mean = 2000.0 * share;
        assert!(
            (count - mean).abs() < 5.0 * mean.sqrt(),
            "{options}: {count}"
        );
    }
}

#[test]
fn the_seed_decides_and_the_threads_do_not() {
    let folder = Folder::with(&[]);
    let walks = |seed, threads| {
        let mut command = folder.command(&format!(
            "walk hypercube:13 --per-node 1 --q 2 --seed {seed}"
        ));
        succeeded(command.env("RAYON_NUM_THREADS", threads).output().unwrap())
    };
    let first = walks(1, "1");
    assert!(first == walks(1, "3") && first != walks(2, "1"));
    assert_eq!(first.split_whitespace().count(), 80 << 13);
}

#[test]
fn walks_are_streamed() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("walk hypercube:10 --per-node 4000000000");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap().split(' ').count(), 80);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_id_stays_one_word() {
    let folder = Folder::with(&[
        ("g.csv", "from,to\nAnn Lee,Ann%20Lee\n"),
        ("h.csv", "from,to\n5%,é\n"),
    ]);
    let walks = |file| folder.text(&format!("walk {file} --length 1 --per-node 1"));
    assert_eq!(sorted_lines(&walks("g.csv")), ["Ann%20Lee", "Ann%2520Lee"]);
    assert_eq!(sorted_lines(&walks("h.csv")), ["5%", "é"]);
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    for (weight, options, cause) in [
        ("-1", "", "negative"),
        ("1e300", "", "1e290"),
        ("1", "--p 0", "node2vec's p"),
        ("1", "--q -1", "node2vec's q"),
        ("1", "--q nan", "node2vec's q"),
        ("1", "--length 0", "--length"),
    ] {
        let folder = Folder::with(&[("g.csv", &format!("from,to,weight\na,b,1\nb,c,{weight}\n"))]);
        let message = folder.error(&format!("walk g.csv --weighted {options}"));
        assert!(message.contains(cause), "{message}");
    }
}
