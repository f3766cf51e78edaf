//! Values that a workflow reads off a page.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::date::{Date, ISO, LAYOUTS};
use crate::is_default;
use crate::number::Number;
use crate::record::RecordKey;
use crate::template::{Template, Values};
use crate::text::tidy;

pub type Outputs = BTreeMap<String, Output>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Output {
    /// A date is text in the form `YYYY-MM-DD`.
    Text(String),
    Number(f64),
    List(Vec<Output>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Text,
    Number,
    Date,
}

/// How a page writes a value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "as", rename_all = "snake_case", deny_unknown_fields)]
pub enum Notation {
    #[default]
    Text,
    Number {
        point: char,
    },
    Date {
        layout: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Reading {
    pub name: String,
    /// Whether it is a result, and not only needed by a later step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notation: Notation,
    /// The words around the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Template,
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Template,
    /// For a list, its entries and the one field that is read from each.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entries: Option<RecordKey>,
}

impl Notation {
    /// How `text` is written, or `None` if it can't be of the kind. Bare digits are an id unless it is said otherwise.
    pub fn of(text: &str, kind: Option<Kind>) -> Option<Self> {
        let number = || {
            ['.', ',']
                .into_iter()
                .find(|point| Number::parse(text, *point).is_some())
                .map(|point| Self::Number { point })
        };
        let layouts = || LAYOUTS.into_iter().filter(|layout| Date::parse(text, layout).is_some());
        let date = || layouts().next().map(|layout| Self::Date { layout: layout.to_owned() });
        match kind {
            Some(Kind::Text) => Some(Self::Text),
            Some(Kind::Number) => number(),
            Some(Kind::Date) => date(),
            None => {
                // 03/04/2027 doesn't say which is the month, so it stays as the page has it.
                let starts: Vec<&str> = layouts().map(|layout| &layout[..1]).collect();
                let sure = date().filter(|_| starts.iter().all(|start| *start == starts[0]));
                sure.or_else(|| number().filter(|_| text.contains(['$', '€', '£', '¥', '₹'])))
                    .or(Some(Self::Text))
            }
        }
    }

    /// The value, or what the text should have been. Nothing is nothing, of any kind.
    pub fn read(&self, text: &str) -> Result<Output, &'static str> {
        let is_nothing = text.chars().all(|c| "-–— ".contains(c)) || text.eq_ignore_ascii_case("n/a");
        match self {
            Self::Number { .. } | Self::Date { .. } if is_nothing => Ok(Output::Text(String::new())),
            Self::Number { point } => {
                // Accountants put a loss in brackets.
                let signed = text
                    .strip_prefix('(')
                    .and_then(|text| text.strip_suffix(')'))
                    .map_or_else(|| text.to_owned(), |loss| format!("-{loss}"));
                let digits = [*point, '.', ',']
                    .into_iter()
                    .find_map(|point| Number::parse(&signed, point))
                    .ok_or("a number")?
                    .write('.', None, 0);
                // A float would round a longer one.
                let exact = digits.parse().ok().filter(|number: &f64| number.to_string() == digits);
                Ok(exact.map_or(Output::Text(digits), Output::Number))
            }
            Self::Date { layout } => Ok(Output::Text(Date::parse(text, layout).ok_or("a date")?.write(ISO))),
            Self::Text => Ok(Output::Text(text.to_owned())),
        }
    }
}

impl Reading {
    /// The value in a line of the page, if the line has the demonstrated words around it.
    pub fn extract(&self, line: &str, values: &Values) -> Option<String> {
        if self.before.is_empty() && self.after.is_empty() {
            return Some(line.trim().to_owned());
        }
        let line = tidy(line);
        let inside_word = |at: usize| {
            line[..at].ends_with(char::is_alphanumeric) && line[at..].starts_with(char::is_alphanumeric)
        };
        let edges: Vec<usize> =
            (0..=line.len()).filter(|at| line.is_char_boundary(*at) && !inside_word(*at)).take(200).collect();
        let start = *edges.iter().rfind(|at| self.before.matches_wording(&line[..**at], values))?;
        let end =
            *edges.iter().find(|at| **at >= start && self.after.matches_wording(&line[**at..], values))?;
        Some(line[start..end].trim().to_owned())
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => write!(f, "{number}"),
            Self::List(items) => {
                f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join("; "))
            }
        }
    }
}
