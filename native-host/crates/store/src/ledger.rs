//! Which rows are finished or in doubt, across all runs of a workflow on one origin.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Table, Writer, sha256};
use super::identity::{Fingerprint, Spellings};
use super::job::Job;
use super::journal::{Header, JOBS, RUNS, RowId, RunId, now};

/// By scope and an id of the entry's own. A row that is done again keeps its entry.
pub(super) const LEDGER: Table<Entry> = Table::new("ledger");
/// By run: the rows it set out to do. They count only while it is alive.
pub(super) const CLAIMS: Table<Vec<Claim>> = Table::new("claims");

pub(super) const BY_DEMONSTRATION: &str = "the demonstration";
pub(super) const BY_PERSON: &str = "you";

/// The start of every ledger key of a workflow on an origin.
pub(super) fn scope(job: &Job) -> String {
    let origin = job.origin.trim_end_matches('/').to_lowercase();
    format!("{}/", &sha256(format!("{} {origin}", job.workflow).as_bytes())[..24])
}

/// A key for an entry that no run's row has reserved.
pub(super) fn spare_key(job: &Job) -> String {
    format!("{}{}", scope(job), uuid::Uuid::new_v4().simple())
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub row: Fingerprint,
    pub finish: Option<Finish>,
    /// The attempt that may have written. It stands beside an earlier finish and doesn't replace it.
    pub doubt: Option<RowId>,
    /// The live run that is going to do the row.
    #[serde(skip)]
    pub claim: Option<RunId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Finish {
    pub by: String,
    /// Nanoseconds since 1970.
    pub at: i64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Claim {
    pub row: usize,
    pub entry: String,
    pub occurrence: usize,
}

impl Entry {
    pub fn new(row: Fingerprint) -> Self {
        Self { row, finish: None, doubt: None, claim: None }
    }

    pub fn finish_now(&mut self, by: &str) {
        self.finish = Some(Finish { by: by.to_owned(), at: now() });
    }
}

/// Changes the entry at `key`, which starts out as `row` if there is none.
pub(super) fn update(
    db: &Writer,
    key: &str,
    row: Fingerprint,
    change: impl FnOnce(&mut Entry) -> Result<()>,
) -> Result<()> {
    let mut entry = db.get(&LEDGER, key)?.unwrap_or_else(|| Entry::new(row));
    change(&mut entry)?;
    save(db, key, &entry)
}

pub(super) fn update_existing(db: &Writer, key: &str, change: impl FnOnce(&mut Entry)) -> Result<()> {
    let Some(mut entry) = db.get(&LEDGER, key)? else { return Ok(()) };
    change(&mut entry);
    save(db, key, &entry)
}

fn save(db: &Writer, key: &str, entry: &Entry) -> Result<()> {
    if entry.finish.is_none() && entry.doubt.is_none() {
        db.remove(&LEDGER, key)
    } else {
        db.put(&LEDGER, key, entry)
    }
}

/// The job's part of the ledger, with each entry's key.
pub(super) fn entries(db: &impl Read, job: &Job) -> Result<Vec<(String, Entry)>> {
    let mut entries = if job.writes { db.scan(&LEDGER, &scope(job))? } else { Vec::new() };
    if entries.is_empty() {
        return Ok(entries);
    }
    let spellings = Spellings::of(job);
    for (_, entry) in &mut entries {
        entry.row.respell(&spellings);
    }
    Ok(entries)
}

/// Which rows are done, whichever run or person did them.
#[derive(Clone, Copy)]
pub struct Ledger<'a> {
    pub(crate) store: &'a Store,
}

impl Ledger<'_> {
    /// As [`entries`], together with the rows that live runs have yet to finish.
    pub(super) fn entries_and_claims(self, db: &Writer, job: &Job) -> Result<Vec<(String, Entry)>> {
        let (live, dead) = self.store.leases.sweep(db)?;
        for run in dead {
            db.remove(&CLAIMS, &run.key())?;
        }
        let scope = scope(job);
        let mut entries: BTreeMap<String, Entry> = entries(db, job)?.into_iter().collect();
        for run in live {
            let header = db.get(&RUNS, &run.key())?.filter(|header: &Header| header.scope == scope);
            let Some(header) = header else { continue };
            let Some(claims) = db.get(&CLAIMS, &run.key())? else { continue };
            let (theirs, attempts) = (db.require(&JOBS, &run.key())?, header.attempts(db)?);
            for claim in claims.into_iter().filter(|claim| !attempts[claim.row - 1].is_finished()) {
                let row = || Entry::new(Fingerprint::of(&theirs, claim.row, claim.occurrence));
                entries.entry(claim.entry.clone()).or_insert_with(row).claim = Some(run);
            }
        }
        Ok(entries.into_iter().collect())
    }
}
