//! The last checks before input, and the listener that keeps input from a page that moved after them.

use std::cell::RefCell;
use std::rc::Rc;

use mimic_shared::protocol::page::{Aim, Entered, Handle, Hindrance, Landing, Purpose};
use mimic_shared::text::clip;
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::Edge;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, ScrollBehavior, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::act::dom_events;
use crate::dom::handles::{self, Grounds};
use crate::dom::{self, shadow};
use crate::page::{changes, describe, names, state};
use crate::widgets::{editor, slider, tick};

#[derive(Clone)]
pub struct Aimed {
    pub control: Element,
    /// What takes the click: the control, or the label that it hides behind.
    pub surface: Element,
    pub point: (f64, f64),
    pub purpose: Purpose,
    grounds: Rc<Grounds>,
    landing: Landing,
    /// Whether input is still being watched.
    pub open: bool,
    /// Whether the button has gone down on it.
    pressed: bool,
    /// Whether it acts before the click, and the button has come up on it.
    released: bool,
}

thread_local! {
    static AIMED: RefCell<Option<Aimed>> = const { RefCell::new(None) };
}

pub fn aimed() -> Option<Aimed> {
    AIMED.with_borrow(Clone::clone)
}

pub fn aim(handle: Handle, purpose: Purpose, entered: &[Entered], writes: bool) -> Aim {
    AIMED.take();
    let (purpose, edge) = match purpose {
        Purpose::Add(edge) => (Purpose::Type, Some(edge)),
        other => (other, None),
    };
    let types = matches!(purpose, Purpose::Type | Purpose::Spell);
    let Some((mut control, grounds)) =
        handles::get(handle).filter(|(control, grounds)| grounds.hold(control))
    else {
        return Aim::Stale;
    };
    let mut fields = Vec::new();
    for (index, entry) in entered.iter().enumerate() {
        let field = handles::get(entry.handle)
            .filter(|(field, grounds)| field.is_connected() && grounds.record_holds(field));
        let now = field.as_ref().map(|(field, _)| state::of(field));
        if !now.as_ref().is_some_and(|now| entry.state.survives_as(now)) {
            return Aim::ValueChanged { entered: index, now };
        }
        fields.extend(field.map(|(field, _)| field));
    }
    if dom::is(&control, ":disabled,[aria-disabled=true]") || (types && control.has_attribute("readonly")) {
        return Aim::Blocked { why: Hindrance::Disabled };
    }
    let form = describe::form_of(&control)
        .filter(|_| writes && (purpose == Purpose::Press || dom::is(&control, describe::SUBMITS)));
    if form.is_some_and(|form| dom::is(&form, "[target=_blank]") || dom::is(&control, "[formtarget=_blank]"))
    {
        return Aim::Blocked { why: Hindrance::SendsFromOtherTab };
    }
    let (surface, point) = match purpose {
        Purpose::Upload => (control.clone(), (0.0, 0.0)),
        Purpose::Click | Purpose::Drag | Purpose::Point(_) => match reach(&control) {
            Ok(reached) => reached,
            Err(why) => return Aim::Blocked { why },
        },
        Purpose::Type | Purpose::Spell if is_veiled(&control) => {
            return Aim::Blocked { why: reach(&control).err().unwrap_or(Hindrance::Covered(String::new())) };
        }
        Purpose::Type | Purpose::Spell | Purpose::Add(_) | Purpose::Press => {
            let Some(focused) = focus(&control) else { return Aim::Blocked { why: Hindrance::Inert } };
            control = focused;
            handles::move_to(handle, &control);
            if types && edge.is_none() {
                select_all(&control);
            }
            if let Some(edge) = edge {
                place_caret(&control, edge);
            }
            (control.clone(), (0.0, 0.0))
        }
    };
    if types {
        handles::mark_entered(handle);
    }
    changes::follow(&control, fields, writes);
    changes::await_answer(false);
    AIMED.set(Some(Aimed {
        control,
        surface,
        point,
        purpose,
        grounds,
        landing: Landing::Nothing,
        open: true,
        pressed: false,
        released: false,
    }));
    Aim::Ready { x: point.0, y: point.1 }
}

