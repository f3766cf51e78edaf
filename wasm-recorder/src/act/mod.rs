//! Gives the page input during a run.

pub mod aim;
pub mod dom_events;
