//! Files as other tools save them: each is read right, or refused with advice that reads it right.

use std::process::Command;

use crate::support::{Folder, value};

/// The nodes and edges of a file.
fn counts(text: &str, options: &str) -> [u64; 2] {
    let info = &Folder::with(&[("graph", text)]).json(&format!("info graph {options}"))[0];
    ["nodes", "edges"].map(|count| info[count].as_u64().unwrap())
}

fn refusal(text: &str) -> String {
    let output = Folder::with(&[("graph", text)])
        .command("info graph")
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{text:?}: {message}");
    message
}

/// A row for each of `rows`, numbered from 0.
fn lines(rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).map(|at| row(at) + "\n").collect()
}

#[test]
fn an_index_or_a_key_before_the_ends_is_passed_over() {
    for text in [
        "edge_id,node1,node2\n1,10,20\n2,20,30\n3,30,10\n",
        "Unnamed: 0,ego,alter\n0,10,20\n1,20,30\n2,30,10\n",
        "timestamp,id_1,id_2,kind\n1700000001,1,2,x\n1700000001,2,3,y\n1700000002,3,1,x\n",
        "#,from,to\n1,10,20\n2,20,30\n3,30,10\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"ann\",\"bob\"\n\"2\",\"bob\",\"cy\"\n\"3\",\"cy\",\"ann\"\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"ann\",\"bob\",4\n\"2\",\"bob\",\"cy\",5\n\"3\",\"cy\",\"ann\",4\n",
        "\"V1\" \"V2\"\n\"1\" 10 20\n\"2\" 20 30\n\"3\" 30 10\n",
        "\"V1\",\"V2\"\n\"ann\",\"bob\"\n\"bob\",\"cy\"\n\"cy\",\"ann\"\n",
        ",0,1\n0,ann,bob\n1,bob,cy\n2,cy,ann\n",
        ",0,1\n0,10,20\n1,20,30\n2,30,10\n",
        "0,1\nann,bob\nbob,cy\ncy,ann\n",
        "user,friend,since\n10,20,2001\n20,30,2002\n30,10,2001\n",
        "0 1 1\n1 2 2\n2 0 3\n",
        "a b friend\nb c foe\nc a friend\n",
    ] {
        assert_eq!(counts(text, ""), [3, 3], "{text:?}");
    }
}

#[test]
fn what_has_two_readings_is_refused_with_an_option_that_gives_the_right_one() {
    let indexed = lines(300, |at| format!("{at},{},{}", at / 100 + 900, at + 1000));
    let dated = lines(300, |at| {
        format!("{},{},{}", 1_700_000_000 + at / 3, at, at + 1)
    });
    let keyed = lines(300, |at| format!("{at},{},{}", 50 * at, 50 * at + 50_001));
    for (text, option, right) in [
        (
            "time,user,friend\n7,10,20\n8,20,30\n9,30,10\n",
            "--columns user,friend",
            [3, 3],
        ),
        (
            "key,left,right\n1,1,2\n2,2,3\n3,3,1\n",
            "--columns 2,3",
            [3, 3],
        ),
        ("0,10,20\n1,20,30\n2,30,10\n", "--columns 2,3", [3, 3]),
        ("0,ann,bob\n1,bob,cy\n2,cy,ann\n", "--columns 2,3", [3, 3]),
        (&indexed, "--columns 2,3", [303, 300]),
        (&dated, "--columns 2,3", [301, 300]),
        (&format!("key,u,v\n{keyed}"), "--columns u,v", [600, 300]),
        ("1 2\n2 3 0.5\n", "--columns 1,2", [3, 2]),
        ("id,age\n1,30\n2,41\n", "--columns id,age", [4, 2]),
        ("Left,Right\nann,bo\nbo,cy\n", "--header yes", [3, 2]),
        ("left right\nann bo\nbo cy\n", "--header yes", [3, 2]),
        ("source target\ntarget sink\n", "--header no", [3, 2]),
        ("5 4\n0 1\n1 2\n2 3\n3 4\n", "--header yes", [5, 4]),
        ("a b c\nb c\nc\n", "--format adjlist", [3, 3]),
        (
            "0 1 3\n1 0 2\n2 1 4\n3 0 4\n4 2 3\n",
            "--format adjlist",
            [5, 5],
        ),
        ("%C3%81 bo\nann bo\nann cy\n", "--comments no", [4, 3]),
        ("#left right\nann bo\nann cy\n", "--comments yes", [3, 2]),
        ("from,to\nann,bob\ncy,NA\ndee,NA\n", "--missing yes", [4, 1]),
        ("from,to\n1,2\n3,\n,4\n", "--missing yes", [4, 1]),
        ("from,to\nZA,NA\nZA,BW\n", "--missing no", [3, 2]),
    ] {
        let (message, flag) = (refusal(text), option.split(' ').next().unwrap());
        assert!(message.contains(flag), "{text:?}: {message}");
        assert_eq!(counts(text, option), right, "{text:?}");
    }
}

