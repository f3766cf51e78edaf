//! The ways in which a cell can be written on a page: `1250` as `1,250.00`, a date in another order.

use mimic_shared::date::{Date, ISO, LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::text::{has_digit, is_email, tidy};

/// A cell of the demonstrated row.
#[derive(Debug, Clone)]
pub struct Cell {
    pub column: String,
    pub text: String,
    /// More of its column, which settles how the sheet writes dates and numbers.
    pub others: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Spelling {
    pub text: String,
    pub format: Format,
    /// Lower is likelier.
    pub rank: u8,
}

impl Spelling {
    /// Whether it says all that the cell says.
    pub fn is_whole(&self) -> bool {
        !matches!(self.format, Format::FirstWord | Format::LastWord)
    }
}

impl Cell {
    pub fn new(column: &str, text: &str) -> Self {
        Self { column: column.to_owned(), text: text.trim().to_owned(), others: Vec::new() }
    }

    /// Whether it is a name or an e-mail address, whose case means nothing.
    pub fn ignores_case(&self) -> bool {
        is_email(&self.text) || !has_digit(&self.text)
    }

    /// Whether it is an id or an e-mail address.
    pub fn is_distinctive(&self) -> bool {
        let is_date = LAYOUTS.iter().any(|layout| Date::parse(&self.text, layout).is_some());
        is_email(&self.text)
            || (has_digit(&self.text)
                && self.text.len() >= 4
                && !self.text.contains([' ', '.', ','])
                && !is_date)
    }

    /// The layout or decimal mark that reads this cell and most of its column.
    fn reading<T: Copy>(&self, choices: &[T], reads: impl Fn(&str, T) -> bool) -> Option<T> {
        let fitting = choices.iter().copied().filter(|choice| reads(&self.text, *choice));
        fitting.min_by_key(|choice| self.others.iter().filter(|other| !reads(other, *choice)).count())
    }

    /// The layout of the column's other dates, if they leave no doubt about it.
    pub fn usual_layout(&self) -> &'static str {
        let others = || self.others.iter().filter(|other| Date::parse(other, ISO).is_none());
        let read = |layout: &str| others().filter(|other| Date::parse(other, layout).is_some()).count();
        let most = LAYOUTS.iter().map(|layout| read(layout)).max().unwrap_or_default();
        let best: Vec<&str> = LAYOUTS.into_iter().filter(|layout| read(layout) == most).collect();
        if most > 0 && best.iter().all(|layout| layout[..1] == best[0][..1]) { best[0] } else { ISO }
    }

    /// Likeliest first.
    pub fn spellings(&self) -> Vec<Spelling> {
        let mut formats = vec![(Format::Text, 0)];
        if has_digit(&self.text) {
            if let Some(cell_point) =
                self.reading(&['.', ','], |text, point| Number::parse(text, point).is_some())
            {
                let styles = [('.', None), ('.', Some(',')), (',', None), (',', Some('.')), (',', Some(' '))];
                for ((point, group), decimals) in
                    styles.into_iter().flat_map(|style| [(style, 0), (style, 2)])
                {
                    formats.push((Format::Number { cell_point, point, group, decimals }, 1));
                }
            }
            // A column that could be read day first or month first is settled by what the page got.
            let dates = |text: &str, layout: &str| Date::parse(text, layout).is_some();
            let likeliest = self.reading(&LAYOUTS, dates);
            let as_good = |layout: &&str| {
                layout[..1] != likeliest.unwrap_or(ISO)[..1]
                    && dates(&self.text, layout)
                    && self.others.iter().all(|other| dates(other, layout))
            };
            for from in likeliest.into_iter().chain(LAYOUTS.into_iter().find(as_good)) {
                formats
                    .extend(LAYOUTS.map(|to| (Format::Date { from: from.to_owned(), to: to.to_owned() }, 1)));
            }
        }
        formats.extend([(Format::Lower, 2), (Format::Upper, 2)]);
        let words: Vec<&str> = self.text.split_whitespace().collect();
        if (2..=4).contains(&words.len()) && words.iter().all(|word| word.starts_with(char::is_uppercase)) {
            formats.extend([(Format::FirstWord, 3), (Format::LastWord, 3)]);
        }
        let spell = |(format, rank): (Format, u8)| {
            Some(Spelling { text: tidy(&format.apply(&self.text).ok()?), format, rank })
        };
        formats.into_iter().filter_map(spell).filter(|spelling| !spelling.text.is_empty()).collect()
    }

    /// How this cell would have to be written to give all of `text`.
    pub fn spelled_as(&self, text: &str) -> Option<Spelling> {
        let text = tidy(text);
        let loosely = || {
            let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
            let punctuated = |text: &str| text.chars().all(|c| c.is_ascii_digit() || " ()+-./".contains(c));
            let format = if !text.is_empty()
                && self.ignores_case()
                && tidy(&self.text).to_lowercase() == text.to_lowercase()
            {
                Format::Name
            } else if digits(&text).len() >= 7
                && digits(&text) == digits(&self.text)
                && punctuated(&text)
                && punctuated(&self.text)
            {
                Format::Mask { pattern: text.replace(|c: char| c.is_ascii_digit(), "#") }
            } else {
                return None;
            };
            Some(Spelling { text: text.clone(), format, rank: 2 })
        };
        self.spellings().into_iter().find(|spelling| spelling.text == text).or_else(loosely)
    }

    /// Whether `text` could as well be this date with day and month the other way round.
    pub fn is_ambiguous_as(&self, text: &str) -> bool {
        let day_first = |layout: &str| layout.find('D') < layout.find('M');
        let swaps = |swapped: bool| {
            let is_so = |format: &Format| matches!(format, Format::Date { from, to } if (day_first(from) != day_first(to)) == swapped);
            self.spellings().iter().any(|spelling| spelling.text == text && is_so(&spelling.format))
        };
        self.text != text && swaps(true) && swaps(false)
    }
}
