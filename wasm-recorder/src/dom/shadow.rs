//! Sees into shadow trees, open and closed. That means visiting every element, so it is done only for a
//! control that is in one.

use std::cell::Cell;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node, ShadowRoot};

use crate::dom;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["chrome", "dom"], js_name = openOrClosedShadowRoot)]
    fn open_or_closed_root(host: &Element) -> Result<Option<ShadowRoot>, JsValue>;
}

thread_local! {
    static DEEP: Cell<bool> = const { Cell::new(false) };
}

/// From now on, and for the rest of this document, queries cross into shadow trees.
pub fn enter() {
    DEEP.set(true);
}

/// For when no step says whether its control is in a shadow tree.
pub fn enter_if_used() {
    if !is_entered()
        && dom::all(&dom::body(), "*")
            .take(3000)
            .any(|element| element.local_name().contains('-') && root(&element).is_some())
    {
        enter();
    }
}

pub fn is_entered() -> bool {
    DEEP.get()
}

pub fn holds(element: &Element) -> bool {
    element.get_root_node().dyn_ref::<ShadowRoot>().is_some()
}

/// Only a component's closed root is looked for, since the browser's own fields have one too.
pub fn root(host: &Element) -> Option<ShadowRoot> {
    let may_have_one =
        || host.local_name().contains('-') || host.local_name() == "div" && host.child_element_count() == 0;
    host.shadow_root().or_else(|| may_have_one().then(|| open_or_closed_root(host).ok().flatten()).flatten())
}

/// The nodes that are drawn inside the element.
pub fn drawn_children(element: &Element) -> Vec<Node> {
    let assigned = || {
        let nodes: Array = dom::property(element, "assignedNodes")
            .dyn_into::<js_sys::Function>()
            .ok()?
            .call0(element)
            .ok()?
            .unchecked_into();
        (nodes.length() > 0).then(|| nodes.iter().map(JsCast::unchecked_into).collect())
    };
    let first = root(element).map_or_else(|| element.first_child(), |root| root.first_child());
    (element.local_name() == "slot")
        .then(assigned)
        .flatten()
        .unwrap_or_else(|| std::iter::successors(first, Node::next_sibling).collect())
}

/// Every element drawn inside `element` that matches, in the order in which they are drawn.
pub fn all(element: &Element, selector: &str, found: &mut Vec<Element>) {
    for child in drawn_children(element).into_iter().filter_map(|node| node.dyn_into::<Element>().ok()) {
        if dom::is(&child, selector) {
            found.push(child.clone());
        }
        all(&child, selector, found);
    }
}

/// Follows `inner` from a host into its tree for as long as that leads on.
fn innermost(mut element: Element, inner: impl Fn(&ShadowRoot) -> Option<Element>) -> Element {
    while let Some(next) = root(&element).and_then(|root| inner(&root)).filter(|next| *next != element) {
        element = next;
    }
    element
}

#[expect(clippy::cast_possible_truncation, reason = "screen coordinates are small")]
pub fn at_point(x: f64, y: f64) -> Option<Element> {
    let (x, y) = (x as f32, y as f32);
    Some(innermost(dom::document().element_from_point(x, y)?, |root| root.element_from_point(x, y)))
}

pub fn focused() -> Option<Element> {
    Some(innermost(dom::document().active_element()?, ShadowRoot::active_element))
}

/// What stands for a host whose text was hit: the control that its tree draws around that text.
pub fn slot_of_text(host: &Element) -> Option<Element> {
    root(host)?.query_selector("slot:not([name])").ok().flatten()
}

/// The element with this id in the same tree.
pub fn by_id(near: &Element, id: &str) -> Option<Element> {
    match near.get_root_node().dyn_ref::<ShadowRoot>() {
        Some(root) => root.get_element_by_id(id),
        None => dom::document().get_element_by_id(id),
    }
}
