//! Watches, during a recording, when the site puts values into fields. Setting a value raises no event and
//! changes no markup, so the fields are polled.

use std::cell::RefCell;
use std::collections::BTreeMap;

use mimic_shared::workflow::{Arrival, Fingerprint, Loading};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use crate::dom::{self, handles};
use crate::page::{changes, filled};

const POLL_MS: i32 = 100;
/// Changes within this long of something belong to it.
const TOGETHER_MS: f64 = 400.0;
/// A change within this long of an entry may be the page's answer to it, as a total is.
const ANSWER_MS: f64 = 1000.0;
const LONGEST_MS: f64 = 20_000.0;
/// A field that changes more often than this is a clock or a counter.
const MAX_CHANGES: usize = 4;
/// The browser lists no more resources than this, so a full list may have left fetches out.
const LISTED_RESOURCES: u32 = 250;

struct History {
    since: f64,
    now: Fingerprint,
    earlier: Vec<Fingerprint>,
    last_change: Change,
}

#[derive(Clone, Copy, Default)]
struct Change {
    at: f64,
    /// Since the field was drawn or the person pressed something. 0 if too quick to time.
    after_ms: f64,
    /// Whether the person had been idle before it.
    unprompted: bool,
}

#[derive(Default)]
struct Arrivals {
    fields: BTreeMap<String, History>,
    is_polling: bool,
    /// When the person last gave any input, and when they last pressed something other than a field.
    input_at: f64,
    pressed_at: f64,
}

thread_local! {
    static ARRIVALS: RefCell<Arrivals> = RefCell::default();
}

impl History {
    /// A text field that differs from its markup was filled in before it could be watched: by the site, unless
    /// the person is in it.
    fn begin(field: &Element, at: f64) -> Self {
        let now = filled::fingerprint(field);
        let markup =
            filled::markup_fingerprint(field).filter(|markup| *markup != now && !dom::is(field, ":focus"));
        Self { since: at, now, earlier: Vec::from_iter(markup), last_change: Change::default() }
    }

    fn arrived(&self) -> bool {
        (1..=MAX_CHANGES).contains(&self.earlier.len()) && !self.earlier.contains(&self.now)
    }
}

impl Arrivals {
    fn look(&mut self) {
        let (at, mut known) = (dom::now(), std::mem::take(&mut self.fields));
        for (key, field) in filled::keyed() {
            let mut history = known.remove(&key).unwrap_or_else(|| History::begin(&field, at));
            let now = filled::fingerprint(&field);
            if now != history.now && !handles::was_entered(&field) {
                self.note_change(&mut history, now, at);
            }
            self.fields.insert(key, history);
        }
    }

    fn note_change(&self, history: &mut History, now: Fingerprint, at: f64) {
        let before = std::mem::replace(&mut history.now, now);
        let after_ms = at - history.since.max(self.pressed_at);
        let is_quick = after_ms < TOGETHER_MS;
        // The person set it through a widget, such as a calendar.
        if is_quick && self.pressed_at > history.since {
            return history.earlier.clear();
        }
        if history.earlier.len() <= MAX_CHANGES {
            history.earlier.push(before);
        }
        history.last_change = Change {
            at,
            after_ms: if is_quick { 0.0 } else { after_ms.min(LONGEST_MS) },
            unprompted: at - self.input_at > ANSWER_MS,
        };
    }

    /// Once the person has entered something, only several values that come unprompted can be the record's.
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "at most LONGEST_MS")]
    fn in_form(&self, control: &Element) -> Vec<Arrival> {
        let Some(sheet) = filled::sheet_of(control) else { return Vec::new() };
        let mut fields = filled::keyed();
        fields.retain(|(_, field)| dom::contains(&sheet, field));
        let has_entries = fields.iter().any(|(_, field)| field != control && handles::was_entered(field));
        let mut arrived: Vec<(&String, &History)> = fields
            .iter()
            .filter_map(|(key, field)| {
                let history = self.fields.get(key).filter(|history| history.arrived())?;
                let counts = !has_entries || history.last_change.unprompted;
                (counts && filled::is_of_record(field)).then_some((key, history))
            })
            .collect();
        let time = |(_, history): &(&String, &History)| {
            if history.last_change.after_ms > 0.0 { history.last_change.at } else { 0.0 }
        };
        crate::order::sort(&mut arrived, time);
        arrived
            .chunk_by(|a, b| time(b) - time(a) < TOGETHER_MS)
            .filter(|together| !has_entries || together.len() > 1)
            .map(|together| Arrival {
                after_ms: together[together.len() - 1].1.last_change.after_ms as u32,
                placeholders: together
                    .iter()
                    .map(|(key, history)| ((*key).clone(), history.earlier.clone()))
                    .collect(),
            })
            .collect()
    }
}

pub fn start() {
    if !ARRIVALS.with_borrow_mut(|arrivals| std::mem::replace(&mut arrivals.is_polling, true)) {
        poll();
    }
}

fn poll() {
    if ARRIVALS.with_borrow(|arrivals| arrivals.is_polling) {
        ARRIVALS.with_borrow_mut(Arrivals::look);
        dom::after(POLL_MS, poll);
    }
}

pub fn forget() {
    ARRIVALS.take();
}

pub fn note_input(event: &Event, target: &Element) {
    let presses = match event.type_().as_str() {
        "pointerdown" | "pointerup" => !filled::is_field(target),
        "keydown" => event.unchecked_ref::<KeyboardEvent>().key() == "Enter",
        "input" => false,
        _ => return,
    };
    ARRIVALS.with_borrow_mut(|arrivals| {
        arrivals.input_at = dom::now();
        if presses {
            arrivals.pressed_at = arrivals.input_at;
        }
    });
}

/// How the control's form has got its values so far.
pub fn loading(control: &Element) -> Loading {
    ARRIVALS.with_borrow_mut(|watched| {
        // Without polling, as in a discovery, two looks say nothing of the time between them.
        if !watched.is_polling {
            watched.fields.clear();
        }
        watched.look();
        let arrivals = watched.in_form(control);
        let are_quick = arrivals.iter().all(|arrival| watched.is_polling && arrival.after_ms == 0);
        Loading { at_once: are_quick && !has_fetched(), messages: changes::count_messages(), arrivals }
    })
}

fn has_fetched() -> bool {
    let Some(resources) = dom::window().performance().map(|clock| clock.get_entries_by_type("resource"))
    else {
        return true;
    };
    let is_fetch = |resource: wasm_bindgen::JsValue| {
        let by = js_sys::Reflect::get(&resource, &"initiatorType".into()).ok().and_then(|by| by.as_string());
        matches!(by.as_deref(), Some("fetch" | "xmlhttprequest"))
    };
    resources.length() >= LISTED_RESOURCES || resources.iter().any(is_fetch)
}
