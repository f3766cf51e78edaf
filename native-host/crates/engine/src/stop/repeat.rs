//! A row that has nothing to do, or that an earlier one stands in the way of.

use mimic_compile::questions::same_row;
use mimic_shared::run::{Reason, Resemblance, RowResult, Status};
use mimic_shared::text::clip;
use thiserror::Error;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum Repeat {
    #[error("{}", same_row::text(.0))]
    Resembles(Resemblance),
    #[error("It was done before, and its form shows nothing to overwrite.")]
    DoneBefore,
    #[error("The record holds these values already, so the site had nothing to save.")]
    Unchanged,
    #[error(
        "Its {0} is empty, so somebody may still be typing it. The schedule does the row once it is complete. If it is complete now, run it yourself."
    )]
    Unfinished(String),
    #[error(
        "{field} is \"{}\" now, and the run left \"{}\" there, so Mimic leaves this record alone. {}",
        clip(.now, 80),
        clip(.left, 80),
        if .now.is_empty() { "If the row added something, take that back on the site." } else { "It has been changed since." }
    )]
    ChangedSince { field: String, now: String, left: String },
    #[error("It can't be undone. {0}")]
    Irreversible(String),
}

impl Repeat {
    pub fn reason(&self) -> Reason {
        match self {
            Self::Resembles(_) | Self::Unfinished(_) => Reason::NeedsPerson,
            Self::DoneBefore | Self::Unchanged => Reason::NotRun,
            Self::ChangedSince { .. } => Reason::ValueMismatch,
            Self::Irreversible(_) => Reason::Irreversible,
        }
    }

    pub fn result(&self, row: usize) -> RowResult {
        let halted = RowResult::new(row, Status::Halted).because(self.reason(), self.to_string());
        match self {
            Self::DoneBefore | Self::Unchanged => {
                RowResult { status: Status::Skipped, reason: None, ..halted }
            }
            Self::Resembles(resemblance) => RowResult { resembles: Some(resemblance.clone()), ..halted },
            _ => halted,
        }
    }
}
