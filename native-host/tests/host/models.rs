//! Settings, other providers, the ledger and `mimic eval`, against the strict scripted server.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use mimic_model::evaluation;
use scripted_model::{Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::program::{json, mimic, printed, refusal};

fn pick(place: Option<usize>) -> Reply {
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": { "cached_tokens": 400 } });
    Reply {
        usage: Some(usage),
        ..Reply::json(json!({ "index": place.map(|place| place + 1), "confidence": 0.9, "summary": "So." }))
    }
}

fn set_key(home: &Path, key: &str) {
    let mut command = mimic(home, &["key", "set"]).stdin(Stdio::piped()).spawn().unwrap();
    command.stdin.take().unwrap().write_all(key.as_bytes()).unwrap();
    assert!(command.wait().unwrap().success());
}

async fn endpoint(home: &Path) -> ScriptedModel {
    let server = ScriptedModel::start().await.unwrap();
    printed(
        home,
        &[
            "settings",
            &format!("endpoint={}/v1", server.url()),
            "heal.id=small",
            "heal.input_price=1",
            "heal.output_price=5",
            "heal.cached_price=0.5",
        ],
    );
    server
}

#[tokio::test(flavor = "multi_thread")]
async fn the_evaluation_counts_each_kind_of_answer_and_enters_every_call() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    set_key(home, "for-claude");
    let server = endpoint(home).await;
    set_key(home, "for-the-endpoint");
    let pages = evaluation::pages();
    assert_eq!(pages.iter().filter(|page| page.right.is_none()).count() * 3, pages.len());
    let last = pages.len() - 1;
    server.queue(pages.iter().enumerate().map(|(place, page)| {
        pick(match place {
            0 => None,
            place if place == last => Some(0),
            _ => page.right,
        })
    }));

    let report = json(home, &["eval", "heal"]);
    assert_eq!(
        report["counts"],
        json!({ "right": 19, "rightly_declined": 9, "missed": 1, "wrong": 1, "no_answer": 0 })
    );
    assert!(server.requests().iter().all(|request| request.valid
        && request.key.as_deref() == Some("for-the-endpoint")
        && request.body["model"] == "small"));
    let calls = json(home, &["spending"]);
    assert_eq!(
        (calls.as_array().unwrap().len(), &calls[0]["input_tokens"], &calls[0]["output_tokens"]),
        (30, &json!(1000), &json!(100))
    );
    assert!((calls[0]["cost_usd"].as_f64().unwrap() - (600.0 + 200.0 + 500.0) / 1e6).abs() < 1e-12);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cap_stops_further_calls_and_claudes_key_goes_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    set_key(home, "for-claude");
    let server = endpoint(home).await;
    server.queue(vec![pick(None); 30]);
    printed(home, &["settings", "run_cap=0.002", "month_cap=0.003"]);
    for (period, calls) in [("run", 2), ("month", 3)] {
        let output = mimic(home, &["eval", "heal", "--json"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(report["stopped"].as_str().unwrap().contains(&format!("for this {period}")), "{report}");
        assert_eq!((output.status.code(), server.requests().len()), (Some(1), calls));
    }
    assert!(refusal(home, &["eval", "heal"]).contains("month_cap"));
    assert!(server.requests().iter().all(|request| request.key.is_none()));
}

#[test]
fn a_bad_setting_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let before = json(home, &["settings"]);
    for (change, cause) in [
        ("month_cap=-1", "from 0"),
        ("run_cap=lots", "amount"),
        ("screenshots=maybe", "on or off"),
        ("endpoint=ftp://x", "http"),
        ("heal=x", "no setting"),
        ("heal.id=", "id"),
    ] {
        assert!(refusal(home, &["settings", "hold_heals=on", change]).contains(cause), "{change}");
    }
    assert_eq!(json(home, &["settings"]), before);
    assert!(refusal(home, &["eval", "heal"]).contains("No model"));
    assert_eq!(json(home, &["settings", "heal.id=claude-haiku-5-5"])["heal"]["input_price"], Value::Null);
    std::fs::write(home.join("settings.json"), "{").unwrap();
    assert!(refusal(home, &["settings"]).contains("--reset"));
    assert_eq!(json(home, &["settings", "--reset"]), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rules_explain_no_lesson_and_every_right_proposal_is_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let server = endpoint(home).await;
    printed(home, &["settings", "teach.id=small"]);
    let lessons = evaluation::teaching::lessons();
    for lesson in &lessons {
        let step = lesson.compile().unwrap().0.workflow.steps.pop().unwrap();
        assert!(!step.value().unwrap().is_bound() || !step.rivals.is_empty(), "{}", lesson.name);
    }
    let answer = |lesson: &evaluation::teaching::Lesson, column: Option<&str>| {
        let bindings = Vec::from_iter(
            column
                .map(|column| json!({ "index": 2, "parts": [{ "text": lesson.entered, "column": column }] })),
        );
        Reply::json(
            json!({ "name": "", "description": "", "inputs": [], "steps": [], "bindings": bindings, "answers": [], "optional": [], "incidental": [] }),
        )
    };
    server.queue(lessons.iter().map(|lesson| answer(lesson, lesson.right.as_deref())));
    let counts = json!({ "right": 10, "rightly_declined": 5, "missed": 0, "wrong": 0, "no_answer": 0 });
    let report = json(home, &["eval", "teach"]);
    assert_eq!(report["counts"], counts, "{report}");

    server.queue(
        lessons.iter().map(|lesson| answer(lesson, (lesson.name == "always-normal").then_some("Department"))),
    );
    let counts = json!({ "right": 0, "rightly_declined": 4, "missed": 10, "wrong": 1, "no_answer": 0 });
    assert_eq!(json(home, &["eval", "teach"])["counts"], counts);
    assert!(server.requests().iter().all(|request| request.valid));
}
