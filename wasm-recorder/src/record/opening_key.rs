//! A grid opens its one editor over the cell at which typing begins, and may put the first character in by itself.

use std::cell::RefCell;

use mimic_shared::trace::{Gesture, Sighting};
use web_sys::Element;

use crate::dom::{self, shadow};
use crate::page::{describe, state};
use crate::record::capture;

/// How long a grid is given to open its editor, in milliseconds.
const OPENS: i32 = 150;
/// Any character opens it, and the step after types over that.
const ANY_CHARACTER: &str = "0";

/// A character that was typed outside any field.
struct Key {
    character: String,
    cell: Element,
    sighting: Sighting,
    at: f64,
}

thread_local! { static KEY: RefCell<Option<Key>> = const { RefCell::new(None) }; }

pub fn forget() {
    KEY.take();
}

pub fn watch(character: &str, cell: &Element, at: f64) {
    KEY.set(Some(Key {
        character: character.to_owned(),
        cell: cell.clone(),
        sighting: capture::sight(cell, true),
        at,
    }));
    dom::after(OPENS, || {
        if let Some(field) = shadow::focused().filter(report) {
            capture::input(&field, dom::now());
        }
    });
}

/// Reports the key if it opened this field, and says whether it did.
pub fn report(field: &Element) -> bool {
    let opened =
        |key: &mut Key| dom::is(field, describe::TYPEABLE) && state::text(field).starts_with(&key.character);
    let Some(key) = KEY.with_borrow_mut(|key| key.take_if(opened)) else { return false };
    capture::act(&key.cell, Gesture::Press { key: ANY_CHARACTER.to_owned() }, key.sighting, key.at);
    true
}
