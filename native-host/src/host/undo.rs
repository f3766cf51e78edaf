//! The job that undoes a run, and what it will do.

use anyhow::Result;
use mimic_compile::{overwriting, reversal};
use mimic_shared::protocol::library::UndoRow;
use mimic_shared::protocol::panel::{Answer, RunOptions};
use mimic_shared::run::Replaced;
use mimic_shared::text::clip;
use mimic_shared::workflow::Workflow;
use mimic_store::{Job, JobRow, Left, Reversal, Saved, Store, Undoable, Undoing};

/// How many rows of each kind the panel lists.
const LISTED: usize = 100;

/// Gives the row the cells that undo it, if anything can.
fn reverse(workflow: &Workflow, job: &Job, row: &mut JobRow, replaced: Vec<Replaced>) -> Reversal {
    let (record, impossible) = (&job.record, |why: &str| Reversal::Impossible(why.to_owned()));
    let is_step = |field: &Replaced| overwriting::fields(workflow, record).any(|step| step.id == field.step);
    if job.has_secrets || job.inputs.iter().any(|input| row.withheld.contains_key(input)) {
        return impossible("It has private cells, and Mimic keeps neither those nor what they replaced.");
    }
    if replaced.is_empty() || !replaced.iter().all(is_step) {
        return impossible("Mimic has no record of what its fields held.");
    }
    if !replaced.iter().any(Replaced::is_change) {
        return Reversal::Needless("Its record had these values already.".to_owned());
    }
    if !workflow.edits_stored_record() && replaced.iter().any(Replaced::was_blank) {
        return impossible("It filled in a blank form, so it created or sent something.");
    }
    match reversal::cells(&row.to_values(), record, &replaced) {
        Some(cells) => row.values = cells.into_iter().collect(),
        None => return impossible("An old value is private, or can't be entered again."),
    }
    Reversal::Restore(replaced)
}

pub fn job(store: &Store, run: &str, dry_run: bool) -> Result<Job> {
    let Undoable { run, resumes, job, rows: left } = Undoable::find(store, run)?;
    let saved = store.library().get(&job.workflow)?;
    super::job::check_resumable(&job, &saved)?;
    let workflow = &saved.version.workflow;
    let (obstacle, mut rows) = (reversal::obstacle(workflow, &job.record), job.rows.clone());
    let reversal = |(left, row): (Left, &mut JobRow)| {
        let reversal = match (left, &obstacle) {
            (Left::Nothing, _) => Reversal::Needless(format!("Run {run} has left nothing of it to undo.")),
            (Left::Unknown, _) => Reversal::Impossible("It is uncertain. Settle it first.".to_owned()),
            (Left::Superseded, _) => {
                Reversal::Impossible("A later run has done it again. Undo that one.".to_owned())
            }
            (Left::Saved(_), Some(obstacle)) => Reversal::Impossible(obstacle.clone()),
            (Left::Saved(replaced), None) => reverse(workflow, &job, row, replaced),
        };
        (row.marked, row.withheld) = Default::default();
        row.unaliased.clear();
        reversal
    };
    let undoing = Undoing { run, resumes, rows: left.into_iter().zip(&mut rows).map(reversal).collect() };
    let RunOptions { origins, today, folder, .. } = job.options.clone();
    let options = RunOptions { origins, today, folder, dry_run, no_heal: true, ..RunOptions::default() };
    let notes = Vec::new();
    Ok(Job {
        rows,
        options,
        notes,
        undoes: Some(undoing),
        from_sheet: true,
        may_overwrite: false,
        has_secrets: false,
        source: None,
        ..job
    })
}

/// The workflow as the job is to run it.
pub fn workflow_for(job: &Job, mut saved: Saved) -> Saved {
    if job.undoes.is_some() {
        saved.version.workflow = reversal::workflow(&saved.version.workflow, &job.record);
    }
    saved
}

/// The rows that the run has left something of.
pub fn plan(job: &Job) -> Vec<UndoRow> {
    let put_back = |field: &Replaced| {
        let (before, after) = field.values.as_ref().filter(|_| field.is_change())?;
        let quoted = |text: String| {
            if text.is_empty() { "empty".to_owned() } else { format!("\"{}\"", clip(&text, 60)) }
        };
        Some(format!("{} goes from {} back to {}.", field.field, quoted(after.text()), quoted(before.text())))
    };
    let planned = |(reversal, row): (&Reversal, &JobRow)| {
        let (is_possible, effect) = match reversal {
            Reversal::Needless(_) => return None,
            Reversal::Impossible(why) => (false, why.clone()),
            Reversal::Restore(fields) => {
                (true, fields.iter().filter_map(put_back).collect::<Vec<_>>().join(" "))
            }
        };
        Some(UndoRow { line: row.line, label: job.label(row), is_possible, effect })
    };
    job.undoes.iter().flat_map(|undoing| &undoing.rows).zip(&job.rows).filter_map(planned).collect()
}

pub fn outline(store: &Store, run: &str) -> Result<Answer> {
    let (possible, impossible): (Vec<_>, Vec<_>) =
        plan(&job(store, run, true)?).into_iter().partition(|row| row.is_possible);
    let rows =
        [&possible, &impossible].into_iter().flat_map(|rows| rows.iter().take(LISTED).cloned()).collect();
    Ok(Answer::UndoPlan { possible: possible.len(), impossible: impossible.len(), rows })
}
