//! The Mimic host and command line.

pub mod browser;
pub mod cli;
pub mod compile;
pub mod engine;
pub mod home;
pub mod host;
pub mod model;
pub mod prompts;
pub mod route;
pub mod sentence;
pub mod setup;
pub mod sheet;
pub mod store;
