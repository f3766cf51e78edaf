//! Saves a person's changes to a workflow, each as a version. `mimic_compile::edit` makes them.

use anyhow::{Result, ensure};
use mimic_compile::edit::{Evidence, apply};
use mimic_compile::source::forks::Graph;
use mimic_redact::Redactor;
use mimic_shared::export::{Cause, Change};
use mimic_shared::protocol::panel::{Amendment, Edit, Meant, Review};
use mimic_shared::protocol::question::Decision;
use mimic_shared::record::Shape;
use mimic_shared::run::{Reason, Status};
use mimic_shared::template::Values;
use mimic_shared::text::{clip, tidy};
use mimic_store::{Saved, Store};

use super::review;

fn answer_in_words(decision: &Decision) -> String {
    match decision {
        Decision::Value { value, .. } => mimic_compile::questions::in_words(value),
        Decision::When { .. } => "when steps are taken".to_owned(),
        Decision::Meaning { cell, text, .. } => {
            format!("“{}” is “{}”", clip(cell, 60), clip(&tidy(text), 60))
        }
        Decision::SheetPoint { input, .. } => format!("how the sheet writes {input}"),
        Decision::SitePoint { input, .. } => format!("how the site takes {input}"),
        Decision::Dates { input, .. } => format!("how the dates of {input} are written"),
        Decision::HeldRows { .. } => "which rows are done".to_owned(),
        Decision::Conflict { .. } => "which edit stands".to_owned(),
        Decision::SameRecord { is_meant: true } => "every row goes to the same record or list".to_owned(),
        Decision::SameRecord { is_meant: false } => "each row has its own record".to_owned(),
    }
}

/// Why the version exists, for its history.
pub fn reason(change: &Change) -> String {
    let taught = |outcome: &str| format!("Taught the outcome \"{}\".", tidy(outcome));
    match change {
        Change::Teach => "Taught by demonstration.".to_owned(),
        Change::Branch { .. } => "Added another way through the task.".to_owned(),
        Change::Another => "Shown again, with another row.".to_owned(),
        Change::Check => "Added a check of the saved record.".to_owned(),
        Change::Rerecord { step } => format!("Recorded step {step} again."),
        Change::Insert { after: 0 } => "Added steps at the beginning.".to_owned(),
        Change::Insert { after } => format!("Added steps after step {after}."),
        Change::Recompile => format!("Compiled again by Mimic {}.", env!("CARGO_PKG_VERSION")),
        Change::Steps { first, last, edit } => match edit {
            _ if first < last => format!("Edited steps {first} to {last}."),
            Edit::Delete => format!("Deleted step {first}."),
            Edit::Move { later } => format!("Moved step {first} {}.", if *later { "down" } else { "up" }),
            Edit::Describe { .. } => format!("Renamed step {first}."),
            _ => format!("Edited step {first}."),
        },
        Change::Point { meant: Meant::Outcome { name, .. }, .. } => taught(name),
        Change::Point { meant: Meant::Account, .. } => "Marked the account.".to_owned(),
        Change::Amend(amendment) => match amendment {
            Amendment::Input { input, .. } => format!("Declared the input {input}."),
            Amendment::Outcome { name, says: Some(_), .. } => taught(name),
            Amendment::Outcome { name, .. } => format!("Forgot the outcome \"{}\".", tidy(name)),
            Amendment::Account { says: Some(_) } => "Marked the account.".to_owned(),
            Amendment::Account { says: None } => "Unmarked the account.".to_owned(),
            Amendment::Pace { .. } => "Set the pace.".to_owned(),
            Amendment::Constant { input, .. } => format!("Made {input} the same for every row."),
            Amendment::Dates { input, .. } => format!("Said how the dates of {input} are written."),
            Amendment::Answer { decision } => format!("Answered a question: {}.", answer_in_words(decision)),
            Amendment::Rename { .. } | Amendment::Trust => String::new(),
        },
    }
}

/// Makes a change that comes with no demonstration.
fn make(store: &Store, saved: &Saved, change: &Change) -> Result<Review> {
    let versions = store.library().history(&saved.id)?.versions;
    let history: Vec<_> = versions.into_iter().map(|version| version.workflow).collect();
    let changed =
        apply(&saved.version.workflow, change, Evidence { history: &history, ..Evidence::default() })?;
    store.library().change(saved, &reason(change), change, changed.workflow, None)?;
    review::of(store, &saved.id)
}

