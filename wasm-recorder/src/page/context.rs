//! What a page or dialog says about the record that it is showing. Lists, menus and messages are left out:
//! a name in one of those doesn't make the page that record's.

use mimic_shared::record::{BREADCRUMB, Field};
use mimic_shared::text::has_phrase;
use mimic_shared::{lexicon, wording};
use web_sys::Element;

use crate::dom;
use crate::page::{changes, describe, fields, names, repetition};

/// Starts the slot of a field that is on the page behind a dialog.
pub const BEHIND: char = '^';

/// What the dialog around `control` shows, or else its page.
pub fn around(control: &Element, with_page_behind: bool) -> Vec<Field> {
    let Some(dialog) = dom::closest(control, describe::DIALOGS) else {
        return read(&dom::body(), Some(control));
    };
    let mut fields = read(&dialog, Some(control));
    if with_page_behind {
        fields.extend(
            read(&dom::body(), None)
                .into_iter()
                .map(|field| Field { slot: format!("{BEHIND}{}", field.slot), ..field }),
        );
    }
    fields
}

pub fn of_page() -> Vec<Field> {
    read(&dom::body(), None)
}

fn read(region: &Element, control: Option<&Element>) -> Vec<Field> {
    let skip = |element: &Element| {
        let aside = dom::is(
            element,
            "nav,aside,footer,button,[role=navigation],[role=listbox],[role=menu],[role=grid],table:\
             has(>thead),table:has(thead)",
        ) || dom::is(element, describe::DIALOGS)
            || changes::is_message(element)
            || is_list_entry(element);
        aside
            && !dom::has(element, "h1")
            && !control.is_some_and(|control| {
                element != control && element.contains(Some(control)) && !dom::is(element, "table")
            })
    };
    let mut fields = fields::of_region(region, &skip);
    fields.extend(last_crumb(region));
    fields
}

/// A breadcrumb ends with the page's own name, or with that and what is being done to it.
fn last_crumb(region: &Element) -> Option<Field> {
    let trail = dom::first(region, "[aria-label*=breadcrumb i],[class*=breadcrumb i],[id*=breadcrumb i]")
        .filter(dom::visible)?;
    let pieces = fields::of_region(&trail, &|_| false);
    let crumbs = pieces.iter().rfind(|piece| !piece.part)?.text.split(['›', '»', '>', '•', '→']);
    let earlier = pieces.iter().filter(|piece| !piece.part).rev().skip(1).map(|piece| &*piece.text);
    let text = crumbs
        .rev()
        .chain(earlier)
        .map(str::trim)
        .filter(|crumb| crumb.contains(char::is_alphanumeric))
        .take(2)
        .find(|crumb| !wording::names_act(crumb))?;
    Some(Field { text: text.to_owned(), slot: BREADCRUMB.to_owned(), ..Field::default() })
}

pub fn is_list_entry(element: &Element) -> bool {
    let acts = || {
        dom::is(element, "a,[role=option]")
            || dom::has(element, "a,button,[role=button],input[type=checkbox]")
    };
    if element.child_element_count() == 0 {
        return dom::is(element, "li");
    }
    if dom::is(element, repetition::ENTRIES) {
        return acts()
            || (dom::is(element, "tr")
                && element.child_element_count() > 2
                && !dom::is(element, fields::FACTS));
    }
    acts()
        && !dom::has(element, describe::TYPEABLE)
        && (repetition::repeats(element) || (repetition::is_sole_entry(element) && !dom::has(element, "h2")))
}

/// Whether a control belongs to a search form.
pub fn searches(control: &Element) -> bool {
    let says_search = |text: String| lexicon::SEARCH_BOX.is_in(&text);
    dom::is(control, "[type=search],[role=searchbox]")
        || dom::closest(control, "search,[role=search]").is_some()
        || (dom::is(control, describe::TYPEABLE)
            && [
                names::name(control),
                dom::attribute(control, "name"),
                dom::attribute(control, "placeholder"),
            ]
            .into_iter()
            .any(says_search))
}

/// Whether the page shows these words, whole and in this order.
pub fn says(text: &str) -> bool {
    has_phrase(&crate::page::state::text(&dom::body()), text)
}
