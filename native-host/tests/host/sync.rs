//! Versions are never lost or altered, on one machine or between several.

use std::collections::BTreeSet;
use std::fmt::Write;

use mimic_shared::export::{Cause, Heal, Healer};
use mimic_store::IMPORT_LIMIT;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::invoices::{Machine, NAME, assert_refused, workflow};

fn send(from: &Machine, to: &Machine) -> String {
    to.transfer().import(from.transfer().export(&[]).unwrap().as_bytes()).unwrap().join("\n")
}

fn description(machine: &Machine) -> String {
    machine.library().get(NAME).unwrap().version.workflow.description
}

fn version_ids(machine: &Machine) -> BTreeSet<String> {
    machine.library().history(NAME).unwrap().versions.into_iter().map(|version| version.id).collect()
}

fn pair() -> (Machine, Machine) {
    let (desk, laptop) = (Machine::taught(), Machine::new());
    send(&desk, &laptop);
    (desk, laptop)
}

/// The machine's export after a change, with a checksum that fits it.
fn resealed(machine: &Machine, change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file: Value = serde_json::from_str(&machine.transfer().export(&[]).unwrap()).unwrap();
    change(&mut file["workflows"]);
    file.sort_all_objects();
    let mut checksum = String::new();
    for byte in Sha256::digest(file["workflows"].to_string()) {
        write!(checksum, "{byte:02x}").unwrap();
    }
    file["checksum"] = checksum.into();
    file.to_string().into_bytes()
}

#[test]
fn teaching_revising_and_rolling_back_each_add_a_version() {
    let machine = Machine::taught();
    let first = machine.library().get(NAME).unwrap();
    let second = machine.describe("Marks an invoice paid");
    assert_eq!(second.version.parents, std::slice::from_ref(&first.version.id));
    assert_eq!(
        machine.library().revise(&first.id, Cause::Edited, "Nothing.", Vec::new(), |_| {}).unwrap(),
        None
    );
    assert_eq!(machine.library().teach(" Pay invoices ", workflow()).unwrap().id, first.id);
    assert_eq!(machine.library().rollback(NAME, "2").unwrap().version.workflow, second.version.workflow);
    assert_eq!(
        machine.library().rollback(&first.id, &first.version.id).unwrap().version.workflow,
        workflow()
    );

    let entries = machine.library().history_entries(NAME).unwrap();
    let causes: Vec<Cause> = entries.iter().map(|entry| entry.cause).collect();
    assert_eq!(causes, [Cause::Taught, Cause::Edited, Cause::Taught, Cause::Rollback, Cause::Rollback]);
    assert_eq!(entries.iter().filter(|entry| entry.current).map(|entry| entry.version).sum::<usize>(), 5);
    let run = machine.complete(&machine.sheet("Invoice 1"));
    let listing = machine.library().list().unwrap().remove(0);
    assert_eq!((listing.versions, listing.steps, listing.writes, listing.last_run), (5, 3, true, Some(run)));
}

#[test]
fn mistakes_are_refused_with_a_way_forward() {
    let machine = Machine::new();
    assert_refused(machine.library().get(NAME), "none yet");
    for (name, reason) in [(" ", "needs a name"), ("a\nb", "control"), (&"é".repeat(201), "at most 200")] {
        assert_refused(machine.library().teach(name, workflow()), reason);
    }
    machine.library().teach(NAME, workflow()).unwrap();
    assert_eq!(machine.library().find("pay-invoices").unwrap(), None);
    assert_refused(machine.library().get("pay-invoices"), "Did you mean \"Pay invoices\"?");
    assert_refused(machine.transfer().export(&["leads".to_owned()]), "Mimic knows \"Pay invoices\"");
    for version in ["0", "2", "latest"] {
        assert_refused(machine.library().rollback(NAME, version), "from 1 to 1");
    }
    let spoiled =
        machine.library().revise(NAME, Cause::Edited, "", Vec::new(), |workflow| workflow.inputs.clear());
    assert_refused(spoiled, "not an input");
    assert_eq!(version_ids(&machine).len(), 1);
}

