//! Starting the examples, and reading what they print.

use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use indicatif::ProgressBar;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkest::Survey;
use walkest_examples::{Api, Client, Source};

use crate::server::Server;

pub(crate) const MASTODON: &str = env!("CARGO_BIN_EXE_mastodon");
pub(crate) const BLUESKY: &str = env!("CARGO_BIN_EXE_bluesky");
pub(crate) const GITHUB: &str = env!("CARGO_BIN_EXE_github");

/// An API on `server`, for a test that makes its own requests.
pub(crate) fn source<A: Api>(server: &Server, rate: f64) -> Source<A> {
    let client = Client::new(&server.address, rate, ProgressBar::hidden()).unwrap();
    Source::new(client, "user0", rate)
}

/// A running example. A test that fails does not leave it behind.
pub(crate) struct Process(Option<Child>);

impl Process {
    /// Starts `command` with this token and no other, and with no password but the test's own.
    pub(crate) fn start(mut command: Command, token: &str) -> Self {
        command.envs(["MASTODON_TOKEN", "BLUESKY_TOKEN", "GITHUB_TOKEN"].map(|name| (name, token)));
        for name in ["RUST_BACKTRACE", "BLUESKY_HANDLE", "BLUESKY_PASSWORD"] {
            if command.get_envs().all(|(given, _)| given != name) {
                command.env_remove(name);
            }
        }
        Self(Some(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        ))
    }

    pub(crate) fn end(mut self) -> Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }

    /// Waits for it to succeed, and returns what it printed.
    #[track_caller]
    pub(crate) fn succeeds(self) -> String {
        let output = self.end();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Waits for it to fail with an error that holds `words`, and never the token `secret`.
    #[track_caller]
    pub(crate) fn fails_with(self, words: &str) {
        let output = self.end();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && error.contains(words) && !error.contains("secret"),
            "{output:?}"
        );
    }

    /// Kills it with no chance to clean up.
    pub(crate) fn kill(mut self) {
        let child = self.0.as_mut().unwrap();
        assert_eq!(child.try_wait().unwrap(), None, "it had already ended");
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let order = format!("kill -{name} {}", self.0.as_ref().unwrap().id());
        assert!(
            Command::new("sh")
                .args(["-c", &order])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

/// An example, and a folder for its checkpoint.
pub(crate) struct Crawler {
    program: &'static str,
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Crawler {
    pub(crate) fn new(program: &'static str) -> Self {
        Self {
            program,
            folder: TempDir::new().unwrap(),
            variables: Vec::new(),
        }
    }

    pub(crate) fn variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub(crate) fn checkpoint(&self) -> PathBuf {
        self.folder.path().join("saved")
    }

    /// `arguments` begins with the start.
    pub(crate) fn start(&self, server: &Server, token: &str, arguments: &str) -> Process {
        self.start_at(server.address.as_str(), token, arguments)
    }

    pub(crate) fn start_at(&self, address: &str, token: &str, arguments: &str) -> Process {
        let mut command = Command::new(self.program);
        command
            .current_dir(&self.folder)
            .envs(self.variables.clone())
            .arg(address)
            .args(arguments.split(' '));
        for (option, value) in [("--rate", "20000"), ("--checkpoint", "saved")] {
            if !arguments.contains(option) {
                command.args([option, value]);
            }
        }
        Process::start(command, token)
    }

    pub(crate) fn saved<P: DeserializeOwned>(&self) -> Survey<String, P> {
        let bytes = std::fs::read(self.checkpoint()).unwrap();
        let survey = bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
        Survey::restore(survey).unwrap()
    }
}

/// The value, low end and high end printed for the figure `name`.
pub(crate) fn figure(output: &str, name: &str) -> [f64; 3] {
    let line = output.lines().find_map(|line| line.strip_prefix(name));
    let words = line.expect(output).split([' ', ')']);
    let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).take(3).collect();
    numbers.try_into().expect(output)
}
