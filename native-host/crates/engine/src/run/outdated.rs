//! A demonstrated row that the workflow, after an edit, would no longer enter as the person did.

use mimic_shared::control::Control;
use mimic_shared::template::Values;
use mimic_shared::text::clip;
use mimic_shared::workflow::{Target, Workflow};

use super::context::RunContext;

/// For a row that a demonstration did, what the person must do on the site to make it as the steps now would.
pub fn advice(run: &RunContext, row: usize) -> Option<String> {
    let (then, now) = (run.journal.workflow_when_finished(row).ok()??, run.workflow());
    let values = run.job().rows[row - 1].to_values();
    let (before, after) = (entries(&then, &read_alike(&then, &now, &values)), entries(&now, &values));
    let changed = after.iter().filter(|entry| !before.iter().any(|old| old.may_be(entry)));
    let is_dropped = |old: &&Entry| !after.iter().any(|entry| entry.is_same_field(old));
    let set = changed.filter_map(|entry| entry.advice("enter", "in"));
    let all: Vec<String> = set
        .chain(before.iter().filter(is_dropped).filter_map(|entry| entry.advice("take", "out of")))
        .collect();
    (!all.is_empty()).then(|| all.join(", and "))
}

/// A run has its dates and numbers as the workflow reads them `now`. How they were written `then` is unknown, if it
/// read them another way.
fn read_alike(then: &Workflow, now: &Workflow, values: &Values) -> Values {
    let reading = |workflow: &Workflow, name: &str| {
        let input = workflow.inputs.iter().find(|input| input.name == name)?;
        Some((input.undecided, input.amount.clone()))
    };
    let mut alike = values.clone();
    alike.retain(|name, _| {
        reading(then, name).is_none_or(|old| reading(now, name).is_none_or(|new| new == old))
    });
    alike
}

/// A text that a step puts into a field.
struct Entry<'a> {
    target: &'a Target,
    /// `None` if the row's cells can't fill it in, so that it may be anything.
    text: Option<String>,
    is_always_taken: bool,
}

impl Entry<'_> {
    fn advice(&self, verb: &str, preposition: &str) -> Option<String> {
        let text = self.text.as_ref().filter(|text| self.is_always_taken && !text.trim().is_empty())?;
        Some(format!("{verb} \"{}\" {preposition} \"{}\"", clip(text, 60), self.target.control.label()))
    }

    fn may_be(&self, other: &Entry) -> bool {
        self.is_same_field(other)
            && self.text.as_ref().zip(other.text.as_ref()).is_none_or(|(own, other)| own == other)
    }

    /// A healed control is the same field as before.
    fn is_same_field(&self, other: &Entry) -> bool {
        let labels = |target: &Target| -> Vec<String> {
            std::iter::once(&target.control).chain(&target.alternatives).map(Control::label).collect()
        };
        labels(self.target).iter().any(|label| labels(other.target).contains(label))
    }
}

fn entries<'a>(workflow: &'a Workflow, values: &Values) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for step in workflow.steps.iter().filter(|step| step.is_field()) {
        let Some(target) = step.action.target() else { continue };
        for value in step.action.values() {
            let is_known = value.inputs().all(|input| values.contains_key(input));
            let text = value.fill(values).ok().filter(|_| is_known);
            entries.push(Entry { target, text, is_always_taken: step.when.is_empty() });
        }
    }
    entries
}
