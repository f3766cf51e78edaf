//! Text with the row's values in it. A template is a list of parts and has no syntax, so no cell, label or
//! page text can be mistaken for a placeholder.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::is_default;
use crate::text::tidy;

/// One row's cells, by input name.
pub type Values = BTreeMap<String, String>;

/// Marks that divide a composite field such as `Jane Doe · MRN 0412`.
pub const SEPARATORS: [&str; 16] =
    ["→", "·", "•", "|", "—", "–", " - ", " / ", ", ", ": ", "(", ")", "<", ">", "[", "]"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(untagged, deny_unknown_fields)]
pub enum Part {
    Text(String),
    Input {
        input: String,
        #[serde(default, skip_serializing_if = "is_default")]
        format: Format,
    },
    /// Something that varies and that the sheet doesn't know. It can be matched but not filled.
    Varies {
        varies: Varies,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Varies {
    /// A count, id or time.
    Number,
    /// One division of a composite field. It never spans a separator that the template uses.
    Phrase,
    Anything,
}

/// Serialized as a plain string when it is only text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS), ts(as = "Written"))]
pub struct Template(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(untagged)]
#[cfg_attr(feature = "schema", schemars(inline))]
pub enum Written {
    Text(String),
    Parts(Vec<Part>),
}

impl From<Written> for Template {
    fn from(written: Written) -> Self {
        match written {
            Written::Text(text) => text.as_str().into(),
            Written::Parts(parts) => parts.into_iter().collect(),
        }
    }
}

impl From<Template> for Written {
    fn from(template: Template) -> Self {
        match template.as_text() {
            Some(text) => Self::Text(text.to_owned()),
            None => Self::Parts(template.0),
        }
    }
}

impl From<&str> for Template {
    fn from(text: &str) -> Self {
        [Part::Text(text.to_owned())].into_iter().collect()
    }
}

impl FromIterator<Part> for Template {
    fn from_iter<I: IntoIterator<Item = Part>>(source: I) -> Self {
        let mut parts = Vec::new();
        for part in source {
            match (parts.last_mut(), part) {
                (_, Part::Text(text)) if text.is_empty() => {}
                (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
                (_, part) => parts.push(part),
            }
        }
        Self(parts)
    }
}

/// A cell that its template can't use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadCell {
    pub input: String,
    pub cell: String,
    pub expected: String,
}

impl fmt::Display for BadCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is \"{}\", but it must be {}.", self.input, self.cell, self.expected)
    }
}

