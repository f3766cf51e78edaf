//! Cron's five fields: minute, hour, day of the month, month and day of the week.

use anyhow::{Context, Result, bail};

use super::{Set, Timetable};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The fields that a nickname stands for. Any other text is given back.
pub fn expand(text: &str) -> &str {
    match text {
        "@hourly" => "0 * * * *",
        "@daily" | "@midnight" => "0 0 * * *",
        "@weekly" => "0 0 * * 0",
        "@monthly" => "0 0 1 * *",
        "@yearly" | "@annually" => "0 0 1 1 *",
        other => other,
    }
}

/// `names` stand for the numbers from `least` on.
fn field(text: &str, least: i8, most: i8, names: &[&str]) -> Result<Set> {
    let number = |word: &str| {
        word.parse()
            .ok()
            .or_else(|| (least..).zip(names).find(|(_, name)| **name == word).map(|(number, _)| number))
            .filter(|number| (least..=most).contains(number))
    };
    let part = |part: &str| {
        let (span, step) = part.split_once('/').map_or((part, None), |(span, step)| (span, Some(step)));
        let (from, to) = match span.split_once('-') {
            _ if span == "*" => (least, most),
            Some((from, to)) => (number(from)?, number(to)?),
            None => (number(span)?, if step.is_some() { most } else { number(span)? }),
        };
        let step = step.map_or(Some(1), |step| step.parse().ok()).filter(|step| *step > 0 && from <= to)?;
        Some((from..=to).step_by(step))
    };
    let parts: Option<Vec<_>> = text.split(',').map(part).collect();
    Ok(parts
        .with_context(|| format!("\"{text}\" must have numbers from {least} to {most}"))?
        .into_iter()
        .flatten()
        .collect())
}

pub fn parse(text: &str) -> Result<Timetable> {
    let [minutes, hours, days, months, weekdays] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("cron has five fields")
    };
    let minutes = field(minutes, 0, 59, &[])?;
    Ok(Timetable {
        times: field(hours, 0, 23, &[])?
            .into_iter()
            .flat_map(|hour| minutes.iter().map(move |minute| (hour, *minute)))
            .collect(),
        months: field(months, 1, 12, &MONTHS)?,
        days: field(days, 1, 31, &[])?,
        weekdays: field(weekdays, 0, 7, &WEEKDAYS)?.into_iter().map(|day| day % 7).collect(),
        either: !days.starts_with('*') && !weekdays.starts_with('*'),
    })
}
