//! Turns the person's input into gestures. It only listens: no event is blocked or dispatched again.

use std::cell::RefCell;
use std::rc::Rc;

use mimic_shared::control::PICKERS;
use mimic_shared::protocol::page::{Handle, OwnGesture, PageEvent, State};
use mimic_shared::text::tidy;
use mimic_shared::trace::{Gesture, Held, Sighting, UNSEEN_FRAME};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::dom::{self, abridged, handles, shadow};
use crate::emit;
use crate::page::{changes, describe, filled, names, secrets, state};
use crate::person::own_input;
use crate::record::{hover, kept_values, late_values, opening_key, pointer, target};
use crate::widgets::editor;

/// The option that the arrow keys have reached, in lists that don't say so by `aria-activedescendant`.
const HIGHLIGHTED: &str = "[role=option]:is([aria-selected=true],[class*=active],[class*=highlight],[class*=focus]),\
    :is([class*=suggest],[class*=autocomplete],[class*=typeahead]) :is(.active,.selected,[class*=highlight],.ui-state-active)";

const CHECKBOX: &str = "input[type=checkbox]";

#[derive(Default)]
struct Capture {
    /// The field being typed in, and whether the page may since have reshaped its value.
    typing: Option<(Element, Handle, bool)>,
    entered: Vec<(Element, Handle, State)>,
    after_arrow: bool,

    /// The field whose value from the site is being typed over.
    overwritten: Option<Element>,
    /// The field that is about to change, and what it holds until then.
    held: Option<(Element, Held)>,
}

thread_local! {
static CAPTURE: RefCell<Capture> = RefCell::default();
}

pub fn forget() {
    CAPTURE.take();
    pointer::forget();
    opening_key::forget();
    secrets::forget();
}

pub fn observe(event: &Event) {
    let kind = event.type_();
    own_input::note_gesture(event);
    let at = dom::now()
        - dom::window().performance().map_or(0.0, |clock| (clock.now() - event.time_stamp()).max(0.0));
    if kind == "pagehide" {
        return pointer::release(None);
    }
    if kind == "beforeprint" && event.is_trusted() {
        return act(&dom::body(), Gesture::Print, sight(&dom::body(), true), at);
    }
    if kept_values::intercepts(event, at) {
        return;
    }
    let Some(target) = dom::target(event) else {
        // The window itself loses focus when a frame takes it.
        let in_frame =
            || dom::document().active_element().is_some_and(|active| dom::is(&active, "iframe,frame"));
        if kind == "blur" && event.is_trusted() {
            dom::after(0, move || unrecordable(in_frame(), UNSEEN_FRAME, at));
        }
        return;
    };
    // A page can't make up steps. A picker is the exception: scripts fill those on the person's behalf.
    let picked = kind == "input"
        && PICKERS.contains(&names::input_type(&target).as_str())
        && dom::is(&target, ":focus");
    if (!event.is_trusted() && !picked) || (kind == "input" && !own_input::is_behind(event, &target)) {
        return;
    }
    if kind != "pointerover" && shadow::holds(&target) {
        shadow::enter();
    }
    late_values::note_input(event, &target);
    if matches!(&*kind, "pointerdown" | "keydown")
        && let Some(field) = dom::closest(&target, "select").or_else(|| {
            Some(describe::control_or_labelled(&target)).filter(|control| dom::is(control, CHECKBOX))
        })
    {
        CAPTURE.with_borrow_mut(|capture| capture.held.take_if(|(other, _)| dom::is(other, CHECKBOX)));
        note_held(&field);
    }
    match kind.as_str() {
        "pointerover" => hover::moved_over(&target, at),
        "dblclick" => pointer::double_click(&target, at),
        "contextmenu" => pointer::right_click(&target, event, at),
        "pointerdown" => abridged::during(|| pointer::begin(&target, event.unchecked_ref(), at)),
        "pointerup" => pointer::release(Some(event.unchecked_ref())),
        "pointercancel" | "dragstart" | "dragend" => pointer::interrupt(&kind),
        "drop" => pointer::dropped(&target, event.unchecked_ref(), at),
        // Enter or Space on a focused control. The click that Enter in a field sends its form isn't one.
        "click" if event.unchecked_ref::<MouseEvent>().detail() == 0 && dom::is(&target, ":focus") => {
            pointer::begin(&target, event.unchecked_ref(), at);
            pointer::release(None);
        }
        "input" => input(&target, at),
        // An editor may make the change itself, and then the browser announces none.
        "beforeinput" | "paste" | "cut" => watch_value(&target, at),
        "copy" => kept_values::copied(&target, at),
        "keydown" => key(&target, event.unchecked_ref(), at),
        _ => {}
    }
}

