//! Takes the last step out of an unfinished recording.

use mimic_shared::protocol::browser::TabEvent;
use mimic_shared::protocol::page::PageEvent;

use super::{Trace, moments, so_far};

/// A switch of tabs has none here, since the person is still in that tab.
fn time_of(event: &TabEvent) -> Option<f64> {
    match event {
        TabEvent::Navigated { at, .. }
        | TabEvent::Requested { at, .. }
        | TabEvent::Answer { at, .. }
        | TabEvent::Body { at, .. }
        | TabEvent::Opened { at }
        | TabEvent::Heading { at, .. }
        | TabEvent::ShowsFile { at, .. }
        | TabEvent::Download { at, .. }
        | TabEvent::Page {
            page:
                PageEvent::Acted { at, .. }
                | PageEvent::Retyped { at, .. }
                | PageEvent::Appeared { at, .. }
                | PageEvent::Cleared { at }
                | PageEvent::Unrecordable { at, .. },
        } => Some(*at),
        _ => None,
    }
}

/// Also forgets all that the step set off.
pub fn undo(trace: &mut Trace) {
    let steps = so_far(trace).len();
    while let Some(last) = moments(trace).0.pop().filter(|_| so_far(trace).len() >= steps) {
        let before = trace.events.len();
        trace.events.retain(|event| time_of(event).is_none_or(|at| at < last.at));
        if trace.events.len() == before {
            return;
        }
    }
}

/// Where the steps so far lead.
pub fn address_reached(trace: &Trace) -> &str {
    let last = trace.events.iter().rev().find_map(|event| match event {
        TabEvent::Navigated { url, .. } | TabEvent::Switched { url, .. } => Some(url),
        _ => None,
    });
    last.unwrap_or(&trace.url)
}
