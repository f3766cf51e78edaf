//! What one row can't be run without knowing.

use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::{as_tick, same_label, split_list, tidy};
use mimic_shared::workflow::{Action, Condition, Each, NoteKind, Step, Workflow, is_clear};

use crate::amounts::Unclear;

/// Steps are known by their places, from 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    Value(usize),
    When(usize),
    Meaning { place: usize, input: String, cell: String },
    Amount(Unclear),
    SameRecord,
}

impl Doubt {
    /// The same for doubts that one answer settles.
    pub fn key(&self) -> String {
        match self {
            Self::Meaning { place, cell, .. } => format!("meaning {place} {}", cell.to_lowercase()),
            Self::Amount(Unclear::InSheet { input, .. }) => format!("sheet {input}"),
            Self::Amount(Unclear::OnSite { input, .. }) => format!("site {input}"),
            other => format!("{other:?}"),
        }
    }
}

/// A rival's column is no input, so the sheet may spell its name in any way, or lack it.
fn cell<'a>(cells: &'a Values, column: &str) -> Option<&'a String> {
    cells.get(column).or_else(|| cells.iter().find(|(own, _)| same_label(own, column)).map(|(_, cell)| cell))
}

/// The cells of these columns as a step gets them. `None` if the sheet lacks one.
fn cells_of<'a>(columns: impl Iterator<Item = &'a str>, cells: &Values) -> Option<Values> {
    let entered = |cell: &String| if is_clear(cell) { String::new() } else { cell.trim().to_owned() };
    columns.map(|column| Some((column.to_owned(), entered(cell(cells, column)?)))).collect()
}

/// What a reading gives for a row.
#[derive(Debug, Clone, PartialEq)]
pub enum Gives {
    Text(String),
    /// The row's cell doesn't fit it.
    Nothing,
}

/// `None` if the sheet lacks one of its columns.
pub fn gives(step: &Step, reading: &Template, cells: &Values) -> Option<Gives> {
    let Ok(text) = reading.fill(&cells_of(reading.inputs(), cells)?) else { return Some(Gives::Nothing) };
    let is_box = matches!(&step.action, Action::Tick { state, .. } if step.value() == Some(state));
    Some(Gives::Text(match as_tick(&text).filter(|_| is_box) {
        Some(on) => if on { "yes" } else { "no" }.to_owned(),
        None => tidy(&text),
    }))
}

/// Whether a row takes the step, as far as its cells say, and what the page must then decide.
pub fn takes(when: &[Condition], cells: &Values) -> Option<(bool, Vec<Condition>)> {
    let own = cells_of(when.iter().filter_map(Condition::input), cells)?;
    let is_taken = when.iter().all(|condition| condition.is_met_by(&own) != Some(false));
    Some((
        is_taken,
        when.iter().filter(|condition| is_taken && condition.input().is_none()).cloned().collect(),
    ))
}

/// The look-up of a step's value, with its input.
pub fn lookup(step: &Step) -> Option<(&String, &Format)> {
    step.value()?.parts().iter().find_map(|part| match part {
        Part::Input { input, format: format @ Format::Lookup { .. } } => Some((input, format)),
        _ => None,
    })
}

fn of_value(step: &Step, place: usize, cells: &Values) -> Option<Doubt> {
    let own = gives(step, step.value()?, cells)?;
    let is_same = |other: Gives| match (&own, other) {
        (Gives::Text(own), Gives::Text(other)) if !matches!(step.action, Action::Type { .. }) => {
            own.to_lowercase() == other.to_lowercase()
        }
        // Two look-ups that both lack the cell are still two questions.
        (Gives::Nothing, Gives::Nothing) => lookup(step).is_none(),
        (own, other) => *own == other,
    };
    if !step.rival_values().filter_map(|rival| gives(step, rival, cells)).all(is_same) {
        return Some(Doubt::Value(place));
    }
    let (input, _) = lookup(step).filter(|_| own == Gives::Nothing)?;
    Some(Doubt::Meaning { place, input: input.clone(), cell: cell(cells, input)?.trim().to_owned() })
}

/// The steps that a second demonstration showed to be one way of two have one doubt, which is the first one's.
pub fn fork<'a>(workflow: &'a Workflow, step: &Step) -> impl Iterator<Item = (usize, &'a Step)> + use<'a> {
    let columns = |step: &Step| -> Vec<Option<String>> {
        step.rival_conditions()
            .map(|when| when.first().and_then(Condition::input).map(str::to_owned))
            .collect()
    };
    let (own, id) = (columns(step), step.id);
    workflow
        .steps
        .iter()
        .enumerate()
        .filter(move |(_, other)| other.id == id || (!own.is_empty() && columns(other) == own))
}

/// `cells` are those of one line of the sheet, with its amounts converted.
pub fn of_row(workflow: &Workflow, cells: &Values) -> Vec<Doubt> {
    let mut all = Vec::from_iter(
        workflow.notes.iter().any(|note| note.kind == NoteKind::SameRecord).then_some(Doubt::SameRecord),
    );
    for (place, step) in workflow.steps.iter().enumerate() {
        if step.rivals.is_empty() && lookup(step).is_none() {
            continue;
        }
        let own = takes(&step.when, cells);
        if step.rival_conditions().filter_map(|when| takes(when, cells)).any(|other| Some(other) != own) {
            all.extend(fork(workflow, step).next().map(|(first, _)| Doubt::When(first)));
        } else if own.is_none_or(|(is_taken, _)| is_taken) {
            let Some(Each::Value(input)) = &step.each else {
                all.extend(of_value(step, place, cells));
                continue;
            };
            for value in cells.get(input).into_iter().flat_map(|cell| split_list(cell)) {
                let own = cells.clone().into_iter().chain([(input.clone(), value.to_owned())]).collect();
                all.extend(of_value(step, place, &own));
            }
        }
    }
    all
}
