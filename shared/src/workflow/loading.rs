//! How a form got its values in the demonstration, which tells a record that has none from one whose values
//! are yet to come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::is_default;

/// Tells one value of a field from another, and is too short to give the value away.
pub type Fingerprint = u16;

/// The fingerprint of an empty field.
pub const EMPTY: Fingerprint = 0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Loading {
    /// Whether the values came with the page, which had fetched nothing by script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_once: bool,
    /// How many notices and errors the page showed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub messages: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arrivals: Vec<Arrival>,
}

/// Values that the site put into a form together, after it had drawn the fields.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Arrival {
    /// How long they took. 0 if they were too quick to time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after_ms: u32,
    /// What each of the fields held until then.
    pub placeholders: BTreeMap<String, Vec<Fingerprint>>,
}
