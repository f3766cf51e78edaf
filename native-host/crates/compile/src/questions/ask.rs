//! Puts a doubt into plain words, with what each answer would do for real rows.

use mimic_judge::route::digest;
use mimic_shared::control::Control;
use mimic_shared::date::DateOrder;
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::protocol::forecast::DateQuestion;
use mimic_shared::protocol::question::{Choice, Decision, OpenQuestion};
use mimic_shared::template::{Part, Template};
use mimic_shared::text::{capitalised, clip, overlap};
use mimic_shared::workflow::{Action, Condition, NoteKind, Rival, Step, Workflow};

use super::doubts::{self, Doubt, Gives};
use super::{Line, is_private};
use crate::amounts::{Unclear, rewritten};
use crate::readings::lookup::abbreviates;
use crate::sentence;

const LONGEST: usize = 80;

fn choice(text: String, decision: Decision) -> Choice {
    Choice { id: String::new(), text, examples: Vec::new(), suggested: false, decision }
}

/// Numbers the options from 1.
fn question(
    id: String,
    place: usize,
    text: String,
    options: impl IntoIterator<Item = Choice>,
) -> OpenQuestion {
    let options =
        options.into_iter().zip(1..).map(|(option, id): (_, usize)| Choice { id: id.to_string(), ..option });
    OpenQuestion { id, step: place + 1, text, options: options.collect(), rows: 0, own_words: None }
}

/// An option of a drawn list goes by the control that opened it.
fn field(workflow: &Workflow, place: usize) -> String {
    let control = |place: usize| workflow.steps[place].action.target().map(|target| &target.control);
    let label = match control(place) {
        Some(option) if option.is_option() && option.section.is_empty() => place
            .checked_sub(1)
            .and_then(control)
            .filter(|opener| opener.role == "combobox")
            .map(Control::label),
        Some(option) if option.is_option() => Some(option.section.to_string()),
        other => other.map(Control::label),
    };
    label
        .filter(|label| !label.is_empty())
        .map_or_else(|| format!("step {}", place + 1), |label| format!("“{}”", clip(&label, LONGEST)))
}

/// A reading as an answer.
pub fn in_words(reading: &Template) -> String {
    let words = |part: &Part| match part {
        Part::Input { input, format: Format::Text | Format::Name } => format!("the column {input}"),
        Part::Input { input, format: format @ Format::Date { to, .. } } if format.is_whole() => {
            format!("{input} written as {to}")
        }
        Part::Input { input, format: format @ Format::Date { months, .. } } if !months.is_empty() => {
            format!("{} ({}…)", format.words(input), months[..months.len().min(3)].join(", "))
        }
        Part::Input { input, format } => format.words(input),
        Part::Text(text) if text.trim().is_empty() => "a space".to_owned(),
        Part::Text(text) => format!("“{}”", clip(text, LONGEST)),
        Part::Varies { .. } => "anything".to_owned(),
    };
    let joined = reading.parts().iter().map(words).collect::<Vec<_>>().join(", then ");
    if reading.is_bound() {
        joined
    } else {
        format!("always {}", if reading.is_empty() { "nothing" } else { &joined })
    }
}

fn about_value(workflow: &Workflow, place: usize, lines: &[&Line]) -> OpenQuestion {
    let step = &workflow.steps[place];
    let readings: Vec<&Template> = step.value().into_iter().chain(step.rival_values()).collect();
    let option = |reading: &&Template| {
        let example = |line: &&Line| {
            let given = match doubts::gives(step, reading, &line.cells)? {
                Gives::Text(text) if text.is_empty() => "nothing".to_owned(),
                Gives::Text(text) => format!("“{}”", clip(&text, LONGEST)),
                Gives::Nothing
                    if matches!(reading.parts(), [Part::Input { format: Format::Lookup { .. }, .. }]) =>
                {
                    format!(
                        "the match for “{}”, which Mimic will ask you for",
                        line.cells.get(reading.as_input()?)?
                    )
                }
                Gives::Nothing => "nothing, because its cell doesn't fit".to_owned(),
            };
            Some(format!("Line {} gets {given}", line.number))
        };
        let is_open = !reading.inputs().any(|column| is_private(workflow, column));
        Choice {
            examples: lines.iter().filter(|_| is_open).filter_map(example).collect(),
            suggested: step.suggested == Some(Rival::Value((*reading).clone())),
            ..choice(
                capitalised(&in_words(reading)),
                Decision::Value { step: step.id, value: (*reading).clone() },
            )
        }
    };
    let text = match &step.action {
        Action::Tick { state, .. } if step.value() == Some(state) => {
            format!("What decides whether {} is ticked?", field(workflow, place))
        }
        Action::Type { .. } | Action::PickDate { .. } => {
            format!("What should Mimic enter in {}?", field(workflow, place))
        }

        action
            if action
                .target()
                .is_some_and(|target| !target.records.is_empty() && !target.control.is_option()) =>
        {
            format!("What says which record step {} is about?", place + 1)
        }
        _ => format!("What should Mimic choose in {}?", field(workflow, place)),
    };
    question(
        (place + 1).to_string(),
        place,
        format!("{text} What you showed fits more than one answer."),
        readings.iter().map(option),
    )
}

