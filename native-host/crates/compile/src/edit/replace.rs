//! Puts freshly recorded steps in place of one.

use std::mem::discriminant;

use anyhow::{Result, bail, ensure};
use mimic_shared::workflow::{Action, Condition, NoteKind, Step, Workflow};

use super::another::correspond;
use super::values::{renote, tidy_up, value_mut};
use super::{guard, syntax};
use crate::building::next_id;
use crate::{Demonstration, Trace};

/// Whether the step is known by all that led up to it, and so can't be recorded by itself.
pub fn needs_lead_up(step: &Step) -> bool {
    step.write.is_some()
        || step.expect.file.is_some()
        || matches!(
            step.action,
            Action::Read { .. } | Action::Upload { .. } | Action::TypeSecret { .. } | Action::Switch { .. }
        )
}

/// Drops the first of the `shown` steps while they only repeat some of the `earlier` ones, to get to the place.
pub(super) fn drop_lead_up(earlier: &[Step], shown: &mut Vec<Step>) {
    let (mut earlier, before_last) = (earlier.iter(), shown.len().saturating_sub(1));
    let repeats = shown[..before_last].iter().take_while(|again| earlier.any(|own| correspond(own, again)));
    shown.drain(..repeats.count());
}

/// The last new step takes over the old one's id, and with it its part in later writes. `task` is the
/// trace of the whole task, if that was kept.
pub fn replace(
    workflow: &mut Workflow,
    number: usize,
    again: &Demonstration,
    task: Option<&Trace>,
) -> Result<()> {
    ensure!(
        !needs_lead_up(&workflow.steps[number - 1]),
        "Mimic must see what leads up to step {number}. {}",
        crate::shown::FROM_THE_START
    );
    let mut shown = crate::shown::instead(&again.trace, workflow, Some(number - 1), again.sheet.as_ref())?.0;
    let (place, mut old) = (number - 1, workflow.steps[number - 1].clone());
    drop_lead_up(&workflow.steps[..place], &mut shown.steps);
    let Some(last) = shown.steps.last().map(|step| step.id) else { bail!("{}", shown.why_empty()) };
    let fresh = next_id(workflow);
    shown.renumber(|id| if id == last { old.id } else { id + fresh });
    let (first, end) = (shown.steps[0].id, shown.steps.len() - 1);
    let kind = |action: &Action| (discriminant(action), action.adds());
    let is_alike = kind(&shown.steps[end].action) == kind(&old.action);
    let was = value_mut(&mut old.action).cloned();
    let now = value_mut(&mut shown.steps[end].action).filter(|_| is_alike);
    // Without the sheet, a sample was typed where the column belongs.
    if let Some((was, now)) = was.as_ref().zip(now).filter(|(was, now)| was.is_bound() && !now.is_bound()) {
        *now = was.clone();
    }

    if let Some(lost) = old
        .action
        .inputs()
        .find(|input| !shown.steps.iter().any(|step| step.action.inputs().any(|own| own == *input)))
    {
        bail!(
            "Step {number} uses {lost}, and what you did doesn't. Add the sheet, and do the step for one of \
             its rows."
        );
    }
    for step in &mut shown.steps {
        (step.each, step.when) = (old.each.clone(), old.when.iter().chain(&step.when).cloned().collect());
        step.when.dedup();
        for input in step.templates_mut().iter().flat_map(|template| template.inputs()) {
            if workflow.inputs.iter().all(|known| known.name != input) {
                syntax::input(workflow, input)?;
            }
        }
    }
    if let Some((new, old)) =
        shown.steps[end].action.target_mut().zip(old.action.target().filter(|old| old.line.is_some()))
    {
        (new.line, new.records) = (old.line, Vec::new());
    }
    if !old.identity.is_empty() {
        shown.steps[0].identity.clone_from(&old.identity);
    }
    guard::follow_step(workflow, &old, &shown.steps[end], task);
    let enters = !shown.steps[end].action.values().is_empty();
    workflow.steps.splice(place..=place, shown.steps);
    for step in &mut workflow.steps {
        step.write.iter_mut().for_each(|write| write.holds.retain(|id| enters || *id != old.id));
        for condition in &mut step.when {
            if let Condition::Offered { step: id, .. } = condition
                && *id == old.id
            {
                *id = first;
            }
        }
    }
    workflow.notes.retain(|note| note.step != Some(old.id) || note.kind != NoteKind::Unrecordable);
    workflow.notes.extend(shown.notes);
    workflow.reads.extend(shown.reads);
    renote(workflow, place + end);
    tidy_up(workflow);
    Ok(())
}