pub fn unrecordable(happened: bool, what: &str, at: f64) {
    if happened {
        emit(&PageEvent::Unrecordable { what: what.to_owned(), at });
    }
}

/// Records a field's value if the page changes it in answer to the event in hand.
fn watch_value(field: &Element, at: f64) {
    if let Some(field) = dom::closest(field, describe::TYPEABLE) {
        let before = state::of(&field);
        note_held(&field);
        if !handles::was_entered(&field) && filled::has_value(&field) {
            CAPTURE.with_borrow_mut(|capture| capture.overwritten = Some(field.clone()));
        }
        dom::after(0, move || changed_since(&field, &before, at));
    }
}

/// The last look before the field changes counts, since the keys that select its text come earlier.
fn note_held(field: &Element) {
    let is_noted = |capture: &Capture| {
        capture.held.as_ref().is_some_and(|(other, held)| other == field && held.state != state::of(field))
            || capture.typing.as_ref().is_some_and(|(other, ..)| other == field)
    };
    if CAPTURE.with_borrow(is_noted) || secrets::is_secret(field) {
        return;
    }
    let selected = dom::window().get_selection().ok().flatten().map(|all| String::from(all.to_string()));
    let replaced = selected.is_some_and(|selected| tidy(&selected) == tidy(&state::text(field)));
    let held = Held { state: state::of(field), replaced };
    CAPTURE.with_borrow_mut(|capture| capture.held = Some((field.clone(), held)));
}

/// The box as it was before the click. A framework may put it back at once, and only then draw it as it was set.
fn was_ticked(tick: &Element) -> Option<bool> {
    CAPTURE
        .with_borrow_mut(|capture| capture.held.take_if(|(other, _)| other == tick))
        .map(|(_, held)| held.state == State::Ticked(true))
}

/// What the field held before the gesture.
fn held(field: &Element, gesture: &Gesture) -> Option<Held> {
    if let Gesture::Tick { on } = gesture {
        return Some(Held { state: State::Ticked(!on), replaced: true });
    }
    let (other, held) = CAPTURE.with_borrow_mut(|capture| capture.held.take())?;
    (other == *field).then_some(held)
}

pub fn changed_since(field: &Element, before: &State, at: f64) {
    let now = state::of(field);
    let known = CAPTURE.with_borrow(|capture| {
        capture.entered.iter().any(|(other, _, state)| other == field && *state == now)
    });
    if now != *before && !known && !state::text(field).is_empty() {
        input(field, at);
    }
}

pub fn act(control: &Element, gesture: Gesture, sighting: Sighting, at: f64) {
    let sighting = Sighting { held: held(control, &gesture), ..sighting };
    // A switch that the page draws itself announces no input.
    if let Gesture::Tick { on } = gesture {
        remember_as(control, sighting.element, State::Ticked(on));
    }
    let fields = CAPTURE.with_borrow_mut(|capture| {
        capture.typing = None;
        capture
            .entered
            .iter()
            .filter(|(_, handle, _)| sighting.holding.contains(handle))
            .map(|(field, ..)| field.clone())
            .collect()
    });
    changes::follow(control, fields, true);
    hover::acted(at);
    opening_key::forget();
    emit(&PageEvent::Acted { gesture, sighting: Box::new(sighting), at });
}

pub fn remember(field: &Element, handle: Handle) {
    remember_as(field, handle, state::of(field));
}

