//! Finds again what a step is about.

mod duplicates;
pub mod lists;
pub mod locate;
pub mod near_matches;
pub mod pager;
pub mod records;
pub mod selectors;
pub mod text_targets;
