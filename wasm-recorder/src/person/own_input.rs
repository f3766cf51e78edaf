//! The person's own input: whether an event came from them, what it does to a run, and how it is noted.

use std::cell::{Cell, RefCell};

use mimic_shared::protocol::page::{PageEvent, Pressed, Purpose};
use mimic_shared::text::clip;
use mimic_shared::user_name::NameDigest;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::act::aim;
use crate::page::{describe, secrets, state};
use crate::{dom, emit};

/// How long after a gesture a page may still finish it, as an editor does a paste.
const FOLLOW_UP_MS: f64 = 1000.0;

thread_local! {
 static LAST_GESTURE: Cell<f64> = const { Cell::new(f64::MIN) };
 /// Whether the rest of a click is being kept from the page.
 static SWALLOWING: Cell<bool> = const { Cell::new(false) };
 static TYPED_IN: RefCell<Option<Element>> = const { RefCell::new(None) };
}

/// Notes the events that no script can cause.
pub fn note_gesture(event: &Event) {
    let is_gesture = match &*event.type_() {
        "pointerdown" | "pointerup" | "keydown" | "beforeinput" | "paste" | "cut" | "drop" | "click" => {
            event.is_trusted()
        }
        _ => false,
    };
    if is_gesture {
        LAST_GESTURE.set(event.time_stamp());
    }
}

/// The browser calls `input` trusted even when a script has clicked the box or run an editing command.
pub fn is_behind(input: &Event, field: &Element) -> bool {
    let get =
        |of: &wasm_bindgen::JsValue, name: &str| js_sys::Reflect::get(of, &name.into()).unwrap_or_default();
    let follows = input.time_stamp() - LAST_GESTURE.get() < FOLLOW_UP_MS;
    if !input.is_trusted() {
        return follows
            || get(&get(&get(&dom::window(), "navigator"), "userActivation"), "isActive").is_truthy();
    }
    follows
        || !(dom::is(field, describe::TICKABLE) || get(input, "inputType").is_truthy())
        || dom::is(field, ":autofill")
}

/// `None` for input that was aimed, and otherwise whether it can't have been Mimic's.
fn strays(event: &Event) -> Option<bool> {
    let Some(aimed) = aim::aimed().filter(|aimed| aimed.open) else { return Some(false) };
    let is_own = match (aimed.purpose, event.dyn_ref::<MouseEvent>()) {
        (Purpose::Type | Purpose::Spell | Purpose::Press | Purpose::Upload, Some(_)) => false,
        (_, Some(pointer)) => {
            (f64::from(pointer.client_x()) - aimed.point.0)
                .hypot(f64::from(pointer.client_y()) - aimed.point.1)
                < 3.0
        }
        (Purpose::Type, None) => event.unchecked_ref::<KeyboardEvent>().key() == "Process",
        (purpose, None) => matches!(purpose, Purpose::Press | Purpose::Spell),
    };
    (!is_own).then_some(true)
}

/// During a run the page moves under the person's hand, so their first click or key only asks for the tab.
pub fn intrudes(event: &Event) -> bool {
    // Switching tabs or windows is no work in this one.
    let is_shortcut = || {
        event.dyn_ref::<KeyboardEvent>().is_some_and(|key| {
            (key.ctrl_key() || key.meta_key() || key.alt_key() || key.key() == "Shift") && key.key() != "v"
        })
    };
    let intrudes = match &*event.type_() {
        _ if !event.is_trusted() => false,
        kind @ ("pointerdown" | "keydown") => {
            let sure = strays(event).filter(|_| !is_shortcut());
            if kind == "pointerdown" {
                SWALLOWING.set(sure.is_some());
            }
            sure.inspect(|&sure| emit(&PageEvent::Intruded { sure })).is_some()
        }
        "mousedown" | "pointerup" | "mouseup" => SWALLOWING.get() && strays(event).is_some(),
        "click" => SWALLOWING.take() && strays(event).is_some(),
        _ => false,
    };
    if intrudes {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
    intrudes
}

/// Tells the host what the person does with a page that is lent to them. What they type stays in the page.
pub fn witness(event: &Event) {
    let Some(target) = dom::target(event).filter(|_| event.is_trusted()) else { return };
    let named = |element: &Element| clip(&describe::describe(element).to_string(), 100);
    let mut pressed = None;
    let deed = match &*event.type_() {
        "click" if SWALLOWING.take() => {
            event.prevent_default();
            return event.stop_immediate_propagation();
        }
        "pointerdown" => {
            SWALLOWING.set(false);
            String::new()
        }
        "input" => {
            secrets::report(&target);
            let verb = if dom::is(&target, describe::TYPEABLE) { "Typed in" } else { "Changed" };
            if TYPED_IN.replace(Some(target.clone())).as_ref() == Some(&target) {
                String::new()
            } else {
                format!("{verb} the {}", named(&target))
            }
        }
        "click" => match describe::control_at(&target) {
            (control, true) if describe::describe(&control).is_pressed() => {
                secrets::report(&control);
                pressed = Some(Pressed::Control);
                format!("Pressed the {}", named(&control))
            }
            _ => String::new(),
        },
        "keydown" if event.unchecked_ref::<KeyboardEvent>().key() == "Enter" => {
            pressed = Some(Pressed::Enter);
            format!("Pressed Enter in the {}", named(&target))
        }
        _ => return,
    };
    let entered = if pressed.is_some() { names_entered(&target) } else { Vec::new() };
    emit(&PageEvent::Did { deed, pressed, names: entered });
}

fn names_entered(pressed: &Element) -> Vec<NameDigest> {
    let form = dom::closest(pressed, "form").unwrap_or_else(dom::body);
    let fields = dom::all(&form, "input:is([type=text],[type=email],[type=tel],:not([type]))").take(3);
    let entries = fields.filter(|field| dom::visible(field) && !secrets::is_secret(field));
    entries
        .map(|field| state::text(&field))
        .filter(|text| !text.is_empty())
        .map(|name| NameDigest::of(&name))
        .collect()
}
