//! Numbers in a sheet. Each reaches the site with the decimal mark that the site takes, or its row waits.

use std::collections::{BTreeMap, BTreeSet};

use mimic_shared::control::Control;
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::template::Values;
use mimic_shared::workflow::{Action, Amount, Input, Known, Step, Target, Workflow};

use crate::spelling::Cell;
use crate::{dates, language};

const MARKS: [char; 2] = ['.', ','];

/// The decimal marks by which the cell is a number. A whole number without groups has none.
fn marks_of(cell: &str) -> Vec<char> {
    MARKS.into_iter().filter(|mark| cell.contains(MARKS) && Number::parse(cell, *mark).is_some()).collect()
}

/// The decimal marks of those cells that read only one way.
fn marks_shown<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let shown = cells.map(marks_of).filter(|marks| marks.len() == 1).flatten();
    shown.collect::<BTreeSet<char>>().into_iter().collect()
}

fn sheet_point(formats: &[Format]) -> Option<char> {
    formats.iter().find_map(|format| {
        if let Format::Number { cell_point, .. } = format.innermost() { Some(*cell_point) } else { None }
    })
}

/// The field that gets the input's cell as it stands, if nothing is found by that cell.
fn typed_into<'a>(workflow: &'a Workflow, name: &str) -> Option<&'a Control> {
    let finds = |step: &Step| {
        let addressed = step.action.address().into_iter().flat_map(|address| address.path.inputs());
        step.action.targets().flat_map(Target::key_inputs).chain(addressed).any(|key| key == name)
    };
    let is_key = workflow.steps.iter().any(finds)
        || workflow.start.path.inputs().chain(workflow.group_by.as_deref()).any(|key| key == name);
    workflow.steps.iter().filter(|_| !is_key).find_map(|step| match &step.action {
        Action::Type { target, text, .. } if text.as_input() == Some(name) => Some(&target.control),
        _ => None,
    })
}

/// Makes the input's formats read their cell with this decimal mark.
pub(crate) fn expect_point(workflow: &mut Workflow, name: &str, mark: char) {
    dates::reformat(workflow, name, |format| match *format {
        Format::Number { point, group, decimals, .. } => {
            Format::Number { cell_point: mark, point, group, decimals }
        }
        _ => format.clone(),
    });
}

/// Looks at a demonstrated cell and the rest of its column, and makes the input an amount if they are numbers.
pub(crate) fn learn(workflow: &mut Workflow, cell: &Cell) {
    let formats = dates::formats(workflow, &cell.column);
    let is_number = |text: &str| MARKS.iter().any(|mark| Number::parse(text, *mark).is_some());
    let is_plain =
        |format: &Format| matches!(format.innermost(), Format::Text | Format::Name | Format::Number { .. });
    if !is_number(&cell.text)
        || cell.others.iter().filter(|other| is_number(other)).count() * 2 < cell.others.len()
        || !formats.iter().all(is_plain)
    {
        return;
    }
    let (own, field) = (marks_of(&cell.text), typed_into(workflow, &cell.column));
    let beside = marks_shown(cell.others.iter().map(String::as_str));
    let by_language = language::decimal_mark(&workflow.language);
    let page_point = formats
        .iter()
        .find_map(|format| if let Format::Number { point, .. } = format { Some(*point) } else { None });
    let (point, known) = match (field, &own[..], sheet_point(&formats)) {
        (None, _, None) => return,
        (Some(field), ..) if field.attribute("type") == "number" => ('.', Known::Surely),
        // A site may show numbers with one mark and read them with the other, so what it shows can only raise doubt.
        (Some(_), [], _)
            if workflow.language.is_empty() || page_point.is_some_and(|shown| shown != by_language) =>
        {
            (by_language, Known::Not)
        }
        (Some(_), [], _) => (by_language, Known::ByLanguage),
        (_, _, Some(point)) | (_, &[point], _) => (point, Known::Surely),
        _ => (beside.parse().unwrap_or(by_language), Known::Surely),
    };
    expect_point(workflow, &cell.column, point);
    let groups = cell.text.trim().contains(|c: char| c != point && ".,' \u{a0}\u{202f}".contains(c));
    let settled = (own.len() > 1).then_some((beside, point)).into_iter().collect();
    if let Some(input) = workflow.inputs.iter_mut().find(|input| input.name == cell.column) {
        input.amount = Some(Amount { point, known, groups, settled });
    }
}

/// How the input's numbers must be written, if it has numbers.
pub fn of(workflow: &Workflow, input: &Input) -> Option<Amount> {
    input.amount.clone().or_else(|| {
        let point = sheet_point(&dates::formats(workflow, &input.name))?;
        Some(Amount { point, known: Known::Surely, groups: true, settled: BTreeMap::new() })
    })
}

/// A cell that can't be given to the site without an answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Unclear {
    /// It is two numbers. `beside` are the decimal marks of the rest of its column.
    InSheet { input: String, cell: String, beside: String },
    /// It has decimals, and nothing shows how the site takes them.
    OnSite { input: String, cell: String, point: char },
}

/// The cell with its decimal mark changed and its thousands ungrouped. All else stays, such as a currency's sign.
pub fn rewritten(cell: &str, from: char, to: char) -> String {
    let letters: Vec<char> = cell.chars().collect();
    let is_digit = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_digit);
    let rewrite = |(at, letter): (usize, &char)| match *letter {
        mark if mark == from => Some(to),
        mark if !mark.is_ascii_digit() && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)) => None,
        other => Some(other),
    };
    letters.iter().enumerate().filter_map(rewrite).collect()
}

/// The amounts of one sheet: by input, how they must be written, and the marks that their column shows.
#[derive(Default)]
pub struct Amounts(BTreeMap<String, (Amount, String)>);

impl Amounts {
    /// `column` gives an input's cells.
    pub fn new<'a, I: Iterator<Item = &'a String>>(
        workflow: &'a Workflow,
        column: impl Fn(&'a str) -> I,
    ) -> Self {
        let of_input = |input: &'a Input| {
            let amount = of(workflow, input)?;
            let cells = column(&input.name).map(String::as_str);
            Some((input.name.clone(), (amount, marks_shown(cells))))
        };
        Self(workflow.inputs.iter().filter_map(of_input).collect())
    }

    /// Rewrites the row's amounts as the steps take them. One that is unclear stays as it is.
    pub fn convert(&self, cells: &mut Values) -> Vec<Unclear> {
        let mut unclear = Vec::new();
        for (input, (amount, beside)) in &self.0 {
            let Some(cell) = cells.get_mut(input) else { continue };
            let is_sure = amount.known == Known::Surely;
            let by_column = || beside.parse().ok().filter(|mark| !is_sure || *mark == amount.point);
            let point = match marks_of(cell)[..] {
                [] if !is_sure || Number::parse(cell, '.').is_none() => continue,
                [] => Some(amount.point),
                [only] => Some(only),
                _ => amount.settled.get(beside).copied().or_else(by_column),
            };
            let (input, own) = (input.clone(), cell.trim().to_owned());
            match point {
                None => unclear.push(Unclear::InSheet { input, cell: own, beside: beside.clone() }),
                Some(point)
                    if !is_sure
                        && own.contains(point)
                        && (point != amount.point || amount.known == Known::Not) =>
                {
                    unclear.push(Unclear::OnSite { input, cell: own, point });
                }
                Some(point) if point == amount.point && amount.groups => {}
                Some(point) => *cell = rewritten(&own, point, amount.point),
            }
        }
        unclear
    }
}
