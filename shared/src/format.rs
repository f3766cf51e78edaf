//! How a cell is rewritten on its way to the page.

use serde::{Deserialize, Serialize};

use crate::date::{Date, ISO};
use crate::is_default;
use crate::number::Number;
use crate::request::split_url;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(tag = "as", rename_all = "snake_case", deny_unknown_fields)]
pub enum Format {
    /// Exactly the cell.
    #[default]
    Text,
    /// The cell, compared without regard to case. For names and e-mail addresses only.
    Name,
    Lower,
    Upper,
    FirstWord,
    LastWord,
    /// `cell_point` is the sheet's decimal mark; the rest describe the page's way of writing.
    Number {
        cell_point: char,
        point: char,
        #[serde(default, skip_serializing_if = "is_default")]
        group: Option<char>,
        decimals: u8,
    },
    /// From the sheet's layout to the page's. A cell in ISO form is always understood.
    Date {
        from: String,
        to: String,
    },
    /// What follows the site in a cell that is a whole address, without the first `/`.
    Link,
    /// The cell's digits, put where the pattern has `#`.
    Mask {
        pattern: String,
    },
}

impl Format {
    /// The cell in this format, or what it should have been.
    pub fn apply(&self, cell: &str) -> Result<String, String> {
        if cell.trim().is_empty() {
            return Ok(String::new());
        }
        Ok(match self {
            Self::Text | Self::Name => cell.to_owned(),
            Self::Lower => cell.to_lowercase(),
            Self::Upper => cell.to_uppercase(),
            Self::FirstWord => cell.split_whitespace().next().unwrap_or_default().to_owned(),
            Self::LastWord => cell.split_whitespace().next_back().unwrap_or_default().to_owned(),
            Self::Number { cell_point, point, group, decimals } => Number::parse(cell, *cell_point)
                .ok_or_else(|| format!("a number such as 1250{cell_point}50"))?
                .write(*point, *group, usize::from(*decimals)),
            Self::Date { from, to } => Date::parse(cell, from)
                .or_else(|| Date::parse(cell, ISO))
                .ok_or_else(|| format!("a day that exists, written as {from}"))?
                .write(to),
            Self::Link if cell.starts_with("http") && cell.contains("://") => {
                split_url(cell).1[1..].to_owned()
            }
            Self::Link => return Err("a web address".to_owned()),
            Self::Mask { pattern } => {
                let slots = pattern.matches('#').count();
                let mut digits = cell.chars().filter(char::is_ascii_digit);
                if digits.clone().count() != slots {
                    return Err(format!("a value with {slots} digits"));
                }
                pattern.chars().filter_map(|c| if c == '#' { digits.next() } else { Some(c) }).collect()
            }
        })
    }

    /// Whether `shown` says the same as `written`, which [`Self::apply`] produced.
    pub fn agrees(&self, written: &str, shown: &str) -> bool {
        written == shown
            || match self {
                Self::Text | Self::Link | Self::Mask { .. } => false,
                Self::Name | Self::Lower | Self::Upper | Self::FirstWord | Self::LastWord => {
                    crate::text::same_but_for_case(written, shown)
                }
                Self::Number { point, .. } => {
                    Number::parse(shown, *point).is_some_and(|n| Some(n) == Number::parse(written, *point))
                }
                Self::Date { to, .. } => {
                    Date::parse(shown, to).is_some_and(|d| Some(d) == Date::parse(written, to))
                }
            }
    }
}
