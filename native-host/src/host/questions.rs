//! A workflow's open questions, for the rows that this machine knows: its last run's, and its demonstration's.

use std::collections::BTreeMap;

use anyhow::Result;
use mimic_compile::questions::{self, Line};
use mimic_compile::source::forks::Graph;
use mimic_shared::protocol::question::OpenQuestion;
use mimic_shared::text::clip;
use mimic_shared::workflow::Workflow;
use mimic_store::{Job, Saved, Standing, Store};

fn lines(job: &Job) -> Vec<Line> {
    job.rows.iter().map(|row| Line { number: row.line, cells: row.to_values() }).collect()
}

/// Those that the job's unfinished rows wait for.
pub fn of_job(workflow: &Workflow, job: &Job, standings: &[Standing]) -> Vec<OpenQuestion> {
    let mut all = questions::open(workflow, vec![lines(job)], |_, row| standings[row].is_pending());
    all.retain(|question| question.rows > 0);
    all
}

pub fn of(store: &Store, saved: &Saved) -> Result<Vec<OpenQuestion>> {
    Ok([about_edits(store, saved)?, about_steps(store, saved)?, about_held_rows(store, saved)?].concat())
}

pub fn about_edits(store: &Store, saved: &Saved) -> Result<Vec<OpenQuestion>> {
    let conflicts = &saved.version.workflow.conflicts;
    if conflicts.is_empty() {
        return Ok(Vec::new());
    }
    let versions = store.library().history(&saved.id)?.versions;
    Ok(conflicts.iter().map(|conflict| Graph::new(&versions).question(conflict)).collect())
}

/// The workflow's last run, if it has halted rows.
fn halted_run(store: &Store, saved: &Saved) -> Result<Option<String>> {
    let Some(run) = store.runs().last_of(&saved.id)? else { return Ok(None) };
    Ok(store.runs().list()?.iter().any(|listed| listed.id == run && listed.counts.halted > 0).then_some(run))
}

fn about_held_rows(store: &Store, saved: &Saved) -> Result<Vec<OpenQuestion>> {
    let Some(run) = halted_run(store, saved)? else { return Ok(Vec::new()) };
    let mut held = BTreeMap::<_, Vec<String>>::new();
    for row in store.runs().report(&run)?.rows {
        if let Some(resemblance) = row.result.resembles {
            held.entry(resemblance).or_default().push(format!("Line {}: {}", row.line, clip(&row.label, 80)));
        }
    }
    let step =
        saved.version.workflow.steps.iter().position(|step| step.write.is_some()).unwrap_or_default() + 1;
    Ok(held
        .iter()
        .map(|(resemblance, labels)| questions::same_row::question(&run, resemblance, step, labels))
        .collect())
}

fn about_steps(store: &Store, saved: &Saved) -> Result<Vec<OpenQuestion>> {
    let workflow = &saved.version.workflow;
    if !questions::may_arise(workflow) {
        return Ok(questions::open(workflow, Vec::new(), |_, _| true));
    }
    let (mut sheets, mut waiting) = (Vec::new(), Vec::new());
    if let Some(run) = halted_run(store, saved)? {
        let job = store.runs().job(&run)?;
        waiting = vec![true; job.rows.len()];
        for row in store.runs().report(&run)?.rows {
            waiting[row.result.row - 1] = row.result.status == mimic_shared::run::Status::Halted;
        }
        sheets.push(lines(&job));
    }
    let sample = mimic_compile::source::task(&store.library().source(&saved.id)?).and_then(|task| task.sheet);

    sheets.extend(sample.map(|sheet| Line::all_of(&sheet).collect()));
    Ok(questions::open(workflow, sheets, |sheet, row| sheet > 0 || waiting.get(row) != Some(&false)))
}