#[test]
fn other_formats_are_refused_by_name_with_no_option() {
    let ring = |nodes: usize, at: usize| [(at + 1) % nodes, (at + nodes - 1) % nodes];
    let metis = lines(500, |at| {
        ring(500, at).map(|to| (to + 1).to_string()).join(" ")
    });
    let matrix = lines(250, |at| {
        let entry = |to| {
            if ring(250, at).contains(&to) {
                "2.5"
            } else {
                "0"
            }
        };
        Vec::from_iter((0..250).map(entry)).join(",")
    });
    let saved = "0 1 0\n1 0 1\n0 1 0\n"
        .replace('0', "0.000000000000000000e+00")
        .replace('1', "1.000000000000000000e+00");
    for (text, name) in [
        (
            "Ann Lee Bob Ray {}\nBob Ray Cy Fox {}\nCy Fox Ann Lee {}\n",
            "names with spaces",
        ),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "tuples"),
        (
            "#-c\n# GMT\n# \na 2\nb {}\nc {}\nb 1\nc {}\nc 0\n",
            "multi-line",
        ),
        ("a pp b\nb pp c\nc pd d\n", "SIF"),
        ("a pp b c d e\nb pp c d e\nc pd d e\nd pp e\ne\n", "SIF"),
        ("4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"),
        (&format!("% a ring\n500 500\n{metis}"), "METIS"),
        ("# a\nb\nc\n# b\nc\n", "LGL"),
        ("# a\nb 0.5\nc 2\n# b\nc 1\n", "LGL"),
        ("c a path\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
        ("% a path\n*Vertices 2\n*Edges\n1 2\n", "Pajek"),
        ("graph [\n node [\n  id 0\n ]\n]\n", "GML"),
        (
            "Creator \"igraph\"\ngraph\n[\n node\n [\n  id 0\n ]\n]\n",
            "GML",
        ),
        ("graph G {\n a -- b\n}\n", "Graphviz"),
        ("<?xml version=\"1.0\"?>\n<graphml>\n", "GraphML"),
        ("{\"nodes\": [], \"links\": []}\n", "JSON"),
        ("0,2,0,5\n2,0,3,0\n0,3,0,1\n5,0,1,0\n", "adjacency matrix"),
        (",a,b,c\na,0,2,0\nb,1,0,3\nc,0,3,0\n", "adjacency matrix"),
        ("a,b,c\n0,2,0\n2,0,3\n0,3,0\n", "adjacency matrix"),
        (&saved, "adjacency matrix"),
        (&matrix, "adjacency matrix"),
        (
            "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n",
            "dense",
        ),
        ("PK\u{3}\u{4}\0", "workbook"),
    ] {
        let message = refusal(text);
        assert!(
            message.contains(name) && !message.contains("--"),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn marks_start_names_or_comments_as_the_file_shows() {
    for (text, options) in [
        ("#rust #go\nann #go\nann bob\n", ""),
        ("%C3%81 bob\nann %C3%81\ncy bob\n", ""),
        ("#nodes #edges\n1 2\n2 3 # a note, of sorts\n3 4\n", ""),
        ("1 2 3 #note\n2 4 # another\n", "--format adjlist"),
        (
            "#make.py\n# GMT Mon Jan  4 2027\n# \na b c # note\nb d\n",
            "--format adjlist",
        ),
        ("a b c #note\nb d\n", "--format adjlist --comments yes"),
    ] {
        assert_eq!(counts(text, options), [4, 3], "{text:?}");
    }
}

#[test]
fn konect_and_matrix_market_mean_what_they_say() {
    let matrix = "%%MatrixMarket matrix coordinate real general\n";
    for (text, right) in [
        ("% sym dynamic\n1 2 +1 10\n2 3 +1 11\n2 1 -1 12\n", [3, 1]),
        (
            "% asym dynamic\n1 2 -1 12\n1 2 1 10\n2 3 -1 11\n2 3 1 13\n",
            [3, 1],
        ),
        ("% bip dynamic\n1 1 1 10\n1 2 1 11\n1 1 -1 12\n", [3, 1]),
        (&format!("{matrix}3 3 2\n1 2 0.0\n2 3 4\n"), [3, 1]),
        (&format!("{matrix}2 4 2\n1 1 1\n1 2 1\n"), [6, 2]),
    ] {
        assert_eq!(counts(text, ""), right, "{text:?}");
    }
}

const RING: &str = "1 2\n2 3\n3 4\n4 1\n";

#[test]
fn a_missing_cell_is_no_category() {
    for gap in ["NA", "", "NaN", "#N/A", "NULL"] {
        let table = format!("id,t\n1,{gap}\n2,a\n3,a\n4,None\n");
        let folder = Folder::with(&[("ring", RING), ("table", &table)]);
        let run = &folder.json("estimate ring --attrs table --stat share:t=a")[0];
        assert_eq!(value(run, "share:t=a"), 2.0 / 3.0, "{gap:?}");
    }
}

#[test]
fn a_data_frames_table_is_joined_on_its_ids_and_not_on_its_row_numbers() {
    let rows = "\"1\",4,40\n\"2\",3,30\n\"3\",2,20\n\"4\",1,10\n";
    let line = "estimate path --attrs table --stat mean:age --start 1";
    for (header, rows, options) in [
        ("\"\",\"name\",\"age\"", rows, ""),
        ("Unnamed: 0,id,age", rows, ""),
        ("X,name,age", rows, ""),
        (",who,age", rows, "--id who"),
        (",name,age", "4,d,40\n3,c,30\n2,b,20\n1,a,10\n", ""),
    ] {
        let table = format!("{header}\n{rows}");
        let folder = Folder::with(&[("path", "1 2\n3 4\n"), ("table", &table)]);
        assert_eq!(
            value(&folder.json(&format!("{line} {options}"))[0], "mean:age"),
            15.0
        );
        assert!(options.is_empty() || folder.error(line).contains("--id"));
    }
}

#[test]
fn one_line_says_how_each_file_was_read() {
    let folder = Folder::with(&[
        ("g.csv", "Report\n,ego,alter\n0,1,2\n"),
        ("t.csv", "id;age\n1;5\n7;6\n"),
    ]);
    let notes = folder
        .command("info g.csv --attrs t.csv")
        .output()
        .unwrap()
        .stderr;
    assert_eq!(
        Vec::from_iter(str::from_utf8(&notes).unwrap().lines()),
        [
            r#"note: g.csv: read as edges from "ego" to "alter", split at ',', from line 3"#,
            r#"note: t.csv: read as a table split at ';', whose "id" names 1 of the 2 nodes; rows that name no node: 1"#,
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_graph_that_memory_cannot_hold_is_an_error() {
    let matrix = "%%MatrixMarket matrix coordinate pattern symmetric\n100000000 100000000 1\n2 1\n";
    let folder = Folder::with(&[("huge.mtx", matrix)]);
    for graph in [folder.path("huge.mtx"), "complete:22000".into()] {
        let output = Command::new("sh")
            .args([
                "-c",
                r#"ulimit -v 2000000; exec "$0" info "$1""#,
                env!("CARGO_BIN_EXE_walkest"),
            ])
            .arg(graph)
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && message.contains("MiB of memory"),
            "{message}"
        );
    }
}
