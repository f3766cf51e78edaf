//! Knows one record that a page shows twice from two records of one name.

use web_sys::Element;

use crate::dom;
use crate::page::fields;

/// Where a list keeps the id of an entry's record.
const OWN_IDS: [&str; 5] = ["data-id", "data-key", "data-row-key", "data-uid", "row-id"];

/// The `matches` with each record once, by the copy that has the `control`.
pub fn merged(mut matches: Vec<Element>, control: &str) -> Vec<Element> {
    if matches.len() > 1 && matches[1..].iter().all(|other| is_copy(&matches[0], other)) {
        let with_control = matches.iter().position(|copy| dom::has(copy, control) || dom::is(copy, control));
        matches = vec![matches.swap_remove(with_control.unwrap_or_default())];
    }
    matches
}

/// Two entries of one list are two records, whatever they say.
fn is_copy(one: &Element, other: &Element) -> bool {
    one.parent_element() != other.parent_element()
        && (is_frozen_part(one, other) || has_same_id(one, other))
        && agree(one, other)
}

/// A grid freezes its first columns by drawing them again, over the same line.
fn is_frozen_part(one: &Element, other: &Element) -> bool {
    let (a, b) = (one.get_bounding_client_rect(), other.get_bounding_client_rect());
    a.height() > 0.0
        && (a.top() - b.top()).abs() < 2.0
        && a.left() < b.right() - 2.0
        && b.left() < a.right() - 2.0
}

/// By an id on both entries, or by links that all lead to the same numbered pages.
fn has_same_id(one: &Element, other: &Element) -> bool {
    let ids = |entry: &Element| -> Vec<String> {
        let own = OWN_IDS.iter().filter_map(|name| entry.get_attribute(name));
        let links = dom::all(entry, "a[href]").map(|link| dom::attribute(&link, "href"));
        own.chain(links).filter(|id| mimic_shared::text::has_digit(id)).collect()
    };
    let own = ids(one);
    !own.is_empty() && own == ids(other)
}

/// Whether the one that shows less shows nothing but what the other does.
fn agree(one: &Element, other: &Element) -> bool {
    let [one, other] = [one, other].map(fields::of_item);
    let (less, more) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    less.iter().all(|field| more.iter().any(|same| same.text == field.text))
}
