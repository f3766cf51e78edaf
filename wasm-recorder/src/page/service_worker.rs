//! Tells the host that the site has a service worker, whose requests the guard can't hold.

use js_sys::{Array, Promise, Reflect};
use mimic_shared::protocol::page::PageEvent;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::EventTarget;

use crate::dom;
use crate::emit;

#[wasm_bindgen]
extern "C" {
    /// Its `ready` is no use here: the browser refuses that to a content script.
    #[wasm_bindgen(extends = EventTarget)]
    type Container;
    #[wasm_bindgen(method, getter)]
    fn controller(this: &Container) -> JsValue;
    #[wasm_bindgen(method, js_name = getRegistrations)]
    fn registrations(this: &Container) -> Promise;
}

fn report() {
    emit(&PageEvent::HasWorker);
}

/// A worker that has this page is reported before any question is answered. So, in time, is one that the run
/// is going round, or that takes the page over later.
pub fn look_out() {
    let get = |of: JsValue, name: &str| Reflect::get(&of, &name.into()).ok().filter(JsValue::is_object);
    let Some(container) = ["navigator", "serviceWorker"].into_iter().try_fold(dom::window().into(), get)
    else {
        return;
    };
    let container: Container = container.unchecked_into();
    if container.controller().is_truthy() {
        return report();
    }
    let on_change = Closure::<dyn Fn()>::new(report).into_js_value();
    let _ = container.add_event_listener_with_callback("controllerchange", on_change.unchecked_ref());
    let registrations = JsFuture::from(container.registrations());
    spawn_local(async move {
        if registrations.await.is_ok_and(|all| all.unchecked_into::<Array>().length() > 0) {
            report();
        }
    });
}
