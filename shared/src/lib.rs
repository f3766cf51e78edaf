//! Mimic's formats, protocol and matching rules. Nothing here does I/O, reads a clock or knows a DOM, so
//! it builds for the host and for the browser alike.

pub mod control;
pub mod date;
mod excerpt;
pub mod export;
pub mod format;
pub mod heal;
pub mod keys;
pub mod lexicon;
pub mod near;
pub mod number;
pub mod output;
pub mod pager;
pub mod protocol;
pub mod quoting;
pub mod record;
pub mod redact;
pub mod request;
pub mod run;
pub mod secret;
pub mod settings;
pub mod template;
pub mod text;
pub mod trace;
pub mod user_name;
pub mod wording;
pub mod workflow;

/// Keeps defaults out of serialized data, so that exports stay readable.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A status, reason or the like as events spell it. Empty for `None`.
pub fn wire_name(value: impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|json| json.as_str().map(str::to_owned)).unwrap_or_default()
}
