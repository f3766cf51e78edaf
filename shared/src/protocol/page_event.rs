//! What the content script reports unasked.

use serde::{Deserialize, Serialize};

use super::page::Handle;
use crate::trace::{Gesture, Sighting, Text};
use crate::user_name::NameDigest;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PageEvent {
    /// The content script has started in a document that has been parsed.
    Ready,
    Acted {
        gesture: Gesture,
        sighting: Box<Sighting>,
        at: f64,
    },
    /// The latest value of a field that is still being typed in.
    Retyped {
        element: Handle,
        value: String,
        at: f64,
    },
    /// The page changed; `texts` holds what is short enough to be a message.
    Appeared {
        texts: Vec<Text>,
        at: f64,
    },
    /// The control last acted on has gone, or its form was emptied.
    Cleared {
        at: f64,
    },
    Unrecordable {
        what: String,
        at: f64,
    },
    /// The site has a service worker.
    HasWorker,
    /// Input that Mimic didn't aim was kept from the page. Unless it is `sure`, it may be Mimic's own, gone astray.
    Intruded {
        sure: bool,
    },
    /// What a person did while the page was lent to them, without any value.
    Did {
        deed: String,
        /// Whether it was a press of the control that it names, or of Enter.
        pressed: Option<Pressed>,
        /// At a press, what the form's plain fields hold. At a sign-in, that is the user's name.
        names: Vec<NameDigest>,
    },
    /// The person pressed Escape instead of pointing at a value.
    KeptNothing,
    /// What the page's secret fields hold. The service worker keeps it to clean requests with; it never
    /// reaches the host.
    Secrets {
        values: Vec<String>,
        present: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Pressed {
    Control,
    Enter,
}
