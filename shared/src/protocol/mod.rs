//! Every message between the host and the extension. The extension's TypeScript types are generated from
//! these.

pub mod browser;
pub mod discovery;
pub mod edit;
pub mod forecast;
pub mod grid;
pub mod key;
pub mod library;
pub mod list;
pub mod outline;
pub mod page;
mod page_event;
pub mod panel;
pub mod practice;
pub mod question;
mod run;
pub mod schedule;
pub mod survey;

use serde::{Deserialize, Serialize};

use crate::run::RunEvent;
use browser::{Command, Failure, Reply, TabEvent, TabId};
use panel::{Activity, Answer, Call};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToHost {
    Hello {
        version: String,
    },
    /// One of this browser's windows came to the front.
    Focused,
    /// Whether a side panel is open. Until the extension says otherwise, one is taken to be.
    Audience {
        present: bool,
    },
    Reply {
        id: u32,
        reply: Reply,
    },
    Failed {
        id: u32,
        failure: Failure,
    },
    Event {
        tab: TabId,
        event: TabEvent,
    },
    /// From the side panel, and never from a content script.
    Call {
        id: u32,
        call: Call,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "each message is sent and dropped at once")]
pub enum FromHost {
    Command {
        id: u32,
        command: Command,
    },
    Answer {
        id: u32,
        answer: Answer,
    },
    Refused {
        id: u32,
        message: String,
    },
    Activity {
        activity: Activity,
    },
    Run {
        event: RunEvent,
    },
    /// A piece of the JSON of a message that is too long for one native frame.
    Chunk {
        text: String,
        last: bool,
    },
}
