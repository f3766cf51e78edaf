//! The Mimic host and command line.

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
pub mod prompts;
pub mod redactor;
mod remarks;
pub mod route;
pub mod schema;
pub mod sentence;
pub mod settings;
pub mod setup;
pub mod sheet;
pub mod store;
pub mod timetable;
pub mod tools;
