//! A password never passes the redactor, in any place or spelling, and ordinary data does.

use mimic_shared::protocol::browser::{NavigationCause, TabEvent};
use mimic_shared::protocol::page::PageEvent;
use mimic_shared::redact::Redactor;
use mimic_shared::trace::{Gesture, Sighting};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::requests::post;
use crate::seeded;

/// Letters and digits survive every escaping, so they show a leak in any spelling.
const MARK: &str = "Zq7Xw";
const SITE: &str = "https://example.com";

fn fields_hold(redactor: &mut Redactor, secrets: &[&str]) {
    let values = secrets.iter().map(ToString::to_string).collect();
    let page = PageEvent::Secrets { values, present: secrets.iter().any(|secret| !secret.is_empty()) };
    assert_eq!(redactor.pass(TabEvent::Page { page }), None);
}

fn typing(password: &str) -> Redactor {
    let mut redactor = Redactor::default();
    for (at, c) in password.char_indices() {
        fields_hold(&mut redactor, &[&password[..at + c.len_utf8()]]);
    }
    redactor
}

fn navigated(url: String) -> TabEvent {
    TabEvent::Navigated { url, cause: NavigationCause::Page, new_document: true, at: 0.0 }
}

fn requested(body: &str) -> TabEvent {
    TabEvent::Requested { id: "1".into(), request: post(&format!("{SITE}/"), body), at: 0.0 }
}

fn acted(gesture: &Value, sighting: &Sighting) -> TabEvent {
    let page = json!({ "acted": { "gesture": gesture, "sighting": sighting, "at": 0.0 } });
    TabEvent::Page { page: serde_json::from_value(page).unwrap() }
}

fn passed(redactor: &mut Redactor, event: TabEvent) -> String {
    json!(redactor.pass(event)).to_string()
}

