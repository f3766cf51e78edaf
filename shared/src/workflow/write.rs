//! A demonstrated write, as the request guard knows it.

use serde::{Deserialize, Serialize};

use super::StepId;
use crate::is_default;
use crate::template::Template;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Write {
    /// Empty when the demonstration sent nothing that Mimic could see.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requests: Vec<RequestShape>,
    /// Earlier steps whose values must still be in their fields.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: Vec<StepId>,
    /// Text that appeared afterwards. Advisory.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confirmations: Vec<Template>,
    /// Whether the control went away, or its form was cleared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clears: bool,
}

/// A kind of request, whatever record it is about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub method: String,
    pub origin: usize,
    /// `*` stands for a segment that varies.
    pub path: String,
    /// The GraphQL or RPC operation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub operation: Option<String>,
}

/// The demonstrated write, which each row's own request is compared with before it leaves the browser.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct RequestShape {
    pub route: Route,
    /// The fields that could be explained. Any other never mismatches.
    pub fields: Vec<RequestField>,
    /// How the server answered when it accepted the write.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// The path it redirected to, with `*` for segments that vary.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redirect: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden_ids: Option<HiddenIds>,
}

/// Ids that name the record but that the page never shows. All that is known of them is that another record
/// has others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct HiddenIds {
    pub fields: Vec<String>,
    /// The inputs that say which record it is.
    pub record: Template,
    /// Digests of the demonstration's ids and record.
    pub demonstrated: (String, String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct RequestField {
    pub name: String,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "is", rename_all = "snake_case", deny_unknown_fields)]
pub enum Meaning {
    Input {
        value: Template,
    },
    /// An id found on the record or option that `step` matched, at one of `places`.
    Reference {
        step: StepId,
        places: Vec<String>,
        /// The demonstrated value, when the likeness may have been chance and the field a constant.
        #[serde(default, skip_serializing_if = "is_default")]
        or: Option<String>,
    },
    /// The state of the box or switch that `step` sets. It is compared only where it is sent as a yes or a no.
    Tick {
        step: StepId,
    },
    /// Names the act, as in `action=save`.
    Constant {
        value: String,
    },
    /// What pressing the control of `step` seems to have put there, as in `status=paid`. It is compared only while a stand-in
    /// for that control is on trial. Without a value, it is the button's own label, and only has to be sent.
    Echo {
        step: StepId,
        value: Option<String>,
    },
}
