//! Whether the page says something: a business outcome, or who is signed in.

use mimic_shared::template::Values;
use mimic_shared::text::{clip, tidy};
use mimic_shared::workflow::Statement;
use web_sys::Element;

use crate::dom::{self, Needle};
use crate::find::records;
use crate::page::{changes, context, describe, state};

const LONGEST: u32 = 1500;

/// The element's text, if all of it is the statement.
fn said_by(element: &Element, statement: &Statement, values: &Values) -> Option<String> {
    let texts = (dom::text_length(element) < LONGEST && dom::visible(element))
        .then(|| [tidy(&state::text(element)), dom::text(element)])?;
    texts
        .into_iter()
        .find(|text| text.len() < 500 && statement.text.matches_wording(text, values))
        .map(|text| clip(&text, 300))
}

/// An entry of a list speaks of its own record, and a field says what was typed into it.
fn search(element: &Element, needle: &Needle, says: &dyn Fn(&Element) -> Option<String>) -> Option<String> {
    if !needle.is_in(element)
        || dom::is(element, "script,style,select,template,[role=listbox]")
        || dom::is(element, describe::TYPEABLE)
    {
        return None;
    }
    let is_banner =
        || changes::is_message(element) || dom::closest(element, "header,nav,[role=banner]").is_some();
    if dom::is(element, "thead~tbody")
        || (context::is_list_entry(element) && !dom::has(element, "h1") && !is_banner())
    {
        return None;
    }
    dom::children(element).find_map(|child| search(&child, needle, says)).or_else(|| says(element))
}

pub fn stated(statement: &Statement, values: &Values) -> Option<String> {
    let says = |element: &Element| said_by(element, statement, values);
    let placed: Vec<Element> = statement
        .place
        .iter()
        .flat_map(|place| dom::all(&dom::body(), &records::selector(place)))
        .filter(dom::visible)
        .take(50)
        .collect();
    if !placed.is_empty() {
        return placed.iter().find_map(says);
    }
    let wording = statement.text.wording();
    let longest = wording.split(' ').max_by_key(|word| word.len()).filter(|word| !word.is_empty());
    search(&dom::body(), &Needle::new(longest.unwrap_or(&statement.text.show(values))), &says)
}
