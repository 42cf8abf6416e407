use walkest_cli::read::{self, Column, Input, Names, ReadError};

fn columns(text: &str) -> Result<(Vec<Column>, String), ReadError> {
    read::columns(
        Input::new("people.csv", text.as_bytes()),
        &Names::numbered(3),
        None,
    )
}

/// The column `size`, with `None` for what is missing.
fn sizes(text: &str) -> Result<Vec<Option<f64>>, ReadError> {
    let (table, _) = columns(text)?;
    let column = table
        .iter()
        .find(|column| column.name.eq_ignore_ascii_case("size"));
    let values = column.unwrap_or_else(|| panic!("{text:?}")).numbers()?;
    Ok(values
        .into_iter()
        .map(|value| Some(value).filter(|value| !value.is_nan()))
        .collect())
}

#[test]
fn every_form_of_a_column_reads_the_same() {
    for text in [
        "id,size\n0,1234.5\n2,-2\n",
        "\u{feff}ID;SIZE \r\n2;-2\r\n\r\n1;\r\n0;1234,5\r\n;\r\n",
        "Report,\n,\nwho,size\n0,\"1,234.5\"\n1,NA\n2,\u{2212}2\nTotal,1232.5\n",
        "Details;Values\nid;size\n0;1.234,5\n1;n/a\n2;-2\n",
        "# exported today\nsize\tid\n1\u{a0}234,5\t0\n-2E+00\t2.0\n",
        ",id,size\n0,2,-2\n1,0,1234.5\n2,1\n",
        "id size\n0 1234.5\n1\n2 -2\n2 -2\n",
    ] {
        assert_eq!(
            sizes(text),
            Ok(vec![Some(1234.5), None, Some(-2.0)]),
            "{text:?}"
        );
    }
    assert_eq!(
        sizes("id,size\n0,TRUE\n1,no\n"),
        Ok(vec![Some(1.0), Some(0.0), None])
    );
}

#[test]
fn categories_ignore_letter_case() {
    let (table, reading) = columns("id,town\n0,Oslo\n1,Bern\n2,OSLO\n9,Rome\n").unwrap();
    assert_eq!(
        table[0].categories(),
        (vec!["Bern".into(), "Oslo".into()], vec![1., 0., 1.])
    );
    assert!(reading.ends_with("3 of the 3 nodes; rows that name no node: 1"));
}

#[test]
fn unclear_columns_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("id,size\n0,1\n1,about 2\n", 3, "not a finite number"),
        ("id,size\n0,inf\n", 2, "not a finite number"),
        ("id,size\n0,7\n1,\"1,234\"\n", 3, "thousands separator"),
        ("id;size\n0;1.234\n", 2, "thousands separator"),
        ("id;size\n0;1.5\n1;2,5\n", 3, "another decimal mark"),
        ("id,size\n0,1,5\n", 2, "3 cells"),
        ("id,size\n0,1\n0,2\n", 3, "another row on line 2"),
        ("id,size,size\n0,1,2\n", 1, "two columns"),
        ("0,1\n1,2\n", 1, "header"),
        ("id,size\nann,1\n", 1, "names a node"),
    ] {
        let error = sizes(text).expect_err(text);
        assert!(
            error.line == Some(line) && error.cause.contains(cause),
            "{text:?}: {error}"
        );
    }
}

fn draws(text: &str) -> Result<Vec<Vec<f64>>, ReadError> {
    let mut chains = read::Chains::default();
    chains.read(Input::new("chains.csv", text.as_bytes()))?;
    Ok(chains.parameters[""].values().cloned().collect())
}

#[test]
fn every_form_of_chains_reads_the_same() {
    for text in [
        "a,b\n0.5,1\n-2,3\n",
        "0.5 1\n-2 3\n",
        "\u{feff}Run 4;;\r\n;;\r\nA;B;\r\n0,5;1;\r\n\r\n-2;3;\r\n;;\r\n",
        "0,1\n0.5,1\n-2,3\n",
        "\"\",\"a\",\"b\"\n\"1\",0.5,1\n\"2\",-2,3\n",
        "a,remark,b\n0.5,fine,1\n-2,,3\n",
        "#note\ndraw,a,b\n1,0.5,1\n2,-2,3\n",
    ] {
        assert_eq!(
            draws(text),
            Ok(vec![vec![0.5, -2.0], vec![1.0, 3.0]]),
            "{text:?}"
        );
    }
    for text in ["chain 1\n0.05\n-2\n", "chain\n0,05\n-2\n", "0,05\n-2\n"] {
        assert_eq!(draws(text), Ok(vec![vec![0.05, -2.0]]), "{text:?}");
    }
    assert_eq!(draws("a,b\n1,2\n,3\n"), Ok(vec![vec![1.0], vec![2.0, 3.0]]));
}

#[test]
fn damaged_chains_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("a,b\n", None, "no numbers"),
        ("a,b\n,1\n2,3\n", Some(2), "no draw here"),
        ("a,b\n1,2\n#DIV/0!,3\n", Some(3), "not a finite number"),
        ("0,1\n1,1\n", Some(1), "columns' numbers"),
        ("a\n#DIV/0!\n2\n", Some(2), "not a finite number"),
        ("a,b\n1.5,2\n1,5,3\n", Some(3), "3 cells"),
    ] {
        let error = draws(text).expect_err(text);
        assert!(
            error.line == line && error.cause.contains(cause),
            "{text:?}: {error}"
        );
    }
}
