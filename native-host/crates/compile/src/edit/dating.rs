//! A field that took a date in one form goes on getting that form, whatever is edited in between.

use anyhow::{Result, bail};
use mimic_shared::date::{DateOrder, ISO};
use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::workflow::{Action, Step, Workflow};

use crate::dates;

/// The layout in which `step` has entered `input` before or, if that is to be its whole value, any date.
fn layout(step: &Step, input: &str, is_whole: bool, history: &[Workflow]) -> Option<String> {
    let control = &step.action.target()?.control;
    if is_whole && (matches!(step.action, Action::PickDate { .. }) || control.attribute("type") == "date") {
        return Some(ISO.to_owned());
    }
    history.iter().rev().find_map(|earlier| {
        let is_same = |other: &&Step| {
            other.id == step.id
                && other.action.target().is_some_and(|target| target.control.label() == control.label())
        };
        let value = earlier.steps.iter().find(is_same)?.action.values().first()?;
        let is_decided = |name: &str| earlier.inputs.iter().any(|own| own.name == name && !own.undecided);
        value.parts().iter().find_map(|part| match part {
            Part::Input { input: name, format: format @ Format::Date { to, .. } }
                if format.is_whole()
                    && is_decided(name)
                    && (name == input || (is_whole && value.as_input().is_some())) =>
            {
                Some(to.clone())
            }
            _ => None,
        })
    })
}

/// `new` as the step's value, with its dates written as the field has taken them.
pub fn as_before(step: &Step, new: &Template, history: &[Workflow]) -> Template {
    let dated = |part: &Part| match part {
        Part::Input { input, format: format @ (Format::Text | Format::Date { .. }) } if format.is_whole() => {
            // A run turns the cells of a date input into ISO dates, and asks if it can't.
            let from = if let Format::Date { from, .. } = format { from } else { ISO };
            let is_kept = step.action.values().iter().any(|old| old.parts().contains(part));
            let to = layout(step, input, new.as_input().is_some(), history)
                .filter(|to| !is_kept && (to.contains('D') == from.contains('D')));
            to.map_or_else(
                || part.clone(),
                |to| Part::Input { input: input.clone(), format: Format::date(from, &to) },
            )
        }
        other => other.clone(),
    };
    new.parts().iter().map(dated).collect()
}

/// What a user typed for an input, with a date in the one form that every step reads right.
pub fn constant(workflow: &Workflow, input: &str, text: &str) -> Result<String> {
    let is_date =
        workflow.inputs.iter().any(|own| own.name == input && dates::taught_layout(workflow, own).is_some());
    match dates::both_ways(text) {
        [Some(one), Some(other)] if is_date && one != other => bail!(
            "{text} could be {0} or {1}. Write the month in words, as in {0}.",
            one.write("D MMMM YYYY"),
            other.write("D MMMM YYYY")
        ),
        _ => Ok(dates::standard(text, DateOrder::DayFirst)
            .filter(|_| is_date)
            .unwrap_or_else(|| text.to_owned())),
    }
}
