//! Cron's five fields: minute, hour, day of the month, month and day of the week.
//!
//! `croner` reads them, but doesn't say when they are due: it would run a skipped 2:30 at 3:00 and not at 3:30,
//! and one pattern can't hold "at 9 and 14:30".

use anyhow::{Context, Result};
use croner::parser::CronParser;
use croner::{Cron, CronComponent};

use super::{Set, Timetable};

const FIELDS: &str = "cron has a minute (0-59), an hour (0-23), a day (1-31), a month (1-12) and a weekday (0-7), \
                      each with lists, ranges and steps";

/// Takes a nickname such as `@daily` too.
pub fn parse(text: &str) -> Result<Timetable> {
    let parser = CronParser::builder().sloppy_ranges(true).build();
    let cron = parser.parse(&with_sundays_spelled_out(text)).ok().filter(is_classic).context(FIELDS)?;
    let is_starred =
        |field| cron.as_str().split_whitespace().nth(field).is_some_and(|it| it.starts_with('*'));
    let (pattern, minutes) = (&cron.pattern, set(&cron.pattern.minutes));
    Ok(Timetable {
        times: set(&pattern.hours)
            .into_iter()
            .flat_map(|hour| minutes.iter().map(move |minute| (hour, *minute)))
            .collect(),
        months: set(&pattern.months),
        days: set(&pattern.days),
        weekdays: set(&pattern.days_of_week),
        either: !is_starred(2) && !is_starred(4),
    })
}

/// `croner` differs from stored schedules about Sunday: it would stop `1/2` at Saturday and not at 7, and take
/// `0-sun` for the whole week.
fn with_sundays_spelled_out(text: &str) -> String {
    let Some((others, weekdays)) = text.rsplit_once(char::is_whitespace) else { return text.to_owned() };
    let spelled = |part: &str| {
        if part.contains(['*', '-']) { part.replace("0-sun", "0-0") } else { part.replace('/', "-7/") }
    };
    format!("{others} {}", weekdays.split(',').map(spelled).collect::<Vec<_>>().join(","))
}

/// A timetable can't hold `croner`'s additions, such as `L` for the last day of a month.
fn is_classic(cron: &Cron) -> bool {
    !cron.pattern.days.has_modifiers()
        && !cron.pattern.days_of_week.has_modifiers()
        && !cron.as_str().contains(['?', '+'])
}

fn set(field: &CronComponent) -> Set {
    field.values().into_iter().filter_map(|value| value.try_into().ok()).collect()
}
