//! Controls that take more than a click or a text.

pub mod calendar;
pub mod drag;
pub mod editor;
pub mod slider;
pub mod tick;
