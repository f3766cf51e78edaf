//! The DOM calls that every other module needs, without their `Result`s: an element that can't answer is
//! treated as one that doesn't match.

pub mod abridged;
pub mod frame;
pub mod handles;
pub mod shadow;

use js_sys::{JsString, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, Node, NodeList, ShadowRoot, Window};

#[wasm_bindgen]
extern "C" {
    type Inspected;
    #[wasm_bindgen(method, js_name = checkVisibility)]
    fn check_visibility(this: &Inspected, options: &JsValue) -> bool;
    /// The text without copying it into this module's memory.
    #[wasm_bindgen(method, getter, js_name = textContent)]
    fn raw_text(this: &Inspected) -> JsString;

    #[wasm_bindgen(method)]
    fn animate(this: &Inspected, frames: &JsValue, options: &JsValue) -> Animation;

    type Animation;
    #[wasm_bindgen(method)]
    fn cancel(this: &Animation);

    #[wasm_bindgen(js_name = RegExp)]
    pub type Needle;
    #[wasm_bindgen(catch, constructor, js_class = "RegExp")]
    fn compile(pattern: &str, flags: &str) -> Result<Needle, JsValue>;
    #[wasm_bindgen(method, js_class = "RegExp")]
    fn test(this: &Needle, text: &JsString) -> bool;
}

impl Needle {
    /// Finds `text` whatever its case, spacing and Unicode composition. It only narrows a search: exact
    /// matching comes after.
    pub fn new(text: &str) -> Self {
        let piece = |c: char| match c {
            c if c.is_ascii_alphanumeric() => c.to_string(),
            c if c.is_ascii() => format!("\\x{:02x}", u32::from(c)),
            c => match String::from(JsString::from(c.to_string()).normalize("NFD")) {
                parts if parts.starts_with(c) => parts,
                parts => format!("(?:{c}|{parts})"),
            },
        };
        let pieces: Vec<String> = text.chars().filter(|c| !c.is_whitespace()).take(80).map(piece).collect();
        Self::compile(&pieces.join("[\\s\\u00ad\\u200b-\\u200f]*"), "iu")
            .or_else(|_| Self::compile("", ""))
            .unwrap_throw()
    }

    pub fn is_in(&self, element: &Element) -> bool {
        shadow::is_entered() || self.test(&element.unchecked_ref::<Inspected>().raw_text())
    }
}

/// Marks an element for as long as it lives. An animation changes nothing in the page that a script would notice.
pub struct Outline(Animation);

