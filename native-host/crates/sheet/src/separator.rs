//! Finds what separates the cells.

use std::collections::BTreeMap;

use super::records::{Record, Records, after_line_end};

/// How many rows are looked at to tell a file's layout.
pub(super) const SAMPLE_ROWS: usize = 100;
/// In order of preference: the rarer a character is inside cells, the likelier that it separates them.
const USUAL: [char; 4] = ['\t', ';', ',', '|'];
/// These count only if every row has the same number of them.
const UNUSUAL: [char; 6] = ['\u{1F}', '\u{1}', '^', '~', '¦', '，'];

/// The text's rows, split by its own separator.
pub(super) fn split<'a>(text: &'a str, extension: &str) -> Records<'a> {
    let (text, first_line) = unwrap(text);
    let (first, rest) = first_line_of(text);
    if let Some(separator) = declared(first) {
        return Records::new(rest, first_line + 1, Some(separator));
    }
    let with = |separator| Records::new(text, first_line, separator);
    let by_extension = if matches!(extension, "tsv" | "tab") { '\t' } else { ',' };
    let best = USUAL
        .into_iter()
        .chain(UNUSUAL)
        .rev()
        .filter_map(|separator| Some((separator, fit(&with(Some(separator)), separator)?)))
        .max_by_key(|&(_, fit)| fit);
    let separator = best.map_or(by_extension, |(separator, _)| separator);
    let records = with(Some(separator));
    if is_one_column_of_prose(&sample(&records)) { with(None) } else { records }
}

pub(super) fn sample<'a>(records: &Records<'a>) -> Vec<Record<'a>> {
    records.clone().take(SAMPLE_ROWS).map_while(Result::ok).collect()
}

/// The number of cells that most rows have, and how many rows have it.
fn usual_width(records: &[Record<'_>]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for record in records {
        *counts.entry(record.cells.len()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, rows)| rows).unwrap_or_default()
}

/// Removes what isn't part of the table: a second byte-order mark, DOS's end-of-file mark, and the code
/// fence of text copied from a chat. Also gives the line on which the rest starts.
pub(super) fn unwrap(text: &str) -> (&str, usize) {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    let (first, rest) = first_line_of(text);
    match rest.trim_end().strip_suffix("```") {
        Some(inside) if first.starts_with("```") => (inside, 2),
        _ => (text, 1),
    }
}

fn first_line_of(text: &str) -> (&str, &str) {
    let (first, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    (first, after_line_end(rest))
}

/// Reads Excel's `sep=;` line.
fn declared(line: &str) -> Option<char> {
    let (keyword, value) = line.trim_matches('"').split_once('=')?;
    let separator = value.chars().next()?;
    let is_alone = value.chars().all(|c| c == separator || c == ' ');
    (keyword.eq_ignore_ascii_case("sep") && is_alone && !separator.is_alphanumeric()).then_some(separator)
}

/// How well a separator explains the text. Earlier fields outrank later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_rectangle: bool,
    rows_explained: usize,
    /// A comma followed by a space is more often punctuation: `Name;City, country`.
    is_tight: bool,
    is_tab: bool,
    width: usize,
}

fn fit(records: &Records<'_>, separator: char) -> Option<Fit> {
    let sample = sample(records);
    let first = sample.first()?;
    let (width, rows) = usual_width(&sample);
    let split_rows = sample.iter().filter(|record| record.cells.len() > 1).count();
    let is_plausible = if USUAL.contains(&separator) {
        first.cells.len() > 1 || (split_rows * 2 >= sample.len() && split_rows > 0)
    } else {
        width > 1 && rows == sample.len() && rows > 1
    };
    // Rows that are all shorter than the header, or ragged, still count when the header covers them.
    let covered =
        sample.iter().filter(|record| (2..=first.cells.len()).contains(&record.cells.len())).count();
    is_plausible.then(|| Fit {
        is_rectangle: width > 1 && rows == records.clone().take(SAMPLE_ROWS).count(),
        rows_explained: covered.max(if width > 1 { rows } else { 0 }),
        is_tight: !sample.iter().all(is_spaced),
        is_tab: separator == '\t',
        width,
    })
}

/// Whether a space follows every separator.
fn is_spaced(record: &Record<'_>) -> bool {
    record.cells.iter().skip(1).all(|cell| cell.starts_with(' '))
}

/// A list such as `Name`, `Lee, Ann`, `Roy, Bo`, whose commas a program that separates with
/// semicolons has no reason to quote.
fn is_one_column_of_prose(sample: &[Record<'_>]) -> bool {
    let [first, second, ..] = sample else { return false };
    first.cells.len() == 1
        && second.number == first.number + 1
        && sample.iter().any(|record| record.cells.len() > 1)
        && sample.iter().all(is_spaced)
}
