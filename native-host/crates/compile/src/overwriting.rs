//! Tells a task that overwrites fields of a record, which is harmless to repeat, from one that adds something.
//!
//! The steps can only rule overwriting out. A note box that is always empty looks like an empty field of the
//! record, so for the rest it takes what the form showed.

use mimic_judge::hazard;
use mimic_shared::protocol::page::State;
use mimic_shared::run::{Likeness, Replaced, Resemblance};
use mimic_shared::workflow::{Action, Hazard, Step, Workflow};

/// The steps that set a saved field to something other than the name of the `record`.
pub fn fields<'a>(workflow: &'a Workflow, record: &'a [String]) -> impl Iterator<Item = &'a Step> {
    workflow.steps.iter().filter(|step| is_field(workflow, step, record))
}

pub fn is_field(workflow: &Workflow, step: &Step, record: &[String]) -> bool {
    let mut inputs =
        step.action.values().iter().flat_map(mimic_shared::template::Template::inputs).peekable();
    let names_record = inputs.peek().is_some() && inputs.all(|input| record.iter().any(|own| own == input));
    !names_record && workflow.steps.iter().any(|write| step.sets_field_of(write))
}

/// Why repeating the task, or taking it back, is more than a matter of its fields. It follows "The task".
pub fn other_effect(workflow: &Workflow, record: &[String]) -> Option<String> {
    let steps = || workflow.steps.iter();
    let hazard = steps()
        .filter_map(|step| hazard::of_step(workflow, step))
        .find(|own| *own != Hazard::UnknownLanguage);
    if let Some(hazard) = hazard {
        Some(hazard.to_string())
    } else if record.is_empty() {
        Some("creates or sends something".to_owned())
    } else if steps().any(|step| step.each.is_some() || matches!(step.action, Action::Upload { .. })) {
        Some("adds lines or files".to_owned())
    } else {
        None
    }
}

pub fn may_overwrite(workflow: &Workflow, record: &[String]) -> bool {
    let has_value = workflow.columns().any(|input| record.iter().all(|own| own != input));
    has_value
        && other_effect(workflow, record).is_none()
        && workflow.steps.iter().all(|step| step.action.adds().is_none())
}

/// The finished row that the one in hand resembles.
pub trait EarlierRow {
    fn has_filled(&self, input: &str) -> bool;
    /// Whether `text` is its value for the input, and not today's.
    fn is_shown_by(&self, input: &str, text: &str) -> bool;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Course {
    Write,
    Skip,
    Ask,
}

/// What becomes of a row that resembles a finished one, now that its form has shown what its fields `held`.
pub fn course(
    workflow: &Workflow,
    Resemblance { likeness, columns }: &Resemblance,
    earlier: &impl EarlierRow,
    held: &[Replaced],
) -> Course {
    let inputs = |field: &Replaced| {
        let step = workflow.steps.iter().find(|step| step.id == field.step);
        step.into_iter()
            .flat_map(|step| step.action.values())
            .flat_map(mimic_shared::template::Template::inputs)
            .collect::<Vec<_>>()
    };
    let seen = || held.iter().filter_map(|field| Some((inputs(field), field.values.as_ref()?)));
    // What the earlier row typed is gone, so it was added somewhere.
    let adds = seen().any(|(inputs, (before, after))| {
        before.is_blank()
            && !after.is_blank()
            && (inputs.is_empty() || inputs.iter().any(|input| earlier.has_filled(input)))
    });
    let shows_earlier = seen()
        .any(|(inputs, (before, _))| inputs.iter().any(|input| earlier.is_shown_by(input, &before.text())));
    let shows_own = seen().next().is_some() && seen().all(|(_, (before, after))| after.survives_as(before));
    let differs = |inputs: &[&str]| columns.iter().any(|column| inputs.contains(&column.as_str()));
    let can_show =
        seen().any(|(inputs, (before, _))| differs(&inputs) && !matches!(before, State::Ticked(_)));
    let is_stored = workflow.edits_stored_record();
    match likeness {
        Likeness::Overwritten if adds && !shows_earlier => Course::Skip,
        _ if adds => Course::Ask,
        Likeness::Overwritten if shows_earlier || (is_stored && (shows_own || !can_show)) => Course::Write,
        Likeness::Corrected | Likeness::Discarded if shows_earlier || is_stored => Course::Write,
        Likeness::Relabelled if is_stored && shows_own => Course::Skip,
        _ => Course::Ask,
    }
}
