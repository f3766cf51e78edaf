//! The contract, policy, redaction, pruning and imports, as far as they need no browser.

use std::time::Duration;

use mimic_engine::Inspection;
use mimic_engine::policy::{self, Policy, Ruling};
use mimic_judge::hazard;
use mimic_redact::Redactor;
use mimic_shared::run::{RowResult, Status};
use mimic_shared::settings::Settings;
use mimic_shared::workflow::{Hazard, Workflow};
use mimic_store::Resuming;
use serde_json::{Value, json};

use crate::invoices::{Machine, NAME, ORIGIN, assert_refused, workflow};
use crate::program;

fn changed(change: impl FnOnce(&mut Value)) -> Workflow {
    let mut json = json!(workflow());
    change(&mut json);
    serde_json::from_value(json).unwrap()
}

fn policy(allow: &[&str], block: &[&str]) -> Policy {
    let workflow = changed(
        |json| json["pages"] = json!([{ "origin": 0, "path": "/invoices" }, { "origin": 0, "path": "/invoices/*/edit" }, { "origin": 0, "path": "/people/ann" }]),
    );
    let list = |places: &[&str]| places.iter().map(ToString::to_string).collect();
    Policy::new(
        &workflow,
        workflow.origins.clone(),
        &Settings { allow: list(allow), block: list(block), ..Settings::default() },
    )
}

fn ruling(policy: &Policy, url: &str) -> &'static str {
    match policy
        .working_on(&if url.starts_with('/') { format!("{ORIGIN}{url}") } else { url.to_owned() }, &|piece| {
            piece == "bob"
        }) {
        Ruling::Safe => "safe",
        Ruling::Held(_) => "held",
        Ruling::Blocked(_) => "blocked",
    }
}

#[test]
fn a_workflow_stays_on_its_pages_unless_the_users_lists_say_otherwise() {
    let plain = policy(&[], &[]);
    for (url, expected) in [
        ("/invoices/?q=1", "safe"),
        ("/invoices/page/3", "safe"),
        ("/invoices/77/edit", "safe"),
        ("/people/bob", "safe"),
        ("/people/admin", "held"),
        ("/invoices/77/delete", "held"),
        ("https://books.example.evil.test/invoices", "blocked"),
        ("http://books.example/invoices", "blocked"),
    ] {
        assert_eq!(ruling(&plain, url), expected, "{url}");
    }
    let listed = policy(
        &["cdn.test", "books.example/admin"],
        &["/admin/keys", "books.example/invoices/*/edit", "secret.cdn.test:8443"],
    );
    for (url, expected) in [
        ("/admin/users", "safe"),
        ("/admin/keys", "blocked"),
        ("//ADMIN/%6beys;x/1", "blocked"),
        ("/admin/keysets", "safe"),
        ("/invoices/77/edit", "blocked"),
        ("https://eu.cdn.test/a", "safe"),
        ("https://notcdn.test/", "blocked"),
        ("https://secret.cdn.test:8443/", "blocked"),
        ("https://secret.cdn.test/", "safe"),
    ] {
        assert_eq!(ruling(&listed, url), expected, "{url}");
    }
    assert_eq!(
        ["/invoices", "/people/ann"].map(|url| ruling(&policy(&["/invoices"], &["*"]), url)),
        ["safe", "blocked"]
    );
    assert_refused(policy::check_pattern("ftp://a b"), "is not a place");
}

#[test]
fn a_file_cannot_hide_a_held_act_or_name_a_local_file() {
    let as_read = changed(|json| {
        json["reads"] = json!([{ "method": "POST", "origin": 0, "path": "/transfer/confirm" }]);
    });
    assert_eq!(hazard::hidden_in(&as_read).as_deref(), Some("`POST /transfer/confirm` moves money"));
    assert_eq!(hazard::of_address("POST", "/transfer/review", None), None);
    for write in [json!({}), Value::Null] {
        let disguised = changed(
            |json| json["steps"][1] = json!({ "id": 2, "write": write, "action": { "kind": "click", "target": { "control": { "tag": "a", "name": "View" }, "alternatives": [{ "tag": "a", "name": "Delete" }] } } }),
        );
        assert_eq!(hazard::of_step(&disguised, &disguised.steps[1]), Some(Hazard::Deletes));
    }
    for file in [
        json!("/etc/passwd"),
        json!([{ "input": "Invoice", "format": { "as": "mask", "pattern": "/etc/passwd" } }]),
    ] {
        let upload = changed(|json| {
            json["steps"][0]["action"] =
                json!({ "kind": "upload", "target": { "control": { "tag": "input" } }, "file": file });
        });
        assert!(upload.validate().unwrap_err().contains("only a row may do"));
    }
}

