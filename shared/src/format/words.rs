//! A format in plain words, such as "the month of Date of birth".

use super::Format;

/// `unit` is "letter", "word" or "part".
fn stretch(unit: &str, first: i16, last: i16) -> String {
    let (first, last) = (i32::from(first), i32::from(last));
    let some = |count: i32| if count == 1 { unit.to_owned() } else { format!("{count} {unit}s") };
    match (first, last) {
        (0, 0..) => format!("the first {}", some(last + 1)),
        (..0, -1) => format!("the last {}", some(-first)),
        (0, _) => format!("all but the last {}", some(-last - 1)),
        (_, -1) => format!("all but the first {}", some(first)),
        (0.., _) if first == last => format!("{unit} {}", first + 1),
        (0.., 0..) => format!("{unit}s {} to {}", first + 1, last + 1),
        _ if first == last => format!("{unit} {} from the end", -first),
        _ => format!("{unit}s {} to {} from the end", -first, -last),
    }
}

impl Format {
    /// What it makes of the cell that is called `cell`. A mere spelling, such as a date's layout, gets no words.
    pub fn words(&self, cell: &str) -> String {
        match self {
            Self::Lower => format!("{cell} in small letters"),
            Self::Upper => format!("{cell} in capitals"),
            Self::FirstWord => format!("first word of {cell}"),
            Self::LastWord => format!("last word of {cell}"),
            Self::Date { to, .. } if !self.is_whole() => match to.as_str() {
                "D" | "DD" => format!("the day of {cell}"),
                "M" | "MM" => format!("the month number of {cell}"),
                "MMM" => format!("the short month of {cell}"),
                "MMMM" => format!("the month of {cell}"),
                "YY" => format!("the two-digit year of {cell}"),
                "YYYY" => format!("the year of {cell}"),
                _ => cell.to_owned(),
            },
            Self::Letters { first, last } => format!("{} of {cell}", stretch("letter", *first, *last)),
            Self::Pieces { mark: ' ', first, last } => {
                format!("{} of {cell}", stretch("word", *first, *last))
            }
            Self::Pieces { mark, first, last } => {
                format!("{} of {cell} split at “{mark}”", stretch("part", *first, *last))
            }
            Self::Padded { width } => format!("{cell} with zeros in front, {width} long"),
            Self::Unaccented { adds_e } => format!("{cell} with ö as {}", if *adds_e { "oe" } else { "o" }),
            Self::Initials => format!("the initials of {cell}"),
            Self::Lookup { .. } => format!("the site's word for {cell}"),
            Self::Then { first, then } => then.words(&first.words(cell)),
            _ => cell.to_owned(),
        }
    }
}
