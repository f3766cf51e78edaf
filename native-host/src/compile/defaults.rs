//! A field that already held the demonstrated row's value was never touched, but other rows need it filled.

use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, overlap, same_label};
use mimic_shared::trace::{Gesture, Sighting};

use super::bind::Row;
use super::draft::Draft;
use super::spelling::Cell;
use super::timeline::{Deed, Moment};

/// Whether the field is named for the cell's column and holds the cell.
fn stands_for(cell: &Cell, gesture: &Gesture, field: &Sighting) -> bool {
    let control = &field.control;
    let label = if control.role == "radio" { control.section.to_string() } else { control.label() };
    let named = [label.as_str(), control.attribute("name")]
        .iter()
        .any(|name| same_label(name, &cell.column) || overlap(name, &cell.column) > 0.6);
    let holds = |text: &str| {
        cell.text == text.trim() || cell.spelled_as(text).is_some_and(|spelling| spelling.is_whole())
    };
    named
        && match gesture {
            // An id or an e-mail address that the site filled in says whose record this is.
            Gesture::Type { value } => holds(value) && !cell.is_distinctive(),
            Gesture::Choose { labels } => labels.len() == 1 && (holds(&labels[0]) || cell.text.is_empty()),
            Gesture::Tick { .. } if control.role == "radio" => holds(&control.label()),
            Gesture::Tick { on } => as_tick(&cell.text) == Some(*on),
            _ => false,
        }
}

/// The cells that no step took, and figures that only joined an id in a key because a list shows them.
pub fn spare(draft: &Draft) -> Row {
    let (used, keys) = (draft.used(), draft.keys());
    let has_id = keys.cells.iter().any(Cell::is_distinctive);
    let entered: Vec<&str> = draft
        .workflow
        .steps
        .iter()
        .flat_map(|step| step.action.values())
        .flat_map(Template::inputs)
        .collect();
    let is_figure =
        |cell: &Cell| !cell.text.contains(char::is_alphabetic) && !entered.contains(&&*cell.column);
    draft.row.only(|cell| !used.contains(&cell.column) || (has_id && is_figure(cell)))
}

/// Adds a moment for each field that stands for one of the `unused` cells, before the press that sends its form.
pub fn fill_in(moments: Vec<Moment>, mut unused: Row, sends: impl Fn(usize) -> bool) -> Vec<Moment> {
    let mut all = Vec::new();
    for (index, mut moment) in moments.into_iter().enumerate() {
        if let Deed::Gesture(_, sighting) = &mut moment.deed
            && sends(index)
        {
            for (gesture, field) in std::mem::take(&mut sighting.untouched) {
                let Some(place) = unused.cells.iter().position(|cell| stands_for(cell, &gesture, &field))
                else {
                    continue;
                };
                sighting.holding.push(field.element);
                let implied = Some(unused.cells.remove(place).column);
                all.push(Moment {
                    implied,
                    ..Moment::new(Deed::Gesture(gesture, Box::new(field)), moment.at, &moment.url, moment.tab)
                });
            }
        }
        all.push(moment);
    }
    all
}
