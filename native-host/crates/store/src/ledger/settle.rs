//! Rows that a person did, or vouches for.

use anyhow::{Result, bail, ensure};
use mimic_shared::export::Cause;
use mimic_shared::run::{Evidence, NewConfirmation, Reason, RowResult, Status};
use mimic_shared::template::Values;
use mimic_shared::workflow::NoteKind;

use super::comparison::Doubt;
use super::fingerprint::Fingerprint;
use super::plan::Planner;
use super::{BY_DEMONSTRATION, BY_PERSON, Ledger};
use crate::database::{Read, Writer};
use crate::job::{Job, JobRow};
use crate::journal::{self, Attempt, Header, JOBS, RowId};
use crate::run::still_going;
use crate::{ledger, undo};

impl Ledger<'_> {
    /// Records what really became of a row: it is done, or still to do.
    pub fn settle(&self, run: &str, row: usize, done: bool) -> Result<()> {
        let (job, confirmed) = self.store.write(|db| {
            let header = Header::find(db, run)?;
            let id = header.id.row(row);
            ensure!(
                (1..=header.rows).contains(&row),
                "Run {} has no row {row}. Its rows go from 1 to {}.",
                id.run,
                header.rows
            );
            ensure!(!self.store.leases.is_live(id.run)?, still_going(id.run));
            let job = db.require(&JOBS, &id.run.key())?;

            let result = Attempt::load(db, id)?.result.filter(|result| result.status == Status::Uncertain);
            job.lines(row).into_iter().try_for_each(|line| self.settle_line(db, id.run.row(line), done))?;
            if done {
                undo::note_undone(db, &job, id)?;
            }
            let confirmed = result.filter(|_| done && job.undoes.is_none());
            Ok((job, confirmed))
        })?;
        confirmed.map_or(Ok(()), |result| self.learn_from(&job, &result))
    }

    /// A doubtful row that was stored after all shows what the site's answer means.
    fn learn_from(&self, job: &Job, result: &RowResult) -> Result<()> {
        if job.is_demonstration {
            let reason = "You confirmed that the demonstration was stored.";
            self.store.library().revise(&job.workflow, Cause::Edited, reason, Vec::new(), |workflow| {
                workflow.notes.retain(|note| note.kind != NoteKind::Unconfirmed);
            })?;
        } else if let Some(NewConfirmation { step, message }) = result.confirmation.as_deref()
            && let Ok(saved) = self.store.library().get(&job.workflow)
            && saved.version.workflow.steps.iter().any(|own| own.id == *step && !own.is_confirmed_by(message))
        {
            let reason = format!("You confirmed that \"{}\" means saved.", message.wording());
            self.store.library().revise(&job.workflow, Cause::Edited, &reason, Vec::new(), |workflow| {
                let own = workflow.steps.iter_mut().filter(|own| own.id == *step);
                own.for_each(|own| own.learn_confirmation(message));
            })?;
        }
        Ok(())
    }

    fn settle_line(&self, db: &Writer, id: RowId, done: bool) -> Result<()> {
        let attempt = Attempt::load(db, id)?;
        let origin = attempt.echo_of.unwrap_or(id);
        if Attempt::load(db, origin)?.is_in_doubt() {
            self.resolve(db, origin, done)?;
        } else if done && attempt.is_finished() {
            return Ok(());
        } else {
            self.overrule(db, id, &attempt, done)?;
        }
        record(db, id, done)
    }

    /// Records that the demonstration did its row, so that a sheet with that row skips it.
    /// `lines` are the rows that make up one record. They begin at the sheet's `first_line`.
    pub fn demonstrated(
        &self,
        workflow_id: &str,
        origin: &str,
        lines: &[Values],
        first_line: usize,
        inputs: &[String],
    ) -> Result<()> {
        let saved = self.store.library().get(workflow_id)?;
        let workflow = saved.version.workflow;
        let job = Job {
            workflow_name: saved.name,
            is_demonstration: true,
            private: workflow
                .inputs
                .iter()
                .filter(|input| input.private)
                .map(|input| input.name.clone())
                .collect(),
            workflow: workflow_id.to_owned(),
            origin: origin.to_owned(),
            writes: true,
            inputs: inputs.to_vec(),
            keys: workflow.key_inputs().into_iter().map(str::to_owned).collect(),
            line_inputs: workflow.line_inputs().into_iter().map(str::to_owned).collect(),
            rows: lines
                .iter()
                .zip(first_line..)
                .map(|(values, line)| JobRow {
                    line,
                    values: mimic_compile::dates::as_demonstrated(&workflow, values).into_iter().collect(),
                    group: Some(0),
                    ..JobRow::default()
                })
                .collect(),
            groups: vec![(1..=lines.len()).collect()],
            ..Job::default()
        };
        if let Some(question) = workflow.notes.iter().find(|note| note.kind == NoteKind::Unconfirmed) {
            return self.doubt_demonstration(&job, &question.message);
        }
        self.store.write(|db| {
            let slots = Planner::new(db, &job, &ledger::live_runs(self.store, db)?)?.slots(None);
            for (slot, row) in slots.into_iter().zip(1..) {
                // A live run may have reserved the key, and finds the entry there when it comes to the row.
                let key = slot.entry.map_or_else(|| format!("{:016x}", ledger::random_id()), String::from);
                let print = || Fingerprint::of(&job, row, slot.occurrence);
                ledger::update(db, &format!("{}{key}", ledger::scope(&job)), print, |entry| {
                    entry.finish_now(BY_DEMONSTRATION);
                    Ok(())
                })?;
            }
            Ok(())
        })
    }

    /// Records the demonstration as a run of its own, whose row is uncertain until the person settles it.
    fn doubt_demonstration(&self, job: &Job, question: &str) -> Result<()> {
        let run = self.store.runs().start(job)?;
        if !run.standing(1).is_pending() {
            return Ok(());
        }
        run.intend(1, "Your demonstration")?;
        let doubted = |row| RowResult::new(row, Status::Uncertain).because(Reason::NeedsPerson, question);
        run.finish_many(&(1..=job.rows.len()).map(doubted).collect::<Vec<_>>())
    }

    /// Ends the doubt about an attempt. "To do" says only that this attempt wrote nothing, so an earlier
    /// finish of the same row stands.
    fn resolve(&self, db: &Writer, id: RowId, done: bool) -> Result<()> {
        ensure!(!self.store.leases.is_live(id.run)?, still_going(id.run));
        if let Some(key) = &Attempt::load(db, id)?.entry {
            ledger::update_existing(db, key, |entry| {
                entry.end_doubt();
                if done {
                    entry.finish_now(BY_PERSON).row = Some(id);
                }
            })?;
        }
        report(db, id, done)
    }

    /// Settles a row whose own attempt is in no doubt, against whatever the ledger has on that row by now.
    fn overrule(&self, db: &Writer, id: RowId, attempt: &Attempt, done: bool) -> Result<()> {
        let job = db.require(&JOBS, &id.run.key())?;
        let was_done = attempt.is_finished() || attempt.status() == Status::Skipped;
        if !job.writes || !(done || was_done) {
            return Ok(());
        }
        let mark = |entry: &mut ledger::Entry| {
            entry.end_doubt();
            if done {
                entry.finish_now(BY_PERSON);
            } else {
                entry.reopen();
            }
        };
        let planner = Planner::new(db, &job, &ledger::live_runs(self.store, db)?)?;
        let found = planner.entries_of(id.row - 1);
        for &(key, doubt, claim) in &found {
            if let Some(run) = claim {
                bail!("Run {run} is still going, and has this row to do. Wait for it to end, or stop it.");
            }
            match doubt {
                Some(Doubt::Here(doubt)) => {
                    ensure!(
                        done,
                        "Run {} has since left this row uncertain. Settle its row {} first.",
                        doubt.run,
                        doubt.row
                    );
                    self.resolve(db, doubt, true)?;
                }
                Some(Doubt::Elsewhere) => ensure!(
                    done,
                    "Another computer has since left this row uncertain. Settle it there first."
                ),
                None => {}
            }
            ledger::update_existing(db, &format!("{}{key}", ledger::scope(&job)), mark)?;
        }
        if found.is_empty() {
            ledger::add(db, &job, Fingerprint::of(&job, id.row, planner.occurrence(id.row - 1)), mark)?;
        }
        Ok(())
    }
}

