//! Asks Claude one question and gets a typed answer. Prompts and schemas belong to the callers.

mod access;
mod catalog;
mod client;
mod enum_case;
mod error;
mod message;
mod retry;
mod usage;

pub use access::{Access, ForwardedAccess, forget_key, save_key};
pub use catalog::Purpose;
pub use client::{Answer, Client, Question};
pub use error::ModelError;
pub use usage::Usage;