#[test]
fn an_import_that_types_a_secret_somewhere_new_must_be_trusted_again() {
    let signing = |field: &str| {
        changed(|json| {
            json["inputs"] =
                json!([{ "name": "Invoice" }, { "name": "password", "secret": true, "origin": 0 }]);
            json["steps"][2]["action"] = json!({ "kind": "type_secret", "secret": "password", "target": { "control": { "tag": "input", "name": field } } });
        })
    };
    let (here, there) = (Machine::new(), Machine::new());
    let withheld = |machine: &Machine, name: &str| {
        program::json(machine.folder.path(), &["show", name])["secrets"][0]["withheld"] == true
    };
    let sync = || there.transfer().import(here.transfer().export(&[]).unwrap().as_bytes()).unwrap();
    here.library().teach(NAME, signing("Password")).unwrap();
    sync();
    assert!(!withheld(&here, NAME) && withheld(&there, NAME));
    assert!(withheld(&there, &there.library().duplicate(NAME, true).unwrap().name));
    program::printed(there.folder.path(), &["trust", NAME]);
    here.describe("Other words");
    sync();
    assert!(!withheld(&there, NAME));
    here.library().teach(NAME, signing("Comment")).unwrap();
    sync();
    assert!(withheld(&there, NAME));
    assert!(
        program::refusal(there.folder.path(), &["secret", "set", NAME]).contains("MIMIC_SECRET_PASSWORD")
    );
}

#[test]
fn a_declared_kind_is_checked_and_stands_in_the_schema() {
    let machine = Machine::taught();
    let home = machine.folder.path();
    for (flags, good, bad, schema) in [
        (&["--as", "money"][..], "$12.50", "12.505", "number"),
        (&["--as", "number"], "-3.125", "three", "number"),
        (&["--as", "date"], "2027-02-28", "2027-02-30", "string"),
        (&["--as", "yes-no"], "Yes", "maybe", "boolean"),
        (&["--choices", "Red", "Blue"], "blue", "Green", "string"),
    ] {
        program::printed(home, &[&["input", NAME, "invoice"], flags].concat());
        machine.library().teach(NAME, workflow()).unwrap();
        let (saved, job) =
            (machine.library().get(NAME).unwrap(), machine.sheet(&format!("Invoice {good} {bad}")));
        let inspection = Inspection::new(&saved.version.workflow, &job);
        assert_eq!(inspection.problem(1), None);
        assert!(inspection.problem(2).is_some_and(|problem| problem.contains("but it must be")), "{bad}");
        let printed: Value =
            serde_json::from_str(&program::printed(home, &["show", NAME, "--schema"])).unwrap();
        assert_eq!(
            (&printed["properties"]["Invoice"]["type"], &printed["required"]),
            (&json!(schema), &json!(["Invoice"]))
        );
    }
}

