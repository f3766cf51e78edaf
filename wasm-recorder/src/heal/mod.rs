//! What the host needs to know about a page that has changed.

pub mod candidates;
pub mod obstacle;
pub mod openers;
pub mod surroundings;
