//! The day, month and year of a cell that is a date, each as a field could take it.

use mimic_shared::date::Date;
use mimic_shared::format::Format;
use mimic_shared::lexicon::{NAMES_DAY, NAMES_MONTH, NAMES_YEAR};
use mimic_shared::text::capitalised;

use super::Field;
use crate::language;
use crate::spelling::Cell;

/// `D`, `M` or `Y`, for a format that gives just that part.
pub fn part_of(format: &Format) -> Option<char> {
    if let Format::Date { to, .. } = format { to.chars().next().filter(|_| !format.is_whole()) } else { None }
}

/// The one part that the field is named for.
pub fn named_by(field: &Field) -> Option<char> {
    let concepts = [('D', NAMES_DAY), ('M', NAMES_MONTH), ('Y', NAMES_YEAR)];
    let mut named = concepts.into_iter().filter(|(_, concept)| concept.is_in(&field.called));
    named.next().filter(|_| named.next().is_none()).map(|(part, _)| part)
}

/// As `text` writes the name of that month: with a capital or without, with its full stop or without.
fn as_in(text: &str, names: &[String], month: usize) -> Option<Vec<String>> {
    let cases: [&dyn Fn(&str) -> String; 4] =
        [&str::to_owned, &capitalised, &str::to_lowercase, &str::to_uppercase];
    if !text.to_lowercase().contains(names[month - 1].to_lowercase().trim_end_matches('.')) {
        return None;
    }
    let spelled = |ends: &str, case: &dyn Fn(&str) -> String| -> Vec<String> {
        names.iter().map(|name| case(name.trim_end_matches(|c| ends.contains(c)))).collect()
    };
    let mut spellings = ["", "."].into_iter().flat_map(|ends| cases.map(|case| spelled(ends, case)));
    spellings.find(|names| text.contains(&names[month - 1]))
}

/// The layouts and lists of names that give the month as it stands in `text`.
fn month_names(text: &str, month: usize, field: &Field) -> Vec<(&'static str, Vec<String>)> {
    let labels = field.labels.clone();
    if labels.len() == 12 && labels[month - 1] == text && text.parse::<u8>().is_err() {
        return vec![("MMMM", labels)];
    }
    let of = |language: &str| {
        let patterns = [("MMMM", "LLLL"), ("MMMM", "MMMM"), ("MMM", "LLL"), ("MMM", "MMM")];
        let names =
            |(layout, pattern)| Some((layout, as_in(text, &language::months(language, pattern)?, month)?));
        patterns.into_iter().filter_map(names).collect::<Vec<_>>()
    };
    if !text.contains(char::is_alphabetic) {
        return Vec::new();
    }
    let declared =
        if field.language.is_empty() || labels.len() >= 12 { Vec::new() } else { of(&field.language) };
    let mut all = if declared.is_empty() {
        [&*field.language].into_iter().chain(language::COMMON).flat_map(of).collect()
    } else {
        declared
    };
    let is_offered = |(_, names): &(&str, Vec<String>)| names.iter().all(|name| labels.contains(name));
    if all.iter().any(is_offered) {
        all.retain(is_offered);
    }
    let mut seen = Vec::new();
    all.retain(|(_, names)| {
        !seen.contains(names) && {
            seen.push(names.clone());
            true
        }
    });
    all
}

/// Whether a list with these options could take every value of the part.
fn fits_list(field: &Field, layout: &str) -> bool {
    let offers = |number: &str| field.offers(number);
    field.options.is_empty()
        || match layout {
            "D" => offers("1") && offers("28"),
            "DD" => offers("01") && offers("28"),
            "M" => offers("1") && offers("12") && !offers("13"),
            "MM" => offers("01") && offers("12") && !offers("13"),
            "YY" => field.options.iter().all(|(label, _)| label.parse::<u8>().is_err() || label.len() == 2),
            _ => true,
        }
}

/// Only the month's names depend on `text`. A padded number comes before the same one unpadded.
pub fn of(cell: &Cell, text: &str, field: &Field) -> Vec<(Format, i32)> {
    let mut all = Vec::new();
    for from in cell.date_layouts() {
        let Some(date) = Date::parse(&cell.text, from) else { continue };
        for (to, cost) in [("DD", 5), ("D", 5), ("MM", 5), ("M", 5), ("YYYY", 5), ("YY", 7)] {
            all.extend(fits_list(field, to).then(|| (Format::date(from, to), cost)));
        }
        for (to, mut months) in month_names(text, date.month(), field) {
            let english = (0..12).map(|later| date.month_after(later).write(to));
            if english.eq(months.iter().cycle().skip(date.month() - 1).take(12).cloned()) {
                months.clear();
            }
            all.push((Format::Date { from: from.to_owned(), to: to.to_owned(), months }, 5));
        }
    }
    all
}
