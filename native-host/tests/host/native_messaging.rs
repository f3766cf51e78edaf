//! The host as a real process, with this test playing the extension.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use mimic::setup::extension_origin;
use native_messaging::host::{MAX_TO_BROWSER, decode_message_opt, send_json};
use serde_json::{Value, json};

use crate::invoices::{Machine, NAME, ORIGIN};
use crate::program::{json, mimic, printed, refusal, refused};

const PATIENCE: Duration = Duration::from_secs(30);
const TAB: i32 = 7;

struct Extension {
    host: Child,
    frames: mpsc::Receiver<Value>,
}

impl Extension {
    fn connect(home: &Path) -> Self {
        let mut command = mimic(home, &[&extension_origin()]);
        let mut host = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut output, (sender, frames)) = (host.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(frame)) = decode_message_opt(&mut output, MAX_TO_BROWSER) {
                let _ = sender.send(serde_json::from_str(&frame).unwrap());
            }
        });
        let mut extension = Self { host, frames };
        extension.send(
            &json!({ "type": "hello", "version": mimic::setup::extension_version().unwrap_or_default() }),
        );
        assert_eq!(extension.next("activity")["activity"]["state"], "idle");
        // The socket is open by the time a later message is answered.
        extension.call(&json!({ "call": "stop" }));
        extension.next("answer");
        extension
    }

    fn send(&mut self, message: &Value) {
        send_json(self.host.stdin.as_mut().unwrap(), message).unwrap();
    }

    fn call(&mut self, call: &Value) {
        self.send(&json!({ "type": "call", "id": 1, "call": call }));
    }

    fn next(&self, kind: &str) -> Value {
        let mut frames = std::iter::repeat_with(|| self.frames.recv_timeout(PATIENCE).expect(kind));
        frames.find(|frame| frame["type"] == kind).unwrap()
    }

    fn reply(&mut self, name: &str, reply: &Value) {
        let command = self.next("command");
        assert_eq!(command["command"]["command"], name);
        self.send(&json!({ "type": "reply", "id": command["id"], "reply": reply }));
    }

    fn record(&mut self, home: &Path) {
        let mut command = mimic(home, &["record", "start"]).spawn().unwrap();
        self.reply("active_tab", &json!({ "reply": "tab", "tab": TAB, "url": ORIGIN }));
        self.reply("watch", &json!({ "reply": "done" }));
        self.reply("tabs", &json!({ "reply": "tabs", "tabs": [] }));
        for command in ["attach", "debug"] {
            self.reply(command, &json!({ "reply": "done" }));
        }
        assert!(command.wait().unwrap().success());
    }

    fn report(&mut self, tab: i32, event: &Value) {
        self.send(&json!({ "type": "event", "tab": tab, "event": event }));
    }

    fn kill(&mut self) {
        let _ = self.host.kill();
        let _ = self.host.wait();
    }
}

impl Drop for Extension {
    fn drop(&mut self) {
        self.kill();
    }
}

fn click(name: &str) -> Value {
    let sighting = json!({
        "element": 1, "control": { "tag": "button", "role": "button", "name": name }, "items": [],
        "context": [], "neighbours": [], "references": {}, "holding": [], "interactive": true,
        "searches": false, "default_button": "",
    });
    json!({ "event": "page", "page": { "acted": { "gesture": "click", "sighting": sighting, "at": 1.0 } } })
}

fn events(output: &Output, name: &str) -> Vec<Value> {
    let all = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    all.filter(|event| event["event"] == name).collect()
}

#[test]
fn a_long_answer_comes_in_chunks_that_each_fit_a_frame() {
    let machine = Machine::taught();
    machine.describe(&"\"é\\😀".repeat(200_000));
    let mut extension = Extension::connect(machine.folder.path());
    extension.call(&json!({ "call": "export", "workflows": [] }));
    let mut text = String::new();
    loop {
        let chunk = extension.next("chunk");
        text += chunk["text"].as_str().unwrap();
        if chunk["last"] == true {
            break;
        }
    }
    let whole: Value = serde_json::from_str(&text).unwrap();
    assert!(whole["answer"]["text"] == machine.transfer().export(&[]).unwrap());
}

#[test]
fn nobody_is_left_waiting_on_a_frame_that_makes_no_sense() {
    let machine = Machine::taught();
    let home = machine.folder.path();
    let mut extension = Extension::connect(home);
    extension.host.stdin.as_mut().unwrap().write_all(&[&3_u32.to_ne_bytes()[..], b"{{{"].concat()).unwrap();
    extension.call(&json!({ "call": "from_the_future" }));
    assert_eq!(extension.next("refused")["id"], 1);

    let command = mimic(home, &["record", "start"]).spawn().unwrap();
    extension.reply("active_tab", &json!({ "reply": "from_the_future" }));
    assert!(refused(command.wait_with_output().unwrap()).contains("don't understand each other"));
}

