//! What a person would call a table's cell, or a field that the page gives no name. It is read off the layout, so it
//! only tells apart controls that are otherwise alike.

use mimic_shared::control::{Control, Kind};
use web_sys::Element;

use crate::dom;
use crate::page::names::{FORM_FIELDS, content};
use crate::page::{fields, repetition};

/// In pixels. Words further above a field are about something else.
const LABEL_GAP: f64 = 40.0;

pub fn of(element: &Element, control: &Control) -> Option<String> {
    if dom::is(element, "td") {
        return Some(fields::column_label(element)).filter(|label| is_label(label));
    }
    let field = match control.kind() {
        _ if !control.name.is_empty() => return None,
        // A drawn list is pressed on the box around its field.
        Kind::Plain => dom::first(element, FORM_FIELDS)?,
        Kind::Press if control.role != "combobox" => return None,
        _ => element.clone(),
    };
    row_heading(&field).or_else(|| text_before(&field))
}

/// A wrapper may have no box of its own.
fn drawn(element: Element) -> Option<Element> {
    std::iter::successors(Some(element), Element::first_element_child)
        .find(|part| dom::style(part, "display") != "contents")
}

/// The cell that begins the field's line of a table.
fn row_heading(field: &Element) -> Option<String> {
    let first = dom::closest(field, "td")?.parent_element()?.first_element_child()?;
    let is_words = !dom::has(&first, "input:not([type=hidden]),select,textarea,a,button");
    is_words.then(|| content(&first)).filter(|text| is_label(text))
}

/// The words that begin a box which holds no other field, however deep a component library nests it.
fn text_before(field: &Element) -> Option<String> {
    let is_seen = |other: &Element| other.get_bounding_client_rect().width() > 2.0;
    let holds_one = |holder: &Element| {
        !dom::is(holder, "body,form,main,td")
            && !dom::is(holder, repetition::ENTRIES)
            && dom::all(holder, &format!("{FORM_FIELDS},[role=combobox]")).filter(is_seen).nth(1).is_none()
    };
    let label = |holder: Element| {
        let first =
            holder.first_element_child().filter(|first| !dom::contains(first, field)).and_then(drawn)?;
        let is_words = !dom::is(&first, "h1,h2,h3,a,button,[aria-hidden=true]") && dom::visible(&first);
        (is_words && stands_by(&first, field)).then(|| content(&first)).filter(|text| is_label(text))
    };
    dom::lineage(field).skip(1).take(7).take_while(holds_one).find_map(label)
}

/// Just above the field, or on its line.
fn stands_by(words: &Element, field: &Element) -> bool {
    let (words, field) = (words.get_bounding_client_rect(), field.get_bounding_client_rect());
    (words.top() - field.top()).abs() < LABEL_GAP / 2.0 && words.height() < LABEL_GAP * 2.0
        || (0.0..LABEL_GAP).contains(&(field.top() - words.bottom()))
}

fn is_label(text: &str) -> bool {
    text.chars().count() <= 40 && text.contains(char::is_alphabetic)
}
