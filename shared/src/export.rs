//! Versions, and the file that carries them between machines.

use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::workflow::{StepId, Workflow};

/// The `kind` of every export.
pub const KIND: &str = "mimic-workflows";
/// The newest format that this release reads, and the one it writes.
pub const FORMAT: u32 = 1;

/// Workflows with their whole histories. It holds no secret, cookie, run data or script.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub kind: String,
    pub format: u32,
    pub workflows: Vec<History>,
    /// SHA-256 of `workflows` as compact JSON with sorted keys, which shows damage that still parses.
    pub checksum: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct History {
    /// A UUID. It stays the same through renaming, re-teaching and import.
    pub id: String,
    pub name: String,
    /// The id of the version in use.
    pub head: String,
    /// Oldest first; a version comes after its parents.
    pub versions: Vec<Version>,
}

/// Immutable once saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Version {
    /// Computed once, when the version is made, and never again.
    pub id: String,
    pub parents: Vec<String>,
    /// RFC 3339, in UTC.
    pub created: String,
    pub cause: Cause,
    /// Why the version exists, in a sentence.
    pub reason: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heals: Vec<Heal>,
    pub workflow: Workflow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Taught,
    Annotated,
    Healed,
    Edited,
    Rollback,
    Merged,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Heal {
    pub step: StepId,
    pub by: Healer,
    pub from: String,
    pub to: String,
    pub confidence: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Healer {
    Local,
    Trial,
    Model,
    Person,
}
