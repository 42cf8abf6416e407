//! The page as one HTML document that loads nothing else, whether it is served or saved.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("assets/style.css");
const FORM: &str = include_str!("assets/form.html");
const REPORT: &str = include_str!("assets/report.html");

/// The scripts that show a report. They share one scope with the one that starts the page.
const SCRIPTS: &str = concat!(
    include_str!("assets/dom.js"),
    include_str!("assets/layout.js"),
    include_str!("assets/timeline.js"),
    include_str!("assets/drawing.js"),
    include_str!("assets/player.js"),
    include_str!("assets/advice.js"),
    include_str!("assets/report.js"),
);

/// The scripts of the form, of which the last starts the page.
const FORM_SCRIPTS: &str = concat!(
    include_str!("assets/jobs.js"),
    include_str!("assets/address.js"),
    include_str!("assets/form.js"),
);

/// A page, and the content security policy that it states.
pub(super) struct Document {
    pub(super) html: String,
    pub(super) policy: String,
}

impl Document {
    /// The page with its form, which offers these choices and talks to the server.
    pub(super) fn served(choices: &impl Serialize) -> io::Result<Self> {
        Self::new(FORM, FORM_SCRIPTS, "'self'", choices)
    }

    /// The page that shows one report, and talks to nothing.
    pub(super) fn saved(report: &impl Serialize) -> io::Result<Self> {
        Self::new("", "showReport(pageData());\n", "'none'", report)
    }

    fn new(form: &str, start: &str, connect: &str, data: &impl Serialize) -> io::Result<Self> {
        // A browser hashes the text after it has turned CRLF into LF.
        let [script, style] =
            [&format!("{SCRIPTS}{start}"), STYLE].map(|text| text.replace('\r', ""));
        let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; img-src data:; \
             connect-src {connect}; base-uri 'none'; form-action 'none'; \
             require-trusted-types-for 'script'",
            hash(&script),
            hash(&style),
        );
        // With no `<` in it, no name in the data can end its element.
        let data = serde_json::to_string(data)?.replace('<', "\\u003c");
        let html = format!(
            include_str!("assets/page.html"),
            policy = policy,
            style = style,
            form = form,
            report = REPORT,
            data = data,
            script = script,
        );
        Ok(Self { html, policy })
    }
}
