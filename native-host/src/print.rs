//! Everything that reaches the terminal. Text from pages and cells could otherwise move the cursor or
//! rewrite earlier lines, and a reader that has gone away must not end a batch.

use std::fmt::Write as _;
use std::io::Write;

pub use mimic_compile::sentence::counted;
use mimic_shared::text::clip;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

const WIDEST_CELL: usize = 60;

/// Prints one line, like `println!`.
macro_rules! say {
    () => { $crate::print::line("") };
    ($($format:tt)+) => { $crate::print::line(&format!($($format)+)) };
}
pub(crate) use say;

pub fn line(text: &str) {
    let _ = writeln!(std::io::stdout().lock(), "{}", harmless(text).trim_end());
}

pub fn lines(text: &str) {
    text.lines().for_each(line);
}

pub fn json(value: &impl Serialize) {
    json_text(&serde_json::to_string(value).expect("Mimic's types have text keys"));
}

/// JSON already escapes the first 32 characters. The rest can only be in strings, where an escape means the
/// same.
pub fn json_text(json: &str) {
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if c >= ' ' && is_harmful(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    let _ = writeln!(std::io::stdout().lock(), "{escaped}");
}

/// On standard error.
pub fn aside(text: &str) {
    for line in text.lines() {
        let _ = writeln!(std::io::stderr().lock(), "{}", harmless(line));
    }
}

pub fn error(error: &anyhow::Error) {
    aside(&format!("{error:#}"));
}

/// Columns as wide as their widest cell. A long cell is cut short.
pub fn table<R: AsRef<[String]>>(heading: &[impl AsRef<str>], rows: impl IntoIterator<Item = R>) {
    let cell = |text: &str| clip(&harmless(text), WIDEST_CELL);
    let heading: Vec<String> = heading.iter().map(|name| cell(name.as_ref())).collect();
    let mut rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.as_ref().iter().map(|text| cell(text)).collect()).collect();
    let widths: Vec<usize> = (0..heading.len())
        .map(|at| rows.iter().chain([&heading]).map(|row| row[at].width()).max().unwrap_or(0))
        .collect();
    let rule = heading
        .iter()
        .zip(&widths)
        .map(|(name, width)| if name.is_empty() { String::new() } else { "─".repeat(*width) })
        .collect();
    rows.splice(..0, [heading, rule]);
    for row in &rows {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()))
            .collect();
        line(&cells.join("  "));
    }
}

pub fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "mimic", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

/// An RFC 3339 time on the user's clock.
pub fn local_time(time: &str) -> String {
    time.parse().map_or_else(|_| time.to_owned(), on_local_clock)
}

pub fn on_local_clock(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

fn harmless(text: &str) -> String {
    let shown = |c: char| match c {
        _ if !is_harmful(c) => c,
        _ if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}

/// Control characters, line separators, and the marks that reorder the text after them.
fn is_harmful(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
