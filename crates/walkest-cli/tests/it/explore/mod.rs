//! The explorer's server, and its page in a browser.

#[cfg(unix)]
mod advice;
#[cfg(unix)]
mod chromium;
#[cfg(unix)]
mod controls;
#[cfg(unix)]
mod form;
#[cfg(unix)]
mod page;
mod server;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::support::Folder;

#[cfg(unix)]
const IDLE: &str = "$('#form')?.ariaBusy !== 'true' && $('#stage').ariaBusy !== 'true'";

/// A number as the page prints it.
#[cfg(unix)]
fn number(text: &str) -> f64 {
    text.replace(',', "").parse().expect(text)
}

#[cfg(unix)]
impl chromium::Chromium {
    /// Opens the page afresh with these settings in its address, and waits for its graph.
    fn visit(&mut self, explorer: &Explorer, settings: &str) {
        self.open("about:blank");
        self.open(&format!("http://{}/#{settings}", explorer.host));
        self.until(IDLE);
    }

    /// Presses Estimate, and waits for a report.
    fn estimate(&mut self) {
        self.click("#estimate");
        self.until(IDLE);
        assert_eq!(self.text("#problem"), "");
    }

    fn is_shown(&mut self, selector: &str) -> bool {
        self.eval(&format!(
            "$({selector:?}).checkVisibility({{visibilityProperty: true}})"
        )) == true
    }
}

/// A running `walkest explore`.
struct Explorer {
    process: Child,
    /// Its address and port.
    host: String,
}

impl Explorer {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("explore {options}"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut url)
            .unwrap();
        let host = url
            .trim_start_matches("http://")
            .trim_end()
            .trim_end_matches('/')
            .into();
        Self { process, host }
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
