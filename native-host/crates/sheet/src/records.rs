//! Splits text into rows of cells.
//!
//! The `csv` crate isn't used for reading because it never fails: an unclosed quote swallows the rest
//! of the file. It also hides the empty rows that a spreadsheet's row numbers count.

use std::borrow::Cow;

use super::MAX_COLUMNS;
use super::problem::Problem;

/// A row with something in it.
pub(super) struct Record<'a> {
    /// Its number in a spreadsheet program.
    pub number: usize,
    /// The line of the file where it starts, which is later than `number` after a cell with line breaks.
    pub line: usize,
    pub cells: Vec<Cow<'a, str>>,
}

impl Record<'_> {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last filled one.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

/// Yields each row that isn't blank, and ends after an error.
#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    /// `None` reads each line as one cell.
    separator: Option<char>,
    /// Whether a space after a separator is layout, as in `Name, Email`.
    spaced: bool,
    number: usize,
    line: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, first_line: usize, separator: Option<char>) -> Self {
        Self { rest: text, separator, spaced: false, number: 1, line: first_line }
    }

    pub fn spaced(self, spaced: bool) -> Self {
        Self { spaced, ..self }
    }

    pub fn separator(&self) -> Option<char> {
        self.separator
    }

    fn record(&mut self) -> Result<Record<'a>, Problem> {
        let mut record = Record { number: self.number, line: self.line, cells: Vec::new() };
        loop {
            record.cells.push(self.cell()?);
            let Some(rest) = self.separator.and_then(|separator| self.rest.strip_prefix(separator)) else {
                break;
            };
            self.rest = rest.strip_prefix(' ').filter(|_| self.spaced).unwrap_or(rest);
            if record.cells.len() == MAX_COLUMNS {
                return Err(Problem::TooManyColumns { line: record.line });
            }
        }
        self.rest = after_line_end(self.rest);
        self.number += 1;
        self.line += 1;
        Ok(record)
    }

    fn cell(&mut self) -> Result<Cow<'a, str>, Problem> {
        let line = self.line;
        let Some(inside) = self.after_spaces(self.rest).strip_prefix('"') else {
            return Ok(self.bare_cell().into());
        };
        let close = closing_quote(inside).ok_or(Problem::UnclosedQuote { line })?;
        let (content, after) = (&inside[..close], self.after_spaces(&inside[close + 1..]));
        if after.chars().next().is_none_or(|c| self.ends_cell(c)) {
            self.rest = after;
            self.line += line_breaks(content);
            return Ok(if content.contains('"') {
                content.replace("\"\"", "\"").into()
            } else {
                content.into()
            });
        }
        // In `"Bob" Smith` the quotes are part of the text. Anything less plain is a quoting mistake.
        let cell = self.bare_cell();
        if cell.matches('"').count() == 2 && !content.contains(['"', '\\']) {
            Ok(cell.into())
        } else {
            Err(Problem::StrayQuote { line })
        }
    }

    fn bare_cell(&mut self) -> &'a str {
        let (cell, rest) =
            self.rest.split_at(self.rest.find(|c| self.ends_cell(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        cell
    }

    fn ends_cell(&self, c: char) -> bool {
        c == '\n' || c == '\r' || Some(c) == self.separator
    }

    fn after_spaces(&self, text: &'a str) -> &'a str {
        if self.separator == Some(' ') { text } else { text.trim_start_matches(' ') }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            match self.record() {
                Ok(record) if record.extent() == 0 => {}
                Ok(record) => return Some(Ok(record)),
                Err(problem) => {
                    self.rest = "";
                    return Some(Err(problem));
                }
            }
        }
        None
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

pub(super) fn after_line_end(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r'])).unwrap_or(text)
}

pub(super) fn line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}
