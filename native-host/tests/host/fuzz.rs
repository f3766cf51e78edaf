//! Seeded mutation of what comes from outside: exports, recordings, traces and templates. Each input is accepted or
//! refused, and never panics. `MIMIC_FUZZ_ROUNDS` and `MIMIC_FUZZ_SEED` make it a longer search.

use std::cell::Cell;
use std::fmt::Write;

use mimic::host::{edit, review};
use mimic_compile::Trace;
use mimic_engine::Inspection;
use mimic_redact::Redactor;
use mimic_shared::protocol::panel::{Amendment, Edit};
use mimic_shared::template::Template;
use mimic_shared::workflow::Workflow;
use mimic_sheet::Sheet;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::invoices;
use crate::invoices::{Machine, NAME, assert_refused};

const PIECES: [&str; 30] = [
    "",
    " ",
    "{",
    "}",
    "{{",
    "{Invoice}",
    "{today}",
    "{first word of ",
    "…",
    "é",
    "İ",
    "😀",
    "\u{202e}",
    "\0",
    "\n",
    "\"",
    "\\",
    "%",
    "%25",
    "=",
    "*",
    "/",
    "#",
    "?",
    "://",
    "0",
    "1,250.00",
    "03/04/2027",
    "INV-1",
    "4111 1111 1111 1111",
];

