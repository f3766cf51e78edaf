//! The Mimic host and command line.

#![warn(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "they panic when the reader has gone; use `print`"
)]

pub mod browser;
pub mod cli;
pub mod compile;
pub mod dates;
pub mod diff;
pub mod engine;
pub mod evaluation;
pub mod evidence;
pub mod foreign;
pub mod home;
pub mod host;
pub mod keychain;
pub mod model;
pub mod policy;
mod print;
pub mod prompts;
pub mod redactor;
pub mod schema;
pub mod sentence;
pub mod settings;
pub mod setup;
pub mod sheet;
pub mod store;
pub mod timetable;
pub mod tools;

pub use mimic_judge::route;
