//! Changes when steps are taken, and what their files are called.

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::date::{Day, ISO, MONTH_LAYOUTS};
use mimic_shared::export::Cause;
use mimic_shared::format::Format;
use mimic_shared::protocol::panel::{Edit, Review};
use mimic_shared::template::{Part, Template};
use mimic_shared::text::{same_label, words};
use mimic_shared::workflow::{Condition, Input, NoteKind, Workflow};

use super::job::quoted;
use super::review;
use crate::compile::{self, days};
use crate::store::Store;

/// Steps count from 1, and `last` is included.
pub fn steps(store: &Store, name: &str, first: usize, last: usize, edit: &Edit) -> Result<Review> {
    let saved = store.get(name)?;
    let mut workflow = saved.version.workflow.clone();
    let count = workflow.steps.len();
    ensure!(1 <= first && first <= last && last <= count, "\"{}\" has the steps 1 to {count}.", saved.name);
    apply(&mut workflow, first - 1..last, edit)?;
    workflow.validate().map_err(anyhow::Error::msg)?;
    let reason = if first == last {
        format!("Edited step {first}.")
    } else {
        format!("Edited steps {first} to {last}.")
    };
    let mut overtaken = false;
    store.revise(&saved.id, Cause::Edited, &reason, Vec::new(), |head| {
        overtaken = *head != saved.version.workflow;
        if !overtaken {
            *head = workflow;
        }
    })?;
    ensure!(!overtaken, "\"{}\" has just changed. Look at its steps, and try again.", saved.name);
    review::of(store, &saved.id)
}

fn apply(workflow: &mut Workflow, range: std::ops::Range<usize>, edit: &Edit) -> Result<()> {
    let first = &workflow.steps[range.start];
    let condition = match edit {
        Edit::Always => None,
        Edit::Once => Some(Condition::Once),
        Edit::Optional => {
            ensure!(
                first.action.target().is_some(),
                "Step {} uses no control, so the page can't say whether it is needed.",
                range.start + 1
            );
            Some(Condition::Offered { step: first.id, not: false })
        }
        Edit::Says { text, not } => {
            ensure!(!words(text).is_empty(), "Give the words that the page must show.");
            Some(Condition::Says { text: text.clone(), not: *not })
        }
        Edit::Cell { column, is, not } => {
            Some(Condition::Cell { input: input(workflow, column)?, is: is.clone(), not: *not })
        }
        Edit::SaveAs { name } => {
            let name = file_name(workflow, name)?;
            let mut files = workflow.steps[range].iter_mut().filter_map(|step| step.expect.file.as_mut());
            let file = files.next().context("That step saves no file.")?;
            let typed_ending = |part: &Part| match part {
                Part::Text(text) => {
                    Part::Text(text.trim_end_matches(&format!(".{}", file.extension)).to_owned())
                }
                other => other.clone(),
            };
            file.name = name.parts().iter().map(typed_ending).collect();
            return Ok(());
        }
    };
    for step in &mut workflow.steps[range] {
        match &condition {
            None => step
                .when
                .retain(|own| matches!(own, Condition::Between | Condition::SignedOut | Condition::Filled)),
            Some(condition) if step.when.contains(condition) => {}
            Some(condition) => step.when.push(condition.clone()),
        }
    }
    Ok(())
}

/// The input for a column, which becomes one if the sheet had it and no step used it.
fn input(workflow: &mut Workflow, column: &str) -> Result<String> {
    if let Some(known) = workflow.columns().find(|known| same_label(known, column)) {
        return Ok(known.to_owned());
    }
    ensure!(!column.trim().is_empty(), "Name a column.");
    let unused = workflow.notes.iter().position(|note| {
        note.kind == NoteKind::UnusedColumn && same_label(&note.message, &compile::unused(column))
    });
    unused.map(|place| workflow.notes.remove(place));
    workflow.inputs.push(Input { name: column.trim().to_owned(), ..Input::default() });
    Ok(column.trim().to_owned())
}

fn file_name(workflow: &mut Workflow, mut text: &str) -> Result<Template> {
    let mut parts = Vec::new();
    while let Some((before, rest)) = text.split_once('{') {
        let (name, after) = rest.split_once('}').context("A { in the name has no }.")?;
        let is_unused = workflow.notes.iter().any(|note| same_label(&note.message, &compile::unused(name)));
        let known = workflow
            .inputs
            .iter()
            .find(|input| !input.secret && same_label(&input.name, name))
            .map(|input| input.name.clone());
        let part = match (Day::ALL.into_iter().find(|day| same_label(day.name(), name)), known) {
            (Some(day), known) => {
                workflow.inputs.extend(known.is_none().then(|| days::input(day)));
                days::part(day, if day.is_month() { MONTH_LAYOUTS[0] } else { ISO })
            }
            (None, Some(input)) => Part::Input { input, format: Format::Text },
            _ if is_unused => Part::Input { input: input(workflow, name)?, format: Format::Text },
            _ => bail!(
                "There is no value called \"{name}\". A name can hold {}.",
                quoted(&workflow.columns().chain(Day::ALL.map(Day::name)).collect::<Vec<_>>())
            ),
        };
        parts.extend([Part::Text(before.to_owned()), part]);
        text = after;
    }
    Ok(parts.into_iter().chain([Part::Text(text.to_owned())]).collect())
}
