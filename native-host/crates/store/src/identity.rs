//! "The same row": which ledger entries are about which of today's rows.
//!
//! An entry has a digest of every column, not only of those in use when it was written. So it can be
//! compared on whichever columns the workflow uses today.

use std::collections::{BTreeMap, HashMap, HashSet};

use mimic_compile::dates;
use mimic_shared::date::{Date, ISO};
use mimic_shared::number::Number;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::job::Job;
use super::ledger::Entry;

/// A row without its text.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    cells: BTreeMap<String, u64>,
    /// The inputs in use at the time, sorted.
    inputs: Vec<String>,
    /// How many rows above it had the same values for those.
    pub occurrence: usize,
}

/// The digests of some of a row's cells.
type Projection = Vec<u64>;

const BLANK: u64 = 0;

fn digest(cell: &str) -> u64 {
    let cell = cell.trim();
    if cell.is_empty() {
        return BLANK;
    }
    if cell.is_ascii() { short_hash(cell) } else { short_hash(&cell.nfc().collect::<String>()) }
}

pub(super) fn short_hash(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn sorted(names: &[String]) -> Vec<String> {
    let mut names = names.to_vec();
    names.sort();
    names.dedup();
    names
}

/// The other ways in which an earlier run may have had this job's cells: a date before it was known how to read
/// it, or a name before it had an alias. By input, from the other digest to today's.
pub(super) struct Spellings(HashMap<String, HashMap<u64, u64>>);

impl Spellings {
    pub fn of(job: &Job) -> Self {
        let of_input = |input: &String| {
            let cells = || job.rows.iter().filter_map(|row| Some((row, row.values.get(input)?)));
            let mut others = HashMap::new();
            for (row, cell) in cells() {
                others.extend(
                    row.written(input)
                        .filter(|written| *written != cell)
                        .map(|written| (digest(written), digest(cell))),
                );
                if let Some((layout, date)) = job.date_layouts.get(input).zip(Date::parse(cell, ISO)) {
                    let unpadded = layout.replace("DD", "D").replace("MM/", "M/");
                    others.extend(
                        [layout, &unpadded].map(|layout| (digest(&date.write(layout)), digest(cell))),
                    );
                }
                let readings = dates::both_ways(cell)
                    .into_iter()
                    .flatten()
                    .map(|date| date.write(ISO))
                    .filter(|iso| iso != cell);
                others.extend(readings.map(|iso| (digest(&iso), digest(cell))));
            }
            if !others.is_empty() {
                let own: HashSet<u64> = cells().map(|(_, cell)| digest(cell)).collect();
                others.retain(|other, _| !own.contains(other));
            }
            (input.clone(), others)
        };
        Self(job.inputs.iter().map(of_input).collect())
    }
}

impl Fingerprint {
    /// Of the job's row number `row`, from 1. The lines of one record are alike, so that they stand or fall together.
    pub fn of(job: &Job, row: usize, occurrence: usize) -> Self {
        let values = &job.rows[row - 1].values;
        // A spreadsheet program saves `1,250.50` again as `1250.5`. In a key, `1.10` is not `1.1`.
        let plain = |name: &String, cell: &String| {
            let number =
                Number::parse(cell, '.').filter(|_| !job.keys.contains(name) && !cell.trim().contains(' '));
            number.map_or_else(|| cell.clone(), |number| number.write('.', None, 0))
        };
        let lines = job.lines(row);
        let whole = |name: &String| {
            let mut cells: Vec<String> = lines
                .iter()
                .filter_map(|line| job.rows[line - 1].values.get(name))
                .map(|cell| plain(name, cell))
                .collect();
            // It makes no difference whether the record's own cells are repeated on each line.
            if !job.line_inputs.contains(name) {
                let first = cells[0].clone();
                cells.retain(|cell| *cell != first && !cell.trim().is_empty());
                cells.insert(0, first);
            }
            (name.clone(), digest(&cells.join("\u{1f}")))
        };
        let mut cells: BTreeMap<_, _> = values.keys().map(whole).collect();
        cells
            .extend(job.inputs.iter().filter(|name| !values.contains_key(*name)).map(|n| (n.clone(), BLANK)));
        cells.extend(job.rows[row - 1].withheld.clone());
        Self { cells, inputs: sorted(&job.inputs), occurrence }
    }

    pub fn digest_of(&self, name: &str) -> u64 {
        self.cells.get(name).copied().unwrap_or(BLANK)
    }

    pub fn respell(&mut self, spellings: &Spellings) {
        for (name, cell) in &mut self.cells {
            *cell = *spellings.0.get(name).and_then(|others| others.get(cell)).unwrap_or(cell);
        }
    }

    /// `None` if the row lacks one of the columns.
    pub fn on(&self, columns: &[String]) -> Option<Projection> {
        columns.iter().map(|column| self.cells.get(column).copied()).collect()
    }

    /// As [`Self::on`], for columns that name something: blanks name nothing.
    pub fn named_by(&self, columns: &[String]) -> Option<Projection> {
        self.on(columns).filter(|cells| cells.iter().any(|cell| *cell != BLANK))
    }

    /// Whether this row has the values that `other` uses.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.on(&other.inputs) == other.on(&other.inputs)
    }

    /// Those of today's inputs that this row can be compared on. If its sheet lacked some, the rest will do
    /// as long as they include all that it used.
    fn basis(&self, inputs: &[String]) -> Option<Vec<String>> {
        let known: Vec<String> =
            inputs.iter().filter(|name| self.cells.contains_key(*name)).cloned().collect();
        let only_added = !self.inputs.is_empty() && self.inputs.iter().all(|name| known.contains(name));
        (known.len() == inputs.len() || only_added).then_some(known)
    }
}

