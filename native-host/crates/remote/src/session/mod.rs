//! One remote browser: the engine's commands go in, and replies and events come out in the order that they happened.

mod commands;
mod events;

use std::collections::HashMap;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::{browser, fetch, target};
use chromiumoxide::types::{CallId, Message, Response};
use mimic_engine::browser::Incoming;
use mimic_shared::protocol::browser::{Command, DebugCall, Failure, Reply, TabEvent, TabId};
use mimic_shared::redact::Redactor;
use mimic_shared::request::Request;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::connection::{Connection, Line, text};
use crate::frames::Frames;
use crate::requests::{self, Requests};
use crate::tabs::Tabs;

/// A session is one tab to the engine.
const TAB: TabId = 1;
/// A browser that says nothing for this long is asked, and after as long again it has gone.
const SILENCE: Duration = Duration::from_secs(12);

/// What is to be done with the answer to a call.
enum Awaited {
    Context,
    /// The last of a command's calls. `then` are questions for the page.
    Calls {
        id: u32,
        then: Option<Value>,
    },
    File {
        id: u32,
    },
    Body {
        line: Line,
        hold: String,
        request: Request,
    },
}

pub struct Session<'a> {
    connection: Connection,
    script: &'a str,
    engine: mpsc::UnboundedSender<Incoming>,
    /// Keeps what is typed into secret fields from the engine, as in the extension.
    filter: Redactor,
    /// Its cookies and tabs are its own, and go when the connection does. So no held request outlives it.
    context: String,
    tabs: Tabs,
    frames: Frames,
    requests: Requests,
    awaited: HashMap<CallId, Awaited>,
    /// The command that is waiting for a tab to open.
    opening: Option<u32>,
    /// The questions whose one answer is wanted by itself, and not as a list.
    single: Vec<u32>,
    /// What each new tab and frame is told.
    standing: Vec<DebugCall>,
    /// The line of each held request, and of the open dialog.
    holders: HashMap<String, Line>,
    /// The origins whose pages need no ruling.
    exempt: Vec<String>,
}

impl<'a> Session<'a> {
    /// `opening` is the command that asked for a tab. Ends when the engine or the browser has gone.
    pub async fn serve(
        mut connection: Connection,
        script: &'a str,
        opening: u32,
        mut commands: mpsc::UnboundedReceiver<(u32, Command)>,
        engine: mpsc::UnboundedSender<Incoming>,
    ) {
        let context = target::CreateBrowserContextParams::builder().dispose_on_detach(true).build();
        let making = connection.call("", &context);
        let mut session = Self {
            connection,
            script,
            engine,
            filter: Redactor::default(),
            context: String::new(),
            tabs: Tabs::default(),
            frames: Frames::default(),
            requests: Requests::default(),
            awaited: HashMap::from([(making, Awaited::Context)]),
            opening: Some(opening),
            single: Vec::new(),
            standing: Vec::new(),
            holders: HashMap::new(),
            exempt: Vec::new(),
        };
        let (mut pulse, mut silences) = (tokio::time::interval(SILENCE), 0);
        while silences < 3 {
            tokio::select! {
                message = session.connection.next() => {
                    silences = 0;
                    match message {
                        Some(Message::Event(event)) => session.hear(&event.line, &event.method, &event.params),
                        Some(Message::Response(answer)) => session.receive(answer),
                        None => return,
                    }
                }
                command = commands.recv() => {
                    let Some((id, command)) = command else { return };
                    session.carry_out(id, command);
                }
                _ = pulse.tick() => {
                    silences += 1;
                    session.connection.call("", &browser::GetVersionParams {});
                }
            }
        }
    }

    fn receive(&mut self, Response { id, result, error }: Response) {
        let Some(awaited) = self.awaited.remove(&id) else { return };
        let answer = match error {
            Some(error) => Err(Failure::Refused { message: error.message }),
            None => Ok(result.unwrap_or_default()),
        };
        match (awaited, answer) {
            (Awaited::Context, Ok(made)) => {
                text(&made["browserContextId"]).clone_into(&mut self.context);
                self.connection.call("", &attaching("page"));
                self.open_tab();
            }
            (Awaited::Context, Err(refusal)) => {
                if let Some(id) = self.opening.take() {
                    self.reply(id, Err(refusal));
                }
            }
            // The page says what became of the input, also when that failed.
            (Awaited::Calls { id, then: Some(questions) }, _) => self.ask(id, &questions),
            (Awaited::Calls { id, .. }, answer) => self.reply(id, answer.map(|_| Reply::Done)),
            (Awaited::File { id }, answer) => {
                self.reply(id, answer.map(|file| Reply::File { base64: text(&file["data"]).to_owned() }));
            }
            (Awaited::Body { line, hold, request }, answer) => {
                if let Ok(read) = answer {
                    let body = text(&read["body"]);
                    let text =
                        if read["base64Encoded"] == true { requests::decode(body) } else { body.to_owned() };
                    self.report([TabEvent::Body { request, text, at: crate::now() }]);
                }
                self.release(&line, &hold);
            }
        }
    }

    fn open_tab(&mut self) {
        let tab = target::CreateTargetParams {
            browser_context_id: Some(self.context.clone().into()),
            new_window: Some(true),
            width: Some(1280),
            height: Some(900),
            ..target::CreateTargetParams::new("about:blank")
        };
        self.connection.call("", &tab);
    }

    fn release(&mut self, line: &str, hold: &str) {
        self.connection.call(line, &fetch::ContinueRequestParams::new(hold.to_owned()));
    }

    fn ask(&mut self, id: u32, questions: &Value) {
        if let Err(failure) = self.frames.ask(&mut self.connection, &self.tabs, id, questions) {
            self.reply(id, Err(failure));
        }
    }

    fn reply(&mut self, id: u32, result: Result<Reply, Failure>) {
        self.single.retain(|own| *own != id);
        let _ = self.engine.send(Incoming::Reply { id, result });
    }

    fn report(&mut self, events: impl IntoIterator<Item = TabEvent>) {
        for event in events.into_iter().filter_map(|event| self.filter.pass(event)) {
            let _ = self.engine.send(Incoming::Event(event));
        }
    }
}

/// Each new target of this kind waits until it has been set up.
fn attaching(kind: &str) -> target::SetAutoAttachParams {
    target::SetAutoAttachParams {
        auto_attach: true,
        wait_for_debugger_on_start: true,
        flatten: Some(true),
        filter: Some(target::TargetFilter(vec![target::FilterEntry::builder().r#type(kind).build()])),
    }
}
