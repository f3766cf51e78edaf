//! Turns a demonstration into a workflow, with no model and no I/O.

mod added_check;
mod bind;
mod defaults;
mod draft;
mod effects;
mod merge;
mod reread;
mod shape;
mod spelling;
mod target;
#[cfg(test)]
mod tests;
mod timeline;
mod traffic;
mod values;
mod which_row;

use anyhow::{Context, Result, anyhow, ensure};
use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::template::Values;
use mimic_shared::trace::Snapshot;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Check, Input, Note, NoteKind, Workflow};

use crate::sheet::Sheet;
pub use added_check::add_check;
use draft::Draft;
pub use target::for_every_row;
use timeline::{Deed, Effects, Moment};
use traffic::Traffic;

/// Everything that a tab reported during a demonstration.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// The tab's address when the recording began.
    pub url: String,
    pub events: Vec<TabEvent>,
    /// The page when it ended.
    pub end: Snapshot,
}

#[derive(Debug, Clone)]
pub struct Compiled {
    pub workflow: Workflow,
    /// The demonstrated row with all its columns, or else the inputs' examples.
    pub values: Values,
    /// Whether the site accepted the demonstration's writes, so that its row counts as done.
    pub wrote: bool,
    /// What to tell the user, besides the workflow's notes.
    pub messages: Vec<String>,
}

fn moments(trace: &Trace) -> (Vec<Moment>, Effects) {
    let timeline = timeline::read(trace);
    (merge::merge(timeline.moments), timeline.idle)
}

pub fn compile(trace: &Trace, sheet: Option<&Sheet>) -> Result<Compiled> {
    let (mut moments, idle) = moments(trace);
    let first =
        moments.iter().position(|moment| matches!(moment.deed, Deed::Gesture(..) | Deed::Unrecordable(_)));
    let first = first.context("Nothing has been recorded yet. Do the task once in the tab, then save.")?;
    // The address that the person asked for, which may have led to a sign-in page.
    let asked = first
        .checked_sub(1)
        .and_then(|index| moments[index].effects.exchanges.first())
        .filter(|e| e.redirect.is_some())
        .map(|e| e.request.url.clone());
    moments.drain(..first);
    let sign_in = merge::sign_in(&moments).unwrap_or_default();
    // A sign-in page may send someone who is signed in anywhere, so rows start where it led.
    let start = match sign_in.clone().next() {
        Some(0) => moments[sign_in.end].url.clone(),
        _ => asked.filter(|_| wording::signs_in(&moments[0].url)).unwrap_or_else(|| moments[0].url.clone()),
    };
    ensure!(
        start.starts_with("http"),
        "The recording doesn't begin on a web page. Open the site, then record."
    );

    let found = sheet.and_then(|sheet| which_row::in_sheet(sheet, &moments, &start, &trace.end));
    let mut messages = Vec::new();
    let (row, invented) = if let Some((sheet, (index, row))) = sheet.zip(found.clone()) {
        messages.push(format!(
            "You demonstrated row {} of the sheet, counting as a spreadsheet does.",
            sheet.rows[index].line
        ));
        (row, None)
    } else {
        let (row, typed) = which_row::invent(&moments, |index| sign_in.contains(&index));
        (row, Some(typed))
    };
    let draw_up = |moments: &[Moment], traffic: &[Traffic]| {
        let mut draft = Draft::new(Workflow::default(), row.clone(), invented.clone(), sign_in.clone());
        draft.workflow.start = draft.address(&start);
        draft.workflow.notes.iter_mut().for_each(|note| note.step = None);
        for (index, traffic) in traffic.iter().enumerate() {
            draft.add(moments, index, traffic);
        }
        draft
    };
    if found.is_some() {
        let traffic = traffic::classify(&moments, &idle, &sign_in);
        let spare = defaults::spare(&draw_up(&moments, &traffic));
        let sends: Vec<bool> = moments
            .iter()
            .zip(&traffic)
            .enumerate()
            .map(|(index, (moment, traffic))| {
                moment.presses()
                    && index >= sign_in.end
                    && (traffic.is_write || wording::continues(&moment.wording()))
            })
            .collect();
        moments = defaults::fill_in(moments, spare, |index| sends[index]);
    }
    let traffic = traffic::classify(&moments, &idle, &sign_in);
    let mut draft = draw_up(&moments, &traffic);
    let last_write = traffic.iter().rposition(|traffic| traffic.is_write);
    if let Some(surely) = last_write.and_then(|index| reread::was_fetched_again(&traffic[index..])) {
        draft.workflow.check =
            reread::check(&draft, &trace.end).map(|check| Check { remembered: !surely, ..check });
    }
    let refused =
        (0..moments.len()).any(|index| traffic[index].is_write && merge::was_refused(&moments[index]));
    if refused {
        messages.push("The site seems to have refused your demonstration, so its row doesn't count as done. Teach it again with a row that the site accepts.".to_owned());
    }
    let mut workflow = finish(&draft)?;
    if sheet.is_some() && found.is_none() {
        let message = "No row of the sheet fits what you did, so the workflow was saved as if there were no sheet. Teach it again with the values of one row.";
        workflow.notes.insert(0, Note { kind: NoteKind::NoRowFits, step: None, message: message.to_owned() });
    }
    Ok(Compiled { workflow, values: draft.row.values(), wrote: last_write.is_some() && !refused, messages })
}

/// The steps of an unfinished recording, with nothing bound.
pub fn so_far(trace: &Trace) -> Vec<Action> {
    let (moments, _) = moments(trace);
    let mut draft = Draft::default();
    for index in 0..moments.len() {
        draft.add(&moments, index, &Traffic::default());
    }
    draft.workflow.steps.into_iter().map(|step| step.action).collect()
}

/// Lists the inputs that the steps use, and points out what they leave out.
fn finish(draft: &Draft) -> Result<Workflow> {
    let mut workflow = draft.workflow.clone();
    let used = draft.used();
    let (inputs, unused): (Vec<_>, Vec<_>) =
        draft.row.cells.iter().partition(|cell| used.contains(&cell.column));
    let example = |text: &String| if draft.invented.is_some() { text.clone() } else { String::new() };
    workflow.inputs.splice(
        ..0,
        inputs.iter().map(|cell| Input {
            name: cell.column.clone(),
            secret: false,
            example: example(&cell.text),
        }),
    );
    let mut note = |kind, message| workflow.notes.push(Note { kind, step: None, message });
    for cell in unused.iter().filter(|_| draft.invented.is_none()) {
        note(NoteKind::UnusedColumn, format!("The column {} is not used.", cell.column));
    }
    if draft.workflow.writes() && draft.workflow.check.is_none() {
        note(NoteKind::NoCheck, "Mimic will take the site's word that each row was saved. Add a check, and it will look at the saved record too.".to_owned());
    }
    workflow.validate().map_err(|problem| anyhow!("The recording can't be saved: {problem}."))?;
    Ok(workflow)
}
