//! What a first draft shows about the demonstration as a whole, for reading each value again in its light.

use mimic_shared::text::overlap;

use crate::draft::Draft;
use crate::readings::{Field, Hints};
use crate::repeats::value;
use crate::timeline::Moment;
use crate::{Demonstration, building};

pub fn of(draft: &Draft, moments: &[Moment], shown: &Demonstration) -> Hints {
    let gives_value =
        |moment: &&Moment| moment.enters() || moment.sighting().is_some_and(|seen| seen.control.is_option());
    let entries: Vec<(String, Field)> = moments
        .iter()
        .filter(gives_value)
        .filter_map(|moment| Some((value(moment)?, Field::of(moment.sighting()?))))
        .collect();
    let mut used = building::used(&draft.workflow);
    used.extend(
        moments.iter().filter_map(|moment| moment.implied.clone()).chain(draft.workflow.group_by.clone()),
    );
    let row = draft.binder.row.only(|cell| !cell.is_derived);
    let named = row.only(|cell| {
        entries.iter().any(|(text, field)| {
            overlap(&cell.column, &field.label) > 0.6
                && cell.spelled_as(text).is_some_and(|spelling| spelling.is_whole())
        })
    });
    Hints {
        spare: row.values().into_keys().filter(|column| !used.contains(column)).collect(),
        private: row
            .cells
            .iter()
            .filter(|cell| shown.hides(&cell.column, &cell.text))
            .map(|cell| cell.column.clone())
            .collect(),
        named: named.values().into_keys().collect(),
        texts: entries.into_iter().map(|(text, _)| text).collect(),
    }
}
