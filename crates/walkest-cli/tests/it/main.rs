//! Tests of the command and its readers.

mod command;
mod diagnose;
mod explore;
mod files;
mod offers;
mod read_graphs;
mod read_tables;
mod real_graphs;
mod samples;
mod study;
mod support;
mod walk;
