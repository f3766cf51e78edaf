//! What a run replaced, and which of its rows have been undone.

use anyhow::{Result, ensure};
use mimic_shared::run::{Reason, Replaced, RowResult, Status};
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Writer};
use super::job::Job;
use super::journal::{self, Attempt, Header, JOBS, RowId, RunId};
use super::ledger::{self, LEDGER};
use super::run::still_going;

/// Makes a job the undoing of a run. Its rows have the numbers of that run's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Undoing {
    pub run: RunId,
    /// How often that run had been resumed. Each time, it may have done rows anew.
    pub resumes: u32,
    pub rows: Vec<Reversal>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Reversal {
    /// The run left these values, and what they replaced is put back.
    Restore(Vec<Replaced>),
    /// There is nothing to undo, as this sentence says.
    Needless(String),
    Impossible(String),
}

/// What one row of a run has left on the site.
pub enum Left {
    Nothing,
    Unknown,
    /// A later run has done the same row again.
    Superseded,
    Saved(Vec<Replaced>),
}

/// A run that has ended, as far as undoing it goes.
pub struct Undoable {
    pub run: RunId,
    pub resumes: u32,
    pub job: Job,
    pub rows: Vec<Left>,
}

impl Undoable {
    pub fn find(store: &Store, run: &str) -> Result<Self> {
        store.read(|db| {
            let header = Header::find(db, run)?;
            let (run, job) = (header.id, db.require(&JOBS, &header.id.key())?);
            ensure!(!store.leases.is_live(run)?, still_going(run));
            if let Some(Undoing { run: undone, .. }) = &job.undoes {
                anyhow::bail!(
                    "Run {run} undid run {undone}. To do those rows again, use `mimic resume {undone}`."
                );
            }
            ensure!(job.is_real(), "Run {run} changed nothing, so there is nothing to undo.");
            let left = |(attempt, row): (Attempt, usize)| {
                let entry = attempt.entry.as_ref().map(|key| db.get(&LEDGER, key)).transpose()?.flatten();
                let last = entry.and_then(|entry| entry.finish?.row);
                Ok(match attempt.status() {
                    _ if attempt.is_in_doubt() => Left::Unknown,
                    Status::Done if last.is_some_and(|last| last != run.row(row)) => Left::Superseded,
                    Status::Done => Left::Saved(attempt.replaced),
                    _ => Left::Nothing,
                })
            };
            let rows = header.attempts(db)?.into_iter().zip(1..).map(left).collect::<Result<_>>()?;
            Ok(Self { run, resumes: header.resumes, job, rows })
        })
    }
}

/// If the job is an undoing, the row that this one has undone counts as not done from now on.
pub(super) fn note_undone(db: &Writer, job: &Job, by: RowId) -> Result<()> {
    let Some(undoing) = job.undoes.as_ref().filter(|_| job.is_real()) else { return Ok(()) };
    let original = undoing.run.row(by.row);
    let attempt = Attempt::load(db, original)?;
    if !matches!(undoing.rows[by.row - 1], Reversal::Restore(_)) || !attempt.is_finished() {
        return Ok(());
    }
    attempt.entry.iter().try_for_each(|key| ledger::update_existing(db, key, ledger::Entry::reopen))?;
    journal::amend(db, original, |attempt| {
        let result = RowResult::new(by.row, Status::Halted)
            .because(Reason::Undone, format!("Run {} undid it.", by.run));
        *attempt = Attempt { result: Some(result), ..Attempt::default() };
        Ok(())
    })
}
