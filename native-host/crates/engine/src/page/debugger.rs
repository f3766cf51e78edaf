//! What the engine says to the browser's debugger.

use mimic_shared::keys::{key_code, split_key};
use mimic_shared::protocol::browser::DebugCall;
use mimic_shared::protocol::page::Act;
use mimic_shared::text::has_digit;
use mimic_shared::trace::Pointing;
use serde_json::{Value, json};

use super::shortcuts::Keyboard;
use crate::write::request_gate::Passage;

fn call(method: &str, params: Value) -> DebugCall {
    DebugCall { method: method.to_owned(), params }
}

/// With `prints`, pages can't open the print box, which nothing could close.
pub fn prepare(prints: bool) -> Vec<DebugCall> {
    let patterns = ["Document", "XHR", "Fetch", "Ping"].map(|kind| json!({ "resourceType": kind }));
    let mut calls = vec![
        // Without it, input to a tab in the background is lost.
        call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        call("Page.enable", json!({})),
        call("Fetch.enable", json!({ "patterns": patterns })),
        // A frame from another site is a target of its own.
        call(
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": [{ "type": "iframe" }] }),
        ),
    ];
    calls.extend(watch_network());
    calls.extend(prints.then(|| {
        call(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": "print = () => {}", "runImmediately": true }),
        )
    }));
    calls
}

/// For a recording, which hears dialogs, answers and sockets, and holds nothing.
pub fn listen() -> Vec<DebugCall> {
    let patterns = ["XHR", "Fetch"].map(|kind| json!({ "resourceType": kind, "requestStage": "Response" }));
    vec![
        call("Page.enable", json!({})),
        call("Fetch.enable", json!({ "patterns": patterns })),
        watch_sockets(),
    ]
}

fn watch_sockets() -> DebugCall {
    call("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0 }))
}

/// Reports what is sent over a WebSocket, and goes round the site's service worker, whose requests can't be held.
pub fn watch_network() -> Vec<DebugCall> {
    vec![watch_sockets(), call("Network.setBypassServiceWorker", json!({ "bypass": true }))]
}

pub fn ignore_network() -> Vec<DebugCall> {
    vec![call("Network.disable", json!({}))]
}

pub fn carry_out(ruling: Passage, hold: &str) -> Vec<DebugCall> {
    vec![match ruling {
        Passage::Pass => call("Fetch.continueRequest", json!({ "requestId": hold })),
        Passage::Write => {
            call("Fetch.continueRequest", json!({ "requestId": hold, "interceptResponse": true }))
        }
        Passage::Abort => {
            call("Fetch.failRequest", json!({ "requestId": hold, "errorReason": "BlockedByClient" }))
        }
    }]
}

/// Aborts a request so that the page which sent it stays, with its form filled in.
pub fn withdraw(hold: &str) -> Vec<DebugCall> {
    vec![call("Fetch.failRequest", json!({ "requestId": hold, "errorReason": "Aborted" }))]
}

pub fn stop_loading() -> Vec<DebugCall> {
    vec![call("Page.stopLoading", json!({}))]
}

pub fn answer_dialog(accept: bool, text: &str) -> Vec<DebugCall> {
    vec![call("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }))]
}

fn mouse_at((x, y): (f64, f64), kind: &str, button: &str, buttons: u8, clicks: u8) -> DebugCall {
    let event =
        json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": clicks });
    call("Input.dispatchMouseEvent", event)
}

/// The rest of a drag, once the button is down.
pub fn carry(from: (f64, f64), to: (f64, f64)) -> Vec<DebugCall> {
    let along = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
    let moves = [0.1, 0.95, 1.0].map(|share| mouse_at(along(share), "mouseMoved", "left", 1, 0));
    moves.into_iter().chain([mouse_at(to, "mouseReleased", "left", 0, 1)]).collect()
}

/// Trusted input for an act, if the debugger has any.
pub fn input(act: &Act, point: (f64, f64)) -> Option<Vec<DebugCall>> {
    let mouse =
        |kind: &str, button: &str, buttons: u8, clicks: u8| mouse_at(point, kind, button, buttons, clicks);
    let clicks = |button: &str, bit: u8, count: u8| {
        let each = (1..=count).flat_map(|nth| {
            [mouse("mousePressed", button, bit, nth), mouse("mouseReleased", button, 0, nth)]
        });
        Some(std::iter::once(mouse("mouseMoved", "none", 0, 0)).chain(each).collect())
    };
    match act {
        Act::Click => clicks("left", 1, 1),
        Act::Point { how: Pointing::Hover } => clicks("none", 0, 0),
        Act::Point { how: Pointing::DoubleClick } => clicks("left", 1, 2),
        Act::Point { how: Pointing::RightClick } => clicks("right", 2, 1),
        Act::Type { text } if !text.is_empty() => {
            let [down, up] = keystroke("Process");
            Some(vec![down, call("Input.insertText", json!({ "text": text })), up])
        }
        Act::Drag { native: false, .. } => {
            Some(vec![mouse("mouseMoved", "none", 0, 0), mouse("mousePressed", "left", 1, 1)])
        }
        Act::Press { key } => Some(keystroke(key).into()),
        Act::Spell { text } => {
            let keys = text.chars().map(String::from);
            Some(std::iter::once("Delete".to_owned()).chain(keys).flat_map(|key| keystroke(&key)).collect())
        }
        _ => None,
    }
}

fn keystroke(key: &str) -> [DebugCall; 2] {
    let (held, name) = split_key(key);
    let bits = [("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", 8)];
    let modifiers: u8 = bits.iter().filter(|(modifier, _)| held.contains(modifier)).map(|(_, bit)| bit).sum();
    let (code, text) = match name {
        "Enter" => ("Enter".to_owned(), "\r"),
        " " => ("Space".to_owned(), " "),
        sign if sign.chars().count() == 1 => {
            let kind = if has_digit(sign) { "Digit" } else { "Key" };
            (format!("{kind}{}", sign.to_uppercase()), if held.is_empty() { sign } else { "" })
        }
        other => (other.to_owned(), ""),
    };
    let event = |kind: &str, text: &str| {
        let commands = Vec::from_iter(Keyboard::HERE.edit_of(key).filter(|_| kind != "keyUp"));
        call(
            "Input.dispatchKeyEvent",
            json!({ "type": kind, "key": name, "code": code, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": key_code(name), "commands": commands }),
        )
    };
    [event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", "")]
}