#[test]
fn a_descendant_fast_forwards_and_an_ancestor_or_repeat_changes_nothing() {
    let (desk, laptop) = pair();
    let old = desk.transfer().export(&[]).unwrap();
    desk.describe("newer");
    let said = send(&desk, &laptop);
    assert!(said.contains("Updated") && said.contains("doesn't know which rows"), "{said}");
    assert!(send(&desk, &laptop).contains("already up to date"));
    assert!(laptop.transfer().import(old.as_bytes()).unwrap()[0].contains("already up to date"));
    assert_eq!(laptop.transfer().export(&[]).unwrap(), desk.transfer().export(&[]).unwrap());
}

#[test]
fn a_fork_keeps_both_sides() {
    let (desk, laptop) = pair();
    desk.describe("desk");
    laptop.describe("laptop");
    let said = send(&desk, &laptop);
    assert!(said.contains("fork") && said.contains("roll back to version 3"), "{said}");
    assert_eq!(description(&laptop), "laptop");
    assert!(send(&desk, &laptop).contains("already up to date"));
    send(&laptop, &desk);
    assert_eq!(desk.library().get(NAME).unwrap(), laptop.library().get(NAME).unwrap());
    assert_eq!(laptop.library().rollback(NAME, "3").unwrap().version.workflow.description, "desk");
}

#[test]
fn files_that_cross_in_the_post_converge() {
    let (desk, laptop) = pair();
    desk.describe("desk");
    laptop.describe("laptop");
    for _ in 0..2 {
        let from_desk = desk.transfer().export(&[]).unwrap();
        send(&laptop, &desk);
        laptop.transfer().import(from_desk.as_bytes()).unwrap();
    }
    assert_eq!(desk.library().get(NAME).unwrap(), laptop.library().get(NAME).unwrap());
    assert_eq!(version_ids(&desk), version_ids(&laptop));
}

#[test]
fn any_order_of_edits_and_imports_converges_and_loses_nothing() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (first, second) = pair();
        let machines = [first, second, Machine::new()];
        send(&machines[0], &machines[2]);
        let mut files = vec![machines[0].transfer().export(&[]).unwrap()];
        let mut made = BTreeSet::new();
        for turn in 0..24 {
            let machine = &machines[random.usize(..3)];
            if random.u8(..3) == 0 {
                machine.describe(&format!("edit {turn}"));
            } else {
                let file = files[random.usize(files.len().saturating_sub(5)..files.len())].as_bytes();
                machine.transfer().import(file).unwrap();
                let once = machine.library().history(NAME).unwrap();
                machine.transfer().import(file).unwrap();
                assert_eq!(machine.library().history(NAME).unwrap(), once, "seed {seed}");
            }
            made.extend(version_ids(machine));
            files.push(machine.transfer().export(&[]).unwrap());
        }
        for (from, to) in [(1, 0), (2, 0), (0, 1), (0, 2)] {
            send(&machines[from], &machines[to]);
        }
        for machine in &machines {
            assert_eq!(
                machine.library().get(NAME).unwrap(),
                machines[0].library().get(NAME).unwrap(),
                "seed {seed}"
            );
            assert_eq!(version_ids(machine), version_ids(&machines[0]), "seed {seed}");
            assert!(version_ids(machine).is_superset(&made), "seed {seed}");
        }
    }
}

#[test]
fn a_different_workflow_with_a_taken_name_is_numbered() {
    let (desk, laptop) = (Machine::taught(), Machine::taught());
    let own = laptop.library().get(NAME).unwrap();
    assert!(send(&desk, &laptop).contains("as \"Pay invoices (2)\""));
    desk.describe("newer");
    send(&desk, &laptop);
    assert_eq!(laptop.library().get(NAME).unwrap(), own);
    assert_eq!(
        laptop.library().get("Pay invoices (2)").unwrap().version,
        desk.library().get(NAME).unwrap().version
    );
    assert_eq!(laptop.library().list().unwrap().len(), 2);
}

