//! Today's rows and the ledger's entries, as digests in today's columns. Everything is indexed from 0.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::digests::{self, Digests, Index, UNKNOWN};
use super::entry::Entry;
use super::fingerprint::{Fingerprint, Place, cell_digest};
use super::{CLAIMS, LEDGER, scope, spellings};
use crate::database::Read;
use crate::job::Job;
use crate::journal::{JOBS, RUNS, RowId, RunId};

/// An entry that is finished, in doubt or claimed.
pub struct Past {
    /// Its key, without the scope.
    pub key: Box<str>,
    pub occurrence: usize,
    pub place: Place,
    pub fit: Fit,
    /// Zero unless it is finished.
    pub finished: i64,
    pub by: Arc<str>,
    pub overwrote: bool,
    pub doubt: Option<Doubt>,
    /// The live run that is going to do the row.
    pub claim: Option<RunId>,
}

#[derive(Debug, Clone, Copy)]
pub enum Doubt {
    Here(RowId),
    Elsewhere,
}

/// How an entry's columns stand to today's inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    SameInputs,
    /// It has today's inputs, or those that it lacks have been added since.
    Comparable,
    /// It came from another computer, which kept its private cells back.
    Masked,
    Apart,
}

pub struct Comparison {
    /// Sorted.
    pub columns: Vec<String>,
    pub inputs: Vec<usize>,
    pub rows: Digests,
    /// For each row, how many above it have the same inputs.
    pub occurrences: Vec<usize>,
    pub entries: Vec<Past>,
    /// The entries' cells, and their sketches.
    pub past: Digests,
    pub sketches: Digests,
    /// By a row's inputs, when a person last said that it is to be done.
    reopened: HashMap<u64, i64>,
}

impl Comparison {
    /// With an empty ledger.
    pub fn of_rows(job: &Job) -> Self {
        let named = job.rows.iter().take(1).flat_map(|row| row.values.keys());
        let mut columns: Vec<String> = named.chain(&job.inputs).cloned().collect();
        columns.sort();
        columns.dedup();
        let inputs: Vec<usize> = (0..columns.len()).filter(|&at| job.inputs.contains(&columns[at])).collect();
        let [mut rows, past, sketches] = [(); 3].map(|()| Digests::new(columns.len()));
        for row in 1..=job.rows.len() {
            rows.push(columns.iter().map(|name| cell_digest(job, row, name)));
        }
        let mut occurrences = vec![0; job.rows.len()];
        for (_, twins) in Index::new(0..job.rows.len(), |row| rows.on(row, &inputs)).groups() {
            twins.into_iter().enumerate().for_each(|(count, row)| occurrences[row] = count);
        }
        Self {
            columns,
            inputs,
            rows,
            occurrences,
            entries: Vec::new(),
            past,
            sketches,
            reopened: HashMap::new(),
        }
    }

    /// With the job's part of the ledger, and the rows that the `live` runs have yet to finish.
    pub fn load(db: &impl Read, job: &Job, live: &[RunId]) -> Result<Self> {
        let (mut comparison, scope) = (Self::of_rows(job), scope(job));
        if !job.writes {
            return Ok(comparison);
        }
        let of_column =
            |name| if job.inputs.contains(name) { spellings::of(job, name) } else { HashMap::new() };
        let spellings: Vec<_> = comparison.columns.iter().map(of_column).collect();
        let (mut claims, mut doers) = (claims(db, &scope, live)?, HashSet::<Arc<str>>::new());
        let mut add = |key: &str, entry: Entry, claim: Option<RunId>| {
            let by = entry.finish.as_ref().map_or("", |finish| &finish.by);
            let by = doers.get(by).cloned().unwrap_or_else(|| by.into());
            doers.insert(by.clone());
            comparison.add(&key[scope.len()..], &entry, by, claim, &spellings);
        };
        db.visit(&LEDGER, &scope, |key, entry| add(key, entry, claims.remove(key).map(|(run, _)| run)))?;
        for (key, (run, row)) in claims {
            add(&key, Entry::new(row), Some(run));
        }
        Ok(comparison)
    }

