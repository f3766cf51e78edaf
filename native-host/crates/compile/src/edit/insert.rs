//! Puts steps that were recorded by themselves among the others.

use anyhow::{Result, bail, ensure};
use mimic_shared::workflow::{StepId, Workflow};

use super::another::correspond;
use super::guard::hold_until_save;
use super::replace::drop_lead_up;
use super::values::{renote, tidy_up};
use crate::{Demonstration, amounts, dates, shown};

pub fn insert(workflow: &mut Workflow, place: usize, recording: &Demonstration) -> Result<()> {
    let (mut shown, row) = shown::instead(&recording.trace, workflow, None, recording.sheet.as_ref())?;
    if shown.steps.is_empty() {
        bail!("{}", shown.why_empty());
    }
    let begins_again = matches!((&workflow.steps[..place], &shown.steps[..]), ([first, ..], [again, _, ..]) if correspond(first, again));
    ensure!(
        !begins_again,
        "Mimic can't match what you did with the steps that it has, and would add them twice. Discard this recording, \
         and go the same way as the first time."
    );
    drop_lead_up(&workflow.steps[..place], &mut shown.steps);
    let known = workflow.inputs.len();
    let added = place..place + shown.steps.len();
    shown.put_before(workflow, place);
    let fresh: Vec<String> = workflow.inputs[known..].iter().map(|input| input.name.clone()).collect();
    for cell in row.iter().flat_map(|row| &row.cells).filter(|cell| fresh.contains(&cell.column)) {
        dates::learn(workflow, &cell.column, &cell.text, &cell.others);
        amounts::learn(workflow, cell);
    }
    let ids: Vec<StepId> = workflow.steps[added.clone()].iter().map(|step| step.id).collect();
    hold_until_save(&mut workflow.steps[place..], &ids);
    added.for_each(|place| renote(workflow, place));
    tidy_up(workflow);
    Ok(())
}
