//! Ticks that a page draws itself: a box beside a hidden input, and a button that stays pressed.

use web_sys::Element;

use crate::dom;

const INPUTS: &str = "input[type=checkbox],input[type=radio]";
/// In pixels. A switch is the widest.
const LARGEST_BOX: f64 = 80.0;

/// The tick that a click on `hit` may set with no input event to say so.
pub fn behind(hit: &Element, control: &Element) -> Option<Element> {
    if dom::is(control, "[aria-pressed]") {
        return Some(control.clone());
    }
    let is_drawn_at_hit = |tick: &Element| drawn_box(tick).is_some_and(|drawn| dom::contains(&drawn, hit));
    dom::lineage(hit).skip(1).take(4).find_map(|holder| dom::first(&holder, INPUTS)).filter(is_drawn_at_hit)
}

/// The small box that stands next to an input which can't be seen, or next to its wrapper.
pub fn drawn_box(tick: &Element) -> Option<Element> {
    let size = |element: &Element| {
        let rect = element.get_bounding_client_rect();
        rect.width().max(rect.height())
    };
    let is_unseen = |part: &Element| size(part) <= 2.0 || dom::style(part, "opacity") == "0";
    let is_box = |other: &Element| {
        (4.0..=LARGEST_BOX).contains(&size(other))
            && !dom::is(other, "a,button,input")
            && !dom::has(other, "input")
    };
    let hidden = dom::lineage(tick).take(2).filter(|part| dom::is(tick, INPUTS) && is_unseen(part));
    hidden
        .flat_map(|part| [part.next_element_sibling(), part.previous_element_sibling()])
        .flatten()
        .find(is_box)
}
