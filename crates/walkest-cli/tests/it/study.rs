//! The statistics of a whole study, costly labels, and the export to R.

use std::process::Command;

use serde_json::json;

use crate::support::{Folder, succeeded, value};

/// A triangle with a tail, whose degrees are 2, 2, 3, 2 and 1.
fn lollipop() -> Folder {
    Folder::with(&[
        (
            "g.csv",
            "from,to\nann,bob\nann,cy\nbob,cy\ncy,dee\ndee,eve\n",
        ),
        (
            "t.csv",
            "id,age,odd,town,shy\nann,0,0,Oslo,0\nbob,1,1,Oslo,0\ncy,2,0,Oslo,0\ndee,3,1,Bern,0\neve,4,2,NA,1\n",
        ),
    ])
}

#[test]
fn each_statistic_is_exact_once_all_is_fetched() {
    let truths = [
        ("difference:age,odd", 1.0),
        ("slope:degree,age", -0.2),
        ("correlation:age,degree", -2.0 / 20_f64.sqrt()),
        ("homophily:town", 0.75),
        ("homophily:degree", 0.2),
        ("triangles", 1.0),
        ("reciprocity", 1.0),
        ("private", 0.0),
    ];
    let stats = truths.map(|(stat, _)| format!("--stat {stat}")).join(" ");
    let run = &lollipop().json(&format!(
        "estimate g.csv --attrs t.csv {stats} --stat top:2"
    ))[0];
    for (stat, truth) in truths {
        assert!((value(run, stat) - truth).abs() < 1e-12, "{stat} in {run}");
        assert_eq!(run["estimates"][stat]["se"], 0.0);
    }
    let top = &run["estimates"]["top:2"];
    assert_eq!(
        [&top["ids"], &top["degrees"]],
        [&json!(["cy", "ann"]), &json!([3, 2])]
    );
    let run = &lollipop().json("estimate g.csv --attrs t.csv --private shy --stat private")[0];
    assert_eq!(value(run, "private"), 0.2);
    assert!(
        lollipop()
            .text("compare g.csv --stat top:2")
            .contains("recall:top:2")
    );
}

#[test]
fn a_costly_column_is_read_only_where_it_was_bought() {
    let folder = Folder::with(&[]);
    let line = "estimate social:20000 --budget 2000 --stat mean:bot --stat mean:age";
    let [free, costly] =
        ["", "--costly BOT --labels 100"].map(|x| folder.json(&format!("{line} {x}")));
    let [free, costly] = [&free, &costly].map(|runs| &runs[0]["estimates"]);
    assert_eq!(free["mean:age"], costly["mean:age"]);
    assert_eq!(costly["mean:bot"]["labels"], 100);
    let errors = [free, costly].map(|found| found["mean:bot"]["se"].as_f64().unwrap());
    assert!(errors[1] > 1.5 * errors[0], "{errors:?}");
}

#[test]
fn bad_questions_name_their_cause() {
    for (options, cause) in [
        ("--stat top:0", "K must be 1 or more"),
        ("--stat slope:age", "is not a statistic"),
        ("--stat slope:age,height", "height"),
        ("--stat difference:age,town", "town"),
        ("--costly age", "--labels"),
        ("--costly degree --labels 2", "a column of the table"),
        ("--costly age --labels 2 --guess age", "its own --guess"),
        (
            "--costly age --labels 2 --stat mean:age --precision 5%",
            "--precision",
        ),
        (
            "--costly town --labels 2 --stat homophily:town",
            "both ends",
        ),
    ] {
        let message = lollipop().error(&format!("estimate g.csv --attrs t.csv {options}"));
        assert!(message.contains(cause), "{options}: {message}");
    }
    let run =
        &lollipop().json("estimate g.csv --attrs t.csv --private shy --stat difference:age,shy")[0];
    let found = &run["estimates"]["difference:age,shy"];
    assert!(found["value"].is_null() && found["doubt"].to_string().contains("no member"));
}

const SCRIPT: &str = r#"
suppressMessages(library(survey))
rows <- merge(read.csv("sample.csv"), read.csv("t.csv"), by.x = "node", by.y = "id")
design <- svrepdesign(data = rows, weights = ~weight, repweights = "^r[0-9]+$",
                      type = "other", scale = 1, rscales = 1, mse = TRUE)
# Unlike svyglm, least squares by hand accepts negative weights.
slope <- function(w, data) with(data, solve(crossprod(cbind(1, x) * w, cbind(1, x)),
                                            crossprod(cbind(1, x) * w, y)))[2]
figures <- list(svymean(~y, design), svyratio(~gy, ~member, design), withReplicates(design, slope))
for (figure in figures) cat(sprintf("%.17g", c(coef(figure), SE(figure))), "")
if (min(rows[grep("^(weight|r[0-9]+)$", names(rows))]) >= 0) {
  fit <- svyglm(y ~ x, design)
  cat(sprintf("%.17g", c(coef(fit)[2], SE(fit)[2])))
}
"#;

#[test]
#[ignore = "needs R with its survey package"]
fn r_reproduces_values_and_standard_errors() {
    let row = |id: u32| {
        let (x, g) = (f64::from(id).sqrt(), u32::from(id.is_multiple_of(3)));
        let y = x / 10.0 + f64::from(id % 7);
        let within = if g == 1 { y.to_string() } else { String::new() };
        format!("{id},{x},{y},{g},{},{within}\n", f64::from(g) * y)
    };
    let table = format!(
        "id,x,y,member,gy,within\n{}",
        String::from_iter((0..20_000).map(row))
    );
    let folder = Folder::with(&[("t.csv", &table), ("check.R", SCRIPT)]);
    let stats = ["mean:y", "mean:within", "slope:y,x", "slope:y,x"];
    for method in [
        "auto",
        "auto --reveal profiles",
        "nbrw --chains 4",
        "mhrw",
        "uni",
        "walk-estimate",
    ] {
        let setup =
            format!("barabasi-albert:20000,4 --attrs t.csv --budget 2000 --method {method}");
        let sample = folder.text(&format!("sample {setup} --replicates"));
        std::fs::write(folder.path("sample.csv"), sample).unwrap();
        let mut r = Command::new("Rscript");
        let printed = succeeded(
            r.arg("check.R")
                .current_dir(folder.path(""))
                .output()
                .unwrap(),
        );
        let theirs = Vec::from_iter(
            printed
                .split_whitespace()
                .map(|x| x.parse::<f64>().unwrap()),
        );
        assert!(
            theirs.len() >= if method.starts_with("auto") { 6 } else { 8 },
            "{printed}"
        );

        let run = &folder.json(&format!(
            "estimate {setup} --stat {}",
            stats.join(" --stat ")
        ))[0];
        for (stat, theirs) in stats.into_iter().zip(theirs.chunks(2)) {
            let ours = [
                value(run, stat),
                run["estimates"][stat]["se"].as_f64().unwrap(),
            ];
            let gaps = [0, 1].map(|i| (theirs[i] / ours[i] - 1.0).abs());
            println!("{method} {stat}: off by {gaps:?}");
            assert!(
                gaps[0] < 1e-9 && gaps[1] < 0.1,
                "{method} {stat}: {ours:?} {theirs:?}"
            );
        }
    }
}
