//! The rows, cards and options that hold records.

use mimic_shared::record::Shape;
use mimic_shared::trace::Item;
use web_sys::Element;

use crate::dom;
use crate::page::repetition::{ENTRIES, is_listed};
use crate::page::{describe, fields, names, references, repetition};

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
    let references = references::within(element, "");
    Item { shape: shape(element), fields: fields::of_item(element), references, counterparts: Vec::new() }
}

/// The container as the record of `control`.
fn item_around(element: &Element, control: &Element) -> Item {
    let others =
        repetition::peers(element).filter_map(|other| repetition::counterpart(control, element, &other));
    Item {
        shape: shape(element),
        fields: fields::of_item_without(element, &|inner| is_other_record(inner, control)),
        references: references::within(element, ""),
        counterparts: others
            .filter(|_| element != control)
            .map(|other| names::name(&other))
            .filter(|name| !name.is_empty())
            .collect(),
    }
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
        if (listed || stands_alone) && !fills_dialog(&element) {
            let item = item_around(&element, control);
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

/// A dialog names its record as a page does, and is no entry that could be looked for.
fn fills_dialog(element: &Element) -> bool {
    !dom::is(element, ENTRIES)
        && dom::closest(element, describe::DIALOGS)
            .is_some_and(|dialog| dom::text_length(&dialog) == dom::text_length(element))
}

/// What one row of a table says is no fact about whatever holds that table.
fn is_other_record(element: &Element, control: &Element) -> bool {
    dom::is(element, "tr:has(>td+td),[role=row],[role=option],[role=treeitem]")
        && !dom::contains(element, control)
        && (element.local_name() != "tr"
            || dom::children(element).any(|cell| !fields::column_label(&cell).is_empty()))
        && repetition::repeats(element)
}
