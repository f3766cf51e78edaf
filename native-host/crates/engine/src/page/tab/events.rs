//! What the tab makes of each event. Held requests and dialogs are answered here.

use mimic_judge::class::RequestClass;
use mimic_judge::route;
use mimic_shared::protocol::browser::{Command, DebugCall, TabEvent};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::request::{Channel, Request};
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::SocketState;
use tokio::time::Instant;

use super::Tab;
use crate::browser::Browser;
use crate::page::network_log::Exchange;
use crate::page::{Wear, debugger};
use crate::stop::{Forbidden, Interrupted};
use crate::write::request_gate::Passage;
use crate::{policy, timeouts};

const MOST_WITNESSED: usize = 10_000;
const MOST_TEXTS: usize = 5000;

impl<B: Browser> Tab<B> {
    pub(super) fn notice(&mut self, event: TabEvent) {
        // A page may show a secret that was typed into it.
        if !matches!(event, TabEvent::Page { .. }) {
            tracing::trace!(?event);
        }
        if let Some(witnessed) = self.witnessed.as_mut().filter(|witnessed| witnessed.len() < MOST_WITNESSED)
        {
            witnessed.push(event.clone());
        }
        if let Some(lent) = &mut self.lent {
            lent.notice(&event, &self.page.url);
        }
        match event {
            TabEvent::Loading => {
                (self.page.is_loading, self.page.socket) = (true, None);
                self.debugger.stalled_at =
                    self.debugger.dropped_at.filter(|at| at.elapsed() < timeouts::AFTER_DEBUGGER_DROP);
            }
            TabEvent::Navigated { url, new_document, at, .. } => self.arrive(url, new_document, at),
            TabEvent::LoadFailed { error, aborted } => {
                self.page.is_loading = false;
                self.page.error = self.page.error.take().or((!aborted).then_some(error));
            }
            TabEvent::Page { page: PageEvent::Appeared { texts, .. } }
                if self.page.texts.len() < MOST_TEXTS =>
            {
                self.page.texts.extend(texts);
            }
            TabEvent::Requested { id, request, .. } => {
                let is_chatter =
                    wording::is_chatter(route::verb_of(&request)) && request.channel != Channel::Document;
                let is_aside = (is_chatter || self.gate.class(&request) == RequestClass::Housekeeping)
                    && !self.gate.is_write_route(&request);
                self.network.begin(id, request, is_aside);
            }
            TabEvent::Answered { id, status, redirect, retry_after, .. } => {
                if status >= 400 && self.network.request(&id).is_some_and(|request| self.is_for_task(request))
                {
                    self.is_throttled |= self.throttle.hear(status, retry_after.as_deref());
                }
                self.network.note_status(&id, status, redirect);
            }
            TabEvent::Finished { id, error, at } => self.network.end(&id, error, at),
            TabEvent::Held { hold, request, page } => self.rule(&hold, &request, page),
            TabEvent::Heading { url, popup, .. } => self.head_for(url, popup),
            TabEvent::Page { page: PageEvent::Intruded { sure } } => {
                self.intruded |= sure || !self.is_giving_input;
            }
            TabEvent::Dialog { kind, message } if self.lent.is_none() => self.answer(&kind, message),
            TabEvent::FrameChanged => self.page.inner_documents += 1,
            TabEvent::Opened { .. } if self.has_debugger() => {
                self.browser
                    .send(Command::Adopt { tab: self.id(), calls: debugger::prepare(self.setup.prints) });
            }
            TabEvent::Connected { .. } => self.page.socket = self.page.socket.max(Some(SocketState::Open)),
            TabEvent::Socket | TabEvent::Page { page: PageEvent::HasWorker } => {
                if self.debugger.network_watch.need() {
                    self.tell_debugger(debugger::watch_network());
                }
            }
            TabEvent::Body { request, text, .. } => {
                if request.channel == Channel::Socket {
                    self.page.socket = Some(SocketState::Greeted);
                }
                self.network.add_body(request, &text);
            }
            TabEvent::Detached { by_user } => {
                self.debugger.is_attached = false;
                self.debugger.was_cancelled |= by_user;
                self.debugger.dropped_at = Some(Instant::now());
                self.debugger.stalled_at = self.debugger.dropped_at.filter(|_| self.page.is_loading);
            }
            TabEvent::Closed => self.gone = Some(Interrupted::TabClosed),
            TabEvent::ShowsFile { .. } => self.downloads.shows_file = true,
            TabEvent::Download { id, .. } => self.downloads.begun.push(id),
            TabEvent::Downloaded { id, path } => self.downloads.ended.push((id, path)),
            TabEvent::Page { .. }
            | TabEvent::Dialog { .. }
            | TabEvent::Switched { .. }
            | TabEvent::Answer { .. }
            | TabEvent::Opened { .. }
            | TabEvent::Other => {}
        }
    }

