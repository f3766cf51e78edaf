//! Bindings that a model proposes. One is kept only if it reproduces the demonstration.

use mimic_shared::date::{ISO, LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::workflow::{Action, Input, Meaning, NoteKind, Step, Workflow};
use serde::Deserialize;

use super::excerpt::splits_word;

/// With fewer digits than a phone number has, a mask fits almost anything.
const MIN_MASK_DIGITS: usize = 7;

#[derive(Deserialize)]
pub struct Binding {
    /// The step's number, from 1.
    index: usize,
    parts: Vec<Piece>,
}

#[derive(Deserialize)]
struct Piece {
    text: String,
    column: Option<String>,
}

/// A binding that reproduces what its step entered.
struct Change {
    step: usize,
    old: Template,
    new: Template,
}

pub fn apply(workflow: &mut Workflow, bindings: &[Binding], row: &Values) {
    let mut changes: Vec<Change> = Vec::new();
    for change in bindings.iter().filter_map(|binding| check(binding, &mut workflow.steps, row)) {
        if !changes.iter().any(|earlier| earlier.step == change.step && earlier.old == change.old) {
            changes.push(change);
        }
    }
    let sound: Vec<&Change> =
        changes.iter().filter(|change| is_traceable(change, &changes, workflow)).collect();
    for change in sound {
        make(change, workflow);
    }
}

fn check(binding: &Binding, steps: &mut [Step], row: &Values) -> Option<Change> {
    let step = binding.index.checked_sub(1)?;
    entered(steps.get_mut(step)?).iter().find_map(|old| {
        let new = rebuild(old, &binding.parts, row).filter(|new| new != old)?;
        Some(Change { step, old: old.clone(), new })
    })
}

/// The values of a step that a binding may replace.
fn entered(step: &mut Step) -> &mut [Template] {
    match &mut step.action {
        Action::Type { text, .. } => std::slice::from_mut(text),
        Action::Choose { options, .. } => options,
        _ => &mut [],
    }
}

/// Where entered values come back: in the requests that carry them, and in the check.
fn echoes(workflow: &mut Workflow) -> impl Iterator<Item = &mut Template> {
    let requests =
        workflow.steps.iter_mut().flat_map(|step| &mut step.write).flat_map(|write| &mut write.requests);
    let sent =
        requests.flat_map(|request| &mut request.fields).filter_map(|field| match &mut field.meaning {
            Meaning::Input { value } => Some(value),
            _ => None,
        });
    let checked = workflow
        .check
        .iter_mut()
        .flat_map(|check| check.item.iter_mut().flat_map(|item| &mut item.fields).chain(&mut check.fields));
    sent.chain(checked.map(|field| &mut field.value))
}

/// When two steps entered the same text, nothing says which of them a request field carries. Then they
/// change alike or not at all, or else the guard would stop every later row.
fn is_traceable(change: &Change, all: &[Change], workflow: &mut Workflow) -> bool {
    let alike = |step| all.iter().any(|c| c.step == step && c.old == change.old && c.new == change.new);
    let mut steps = workflow.steps.iter_mut().enumerate();
    steps.all(|(place, step)| !entered(step).contains(&change.old) || alike(place))
        || echoes(workflow).all(|echo| *echo != change.old)
}

fn make(Change { step, old, new }: &Change, workflow: &mut Workflow) {
    for echo in echoes(workflow).filter(|echo| *echo == old) {
        echo.clone_from(new);
    }
    let id = workflow.steps[*step].id;
    let values = entered(&mut workflow.steps[*step]);
    for value in values.iter_mut().filter(|value| *value == old) {
        value.clone_from(new);
    }
    if values.iter().all(Template::is_bound) {
        workflow.notes.retain(|note| !(note.kind == NoteKind::Constant && note.step == Some(id)));
    }
    for column in new.inputs() {
        if !workflow.columns().any(|input| input == column) {
            workflow.inputs.push(Input { name: column.to_owned(), ..Input::default() });
        }
        // A note names its column only in its message.
        let unused = format!("column {column} is not used");
        workflow
            .notes
            .retain(|note| !(note.kind == NoteKind::UnusedColumn && note.message.contains(&unused)));
    }
}

/// The template that `pieces` describe, if it fills to the same text as `old` and binds all that `old` does.
fn rebuild(old: &Template, pieces: &[Piece], row: &Values) -> Option<Template> {
    let mut text = String::new();
    let mut bound = Vec::new();
    for part in old.parts() {
        match part {
            Part::Text(fixed) => text.push_str(fixed),
            Part::Input { input, format } => {
                let written = format.apply(row.get(input)?).ok()?;
                bound.push((text.len(), written.len(), input, part));
                text.push_str(&written);
            }
            Part::Varies { .. } => return None,
        }
    }
    let mut bound = bound.into_iter().peekable();
    let mut parts = Vec::new();
    let mut at = 0;
    for piece in pieces {
        let rest = &text[at..];
        let is_this = |input| Some(input) == piece.column.as_ref();
        let (length, part) = match (bound.next_if(|old| old.0 == at && is_this(old.2)), &piece.column) {
            (Some((_, length, _, part)), _) => (length, part.clone()),
            (None, None) if rest.starts_with(&piece.text) => {
                (piece.text.len(), Part::Text(piece.text.clone()))
            }
            (None, None) => return None,
            (None, Some(column)) => {
                let cell = row.get(column)?;
                // A blank cell would reproduce the demonstration wherever it was put.
                let written =
                    [&piece.text, cell].into_iter().find(|w| !w.trim().is_empty() && rest.starts_with(*w))?;
                if splits_word(&text, at) || splits_word(&text, at + written.len()) {
                    return None;
                }
                (written.len(), Part::Input { input: column.clone(), format: format_between(cell, written)? })
            }
        };
        at += length;
        parts.push(part);
    }
    (at == text.len() && bound.next().is_none()).then(|| parts.into_iter().collect())
}

/// The plainest format that turns `cell` into `written`.
fn format_between(cell: &str, written: &str) -> Option<Format> {
    let fits = |format: &Format| format.apply(cell).is_ok_and(|text| text == written);
    let plain = [Format::Text, Format::Lower, Format::Upper, Format::FirstWord, Format::LastWord];
    if let Some(format) = plain.into_iter().chain(number_formats()).find(fits) {
        return Some(format);
    }
    let layouts = LAYOUTS.into_iter().flat_map(|from| LAYOUTS.map(|to| (from, to)));
    let date = |(from, to): (&str, &str)| Format::Date { from: from.to_owned(), to: to.to_owned() };
    let fitting: Vec<_> = layouts.filter(|pair| fits(&date(*pair))).collect();
    if let Some(&first) = fitting.first() {
        // The third of March doesn't show whether the day or the month comes first.
        let day_first = |layout: &str| layout.find('D') < layout.find('M');
        let to_order = fitting.iter().all(|pair| day_first(pair.1) == day_first(first.1));
        let from_order = first.0 == ISO || fitting.iter().all(|pair| day_first(pair.0) == day_first(first.0));
        return (to_order && from_order).then(|| date(first));
    }
    let pattern = written.replace(|c: char| c.is_ascii_digit(), "#");
    let is_phone = pattern.matches('#').count() >= MIN_MASK_DIGITS && !pattern.contains(char::is_alphabetic);
    Some(Format::Mask { pattern }).filter(|mask| is_phone && fits(mask))
}

fn number_formats() -> impl Iterator<Item = Format> {
    let marks =
        [('.', None), ('.', Some(',')), (',', None), (',', Some('.')), (',', Some(' ')), ('.', Some('\''))];
    ['.', ','].into_iter().flat_map(move |cell_point| {
        marks.into_iter().flat_map(move |(point, group)| {
            (0..=4).map(move |decimals| Format::Number { cell_point, point, group, decimals })
        })
    })
}
