//! Times in words: some days and then `at` some times, or an interval. A word that isn't understood is refused.

use anyhow::{Context, Result, bail, ensure};

use super::{Set, Timetable, cron};

const WEEKDAYS: [&str; 7] = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const FILLERS: [&str; 7] = ["every", "each", "on", "the", "and", "of", "o'clock"];

/// Without am or pm, it is on the 24-hour clock.
fn time(word: &str) -> Option<(i8, i8)> {
    let word = match word {
        "noon" => "12",
        "midnight" => "0",
        word => word,
    };
    let clock = word.strip_suffix("am").or(word.strip_suffix("pm")).unwrap_or(word);
    let (hour, minute) = clock.split_once([':', '.']).unwrap_or((clock, "00"));
    let (hour, minute): (i8, i8) = (
        hour.parse().ok()?,
        minute.parse().ok().filter(|number| minute.len() == 2 && (0..60).contains(number))?,
    );
    let hour = match &word[clock.len()..] {
        "" => Some(hour).filter(|hour| (0..24).contains(hour))?,
        half => Some(hour).filter(|hour| (1..=12).contains(hour))? % 12 + if half == "pm" { 12 } else { 0 },
    };
    Some((hour, minute))
}

fn interval(count: &str, unit: &str) -> Result<Timetable> {
    let divides = |whole: u32| count.parse().is_ok_and(|count| count > 0 && whole.is_multiple_of(count));
    match unit.trim_end_matches('s') {
        "minute" if divides(60) => cron::parse(&format!("*/{count} * * * *")),
        "hour" if divides(24) => cron::parse(&format!("0 */{count} * * *")),
        _ => bail!("it needs a time of day, or an interval that divides an hour or a day"),
    }
}

fn weekdays(word: &str) -> Option<Set> {
    let word = word.strip_suffix('s').unwrap_or(word);
    let named = |word: &str| {
        (0..).zip(WEEKDAYS).find(|(_, name)| word.len() >= 3 && name.starts_with(word)).map(|(day, _)| day)
    };
    Some(match word {
        "day" | "daily" => (0..7).collect(),
        "weekday" => (1..6).collect(),
        "weekend" => [0, 6].into(),
        word => match word.split_once('-') {
            Some((first, last)) => {
                let (first, last) = (named(first.trim_end_matches('s'))?, named(last)?);
                (0..=(last + 7 - first) % 7).map(|after| (first + after) % 7).collect()
            }
            None => [named(word)?].into(),
        },
    })
}

pub fn parse(text: &str) -> Result<Timetable> {
    let text = text.replace(" am", "am").replace(" pm", "pm").replace(" to ", "-");
    let words: Vec<&str> =
        text.split([' ', ',']).filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect();
    let (days, times) = match (words.iter().position(|word| *word == "at"), &words[..]) {
        (Some(at), _) => (&words[..at], &words[at + 1..]),
        (None, ["hourly"]) => return interval("1", "hour"),
        (None, [unit]) => return interval("1", unit),
        (None, [count, unit]) => return interval(count, unit),
        (None, _) => bail!(
            "it needs \"at\" and a time of day, or else an interval alone. Cron can have both, as in 0 */2 \
             * * 1-5"
        ),
    };
    let (mut of_week, mut of_month, mut is_monthly) = (Set::new(), Set::new(), false);
    for word in days {
        let ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|suffix| word.strip_suffix(suffix)?.parse::<i8>().ok())
            .filter(|day| (1..=31).contains(day));
        match ordinal {
            Some(day) => of_month.extend([day]),
            None if matches!(*word, "month" | "monthly") => is_monthly = true,
            None => of_week.extend(weekdays(word).with_context(|| format!("\"{word}\" is no day"))?),
        }
    }
    ensure!(!times.is_empty(), "it needs a time of day");
    ensure!(
        of_week.is_empty() || of_month.is_empty(),
        "it needs days of the week or days of the month, not both"
    );
    ensure!(!is_monthly || !of_month.is_empty(), "it needs a day of the month");
    let any = cron::parse("0 0 * * *")?;
    Ok(Timetable {
        times: times
            .iter()
            .map(|word| time(word).with_context(|| format!("\"{word}\" is no time of day")))
            .collect::<Result<_>>()?,
        days: if of_month.is_empty() { any.days } else { of_month },
        weekdays: if of_week.is_empty() { any.weekdays } else { of_week },
        ..any
    })
}
