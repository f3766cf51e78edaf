//! The documents in a session's tabs, and the content script in each.

use std::collections::HashMap;

use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams};
use mimic_shared::protocol::browser::{Failure, FrameAddress};
use mimic_shared::protocol::page::{PageEvent, PageReply};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::connection::{Connection, Line, text};
use crate::tabs::Tabs;

/// The isolated world, which the page's own scripts can't see into.
pub const WORLD: &str = "mimic";

/// In bytes. A file to upload may be longer than the 4 MB that the client sends at once.
const PIECE: usize = 1 << 20;

pub type FrameId = String;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromPage {
    Event {
        event: Box<PageEvent>,
    },
    Reply {
        id: u32,
        replies: Vec<PageReply>,
    },
    Failed {
        id: u32,
        message: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Default)]
struct Frame {
    line: Line,
    url: String,
    name: String,
    script: Option<Script>,
}

struct Script {
    /// Numbers begin again in each process, so only the name can't come to mean another document.
    context: (Value, String),
    has_started: bool,
}

#[derive(Default)]
pub struct Frames {
    all: HashMap<FrameId, Frame>,
    /// Where questions go, if not to the page in front.
    entered: Option<FrameAddress>,
    /// The frame that each unanswered question went to.
    asked: HashMap<u32, FrameId>,
}

impl Frames {
    pub fn url(&self, frame: &str) -> &str {
        self.all.get(frame).map_or("about:blank", |frame| &frame.url)
    }

    /// Gives the questions that the document before will never answer.
    pub fn navigate(&mut self, line: &str, frame: &Value) -> Vec<u32> {
        let url = format!("{}{}", text(&frame["url"]), text(&frame["urlFragment"]));
        let new = Frame { line: line.to_owned(), url, name: text(&frame["name"]).to_owned(), script: None };
        self.all.insert(text(&frame["id"]).to_owned(), new);
        self.unanswerable()
    }

    pub fn move_within(&mut self, frame: &str, url: &str) {
        self.all.get_mut(frame).into_iter().for_each(|frame| url.clone_into(&mut frame.url));
    }

    /// As [`Self::navigate`], for a frame that has gone, or for all on the line.
    pub fn remove(&mut self, line: &str, frame: Option<&str>) -> Vec<u32> {
        self.all.retain(|id, own| own.line != line || frame.is_some_and(|frame| frame != id));
        self.unanswerable()
    }

    /// As [`Self::navigate`], for a context that has gone, or for all on the line.
    pub fn remove_script(&mut self, line: &str, context: Option<&str>) -> Vec<u32> {
        for frame in self.all.values_mut().filter(|frame| frame.line == line) {
            frame.script.take_if(|script| context.is_none_or(|context| context == script.context.1));
        }
        self.unanswerable()
    }

    fn unanswerable(&mut self) -> Vec<u32> {
        let is_gone = |frame: &FrameId| self.all.get(frame).is_none_or(|frame| frame.script.is_none());
        self.asked.extract_if(|_, frame| is_gone(frame)).map(|(id, _)| id).collect()
    }

    /// Gives the frame, if the context is the content script's.
    pub fn add_script(&mut self, line: &str, context: &Value) -> Option<FrameId> {
        let id = context["auxData"]["frameId"].as_str().filter(|_| context["name"] == WORLD)?;
        let frame = self
            .all
            .entry(id.to_owned())
            .or_insert_with(|| Frame { url: "about:blank".into(), ..Frame::default() });
        line.clone_into(&mut frame.line);
        let context = (context["id"].clone(), text(&context["uniqueId"]).to_owned());
        frame.script = Some(Script { context, has_started: false });
        Some(id.to_owned())
    }

    /// Until then the script only keeps what happens. Most frames are never asked anything.
    pub fn start(&mut self, connection: &mut Connection, id: &str, tabs: &Tabs) {
        let Some(frame) = self.all.get_mut(id) else { return };
        if frame.script.as_mut().is_some_and(|script| !std::mem::replace(&mut script.has_started, true)) {
            let popup = tabs.tab_of(&frame.line).is_some_and(|tab| tabs.is_popup(tab));
            frame.tell(connection, &json!({ "type": "start", "mode": "run", "popup": popup }));
        }
    }

    pub fn enter(&mut self, address: Option<FrameAddress>) {
        self.entered = address;
    }

    fn addressee(&self, tabs: &Tabs) -> Result<FrameId, Failure> {
        let Some(address) = &self.entered else { return Ok(tabs.front().to_owned()) };
        let is_in_place = |id: &str, frame: &Frame| match tabs.tab_of(&frame.line) {
            Some(tab) if address.popup => tabs.is_popup(tab),
            tab => tab == Some(tabs.front()) && id != tabs.front(),
        };
        let mut fitting: Vec<_> = self
            .all
            .iter()
            .filter(|(id, frame)| is_in_place(id, frame) && address.fits(&frame.url))
            .collect();
        if fitting.len() > 1 {
            fitting.retain(|(_, frame)| frame.name == address.name);
        }
        if let [(id, _)] = fitting[..] { Ok(id.clone()) } else { Err(Failure::FrameGone) }
    }

    /// The answer comes as a [`FromPage`] with this `id`.
    pub fn ask(
        &mut self,
        connection: &mut Connection,
        tabs: &Tabs,
        id: u32,
        requests: &Value,
    ) -> Result<(), Failure> {
        let frame = self.addressee(tabs)?;
        self.start(connection, &frame, tabs);
        let question = json!({ "type": "ask", "id": id, "requests": requests });
        self.all.get(&frame).and_then(|frame| frame.tell(connection, &question)).ok_or(Failure::PageGone)?;
        self.asked.insert(id, frame);
        Ok(())
    }

    /// Says whether the question was still open.
    pub fn note_answered(&mut self, id: u32) -> bool {
        self.asked.remove(&id).is_some()
    }

    /// Whether the context is that of a document which is still there.
    pub fn knows(&self, line: &str, context: &Value) -> bool {
        let mut on_line = self.all.values().filter(|frame| frame.line == line);
        on_line.any(|frame| frame.script.as_ref().is_some_and(|script| script.context.0 == *context))
    }
}

impl Frame {
    /// `None` if it has no content script.
    fn tell(&self, connection: &mut Connection, message: &Value) -> Option<()> {
        let (context, json) = (&self.script.as_ref()?.context.1, message.to_string());
        let mut rest = json.as_str();
        while !rest.is_empty() {
            let end = (PIECE..rest.len()).find(|&at| rest.is_char_boundary(at)).unwrap_or(rest.len());
            let piece = &rest[..end];
            rest = &rest[end..];
            let arguments = [json!(piece), json!(rest.is_empty())]
                .map(|value| CallArgument::builder().value(value).build());
            let call = CallFunctionOnParams {
                arguments: Some(arguments.into()),
                unique_context_id: Some(context.clone()),
                ..CallFunctionOnParams::new("(piece, isLast) => void mimicReceive(piece, isLast)")
            };
            connection.call(&self.line, &call);
        }
        Some(())
    }
}
