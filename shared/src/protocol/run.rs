//! How a run is asked for, held and reported.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::library::Link;
use super::panel::Upload;
use crate::date::DateOrder;
use crate::run::{RowResult, Summary};
use crate::template::Values;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Rows {
    File {
        file: Upload,
    },
    /// One row, which always runs.
    Typed {
        values: Values,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct RunRequest {
    pub workflow: String,
    pub rows: Rows,
    pub options: RunOptions,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(default)]
pub struct RunOptions {
    pub here: bool,
    pub again: bool,
    pub dry_run: bool,
    pub no_heal: bool,
    pub attended: bool,
    pub yes: bool,
    /// From a recorded origin to the one to use instead.
    pub origins: Values,
    /// Where the files that rows name are, unless they have whole paths.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub folder: Option<String>,
    /// Where saved files go.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub downloads: Option<String>,
    /// The day that relative dates count from, as `YYYY-MM-DD`.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub today: Option<String>,
    /// From an input to the column that it is read from, if that has another name.
    pub columns: Values,
    /// By input, for columns whose dates read two ways.
    pub dates: BTreeMap<String, DateOrder>,
    /// How many rows to try. Resuming does the rest.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub limit: Option<usize>,
    /// How many tabs work at once.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub tabs: Option<usize>,
    /// Which part of the sheet to do, from 1, and of how many.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub shard: Option<(u32, u32)>,
    /// Whether it works in a window of its own, and not in the active tab.
    #[cfg_attr(feature = "schema", ts(optional))]
    pub window: Option<bool>,
    /// Whether it takes pictures of its steps although nobody attends it.
    #[serde(skip)]
    #[cfg_attr(feature = "schema", ts(skip))]
    pub pictures: bool,
    /// Whether the clock started it, perhaps while somebody is typing into the sheet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", ts(skip))]
    pub scheduled: bool,
}

/// Whether a run may take its next step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    #[default]
    Free,
    Paused,
    /// It may take one, and is then paused.
    OneStep,
}

/// A run in `mimic report --json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Report {
    pub workflow: String,
    pub started: String,
    pub running: bool,
    #[serde(default)]
    pub workflow_id: String,
    /// Whether it was asked to try only some rows, and hasn't been resumed.
    #[serde(default)]
    pub trial: bool,
    /// The run that it undoes.
    #[serde(default)]
    pub undoes: Option<String>,
    /// The sheet, if it can be read again.
    #[serde(default)]
    pub link: Option<Link>,
    pub summary: Summary,
    /// While the run is going, only the rows that have a result.
    pub rows: Vec<ReportRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct ReportRow {
    #[serde(flatten)]
    pub result: RowResult,
    /// The row's own number in the sheet.
    pub line: usize,
    /// The values that say which record it is.
    pub label: String,
}
