//! Carries out the engine's commands.

use chromiumoxide::cdp::browser_protocol::{page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use mimic_shared::protocol::browser::{Command, DebugCall, Failure, Reply};
use serde_json::{Value, json};

use super::{Awaited, Session, TAB};
use crate::connection::text;

/// The session has these set its own way, and needs them all the time.
const OWN_CALLS: [&str; 3] = ["Network.enable", "Network.disable", "Target.setAutoAttach"];
/// What stands for a dialog among the held requests.
pub(super) const DIALOG: &str = "";

impl Session<'_> {
    pub(super) fn carry_out(&mut self, id: u32, command: Command) {
        let front = self.tabs.line_of(self.tabs.front());
        match command {
            Command::Page { request, .. } => {
                self.single.push(id);
                return self.ask(id, &json!([request]));
            }
            Command::Input { calls, then, .. } => return self.debug(id, &front, calls, Some(json!(then))),
            Command::Debug { calls, .. } => return self.debug(id, &front, calls, None),
            Command::Switch { side, .. } => return self.switch(id, side),
            Command::Print { .. } => {
                return self.get_file(
                    id,
                    &front,
                    &page::PrintToPdfParams::builder().print_background(true).build(),
                );
            }
            Command::Capture { area, .. } => {
                let [x, y, width, height] = area.map(f64::from);
                let picture = page::CaptureScreenshotParams::builder()
                    .format(page::CaptureScreenshotFormat::Png)
                    .capture_beyond_viewport(true)
                    .clip(page::Viewport { x, y, width, height, scale: 1.0 });
                return self.get_file(id, &front, &picture.build());
            }
            Command::Navigate { url, .. } => {
                self.close_popups();
                self.connection.call(&front, &page::NavigateParams::new(url));
            }
            Command::Reload { .. } => drop(self.connection.call(&front, &page::ReloadParams::default())),
            Command::Back { .. } => self.go_through_history(&front, -1),
            Command::Forward { .. } => self.go_through_history(&front, 1),
            Command::Dismiss { .. } => self.close_popups(),
            Command::Enter { frame, .. } => self.frames.enter(frame),
            Command::Exempt { origins, .. } => self.exempt = origins,
            // Every tab is watched and held from its first moment to its last, and nobody else is in it.
            Command::Watch { .. }
            | Command::Attach { .. }
            | Command::Adopt { .. }
            | Command::Block { .. }
            | Command::Tell { .. }
            | Command::Release { .. } => {}
            _ => {
                return self.reply(
                    id,
                    Err(Failure::Refused { message: "A remote browser can't do that.".to_owned() }),
                );
            }
        }
        self.reply(id, Ok(Reply::Done));
    }

    /// Input is acknowledged in order, so the last answer stands for all.
    fn debug(&mut self, id: u32, front: &str, mut calls: Vec<DebugCall>, then: Option<Value>) {
        calls.retain(|call| !OWN_CALLS.contains(&call.method.as_str()));
        if calls.iter().any(|call| call.method == "Fetch.enable") {
            self.standing.clone_from(&calls);
        }
        let mut last = None;
        for call in calls {
            let held = &call.params["requestId"];
            let is_answer = call.method == page::HandleJavaScriptDialogParams::IDENTIFIER || held.is_string();
            let holder = is_answer.then(|| self.holders.remove(text(held))).flatten();
            last = Some(self.connection.pass_on(holder.as_deref().unwrap_or(front), call));
        }
        match (last, then) {
            (Some(last), then) => drop(self.awaited.insert(last, Awaited::Calls { id, then })),
            (None, Some(questions)) => self.ask(id, &questions),
            (None, None) => self.reply(id, Ok(Reply::Done)),
        }
    }

    fn switch(&mut self, id: u32, side: usize) {
        if self.tabs.turn_to(side) {
            let url = self.filter.clean_url(self.frames.url(self.tabs.front()));
            self.reply(id, Ok(Reply::Tab { tab: TAB, url }));
        } else {
            self.opening = Some(id);
            self.open_tab();
        }
    }

    fn get_file(&mut self, id: u32, line: &str, making: &impl chromiumoxide::Command) {
        self.awaited.insert(self.connection.call(line, making), Awaited::File { id });
    }

    fn go_through_history(&mut self, line: &str, steps: i8) {
        self.connection.call(line, &runtime::EvaluateParams::new(format!("history.go({steps})")));
    }

    fn close_popups(&mut self) {
        for popup in self.tabs.popups() {
            self.connection.call("", &target::CloseTargetParams::new(popup.clone()));
        }
    }
}
