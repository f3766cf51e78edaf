//! A column that says in its own words what the site says in others, as `DE` does for Germany.

use std::collections::BTreeMap;

use mimic_shared::format::Format;
use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, overlap, same_but_for_case, same_cell};

use super::{Field, Hints};
use crate::bind::Row;
use crate::spelling::Cell;

const LONGEST_CODE: usize = 3;
const LONGEST_KEY: usize = 60;

/// Whether `short` has some of the letters of `long`, in their order and from the first.
pub fn abbreviates(short: &str, long: &str) -> bool {
    let (short, long) = (short.to_lowercase(), long.to_lowercase());
    let mut rest = long.chars();
    short.chars().next() == long.chars().next()
        && short.chars().filter(|c| c.is_alphanumeric()).all(|c| rest.any(|own| own == c))
}

/// The look-up that gives `text` for the cell. If the cell is what that option sends, the other options fill it in.
pub fn of(cell: &Cell, text: &str, field: &Field) -> Template {
    let mut meanings = BTreeMap::new();
    if is_option_value(cell, text, field) {
        meanings.extend(
            field
                .options
                .iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(label, value)| (value.clone(), label.clone())),
        );
    }
    if is_same_answer(cell, text) {
        let option = |answer: &String| field.labels.iter().find(|label| same_cell(answer, label)).cloned();
        let answers = cell.others.iter().filter(|other| !other.is_empty());
        meanings.extend(answers.filter_map(|answer| Some((answer.clone(), option(answer)?))));
    }
    meanings.insert(cell.text.clone(), text.to_owned());
    let offered = field.labels.clone();
    Template::input(&cell.column, Format::Lookup { meanings, offered })
}

fn is_option_value(cell: &Cell, text: &str, field: &Field) -> bool {
    field.options.iter().any(|(label, value)| label == text && same_but_for_case(value, &cell.text))
}

/// Whether the cell and the text both say yes, or both no, each in its own word.
fn is_same_answer(cell: &Cell, text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && same_cell(&cell.text, text)
        && cell.others.iter().all(|other| as_tick(other).is_some())
}

/// Whether the cell could be a key at all. One that the list offers would have been chosen itself.
pub fn could_be_key(cell: &Cell, field: &Field) -> bool {
    let is_offered = field.options.iter().any(|(label, _)| same_but_for_case(label, &cell.text));
    (1..=LONGEST_KEY).contains(&cell.text.len()) && !cell.is_private() && !is_offered
}

/// The look-ups that could give `text`, each with whether it is surely meant.
pub fn candidates(text: &str, row: &Row, field: &Field, hints: &Hints) -> Vec<(Template, bool)> {
    let weigh = |cell: &Cell| {
        let is_wordy = cell.text.contains(char::is_alphabetic);
        let is_code =
            |text: &String| text.chars().count() <= LONGEST_CODE && text.chars().all(char::is_uppercase);
        let is_short = is_wordy
            && (abbreviates(&cell.text, text) || (is_code(&cell.text) && cell.others.iter().all(is_code)));
        let (is_value, likeness) = (is_option_value(cell, text, field), overlap(&cell.column, &field.label));
        let is_sure =
            (is_value && (is_wordy || likeness > 0.0)) || (likeness > 0.6 && (field.is_list || is_short));
        let varies = cell.others.len() < 2 || cell.others.iter().any(|other| *other != cell.text);
        let is_hinted = is_value || is_short || likeness > 0.0 || is_same_answer(cell, text);
        let is_possible = varies && field.is_list && is_hinted;
        (is_sure || is_possible).then(|| (of(cell, text, field), is_sure))
    };
    let keys = row.cells.iter().filter(|cell| {
        hints.spare.contains(&cell.column)
            && !hints.private.contains(&cell.column)
            && could_be_key(cell, field)
    });
    keys.filter_map(weigh).collect()
}