    fn add(
        &mut self,
        key: &str,
        entry: &Entry,
        by: Arc<str>,
        claim: Option<RunId>,
        spellings: &[HashMap<u64, u64>],
    ) {
        let respelled = |(name, others): (&String, &HashMap<u64, u64>)| {
            entry.row.cells.get(name).map_or(UNKNOWN, |cell| *others.get(cell).unwrap_or(cell))
        };
        let (cells, times) =
            (self.columns.iter().zip(spellings).map(respelled).collect::<Vec<_>>(), entry.times());
        if let Some(inputs) = digests::combined(&cells, &self.inputs).filter(|_| times.reopened > 0) {
            let latest = self.reopened.entry(inputs).or_default();
            *latest = times.reopened.max(*latest);
        }
        let doubt = entry.is_in_doubt().then(|| entry.doubt.map_or(Doubt::Elsewhere, Doubt::Here));
        if entry.finish.is_none() && doubt.is_none() && claim.is_none() {
            return;
        }
        self.past.push(cells.into_iter().map(Some));
        self.sketches.push(self.columns.iter().map(|name| entry.row.sketches.get(name).copied()));
        self.entries.push(Past {
            key: key.into(),
            occurrence: entry.row.occurrence,
            place: entry.row.place,
            fit: self.fit(&entry.row),
            finished: times.finished,
            by,
            overwrote: entry.finish.as_ref().is_some_and(|finish| finish.overwrote),
            doubt,
            claim,
        });
    }

    fn fit(&self, row: &Fingerprint) -> Fit {
        let inputs = || self.inputs.iter().map(|&column| &self.columns[column]);
        let mut lacking = inputs().filter(|name| !row.cells.contains_key(*name)).peekable();
        if lacking.peek().is_none() {
            return if inputs().eq(&row.inputs) { Fit::SameInputs } else { Fit::Comparable };
        }
        let has_only_added =
            !row.inputs.is_empty() && row.inputs.iter().all(|name| inputs().any(|own| own == name));
        match (has_only_added, lacking.any(|name| row.inputs.contains(name))) {
            (_, true) => Fit::Masked,
            (true, false) => Fit::Comparable,
            (false, false) => Fit::Apart,
        }
    }

    /// Of those columns that today's rows have.
    pub fn places(&self, names: &[String]) -> Vec<usize> {
        names.iter().filter_map(|name| self.columns.binary_search(name).ok()).collect()
    }

    pub fn names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[column].clone()).collect()
    }

    /// Those of today's inputs that the entry has.
    pub fn known_inputs(&self, entry: usize) -> Vec<usize> {
        self.inputs.iter().copied().filter(|&column| self.past.row(entry)[column] != UNKNOWN).collect()
    }

    /// Whether the entry has the row's values, as far as it has today's inputs.
    pub fn agrees(&self, entry: usize, row: usize) -> bool {
        let (was, is) = (self.past.row(entry), self.rows.row(row));
        self.inputs.iter().all(|&column| [UNKNOWN, is[column]].contains(&was[column]))
    }

    /// Whether no two of today's records have the same cells there.
    pub fn tells_rows_apart(&self, job: &Job, columns: &[usize]) -> bool {
        let records = (0..job.rows.len()).filter(|&row| job.opening(row) == row);
        !Index::new(records, |row| self.rows.named_by(row, columns)).has_twins()
    }

    /// When a person last said that a row with these inputs is to be done.
    pub fn reopened(&self, row: usize) -> i64 {
        self.rows.on(row, &self.inputs).and_then(|inputs| self.reopened.get(&inputs)).copied().unwrap_or(0)
    }
}

/// By the key that each would get in the ledger.
fn claims(
    db: &impl Read,
    scope: &str,
    live: &[RunId],
) -> Result<std::collections::BTreeMap<String, (RunId, Fingerprint)>> {
    let mut all = std::collections::BTreeMap::new();
    for &run in live {
        let Some(header) = db.get(&RUNS, &run.key())?.filter(|header| header.scope == scope) else {
            continue;
        };
        let Some(claims) = db.get(&CLAIMS, &run.key())? else { continue };
        let (job, attempts) = (db.require(&JOBS, &run.key())?, header.attempts(db)?);
        for claim in claims.into_iter().filter(|claim| !attempts[claim.row - 1].is_finished()) {
            all.insert(claim.entry, (run, Fingerprint::of(&job, claim.row, claim.occurrence)));
        }
    }
    Ok(all)
}
