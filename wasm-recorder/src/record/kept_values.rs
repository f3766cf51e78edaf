//! Values that the person points at or copies.

use std::cell::RefCell;

use mimic_shared::control::{AREA, VALUE};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::template::Template;
use mimic_shared::text::{clip, tidy};
use mimic_shared::trace::{Gesture, Keep, Sighting};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use crate::page::{describe, fields, items, repetition, secrets, state};
use crate::person::pointing::{self, Sign};
use crate::record::target;
use crate::{dom, emit};

const MAX_VALUE: usize = 10_000;

thread_local! { static KEEP: RefCell<Option<Keep>> = const { RefCell::new(None) }; }

pub fn expect(keep: Option<Keep>) {
    KEEP.set(keep);
    pointing::outline(None);
}

/// Whether the event was part of pointing.
pub fn intercepts(event: &Event, at: f64) -> bool {
    let Some(keep) = KEEP.with_borrow(Clone::clone) else { return false };
    match pointing::intercept(event, |target| target) {
        Sign::Unrelated => return false,
        Sign::Escaped => {
            expect(None);
            emit(&PageEvent::KeptNothing);
        }
        Sign::Clicked(target) if !secrets::is_secret(&target) => {
            expect(None);
            pointed(&target, keep, at);
        }
        Sign::Clicked(_) | Sign::Pending => {}
    }
    true
}

pub fn pointed(value: &Element, keep: Keep, at: f64) {
    let line = state::shown(value);
    if let Some((list, entries)) = list_around(value).filter(|_| keep.all) {
        let gesture = Gesture::Read {
            text: clip(&tidy(&line), MAX_VALUE),
            before: String::new(),
            after: String::new(),
            keep: Some(keep),
            entries: Some(entries),
        };
        return report(gesture, target::of_spot(&list, AREA), at);
    }
    // "Total: 12.50" is a label and a value.
    let labelled = line
        .split_once(": ")
        .filter(|(label, _)| label.split(' ').count() <= 3 && !dom::is(value, describe::TYPEABLE));
    read(value, labelled.map_or(&*line, |(_, text)| text), Some(keep), at);
}

/// The list that the value is in, and where each of its entries has that value.
fn list_around(value: &Element) -> Option<(Element, RecordKey)> {
    let entries = || dom::lineage(value).take(10).filter(items::could_be_record);
    let entry = entries()
        .find(|outer| dom::is(outer, repetition::ENTRIES))
        .or_else(|| entries().find(repetition::repeats))
        .or_else(|| entries().find(repetition::is_sole_entry))?;
    let (text, all) = (dom::text(value), fields::of_item(&entry));
    let column =
        dom::closest(value, fields::CELLS).map(|cell| fields::column_label(&cell)).unwrap_or_default();
    let placed = || all.iter().filter(|field| column.is_empty() || field.label == column);
    // Where the value has an element of its own, other entries may have more on its line.
    let field = placed()
        .filter(|field| field.text == text)
        .max_by_key(|field| field.part && column.is_empty())
        .or_else(|| placed().find(|field| text.starts_with(&field.text)))?;
    let key = RecordKey {
        shape: items::shape(&entry),
        fields: vec![KeyField::at(field, Template::default())],
        other_labels: Vec::new(),
        lines: 1,
    };
    Some((entry.parent_element()?, key))
}

/// Whether it was pasted anywhere only shows later.
pub fn copied(target: &Element, at: f64) {
    let Ok(Some(selection)) = dom::window().get_selection() else { return };
    let text = tidy(&String::from(selection.to_string()));
    let start = selection
        .anchor_node()
        .and_then(|node| node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element()));
    let holder = if dom::is(target, "input,textarea") {
        Some(target.clone())
    } else {
        start.and_then(|start| {
            dom::lineage(&start).take(4).find(|outer| tidy(&state::text(outer)).contains(&text))
        })
    };
    if let Some(holder) = holder.filter(|holder| !text.is_empty() && !secrets::is_secret(holder)) {
        read(&holder, &text, None, at);
    }
}

fn read(holder: &Element, text: &str, keep: Option<Keep>, at: f64) {
    let (line, text) = (tidy(&state::shown(holder)), tidy(text));
    let (before, after) = line.rsplit_once(&text).unwrap_or_default();
    let [text, before, after] = [&*text, before, after].map(|piece| clip(piece, MAX_VALUE));
    report(Gesture::Read { text, before, after, keep, entries: None }, target::of_spot(holder, VALUE), at);
}

fn report(gesture: Gesture, sighting: Sighting, at: f64) {
    emit(&PageEvent::Acted { gesture, sighting: Box::new(sighting), at });
}
