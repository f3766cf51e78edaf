//! A task in which every row would overwrite one record, though the sheet seems to be about several.

use mimic_shared::workflow::{Action, Note, NoteKind, Step, Workflow};

use crate::building::next_id;
use crate::spelling::Cell;

/// Adds the question, if one of the `unused` columns could be what names each row's record.
pub fn doubt(workflow: &mut Workflow, unused: &[&Cell]) {
    let varies = |cell: &&&Cell| cell.others.iter().any(|other| *other != cell.text);
    let Some(cell) =
        unused.iter().find(varies).filter(|_| workflow.writes() && workflow.key_inputs().is_empty())
    else {
        return;
    };
    let Some(pinned) = workflow.notes.iter().find(|note| note.kind == NoteKind::Pinned) else { return };
    let is_in_record = |step: &Step| step.action.target().is_some_and(|target| !target.records.is_empty());
    let saves_in_record = workflow.steps.iter().any(|step| step.write.is_some() && is_in_record(step));
    if saves_in_record || workflow.saves_to_record(0) {
        let message = format!(
            "Every row would change the record that you changed, because nothing that you typed or clicked shows \
             the row's {}. Is that what you want?",
            cell.column
        );
        workflow.notes.push(Note { kind: NoteKind::SameRecord, step: pinned.step, message });
    }
}

pub fn decide(workflow: &mut Workflow, is_meant: bool) {
    workflow.notes.retain(|note| note.kind != NoteKind::SameRecord);
    if !is_meant {
        let (id, task) = (next_id(workflow), "opening one record for every row".to_owned());
        let message =
            "No row will run. Teach the task again, and begin by searching for the row's record.".to_owned();
        workflow.steps.insert(0, Step::new(id, Action::Person { task }));
        workflow.notes.push(Note { kind: NoteKind::Unrecordable, step: Some(id), message });
    }
}
