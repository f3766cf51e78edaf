//! Traces of a person who fills in a form, and a way to teach them without a browser.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic::host::teach::Lesson;
use mimic_compile::Trace;
use mimic_shared::protocol::panel::Upload;
use mimic_shared::workflow::{Meaning, RequestField};
use mimic_store::Store;
use serde_json::{Value, json};

pub fn field(label: &str) -> Value {
    json!({ "tag": "input", "role": "textbox", "name": label, "attributes": { "name": label.to_lowercase() } })
}

fn sighting(element: usize, control: &Value) -> Value {
    json!({
        "element": element, "control": control, "items": [], "context": [], "neighbours": [], "references": {},
        "holding": [], "interactive": true, "searches": false, "default_button": "Save",
    })
}

#[derive(Default)]
pub struct Person {
    events: Vec<Value>,
    typed: Vec<usize>,
}

impl Person {
    fn now(&self) -> usize {
        (self.events.len() + 1) * 100
    }

    fn act(mut self, gesture: &Value, sighting: &Value) -> Self {
        let acted = json!({ "at": self.now(), "gesture": gesture, "sighting": sighting });
        self.events.push(json!({ "event": "page", "page": { "acted": acted } }));
        self
    }

    /// Key by key.
    pub fn types(mut self, label: &str, text: &str) -> Self {
        let element = self.now();
        self = self.act(
            &json!({ "type": { "value": text.chars().take(1).collect::<String>() } }),
            &sighting(element, &field(label)),
        );
        self.typed.push(element);
        for end in (2..=text.len()).filter(|end| text.is_char_boundary(*end)) {
            let retyped = json!({ "element": element, "value": &text[..end], "at": self.now() });
            self.events.push(json!({ "event": "page", "page": { "retyped": retyped } }));
        }
        self
    }

    /// Changes the text of a field from `own` to `text`, without selecting it first.
    pub fn edits(self, label: &str, own: &str, text: &str) -> Self {
        let mut field = sighting(self.now(), &field(label));
        field["held"] = json!({ "state": { "text": own }, "replaced": false });
        self.act(&json!({ "type": { "value": text } }), &field)
    }

    /// Each option is a label and a value.
    pub fn chooses(mut self, label: &str, option: &str, options: &[(String, String)]) -> Self {
        let select = json!({ "tag": "select", "role": "combobox", "name": label });
        let mut list = sighting(self.now(), &select);
        list["options"] = json!(options);
        self.typed.push(self.now());
        self.act(&json!({ "choose": { "labels": [option] } }), &list)
    }

    /// The page declares this language, for all that has been done so far.
    pub fn in_language(mut self, language: &str) -> Self {
        let acts = self.events.iter_mut().filter_map(|event| event.pointer_mut("/page/acted/sighting"));
        acts.for_each(|sighting| sighting["language"] = json!(language));
        self
    }

    /// The form also has an empty field called Remark.
    pub fn presses(self, label: &str) -> Self {
        let mut button = sighting(self.now(), &json!({ "tag": "button", "role": "button", "name": label }));
        button["holding"] = json!(self.typed);
        button["untouched"] = json!([[{ "type": { "value": "" } }, sighting(1, &field("Remark"))]]);
        self.act(&json!("click"), &button)
    }

    pub fn sees(mut self, text: &str) -> Self {
        let appeared = json!({ "texts": [{ "text": text, "tone": "notice" }], "at": self.now() });
        self.events.push(json!({ "event": "page", "page": { "appeared": appeared } }));
        self
    }

    /// The tab goes back in its history, this many milliseconds after what happened last.
    pub fn goes_back(mut self, after: usize) -> Self {
        let at = self.now() - 100 + after;
        let url = "https://books.example/list";
        self.events.push(
            json!({ "event": "navigated", "url": url, "cause": "history", "new_document": false, "at": at }),
        );
        self
    }

    pub fn saves(mut self, fields: &[(&str, &str)]) -> Self {
        self = self.presses("Save");
        let request = json!({
            "method": "POST", "url": "https://books.example/save", "channel": "script", "fields": fields,
            "operation": null, "partial": false,
        });
        let at = self.now();
        self.events.push(json!({ "event": "requested", "id": "1", "at": at, "request": request }));
        self.events
            .push(json!({ "event": "answered", "id": "1", "status": 200, "redirect": null, "at": at + 1 }));
        self.sees("Saved")
    }

    pub fn trace(self) -> Trace {
        let events = serde_json::from_value(self.events.into()).unwrap();
        Trace { url: "https://books.example/new".to_owned(), events, ..Trace::default() }
    }
}

/// With a `step`, the trace stands in for that one.
pub fn teach(store: &Store, name: &str, csv: &str, step: Option<usize>, person: Person) {
    try_teach(store, name, csv, step, person).unwrap();
}

pub fn try_teach(
    store: &Store,
    name: &str,
    csv: &str,
    step: Option<usize>,
    person: Person,
) -> anyhow::Result<()> {
    let sheet = Upload { name: "rows.csv".to_owned(), base64: STANDARD.encode(csv), ..Upload::default() };
    let lesson = Lesson::new(store, name, Some(sheet), false, None, None).unwrap();
    lesson.in_place_of(step).teach(store, &person.trace()).map(drop)
}

/// As a further demonstration of the named workflow.
pub fn teach_another(store: &Store, name: &str, csv: &str, person: Person) {
    let sheet = Upload { name: "rows.csv".to_owned(), base64: STANDARD.encode(csv), ..Upload::default() };
    Lesson::new(store, name, Some(sheet), false, None, None)
        .unwrap()
        .further(true)
        .teach(store, &person.trace())
        .unwrap();
}

/// What the guard expects of the last step's request, as `field=value`.
pub fn guard(store: &Store, name: &str) -> Vec<String> {
    let write = store.library().get(name).unwrap().version.workflow.steps.pop().unwrap().write.unwrap();
    let line = |field: &RequestField| match &field.meaning {
        Meaning::Input { value } => format!("{}={value}", field.name),
        other => format!("{}={}", field.name, json!(other)["value"].as_str().unwrap_or("an id")),
    };
    write.requests[0].fields.iter().map(line).collect()
}