fn encode(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// Every way in which a site might send or echo `password`.
fn carriers(password: &str) -> Vec<TabEvent> {
    // JavaScript's `encodeURIComponent` leaves more alone than a form does.
    let component = encode(password).replace('+', "%20").replace("%21", "!").replace("%28", "(");
    let nested = json!({ "word": password }).to_string();
    let echo = format!("You typed {password} there");
    let shown = echo.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut sighting = Sighting { neighbours: vec![shown.clone()], ..Sighting::default() };
    sighting.control.name = shown.as_str().into();
    sighting.control.attributes.insert("href".into(), format!("/again?w={component}"));
    sighting.references.insert("input@value".into(), password.into());
    let texts = json!({ "appeared": { "texts": [{ "text": shown, "tone": "error" }], "at": 0.0 } });
    vec![
        requested(&format!("word={}", encode(password))),
        requested(&format!("data={}", encode(&nested))),
        requested(&json!({ "variables": nested }).to_string()),
        requested(&json!({ password: true }).to_string()),
        requested(&echo),
        TabEvent::Held {
            page: false,
            hold: "1".into(),
            request: post(&format!("{SITE}/?w={component}"), &nested),
        },
        navigated(format!("https://jane:{}@example.com/", encode(password))),
        navigated(format!("{SITE}/in/{component}/home")),
        navigated(format!("{SITE}/?{component}")),
        navigated(format!("{SITE}/#/in/{component}")),
        TabEvent::Answered {
            id: "1".into(),
            status: 302,
            redirect: Some(format!("{SITE}/?w={component}")),
            retry_after: None,
            at: 0.0,
        },
        TabEvent::Dialog { kind: "alert".into(), message: echo.clone() },
        answer(&json!({ "error": { "message": echo } }).to_string()),
        answer(&echo),
        TabEvent::Page { page: serde_json::from_value(texts).unwrap() },
        acted(&json!("click"), &sighting),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn a_password_never_passes(tail in "[a-c !(@&=%/#\"\\\\é]{0,8}[a-c]") {
        let password = format!("{MARK}{tail}");
        // It is still in its field, or the field has gone, or was cleared.
        for later in [&[&*password][..], &[], &[""]] {
            for event in carriers(&password) {
                let mut redactor = typing(&password);
                fields_hold(&mut redactor, later);
                let passed = passed(&mut redactor, event);
                prop_assert!(!passed.contains(MARK), "{passed}");
            }
        }
    }
}

#[test]
fn a_password_is_remembered_when_the_next_page_asks_for_another() {
    let mut redactor = typing("Zq7Xw-first");
    redactor.pass(navigated(SITE.into()));
    fields_hold(&mut redactor, &["Z"]);
    assert!(!passed(&mut redactor, answer("Zq7Xw-first")).contains(MARK));
}

fn answer(body: &str) -> TabEvent {
    TabEvent::Body { request: mimic_shared::request::Request::default(), text: body.to_owned(), at: 0.0 }
}

#[test]
fn a_credential_in_an_answer_stays_in() {
    for body in [r#"{"data":{"access_token":"Zq7Xw","expires":900}}"#, "<input name=csrf value=Zq7Xw>"] {
        assert!(!passed(&mut Redactor::default(), answer(body)).contains("Zq7Xw"), "{body}");
    }
}

#[test]
fn while_a_password_is_in_its_field_only_what_was_typed_openly_passes() {
    let mut redactor = typing("1234");
    redactor.pass(acted(&json!({ "type": { "value": "jane" } }), &Sighting::default()));
    let Some(TabEvent::Requested { request, .. }) = redactor.pass(requested("u=jane&h=81dc9bdb&p=1234"))
    else {
        panic!("the request itself should pass");
    };
    assert_eq!((request.fields, request.partial), (vec![("u".into(), "jane".into())], true));
}

fn fields_passed(password: &str, body: &Value) -> (Value, Option<String>) {
    let Some(TabEvent::Requested { request, .. }) = typing(password).pass(requested(&body.to_string()))
    else {
        panic!("the request itself should pass");
    };
    (request.fields.into_iter().collect(), request.operation)
}

#[test]
fn ids_and_the_operation_pass_beside_a_password() {
    let plain = json!({
        "action": "resetLogin", "id": "7", "kunde": "K-1002", "post": "1790000000000000123", "slug": "anna-roth",
        "owner": "anna@example.com", "uuid": "3f2b8c1e-9d4a-4f6b-8a7c-1e2d3c4b5a69", "_id": "507f1f77bcf86cd799439011",
    });
    let mut body = plain.clone();
    body["salasana"] = "Apfel-Turm-8812".into();
    assert_eq!(fields_passed("Apfel-Turm-8812", &body), (plain, Some("resetLogin".into())));
}

#[test]
fn a_password_in_disguise_does_not_pass() {
    let disguises = [
        ("Apfel-Turm-8812", json!("5f4dcc3b5aa765d61d8327deb882cf99")),
        ("Apfel-Turm-8812", json!("X03MOqdnWdYdgyfeuILPmQ")),
        ("Apfel-Turm-8812", json!("Ncsry-Ghez-8812")),
        ("Apfel-Turm-8812", json!("2188-mruT-lefpA")),
        ("Apfel-Turm-8812", json!("APFELTURM8812")),
        ("Apfel-Turm-8812", json!(["Apfel", "Turm", "8812"])),
        ("Apfel-Turm-8812", json!(b"Apfel-Turm-8812")),
        ("4711", json!("34373131")),
        ("4711", json!("9022")),
        ("4711", json!(["4", "7", "1", "1"])),
    ];
    for (password, disguise) in disguises {
        let passed = fields_passed(password, &json!({ "id": "12", "x": disguise })).0;
        assert_eq!(passed, json!({ "id": "12" }));
    }
}

#[test]
fn each_gesture_is_recognised_by_the_text_that_it_ended_on() {
    let mut redactor = Redactor::default();
    let mut held: Vec<&str> = Vec::new();
    for (at, password) in [(1.0, "Anna-old"), (2.0, "Anna-new"), (3.0, "Anna-new"), (4.0, "in no cell")] {
        for end in 1..=password.len() {
            fields_hold(&mut redactor, &[&held[..], &[&password[..end]]].concat());
            if end == 1 {
                let page = PageEvent::Acted { gesture: Gesture::TypeSecret, sighting: Box::default(), at };
                redactor.pass(TabEvent::Page { page });
            }
        }
        held.push(password);
    }
    fields_hold(&mut redactor, &[]);
    let found = redactor.recognise(&["Anna", "Anna-new", "Anna-old"].map(str::to_owned));
    let found: Vec<_> = found.iter().map(|gesture| (gesture.at, gesture.text)).collect();
    assert_eq!(found, [(1.0, 2), (2.0, 1), (3.0, 1)]);
}

#[test]
fn tokens_are_dropped_by_name_at_any_depth() {
    let nested = json!({ "csrfToken": MARK, "note": "Hello" }).to_string();
    for event in [
        requested(&format!("csrfmiddlewaretoken={MARK}&note=Hello")),
        requested(&nested),
        requested(&format!("data={}", encode(&nested))),
        requested(&format!("note=Hello&batch={}", encode(&format!("[{nested}]")))),
        requested(&json!({ "variables": nested, "note": "Hello" }).to_string()),
        navigated(format!("{SITE}/?note=Hello&api_key={MARK}#access_token={MARK}")),
    ] {
        let passed = passed(&mut Redactor::default(), event);
        assert!(!passed.contains(MARK) && passed.contains("Hello"), "{passed}");
    }
}

#[test]
fn ordinary_data_passes_unchanged_after_signing_in() {
    let mut redactor = typing("admin");
    for event in [
        navigated(format!("{SITE}/admin/a%20b/?q=INV-100&all#/admin")),
        requested("action=mark_paid&_selected_action=7"),
    ] {
        assert_eq!(redactor.pass(event.clone()), Some(event));
    }
}

#[test]
fn a_password_that_is_also_the_apps_folder_leaves_that_folder_alone() {
    let mut redactor = Redactor::default();
    redactor.pass(navigated(format!("{SITE}/ledger/login")));
    fields_hold(&mut redactor, &["ledger"]);
    let after = passed(&mut redactor, navigated(format!("{SITE}/ledger/welcome/ledger")));
    assert!(after.contains("example.com/ledger/welcome/•••\""), "{after}");
    assert_eq!(typing("ledger").clean_url(&format!("{SITE}/ledger/list")), format!("{SITE}/•••/list"));
}
