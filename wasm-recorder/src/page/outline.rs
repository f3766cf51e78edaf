//! Reads the page in order, as lines of text and controls.

use std::rc::Rc;

use mimic_shared::control::Kind;
use mimic_shared::protocol::outline::{Outline, OutlineLine, Seen};
use mimic_shared::record::Field;
use mimic_shared::text::{clip, tidy};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom::{self, handles, shadow};
use crate::page::{context, describe, fields, items, names, repetition, secrets, state};

const LINES_IN_A_PART: usize = 200;
const LONGEST_LINE: usize = 300;
const MOST_OPTIONS: usize = 300;

struct Reader {
    /// How many lines are still to be passed over.
    skip: usize,
    line: String,
    lines: Vec<OutlineLine>,
}

pub fn read(part: usize) -> Outline {
    let body = dom::body();
    secrets::report(&body);
    shadow::enter_if_used();
    let dialog = dom::all(&body, "dialog:modal,[aria-modal=true]").filter(dom::visible).last();
    let mut reader = Reader { skip: part * LINES_IN_A_PART, line: String::new(), lines: Vec::new() };
    reader.inside(&dialog.unwrap_or(body));
    reader.end_line();
    let has_more = reader.lines.len() > LINES_IN_A_PART;
    reader.lines.truncate(LINES_IN_A_PART);
    Outline {
        title: clip(&dom::document().title(), LONGEST_LINE),
        width: dom::window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default(),
        lines: reader.lines,
        has_more,
    }
}

fn is_control(element: &Element) -> bool {
    let points = |element: &Element| dom::style(element, "cursor") == "pointer";
    !dom::is(element, "label,a:not([href],[onclick],[role])")
        && (describe::is_interactive(element)
            || (points(element) && !element.parent_element().is_some_and(|parent| points(&parent))))
}

impl Reader {
    fn push(&mut self, line: impl FnOnce() -> OutlineLine) {
        if self.skip == 0 {
            self.lines.push(line());
        } else {
            self.skip -= 1;
        }
    }

    fn end_line(&mut self) {
        let text = tidy(&std::mem::take(&mut self.line));
        let text = text.trim_matches([' ', '|']);
        if !text.is_empty() {
            self.push(|| OutlineLine::Text(clip(text, LONGEST_LINE)));
        }
    }

    fn inside(&mut self, element: &Element) {
        for node in dom::child_nodes(element) {
            match node.node_type() {
                _ if self.lines.len() > LINES_IN_A_PART => return,
                Node::TEXT_NODE => self.line.push_str(&node.node_value().unwrap_or_default()),
                Node::ELEMENT_NODE => self.element(node.unchecked_ref()),
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &Element) {
        let display = dom::style(element, "display");
        if display != "contents" && !describe::is_shown(element) {
            return;
        }
        if is_control(element) {
            self.end_line();
            self.push(|| OutlineLine::Control(Box::new(seen(element))));
            if dom::is(element, names::FORM_FIELDS)
                || !dom::has(element, "a[href],button,input,select,textarea")
            {
                return;
            }
        }
        match display.as_str() {
            "table-cell" => {
                self.inside(element);
                self.line.push_str(" | ");
            }
            "inline" | "contents" if element.local_name() != "br" => self.inside(element),
            _ => {
                self.end_line();
                self.inside(element);
                self.end_line();
            }
        }
    }
}

/// The fields of the row or card around a control, and what lists it.
fn record_of(element: &Element) -> Option<(Vec<Field>, Element)> {
    dom::lineage(element)
        .take(10)
        .filter(|outer| {
            repetition::is_listed(outer)
                && items::could_be_record(outer)
                && !repetition::is_line_of_a_form(outer)
        })
        .find_map(|entry| {
            let fields = fields::of_item(&entry);
            (fields.iter().filter(|field| !field.part).count() > 1)
                .then_some((fields, entry.parent_element()?))
        })
}

pub fn seen(element: &Element) -> Seen {
    const MARKS: [(&str, &str); 4] = [
        ("disabled", ":disabled,[aria-disabled=true]"),
        ("expanded", "[aria-expanded=true],details[open]>summary"),
        ("pressed", "[aria-pressed=true]"),
        ("selected", "[aria-selected=true]"),
    ];
    let control = describe::describe(element);
    let (fields, list) = (!matches!(control.kind(), Kind::Text | Kind::Select)
        || dom::closest(element, "tr,[role=row]").is_some())
    .then(|| record_of(element))
    .flatten()
    .unzip();
    let shown = || fields.iter().flatten().take(30);
    let mut record: Vec<String> = shown().map(|field| clip(&field.text, LONGEST_LINE)).collect();
    record.dedup();
    Seen {
        cells: shown()
            .filter(|field| !field.label.is_empty())
            .map(|field| (field.label.clone(), clip(&field.text, LONGEST_LINE)))
            .collect(),
        list: list.map(|list| handles::of(&list, Rc::default())),
        handle: handles::of(element, Rc::default()),
        state: (!control.is_pressed()).then(|| state::of(element)),
        marks: MARKS
            .iter()
            .filter(|(_, selector)| dom::is(element, selector))
            .map(|(mark, _)| (*mark).to_owned())
            .collect(),
        options: state::offered(element).take(MOST_OPTIONS).collect(),
        record,
        is_secret: secrets::is_secret(element),
        searches: context::searches(element),
        default_button: describe::default_button(element),
        control,
    }
}
