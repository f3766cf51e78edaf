//! Watches the page change: wakes whoever waits for it, and reports the messages that appear.

use std::cell::RefCell;

use js_sys::{Array, Function, Promise};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::text::{clip, holds_any, tidy};
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, MutationObserver, MutationObserverInit, MutationRecord};

use crate::page::{describe, names, secrets, state};
use crate::{dom, emit, recording};

const ERRORS: &str = "[class*=error i],[id*=error i],[class*=danger],[class*=invalid],[class*=warning]";
const GRAVE: &str = "[class*=error i],[id*=error i],[class*=danger],[class*=invalid]";
const NOTICES: &str = "[role=alert],[role=status],[aria-live]:not([aria-live=off]),output,[class*=success],[class*=toast],\
    [class*=alert],[class*=flash],[class*=notice],[class*=snackbar],[class*=messagelist]>*";
const MAX_MESSAGE: usize = 300;

type OnMutations = Closure<dyn FnMut(Array)>;

#[derive(Default)]
struct Watch {
    observer: Option<(MutationObserver, OnMutations)>,
    changed_at: f64,
    /// Whether nothing has changed since Mimic's last click.
    unanswered: bool,
    waiting: Vec<Function>,
    /// The control last acted on, and the fields that were filled before it.
    acted: Option<(Element, Vec<Element>)>,
    /// Whether ordinary text is worth reporting, as it is after a write.
    all_text: bool,
    /// The dialogs that were open at the last change.
    dialogs: Vec<Element>,
    /// The messages that earlier rows have left. One that fades out says nothing about this row.
    left_over: Vec<Element>,
}

thread_local! {
    static WATCH: RefCell<Watch> = RefCell::default();
}

pub fn start() {
    let callback = Closure::<dyn FnMut(Array)>::new(|records: Array| on_change(&records));
    let Ok(observer) = MutationObserver::new(callback.as_ref().unchecked_ref()) else { return };
    let options = MutationObserverInit::new();
    options.set_subtree(true);
    options.set_child_list(true);
    options.set_character_data(true);
    options.set_attributes(true);
    options.set_attribute_old_value(true);
    let _ = observer.observe_with_options(&dom::document(), &options);
    WATCH.with_borrow_mut(|watch| {
        watch.observer = Some((observer, callback));
        watch.changed_at = dom::now();
    });
    let mut texts = messages_in(&dom::body());
    texts.extend(field_errors().iter().filter_map(message));
    texts.extend(prose());
    emit(&PageEvent::Appeared { texts, at: dom::now() });
}

/// For a row that goes on in the last one's document.
pub fn start_over() {
    stop();
    let left_over = dom::all(&dom::body(), &format!("{NOTICES},{ERRORS}")).take(200).filter(dom::visible);
    WATCH.with_borrow_mut(|watch| watch.left_over = left_over.collect());
    start();
}

/// The page's first headings and paragraphs, where a plain page says what became of a save.
fn prose() -> Vec<Text> {
    const BLOCKS: &str = "h1,h2,p,body>div,main>div,form>div";
    const AROUND: &str = "nav,footer,aside,li,label,table:has(th)";
    let stands_alone = |block: &Element| {
        dom::text_length(block) < 300
            && !dom::has(block, "div,p,ul,table,input,select,textarea,button,label")
            && dom::closest(block, AROUND).is_none()
    };
    let blocks = dom::all(&dom::body(), BLOCKS).take(30).filter(stands_alone);
    blocks.filter_map(|block| message(&block)).filter(|text| text.tone == Tone::Plain).take(6).collect()
}

pub fn stop() {
    if let Some((observer, _)) = WATCH.take().observer {
        observer.disconnect();
    }
}

/// Notes the control that is about to be acted on.
pub fn follow(control: &Element, fields: Vec<Element>, all_text: bool) {
    let filled = fields
        .into_iter()
        .filter(|field| dom::is(field, describe::TYPEABLE) && !state::text(field).is_empty());
    let acted = Some((control.clone(), filled.collect()));
    WATCH.with_borrow_mut(|watch| (watch.acted, watch.all_text) = (acted, all_text));
}

/// Notes a click that should change the page. Until it does, what the page shows is the old view.
pub fn await_answer(awaited: bool) {
    WATCH.with_borrow_mut(|watch| watch.unanswered = awaited);
}

