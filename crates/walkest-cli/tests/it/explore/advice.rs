//! What the page says of its figures.

use std::fmt::Write;

use super::chromium::Chromium;
use super::{Explorer, number};
use crate::support::Folder;

/// The first number in some words.
fn first_number(words: &str) -> Option<f64> {
    let mut words = words.split(' ').map(|word| word.trim_end_matches(','));
    words
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        .map(number)
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_budget_past_the_one_tried_lies_where_measured_runs_put_it() {
    let folder = Folder::with(&[]);
    let (explorer, mut browser) = (Explorer::start(&folder, "social:8000"), Chromium::start());
    browser.visit(&explorer, "aggregate=nodes&method=auto&budget=700");
    browser.estimate();
    let errors = [700, 1400, 2800].map(|budget| {
        let line =
            format!("compare social:8000 --stat nodes --method auto --runs 30 --budget {budget}");
        let score = &folder.json(&line)[0]["methods"][0]["scores"]["nodes"];
        (f64::from(budget), score["relative_rmse"].as_f64().unwrap())
    });
    let mut checked = 0;
    for target in [0.2, 0.1, 0.05, 0.02, 0.01] {
        browser.set("#target", &target.to_string());
        let need = browser.text("#row-auto .need");
        assert!(
            browser
                .text("#advice")
                .replace(" requests", "")
                .contains(&need)
        );
        match errors.iter().rposition(|&(_, error)| error > target) {
            Some(2) => assert!(
                need.contains("forecast") || need.contains("more than"),
                "{need}"
            ),
            Some(miss) => {
                let between = errors[miss].0..=errors[miss + 1].0;
                assert!(
                    between.contains(&first_number(&need).unwrap()),
                    "{target}: {need}"
                );
                checked += 1;
            }
            None => assert!(first_number(&need) <= Some(700.0), "{target}: {need}"),
        }
    }
    assert!(checked > 0, "{errors:?}");
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn the_advised_method_is_the_cheapest_of_those_that_the_table_trusts() {
    let (explorer, mut browser) = (Explorer::start(&Folder::with(&[]), ""), Chromium::start());
    let (methods, mut chosen) = (["auto", "nbrw", "rwrw", "mhrw"], Vec::new());
    let boxes = methods.map(|method| format!("&method={method}")).concat();
    for graph in [
        "barabasi-albert",
        "barabasi-albert&graph-nodes=3000&budget=700",
        "barbell",
        "cycle",
        "cycle&aggregate=nodes",
        "social&graph-nodes=2000&budget=1",
    ] {
        browser.visit(&explorer, &format!("runs=12&source={graph}{boxes}"));
        browser.estimate();
        for target in ["0.2", "0.05", "0.01"] {
            browser.set("#target", target);
            let mut costs = Vec::new();
            for method in methods {
                let cell = |name| format!("#row-{method} .{name}");
                let [held, need, error] =
                    ["held", "need", "error"].map(|name| browser.text(&cell(name)));
                let (held, reliable) = held.split_once(" of ").unwrap();
                let is_trusted = number(reliable) >= 6.0 && number(held) >= 0.75 * number(reliable);
                let cost = first_number(&need).filter(|_| !need.contains("more than"));
                if is_trusted && !error.contains("no value") {
                    costs.push((method, cost.unwrap_or(f64::INFINITY)));
                }
            }
            let advice = browser.text("#advice");
            let least = costs.iter().map(|&(_, cost)| cost).reduce(f64::min);
            let advised = costs
                .iter()
                .find(|(method, _)| advice.starts_with(&format!("Choose {method}.")));
            assert_eq!(
                advised.map(|&(_, cost)| cost),
                least,
                "{graph} {target}: {advice}"
            );
            assert_eq!(
                advice.contains("Choose"),
                least.is_some(),
                "{graph}: {advice}"
            );
            chosen.push(least.is_some());
        }
    }
    assert!(chosen.contains(&true) && chosen.contains(&false));
    browser.assert_clean();
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn gaps_absent_values_and_narrow_intervals_are_spelled_out() {
    let mut table = "id,rare,flag,year,score>=5\n".to_owned();
    for node in 0..5000 {
        let rare = if node >= 4996 {
            node.to_string()
        } else {
            String::new()
        };
        let flag = if node % 10 == 0 { "yes" } else { "" };
        writeln!(
            table,
            "{node},{rare},{flag},{},{}",
            2000 + node % 2,
            node % 4 / 3
        )
        .unwrap();
    }
    let folder = Folder::with(&[("table.csv", &table)]);
    let graph = "barabasi-albert:5000,3 --attrs table.csv";
    let (explorer, mut browser) = (Explorer::start(&folder, graph), Chromium::start());
    let mut show = |settings: &str, parts: &[&str]| {
        browser.visit(
            &explorer,
            &format!("method=nbrw&method=mhrw&budget=200&{settings}"),
        );
        browser.estimate();
        Vec::from_iter(parts.iter().map(|part| browser.text(part)))
    };

    let runs = folder.json(&format!(
        "estimate {graph} --stat mean:rare --method mhrw --budget 200 --runs 30"
    ));
    let lost = runs
        .iter()
        .filter(|run| run["estimates"]["mean:rare"]["value"].is_null());
    let texts = show("attribute=rare", &["#advice", "#row-mhrw .error"]);
    assert!(
        texts[0].contains("gave no value") && !texts[0].contains("Choose"),
        "{texts:?}"
    );
    assert!(
        texts[1].ends_with(&format!("{} of 30 gave no value", lost.count())),
        "{texts:?}"
    );

    let share = "aggregate=share:COL%3DVALUE";
    let texts = show(
        &format!("{share}&attribute=flag&wanted=yes"),
        &["#truth", "#subject"],
    );
    assert_eq!(texts, ["is 1", "It is of the 500 nodes with a value."]);
    let texts = show(
        &format!("{share}&attribute=year&wanted=1999"),
        &["#subject"],
    );
    assert!(
        texts[0].ends_with("values include: 2000, 2001."),
        "{texts:?}"
    );
    assert_eq!(
        show(&format!("{share}&attribute=score>%3D5"), &["#truth"]),
        ["is 0.25"]
    );

    let texts = show("attribute=year", &["#truth", "#row-nbrw .interval"]);
    let (low, high) = texts[1].split_once(" to ").unwrap();
    assert!(
        texts[0] == "is 2,000.5" && number(high) - number(low) < 0.5,
        "{texts:?}"
    );
    assert!(number(low) < number(high), "{texts:?}");
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_preset_gives_the_commands_figures_and_a_time() {
    let folder = Folder::with(&[]);
    let (explorer, mut browser) = (Explorer::start(&folder, "follows:2000"), Chromium::start());
    for api in ["bluesky", "mastodon", "github", "steam"] {
        browser.visit(
            &explorer,
            "method=auto&method=nbrw&budget=400&runs=2&attribute=community",
        );
        browser.set("[name=api]", api);
        browser.estimate();
        let options = "--stat mean:community --budget 400 --method nbrw --chains 1";
        let run = &folder.json(&format!("estimate follows:2000 {options} --api {api}"))[0];
        let shown = number(&browser.text("#row-nbrw .value"));
        approx::assert_relative_eq!(
            shown,
            crate::support::value(run, "mean:community"),
            max_relative = 1e-3
        );
        let need = browser.text("#row-nbrw .need");
        assert!(need.contains(" min)") || need.contains(" h)"), "{need}");
    }
    browser.assert_clean();
}
