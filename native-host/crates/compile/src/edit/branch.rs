//! Joins a second demonstration to a workflow, as another way through it.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use mimic_shared::export::BranchCell;
use mimic_shared::workflow::{
    Action, Condition, Input, Note, NoteKind, Rival, Source, Step, StepId, Workflow,
};

use crate::building::next_id;
use crate::sentence;

fn same(a: &Step, b: &Step) -> bool {
    sentence::of(&a.action, &[]) == sentence::of(&b.action, &[])
        && a.each == b.each
        && a.write.is_some() == b.write.is_some()
}

/// Joins the ways by a cell, or else by what the page offers.
pub fn join(base: &Workflow, other: Workflow, cell: Option<&BranchCell>) -> Result<Workflow> {
    join_by(base, other, same, |workflow, ways| match cell {
        Some(BranchCell { column, value, first }) => {
            Ok(vec![by_cell(workflow, column, value, first.as_deref())?])
        }
        None => Ok(vec![by_page(ways)?]),
    })
}

/// Joins the ways by one of these cells, or by the page. Rows for which that matters wait to be told which.
pub fn join_unsure(base: &Workflow, other: Workflow, cells: &[(String, String)]) -> Result<Workflow> {
    let is_same = |a: &Step, b: &Step| same(a, b) && super::another::correspond(a, b);
    join_by(base, other, is_same, |workflow, ways| {
        // A column whose own field the two rows set differently needs no other explanation.
        let is_chosen = |column: &str| {
            workflow.steps.iter().any(|step| {
                !matches!(step.action, Action::Type { .. })
                    && step.value().is_some_and(|value| value.as_input() == Some(column))
            })
        };
        let chosen: Vec<_> = cells.iter().filter(|(column, _)| is_chosen(column)).cloned().collect();
        let (cells, offered) =
            if chosen.len() == 1 { (&chosen[..], None) } else { (cells, by_page(ways).ok()) };
        let is_offered_first = offered.is_some() && ways[0][0].id >= next_id(base);
        let by_cell = |(input, value): &(String, String)| {
            [!is_offered_first, is_offered_first].map(|not| Condition::Cell {
                input: input.clone(),
                is: Some(value.clone()),
                not,
            })
        };
        let readings: Vec<[Condition; 2]> = cells.iter().map(by_cell).chain(offered).collect();
        let first = readings
            .first()
            .context("Nothing in the sheet or on the page says why this row takes other steps.")?;
        first[0].input().map(|column| super::syntax::input(workflow, column)).transpose()?;
        Ok(readings)
    })
}

/// The steps that both begin with are shared. From where they part, each keeps its own. `decide` gives the
/// conditions of the two ways, and then any rivals of those.
fn join_by(
    base: &Workflow,
    mut other: Workflow,
    same: impl Fn(&Step, &Step) -> bool,
    decide: impl FnOnce(&mut Workflow, &mut [Vec<Step>; 2]) -> Result<Vec<[Condition; 2]>>,
) -> Result<Workflow> {
    ensure!(
        base.start == other.start && base.group_by == other.group_by,
        "This recording doesn't begin as the workflow does. Discard it, and record again from {}.",
        sentence::address(&base.start, &base.origins)
    );
    let (shared, ids) = common(base, &mut other, same);
    let mut workflow = base.clone();
    let mut ways = [workflow.steps.split_off(shared), std::mem::take(&mut other.steps)];
    ensure!(
        ways.iter().any(|way| !way.is_empty()),
        "This recording has the same steps as the workflow, so there is nothing to choose between."
    );
    for mut input in
        other.inputs.into_iter().filter(|input| base.inputs.iter().all(|known| known.name != input.name))
    {
        if let Some(Source::Id { step: Some(step), .. }) = &mut input.source {
            *step = ids[step];
        }
        workflow.inputs.push(input);
    }
    let readings = decide(&mut workflow, &mut ways)?;
    for (side, way) in ways.into_iter().enumerate() {
        let conditioned = |mut step: Step| {
            let own = std::mem::take(&mut step.when);
            let mut courses = readings.iter().map(|reading| [&reading[side..=side], &own].concat());
            step.when = courses.next().unwrap_or_default();
            step.settle_conditions();
            step.rivals.extend(courses.map(Rival::When));
            step
        };
        workflow.steps.extend(way.into_iter().map(conditioned));
    }
    workflow.origins = other.origins;
    workflow
        .pages
        .extend(other.pages.into_iter().filter(|page| !base.pages.is_empty() && !base.pages.contains(page)));
    workflow.reads.extend(other.reads.into_iter().filter(|read| !base.reads.contains(read)));
    workflow.check = other.check.filter(|check| base.check.as_ref() == Some(check));
    if workflow.check.is_none() && base.check.is_some() {
        let message = "The two ways don't end on the same saved record, so the check is gone. Add one that \
                       fits both."
            .to_owned();
        workflow.notes.push(Note { kind: NoteKind::NoCheck, step: None, message });
        other.notes.retain(|note| note.kind != NoteKind::NoCheck);
    }
    for mut note in other.notes {
        note.step = note.step.and_then(|id| ids.get(&id).copied());
        workflow.notes.extend(Some(note).filter(|note| !base.notes.contains(note)));
    }
    let unused: Vec<String> = workflow.columns().map(crate::unused).collect();
    workflow.notes.retain(|note| note.kind != NoteKind::UnusedColumn || !unused.contains(&note.message));
    workflow.validate().map_err(|problem| anyhow!("The recording can't be saved: {problem}."))?;
    Ok(workflow)
}

