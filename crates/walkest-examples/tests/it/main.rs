//! Runs the examples as a user would, against servers on loopback.

mod apis;
mod manners;
mod program;
mod resume;
mod routes;
mod server;
mod skipping;
mod tls;
mod workers;
mod world;
