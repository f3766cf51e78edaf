//! Adds a recording of how to look at the saved record to the workflow that saves it.

use anyhow::{Context, Result, anyhow, ensure};
use mimic_shared::template::Values;
use mimic_shared::workflow::{Check, NoteKind, Workflow};
use mimic_sheet::Sheet;

use crate::bind::Row;
use crate::binder::Binder;
use crate::days::Calendar;
use crate::draft::Draft;
use crate::timeline::{Deed, Effects, Moment};
use crate::traffic::{self, Traffic};
use crate::{Compiled, Trace, reread, which_row};

pub fn add_check(trace: &Trace, base: &Workflow, sheet: Option<&Sheet>) -> Result<Compiled> {
    ensure!(base.writes(), "This workflow changes nothing on the site, so there is nothing to check.");
    let (mut moments, idle) = crate::moments(trace);
    let last = moments.last().map(|moment| moment.tab);
    moments.retain(|moment| Some(moment.tab) == last && !matches!(moment.deed, Deed::Outside));
    // The recording may have begun anywhere, so each row goes there first.
    if let Some(first) = moments.first().filter(|first| !matches!(first.deed, Deed::Open(_))) {
        let open =
            Moment { deed: Deed::Open(first.url.clone()), effects: Effects::default(), ..first.clone() };
        moments.retain(|moment| !matches!(moment.deed, Deed::Reload));
        moments.insert(0, open);
    }
    let mut traffic = traffic::classify_part(&moments, &idle);
    ensure!(
        !moments.is_empty(),
        "Nothing has been recorded yet. Open or reload the page that shows the saved record, then save."
    );
    ensure!(
        traffic.iter().all(|traffic| traffic.writes.is_empty()),
        "A check only looks, but this recording changed something on the site. Discard it and record again."
    );
    for traffic in &mut traffic {
        traffic.is_write = false;
    }
    let rows = rows(base, sheet, &moments, trace);
    ensure!(
        !rows.is_empty(),
        "Mimic can't tell which row you looked at. Add the sheet that the workflow runs on."
    );
    let checked = rows.into_iter().filter_map(|row| with_check(base, row, &moments, &traffic, trace));
    let breadth =
        |check: &Check| check.fields.len() + check.item.iter().map(|item| item.fields.len()).sum::<usize>();
    let draft = checked.min_by_key(|draft| std::cmp::Reverse(draft.workflow.check.as_ref().map(breadth)));
    let Draft { workflow, binder, .. } = draft.context(
        "This page doesn't show what the workflow saved for any row. Go on to a page that does, then save.",
    )?;
    workflow.validate().map_err(|problem| anyhow!("The recording can't be saved: {problem}."))?;
    Ok(Compiled { workflow, values: binder.row.values(), ..Compiled::default() })
}

/// The rows that may have been looked at, with their cells named as the workflow names them.
fn rows(base: &Workflow, sheet: Option<&Sheet>, moments: &[Moment], trace: &Trace) -> Vec<Row> {
    let Some(sheet) = sheet else {
        let examples = base.inputs.iter().filter(|input| !input.example.is_empty());
        let examples: Values = examples.map(|input| (input.name.clone(), input.example.clone())).collect();
        return (examples.len() == base.columns().count())
            .then(|| Row::from_values(&examples))
            .into_iter()
            .collect();
    };
    let rows = match which_row::in_sheet(sheet, moments, "", &trace.end) {
        Some((_, row)) => vec![row],
        None => which_row::on_page(sheet, &trace.end)
            .into_iter()
            .map(|index| which_row::row_at(sheet, index))
            .collect(),
    };
    let renamed = |row: Row| {
        let cell = |input: &str| {
            Some(crate::spelling::Cell {
                column: input.to_owned(),
                ..row.cells[sheet.column(input)?].clone()
            })
        };
        Some(Row { cells: base.columns().map(cell).collect::<Option<_>>()? })
    };
    rows.into_iter().filter_map(renamed).collect()
}

fn with_check(
    base: &Workflow,
    row: Row,
    moments: &[Moment],
    traffic: &[Traffic],
    trace: &Trace,
) -> Option<Draft> {
    let mut draft = Draft::new(base.clone(), Binder::new(row, Calendar::new(trace.today)));
    // The steps of an earlier check give way to these.
    let kept = &base.steps[..=base.steps.iter().rposition(|step| step.write.is_some())?];
    draft.workflow.steps.truncate(kept.len());
    draft.workflow.notes.retain(|note| {
        note.kind != NoteKind::NoCheck && note.step.is_none_or(|id| kept.iter().any(|step| step.id == id))
    });
    for (index, traffic) in traffic.iter().enumerate() {
        draft.add(moments, index, traffic);
    }
    draft.workflow.check = Some(reread::check(&draft, &trace.end)?);
    Some(draft)
}
