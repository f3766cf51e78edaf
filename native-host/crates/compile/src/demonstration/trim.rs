//! Leaves out of a demonstration what no compiler needs: single keystrokes, and most of the sheet.

use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::protocol::page::{Handle, PageEvent};
use mimic_shared::trace::Gesture;
use mimic_sheet::Sheet;

use super::Demonstration;
use crate::{Trace, moments, which_row};

/// The first rows show how each column is written, and those around the demonstrated one may be its lines.
const FIRST_ROWS: usize = 10;
const ROWS_BEFORE: usize = 10;
const ROWS_FROM: usize = 20;
pub const SAMPLE_ROWS: usize = FIRST_ROWS + ROWS_BEFORE + ROWS_FROM;

/// The row that a demonstration of a step or a check was about.
pub fn likeliest_row(Demonstration { trace, sheet, .. }: &Demonstration) -> Option<usize> {
    let sheet = sheet.as_ref()?;
    let entered = which_row::in_sheet(sheet, &moments(trace).0, &trace.url, &trace.end);
    entered.map(|(place, _)| place).or_else(|| which_row::on_page(sheet, &trace.end).first().copied())
}

pub fn sample(sheet: &Sheet, row: Option<usize>) -> Sheet {
    let around = row.map_or(0..0, |row| row.saturating_sub(ROWS_BEFORE)..row + ROWS_FROM);
    let rows =
        sheet.rows.iter().enumerate().filter(|(place, _)| *place < FIRST_ROWS || around.contains(place));
    Sheet { columns: sheet.columns.clone(), rows: rows.map(|(_, row)| row.clone()).collect() }
}

/// Also drops the events that name a file on this machine, or that only steer a run.
pub fn trace(mut trace: Trace) -> Trace {
    let mut events = Vec::new();
    for event in trace.events {
        let is_kept = match &event {
            TabEvent::Page { page: PageEvent::Retyped { element, value, .. } } => {
                retype(&mut events, *element, value)
            }
            TabEvent::Downloaded { .. } | TabEvent::Held { .. } | TabEvent::Other => false,
            _ => true,
        };
        events.extend(is_kept.then_some(event));
    }
    trace.events = events;
    trace
}

/// Gives the field's latest typing its new value, and forgets the earlier ones. A half-typed or mistyped secret
/// is one that no redactor knows. Says whether there was such a typing.
fn retype(events: &mut Vec<TabEvent>, field: Handle, latest: &str) -> bool {
    for place in (0..events.len()).rev() {
        let TabEvent::Page { page } = &mut events[place] else { continue };
        match page {
            PageEvent::Retyped { element, .. } if *element == field => drop(events.remove(place)),
            PageEvent::Acted { gesture: Gesture::Type { value }, sighting, .. }
                if sighting.element == field =>
            {
                if let Some(held) = &mut sighting.held {
                    held.replaced |= value.trim().is_empty();
                }
                latest.clone_into(value);
                return true;
            }
            _ => {}
        }
    }
    false
}
