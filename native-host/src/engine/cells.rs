//! Checks a row's cells before anything is touched.

use mimic_shared::run::Reason;
use mimic_shared::template::{Template, Values};
use mimic_shared::text::as_tick;
use mimic_shared::workflow::{Action, Workflow};

use super::halt::{Halt, Outcome};

fn invalid<T>(message: String) -> Outcome<T> {
    Err(Halt::new(Reason::InvalidInput, message))
}

/// The cells that the workflow uses, without the space around them.
pub fn checked(workflow: &Workflow, row: &Values) -> Outcome<Values> {
    let cell = |name: &str| row.get(name).map_or("", |cell| cell.trim()).replace("\r\n", "\n");
    let values: Values = workflow.columns().map(|name| (name.to_owned(), cell(name))).collect();
    let is_blank = |input: &&str| values.get(*input).is_none_or(String::is_empty);
    let needed = |template: &Template, why: &str| {
        template
            .inputs()
            .find(is_blank)
            .map_or(Ok(()), |input| invalid(format!("{input} is empty, but {why}.")))
    };

    needed(&workflow.start.path, "it says which page to open")?;
    for step in &workflow.steps {
        if let Some(target) = step.action.target() {
            for record in &target.records {
                let inputs: Vec<&str> = record.fields.iter().flat_map(|field| field.value.inputs()).collect();
                if !inputs.is_empty() && inputs.iter().all(is_blank) {
                    return invalid(format!("{} is empty, but it says which record is meant.", inputs[0]));
                }
            }
            if target.records.is_empty() {
                needed(&target.control.name, "it says what to pick")?;
            }
        }
        let identifying: Vec<&str> = step.identity.iter().flat_map(|field| field.value.inputs()).collect();
        if !identifying.is_empty() && identifying.iter().all(is_blank) {
            return invalid(format!("{} is empty, but it says which record is meant.", identifying[0]));
        }
        match &step.action {
            Action::Open { address } => needed(&address.path, "it says which page to open")?,
            Action::Type { text, .. } if text.as_input().is_none() => {
                needed(text, "the text to type has a place for it")?;
            }
            Action::Tick { state, .. } if as_tick(&state.show(&values)).is_none() => {
                return invalid(format!(
                    "{} is \"{}\", but it must be yes or no.",
                    state.as_input().unwrap_or("The tick"),
                    state.show(&values)
                ));
            }
            _ => {}
        }
    }
    match workflow.clone().templates_mut().iter().find_map(|template| template.fill(&values).err()) {
        Some(bad) => invalid(bad.to_string()),
        None => Ok(values),
    }
}
