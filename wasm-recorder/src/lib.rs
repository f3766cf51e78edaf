//! The content script. It describes what the person does, and finds, checks, acts on and reads elements for
//! the host. It never decides what happens next, and keeps nothing that must outlive the page.

mod act;
mod dom;
mod find;
mod heal;
mod order;
mod page;
mod person;
mod record;
mod widgets;

use std::cell::{Cell, RefCell};

use mimic_shared::protocol::browser::Mode;
use mimic_shared::protocol::page::{PageEvent, PageReply, PageRequest, PageStatus};
use mimic_shared::trace::Snapshot;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::act::{aim, dom_events};
use crate::dom::handles::Grounds;
use crate::dom::{frame, handles};
use crate::find::{lists, locate, near_matches, pager, records, selectors};
use crate::heal::candidates;
use crate::page::{
    barriers, changes, context, filled, items, masking, outline, page_state, secrets, service_worker, state,
    statements,
};
use crate::person::{handover, highlight, own_input, pointing};
use crate::record::{capture, hover, kept_values, late_values};
use crate::widgets::calendar;

/// The standard one is a single large function, which the browser would optimize anew in every page.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static MODE: Cell<Option<Mode>> = const { Cell::new(None) };
    static EMIT: RefCell<Option<js_sys::Function>> = const { RefCell::new(None) };
}

#[inline(never)]
fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

fn emit(event: &PageEvent) {
    if let Some(emit) = EMIT.with_borrow(Clone::clone) {
        // A closed port means that nobody is listening any more.
        let _ = emit.call1(&JsValue::NULL, &to_js(event));
    }
}

fn recording() -> bool {
    MODE.get() == Some(Mode::Record) || handover::is_showing()
}

/// Begins a recording or a run in this document. `on_event` receives each `PageEvent`. Gives the
/// frame's name.
#[wasm_bindgen]
pub fn start(mode: JsValue, popup: bool, on_event: js_sys::Function) -> Result<String, JsValue> {
    stop();
    frame::set_popup(popup);
    MODE.set(Some(serde_wasm_bindgen::from_value(mode)?));
    EMIT.set(Some(on_event));
    Ok(frame::name())
}

/// Called once the document has loaded.
#[wasm_bindgen]
pub fn ready() {
    changes::start();
    emit(&PageEvent::Ready);
    if MODE.get() == Some(Mode::Run) {
        service_worker::look_out();
    } else {
        late_values::start();
    }
}

#[wasm_bindgen]
pub fn stop() {
    MODE.set(None);
    EMIT.set(None);
    handover::lend(None);
    pointing::outline(None);
    changes::stop();
    aim::landing();
    late_values::forget();
    capture::forget();
    kept_values::expect(None);
    hover::forget();
    handles::forget();
}

/// Receives the page's input events in the capture phase.
#[wasm_bindgen]
pub fn observe(event: &web_sys::Event) {
    if event.type_() == "invalid" {
        changes::report_invalid(event);
        return;
    }
    match MODE.get() {
        Some(Mode::Record) => capture::observe(event),
        Some(Mode::Run) if !handover::intercepts(event) && !own_input::intrudes(event) => aim::observe(event),
        _ => {}
    }
}

/// Answers a list of `PageRequest`s with their `PageReply`s, up to the first that isn't as planned.
#[wasm_bindgen]
pub async fn handle(requests: JsValue) -> Result<JsValue, JsValue> {
    let (mut replies, mut has_acted) = (Vec::new(), false);
    for request in from_js(requests)? {
        if std::mem::replace(&mut has_acted, matches!(request, PageRequest::Perform { .. })) {
            dom::give_way().await;
        }
        replies.push(match request {
            PageRequest::Wait { since, ms } => {
                changes::change(since, ms).await;
                PageReply::Done
            }
            PageRequest::Perform { act } => {
                dom_events::perform(&act).await;
                PageReply::Done
            }
            PageRequest::Pager { target, forward } => PageReply::Pager(pager::find(&target, forward).await),
            request => answer(request),
        });
        if !replies.last().is_some_and(PageReply::is_as_planned) {
            break;
        }
    }
    Ok(to_js(&replies))
}

#[inline(never)]
fn from_js(requests: JsValue) -> Result<Vec<PageRequest>, JsValue> {
    Ok(serde_wasm_bindgen::from_value(requests)?)
}

