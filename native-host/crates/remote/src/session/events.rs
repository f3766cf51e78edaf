//! Follows what the browser reports.

use chromiumoxide::cdp::browser_protocol::{fetch, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use mimic_shared::protocol::browser::{Failure, NavigationCause, Reply, TabEvent};
use serde_json::Value;

use super::commands::DIALOG;
use super::{Awaited, Session, TAB, attaching};
use crate::connection::text;
use crate::frames::{FromPage, WORLD};
use crate::{now, requests};

impl Session<'_> {
    pub(super) fn hear(&mut self, line: &str, method: &str, params: &Value) {
        let mut unanswerable = Vec::new();
        match method {
            "Target.attachedToTarget" => self.adopt(line, text(&params["sessionId"]), &params["targetInfo"]),
            "Target.detachedFromTarget" => unanswerable = self.lose(text(&params["sessionId"])),
            "Inspector.targetCrashed" => unanswerable = self.lose(line),
            "Page.frameNavigated" => {
                unanswerable = self.frames.navigate(line, &params["frame"]);
                self.arrive(&params["frame"]);
            }
            "Page.navigatedWithinDocument" => {
                let (frame, url) = (text(&params["frameId"]), text(&params["url"]));
                self.frames.move_within(frame, url);
                self.report((frame == self.tabs.front()).then(|| navigated(url, false)));
            }
            "Page.frameDetached" => unanswerable = self.frames.remove(line, params["frameId"].as_str()),
            "Page.javascriptDialogOpening" => {
                self.holders.insert(DIALOG.to_owned(), line.to_owned());
                let [kind, message] = ["type", "message"].map(|name| text(&params[name]).to_owned());
                self.report([TabEvent::Dialog { kind, message }]);
            }
            "Runtime.executionContextCreated" => {
                let frame = self.frames.add_script(line, &params["context"]);
                if let Some(frame) = frame.filter(|frame| self.tabs.tab_of(line) == Some(frame)) {
                    self.frames.start(&mut self.connection, &frame, &self.tabs);
                }
            }
            "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
                unanswerable = self.frames.remove_script(line, params["executionContextUniqueId"].as_str());
            }
            "Runtime.bindingCalled" if self.frames.knows(line, &params["executionContextId"]) => {
                self.hear_page(
                    line,
                    serde_json::from_str(text(&params["payload"])).unwrap_or(FromPage::Other),
                );
            }
            "Fetch.requestPaused" => self.hold(line, params),
            _ => {
                let Some(method) = method.strip_prefix("Network.") else { return };
                let events =
                    self.requests.hear(method, params, &self.tabs, self.frames.url(self.tabs.front()));
                self.report(events);
            }
        }
        for id in unanswerable {
            self.reply(id, Err(Failure::PageGone));
        }
    }

    /// Sets up a new tab, pop-up or frame before it runs. Others' tabs in the same browser are let go.
    fn adopt(&mut self, parent: &str, line: &str, target: &Value) {
        let is_own = target["browserContextId"] == self.context;
        if is_own {
            self.tabs.add(line.to_owned(), text(&target["targetId"]).to_owned(), parent);
            self.set_up(line);
        }
        self.connection.call(line, &runtime::RunIfWaitingForDebuggerParams {});
        if !is_own {
            self.connection
                .call(parent, &target::DetachFromTargetParams { session_id: Some(line.to_owned().into()) });
        } else if let Some(id) = self.opening.take_if(|_| parent.is_empty() && target["openerId"].is_null()) {
            self.tabs.put_in_front(text(&target["targetId"]).to_owned());
            self.reply(id, Ok(Reply::Tab { tab: TAB, url: "about:blank".to_owned() }));
        } else if parent.is_empty() {
            self.report([TabEvent::Opened { at: now() }]);
        }
    }

    fn set_up(&mut self, line: &str) {
        let binding = runtime::AddBindingParams {
            name: "mimicSend".to_owned(),
            execution_context_name: Some(WORLD.to_owned()),
        };
        let script = page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: Some(WORLD.to_owned()),
            run_immediately: Some(true),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(self.script)
        };
        let unbuffered =
            network::EnableParams::builder().max_total_buffer_size(0).max_resource_buffer_size(0);
        self.connection.call(line, &page::EnableParams::default());
        self.connection.call(line, &runtime::EnableParams {});
        self.connection.call(line, &binding);
        self.connection.call(line, &script);
        self.connection.call(line, &unbuffered.build());
        self.connection.call(line, &attaching("iframe"));
        for call in &self.standing {
            self.connection.pass_on(line, call.clone());
        }
    }

    /// Gives the questions that will get no answer.
    fn lose(&mut self, line: &str) -> Vec<u32> {
        if let Some(tab) = self.tabs.remove(line) {
            self.report([if self.tabs.is_side(&tab) { TabEvent::Closed } else { TabEvent::FrameChanged }]);
        }
        self.frames.remove(line, None)
    }

    /// The browser's own error page is no arrival: its request has failed.
    fn arrive(&mut self, frame: &Value) {
        if frame["id"] != self.tabs.front() {
            self.report([TabEvent::FrameChanged]);
        } else if frame["unreachableUrl"].is_null() {
            let mut events = self.requests.arrive(text(&frame["loaderId"]));
            events.push(navigated(self.frames.url(self.tabs.front()), true));
            self.report(events);
        }
    }

    fn hear_page(&mut self, line: &str, message: FromPage) {
        match message {
            FromPage::Event { event } => {
                let is_aside = self
                    .tabs
                    .tab_of(line)
                    .is_some_and(|tab| self.tabs.is_side(tab) && tab != self.tabs.front());
                // The filter still learns the secrets of a tab that the work has left.
                let event = TabEvent::Page { page: *event };
                if is_aside { drop(self.filter.pass(event)) } else { self.report([event]) }
            }
            FromPage::Reply { id, mut replies } if self.frames.note_answered(id) => {
                for reply in &mut replies {
                    self.filter.clean_reply(reply);
                }
                let reply = if self.single.contains(&id) {
                    replies.pop().map(|page| Reply::Page { page }).ok_or(Failure::PageGone)
                } else {
                    Ok(Reply::Pages { pages: replies })
                };
                self.reply(id, reply);
            }
            FromPage::Failed { id, message } if self.frames.note_answered(id) => {
                self.reply(id, Err(Failure::Refused { message }));
            }
            _ => {}
        }
    }

    /// A request is held before it is sent, and a write again with its answer.
    fn hold(&mut self, line: &str, paused: &Value) {
        let (hold, kind, frame) =
            (text(&paused["requestId"]).to_owned(), &paused["resourceType"], text(&paused["frameId"]));
        let request = requests::parse(&paused["request"], kind);
        if !(paused["responseStatusCode"].is_null() && paused["responseErrorReason"].is_null()) {
            let head = requests::head(paused);
            if head.status == 204 {
                self.report([TabEvent::Body { request, text: String::new(), at: now() }]);
            } else if !request.is_safe_method() && head.is_worth_reading() {
                self.requests.note_read(text(&paused["networkId"]));
                let reading = self.connection.call(line, &fetch::GetResponseBodyParams::new(hold.clone()));
                return drop(
                    self.awaited.insert(reading, Awaited::Body { line: line.to_owned(), hold, request }),
                );
            }
            return self.release(line, &hold);
        }
        let begun = self.requests.begin(
            text(&paused["networkId"]),
            &paused["request"],
            kind,
            frame == self.tabs.front(),
        );
        self.report(begun);
        let is_exempt =
            request.method == "GET" && self.exempt.iter().any(|origin| origin == request.origin());
        let needs_no_ruling = if kind == "Document" { is_exempt } else { request.is_safe_method() };
        if needs_no_ruling {
            return self.release(line, &hold);
        }
        self.holders.insert(hold.clone(), line.to_owned());
        let page = kind == "Document" && self.tabs.tab_of(line) == Some(frame);
        self.report([TabEvent::Held { hold, request, page }]);
    }
}

fn navigated(url: &str, new_document: bool) -> TabEvent {
    TabEvent::Navigated { url: url.to_owned(), cause: NavigationCause::Page, new_document, at: now() }
}