/// Steps count from 1, and `last` is included.
pub fn steps(store: &Store, name: &str, first: usize, last: usize, edit: &Edit) -> Result<Review> {
    let saved = store.library().get(name)?;
    let count = saved.version.workflow.steps.len();
    ensure!(1 <= first && first <= last && last <= count, "\"{}\" has the steps 1 to {count}.", saved.name);
    make(store, &saved, &Change::Steps { first, last, edit: edit.clone() })
}

pub fn amend(store: &Store, name: &str, amendment: &Amendment) -> Result<Review> {
    let saved = store.library().get(name)?;
    match amendment {
        Amendment::Trust => store.local_settings().change(&saved.id, |local| local.withheld.clear())?,
        Amendment::Rename { name } => store.library().rename(&saved.id, name)?,
        Amendment::Answer { decision: Decision::HeldRows { run, resembling, ruling } } => {
            store.rulings().give(run, resembling, *ruling)?;
            super::sharing::share_verdict(store, run)?;
        }
        Amendment::Answer { decision: Decision::Conflict { conflict, takes_other } } => {
            let (versions, reason) =
                (store.library().history(&saved.id)?.versions, reason(&Change::Amend(amendment.clone())));
            ensure!(saved.version.workflow.conflicts.contains(conflict), "That question is no longer open.");
            store.library().revise(&saved.id, Cause::Edited, &reason, Vec::new(), |workflow| {
                *workflow = Graph::new(&versions).resolve(workflow, conflict, *takes_other);
            })?;
        }
        _ => return make(store, &saved, &Change::Amend(amendment.clone())),
    }
    review::of(store, &saved.id)
}

/// The cells of the rows that the page may be showing: those that the last run tried, the latest last.
fn rows_tried(store: &Store, saved: &Saved) -> Result<Vec<Values>> {
    let mut rows = vec![
        saved
            .version
            .workflow
            .inputs
            .iter()
            .filter(|input| !input.example.is_empty())
            .map(|input| (input.name.clone(), input.example.clone()))
            .collect(),
    ];
    if let Some(run) = store.runs().list()?.into_iter().rfind(|run| run.workflow_id == saved.id) {
        let job = store.runs().job(&run.id)?;
        let mut results: Vec<_> = store
            .runs()
            .report(&run.id)?
            .rows
            .into_iter()
            .map(|row| row.result)
            .filter(|result| result.reason != Some(Reason::NotRun))
            .collect();
        results.sort_by_key(|result| result.status != Status::Skipped);
        rows.extend(results.iter().rev().take(2000).rev().map(|result| job.rows[result.row - 1].to_values()));
    }
    Ok(rows)
}

/// Takes in the words that a person has pointed at, with a row's cells in them as inputs.
pub fn pointed(store: &Store, saved: &Saved, meant: &Meant, text: &str, shape: Shape) -> Result<Review> {
    let (workflow, text) = (&saved.version.workflow, tidy(text));
    let is_outcome = matches!(meant, Meant::Outcome { .. });
    // Only an account of the row's own can be named by its cells.
    let usable: Vec<&str> =
        workflow.columns().filter(|_| is_outcome || !workflow.account_inputs().is_empty()).collect();
    let worded = |mut cells: Values| {
        cells.retain(|name, _| usable.contains(&name.as_str()));
        mimic_compile::wording_for_every_row(&text, &cells, is_outcome)
    };
    let template = rows_tried(store, saved)?
        .into_iter()
        .map(worded)
        .max_by_key(|template| template.inputs().count())
        .unwrap_or_default();
    ensure!(
        Redactor::default().spans(&template.wording()).is_empty(),
        "Those words hold something private. Type them instead, with … in its place."
    );
    ensure!(
        is_outcome || template.is_bound() || usable.is_empty(),
        "Each row has its own account, and those words name none that has been run. Type them instead, such \
         as \"Signed in as {{{}}}\".",
        workflow.account_inputs()[0]
    );
    make(store, saved, &Change::Point { meant: meant.clone(), words: template, place: shape })
}