/// Leaves in `other` the steps that are its own, renumbered. Gives how many of `base`'s are shared, and the new ids.
fn common(
    base: &Workflow,
    other: &mut Workflow,
    same: impl Fn(&Step, &Step) -> bool,
) -> (usize, HashMap<StepId, StepId>) {
    let may_be_absent = |step: &Step| {
        step.signs_in()
            || step.is_detour()
            || matches!(&step.action, Action::Read { reading, .. } if reading.keep)
            || step.when.contains(&Condition::Once)
            || step.when == [Condition::Offered { step: step.id, not: false }]
    };
    let (mut shared, mut ids) = (0, HashMap::new());
    for step in &base.steps {
        match other.steps.first() {
            Some(own) if same(step, own) && (may_be_absent(step) || step.when == own.when) => {
                ids.insert(other.steps.remove(0).id, step.id);
            }
            _ if may_be_absent(step) && step.write.is_none() => {}
            _ => break,
        }
        shared += 1;
    }
    let last = base.steps.iter().map(|step| step.id).max().unwrap_or_default();
    ids.extend(other.steps.iter().map(|step| step.id).zip(last + 1..));
    for step in &mut other.steps {
        step.id = ids[&step.id];
        step.relies_on_mut().into_iter().for_each(|id| *id = ids[id]);
    }
    (shared, ids)
}

fn by_cell(
    workflow: &mut Workflow,
    column: &str,
    value: &str,
    first: Option<&str>,
) -> Result<[Condition; 2]> {
    if workflow.columns().all(|known| known != column) {
        workflow.inputs.push(Input { name: column.to_owned(), ..Input::default() });
    }
    let input =
        workflow.inputs.iter_mut().find(|input| input.name == column).context("The column is missing.")?;
    let first = first.filter(|_| input.choices.is_empty());
    input.choices.extend(first.map(str::to_owned));
    ensure!(
        !input.choices.iter().any(|known| known.to_lowercase() == value.to_lowercase()),
        "The workflow already has a way for rows whose {column} is \"{value}\". Record a row with another \
         {column}."
    );
    if !input.choices.is_empty() {
        input.choices.push(value.to_owned());
    }
    let cell = |is: &str, not| Condition::Cell { input: column.to_owned(), is: Some(is.to_owned()), not };
    Ok([first.map_or_else(|| cell(value, true), |first| cell(first, false)), cell(value, false)])
}

/// Puts first the way whose first control the other never uses, since that one tells them apart.
fn by_page(ways: &mut [Vec<Step>; 2]) -> Result<[Condition; 2]> {
    let tells = |own: &[Step], other: &[Step]| {
        own.first().is_some_and(|first| {
            first.action.target().is_some() && !other.iter().any(|step| same(step, first))
        })
    };
    if tells(&ways[1], &ways[0]) {
        ways.swap(0, 1);
    }
    ensure!(
        tells(&ways[0], &ways[1]),
        "Where the two recordings part, neither uses a control of its own, so the page can't decide. Choose \
         by a column."
    );
    Ok([false, true].map(|not| Condition::Offered { step: ways[0][0].id, not }))
}
