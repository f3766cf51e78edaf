//! Tells apart what the pointer can do between going down and coming up: click, pick a date, slide or drag.

use std::cell::RefCell;
use std::rc::Rc;

use mimic_shared::control::{AREA, Control};
use mimic_shared::date::{Date, ISO};
use mimic_shared::protocol::page::{PageEvent, State};
use mimic_shared::template::Template;
use mimic_shared::trace::{Gesture, Held, Pointing, Sighting};
use web_sys::{DragEvent, Element, Event, MouseEvent};

use crate::dom::{self, handles};
use crate::emit;
use crate::page::{describe, names, secrets, state};
use crate::record::capture::{self, act, sight, unrecordable};
use crate::record::{hover, target};
use crate::widgets::calendar::{self, Calendar};
use crate::widgets::drag::{Dropped, Grip};
use crate::widgets::{slider, tick};

/// A pointer that travels further than this between press and release was dragging or selecting.
const SLOP: i32 = 8;
/// How long a page is given to show what was picked or slid, in milliseconds.
const SHOWN: i32 = 30;
/// How long it is given to set a tick that it draws itself.
const TOGGLED: i32 = 120;

struct Pressed {
    control: Element,
    sighting: Sighting,
    gesture: Gesture,
    grip: Option<Grip>,
    /// The day under the pointer, and its calendar.
    day: Option<(Date, Element)>,
    /// The tick that the click may set, as it was before.
    tick: Option<(Element, Sighting, bool)>,
    point: (i32, i32),
    at: f64,
}

#[derive(Default)]
struct Pointer {
    pressed: Option<Pressed>,
    /// What the browser's own drag and drop has taken over.
    dragged: Option<Pressed>,
    sliding: Option<(Element, State, f64)>,
    /// The field last pressed, which a calendar probably belongs to.
    field: Option<Element>,
    /// The last two presses of any button. A press can change its control's role or name, so a double or right click
    /// is described as its first press found it.
    recent: [Option<(Element, Sighting)>; 2],
}

thread_local! { static POINTER: RefCell<Pointer> = RefCell::default(); }

pub fn forget() {
    POINTER.take();
}

pub fn begin(hit: &Element, event: &MouseEvent, at: f64) {
    capture::settle_typing();
    // A control that acts on the press may take the release with it.
    release(None);
    if let Some(slider) = slider::at(hit) {
        let before = state::of(&slider);
        return POINTER.with_borrow_mut(|pointer| pointer.sliding = Some((slider, before, at)));
    }
    let (control, interactive) = (describe::control_or_labelled(hit), describe::control_at(hit).1);
    secrets::report(&control);
    // These are recorded by the state that they end in.
    let stateful = dom::is(&control, "select,input[type=checkbox],input[type=radio],input[type=file]");
    if event.button() != 0 || stateful || dom::is(&control, "html,body") {
        hover::acted(at);
        return note_press((event.button() != 0).then(|| (control.clone(), sight(&control, true))));
    }
    if dom::is(hit, "canvas") {
        return unrecordable(true, "a click on a drawing", at);
    }
    for (trigger, since) in hover::triggers(&control) {
        act(&trigger, Gesture::Point { how: Pointing::Hover }, sight(&trigger, true), since);
    }
    hover::acted(at);
    let gesture = match state::of(&control) {
        State::Ticked(on) if dom::is(&control, describe::TICKABLE) => {
            Gesture::Tick { on: !on || names::role(&control).ends_with("radio") }
        }
        _ => Gesture::Click,
    };
    let pressed = Pressed {
        sighting: sight(&control, interactive),
        tick: tick::behind(hit, &control)
            .filter(|_| gesture == Gesture::Click)
            .map(|tick| (tick.clone(), sight(&tick, true), state::is_ticked(&tick))),
        grip: Grip::on(hit),
        day: Calendar::around(hit).and_then(|calendar| Some((calendar.day_at(hit)?, calendar.element))),
        control,
        gesture,
        point: (event.client_x(), event.client_y()),
        at,
    };
    note_press(Some((pressed.control.clone(), pressed.sighting.clone())));
    POINTER.with_borrow_mut(|pointer| {
        if dom::is(&pressed.control, "input") && !pressed.sighting.in_calendar {
            pointer.field = Some(pressed.control.clone());
        }
        pointer.pressed = Some(pressed);
    });
}

fn note_press(press: Option<(Element, Sighting)>) {
    POINTER.with_borrow_mut(|pointer| pointer.recent = [pointer.recent[1].take(), press]);
}

/// What the first of the last `presses` went down on.
fn first_pressed(presses: usize, hit: &Element) -> (Element, Sighting) {
    POINTER.with_borrow_mut(|pointer| pointer.recent[2 - presses].take()).unwrap_or_else(|| {
        let (control, _) = describe::control_at(hit);
        (control.clone(), sight(&control, true))
    })
}

