//! What a workflow promises whoever runs it: the kinds of its inputs, its outcomes, and whose account it works in.

use serde::{Deserialize, Serialize};

use super::{Action, Input, Workflow};
use crate::format::Format;
use crate::is_default;
use crate::lexicon::NAMES_MONEY;
use crate::record::Shape;
use crate::template::{Part, Template};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Text,
    Number,
    /// A number with at most two decimals.
    Money,
    Date,
    Choice,
    YesNo,
    File,
    Secret,
}

/// A business result that the site states in words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NamedOutcome {
    pub name: String,
    pub message: Template,
    /// Whether it ends the batch, and leaves this row and the rest to do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stops: bool,
}

/// The whole text of an element that is no entry of a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Statement {
    pub text: Template,
    /// The kind of element that said it. On a page that has such an element, no other counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<Shape>,
}

/// A kind of page that the demonstration came by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Page {
    pub origin: usize,
    /// `*` stands for a segment that varies.
    pub path: String,
}

impl Workflow {
    /// The kind that the user declared, or else the one that the steps show.
    pub fn kind_of(&self, input: &Input) -> InputKind {
        let name = Some(input.name.as_str());
        let by_use = self.steps.iter().find_map(|step| match &step.action {
            Action::Upload { file, .. } if file.as_input() == name => Some(InputKind::File),
            Action::Tick { state, .. } if state.as_input() == name => Some(InputKind::YesNo),
            Action::PickDate { date, .. } if date.as_input() == name => Some(InputKind::Date),
            Action::Choose { options, .. } if options.iter().flat_map(Template::parts).any(|part| matches!(part, Part::Input { input, format } if Some(&**input) == name && format.is_whole())) => {
                Some(InputKind::Choice)
            }
            Action::Type { target, text, .. }
                if text.as_input() == name && target.control.attribute("type") == "number" =>
            {
                Some(InputKind::Number)
            }
            _ => None,
        });
        let by_format = || {
            self.clone().templates_mut().iter().flat_map(|template| template.parts()).find_map(|part| {
                match part {
                    Part::Input { input: used, format: Format::Number { .. } } if *used == input.name => {
                        Some(InputKind::Number)
                    }
                    Part::Input { input: used, format: Format::Date { .. } } if *used == input.name => {
                        Some(InputKind::Date)
                    }
                    _ => None,
                }
            })
        };
        match (input.kind, by_use.or_else(by_format)) {
            _ if input.secret => InputKind::Secret,
            (Some(declared), _) => declared,
            _ if !input.choices.is_empty() => InputKind::Choice,
            (_, Some(InputKind::Number)) if NAMES_MONEY.is_in(&input.name) => InputKind::Money,
            (_, kind) => kind.unwrap_or(InputKind::Text),
        }
    }

    /// The inputs that say which account a row signs in to. Empty if all rows share one.
    pub fn account_inputs(&self) -> Vec<&str> {
        self.steps.iter().filter(|step| step.signs_in()).flat_map(|step| step.action.inputs()).collect()
    }

    /// The sites on which a secret may be typed, by their places in `origins`.
    pub fn sites_of(&self, secret: &Input) -> std::ops::Range<usize> {
        secret.origin.map_or(0..self.origins.len(), |origin| origin..origin + 1)
    }

    /// Takes over what the user has said about an earlier demonstration of the same task.
    pub fn inherit(&mut self, earlier: &Self) {
        self.keep_private(earlier);
        self.pace = self.pace.or(earlier.pace);
        for input in &mut self.inputs {
            if let Some(old) = earlier.inputs.iter().find(|old| old.name == input.name && old.kind.is_some())
            {
                (input.kind, input.choices) = (old.kind, old.choices.clone());
            }
        }
        self.outcomes.clone_from(&earlier.outcomes);
        self.account.clone_from(&earlier.account);
        let said = earlier
            .outcomes
            .iter()
            .map(|outcome| &outcome.message)
            .chain(earlier.account.iter().map(|account| &account.text));
        for name in said.flat_map(Template::inputs) {
            if self.inputs.iter().all(|input| input.name != name) {
                self.inputs.push(Input { name: name.to_owned(), ..Input::default() });
            }
        }
    }

    pub fn keep_private(&mut self, other: &Self) {
        for input in &mut self.inputs {
            input.private |= other.inputs.iter().any(|old| old.private && old.name == input.name);
            if input.private {
                input.example.clear();
            }
        }
    }
}
