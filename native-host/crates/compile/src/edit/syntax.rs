//! Templates as people type them: `Hi {First name}`. Two opening braces stand for one.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use mimic_shared::date::{Day, ISO, MONTH_LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::same_label;
use mimic_shared::workflow::{Input, NoteKind, Workflow};

use crate::sentence::quoted;
use crate::{days, language};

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

/// The parts of a cell that a person can choose.
fn parts(workflow: &Workflow, column: &str) -> Vec<Format> {
    let from = if let Some(Format::Date { from, .. }) = crate::dates::formats(workflow, column).pop() {
        from
    } else {
        ISO.to_owned()
    };
    let month = |to: &str, pattern| {
        let months = language::months(&workflow.language, pattern).filter(|_| !workflow.language.is_empty());
        Format::Date { from: from.clone(), to: to.to_owned(), months: months.unwrap_or_default() }
    };
    let words = |first, last| Format::Pieces { mark: ' ', first, last };
    let mut all = vec![Format::FirstWord, Format::LastWord, words(0, -2), words(1, -1), Format::Initials];
    all.extend([
        Format::Lower,
        Format::Upper,
        Format::date(&from, "DD"),
        month("MMMM", "LLLL"),
        month("MMM", "LLL"),
    ]);
    all.extend(["MM", "YYYY", "YY"].map(|to| Format::date(&from, to)));
    all.push(Format::Lookup { meanings: BTreeMap::new(), offered: Vec::new() });
    all.extend((1..=4).flat_map(|count| {
        [Format::Letters { first: 0, last: count - 1 }, Format::Letters { first: -count, last: -1 }]
    }));
    all
}

/// In words, with `…` for the column.
pub fn part_names(workflow: &Workflow) -> Vec<String> {
    parts(workflow, "").iter().map(|format| format.words("…")).collect()
}

/// The column and the part of it that words such as "the year of Due" name.
fn part_named<'a>(workflow: &Workflow, words: &'a str) -> Option<(&'a str, Format)> {
    if workflow
        .columns()
        .chain(workflow.notes.iter().filter_map(crate::unused_in))
        .any(|column| column == words)
    {
        return None;
    }
    part_names(workflow).iter().enumerate().find_map(|(place, name)| {
        let (before, after) = name.split_once('…')?;
        let column = words.strip_prefix(before)?.strip_suffix(after)?;
        Some((column, parts(workflow, column).swap_remove(place)))
    })
}

/// The input that the words name, and the part of it if they name one.
pub fn column_or_part(workflow: &mut Workflow, words: &str) -> Result<(String, Option<Format>)> {
    let (column, part) = part_named(workflow, words).unzip();
    Ok((input(workflow, column.unwrap_or(words))?, part))
}

fn named(workflow: &mut Workflow, name: &str) -> Result<Part> {
    let (name, format) = part_named(workflow, name).unwrap_or((name, Format::Text));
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
        (None, Some(input)) => Part::Input {
            format: crate::dates::format_of(workflow, &input)
                .filter(|_| format == Format::Text)
                .unwrap_or(format),
            input,
        },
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
