//! Which writes need a person's approval: those that delete or pay, whatever they are called.

use mimic_shared::lexicon::NAMES_MONEY;
use mimic_shared::request::{Request, names_act};
use mimic_shared::text::{as_tick, has_digit, words};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Hazard, Route, Step, Workflow};

use crate::class::is_plain_read;
use crate::route;

pub fn in_words(text: &str) -> Vec<Hazard> {
    [(wording::deletes(text), Hazard::Deletes), (wording::moves_money(text), Hazard::MovesMoney)]
        .into_iter()
        .filter_map(|(is_said, hazard)| is_said.then_some(hazard))
        .collect()
}

fn first_in(text: &str) -> Option<Hazard> {
    in_words(text).first().copied()
}

/// What a request's method and address say that it does.
pub fn of_address(method: &str, path: &str, operation: Option<&str>) -> Option<Hazard> {
    let act = route::act(operation, path);
    if method == "DELETE" {
        return Some(Hazard::Deletes);
    }
    if matches!(method, "GET" | "HEAD" | "OPTIONS") || wording::reads(act) || act.starts_with("query ") {
        return None;
    }
    // The last request of a transfer often says only "confirm".
    let is_about_money =
        operation.is_none() && wording::commits(act) && path.rsplit('/').take(3).any(wording::moves_money);
    first_in(act).or(is_about_money.then_some(Hazard::MovesMoney))
}

/// Also by its fields, as in `action=delete` or `_destroy=1`. `is_data` says which of them hold the row's data.
pub fn of_request(request: &Request, is_data: impl Fn(&str, &str) -> bool) -> Option<Hazard> {
    let by_field = |(name, value): &(String, String)| {
        let is_alone = words(name).len() == 1;
        match as_tick(value) {
            _ if is_data(name, value) => None,
            Some(false) => None,
            Some(true) => first_in(name).filter(|hazard| is_alone || *hazard == Hazard::Deletes),
            None if names_act(name) && !value.contains(' ') => first_in(value),
            // A button sends its label under its own name.
            None => (is_alone && wording::deletes(name)).then_some(Hazard::Deletes),
        }
    };
    let pays = |(name, value): &(String, String)| {
        let has_sum = request
            .fields
            .iter()
            .any(|(other, sum)| has_digit(sum) && NAMES_MONEY.is_in(other) && !wording::moves_money(other));
        has_sum && wording::moves_money(name) && as_tick(value) != Some(false) && !is_data(name, value)
    };
    let operation = request.operation.as_deref().filter(|operation| {
        !request.fields.iter().any(|(name, value)| value == operation && is_data(name, value))
    });
    of_address(route::method(request), request.path(), operation)
        .or_else(|| request.fields.iter().find_map(by_field))
        .or_else(|| request.fields.iter().any(pays).then_some(Hazard::MovesMoney))
        .filter(|_| !is_plain_read(request))
}

/// A workflow may come from anywhere, so its own word on a step only adds to what the step says.
pub fn of_step(workflow: &Workflow, step: &Step) -> Option<Hazard> {
    let Some(write) = &step.write else { return of_unmarked(workflow, step) };
    let choices = workflow
        .steps
        .iter()
        .filter(|other| write.holds.contains(&other.id) && matches!(other.action, Action::Choose { .. }));
    let mut chosen = choices.flat_map(|choice| choice.action.values()).filter_map(|option| option.as_text());
    let routes = || write.requests.iter().map(|shape| &shape.route);
    let acts = routes().flat_map(|route| [route::act(route::operation(route), &route.path), &route.method]);
    let asked: Vec<String> = step.expect.dialogs.iter().map(|dialog| dialog.message.wording()).collect();
    let names_sum = asked.iter().any(|question| question.contains(['$', '€', '£', '¥', '₽', '₺', '₩', '₹']));
    let said = names(step).chain(asked).chain(acts.map(str::to_owned)).collect::<Vec<_>>().join(" ");
    let is_about_money = |route: &Route| {
        route.operation.is_none()
            && route.path.rsplit('/').take(3).any(|segment| wording::moves_money(segment) && segment != "pay")
    };
    chosen
        .any(wording::deletes)
        .then_some(Hazard::Deletes)
        .or_else(|| first_in(&said))
        .or((names_sum || routes().any(is_about_money)).then_some(Hazard::MovesMoney))
        .or(write.hazard)
}

/// All that the control which the step presses may be called.
fn names(step: &Step) -> impl Iterator<Item = String> {
    let target = step.action.target().filter(|_| matches!(step.action, Action::Click { .. }));
    target
        .into_iter()
        .flat_map(|target| target.alternatives.iter().chain([&target.control]))
        .map(|control| control.name.wording())
}

/// A link can delete by itself, where the gate sees only a page being loaded. "Remove" may only edit a form.
fn of_unmarked(workflow: &Workflow, step: &Step) -> Option<Hazard> {
    let mut later = workflow.steps.iter().skip_while(|other| other.id != step.id);
    let is_link = step.expect.loads_page;
    let deletes = names(step).any(|name| {
        let is_final = words(&name).iter().any(|word| ["delete", "destroy", "erase"].contains(&&**word));
        wording::names_act(&name) && (is_final || (is_link && wording::deletes(&name)))
    });
    (deletes && !later.any(|other| other.write.is_some() && of_step(workflow, other).is_some()))
        .then_some(Hazard::Deletes)
}

/// A hazard among the requests that the workflow says save nothing.
pub fn hidden_in(workflow: &Workflow) -> Option<String> {
    let mut reads = workflow.reads.iter().chain(workflow.steps.iter().flat_map(|step| &step.expect.fetches));
    reads.find_map(|read| {
        let hazard = of_address(&read.method, &read.path, route::operation(read))?;
        Some(format!("`{}` {hazard}", route::describe(&read.method, &read.path, route::operation(read))))
    })
}
