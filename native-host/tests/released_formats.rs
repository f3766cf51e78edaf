//! What released versions wrote still opens whole. Each archive in `formats/` holds a database, an export of
//! it, and what that version's commands printed for them. An archive is never changed.

#[expect(dead_code, reason = "nothing is refused here")]
mod program;

use std::fs::{self, File};
use std::path::Path;

use serde_json::Value;

/// A later version may add fields, and nothing else.
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, field) in fields {
                assert_keeps(&now[name], field, &format!("{place}/{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (now, then) in now.iter().zip(then) {
                assert_keeps(now, then, place);
            }
        }
        (Value::Number(now), Value::Number(then)) => assert_eq!(now.as_f64(), then.as_f64(), "{place}"),
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn exported(home: &Path) -> Value {
    program::printed(home, &["export", "--out", "again.json"]);
    read(&home.join("again.json"))["workflows"].take()
}

#[test]
fn every_released_database_and_export_opens_whole() {
    let archives: Vec<_> = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!archives.is_empty());
    for archive in archives {
        let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (old, new) = (old.path(), new.path());
        zip::ZipArchive::new(File::open(&archive).unwrap()).unwrap().extract(old).unwrap();
        let expected = read(&old.join("expected.json"));
        for command in expected["commands"].as_array().unwrap() {
            let arguments: Vec<&str> = command["arguments"]
                .as_array()
                .unwrap()
                .iter()
                .map(|argument| argument.as_str().unwrap())
                .collect();
            assert_keeps(&program::json(old, &arguments), &command["printed"], &arguments.join(" "));
        }

        let store = mimic_store::Store::open(&mimic_store::home::Home::at(old).unwrap()).unwrap();
        for (run, plan) in expected["plans"].as_object().unwrap() {
            assert_keeps(
                &serde_json::json!(store.ledger().plan(&store.runs().job(run).unwrap()).unwrap()),
                plan,
                run,
            );
        }

        let export = old.join("export.json");
        program::printed(new, &["import", export.to_str().unwrap()]);
        for home in [old, new] {
            assert_keeps(&exported(home), &read(&export)["workflows"], "export");
        }
    }
}
