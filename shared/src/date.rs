//! Calendar dates in layouts such as `DD/MM/YYYY` or `MMM D, YYYY`.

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
pub const LAYOUTS: [&str; 21] = [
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
    "MMMM D, YYYY",
    "MMM D, YYYY",
    "MMM. D, YYYY",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Date {
    year: usize,
    month: usize,
    day: usize,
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
        let mut date = Self { year: 0, month: 0, day: 0 };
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

    pub fn write(self, layout: &str) -> String {
        let piece = |(letter, length): (char, usize)| match (letter, length) {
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
