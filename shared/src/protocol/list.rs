//! Lists and tables as the content script reports them.

use serde::{Deserialize, Serialize};

use super::page::Handle;
use crate::record::RecordKey;
use crate::trace::References;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Pager {
    pub way: Option<Way>,
    /// What on the page shows that the list goes on, whether or not there is a way.
    pub sign: Option<String>,
    /// The page shows that others come before it.
    pub is_later_page: bool,
    /// Changes when the list does.
    pub list: String,
}

/// Something that changes when a list does, from its length and the marks of its first and last entries.
pub fn list_mark(shown: usize, top: &str, bottom: &str) -> String {
    format!("{shown}\n{top}\n{bottom}")
}

/// Whether, between two of its marks, a list has kept its start and got longer.
pub fn has_grown(before: &str, now: &str) -> bool {
    let shown = |mark: &str| mark.lines().next().and_then(|shown| shown.parse::<usize>().ok());
    shown(now) > shown(before) && now.lines().nth(1) == before.lines().nth(1)
}

/// How to get to the neighbouring part of a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS), ts(rename = "PagerWay"))]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Press(Handle),
    /// A select, and the option to choose.
    Choose(Handle, String),
    /// The list has been scrolled already.
    Scrolled,
}

/// An entry of a list, or a row of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Entry {
    pub cells: Vec<String>,
    /// Tells it from another with the same cells, and stays the same while the list scrolls.
    pub mark: String,
}

/// A record that has a row's key, and all that tells it from a namesake.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Match {
    pub text: String,
    pub references: References,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Entry>,
    /// Its rows, for turning its pages.
    pub key: RecordKey,
}
