//! What can be told about a run before its first click.

use serde::{Deserialize, Serialize};

use super::question::OpenQuestion;
use crate::run::Plan;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Forecast {
    /// Absent while a column is missing or a question is open.
    pub plan: Option<Plan>,
    pub mapping: Vec<Mapped>,
    pub dates: Vec<DateQuestion>,
    /// Those that some of the rows wait for.
    pub questions: Vec<OpenQuestion>,
    /// The first few of `problem_count`.
    pub problems: Vec<RowProblem>,
    pub problem_count: usize,
    /// How many of those rows won't run.
    pub halting: usize,
    /// The first rows that would run.
    pub preview: Vec<Preview>,
    /// How many more rows the daily cap allows today.
    pub left_today: Option<u32>,
}

/// The column that an input is read from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Mapped {
    pub input: String,
    pub column: Option<String>,
    /// Whether the names are only alike.
    pub guessed: bool,
}

/// A date that could be day-first or month-first, and its two readings in words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct DateQuestion {
    pub input: String,
    pub example: String,
    pub day_first: String,
    pub month_first: String,
    /// Whether it is about the demonstration, and not about this sheet.
    pub taught: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct RowProblem {
    /// The row's own number in the sheet.
    pub line: usize,
    pub message: String,
    /// Otherwise the row runs all the same.
    pub halts: bool,
}

/// A row's steps with its cells in them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Preview {
    pub line: usize,
    pub label: String,
    pub steps: Vec<String>,
}

/// What came of rehearsing the row that differs most from the demonstrated one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Readiness {
    Ready {
        line: usize,
        label: String,
    },
    /// Rows wait for answers, so none was tried.
    Asking {
        questions: Vec<OpenQuestion>,
    },
    Halted {
        line: usize,
        label: String,
        message: String,
    },
    /// No other row is left to do, or the task is not one to rehearse unasked.
    Untried,
}
