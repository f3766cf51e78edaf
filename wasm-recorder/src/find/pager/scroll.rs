//! Scrolls a list that draws or fetches its entries as they come into view.

use mimic_shared::workflow::Target;
use web_sys::Element;

use super::list::List;
use crate::dom;
use crate::page::changes;

const REDRAW_MS: f64 = 1500.0;
/// Less room than this beyond a list holds no entry.
const PADDING: i32 = 16;

/// Says whether there was anywhere to go.
pub async fn scroll(target: &Target, list: &List, forward: bool) -> bool {
    let scrolls = |element: &Element| {
        element.scroll_height() > element.client_height() + 4
            && (dom::is(element, "html")
                || matches!(dom::style(element, "overflow-y").as_str(), "auto" | "scroll")
                || is_virtual(element))
    };
    let Some(scroller) = dom::lineage(&list.bottom).find(scrolls) else { return false };
    let before = scroller.scroll_top();
    // A virtual list only has the rows in view, so it is never scrolled past the ones that it has drawn.
    let edge = if forward { &list.bottom } else { &list.top };
    edge.scroll_into_view_with_bool(forward);
    if scroller.scroll_top() == before {
        return false;
    }
    // Room beyond the last entry is for entries that are yet to be drawn, however long that takes a busy page.
    let room = if forward {
        scroller.scroll_height() - scroller.scroll_top() - scroller.client_height()
    } else {
        scroller.scroll_top()
    };
    let deadline = dom::now()
        + if room > PADDING && (!dom::is(&scroller, "html") || room > scroller.client_height()) {
            REDRAW_MS
        } else {
            0.0
        };
    while dom::now() < deadline && super::list(target) == list.mark {
        changes::change(f64::MAX, 50).await;
    }
    true
}

/// A list that draws its own scroll bar hides its overflow, and is far taller inside than what it has drawn.
fn is_virtual(element: &Element) -> bool {
    dom::style(element, "overflow-y") == "hidden"
        && element.scroll_height() > element.client_height() * 2
        && element.client_height() > 50
}
