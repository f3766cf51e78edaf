//! Checks a row's cells before anything is touched.

use mimic_shared::format::Format;
use mimic_shared::request::split_url;
use mimic_shared::run::Reason;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::as_tick;
use mimic_shared::workflow::{Action, Condition, Step, Target, Workflow};

use super::halt::{Halt, Outcome};

fn invalid<T>(message: String) -> Outcome<T> {
    Err(Halt::new(Reason::InvalidInput, message))
}

/// Whether the row leaves the step out.
pub fn skips(step: &Step, values: &Values) -> bool {
    let named = step.action.target().into_iter().flat_map(Target::key_inputs);
    let mut inputs = step.action.values().iter().flat_map(Template::inputs).chain(named);
    step.when == Some(Condition::Filled) && inputs.any(|input| values.get(input).is_none_or(String::is_empty))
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
            .map_or(Ok(()), |input| invalid(format!("{input} is empty, so Mimic can't tell {why}.")))
    };

    needed(&workflow.start.path, "which page to open")?;
    for step in workflow.steps.iter().filter(|step| !skips(step, &values)) {
        if let Some(target) = step.action.target() {
            for record in &target.records {
                let inputs: Vec<&str> = record.fields.iter().flat_map(|field| field.value.inputs()).collect();
                if !inputs.is_empty() && inputs.iter().all(is_blank) {
                    return invalid(format!(
                        "{} is empty, so Mimic can't tell which record is meant.",
                        inputs[0]
                    ));
                }
            }
            if target.records.is_empty() {
                needed(&target.control.name, "what to pick")?;
            }
        }
        let identifying: Vec<&str> = step.identity.iter().flat_map(|field| field.value.inputs()).collect();
        if !identifying.is_empty() && identifying.iter().all(is_blank) {
            return invalid(format!(
                "{} is empty, so Mimic can't tell which record is meant.",
                identifying[0]
            ));
        }
        match &step.action {
            Action::Open { address } => needed(&address.path, "which page to open")?,
            Action::Type { text, .. } if text.as_input().is_none() => {
                needed(text, "what to type in its place")?;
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

/// A cell that is an address must be on the site that the workflow was shown, or on its stand-in.
pub fn check_links(path: &Template, sites: [&String; 2], values: &Values) -> Outcome<()> {
    for part in path.parts() {
        if let Part::Input { input, format: Format::Link } = part
            && let Some(cell) =
                values.get(input).filter(|cell| !sites.iter().any(|site| *site == split_url(cell).0))
        {
            return invalid(format!("{input} is \"{cell}\", but it must be an address on {}.", sites[1]));
        }
    }
    Ok(())
}
