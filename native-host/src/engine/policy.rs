//! Which steps need the user's approval.

use mimic_shared::wording;
use mimic_shared::workflow::{Action, Step, Workflow};

use crate::route;

/// What a step does that is held for review: it "deletes something" or "moves money".
pub fn held(workflow: &Workflow, step: &Step) -> Option<&'static str> {
    let write = step.write.as_ref()?;
    let pressed = step
        .action
        .target()
        .filter(|_| matches!(step.action, Action::Click { .. }))
        .map(|target| target.control.name.wording());
    let choices = workflow
        .steps
        .iter()
        .filter(|other| write.holds.contains(&other.id) && matches!(other.action, Action::Choose { .. }));
    let chosen = choices.flat_map(|choice| choice.action.values()).filter_map(|option| option.as_text());
    let routes = || write.requests.iter().map(|shape| &shape.route);
    let acts =
        routes().flat_map(|route| [route::act(route.operation.as_deref(), &route.path), &route.method]);
    let confirmed: Vec<String> = step.expect.dialogs.iter().map(|dialog| dialog.message.wording()).collect();
    let said =
        pressed.into_iter().chain(confirmed).chain(acts.map(str::to_owned)).collect::<Vec<_>>().join(" ");
    if wording::deletes(&said) || chosen.into_iter().any(wording::deletes) {
        return Some("deletes something");
    }
    // The last button of a transfer often says only "Confirm".
    let confirms = |route: &&mimic_shared::workflow::Route| {
        route.operation.is_none()
            && route.path.rsplit('/').take(3).any(|segment| wording::moves_money(segment) && segment != "pay")
    };
    (wording::moves_money(&said) || routes().any(|route| confirms(&route))).then_some("moves money")
}
