//! What the user says about a workflow's inputs, outcomes and account.

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::protocol::panel::Meant;
use mimic_shared::record::Shape;
use mimic_shared::template::{Part, Template, Varies};
use mimic_shared::text::{same_label, tidy};
use mimic_shared::workflow::{Condition, InputKind, NamedOutcome, Statement, Workflow};

use super::syntax;
use crate::sentence::quoted;

pub fn declare(
    workflow: &mut Workflow,
    name: &str,
    kind: Option<InputKind>,
    choices: &[String],
    private: Option<bool>,
) -> Result<()> {
    let Some(place) = workflow.inputs.iter().position(|input| same_label(&input.name, name)) else {
        bail!("There is no input \"{name}\". There are {}.", quoted(&workflow.columns().collect::<Vec<_>>()));
    };
    let (kind, now) = (
        kind.or((!choices.is_empty()).then_some(InputKind::Choice)),
        workflow.kind_of(&workflow.inputs[place]),
    );
    let decides = workflow
        .steps
        .iter()
        .flat_map(|step| &step.when)
        .filter_map(Condition::input)
        .any(|input| same_label(input, name));
    let input = &mut workflow.inputs[place];
    if let Some(kind) = kind.filter(|kind| *kind != now || !choices.is_empty()) {
        let is_taught = |kind| matches!(kind, InputKind::File | InputKind::Secret);
        ensure!(
            !is_taught(kind) && !is_taught(now),
            "Only the demonstration makes an input a file or a secret."
        );
        ensure!(
            !decides || input.choices.is_empty() || input.kind.is_some(),
            "{} decides which way a row goes, so its values are the demonstrated ones.",
            input.name
        );
        ensure!(
            (kind == InputKind::Choice) != choices.is_empty(),
            "A choice needs its values, and no other kind has any."
        );
        (input.kind, input.choices) = (Some(kind), choices.iter().map(|choice| tidy(choice)).collect());
    }
    input.private = private.unwrap_or(input.private);
    if input.private {
        input.example.clear();
    }
    Ok(())
}

/// As [`syntax::parse`], where an ellipsis stands for anything.
fn parse(workflow: &mut Workflow, says: &str) -> Result<Template> {
    let open = |part: &Part| match part {
        Part::Text(text) => text
            .replace("...", "…")
            .split('…')
            .map(|piece| vec![Part::Text(piece.to_owned())])
            .collect::<Vec<_>>()
            .join(&Part::Varies { varies: Varies::Anything }),
        other => vec![other.clone()],
    };
    Ok(syntax::parse(workflow, &tidy(says), &[])?.parts().iter().flat_map(open).collect())
}

fn set_outcome(workflow: &mut Workflow, name: &str, message: Template, stops: bool) -> Result<()> {
    let name = tidy(name);
    ensure!((1..=80).contains(&name.chars().count()), "Give the outcome a name of up to 80 characters.");
    ensure!(
        message.wording().chars().filter(|c| c.is_alphabetic()).count() > 2,
        "The message needs some words of its own."
    );
    let mut confirmations =
        workflow.steps.iter().flat_map(|step| &step.write).flat_map(|write| &write.confirmations);
    ensure!(
        !confirmations.any(|confirmation| message.fits(&confirmation.to_string())),
        "That is how the site says that a row is done. Choose a message that means something else."
    );
    workflow.outcomes.retain(|outcome| outcome.message != message);
    workflow.outcomes.push(NamedOutcome { name, message, stops });
    Ok(())
}

/// An outcome may have several messages. Without one, it is forgotten with all of them.
pub fn outcome(workflow: &mut Workflow, name: &str, says: Option<&str>, stops: bool) -> Result<()> {
    if let Some(says) = says {
        let message = parse(workflow, says)?;
        return set_outcome(workflow, name, message, stops);
    }
    workflow
        .outcomes
        .extract_if(.., |outcome| outcome.name == name.trim())
        .last()
        .map(drop)
        .with_context(|| format!("There is no outcome \"{name}\"."))
}

pub fn account(workflow: &mut Workflow, says: Option<&str>) -> Result<()> {
    workflow.account =
        says.map(|says| parse(workflow, says)).transpose()?.map(|text| Statement { text, place: None });
    ensure!(
        workflow
            .account
            .as_ref()
            .is_none_or(|account| account.text.is_bound() || !account.text.wording().is_empty()),
        "Give the words that name the account."
    );
    Ok(())
}

/// Takes in the words that a person has pointed at.
pub fn point(workflow: &mut Workflow, meant: &Meant, words: &Template, place: &Shape) -> Result<()> {
    match meant {
        Meant::Outcome { name, stops } => return set_outcome(workflow, name, words.clone(), *stops),
        Meant::Account => {
            let place = Some(place.clone()).filter(|shape| !shape.classes.is_empty());
            workflow.account = Some(Statement { text: words.clone(), place });
        }
    }
    Ok(())
}
