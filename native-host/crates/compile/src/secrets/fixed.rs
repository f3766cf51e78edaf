//! A token or an account number that was typed in clear, and is the same for every row.

use std::collections::HashMap;

use mimic_shared::control::CONCEALED;
use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::protocol::page::{Handle, PageEvent};
use mimic_shared::redact::Redactor;
use mimic_shared::secret::variable;
use mimic_shared::text::same_label;
use mimic_shared::trace::{Gesture, Sighting};
use mimic_shared::workflow::{Action, Note, NoteKind, Workflow};
use mimic_sheet::Sheet;

use super::{comes_from, is_labelled_token, sensitive_parts};
use crate::timeline::{Deed, Moment};
use crate::which_row::fresh_name;
use crate::{Trace, moments};

/// By the field that each was typed into.
fn fixed_secrets(trace: &Trace, sheet: Option<&Sheet>) -> HashMap<Handle, String> {
    let moments = moments(trace).0;
    let secret = |(index, moment): (usize, &Moment)| match &moment.deed {
        Deed::Gesture(Gesture::Type { value }, field)
            if is_fixed_secret(value, field, sheet) && !was_copied(moment, &moments[..index]) =>
        {
            Some((field.element, value.trim().to_owned()))
        }
        _ => None,
    };
    moments.iter().enumerate().filter_map(secret).collect()
}

pub fn types_fixed(trace: &Trace, sheet: Option<&Sheet>) -> bool {
    !fixed_secrets(trace, sheet).is_empty()
}

/// The trace as the extension would have reported it, had it known those fields for secret ones.
pub fn conceal(trace: &Trace, sheet: Option<&Sheet>) -> Trace {
    let secrets = fixed_secrets(trace, sheet);
    if secrets.is_empty() {
        return trace.clone();
    }
    let mut redactor = Redactor::knowing(secrets.values().cloned().collect());
    let pass = |event: &TabEvent| {
        let mut event = event.clone();
        match &mut event {
            TabEvent::Page { page: PageEvent::Retyped { element, .. } } if secrets.contains_key(element) => {
                return None;
            }
            TabEvent::Page {
                page: PageEvent::Acted { gesture: gesture @ Gesture::Type { .. }, sighting, .. },
            } if secrets.contains_key(&sighting.element) => {
                *gesture = Gesture::TypeSecret;
                sighting.control.attributes.insert(CONCEALED.to_owned(), String::new());
            }
            _ => {}
        }
        redactor.pass(event)
    };
    let (events, mut end) = (trace.events.iter().filter_map(pass).collect(), trace.end.clone());
    redactor.clean_view(&mut end.context, &mut end.items);
    Trace { url: trace.url.clone(), events, end, ..*trace }
}

fn is_fixed_secret(typed: &str, field: &Sighting, sheet: Option<&Sheet>) -> bool {
    let typed = typed.trim();
    // With no sheet, whatever is typed may be another for each row.
    let Some(sheet) = sheet else { return is_labelled_token(&field.control, typed) };
    !field.searches
        && sensitive_parts(&field.control, typed) == [typed]
        && !sheet.columns.iter().any(|column| same_label(column, &field.control.label()))
        && !sheet.rows.iter().flat_map(|row| &row.cells).any(|cell| comes_from(typed, cell))
}

/// What is copied from a page is read again for each row.
pub(super) fn was_copied(typing: &Moment, earlier: &[Moment]) -> bool {
    earlier
        .iter()
        .any(|moment| matches!(moment.gesture(), Some(Gesture::Read { text, .. }) if typing.types(text)))
}

/// Names each such secret for its field, so that none is taken for the password, and says how to give it.
pub fn name_fixed(workflow: &mut Workflow) {
    for step in &mut workflow.steps {
        let Action::TypeSecret { target, secret } = &mut step.action else { continue };
        if !target.control.is_concealed() {
            continue;
        }
        let label = target.control.label();
        let taken: Vec<String> = workflow.inputs.iter().map(|input| input.name.clone()).collect();
        // A shell can't export a variable with other letters in its name.
        let name = fresh_name(if label.is_ascii() && !label.is_empty() { &label } else { "token" }, &taken);
        let message = format!(
            "What you typed into \"{label}\" looks secret, so Mimic hasn't stored it. Give it in the side panel, \
             with `mimic secret set`, in {}, or in a column called \"{name}\".",
            variable(&name)
        );
        workflow.notes.push(Note { kind: NoteKind::Constant, step: Some(step.id), message });
        workflow
            .inputs
            .iter_mut()
            .filter(|input| input.name == *secret)
            .for_each(|input| input.name.clone_from(&name));
        *secret = name;
    }
}