/// The same cases on every run. A failure is shrunk to the fewest mutations that cause it.
fn check<S: Strategy>(inputs: &S, promise: impl Fn(S::Value)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let config = Config {
        cases: setting("MIMIC_FUZZ_ROUNDS", 150),
        rng_seed: RngSeed::Fixed(setting("MIMIC_FUZZ_SEED", 0).into()),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(inputs, |input| {
        promise(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn text() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 0..6).prop_map(|pieces| pieces.concat())
}

fn pointers(json: &Value, own: String, all: &mut Vec<String>) {
    for (name, inner) in json.as_object().into_iter().flatten() {
        pointers(inner, format!("{own}/{}", name.replace('~', "~0").replace('/', "~1")), all);
    }
    for (place, inner) in json.as_array().into_iter().flatten().enumerate() {
        pointers(inner, format!("{own}/{place}"), all);
    }
    all.push(own);
}

/// Mostly keeps the value's type, so that the result gets past the parser. An object loses a member.
#[derive(Debug, Clone)]
enum Change {
    /// The value at another place, of whatever type.
    Replace,
    /// More text, or a repeated item.
    Extend,
    /// The text of another place, or swapped items.
    Exchange,
    /// New text instead of the old, or a missing item.
    Remove,
}

fn mutate(json: &mut Value, change: &Change, [place, from, to]: [Index; 3], text: String) {
    let mut all = Vec::new();
    pointers(json, String::new(), &mut all);
    let other = json.pointer(from.get::<String>(&all)).unwrap().clone();
    match (json.pointer_mut(place.get::<String>(&all)).unwrap(), change) {
        (any, Change::Replace) => *any = other,
        (Value::String(own), Change::Extend) => own.push_str(&text),
        (Value::String(own), Change::Exchange) => *own = other.as_str().map_or(text, str::to_owned),
        (Value::String(own), Change::Remove) => *own = text,
        (Value::Bool(own), _) => *own = !*own,
        (number @ Value::Number(_), _) => *number = json!(to.get(&[0, 1, 2, 9, 255, u32::MAX])),
        (Value::Array(items), _) if !items.is_empty() => {
            let (from, to) = (from.index(items.len()), to.index(items.len()));
            match change {
                Change::Extend => items.insert(to, items[from].clone()),
                Change::Exchange => items.swap(from, to),
                _ => drop(items.remove(from)),
            }
        }
        (Value::Object(members), _) if !members.is_empty() => {
            let name = members.keys().nth(to.index(members.len())).unwrap().clone();
            members.remove(&name);
        }
        _ => {}
    }
}

/// `seed` after one to three changes.
fn mutated(seed: Value) -> impl Strategy<Value = Value> {
    let change = prop_oneof![
        4 => Just(Change::Extend),
        4 => Just(Change::Exchange),
        3 => Just(Change::Remove),
        1 => Just(Change::Replace),
    ];
    vec((change, any::<[Index; 3]>(), text()), 1..4).prop_map(move |mutations| {
        let mut json = seed.clone();
        for (change, places, text) in mutations {
            mutate(&mut json, &change, places, text);
        }
        json
    })
}

/// Signs in, picks a record, types and saves.
fn events() -> Value {
    let acted = |at: u32, gesture: Value, control: Value, items: Value| {
        json!({ "event": "page", "page": { "acted": { "at": at, "gesture": gesture, "sighting": {
            "element": at, "control": control, "items": items, "context": [{ "text": "Invoice INV-1", "slot": "h1", "title": true }], "neighbours": [], "references": { "page?id": "71" }, "holding": [50], "interactive": true, "searches": false, "default_button": "Save" } } } })
    };
    let button = |name| json!({ "tag": "button", "role": "button", "name": name });
    let field = |name, kind| json!({ "tag": "input", "role": "textbox", "name": name, "attributes": { "type": kind } });
    let went = |at: u32, path| json!({ "event": "navigated", "url": format!("https://books.example{path}"), "cause": "page", "new_document": true, "at": at });
    let row = json!([{ "shape": { "tag": "tr", "listed": true }, "fields": [{ "text": "INV-1", "label": "Invoice", "slot": "td" }], "references": { "a@href/2": "71" } }]);
    json!([
        acted(10, json!("type_secret"), field("Password", "password"), json!([])), acted(20, json!("click"), button("Sign in"), json!([])), went(25, "/invoices"),
        acted(30, json!("click"), button("Open"), row), went(35, "/invoices/71"),
        acted(50, json!({ "type": { "value": "1,250.00" } }), field("Amount", "text"), json!([])), acted(60, json!("click"), button("Save"), json!([])),
        { "event": "requested", "id": "1", "at": 61, "request": { "method": "POST", "url": "https://books.example/invoices/71/save", "channel": "script", "fields": [["amount", "1,250.00"]], "operation": null, "partial": false } },
        { "event": "answered", "id": "1", "status": 200, "redirect": null, "at": 62 },
        { "event": "page", "page": { "appeared": { "texts": [{ "text": "INV-1 saved", "tone": "notice" }], "at": 63 } } },
    ])
}

fn compiled(events: Value, with_sheet: bool) -> Option<Workflow> {
    let trace = Trace {
        url: "https://books.example/sign-in".to_owned(),
        events: serde_json::from_value(events).ok()?,
        ..Trace::default()
    };
    let sheet = Sheet::single([("Invoice", "INV-1"), ("Amount", "1250")]);
    mimic_compile::compile(&trace, with_sheet.then_some(&sheet)).ok().map(|compiled| compiled.workflow)
}

#[test]
fn any_trace_is_refused_or_gives_a_valid_workflow() {
    let accepted = Cell::new(0);
    check(&(mutated(events()), any::<bool>()), |(events, with_sheet)| {
        if let Some(workflow) = compiled(events, with_sheet) {
            assert_eq!(workflow.validate(), Ok(()));
            accepted.set(accepted.get() + 1);
        }
    });
    assert!(accepted.get() > 50, "{accepted:?}");
}

/// An export of these workflows, with the checksum that anyone can compute.
fn export(mut workflows: Value) -> Vec<u8> {
    workflows.sort_all_objects();
    let checksum = Sha256::digest(workflows.to_string()).iter().fold(String::new(), |mut hex, byte| {
        write!(hex, "{byte:02x}").unwrap();
        hex
    });
    json!({ "kind": "mimic-workflows", "format": 1, "workflows": workflows, "checksum": checksum })
        .to_string()
        .into_bytes()
}

fn histories() -> Value {
    let machine = Machine::new();
    machine.library().teach(NAME, compiled(events(), true).unwrap()).unwrap();
    serde_json::from_str::<Value>(&machine.transfer().export(&[]).unwrap()).unwrap()["workflows"].take()
}

#[test]
fn any_export_is_refused_or_can_be_used() {
    let (machine, accepted) = (Machine::taught(), Cell::new(0));
    let job = machine.sheet("Invoice,Amount INV-2,7");
    let damage = proptest::option::weighted(0.1, any::<(Index, u8)>());
    check(&(mutated(histories()), 0..1_u64 << 48, damage), |(mut workflows, id, damage)| {
        let id = format!("00000000-0000-4000-8000-{id:012x}");
        workflows.pointer_mut("/0/id").into_iter().for_each(|own| *own = id.as_str().into());
        let mut bytes = export(workflows);
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if machine.transfer().inspect(&bytes).is_ok()
            && machine.transfer().import(&bytes).is_ok()
            && let Ok(saved) = machine.library().get(&id)
        {
            let workflow = &saved.version.workflow;
            assert_eq!(review::of(&machine, &id).unwrap().steps.len(), workflow.steps.len());
            assert!(Inspection::new(workflow, &job).sentences(1).len() <= workflow.steps.len());
            assert!(mimic::schema::of(&saved.name, workflow).is_object());
            machine.library().delete(&id).unwrap();
            accepted.set(accepted.get() + 1);
        }
    });
    assert!(accepted.get() > 30, "{accepted:?}");
}

#[test]
fn any_recording_is_refused_or_can_be_shown() {
    let command = |command: &str, target: &str| json!({ "command": command, "target": target, "targets": [[target, "id"]], "value": "${a}${KEY_ENTER}" });
    let commands =
        [("open", "/${a}"), ("sendKeys", "id=a"), ("select", "//b"), ("storeText", "css=c"), ("run", "A")]
            .map(|(name, target)| command(name, target));
    let steps = json!([{ "type": "navigate", "url": "https://a.example/b?c" }, { "type": "change", "selectors": [["aria/A[role=\"b\"]"], "#password"], "value": "x" }, { "type": "keyDown", "key": "Enter" }]);
    let recordings = prop_oneof![
        mutated(json!({ "url": "https://a.example", "tests": [{ "name": "A", "commands": commands }] })),
        mutated(json!({ "title": "B", "steps": steps })),
    ];
    let machine = Machine::new();
    check(&recordings, |recording| {
        let file = recording.to_string();
        let inspected = mimic::import_export::inspect(&machine.store, file.as_bytes());
        if mimic::import_export::import(&machine.store, file.as_bytes()).is_ok() {
            inspected.unwrap();
        }
        for listing in machine.store.library().list().unwrap() {
            review::of(&machine.store, &listing.id).unwrap();
            machine.store.library().delete(&listing.id).unwrap();
        }
    });
}

#[test]
fn any_template_is_refused_or_reads_back() {
    let machine = Machine::new();
    let seed = json!(["Due ", { "input": "a", "format": { "as": "date", "from": "DD/MM/YYYY", "to": "MMMM D, YYYY" } }, " · ", { "varies": "phrase" }, { "input": "b", "format": { "as": "number", "cell_point": ".", "point": ",", "group": ".", "decimals": 2 } }, { "input": "b", "format": { "as": "link" } }]);
    check(&(mutated(seed), [text(), text(), text(), text()]), |(template, [typed, a, b, secret])| {
        let values = [("a".to_owned(), a), ("b".to_owned(), b)].into();
        if let Ok(template) = serde_json::from_value::<Template>(template) {
            assert_eq!(serde_json::from_value::<Template>(json!(template)).unwrap(), template);
            std::hint::black_box((template.matches(&template.show(&values), &values), template.fits(&typed)));
        }
        assert!(
            !Redactor::new([&*secret], Vec::new())
                .document(&format!("{typed} 4111 1111 1111 1111"))
                .ends_with("1111 1111")
        );
        // Taught afresh, since an edit reads the whole history, and a case must shrink by itself.
        let id = machine.library().teach(NAME, invoices::workflow()).unwrap().id;
        if let Ok(first) = edit::steps(&machine, NAME, 1, 1, &Edit::Expect { text: typed.clone() }) {
            let text = first.steps[0].shows.clone();
            assert_eq!(
                edit::steps(&machine, NAME, 1, 1, &Edit::Expect { text }).unwrap().steps[0].shows,
                first.steps[0].shows
            );
        }
        if edit::amend(&machine, NAME, &Amendment::Account { says: Some(typed) }).is_ok() {
            assert!(machine.library().get(NAME).unwrap().version.workflow.account.is_some());
        }
        machine.library().delete(&id).unwrap();
    });
}

#[test]
fn what_is_past_a_limit_is_refused_with_that_limit() {
    let (machine, histories) = (Machine::new(), histories());
    let with = |path: &str, value: Value| {
        let mut workflows = histories.clone();
        *workflows.pointer_mut(&format!("/0/versions/0/workflow{path}")).unwrap() = value;
        export(workflows)
    };
    assert_refused(
        machine
            .transfer()
            .import(&with("/steps", vec![json!({ "id": 1, "action": { "kind": "back" } }); 2001].into())),
        "2000 is the limit",
    );
    assert_refused(machine.transfer().import(&with("/start/path", "/".repeat(1_000_001).into())), "1 MB");
    assert_refused(machine.transfer().import("[".repeat(100_000).as_bytes()), "recursion limit");
    assert_refused(machine.transfer().import(&vec![b' '; (64 << 20) + 1]), "64 MB");
}
