//! A workbook's number as its format shows it.

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

const DATE: &str = "yyyy-mm-dd";

/// `None` is the General format.
pub(super) struct Style(Option<NumberFormat>);

/// Formats that follow the reader's region are given in a form that means the same in all.
fn built_in(id: usize) -> Option<&'static str> {
    match id {
        14 | 27..=31 | 34..=36 | 50..=58 => Some(DATE),
        22 => Some("yyyy-mm-dd hh:mm"),
        32 => Some("h:mm"),
        33 => Some("h:mm:ss"),
        5 | 6 | 41 | 42 => Some("#,##0"),
        7 | 8 | 43 | 44 => Some("#,##0.00"),
        _ => ssfmt::format_code_from_id(id.try_into().ok()?),
    }
}

fn options(from_1904: bool) -> FormatOptions {
    FormatOptions {
        date_system: if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 },
        ..FormatOptions::default()
    }
}

impl Style {
    pub fn new(id: usize, code: Option<&str>) -> Self {
        let code = code.filter(|_| !matches!(id, 14 | 22)).or_else(|| built_in(id)).unwrap_or("General");
        let lower = code.to_lowercase();
        let is_regional = lower.starts_with("[$-f800]") || lower.starts_with("[$-x-sysdate]");
        Self(match &*lower {
            "general" | "@" | "" => None,
            _ if is_regional => NumberFormat::parse(DATE).ok(),
            // A date must never be given as its count of days.
            _ => NumberFormat::parse(code)
                .ok()
                .or_else(|| NumberFormat::parse(DATE).ok().filter(|_| lower.contains("yy"))),
        })
    }

    /// The day that the number stands for, if it is shown as one.
    pub fn day(&self, stored: &str, from_1904: bool) -> Option<String> {
        let is_day =
            self.0.as_ref()?.is_date_format() && stored.parse::<f64>().is_ok_and(|days| days.fract() == 0.0);
        is_day.then(|| ssfmt::format(stored.parse().ok()?, DATE, &options(from_1904)).ok())?
    }

    /// `stored` is the number as the file has it.
    pub fn show(&self, stored: &str, from_1904: bool) -> String {
        let Some(number) = stored.trim().parse::<f64>().ok().filter(|number| number.is_finite()) else {
            return stored.to_owned();
        };
        let is_long = stored.len() > 15 && stored.bytes().all(|byte| byte.is_ascii_digit());
        match self
            .0
            .as_ref()
            .filter(|_| !is_long)
            .and_then(|format| format.try_format(number, &options(from_1904)).ok())
        {
            // Accounting formats pad with spaces.
            Some(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
            None => plainly(stored),
        }
    }
}

/// All of a number's digits, but without the noise past the fifteenth that spreadsheets don't show either.
pub(super) fn plainly(stored: &str) -> String {
    let rounded =
        stored.trim().parse::<f64>().ok().and_then(|number| format!("{number:.14e}").parse::<f64>().ok());
    match rounded {
        Some(number) if !stored.bytes().all(|byte| byte.is_ascii_digit()) && number.abs() < 1e30 => {
            (number + 0.0).to_string()
        }
        _ => stored.to_owned(),
    }
}