pub fn changed_since(at: f64) -> bool {
    WATCH.with_borrow(|watch| watch.changed_at >= at)
}

pub fn unanswered() -> bool {
    WATCH.with_borrow(|watch| watch.unanswered)
}

pub fn cleared() -> bool {
    WATCH.with_borrow(|watch| {
        watch.acted.as_ref().is_none_or(|(control, fields)| {
            !dom::visible(control) || fields.iter().any(|field| state::text(field).is_empty())
        })
    })
}

pub fn busy() -> bool {
    const SPINNERS: &str = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),[class*=spinner],\
                            [class*=skeleton],.loading";
    // Some buttons always hold an empty place for one.
    let takes_room = |spinner: &Element| {
        spinner.get_bounding_client_rect().height() > 0.0 || spinner.child_element_count() > 0
    };
    dom::all(&dom::body(), SPINNERS).take(40).any(|spinner| dom::visible(&spinner) && takes_room(&spinner))
}

/// Resolves once the page has changed at or after `since`, or after `ms`.
pub async fn change(since: f64, ms: u32) {
    if changed_since(since) {
        return;
    }
    let changed = Promise::new(&mut |resolve, _| {
        let _ = dom::window().set_timeout_with_callback_and_timeout_and_arguments_0(
            &resolve,
            i32::try_from(ms).unwrap_or(i32::MAX),
        );
        WATCH.with_borrow_mut(|watch| watch.waiting.push(resolve));
    });
    let _ = wasm_bindgen_futures::JsFuture::from(changed).await;
}

/// Whether the element is a banner, toast or complaint. A whole list in a live region is not.
pub fn is_message(element: &Element) -> bool {
    (dom::is(element, NOTICES) || dom::is(element, ERRORS))
        && !dom::is(element, "a,button,input,select,textarea,body,form,tr")
        && dom::text_length(element) < 1500
        && !dom::has(element, "input,select,textarea,table,article,h1")
}

fn message(element: &Element) -> Option<Text> {
    let text = dom::text(element);
    let holder = dom::lineage(element).take(4).find(is_message);
    let tone = match holder {
        _ if element.has_attribute("id") && field_errors().contains(element) => Tone::Invalid,
        Some(holder) if dom::is(&holder, ERRORS) || dom::has(&holder, ERRORS) => {
            let is_grave = dom::is(&holder, GRAVE) || dom::has(&holder, GRAVE);
            match (is_grave, dom::closest(&holder, "form")) {
                (false, _) => Tone::Warning,
                (true, Some(_)) => Tone::Invalid,
                (true, None) => Tone::Error,
            }
        }
        Some(_) => Tone::Notice,
        None if text.chars().count() > MAX_MESSAGE
            || dom::is(element, names::FORM_FIELDS)
            || dom::closest(element, "[contenteditable],button").is_some() =>
        {
            return None;
        }
        None => Tone::Plain,
    };
    // An error is quoted to the person, so it leaves out scripts and what is folded away.
    let text = if matches!(tone, Tone::Invalid | Tone::Error) { tidy(&state::text(element)) } else { text };
    (!text.is_empty() && dom::visible(element)).then(|| Text { text: clip(&text, MAX_MESSAGE), tone })
}

/// What describes the fields that hold a value and call it invalid.
fn field_errors() -> Vec<Element> {
    let invalid =
        dom::all(&dom::body(), "[aria-invalid=true]").take(6).filter(|field| !state::text(field).is_empty());
    let ids = invalid
        .flat_map(|field| ["aria-errormessage", "aria-describedby"].map(|name| dom::attribute(&field, name)));
    let ids: Vec<String> = ids.collect();
    ids.iter()
        .flat_map(|ids| ids.split_whitespace())
        .filter_map(|id| dom::document().get_element_by_id(id))
        .collect()
}

fn messages_in(root: &Element) -> Vec<Text> {
    let messages: Vec<Element> =
        dom::all(root, &format!("{NOTICES},{ERRORS}")).take(60).filter(is_message).collect();
    let innermost = |outer: &&Element| {
        !messages.iter().any(|inner| {
            inner != *outer && outer.contains(Some(inner)) && dom::text(inner) == dom::text(outer)
        })
    };
    messages.iter().filter(innermost).filter_map(message).take(6).collect()
}

