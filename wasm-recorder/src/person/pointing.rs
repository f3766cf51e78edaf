//! Lets the person point at an element. It is the one time that input is kept from the page.

use std::cell::RefCell;

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use crate::dom;

thread_local! { static OUTLINE: RefCell<Option<dom::Outline>> = const { RefCell::new(None) }; }

pub enum Sign {
    Unrelated,
    Pending,
    Clicked(Element),
    Escaped,
}

pub fn outline(element: Option<&Element>) {
    OUTLINE.set(element.map(dom::Outline::around));
}

/// `meant` gives the element that the pointer stands for.
pub fn intercept(event: &Event, meant: impl Fn(Element) -> Element) -> Sign {
    let Some(target) = dom::target(event).filter(|_| event.is_trusted()).map(meant) else {
        return Sign::Unrelated;
    };
    let sign = match event.type_().as_str() {
        "pointerover" => {
            outline(Some(&target));
            return Sign::Pending;
        }
        "keydown" if event.unchecked_ref::<KeyboardEvent>().key() == "Escape" => Sign::Escaped,
        "click" => Sign::Clicked(target),
        "pointerdown" | "mousedown" | "pointerup" | "mouseup" => Sign::Pending,
        _ => return Sign::Unrelated,
    };
    event.prevent_default();
    event.stop_immediate_propagation();
    sign
}
