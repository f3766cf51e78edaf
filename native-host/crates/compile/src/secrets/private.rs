//! A token or an account number that was typed in clear, and that the row gives.

use mimic_redact::Redactor;
use mimic_shared::template::{Template, Values};
use mimic_shared::trace::{Gesture, Sighting};
use mimic_shared::workflow::{Action, Note, NoteKind, Rival, Workflow};

use super::fixed::was_copied;
use super::{SecretCell, comes_from, sensitive_parts};
use crate::bind::Row;
use crate::spelling::Cell;
use crate::timeline::{Deed, Moment};
use crate::which_row::fresh_name;
use crate::{Trace, moments};

/// Each text that was typed for the site to keep, with its field.
fn typings(moments: &[Moment]) -> impl Iterator<Item = (&str, &Sighting)> {
    moments.iter().enumerate().filter_map(|(index, moment)| match &moment.deed {
        Deed::Gesture(Gesture::Type { value }, field)
            if !field.searches && !was_copied(moment, &moments[..index]) =>
        {
            Some((value.as_str(), &**field))
        }
        _ => None,
    })
}

pub(crate) fn typed_parts(moments: &[Moment]) -> Vec<&str> {
    typings(moments).flat_map(|(typed, field)| sensitive_parts(&field.control, typed)).collect()
}

/// Knows those that were typed in the trace, and `cells`.
pub fn redactor_for(trace: &Trace, cells: &[SecretCell]) -> Redactor {
    let moments = moments(trace).0;
    Redactor::new(typed_parts(&moments).into_iter().chain(cells.iter().map(|cell| &*cell.text)), Vec::new())
}

/// Gives the row a cell for each one that stands among other words, where no secret can. Returns notes of that.
pub fn add_cells(row: &mut Row, values: &mut Values, moments: &[Moment]) -> Vec<Note> {
    let mut notes = Vec::new();
    for (typed, field) in typings(moments) {
        for part in sensitive_parts(&field.control, typed) {
            if part == typed.trim() || row.cells.iter().any(|cell| comes_from(part, &cell.text)) {
                continue;
            }
            let label = field.control.label();
            let column = fresh_name(&format!("{label} secret"), &values.keys().cloned().collect::<Vec<_>>());
            let message = format!(
                "Part of what you typed into \"{label}\" looks secret, so Mimic hasn't stored it. Give it in a \
                 column called \"{column}\"."
            );
            notes.push(Note { kind: NoteKind::Constant, step: None, message });
            row.cells.push(Cell::new(&column, part));
            values.insert(column, part.to_owned());
        }
    }
    notes
}

/// Marks the inputs that gave one or that feed a secret field too, and takes their cells out of notes and hints.
/// `cells` are as they were typed, and `written` as the sheet has them.
pub fn mark_private(workflow: &mut Workflow, cells: &Values, written: &Values, moments: &[Moment]) {
    let parts = typed_parts(moments);
    let typed: Vec<String> = workflow
        .steps
        .iter()
        .filter(|step| matches!(step.action, Action::Type { .. }))
        .flat_map(|step| step.action.values())
        .flat_map(Template::inputs)
        .map(str::to_owned)
        .collect();
    let names: Vec<String> = workflow.inputs.iter().map(|input| input.name.clone()).collect();
    let mut hidden = parts.clone();
    for input in workflow.inputs.iter_mut().filter(|input| typed.contains(&input.name)) {
        let Some(cell) = cells.get(&input.name) else { continue };
        if parts.iter().any(|part| comes_from(part, cell))
            || names.contains(&super::column_alias(&input.name))
        {
            input.private = true;
            input.example.clear();
            hidden.extend(written.get(&input.name).into_iter().chain([cell]).map(String::as_str));
        }
    }
    let redactor = Redactor::new(hidden, Vec::new());
    workflow.notes.iter_mut().for_each(|note| redactor.clean(&mut note.message));
    for step in &mut workflow.steps {
        step.rivals.retain(
            |rival| !matches!(rival, Rival::Value(value) if !redactor.spans(&value.wording()).is_empty()),
        );
    }
    for target in workflow.steps.iter_mut().filter_map(|step| step.action.target_mut()) {
        target.neighbours.retain(|name| redactor.spans(name).is_empty());
    }
}
