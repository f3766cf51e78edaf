//! What a demonstration left open.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Action, Condition, Step, Target};
use crate::is_default;
use crate::template::Template;

/// Another way to read a step that fits the demonstration just as well.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Rival {
    /// In place of [`Step::value`].
    Value(Template),
    /// In place of the step's conditions.
    When(Vec<Condition>),
}

/// How an input's numbers must be written before a step gets them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Amount {
    /// The decimal mark.
    pub point: char,
    #[serde(default, skip_serializing_if = "is_default")]
    pub known: Known,
    /// Whether thousands may be grouped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: bool,
    /// The decimal mark of a cell that reads two ways, by the marks that the rest of its column has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settled: BTreeMap<String, char>,
}

/// What speaks for a decimal mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Known {
    /// The demonstration, the kind of field, or an answer.
    #[default]
    Surely,
    ByLanguage,
    Not,
}

impl Target {
    /// The one text that says which record or option it is.
    pub fn pick(&self) -> Option<&Template> {
        match self.records.last().map(|record| &record.fields[..]) {
            Some([only]) => Some(&only.value),
            None if self.control.is_option() => Some(&self.control.name),
            _ => None,
        }
    }
}

impl Step {
    /// The one value that it enters, or else picks, or else gives to the browser's own prompt.
    pub fn value(&self) -> Option<&Template> {
        let entered = match &self.action {
            Action::Tick { target, .. } if target.control.role.ends_with("radio") => None,
            Action::Type { text: value, .. }
            | Action::Tick { state: value, .. }
            | Action::PickDate { date: value, .. } => Some(value),
            Action::Choose { options, .. } => return options.first().filter(|_| options.len() == 1),
            _ => None,
        };
        let prompted = self.expect.dialogs.iter().map(|dialog| &dialog.text).find(|text| !text.is_empty());
        entered.or(prompted).or_else(|| self.action.target()?.pick())
    }

    pub fn rival_values(&self) -> impl Iterator<Item = &Template> {
        self.rivals
            .iter()
            .filter_map(|rival| if let Rival::Value(value) = rival { Some(value) } else { None })
    }

    pub fn rival_conditions(&self) -> impl Iterator<Item = &Vec<Condition>> {
        self.rivals.iter().filter_map(|rival| if let Rival::When(when) = rival { Some(when) } else { None })
    }

    /// Ends the doubt about its value.
    pub fn settle_value(&mut self) {
        self.rivals.retain(|rival| !matches!(rival, Rival::Value(_)));
        self.suggested.take_if(|rival| matches!(rival, Rival::Value(_)));
    }

    /// Ends the doubt about when it is taken.
    pub fn settle_conditions(&mut self) {
        self.rivals.retain(|rival| !matches!(rival, Rival::When(_)));
        self.suggested.take_if(|rival| matches!(rival, Rival::When(_)));
    }
}
