//! The Mimic host and command line.

pub mod home;
