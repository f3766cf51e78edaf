//! What a model proposes about a demonstration. A proposal counts only if it reproduces the demonstration, and then
//! it is only one more reading: a person puts it to use, by answering a question.

use std::collections::BTreeMap;

use mimic_shared::format::Format;
use mimic_shared::protocol::question::{Decision, OpenQuestion};
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::workflow::{Action, Condition, Rival, Step, StepId, Workflow};
use mimic_sheet::Sheet;

use crate::questions::{self, Line};
pub use crate::readings::Field;
use crate::readings::{self, lookup};
use crate::spelling::Cell;

/// What the compiler saw, besides the steps that it made.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The demonstrated row, with all its columns.
    pub row: Values,
    /// The first of the sheet's other rows.
    pub others: Vec<Line>,
    pub fields: BTreeMap<StepId, Field>,
}

impl Evidence {
    const ROWS: usize = 40;

    pub fn new(compiled: &crate::Compiled, sheet: Option<&Sheet>) -> Self {
        let lines = sheet.into_iter().flat_map(|sheet| Line::all_of(sheet).enumerate());
        let others = lines.filter(|(place, _)| Some(*place) != compiled.row).map(|(_, line)| line);
        Self {
            row: compiled.values.clone(),
            others: others.take(Self::ROWS).collect(),
            fields: compiled.fields.clone(),
        }
    }

    pub fn questions(&self, workflow: &Workflow) -> Vec<OpenQuestion> {
        questions::open(workflow, vec![self.others.clone()], |_, _| true)
    }

    /// What the step typed or chose.
    pub fn entered(&self, step: &Step) -> Option<String> {
        let value = step.value().filter(|_| {
            matches!(step.action, Action::Type { .. } | Action::Choose { .. }) && !step.signs_in()
        })?;
        let is_known = |part: &Part| match part {
            Part::Input { input, .. } => self.row.contains_key(input),
            other => matches!(other, Part::Text(_)),
        };
        value.fill(&self.row).ok().filter(|_| value.parts().iter().all(is_known) && step.each.is_none())
    }

    fn cell(&self, column: &str) -> Option<Cell> {
        let others =
            self.others.iter().filter_map(|line| line.cells.get(column)).map(|cell| cell.trim().to_owned());
        let cell = Cell {
            others: others.filter(|cell| !cell.is_empty()).collect(),
            ..Cell::new(column, self.row.get(column)?)
        };
        (!cell.text.is_empty() && !cell.is_private()).then_some(cell)
    }
}

/// A stretch of an entered text, and the column that it is said to come from.
#[derive(Debug, Clone, serde::Deserialize)]
pub struct Piece {
    pub text: String,
    pub column: Option<String>,
}

/// The ways in which its column gives the piece. Where none does and it is all that was entered, it is looked up.
fn ways(piece: &Piece, is_all: bool, field: &Field, evidence: &Evidence) -> Option<Vec<Part>> {
    let Some(column) = &piece.column else { return Some(vec![Part::Text(piece.text.clone())]) };
    let cell = evidence.cell(column).filter(|_| !piece.text.trim().is_empty())?;
    let part = |format: Format| Part::Input { input: column.clone(), format };
    let found: Vec<Part> =
        readings::by_cell(&piece.text, &cell, &Field { options: Vec::new(), ..field.clone() })
            .into_iter()
            .map(part)
            .collect();
    let is_anothers = || evidence.row.values().any(|other| other.trim() == piece.text);
    if found.is_empty() && is_all && !is_anothers() && lookup::could_be_key(&cell, field) {
        return Some(lookup::of(&cell, &piece.text, field).parts().to_vec());
    }
    Some(found).filter(|found| !found.is_empty())
}

/// Proposes where the value of the step at `place` comes from. Says whether the proposal holds.
pub fn value(workflow: &mut Workflow, place: usize, pieces: &[Piece], evidence: &Evidence) -> bool {
    let Some(step) = workflow.steps.get_mut(place) else { return false };
    let field = evidence.fields.get(&step.id).cloned().unwrap_or_default();
    let whole: String = pieces.iter().map(|piece| &*piece.text).collect();
    let ways: Option<Vec<Vec<Part>>> =
        pieces.iter().map(|piece| ways(piece, piece.text == whole, &field, evidence)).collect();
    let Some(ways) = ways.filter(|_| evidence.entered(step) == Some(whole)) else { return false };
    let with = |at: usize, part: &Part| -> Template {
        ways.iter().enumerate().map(|(own, ways)| if own == at { part } else { &ways[0] }.clone()).collect()
    };
    let readings: Vec<Template> = ways
        .iter()
        .enumerate()
        .flat_map(|(at, parts)| parts.iter().map(move |part| (at, part)))
        .map(|(at, part)| with(at, part))
        .collect();
    let known = |step: &Step, reading: &Template| {
        step.value()
            .into_iter()
            .chain(step.rival_values())
            .find(|own| *own == reading || (own.is_like(reading) && readings.len() == ways.len()))
            .cloned()
    };
    // A model may find a column that the rules missed, but may not take away one of which they are sure.
    let mut sure = step.value().into_iter().flat_map(Template::inputs).filter(|_| step.rivals.is_empty());
    let Some(first) = readings
        .first()
        .filter(|first| first.is_bound() && sure.all(|own| first.inputs().any(|input| input == own)))
    else {
        return false;
    };
    drop(sure);
    let splits_word = |pair: &[Piece]| {
        let is_joined =
            pair[0].text.ends_with(char::is_lowercase) && pair[1].text.starts_with(char::is_lowercase);
        is_joined && pair.iter().any(|piece| piece.column.is_none())
    };
    if pieces.windows(2).any(splits_word) {
        return false;
    }
    if step.rivals.is_empty() && known(step, first).is_some() {
        return true;
    }
    for reading in &readings {
        if known(step, reading).is_none() {
            step.rivals.push(Rival::Value(reading.clone()));
        }
    }
    step.suggested = known(step, first).map(Rival::Value);
    true
}

/// Proposes the answer to an open question.
pub fn answer(workflow: &mut Workflow, question: &OpenQuestion, option: &str) {
    let decision = question.options.iter().find(|choice| choice.id == option).map(|choice| &choice.decision);
    if let Some(Decision::Value { step, value }) = decision
        && let Some(step) = workflow.steps.iter_mut().find(|own| own.id == *step)
    {
        step.suggested = Some(Rival::Value(value.clone()));
    }
}

/// Proposes that a click is taken only when the page offers it or, if it is `incidental`, only when it is needed.
/// Rows go on as they were shown until a person agrees.
pub fn condition(workflow: &mut Workflow, place: usize, is_incidental: bool) {
    let is_last = place == workflow.steps.len().saturating_sub(1);
    let Some(step) = workflow.steps.get_mut(place) else { return };
    let is_plain = matches!(step.action, Action::Click { .. })
        && step.write.is_none()
        && !step.picks_record()
        && step.value().is_none();
    if is_plain
        && !is_last
        && step.when.is_empty()
        && step.each.is_none()
        && step.identity.is_empty()
        && step.expect.file.is_none()
    {
        let condition =
            if is_incidental { Condition::Needed } else { Condition::Offered { step: step.id, not: false } };
        step.suggested = Some(Rival::When(vec![condition]));
    }
}
