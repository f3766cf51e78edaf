//! Sliders, which are recorded by the value that they end on.

use web_sys::Element;

use crate::act::dom_events;
use crate::dom;
use crate::page::state;

const SLIDERS: &str = "[role=slider],input[type=range]";
/// More than any slider has positions.
const MAX_KEYS: usize = 5000;

/// The slider that a press on its thumb or track moves.
pub fn at(hit: &Element) -> Option<Element> {
    let parts = dom::lineage(hit)
        .take(4)
        .take_while(|part| dom::is(part, SLIDERS) || dom::is(part, "[class*=slider i],[class*=range i]"));
    let only = |part: Element| {
        let mut inside = dom::all(&part, SLIDERS);
        if dom::is(&part, SLIDERS) { Some(part) } else { inside.next().filter(|_| inside.next().is_none()) }
    };
    parts
        .into_iter()
        .find_map(only)
        .filter(|_| !crate::page::describe::is_interactive(hit) || dom::is(hit, SLIDERS))
}

pub fn is_drawn(element: &Element) -> bool {
    dom::is(element, "[role=slider]:not(input)")
}

/// Moves a slider that the page draws itself with the arrow keys, until it is at or past the value.
pub async fn move_to(slider: &Element, value: &str) {
    let now = || state::text(slider).parse::<f64>().ok();
    let (Ok(wanted), Some(start)) = (value.parse::<f64>(), now()) else { return };
    let key = if wanted > start { "ArrowRight" } else { "ArrowLeft" };
    for _ in 0..MAX_KEYS {
        let before = now();
        if before.is_none_or(|before| (wanted - before) * (wanted - start) <= 0.0) {
            return;
        }
        dom_events::press(slider, key);
        dom::next_microtask().await;
        if now() == before {
            dom::next_task().await;
        }
        if now() == before {
            return;
        }
    }
}
