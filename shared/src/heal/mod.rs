//! The judgements of healing that need no page and no model.

pub mod choice;
pub mod meaning;
pub mod notice;
pub mod score;
pub mod surroundings;
