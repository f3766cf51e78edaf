//! The Mimic host and command line.

#![warn(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "they panic when the reader has gone; use `print`"
)]

pub mod cli;
pub mod host;
pub mod import_export;
mod print;
pub mod report;
pub mod schema;
pub mod settings;
pub mod setup;
pub mod tools;