impl Template {
    pub fn input(name: &str, format: Format) -> Self {
        Self(vec![Part::Input { input: name.to_owned(), format }])
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text, if nothing in it varies.
    pub fn as_text(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The input's name, if the template is that input and nothing else.
    pub fn as_input(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Input { input, .. }] => Some(input),
            _ => None,
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Input { input, .. } => Some(input.as_str()),
            _ => None,
        })
    }

    pub fn is_bound(&self) -> bool {
        self.inputs().next().is_some()
    }

    /// Whether the two are the same value, however each is spelled.
    pub fn is_like(&self, other: &Self) -> bool {
        let unspelled = |part: &Part| match part {
            Part::Input { input, format } if format.is_whole() => {
                Part::Input { input: input.clone(), format: Format::Text }
            }
            other => other.clone(),
        };
        self.0.iter().map(unspelled).eq(other.0.iter().map(unspelled))
    }

    /// The fixed words alone.
    pub fn wording(&self) -> String {
        let texts = self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            _ => None,
        });
        tidy(&texts.collect::<Vec<_>>().join(" "))
    }

    pub fn rename_input(&mut self, from: &str, to: &str) {
        for part in &mut self.0 {
            if let Part::Input { input, .. } = part
                && input == from
            {
                to.clone_into(input);
            }
        }
    }

    pub fn fill(&self, values: &Values) -> Result<String, BadCell> {
        self.fill_escaped(values, str::to_owned)
    }

    /// Fills the template, passing each value through `escape`, but no fixed text and no link.
    pub fn fill_escaped(&self, values: &Values, escape: impl Fn(&str) -> String) -> Result<String, BadCell> {
        let piece = |part: &Part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Varies { .. } => Ok("…".to_owned()),
            Part::Input { input, format } => {
                let cell = values.get(input).map_or("", String::as_str);
                let bad = |expected| BadCell { input: input.clone(), cell: cell.to_owned(), expected };
                format
                    .apply(cell)
                    .map(|text| if *format == Format::Link { text } else { escape(&text) })
                    .map_err(bad)
            }
        };
        self.0.iter().map(piece).collect()
    }

    /// The filled text, for a message to the user.
    pub fn show(&self, values: &Values) -> String {
        self.fill(values).unwrap_or_else(|_| self.to_string())
    }

    /// Whether the template, with this row's values, consumes all of `text`.
    pub fn matches(&self, text: &str, values: &Values) -> bool {
        self.consumes(text, Some(values), false)
    }

    /// As [`Self::matches`], but the fixed words may differ in case. The row's values still may not.
    pub fn matches_wording(&self, text: &str, values: &Values) -> bool {
        self.consumes(text, Some(values), true)
    }

    /// Whether `text` has the template's fixed words, whatever values stand between them.
    pub fn fits(&self, text: &str) -> bool {
        self.consumes(text, None, true)
    }

    fn consumes(&self, text: &str, values: Option<&Values>, any_case: bool) -> bool {
        let text = tidy(text);
        let fixed = LazyCell::new(|| {
            self.0
                .iter()
                .filter_map(|p| if let Part::Text(t) = p { Some(&**t) } else { None })
                .collect::<String>()
        });
        // Every place in `text` that the parts so far can reach, so that no input makes this exponential.
        let mut reached = vec![0];
        for (place, part) in self.0.iter().enumerate() {
            let spaced = if let Part::Text(spaced) = part { spaced.as_str() } else { "" };
            if spaced.starts_with(char::is_whitespace) {
                reached = past_space(&text, &reached);
            }
            let (written, format) = match (part, values) {
                (Part::Text(text), _) => (tidy(text), if any_case { &Format::Name } else { &Format::Text }),
                (Part::Input { input, format }, Some(values)) => {
                    let Some(Ok(written)) = values.get(input).map(|cell| format.apply(cell)) else {
                        return false;
                    };
                    (tidy(&written), format)
                }
                _ => (String::new(), &Format::Text),
            };
            let accepts = |piece: &str| match part {
                Part::Input { .. } if values.is_none() => !piece.is_empty(),
                Part::Varies { varies: Varies::Anything } => true,
                Part::Varies { varies: Varies::Phrase } => {
                    !SEPARATORS.iter().any(|mark| fixed.contains(mark) && piece.contains(mark))
                }
                Part::Varies { varies: Varies::Number } => {
                    piece.starts_with(|c: char| c.is_ascii_digit())
                        && piece.chars().all(|c| c.is_ascii_digit() || ",.:/-".contains(c))
                }
                _ => format.agrees(&written, piece),
            };
            let unknown = matches!((part, values), (Part::Varies { .. }, _) | (Part::Input { .. }, None));
            // Another spelling of the same value is never much longer or shorter.
            let lengths =
                if unknown { 0..=text.len() } else { written.len().saturating_sub(16)..=written.len() + 16 };
            let earliest = if place + 1 == self.0.len() { text.len() } else { 0 };
            reached = (earliest..=text.len())
                .filter(|end| text.is_char_boundary(*end))
                .filter(|&end| {
                    reached.iter().any(|&start| {
                        start <= end && lengths.contains(&(end - start)) && accepts(&text[start..end])
                    })
                })
                .collect();
            if spaced.ends_with(char::is_whitespace) {
                reached = past_space(&text, &reached);
            }
            if reached.is_empty() {
                return false;
            }
        }
        reached.last() == Some(&text.len())
    }
}

/// Where white space in a template leads from each of `places`. Tidying has left one space of it in
/// `text`, or none if it stood at an end or, as beside a blank cell, next to other white space.
fn past_space(text: &str, places: &[usize]) -> Vec<usize> {
    let past = |&at: &usize| match text.split_at(at) {
        (_, after) if after.starts_with(' ') => Some(at + 1),
        (before, after) => (before.is_empty() || after.is_empty() || before.ends_with(' ')).then_some(at),
    };
    places.iter().filter_map(past).collect()
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(text),
            Part::Input { input, format } => write!(f, "{{{}}}", format.words(input)),
            Part::Varies { .. } => f.write_str("…"),
        })
    }
}
