//! Measures where a control stands, and notes what stands around it.

use mimic_shared::control::Control;
use mimic_shared::heal::surroundings::{Digests, Surroundings, mention};
use mimic_shared::text::{same_label, words};
use web_sys::Element;

use crate::dom;
use crate::page::{describe, names, state};

/// A control in one of these belongs to a record. The first spares a search of the whole table.
pub const LISTS: &str = "thead~tbody,table:has(thead) tbody,[role=grid],article";
const MAX_OTHERS: usize = 120;

/// What can be pressed though nothing in its markup says so.
pub fn plain_buttons(region: &Element) -> impl Iterator<Item = Element> + use<> {
    dom::all(region, "div:not(:has(*)),span:not(:has(*)),[onclick]").take(400).filter(|element| {
        dom::closest(element, &format!("label,{}", describe::PRESSABLE)).is_none()
            && (1..60).contains(&dom::text_length(element))
            && (element.has_attribute("onclick") || dom::style(element, "cursor") == "pointer")
    })
}

/// The controls that could take this one's part.
pub fn of_kind(region: &Element, control: &Control) -> impl Iterator<Item = Element> + use<> {
    let selector =
        if control.is_pressed() { describe::PRESSABLE.to_owned() } else { describe::selector(control) };
    let plain = control.is_pressed().then(|| region.clone());
    dom::all(region, &selector).chain(plain.into_iter().flat_map(|region| plain_buttons(&region)))
}

/// Its form, or else the nearest part of the page that has another field.
pub fn group(element: &Element) -> Element {
    let has_field =
        |outer: &Element| dom::all(outer, names::FORM_FIELDS).take(3).any(|field| field != *element);
    let formless =
        || dom::lineage(element).skip(1).find(|outer| has_field(outer) || dom::is(outer, describe::DIALOGS));
    describe::form_of(element).or_else(formless).unwrap_or_else(dom::body)
}

#[expect(clippy::cast_possible_truncation, reason = "page coordinates are small")]
pub fn area(element: &Element) -> [i32; 4] {
    let (rect, window) = (element.get_bounding_client_rect(), dom::window());
    let (left, top) = (window.scroll_x().unwrap_or_default(), window.scroll_y().unwrap_or_default());
    [rect.left() + left, rect.top() + top, rect.width(), rect.height()].map(|length| length as i32)
}

pub fn of(element: &Element, control: &Control) -> Surroundings {
    let own = control.name.to_string();
    let mut around = dom::lineage(element)
        .skip(1)
        .take(5)
        .take_while(|outer| dom::text_length(outer) < 2000)
        .map(|outer| names::content(&outer));
    let text = around.find(|text| words(text).len() >= words(&own).len() + 4).unwrap_or_default();
    Surroundings {
        area: area(element),
        words: Surroundings::words_of(&text, &own),
        ..Surroundings::default()
    }
}

pub fn peers(element: &Element, control: &Control) -> usize {
    of_kind(&group(element), control).take(200).filter(describe::is_shown).count()
}

/// With all that a later repair has to rule out: the page's other controls, and a list's other options.
pub fn recorded(element: &Element, control: &Control) -> Surroundings {
    let own = control.name.to_string();
    let near = of_kind(&group(element), control).take(MAX_OTHERS / 2);
    let shown = near.chain(of_kind(&dom::body(), control)).take(1000).filter(|other| {
        other != element && dom::closest(other, LISTS).is_none() && describe::is_shown(other)
    });
    let mentioned = shown.take(MAX_OTHERS).map(|other| {
        let name = names::name(&other);
        mention(&name, same_label(&name, &own).then(|| describe::section(&other)).as_deref())
    });
    let options = state::options(element).take(300).map(|option| mention(&option.label(), None));
    Surroundings {
        others: mentioned.chain(options).collect::<Digests>(),
        peers: peers(element, control),
        ..of(element, control)
    }
}
