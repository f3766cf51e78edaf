//! Rows that a person did, or vouches for.

use anyhow::{Result, bail, ensure};
use mimic_shared::export::Cause;
use mimic_shared::run::{Evidence, NewConfirmation, Reason, RowResult, Status};
use mimic_shared::template::Values;
use mimic_shared::workflow::NoteKind;

use super::database::{Read, Writer};
use super::identity::{Fingerprint, Matching};
use super::job::{Job, JobRow, REPEATS};
use super::journal::{self, Attempt, Header, JOBS, RowId};
use super::ledger::Ledger;
use super::ledger::{self, BY_DEMONSTRATION, BY_PERSON};
use super::plan;
use super::run::still_going;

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
            Ok((job, result.filter(|_| done)))
        })?;
        confirmed.map_or(Ok(()), |result| self.learn_from(&job, &result))
    }

    /// A doubtful row that was stored after all shows what the site's answer means.
    fn learn_from(self, job: &Job, result: &RowResult) -> Result<()> {
        if job.is_demonstration {
            let reason = "You confirmed that the demonstration was stored.";
            self.store.library().revise(&job.workflow, Cause::Edited, reason, Vec::new(), |workflow| {
                workflow.notes.retain(|note| note.kind != NoteKind::Unconfirmed);
            })?;
        } else if let Some(NewConfirmation { step, message }) = &result.confirmation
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

    fn settle_line(self, db: &Writer, id: RowId, done: bool) -> Result<()> {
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
    pub fn demonstrated(
        &self,
        workflow_id: &str,
        origin: &str,
        values: &Values,
        inputs: &[String],
    ) -> Result<()> {
        self.demonstrated_lines(workflow_id, origin, std::slice::from_ref(values), inputs)
    }

    /// As [`Self::demonstrated`], for the rows that make up one record.
    pub fn demonstrated_lines(
        &self,
        workflow_id: &str,
        origin: &str,
        lines: &[Values],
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
                .map(|values| JobRow {
                    line: 1,
                    values: mimic_compile::dates::as_demonstrated(&workflow, values),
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
            let ledger = self.entries_and_claims(db, &job)?;
            for (slot, row) in plan::slots(&job, &plan::rule(db, &job)?, &ledger, None).into_iter().zip(1..) {
                let key = slot.entry.unwrap_or_else(|| ledger::spare_key(&job));
                ledger::update(db, &key, Fingerprint::of(&job, row, slot.occurrence), |entry| {
                    entry.finish_now(BY_DEMONSTRATION);
                    Ok(())
                })?;
            }
            Ok(())
        })
    }

    /// Records the demonstration as a run of its own, whose row is uncertain until the person settles it.
    fn doubt_demonstration(self, job: &Job, question: &str) -> Result<()> {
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
    fn resolve(self, db: &Writer, id: RowId, done: bool) -> Result<()> {
        ensure!(!self.store.leases.is_live(id.run)?, still_going(id.run));
        let attempt = Attempt::load(db, id)?;
        if let Some(key) = &attempt.entry {
            ledger::update_existing(db, key, |entry| {
                entry.doubt = None;
                if done {
                    entry.finish_now(BY_PERSON);
                }
            })?;
        }
        for echo in attempt.echoes {
            if Attempt::load(db, echo)?.echo_of == Some(id) {
                record(db, echo, done)?;
            }
        }
        record(db, id, done)
    }

    /// Settles a row whose own attempt is in no doubt, against whatever the ledger has on that row by now.
    fn overrule(self, db: &Writer, id: RowId, attempt: &Attempt, done: bool) -> Result<()> {
        let job = db.require(&JOBS, &id.run.key())?;
        let was_done = attempt.is_finished() || attempt.status() == Status::Skipped;
        if !job.writes || !(done || was_done) {
            return Ok(());
        }
        let once_per = db.get(&REPEATS, &job.workflow)?.unwrap_or_default().once_per;
        let ledger = self.entries_and_claims(db, &job)?;
        let matching = Matching::new(&job, &once_per, &ledger);
        let found = &matching.entries[matching.first[id.row - 1]];
        for (key, entry) in found.iter().map(|&index| &ledger[index]) {
            if let Some(run) = entry.claim {
                bail!("Run {run} is still going, and has this row to do. Wait for it to end, or stop it.");
            }
            if let Some(doubt) = entry.doubt {
                ensure!(
                    done,
                    "Run {} has since left this row uncertain. Settle its row {} first.",
                    doubt.run,
                    doubt.row
                );
                self.resolve(db, doubt, true)?;
            }
            ledger::update_existing(db, key, |entry| {
                if done {
                    entry.finish_now(BY_PERSON);
                } else {
                    entry.finish = None;
                }
            })?;
        }
        if done && found.is_empty() {
            ledger::update(db, &ledger::spare_key(&job), matching.rows[id.row - 1].clone(), |entry| {
                entry.finish_now(BY_PERSON);
                Ok(())
            })?;
        }
        Ok(())
    }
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
        if done || attempt.status() != Status::Halted {
            *attempt = Attempt { result: Some(result), ..Attempt::default() };
        }
        Ok(())
    })
}
