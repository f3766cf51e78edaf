//! Turns a demonstration into a workflow, with no model and no I/O.
//!
//! `edit` applies one change that a person makes, and `source` makes a workflow again from all of them.

pub mod amounts;
mod bind;
mod binder;
mod building;
mod carried;
pub mod dates;
pub mod days;
mod defaults;
mod demonstration;
mod derived;
pub mod diff;
mod draft;
pub mod edit;
mod effects;
mod headings;
mod hints;
mod language;
mod last_act;
mod lines;
mod merge;
pub mod overwriting;
mod own_name;
mod own_text;
mod pages;
pub mod proposals;
pub mod questions;
mod readings;
pub mod record;
mod repeats;
mod reread;
pub mod reversal;
mod same_record;
mod saves;
pub mod secrets;
pub mod sentence;
mod shape;
mod shown;
mod site_values;
pub mod source;
mod spelling;
mod table;
mod tabs;
mod target;
#[cfg(test)]
mod tests;
mod ticks;
mod timeline;
mod traffic;
mod undo;
mod which_row;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use mimic_judge::verdict::Verdict;
use mimic_redact::Redactor;
use mimic_shared::date::Date;
use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::template::{Template, Values};
use mimic_shared::trace::{Gesture, Snapshot};
use mimic_shared::wording;
use mimic_shared::workflow::{
    Action, Address, Check, Each, Finished, Input, Note, NoteKind, StepId, Workflow,
};
use mimic_sheet::Sheet;
use serde::{Deserialize, Serialize};

use binder::Binder;
use days::Calendar;
pub use demonstration::Demonstration;
use draft::Draft;
use readings::{Field, Hints};
pub use shown::{Shown, shown};
pub use target::for_every_row;
use timeline::{Deed, Effects, Moment};
use traffic::Traffic;
pub use undo::{address_reached, undo};

/// Everything that a tab reported during a demonstration.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    /// The tab's address when the recording began.
    pub url: String,
    pub events: Vec<TabEvent>,
    /// The page when it ended.
    pub end: Snapshot,
    pub today: Option<Date>,
}

#[derive(Debug, Clone, Default)]
pub struct Compiled {
    pub workflow: Workflow,
    /// The demonstrated row with all its columns, or else the inputs' examples.
    pub values: Values,
    /// Its place in the sheet.
    pub row: Option<usize>,
    /// The rows of the demonstrated record, if it has lines.
    pub lines: Vec<Values>,
    /// Whether the site accepted the demonstration's writes, so that its row counts as done.
    pub wrote: bool,
    /// What to tell the user, besides the workflow's notes.
    pub messages: Vec<String>,
    /// What the page showed of each step's field.
    pub fields: BTreeMap<StepId, Field>,
}

fn moments(trace: &Trace) -> (Vec<Moment>, Effects) {
    let timeline = timeline::read(trace);
    (merge::merge(timeline.moments), timeline.idle)
}

pub fn compile(trace: &Trace, sheet: Option<&Sheet>) -> Result<Compiled> {
    Demonstration { trace: trace.clone(), sheet: sheet.cloned(), ..Demonstration::default() }.compile(&[])
}

/// Without its query, which may be good only once. Another site's sign-in page is no use without that.
fn sign_in_page(workflow: &Workflow, url: &str) -> Option<Address> {
    let (site, path) = mimic_shared::request::split_url(url.split('?').next()?);
    let origin = workflow.start.origin;
    (site == workflow.origins[origin] && path.starts_with('/')).then(|| Address { origin, path: path.into() })
}

