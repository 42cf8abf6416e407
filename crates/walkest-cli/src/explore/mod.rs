//! The explorer: a page that replays a crawl and compares methods, served or saved as one file.
//!
//! A [`report::Report`] holds all that the page shows. The scripts in `assets` only draw it.

mod chart;
mod convergence;
mod cost;
mod document;
mod form;
mod http;
mod limits;
mod portrait;
mod replay;
mod report;
mod server;
mod subject;

pub(crate) use report::Study;
pub(crate) use server::Server;
