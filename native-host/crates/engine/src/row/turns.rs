//! Which steps a record takes and how often, as far as its cells say.

use mimic_shared::date::{Date, ISO, MONTH_LAYOUTS};
use mimic_shared::template::Values;
use mimic_shared::text::{same_cell, split_list};
use mimic_shared::workflow::{Condition, Each, Source, Step, Workflow, is_clear};
use mimic_store::JobRow;

use crate::stop::{InvalidInput, Result};

/// One taking of a step.
#[derive(Clone)]
pub struct Turn {
    /// The step's place in the workflow.
    pub index: usize,
    /// How many lines or values came before this one.
    pub pass: usize,
    /// The cells of its line or value.
    pub own: Values,
}

fn cell(row: &JobRow, input: &str) -> String {
    row.values.get(input).map_or("", |cell| cell.trim()).replace("\r\n", "\n")
}

/// The values that hold for the whole record. A later line may leave them blank, but not contradict them.
pub fn record(workflow: &Workflow, lines: &[&JobRow], today: Option<Date>) -> Result<Values> {
    let mut values = Values::new();
    let of_lines = workflow.line_inputs();
    for input in workflow.inputs.iter().filter(|input| !input.secret) {
        let (name, mut own) = (&input.name, cell(lines[0], &input.name));
        let differs = |line: &&&JobRow| !["", &own].contains(&&*cell(line, name));
        if let Some(other) = lines.iter().find(differs).filter(|_| !of_lines.contains(&**name)) {
            let (cells, lines) = ([own, cell(other, name)], [lines[0].line, other.line]);
            return Err(InvalidInput::LinesDiffer { input: name.clone(), cells, lines }.into());
        }
        let is_cleared = input.kind.is_some() && is_clear(&own);
        if !is_cleared
            && !input.choices.is_empty()
            && !input.choices.iter().any(|choice| same_cell(&own, choice))
        {
            let (cell, shown) = (own, input.choices.clone());
            return Err(if input.kind.is_some() {
                InvalidInput::WrongKind {
                    input: name.clone(),
                    cell,
                    wanted: format!("one of {}", shown.join(", ")),
                }
                .into()
            } else {
                InvalidInput::NotShown { input: name.clone(), cell, shown }.into()
            });
        }
        match (&input.source, today) {
            (Some(Source::Day(day)), Some(today)) if own.is_empty() => {
                own = day.from(today).write(if day.is_month() { MONTH_LAYOUTS[0] } else { ISO });
            }
            (Some(Source::Read | Source::Id { .. }), _) => continue,
            _ => {}
        }
        values.insert(name.clone(), own);
    }
    Ok(values)
}

/// The cells as their fields get them. `[clear]` has done its work once it has kept its steps among the turns.
pub fn as_entered(mut values: Values) -> Values {
    values.values_mut().filter(|cell| is_clear(cell)).for_each(String::clear);
    values
}

pub fn turns(workflow: &Workflow, record: &Values, lines: &[&JobRow]) -> Vec<Turn> {
    let (mut turns, mut start) = (Vec::new(), 0);
    let of_lines = workflow.line_inputs();
    for block in workflow.steps.chunk_by(|a, b| a.each == b.each) {
        let passes: Vec<Values> = match &block[0].each {
            None => vec![Values::new()],
            Some(Each::Value(input)) => split_list(&record[input])
                .into_iter()
                .map(|value| [(input.clone(), value.to_owned())].into())
                .collect(),
            Some(Each::Line) => {
                let columns = || workflow.columns().filter(|input| of_lines.contains(input));
                let own = |line: &&JobRow| {
                    columns().map(|input| (input.to_owned(), cell(line, input))).collect::<Values>()
                };
                lines.iter().map(own).filter(|own| own.values().any(|cell| !cell.is_empty())).collect()
            }
        };
        for (pass, own) in passes.iter().enumerate() {
            let values: Values = record.clone().into_iter().chain(own.clone()).collect();
            let taken = (start..).zip(block).filter(|(index, step)| {
                is_taken(step, &values, pass + 1 == passes.len()) && !workflow.spares(*index, &values)
            });
            turns.extend(taken.map(|(index, _)| Turn { index, pass, own: as_entered(own.clone()) }));
        }
        start += block.len();
    }
    turns
}

fn is_taken(step: &Step, values: &Values, is_last: bool) -> bool {
    step.when.iter().all(|condition| match condition {
        Condition::Filled => {
            !step.action.inputs().any(|input| values.get(input).is_some_and(String::is_empty))
        }
        Condition::Between => !is_last,
        Condition::Needed => false,
        other => other.is_met_by(values) != Some(false),
    })
}
