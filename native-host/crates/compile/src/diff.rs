//! How the steps of two versions differ, in words.

use mimic_shared::protocol::panel::Difference;
use mimic_shared::workflow::{Step, Workflow};

use crate::sentence;

fn in_words(step: &Step, workflow: &Workflow, other: &Workflow) -> String {
    let (sentence, course) =
        (sentence::of(&step.action, &workflow.origins), sentence::of_course(step, workflow));
    // What both versions say alike would only lengthen the line.
    let other = other.steps.iter().find(|other| other.id == step.id);
    let intent = if other.is_some_and(|other| other.intent != step.intent) { &step.intent } else { "" };
    let writes = step.write.is_some() && other.is_some_and(|other| other.write.is_none());
    let shows = if step.expect.shows.is_empty() {
        String::new()
    } else {
        format!("then shows \"{}\"", step.expect.shows)
    };
    let remarks = [&*course, &*shows, intent, if writes { "changes the site" } else { "" }];
    let remarks: Vec<&str> = remarks.into_iter().filter(|remark| !remark.is_empty()).collect();
    if remarks.is_empty() { sentence.to_string() } else { format!("{sentence} ({})", remarks.join("; ")) }
}

/// What tells two controls apart whose steps read the same.
fn marks(step: &Step, other: &Step) -> String {
    let (Some(own), Some(other)) = (step.action.target(), other.action.target()) else {
        return String::new();
    };
    let attributes = own
        .control
        .attributes
        .iter()
        .filter(|(name, value)| other.control.attribute(name) != *value)
        .map(|(name, value)| format!("{name} \"{value}\""));
    let section = (own.control.section != other.control.section && !own.control.section.is_empty())
        .then(|| format!("in \"{}\"", own.control.section));
    let marks: Vec<String> =
        std::iter::once(own.control.tag.clone()).chain(attributes).chain(section).collect();
    format!(" [{}]", marks.join(", "))
}

pub fn between(old: &Workflow, new: &Workflow) -> Vec<Difference> {
    let find = |workflow: &Workflow, step: &Step| workflow.steps.iter().position(|other| other.id == step.id);
    let rank = |workflow: &Workflow, place: usize, other: &Workflow| {
        workflow.steps[..place].iter().filter(|step| find(other, step).is_some()).count()
    };
    let line = |workflow: &Workflow, place: usize, marks: &str| {
        let other = if std::ptr::eq(workflow, old) { new } else { old };
        format!("{}. {}{marks}", place + 1, in_words(&workflow.steps[place], workflow, other))
    };
    let removed = (0..old.steps.len())
        .filter(|&place| find(new, &old.steps[place]).is_none())
        .map(|place| Difference { before: Some(line(old, place, "")), after: None });
    let changed = new.steps.iter().enumerate().filter_map(|(place, step)| {
        let Some(was) = find(old, step) else {
            return Some(Difference { before: None, after: Some(line(new, place, "")) });
        };
        let earlier = &old.steps[was];
        let control = |step: &Step| step.action.target().map(|target| target.control.clone());
        let (before, after) = if in_words(earlier, old, new) != in_words(step, new, old)
            || rank(old, was, new) != rank(new, place, old)
        {
            Default::default()
        } else if control(earlier) != control(step) {
            (marks(earlier, step), marks(step, earlier))
        } else {
            return None;
        };
        Some(Difference { before: Some(line(old, was, &before)), after: Some(line(new, place, &after)) })
    });
    let pace = |workflow: &Workflow| workflow.pace.map(|pace| format!("Pace: {pace}"));
    let paced = (old.pace != new.pace).then(|| Difference { before: pace(old), after: pace(new) });
    let (before, after) = (terms(old), terms(new));
    let dropped = before
        .iter()
        .filter(|term| !after.contains(term))
        .map(|term| Difference { before: Some(term.clone()), after: None });
    let added = after
        .iter()
        .filter(|term| !before.contains(term))
        .map(|term| Difference { before: None, after: Some(term.clone()) });
    removed.chain(changed).chain(paced).chain(dropped).chain(added).collect()
}

/// The differences that [`between`] has no words for.
pub fn unspoken(old: &Workflow, new: &Workflow) -> Vec<String> {
    let mut said = Vec::new();
    for (step, number) in new.steps.iter().zip(1..) {
        let Some(was) = old.steps.iter().find(|was| was.id == step.id) else { continue };
        let parts = [
            (was.action != step.action, "how it finds its control or writes its value"),
            (was.rivals != step.rivals, "what it may ask about"),
            (was.identity != step.identity, "how it recognises the record"),
            (
                (&was.expect, was.prefilled, &was.loading) != (&step.expect, step.prefilled, &step.loading),
                "what it waits for",
            ),
            (was.write.is_some() && step.write.is_none(), "it no longer counts as a save"),
            (step.write.is_some() && was.write != step.write, "how its save is checked"),
        ];
        said.extend(
            parts.iter().filter(|(differs, _)| *differs).map(|(_, part)| format!("Step {number}: {part}")),
        );
    }
    let parts = [
        (old.start != new.start, "Where each row starts"),
        (old.sign_in_page != new.sign_in_page, "Where it signs in"),
        (old.inputs != new.inputs, "The columns that it uses"),
        (
            (&old.group_by, &old.finished) != (&new.group_by, &new.finished),
            "Which rows belong together or count as done",
        ),
        (old.check != new.check, "The check of the saved record"),
        ((&old.reads, &old.pages) != (&new.reads, &new.pages), "What it may read and open"),
        (old.notes != new.notes, "The notes to read before a run"),
    ];
    said.extend(parts.iter().filter(|(differs, _)| *differs).map(|(_, part)| (*part).to_owned()));
    said
}

/// What the workflow says apart from its steps.
fn terms(workflow: &Workflow) -> Vec<String> {
    let outcomes = workflow.outcomes.iter().map(|outcome| {
        format!(
            "\"{}\" means {}{}",
            outcome.message,
            outcome.name,
            if outcome.stops { ", and stops the batch" } else { "" }
        )
    });
    let account = workflow.account.iter().map(|account| format!("The account is \"{}\"", account.text));
    let kinds = workflow.inputs.iter().filter_map(|input| {
        Some(
            format!(
                "{} is of the kind {} {}",
                input.name,
                mimic_shared::wire_name(input.kind?),
                input.choices.join(", ")
            )
            .trim_end()
            .to_owned(),
        )
    });
    let private = workflow
        .inputs
        .iter()
        .filter(|input| input.private)
        .map(|input| format!("{} is private", input.name));
    outcomes.chain(account).chain(kinds).chain(private).collect()
}
