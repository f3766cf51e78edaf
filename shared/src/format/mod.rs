//! How a cell is rewritten on its way to the page. A template joins such values and fixed text.

mod words;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::date::{Date, ISO};
use crate::is_default;
use crate::number::Number;
use crate::request::split_url;
use crate::text::{has_digit, same_but_for_case, unaccented};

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
        /// It may be only a part of a date, such as `MMMM`.
        to: String,
        /// The page's names for the months, unless they are the English ones.
        #[serde(default, skip_serializing_if = "is_default")]
        months: Vec<String>,
    },
    /// What follows the site in a cell that is a whole address, without the first `/`.
    Link,
    /// The cell's digits, put where the pattern has `#`.
    Mask {
        pattern: String,
    },
    /// From one character to another, counted from 0, or back from -1 for the last.
    Letters {
        first: i16,
        last: i16,
    },
    /// The same for the pieces that `mark` divides the cell into. With a space, those are its words.
    Pieces {
        mark: char,
        first: i16,
        last: i16,
    },
    Initials,
    /// `ö` as `o`, or as `oe`.
    Unaccented {
        adds_e: bool,
    },
    /// With zeros in front, up to this many characters.
    Padded {
        width: u8,
    },
    /// The site's own word for the cell.
    Lookup {
        meanings: BTreeMap<String, String>,
        /// What the site's list offered. A cell that is one of these needs no meaning.
        #[serde(default, skip_serializing_if = "is_default")]
        offered: Vec<String>,
    },
    /// `then`, applied to what `first` gives.
    Then {
        first: Box<Self>,
        then: Box<Self>,
    },
}

/// `None` if there are too few items.
fn stretch<T>(items: &[T], first: i16, last: i16) -> Option<&[T]> {
    let place = |at: i16| usize::try_from(at).ok().or_else(|| items.len().checked_add_signed(at.into()));
    items.get(place(first)?..=place(last)?).filter(|stretch| !stretch.is_empty())
}

fn pieces(cell: &str, mark: char) -> Vec<&str> {
    if mark == ' ' { cell.split_whitespace().collect() } else { cell.split(mark).collect() }
}

impl Format {
    pub fn date(from: &str, to: &str) -> Self {
        Self::Date { from: from.to_owned(), to: to.to_owned(), months: Vec::new() }
    }

    #[must_use]
    pub fn then(self, then: Self) -> Self {
        match (self, then) {
            (only, Self::Text | Self::Name) | (Self::Text | Self::Name, only) => only,
            (first, then) => Self::Then { first: Box::new(first), then: Box::new(then) },
        }
    }

    /// The format that reads the cell itself.
    pub fn innermost(&self) -> &Self {
        if let Self::Then { first, .. } = self { first.innermost() } else { self }
    }

    pub fn innermost_mut(&mut self) -> &mut Self {
        if let Self::Then { first, .. } = self { first.innermost_mut() } else { self }
    }

    /// Whether it says all that the cell says, in whatever spelling.
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Text
            | Self::Name
            | Self::Lower
            | Self::Upper
            | Self::Number { .. }
            | Self::Link
            | Self::Mask { .. } => true,
            Self::Date { from, to, .. } => {
                ['Y', 'M', 'D'].iter().all(|part| to.contains(*part) || !from.contains(*part))
            }
            _ => false,
        }
    }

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
            Self::Date { from, to, months } => Date::parse(cell, from)
                .or_else(|| Date::parse(cell, ISO))
                .ok_or_else(|| format!("a day that exists, written as {from}"))?
                .write_with(to, months),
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
            Self::Letters { first, last } => {
                let letters: Vec<char> = cell.trim().chars().collect();
                stretch(&letters, *first, *last).ok_or("longer")?.iter().collect()
            }
            Self::Pieces { mark, first, last } => {
                let too_few = || {
                    if *mark == ' ' {
                        "more words".to_owned()
                    } else {
                        format!("more parts, divided by {mark}")
                    }
                };
                let kept =
                    stretch(&pieces(cell, *mark), *first, *last).ok_or_else(too_few)?.join(&mark.to_string());
                kept.trim().to_owned()
            }
            Self::Unaccented { adds_e } => unaccented(cell, *adds_e),
            Self::Padded { width } => format!("{:0>1$}", cell.trim(), usize::from(*width)),
            Self::Initials => cell.split_whitespace().filter_map(|word| word.chars().next()).collect(),
            Self::Lookup { meanings, offered } => {
                let known = meanings.iter().chain(offered.iter().map(|label| (label, label)));
                let exact = known.clone().find(|(key, _)| *key == cell.trim());
                let found =
                    exact.or_else(|| known.clone().find(|(key, _)| same_but_for_case(key, cell.trim())));
                found.ok_or("a value whose meaning on the site Mimic knows")?.1.clone()
            }
            Self::Then { first, then } => then.apply(&first.apply(cell)?)?,
        })
    }

    /// Whether `shown` says the same as `written`, which [`Self::apply`] produced.
    pub fn agrees(&self, written: &str, shown: &str) -> bool {
        written == shown
            || match self {
                Self::Text
                | Self::Link
                | Self::Mask { .. }
                | Self::Unaccented { .. }
                | Self::Padded { .. }
                | Self::Lookup { .. } => false,
                Self::Letters { .. } | Self::Pieces { .. } | Self::Initials => {
                    !has_digit(written) && same_but_for_case(written, shown)
                }
                Self::Then { then, .. } => then.agrees(written, shown),
                Self::Date { .. } if !self.is_whole() => {
                    same_but_for_case(written.trim_start_matches('0'), shown.trim_start_matches('0'))
                }
                Self::Name | Self::Lower | Self::Upper | Self::FirstWord | Self::LastWord => {
                    same_but_for_case(written, shown)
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
