use std::fmt::Write;

use approx::assert_relative_eq;
use serde_json::{Value, json};
use walkest::graph::generate;

use super::chromium::Chromium;
use super::{Explorer, IDLE, number};
use crate::support::{Folder, value};

const MARKUP: &str = "</script><b id=leak>";

/// A graph of 60 nodes, in which every name, a column's name and its cells look like markup or formulas.
fn files() -> Folder {
    let graph = generate::barabasi_albert(60, 2, 1).unwrap();
    let (mut edges, mut columns) = ("source,target\n".to_owned(), format!("id,age,{MARKUP}\n"));
    for (u, v) in graph.edges() {
        writeln!(edges, "={MARKUP}{},={MARKUP}{}", u.0, v.0).unwrap();
    }
    for node in 0..60 {
        writeln!(columns, "={MARKUP}{node},{},{MARKUP}", 20 + node).unwrap();
    }
    Folder::with(&[("edges.csv", &edges), ("people.csv", &columns)])
}

impl Chromium {
    /// The page shows four digits of each figure that `compare --json` prints.
    fn assert_shows(&mut self, comparison: &Value, stat: &str) {
        let truth = number(self.text("#truth").trim_start_matches("is "));
        assert_relative_eq!(
            truth,
            comparison["truth"][stat]["value"].as_f64().unwrap(),
            max_relative = 1e-3
        );
        let runs = comparison["methods"].as_array().unwrap();
        assert_eq!(self.eval("$$('#estimates tr').length"), runs.len());
        for run in runs {
            let row = format!("#row-{}", run["method"].as_str().unwrap());
            assert_relative_eq!(
                number(&self.text(&format!("{row} .value"))),
                value(run, stat),
                max_relative = 1e-3
            );
            let (interval, found) = (
                self.text(&format!("{row} .interval")),
                &run["estimates"][stat],
            );
            let shown = interval.split(" to ").filter(|end| !end.is_empty());
            let ends = ["low", "high"]
                .into_iter()
                .filter_map(|end| found[end].as_f64());
            assert_eq!(shown.clone().count(), ends.clone().count(), "{row}");
            for (shown, end) in shown.zip(ends) {
                assert_relative_eq!(number(shown), end, max_relative = 1e-3);
            }
            assert_eq!(
                self.text(&format!("{row} .verdict")) == "yes",
                found["reliable"]
            );
        }
        self.until("$$('.charts img').every((chart) => chart.complete)");
        let drawn =
            self.eval("$$('.charts img').map((chart) => !chart.hidden && chart.naturalWidth > 0)");
        assert_eq!(drawn, json!(vec![true; 5]));
    }

    /// A `dl` as an object.
    pub(super) fn described(&mut self, list: &str) -> Value {
        self.eval(&format!("Object.fromEntries($$('{list} div').map((pair) => [...pair.children].map((part) => part.textContent)))"))
    }

    fn show(&mut self, method: &str) {
        self.click(&format!("#tabs [value={method}]"));
        self.until(IDLE);
    }

