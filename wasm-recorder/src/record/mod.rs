//! What the person does during a demonstration, as gestures.

pub mod capture;
pub mod hover;
pub mod kept_values;
pub mod late_values;
mod opening_key;
pub mod pointer;
pub mod target;
