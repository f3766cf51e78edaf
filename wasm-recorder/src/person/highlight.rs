//! Shows a person which element a step is about. No row is in hand, so any record will do.

use mimic_shared::template::Values;
use mimic_shared::workflow::Target;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::dom;
use crate::find::{locate, records, text_targets};
use crate::page::{describe, names};
use crate::person::pointing;

const MOST: usize = 400;

fn control_in(scope: &Element, target: &Target) -> Option<Element> {
    let wanted = &target.control;
    if wanted.is_spot() {
        return text_targets::like(scope, wanted).into_iter().next().map(|(element, _)| element);
    }
    let controls = locate::controls_in(scope, &describe::selector(wanted), target);
    let mut alike = locate::resembling(&controls, wanted, &Values::new());
    // A name that is nothing but a cell fits any control, so it must be of the same make too.
    let fits = |element: &Element| {
        wanted.name.is_bound()
            && describe::is_shown(element)
            && wanted.name.fits(&names::name(element))
            && (!wanted.name.wording().is_empty()
                || !target.records.is_empty()
                || (dom::classes(element) == wanted.classes
                    && describe::describe(element).role == wanted.role))
    };
    alike.extend(controls.into_iter().take(MOST).find(fits));
    alike.into_iter().take(MOST).rev().max_by_key(|element| {
        let control = describe::describe(element);
        (wanted.shared_attributes(&control), wanted.is_in_place(&control, &Values::new()))
    })
}

pub fn show(target: &Target) -> bool {
    if target.control.in_shadow {
        crate::dom::shadow::enter();
    }
    let found = match target.records.last() {
        Some(key) => dom::all(&dom::body(), &records::selector(&key.shape))
            .take(MOST)
            .find_map(|item| control_in(&item, target)),
        None => control_in(&dom::body(), target),
    };
    if let Some(element) = &found {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
    pointing::outline(found.as_ref());
    found.is_some()
}