fn remember_as(field: &Element, handle: Handle, state: State) {
    handles::mark_entered(handle);
    CAPTURE.with_borrow_mut(|capture| {
        capture.entered.retain(|(other, ..)| other != field && other.is_connected());
        capture.entered.push((field.clone(), handle, state));
    });
}

/// Reports a gesture of Mimic's own, before it is made.
pub fn witness(handle: Handle, gesture: OwnGesture) {
    let Some((control, _)) = handles::get(handle) else { return };
    secrets::report(&control);
    let (gesture, state) = match gesture {
        OwnGesture::Keep(_) if secrets::is_secret(&control) => return,
        OwnGesture::Keep(keep) => return kept_values::pointed(&control, keep, dom::now()),
        OwnGesture::Type(value) => (Gesture::Type { value: value.clone() }, Some(State::Text(value))),
        OwnGesture::Choose(labels) => {
            (Gesture::Choose { labels: labels.clone() }, Some(State::Chosen(labels)))
        }
        OwnGesture::Click => (Gesture::Click, None),
        OwnGesture::Point(how) => (Gesture::Point { how }, None),
        OwnGesture::TypeSecret => (Gesture::TypeSecret, None),
        OwnGesture::Tick(on) => (Gesture::Tick { on }, None),
        OwnGesture::Press(key) => (Gesture::Press { key }, None),
    };
    act(&control, gesture, sight(&control, true), dom::now());
    if let Some(state) = state {
        remember_as(&control, handle, state);
    }
}

pub fn input(field: &Element, at: f64) {
    secrets::report(field);
    let files = field.dyn_ref::<web_sys::HtmlInputElement>().and_then(web_sys::HtmlInputElement::files);
    if files.as_ref().is_some_and(|files| files.length() > 1) {
        return unrecordable(true, "choosing several files at once", at);
    }
    let secret = secrets::is_secret(field);
    let handle = handles::of(field, Rc::default());
    let continues =
        CAPTURE.with_borrow(|capture| capture.typing.as_ref().is_some_and(|(typing, ..)| typing == field));
    if !continues {
        settle_typing();
        opening_key::report(field);
    }
    handles::mark_entered(handle);
    let gesture = match state::of(field) {
        State::Text(name) if files.is_some() => Gesture::Upload { name },
        State::Text(_) if secret => Gesture::TypeSecret,
        State::Text(value) => Gesture::Type { value },
        State::Ticked(on) => Gesture::Tick { on: was_ticked(field).map_or(on, |was| !was) },
        State::Chosen(labels) => Gesture::Choose { labels },
    };
    let is_tick = matches!(gesture, Gesture::Tick { .. });
    let typed = matches!(gesture, Gesture::Type { .. } | Gesture::TypeSecret);
    match gesture {
        Gesture::Type { value } if continues => emit(&PageEvent::Retyped { element: handle, value, at }),
        Gesture::TypeSecret if continues => {}
        gesture => act(field, gesture, sight(field, true), at),
    }
    if !is_tick {
        remember(field, handle);
    }
    if typed {
        CAPTURE.with_borrow_mut(|capture| capture.typing = Some((field.clone(), handle, !secret)));
        dom::after(0, settle_typing);
    }
}

/// Reads the field again after the page's own handlers, which may have masked or reformatted it.
pub fn settle_typing() {
    let unsettled = CAPTURE.with_borrow_mut(|capture| {
        let (field, handle, unsettled) = capture.typing.as_mut()?;
        let known =
            capture.entered.iter().find(|(_, other, _)| other == handle).map(|(.., state)| state.clone());
        std::mem::take(unsettled).then(|| (field.clone(), *handle, known))
    });
    if let Some((field, element, known)) = unsettled
        && let State::Text(value) = state::of(&field)
        && !value.is_empty()
        && known != Some(State::Text(value.clone()))
    {
        remember(&field, element);
        emit(&PageEvent::Retyped { element, value, at: dom::now() });
    }
}

