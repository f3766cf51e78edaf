//! A connection to a browser's `DevTools`. Answers and events come as one stream, in their order.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use chromiumoxide::types::{CallId, EventMessage, Message, MethodId};
use chromiumoxide::{Command, ConnectHeaders, Method};
use futures_util::StreamExt;
use mimic_shared::protocol::browser::DebugCall;
use reqwest::Request;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Position;

/// A hosted service starts its browser meanwhile.
const OPEN_LIMIT: Duration = Duration::from_secs(120);

/// A tab's or frame's line within the connection. The empty one is the browser's own.
pub type Line = String;

pub struct Connection(chromiumoxide::Connection<Event>);

/// It stays JSON, because the client drops a typed event that a newer browser words differently, and that could be
/// a save.
#[derive(Debug, Deserialize)]
pub struct Event {
    pub method: String,
    #[serde(default)]
    pub params: Value,
    #[serde(default, rename = "sessionId")]
    pub line: Line,
}

impl Method for Event {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for Event {
    fn session_id(&self) -> Option<&str> {
        Some(&self.line)
    }
}

impl Connection {
    /// `request` has the address, and its password as a header.
    pub async fn open(request: &Request) -> Result<Self> {
        let url = request.url();
        let scheme = if url.scheme() == "https" { "wss" } else { "ws" };
        // Without a port the client would take Chrome's, and not the scheme's.
        let (host, port) = url.host_str().zip(url.port_or_known_default()).context("It has no host")?;
        let address = format!("{scheme}://{host}:{port}{}", &url[Position::BeforePath..Position::AfterQuery]);
        let headers = ConnectHeaders::try_from(request.headers())?;
        let opening = chromiumoxide::Connection::connect_with_retries_and_headers(address, 0, &headers);
        let opened = tokio::time::timeout(OPEN_LIMIT, opening).await.context("It gave no answer")?;
        // The client's error repeats itself as its own cause.
        opened.map(Self).map_err(|error| anyhow!("{error}."))
    }

    /// Gives the id that the answer will have. It is sent while [`Self::next`] waits.
    pub fn call(&mut self, line: &str, command: &impl Command) -> CallId {
        self.submit(line, command.identifier(), json!(command))
    }

    /// As [`Self::call`], for one that the engine has worded.
    pub fn pass_on(&mut self, line: &str, call: DebugCall) -> CallId {
        self.submit(line, call.method.into(), call.params)
    }

    fn submit(&mut self, line: &str, method: MethodId, params: Value) -> CallId {
        let session = (!line.is_empty()).then(|| line.to_owned().into());
        self.0.submit_command(method, session, params).expect("it only joins a queue")
    }

    /// `None` once the browser has gone. Safe to cancel.
    pub async fn next(&mut self) -> Option<Message<Event>> {
        Some(*self.0.next().await?.ok()?)
    }
}

/// A member that is text, or else nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
