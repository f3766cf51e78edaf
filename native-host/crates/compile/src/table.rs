//! Rows that come from a table on a page, which the task may itself mark as done.

use mimic_shared::text::{has_digit, same_label};
use mimic_shared::trace::{Gesture, Item, Snapshot};
use mimic_shared::wording;
use mimic_shared::workflow::Finished;

use super::bind::Row;
use super::spelling::Cell;
use super::timeline::{Deed, Moment};

/// Takes out of the row the columns that are only buttons, those that change by the hour, and the one that the demonstration changed.
pub fn without_marks(row: &mut Row, moments: &[Moment], end: &Snapshot) -> Option<Finished> {
    let finished = moments.iter().rev().find_map(|moment| marked(row, moment, end));
    let is_button = |cell: &Cell| {
        let pressed = moments.iter().any(|moment| moment.presses() && moment.wording() == cell.text);
        pressed
            && !has_digit(&cell.text)
            && cell.others.len() > 1
            && cell.others.iter().all(|other| *other == cell.text)
    };
    let ages = |cell: &Cell| {
        cell.others.iter().any(|other| wording::ages(other))
            && !moments.iter().any(|moment| moment.types(&cell.text))
    };
    row.cells.retain(|cell| {
        !is_button(cell)
            && !ages(cell)
            && finished.as_ref().is_none_or(|finished| finished.column != cell.column)
    });
    finished
}

fn marked(row: &Row, moment: &Moment, end: &Snapshot) -> Option<Finished> {
    let Deed::Gesture(gesture, sighting) = &moment.deed else { return None };
    let shown = |item: &Item, cell: &Cell| {
        item.fields
            .iter()
            .find(|field| {
                !field.part && !field.slot.contains("button") && same_label(&field.label, &cell.column)
            })
            .map(|field| field.text.clone())
    };
    let agreement =
        |item: &Item| row.cells.iter().filter(|cell| shown(item, cell).as_ref() == Some(&cell.text)).count();
    let before = sighting.items.iter().find(|item| agreement(item) > 0)?;
    let value = match gesture {
        Gesture::Tick { on } => if *on { "yes" } else { "no" }.to_owned(),
        Gesture::Choose { labels } => labels.join("; "),
        Gesture::Type { value } | Gesture::PickDate { date: value, .. } => value.clone(),
        _ => {
            let after =
                end.items.iter().filter(|item| agreement(item) > 0).max_by_key(|item| agreement(item));
            let now = |cell: &Cell| after.map_or_else(|| Some(cell.text.clone()), |item| shown(item, cell));
            let changed = |cell: &Cell| {
                now(cell)
                    .filter(|now| !now.is_empty() && Some(now) != shown(before, cell).as_ref())
                    .map(|now| finished(cell, now))
            };
            return row.cells.iter().find_map(changed).filter(|_| {
                moment.effects.exchanges.iter().any(|exchange| !exchange.request.is_safe_method())
            });
        }
    };
    let cell =
        row.cells.iter().find(|cell| same_label(&cell.column, &sighting.control.section.to_string()))?;
    Some(finished(cell, value))
}

/// A date or a reference is different for each row, so then any value counts.
fn finished(cell: &Cell, value: String) -> Finished {
    Finished { column: cell.column.clone(), value: if has_digit(&value) { String::new() } else { value } }
}
