//! Small additions to a workflow that is being built.

use mimic_shared::workflow::{Note, NoteKind, StepId, Workflow};

pub fn next_id(workflow: &Workflow) -> StepId {
    workflow.steps.iter().map(|step| step.id).max().unwrap_or_default() + 1
}

/// Adds a note about the step that comes next.
pub fn note(workflow: &mut Workflow, kind: NoteKind, message: String) {
    workflow.notes.push(Note { kind, step: Some(next_id(workflow)), message });
}

/// The site's place in the workflow's list, to which it is added if need be.
pub fn site(workflow: &mut Workflow, origin: &str) -> usize {
    let origins = &mut workflow.origins;
    origins.iter().position(|known| known == origin).unwrap_or_else(|| {
        origins.push(origin.to_owned());
        origins.len() - 1
    })
}

/// The inputs that its templates use.
pub fn used(workflow: &Workflow) -> Vec<String> {
    workflow
        .clone()
        .templates_mut()
        .iter()
        .flat_map(|template| template.inputs())
        .map(str::to_owned)
        .collect()
}
