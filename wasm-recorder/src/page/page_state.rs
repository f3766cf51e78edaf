//! What a row could leave behind in a page, so that the host can compare it with one that was just loaded.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use mimic_shared::protocol::page::{Handle, PageState, State};
use mimic_shared::text::clip;
use web_sys::Element;

use crate::dom::{self, handles};
use crate::page::{changes, context, describe, filled, state};

const MOST: usize = 5000;
/// The classes are hints, which can only make a page count as changed.
const MARKED: &str = "[aria-pressed=true],[aria-selected=true],[aria-expanded=true],[aria-invalid=true],\
    details[open],[class*=selected],[class*=checked],.active";

fn digest<T: Hash>(parts: impl Iterator<Item = T>) -> u32 {
    let mut hasher = DefaultHasher::new();
    parts.take(MOST).for_each(|part| part.hash(&mut hasher));
    u32::try_from(hasher.finish() >> 32).unwrap_or_default()
}

fn text_of(element: &Element, property: &str) -> String {
    dom::property(element, property).as_string().unwrap_or_default()
}

/// `None` for a field that holds nothing.
fn entry(field: &Element) -> Option<(String, String)> {
    let held = Some(state::of(field)).filter(|held| *held != State::Ticked(false))?.text();
    (!held.trim().is_empty()).then(|| (dom::attribute(field, "name"), held))
}

fn destination(control: &Element) -> Option<u32> {
    if dom::is(control, "a[href]") {
        let is_address = !dom::is(control, "[href^='#'],[href^='javascript:' i],[href=''],[onclick]");
        return is_address.then(|| digest([text_of(control, "href")].into_iter()));
    }
    let form = describe::form_of(control)?;
    // A field's name can hide the form's own properties.
    let base = dom::document().base_uri().ok()??;
    let action = web_sys::Url::new_with_base(&dom::attribute(&form, "action"), &base).ok()?;
    let method = dom::attribute(&form, "method").to_lowercase();
    let query = if method == "post" { action.search() } else { String::new() };
    let others = dom::all(&form, "input,select,textarea").filter(|field| field != control);
    let address = [(action.origin(), action.pathname()), (method, query)];
    Some(digest(address.into_iter().chain(others.filter_map(|field| entry(&field)))))
}

pub fn of(first: Option<Handle>) -> PageState {
    let body = dom::body();
    let fields = dom::all(&body, &format!("{},input[type=file]", filled::selector()));
    let marked = dom::all(&body, &format!("{MARKED},{}", describe::DIALOGS))
        // What a table's cell holds is its record's data.
        .filter(|mark| !dom::is(mark, "td *"))
        .filter(|mark| dom::visible(mark) && !changes::is_message(mark) && !context::searches(mark));
    PageState {
        fields: digest(fields.filter_map(|field| entry(&field).filter(|_| !context::searches(&field)))),
        // What holds a list, such as the tab in front, says something else after each row.
        marks: digest(marked.map(|mark| clip(&dom::text(&mark), 20))),
        hidden_fields: digest(dom::all(&body, "input[type=hidden]").filter_map(|field| entry(&field))),
        destination: first.and_then(handles::get).and_then(|(control, _)| destination(&control)),
    }
}

pub fn link_to(url: &str) -> Option<Handle> {
    let mut links = dom::all(&dom::body(), "a[href]:not([target=_blank],[download])").take(MOST);
    let link = links.find(|link| text_of(link, "href") == url && dom::visible(link))?;
    Some(handles::of(&link, Rc::default()))
}
