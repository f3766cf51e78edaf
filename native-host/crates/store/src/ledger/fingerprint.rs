//! A row without its text.
//!
//! It has a digest of every column, not only of those in use when it was written. So it can be compared on
//! whichever columns the workflow uses today.

use std::borrow::Cow;
use std::collections::BTreeMap;

use mimic_shared::number::Number;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::{columns, typos};
use crate::job::Job;

/// The digest of an empty cell.
pub const BLANK: u64 = 0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    pub cells: BTreeMap<String, u64>,
    /// The inputs in use at the time, sorted.
    pub inputs: Vec<String>,
    /// How many rows above it had the same values for those.
    pub occurrence: usize,
    /// By input, what tells a typo from another value.
    #[serde(default)]
    pub sketches: BTreeMap<String, u64>,
    #[serde(default)]
    pub place: Place,
    /// The unused columns in which it has an id or a date.
    #[serde(default)]
    pub labels: Vec<String>,
    /// The columns whose digests never leave this computer.
    #[serde(default)]
    pub private: Vec<String>,
}

/// Where a row stood in its sheet.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    /// Digests of the records above and below it. Blank where there is none.
    pub beside: [u64; 2],
}

pub fn short_hash(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

pub fn digest(cell: &str) -> u64 {
    let cell = cell.trim();
    if cell.is_empty() {
        return BLANK;
    }
    if cell.is_ascii() { short_hash(cell) } else { short_hash(&cell.nfc().collect::<String>()) }
}

/// A spreadsheet program saves `1,250.50` again as `1250.5`.
pub fn plain(cell: &str) -> Cow<'_, str> {
    let number =
        Some(cell).filter(|cell| !cell.trim().contains(' ')).and_then(|cell| Number::parse(cell, '.'));
    number.map_or(cell.into(), |number| number.write('.', None, 0).into())
}

/// Of the job's row number `row`, from 1. The lines of one record are alike, so that they stand or fall together.
/// `None` if the sheet has no such column, and the workflow doesn't use it.
pub fn cell_digest(job: &Job, row: usize, name: &String) -> Option<u64> {
    let own = &job.rows[row - 1];
    if let Some(withheld) = own.withheld.get(name) {
        return Some(*withheld);
    }
    // In a key, `1.10` is not `1.1`.
    let is_key = job.keys.contains(name);
    let cell_of = |line: usize| {
        job.rows[line - 1].values.get(name).map(|cell| if is_key { cell.into() } else { plain(cell) })
    };
    let Some(cell) = cell_of(row) else { return job.inputs.contains(name).then_some(BLANK) };
    if own.group.is_none() {
        return Some(digest(&cell));
    }
    let mut cells: Vec<_> = job.lines(row).into_iter().filter_map(cell_of).collect();
    // It makes no difference whether the record's own cells are repeated on each line.
    if !job.line_inputs.contains(name) {
        let first = cells[0].clone();
        cells.retain(|cell| *cell != first && !cell.trim().is_empty());
        cells.insert(0, first);
    }
    Some(digest(&cells.join("\u{1f}")))
}

/// Tells where each of a job's rows stands.
pub struct Places<'a> {
    job: &'a Job,
    /// The inputs that aren't private throughout.
    public: Vec<&'a String>,
}

impl<'a> Places<'a> {
    pub fn of(job: &'a Job) -> Self {
        Self { job, public: job.inputs.iter().filter(|input| !job.is_private_column(input)).collect() }
    }

    /// `row` counts from 1.
    pub fn get(&self, row: usize) -> Place {
        let (job, lines) = (self.job, self.job.lines(row));
        let neighbour = |row: usize| {
            let Some(own) = row.checked_sub(1).and_then(|index| job.rows.get(index)) else { return BLANK };
            let public = self.public.iter().filter(|input| !own.has_private_cell(input));
            public.filter_map(|input| cell_digest(job, row, input)).fold(BLANK, u64::wrapping_add)
        };
        Place {
            line: job.rows[lines[0] - 1].line,
            beside: [lines[0] - 1, lines[lines.len() - 1] + 1].map(neighbour),
        }
    }
}

impl Fingerprint {
    /// Of the job's row number `row`, from 1.
    pub fn of(job: &Job, row: usize, occurrence: usize) -> Self {
        let own = &job.rows[job.lines(row)[0] - 1];
        let names = || own.values.keys().chain(&job.inputs);
        let (private, public): (Vec<_>, Vec<_>) = own.values.iter().partition(|(name, _)| {
            job.is_private_column(name)
                || job.lines(row).into_iter().any(|line| job.rows[line - 1].has_private_cell(name))
        });
        let (used, unused): (Vec<_>, Vec<_>) =
            public.into_iter().partition(|(name, _)| job.inputs.contains(name));
        let labels = unused.into_iter().filter(|(name, cell)| columns::is_label(name, cell));
        let mut inputs = job.inputs.clone();
        inputs.sort();
        inputs.dedup();
        Self {
            cells: names().filter_map(|name| Some((name.clone(), cell_digest(job, row, name)?))).collect(),
            inputs,
            occurrence,
            sketches: used.into_iter().map(|(name, cell)| (name.clone(), typos::sketch(cell))).collect(),
            place: Places::of(job).get(row),
            labels: labels.map(|(name, _)| name.clone()).collect(),
            private: private.into_iter().map(|(name, _)| name.clone()).collect(),
        }
    }
}