/// A click is reported on release, since an option or a menu's button may be gone before `click`.
pub fn release(event: Option<&MouseEvent>) {
    let (pressed, sliding) =
        POINTER.with_borrow_mut(|pointer| (pointer.pressed.take(), pointer.sliding.take()));
    if let Some((slider, before, at)) = sliding {
        dom::after(0, move || capture::changed_since(&slider, &before, at));
    }
    let Some(pressed) = pressed else { return };
    let far = event.filter(|event| {
        (event.client_x() - pressed.point.0).abs().max((event.client_y() - pressed.point.1).abs()) > SLOP
    });
    let Some(event) = far else { return click(pressed) };
    let selects =
        dom::window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
    let pressed = if selects && !crate::page::changes::changed_since(pressed.at) {
        Some(pressed)
    } else {
        drag(pressed, event, false)
    };
    let stayed = |pressed: &Pressed| {
        pressed.sighting.interactive
            && dom::target(event).is_some_and(|target| pressed.control.contains(Some(&target)))
    };
    if let Some(pressed) = pressed.filter(stayed) {
        click(pressed);
    }
}

fn click(Pressed { control, gesture, mut sighting, day, tick, at, .. }: Pressed) {
    // What goes away when it is pressed has acted.
    sighting.interactive |= !dom::visible(&control);
    let Some((date, calendar)) = day else {
        act(&control, gesture, sighting, at);
        return tick.into_iter().for_each(|(tick, sighting, was_on)| watch_tick(tick, sighting, was_on, at));
    };
    let mut area = target::of_spot(&calendar, AREA);
    area.control = Control { name: Template::default(), ..area.control };
    dom::after(SHOWN, move || {
        let last_used = POINTER.with_borrow(|pointer| pointer.field.clone());
        let picked = |shown| Gesture::PickDate { date: date.write(ISO), shown };
        let Some((field, shown)) = calendar::field_showing(date, last_used.as_ref()) else {
            return act(&calendar, picked(String::new()), area, at);
        };
        act(&field, picked(shown), sight(&field, true), at);
        capture::remember(&field, handles::of(&field, Rc::default()));
    });
}

/// The click at `at` is known for a tick only once the tick has changed.
fn watch_tick(tick: Element, sighting: Sighting, was_on: bool, at: f64) {
    dom::after(TOGGLED, move || {
        if state::is_ticked(&tick) != was_on {
            let held = Some(Held { state: State::Ticked(was_on), replaced: true });
            capture::remember(&tick, sighting.element);
            emit(&PageEvent::Acted {
                gesture: Gesture::Tick { on: !was_on },
                sighting: Box::new(Sighting { held, ..sighting }),
                at,
            });
        }
    });
}

/// Gives the press back if it took nothing anywhere.
fn drag(pressed: Pressed, event: &MouseEvent, native: bool) -> Option<Pressed> {
    match pressed.grip.as_ref().map(|grip| grip.dropped_at(event.client_x().into(), event.client_y().into()))
    {
        Some(Dropped::Onto(area)) => {
            let onto = Box::new(target::of_spot(&area, AREA));
            act(&pressed.control, Gesture::Drag { onto, native }, pressed.sighting, pressed.at);
        }
        Some(Dropped::Reordered) => {
            unrecordable(true, "dragging something to a place in its own list", pressed.at);
        }
        _ => return Some(pressed),
    }
    None
}

/// The browser takes the pointer away as a drag of its own begins.
pub fn interrupt(kind: &str) {
    POINTER.with_borrow_mut(|pointer| match kind {
        "dragstart" => pointer.dragged = pointer.pressed.take(),
        "dragend" => pointer.dragged = None,
        _ => pointer.pressed = None,
    });
}

pub fn dropped(target: &Element, event: &DragEvent, at: f64) {
    let files = event.data_transfer().and_then(|transfer| transfer.files());
    let file = |place| files.as_ref().and_then(|files| files.get(place));
    // A field reports for itself what is dropped into it.
    if dom::is(target, describe::TYPEABLE) || dom::is(target, "input") {
        return;
    }
    match (POINTER.with_borrow_mut(|pointer| pointer.dragged.take()), file(0), file(1)) {
        (Some(pressed), ..) => unrecordable(
            drag(pressed, event, true).is_some(),
            "dragging something to a place that has no name",
            at,
        ),
        (None, Some(file), None) => {
            let (zone, _) = describe::control_at(target);
            act(&zone, Gesture::Upload { name: file.name() }, sight(&zone, true), at);
        }
        (None, ..) => {
            unrecordable(true, "dropping several files at once, or something from another page", at);
        }
    }
}

/// Two clicks on a button are one too many, and two on text select a word.
pub fn double_click(hit: &Element, at: f64) {
    let (control, sighting) = first_pressed(2, hit);
    if !dom::is(&control, "a[href],button,label,input,textarea,[contenteditable]") {
        let sighting = Sighting { interactive: dom::is(&control, "select"), ..sighting };
        act(&control, Gesture::Point { how: Pointing::DoubleClick }, sighting, at);
    }
}

/// It is a step only if the page answers it in place of the browser's own menu.
pub fn right_click(hit: &Element, event: &Event, at: f64) {
    let ((control, sighting), event) = (first_pressed(1, hit), event.clone());
    dom::after(0, move || {
        if event.default_prevented() {
            act(&control, Gesture::Point { how: Pointing::RightClick }, sighting, at);
        }
    });
}
