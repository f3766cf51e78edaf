//! Versions are never lost or altered, on one machine or between several.

use std::collections::BTreeSet;
use std::fmt::Write;

use mimic::host::{edit, review};
use mimic_shared::export::{Cause, Heal, Healer};
use mimic_shared::protocol::panel::{Amendment, Edit};
use mimic_shared::run::Status;
use mimic_store::{Contents, IMPORT_LIMIT, Job};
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
    assert!(said.contains("Updated") && said.contains("doesn't say which rows"), "{said}");
    assert!(send(&desk, &laptop).contains("already up to date"));
    assert!(laptop.transfer().import(old.as_bytes()).unwrap()[0].contains("already up to date"));
    assert_eq!(laptop.transfer().export(&[]).unwrap(), desk.transfer().export(&[]).unwrap());
}

fn edit(machine: &Machine, step: usize, change: &Edit) {
    edit::steps(machine, NAME, step, step, change).unwrap();
}

fn name_step(machine: &Machine, step: usize, text: &str) {
    edit(machine, step, &Edit::Describe { text: text.to_owned() });
}

fn intents(machine: &Machine) -> Vec<String> {
    machine.library().get(NAME).unwrap().version.workflow.steps.into_iter().map(|step| step.intent).collect()
}

#[test]
fn edits_on_two_machines_are_merged() {
    let (desk, laptop) = pair();
    name_step(&desk, 1, "desk");
    edit(&desk, 3, &Edit::Delete);
    name_step(&laptop, 2, "laptop");
    laptop.describe("laptop");
    assert!(send(&desk, &laptop).contains("has the edits of both"));
    assert_eq!(
        (intents(&laptop), description(&laptop)),
        (vec!["desk".to_owned(), "laptop".to_owned()], "laptop".to_owned())
    );
    assert_eq!(review::of(&laptop, NAME).unwrap().questions, []);
    send(&laptop, &desk);
    assert_eq!(desk.library().get(NAME).unwrap(), laptop.library().get(NAME).unwrap());
}

#[test]
fn different_repairs_of_one_control_are_both_kept() {
    let (desk, laptop) = pair();
    for (machine, name) in [(&desk, "Number"), (&laptop, "Reference")] {
        let repair = |workflow: &mut mimic_shared::workflow::Workflow| {
            let target = workflow.steps[0].action.target_mut().unwrap();
            target.alternatives.push(target.control.clone());
            target.control.name = name.into();
        };
        machine.library().revise(NAME, Cause::Healed, "Healed.", Vec::new(), repair).unwrap();
    }
    send(&desk, &laptop);
    let merged = laptop.library().get(NAME).unwrap().version.workflow;
    let target = merged.steps[0].action.target().unwrap();
    let names: BTreeSet<String> =
        target.alternatives.iter().chain([&target.control]).map(|own| own.name.to_string()).collect();
    assert_eq!(
        (names, merged.conflicts.len()),
        (["Invoice", "Number", "Reference"].map(str::to_owned).into(), 0)
    );
}

#[test]
fn a_real_conflict_is_a_question_that_rows_wait_for() {
    for wanted in ["desk", "laptop"] {
        let (desk, laptop) = pair();
        name_step(&desk, 1, "desk");
        name_step(&desk, 2, "only desk");
        name_step(&laptop, 1, "laptop");
        name_step(&laptop, 3, "only laptop");
        assert!(send(&desk, &laptop).contains("has a question"));
        let problem = || {
            let workflow = laptop.library().get(NAME).unwrap().version.workflow;
            mimic_engine::Inspection::new(&workflow, &laptop.sheet("Invoice 1")).problem(1)
        };
        assert!(problem().unwrap().contains("Which change stands?"));
        let [question] = &review::of(&laptop, NAME).unwrap().questions[..] else {
            panic!("not one question")
        };
        let option =
            question.options.iter().find(|option| option.examples.concat().contains(&format!("({wanted})")));
        edit::amend(&laptop, NAME, &Amendment::Answer { decision: option.unwrap().decision.clone() })
            .unwrap();
        assert_eq!(problem(), None);
        send(&laptop, &desk);
        assert_eq!(intents(&desk), [wanted, "only desk", "only laptop"]);
        assert_eq!(review::of(&desk, NAME).unwrap().questions, []);
    }
}

#[test]
fn finished_and_uncertain_rows_travel_unless_they_are_left_out() {
    let (desk, laptop) = pair();
    let job = desk.sheet("Invoice,Amount INV-1,10 INV-2,20 INV-3,30");
    desk.complete(&desk.sheet("Invoice,Amount INV-1,10"));
    let crashed = desk.crash(&job, 2);
    let bare = desk.transfer().export_with(&[], Contents { page_text: true, rows: false }).unwrap().text;
    laptop.transfer().import(bare.as_bytes()).unwrap();
    assert_eq!(laptop.standings(&job), "new new new");

    let file = desk.transfer().export(&[]).unwrap();
    assert!(!file.contains("INV-"));
    assert!(
        laptop.transfer().inspect(file.as_bytes()).unwrap()[0]
            .effect
            .contains("Marks 1 row as done and 1 row as uncertain")
    );
    assert_eq!(laptop.standings(&job), "new new new");
    assert!(send(&desk, &laptop).contains("Marked 1 row as done and 1 row as uncertain"));
    assert_eq!(laptop.standings(&job), "done uncertain new");

    laptop.ledger().settle(&laptop.complete(&job), 2, true).unwrap();
    send(&laptop, &desk);
    assert_eq!((&*desk.standings(&job), desk.statuses(&crashed)[1]), ("done done done", Status::Done));

    desk.ledger().settle("r1", 1, false).unwrap();
    desk.transfer().import(file.as_bytes()).unwrap();
    assert!(send(&desk, &laptop).contains("1 row as to do again"));
    assert_eq!([desk.standings(&job), laptop.standings(&job)], ["new done done"; 2]);
}

#[test]
fn a_file_gives_no_way_to_guess_a_private_cell() {
    let rows_of = |secrets: &str| {
        let (desk, laptop) = pair();
        let job = Job {
            private: vec!["Salary".to_owned()],
            ..desk.sheet(&format!("Invoice,Salary,Note A-1,{secrets} A-2,7,x"))
        };
        desk.complete(&job);
        send(&desk, &laptop);
        assert_eq!(laptop.standings(&job), "held held");
        let mut file: Value = serde_json::from_str(&desk.transfer().export(&[]).unwrap()).unwrap();
        let tables = file["workflows"][0]["rows"].take();
        let rows = tables.as_array().unwrap().iter().flat_map(|table| table["rows"].as_array().unwrap());
        rows.map(|row| ["cells", "sketches", "beside"].map(|part| row[part].to_string()))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(rows_of("5000,4111111111111111"), rows_of("6000,5500005555555559"));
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
        (r#"{"kind":"mimic-workflows","format":4,"flows":7}"#.into(), "newer Mimic: it has format 4"),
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