fn about_when(workflow: &Workflow, place: usize, lines: &[&Line]) -> OpenQuestion {
    let step = &workflow.steps[place];
    let courses = |step: &Step| -> Vec<Vec<Condition>> {
        let suggested = if let Some(Rival::When(when)) = &step.suggested { Some(when) } else { None };
        [&step.when].into_iter().chain(step.rival_conditions()).chain(suggested).cloned().collect()
    };
    let option = |(at, when): (usize, Vec<Condition>)| {
        let words = sentence::of_course(&Step { when: when.clone(), each: None, ..step.clone() }, workflow);
        let example = |line: &&Line| {
            let (is_taken, by_page) = doubts::takes(&when, &line.cells)?;
            by_page.is_empty().then(|| {
                format!("Line {} {}", line.number, if is_taken { "takes it" } else { "leaves it out" })
            })
        };
        let steps = doubts::fork(workflow, step)
            .filter_map(|(_, step)| Some((step.id, courses(step).get(at)?.clone())));
        Choice {
            examples: lines.iter().filter_map(example).collect(),
            suggested: step.suggested == Some(Rival::When(when.clone())),
            ..choice(
                capitalised(if words.is_empty() { "for every row" } else { &words }),
                Decision::When { steps: steps.collect() },
            )
        }
    };
    let text = format!(
        "When should Mimic take step {}: {}?",
        place + 1,
        sentence::of(&step.action, &workflow.origins)
    );
    question(format!("{}-when", place + 1), place, text, courses(step).into_iter().enumerate().map(option))
}

fn about_meaning(workflow: &Workflow, place: usize, input: &str, cell: &str) -> OpenQuestion {
    let step = &workflow.steps[place];
    let means =
        |text: &str| Decision::Meaning { step: step.id, cell: cell.to_owned(), text: text.to_owned() };
    let mut labels = Vec::new();
    if let Some((_, Format::Lookup { meanings, offered })) = doubts::lookup(step) {
        for label in offered.iter().chain(meanings.values()) {
            labels.extend((!labels.contains(label)).then(|| label.clone()));
        }
    }
    labels.sort_by_key(|label| (overlap(cell, label) == 0.0, !abbreviates(cell, label)));
    let text = format!(
        "The sheet has “{}” for {input}. What is that called in {}?",
        clip(cell, LONGEST),
        field(workflow, place)
    );
    let id = format!("{}-{}", place + 1, &digest(&cell.to_lowercase())[..5]);
    // An option goes by its own text, since a number could be a text too.
    let options =
        labels.into_iter().map(|label| Choice { id: label.clone(), ..choice(label.clone(), means(&label)) });
    OpenQuestion { options: options.collect(), own_words: Some(means("")), ..question(id, place, text, []) }
}

fn first_use(workflow: &Workflow, input: &str) -> usize {
    workflow.steps.iter().position(|step| step.action.inputs().any(|used| used == input)).unwrap_or_default()
}

fn about_amount(workflow: &Workflow, unclear: &Unclear) -> OpenQuestion {
    let (Unclear::InSheet { input, cell, .. } | Unclear::OnSite { input, cell, .. }) = unclear;
    let place = first_use(workflow, input);
    let id = |kind: &str| format!("{}-{kind}-{}", place + 1, &digest(input)[..3]);
    match unclear {
        Unclear::InSheet { beside, .. } => {
            let option = |point: char| {
                let number =
                    Number::parse(cell, point).map(|number| number.write(point, None, 0)).unwrap_or_default();
                let says =
                    if cell.contains(point) { "has decimals after it" } else { "only marks the thousands" };
                let mark = if cell.contains(',') { "comma" } else { "dot" };
                choice(
                    format!("{number}: the {mark} {says}"),
                    Decision::SheetPoint { input: input.clone(), beside: beside.clone(), point },
                )
            };
            let points = if cell.contains(',') { ['.', ','] } else { [',', '.'] };
            question(
                id("number"),
                place,
                format!("The sheet has {cell} for {input}. Which number is that?"),
                points.map(option),
            )
        }
        Unclear::OnSite { point: own, .. } => {
            let option = |point| {
                choice(rewritten(cell, *own, point), Decision::SitePoint { input: input.clone(), point })
            };
            let text = format!(
                "The sheet has {cell} for {input}. How would you type that into {}?",
                field(workflow, place)
            );
            question(id("decimals"), place, text, ['.', ','].map(option))
        }
    }
}

pub fn about_date(
    workflow: &Workflow,
    DateQuestion { input, example, day_first, month_first, .. }: DateQuestion,
) -> OpenQuestion {
    let place = first_use(workflow, &input);
    let is_one_day = day_first == month_first;
    let options = [(DateOrder::DayFirst, "day", day_first), (DateOrder::MonthFirst, "month", month_first)]
        .map(|(order, first, date)| {
            choice(
                if is_one_day { format!("The {first} comes first") } else { date },
                Decision::Dates { input: input.clone(), order },
            )
        });
    let text = format!("You entered {example} for {input}. Which day is that?");
    question(format!("{}-date-{}", place + 1, &digest(&input)[..3]), place, text, options)
}

/// `lines` are some of the rows that have the doubt.
pub fn about(workflow: &Workflow, doubt: &Doubt, lines: &[&Line]) -> OpenQuestion {
    match doubt {
        Doubt::Value(place) => about_value(workflow, *place, lines),
        Doubt::When(place) => about_when(workflow, *place, lines),
        Doubt::Meaning { place, input, cell } => about_meaning(workflow, *place, input, cell),
        Doubt::Amount(unclear) => about_amount(workflow, unclear),
        Doubt::SameRecord => {
            let note = workflow.notes.iter().find(|note| note.kind == NoteKind::SameRecord);
            let place =
                workflow.steps.iter().position(|step| Some(step.id) == note.and_then(|note| note.step));
            let options =
                [("Yes, the same one for all rows", true), ("No, each row has its own record", false)]
                    .map(|(text, is_meant)| choice(text.to_owned(), Decision::SameRecord { is_meant }));
            question(
                "record".to_owned(),
                place.unwrap_or_default(),
                note.map(|note| note.message.clone()).unwrap_or_default(),
                options,
            )
        }
    }
}