impl Outline {
    pub fn around(element: &Element) -> Self {
        let json = |text| js_sys::JSON::parse(text).unwrap_throw();
        let frames = json(
            r##"[{"outline":"3px solid #c2562f","outlineOffset":"2px","backgroundColor":"#c2562f22","cursor":"crosshair"}]"##,
        );
        Self(element.unchecked_ref::<Inspected>().animate(&frames, &json(r#"{"fill":"forwards"}"#)))
    }
}

impl Drop for Outline {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn body() -> Element {
    let document = document();
    document.body().map(Into::into).or_else(|| document.document_element()).unwrap_throw()
}

pub fn now() -> f64 {
    js_sys::Date::now()
}

pub fn after(ms: i32, callback: impl FnOnce() + 'static) {
    let callback = Closure::once_into_js(callback);
    let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(callback.unchecked_ref(), ms);
}

pub async fn next_task() {
    let later = js_sys::Promise::new(&mut |resolve, _| {
        drop(window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 10));
    });
    let _ = wasm_bindgen_futures::JsFuture::from(later).await;
}

/// Lets the page do what it has queued. A timer would take a second in a tab that nobody looks at.
pub async fn give_way() {
    let Ok(channel) = web_sys::MessageChannel::new() else { return };
    let heard = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = wasm_bindgen_futures::JsFuture::from(heard).await;
    }
    channel.port1().close();
}

pub async fn next_microtask() {
    let _ = wasm_bindgen_futures::JsFuture::from(js_sys::Promise::resolve(&JsValue::NULL)).await;
}

pub fn attribute(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

pub fn property(element: &Element, name: &str) -> JsValue {
    Reflect::get(element, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

pub fn has(element: &Element, selector: &str) -> bool {
    first(element, selector).is_some()
}

pub fn first(element: &Element, selector: &str) -> Option<Element> {
    if abridged::is_large(element) {
        return all(element, selector).next();
    }
    let deep = || shadow::is_entered().then(|| all(element, selector).next()).flatten();
    element.query_selector(selector).ok().flatten().or_else(deep)
}

pub fn closest(element: &Element, selector: &str) -> Option<Element> {
    if shadow::is_entered() {
        return lineage(element).find(|outer| is(outer, selector));
    }
    element.closest(selector).ok().flatten()
}

pub fn elements(list: Option<NodeList>) -> impl Iterator<Item = Element> {
    let length = list.as_ref().map_or(0, NodeList::length);
    (0..length).filter_map(move |index| list.as_ref()?.get(index).map(JsCast::unchecked_into))
}

pub fn all(element: &Element, selector: &str) -> Box<dyn Iterator<Item = Element>> {
    if shadow::is_entered() {
        let mut deep = Vec::new();
        shadow::all(element, selector, &mut deep);
        Box::new(deep.into_iter())
    } else if abridged::is_large(element) {
        abridged::all(element, selector)
    } else {
        Box::new(elements(element.query_selector_all(selector).ok()))
    }
}

pub fn children(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(element.first_element_child(), Element::next_element_sibling)
}

pub fn child_nodes(element: &Element) -> impl Iterator<Item = Node> + use<> {
    let deep = if shadow::is_entered() { shadow::drawn_children(element) } else { Vec::new() };
    std::iter::successors(element.first_child().filter(|_| !shadow::is_entered()), Node::next_sibling)
        .chain(deep)
}

/// The element, then each one around it, leaving shadow trees through their hosts.
pub fn lineage(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), |element| {
        let slot = shadow::is_entered().then(|| property(element, "assignedSlot").dyn_into().ok()).flatten();
        slot.or_else(|| element.parent_element())
            .or_else(|| element.parent_node()?.dyn_ref::<ShadowRoot>().map(ShadowRoot::host))
    })
}

pub fn contains(outer: &Element, inner: &Element) -> bool {
    outer.contains(Some(inner)) || lineage(inner).any(|element| element == *outer)
}

pub fn style(element: &Element, name: &str) -> String {
    let style = window().get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(name).ok()).unwrap_or_default()
}

pub fn visible(element: &Element) -> bool {
    thread_local! {
        static OPTIONS: JsValue = js_sys::JSON::parse(r#"{"visibilityProperty":true}"#).unwrap_throw();
    }
    OPTIONS.with(|options| element.unchecked_ref::<Inspected>().check_visibility(options))
}

pub fn text(element: &Element) -> String {
    mimic_shared::text::tidy(&element.text_content().unwrap_or_default())
}

/// The length of an element's text, white space included, without reading it.
pub fn text_length(element: &Element) -> u32 {
    if abridged::is_large(element) {
        return u32::MAX;
    }

    element.unchecked_ref::<Inspected>().raw_text().length()
}

/// Classes that a developer wrote, leaving out generated ones and those that mark a passing state.
pub fn classes(element: &Element) -> Vec<String> {
    const STATES: [&str; 12] = [
        "active",
        "selected",
        "hover",
        "focus",
        "odd",
        "even",
        "open",
        "checked",
        "highlight",
        "current",
        "first",
        "last",
    ];
    let lasting = |class: &&str| {
        !mimic_shared::text::has_digit(class) && !mimic_shared::text::holds_any(class, &STATES)
    };
    attribute(element, "class").split_whitespace().filter(lasting).take(4).map(str::to_owned).collect()
}

/// The innermost element that an event was aimed at.
pub fn target(event: &Event) -> Option<Element> {
    let seen: Element =
        event.composed_path().get(0).dyn_into().ok().or_else(|| event.target()?.dyn_into().ok())?;
    if shadow::root(&seen).is_none() {
        return Some(seen);
    }
    // A closed tree hides where in it the event was, and a component's own text belongs to its host.
    let inner = match event
        .dyn_ref::<web_sys::MouseEvent>()
        .filter(|pointer| pointer.client_x() != 0 || pointer.client_y() != 0)
    {
        Some(pointer) => hit(f64::from(pointer.client_x()), f64::from(pointer.client_y())),
        None => shadow::focused(),
    };
    inner.filter(|inner| contains(&seen, inner)).or(Some(seen))
}

/// The innermost element at a point of the window.
pub fn hit(x: f64, y: f64) -> Option<Element> {
    shadow::at_point(x, y).map(|hit| shadow::slot_of_text(&hit).unwrap_or(hit))
}

/// Every element at a point of the window, topmost first.
#[expect(clippy::cast_possible_truncation, reason = "screen coordinates are small")]
pub fn all_at(x: f64, y: f64) -> Vec<Element> {
    document().elements_from_point(x as f32, y as f32).iter().map(JsCast::unchecked_into).collect()
}