#[test]
fn the_redactor_goes_into_addresses_and_nested_data() {
    let redactor = Redactor::new(["p@ss \"word\"", "42"], vec!["Date of birth".to_owned()]);
    for (text, clean) in [
        ("key p@ss \"word\" or p%40ss+%22word%22", "key ••• or •••"),
        ("42 of 1420", "••• of 1420"),
        ("No: p@ss \"word… is too long", "No: •••… is too long"),
        (
            "https://ann:hunter2@a.test/x?access_token=abc&page=2",
            "https://•••@a.test/x?access_token=•••&page=2",
        ),
        ("/go?next=%2Fin%3Fpassword%3Dabc&id=7", "/go?next=•••&id=7"),
        ("Authorization: Bearer abc", "Authorization: •••"),
        ("card 4111-1111-1111-1111, order 4111111111111112", "card •••, order 4111111111111112"),
        ("7 378282246310005", "7 •••"),
        ("SSN 078-05-1120, NI AB 12 34 56 C, on 2027-01-31", "SSN •••, NI •••, on 2027-01-31"),
        ("with sk-ant-api03-abcdefgh", "with •••"),
        ("POST /save date_of_birth=\"1 May\" code=\"A-1\"", "POST /save date_of_birth=\"•••\" code=\"A-1\""),
        ("Password: too short", "Password: too short"),
    ] {
        assert_eq!(redactor.text(text), clean);
    }
    let mut nested = json!([{ "user": { "dateOfBirth": [1, 5], "note": "{\"api_key\":\"k\",\"n\":1}", "card": 4_111_111_111_111_111_u64 } }]);
    redactor.json(&mut nested);
    assert_eq!(
        nested,
        json!([{ "user": { "dateOfBirth": "•••", "note": "{\"api_key\":\"•••\",\"n\":1}", "card": "•••" } }])
    );
}

#[test]
fn a_private_cell_is_not_stored_and_its_row_is_still_known() {
    let machine = Machine::taught();
    let job = machine.sheet("Invoice,SSN INV-1,078051120 INV-2,219099999");
    let run = machine.runs().start(&job).unwrap().id().to_owned();
    assert!(
        !String::from_utf8_lossy(&std::fs::read(machine.folder.path().join("mimic.redb")).unwrap())
            .contains("078051120")
    );
    machine.ledger().settle(&run, 1, true).unwrap();
    assert_eq!(machine.standings(&job), "done new");
    assert_refused(machine.runs().resume(&run), "can't read its sheet again");
    assert_refused(
        machine.runs().resume_with(
            &run,
            Some(&machine.sheet("Invoice,SSN INV-1,078051120 INV-2,219099998")),
            Resuming::default(),
        ),
        "has changed since",
    );
    assert_eq!(
        machine.runs().resume_with(&run, Some(&job), Resuming::default()).unwrap().job().rows[1].to_values()
            ["SSN"],
        "219099999"
    );
}

#[test]
fn pruning_forgets_runs_and_never_what_was_written() {
    let machine = Machine::taught();
    let (job, other) = (machine.sheet("Invoice INV-1 INV-2"), machine.sheet("Invoice INV-3"));
    let (finished, doubted) = (machine.complete(&job), machine.crash(&other, 1));
    let folder = machine.runs().evidence_folder(&finished).unwrap();
    assert_eq!(machine.runs().prune(Duration::from_secs(60)).unwrap(), [""; 0]);
    assert_eq!(machine.runs().prune(Duration::ZERO).unwrap(), [&*finished]);
    assert!(!folder.exists());
    assert_refused(machine.runs().report(&finished), "was pruned");
    assert_eq!(machine.runs().list().unwrap().iter().map(|run| &run.id).collect::<Vec<_>>(), [&doubted]);
    assert_eq!((&*machine.standings(&job), &*machine.standings(&other)), ("done done", "uncertain"));
}

#[test]
fn a_report_keeps_text_as_text_and_an_outcome_that_stops_leaves_its_row_to_do() {
    let machine = Machine::taught();
    let job = machine.sheet("Invoice <script>1</script> INV-2");
    let run = machine.runs().start(&job).unwrap();
    for (row, to_do) in [(1, false), (2, true)] {
        run.intend(row, "POST /pay").unwrap();
        run.finish(&RowResult {
            outcome: Some("<b>".to_owned()),
            to_do,
            ..RowResult::new(row, Status::Outcome)
        })
        .unwrap();
    }
    drop(run);
    program::printed(machine.folder.path(), &["report", "r1", "--out", "r.html"]);
    let page = std::fs::read_to_string(machine.folder.path().join("r.html")).unwrap();
    assert!(page.contains("&lt;script&gt;1") && !page.contains("<script") && !page.contains("<b>"));
    assert_eq!(machine.standings(&job), "done new");
}
