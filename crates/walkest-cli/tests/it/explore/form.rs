//! The form: its address, its files and its jobs.

use serde_json::{Value, json};

use super::chromium::Chromium;
use super::{Explorer, IDLE};
use crate::support::Folder;

impl Chromium {
    /// The values of the fields that are in use.
    fn settings(&mut self) -> Value {
        self.eval("[...new FormData($('#form'))].filter(([, value]) => typeof value === 'string')")
    }

    fn reload(&mut self) {
        self.call("Page.reload", json!({}));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
        self.until(IDLE);
    }

    fn choose(&mut self, folder: &Folder, field: &str, file: &str) {
        self.eval(
            "window.changed = false; $('#form').addEventListener('change', () => (changed = true))",
        );
        self.upload(&format!("[name={field}]"), &folder.path(file));
        self.until(&format!("changed && {IDLE}"));
    }

    fn attributes(&mut self) -> Value {
        self.eval("$$('[name=attribute] option').map(({ value }) => value)")
    }
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn settings_come_back_from_the_address() {
    let (explorer, mut browser) = (Explorer::start(&Folder::with(&[]), ""), Chromium::start());
    browser.visit(&explorer, "");
    for (field, value) in [
        ("graph-nodes", "2,000"),
        ("aggregate", "share:COL=VALUE"),
        ("attribute", "bot"),
        ("wanted", "0"),
        ("runs", "2"),
    ] {
        browser.set(&format!("[name={field}]"), value);
        browser.until(IDLE);
    }
    browser.click("#methods [value=mhrw]");
    browser.estimate();
    assert!(browser.text("#about").contains(" 2,000 nodes"));
    let first = browser.settings();
    browser.set("[name=source]", "barbell");
    browser.set("[name=seed]", "7");
    browser.estimate();
    let second = browser.settings();
    assert_ne!(first, second);

    browser.eval("new Promise((done) => { onpopstate = () => done(); history.back(); })");
    browser.until(IDLE);
    assert_eq!(browser.settings(), first);
    assert!(browser.is_shown("#old"));
    browser.reload();
    assert_eq!(browser.settings(), first);
    browser.assert_clean();
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn files_are_kept_apart_and_their_faults_are_told_in_the_pages_words() {
    let folder = Folder::with(&[
        ("a.txt", "1 2\n2 3\n3 1\n"),
        ("b.csv", "key,left,right\n1,1,2\n2,2,3\n3,3,1\n"),
        ("people.csv", "id,age\n1,20\n2,30\n3,40\n"),
    ]);
    let (explorer, mut browser) = (Explorer::start(&folder, ""), Chromium::start());
    browser.visit(&explorer, "source=(upload)&runs=1&method=nbrw");
    browser.choose(&folder, "columns", "people.csv");
    browser.choose(&folder, "graph", "a.txt");
    assert_eq!(browser.attributes(), json!(["degree", "age"]));
    browser.click("#remove");
    browser.until(IDLE);
    assert_eq!(browser.attributes(), json!(["degree"]));
    browser.choose(&folder, "columns", "people.csv");
    browser.estimate();
    assert!(!browser.is_shown("#old"));

    for (file, advice) in [("people.csv", "Node columns"), ("b.csv", "Ends")] {
        browser.choose(&folder, "graph", file);
        let problem = browser.text("#problem");
        assert!(
            problem.contains(advice) && !problem.contains("--"),
            "{problem}"
        );
        assert!(browser.is_shown("#old"));
    }
    browser.set("[name=ends]", "left,right");
    browser.estimate();
    assert!(
        browser
            .text("#about")
            .starts_with("b.csv: 3 nodes, 3 edges.")
    );
    assert_eq!(browser.attributes(), json!(["degree"]));
    assert!(!browser.is_shown("#old"));
    browser.assert_clean();
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_tab_that_outlives_its_server_never_gets_anothers_graph() {
    let folder = Folder::with(&[]);
    let mut explorer = Explorer::start(&folder, "star:9");
    let (mut built_in, mut given) = (Chromium::start(), Chromium::start());
    built_in.visit(&explorer, "source=cycle&runs=1&method=nbrw");
    given.visit(&explorer, "runs=1&method=nbrw");
    let port = explorer.host.rsplit(':').next().unwrap().to_owned();
    drop(explorer);
    explorer = Explorer::start(&folder, &format!("complete:9 --port {port}"));
    assert_eq!(
        explorer.post("graph", r#"{"generator":"barbell:5"}"#).0,
        200
    );

    built_in.estimate();
    assert!(built_in.text("#about").starts_with("cycle:50"));
    given.click("#estimate");
    given.until(IDLE);
    assert!(given.text("#problem").contains("restarted") && !given.is_shown("#report"));
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_long_job_shows_progress_and_ends_when_cancelled_replaced_or_left() {
    let (explorer, mut browser) = (Explorer::start(&Folder::with(&[]), ""), Chromium::start());
    browser.visit(
        &explorer,
        "graph-nodes=100000&method=mhrw&runs=500&budget=10000",
    );
    let settings = browser.settings();
    // Each job's end is noted. One that was not cancelled would give a report.
    let start = |browser: &mut Chromium| {
        browser.eval(
            "window.ends = []; window.send ??= fetch;
             window.fetch = (path, options) => {
               const reply = send(path, path === 'estimate' ? { ...options, signal: null } : options);
               if (path === 'estimate') reply.then(({ status }) => status === 429 || ends.push(status));
               return reply;
             }",
        );
        browser.click("#estimate");
        browser.until("$('#progress').value > 0");
    };
    start(&mut browser);
    browser.click("#estimate");
    browser.until("ends.length === 1 && $('#progress').value > 0");
    assert!(browser.is_shown("#cancel"));
    browser.click("#cancel");
    browser.until(&format!("ends.length === 2 && {IDLE}"));
    assert_eq!(browser.eval("ends"), json!([400, 400]));
    assert!(browser.text("#problem").is_empty() && !browser.is_shown("#report"));

    start(&mut browser);
    browser.eval("const beacon = navigator.sendBeacon.bind(navigator);
        navigator.sendBeacon = (path, job) => { sessionStorage.job = job; return beacon(path, job); }");
    browser.reload();
    assert_eq!(browser.settings(), settings);
    let ask = "fetch('progress', { method: 'POST', body: sessionStorage.job }).then((reply) => reply.json())";
    // A job that ran to its end would have made at least the runs that were asked for.
    assert!(browser.eval(ask).as_f64().unwrap() < 0.5);
}
