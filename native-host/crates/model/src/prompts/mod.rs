//! What Mimic asks a model, and what it accepts of the answers.

mod annotate;
mod binding;
pub mod discover;
mod excerpt;
mod pick;

pub use annotate::{Annotated, annotate};
pub use excerpt::Mask;
pub use pick::{Pick, pick, pick_by_sight};