    /// What hovering shows, on a sweep over the drawing.
    fn hover_all(&mut self) -> Vec<Value> {
        let tips = self.eval(
            "const [canvas, tips] = [$('#canvas'), new Set()], box = canvas.getBoundingClientRect();
             for (let x = 0; x < box.width; x += 24) for (let y = 0; y < box.height; y += 24) {
               canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: box.x + x, clientY: box.y + y}));
               const pairs = $$('#tip div').map((pair) => [...pair.children].map((part) => part.textContent));
               if (!$('#tip').hidden) tips.add(JSON.stringify(Object.fromEntries(pairs)));
             }
             [...tips].map((tip) => JSON.parse(tip))",
        );
        tips.as_array().unwrap().clone()
    }

    pub(super) fn assert_clean(&mut self) {
        assert_eq!(self.eval("$('#leak') === null"), true);
        assert_eq!(self.faults, Vec::<Value>::new());
    }
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn an_upload_is_estimated_and_replayed_as_the_command_does_it() {
    let folder = files();
    let (explorer, mut browser) = (Explorer::start(&folder, ""), Chromium::start());
    browser.open(&format!("http://{}/", explorer.host));
    browser.set("[name=source]", "(upload)");
    browser.upload("[name=graph]", &folder.path("edges.csv"));
    browser.upload("[name=columns]", &folder.path("people.csv"));
    browser.until(&format!(
        "$$('[name=attribute] option').length === 3 && {IDLE}"
    ));
    for (field, value) in [
        ("attribute", "age"),
        ("budget", "45"),
        ("runs", "10"),
        ("seed", "5"),
    ] {
        browser.set(&format!("[name={field}]"), value);
    }
    browser.click("#estimate");
    browser.until(IDLE);
    assert_eq!(browser.text("#problem"), "");
    let options = "edges.csv --attrs people.csv --budget 45 --seed 5";
    let methods = "auto,nbrw,rwrw,mhrw,uni,walk-estimate,walk-reject,rw,bfs";
    let line = format!("compare {options} --stat mean:age --runs 10 --method {methods}");
    browser.assert_shows(&folder.json(&line)[0], "mean:age");

    browser.show("walk-reject");
    let sample = folder.text(&format!(
        "sample {options} --method walk-reject --events events.json"
    ));
    let log: Value =
        serde_json::from_slice(&std::fs::read(folder.path("events.json")).unwrap()).unwrap();
    let events = log["events"].as_array().unwrap();
    let assert_counts = |browser: &mut Chromium| {
        let time = browser.eval("$('#time').valueAsNumber").as_u64().unwrap() as usize;
        let count = |key: &str, value: Value| {
            events[..time]
                .iter()
                .filter(|event| event[key] == value)
                .count()
        };
        let counts = browser.described("#counts");
        assert_eq!(
            counts["requests"],
            count("event", json!("fetched")).to_string()
        );
        assert_eq!(
            counts["accepted"],
            format!(
                "{} of {}",
                count("accepted", json!(true)),
                count("event", json!("candidate"))
            )
        );
        time
    };
    browser.set("#time", "0");
    let opening = browser.eval("$('#canvas').toDataURL()");
    browser.set("#speed", "10");
    browser.click("#play");
    browser.until("$('#time').valueAsNumber >= 3 && ($('#play').click(), true)");
    let paused = assert_counts(&mut browser);
    browser.eval("new Promise((done) => setTimeout(done, 300))");
    assert!(assert_counts(&mut browser) == paused && paused < events.len());
    assert_ne!(browser.eval("$('#canvas').toDataURL()"), opening);
    browser.set("#speed", "1000");
    browser.click("#play");
    browser.until("$('#play').textContent === 'Play'");
    assert_eq!(assert_counts(&mut browser), events.len());

    let (graph, tips) = (
        generate::barabasi_albert(60, 2, 1).unwrap(),
        browser.hover_all(),
    );
    for tip in &tips {
        let name = tip["node"].as_str().unwrap();
        let node: u32 = name[1..].strip_prefix(MARKUP).unwrap().parse().unwrap();
        assert_eq!(
            tip["degree"],
            graph.list(walkest::graph::NodeId(node)).len().to_string()
        );
        assert_eq!(
            (&tip["age"], &tip[MARKUP]),
            (&json!((20 + node).to_string()), &json!(MARKUP))
        );
        let is_judged = events.iter().any(|event| {
            event["event"] == "candidate"
                && log["ids"][event["node"].as_u64().unwrap() as usize] == name
        });
        assert_eq!(
            tip["state"] == "accepted" || tip["state"] == "refused",
            is_judged,
            "{tip}"
        );
        let is_drawn = sample.contains(&format!("'{name},"));
        assert_eq!(
            [
                tip["state"] == "accepted",
                tip["weight"] != "not in the sample"
            ],
            [is_drawn; 2],
            "{tip}"
        );
    }
    assert!(tips.len() > 20 && tips.iter().any(|tip| tip["state"] == "accepted"));

    let downloads =
        json!({"behavior": "allow", "downloadPath": folder.path(""), "eventsEnabled": true});
    browser.call("Browser.setDownloadBehavior", downloads);
    browser.click("#row-walk-reject button");
    browser.wait_for(|message| message["params"]["state"] == "completed");
    assert_eq!(
        std::fs::read_to_string(folder.path("walk-reject-sample.csv")).unwrap(),
        sample
    );
    browser.assert_clean();
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_saved_page_needs_nothing_else() {
    let (folder, mut browser) = (files(), Chromium::start());
    let categories = format!("distribution:{}", MARKUP.replace(' ', "_"));
    for (options, other) in [
        ("edges.csv --attrs people.csv --budget 45", &*categories),
        ("social:5000 --budget 300", "nodes"),
    ] {
        let line =
            format!("compare {options} --stat mean:age --stat {other} --runs 3 --html report.html");
        let comparison = &folder.json(&line)[0];
        browser.open(&format!("file://{}", folder.path("report.html").display()));
        browser.until("$('#stage').ariaBusy === 'false'");
        browser.assert_shows(comparison, "mean:age");
        browser.set("#statistic", other);
        for run in comparison["methods"].as_array().unwrap() {
            browser.show(run["method"].as_str().unwrap());
            assert_eq!(
                browser.described("#counts")["requests"],
                run["requests"].to_string()
            );
        }
        assert_eq!(
            browser.eval("performance.getEntriesByType('resource').length"),
            0
        );
        browser.assert_clean();
    }
}