/// Whether a layer lies over the whole page and the control, as while a page is loading.
fn is_veiled(control: &Element) -> bool {
    let Some(page) = dom::document().document_element() else { return false };
    let (width, height) = (
        f64::from(page.client_width()),
        dom::window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default(),
    );
    let is_veil = |layer: &Element| {
        let rect = layer.get_bounding_client_rect();
        rect.width() >= width
            && rect.height() >= height
            && dom::style(layer, "position") == "fixed"
            && !dom::contains(layer, control)
    };
    dom::hit(1.0, height / 2.0).is_some_and(|hit| dom::lineage(&hit).take(3).any(|layer| is_veil(&layer)))
        && reach(control).is_err()
        && dom::closest(control, describe::DIALOGS).is_none()
}

/// Gives what has the focus then: the control, or the field that the page swaps in for it.
fn focus(control: &Element) -> Option<Element> {
    let holder = control.parent_element();
    let _ = control.dyn_ref::<HtmlElement>().map(HtmlElement::focus);
    let active = shadow::focused().filter(|active| !dom::is(active, "body"));
    let has_it = |active: &Element| dom::contains(active, control) || control.contains(Some(active));
    if dom::is(control, "body") || active.as_ref().is_some_and(has_it) {
        return Some(control.clone());
    }
    let stands_in = |active: &Element| {
        dom::is(active, describe::TYPEABLE) && holder.is_some_and(|holder| holder.contains(Some(active)))
    };
    active.filter(|_| !dom::visible(control)).filter(stands_in)
}

fn select_all(field: &Element) {
    if editor::around(field).is_some() {
        dom_events::shortcut(field, ["Control+a", "Meta+a"]);
    } else if let Ok(select) = dom::property(field, "select").dyn_into::<js_sys::Function>() {
        let _ = select.call0(field);
    } else if let (Ok(Some(selection)), false) = (dom::window().get_selection(), slider::is_drawn(field)) {
        let _ = selection.select_all_children(field);
    }
}

/// Moving the selection works in every kind of field, which `setSelectionRange` doesn't.
fn place_caret(field: &Element, edge: Edge) {
    let (direction, keys) = match edge {
        Edge::Start => ("backward", ["Control+Home", "Meta+ArrowUp"]),
        Edge::End => ("forward", ["Control+End", "Meta+ArrowDown"]),
    };
    if editor::around(field).is_some() {
        dom_events::shortcut(field, keys);
    } else if let Ok(Some(selection)) = dom::window().get_selection() {
        let _ = selection.modify("move", direction, "documentboundary");
    }
}

/// A point at which a click would land on the control and on nothing inside it that acts by itself.
fn reach(control: &Element) -> Result<(Element, (f64, f64)), Hindrance> {
    let mut surfaces = vec![control.clone()];
    surfaces.extend(names::labels(control).chain(tick::drawn_box(control)));
    // In a list box, what takes the pointer is the option that was chosen.
    if dom::is(control, "select[multiple],select[size]") {
        surfaces.splice(..0, state::chosen(control).take(1).map(Into::into));
    }
    let mut cover = None;
    for scroll in [
        None,
        Some(ScrollLogicalPosition::Center),
        Some(ScrollLogicalPosition::End),
        Some(ScrollLogicalPosition::Start),
    ] {
        for surface in surfaces.iter().filter(|surface| dom::visible(surface)) {
            if let Some(place) = scroll {
                let options = ScrollIntoViewOptions::new();
                options.set_block(place);
                options.set_inline(ScrollLogicalPosition::Center);
                options.set_behavior(ScrollBehavior::Instant);
                surface.scroll_into_view_with_scroll_into_view_options(&options);
            }
            let Some(rect) = surface.get_client_rects().get(0) else { continue };
            for (across, down) in [(0.5, 0.5), (0.2, 0.5), (0.8, 0.5), (0.05, 0.5), (0.5, 0.15), (0.5, 0.85)]
            {
                let point = (rect.left() + rect.width() * across, rect.top() + rect.height() * down);
                let Some(hit) = dom::hit(point.0, point.1) else { continue };
                let mut between = dom::lineage(&hit).take_while(|element| element != surface);
                // A long list takes no pointer while it scrolls, so scrolling on would never end that.
                if dom::contains(&hit, surface)
                    && hit != *surface
                    && surfaces.len() == 1
                    && dom::style(surface, "pointer-events") == "none"
                {
                    return Err(Hindrance::Covered(String::new()));
                }
                if !dom::contains(surface, &hit) {
                    cover = Some(hit);
                } else if !between.any(|inner| {
                    inner != *control && dom::is(&inner, "a[href],button,input,select,[role=button]")
                }) {
                    return Ok((surface.clone(), point));
                }
            }
        }
    }
    let overlay = cover.map(|cover| {
        let fixed = dom::lineage(&cover)
            .find(|e| dom::is(e, describe::DIALOGS) || dom::style(e, "position") == "fixed");
        clip(&names::content(&fixed.unwrap_or(cover)), 80)
    });
    Err(Hindrance::Covered(overlay.unwrap_or_default()))
}

