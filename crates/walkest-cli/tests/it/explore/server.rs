use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::{Value, json};

use super::Explorer;
use crate::support::Folder;

impl Explorer {
    /// The status and the body of the answer to a request with these lines at its head.
    fn send(&self, head: &[&str], body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{}\r\nConnection: close\r\n\r\n", head.join("\r\n"));
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (
            head.split(' ').nth(1).unwrap().parse().unwrap(),
            body.into(),
        )
    }

    fn post_with(&self, path: &str, header: &str, body: &[u8]) -> (u16, String) {
        let line = format!("POST /{path} HTTP/1.1");
        let (host, length) = (
            format!("Host: {}", self.host),
            format!("Content-Length: {}", body.len()),
        );
        self.send(&[&line, &host, &length, header], body)
    }

    /// Posts as the page does.
    pub(super) fn post(&self, path: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        self.post_with(
            path,
            &format!("Origin: http://{}", self.host),
            body.as_ref(),
        )
    }

    /// The id of the graph that was named on the command line.
    fn given(&self) -> u64 {
        let (_, page) = self.send(&["GET / HTTP/1.1", &format!("Host: {}", self.host)], b"");
        let data = page.split(r#"id="data">"#).nth(1).unwrap();
        let data: Value = serde_json::from_str(data.split('<').next().unwrap()).unwrap();
        data["given"]["id"].as_u64().unwrap()
    }
}

fn order(explorer: &Explorer, stat: &str, budget: u64) -> String {
    let methods = [
        "auto",
        "nbrw",
        "rwrw",
        "mhrw",
        "uni",
        "walk-estimate",
        "walk-reject",
        "rw",
        "bfs",
    ];
    json!({"job": 1, "graph": explorer.given(), "stat": stat, "methods": methods, "budget": budget, "runs": 2, "chains": 1, "seed": 3, "reveal": "ids"}).to_string()
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let explorer = Explorer::start(&Folder::with(&[]), "");
    let port = explorer.host.strip_prefix("127.0.0.1:").unwrap();
    for (host, status) in [
        (format!("Host: 127.0.0.1:{port}"), 200),
        (format!("Host: LOCALHOST:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: localhost.example:{port}"), 403),
        ("Host: 127.0.0.1".into(), 403),
        ("Accept: */*".into(), 403),
    ] {
        assert_eq!(
            explorer.send(&["GET / HTTP/1.1", &host], b"").0,
            status,
            "{host}"
        );
    }
    let star = br#"{"generator":"star:4"}"#;
    assert_eq!(explorer.post("graph", star).0, 200);
    for header in [
        "Origin: http://other.example",
        "Origin: null",
        "Origin: http://127.0.0.1",
        "Sec-Fetch-Site: cross-site",
    ] {
        assert_eq!(explorer.post_with("graph", header, star).0, 403, "{header}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_and_the_server_goes_on() {
    let folder = Folder::with(&[("edges.txt", "1 2\n")]);
    let explorer = Explorer::start(&folder, "star:4");
    let (host, length) = (
        format!("Host: {}", explorer.host),
        format!("Content-Length: {}", 65 << 20),
    );
    let oversized = explorer.send(&["POST /graph HTTP/1.1", &host, &length], b"");
    for ((status, message), expected, cause) in [
        (oversized, 413, "64 MiB"),
        (
            explorer.post("graph", r#"{"generator":"hypercube:23"}"#),
            400,
            "limit of 5000000 nodes",
        ),
        // What the page sends is never taken for a path.
        (
            explorer.post("graph", r#"{"generator":"edges.txt"}"#),
            400,
            "the generators are",
        ),
        (
            explorer.post("graph", "{\"graph\":\"a.txt\",\"graph_bytes\":6}\n1 2\n3\n"),
            400,
            "a.txt, line 2",
        ),
        (
            explorer.post("estimate", order(&explorer, "mean:degree", 1_000_000)),
            400,
            "from 1 to 100000",
        ),
        (
            explorer.post("estimate", order(&explorer, "mean:age", 10)),
            400,
            "the columns are degree",
        ),
    ] {
        assert!(
            status == expected && message.contains(cause),
            "{status}: {message}"
        );
    }
    assert_eq!(
        explorer
            .post("estimate", order(&explorer, "mean:degree", 10))
            .0,
        200
    );
}

#[test]
fn a_report_holds_the_commands_figures_and_samples() {
    let folder = Folder::with(&[]);
    // One graph is drawn whole and the other in part. A budget of 1 gives next to no sample.
    for (graph, budget) in [
        ("barbell:6,2", 10),
        ("barbell:6,2", 1),
        ("social:3000", 150),
    ] {
        let explorer = Explorer::start(&folder, graph);
        let (_, report) = explorer.post("estimate", order(&explorer, "median:degree", budget));
        let report: Value = serde_json::from_str(&report).expect(&report);
        let options = format!("{graph} --budget {budget} --seed 3");
        let methods = "auto,nbrw,rwrw,mhrw,uni,walk-estimate,walk-reject,rw,bfs";
        let line = format!("compare {options} --stat median:degree --runs 2 --method {methods}");
        assert_eq!(report["comparison"], folder.json(&line)[0]);
        for portrait in report["portraits"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|_| budget > 100)
        {
            let method = portrait["method"].as_str().unwrap();
            assert_eq!(
                portrait["sample"],
                folder.text(&format!("sample {options} --method {method}"))
            );
        }
    }
}
