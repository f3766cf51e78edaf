//! The ways in which a cell can be written on a page: `1250` as `1,250.00`, a date in another order.

use std::sync::{Arc, OnceLock};

use mimic_redact::Redactor;
use mimic_shared::date::{Date, ISO, LAYOUTS};
use mimic_shared::format::Format;
use mimic_shared::number::Number;
use mimic_shared::text::{has_digit, is_email, tidy};
use mimic_shared::wording;

/// Decimal marks, each with a mark for thousands.
const NUMBER_STYLES: [(char, Option<char>); 7] = [
    ('.', None),
    ('.', Some(',')),
    (',', None),
    (',', Some('.')),
    (',', Some(' ')),
    ('.', Some('\'')),
    ('.', Some(' ')),
];

/// A cell of the demonstrated row.
#[derive(Debug, Clone)]
pub struct Cell {
    pub column: String,
    /// Changed only by [`Self::replace_text`].
    pub text: String,
    /// More of its column, which settles how the sheet writes dates and numbers.
    pub others: Vec<String>,
    /// Whether it is worked out from other cells, and is in no sheet.
    pub is_derived: bool,
    /// Worked out once for all copies, since every text of the demonstration is compared with them.
    pub(crate) spellings: Arc<OnceLock<Vec<Spelling>>>,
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
        self.format.is_whole()
    }
}

impl Cell {
    pub fn new(column: &str, text: &str) -> Self {
        Self {
            column: column.to_owned(),
            text: text.trim().to_owned(),
            others: Vec::new(),
            is_derived: false,
            spellings: Arc::default(),
        }
    }

    /// Gives the text that it had.
    pub fn replace_text(&mut self, text: String) -> String {
        self.spellings = Arc::default();
        std::mem::replace(&mut self.text, text)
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

    /// Whether its name or its text says that it is not to be kept.
    pub fn is_private(&self) -> bool {
        wording::names_private(&self.column)
            || wording::names_token(&self.column)
            || !Redactor::default().spans(&self.text).is_empty()
    }

    /// Those by which it is a number. There are two where its column doesn't say what `1,250` is.
    pub fn decimal_marks(&self) -> Vec<char> {
        let reads = |text: &str, point| Number::parse(text, point).is_some();
        let misses = |point| self.others.iter().filter(|other| !reads(other, point)).count();
        let Some(likeliest) = self.reading(&['.', ','], reads) else { return Vec::new() };
        let other = if likeliest == '.' { ',' } else { '.' };
        let is_as_good =
            self.text.contains(['.', ',']) && reads(&self.text, other) && misses(other) == misses(likeliest);
        [likeliest].into_iter().chain(is_as_good.then_some(other)).collect()
    }

    /// Those by which it is a date. There are two where its column could have the day or the month first.
    pub fn date_layouts(&self) -> Vec<&'static str> {
        let dates = |text: &str, layout: &str| Date::parse(text, layout).is_some();
        let Some(likeliest) = self.reading(&LAYOUTS, dates) else { return Vec::new() };
        let as_good = |layout: &&str| {
            layout[..1] != likeliest[..1]
                && dates(&self.text, layout)
                && self.others.iter().all(|other| dates(other, layout))
        };
        [likeliest].into_iter().chain(LAYOUTS.into_iter().find(as_good)).collect()
    }

    /// Likeliest first.
    pub fn spellings(&self) -> Vec<Spelling> {
        self.known_spellings().to_vec()
    }

    fn known_spellings(&self) -> &[Spelling] {
        self.spellings.get_or_init(|| self.spell())
    }

    fn spell(&self) -> Vec<Spelling> {
        let mut formats = vec![(Format::Text, 0)];
        if has_digit(&self.text) && !self.is_derived {
            for cell_point in self.decimal_marks() {
                for (point, group) in NUMBER_STYLES {
                    formats.extend(
                        [2, 0, 1, 3]
                            .map(|decimals| (Format::Number { cell_point, point, group, decimals }, 1)),
                    );
                }
            }
            for from in self.date_layouts() {
                formats.extend(LAYOUTS.map(|to| (Format::date(from, to), 1)));
            }
        }
        formats.extend([(Format::Lower, 2), (Format::Upper, 2)]);
        let words: Vec<&str> = self.text.split_whitespace().collect();
        if !self.is_derived
            && (2..=4).contains(&words.len())
            && words.iter().all(|word| word.starts_with(char::is_uppercase))
        {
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
            } else if !self.is_derived
                && digits(&text).len() >= 7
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
        self.known_spellings().iter().find(|spelling| spelling.text == text).cloned().or_else(loosely)
    }
}
