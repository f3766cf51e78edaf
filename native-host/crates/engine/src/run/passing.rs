//! The results of the rows that a run passes over, because of what was done before.

use mimic_shared::run::{Likeness, Reason, RowResult, Status};
use mimic_store::{BY_DEMONSTRATION, BY_SHARD, BY_TABLE, Reversal, Standing};

use super::context::RunContext;
use super::outdated;
use crate::stop::{Repeat, Unconfirmed};

/// `None` for a row that is to be run.
pub fn result(run: &RunContext, row: usize) -> Option<RowResult> {
    let skipped = |message: String| RowResult { message, ..RowResult::new(row, Status::Skipped) };
    let uncertain = |why: Unconfirmed| {
        RowResult::new(row, Status::Uncertain).because(Reason::Unconfirmed, why.to_string())
    };
    match run.job().undoes.as_ref().map(|undoing| &undoing.rows[row - 1]) {
        Some(Reversal::Needless(why)) => return Some(skipped(why.clone())),
        Some(Reversal::Impossible(why)) => return Some(Repeat::Irreversible(why.clone()).result(row)),
        Some(Reversal::Restore(_)) | None => {}
    }
    Some(match run.journal.standing(row) {
        Standing::New | Standing::Changed => return None,
        Standing::Done { by } if &*by == BY_SHARD => skipped("It belongs to another shard.".to_owned()),
        Standing::Done { by } if &*by == BY_TABLE => skipped("The table shows it as done.".to_owned()),
        Standing::Done { by } => with_earlier_result(run, done_before(run, row, &by)),
        Standing::Held => {
            Repeat::Resembles(run.journal.earlier(run.job().lines(row)[0])?.resemblance.clone()).result(row)
        }
        Standing::Unfinished { column } => Repeat::Unfinished(column.to_string()).result(row),
        Standing::Uncertain { run, row } => uncertain(Unconfirmed::EarlierRun { run: run.to_string(), row }),
        Standing::UncertainElsewhere => uncertain(Unconfirmed::Elsewhere { run: run.id().to_owned(), row }),
    })
}

fn done_before(run: &RunContext, row: usize, by: &str) -> RowResult {
    let resemblance = run.journal.earlier(row).map(|earlier| earlier.resemblance.clone());
    let is_overwritten = resemblance.as_ref().is_some_and(|later| later.likeness == Likeness::Overwritten);
    let advice = (by == BY_DEMONSTRATION && !is_overwritten).then(|| outdated::advice(run, row)).flatten();
    let message = match (resemblance, &advice) {
        _ if is_overwritten => format!(
            "Already done by {by}, but another row has the last word on its record. Running the sheet anew puts this row's values back."
        ),
        (Some(typo), Some(advice)) => format!(
            "You did this row yourself, with its {} spelled another way, and the steps have changed since. On the site, check that, and {advice}.",
            typo.columns.concat()
        ),
        (Some(typo), None) => format!(
            "Already done by {by}, which spelled its {} another way. Check that on the site.",
            typo.columns.concat()
        ),
        (None, Some(advice)) => {
            format!("You did this row yourself, and the steps have changed since. On the site, {advice}.")
        }
        (None, None) => format!("Already done by {by}."),
    };
    RowResult { message, outdated: advice.is_some(), ..RowResult::new(row, Status::Skipped) }
}

/// Adds what the run that did the row kept, so that the results are whole.
pub fn with_earlier_result(run: &RunContext, skipped: RowResult) -> RowResult {
    let workflow = run.workflow();
    let keeps = !workflow.outcomes.is_empty()
        || workflow.steps.iter().any(|step| step.keeps_value() || step.expect.file.is_some());
    match keeps.then(|| run.journal.finished_as(skipped.row)) {
        Some(Ok(Some(RowResult { outputs, outcome, .. }))) => RowResult { outputs, outcome, ..skipped },
        _ => skipped,
    }
}