/// The moments of the task, where its rows start, and the moments that sign in.
fn task(mut moments: Vec<Moment>) -> Result<(Vec<Moment>, String, Range<usize>)> {
    let first =
        moments.iter().position(|moment| matches!(moment.deed, Deed::Gesture(..) | Deed::Unrecordable(_)));
    // The address that the person asked for, which may have led to a sign-in page.
    let asked = first
        .and_then(|first| moments[first.checked_sub(1)?].effects.exchanges.first())
        .filter(|e| e.redirect.is_some())
        .map(|e| e.request.url.clone());
    moments.retain(|moment| !matches!(moment.deed, Deed::Outside));
    let moments = tabs::with_switches(tabs::of_the_task(moments));
    let home = moments
        .iter()
        .find(|moment| moment.tab == 0)
        .context("Nothing has been recorded yet. Do the task once in the tab, then save.")?;
    let sign_in = merge::sign_in(&moments).unwrap_or_default();
    // A sign-in page may send someone who is signed in anywhere, so rows start where it led.
    let start = match sign_in.clone().next() {
        Some(0) => moments[sign_in.end].url.clone(),
        _ => asked.filter(|_| wording::signs_in(&home.url)).unwrap_or_else(|| home.url.clone()),
    };
    ensure!(
        start.starts_with("http"),
        "The recording doesn't begin on a web page. Open the site, then record."
    );
    Ok((moments, start, sign_in))
}

/// For each moment, whether it sends a form of the task.
fn sends(moments: &[Moment], traffic: &[Traffic], sign_in: &Range<usize>) -> Vec<bool> {
    moments
        .iter()
        .zip(traffic)
        .enumerate()
        .map(|(index, (moment, traffic))| {
            moment.presses()
                && index >= sign_in.end
                && (traffic.is_write || wording::continues(&moment.wording()))
        })
        .collect()
}

/// Adds the check, the hazards and any doubt about the demonstration's save. Says whether the site accepted one.
fn note_outcome(
    draft: &mut Draft,
    (moments, traffic): (&[Moment], &[Traffic]),
    idle: &Effects,
    end: &Snapshot,
    cells: &Values,
) -> bool {
    let last_write = traffic.iter().rposition(|traffic| traffic.is_write);
    if let Some(surely) = last_write.and_then(|index| reread::was_fetched_again(&traffic[index..])) {
        draft.workflow.check = reread::check(draft, end).map(|check| Check { remembered: !surely, ..check });
    }
    saves::note_hazards(&mut draft.workflow, moments, traffic, end);
    let is_seen = draft.workflow.check.as_ref().is_some_and(|check| !check.remembered);
    let verdict = saves::verdict(moments, traffic, idle, cells);
    let refused = matches!(verdict, Some(Verdict::Refused(_)));
    let question = verdict.filter(|_| refused || !is_seen).as_ref().and_then(saves::open_question);
    draft.workflow.notes.extend(question.or_else(|| saves::unsent_form(moments, traffic)));
    last_write.is_some() && !refused
}