#[test]
fn a_file_survives_editors_and_awkward_numbers() {
    let desk = Machine::taught();
    let mut random = fastrand::Rng::with_seed(1);
    let heal = |confidence| Heal { step: 2, by: Healer::Local, from: "a".into(), to: "b".into(), confidence };
    let odd = [1.0, 0.1 + 0.2, f64::from(0.91_f32), 5e-324, f64::NAN];
    let heals = odd.into_iter().chain((0..500).map(|_| random.f64())).map(heal).collect();
    desk.library()
        .revise(NAME, Cause::Healed, "Healed.", heals, |workflow| workflow.description.push('é'))
        .unwrap();
    let file = desk.transfer().export(&[NAME.to_owned(), NAME.to_owned()]).unwrap();
    let laptop = Machine::new();
    for variant in [
        format!("\u{feff}{}", file.replace('\n', "\r\n")),
        serde_json::from_str::<Value>(&file).unwrap().to_string(),
        file.replace("\"confidence\": 1.0\n", "\"confidence\": 1\n"),
    ] {
        laptop.transfer().import(variant.as_bytes()).unwrap();
        desk.transfer().import(variant.as_bytes()).unwrap();
        assert_eq!(laptop.transfer().export(&[]).unwrap(), file);
    }
}

#[test]
fn a_bad_file_is_refused_with_the_reason_and_changes_nothing() {
    let (desk, laptop) = pair();
    desk.describe("newer");
    // It sorts first, so it would be in already if a refusal didn't undo everything.
    desk.library().teach("Add leads", workflow()).unwrap();
    let good = desk.transfer().export(&[]).unwrap();
    let with = |pointer: &str, value: Value| {
        resealed(&desk, |workflows| *workflows[1].pointer_mut(pointer).unwrap() = value)
    };
    let step = "/versions/1/workflow/steps/2/action";
    let first_id = desk.library().history(NAME).unwrap().versions.remove(0).id;
    let cases: Vec<(Vec<u8>, &str)> = vec![
        (vec![b' '; IMPORT_LIMIT + 1], "too large"),
        (Vec::new(), "empty"),
        ("Invoice,Amount\n".into(), "not valid JSON"),
        (vec![0xff, 0xfe, b'{', 0], "not valid JSON"),
        ("[".repeat(10_000).into(), "not valid JSON"),
        (good[..good.len() / 2].into(), "truncated"),
        ("[1]".into(), "not a Mimic export"),
        (r#"{"kind":"mimic-workflows"}"#.into(), "format number"),
        (r#"{"kind":"mimic-workflows","format":3,"flows":7}"#.into(), "newer Mimic: it has format 3"),
        (good.replace("/invoices", "/invoicez").into(), "checksum"),
        (with(step, json!({ "kind": "run_script" })), "unknown kind `run_script`"),
        (with(step, json!({ "kind": "person", "task": "", "script": "x" })), "unknown field `script`"),
        (with(step, json!({ "kind": "back", "script": "x" })), "unknown field `script`"),
        (with("/versions/1/parents", json!(["abc"])), "parent abc of version 2 is missing"),
        (with("/head", json!("abc")), "head"),
        (with("/versions/1/id", json!(first_id)), "two versions"),
        (with("/versions/1/id", json!("../x")), "malformed id"),
        (with("/versions/1/created", json!("today")), "malformed date"),
        (with("/versions/0/reason", json!("Rewritten.")), "other content"),
        (with("/versions/1/workflow/origins/0", json!("file:///")), "not the address of a web site"),
        (with("/name", json!("a\u{1b}[2J")), "invalid name"),
        (with("/name", json!("Add leads")), "same name"),
        (with("/id", json!("7")), "UUID"),
        (resealed(&desk, |workflows| workflows[1]["id"] = workflows[0]["id"].clone()), "same id"),
    ];
    let before = laptop.transfer().export(&[]).unwrap();
    for (file, reason) in cases {
        assert_refused(laptop.transfer().import(&file), reason);
        assert_eq!(laptop.transfer().export(&[]).unwrap(), before, "{reason}");
    }
    laptop.transfer().import(&resealed(&desk, |_| {})).unwrap();
}
