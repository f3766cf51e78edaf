//! A shorter view of a very large page, for describing a gesture while the person waits for it. In this view
//! a long list has only its first entries, and a search reads no further than its results are taken.
//! A run never uses it: ruling out a namesake takes the whole list.

use std::cell::RefCell;

use web_sys::Element;

use crate::dom;

/// A part of the page with more elements than this is searched child by child.
const LARGE: u32 = 2500;
const LONG_LIST: u32 = 300;
const KEPT_ENTRIES: usize = 6;

thread_local! {
    /// The large parts, while the view is in use.
    static PARTS: RefCell<Option<Vec<Element>>> = const { RefCell::new(None) };
}

pub fn during<T>(work: impl FnOnce() -> T) -> T {
    if PARTS.with_borrow(Option::is_some) {
        return work();
    }
    let mut parts = Vec::new();
    dom::document().document_element().into_iter().for_each(|page| gather(page, &mut parts));
    PARTS.set(Some(parts));
    let result = work();
    PARTS.set(None);
    result
}

fn gather(element: Element, parts: &mut Vec<Element>) {
    if element.get_elements_by_tag_name("*").item(LARGE).is_some() {
        entries(&element).for_each(|child| gather(child, parts));
        parts.push(element);
    }
}

fn entries(part: &Element) -> impl Iterator<Item = Element> + use<> {
    dom::children(part).take(if part.children().item(LONG_LIST).is_some() {
        KEPT_ENTRIES
    } else {
        usize::MAX
    })
}

pub fn is_large(element: &Element) -> bool {
    PARTS.with_borrow(|parts| parts.iter().flatten().any(|part| part == element))
}

/// What matches inside a large part, in the order of the page.
pub fn all(part: &Element, selector: &str) -> Box<dyn Iterator<Item = Element>> {
    let selector = selector.to_owned();
    Box::new(entries(part).flat_map(move |child| {
        let inside = dom::all(&child, &selector);
        dom::is(&child, &selector).then_some(child).into_iter().chain(inside)
    }))
}
