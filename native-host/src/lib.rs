//! The Mimic host and command line.

pub mod home;
pub mod model;
pub mod setup;
pub mod sheet;
pub mod store;
