//! The command's readers take any file, and give an error or something whole.
//!
//! The first two bytes pick the reader and its options. The rest is the file.

#![no_main]

use std::hint::black_box;

use walkest_cli::read::{self, Chains, Format, GraphOptions, Input, Limits, Names, ReadError};

const STATED: [Option<bool>; 3] = [None, Some(true), Some(false)];

/// A few bytes of gzip can unpack to megabytes, which is slow by right.
fn input<'a>(name: &str, file: &'a [u8]) -> Input<'a> {
    Input::new(name, file).limit(1 << 16)
}

fn graph(how: usize, file: &[u8]) -> Result<(), ReadError> {
    let stated = |place: u32| STATED[how / 4 / 3usize.pow(place) % 3];
    let formats = [
        None,
        Some(Format::Edges),
        Some(Format::Adjlist),
        Some(Format::Mtx),
    ];
    let options = GraphOptions {
        format: formats[how % 4],
        limits: Limits {
            nodes: 10_000,
            edges: 10_000,
        },
        header: stated(0),
        comments: stated(1),
        missing: stated(2),
        weighted: stated(3) == Some(true),
        columns: Vec::from_iter(
            stated(4)
                .into_iter()
                .flat_map(|named| if named { ["a", "b"] } else { ["3", "1"] }.map(String::from)),
        ),
    };
    let name = ["g.txt", "g.csv", "g.mtx.gz", "g.adjlist"][how / 972 % 4];
    let graph = read::graph(input(name, file), &options)?;
    assert_eq!(
        graph.weights.len(),
        if options.weighted {
            graph.pairs.len()
        } else {
            0
        }
    );
    assert!(
        graph
            .weights
            .iter()
            .all(|&weight| weight >= 0.0 && weight.is_finite())
    );
    assert!(graph.names.count() > 0);
    for node in graph.pairs.iter().flat_map(|&(u, v)| [u, v]) {
        assert!((node as usize) < graph.names.count());
        assert_eq!(graph.names.find(&graph.names.name(node)), Some(node));
    }
    black_box(graph.names.twin());
    black_box(graph.names.stray());
    Ok(())
}

fn columns(how: usize, file: &[u8]) -> Result<(), ReadError> {
    let names = match how % 2 {
        0 => Names::numbered(4),
        _ => read::graph(input("g.txt", b"a b\nb 1\n1 c\n"), &GraphOptions::default())?.names,
    };
    for column in read::columns(
        input("nodes.csv", file),
        &names,
        [None, Some("2"), Some("a")][how / 2 % 3],
    )?
    .0
    {
        assert_eq!(column.categories().1.len(), names.count());
        if let Ok(numbers) = column.numbers() {
            assert_eq!(numbers.len(), names.count());
            // NaN stands for an empty cell.
            assert!(!numbers.iter().any(|number| number.is_infinite()));
        }
    }
    Ok(())
}

fn chains(how: usize, file: &[u8]) -> Result<(), ReadError> {
    let mut chains = Chains {
        header: STATED[how % 3],
        by_parameter: how / 3 % 2 == 1,
        ..Chains::default()
    };
    chains.read(input("chains.csv", file))?;
    let mut draws = chains
        .parameters
        .values()
        .flat_map(|chains| chains.values().flatten());
    // NaN stands for a draw that is not finite.
    assert!(!draws.any(|draw| draw.is_infinite()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&how, file)) = bytes.split_first_chunk() {
        let how = u16::from_le_bytes(how);
        let result = match how % 4 {
            0 | 1 => graph(usize::from(how / 4), file),
            2 => columns(usize::from(how / 4), file),
            _ => chains(usize::from(how / 4), file),
        };
        black_box(result.map_err(|error| error.to_string())).ok();
    }
});
