//! Input made of DOM events: the whole of it when the debugger is unavailable, and selects and date fields
//! always.

use std::cell::Cell;

use base64::Engine;
use mimic_shared::protocol::page::{Act, Landing};
use mimic_shared::text::tidy;
use mimic_shared::trace::Pointing;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, Event, EventInit, HtmlDocument, HtmlElement, HtmlFormElement, InputEvent, InputEventInit,
    KeyboardEvent, KeyboardEventInit, PointerEvent, PointerEventInit,
};

use crate::act::aim;
use crate::dom;
use crate::page::{describe, names, state};
use crate::widgets::{drag, slider};

const OVER: [&str; 5] = ["pointerover", "pointerenter", "mouseover", "mouseenter", "mousemove"];
const CLICK: [&str; 5] = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

thread_local! {
    static PERFORMING: Cell<bool> = const { Cell::new(false) };
}

pub fn is_performing() -> bool {
    PERFORMING.get()
}

pub async fn perform(act: &Act) {
    let Some(aimed) = aim::aimed() else { return };
    PERFORMING.set(true);
    match act {
        Act::Click => pointer(&aimed.surface, aimed.point, &[&OVER, &CLICK]),
        Act::Point { how: Pointing::Hover } => pointer(&aimed.surface, aimed.point, &[&OVER]),
        Act::Point { how: Pointing::DoubleClick } => {
            pointer(&aimed.surface, aimed.point, &[&OVER, &CLICK, &CLICK, &["dblclick"]]);
        }
        Act::Point { how: Pointing::RightClick } => {
            pointer(&aimed.surface, aimed.point, &[&OVER, &["contextmenu"]]);
        }
        Act::Upload { name, kind, base64 } => drop(attach(&aimed.control, name, kind, base64)),
        Act::Type { text } | Act::Spell { text } if slider::is_drawn(&aimed.control) => {
            aim::landing();
            slider::move_to(&aimed.control, text).await;
        }
        Act::Type { text } => type_text(&aimed.control, text, "Process"),
        Act::Spell { text } => {
            type_text(&aimed.control, "", "Delete");
            for letter in text.chars().map(String::from) {
                type_text(&aimed.control, &letter, &letter);
            }
        }
        Act::Drag { to, native } => {
            pointer(&aimed.surface, aimed.point, &[&OVER, &CLICK[..2]]);
            if aim::landing() == Landing::Arrived {
                drag::carry(&aimed.surface, aimed.point, *to, *native).await;
            }
        }
        Act::Choose { labels } => {
            aim::landing();
            for option in state::options(&aimed.control) {
                option.set_selected(labels.contains(&tidy(&option.label())));
            }
            announce(&aimed.control);
        }
        Act::Press { key } => press(&aimed.control, key),
        Act::Blur => drop(aimed.control.dyn_ref::<HtmlElement>().map(HtmlElement::blur)),
    }
    PERFORMING.set(false);
}

/// Dispatches an event and says whether its default action may go ahead.
pub fn dispatch<E: AsRef<Event>>(target: &Element, event: Result<E, wasm_bindgen::JsValue>) -> bool {
    event.and_then(|event| target.dispatch_event(event.as_ref())).unwrap_or(false)
}

fn announce(field: &Element) {
    let init = EventInit::new();
    init.set_bubbles(true);
    init.set_composed(true);
    for kind in ["input", "change"] {
        dispatch(field, Event::new_with_event_init_dict(kind, &init));
    }
}

/// Says whether the event's default action may go ahead.
#[expect(clippy::cast_possible_truncation, reason = "screen coordinates are small")]
pub fn pointer_event(target: &Element, kind: &str, (x, y): (f64, f64), held: bool) -> bool {
    let init = PointerEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_composed(true);
    init.set_view(Some(&dom::window()));
    init.set_client_x(x as i32);
    init.set_client_y(y as i32);
    init.set_pointer_type("mouse");
    init.set_pointer_id(1);
    init.set_is_primary(true);
    init.set_detail(1);
    init.set_buttons(u16::from(held));
    dispatch(target, PointerEvent::new_with_event_init_dict(kind, &init))
}

