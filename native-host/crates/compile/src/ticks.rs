//! Finds the ticks of a form in its write. A yes or a no fits any box, so only a name can tell whose it is.

use mimic_judge::route;
use mimic_shared::request::Request;
use mimic_shared::template::Values;
use mimic_shared::text::{as_tick, words};
use mimic_shared::trace::Sighting;
use mimic_shared::workflow::{Action, Meaning, RequestField, Step, Target};

/// The last part of a name such as `user[is_admin]` or `user.isAdmin`, as words.
fn gist(name: &str) -> Vec<String> {
    let last = name.rsplit(['.', '[', ']']).find(|part| !part.is_empty()).unwrap_or_default();
    words(last).into_iter().skip_while(|word| matches!(word.as_str(), "is" | "has")).collect()
}

/// The state that the step gave its box, if the box has this name and stands for nothing but yes or no.
fn state_of(step: &Step, name: &[String], values: &Values) -> Option<bool> {
    let Action::Tick { target, state } = &step.action else { return None };
    let control = &target.control;
    let is_plain = step.each.is_none()
        && target.records.is_empty()
        && target.key_inputs().next().is_none()
        && !control.role.ends_with("radio");
    let is_named = [control.attribute("name"), control.attribute("id"), &control.label()]
        .iter()
        .any(|own| !name.is_empty() && gist(own) == name);
    as_tick(&state.show(values)).filter(|_| is_plain && is_named)
}

/// `held` are the steps whose values were in the form, and `values` the demonstrated row's.
pub fn fields(request: &Request, held: &[&Step], values: &Values) -> Vec<RequestField> {
    let mut names: Vec<&String> = request.fields.iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    let field = |name: &&String| {
        let own = gist(name);
        let boxes: Vec<_> =
            held.iter().filter_map(|step| Some((step.id, state_of(step, &own, values)?))).collect();
        let [(step, on)] = boxes[..] else { return None };
        let is_alone = names.iter().filter(|other| gist(other) == own).count() == 1;
        (is_alone && route::tick(request, name) == Some(on))
            .then(|| RequestField { name: (*name).clone(), meaning: Meaning::Tick { step } })
    };
    names.iter().filter_map(field).collect()
}

/// The line that heads a box which has its own wrapper, as "Newsletter" does a box that only says "Enabled".
pub fn caption<'a>(field: &'a Sighting, target: &Target) -> &'a str {
    let own = field.control.label();
    let wrappers = field.items.iter().take_while(|item| item.fields.len() <= 2 && target.records.is_empty());
    wrappers
        .flat_map(|item| &item.fields)
        .map(|line| line.text.as_str())
        .find(|text| *text != own)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use mimic_shared::control::Control;
    use mimic_shared::request::{RawRequest, Request};
    use mimic_shared::template::Values;
    use mimic_shared::workflow::{Action, Step, Target};

    #[test]
    fn a_field_is_a_boxs_only_if_it_alone_has_its_name_and_its_state() {
        let control = Control { role: "checkbox".into(), name: "Urgent".into(), ..Control::default() };
        let step = Step::new(
            1,
            Action::Tick { target: Target { control, ..Target::default() }, state: "yes".into() },
        );
        for (sent, own) in [
            (&[("task.isUrgent", "true"), ("done", "true")][..], &["task.isUrgent"][..]),
            (&[("task[urgent]", "0"), ("task[urgent]", "1")], &["task[urgent]"]),
            (&[("not_urgent", "true")], &[]),
            (&[("urgent", "false")], &[]),
            (&[("urgent", "very")], &[]),
            (&[("old.urgent", "true"), ("new.urgent", "true")], &[]),
        ] {
            let fields = sent.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
            let request = Request { fields, ..Request::parse(RawRequest::default()) };
            let found = super::fields(&request, &[&step], &Values::new());
            assert_eq!(found.iter().map(|field| field.name.as_str()).collect::<Vec<_>>(), own, "{sent:?}");
        }
    }
}
