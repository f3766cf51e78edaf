//! Knows a secret field, also after "show password" has made it an ordinary one.

use std::cell::RefCell;

use js_sys::WeakSet;
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::wording::asks_secret;
use web_sys::Element;

use crate::page::{describe, names, state};
use crate::{dom, emit};

const PASSWORD: &str = "input[type=password]";
const MANY_INPUTS: usize = 50;

thread_local! {
    static SECRET: WeakSet = WeakSet::new();
    /// Some toggles put another element in the masked one's place.
    static MASKED: RefCell<Vec<Place>> = const { RefCell::new(Vec::new()) };
    static REPORTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// A page's address, and what a field is called there.
#[derive(PartialEq)]
struct Place(String, String);

fn place(field: &Element) -> Option<Place> {
    let called = [names::name(field), dom::attribute(field, "name"), field.id()];
    Some(Place(field.owner_document()?.url().ok()?, called.into_iter().find(|name| !name.is_empty())?))
}

fn is_marked(element: &Element) -> bool {
    SECRET.with(|secret| secret.has(element))
}

pub fn mark(element: &Element) {
    SECRET.with(|secret| secret.add(element));
}

/// A hidden one may only be there to mislead the browser's autofill, under an ordinary field's name.
fn note_masked(field: &Element) {
    mark(field);
    if let Some(place) = dom::visible(field).then(|| place(field)).flatten() {
        MASKED.with_borrow_mut(|masked| masked.extend((!masked.contains(&place)).then_some(place)));
    }
}

pub fn note_masked_fields() {
    password_fields().iter().for_each(note_masked);
}

fn replaces_masked(field: &Element) -> bool {
    MASKED.with_borrow(|masked| !masked.is_empty() && place(field).is_some_and(|own| masked.contains(&own)))
}

pub fn is_secret(element: &Element) -> bool {
    const MARKED: &str = "[type=password],[autocomplete$=-password],[autocomplete=one-time-code],\
                          [autocomplete$=cc-number],[autocomplete$=cc-csc]";
    let secret = is_marked(element)
        || (element.local_name() == "input"
            && dom::is(element, describe::TYPEABLE)
            && (dom::is(element, MARKED)
                || !matches!(dom::style(element, "-webkit-text-security").as_str(), "none" | "")
                || replaces_masked(element)
                || [dom::attribute(element, "name"), element.id(), names::name(element)]
                    .iter()
                    .any(|label| asks_secret(label))));
    if secret {
        mark(element);
    }
    secret
}

/// A form that wants a password twice is setting one, as for a new user.
pub fn asks_for_password() -> bool {
    let shown: Vec<Element> = password_fields().into_iter().filter(dom::visible).collect();
    let is_alone = |field: &Element| {
        shown.iter().filter(|other| describe::form_of(other) == describe::form_of(field)).count() == 1
    };
    shown.iter().any(is_alone)
}

/// The browser keeps this list until the page changes, which spares each key a search of the page.
fn inputs(region: &Element) -> Box<dyn Iterator<Item = Element>> {
    if crate::dom::shadow::is_entered() {
        return dom::all(region, "input");
    }
    let inputs = region.get_elements_by_tag_name("input");
    Box::new((0..).map_while(move |place| inputs.item(place)))
}

fn password_fields() -> Vec<Element> {
    let body = dom::body();
    if inputs(&body).nth(MANY_INPUTS).is_some() && !crate::dom::shadow::is_entered() {
        return dom::elements(body.query_selector_all(PASSWORD).ok()).collect();
    }
    inputs(&body).filter(|field| dom::is(field, PASSWORD)).collect()
}

/// Tells the service worker what to keep out of requests, whoever filled it in.
pub fn report(acted_on: &Element) {
    let mut fields: Vec<Element> = password_fields();
    fields.iter().for_each(note_masked);
    if let Some(form) = describe::form_of(acted_on) {
        let marked = |field: &Element| is_marked(field) || replaces_masked(field);
        fields.extend(inputs(&form).take(100).filter(|field| !dom::is(field, PASSWORD) && marked(field)));
    }
    if !fields.contains(acted_on) && is_secret(acted_on) {
        fields.push(acted_on.clone());
    }
    let values: Vec<String> = fields
        .iter()
        .filter(|field| dom::visible(field))
        .map(state::text)
        .filter(|value| !value.is_empty())
        .collect();
    if REPORTED.replace(Some(values.clone())).as_ref() != Some(&values) {
        emit(&PageEvent::Secrets { present: !values.is_empty(), values });
    }
}

pub fn forget() {
    REPORTED.take();
}