fn compile_task(shown: &Demonstration, origins: &[String]) -> Result<Compiled> {
    let (trace, sheet, secret_cells) = (&shown.trace, shown.sheet.as_ref(), &shown.secret_cells);
    let trace = &secrets::conceal(trace, sheet);
    let (moments, idle) = moments(trace);
    let mut messages = Vec::new();
    if moments.iter().any(|moment| matches!(moment.deed, Deed::Outside)) {
        messages
            .push("What you did on the browser's own pages can't be recorded, and is left out.".to_owned());
    }
    let (mut moments, start, mut sign_in) = task(moments)?;
    let found = sheet.and_then(|sheet| {
        let place = which_row::in_sheet(sheet, &moments, &start, &trace.end).map(|(index, _)| index);
        Some((sheet, place.or_else(|| secrets::row_of(sheet, secret_cells))?))
    });
    let mut seed = Workflow { origins: origins.to_vec(), ..Workflow::default() };
    let mut lines = Vec::new();
    let (row, values, invented) = if let Some((sheet, index)) = found {
        let lines::Folded { moments: folded, mut row, group } = lines::fold(moments, sheet, index);
        // What is copied from a cell is that cell.
        moments = folded;
        moments.retain(|moment| !matches!(moment.gesture(), Some(Gesture::Read { keep: None, text, .. }) if !row.whole(text, "").is_empty()));
        sign_in = merge::sign_in(&moments).unwrap_or_default();
        if let Some(lines::Group { column, rows, shown: entered }) = group {
            if entered < rows.len() {
                messages.push(format!(
                    "You entered {entered} of that record's {} lines. It counts as done, so add the others \
                     yourself.",
                    rows.len()
                ));
            }
            lines = rows.into_iter().map(|row| which_row::row_at(sheet, row).values()).collect();
            seed.group_by = Some(column);
        }
        if shown.from_page {
            seed.finished = table::without_marks(&mut row, &moments, &trace.end);
        }
        let mut values = which_row::row_at(sheet, index).values();
        seed.notes = secrets::add_cells(&mut row, &mut values, &moments);
        (row, values, None)
    } else {
        let (row, typed) = which_row::invent(&moments, trace.today, |index| sign_in.contains(&index));
        (row.clone(), row.values(), Some(typed))
    };
    let draw_up = |moments: &[Moment], traffic: &[Traffic], hints: Hints| {
        let binder = Binder::new(row.clone(), Calendar::new(trace.today));
        let mut draft = Draft::new(seed.clone(), binder.of_task(invented.clone(), sign_in.clone(), hints));
        draft.workflow.start = draft.address(&start, None);
        draft.workflow.notes.iter_mut().for_each(|note| note.step = None);
        for (index, traffic) in traffic.iter().enumerate() {
            draft.add(moments, index, traffic);
        }
        draft
    };
    let (mut doubts, mut hints) = (Vec::new(), Hints::default());
    if found.is_some() {
        let traffic = traffic::classify(&moments, &idle, &sign_in);
        let draft = draw_up(&moments, &traffic, hints);
        let spare = defaults::spare(&draft);
        doubts = defaults::doubtful_keys(&draft, &moments);
        let sends = sends(&moments, &traffic, &sign_in);
        moments = defaults::fill_in(moments, spare, |index| sends[index]);
        hints = hints::of(&draft, &moments, shown);
        let sends = self::sends(&moments, &traffic::classify(&moments, &idle, &sign_in), &sign_in);
        moments = defaults::complete_dates(moments, &draft.binder.row, &hints, |index| sends[index]);
    }
    let traffic = traffic::classify(&moments, &idle, &sign_in);
    let mut draft = draw_up(&moments, &traffic, hints);
    let wrote = note_outcome(&mut draft, (&moments, &traffic), &idle, &trace.end, &row.values());
    secrets::name_fixed(&mut draft.workflow);
    secrets::bind_columns(&mut draft, &moments, secret_cells);
    let mut workflow = finish(&draft)?;
    workflow.notes.extend(doubts);
    workflow.sign_in_page = sign_in.contains(&0).then(|| sign_in_page(&workflow, &moments[0].url)).flatten();
    if let Some(sheet) = sheet {
        same_record::doubt(&mut workflow, sheet, draft.picks_one_record);
    }
    secrets::mark_private(&mut workflow, &draft.binder.row.values(), &values, &moments);
    if sheet.is_some() && found.is_none() {
        let message = "No row of the sheet fits what you did, so the workflow was saved as if there were no \
                       sheet. Teach it again with the values of one row.";
        workflow.notes.insert(0, Note { kind: NoteKind::NoRowFits, step: None, message: message.to_owned() });
    }
    // A cell that was typed otherwise than the sheet has it was done as typed.
    let retyped = draft
        .binder
        .of_record(&draft.workflow)
        .values()
        .into_iter()
        .filter(|(column, _)| values.contains_key(column) && lines.is_empty());
    let values = values.clone().into_iter().chain(retyped).collect();
    let row = found.map(|(_, index)| index);
    Ok(Compiled { workflow, values, row, lines, wrote, messages, fields: draft.fields })
}

