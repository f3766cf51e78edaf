//! Lists and tables as the content script reports them.

use serde::{Deserialize, Serialize};

use super::page::Handle;
use crate::record::RecordKey;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Pager {
    /// The control to press. Without one the list has been scrolled.
    pub handle: Option<Handle>,
    /// Changes when the list does.
    pub list: String,
}

/// An entry of a list, or a row of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Entry {
    pub cells: Vec<String>,
    /// Tells it from another with the same cells, and stays the same while the list scrolls.
    pub mark: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Entry>,
    /// Its rows, for turning its pages.
    pub key: RecordKey,
}
