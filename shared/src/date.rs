//! Calendar dates in layouts such as `DD/MM/YYYY` or `MMM D, YYYY`.

use serde::{Deserialize, Serialize};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub const ISO: &str = "YYYY-MM-DD";

/// The layouts that a date in a sheet or on a page is recognised in.
pub const LAYOUTS: [&str; 23] = [
    ISO,
    "YYYY/MM/DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "D/M/YYYY",
    "M/D/YYYY",
    "DD.MM.YYYY",
    "D.M.YYYY",
    "DD-MM-YYYY",
    "MM-DD-YYYY",
    "DD/MM/YY",
    "MM/DD/YY",
    "D/M/YY",
    "M/D/YY",
    "D MMMM YYYY",
    "D MMM YYYY",
    "DD MMM YYYY",
    "DD-MMM-YYYY",
    "D-MMM-YY",
    "DD-MMM-YY",
    "MMMM D, YYYY",
    "MMM D, YYYY",
    "MMM. D, YYYY",
];

/// The layouts that name a month and no day.
pub const MONTH_LAYOUTS: [&str; 7] =
    ["YYYY-MM", "MMMM YYYY", "MMM YYYY", "MM/YYYY", "MM-YYYY", "MM.YYYY", "YYYY/MM"];

/// How to read a date such as 03/04/2027.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A day or a month, counted from the day of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Day {
    Today,
    Yesterday,
    LastMonthStart,
    LastMonthEnd,
    ThisMonthStart,
    ThisMonthEnd,
    LastMonth,
    ThisMonth,
}

impl Day {
    /// Likeliest first, for days on which two of them are the same.
    pub const ALL: [Self; 8] = [
        Self::Today,
        Self::LastMonthStart,
        Self::LastMonthEnd,
        Self::Yesterday,
        Self::ThisMonthStart,
        Self::ThisMonthEnd,
        Self::LastMonth,
        Self::ThisMonth,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Today => "today",
            Self::Yesterday => "yesterday",
            Self::LastMonthStart => "first day of last month",
            Self::LastMonthEnd => "last day of last month",
            Self::ThisMonthStart => "first day of this month",
            Self::ThisMonthEnd => "last day of this month",
            Self::LastMonth => "last month",
            Self::ThisMonth => "this month",
        }
    }

    pub fn is_month(self) -> bool {
        matches!(self, Self::LastMonth | Self::ThisMonth)
    }

    /// A month is given as its first day.
    pub fn from(self, today: Date) -> Date {
        match self {
            Self::Today => today,
            Self::Yesterday if today.day > 1 => Date { day: today.day - 1, ..today },
            Self::Yesterday | Self::LastMonthEnd => today.month_after(-1).month_end(),
            Self::LastMonthStart | Self::LastMonth => today.month_after(-1),
            Self::ThisMonthStart | Self::ThisMonth => today.month_after(0),
            Self::ThisMonthEnd => today.month_end(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Date {
    year: usize,
    month: usize,
    day: usize,
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text, ISO).ok_or("a date must be written YYYY-MM-DD")
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.write(ISO)
    }
}

/// The runs of one character in a layout, with their lengths.
fn runs(layout: &str) -> Vec<(char, usize)> {
    let chars: Vec<char> = layout.chars().collect();
    chars.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
}

fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

impl Date {
    /// Reads `text` in the order that `layout` gives. Zero padding and the length of a month's name are free.
    pub fn parse(text: &str, layout: &str) -> Option<Self> {
        let mut rest = text.trim();
        let mut date = Self { year: 0, month: 0, day: usize::from(!layout.contains('D')) };
        for (letter, length) in runs(&layout.replace("MMM.", "MMM")) {
            match (letter, length) {
                ('M', 3..) => {
                    let name = take(&mut rest, char::is_alphabetic).to_lowercase();
                    let named = |month: &&str| name.len() >= 3 && month.to_lowercase().starts_with(&name);
                    date.month = MONTHS.iter().position(named)? + 1;
                    rest = rest.strip_prefix('.').unwrap_or(rest);
                }
                ('Y' | 'M' | 'D', _) => {
                    let digits = take(&mut rest, |c| c.is_ascii_digit());
                    let value = digits.parse().ok()?;
                    match (letter, digits.len()) {
                        ('Y', 4) if length == 4 => date.year = value,
                        ('Y', 2) if length == 2 => date.year = value + if value < 69 { 2000 } else { 1900 },
                        ('M', ..=2) => date.month = value,
                        ('D', ..=2) => date.day = value,
                        _ => return None,
                    }
                }
                _ => rest = rest.strip_prefix(letter)?,
            }
        }
        (rest.is_empty() && date.exists()).then_some(date)
    }

    /// The first day of the month that is so many after this one.
    #[must_use]
    pub fn month_after(self, months: isize) -> Self {
        let count = (self.year * 12 + self.month - 1).saturating_add_signed(months);
        Self { year: count / 12, month: count % 12 + 1, day: 1 }
    }

    pub fn on_day(self, day: usize) -> Option<Self> {
        Some(Self { day, ..self }).filter(|date| date.exists())
    }

    fn month_end(self) -> Self {
        (28..=31).rev().find_map(|day| self.on_day(day)).unwrap_or(self)
    }

    /// The layout in which `text` is this date.
    pub fn layout_of(self, text: &str) -> Option<&'static str> {
        LAYOUTS.into_iter().find(|layout| Self::parse(text, layout) == Some(self))
    }

    fn exists(self) -> bool {
        let leap =
            self.year.is_multiple_of(4) && (!self.year.is_multiple_of(100) || self.year.is_multiple_of(400));
        let days = match self.month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 => 28 + usize::from(leap),
            _ => 0,
        };
        (1..=days).contains(&self.day)
    }

    /// From 1.
    pub fn month(self) -> usize {
        self.month
    }

    pub fn write(self, layout: &str) -> String {
        self.write_with(layout, &[])
    }

    /// With these names for the months, if there are twelve.
    pub fn write_with(self, layout: &str, months: &[String]) -> String {
        let piece = |(letter, length): (char, usize)| match (letter, length) {
            ('M', 3..) if months.len() == 12 => months[self.month - 1].clone(),
            ('Y', 2) => format!("{:02}", self.year % 100),
            ('Y', _) => format!("{:04}", self.year),
            ('M', 3) => MONTHS[self.month - 1][..3].to_owned(),
            ('M', 4..) => MONTHS[self.month - 1].to_owned(),
            ('M', _) => format!("{:0length$}", self.month),
            ('D', _) => format!("{:0width$}", self.day, width = length.min(2)),
            _ => letter.to_string().repeat(length),
        };
        runs(layout).into_iter().map(piece).collect()
    }
}
