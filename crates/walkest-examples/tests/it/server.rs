//! A server on loopback, whose answers a test can meddle with.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use url::Url;

use crate::world::World;

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: String,
    /// Whether the connection breaks halfway through the body.
    pub(crate) cut: bool,
}

impl Response {
    pub(crate) fn new(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.to_string(),
            cut: false,
        }
    }

    pub(crate) fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

/// A request, as the server saw it.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    /// How many came before it.
    pub(crate) number: usize,
    /// The path and query.
    pub(crate) target: String,
    pub(crate) token: Option<String>,
    pub(crate) time: SystemTime,
    /// Whether it asked for a page of a list or for a lookup, and got the API's true answer.
    pub(crate) paged: bool,
}

/// Leaves a request unanswered for good.
pub(crate) fn never_answer() -> ! {
    loop {
        thread::park();
    }
}

/// Turns the true answer to a request into the one that is sent.
type Meddler = dyn Fn(&Hit, Response) -> Response + Send + Sync;

pub(crate) struct Server {
    pub(crate) address: Url,
    pub(crate) world: World,
    meddle: Box<Meddler>,
    hits: Mutex<Vec<Hit>>,
    arrived: Condvar,
}

impl Server {
    pub(crate) fn new(size: usize) -> Arc<Self> {
        Self::meddling(size, |_, response| response)
    }

    pub(crate) fn meddling(
        size: usize,
        meddle: impl Fn(&Hit, Response) -> Response + Send + Sync + 'static,
    ) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Arc::new(Self {
            address: format!("http://{}", listener.local_addr().unwrap())
                .parse()
                .unwrap(),
            world: World::new(size),
            meddle: Box::new(meddle),
            hits: Mutex::default(),
            arrived: Condvar::new(),
        });
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = shared.clone();
                // A connection fails when its client is killed, which the tests do.
                thread::spawn(move || server.talk(stream).ok());
            }
        });
        server
    }

    pub(crate) fn hits(&self) -> Vec<Hit> {
        self.hits.lock().unwrap().clone()
    }

    /// The pages and lookups served so far, in order.
    pub(crate) fn pages(&self) -> Vec<String> {
        let pages = self.hits().into_iter().filter(|hit| hit.paged);
        pages.map(|hit| hit.target).collect()
    }

    /// Returns once the requests so far are as `enough` wants them.
    pub(crate) fn wait_for(&self, enough: impl Fn(&[Hit]) -> bool) {
        let (hits, patience) = (self.hits.lock().unwrap(), Duration::from_secs(60));
        let waited = self
            .arrived
            .wait_timeout_while(hits, patience, |hits| !enough(hits));
        assert!(!waited.unwrap().1.timed_out(), "the requests never came");
    }

    /// Answers the requests of one connection.
    pub(crate) fn talk(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let mut lines = stream.by_ref().lines();
            let Some(first) = lines.next().transpose()? else {
                return Ok(());
            };
            let target = first.split(' ').nth(1).unwrap_or("/").to_owned();
            let (mut token, mut sent) = (None, Vec::new());
            while let Some(line) = lines.next().transpose()?.filter(|line| !line.is_empty()) {
                let bearer = line.strip_prefix("authorization: Bearer ");
                token = token.or(bearer.map(str::to_owned));
                if let Some(length) = line.strip_prefix("content-length: ") {
                    sent.resize(length.parse().unwrap(), 0);
                }
            }
            stream.read_exact(&mut sent)?;
            let url = self.address.join(&target).unwrap();
            let truth = self.answer(&url, str::from_utf8(&sent).unwrap());
            let (status, body) = (truth.status, truth.body.clone());
            let mut hits = self.hits.lock().unwrap();
            let (number, time) = (hits.len(), SystemTime::now());
            let hit = Hit {
                number,
                target,
                token,
                time,
                paged: false,
            };
            hits.push(hit.clone());
            drop(hits);
            self.arrived.notify_all();

            let response = (self.meddle)(&hit, truth);
            let true_answer = !response.cut && response.status == status && response.body == body;
            self.hits.lock().unwrap()[number].paged = true_answer && is_paid(&hit.target);
            let mut text = format!("HTTP/1.1 {} \r\n", response.status);
            for (name, value) in &response.headers {
                text += &format!("{name}: {value}\r\n");
            }
            text += &format!(
                "Content-Length: {}\r\n\r\n{}",
                response.body.len(),
                response.body
            );
            if response.cut {
                return stream
                    .get_mut()
                    .write_all(&text.as_bytes()[..text.len() - 1]);
            }
            stream.get_mut().write_all(text.as_bytes())?;
        }
    }
}

/// Whether a target is that of a page or of a lookup.
fn is_paid(target: &str) -> bool {
    ["ollow", "accounts?id", "getProfiles", "/user/"]
        .iter()
        .any(|part| target.contains(part))
}
