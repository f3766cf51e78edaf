//! Finds the banner that covers a control, or the notice that stands in for a page.

use mimic_shared::heal::notice::goes_on;
use mimic_shared::protocol::survey::Obstacle;
use mimic_shared::text::{clip, tidy};
use web_sys::Element;

use crate::dom::{self, handles};
use crate::heal::{candidates, surroundings};
use crate::page::{describe, names, state};

/// More than this is a page of its own.
const MAX_TEXT: usize = 3000;

fn buttons(region: &Element) -> Vec<Element> {
    dom::all(region, describe::PRESSABLE)
        .chain(surroundings::plain_buttons(region))
        .filter(dom::visible)
        .take(20)
        .collect()
}

fn described(region: &Element, covers: bool) -> Option<Obstacle> {
    let text = tidy(&state::text(region));
    // Closing it would throw away what the row has entered.
    let is_the_tasks = dom::all(region, names::FORM_FIELDS).any(|field| handles::was_entered(&field));
    (text.len() <= MAX_TEXT && !is_the_tasks).then(|| Obstacle {
        text: clip(&text, MAX_TEXT),
        buttons: buttons(region).iter().map(candidates::bare).collect(),
        covers,
    })
}

pub fn over(control: &Element) -> Option<Obstacle> {
    let is_apart = |layer: &Element| dom::visible(layer) && !dom::contains(layer, control);
    let modal = dom::all(&dom::body(), ":modal").filter(is_apart).last();
    let rect = control.get_bounding_client_rect();
    let hit = dom::hit(rect.left() + rect.width() / 2.0, rect.top() + rect.height() / 2.0).filter(is_apart);
    let floats = |layer: &Element| {
        dom::is(layer, describe::DIALOGS)
            || matches!(&*dom::style(layer, "position"), "fixed" | "absolute" | "sticky")
    };
    let layer = modal.or_else(|| dom::lineage(&hit?).take_while(is_apart).filter(floats).last())?;
    // A backdrop is often the dialog's sibling.
    let beside = || {
        let siblings = [layer.next_element_sibling(), layer.previous_element_sibling()]
            .into_iter()
            .flatten()
            .filter(floats);
        dom::all(&dom::body(), describe::DIALOGS)
            .chain(siblings)
            .find(|dialog| is_apart(dialog) && !buttons(dialog).is_empty())
    };
    described(&if buttons(&layer).is_empty() { beside()? } else { layer }, true)
}

/// A few sentences and a way on, with nothing to fill in.
pub fn in_place_of_page() -> Option<Obstacle> {
    let shown = dom::all(&dom::body(), describe::PRESSABLE).take(500).filter(|button| {
        dom::closest(button, "nav,header,footer,aside,tbody").is_none() && dom::visible(button)
    });
    shown.filter(|button| goes_on(&names::name(button))).take(3).find_map(|button| {
        let around = || dom::lineage(&button).skip(1).take(4);
        let says_more = |outer: &Element| dom::text(outer).len() > dom::text(&button).len() + 20;
        let region =
            around().find(|outer| dom::has(outer, "h1,h2,h3")).or_else(|| around().find(says_more))?;
        let has_fields = dom::all(&region, names::FORM_FIELDS).any(|field| describe::is_shown(&field));
        described(&region, false)
            .filter(|notice| !has_fields && notice.buttons.len() <= 4 && !dom::has(&region, "table,dl"))
    })
}
