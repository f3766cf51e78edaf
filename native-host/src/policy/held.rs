//! Which steps need the user's approval.

use mimic_shared::wording;
use mimic_shared::workflow::{Action, Step, Workflow};

use crate::route;

/// What a step does that is held for review: it "deletes something" or "moves money".
pub fn held(workflow: &Workflow, step: &Step) -> Option<&'static str> {
    let Some(write) = &step.write else { return unmarked(workflow, step) };
    let pressed = names(step);
    let choices = workflow
        .steps
        .iter()
        .filter(|other| write.holds.contains(&other.id) && matches!(other.action, Action::Choose { .. }));
    let chosen = choices.flat_map(|choice| choice.action.values()).filter_map(|option| option.as_text());
    let routes = || write.requests.iter().map(|shape| &shape.route);
    let acts =
        routes().flat_map(|route| [route::act(route.operation.as_deref(), &route.path), &route.method]);
    let confirmed: Vec<String> = step.expect.dialogs.iter().map(|dialog| dialog.message.wording()).collect();
    let said = pressed.chain(confirmed).chain(acts.map(str::to_owned)).collect::<Vec<_>>().join(" ");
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

/// All that the control which the step presses may be called.
fn names(step: &Step) -> impl Iterator<Item = String> {
    let target = step.action.target().filter(|_| matches!(step.action, Action::Click { .. }));
    target
        .into_iter()
        .flat_map(|target| target.alternatives.iter().chain([&target.control]))
        .map(|control| control.name.wording())
}

/// A link can delete by itself, where the guard sees only a page being loaded.
fn unmarked(workflow: &Workflow, step: &Step) -> Option<&'static str> {
    let mut later = workflow.steps.iter().skip_while(|other| other.id != step.id);
    let deletes = names(step).any(|name| {
        wording::names_act(&name)
            && mimic_shared::text::words(&name)
                .iter()
                .any(|word| ["delete", "destroy", "erase"].contains(&&**word))
    });
    (deletes && !later.any(|other| other.write.is_some() && held(workflow, other).is_some()))
        .then_some("deletes something")
}

/// What a request says that it does, if that is held, whatever a workflow calls it.
pub fn held_request(method: &str, path: &str, operation: Option<&str>) -> Option<&'static str> {
    let act = route::act(operation, path);
    if matches!(method, "GET" | "HEAD" | "OPTIONS")
        || wording::reads(act)
        || wording::is_chatter(act)
        || act.starts_with("query ")
    {
        return None;
    }
    let is_about_money =
        operation.is_none() && wording::commits(act) && path.rsplit('/').take(3).any(wording::moves_money);
    if method == "DELETE" || wording::deletes(act) {
        Some("deletes something")
    } else {
        (wording::moves_money(act) || is_about_money).then_some("moves money")
    }
}

/// A held act among the requests that the workflow says only read.
pub fn hidden_act(workflow: &Workflow) -> Option<String> {
    workflow.reads.iter().chain(workflow.steps.iter().flat_map(|step| &step.expect.fetches)).find_map(
        |read| {
            let act = held_request(&read.method, &read.path, read.operation.as_deref())?;
            Some(format!("{} {act}", route::describe(&read.method, &read.path, read.operation.as_deref())))
        },
    )
}
