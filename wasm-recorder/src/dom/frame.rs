//! Where this document is, if it isn't the tab's own page.

use std::cell::Cell;

use mimic_shared::protocol::browser::FrameAddress;
use mimic_shared::text::clip;

use crate::dom;

thread_local! {
    static POPUP: Cell<bool> = const { Cell::new(false) };
}

pub fn set_popup(popup: bool) {
    POPUP.set(popup);
}

/// What tells the frame from others at the same address.
pub fn name() -> String {
    let holder = dom::window().frame_element().ok().flatten();
    let marks =
        holder.iter().flat_map(|holder| ["title", "name", "id"].map(|name| dom::attribute(holder, name)));
    clip(&marks.chain(dom::window().name().ok()).find(|mark| !mark.is_empty()).unwrap_or_default(), 100)
}

pub fn address() -> Option<FrameAddress> {
    let window = dom::window();
    let is_top = window.top().ok().flatten().is_none_or(|top| js_sys::Object::is(&top, &window));
    let url = window.location().href().unwrap_or_default();
    // A frame that its page writes into takes that page's address, though the browser knows it as blank.
    let is_written = window.frame_element().ok().flatten().is_some_and(|holder| {
        !dom::is(&holder, "[srcdoc],[src]:not([src=''],[src^='about:'],[src^='javascript:'])")
            && holder
                .owner_document()
                .and_then(|page| page.url().ok())
                .is_some_and(|page| page.split('#').next() == url.split('#').next())
    });
    let url = if is_written { "about:blank" } else { &url };
    let url = url.split(['?', '#']).next().unwrap_or_default().to_owned();
    (!is_top || POPUP.get()).then(|| FrameAddress { url, name: name(), popup: POPUP.get() })
}
