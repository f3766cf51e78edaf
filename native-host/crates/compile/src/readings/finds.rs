//! Finds every place in a text that a cell could have given, and weighs each against chance.
//!
//! A find's gain is what it saves: the length of its text, less the cost of saying how the cell gives it. Both are
//! roughly in bits. So a long text needs no other evidence, and a single digit needs the label's.

use std::collections::HashSet;
use std::ops::Range;

use mimic_shared::format::Format;
use mimic_shared::text::{has_digit, has_phrase, overlap};

use super::{Field, Hints, date_parts, slices};
use crate::bind::{Row, stands_alone};
use crate::spelling::Cell;

/// A reading that gains this much less than the best one is still kept.
pub const SLACK: i32 = 5;
/// Just enough to decide between readings that are otherwise alike.
const TELLING: i32 = SLACK + 1;
/// For a column that nothing else explains the presence of.
const SPARE: i32 = 2;
/// For a cell that stands in the text as words of its own.
const PLAIN: i32 = 12;
/// How often one cell, and one part of it, is looked for in a text.
const MOST_CELLS: usize = 200;
const MOST_PARTS: usize = 40;
/// How many words may stand before a name in a greeting.
const GREETING_WORDS: usize = 3;
const ENDS_GREETING: [char; 4] = [',', '!', ':', '\n'];

pub struct Find<'a> {
    pub span: Range<usize>,
    pub cell: &'a Cell,
    pub format: Format,
    pub gain: i32,
    /// What speaks for its column. It counts once, however many finds of that column a reading has.
    pub support: i32,
}

fn length(text: &str) -> i32 {
    let bits = |c: char| match c {
        _ if c.is_numeric() => 4,
        _ if c.is_lowercase() || c.is_uppercase() => 5,
        _ if c.is_alphabetic() => 10,
        _ => 0,
    };
    text.chars().take(10_000).map(bits).sum()
}

/// The cell's slices that occur in `text`, in any case.
fn parts(cell: &Cell, text: &str, field: &Field) -> Vec<(String, Format, i32)> {
    let is_date = !cell.date_layouts().is_empty();
    let formats = if is_date { date_parts::of(cell, text, field) } else { slices::of(cell) };
    let (small, mut all) = (text.to_lowercase(), Vec::new());
    for (format, cost) in formats {
        let Ok(own) = format.apply(&cell.text) else { continue };
        if !own.contains(char::is_alphanumeric) || own.trim() != own || !small.contains(&own.to_lowercase()) {
            continue;
        }
        for (case, recased) in [(Format::Lower, own.to_lowercase()), (Format::Upper, own.to_uppercase())] {
            all.extend((recased != own && !is_date).then(|| (recased, format.clone().then(case), cost + 1)));
        }
        all.push((own, format, cost));
    }
    all
}

/// Whether the column's other cells give values too, and ones that the field offers.
fn suits_column(cell: &Cell, format: &Format, field: &Field, is_all: bool) -> bool {
    let others = || cell.others.iter().filter(|other| **other != cell.text).take(40);
    let is_offered = |text: String| !is_all || field.options.is_empty() || field.offers(&text);
    others().filter(|other| format.apply(other).is_ok_and(is_offered)).count() * 2 >= others().count()
}

/// Every text that the cell gives in `text`, each by the simplest formats that do.
pub fn candidates(cell: &Cell, text: &str, field: &Field) -> Vec<(String, Format, i32)> {
    let mut all: Vec<(String, Format, i32)> = Vec::new();
    let spellings = cell.spellings().into_iter().chain(cell.spelled_as(text));
    for spelling in spellings.filter(|spelling| spelling.is_whole() && text.contains(&spelling.text)) {
        let mut same = all.iter().filter(|(known, ..)| *known == spelling.text).peekable();
        // 03/03 doesn't show which comes first.
        if same.peek().is_none()
            || same.all(|(_, known, _)| crate::dates::are_swapped(known, &spelling.format))
        {
            all.push((spelling.text, spelling.format, 2 + i32::from(spelling.rank.min(1))));
        }
    }
    let whole = all.len();
    let mut parts = parts(cell, text, field);
    parts.sort_by_key(|(.., cost)| *cost);
    for (own, format, cost) in parts {
        let is_needless = |(place, (known, other, least)): (usize, &(String, Format, i32))| {
            let part = date_parts::part_of(&format);
            let is_respelling =
                part.is_some() && part == date_parts::part_of(other) && own.parse::<u16>().is_ok();
            // A word that happens to have four letters is a word. In a code, it could be either.
            *known == own
                && (place < whole
                    || is_respelling
                    || (*least < cost && !has_digit(&cell.text) && *other != Format::Initials))
        };
        if !all.iter().enumerate().any(is_needless) && suits_column(cell, &format, field, own == text) {
            all.push((own, format, cost));
        }
    }
    all
}

