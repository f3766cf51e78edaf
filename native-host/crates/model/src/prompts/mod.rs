//! What Mimic asks a model, and what it accepts of the answers.

mod annotate;

pub mod discover;
mod evidence;
mod excerpt;
mod pick;

pub use annotate::{Annotated, annotate};
pub use excerpt::Mask;
pub use pick::{Pick, pick, pick_by_sight};
