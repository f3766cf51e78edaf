//! Which steps a row takes, and how often.

use serde::{Deserialize, Serialize};

use super::StepId;
use crate::is_default;
use crate::template::{Template, Values};
use crate::text::same_cell;

/// A step is taken only if all of its conditions hold. `not` turns one round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Condition {
    /// Part of signing in: skipped when the site doesn't ask.
    SignedOut,
    /// Skipped when a cell that it uses is empty.
    Filled,
    /// Taken only when the step after it finds its control missing or covered.
    Needed,
    /// Taken by one row of a run.
    Once,
    /// Leads from one line or value to the next, so the last one does without.
    Between,
    /// The cell is this value, or else isn't empty.
    Cell {
        input: String,
        #[serde(default, skip_serializing_if = "is_default")]
        is: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        not: bool,
    },
    /// The page shows these words.
    Says {
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        not: bool,
    },
    /// The page has the control of that step.
    Offered {
        step: StepId,
        #[serde(default, skip_serializing_if = "is_default")]
        not: bool,
    },
}

/// Neighbouring steps with the same one are repeated together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Each {
    /// For each of the rows that make up the record.
    Line,
    /// For each value in this input's cell.
    Value(String),
}

/// Which of the lines' controls belongs to the line in hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Line {
    /// The one that was just added.
    Last,
    /// The page has blank lines, and the first line goes into this one.
    At(usize),
}

/// A row that its own table shows as finished.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Finished {
    pub column: String,
    /// Empty stands for any value.
    pub value: String,
}

/// A file that a step yields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct SavedFile {
    /// Without its extension.
    pub name: Template,
    pub extension: String,
}

impl Condition {
    /// Whether a row with these cells meets it. `None` if it isn't about a cell.
    pub fn is_met_by(&self, cells: &Values) -> Option<bool> {
        let Self::Cell { input, is, not } = self else { return None };
        let cell = cells.get(input).map_or("", String::as_str);
        Some(*not != is.as_ref().map_or(!cell.is_empty(), |value| same_cell(cell, value)))
    }

    /// The input that it looks at.
    pub fn input(&self) -> Option<&str> {
        if let Self::Cell { input, .. } = self { Some(input) } else { None }
    }
}