/// Whether this text or another of the demonstration has a different part of the same date.
fn has_sibling(find: &Find, text: &str, hints: &Hints, field: &Field) -> bool {
    let own = &text[find.span.clone()];
    let rest = format!("{} {}", &text[..find.span.start], &text[find.span.end..]);
    let mut others: Vec<&str> = hints.texts.iter().map(String::as_str).collect();
    others.iter().position(|other| *other == text).map(|place| others.remove(place));
    let blank = Field { language: field.language.clone(), ..Field::default() };
    let has = |other: &str, is_all: bool| {
        date_parts::of(find.cell, other, &blank).into_iter().any(|(format, _)| {
            date_parts::part_of(&format) != date_parts::part_of(&find.format)
                && format.apply(&find.cell.text).is_ok_and(|part| {
                    if is_all { part == other } else { part.len() + own.len() > 3 && other.contains(&part) }
                })
        })
    };
    has(&rest, false) || others.into_iter().any(|other| other.len() < 20 && has(other, true))
}

/// What the field, the sheet and the rest of the demonstration say for or against a find. `None` rules it out.
fn support(find: &Find, text: &str, field: &Field, hints: &Hints) -> Option<i32> {
    let (own, column) = (&text[find.span.clone()], &find.cell.column);
    let (is_spare, is_labelled) = (hints.spare.contains(column), overlap(column, &field.called) > 0.0);
    if find.format.is_whole() {
        return Some(if !is_labelled && hints.named.contains(column) { -TELLING } else { 0 });
    }
    let is_prose = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > 2;
    let base = if is_spare { SPARE } else { 0 } - if is_prose { TELLING } else { 0 };
    let Some(part) = date_parts::part_of(&find.format) else {
        // Sentences and options share ordinary words with cells by chance.
        let is_word = is_prose
            && (own.starts_with(char::is_lowercase) || (!has_digit(own) && !find.cell.text.contains(own)));
        let is_option = field.is_list && field.options.is_empty() && !is_spare;
        return (!is_word && !is_option).then_some(base);
    };
    match date_parts::named_by(field).filter(|_| own == text) {
        Some(named) => (named == part).then_some(base + 2 * TELLING),
        None => Some(base + if has_sibling(find, text, hints, field) { TELLING } else { 0 }),
    }
}

/// The find with its gain and support. `None` rules it out. `is_plain` means that it is a cell's spelling, as words
/// of its own.
fn weighed<'a>(
    find: Find<'a>,
    is_plain: bool,
    text: &str,
    row: &Row,
    field: &Field,
    hints: &Hints,
) -> Option<Find<'a>> {
    let (own, column, is_whole) = (&text[find.span.clone()], &find.cell.column, find.format.is_whole());
    // A cell that stands alone and isn't plain is too short to mean anything, or lies inside a longer one.
    if is_whole && !is_plain && stands_alone(text, &find.span) {
        return None;
    }
    // What one cell gives whole, another gives in part only if something points to it.
    let is_pointed_to = hints.spare.contains(column) || overlap(column, &field.called) > 0.0;
    let is_a_cell =
        || row.cells.iter().any(|cell| cell.spelled_as(own).is_some_and(|spelling| spelling.is_whole()));
    if !is_whole && is_plain && !is_pointed_to && is_a_cell() {
        return None;
    }
    let is_plain_word = is_plain && date_parts::part_of(&find.format).is_none();
    let support = support(&find, text, field, hints).or(is_plain_word.then_some(0))?;
    let gain = find.gain + if is_plain { PLAIN } else { 0 };
    // "Web" may be just a word, whatever else begins so.
    let could_be_word =
        own == text && !has_digit(own) && matches!(find.format.innermost(), Format::Letters { .. });
    Some(Find { gain: if could_be_word { gain.min(SLACK - support) } else { gain }, support, ..find })
}

