//! Reads what a field holds.

use mimic_shared::protocol::page::{Handle, PageReply, State};
use mimic_shared::text::tidy;
use mimic_shared::trace::References;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlOptionElement};

use crate::dom::{self, handles};
use crate::page::{describe, secrets};
use crate::widgets::{editor, slider};

/// The field in which a drawn picker shows its value.
fn display_in(element: &Element) -> Option<Element> {
    let display = dom::first(element, "input[readonly]").filter(|field| !secrets::is_secret(field))?;
    (dom::all(element, "input").count() == 1 && dom::text(element).is_empty()).then_some(display)
}

pub fn text(element: &Element) -> String {
    if let Some(editor) = editor::around(element) {
        return editor::text(&editor);
    }
    if slider::is_drawn(element) {
        return dom::attribute(element, "aria-valuenow");
    }
    if dom::is(element, "input,textarea") {
        return dom::property(element, "value").as_string().unwrap_or_default();
    }
    if let Some(display) = display_in(element) {
        return text(&display);
    }
    dom::property(element, "innerText")
        .as_string()
        .unwrap_or_default()
        .replace('\u{a0}', " ")
        .trim_end_matches('\n')
        .to_owned()
}

/// What a person sees in it. Of a select, that is only what is chosen.
pub fn shown(element: &Element) -> String {
    match of(element) {
        State::Chosen(labels) => labels.join("; "),
        _ => text(element),
    }
}

pub fn options(select: &Element) -> impl Iterator<Item = HtmlOptionElement> + use<> {
    dom::all(select, "option").map(JsCast::unchecked_into)
}

/// The label and value of each option that can be chosen.
pub fn offered(select: &Element) -> impl Iterator<Item = (String, String)> + use<> {
    options(select).filter(|option| !option.disabled()).map(|option| (tidy(&option.label()), option.value()))
}

pub fn chosen(select: &Element) -> impl Iterator<Item = HtmlOptionElement> + use<> {
    dom::all(select, "option:checked").map(JsCast::unchecked_into)
}

pub fn is_ticked(tick: &Element) -> bool {
    dom::is(tick, "input:checked,:is([aria-checked=true],[aria-pressed=true]):not(input)")
}

pub fn of(element: &Element) -> State {
    if element.local_name() == "select" {
        State::Chosen(chosen(element).map(|option| tidy(&option.label())).collect())
    } else if dom::is(element, describe::TICKABLE) || dom::is(element, "[aria-pressed]") {
        State::Ticked(is_ticked(element))
    } else if dom::is(element, "input[type=file]") {
        State::Text(text(element).rsplit('\\').next().unwrap_or_default().to_owned())
    } else if secrets::is_secret(element) {
        // Only its length leaves the page.
        State::Text("•".repeat(text(element).chars().count()))
    } else {
        State::Text(text(element))
    }
}

/// The values that a select's chosen options would send.
pub fn references(element: &Element) -> References {
    chosen(element).enumerate().map(|(index, option)| (format!("option/{index}"), option.value())).collect()
}

pub fn read(handle: Handle) -> PageReply {
    let Some((element, _)) = handles::get(handle).filter(|(element, _)| element.is_connected()) else {
        return PageReply::State {
            state: None,
            options: Vec::new(),
            references: References::new(),
            secret_on: None,
        };
    };
    PageReply::State {
        state: Some(of(&element)),
        options: offered(&element).collect(),
        references: references(&element),
        secret_on: secrets::is_secret(&element).then(|| dom::window().origin()),
    }
}