/// The steps of an unfinished recording, with nothing bound.
pub fn so_far(trace: &Trace) -> Vec<Action> {
    let moments = tabs::with_switches(moments(trace).0);
    let mut draft = Draft::default();
    for index in 0..moments.len() {
        draft.add(&moments, index, &Traffic::default());
    }
    draft.workflow.steps.into_iter().map(|step| step.action).collect()
}

/// Lists the inputs that the steps use, and points out what they leave out.
fn finish(draft: &Draft) -> Result<Workflow> {
    let mut workflow = draft.workflow.clone();
    headings::generalise(&mut workflow, draft);
    draft.binder.derived.expand(&mut workflow);
    let mut used = building::used(&workflow);
    used.extend(workflow.group_by.clone());
    used.extend(workflow.steps.iter().filter_map(|step| {
        if let Some(Each::Value(input)) = &step.each { Some(input.clone()) } else { None }
    }));
    let cells = draft.binder.row.cells.iter().filter(|cell| {
        !cell.is_derived && draft.workflow.inputs.iter().all(|input| input.name != cell.column)
    });
    let (inputs, unused): (Vec<_>, Vec<_>) = cells.partition(|cell| used.contains(&cell.column));
    let example = |text: &String| {
        if !draft.binder.has_sheet_row() && Redactor::default().spans(text).is_empty() {
            text.clone()
        } else {
            String::new()
        }
    };
    workflow.inputs.splice(
        ..0,
        inputs.iter().map(|cell| Input {
            name: cell.column.clone(),
            example: example(&cell.text),
            ..Input::default()
        }),
    );
    for cell in &inputs {
        crate::dates::learn(&mut workflow, &cell.column, &cell.text, &cell.others);
        amounts::learn(&mut workflow, cell);
    }
    let has_secret = !workflow.account_inputs().is_empty();
    let mut note = |kind, message| workflow.notes.push(Note { kind, step: None, message });
    for cell in unused
        .iter()
        .filter(|cell| draft.binder.has_sheet_row() && !(has_secret && wording::asks_secret(&cell.column)))
    {
        note(NoteKind::UnusedColumn, self::unused(&cell.column));
    }
    if let Some(column) = &draft.workflow.group_by {
        note(
            NoteKind::Varies,
            format!("Rows with the same {column} are the lines of one record, which is saved once."),
        );
    }
    if let Some(Finished { column, value }) = &draft.workflow.finished {
        let shows = if value.is_empty() { "is filled in".to_owned() } else { format!("is \"{value}\"") };
        note(NoteKind::Varies, format!("A row whose {column} {shows} counts as done."));
    }
    workflow.notes.extend(no_check(&workflow));

    workflow.validate().map_err(|problem| anyhow!("The recording can't be saved: {problem}."))?;
    Ok(workflow)
}

/// A page's words, for any row in place of the one with these cells. With `counts`, its other numbers may vary.
pub fn wording_for_every_row(text: &str, cells: &Values, counts: bool) -> Template {
    bind::Row::from_values(cells).wording(text, counts)
}

/// Whether a line of a record shows the cell, in any of its spellings, and nothing that could be more of it.
pub fn shows_cell(line: &str, column: &str, cell: &str) -> bool {
    let row = bind::Row { cells: vec![spelling::Cell::new(column, cell)] };
    row.line(line, column).is_some_and(|line| !line.wordy)
}

pub fn unused(column: &str) -> String {
    format!("The column {column} is not used.")
}

/// The note for a workflow that never looks at what it saved.
pub fn no_check(workflow: &Workflow) -> Option<Note> {
    let message = "Mimic will take the site's word that each row was saved. Add a check, and it will look \
                   at the saved record too.";
    (workflow.writes() && workflow.check.is_none()).then(|| Note {
        kind: NoteKind::NoCheck,
        step: None,
        message: message.to_owned(),
    })
}

/// The column that a note calls unused.
pub fn unused_in(note: &Note) -> Option<&str> {
    note.message
        .strip_prefix("The column ")?
        .strip_suffix(" is not used.")
        .filter(|_| note.kind == NoteKind::UnusedColumn)
}
