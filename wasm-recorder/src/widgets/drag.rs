//! Drag and drop: where the person took something, and taking it there again with DOM events.

use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, DragEvent, DragEventInit, Element};

use crate::act::dom_events::{self, dispatch};
use crate::dom;
use crate::find::text_targets;
use crate::page::repetition;

/// Something that may be about to be dragged.
pub struct Grip {
    item: Element,
    /// What held it, and what stood before it.
    home: Vec<Element>,
    neighbour: Option<Element>,
}

pub enum Dropped {
    Onto(Element),
    Reordered,
    Nowhere,
}

impl Grip {
    pub fn on(hit: &Element) -> Option<Self> {
        let item = dom::closest(hit, "[draggable=true]")
            .or_else(|| dom::lineage(hit).take(4).find(repetition::is_listed))?;
        Some(Self { home: dom::lineage(&item).collect(), neighbour: item.previous_element_sibling(), item })
    }

    pub fn dropped_at(&self, x: f64, y: f64) -> Dropped {
        let kind = |element: &Element| (element.local_name(), dom::classes(element).into_iter().next());
        let is_item = |element: &Element| {
            dom::lineage(element).take(4).any(|outer| {
                outer == self.item || (kind(&outer) == kind(&self.item) && kind(&outer).1.is_some())
            })
        };
        let area = dom::all_at(x, y)
            .iter()
            .filter_map(|hit| text_targets::titled_area(hit, is_item))
            .find(|area| !self.home.contains(area));
        match area {
            Some(area) => Dropped::Onto(area),
            None if self.item.previous_element_sibling() != self.neighbour => Dropped::Reordered,
            None => Dropped::Nowhere,
        }
    }
}

/// Says whether the event's default action may go ahead.
#[expect(clippy::cast_possible_truncation, reason = "screen coordinates are small")]
pub fn announce(target: &Element, kind: &str, (x, y): (f64, f64), transfer: &DataTransfer) -> bool {
    let init = DragEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_composed(true);
    init.set_client_x(x as i32);
    init.set_client_y(y as i32);
    init.set_data_transfer(Some(transfer));
    dispatch(
        target,
        DragEvent::new_with_event_init_dict(kind, &init).map(JsCast::unchecked_into::<web_sys::Event>),
    )
}

/// Goes on from a press on `grip`. Libraries finish each stage of a drag in a later task.
pub async fn carry(grip: &Element, from: (f64, f64), to: (f64, f64), native: bool) {
    let under = |point: (f64, f64)| dom::hit(point.0, point.1).unwrap_or_else(dom::body);
    let dragged = dom::closest(grip, "[draggable=true],a[href],img").filter(|_| native);
    if let Some((dragged, transfer)) = dragged.zip(DataTransfer::new().ok()) {
        announce(&dragged, "dragstart", from, &transfer);
        for kind in ["dragenter", "dragover", "dragover", "drop"] {
            dom::next_task().await;
            announce(&under(to), kind, to, &transfer);
        }
        announce(&dragged, "dragend", to, &transfer);
        return;
    }
    let stages = [(0.1, "move"), (0.5, "move"), (0.95, "move"), (1.0, "move"), (1.0, "up")];
    for (share, stage) in stages {
        dom::next_task().await;
        let point = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
        // A page that follows the pointer usually captures it, which a made-up one doesn't allow.
        let captor = if grip.is_connected() { grip.clone() } else { under(point) };
        dom_events::pointer_event(&captor, &format!("pointer{stage}"), point, stage == "move");
        dom_events::pointer_event(&under(point), &format!("mouse{stage}"), point, stage == "move");
    }
}
