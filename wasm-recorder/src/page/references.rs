//! The ids that a record or a control carries in its markup.

use mimic_shared::request::decode_segment;
use mimic_shared::trace::References;
use mimic_shared::wording::names_secret;
use web_sys::Element;

use crate::dom;
use crate::page::describe;

/// The ids on an element and inside it. `prefix` keeps those of different elements apart.
pub fn within(element: &Element, prefix: &str) -> References {
    references_on(std::iter::once(element.clone()).chain(dom::all(element, "*").take(80)), prefix)
}

/// The ids of a region, which are not those of the records in it.
pub fn of_area(area: &Element) -> References {
    references_on(dom::lineage(area).take(2), "area ")
}

fn references_on(holders: impl Iterator<Item = Element>, prefix: &str) -> References {
    let mut found = References::new();
    for holder in holders {
        let tag = holder.local_name();
        for name in holder.get_attribute_names().iter().filter_map(|name| name.as_string()) {
            let value = || dom::attribute(&holder, &name);
            let place = format!("{prefix}{tag}@{name}");
            match name.as_str() {
                "href" | "action" | "formaction" | "data-href" | "data-url" => {
                    address_references(&value(), &place, &mut found);
                }
                "value" if !dom::is(&holder, describe::TYPEABLE) => {
                    add(&mut found, format!("{place}:{}", dom::attribute(&holder, "name")), value());
                }
                "id" => {
                    let id = value();
                    let tail = id
                        .split_once(['-', '_'])
                        .map(|(_, tail)| tail)
                        .filter(|tail| mimic_shared::text::has_digit(tail));
                    add(&mut found, format!("{place}/tail"), tail.unwrap_or_default().to_owned());
                    add(&mut found, place, id);
                }
                data if data.starts_with("data-") => add(&mut found, place, value()),
                _ => {}
            }
        }
    }
    found
}

/// The segments and parameters of an address.
fn address_references(address: &str, place: &str, found: &mut References) {
    let address = if address.contains("://") { mimic_shared::request::split_url(address).1 } else { address };
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    for (index, segment) in path.split(['/', '#']).filter(|segment| !segment.is_empty()).enumerate() {
        add(found, format!("{place}/{index}"), decode_segment(segment));
    }
    for (name, value) in query.split(['&', '#']).filter_map(|pair| pair.split_once('=')) {
        add(found, format!("{place}?{name}"), decode_segment(value));
    }
}

fn add(found: &mut References, place: String, value: String) {
    if !value.is_empty() && value.len() <= 100 && found.len() < 60 && !names_secret(&place) {
        found.entry(place).or_insert(value);
    }
}

/// The ids that belong to a control whatever record it is in: its own, and those in the page's address.
pub fn of_control(control: &Element) -> References {
    let mut found = if dom::is(control, "select") { References::new() } else { within(control, "control ") };
    address_references(&dom::window().location().href().unwrap_or_default(), "page", &mut found);
    found
}
