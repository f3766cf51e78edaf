//! Searches for every expression over a row's cells that gives a demonstrated text, likeliest first.
//!
//! `finds` weighs the places that a cell could have given. This file joins them into readings of the whole text.

mod date_parts;
mod field;
mod finds;
pub mod lookup;
mod slices;

use mimic_shared::format::Format;
use mimic_shared::template::{Part, Template};
use mimic_shared::text::tidy;

pub use self::date_parts::part_of;
pub use self::field::Field;
use self::finds::{Find, SLACK};
use crate::bind::Row;
use crate::spelling::Cell;

/// For fixed text that joins a cell in the middle of a word.
const SPLIT: i32 = 8;
const NEXT_PART: i32 = 3;
/// How many partial readings are followed at once.
const BEAM: usize = 200;
const MOST_READINGS: usize = 24;

/// What the rest of the demonstration shows.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The columns that no step takes whole.
    pub spare: Vec<String>,
    /// The columns that went into a field of their own name.
    pub named: Vec<String>,
    /// The columns of which no cell, and no part of one, may be written into the workflow.
    pub private: Vec<String>,
    /// Everything that was typed or chosen.
    pub texts: Vec<String>,
}

/// Some finds that don't overlap, by their places in the list of all.
#[derive(Clone, Default)]
struct Join {
    finds: Vec<usize>,
    end: usize,
    gain: i32,
}

/// What it costs to go from a cell to fixed text, or back, at this place.
fn split_at(text: &str, at: usize) -> i32 {
    let cased = |c: char| c.is_lowercase() || c.is_uppercase();
    match text[..at].chars().next_back().zip(text[at..].chars().next()) {
        Some((a, b)) if (cased(a) && cased(b)) || (a.is_numeric() && b.is_numeric()) => 4 * SPLIT,
        Some((a, b)) if (cased(a) || a.is_numeric()) && (cased(b) || b.is_numeric()) => SPLIT,
        _ => 0,
    }
}

/// What the find adds to the support for its column. One more part of a date that is there already is no surprise.
fn support(join: &Join, find: &Find, finds: &[Find]) -> i32 {
    let earlier =
        join.finds.iter().map(|place| &finds[*place]).filter(|other| other.cell.column == find.cell.column);
    match earlier.map(|other| other.support).max() {
        Some(counted) => {
            (find.support - counted).max(0) + if part_of(&find.format).is_some() { NEXT_PART } else { 0 }
        }
        None => find.support,
    }
}

/// Best first.
fn joins(text: &str, finds: &[Find]) -> Vec<Join> {
    let mut joins = vec![Join::default()];
    for (place, find) in finds.iter().enumerate() {
        let start = find.span.start;
        let extend = |join: &Join| Join {
            finds: [&join.finds[..], &[place]].concat(),
            end: find.span.end,
            gain: join.gain + find.gain + support(join, find, finds)
                - if join.end == start { 0 } else { split_at(text, join.end) + split_at(text, start) },
        };
        let longer: Vec<Join> = joins.iter().filter(|join| join.end <= start).map(extend).collect();
        joins.extend(longer);
        if joins.len() > 4 * BEAM {
            // Those that can still be extended here are kept apart from those that reach further.
            joins.sort_by_key(|join| -join.gain);
            let (open, ahead): (Vec<_>, Vec<_>) = joins.into_iter().partition(|join| join.end <= start);
            joins = open.into_iter().take(BEAM).chain(ahead.into_iter().take(BEAM)).collect();
        }
    }
    for join in &mut joins {
        join.gain -= split_at(text, join.end);
    }
    joins.sort_by_key(|join| (-join.gain, join.finds.len()));
    joins
}

fn template(text: &str, finds: &[Find], join: &Join) -> Template {
    let (mut parts, mut end) = (Vec::new(), 0);
    for find in join.finds.iter().map(|place| &finds[*place]) {
        parts.push(Part::Text(text[end..find.span.start].to_owned()));
        parts.push(Part::Input { input: find.cell.column.clone(), format: find.format.clone() });
        end = find.span.end;
    }
    parts.into_iter().chain([Part::Text(text[end..].to_owned())]).collect()
}

/// Whether the join only puts together again, from its slices, what a better one takes in one piece.
fn is_reassembled(join: &Join, better: &Join, finds: &[Find]) -> bool {
    better.finds.iter().map(|place| &finds[*place]).filter(|whole| whole.format != Format::Initials).any(
        |whole| {
            let is_inside = |find: &&Find| {
                whole.span.start <= find.span.start
                    && find.span.end <= whole.span.end
                    && find.span != whole.span
            };
            join.finds
                .iter()
                .map(|place| &finds[*place])
                .filter(is_inside)
                .any(|part| whole.format.is_whole() || part.cell.column == whole.cell.column)
        },
    )
}

