//! A person's word on whether held rows are finished ones, or new jobs.

use anyhow::{Result, ensure};
use mimic_shared::run::{Likeness, Reason, Resemblance, RowResult, Ruling, Status};

use super::LEDGER;
use super::fingerprint::Fingerprint;
use super::plan::Planner;
use crate::database::{Read, Store};
use crate::job::REPEATS;
use crate::journal::{Attempt, Header, JOBS};
use crate::ledger;
use crate::run::still_going;

pub struct Rulings<'a> {
    pub(crate) store: &'a Store,
}

/// Completes "Already done by".
fn doer(likeness: Likeness) -> &'static str {
    match likeness {
        Likeness::Corrected => "the row that it corrects",
        Likeness::Relabelled | Likeness::Overwritten => "an earlier run",
        Likeness::Masked => super::BY_ELSEWHERE,
        Likeness::Discarded => "a recording that you discarded",
    }
}

impl Rulings<'_> {
    /// Settles all the rows of the run that are held for this reason, and gives their number.
    pub fn give(&self, run: &str, about: &Resemblance, ruling: Ruling) -> Result<usize> {
        self.store.write(|db| {
            let mut header = Header::find(db, run)?;
            ensure!(!self.store.leases.is_live(header.id)?, still_going(header.id));
            let job = db.require(&JOBS, &header.id.key())?;
            let planner = Planner::new(db, &job, &[])?;
            let slots = planner.slots(None);
            let attempts = header.attempts(db)?.into_iter().zip(1..);
            let held: Vec<usize> = attempts
                .filter(|(attempt, _)| {
                    attempt.result.as_ref().is_some_and(|own| own.resembles.as_ref() == Some(about))
                })
                .map(|(_, row)| row)
                .collect();
            ensure!(!held.is_empty(), "That question is no longer open.");
            for &row in &held {
                let (by, slot) = (doer(about.likeness), &slots[row - 1]);
                // What the original kept, such as its order number, is this row's.
                let key = planner.original_of(slot).map(|key| format!("{}{key}", header.scope));
                let original = key
                    .map(|key| db.get(&LEDGER, &key))
                    .transpose()?
                    .flatten()
                    .and_then(|entry| entry.finish?.row);
                let kept =
                    original.map(|id| Attempt::load(db, id)).transpose()?.and_then(|attempt| attempt.result);
                ledger::add(db, &job, Fingerprint::of(&job, row, slot.occurrence), |entry| match ruling {
                    Ruling::Same => entry.finish_now(by).row = original,
                    Ruling::New | Ruling::AlwaysNew => entry.reopen(),
                })?;
                let result = if ruling == Ruling::Same {
                    RowResult {
                        message: format!("Already done by {by}."),
                        outputs: kept.map(|result| result.outputs).unwrap_or_default(),
                        ..RowResult::new(row, Status::Skipped)
                    }
                } else {
                    RowResult::new(row, Status::Halted)
                        .because(Reason::NotRun, "You said that this row is still to do.")
                };
                header.amend(db, row, |attempt| {
                    attempt.result = Some(result);
                    Ok(())
                })?;
            }
            if ruling == Ruling::AlwaysNew && !about.columns.is_empty() {
                let mut repeat = db.get(&REPEATS, &job.workflow)?.unwrap_or_default();
                repeat.new_when.push(about.columns.clone());
                db.put(&REPEATS, &job.workflow, &repeat)?;
            }
            header.save(db).map(|()| held.len())
        })
    }
}