fn pointer(surface: &Element, (x, y): (f64, f64), events: &[&[&str]]) {
    for kind in events.concat() {
        // The innermost element takes a real click, and a handler may sit on any element above it.
        let hit = dom::hit(x, y).filter(|hit| dom::contains(surface, hit) && !kind.ends_with("enter"));
        if pointer_event(hit.as_ref().unwrap_or(surface), kind, (x, y), kind.ends_with("down"))
            && kind == "mousedown"
        {
            let _ = surface.dyn_ref::<HtmlElement>().map(HtmlElement::focus);
        }
    }
}

/// An editor keeps its own selection. Each system has its own shortcut, and ignores the other.
pub fn shortcut(field: &Element, [usual, on_a_mac]: [&str; 2]) {
    if key_event(field, "keydown", usual) {
        key_event(field, "keydown", on_a_mac);
    }
}

fn key_event(target: &Element, kind: &str, key: &str) -> bool {
    let (modifiers, name) = mimic_shared::keys::split_key(key);
    let init = KeyboardEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_composed(true);
    init.set_key(name);
    init.set_key_code(mimic_shared::keys::key_code(name));
    init.set_which(mimic_shared::keys::key_code(name));
    if kind == "keypress" {
        init.set_char_code(name.chars().next().filter(|_| name != "Enter").map_or(13, u32::from));
    }
    init.set_alt_key(modifiers.contains(&"Alt"));
    init.set_ctrl_key(modifiers.contains(&"Control"));
    init.set_meta_key(modifiers.contains(&"Meta"));
    init.set_shift_key(modifiers.contains(&"Shift"));
    dispatch(target, KeyboardEvent::new_with_keyboard_event_init_dict(kind, &init))
}

fn type_text(field: &Element, text: &str, key: &str) {
    let init = InputEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_composed(true);
    init.set_input_type("insertText");
    init.set_data(Some(text));
    let allowed =
        key_event(field, "keydown", key) && (key.chars().count() > 1 || key_event(field, "keypress", key));
    if (allowed || key == "Process")
        && dispatch(field, InputEvent::new_with_event_init_dict("beforeinput", &init))
    {
        // Editing through the browser obeys `maxlength` and works in editors. It can't fill a picker.
        let picker = mimic_shared::control::PICKERS.contains(&names::input_type(field).as_str());
        let command = if text.is_empty() { "delete" } else { "insertText" };
        let document: HtmlDocument = dom::document().unchecked_into();
        if picker || !document.exec_command_with_show_ui_and_value(command, false, text).unwrap_or(false) {
            // This world doesn't see a framework's own `value` property, so the framework notices the change.
            let _ = js_sys::Reflect::set(field, &"value".into(), &text.into());
            announce(field);
        }
    }
    key_event(field, "keyup", key);
}

pub fn press(target: &Element, key: &str) {
    let allowed = key_event(target, "keydown", key) && (key != "Enter" || key_event(target, "keypress", key));
    if allowed
        && key == "Enter"
        && target.local_name() == "input"
        && let Some(form) = describe::form_of(target)
    {
        match dom::first(&form, describe::SUBMITS) {
            Some(button) => button.unchecked_ref::<HtmlElement>().click(),
            None => drop(form.unchecked_ref::<HtmlFormElement>().request_submit()),
        }
    }
    key_event(target, "keyup", key);
}

fn attach(field: &Element, name: &str, kind: &str, base64: &str) -> Result<(), wasm_bindgen::JsValue> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(base64).unwrap_or_default();
    let options = web_sys::FilePropertyBag::new();
    options.set_type(kind);
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes.as_slice()));
    let transfer = web_sys::DataTransfer::new()?;
    transfer
        .items()
        .add_with_file(&web_sys::File::new_with_u8_array_sequence_and_options(&parts, name, &options)?)?;
    if let Some(input) = field.dyn_ref::<web_sys::HtmlInputElement>() {
        input.set_files(transfer.files().as_ref());
        announce(field);
    } else {
        let corner = field.get_bounding_client_rect();
        for kind in ["dragenter", "dragover", "drop"] {
            drag::announce(field, kind, (corner.left(), corner.top()), &transfer);
        }
    }
    Ok(())
}
