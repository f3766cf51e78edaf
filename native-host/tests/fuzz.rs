//! Seeded mutation of what comes from outside: exports, recordings, traces and templates. Each input is accepted or
//! refused, and never panics. `MIMIC_FUZZ_ROUNDS` and `MIMIC_FUZZ_SEED` make it a longer search.

mod invoices;

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use invoices::{Machine, NAME, assert_refused};
use mimic::host::{edit, review};
use mimic_compile::Trace;
use mimic_engine::Inspection;
use mimic_redact::Redactor;
use mimic_shared::protocol::panel::{Amendment, Edit};
use mimic_shared::template::Template;
use mimic_shared::workflow::Workflow;
use mimic_sheet::Sheet;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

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

fn rounds(mut round: impl FnMut(&mut Rng)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let first: u64 = setting("MIMIC_FUZZ_SEED", 0);
    for seed in first..first + setting("MIMIC_FUZZ_ROUNDS", 150) {
        assert!(
            catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)))).is_ok(),
            "with the seed {seed}"
        );
    }
}

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..6)).map(|_| rng.choice(PIECES).unwrap()).collect()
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

/// Mostly keeps each value's type, so that the result gets past the parser.
fn mutated(seed: &Value, rng: &mut Rng) -> Value {
    let mut json = seed.clone();
    for _ in 0..rng.usize(1..4) {
        let mut all = Vec::new();
        pointers(&json, String::new(), &mut all);
        let [place, other] = [(); 2].map(|()| rng.choice(&all).unwrap());
        let other = json.pointer(other).unwrap().clone();
        match json.pointer_mut(place).unwrap() {
            any if rng.u8(..12) == 0 => *any = other,
            Value::String(own) if rng.bool() => own.push_str(&text(rng)),
            Value::String(own) => *own = other.as_str().map_or_else(|| text(rng), str::to_owned),
            Value::Bool(own) => *own = !*own,
            number @ Value::Number(_) => *number = rng.choice([0, 1, 2, 9, 255, 4_294_967_295_u64]).into(),
            Value::Array(items) if !items.is_empty() => {
                let (from, to) = (rng.usize(..items.len()), rng.usize(..items.len()));
                match rng.u8(..3) {
                    0 => drop(items.remove(from)),
                    1 => items.insert(to, items[from].clone()),
                    _ => items.swap(from, to),
                }
            }
            Value::Object(members) => members.retain(|_, _| rng.u8(..8) > 0),
            _ => {}
        }
    }
    json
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
    let (seed, mut accepted) = (events(), 0);
    rounds(|rng| {
        if let Some(workflow) = compiled(mutated(&seed, rng), rng.bool()) {
            assert_eq!(workflow.validate(), Ok(()));
            accepted += 1;
        }
    });
    assert!(accepted > 50, "{accepted}");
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
    let (seed, machine, mut accepted) = (histories(), Machine::taught(), 0);
    let job = machine.sheet("Invoice,Amount INV-2,7");
    rounds(|rng| {
        let mut workflows = mutated(&seed, rng);
        let id = format!("00000000-0000-4000-8000-{:012x}", rng.u64(..1 << 48));
        workflows.pointer_mut("/0/id").into_iter().for_each(|own| *own = id.as_str().into());
        let mut bytes = export(workflows);
        if rng.u8(..10) == 0 {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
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
            accepted += 1;
        }
    });
    assert!(accepted > 30, "{accepted}");
}

#[test]
fn any_recording_is_refused_or_can_be_shown() {
    let command = |command: &str, target: &str| json!({ "command": command, "target": target, "targets": [[target, "id"]], "value": "${a}${KEY_ENTER}" });
    let commands =
        [("open", "/${a}"), ("sendKeys", "id=a"), ("select", "//b"), ("storeText", "css=c"), ("run", "A")]
            .map(|(name, target)| command(name, target));
    let steps = json!([{ "type": "navigate", "url": "https://a.example/b?c" }, { "type": "change", "selectors": [["aria/A[role=\"b\"]"], "#password"], "value": "x" }, { "type": "keyDown", "key": "Enter" }]);
    let seeds = [
        json!({ "url": "https://a.example", "tests": [{ "name": "A", "commands": commands }] }),
        json!({ "title": "B", "steps": steps }),
    ];
    let machine = Machine::new();
    rounds(|rng| {
        let file = mutated(&seeds[rng.usize(..seeds.len())], rng).to_string();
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
    let machine = Machine::taught();
    let seed = json!(["Due ", { "input": "a", "format": { "as": "date", "from": "DD/MM/YYYY", "to": "MMMM D, YYYY" } }, " · ", { "varies": "phrase" }, { "input": "b", "format": { "as": "number", "cell_point": ".", "point": ",", "group": ".", "decimals": 2 } }, { "input": "b", "format": { "as": "link" } }]);
    rounds(|rng| {
        let (typed, values) = (text(rng), [("a".to_owned(), text(rng)), ("b".to_owned(), text(rng))].into());
        if let Ok(template) = serde_json::from_value::<Template>(mutated(&seed, rng)) {
            assert_eq!(serde_json::from_value::<Template>(json!(template)).unwrap(), template);
            std::hint::black_box((template.matches(&template.show(&values), &values), template.fits(&typed)));
        }
        assert!(
            !Redactor::new([&*text(rng)], Vec::new())
                .document(&format!("{typed} 4111 1111 1111 1111"))
                .ends_with("1111 1111")
        );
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
    });
}

#[test]
fn what_is_past_a_limit_is_refused_with_that_limit() {
    let machine = Machine::new();
    let with = |path: &str, value: Value| {
        let mut workflows = histories();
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
