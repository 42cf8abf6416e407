//! Servers whose certificate only this machine trusts.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tempfile::NamedTempFile;

use crate::program::{BLUESKY, Crawler, Process};
use crate::server::Server;

type Stream = StreamOwned<ServerConnection, TcpStream>;

/// TLS on loopback, with a new certificate.
struct Tls {
    address: SocketAddr,
    certificate: NamedTempFile,
    connections: Arc<AtomicUsize>,
}

impl Tls {
    fn new(talk: impl Fn(Stream) -> io::Result<()> + Clone + Send + 'static) -> Self {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[allow(deprecated, reason = "for ring, which the clients under test use too")]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![made.cert.der().clone()], key.into());
        let (config, listener) = (
            Arc::new(config.unwrap()),
            TcpListener::bind("127.0.0.1:0").unwrap(),
        );
        let mut tls = Self {
            address: listener.local_addr().unwrap(),
            certificate: NamedTempFile::new().unwrap(),
            connections: Arc::default(),
        };
        (tls.certificate.write_all(made.cert.pem().as_bytes())).unwrap();
        let connections = tls.connections.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                let stream =
                    StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
                let talk = talk.clone();
                thread::spawn(move || talk(stream).ok());
            }
        });
        tls
    }

    fn file(&self) -> &str {
        self.certificate.path().to_str().unwrap()
    }
}

#[test]
fn the_machines_roots_are_trusted_and_a_server_that_cannot_be_connected_to_is_tried_once() {
    let server = Server::new(300);
    let tls = Tls::new(move |stream| server.talk(stream));
    let address = format!("https://{}", tls.address);
    let run = |crawler: &Crawler| crawler.start_at(&address, "", "user0 --budget 20");
    run(&Crawler::new(BLUESKY)).fails_with("cannot connect to");
    assert_eq!(tls.connections.load(Ordering::SeqCst), 1);
    run(&Crawler::new(BLUESKY).variable("SSL_CERT_FILE", tls.file())).succeeds();
}

#[test]
fn redis_can_be_behind_tls() {
    // A command is an array, and an empty array answers that no findings are filed.
    let tls = Tls::new(|stream| {
        let (mut stream, mut line) = (BufReader::new(stream), String::new());
        while stream.read_line(&mut line)? > 0 {
            if std::mem::take(&mut line).starts_with('*') {
                stream.get_mut().write_all(b"*0\r\n")?;
            }
        }
        Ok(())
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_workers"));
    command.args(["--redis", &format!("rediss://{}", tls.address), "merge"]);
    command.env("SSL_CERT_FILE", tls.file());
    Process::start(command, "").fails_with("no worker of this crawl has finished");
}
