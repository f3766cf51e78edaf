//! An element's role and accessible name, as far as telling controls apart needs them.

use mimic_shared::text::{clip, tidy};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom;
use crate::page::repetition;

const MAX_NAME: usize = 160;
pub const FORM_FIELDS: &str = "input,select,textarea,[contenteditable]:not([contenteditable=false])";

pub fn input_type(element: &Element) -> String {
    if element.local_name() == "input" {
        dom::property(element, "type").as_string().unwrap_or_default()
    } else {
        String::new()
    }
}

pub fn role(element: &Element) -> String {
    let explicit = dom::attribute(element, "role");
    let implied = || match element.local_name().as_str() {
        "a" => "link",
        "button" | "summary" => "button",
        "select" => "combobox",
        "textarea" => "textbox",
        "input" => match input_type(element).as_str() {
            "button" | "submit" | "reset" | "image" | "file" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "range" => "slider",
            _ => "textbox",
        },
        _ if dom::is(element, FORM_FIELDS) => "textbox",
        _ => "",
    };
    explicit
        .split_whitespace()
        .find(|role| !matches!(*role, "none" | "presentation"))
        .unwrap_or_else(implied)
        .to_owned()
}

pub fn labels(element: &Element) -> impl Iterator<Item = Element> + use<> {
    dom::elements(dom::property(element, "labels").dyn_into().ok())
}

/// The name that `aria-labelledby` or `aria-label` gives.
pub fn aria_name(element: &Element) -> String {
    let ids = dom::attribute(element, "aria-labelledby");
    let sources = ids.split_whitespace().filter_map(|id| crate::dom::shadow::by_id(element, id));
    // A custom dropdown often lists itself, which would put its current value into its name.
    let named: Vec<String> = sources
        .filter(|source| {
            !element.contains(Some(source))
                || (ids.trim() == source.id() && !dom::is(element, "[role=combobox]"))
        })
        .map(|source| content(&source))
        .collect();
    if named.is_empty() { tidy(&dom::attribute(element, "aria-label")) } else { tidy(&named.join(" ")) }
}

pub fn name(element: &Element) -> String {
    let kind = input_type(element);
    let is_button = matches!(kind.as_str(), "button" | "submit" | "reset" | "image");
    let is_field = !is_button
        && (dom::is(element, FORM_FIELDS)
            || dom::is(element, "[role=combobox],[role=slider],[role=textbox]"));
    let sources: [&dyn Fn() -> String; 8] = [
        &|| aria_name(element),
        &|| {
            if is_field {
                labels(element).map(|label| content(&label)).collect::<Vec<_>>().join(" ")
            } else {
                String::new()
            }
        },
        &|| match (is_button, is_field) {
            (true, _) => element
                .get_attribute("value")
                .or_else(|| element.get_attribute("alt"))
                .unwrap_or_else(|| kind.clone()),
            (_, true) => String::new(),
            _ if dom::is(element, "body") => String::new(),
            _ => content(element),
        },
        &|| {
            if is_field {
                text_beside(element, matches!(kind.as_str(), "checkbox" | "radio"))
            } else {
                String::new()
            }
        },
        &|| dom::attribute(element, "placeholder"),
        // A drawn select repeats its value there, which differs from record to record.
        &|| {
            element
                .get_attribute("title")
                .filter(|title| !is_field || tidy(title) != content(element))
                .unwrap_or_default()
        },
        &|| dom::attribute(element, "alt"),
        &|| if is_field { caption(element) } else { String::new() },
    ];
    let name = sources.iter().map(|source| tidy(&source())).find(|name| !name.is_empty());
    clip(&name.unwrap_or_default(), MAX_NAME)
}

/// The words inside an element, leaving out those of any field in it.
pub fn content(element: &Element) -> String {
    fn gather(element: &Element, text: &mut String) {
        for node in dom::child_nodes(element) {
            if text.len() > MAX_NAME * 8 {
                return;
            }
            if node.node_type() == Node::TEXT_NODE {
                text.push_str(&node.node_value().unwrap_or_default());
            } else if let Some(child) = node.dyn_ref::<Element>() {
                let display = dom::style(child, "display");
                if display == "none" || dom::is(child, "select,textarea,input,style,script") {
                    continue;
                }
                let gap = if matches!(display.as_str(), "inline" | "contents") && child.local_name() != "br" {
                    ""
                } else {
                    " "
                };
                text.push_str(gap);
                match child.get_attribute("aria-label").or_else(|| child.get_attribute("alt")) {
                    Some(label) => text.extend([" ", &label, " "]),
                    None => gather(child, text),
                }
                text.push_str(gap);
            }
        }
    }
    let mut text = String::new();
    gather(element, &mut text);
    tidy(&text)
}

/// The words under a field that has a box to itself.
fn caption(field: &Element) -> String {
    let holder = field
        .parent_element()
        .filter(|holder| dom::all(holder, "input,select,textarea,button,a").nth(1).is_none());
    let block = field.next_element_sibling().filter(|next| {
        holder.is_some() && dom::style(next, "display") == "block" && !crate::page::changes::is_message(next)
    });
    block
        .map(|block| content(&block))
        .filter(|text| text.chars().count() <= 40 && !dom::is(field, "[role=combobox]"))
        .unwrap_or_default()
}

/// The text that labels a field by standing next to it, on pages that don't tie the two together.
fn text_beside(field: &Element, follows: bool) -> String {
    let step = if follows { Node::next_sibling } else { Node::previous_sibling };
    let drawn = crate::widgets::editor::around(field);
    let field = drawn.as_ref().unwrap_or(field);
    for holder in dom::lineage(field).take(3) {
        // What stands before a record is another record.
        if dom::is(&holder, repetition::ENTRIES) && holder.local_name() != "tr" {
            break;
        }
        if holder != *field && dom::all(&holder, "input:not([type=hidden]),select,textarea").nth(1).is_some()
        {
            break;
        }
        // The next cell of a list's row is that record's data.
        if follows && dom::is(&holder, "td,th") {
            break;
        }
        for node in std::iter::successors(step(&holder), step).take(4) {
            let text = match node.dyn_ref::<Element>() {
                // A widget stands in for the field that it hides.
                Some(sibling)
                    if !follows
                        && dom::is(sibling, "select,textarea")
                        && (!dom::visible(sibling) || dom::is(sibling, "[aria-hidden=true]")) =>
                {
                    return name(sibling);
                }
                Some(sibling) if dom::is(sibling, "input,select,textarea,button,h1,h2,h3") => {
                    return String::new();
                }
                Some(sibling) if dom::has(sibling, "input,select,textarea,button") => return String::new(),
                // An editor's line numbers are for the eye alone.
                Some(sibling) if dom::visible(sibling) && !dom::is(sibling, "[aria-hidden=true]") => {
                    content(sibling)
                }
                None if node.node_type() == Node::TEXT_NODE => tidy(&node.node_value().unwrap_or_default()),
                _ => continue,
            };
            if !text.is_empty() {
                return if text.chars().count() <= 40 { text } else { String::new() };
            }
        }
    }
    String::new()
}
