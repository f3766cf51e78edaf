//! A workflow keeps its demonstration, redacted, and can be compiled from it again.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use mimic::host::edit;
use mimic_compile::{Demonstration, source};
use mimic_shared::export::Cause;
use mimic_shared::protocol::panel::{Amendment, Edit};
use mimic_shared::workflow::{Action, Pace, Step, Workflow};
use mimic_store::Store;
use mimic_store::home::Home;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::forms::{Person, guard, teach, try_teach};
use crate::invoices::{Machine, NAME, assert_refused};
use crate::program;

const SHEET: &str = "Invoice,Note,Town\nINV-1,Paid by post,Oslo\nINV-2,Paid in cash,Rome\n";

fn paying() -> Person {
    let person = Person::default().types("Invoice", "INV-1").types("Note", "Paid by post").presses("Red");
    person.sees("Flagged").saves(&[
        ("invoice", "INV-1"),
        ("note", "Paid by post"),
        ("remark", ""),
        ("flag", "red"),
    ])
}

fn taught() -> Machine {
    let machine = Machine::new();
    teach(&machine, NAME, SHEET, None, paying());
    machine
}

fn head(store: &Store) -> Workflow {
    store.library().get(NAME).unwrap().version.workflow
}

fn kept(store: &Store) -> usize {
    store.library().source(NAME).unwrap().demonstrations.len()
}

#[track_caller]
fn assert_follows_from_source(store: &Store) {
    assert_eq!(source::compile(&store.library().source(NAME).unwrap()).unwrap(), Some(head(store)));
}

fn edit_step(store: &Store, step: usize, edit: &Edit) {
    edit::steps(store, NAME, step, step, edit).unwrap();
}

fn heal_last_step(store: &Store, label: &str) {
    let heal = |workflow: &mut Workflow| {
        workflow.steps.last_mut().unwrap().action.target_mut().unwrap().control.name = label.into();
    };
    store.library().revise(NAME, Cause::Healed, "Healed.", Vec::new(), heal).unwrap().unwrap();
}

fn mark_private(store: &Store, input: &str) {
    let private =
        Amendment::Input { input: input.to_owned(), kind: None, choices: Vec::new(), private: Some(true) };
    edit::amend(store, NAME, &private).unwrap();
}

fn text_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| text_under(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    }
}

