//! Finds the menus, tabs and collapsed sections that hide controls.

use mimic_shared::heal::meaning::names_menu;
use web_sys::Element;

use crate::dom;
use crate::page::{describe, names};

const CLOSED: &str = "details:not([open])>summary,[aria-expanded=false]:not([role=combobox],input,select),[role=tab]:not([aria-selected=true]),\
    [aria-haspopup=menu]:not([aria-expanded=true]),[aria-haspopup=true]:not([aria-expanded=true],[role=combobox])";

/// Whether pressing it would neither send a form nor leave the page.
fn stays(element: &Element) -> bool {
    let submits = dom::is(element, describe::SUBMITS)
        && describe::form_of(element).is_some()
        && !dom::is(element, CLOSED);
    !submits && !dom::is(element, "a[href]:not([href^='#'],[href^='javascript:'],[href=''],[role=tab])")
}

/// Whether its markup or its name says that it opens something.
pub fn is_closed(element: &Element) -> bool {
    (dom::is(element, CLOSED)
        || (names_menu(&names::name(element))
            && !dom::is(element, "[aria-expanded=true],details[open]>summary")))
        && stays(element)
}

/// The control that opens this hidden part of the page.
fn of_part(part: &Element) -> Option<Element> {
    if let Some(details) = part.parent_element().filter(|outer| dom::is(outer, "details:not([open])")) {
        return dom::first(&details, ":scope>summary");
    }
    let id = part.id();
    let refers = |control: &Element| {
        ["aria-controls", "aria-owns", "popovertarget", "href", "data-target", "data-bs-target"].iter().any(
            |name| {
                dom::attribute(control, name)
                    .split_whitespace()
                    .any(|named| named.trim_start_matches('#') == id)
            },
        )
    };
    let by_reference = || {
        dom::all(
            &dom::body(),
            "[aria-controls],[aria-owns],[popovertarget],[href^='#'],[data-target],[data-bs-target]",
        )
        .take(500)
        .find(|control| !id.is_empty() && refers(control))
    };
    let by_label = || {
        crate::dom::shadow::by_id(part, &dom::attribute(part, "aria-labelledby"))
            .filter(|label| dom::is(label, describe::PRESSABLE))
    };
    // A hidden dialog, or the next page of a form, also has a button before it.
    let by_place = || {
        let before =
            std::iter::successors(part.previous_element_sibling(), Element::previous_element_sibling)
                .take(8)
                .find(|other| dom::visible(other) || dom::is(other, describe::PRESSABLE))?;
        let mut pressed = std::iter::once(before.clone())
            .chain(dom::all(&before, "*"))
            .filter(|inner| dom::is(inner, describe::PRESSABLE));
        pressed.next().filter(|_| {
            pressed.next().is_none()
                && !dom::has(&before, names::FORM_FIELDS)
                && !dom::is(part, describe::DIALOGS)
        })
    };
    by_reference().or_else(by_label).or_else(by_place).filter(stays)
}

/// What to press next to bring a hidden control into view.
pub fn of(hidden: &Element) -> Option<Element> {
    let outermost = dom::lineage(hidden).take_while(|outer| !dom::visible(outer)).last()?;
    of_part(&outermost).filter(dom::visible)
}
