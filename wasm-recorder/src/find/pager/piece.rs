//! Describes one control that may be part of a pager.

use mimic_shared::lexicon::SEARCHES;
use mimic_shared::pager::{Button, Kind, Piece};
use mimic_shared::text::{holds_any, tidy};
use web_sys::Element;

use crate::dom;
use crate::page::{context, describe, names, repetition, state};

pub const PAGERS: &str =
    "[class*=pagin i],[class*=pager i],[aria-label*=pagin i],[id*=pagin i],[id*=pager i]";
pub const CONTROLS: &str = "a[href],button,select,input:is([type=submit],[type=button],[type=image]),[role=button],[role=link],[onclick]";
const CURRENT: &str = "[aria-current]:not([aria-current=false]),[aria-selected=true],[aria-pressed=true],\
    [class*=active i]:not([class*=inactive i],[class*='active:'],[class*=interactive]),[class*=current i]:not([class*='-current ']),[class*=selected i]";
const DISABLED: &str =
    ":disabled,[aria-disabled=true],[disabled],.disabled,[class$=-disabled],[class*='-disabled ']";

pub fn of(control: &Element, in_pager: bool) -> Piece {
    let mut piece = Piece { in_pager, ..Piece::default() };
    if dom::is(control, "select") {
        let options = state::options(control).take(1000).map(|option| tidy(&option.label())).collect();
        let chosen = state::options(control).position(|option| option.selected()).unwrap_or_default();
        piece.kind = Kind::Select { options, chosen };
        piece.name = format!("{} {}", names::aria_name(control), dom::attribute(control, "name"));
        return piece;
    }
    // A pager's state and class are often on the item around its link.
    let item = control
        .parent_element()
        .filter(|item| item.child_element_count() == 1 && dom::text(item) == dom::text(control));
    let is = |selector: &str| {
        dom::is(control, selector) || item.as_ref().is_some_and(|item| dom::is(item, selector))
    };
    let mut markup = markup(control, item.as_ref());
    piece.text = dom::text(control);
    // An icon font draws "chevron_right" as a picture.
    if holds_any(&piece.text, &["chevron_", "arrow_", "navigate_", "_page"]) {
        markup.push_str(&std::mem::take(&mut piece.text));
    } else if piece.text.is_empty() || dom::is(control, "[aria-label],[aria-labelledby]") {
        piece.name = names::name(control);
    }
    if piece.text.is_empty() && dom::is(control, "input") {
        piece.text.clone_from(&piece.name);
    }
    if piece.name.is_empty() && !piece.text.contains(char::is_alphanumeric) {
        piece.name = [names::aria_name(control), dom::attribute(control, "title")].concat();
    }
    let posts = |form: Element| dom::is(&form, "[method=post i]") || !dom::is(&form, "[method],[action]");
    piece.kind = Kind::Button(Button {
        address: dom::property(control, "href")
            .as_string()
            .filter(|href| href.starts_with("http"))
            .unwrap_or_default(),
        rel: dom::attribute(control, "rel"),
        markup,
        disabled: is(DISABLED),
        current: is(CURRENT),
        posts: dom::is(control, describe::SUBMITS) && describe::form_of(control).is_some_and(posts),
    });
    piece
}

fn markup(control: &Element, item: Option<&Element>) -> String {
    let mut markup = String::new();
    for part in item.cloned().into_iter().chain([control.clone()]).chain(dom::all(control, "*").take(4)) {
        for name in ["class", "data-icon", "data-testid", "icon", "src"] {
            markup
                .extend(part.get_attribute(name).filter(|value| value.len() < 300).map(|value| value + " "));
        }
    }
    markup
}

/// The form of each field in `holder` that is neither a record's own nor a filter of the list.
pub fn forms_in(holder: &Element) -> Vec<Option<Element>> {
    let filters = |field: &Element| {
        context::searches(field)
            || SEARCHES.is_in(&format!("{} {}", names::name(field), dom::attribute(field, "placeholder")))
    };
    let outside = format!(":is({}):not(:is({},{PAGERS}) *)", describe::TYPEABLE, repetition::ENTRIES);
    let fields = dom::all(holder, &outside).take(20).filter(|field| dom::visible(field) && !filters(field));
    fields.map(|field| describe::form_of(&field)).collect()
}
