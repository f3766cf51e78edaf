//! A demonstrated row that the workflow, after an edit, would no longer enter as the person did.

use mimic_compile::sentence::quoted;
use mimic_shared::control::Control;
use mimic_shared::template::Values;
use mimic_shared::workflow::{Target, Workflow};
use mimic_store::{BY_DEMONSTRATION, Standing};

use super::context::RunContext;

/// For a row that a demonstration did, the fields that the workflow would now fill in differently, in quotes.
pub fn fields(run: &RunContext, row: usize) -> Option<String> {
    if !matches!(run.journal.standing(row), Standing::Done { by } if &*by == BY_DEMONSTRATION) {
        return None;
    }
    let (then, now) = (run.journal.workflow_when_finished(row).ok()??, run.workflow());
    let values = run.job().rows[row - 1].to_values();
    let (before, after) = (entries(&then, &values), entries(&now, &values));
    let is_among = |others: &[Entry], entry: &Entry| others.iter().any(|other| other.may_be(entry));
    let changed = after.iter().filter(|entry| !is_among(&before, entry));
    let dropped = before.iter().filter(|entry| !is_among(&after, entry));
    let mut labels: Vec<String> = Vec::new();
    for entry in changed.chain(dropped).filter(|entry| entry.is_certain) {
        let label = entry.target.control.label();
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    (!labels.is_empty()).then(|| quoted(&labels))
}

/// A text that a step puts into a field.
struct Entry<'a> {
    target: &'a Target,
    /// `None` if the row's cells can't fill it in, so that it may be anything.
    text: Option<String>,
    /// Whether every row takes the step, and this one has something for it.
    is_certain: bool,
}

impl Entry<'_> {
    /// A healed control is the same field as before.
    fn may_be(&self, other: &Entry) -> bool {
        let labels = |target: &Target| -> Vec<String> {
            std::iter::once(&target.control).chain(&target.alternatives).map(Control::label).collect()
        };
        labels(self.target).iter().any(|label| labels(other.target).contains(label))
            && self.text.as_ref().zip(other.text.as_ref()).is_none_or(|(own, other)| own == other)
    }
}

fn entries<'a>(workflow: &'a Workflow, values: &Values) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for step in workflow.steps.iter().filter(|step| step.is_field()) {
        let Some(target) = step.action.target() else { continue };
        for text in step.action.values().iter().map(|value| value.fill(values).ok()) {
            let is_certain =
                step.when.is_empty() && text.as_ref().is_some_and(|text| !text.trim().is_empty());
            entries.push(Entry { target, text, is_certain });
        }
    }
    entries
}
