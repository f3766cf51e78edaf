//! How the world's languages name months and mark decimals.

use std::cell::RefCell;
use std::collections::HashMap;

use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::enums::DateFieldSet;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_decimal::options::DecimalFormatterOptions;
use icu_locale_core::Locale;
use writeable::TryWriteable;

/// Those that are tried where a page declares none, or not the one that it uses.
pub const COMMON: [&str; 28] = [
    "en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr", "sv", "da", "nb", "fi", "cs", "sk", "hu",
    "ro", "el", "uk", "bg", "hr", "id", "vi", "ar", "he", "hi", "th",
];

fn locale(language: &str) -> Locale {
    language.replace('_', "-").parse().unwrap_or(icu_locale_core::locale!("en"))
}

/// `pattern` is `MMMM` or `MMM` for the names as they stand in a date, and `LLLL` or `LLL` as they stand alone.
pub fn months(language: &str, pattern: &'static str) -> Option<Vec<String>> {
    type Known = HashMap<(String, &'static str), Option<Vec<String>>>;
    thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        known
            .entry((language.to_owned(), pattern))
            .or_insert_with(|| format_months(language, pattern))
            .clone()
    })
}

fn format_months(language: &str, pattern: &str) -> Option<Vec<String>> {
    let pattern: DateTimePattern = pattern.parse().ok()?;
    let mut names = FixedCalendarDateTimeNames::<Gregorian, DateFieldSet>::new_without_number_formatting(
        locale(language).into(),
    );
    let formatter = names.include_for_pattern(&pattern).ok()?;
    let name = |month| {
        let date = Date::try_new_gregorian(2001, month, 1).ok()?;
        Some(formatter.format(&date).try_write_to_string().ok()?.into_owned())
    };
    (1..=12).map(name).collect()
}

pub fn decimal_mark(language: &str) -> char {
    let mut half = Decimal::from(5);
    half.absolute.multiply_pow10(-1);
    let formatter = DecimalFormatter::try_new(locale(language).into(), DecimalFormatterOptions::default());
    if formatter.is_ok_and(|formatter| formatter.format(&half).to_string().contains(',')) { ',' } else { '.' }
}
