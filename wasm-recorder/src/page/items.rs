//! Recognises the rows, cards and options that hold records, and the ids that they carry.

use mimic_shared::record::Shape;
use mimic_shared::request::decode_segment;
use mimic_shared::text::{without_digits, words};
use mimic_shared::trace::{Item, References};
use mimic_shared::wording::names_secret;
use web_sys::Element;

use crate::dom;
use crate::page::{describe, fields, names};

pub const ENTRIES: &str =
    "tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[role=article]";

/// Whether the element has a sibling that is built the same way.
pub fn repeats(element: &Element) -> bool {
    let build = |element: &Element| {
        let class = dom::classes(element).into_iter().next();
        let inside: Vec<String> = if class.is_some() {
            Vec::new()
        } else {
            dom::children(element).take(6).map(|c| c.local_name()).collect()
        };
        (element.local_name(), class, inside)
    };
    let own = build(element);
    let before =
        std::iter::successors(element.previous_element_sibling(), Element::previous_element_sibling).take(3);
    let after = std::iter::successors(element.next_element_sibling(), Element::next_element_sibling).take(3);
    !dom::is(element, fields::CELLS)
        && (own.1.is_some() || own.2.len() >= 2)
        && before
            .chain(after)
            .any(|sibling| build(&sibling) == own && !are_parts_of_a_form(element, &sibling))
}

/// The records of a list ask the same questions, and the parts of a form different ones.
fn are_parts_of_a_form(one: &Element, other: &Element) -> bool {
    let asks = |part: &Element| {
        dom::first(part, &format!("select,{}", describe::TYPEABLE)).map(|field| {
            [names::name(&field), dom::attribute(&field, "name")].map(|called| without_digits(&called))
        })
    };
    match asks(one) {
        Some(own) => asks(other).map_or(dom::has(other, "label"), |other| {
            own[0] != other[0] && (own[1].is_empty() || own[1] != other[1])
        }),
        None => dom::has(one, "label") && asks(other).is_some(),
    }
}

/// Whether the element is one line of a form: it and its siblings have fields, and no two ask the same.
pub fn is_line_of_a_form(element: &Element) -> bool {
    let fields = format!("select,{}", describe::TYPEABLE);
    let siblings = element.parent_element().into_iter().flat_map(|parent| dom::children(&parent));
    let lines: Vec<Element> = siblings.take(60).filter(|line| dom::has(line, &fields)).take(4).collect();
    lines.len() > 1 && lines.windows(2).all(|pair| are_parts_of_a_form(&pair[0], &pair[1]))
}

/// Whether the element's class calls it an entry, which is all there is to go by in a list of one.
pub fn is_called_entry(element: &Element) -> bool {
    let last_words = dom::classes(element)
        .into_iter()
        .map(|class| words(&class))
        .filter(|called| !called.iter().any(|word| word == "form"))
        .filter_map(|mut called| called.pop());
    last_words.into_iter().any(|word| {
        matches!(word.as_str(), "card" | "item" | "row" | "result" | "entry" | "tile" | "record" | "option")
    })
}

pub fn is_listed(element: &Element) -> bool {
    dom::is(element, ENTRIES) || is_called_entry(element) || repeats(element)
}

/// Whether the element is small enough to be one record, and isn't the page or dialog itself.
pub fn could_be_record(element: &Element) -> bool {
    !dom::is(element, "html,body,main,table,tbody,ul,ol,[role=main],[role=listbox],[role=grid]")
        && !dom::is(element, describe::DIALOGS)
        && element.child_element_count() <= 60
        && dom::text_length(element) < 12_000
        && !dom::has(element, "h1")
}

pub fn shape(element: &Element) -> Shape {
    Shape { tag: element.local_name(), classes: dom::classes(element), listed: is_listed(element) }
}

pub fn item(element: &Element) -> Item {
    Item { shape: shape(element), fields: fields::of_item(element), references: references(element, "") }
}

/// The containers around a control that could be its record, innermost first.
pub fn around(control: &Element) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let mut inner_is_listed = false;
    for element in dom::lineage(control).take(14) {
        if !could_be_record(&element) {
            // Past a list there may be another record that holds it, but never past the page.
            if dom::is(&element, "table,tbody,ul,ol") {
                continue;
            }
            break;
        }
        let listed = is_listed(&element);
        let stands_alone = !inner_is_listed
            && element != *control
            && !dom::is(&element, "form,td,th")
            && !dom::has(&element, names::FORM_FIELDS);
        if listed || stands_alone {
            let item = item(&element);
            inner_is_listed |= listed && item.fields.iter().filter(|field| !field.part).count() > 2;
            items.extend((!item.fields.is_empty()).then_some(item));
        }
        if items.len() == 6 {
            break;
        }
    }
    items
}

/// The first entries of the page's lists, and the last, where a new one would be.
pub fn on_page() -> Vec<Item> {
    let listed = format!("{ENTRIES},div[class],section[class]");
    let entries: Vec<Element> = dom::all(&dom::body(), &listed)
        .take(5000)
        .filter(|entry| {
            is_listed(entry)
                && dom::visible(entry)
                && could_be_record(entry)
                && !crate::page::changes::is_message(entry)
        })
        .collect();
    let middle = 150..entries.len().saturating_sub(50);
    entries
        .iter()
        .enumerate()
        .filter(|(index, _)| !middle.contains(index))
        .map(|(_, entry)| item(entry))
        .collect()
}

/// The ids on an element and inside it. `prefix` keeps those of different elements apart.
pub fn references(element: &Element, prefix: &str) -> References {
    references_on(std::iter::once(element.clone()).chain(dom::all(element, "*").take(80)), prefix)
}

/// The ids of a region, which are not those of the records in it.
pub fn own_references(area: &Element) -> References {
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
pub fn address_references(address: &str, place: &str, found: &mut References) {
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
pub fn control_references(control: &Element) -> References {
    let mut found =
        if dom::is(control, "select") { References::new() } else { references(control, "control ") };
    address_references(&dom::window().location().href().unwrap_or_default(), "page", &mut found);
    found
}
