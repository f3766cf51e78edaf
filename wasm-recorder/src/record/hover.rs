//! Notices when the pointer, merely by resting somewhere, brought a control into view.

use std::cell::RefCell;

use web_sys::Element;

use crate::dom;
use crate::page::describe;

/// How long a page may take to answer the pointer, in milliseconds.
const REACTION: f64 = 800.0;

#[derive(Default)]
struct Trail {
    /// What the pointer is over, and since when. A click or a key ends that, since it explains what follows.
    over: Option<(Element, f64)>,
    /// What appeared, what the pointer was over, and when it got there.
    revealed: Vec<(Element, Element, f64)>,
    /// Until when changes are put down to the last click or key.
    explained: f64,
}

thread_local! {
    static TRAIL: RefCell<Trail> = RefCell::default();
}

pub fn forget() {
    TRAIL.take();
}

pub fn moved_over(element: &Element, at: f64) {
    TRAIL.with_borrow_mut(|trail| trail.over = Some((element.clone(), at)));
}

pub fn acted(at: f64) {
    TRAIL.with_borrow_mut(|trail| (trail.over, trail.explained) = (None, at + REACTION / 4.0));
}

pub fn appeared(elements: &[Element], at: f64) {
    TRAIL.with_borrow_mut(|trail| {
        if let Some((over, since)) =
            trail.over.clone().filter(|(_, since)| at - since < REACTION && at > trail.explained)
        {
            trail.revealed.drain(..trail.revealed.len().saturating_sub(50));
            trail.revealed.extend(elements.iter().map(|element| (element.clone(), over.clone(), since)));
        }
    });
}

/// What had to be pointed at for `control` to be there, outermost first, and when.
pub fn triggers(control: &Element) -> Vec<(Element, f64)> {
    let revealed = TRAIL.with_borrow_mut(|trail| std::mem::take(&mut trail.revealed));
    let mut triggers: Vec<(Element, f64)> = Vec::new();
    let mut needed = control.clone();
    for (element, over, since) in revealed.iter().rev() {
        let (trigger, interactive) = describe::control_at(over);
        // A row's own actions are found by pointing at the row, which needs no step.
        let opens = interactive
            && trigger.is_connected()
            && !dom::contains(element, &trigger)
            && !dom::contains(&trigger, &needed);
        let is_menu = dom::lineage(&needed)
            .take_while(|inner| !dom::is(inner, "body"))
            .any(|inner| dom::style(&inner, "position") == "absolute" || dom::is(&inner, "[role=menu]"));
        if opens && is_menu && dom::contains(element, &needed) {
            needed = trigger.clone();
            triggers.insert(0, (trigger, *since));
        }
    }
    triggers
}
