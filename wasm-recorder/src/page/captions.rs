//! What a person would call a field that the page gives no name. It is read off the layout, so it only tells
//! unnamed fields apart.

use web_sys::Element;

use crate::dom;
use crate::page::names::{FORM_FIELDS, content};
use crate::page::repetition;

/// In pixels. Words further above a field are about something else.
const LABEL_GAP: f64 = 40.0;

pub fn of(field: &Element) -> Option<String> {
    row_heading(field).or_else(|| text_above(field))
}

/// The cell that begins the field's line of a table.
fn row_heading(field: &Element) -> Option<String> {
    let first = dom::closest(field, "td")?.parent_element()?.first_element_child()?;
    let is_words = !dom::has(&first, "input:not([type=hidden]),select,textarea,a,button");
    is_words.then(|| content(&first)).filter(|text| is_label(text))
}

/// The words that begin the largest box which holds no other field, however deep a component library nests it.
fn text_above(field: &Element) -> Option<String> {
    let holds_one = |holder: &Element| {
        !dom::is(holder, "body,form,main,td")
            && !dom::is(holder, repetition::ENTRIES)
            && dom::all(holder, FORM_FIELDS).filter(dom::visible).nth(1).is_none()
    };
    let label = |holder: Element| {
        let first = holder.first_element_child().filter(|first| !dom::contains(first, field))?;
        let gap = field.get_bounding_client_rect().top() - first.get_bounding_client_rect().bottom();
        let is_words = !dom::is(&first, "h1,h2,h3,a,button,[aria-hidden=true]") && dom::visible(&first);
        (is_words && (0.0..LABEL_GAP).contains(&gap)).then(|| content(&first)).filter(|text| is_label(text))
    };
    dom::lineage(field).skip(1).take(7).take_while(holds_one).find_map(label)
}

fn is_label(text: &str) -> bool {
    text.chars().count() <= 40 && text.contains(char::is_alphabetic)
}
