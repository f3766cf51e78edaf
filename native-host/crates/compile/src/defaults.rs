//! A field that already held the demonstrated row's value was never touched, but other rows need it filled.

use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, overlap, same_label};
use mimic_shared::trace::{Gesture, Sighting};
use mimic_shared::workflow::{Note, NoteKind, Target, Workflow};

use super::bind::Row;
use super::building;
use super::draft::Draft;
use super::spelling::Cell;
use super::timeline::{Deed, Moment};
use crate::readings::{self, Field, Hints};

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

/// Whether a step has picked the cell from a drawn list, and a select of this control's form now holds it.
pub fn was_picked_into(control: &Sighting, cell: &Cell, workflow: &Workflow) -> bool {
    let picks = |target: &Target| {
        target.control.role == "option" && target.key_inputs().any(|input| input == cell.column)
    };
    let holds = |(gesture, _): &(Gesture, Sighting)| matches!(gesture, Gesture::Choose { labels } if labels.iter().any(|label| cell.spelled_as(label).is_some()));
    control.untouched.iter().any(holds)
        && workflow.steps.iter().filter_map(|step| step.action.target()).any(picks)
}

fn entered(draft: &Draft) -> Vec<&str> {
    draft.workflow.steps.iter().flat_map(|step| step.action.values()).flat_map(Template::inputs).collect()
}

/// The cells that no step took, and figures that only joined an id in a key because a list shows them.
pub fn spare(draft: &Draft) -> Row {
    let (used, keys) = (building::used(&draft.workflow), draft.binder.keys(&draft.workflow));
    let has_id = keys.cells.iter().any(Cell::is_distinctive);
    let entered = entered(draft);
    let is_figure =
        |cell: &Cell| !cell.text.contains(char::is_alphabetic) && !entered.contains(&&*cell.column);
    draft.binder.row.only(|cell| !used.contains(&cell.column) || (has_id && is_figure(cell)))
}

/// The columns that only pick the record, though its form has a field for them that was left as it stood.
pub fn doubtful_keys(draft: &Draft, moments: &[Moment]) -> Vec<Note> {
    let entered = entered(draft);
    let fields = || moments.iter().filter_map(Moment::sighting).flat_map(|sighting| &sighting.untouched);
    let is_choice = |cell: &Cell| {
        fields().any(|(gesture, field)| {
            !matches!(gesture, Gesture::Type { .. }) && stands_for(cell, gesture, field)
        })
    };
    let keys = draft.binder.keys(&draft.workflow).cells.into_iter();
    let was_picked = |cell: &Cell| {
        moments.iter().filter_map(Moment::sighting).any(|seen| was_picked_into(seen, cell, &draft.workflow))
    };
    keys.filter(|cell| !entered.contains(&&*cell.column) && !was_picked(cell) && is_choice(cell))
        .map(|Cell { column, .. }| Note {
            kind: NoteKind::Ambiguous,
            step: None,
            message: format!(
                "{column} only tells which record is meant, because its field was right already. If each \
                 row should set it, teach the task again with a row that changes it."
            ),
        })
        .collect()
}

struct Entry {
    /// The column that it is tied to. Without one, it is bound as if the person had entered it.
    implied: Option<String>,
}

/// Adds a moment for each untouched field that is `wanted`, before the press that sends its form.
fn add_moments(
    moments: Vec<Moment>,
    sends: impl Fn(usize) -> bool,
    mut wanted: impl FnMut(&Gesture, &Sighting) -> Option<Entry>,
) -> Vec<Moment> {
    let mut all = Vec::new();
    for (index, mut moment) in moments.into_iter().enumerate() {
        if let Deed::Gesture(_, sighting) = &mut moment.deed
            && sends(index)
        {
            for (gesture, field) in std::mem::take(&mut sighting.untouched) {
                let Some(Entry { implied }) = wanted(&gesture, &field) else {
                    sighting.untouched.push((gesture, field));
                    continue;
                };
                let field = Sighting {
                    filled: sighting.filled,
                    loading: sighting.loading.clone(),
                    holding: sighting.holding.clone(),
                    ..field
                };
                sighting.holding.push(field.element);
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

/// Fills each field that stands for one of the `unused` cells.
pub fn fill_in(moments: Vec<Moment>, mut unused: Row, sends: impl Fn(usize) -> bool) -> Vec<Moment> {
    add_moments(moments, sends, |gesture, field| {
        let place = unused.cells.iter().position(|cell| stands_for(cell, gesture, field))?;
        Some(Entry { implied: Some(unused.cells.remove(place).column) })
    })
}

/// Fills the rest of a date that was entered in parts, as a month that was January already.
pub fn complete_dates(
    moments: Vec<Moment>,
    row: &Row,
    hints: &Hints,
    sends: impl Fn(usize) -> bool,
) -> Vec<Moment> {
    let dates = row.only(|cell| !cell.is_derived && !cell.date_layouts().is_empty());
    let parts = |gesture: &Gesture, field: &Sighting| -> Vec<(String, char)> {
        let own = field.control.label();
        let text = match gesture {
            Gesture::Click | Gesture::Tick { .. } if field.control.is_option() => &own,
            Gesture::Type { value } => value,
            Gesture::Choose { labels } if labels.len() == 1 => &labels[0],
            _ => return Vec::new(),
        };
        let of = |cell: &Cell| {
            let formats = readings::by_cell(text, cell, &Field::of(field));
            formats
                .iter()
                .filter_map(readings::part_of)
                .map(|part| (cell.column.clone(), part))
                .collect::<Vec<_>>()
        };
        dates.cells.iter().filter(|cell| hints.spare.contains(&cell.column)).flat_map(of).collect()
    };
    let entered = moments.iter().filter_map(|moment| Some(parts(moment.gesture()?, moment.sighting()?)));
    let entered: Vec<Vec<(String, char)>> = entered.collect();
    let count =
        |column: &str| entered.iter().filter(|parts| parts.iter().any(|(own, _)| own == column)).count();
    add_moments(moments, sends, |gesture, field| {
        let is_missing = |part: &(String, char)| {
            (1..3).contains(&count(&part.0)) && !entered.contains(&vec![part.clone()])
        };
        parts(gesture, field).iter().any(is_missing).then_some(Entry { implied: None })
    })
}
