//! The person's use of a page outside a demonstration.

pub mod handover;
pub mod highlight;
pub mod own_input;
pub mod pointing;
