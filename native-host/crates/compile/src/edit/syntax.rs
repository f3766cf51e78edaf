//! Templates as people type them: `Hi {First name}`. Two opening braces stand for one.

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::date::{Day, ISO, MONTH_LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::same_label;
use mimic_shared::workflow::{Input, NoteKind, Workflow};

use crate::days;
use crate::sentence::quoted;

fn written(part: &Part) -> String {
    match part {
        Part::Text(text) => text.replace('{', "{{"),
        other => Template::from_iter([other.clone()]).to_string(),
    }
}

pub fn write(template: &Template) -> String {
    template.parts().iter().map(written).collect()
}

/// The input for a column, which becomes one if no step used it yet.
pub fn input(workflow: &mut Workflow, column: &str) -> Result<String> {
    let column = column.trim();
    let known = workflow
        .columns()
        .find(|known| *known == column)
        .or_else(|| workflow.columns().find(|known| same_label(known, column)));
    if let Some(known) = known {
        return Ok(known.to_owned());
    }
    ensure!(!column.is_empty() && column.chars().count() <= 200, "Name a column, in up to 200 characters.");
    ensure!(
        !workflow.inputs.iter().any(|input| same_label(&input.name, column)),
        "\"{column}\" doesn't come from the sheet. Choose another column."
    );
    workflow.notes.retain(|note| {
        note.kind != NoteKind::UnusedColumn || !same_label(&note.message, &crate::unused(column))
    });
    workflow.inputs.push(Input { name: column.to_owned(), ..Input::default() });
    Ok(column.to_owned())
}

fn named(workflow: &mut Workflow, name: &str) -> Result<Part> {
    let of = |prefix, format| Some((name.strip_prefix(prefix)?, format));
    let (name, format) = of("first word of ", Format::FirstWord)
        .or_else(|| of("last word of ", Format::LastWord))
        .unwrap_or((name, Format::Text));
    let is_unused = workflow.notes.iter().any(|note| same_label(&note.message, &crate::unused(name)));
    let known = workflow
        .inputs
        .iter()
        .find(|input| !input.secret && same_label(&input.name, name))
        .map(|input| input.name.clone());
    Ok(match (Day::ALL.into_iter().find(|day| same_label(day.name(), name)), known) {
        (Some(day), known) => {
            workflow.inputs.extend(known.is_none().then(|| days::input(day)));
            days::part(day, if day.is_month() { MONTH_LAYOUTS[0] } else { ISO })
        }
        (None, Some(input)) => {
            Part::Input { format: crate::dates::format_of(workflow, &input).unwrap_or(format), input }
        }
        _ if is_unused => Part::Input { input: input(workflow, name)?, format },
        _ => bail!(
            "There is no value called \"{name}\". There are {}.",
            quoted(
                &workflow
                    .columns()
                    .chain(workflow.notes.iter().filter_map(crate::unused_in))
                    .chain(Day::ALL.map(Day::name))
                    .collect::<Vec<_>>()
            )
        ),
    })
}

/// A value that was among the `earlier` parts keeps its format.
pub fn parse(workflow: &mut Workflow, mut text: &str, earlier: &[Part]) -> Result<Template> {
    let mut parts = Vec::new();
    while let Some(at) = text.find('{') {
        parts.push(Part::Text(text[..at].to_owned()));
        text = &text[at..];
        let kept = earlier
            .iter()
            .find(|part| matches!(part, Part::Input { .. }) && text.starts_with(&written(part)));
        let (part, length) = match kept {
            Some(part) => (part.clone(), written(part).len()),
            None if text.starts_with("{{") => (Part::Text("{".to_owned()), 2),
            None => {
                let end = text.find('}').context("A { has no }. For the character itself, write {{.")?;
                (named(workflow, text[1..end].trim())?, end + 1)
            }
        };
        parts.push(part);
        text = &text[length..];
    }
    Ok(parts.into_iter().chain([Part::Text(text.to_owned())]).collect())
}
