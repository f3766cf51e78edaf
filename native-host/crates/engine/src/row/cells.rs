//! Whether a step can use a row's cells.

use mimic_shared::date::{Date, ISO, LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::request::split_url;
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::as_tick;
use mimic_shared::workflow::{Action, InputKind, Step, is_clear};

use crate::stop::{InvalidInput, Result};

fn empty(input: &str, needed_for: &'static str) -> Result<()> {
    Err(InvalidInput::Empty { input: input.to_owned(), needed_for }.into())
}

fn wrong_kind(input: &str, cell: &str, wanted: &str) -> Result<()> {
    Err(InvalidInput::WrongKind { input: input.to_owned(), cell: cell.to_owned(), wanted: wanted.to_owned() }
        .into())
}

fn check_fit(template: &Template, values: &Values) -> Result<()> {
    template.fill(values).map(drop).map_err(|bad| InvalidInput::Unfit(bad).into())
}

/// An input that isn't among the values is still to be read from a page.
fn is_blank(values: &Values, input: &str) -> bool {
    values.get(input).is_some_and(String::is_empty)
}

pub fn check_needed(template: &Template, values: &Values, why: &'static str) -> Result<()> {
    let blank = template.inputs().find(|input| is_blank(values, input));
    blank.map_or_else(|| check_fit(template, values), |input| empty(input, why))
}

/// What a spreadsheet shows where it has lost a value.
pub fn check_intact(input: &str, cell: &str) -> Result<()> {
    const ERRORS: [&str; 9] =
        ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];
    let is_rounded = cell.split_once("E+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok_and(|power| power > 10)
    });
    let lost = match () {
        () if ERRORS.contains(&cell) => {
            InvalidInput::FormulaError { input: input.to_owned(), cell: cell.to_owned() }
        }
        () if is_rounded => InvalidInput::Rounded { input: input.to_owned(), cell: cell.to_owned() },
        () => return Ok(()),
    };
    Err(lost.into())
}

/// An empty cell is of every kind, and so is `[clear]`.
pub fn check_kind(input: &str, cell: &str, kind: InputKind) -> Result<()> {
    let mut numbers = ['.', ','].into_iter().filter_map(|point| Number::parse(cell, point));
    let (fits, wanted) = match kind {
        InputKind::Number => (numbers.next().is_some(), "a number"),
        InputKind::Money => (
            numbers.next().is_some_and(|number| {
                number.write('.', None, 2).rsplit('.').next().is_some_and(|cents| cents.len() == 2)
            }),
            "an amount of money, with at most two decimals",
        ),
        InputKind::Date => (
            LAYOUTS.into_iter().chain([ISO]).any(|layout| Date::parse(cell, layout).is_some()),
            "a date, such as 2027-01-31",
        ),
        InputKind::YesNo => (as_tick(cell).is_some(), "yes or no"),
        _ => (true, ""),
    };
    if fits || cell.is_empty() || is_clear(cell) { Ok(()) } else { wrong_kind(input, cell, wanted) }
}

/// Those of the step's templates that some cells don't fit.
pub fn demanding(step: &Step) -> Vec<Template> {
    let demands = |part: &Part| {
        let is_lenient = |format: &Format| {
            matches!(
                format,
                Format::Text
                    | Format::Name
                    | Format::Lower
                    | Format::Upper
                    | Format::FirstWord
                    | Format::LastWord
            )
        };
        matches!(part, Part::Input { format, .. } if !is_lenient(format))
    };
    step.clone()
        .templates_mut()
        .into_iter()
        .filter(|template| template.parts().iter().any(demands))
        .map(std::mem::take)
        .collect()
}

pub fn check_step(step: &Step, demanding: &[Template], values: &Values) -> Result<()> {
    let is_blank = |input: &&str| is_blank(values, input);
    let needed = |template: &Template, why: &'static str| check_needed(template, values, why);
    for target in step.action.targets() {
        for record in &target.records {
            let inputs: Vec<&str> = record.fields.iter().flat_map(|field| field.value.inputs()).collect();
            if !inputs.is_empty() && inputs.iter().all(is_blank) {
                return empty(inputs[0], "which record is meant");
            }
        }
        if target.records.is_empty() {
            needed(&target.control.name, "what to pick")?;
        }
    }
    let identifying: Vec<&str> = step.identity.iter().flat_map(|field| field.value.inputs()).collect();
    if !identifying.is_empty() && identifying.iter().all(is_blank) {
        return empty(identifying[0], "which record is meant");
    }
    if let Some(address) = step.action.address() {
        needed(&address.path, "which page to open")?;
    }
    match &step.action {
        Action::Type { text, adds: Some(_), .. } => needed(text, "what to add")?,
        Action::PickDate { date, .. } => needed(date, "which day to pick")?,
        Action::Type { text, .. } if text.as_input().is_none() => {
            needed(
                text,
                "what to type in its place. Fill it in, or have that step taken only if the cell is filled",
            )?;
        }
        Action::Tick { state, .. } if as_tick(&state.show(values)).is_none() => {
            return wrong_kind(state.as_input().unwrap_or("The tick"), &state.show(values), "yes or no");
        }
        _ => {}
    }
    demanding.iter().try_for_each(|template| check_fit(template, values))
}

/// A cell that is an address must be on the site that the workflow was shown, or on its stand-in.
pub fn check_links(path: &Template, sites: [&String; 2], values: &Values) -> Result<()> {
    for part in path.parts() {
        if let Part::Input { input, format: Format::Link } = part
            && let Some(cell) =
                values.get(input).filter(|cell| !sites.iter().any(|site| *site == split_url(cell).0))
        {
            return wrong_kind(input, cell, &format!("an address on {}", sites[1]));
        }
    }
    Ok(())
}