fn is_plausible(text: &str, finds: &[Find], join: &Join, field: &Field) -> bool {
    let fixed = template(text, finds, join).wording();
    // Nobody means "all but the last word" in a greeting, or in a login that has no spaces.
    let is_stray_rest = |find: &Find| {
        matches!(find.format.innermost(), Format::Pieces { mark: ' ', first, last } if first != last)
            && !text[find.span.clone()].contains(' ')
            && (fixed.contains(char::is_alphabetic)
                || (find.format != *find.format.innermost() && join.finds.len() > 1))
    };
    // An option is a cell or a constant, and never a cell among fixed words.
    let is_mixed_option = field.is_list && !join.finds.is_empty() && fixed.contains(char::is_alphanumeric);
    !is_mixed_option && !join.finds.iter().any(|place| is_stray_rest(&finds[*place]))
}

/// A sentence as it reads if the words that it shares with cells by chance are its own.
fn without_chance(text: &str, finds: &[Find], join: &Join, field: &Field) -> Option<Template> {
    let is_sentence =
        text.contains(' ') && template(text, finds, join).wording().contains(char::is_alphabetic);
    let meant = join.finds.iter().copied().filter(|place| !finds::may_be_chance(&finds[*place], text, field));
    let meant = Join { finds: meant.collect(), ..Join::default() };
    (is_sentence && meant.finds != join.finds).then(|| template(text, finds, &meant))
}

/// A name that was made into a login or an address may lose its accents, which a plain name didn't show.
fn without_accents(reading: &Template) -> Vec<Template> {
    let respelled = |adds_e: bool| -> Template {
        let respell = |part: &Part| match part {
            Part::Input { input, format: format @ Format::Then { then, .. } } if **then == Format::Lower => {
                Part::Input {
                    input: input.clone(),
                    format: format.clone().then(Format::Unaccented { adds_e }),
                }
            }
            Part::Input { input, format: Format::Lower } if reading.parts().len() > 1 => Part::Input {
                input: input.clone(),
                format: Format::Lower.then(Format::Unaccented { adds_e }),
            },
            other => other.clone(),
        };
        reading.parts().iter().map(respell).collect()
    };
    [false, true].map(respelled).into_iter().filter(|other| other != reading).collect()
}

/// Never empty: a text that no cell explains is a constant. Where that is only one of the readings, it is the last.
pub fn of(text: &str, row: &Row, field: &Field, hints: &Hints) -> Vec<Template> {
    let tidied = tidy(text);
    let is_cell = row.cells.iter().any(|cell| cell.spelled_as(text).is_some());
    let text = if is_cell { tidied.as_str() } else { text };
    let finds = finds::in_text(text, row, field, hints);
    let joins = joins(text, &finds);
    let is_likely = |join: &&Join| is_plausible(text, &finds, join, field);
    let likely: Vec<&Join> = joins.iter().filter(is_likely).collect();
    let best = likely.first().copied().cloned().unwrap_or_default();
    let kept =
        likely.iter().filter(|join| join.gain >= best.gain - SLACK && !is_reassembled(join, &best, &finds));
    let mut readings: Vec<Template> =
        kept.take(MOST_READINGS).map(|join| template(text, &finds, join)).collect();
    if readings.is_empty() {
        readings.push(text.into());
    }
    if readings.iter().any(|reading| !reading.is_bound()) && !text.is_empty() {
        let lookups = lookup::candidates(text, row, field, hints);
        if lookups.iter().any(|(_, is_sure)| *is_sure) {
            return lookups.into_iter().filter(|(_, is_sure)| *is_sure).map(|(lookup, _)| lookup).collect();
        }
        readings.extend(lookups.into_iter().map(|(lookup, _)| lookup));
    }
    let plainer = without_chance(text, &finds, &best, field).filter(|plainer| !readings.contains(plainer));
    readings.extend(plainer);
    readings.sort_by_key(|reading| !reading.is_bound());
    if text.is_ascii() && !text.contains(' ') && !field.is_list {
        readings.splice(1..1, without_accents(&readings[0]));
    }
    readings
}

/// The ways in which this one cell gives all of `text`, however unlikely, for a model's word that it does.
pub fn by_cell(text: &str, cell: &Cell, field: &Field) -> Vec<Format> {
    let mut all = finds::candidates(cell, text, field);
    all.retain(|(own, ..)| own == text);
    all.into_iter().map(|(_, format, _)| format).collect()
}
