//! A cell that can't be used, or a value that the page didn't take or give.

use mimic_shared::protocol::page::State;
use mimic_shared::template::BadCell;
use mimic_shared::text::{clip, same_label};
use mimic_shared::workflow::StepId;
use thiserror::Error;

#[derive(Debug, Clone, PartialEq, Error)]
pub enum InvalidInput {
    #[error("{input} is empty, so Mimic can't tell {needed_for}.")]
    Empty { input: String, needed_for: &'static str },
    #[error("{input} is empty, but {needs}.")]
    Required { input: String, needs: String },
    #[error("{input} is \"{cell}\", but it must be {wanted}.")]
    WrongKind { input: String, cell: String, wanted: String },
    #[error("{input} is \"{cell}\", but Mimic has only been shown what to do for {}.", .shown.join(" and "))]
    NotShown { input: String, cell: String, shown: Vec<String> },
    #[error(
        "{input} is \"{}\" in line {} and \"{}\" in line {}, which are one record.",
        .cells[0], .lines[0], .cells[1], .lines[1]
    )]
    LinesDiffer { input: String, cells: [String; 2], lines: [usize; 2] },
    #[error("{input} is {cell}, which is a formula's error. Correct it in the sheet.")]
    FormulaError { input: String, cell: String },
    #[error(
        "{input} is {cell}, a long number whose last digits the spreadsheet has dropped. Enter it again as text."
    )]
    Rounded { input: String, cell: String },
    #[error(
        "{0} can be read in more than one way, and Mimic doesn't quote private cells in questions. Write it in the sheet just as the site takes it."
    )]
    Unclear(String),
    #[error("{0}")]
    Unfit(BadCell),
    #[error("The file \"{cell}\" {trouble}.")]
    File { cell: String, trouble: String },
    #[error("This row has nothing for {0}. Fill in its cell.")]
    NoSecret(String),
    #[error(
        "The recording doesn't say whether the {control} is to be ticked. Add a column \"{label}\" with yes or \
         no. `--set` can give it too."
    )]
    NoTick { control: String, label: String },
    #[error("{0} answers running couldn't be used. {1}")]
    UnusableAnswers(usize, String),
}

#[derive(Debug, Clone, PartialEq, Error)]
pub enum ValueMismatch {
    /// `overwritten` is the step, if the page may have undone its entry by setting up its form late.
    #[error("The {control} {}.", instead(.now, .wanted))]
    NotKept { control: String, now: State, wanted: State, overwritten: Option<StepId> },
    #[error("The page changed the {control} to {}", changed(.now, .entered))]
    Changed { control: String, now: State, entered: State, step: StepId },
    #[error("The {0} left the page after Mimic had filled it in.")]
    Gone(String),
    #[error("The page changed an earlier line after Mimic had filled it in.")]
    EarlierLine,
    #[error("The {control} didn't take \"{wanted}\".")]
    NotTaken { control: String, wanted: String },
    #[error("{name} is \"{}\" on the page, which is not {kind}.", clip(.text, 80))]
    OfOtherKind { name: String, text: String, kind: &'static str },
    #[error("Where {0} should be, the page shows nothing.")]
    Blank(String),
    #[error("Where {name} should be, the page says \"{}\".", clip(.line, 120))]
    OtherWords { name: String, line: String },
}

impl InvalidInput {
    /// The input whose cell is at fault.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Empty { input, .. }
            | Self::Required { input, .. }
            | Self::WrongKind { input, .. }
            | Self::NotShown { input, .. }
            | Self::LinesDiffer { input, .. }
            | Self::FormulaError { input, .. }
            | Self::Rounded { input, .. }
            | Self::Unfit(BadCell { input, .. })
            | Self::Unclear(input) => Some(input),
            _ => None,
        }
    }
}

impl ValueMismatch {
    /// The step whose field the page has emptied.
    pub fn emptied(&self) -> Option<StepId> {
        let Self::Changed { now: State::Text(now), step, .. } = self else { return None };
        (!now.contains(|c: char| c.is_alphanumeric() && c != '0')).then_some(*step)
    }

    /// The step whose entry the page has replaced with something else, and not merely spelled another way.
    pub fn overwritten(&self) -> Option<StepId> {
        match self {
            Self::NotKept { overwritten, .. } => *overwritten,
            Self::Changed { now, entered, step, .. } => (!is_respelled(now, entered)).then_some(*step),
            _ => None,
        }
    }
}

fn is_respelled(now: &State, entered: &State) -> bool {
    same_label(&shown(now), &shown(entered))
}

fn shown(state: &State) -> String {
    match state {
        State::Text(text) => format!("\"{}\"", clip(text, 80)),
        State::Ticked(on) => if *on { "a tick" } else { "no tick" }.to_owned(),
        State::Chosen(labels) => format!("\"{}\"", labels.join(", ")),
    }
}

fn instead(now: &State, wanted: &State) -> String {
    match now {
        State::Ticked(true) => "stays ticked".to_owned(),
        State::Ticked(false) => "doesn't keep its tick".to_owned(),
        _ => format!("holds {} instead of {}", shown(now), shown(wanted)),
    }
}

fn changed(now: &State, entered: &State) -> String {
    let advice = " If that is the same value, teach the task again and type it as the page spells it.";
    let advice = if is_respelled(now, entered) { advice } else { "" };
    format!("{} after Mimic had entered {}.{advice}", shown(now), shown(entered))
}