/// Today's rows against the ledger. Everything is indexed from 0.
pub(super) struct Matching {
    pub rows: Vec<Fingerprint>,
    /// For each row, the first with its `once_per` values, which is usually itself.
    pub first: Vec<usize>,
    /// For each first row, the entries that are about it.
    pub entries: Vec<Vec<usize>>,
}

impl Matching {
    pub fn new(job: &Job, once_per: &[String], ledger: &[(String, Entry)]) -> Self {
        let inputs = sorted(&job.inputs);
        let mut seen: HashMap<Option<Projection>, usize> = HashMap::new();
        let fingerprint = |row| {
            let mut print = Fingerprint::of(job, row, 0);
            let count = seen.entry(print.on(&inputs)).or_default();
            print.occurrence = *count;
            *count += 1;
            print
        };
        let rows: Vec<Fingerprint> = (1..=job.rows.len()).map(fingerprint).collect();
        let mut matching =
            Self { first: (0..rows.len()).collect(), entries: vec![Vec::new(); rows.len()], rows };
        let rest = matching.match_once_per(once_per, ledger);
        let mut by_basis: BTreeMap<Vec<String>, Vec<usize>> = BTreeMap::new();
        for index in rest {
            if let Some(basis) = ledger[index].1.row.basis(&inputs) {
                by_basis.entry(basis).or_default().push(index);
            }
        }
        // Entries that are known on more columns have fewer rows to choose from, so they go first.
        let mut by_basis: Vec<_> = by_basis.into_iter().collect();
        by_basis.sort_by_key(|(basis, _)| std::cmp::Reverse(basis.len()));
        for (basis, entries) in by_basis {
            matching.match_on(&basis, &entries, ledger);
        }
        for row in 0..matching.rows.len() {
            let entries = std::mem::take(&mut matching.entries[row]);
            matching.entries[matching.first[row]].extend(entries);
        }
        matching
    }

    /// Returns the entries that have no value in those columns, and so go by their inputs.
    fn match_once_per(&mut self, columns: &[String], ledger: &[(String, Entry)]) -> Vec<usize> {
        let mut firsts = HashMap::new();
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(name) = row.named_by(columns) {
                self.first[index] = *firsts.entry(name).or_insert(index);
            }
        }
        let mut rest = Vec::new();
        for (index, (_, entry)) in ledger.iter().enumerate() {
            match entry.row.named_by(columns).map(|name| firsts.get(&name)) {
                Some(Some(&row)) => self.entries[row].push(index),
                Some(None) => {}
                None => rest.push(index),
            }
        }
        rest
    }

    fn match_on(&mut self, basis: &[String], entries: &[usize], ledger: &[(String, Entry)]) {
        let mut groups: HashMap<Option<Projection>, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for &entry in entries {
            groups.entry(ledger[entry].1.row.on(basis)).or_default().1.push(entry);
        }
        for (index, row) in self.rows.iter().enumerate() {
            if let Some((rows, _)) = groups.get_mut(&row.on(basis)) {
                rows.push(index);
            }
        }
        for (rows, entries) in groups.into_values().filter(|(rows, _)| !rows.is_empty()) {
            self.share_out(&rows, entries, ledger);
        }
    }

    /// Pairs identical rows with the entries that have their values, one to one.
    fn share_out(&mut self, rows: &[usize], mut entries: Vec<usize>, ledger: &[(String, Entry)]) {
        // An occurrence counts identical rows, so it holds only while the same inputs are in use.
        let inputs = &self.rows[rows[0]].inputs;
        entries.retain(|&entry| {
            let print = &ledger[entry].1.row;
            match rows.get(print.occurrence) {
                _ if print.inputs != *inputs => true,
                Some(&row) if self.entries[row].is_empty() => {
                    self.entries[row].push(entry);
                    false
                }
                taken => taken.is_some(),
            }
        });
        if entries.is_empty() {
            return;
        }
        // After re-teaching, an entry prefers the row that is like it in every column.
        let mut alike: HashMap<&BTreeMap<String, u64>, Vec<usize>> = HashMap::new();
        for &row in rows.iter().rev().filter(|&&row| self.entries[row].is_empty()) {
            alike.entry(&self.rows[row].cells).or_default().push(row);
        }
        entries.retain(|&entry| {
            let row = alike.get_mut(&ledger[entry].1.row.cells).and_then(Vec::pop);
            row.map(|row| self.entries[row].push(entry)).is_none()
        });
        // Entries beyond the rows all fall to the last one, so that no doubt or claim is overlooked.
        let free: Vec<usize> = rows.iter().copied().filter(|&row| self.entries[row].is_empty()).collect();
        for (place, entry) in entries.into_iter().enumerate() {
            self.entries[free.get(place).copied().unwrap_or(rows[rows.len() - 1])].push(entry);
        }
    }
}
