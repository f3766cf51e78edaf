//! What a run shows to those who weren't there. All of it has passed the redactor.

pub mod report;
pub mod sentry;