/// The browser compiles and optimizes a function whole, anew in every page, so the busiest ones are kept apart.
#[inline(never)]
fn answer(request: PageRequest) -> PageReply {
    match request {
        PageRequest::Look { target, identity, values } => locate::look(&target, identity, values),
        PageRequest::Aim { handle, purpose, entered, writes } => {
            PageReply::Aim(aim::aim(handle, purpose, &entered, writes))
        }
        PageRequest::Landing => PageReply::Landing(aim::landing()),
        PageRequest::Read { handle } => state::read(handle),
        PageRequest::Filled { handle } => handles::get(handle)
            .filter(|(control, _)| control.is_connected())
            .map_or(PageReply::Done, |(control, _)| PageReply::Filling(filled::filling(&control))),
        PageRequest::ReadFound => handles::latest().map_or(PageReply::Done, state::read),
        PageRequest::AimFound { purpose } => handles::latest()
            .map_or(PageReply::Done, |handle| PageReply::Aim(aim::aim(handle, purpose, &[], false))),
        PageRequest::List { target } => PageReply::List(pager::list(&target)),
        PageRequest::Check { check, values } => {
            PageReply::Count { count: records::count_saved(&check, &values), at: dom::now() }
        }
        PageRequest::Entries { handle, key } => {
            lists::entries(handle, &key).map_or(PageReply::Done, PageReply::Entries)
        }
        PageRequest::Matches { target, rows } => {
            PageReply::Matches(rows.iter().map(|values| locate::matches(&target, values)).collect())
        }
        PageRequest::Total { target } => PageReply::Count { count: pager::total(&target), at: dom::now() },
        PageRequest::Table => PageReply::Table(lists::table()),
        PageRequest::Calendar { handle, date } => PageReply::Calendar(calendar::next_move(handle, &date)),
        PageRequest::Says { text } => {
            PageReply::Count { count: usize::from(context::says(&text)), at: dom::now() }
        }
        PageRequest::Keep { keep } => {
            kept_values::expect(keep);
            PageReply::Done
        }
        PageRequest::Survey { target, identity, values, covered } => {
            PageReply::Survey(candidates::survey(&target, Grounds::new(identity, values), covered))
        }
        PageRequest::Lend { loan } => {
            handover::lend(loan);
            PageReply::Done
        }
        PageRequest::Pointed { target, identity, values } => {
            PageReply::Pointed(handover::pointed(&target, Grounds::new(identity, values)))
        }
        PageRequest::Near { target, values } => PageReply::Near(near_matches::find(&target, values)),
        PageRequest::Highlight { target } => {
            PageReply::Count { count: usize::from(highlight::show(&target)), at: dom::now() }
        }
        PageRequest::States { statements, values } => PageReply::Stated(
            statements.iter().map(|statement| statements::stated(statement, &values)).collect(),
        ),
        PageRequest::Outline { part } => PageReply::Outline(outline::read(part)),
        PageRequest::Select { queries, as_value } => {
            PageReply::Selected(selectors::select(&queries, as_value))
        }
        PageRequest::Witness { handle, gesture } => {
            capture::witness(handle, gesture);
            PageReply::Done
        }
        PageRequest::Barrier => PageReply::Barrier(barriers::find()),
        PageRequest::Account => PageReply::Account(page::account::words()),
        PageRequest::OffersSignIn { url } => {
            PageReply::Count { count: usize::from(page::account::offers_sign_in(&url)), at: dom::now() }
        }
        PageRequest::Area { handle } => {
            PageReply::Area(handles::get(handle).and_then(|(control, _)| masking::area_of(&control)))
        }
        PageRequest::VisibleText => PageReply::VisibleText(masking::take()),
        PageRequest::PageStatus => PageReply::PageStatus(PageStatus {
            url: dom::window().location().href().unwrap_or_default(),
            asks_to_sign_in: secrets::asks_for_password(),
            cleared: changes::cleared(),
            busy: changes::busy(),
            unanswered: changes::unanswered(),
            offers_undo: changes::offers_undo(),
            at: dom::now(),
        }),
        PageRequest::PageState { first } => PageReply::PageState(page_state::of(first)),
        PageRequest::LinkTo { url } => PageReply::Link(page_state::link_to(&url)),
        PageRequest::BeginRow => {
            aim::landing();
            handles::forget();
            changes::start_over();
            PageReply::Done
        }
        PageRequest::Snapshot => {
            capture::settle_typing();
            PageReply::Snapshot(Snapshot { context: context::of_page(), items: items::on_page() })
        }
        PageRequest::Wait { .. } | PageRequest::Perform { .. } | PageRequest::Pager { .. } => PageReply::Done,
    }
}