/// Whether the text speaks to someone by this word, as "Hi Dana," and "Thank you, Dana." do. A word that other cells
/// have too needs the plainer form.
fn is_greeted(text: &str, word: Range<usize>, recurs: bool) -> bool {
    let opening = text[..word.start].trim_end().rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
    let after = &text[word.end..];
    let ends_clause = !after.trim_start_matches(' ').starts_with(char::is_alphanumeric);
    (opening.ends_with(',') || opening.split_whitespace().count() <= GREETING_WORDS)
        && (after.starts_with(ENDS_GREETING) || (ends_clause && !recurs))
}

/// Whether the find may just as well be one of the person's own words, which the cell happens to have too.
pub fn may_be_chance(find: &Find, text: &str, field: &Field) -> bool {
    let (own, cell) = (&text[find.span.clone()], find.cell);
    let is_words = own.chars().all(|c| c.is_alphabetic() || c == ' ') && stands_alone(text, &find.span);
    if !is_words || date_parts::part_of(&find.format).is_some() || overlap(&cell.column, &field.called) > 0.0
    {
        return false;
    }
    if find.format.is_whole() {
        let before = text[..find.span.start].trim_end();
        let is_addressed = text[find.span.end..].starts_with(ENDS_GREETING);
        // Only a capital that no sentence asks for marks a name.
        let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?']);
        let is_category = cell.others.iter().collect::<HashSet<_>>().len() < cell.others.len();
        !own.contains(' ')
            && (own.starts_with(char::is_lowercase) || (starts_sentence && is_category && !is_addressed))
    } else {
        let is_name = cell
            .text
            .split_whitespace()
            .rev()
            .take(1)
            .chain([own])
            .all(|word| !word.starts_with(char::is_lowercase));
        let recurs = cell.others.iter().any(|other| *other != cell.text && has_phrase(other, own));
        // A capital alone proves nothing, as in "the Spring sale".
        !is_name || !text.match_indices(own).any(|(at, _)| is_greeted(text, at..at + own.len(), recurs))
    }
}

/// In the order in which they start.
pub fn in_text<'a>(text: &str, row: &'a Row, field: &Field, hints: &Hints) -> Vec<Find<'a>> {
    let (plain, mut finds) = (row.spans(text, &field.called), Vec::new());
    for cell in row.cells.iter().filter(|cell| !cell.text.is_empty()) {
        for (own, format, cost) in candidates(cell, text, field) {
            let most = if format.is_whole() { MOST_CELLS } else { MOST_PARTS };
            for (start, _) in text.match_indices(&own).take(most) {
                let span = start..start + own.len();
                let is_plain = plain.contains(&span) || (own == text && format.is_whole());
                let find = Find { span, cell, format: format.clone(), gain: length(&own) - cost, support: 0 };
                finds.extend(weighed(find, is_plain, text, row, field, hints));
            }
        }
    }
    favour_the_labelled(&mut finds, field);
    finds.retain(|find| find.gain + find.support >= 0 || !stands_alone(text, &find.span));
    finds.sort_by_key(|find| find.span.start);
    finds
}

/// Of the finds at one place, those whose column is most like the field's name.
fn favour_the_labelled(finds: &mut [Find], field: &Field) {
    let likeness: Vec<(Range<usize>, f32)> =
        finds.iter().map(|find| (find.span.clone(), overlap(&find.cell.column, &field.called))).collect();
    for (find, (_, own)) in finds.iter_mut().zip(&likeness) {
        if *own > 0.0 && likeness.iter().all(|(span, other)| *span != find.span || other <= own) {
            find.support += TELLING + if find.format.is_whole() { SPARE } else { 0 };
        }
    }
}
