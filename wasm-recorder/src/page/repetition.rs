//! Tells the entries of a list from the parts of a layout. A record has like siblings that hold other records.

use std::collections::BTreeSet;

use mimic_shared::text::{without_digits, words};
use web_sys::Element;

use crate::dom;
use crate::page::{describe, fields, names};

pub const ENTRIES: &str =
    "tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem],[role=article]";
/// What a page is laid out around, and one record doesn't hold.
const FURNITURE: &str = "nav,search,table:has(th),[type=search],[role=search],[role=searchbox],[role=grid],\
                         [role=tree],[role=tablist]";
/// How many siblings on each side are looked at, and how many elements show how one is built.
const REACH: usize = 4;
const BUILD: usize = 24;
/// So many fields make a form.
const FORM: usize = 3;

/// Whether the element is an entry of a list, which may have no other.
pub fn is_listed(element: &Element) -> bool {
    if dom::is(element, ENTRIES) { !lays_out(element) } else { repeats(element) || is_sole_entry(element) }
}

/// Whether the element has a sibling that is built the same way and shows something else.
pub fn repeats(element: &Element) -> bool {
    peers(element).next().is_some()
}

/// The nearest such siblings.
pub fn peers(element: &Element) -> impl Iterator<Item = Element> {
    let side = |step: fn(&Element) -> Option<Element>| {
        // The bars above and below a table are alike, and no list.
        let parts = |sibling: &Element| !is_of_kind(element, sibling) && is_furnished(sibling);
        std::iter::successors(step(element), step).take(REACH).take_while(move |sibling| !parts(sibling))
    };
    let siblings = side(Element::previous_element_sibling).chain(side(Element::next_element_sibling));
    siblings.filter(|sibling| {
        is_of_kind(element, sibling)
            && !dom::is(element, fields::CELLS)
            && dom::visible(sibling)
            && is_built_like(element, sibling)
            && !are_parts_of_a_form(element, sibling)
            && dom::text(sibling) != dom::text(element)
    })
}

/// The control that stands in `other` where `control` does in `record`.
pub fn counterpart(control: &Element, record: &Element, other: &Element) -> Option<Element> {
    let mut path: Vec<Element> = dom::lineage(control).take_while(|inner| inner != record).collect();
    path.reverse();
    path.iter().try_fold(other.clone(), |holder, own| {
        let before = std::iter::successors(own.previous_element_sibling(), Element::previous_element_sibling);
        dom::children(&holder).nth(before.count()).filter(|same| same.local_name() == own.local_name())
    })
}

fn is_of_kind(element: &Element, other: &Element) -> bool {
    element.local_name() == other.local_name()
        && (dom::is(element, ENTRIES) || dom::classes(element).first() == dom::classes(other).first())
}

fn is_furnished(element: &Element) -> bool {
    dom::is(element, FURNITURE) || dom::has(element, FURNITURE)
}

/// Records differ in a badge or a line, and the panels of a layout in most of what they hold.
fn is_built_like(element: &Element, other: &Element) -> bool {
    let is_marked = dom::is(element, ENTRIES) || !dom::classes(element).is_empty();
    if !is_marked && element.child_element_count() < 2 {
        return false;
    }
    let (own, other) = (build(element), build(other));
    own.intersection(&other).count() * 4 >= own.len() + other.len()
}

/// The tags and classes of the outermost elements inside it.
fn build(element: &Element) -> BTreeSet<String> {
    let mut inside: Vec<Element> = dom::children(element).take(BUILD).collect();
    let mut next = 0;
    while let Some(holder) = inside.get(next).cloned() {
        inside.extend(dom::children(&holder).take(BUILD - inside.len()));
        next += 1;
    }
    inside.iter().flat_map(|part| dom::classes(part).into_iter().chain([part.local_name()])).collect()
}

/// Whether an entry only gives a table, or a line of a form, its place on the page.
fn lays_out(entry: &Element) -> bool {
    let holds_layout = match entry.local_name().as_str() {
        "tr" => {
            dom::has(entry, "table")
                && dom::children(entry).all(|cell| fields::column_label(&cell).is_empty())
        }
        "li" => {
            dom::has(entry, "label")
                && dom::has(entry, describe::TYPEABLE)
                && dom::closest(entry, "form").is_some()
        }
        _ => false,
    };
    holds_layout && !repeats(entry)
}

/// In a list of one, a class that calls the element an entry is all there is to go by.
pub fn is_sole_entry(element: &Element) -> bool {
    const NOUNS: [&str; 8] = ["card", "item", "row", "result", "entry", "tile", "record", "option"];
    let called = dom::classes(element).into_iter().map(|class| words(&class));
    let mut nouns = called
        .filter(|called| !called.iter().any(|word| word == "form"))
        .filter_map(|mut called| called.pop());
    let stands_among_others = || {
        let siblings = [element.previous_element_sibling(), element.next_element_sibling()];
        siblings.iter().flatten().any(|other| is_of_kind(element, other) && !is_built_like(element, other))
    };
    nouns.any(|noun| NOUNS.contains(&&*noun))
        && !is_furnished(element)
        && !stands_among_others()
        && field_names(element).len() < FORM
        && !dom::all(element, describe::TYPEABLE).take(3).any(|field| crate::page::context::searches(&field))
}

/// The records of a list ask the same questions, and the parts of a form different ones.
fn are_parts_of_a_form(one: &Element, other: &Element) -> bool {
    let asks = |part: &Element| {
        dom::first(part, &format!("select,{}", describe::TYPEABLE)).map(|field| {
            [names::name(&field), dom::attribute(&field, "name")].map(|called| without_digits(&called))
        })
    };
    let (own, others) = (field_names(one), field_names(other));
    if !dom::is(one, "tr")
        && own.len().max(others.len()) >= FORM
        && own.intersection(&others).count() * 2 < own.len()
    {
        return true;
    }
    // A framework may number its fields' names. A record still shows more than its field's label.
    let only_asks = dom::is(one, "label");
    match asks(one) {
        Some(own) => asks(other).map_or(dom::has(other, "label"), |other| {
            own[0] != other[0] && (own[1].is_empty() || own[1] != other[1] || only_asks)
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

/// The names under which the fields in it are sent, whichever record they are for.
fn field_names(part: &Element) -> BTreeSet<String> {
    let fields = dom::all(part, &format!("select,{}", describe::TYPEABLE)).take(BUILD);
    fields.filter_map(|field| field.get_attribute("name")).map(|name| without_digits(&name)).collect()
}
