use std::collections::BTreeSet;
use std::io::Write;

use proptest::prelude::*;
use walkest_cli::read::{self, GraphFile, GraphOptions, Input, ReadError};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<GraphFile, ReadError> {
    read::graph(Input::new(name, bytes.as_ref()), &GraphOptions::default())
}

/// The edges of the simple graph, by name.
fn edges(file: &GraphFile) -> BTreeSet<[String; 2]> {
    let name = |node| file.names.name(node).into_owned();
    let named = file
        .pairs
        .iter()
        .filter(|(from, to)| from != to)
        .map(|&(from, to)| {
            let mut ends = [name(from), name(to)];
            ends.sort();
            ends
        });
    named.collect()
}

fn listed(file: &GraphFile) -> String {
    edges(file)
        .iter()
        .map(|ends| ends.join("-"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn every_form_of_a_numbered_graph_reads_the_same() {
    for text in [
        "1 2\n2 30\n",
        "1 2\r2 30",
        "\u{feff}1\t2\r\n\r\n2\t30\r\n",
        "# it's \"a comment\n%too\n1  2 \n   \n#7 8\n2\t30\n",
        "1 2 0,5\n2 30 1,5\n",
        "1 2\t7\n2 30\t8\n",
        "1 2 {}\n2 30 {'a': 1, 'b': 2}\n",
        "1.0,2\n2,30.0\n",
        "1.000000000000000000e+00 2.000000000000000000e+00\n2 3e+01\n",
        "id,friend_id\n1,2\n2,30\n",
        "id,source,target\n8,1,2\n9,2,30\n",
        "1|2\n2|30\n",
        "left right\n1 2\n2 30\n",
        "My small graph\n1 2\n2 30\n",
        "Report, final\nleft,right\n1,2\n2,30\n",
        "Report;;\n;;\nSOURCE;TARGET;W\n1;2;0,5\n2;30;\n;;\n",
        "sep=;\nfrom;to\n1;2\n2;30\n",
        ",a,b\n0,1,2\n1,2,30\n",
        ",1,2\n,2,30\n",
        "weight,Target ID,Source ID\n5,2,1\n6,30,2\n",
        "\"V1\" \"V2\"\n\"1\" \"2\"\n\"2\" \"30\"\n",
        "u,v\n1,2\nu,v\n2,30\n",
    ] {
        let file = read("graph", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            (listed(&file).as_str(), file.names.count()),
            ("1-2 2-30", 3),
            "{text:?}"
        );
    }
}

#[test]
fn names_keep_their_spaces_quotes_and_accents() {
    for (text, expected) in [
        (
            "Source,Target\n\"Lee, A\", \"B \"\"b\"\", C\"\n",
            "B \"b\", C-Lee, A",
        ),
        ("Ann Lee\tBo Li\nBo Li\tCy\n", "Ann Lee-Bo Li Bo Li-Cy"),
        ("from,to\n\"two\nlines\",x\n", "two\nlines-x"),
        ("Zo\u{eb},a\nZoe\u{308},b\n", "Zo\u{eb}-a Zo\u{eb}-b"),
        (
            "7 007\n-7 18446744073709551615\n",
            "-7-18446744073709551615 007-7",
        ),
        ("source,target\n#rust,#go\n# a note\n", "#go-#rust"),
        ("Left,Right,Count\nann,bo,3\n", "ann-bo"),
        ("a,b\nc,d\n", "a-b c-d"),
        ("user1,user2\nuser3,user4\n", "user1-user2 user3-user4"),
        ("% bip unweighted\n1 1\n1 2\n", "col1-row1 col2-row1"),
    ] {
        let file = read("graph", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(listed(&file), expected, "{text:?}");
    }
}

#[test]
fn matrices_and_adjacency_lists_keep_their_lone_nodes() {
    let matrix = "%%MatrixMarket matrix coordinate real symmetric\n%note\n4 4 2\n2 1 .5\n3 3 1\n";
    let file = read("input", matrix).unwrap();
    assert_eq!(
        (listed(&file).as_str(), file.names.count(), file.symmetric),
        ("1-2", 4, true)
    );
    for name in ["lists.adjlist", "input"] {
        let file = read(name, "a b c d\nb c d\nc d\ne\n").unwrap();
        assert_eq!((edges(&file).len(), file.names.count()), (6, 5));
    }
}

#[test]
fn gzip_and_utf16_are_unpacked() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all("1 2\n".repeat(1000).as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(read("input", &packed).unwrap().pairs.len(), 1000);
    assert!(read("input", &packed[..packed.len() - 9]).is_err());
    let bomb = read::graph(
        Input::new("input", &packed[..]).limit(999),
        &GraphOptions::default(),
    );
    assert!(bomb.unwrap_err().cause.contains("more than the limit"));

    let wide: Vec<u8> = "\u{feff}a\tb\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(listed(&read("input", wide).unwrap()), "a-b");
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    let matrix = "%%MatrixMarket matrix coordinate pattern general\n";
    for (text, line, cause) in [
        ("", None, "empty"),
        ("source,target\n", None, "empty"),
        ("#DIV/0!\t1\n1\t2\n", Some(1), "spreadsheet's error"),
        ("source,target\ra,b\r\rc,\r", Some(4), "two nodes"),
        ("source,target\na,b\nLee, A,b\n", Some(3), "3 cells"),
        ("ann bo\nNew York bo\n", Some(2), "needs quotes"),
        ("3 3 2\n1 2\n2 3\n", Some(2), "2 cells"),
        ("a,b\n\"c,d\ne,f\n", Some(2), "never closes"),
        (&format!("{matrix}2 2 1\n1 3\n"), Some(3), "2 by 2"),
        (
            &format!("{matrix}2 2 2\n1 2\n"),
            Some(2),
            "should have 2 entries",
        ),
        (
            &format!("{matrix}4000000000 4000000000 1\n"),
            Some(2),
            "limit",
        ),
    ] {
        let error = read("input", text).expect_err(text);
        assert!(
            error.line == line && error.cause.contains(cause),
            "{text:?}: {error}"
        );
    }
    assert_eq!(read("a.csv", b"a,b\nb,\xe9\n").unwrap_err().line, Some(2));
}

#[test]
fn weights_are_read_if_asked_for_and_must_be_sound() {
    let weights = |text: &str| {
        let options = GraphOptions {
            weighted: true,
            ..GraphOptions::default()
        };
        let file = read::graph(Input::new("input", text.as_bytes()), &options)?;
        let edges = file
            .pairs
            .iter()
            .zip(file.weights)
            .filter(|((u, v), _)| u != v);
        Ok::<_, ReadError>(Vec::from_iter(edges.map(|(_, weight)| weight)))
    };
    let matrix = "%%MatrixMarket matrix coordinate real general\n4 4 3\n";
    for text in [
        "1 2 0.5\n2 3 7\n",
        "a;b;0,5\nb;c;7\n",
        "Weight,Source,Target\n.5,a,b\n7e0,b,c\n",
        ",u,v,w\n0,a,b,0.5\n1,b,c,7\n",
        &format!("{matrix}1 2 0.5\n1 3 0\n2 3 7\n"),
    ] {
        assert_eq!(weights(text), Ok(vec![0.5, 7.0]), "{text:?}");
    }
    for (cell, cause) in [
        ("", "no weight"),
        ("NaN", "no weight"),
        ("-1", "negative"),
        ("inf", "not a finite"),
        ("1e999", "not a finite"),
    ] {
        for separator in [",", " "] {
            let text = format!("1,2,3\n2,3,{cell}\n").replace(',', separator);
            let error = weights(&text).expect_err(&text);
            assert!(
                error.line == Some(2) && error.cause.contains(cause),
                "{text:?}: {error}"
            );
        }
    }
    assert_eq!(weights("1 2\n2 3\n").unwrap_err().line, Some(1));
}

#[test]
fn a_long_file_keeps_its_line_numbers_and_late_names() {
    for end in ["\n", "\r\n", "\r"] {
        let text: String = (0..70_000)
            .map(|n| format!("{} {}{end}", 3 * n, 3 * n + 3))
            .collect();
        let file = read("input", &text).unwrap();
        assert!(
            file.pairs
                .iter()
                .copied()
                .eq((0..70_000).map(|n| (n, n + 1)))
        );
        assert_eq!(file.names.find("300"), Some(100));
        assert_eq!(
            read("input", format!("{text}1 2 3")).unwrap_err().line,
            Some(70_001)
        );
        let file = read("input", format!("{text}3 x")).unwrap();
        assert_eq!(file.pairs.last(), Some(&(1, 70_001)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_a_csv_writer_writes_is_read_back(
        pairs in prop::collection::vec(
            ["[a-c#=][a-c,; \"\u{e9}]{0,4}[a-c]", "[x-z][x-z,;|]{0,3}"],
            1..8,
        ),
        separator in prop::sample::select(b",;\t".to_vec()),
    ) {
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer.delimiter(separator).comment(Some(b'#')).from_writer(Vec::new());
        writer.write_record(["Source", "Target"]).unwrap();
        pairs.iter().for_each(|ends| writer.write_record(ends).unwrap());
        let file = read("input", writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(edges(&file), pairs.into_iter().collect());
    }

    #[test]
    fn no_text_makes_a_reader_panic(
        banner in "(% sym dynamic\n|% bip\n|%%MatrixMarket general\n3 3 1\n|sep=;\n)?",
        rows in "(0|1|2|3|a|id|NA|from|to|chain|value|lp__|\\{\\}|é|[ ,,;\t\"#%\r\n\n\n.(-]){0,40}",
        header: Option<bool>,
        comments: Option<bool>,
        missing: Option<bool>,
        weighted: bool,
    ) {
        let text = banner + &rows;
        let options = GraphOptions { header, comments, missing, weighted, ..GraphOptions::default() };
        let input = || Input::new("input", text.as_bytes());
        if let Ok(file) = read::graph(input(), &options) {
            prop_assert_eq!(file.weights.len(), usize::from(weighted) * file.pairs.len());
            let count = file.names.count() as u32;
            prop_assert!(file.pairs.iter().all(|&(from, to)| from.max(to) < count));
        }
        if let Ok((table, _)) = read::columns(input(), &read::Names::numbered(2), None) {
            let mut numeric = table.iter().filter_map(|column| column.numbers().ok());
            prop_assert!(numeric.all(|values| values.len() == 2));
        }
        let mut chains = read::Chains::default();
        if chains.read(input()).is_ok() {
            let mut draws = chains.parameters.values().flat_map(|chains| chains.values().flatten());
            prop_assert!(!draws.any(|draw| draw.is_infinite()));
        }
    }
}

#[test]
#[ignore = "needs WALKEST_FORMATS, a folder of published files with a table of their counts"]
fn published_files_give_their_counts() {
    let folder = std::path::PathBuf::from(std::env::var_os("WALKEST_FORMATS").unwrap());
    let table = std::fs::read_to_string(folder.join("README.md")).unwrap();
    let mut checked = 0;
    for row in table
        .lines()
        .map(|line| line.split('|').map(str::trim).collect::<Vec<_>>())
    {
        let count = |column: usize| row.get(column)?.split(' ').next()?.parse::<usize>().ok();
        let Some(counts) = count(2).zip(count(3)) else {
            continue;
        };
        let bytes = std::fs::read(folder.join(row[1])).unwrap();
        for name in [row[1], "standard input"] {
            let file = read(name, &bytes).unwrap_or_else(|error| panic!("{}: {error}", row[1]));
            assert_eq!(
                (file.names.count(), edges(&file).len()),
                counts,
                "{} as {name}",
                row[1]
            );
        }
        checked += 1;
    }
    assert_eq!(checked + 1, std::fs::read_dir(folder).unwrap().count());
}