pub fn offers_undo() -> bool {
    let acts = |button: Element| {
        let words = dom::text(&button);
        dom::visible(&button) && words.contains(char::is_alphabetic) && !wording::dismisses(&words)
    };
    dom::all(&dom::body(), NOTICES)
        .take(20)
        .filter(is_message)
        .any(|notice| dom::all(&notice, "button,[role=button]").any(acts))
}

pub fn count_messages() -> usize {
    messages_in(&dom::body()).len()
}

/// The elements that a mutation brought into view.
fn revealed(record: &MutationRecord) -> Vec<Element> {
    let element = |node: web_sys::Node| node.clone().dyn_into().ok().or_else(|| node.parent_element());
    let Some(target) = record.target().and_then(element) else { return Vec::new() };
    let old = record.old_value().unwrap_or_default();
    let shown = match record.attribute_name().as_deref() {
        None if record.type_() == "childList" => {
            return dom::elements(Some(record.added_nodes()))
                .take(10)
                .filter_map(|node| element(node.into()))
                .collect();
        }
        Some("type") if old == "password" => {
            secrets::mark(&target);
            false
        }
        None | Some("hidden" | "open") => true,
        Some("class" | "style") => {
            holds_any(&old, &["none", "hidden", "hide"])
                || (is_message(&target) && !WATCH.with_borrow(|watch| watch.left_over.contains(&target)))
        }
        Some(_) => false,
    };
    if shown { vec![target] } else { Vec::new() }
}

/// A page that is drawn anew makes more changes than are read, and may give its answer in a dialog after them.
fn new_dialogs() -> Vec<Element> {
    let open: Vec<Element> =
        dom::all(&dom::body(), describe::DIALOGS).take(20).filter(dom::visible).collect();
    let before = WATCH.with_borrow_mut(|watch| std::mem::replace(&mut watch.dialogs, open.clone()));
    open.into_iter().filter(|dialog| !before.contains(dialog)).collect()
}

fn on_change(records: &Array) {
    let at = dom::now();
    let (waiting, all_text) = WATCH.with_borrow_mut(|watch| {
        (watch.changed_at, watch.unanswered) = (at, false);
        (std::mem::take(&mut watch.waiting), watch.all_text)
    });
    for resolve in waiting {
        let _ = resolve.call0(&JsValue::NULL);
    }
    let revealed = records.iter().take(60).flat_map(|record| revealed(record.unchecked_ref()));
    let mut elements: Vec<Element> = revealed.filter(dom::visible).take(30).collect();
    if all_text && records.length() > 60 {
        elements.extend(new_dialogs());
    }
    if recording() {
        crate::record::hover::appeared(&elements, at);
    }
    let mut texts: Vec<Text> = Vec::new();
    for element in &elements {
        let inside = messages_in(element);
        let own = (inside.is_empty() && dom::text_length(element) < 1500).then(|| message(element)).flatten();
        for text in inside.into_iter().chain(own).filter(|text| all_text || text.tone != Tone::Plain) {
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    if !texts.is_empty() || (recording() && !elements.is_empty()) {
        emit(&PageEvent::Appeared { texts, at });
    }
    if recording() && WATCH.with_borrow(|watch| watch.acted.is_some()) && cleared() {
        WATCH.with_borrow_mut(|watch| watch.acted = None);
        emit(&PageEvent::Cleared { at });
    }
}

/// Reports the browser's own complaint about a field.
pub fn report_invalid(event: &Event) {
    let Some(field) = dom::target(event) else { return };
    let why = dom::property(&field, "validationMessage").as_string().unwrap_or_default();
    let text = format!("{}: {why}", describe::describe(&field).label().trim_end_matches([':', '*', ' ']));
    let complaint = PageEvent::Appeared { texts: vec![Text { text, tone: Tone::Invalid }], at: dom::now() };
    // Scripts also test fields in silence. When the browser shows a complaint, it focuses the field.
    let sends = |control: Element| {
        let name = names::name(&control);
        dom::is(&control, describe::SUBMITS)
            || dom::is(&control, describe::TYPEABLE)
            || wording::commits(&name)
            || wording::continues(&name)
    };
    if WATCH.with_borrow(|watch| watch.acted.as_ref().map(|(control, _)| control.clone())).is_some_and(sends)
    {
        return emit(&complaint);
    }
    dom::after(0, move || {
        if dom::is(&field, ":focus") {
            emit(&complaint);
        }
    });
}
