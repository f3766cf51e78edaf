//! Takes in the answer to a question.

use anyhow::{Context, Result, ensure};
use mimic_shared::format::Format;
use mimic_shared::protocol::question::Decision;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::tidy;
use mimic_shared::workflow::{Amount, Condition, Known, StepId, Workflow};

use super::{syntax, values};
use crate::{amounts, dates, questions, same_record};

const ANSWERED: &str = "That question is no longer open.";

fn place_of(workflow: &Workflow, step: StepId) -> Result<usize> {
    workflow.steps.iter().position(|own| own.id == step).context(ANSWERED)
}

fn amount<'a>(workflow: &'a mut Workflow, name: &str) -> Result<&'a mut Amount> {
    let place = workflow.inputs.iter().position(|input| input.name == name).context(ANSWERED)?;
    workflow.inputs[place].amount = amounts::of(workflow, &workflow.inputs[place]);
    workflow.inputs[place].amount.as_mut().context(ANSWERED)
}

/// Adds to the step's look-up, and to every copy of it in the guard and the checks.
pub fn learn_meaning(workflow: &mut Workflow, place: usize, cell: &str, text: &str) -> Result<()> {
    let (input, format) = questions::lookup(&workflow.steps[place]).context(ANSWERED)?;
    let (input, old) = (input.clone(), format.clone());
    let text = tidy(text);
    ensure!(
        (1..=300).contains(&text.chars().count()),
        "Give the site's word for \"{cell}\", in up to 300 characters."
    );
    let learn = |part: &Part| {
        let mut part = part.clone();
        if let Part::Input { input: own, format } = &mut part
            && *own == input
            && *format.innermost() == old
            && let Format::Lookup { meanings, offered } = format.innermost_mut()
        {
            let label = offered.iter().find(|label| label.to_lowercase() == text.to_lowercase());
            meanings.insert(cell.to_owned(), label.unwrap_or(&text).clone());
        }
        part
    };
    for template in workflow.templates_mut() {
        *template = template.parts().iter().map(learn).collect::<Template>();
    }
    Ok(())
}

pub fn apply(workflow: &mut Workflow, decision: &Decision) -> Result<()> {
    let is_mark = |point: &char| matches!(point, '.' | ',');
    match decision {
        Decision::Value { step, value } => values::change(workflow, place_of(workflow, *step)?, value)?,
        Decision::When { steps } => {
            for (step, when) in steps {
                for column in when.iter().filter_map(Condition::input) {
                    syntax::input(workflow, column)?;
                }
                let place = place_of(workflow, *step)?;
                workflow.steps[place].when.clone_from(when);
                workflow.steps[place].settle_conditions();
            }
            values::tidy_up(workflow);
        }
        Decision::Meaning { step, cell, text } => {
            learn_meaning(workflow, place_of(workflow, *step)?, cell, text)?;
        }
        Decision::SheetPoint { input, beside, point } if is_mark(point) => {
            amount(workflow, input)?.settled.insert(beside.clone(), *point);
        }
        Decision::SitePoint { input, point } if is_mark(point) => {
            let amount = amount(workflow, input)?;
            (amount.point, amount.known) = (*point, Known::Surely);
            amounts::expect_point(workflow, input, *point);
        }
        Decision::SheetPoint { .. } | Decision::SitePoint { .. } => {
            anyhow::bail!("A decimal mark is a dot or a comma.")
        }
        Decision::HeldRows { .. } | Decision::Conflict { .. } => {
            anyhow::bail!("That answer is no edit of a step.")
        }
        Decision::Dates { input, order } => dates::decide(workflow, input, *order),
        Decision::SameRecord { is_meant } => same_record::decide(workflow, *is_meant),
    }
    Ok(())
}
