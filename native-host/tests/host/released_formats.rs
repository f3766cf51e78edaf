//! What released versions wrote still opens whole. Each archive in `formats/` holds a database, an export of
//! it, and what that version's commands printed for them. An archive is never changed.
//!
//! `0.1.0.zip` was written by commit 9f8e384, and `6afafa4.zip` by that commit. Neither has a demonstration.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use mimic::host::edit;
use mimic_shared::protocol::panel::{Amendment, Edit};
use mimic_store::Store;
use mimic_store::home::Home;
use serde_json::Value;

use crate::forms::{Person, guard, teach};
use crate::program;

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

fn archives() -> Vec<PathBuf> {
    let archives: Vec<_> = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!archives.is_empty());
    archives
}

#[test]
fn every_released_database_and_export_opens_whole() {
    for archive in archives() {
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

        let store = Store::open(&Home::at(old).unwrap()).unwrap();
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

#[test]
fn the_finished_rows_of_a_released_database_travel() {
    for archive in archives() {
        let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        zip::ZipArchive::new(File::open(&archive).unwrap()).unwrap().extract(old.path()).unwrap();
        let [here, there] = [&old, &new].map(|home| Store::open(&Home::at(home.path()).unwrap()).unwrap());
        there.transfer().import(here.transfer().export(&[]).unwrap().as_bytes()).unwrap();
        let mut finished = 0;
        for run in here.runs().list().unwrap() {
            let job = here.runs().job(&run.id).unwrap();
            there.ledger().set_repeat(&job.workflow, here.ledger().repeat(&job.workflow).unwrap()).unwrap();
            let [ours, theirs] = [&here, &there].map(|store| store.ledger().plan(&job).unwrap());
            assert_eq!((ours.new, ours.uncertain), (theirs.new, theirs.uncertain), "{}", run.id);
            finished += theirs.done;
        }
        assert!(finished > 0);
    }
}

fn edit_outreach(store: &Store) {
    const NAME: &str = "Outreach";
    let step = |number, change: Edit| edit::steps(store, NAME, number, number, &change);
    let id = "recipient_id=an id";
    assert!(step(6, Edit::Delete).unwrap_err().to_string().contains("finds the row's own record"));
    step(7, Edit::Text { text: "Dear {Name}, about {Topic}".to_owned() }).unwrap();
    assert_eq!(guard(store, NAME), ["body=Dear {Name}, about {Topic}", id]);
    edit::amend(store, NAME, &Amendment::Constant { input: "Topic".to_owned(), text: "rust".to_owned() })
        .unwrap();
    assert!(!step(8, Edit::Writes { writes: false }).unwrap().steps[7].writes);
    step(8, Edit::Writes { writes: true }).unwrap();
    assert_eq!(guard(store, NAME), ["body=Dear {Name}, about rust", id]);
    assert_eq!(step(1, Edit::Describe { text: "Who".to_owned() }).unwrap().steps[0].intent, "Who");
}

fn edit_notes(store: &Store) {
    const NAME: &str = "Notes";
    let step = |number, change: Edit| edit::steps(store, NAME, number, number, &change).unwrap();
    step(2, Edit::Text { text: "Hello".to_owned() });
    step(2, Edit::Bind { column: "Town".to_owned() });
    assert_eq!(guard(store, NAME), ["name={Name}", "note={Town}"]);
    assert!(!step(2, Edit::Optional).steps[1].varies.is_empty());
    teach(store, NAME, "Name,Town\nAnn Lee,Oslo\n", Some(2), Person::default().types("Memo", "Oslo"));
    assert!(step(2, Edit::Move { later: false }).steps[0].sentence.to_string().contains("Memo"));
    step(1, Edit::Delete);
    assert_eq!(guard(store, NAME), ["name={Name}"]);
}

#[test]
fn a_workflow_without_a_demonstration_takes_edits() {
    for archive in archives() {
        let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        zip::ZipArchive::new(File::open(&archive).unwrap()).unwrap().extract(old.path()).unwrap();
        let export = old.path().join("export.json");
        program::printed(new.path(), &["import", export.to_str().unwrap()]);
        for home in [old.path(), new.path()] {
            let store = Store::open(&Home::at(home).unwrap()).unwrap();
            let released = store.library().history("Notes").unwrap().versions;
            edit_outreach(&store);
            edit_notes(&store);
            assert!(store.library().history("Notes").unwrap().versions.starts_with(&released));
            assert!(program::refusal(home, &["recompile", "Outreach"]).contains("no demonstration"));
        }
    }
}