    fn tell_debugger(&mut self, calls: Vec<DebugCall>) -> u32 {
        self.browser.send(Command::Debug { tab: self.id(), calls })
    }

    /// Unlike what a page sends to others, such as analytics.
    fn is_for_task(&self, request: &Request) -> bool {
        self.gate.is_write_route(request)
            || (self.policy.is_home(&request.url) && self.gate.class(request) != RequestClass::Housekeeping)
    }

    fn arrive(&mut self, url: String, is_new_document: bool, at: f64) {
        if self.network.last_page().is_none_or(Exchange::can_be_loaded_again) {
            self.page.loadable.clone_from(&url);
        }
        self.page.url = url;
        if is_new_document {
            (self.page.documents, self.page.wear) = (self.page.documents + 1, Wear::Untouched);
            self.network.arrive(at);
            self.gate.note_new_page();
            (self.page.is_loading, self.page.error) = (false, None);
        }
    }

    fn head_for(&mut self, url: String, popup: bool) {
        if self.lent.is_none()
            && let policy::Ruling::Blocked(why) = self.policy.loading(&url)
        {
            self.stray(Forbidden::ByPolicy(why));
            if popup {
                self.browser.send(Command::Dismiss { tab: self.id() });
            }
        }
        if !popup {
            self.page.heading = url;
        }
    }

    fn is_barred(&mut self, request: &Request, is_page: bool) -> bool {
        let why = match is_page.then(|| self.policy.loading(&request.url)) {
            Some(policy::Ruling::Blocked(why)) => Some(why),
            _ => self.policy.blocks(&request.url),
        };
        let Some(why) = why else { return false };
        // A blocked advertisement or beacon is nothing to the row.
        if is_page || (request.channel != Channel::Beacon && self.policy.is_home(&request.url)) {
            self.gate.note_barred(request);
            self.stray(Forbidden::ByPolicy(why));
        }
        true
    }

    fn rule(&mut self, hold: &str, request: &Request, is_page: bool) {
        let is_barred = self.lent.is_none() && self.is_barred(request, is_page);
        let ruling = match &self.lent {
            Some(_) if !self.gate.is_write_route(request) => Passage::Pass,
            Some(lent) if lent.journals(request) => Passage::Write,
            None if !is_barred && request.is_safe_method() => Passage::Pass,
            None if !is_barred => self.gate.rule(request),
            _ => Passage::Abort,
        };
        let id = self.tell_debugger(if ruling == Passage::Abort && self.is_piloted {
            debugger::withdraw(hold)
        } else {
            debugger::carry_out(ruling, hold)
        });
        if ruling == Passage::Abort {
            self.debugger.aborting.insert(id);
        }
    }

    fn answer(&mut self, kind: &str, message: String) {
        let (dialogs, values) = &mut self.dialogs.expected;
        let shown = dialogs
            .iter()
            .position(|dialog| self.debugger.is_attached && dialog.message.matches_wording(&message, values));
        let (accept, text) = match (kind, shown.map(|place| dialogs.remove(place))) {
            ("alert" | "beforeunload", _) => (true, String::new()),
            (_, Some(dialog)) => (dialog.accept, dialog.text.show(values)),
            // Nobody has shown Mimic what to answer, and no is the answer that changes nothing.
            _ => {
                self.dialogs.refused = Some(message.clone());
                (false, String::new())
            }
        };
        if kind == "alert" {
            self.page.texts.push(Text { text: message, tone: Tone::Notice });
        }
        self.tell_debugger(debugger::answer_dialog(accept, &text));
    }
}
