//! What Mimic asks about a workflow, and what each answer does.

use serde::{Deserialize, Serialize};

use crate::date::DateOrder;
use crate::run::{Resemblance, Ruling};
use crate::template::Template;
use crate::workflow::{Condition, Conflict, StepId};

/// A question in `mimic questions --json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct OpenQuestion {
    pub id: String,
    /// From 1.
    pub step: usize,
    pub text: String,
    pub options: Vec<Choice>,
    /// How many of the rows that Mimic knows wait for the answer.
    pub rows: usize,
    /// If the person may also answer in words of their own, the decision that takes those as its `text`.
    pub own_words: Option<Decision>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Choice {
    pub id: String,
    pub text: String,
    /// What it would do for up to three real rows.
    pub examples: Vec<String>,
    /// Whether a model proposed it.
    pub suggested: bool,
    pub decision: Decision,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "about", rename_all = "snake_case", deny_unknown_fields)]
pub enum Decision {
    /// What a step enters or picks.
    Value { step: StepId, value: Template },
    /// When each of these steps is taken.
    When { steps: Vec<(StepId, Vec<Condition>)> },
    /// The site's word for a cell.
    Meaning { step: StepId, cell: String, text: String },
    /// The decimal mark of cells that read two ways, in a column whose other cells have the marks `beside`.
    SheetPoint { input: String, beside: String, point: char },
    /// The decimal mark that the site takes.
    SitePoint { input: String, point: char },
    /// How a demonstrated date was meant.
    Dates { input: String, order: DateOrder },
    /// Whether every row is to change the same record.
    SameRecord { is_meant: bool },
    /// Whether the rows that a run has held for this reason are finished ones. It makes no version.
    HeldRows { run: String, resembling: Resemblance, ruling: Ruling },
    /// Which of two computers' edits stand.
    Conflict { conflict: Conflict, takes_other: bool },
}
