//! What a step is going to ask the page, so that the tab can ask all of it at once. A wrong guess costs only time:
//! each step still asks its own questions, and makes its own checks of the answers.

use mimic_shared::protocol::page::{Found, PageRequest, Purpose};
use mimic_shared::protocol::panel::Hold;
use mimic_shared::workflow::{Action, Condition, Step, Target};

use super::enter::reads_first;
use crate::policy::Ruling;
use crate::row::{Plan, Row, policy, unchanged};

/// Pages check and reformat a field when it is left, which must come before Mimic's own last check. Where leaving
/// it may send a part of the save, that is left to the press.
pub fn leaves_field(plan: &Plan, step: &Step) -> bool {
    plan.before(step).is_some_and(|before| matches!(before.action, Action::Type { .. }))
        && step.write.as_ref().is_some_and(|write| write.socket.is_none() && write.requests.len() < 2)
        && matches!(&step.action, Action::Click { target } if target.control.role == "button")
}

/// From the look for a step's control up to its input.
pub fn before_input<B>(row: &Row<'_, B>, step: &Step, target: &Target) -> Vec<PageRequest> {
    if row.tab.is_in_frame() || target.frame.is_some() || target.line.is_some() {
        return Vec::new();
    }
    let mut questions = vec![PageRequest::look(target, &step.identity, row.plan.values())];
    // A list that is still being fetched, or may hold a namesake, has more to answer first.
    if target.records.is_empty() || !(row.tab.network.is_pending() || target.goes_by_name(row.plan.values()))
    {
        questions.extend(about_found(row, step));
    }
    questions
}

/// What is asked about the control once it is found. A write is aimed by itself, last of all.
pub fn about_found<B>(row: &Row<'_, B>, step: &Step) -> Vec<PageRequest> {
    let purpose = match step.action {
        Action::Type { adds, .. } => Some(Purpose::typing(adds)),
        Action::Click { .. } | Action::Tick { .. } => Some(Purpose::Click),
        Action::Press { .. } | Action::Choose { .. } => Some(Purpose::Press),
        _ => None,
    };
    let is_read = if step.is_field() {
        reads_first(row, step)
    } else {
        unchanged::pick_after(&row.plan, step).is_some()
    };
    let read = is_read.then_some(PageRequest::ReadFound);
    let barrier = step.write.is_some().then_some(PageRequest::Barrier);
    let aim = purpose.filter(|_| is_free(row, step)).map(|purpose| PageRequest::AimFound { purpose });
    [read, barrier, aim].into_iter().flatten().collect()
}

/// Aiming moves the focus and scrolls, so it waits for any step that could still be left out, refused or held.
fn is_free<B>(row: &Row<'_, B>, step: &Step) -> bool {
    step.write.is_none()
        && step.each.is_none()
        && (step.when.is_empty()
            || step.action.values().iter().all(|value| !value.show(row.plan.values()).is_empty()))
        && row.tab.policy.veto.is_none()
        && row.run.hold() == Hold::Free
        && policy::page_ruling(row) == Ruling::Safe
}

/// The value is read back. If the step sets nothing off, the next one begins at once.
pub fn after_input<B>(row: &Row<'_, B>, step: &Step, found: &Found) -> Vec<PageRequest> {
    let mut questions = Vec::from_iter(step.is_field().then_some(PageRequest::Read { handle: found.handle }));
    let is_quiet = step.write.is_none() && !step.expect.loads_page && step.expect.fetches.is_empty();
    let next = row.plan.steps().get(row.plan.place_of(step.id)).filter(|next| {
        is_quiet
            && !leaves_field(&row.plan, next)
            && next.when.iter().all(|condition| *condition == Condition::Filled)
    });
    let target = next.and_then(|next| next.action.target()).filter(|target| target.records.is_empty());
    if let Some((next, target)) = next.zip(target) {
        questions.extend(before_input(row, next, target));
    }
    questions
}
