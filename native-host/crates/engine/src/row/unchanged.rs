//! Which of a row's values its record held already. An app may leave those out of its save, or save nothing at all.

use std::collections::{BTreeMap, BTreeSet};

use mimic_shared::template::Template;
use mimic_shared::workflow::{Action, Step, StepId};

use super::Plan;

/// It outlasts a restart of the row, after which a field may hold what the first attempt put there.
#[derive(Default)]
pub struct Unchanged {
    /// Whether each step's field had its value when the row first came to it.
    at_first: BTreeMap<StepId, bool>,
    /// The inputs that a field has had before Mimic entered them, in any attempt.
    inputs: BTreeSet<String>,
}

impl Unchanged {
    pub fn note(&mut self, step: &Step, is_same: bool) {
        self.at_first.entry(step.id).or_insert(is_same && step.each.is_none());
        if is_same {
            self.inputs.extend(step.action.values().iter().flat_map(Template::inputs).map(str::to_owned));
        }
    }

    /// Whether the record could show this input even if the row's write were lost.
    pub fn has_input(&self, input: &str) -> bool {
        self.inputs.contains(input)
    }

    pub fn steps(&self) -> Vec<StepId> {
        self.at_first.iter().filter(|(_, is_same)| **is_same).map(|(step, _)| *step).collect()
    }

    /// Whether `write` is all that the task is for, and no step from the form's first value on has changed anything.
    pub fn is_all_of(&self, plan: &Plan, write: &Step) -> bool {
        let (workflow, leading) = (plan.workflow(), plan.workflow().leading_inputs());
        let gives_value = |step: &Step| {
            write.saves(step)
                || step.action.inputs().any(|input| !leading.contains(&input))
                || (!step.is_field() && self.at_first.contains_key(&step.id))
        };
        let taken = plan.earlier(write).iter().filter(|step| plan.has_taken(step.id) && !step.signs_in());
        let mut form = taken.skip_while(|step| !gives_value(step)).peekable();
        workflow.edits_stored_record()
            && !write.is_field()
            && plan.steps().iter().all(|step| step.has_result() == (step.id == write.id))
            && form.peek().is_some()
            && form.all(|step| self.at_first.get(&step.id) == Some(&true))
    }
}

/// The step that picks from the list which `opener` opens, in a field that the page draws itself.
pub fn pick_after<'a>(plan: &'a Plan, opener: &Step) -> Option<&'a Step> {
    let place = plan.place_of(opener.id);
    let pick = plan.steps().get(place).filter(|pick| pick.write.is_none() && !pick.expect.loads_page)?;
    let (Action::Click { .. }, Action::Click { target }) = (&opener.action, &pick.action) else {
        return None;
    };
    let is_value = target.control.is_option() || target.control.name.is_bound();
    (is_value && !opener.picks_record() && opener.write.is_none() && plan.workflow().updates(place))
        .then_some(pick)
}
