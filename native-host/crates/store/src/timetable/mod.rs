//! The times at which a schedule is due, on the local clock.

mod cron;
mod plain;

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow, ensure};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use mimic_shared::text::clip;

const LONGEST: usize = 200;
/// From one 29 February to the next can be eight years.
const HORIZON_DAYS: usize = 9 * 366;

type Set = BTreeSet<i8>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timetable {
    /// Hours and minutes.
    times: BTreeSet<(i8, i8)>,
    months: Set,
    days: Set,
    /// Sunday is 0.
    weekdays: Set,
    /// Whether a day need only be in one of `days` and `weekdays`.
    either: bool,
}

impl FromStr for Timetable {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        ensure!(text.len() <= LONGEST, "A schedule's times can have at most {LONGEST} characters.");
        let lower = text.trim().to_lowercase();
        let fields: Vec<&str> = lower.split_whitespace().collect();
        let is_cron = match fields[..] {
            [nickname] => nickname.starts_with('@'),
            [minute, hour, _, _, _] => ![minute, hour].concat().contains(char::is_alphabetic),
            _ => false,
        };
        let timetable = if is_cron { cron::parse(&lower) } else { plain::parse(&lower) }.map_err(|why| {
            anyhow!(
                "Can't tell when \"{}\" is: {why}. Write it like \"weekdays at 9\", \"mondays and thursdays \
                 at 2:30pm\", \"the 1st at 8\", \"every 15 minutes\", or as cron's five fields.",
                clip(text, 80)
            )
        })?;
        ensure!(
            timetable.clone().after(Timestamp::UNIX_EPOCH, TimeZone::UTC).next().is_some(),
            "\"{text}\" never comes."
        );
        Ok(timetable)
    }
}

impl Timetable {
    fn has_day(&self, date: Date) -> bool {
        let (day, weekday) = (
            self.days.contains(&date.day()),
            self.weekdays.contains(&date.weekday().to_sunday_zero_offset()),
        );
        self.months.contains(&date.month()) && if self.either { day || weekday } else { day && weekday }
    }

    /// A time that the clock skips comes as much later as the clock has jumped. One that it repeats comes once,
    /// unless every hour has its times.
    fn on(&self, date: Date, zone: &TimeZone) -> BTreeSet<Timestamp> {
        let is_hourly = (0..24).all(|hour| self.times.range((hour, 0)..(hour + 1, 0)).next().is_some());
        let instants = |&(hour, minute): &(i8, i8)| {
            let time = zone.to_ambiguous_timestamp(date.at(hour, minute, 0, 0));
            [time.compatible().ok(), time.later().ok().filter(|_| is_hourly)]
        };
        self.times.iter().flat_map(instants).flatten().collect()
    }

    /// In order.
    pub fn after(self, mut last: Timestamp, zone: TimeZone) -> impl Iterator<Item = Timestamp> {
        let dates = std::iter::successors(Some(zone.to_datetime(last).date()), |date| date.tomorrow().ok());
        let times = dates
            .take(HORIZON_DAYS)
            .flat_map(move |date| if self.has_day(date) { self.on(date, &zone) } else { BTreeSet::new() });
        times.filter(move |time| {
            let is_later = *time > last;
            last = last.max(*time);
            is_later
        })
    }
}