#[track_caller]
fn assert_nowhere(machine: &Machine, texts: &[&str]) {
    let all = text_under(machine.folder.path()) + &machine.transfer().export(&[]).unwrap();
    assert_eq!(texts.iter().filter(|text| all.contains(**text)).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_version_follows_from_its_demonstrations_edits_and_repairs() {
    let machine = taught();
    let pin = Amendment::Constant { input: "Town".to_owned(), text: "Bern".to_owned() };
    let changes: [&dyn Fn(); 12] = [
        &|| {},
        &|| edit_step(&machine, 2, &Edit::Text { text: "{Note} in {Town}".to_owned() }),
        &|| heal_last_step(&machine, "Save now"),
        &|| edit_step(&machine, 2, &Edit::Move { later: false }),
        &|| teach(&machine, NAME, SHEET, Some(3), Person::default().presses("Blue").sees("Flagged")),
        &|| drop(edit::amend(&machine, NAME, &pin).unwrap()),
        &|| edit_step(&machine, 4, &Edit::Writes { writes: false }),
        &|| edit_step(&machine, 4, &Edit::Writes { writes: true }),
        &|| drop(edit::amend(&machine, NAME, &Amendment::Pace { pace: Pace::GENTLE }).unwrap()),
        &|| drop(machine.library().rollback(NAME, "3").unwrap()),
        &|| edit_step(&machine, 3, &Edit::Delete),
        &|| teach(&machine, NAME, SHEET, None, paying()),
    ];
    for change in changes {
        change();
        assert_follows_from_source(&machine);
    }
    assert_eq!((machine.library().history(NAME).unwrap().versions.len(), kept(&machine)), (12, 3));
}

#[test]
fn a_step_that_is_recorded_again_takes_its_guard_along() {
    let machine = taught();
    assert_eq!(guard(&machine, NAME), ["invoice={Invoice}", "note={Note}", "flag=red"]);
    teach(&machine, NAME, SHEET, Some(2), Person::default().types("Remark", "Paid in cash"));
    teach(&machine, NAME, SHEET, Some(3), Person::default().presses("Blue").sees("Flagged"));
    assert_eq!(guard(&machine, NAME), ["invoice={Invoice}", "remark={Note}", "flag=blue"]);
    assert_follows_from_source(&machine);
}

#[test]
fn an_addition_never_takes_over_the_cell_of_a_step_that_set_the_whole_field() {
    let machine = taught();
    let before = head(&machine);
    let adds = Person::default().edits("Note", "Overdue", "Overdue (staff)");
    let refusal = try_teach(&machine, NAME, SHEET, Some(2), adds).unwrap_err().to_string();
    assert!(refusal.contains("Step 2 uses Note, and what you did doesn't"), "{refusal}");
    assert_eq!(head(&machine), before);
}

#[test]
fn a_field_that_the_demonstration_never_had_leaves_the_guard_alone() {
    let machine = taught();
    teach(&machine, NAME, SHEET, Some(2), Person::default().types("Memo", "Paid in cash"));
    assert_eq!(guard(&machine, NAME), ["invoice={Invoice}", "note={Note}", "flag=red"]);
}

/// As a compiler would have saved it that began with a needless step, and didn't explain the field `note`.
fn taught_by_older_compiler() -> Machine {
    let (newer, machine) = (taught(), Machine::new());
    let mut old = head(&newer);
    old.steps[3].write.as_mut().unwrap().requests[0].fields.retain(|field| field.name != "note");
    for step in &mut old.steps {
        step.id += 1;
        step.relies_on_mut().into_iter().for_each(|id| *id += 1);
    }
    old.steps.insert(0, Step::new(1, Action::Reload));
    let shown = source::task(&newer.library().source(NAME).unwrap()).unwrap();
    let shown = Demonstration { compiled: Some(old.clone()), ..shown };
    machine.library().teach_by(NAME, old, Some(&shown), None).unwrap();
    machine
}

#[test]
fn a_better_compiler_offers_a_version_that_keeps_edits_and_repairs() {
    let machine = taught_by_older_compiler();
    let home = machine.folder.path();
    edit_step(&machine, 3, &Edit::Text { text: "Re: {Note}".to_owned() });
    heal_last_step(&machine, "Save now");
    let before = head(&machine);
    assert_eq!((before.steps.len(), guard(&machine, NAME).len()), (5, 2), "an edit brings in nothing else");

    let offer = program::printed(home, &["recompile", NAME]);
    assert!(offer.contains("- 1. Reload") && offer.contains("Step 4: how its save is checked"), "{offer}");
    assert_eq!(head(&machine), before);

    assert_eq!(program::json(home, &["recompile", NAME, "--accept"])["accepted"], true);
    let actions =
        |steps: &[Step]| steps.iter().map(|step| (step.id, step.action.clone())).collect::<Vec<_>>();
    assert_eq!(actions(&head(&machine).steps), actions(&before.steps[1..]));
    assert_eq!(guard(&machine, NAME), ["invoice={Invoice}", "note=Re: {Note}", "flag=red"]);
    assert_eq!(machine.library().history(NAME).unwrap().versions[2].workflow, before);

    edit_step(&machine, 3, &Edit::Delete);
    assert!(program::printed(home, &["recompile", NAME]).contains("up to date"));
}

#[test]
fn nothing_is_offered_if_an_edit_or_a_repair_would_be_lost() {
    let edited = taught_by_older_compiler();
    edit_step(&edited, 1, &Edit::Once);
    let healed = taught_by_older_compiler();
    let heal = |workflow: &mut Workflow| workflow.steps[0].expect.loads_page = true;
    healed.library().revise(NAME, Cause::Healed, "Healed.", Vec::new(), heal).unwrap();
    for machine in [edited, healed] {
        let refusal = program::refusal(machine.folder.path(), &["recompile", NAME, "--accept"]);
        assert!(refusal.contains("Version 2") && refusal.contains("stays as it is"), "{refusal}");
        assert_eq!(machine.library().history(NAME).unwrap().versions.len(), 2);
    }
}

#[test]
fn no_private_cell_is_kept_in_any_spelling() {
    let machine = Machine::new();
    let sheet = "Invoice,Card,Password,SSN\nINV-1,4111111111111111,plum-Anvil-5521,A7734\n\
                 INV-2,5555555555554444,pear-Hammer-6632,B8845\nINV-3,,,90817\n";
    let person = Person::default()
        .types("Invoice", "INV-1")
        .sees("Looking for 4111 1111 1")
        .types("Card", "4111 1111 1111 1111");
    let person = person.sees("B8845 has pear-Hammer-6632").sees(r#"{"B8845":[90817]}"#).saves(&[
        ("invoice", "INV-1"),
        ("card", "4111 1111 1111 1111"),
        ("ssn", "C9956"),
    ]);
    teach(&machine, NAME, sheet, None, person);
    assert_eq!(kept(&machine), 1);
    assert_nowhere(
        &machine,
        &["4111 1", "411111", "555555", "plum-Anvil", "pear-Hammer", "A7734", "B8845", "[90817", "C9956"],
    );
    assert!(head(&machine).inputs[1].private);
    assert_follows_from_source(&machine);
}

#[test]
fn marking_a_column_private_deletes_the_demonstrations_that_hold_it_on_every_machine() {
    let (desk, laptop) = (taught(), Machine::new());
    let older = desk.transfer().export(&[]).unwrap();
    laptop.transfer().import(older.as_bytes()).unwrap();
    assert!(text_under(laptop.folder.path()).contains("Paid in cash"), "the search finds what is there");
    mark_private(&desk, "Note");
    desk.transfer().import(older.as_bytes()).unwrap();
    laptop.transfer().import(desk.transfer().export(&[]).unwrap().as_bytes()).unwrap();
    for machine in [&desk, &laptop] {
        assert_nowhere(machine, &["Paid by", "Paid in cash"]);
    }
    teach(&desk, NAME, SHEET, None, paying());
    assert_eq!(kept(&desk), 1);
    assert_nowhere(&desk, &["Paid by", "Paid in cash"]);
    assert_follows_from_source(&desk);
}

#[test]
fn only_a_sample_of_the_sheet_and_a_trace_within_the_cap_are_kept() {
    let machine = Machine::new();
    let sheet = (3..300).fold(SHEET.to_owned(), |sheet, row| sheet + &format!("INV-{row},Late {row},Bern\n"));
    teach(&machine, NAME, &sheet, None, paying());
    let shown = source::task(&machine.library().source(NAME).unwrap()).unwrap();
    assert_eq!(shown.sheet.unwrap().rows.len(), 20);

    let machine = Machine::new();
    let page = "word ".repeat(2000);
    teach(
        &machine,
        NAME,
        SHEET,
        None,
        (0..450).fold(Person::default(), |person, _| person.sees(&page)).presses("Red").sees("Flagged"),
    );
    assert_eq!((head(&machine).steps.len(), kept(&machine)), (1, 0));
}

#[test]
fn an_export_says_what_it_includes_and_can_leave_page_text_out() {
    let (desk, laptop) = (taught(), Machine::new());
    edit_step(&desk, 2, &Edit::Optional);
    let export = |flags: &[&str]| {
        let said = program::printed(desk.folder.path(), &[&["export", "--out", "out.json"], flags].concat());
        (said, fs::read_to_string(desk.folder.path().join("out.json")).unwrap())
    };
    let (said, bare) = export(&["--no-page-text", "--no-rows"]);
    assert!(
        said.contains("no demonstration") && bare.contains("\"format\": 1") && !bare.contains("Oslo"),
        "{said}"
    );
    laptop.transfer().import(bare.as_bytes()).unwrap();
    assert_eq!((head(&laptop), kept(&laptop)), (head(&desk), 0));

    let (said, whole) = export(&[]);
    assert!(
        [&said, &whole].iter().all(|text| text.contains("1 demonstration: the text of the pages")),
        "{said}"
    );
    laptop.transfer().import(whole.as_bytes()).unwrap();
    assert_eq!(laptop.transfer().export(&[]).unwrap(), whole);
    assert_follows_from_source(&laptop);
}

/// The machine's export after a change to its one workflow, with a checksum that fits it.
fn resealed(machine: &Machine, change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file: Value = serde_json::from_str(&machine.transfer().export(&[]).unwrap()).unwrap();
    change(&mut file["workflows"][0]);
    file.sort_all_objects();
    let mut checksum = String::new();
    Sha256::digest(file["workflows"].to_string())
        .iter()
        .for_each(|byte| write!(checksum, "{byte:02x}").unwrap());
    file["checksum"] = checksum.into();
    file.to_string().into_bytes()
}

#[test]
fn an_imported_demonstration_is_untrusted() {
    let (desk, laptop) = (taught(), Machine::new());
    let (version, json) = desk.library().source(NAME).unwrap().demonstrations.pop_first().unwrap();
    let with = |version: &str, json: &str| {
        resealed(&desk, |history| history["demonstrations"] = json!({ version: json }))
    };
    for (file, reason) in [
        (with("../x", &json), "a version that is missing"),
        (with(&version, "{"), "can't be read"),
        (with(&version, &json.replace(",\"Rome\"]", "]")), "sample of the sheet is malformed"),
        (with(&version, &(json.clone() + &" ".repeat(4 << 20))), "larger than 4 MB"),
    ] {
        assert_refused(laptop.transfer().import(&file), reason);
    }
    assert!(
        laptop.library().list().unwrap().is_empty() && !laptop.folder.path().join("demonstrations").exists()
    );

    laptop
        .transfer()
        .import(&with(&version, &json.replace("books.example/save", "other.example/save")))
        .unwrap();
    assert_eq!(head(&laptop), head(&desk));
    assert_refused(source::compile(&laptop.library().source(NAME).unwrap()), "other sites");
}

#[test]
fn a_rescue_keeps_the_demonstration() {
    const PAGE: usize = 4096;
    let machine = taught();
    edit_step(&machine, 2, &Edit::Optional);
    let whole = machine.library().source(NAME).unwrap();
    let job = machine.sheet("Invoice,Amount INV-7,Only-in-the-job");
    machine.complete(&job);
    let Machine { store, folder } = machine;
    drop(store);
    let path = folder.path().join("mimic.redb");
    let mut database = fs::read(&path).unwrap();
    let holds_job = |page: &&mut [u8]| String::from_utf8_lossy(page).contains("Only-in-the-job");
    database.chunks_mut(PAGE).filter(holds_job).for_each(|page| page.fill(0));
    fs::write(path, database).unwrap();
    let home = Home::at(folder.path()).unwrap();
    assert!(Store::rescue(&home).unwrap().is_some());
    assert_eq!(Store::open(&home).unwrap().library().source(NAME).unwrap(), whole);
}

#[test]
fn a_bundle_has_the_demonstration_and_the_troubled_rows_but_nothing_private() {
    let machine = taught();
    let home = machine.folder.path();
    let run = machine.crash(&machine.sheet("Invoice,Note INV-2,Unreached INV-77,Late"), 2);
    let bundle = || {
        assert!(
            program::printed(home, &["report", &run, "--bundle"]).contains("Read it before you share it")
        );
        fs::read_to_string(home.join(format!("mimic-{run}-bundle.json"))).unwrap()
    };
    let open: Value = serde_json::from_str(&bundle()).unwrap();
    assert_eq!(open["workflows"], json!([machine.library().source(NAME).unwrap()]));
    let rows = open["rows"].as_array().unwrap();
    assert_eq!((rows.len(), &rows[0]["result"]["label"]), (1, &json!("INV-77")));
    mark_private(&machine, "Invoice");
    assert!(!bundle().contains("INV-"));
}