fn key(target: &Element, event: &KeyboardEvent, at: f64) {
    settle_typing();
    let name = event.key();
    let in_field = dom::is(target, describe::TYPEABLE);
    let edits = name.chars().count() == 1 || matches!(&*name, "Backspace" | "Delete");
    if dom::is(target, "[role=slider],[type=range]") || (edits && in_field) {
        watch_value(target, at);
    }
    if name.chars().count() == 1 && !in_field && !(event.ctrl_key() || event.meta_key()) {
        opening_key::watch(&name, target, at);
    }
    let in_editor = editor::around(target).is_some();
    let after_arrow = CAPTURE
        .with_borrow_mut(|capture| std::mem::replace(&mut capture.after_arrow, name.starts_with("Arrow")));
    let marked = || {
        dom::all(&dom::body(), HIGHLIGHTED)
            .filter(|option| dom::closest(option, "nav").is_none())
            .filter(dom::visible)
            .last()
    };
    let highlighted = shadow::by_id(target, &dom::attribute(target, "aria-activedescendant"))
        .or_else(|| (after_arrow && name == "Enter").then(marked).flatten());
    let shortcut =
        (event.ctrl_key() || event.meta_key() || event.alt_key()) && !event.get_modifier_state("AltGraph");
    let matters = match name.as_str() {
        _ if event.is_composing() || event.repeat() || dom::is(target, "select") => false,
        "Enter" if in_editor && !shortcut => {
            watch_value(target, at);
            false
        }
        "Enter" => {
            shortcut || !dom::is(target, "a[href],button,summary,input[type=submit],input[type=button]")
        }
        "Escape" => true,
        " " => !in_field && dom::is(target, ":not(button,input,summary)[role]"),
        "ArrowDown" | "ArrowUp" => {
            !target.has_attribute("aria-activedescendant")
                && dom::is(target, "input[type=text],input[type=search],input:not([type]),[role=combobox]")
        }
        // Editing and browser shortcuts show in their results, and Option with a letter types one on a Mac.
        _ => {
            shortcut
                && !(in_field && event.alt_key())
                && name.chars().count() == 1
                && !"acvxzyrltwfnp+-=0".contains(&name.to_lowercase())
        }
    };
    if !matters {
        return;
    }
    secrets::report(target);
    // Which option was highlighted matters; how many arrows it took to get there doesn't.
    if let Some(option) = highlighted.filter(|option| name == "Enter" && dom::visible(option)) {
        return act(&option, Gesture::Click, sight(&option, true), at);
    }
    let is_mac = web_sys::window()
        .and_then(|window| window.navigator().platform().ok())
        .is_some_and(|name| name.starts_with("Mac"));
    let control = format!("{}+", if is_mac { mimic_shared::keys::MAC_CONTROL } else { "Control" });
    let modifiers = [
        (control.as_str(), event.ctrl_key()),
        ("Meta+", event.meta_key()),
        ("Alt+", event.alt_key()),
        ("Shift+", event.shift_key()),
    ];
    let key = modifiers
        .iter()
        .filter(|(_, down)| *down)
        .map(|(prefix, _)| *prefix)
        .chain([name.as_str()])
        .collect();
    let gesture = match state::of(target) {
        State::Ticked(on) if name == " " && dom::is(target, describe::TICKABLE) => Gesture::Tick { on: !on },
        _ => Gesture::Press { key },
    };
    act(target, gesture, sight(target, true), at);
}

pub fn sight(element: &Element, interactive: bool) -> Sighting {
    let holds = |(field, _, state): &&(Element, Handle, State)| {
        field.is_connected() && state.survives_as(&state::of(field))
    };
    let holding = CAPTURE
        .with_borrow(|capture| capture.entered.iter().filter(holds).map(|(_, handle, _)| *handle).collect());
    let was_filled = CAPTURE.with_borrow(|capture| capture.overwritten.as_ref() == Some(element));
    let sighting = abridged::during(|| target::of(element));
    let filled = sighting.filled + usize::from(was_filled && handles::was_entered(element));
    let loading = Some(late_values::loading(element));
    Sighting { holding, filled, loading, interactive, ..sighting }
}