#[test]
fn a_call_is_answered_even_if_the_extension_leaves_at_once() {
    let machine = Machine::taught();
    let mut extension = Extension::connect(machine.folder.path());
    extension.call(&json!({ "call": "overview" }));
    drop(extension.host.stdin.take());
    assert_eq!(extension.next("answer")["answer"]["workflows"][0]["name"], NAME);
    assert!(extension.host.wait().unwrap().success());
    assert_eq!(fs::read_dir(machine.folder.path().join("hosts")).unwrap().count(), 0);
}

#[test]
fn commands_find_the_browser_focused_last_in_a_home_with_a_long_path() {
    let folder = tempfile::tempdir().unwrap();
    let home = &folder.path().join("long".repeat(30));
    fs::create_dir(home).unwrap();
    let (mut first, mut second) = (Extension::connect(home), Extension::connect(home));
    assert_eq!(json(home, &["browsers"])[0]["id"], second.host.id());
    first.send(&json!({ "type": "focused" }));
    first.record(home);
    printed(home, &["stop", "--browser", &second.host.id().to_string()]);

    second.kill();
    assert_eq!(json(home, &["browsers"]).as_array().unwrap().len(), 1);
    first.kill();
    assert_eq!(json(home, &["browsers"]), json!([]));
    assert_eq!(fs::read_dir(home.join("hosts")).unwrap().count(), 0);
}

#[test]
fn a_recording_has_the_browser_to_itself_and_outlives_a_refused_save() {
    let machine = Machine::taught();
    let home = machine.folder.path();
    let mut extension = Extension::connect(home);
    assert!(refusal(home, &["record", "stop", "Other"]).contains("Nothing is being recorded"));
    extension.record(home);
    assert!(refusal(home, &["record", "start"]).contains("is recording"));
    assert!(refusal(home, &["run", NAME, "--set", "Invoice=INV-1"]).contains("is recording"));
    assert!(refusal(home, &["record", "stop", " "]).contains("needs a name"));
    assert!(refusal(home, &["record", "stop", "Other", "--check"]).contains("No workflow"));

    let mut command = mimic(home, &["record", "cancel"]).spawn().unwrap();
    extension.reply("release", &json!({ "reply": "done" }));
    assert!(command.wait().unwrap().success());
    assert_eq!(json(home, &["browsers"])[0]["activity"]["state"], "idle");
    assert_eq!(json(home, &["runs"]), json!([]));
}

#[test]
fn only_the_watched_tab_is_recorded_and_it_can_be_saved_after_closing() {
    let machine = Machine::new();
    let home = machine.folder.path();
    let mut extension = Extension::connect(home);
    extension.record(home);
    extension.next("activity");
    extension.report(TAB + 1, &click("Elsewhere"));
    extension.report(TAB, &click("Next"));
    assert_eq!(extension.next("activity")["activity"]["steps"], json!(["Press Next"]));

    extension.report(TAB, &json!({ "event": "closed" }));
    let mut command = mimic(home, &["record", "stop", "Next"]).spawn().unwrap();
    let snapshot = extension.next("command");
    extension.send(&json!({ "type": "failed", "id": snapshot["id"], "failure": { "failure": "tab_gone" } }));
    extension.reply("release", &json!({ "reply": "done" }));
    assert!(command.wait().unwrap().success());
    assert_eq!(json(home, &["list"])[0]["steps"], 1);
}

#[test]
fn every_row_gets_one_event_when_the_host_dies() {
    let machine = Machine::taught();
    let home = machine.folder.path();
    fs::write(home.join("rows.csv"), "Note,Invoice\na,INV-1\nb,INV-2\n").unwrap();
    let mut extension = Extension::connect(home);
    let mut command = mimic(home, &["run", NAME, "--rows", "rows.csv", "--json", "--out", "out.csv"]);
    let mut command = command.spawn().unwrap();
    // Its first output shows that the run has begun.
    let mut start = [0; 1];
    command.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(extension.next("activity")["activity"]["state"], "running");
    extension.kill();

    let mut output = command.wait_with_output().unwrap();
    output.stdout.insert(0, start[0]);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let reasons: Vec<_> = events(&output, "row").iter().map(|row| row["reason"].clone()).collect();
    assert_eq!(reasons, ["not_run", "not_run"]);
    assert_eq!(events(&output, "summary")[0]["halted"], 2);
    assert!(fs::read_to_string(home.join("out.csv")).unwrap().contains("b,INV-2,halted,not_run"));
}
