//! Tells a sign-in from a save, in apps that post every form to one address.

use mimic_shared::request::Request;
use mimic_shared::text::without_digits;
use mimic_shared::workflow::{Action, Meaning, RequestShape, Step, Workflow};

/// Whether a request on the route of `save` comes from some other form than the save's.
/// `was_pressed` says whether the person pressed the save's own control.
pub fn is_other_form(request: &Request, save: &RequestShape, workflow: &Workflow, was_pressed: bool) -> bool {
    // Beside a filled password field a save's values may be hidden, as a sign-in's are.
    if was_pressed && request.partial {
        return false;
    }
    let sent: Vec<String> = request.fields.iter().map(|(name, _)| without_digits(name)).collect();
    let mut inputs =
        save.fields.iter().filter(|field| matches!(field.meaning, Meaning::Input { .. })).peekable();
    if inputs.peek().is_none() || inputs.any(|field| sent.contains(&without_digits(&field.name))) {
        return false;
    }
    let mut body = sent.iter().filter(|name| !name.starts_with('?')).peekable();
    if body.peek().is_some() {
        return body.any(|name| !save.all_fields.contains_key(name));
    }
    // Only a form that holds a secret has all its fields hidden.
    let enters_secret = |step: &Step| matches!(step.action, Action::TypeSecret { .. }) && !step.signs_in();
    !workflow.steps.iter().any(enters_secret)
}
