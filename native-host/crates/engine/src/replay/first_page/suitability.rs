//! Which workflows could begin a row on the page that the last one left, without losing a check.

use mimic_judge::route;
use mimic_shared::workflow::{Action, Condition, Step, Workflow};

/// Whether it goes by words or controls that the last row could have left on the page.
fn is_guided_by_page(step: &Step) -> bool {
    let asks_page =
        |condition: &Condition| matches!(condition, Condition::Says { .. } | Condition::Offered { .. });
    !step.is_detour() && (step.when.iter().any(asks_page) || !step.expect.shows.is_empty())
}

pub fn for_new_page(workflow: &Workflow) -> bool {
    !workflow.start.path.is_bound()
        && workflow.outcomes.is_empty()
        && workflow.account_inputs().is_empty()
        && !workflow
            .steps
            .iter()
            .any(|step| is_guided_by_page(step) || matches!(step.action, Action::Switch { .. }))
}

/// A document that isn't loaded again doesn't show who is signed in now, nor what others have changed. Its state can
/// be compared only outside frames and shadow trees.
pub fn for_same_document(workflow: &Workflow) -> bool {
    let mut targets = workflow.steps.iter().flat_map(|step| step.action.targets());
    for_new_page(workflow)
        && workflow.account.is_none()
        && targets.all(|target| target.frame.is_none() && !target.control.in_shadow)
        && workflow.steps.iter().all(|step| step.expect.file.is_none())
        && has_one_held_write_at_most(workflow)
        && (fetches_its_record(workflow) || (workflow.writes() && workflow.leading_inputs().is_empty()))
}

/// Only then can a write with something left over be stopped before anything of the row is stored.
fn has_one_held_write_at_most(workflow: &Workflow) -> bool {
    let mut saves = workflow.steps.iter().filter_map(|step| Some((step, step.write.as_ref()?)));
    let is_held = saves.next().is_none_or(|(step, write)| {
        let is_one_request = matches!(&write.requests[..], [only] if only.route.method != route::SEND);
        is_one_request && write.socket.is_none() && step.each.is_none() && !step.is_field()
    });
    is_held && saves.next().is_none()
}

/// Whether a step asks the server before the first that picks a record, keeps a value or saves.
fn fetches_its_record(workflow: &Workflow) -> bool {
    let uses_data = |step: &Step| step.picks_record() || step.keeps_value() || step.write.is_some();
    let mut before =
        workflow.steps.iter().filter(|step| !step.signs_in()).take_while(|step| !uses_data(step));
    before.any(|step| step.expect.loads_page || !step.expect.fetches.is_empty())
}

/// Whether `first` is a link, or a search box that `second` sends, so that nothing else of its page is used.
pub fn leaves_page(first: &Step, second: Option<&Step>) -> bool {
    let loads = |step: &Step| step.expect.loads_page && step.write.is_none() && !step.picks_record();
    match (&first.action, second.filter(|second| loads(second)).map(|second| &second.action)) {
        (Action::Click { target }, _) => target.control.role == "link" && loads(first),
        (Action::Type { .. }, Some(Action::Press { .. })) => true,
        (Action::Type { .. }, Some(Action::Click { target })) => target.control.submits,
        _ => false,
    }
}