/// Stops watching, and says what became of the input.
pub fn landing() -> Landing {
    AIMED.with_borrow_mut(|aimed| {
        aimed.as_mut().map_or(Landing::Nothing, |aimed| {
            aimed.open = false;
            // An option that closes its list on release gets no click.
            match aimed.landing {
                Landing::Nothing if aimed.released && !dom::visible(&aimed.control) => Landing::Arrived,
                Landing::Nothing | Landing::Cancelled if aimed.pressed => Landing::Pressed,
                landing => landing,
            }
        })
    })
}

pub fn observe(event: &Event) {
    let Some(aimed) =
        aimed().filter(|aimed| aimed.open && (event.is_trusted() || dom_events::is_performing()))
    else {
        return;
    };
    let kind = event.type_();
    let (first, last) = match (aimed.purpose, kind.as_str()) {
        (Purpose::Click, "mousedown" | "pointerup" | "mouseup") => (false, false),
        (Purpose::Click | Purpose::Point(Pointing::DoubleClick | Pointing::RightClick), "pointerdown")
        | (Purpose::Spell, "keydown") => (true, false),
        (Purpose::Point(Pointing::DoubleClick), "dblclick")
        | (Purpose::Point(Pointing::RightClick), "contextmenu")
        | (Purpose::Drag, "pointerdown")
        | (Purpose::Click, "click")
        | (Purpose::Type, "beforeinput")
        | (Purpose::Press, "keydown") => (false, true),

        _ => return,
    };
    let on_target = dom::target(event).is_some_and(|target| dom::contains(&aimed.surface, &target));
    // Menus and options act on the press, and may be gone or covered before the release.
    let acts_on_press = !dom::is(&aimed.control, "a,button,input,summary,[role=button],[role=link]")
        || aimed.control.has_attribute("aria-haspopup");
    let checked = first || last || kind == "mousedown";
    let landing = match aimed.landing {
        Landing::Cancelled => Landing::Cancelled,
        _ if on_target && (!checked || aimed.grounds.hold(&aimed.control)) => {
            if last {
                Landing::Arrived
            } else {
                Landing::Nothing
            }
        }
        _ if !first
            && acts_on_press
            && aimed.purpose == Purpose::Click
            && kind != "mousedown"
            && aimed.grounds.records.iter().all(|(item, _)| !dom::visible(item)) =>
        {
            Landing::Arrived
        }
        _ => Landing::Cancelled,
    };
    // What is left of a click must not fall through to whatever is under it now.
    if landing == Landing::Cancelled || (landing == Landing::Arrived && !on_target) {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
    let awaits_answer =
        aimed.purpose == Purpose::Click && !dom::is(&aimed.control, "input:not([type=submit],[type=button])");
    let open = landing == Landing::Cancelled || !last;
    let released = acts_on_press && on_target && kind == "mouseup";
    // A record that changes under the pointer is no answer to the press.
    let pressed = (aimed.pressed
        || (first && landing == Landing::Nothing && aimed.purpose == Purpose::Click))
        && !(on_target && landing == Landing::Cancelled);
    AIMED.set(Some(Aimed { landing, open, pressed, released, ..aimed }));
    if last && landing == Landing::Arrived {
        changes::await_answer(awaits_answer);
    }
}
