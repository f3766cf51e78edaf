//! What the tab makes of each event. Held requests and dialogs are answered here.

use std::time::Duration;

use mimic_judge::class::RequestClass;
use mimic_shared::protocol::browser::{Command, TabEvent};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::request::Channel;
use mimic_shared::trace::{Text, Tone};
use mimic_shared::wording;
use mimic_shared::workflow::SocketState;
use tokio::time::Instant;

use super::Tab;
use crate::browser::Browser;
use crate::debugger;
use mimic_judge::route;

impl<B: Browser> Tab<B> {
    pub(super) fn notice(&mut self, event: TabEvent) {
        // A page may show a secret that was typed into it.
        if !matches!(event, TabEvent::Page { .. }) {
            tracing::trace!(?event);
        }
        if let Some(witnessed) = self.witnessed.as_mut().filter(|witnessed| witnessed.len() < 10_000) {
            witnessed.push(event.clone());
        }
        if let Some(lent) = &mut self.lent {
            match &event {
                TabEvent::Page { page: PageEvent::Did { deed } } => lent.note(deed.clone()),
                TabEvent::Navigated { url, new_document, .. } if *new_document || *url != self.url => {
                    lent.note(format!("Went to {}", route::pattern(route::path_of(url), |_| false)));
                }
                TabEvent::Dialog { .. } => lent.in_dialog = true,
                TabEvent::Answer { .. } => lent.in_dialog = false,
                _ => {}
            }
        }
        match event {
            TabEvent::Loading => {
                (self.loading, self.socket.state) = (true, None);
                self.stalled = self.dropped.filter(|dropped| dropped.elapsed() < Duration::from_millis(500));
            }
            TabEvent::Navigated { url, new_document, at, .. } => {
                let asked =
                    self.flights.since(0).iter().rfind(|flight| flight.request.channel == Channel::Document);
                if asked.is_none_or(|flight| flight.request.is_safe_method() || flight.redirect.is_some()) {
                    self.loadable.clone_from(&url);
                }
                self.url = url;
                if new_document {
                    self.documents += 1;
                    self.flights.arrive(at);
                    self.guard.note_new_page();
                    (self.loading, self.broken) = (false, None);
                }
            }
            TabEvent::LoadFailed { error, aborted } => {
                self.loading = false;
                self.broken = self.broken.take().or((!aborted).then_some(error));
            }
            TabEvent::Page { page: PageEvent::Appeared { texts, .. } } if self.texts.len() < 5000 => {
                self.texts.extend(texts);
            }
            TabEvent::Requested { id, request, .. } => {
                let is_chatter =
                    wording::is_chatter(route::verb_of(&request)) && request.channel != Channel::Document;
                let chatter = (is_chatter || self.guard.class(&request) == RequestClass::Housekeeping)
                    && !self.guard.is_write_route(&request);
                self.flights.begin(id, request, chatter);
            }
            TabEvent::Answered { id, status, redirect, .. } => {
                self.flights.note_status(&id, status, redirect);
            }
            TabEvent::Finished { id, error, at } => self.flights.end(&id, error, at),
            TabEvent::Held { hold, request, page } => self.rule(&hold, &request, page),
            TabEvent::Heading { url, popup, .. } => self.head_for(url, popup),
            TabEvent::Page { page: PageEvent::Intruded { sure } } => {
                self.intruded |= sure || !self.gives_input;
            }
            TabEvent::Dialog { .. } if self.lent.is_some() => {}
            TabEvent::FrameChanged => self.inner_documents += 1,
            TabEvent::Opened { .. } if self.has_debugger => {
                self.browser.send(Command::Adopt { tab: self.id, calls: debugger::prepare(self.prints) });
            }
            TabEvent::Connected { .. } => self.socket.state = self.socket.state.max(Some(SocketState::Open)),
            TabEvent::Socket | TabEvent::Page { page: PageEvent::HasWorker } => self.need_network(),
            TabEvent::Body { request, text, .. } => {
                if request.channel == Channel::Socket {
                    self.socket.state = Some(SocketState::Greeted);
                }
                self.flights.add_body(request, &text);
            }
            TabEvent::Dialog { kind, message } => self.answer(&kind, message),
            TabEvent::Detached { by_user } => {
                self.has_debugger = false;
                self.cancelled |= by_user;
                self.dropped = Some(Instant::now());
                self.stalled = self.dropped.filter(|_| self.loading);
            }
            TabEvent::Closed => self.gone = Some("The tab was closed."),
            TabEvent::ShowsFile { .. } => self.downloads.shows_file = true,
            TabEvent::Download { id, .. } => self.downloads.begun.push(id),
            TabEvent::Downloaded { id, path } => self.downloads.ended.push((id, path)),
            TabEvent::Page { .. }
            | TabEvent::Switched { .. }
            | TabEvent::Answer { .. }
            | TabEvent::Opened { .. }
            | TabEvent::Other => {}
        }
    }

    fn answer(&mut self, kind: &str, message: String) {
        let (dialogs, values) = &mut self.questions;
        let shown = dialogs
            .iter()
            .position(|dialog| self.has_debugger && dialog.message.matches_wording(&message, values));
        let (accept, text) = match (kind, shown.map(|place| dialogs.remove(place))) {
            ("alert" | "beforeunload", _) => (true, String::new()),
            (_, Some(dialog)) => (dialog.accept, dialog.text.show(values)),
            // Nobody has shown Mimic what to answer, and no is the answer that changes nothing.
            _ => {
                self.refused_question = Some(message.clone());
                (false, String::new())
            }
        };
        if kind == "alert" {
            self.texts.push(Text { text: message, tone: Tone::Notice });
        }
        self.browser.send(Command::Debug { tab: self.id, calls: debugger::answer_dialog(accept, &text) });
    }
}
