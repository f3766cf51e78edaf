//! A task in which every row would overwrite one record, though the sheet seems to be about several.

use mimic_shared::workflow::{Action, Note, NoteKind, Step, Workflow};
use mimic_sheet::Sheet;

use crate::building::next_id;

/// Adds the question, if a column that no step uses could be what names each row's record.
/// `picks_one` means that a step picks the same one of a list's records for every row.
pub fn doubt(workflow: &mut Workflow, sheet: &Sheet, picks_one: bool) {
    let varies = |(place, column): &(usize, &String)| {
        workflow.columns().all(|used| used != *column)
            && sheet.rows.iter().any(|row| row.cells[*place] != sheet.rows[0].cells[*place])
    };
    let unused = sheet.columns.iter().enumerate().find(varies);
    let Some((_, column)) = unused.filter(|_| workflow.writes() && workflow.key_inputs().is_empty()) else {
        return;
    };
    let Some(pinned) = workflow.notes.iter().find(|note| note.kind == NoteKind::Pinned) else { return };
    if picks_one || workflow.saves_to_record(0) {
        workflow.notes.push(Note {
            kind: NoteKind::SameRecord,
            step: pinned.step,
            message: question(column),
        });
    }
}

fn question(column: &str) -> String {
    format!(
        "Every row would go to the same record or list as yours, because nothing that you typed or clicked shows \
         the row's {column}. Is that what you want? If you mistyped or forgot the {column}, correct the steps \
         instead."
    )
}

/// After an edit, asks only about a column that still has no use.
pub fn reconsider(workflow: &mut Workflow) {
    let Some(place) = workflow.notes.iter().position(|note| note.kind == NoteKind::SameRecord) else {
        return;
    };
    let open: Vec<String> = workflow.notes.iter().filter_map(crate::unused_in).map(question).collect();
    if open.contains(&workflow.notes[place].message) {
        return;
    }
    if let Some(other) = open.into_iter().next() {
        workflow.notes[place].message = other;
    } else if workflow.notes.iter().all(|note| note.kind != NoteKind::NoRowFits) {
        workflow.notes.remove(place);
    }
}

pub fn decide(workflow: &mut Workflow, is_meant: bool) {
    workflow.notes.retain(|note| note.kind != NoteKind::SameRecord);
    if !is_meant {
        let (id, task) = (next_id(workflow), "opening one record for every row".to_owned());
        let message =
            "No row will run. Teach the task again, and begin by searching for the row's record. Versions takes this answer back.".to_owned();
        workflow.steps.insert(0, Step::new(id, Action::Person { task }));
        workflow.notes.push(Note { kind: NoteKind::Unrecordable, step: Some(id), message });
    }
}

#[cfg(test)]
mod tests {
    use super::{Note, NoteKind, Workflow, question, reconsider};

    #[test]
    fn the_question_names_only_a_column_that_has_no_use() {
        for (unused, asked) in [(&["Town", "Name"][..], Some("Name")), (&["Town"], Some("Town")), (&[], None)]
        {
            let note = |kind, message| Note { kind, step: None, message };
            let mut notes = vec![note(NoteKind::SameRecord, question("Name"))];
            notes.extend(unused.iter().map(|column| note(NoteKind::UnusedColumn, crate::unused(column))));
            let mut workflow = Workflow { notes, ..Workflow::default() };
            reconsider(&mut workflow);
            let left = workflow.notes.into_iter().find(|note| note.kind == NoteKind::SameRecord);
            assert_eq!(left.map(|note| note.message), asked.map(question));
        }
    }
}
