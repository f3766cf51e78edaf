//! The ladder for entering a text: all at once, then read back, and key by key if the field didn't keep it.

use std::collections::HashSet;

use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::protocol::page::{Act, Found, State};
use mimic_shared::template::{Part, Template};
use mimic_shared::workflow::{Action, Aside, Step, StepId, Workflow};

use crate::page::is_picked;
use crate::row::Plan;
use crate::stop::Stop;

/// Longer text is never typed key by key.
const MAX_SPELLED: usize = 100;

/// The steps whose fields have been seen to take nothing but single keys.
#[derive(Default, Clone)]
pub struct Typing {
    spelled: HashSet<StepId>,
}

impl Typing {
    pub(super) fn act_for(&self, step: &Step, field: &Found, text: String) -> Act {
        let act = Act::Type { text };
        spelled(&act, field).filter(|_| self.spelled.contains(&step.id)).unwrap_or(act)
    }

    pub(super) fn spell(&mut self, step: StepId) {
        self.spelled.insert(step);
    }

    /// Whether the row should start over with keys, because a field showed its text and dropped it when it was left.
    pub fn grants(&mut self, plan: &Plan, stop: &Stop) -> bool {
        let Stop::ValueMismatch(mismatch) = stop else { return false };
        let types = |id: &StepId| {
            plan.step(*id).is_some_and(|step| matches!(step.action, Action::Type { adds: None, .. }))
        };
        mismatch.emptied().filter(types).is_some_and(|id| self.spelled.insert(id))
    }
}

/// The same text as single keys, if the field could take it so.
pub(super) fn spelled(act: &Act, field: &Found) -> Option<Act> {
    let Act::Type { text } = act else { return None };
    let fits = !is_picked(&field.control) && text.len() <= MAX_SPELLED && !text.contains(char::is_control);
    fits.then(|| Act::Spell { text: text.clone() })
}

/// Whether leaving the field saved it in the demonstration, or posted its form back.
pub(super) fn acts_when_left(step: &Step) -> bool {
    let posts_back =
        step.expect.loads_page || step.expect.fetches.iter().any(|route| route.aside == Some(Aside::Helper));
    matches!(step.action, Action::Type { .. }) && (step.write.is_some() || posts_back)
}

/// Whether a field that was `given` a value holds it `now`. A page that has a decimal comma may add groups or zeros.
pub(super) fn is_kept(workflow: &Workflow, step: &Step, given: &State, now: &State) -> bool {
    let is_same_number = match (given, now) {
        (State::Text(given), State::Text(now)) if writes_decimal_comma(workflow, step) => {
            Number::parse(given, ',').is_some_and(|given| Some(given) == Number::parse(now, ','))
        }
        _ => false,
    };
    is_same_number || given.survives_as(now)
}

fn writes_decimal_comma(workflow: &Workflow, step: &Step) -> bool {
    let has_comma = |part: &Part| match part {
        Part::Input { format: Format::Number { point, .. }, .. } => *point == ',',
        Part::Input { input, .. } => workflow
            .inputs
            .iter()
            .any(|own| own.name == *input && own.amount.as_ref().is_some_and(|amount| amount.point == ',')),
        _ => false,
    };
    step.action.values().iter().flat_map(Template::parts).any(has_comma)
}
