//! Which of a sheet's columns each input is read from, and how its dates are read.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use mimic_compile::dates;
use mimic_compile::sentence::quoted;
use mimic_shared::date::DateOrder;
use mimic_shared::protocol::forecast::{DateQuestion, Mapped};
use mimic_shared::protocol::panel::RunOptions;
use mimic_shared::template::Values;
use mimic_shared::text::words;
use mimic_shared::workflow::Workflow;
use mimic_sheet::{Opened, Row, Sheet};

use super::secrets::is_secret_column;

/// The column that the user chose, or else the one with the input's name.
pub fn place(workflow: &Workflow, sheet: &Sheet, chosen: &Values, input: &str) -> Option<usize> {
    sheet
        .column(chosen.get(input).map_or(input, String::as_str))
        .filter(|at| !is_secret_column(workflow, &sheet.columns[*at]))
}

pub fn missing<'a>(workflow: &'a Workflow, sheet: &Sheet, chosen: &'a Values) -> Vec<&'a str> {
    workflow
        .columns()
        .filter(|input| place(workflow, sheet, chosen, input).is_none())
        .map(|input| chosen.get(input).map_or(input, String::as_str))
        .collect()
}

pub fn check_chosen(workflow: &Workflow, chosen: &Values) -> Result<()> {
    let inputs: Vec<&str> = workflow.columns().collect();
    if let Some(unknown) = chosen.keys().find(|input| !inputs.contains(&input.as_str())) {
        bail!("The workflow has no input \"{unknown}\". It takes {}.", quoted(&inputs));
    }
    Ok(())
}

/// A name without the words that add nothing: "E-mail address:" is "Email", and "Guest name" is "Guest".
fn gist(name: &str) -> String {
    let mut words = words(name);
    if words.len() > 1 {
        words.retain(|word| !["full", "number", "no", "nr", "the"].contains(&&**word));
    }
    if words.len() > 1 {
        words.pop_if(|last| last == "name");
    }
    words.concat().replace("mailaddress", "mail")
}

/// For a person to look over. `habit` is what they chose the last time.
pub fn propose(workflow: &Workflow, sheet: &Sheet, chosen: &Values, habit: &Values) -> Vec<Mapped> {
    let taken: Vec<usize> =
        workflow.columns().filter_map(|input| place(workflow, sheet, chosen, input)).collect();
    let mapped = |input: &str| {
        let usual = || habit.get(input).and_then(|_| place(workflow, sheet, habit, input));
        let alike = || {
            let mut free = (0..sheet.columns.len()).filter(|at| {
                !taken.contains(at)
                    && gist(&sheet.columns[*at]) == gist(input)
                    && !is_secret_column(workflow, &sheet.columns[*at])
            });
            free.next().filter(|_| free.next().is_none())
        };
        let own = place(workflow, sheet, chosen, input);
        let column = if chosen.contains_key(input) { own } else { usual().or(own).or_else(alike) };
        Mapped {
            input: input.to_owned(),
            column: column.map(|at| sheet.columns[at].clone()),
            guessed: column != own,
        }
    };
    workflow.columns().map(mapped).collect()
}

/// The order for each date input, and the questions for those that nothing settles.
pub fn date_orders(
    workflow: &Workflow,
    Opened { sheet, days, .. }: &Opened,
    options: &RunOptions,
    by_hand: bool,
) -> (BTreeMap<String, DateOrder>, Vec<DateQuestion>) {
    let (mut orders, mut questions) = (BTreeMap::new(), Vec::new());
    for input in &workflow.inputs {
        let Some(at) = place(workflow, sheet, &options.columns, &input.name) else { continue };
        let cells: Vec<&str> = sheet.rows.iter().map(|row| days.of(row, at)).collect();
        match dates::order_for(workflow, input, &cells, options.dates.get(&input.name).copied(), by_hand) {
            Ok(order) => orders.extend(order.map(|order| (input.name.clone(), order))),
            Err(question) => questions.push(*question),
        }
    }
    (orders, questions)
}

pub fn require_answers(name: &str, questions: &[DateQuestion]) -> Result<()> {
    let Some(DateQuestion { input, example, day_first, month_first, taught }) = questions.first() else {
        return Ok(());
    };
    ensure!(
        !taught,
        "The demonstration had {example} for {input}, which doesn't show whether the site takes the day or \
         the month first. Say which in the side panel. Or use `mimic set \"{name}\" --dates day-first` or \
         `month-first`."
    );
    bail!(
        "{input} has {example}, which could be {day_first} or {month_first}. Say which with `--dates \
         day-first` or `--dates month-first`."
    )
}

/// Answers the workflow's questions about dates, where the workbook knows which days they are.
pub fn demonstrated_orders(
    workflow: &Workflow,
    Opened { sheet, days, .. }: &Opened,
) -> BTreeMap<String, DateOrder> {
    let mut orders = BTreeMap::new();
    for DateQuestion { input, .. } in dates::questions(workflow) {
        let Some(at) = sheet.column(&input) else { continue };
        let order = |row: &Row| {
            let fits = |order: &DateOrder| {
                dates::standard(&row.cells[at], *order).is_some_and(|day| day == days.of(row, at))
            };
            match [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().filter(fits).collect::<Vec<_>>()[..]
            {
                [only] => Some(only),
                _ => None,
            }
        };
        let example = workflow
            .inputs
            .iter()
            .find(|own| own.name == input)
            .map(|own| own.example.clone())
            .unwrap_or_default();
        let own = sheet.rows.iter().filter(|row| row.cells[at].trim() == example);
        orders.extend(own.chain(&sheet.rows).find_map(order).map(|order| (input, order)));
    }
    orders
}
