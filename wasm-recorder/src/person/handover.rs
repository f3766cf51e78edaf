//! The page while a run waits for a person: with a control highlighted, pointed at, or watched.

use std::cell::RefCell;

use mimic_shared::protocol::survey::{Loan, Pointed};
use mimic_shared::workflow::Target;
use web_sys::{Element, Event, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::dom;
use crate::dom::handles::{self, Grounds};
use crate::find::locate;
use crate::heal::{candidates, surroundings};
use crate::page::describe;
use crate::person::pointing::{self, Sign};
use crate::record::capture;

thread_local! {
    static LOAN: RefCell<Option<Loan>> = const { RefCell::new(None) };
    static POINTED: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn is_showing() -> bool {
    LOAN.with_borrow(|loan| matches!(loan, Some(Loan::Show | Loan::Driven)))
}

pub fn lend(loan: Option<Loan>) {
    if LOAN.with_borrow(|now| *now == loan) {
        return;
    }
    if is_showing() {
        capture::settle_typing();
        capture::forget();
    }
    let marked = if let Some(Loan::Highlight { handle }) = loan {
        handles::get(handle).map(|(element, _)| element)
    } else {
        None
    };
    if let Some(marked) = &marked {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Center);
        marked.scroll_into_view_with_scroll_into_view_options(&options);
    }
    pointing::outline(marked.as_ref());
    POINTED.take();
    LOAN.set(loan);
}

/// Whether the event was the person's business, and not the run's.
pub fn intercepts(event: &Event) -> bool {
    match LOAN.with_borrow(Clone::clone) {
        Some(Loan::Point) => {
            if let Sign::Clicked(control) =
                pointing::intercept(event, |hit| describe::control_or_labelled(&hit))
            {
                POINTED.set(Some(control));
            }
        }
        Some(Loan::Show) => capture::observe(event),
        Some(Loan::Whole | Loan::Highlight { .. }) => crate::person::own_input::witness(event),
        None | Some(Loan::Driven) => return false,
    }
    true
}

/// A person may pick any control, but not another record's.
pub fn pointed(target: &Target, mut grounds: Grounds) -> Option<Pointed> {
    let element = POINTED.take()?;
    let is_inside =
        locate::enter_records(target, &mut grounds).is_ok_and(|scope| dom::contains(&scope, &element));
    let mut control = describe::describe(&element);
    let twins: Vec<Element> = surroundings::of_kind(&dom::body(), &control)
        .take(400)
        .filter(|other| {
            describe::is_shown(other)
                && crate::page::names::name(other) == control.name.to_string()
                && describe::describe(other) == control
        })
        .collect();
    let is_listed = target.records.is_empty()
        && (dom::closest(&element, surroundings::LISTS).is_some()
            || (twins.len() > 1
                && dom::lineage(&element)
                    .skip(1)
                    .take(4)
                    .any(|outer| crate::page::repetition::is_listed(&outer))));
    if target.records.is_empty() && twins.len() > 1 {
        control.twin = twins.iter().position(|twin| *twin == element).map(|place| (place, twins.len()));
    }
    let candidate =
        candidates::candidate(target, &element, control, &grounds).ok().filter(|_| is_inside && !is_listed);
    Some(candidate.map_or_else(
        || Pointed::Unfit("That may belong to another record than this row's.".to_owned()),
        |candidate| Pointed::Control(Box::new(candidate)),
    ))
}