/// Puts the end of a doubt in the reports of its own run, and of the later ones that told of it.
pub(super) fn report(db: &Writer, id: RowId, done: bool) -> Result<()> {
    for echo in Attempt::load(db, id)?.echoes {
        if Attempt::load(db, echo)?.echo_of == Some(id) {
            record(db, echo, done)?;
        }
    }
    record(db, id, done)
}

/// Puts the person's word in the run's report.
fn record(db: &Writer, id: RowId, done: bool) -> Result<()> {
    let result = if done {
        RowResult {
            evidence: Some(Evidence::Person),
            message: "You marked this row as done.".to_owned(),
            ..RowResult::new(id.row, Status::Done)
        }
    } else {
        RowResult::new(id.row, Status::Halted).because(Reason::NotRun, "You marked this row as still to do.")
    };
    journal::amend(db, id, |attempt| {
        // A halted row is to do already, and its own reason says more.
        if done {
            // What it wrote and kept can still be undone, and belongs in the results.
            let Attempt { result: known, entry, replaced, .. } = std::mem::take(attempt);
            let known = known.filter(|known| matches!(known.status, Status::Uncertain | Status::Done));
            let (outputs, before) = known.map(|known| (known.outputs, known.before)).unwrap_or_default();
            let result = Some(RowResult { outputs, before, ..result });
            *attempt = Attempt { result, entry, replaced, ..Attempt::default() };
        } else if attempt.status() != Status::Halted {
            *attempt = Attempt { result: Some(result), ..Attempt::default() };
        }
        Ok(())
    })
}
